//! Looping. Positions count on through every lap, so the clock never sees a seam.

use crate::math::Time;

/// A stretch of the show that repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lap {
    /// Where it begins.
    pub start: Time,
    /// How long it is; more than zero.
    pub length: Time,
}

impl Lap {
    /// The time in the show that a position stands for.
    pub fn wrap(self, position: Time) -> Time {
        self.start + (position - self.start) % self.length
    }

    /// The time from a position to the next seam.
    pub fn left(self, position: Time) -> Time {
        self.start + self.length - self.wrap(position)
    }
}
