//! An effect in a part.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;

use super::{Moment, Retiming, Tracks};
use crate::effect::{Dial, Effect, Extent, Formula, Insight, Knob, Lesson, Settings, Step, Trick};
use crate::machine::{Machine, Model, Mounted, Rack};
use crate::math::{Bars, Fixed, Time};

/// Any [`Effect`], whatever its machine and its settings.
pub trait Drawing: Send + Sync {
    /// The machine that it runs on.
    fn model(&self) -> Model;
    /// What the X-ray says about it.
    fn lesson(&self) -> Lesson;
    /// See [`Effect::IS_OVERLAY`].
    fn is_overlay(&self) -> bool;
    /// Its settings.
    fn knobs(&self) -> &'static [Knob];
    /// See [`Effect::text_run`].
    fn text_run(&self) -> Option<Fixed>;
    /// See [`Effect::STEERING`].
    fn steering(&self) -> Option<[Dial; 2]>;
    /// See [`Effect::TELLING_TIME`].
    fn telling_time(&self) -> Time;
    /// See [`Effect::steps`].
    fn steps(&self) -> &'static [Step];
    /// See [`Effect::repeating`].
    fn repeating(&self, lap: Time) -> Option<Arc<dyn Drawing>>;
    /// The value of the knob of that number when it is left alone.
    fn own_value(&self, knob: usize, time: Time) -> Fixed;
    /// The value that it is drawn with.
    fn value(&self, layer: &Layer, moment: &Moment, extent: Extent, knob: usize) -> Fixed;
    /// See [`Effect::insight`].
    fn insight(&self, layer: &Layer, moment: &Moment, extent: Extent) -> Insight;
    /// See [`Effect::explain`].
    fn explain(
        &self,
        layer: &Layer,
        moment: &Moment,
        extent: Extent,
        pixel: UVec2,
        formula: &mut Formula,
    ) -> Option<u8>;
    /// Draws a moment.
    fn draw(&self, layer: &Layer, moment: &Moment, extent: Extent, rack: &mut Rack);

    /// How far a knob moves in a second when it is left alone.
    fn speed(&self, knob: usize) -> Fixed {
        let time = self.telling_time();
        (self.own_value(knob, time + Time::from_seconds(1)) - self.own_value(knob, time)).abs()
    }

    /// The knob that moves its text, if it has one.
    fn text_knob(&self) -> Option<usize> {
        self.text_run().and(self.knobs().iter().position(|knob| knob.name == "travel"))
    }
}

impl<E: Effect<Machine: Mounted>> Drawing for E {
    fn model(&self) -> Model {
        E::Machine::MODEL
    }

    fn lesson(&self) -> Lesson {
        E::LESSON
    }

    fn is_overlay(&self) -> bool {
        E::IS_OVERLAY
    }

    fn knobs(&self) -> &'static [Knob] {
        E::Settings::KNOBS
    }

    fn text_run(&self) -> Option<Fixed> {
        Effect::text_run(self)
    }

    fn steering(&self) -> Option<[Dial; 2]> {
        E::STEERING
    }

    fn telling_time(&self) -> Time {
        E::TELLING_TIME
    }

    fn steps(&self) -> &'static [Step] {
        Effect::steps(self)
    }

    fn repeating(&self, lap: Time) -> Option<Arc<dyn Drawing>> {
        Some(Arc::new(Effect::repeating(self, lap)?))
    }

    fn own_value(&self, knob: usize, time: Time) -> Fixed {
        self.settings_at(time).get(knob)
    }

    fn value(&self, layer: &Layer, moment: &Moment, extent: Extent, knob: usize) -> Fixed {
        directed(self, layer, moment, extent).0.get(knob)
    }

    fn insight(&self, layer: &Layer, moment: &Moment, extent: Extent) -> Insight {
        match directed(self, layer, moment, extent) {
            (settings, Extent::Whole(trick)) => Effect::insight(self, &settings, trick),
            (settings, Extent::Step(_)) => Effect::insight(self, &settings, Trick::On),
        }
    }

    fn explain(
        &self,
        layer: &Layer,
        moment: &Moment,
        extent: Extent,
        pixel: UVec2,
        formula: &mut Formula,
    ) -> Option<u8> {
        let (settings, extent) = directed(self, layer, moment, extent);
        Effect::explain(self, &settings, extent, pixel.to_array().map(|place| place as usize), formula)
    }

    fn draw(&self, layer: &Layer, moment: &Moment, extent: Extent, rack: &mut Rack) {
        let machine = E::Machine::in_rack(rack);
        match directed(self, layer, moment, extent) {
            (settings, Extent::Whole(trick)) => Effect::draw(self, &settings, trick, machine),
            (settings, Extent::Step(step)) => self.draw_step(step, &settings, machine),
        }
    }
}

/// An effect's settings at a moment, and the nearest to `extent` that it can draw. The layer's tracks count over the
/// effect's own settings, and the viewer's knobs over both. A step leaves out the tracks that the show has written.
fn directed<E: Effect>(effect: &E, layer: &Layer, moment: &Moment, extent: Extent) -> (E::Settings, Extent) {
    let (time, extent) = (moment.elapsed().max(Time::ZERO), extent.among(effect.steps()));
    let (settings, step) = match extent {
        Extent::Whole(_) => {
            let mut own = effect.settings_at(time);
            for (knob, retiming) in &layer.retimed {
                own.set(*knob, effect.settings_at(retiming.apply(time)).get(*knob));
            }
            (layer.tracks.apply(own, moment), None)
        }
        Extent::Step(step) => {
            (layer.tracks.apply_if(|track| track.is_typed, effect.step_settings(step, time), moment), Some(step))
        }
    };
    (moment.overrides().apply(layer.name, step, settings), extent)
}

/// An effect, when it is on, and how its settings move.
#[derive(Clone)]
pub struct Layer {
    pub(crate) name: &'static str,
    pub(crate) effect: Arc<dyn Drawing>,
    pub(crate) bars: Range<Bars>,
    pub(crate) tracks: Tracks,
    /// In a loop, the knobs whose own motion has been fitted to it.
    pub(crate) retimed: Vec<(usize, Retiming)>,
}

impl Layer {
    /// The effect's name in a show file.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The effect.
    pub fn effect(&self) -> &dyn Drawing {
        &*self.effect
    }

    /// Draws over what its machine holds.
    pub fn draw(&self, moment: &Moment, extent: impl Into<Extent>, rack: &mut Rack) {
        self.effect.draw(self, moment, extent.into(), rack);
    }

    /// The value that its knob of that number is drawn with.
    pub fn value(&self, knob: usize, moment: &Moment, extent: Extent) -> Fixed {
        self.effect.value(self, moment, extent, knob)
    }

    /// See [`Effect::insight`].
    pub fn insight(&self, moment: &Moment, extent: Extent) -> Insight {
        self.effect.insight(self, moment, extent)
    }

    /// See [`Effect::explain`].
    pub fn explain(&self, moment: &Moment, extent: Extent, pixel: UVec2, formula: &mut Formula) -> Option<u8> {
        self.effect.explain(self, moment, extent, pixel, formula)
    }
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Layer").field("name", &self.name).field("bars", &self.bars).finish_non_exhaustive()
    }
}
