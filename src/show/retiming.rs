//! A setting's own motion, fitted to a loop by giving it a clock of its own.

use std::ops::Range;

use crate::math::{Angle, Fixed, Time};

/// One over two pi. A sine of this height and a period of 1 is never steeper than 1.
const TURNS_PER_RADIAN: Fixed = Fixed::ratio(113, 710);
/// The turns after which a sine is faster than half of the time, and slower than the other half. A seam goes there.
const AT_MIDDLING_SPEED: Fixed = Fixed::ratio(1, 8);

/// Which instant of an effect's own motion one setting shows, at each instant of a loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Retiming {
    /// The loop, on the part's clock.
    pub lap: Range<Time>,
    /// How the setting gets back to where it began.
    pub way: WayBack,
}

/// How a setting ends a loop where it began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WayBack {
    /// It runs a little faster or slower, through this much of its motion, after which that repeats.
    Around(Time),
    /// Its motion takes too long to repeat, so it swings forward and back, at no more than its own speed.
    ToAndFro,
}

impl Retiming {
    pub(super) fn apply(&self, time: Time) -> Time {
        let (into, length) = (time - self.lap.start, self.lap.end - self.lap.start);
        match self.way {
            WayBack::Around(span) => self.lap.start + into.scaled(span, length),
            WayBack::ToAndFro => {
                let swing = Fixed::ONE + Angle::from_turns(into / length + AT_MIDDLING_SPEED).sin();
                self.lap.start + length.times(swing * TURNS_PER_RADIAN)
            }
        }
    }
}
