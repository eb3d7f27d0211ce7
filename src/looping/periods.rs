//! After how much of a setting an effect looks the same again.
//!
//! That may depend on its palettes, its picture and its other settings, and an effect of the user's own would not say.
//! So we try it out.

use super::Ends;
use crate::effect::Trick;
use crate::machine::{Frame, Rack};
use crate::math::Fixed;
use crate::show::{Layer, Moment, Track};

/// The longest period that is looked for. The stars' is 4352.
const LONGEST: i32 = 5000;
/// One step of a setting may be too small to see, so a period has to hold this many times over.
const MULTIPLES: [i32; 3] = [1, 7, 61];
/// One picture may be blank or symmetric by chance, so a second is tried this much further on, at the loop's other end.
const ELSEWHERE: Fixed = Fixed::ratio(382, 1000);

/// A layer that is drawn with one knob turned at a time.
pub struct Periods<'a> {
    layer: Layer,
    ends: Ends<'a>,
    rack: Rack,
}

impl<'a> Periods<'a> {
    pub fn new(layer: Layer, ends: Ends<'a>) -> Self {
        Self { layer, ends, rack: Rack::default() }
    }

    /// The least whole number up to `longest` that can be added to a setting unseen.
    pub fn shortest(&mut self, knob: usize, longest: Fixed) -> Option<Fixed> {
        let start = self.layer.value(knob, &self.ends.first, Trick::On.into());
        // A setting that is held at the end of its range would seem to repeat.
        let room = self.layer.effect.knobs()[knob].max / MULTIPLES[2] - start / MULTIPLES[2];
        let views = [(self.ends.first, start), (self.ends.last, start + ELSEWHERE)]
            .map(|(end, value)| (end, value, self.picture(&end, knob, value).clone()));
        let mut candidates = (1..=LONGEST).map(Fixed::int).take_while(|&period| period <= longest.min(room));
        candidates.find(|&period| {
            let mut tries = MULTIPLES.iter().flat_map(|&times| views.iter().map(move |view| (period * times, view)));
            tries.all(|(shift, (end, value, before))| self.picture(end, knob, *value + shift) == before)
        })
    }

    /// Whether two values of a setting give one picture at the seam, as before and after a text has passed.
    pub fn look_alike(&mut self, knob: usize, [one, other]: [Fixed; 2]) -> bool {
        let seam = self.ends.first;
        let before = self.picture(&seam, knob, one).clone();
        *self.picture(&seam, knob, other) == before
    }

    fn picture(&mut self, moment: &Moment, knob: usize, value: Fixed) -> &Frame {
        let model = self.layer.effect.model();
        self.layer.tracks.0.push((knob, Track::constant(value)));
        self.rack.run(model, |rack| self.layer.draw(moment, Trick::On, rack));
        self.layer.tracks.0.pop();
        self.rack.frame(model)
    }
}
