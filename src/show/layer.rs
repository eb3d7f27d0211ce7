//! An effect in a part.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;

use super::{Moment, Tracks};
use crate::effect::{Dial, Effect, Extent, Formula, Insight, Knob, Lesson, Settings, Step, Trick};
use crate::machine::{Machine, Model, Mounted, Rack};
use crate::math::{Bars, Fixed, Time};

/// Any [`Effect`], whatever its machine and its settings.
#[allow(dead_code, reason = "the X-ray does not show steps and formulas yet")]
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
    /// See [`Effect::insight`].
    fn insight(&self, tracks: &Tracks, moment: &Moment, extent: Extent) -> Insight;
    /// See [`Effect::explain`].
    fn explain(
        &self,
        tracks: &Tracks,
        moment: &Moment,
        extent: Extent,
        pixel: UVec2,
        formula: &mut Formula,
    ) -> Option<u8>;
    /// Draws a moment.
    fn draw(&self, tracks: &Tracks, moment: &Moment, extent: Extent, rack: &mut Rack);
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

    fn insight(&self, tracks: &Tracks, moment: &Moment, extent: Extent) -> Insight {
        match directed(self, tracks, moment, extent) {
            (settings, Extent::Whole(trick)) => Effect::insight(self, &settings, trick),
            (settings, Extent::Step(_)) => Effect::insight(self, &settings, Trick::On),
        }
    }

    fn explain(
        &self,
        tracks: &Tracks,
        moment: &Moment,
        extent: Extent,
        pixel: UVec2,
        formula: &mut Formula,
    ) -> Option<u8> {
        let (settings, extent) = directed(self, tracks, moment, extent);
        Effect::explain(self, &settings, extent, pixel.to_array().map(|place| place as usize), formula)
    }

    fn draw(&self, tracks: &Tracks, moment: &Moment, extent: Extent, rack: &mut Rack) {
        let machine = E::Machine::in_rack(rack);
        match directed(self, tracks, moment, extent) {
            (settings, Extent::Whole(trick)) => Effect::draw(self, &settings, trick, machine),
            (settings, Extent::Step(step)) => self.draw_step(step, &settings, machine),
        }
    }
}

/// An effect's settings at a moment, and the nearest to `extent` that it can draw. The whole effect has its own
/// settings wherever `tracks` do not say otherwise. A step has only its own.
fn directed<E: Effect>(effect: &E, tracks: &Tracks, moment: &Moment, extent: Extent) -> (E::Settings, Extent) {
    let (time, extent) = (moment.elapsed().max(Time::ZERO), extent.among(effect.steps()));
    let settings = match extent {
        Extent::Whole(_) => tracks.apply(effect.settings_at(time), moment),
        Extent::Step(step) => effect.step_settings(step, time),
    };
    (settings, extent)
}

/// An effect, when it is on, and how its settings move.
pub struct Layer {
    pub(crate) name: &'static str,
    pub(crate) effect: Arc<dyn Drawing>,
    pub(crate) bars: Range<Bars>,
    pub(crate) tracks: Tracks,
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
        self.effect.draw(&self.tracks, moment, extent.into(), rack);
    }
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Layer").field("name", &self.name).field("bars", &self.bars).finish_non_exhaustive()
    }
}
