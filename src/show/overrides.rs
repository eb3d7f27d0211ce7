//! The knobs that the viewer has turned, which hold their values whatever the show's tracks say.

use std::fmt;

use crate::effect::Settings;
use crate::math::Fixed;

/// More than all the knobs of any two built-in effects. One more lets go of the oldest.
const MOST: usize = 64;

/// One setting, held in every layer of an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Override {
    pub effect: &'static str,
    /// What was turned in a step of a lesson holds there alone, or it would spoil the next.
    pub step: Option<usize>,
    pub setting: &'static str,
    pub value: Fixed,
}

impl Override {
    /// The line that would keep it in a layer of a show file.
    pub fn line(self) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "{} = {}", self.setting, self.value))
    }

    /// The option that would keep it on the command line.
    pub fn option(self) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "--set {}.{}={}", self.effect, self.setting, self.value))
    }
}

/// The settings that the viewer holds at values of their own. By default there are none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overrides(
    /// In the order in which they were first turned, with no gaps.
    [Option<Override>; MOST],
);

impl Default for Overrides {
    fn default() -> Self {
        Self::NONE
    }
}

impl Overrides {
    pub(crate) const NONE: Self = Self([None; MOST]);

    fn iter(&self) -> impl Iterator<Item = Override> {
        self.0.iter().map_while(|&held| held)
    }

    /// Those that count in a step, or with none in the show.
    pub(crate) fn in_step(&self, step: Option<usize>) -> impl Iterator<Item = Override> {
        self.iter().filter(move |held| held.step == step)
    }

    /// Whether that knob is held, at any value.
    pub(crate) fn holds(&self, knob: Override) -> bool {
        self.place_of(knob).is_some()
    }

    pub(crate) fn set(&mut self, new: Override) {
        let place = self.place_of(new).unwrap_or_else(|| self.iter().count());
        if place == MOST {
            self.remove(0);
        }
        self.0[place.min(MOST - 1)] = Some(new);
    }

    /// Gives one knob back to the show.
    pub(crate) fn reset(&mut self, knob: Override) {
        if let Some(place) = self.place_of(knob) {
            self.remove(place);
        }
    }

    /// Gives back all that count in a step, or with none in the show.
    pub(crate) fn reset_all(&mut self, step: Option<usize>) {
        let before = *self;
        before.in_step(step).for_each(|held| self.reset(held));
    }

    /// Turns those knobs of an effect that are held, and leaves the others as they are.
    pub(super) fn apply<S: Settings>(&self, effect: &str, step: Option<usize>, mut settings: S) -> S {
        for held in self.in_step(step).filter(|held| held.effect == effect) {
            if let Some(knob) = S::KNOBS.iter().position(|knob| knob.name == held.setting) {
                settings.set(knob, held.value);
            }
        }
        settings
    }

    fn place_of(&self, knob: Override) -> Option<usize> {
        self.iter().position(|held| Override { value: knob.value, ..held } == knob)
    }

    fn remove(&mut self, place: usize) {
        self.0[place] = None;
        self.0[place..].rotate_left(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_knob_is_held_once_and_the_oldest_makes_room() {
        let names: Vec<&str> = (0..=MOST).map(|number| &*number.to_string().leak()).collect();
        let sky = |setting, value| Override { effect: "sky", step: None, setting, value: Fixed::int(value) };
        let mut overrides = Overrides::default();
        for (value, &setting) in (0..).zip(names.iter().chain([&names[2]])) {
            overrides.set(sky(setting, value));
        }
        overrides.reset(sky("3", 0));
        overrides.reset(Override { effect: "logo", ..sky("1", 1) });
        overrides.reset(Override { step: Some(0), ..sky("1", 1) });
        let lines: Vec<_> = overrides.in_step(None).map(|held| held.line().to_string()).collect();
        assert_eq!((lines[..3].join(", ").as_str(), lines.len()), ("1 = 1, 2 = 65, 4 = 4", MOST - 1));
    }
}
