//! After how much of a setting an effect looks the same again.
//!
//! That may depend on its palettes, its picture and its other settings, and an effect of the user's own would not say.
//! So we try it out.

use crate::effect::Trick;
use crate::machine::{Frame, Rack};
use crate::math::Fixed;
use crate::show::{Layer, Moment, Track};

/// The longest period that is looked for. The stars' is 4352.
const LONGEST: i32 = 5000;
/// One step of a setting may be too small to see, so a period has to hold this many times over.
const MULTIPLES: [i32; 3] = [1, 7, 61];
/// At a round value, an effect is apt to be on the very edge between two pictures.
const OFF_THE_EDGE: Fixed = Fixed::ratio(382, 1000);

/// A layer that is drawn at one moment, with one knob turned at a time.
pub struct Periods<'a> {
    layer: Layer,
    moment: Moment<'a>,
    rack: Rack,
}

impl<'a> Periods<'a> {
    pub fn new(layer: Layer, moment: Moment<'a>) -> Self {
        Self { layer, moment, rack: Rack::default() }
    }

    /// The least whole number up to `longest` that can be added to a setting unseen.
    pub fn shortest(&mut self, knob: usize, longest: Fixed) -> Option<Fixed> {
        let start = self.layer.value(knob, &self.moment, Trick::On.into()) + OFF_THE_EDGE;
        // A setting that is held at the end of its range would seem to repeat.
        let room = self.layer.effect.knobs()[knob].max / MULTIPLES[2] - start / MULTIPLES[2];
        let before = self.picture(knob, start).clone();
        let mut candidates = (1..=LONGEST).map(Fixed::int).take_while(|&period| period <= longest.min(room));
        candidates.find(|&period| MULTIPLES.iter().all(|&times| *self.picture(knob, start + period * times) == before))
    }

    /// Whether two values of a setting give one picture, as before and after a text has passed.
    pub fn look_alike(&mut self, knob: usize, [one, other]: [Fixed; 2]) -> bool {
        let before = self.picture(knob, one).clone();
        *self.picture(knob, other) == before
    }

    fn picture(&mut self, knob: usize, value: Fixed) -> &Frame {
        let model = self.layer.effect.model();
        self.layer.tracks.0.push((knob, Track::constant(value)));
        self.rack.run(model, |rack| self.layer.draw(&self.moment, Trick::On, rack));
        self.layer.tracks.0.pop();
        self.rack.frame(model)
    }
}
