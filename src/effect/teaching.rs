//! What an effect can teach in the X-ray: its trick in steps, and one pixel as a formula.

use std::fmt::{self, Display, Write};

use arrayvec::{ArrayString, ArrayVec};

use super::Trick;
use crate::math::Fixed;

/// One idea of a trick. It builds on the steps before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// A heading of two or three words.
    pub title: &'static str,
    /// The idea, in about 180 characters at most.
    pub sentence: &'static str,
    /// The one or two settings that show it best.
    pub dials: &'static [Dial],
    /// Where in the machine it happens.
    pub exhibit: Exhibit,
}

/// The part of a machine that the X-ray shows beside a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhibit {
    /// The color registers.
    Colors,
    /// Bitplanes, characters, frames or video RAM.
    Memory,
    /// The copper list or the timed stores.
    Timing,
}

/// A setting, and the stretch of it that is worth turning through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dial {
    /// The setting's name.
    pub setting: &'static str,
    /// Its value at the left of a slider, or at the left or top of the picture.
    pub from: Fixed,
    /// Its value at the other end.
    pub to: Fixed,
}

impl Dial {
    /// One between whole numbers.
    pub const fn new(setting: &'static str, from: i32, to: i32) -> Self {
        Self { setting, from: Fixed::int(from), to: Fixed::int(to) }
    }

    /// A value that keeps growing, brought back to `from` each time that it reaches `to`.
    pub fn wrap(self, value: Fixed) -> Fixed {
        self.from + (value - self.from).modulo(self.to - self.from)
    }
}

/// How much of an effect is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All of it, with its trick or without.
    Whole(Trick),
    /// What its steps have built up to this one, counted from 0.
    Step(usize),
}

impl Extent {
    /// The nearest that an effect with these steps has: its last step for any later one, and without steps the whole.
    pub(crate) fn among(self, steps: &[Step]) -> Self {
        let Self::Step(step) = self else { return self };
        steps.len().checked_sub(1).map_or(Self::default(), |last| Self::Step(step.min(last)))
    }
}

impl Default for Extent {
    fn default() -> Self {
        Trick::On.into()
    }
}

impl From<Trick> for Extent {
    fn from(trick: Trick) -> Self {
        Self::Whole(trick)
    }
}

/// How one pixel came about, in up to six lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formula(ArrayVec<Line, 6>);

/// A line of a [`Formula`], which reads `name = rule = numbers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// What it works out, such as `ring`.
    pub name: &'static str,
    /// How, such as `6 / r + depth`.
    pub rule: &'static str,
    numbers: ArrayString<64>,
}

impl Formula {
    /// Adds a line. `numbers` is the rule with this pixel's numbers, and its result. What finds no room is left out.
    pub fn add(&mut self, name: &'static str, rule: &'static str, numbers: impl Display) {
        let mut line = Line { name, rule, numbers: ArrayString::new() };
        _ = write!(line.numbers, "{numbers}");
        _ = self.0.try_push(line);
    }

    /// The lines so far.
    pub fn lines(&self) -> &[Line] {
        &self.0
    }
}

impl Line {
    /// The rule with the pixel's numbers filled in, such as `6 / 0.5 + 1 = 13`.
    pub fn numbers(&self) -> &str {
        &self.numbers
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} = {} = {}", self.name, self.rule, self.numbers)
    }
}
