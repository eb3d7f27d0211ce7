//! The PICO-8's one kind of number: 16.16 bits that wrap, with the console's own roundings.

use std::ops::{Add, BitAnd, Div, Mul, Rem, Sub};

use fearless_simd::dispatch;

use crate::math::{Angle, Fixed, simd};

/// A PICO-8 number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(i32);

const FRACTION_BITS: u32 = 16;
const ONE: i32 = 1 << FRACTION_BITS;
const QUARTER_TURN: i32 = ONE / 4;

/// The steps of the console's sine in a quadrant, and of its arctangent between the ratios 0 and 1.
const SINE_STEPS: i32 = 4096;
const RATIO_STEPS: u32 = 2048;

/// The console's arctangents, in turns.
static ARCTANGENTS: [u16; RATIO_STEPS as usize + 1] = {
    let mut table = [0; _];
    let mut step = 0;
    while step < table.len() {
        table[step] = Number::nearest(Angle::atan(Fixed::ratio(step as i64, RATIO_STEPS as i64)).turns()).0 as u16;
        step += 1;
    }
    table
};

impl Number {
    pub const fn int(value: i32) -> Self {
        Self(value << FRACTION_BITS)
    }

    /// The number at or below `value`, wrapped.
    pub const fn below(value: Fixed) -> Self {
        Self(value.narrow(FRACTION_BITS) as i32)
    }

    const fn nearest(value: Fixed) -> Self {
        Self(((value.narrow(FRACTION_BITS + 1) + 1) >> 1) as i32)
    }

    pub const fn to_fixed(self) -> Fixed {
        Fixed::from_bits((self.0 as i64) << (Fixed::FRACTION_BITS - FRACTION_BITS))
    }

    pub const fn floor(self) -> i32 {
        self.0 >> FRACTION_BITS
    }

    /// The sine of that many turns, upside down like the screen.
    pub fn sin(self) -> Self {
        let mirrored = if self.0 & QUARTER_TURN == 0 { self.0 } else { !self.0 };
        let width = QUARTER_TURN / SINE_STEPS;
        let step = (mirrored.rem_euclid(QUARTER_TURN) + width / 2) / width;
        let magnitude = Self::nearest(Angle::from_turns(Fixed::ratio(step.into(), (4 * SINE_STEPS).into())).sin()).0;
        Self(if self.0 & (2 * QUARTER_TURN) == 0 { -magnitude } else { magnitude })
    }

    /// The square roots, rounded down; 0 for a negative number.
    pub fn roots(numbers: [Self; 64]) -> [Self; 64] {
        dispatch!(simd::level(), _ => roots(numbers))
    }
}

/// An x with its reciprocal, so that all the pixels of a column share one division.
#[derive(Clone, Copy, Debug, Default)]
pub struct Column {
    pub x: Number,
    reciprocal: u64,
}

impl Column {
    /// Rounded up from this many bits, a reciprocal gives exact quotients while x times y is below 32,768.
    const RECIPROCAL_BITS: u32 = 63;

    pub fn new(x: Number) -> Self {
        let quotient = (1_u64 << Self::RECIPROCAL_BITS).checked_div(x.0.unsigned_abs().into());
        Self { x, reciprocal: quotient.map_or(0, |quotient| quotient + 1) }
    }

    /// `atan2(x, y)`: the direction in turns, counterclockwise on the screen from the right.
    #[inline]
    pub fn atan2(self, y: Number) -> Number {
        let arctangent = |step: u32| i32::from(ARCTANGENTS[step as usize]);
        let ratio = ((u128::from(y.0.unsigned_abs()) * u128::from(self.reciprocal))
            >> (Self::RECIPROCAL_BITS - FRACTION_BITS)) as u64;
        let in_quadrant = match ratio.min(i32::MAX as u64) as u32 {
            _ if self.x.0 == 0 => QUARTER_TURN,
            ratio if ratio <= ONE as u32 => arctangent(ratio / (ONE as u32 / RATIO_STEPS)),
            ratio => QUARTER_TURN - arctangent(ONE as u32 * RATIO_STEPS / ratio),
        };
        let in_half = if self.x.0 < 0 { 2 * QUARTER_TURN - in_quadrant } else { in_quadrant };
        Number(if y.0 > 0 { -in_half & (ONE - 1) } else { in_half })
    }
}

/// Bit by bit, as on paper, which takes no division and no branch. So each step is done for whole vectors.
#[inline(always)]
fn roots<const COUNT: usize>(numbers: [Number; COUNT]) -> [Number; COUNT] {
    let (mut rests, mut roots) = (numbers.map(|number| number.0.max(0) as u32), [0_u32; COUNT]);
    // A root has 24 bits. The last eight come from zeros brought down, as few at a time as fit.
    for (zeros, bits) in [(0, 16), (8, 4), (8, 4)] {
        for n in 0..COUNT {
            (rests[n], roots[n]) = (rests[n] << zeros, roots[n] << zeros);
        }
        for place in (0..bits).rev() {
            let bit = 1 << (2 * place);
            for n in 0..COUNT {
                let trial = roots[n] | bit;
                roots[n] = roots[n] >> 1 | if rests[n] >= trial { bit } else { 0 };
                rests[n] = rests[n].min(rests[n].wrapping_sub(trial));
            }
        }
    }
    roots.map(|root| Number(root as i32))
}

impl Add for Number {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Number {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Mul for Number {
    type Output = Self;
    /// Rounds down.
    fn mul(self, other: Self) -> Self {
        Self(((i64::from(self.0) * i64::from(other.0)) >> FRACTION_BITS) as i32)
    }
}

impl Div for Number {
    type Output = Self;
    /// Rounds toward zero, and saturates.
    #[inline]
    fn div(self, divisor: Self) -> Self {
        let quotient = (u64::from(self.0.unsigned_abs()) << FRACTION_BITS).checked_div(divisor.0.unsigned_abs().into());
        let magnitude = quotient.map_or(i32::MAX, |quotient| quotient.min(i32::MAX as u64) as i32);
        Self(if (self.0 < 0) == (divisor.0 < 0) { magnitude } else { -magnitude })
    }
}

impl Div<i32> for Number {
    type Output = Self;
    /// The same for a positive whole number, which needs no wider type.
    #[inline]
    fn div(self, divisor: i32) -> Self {
        Self(self.0 / divisor)
    }
}

impl Rem for Number {
    type Output = Self;
    /// Never negative.
    #[inline]
    fn rem(self, modulus: Self) -> Self {
        Self(self.0.checked_rem_euclid(modulus.0).unwrap_or(0))
    }
}

impl BitAnd for Number {
    type Output = Self;
    /// Acts on the fraction too.
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn every_sine_and_arctangent_is_the_nearest_number() {
        for step in 0..4096 {
            assert_eq!(-Number(4 * step).sin().0, (65536.0 * (TAU * f64::from(step) / 16384.0).sin()).round() as i32);
        }
        for (step, &entry) in (0..).zip(&ARCTANGENTS) {
            assert_eq!(entry, (65536.0 * (f64::from(step) / 2048.0).atan() / TAU).round() as u16);
        }
    }

    #[test]
    fn roots_round_down_over_the_whole_range() {
        let squares = (1..46_341).flat_map(|root| [root * root - 1, root * root]);
        let all: Vec<_> = (-64..100_000).chain((0..=i32::MAX).rev().step_by(9973)).chain(squares).map(Number).collect();
        for &numbers in all.as_chunks().0 {
            let exact = numbers.map(|number| Number((i64::from(number.0.max(0)) << 16).isqrt() as i32));
            assert_eq!(Number::roots(numbers), exact);
        }
    }

    #[test]
    fn directions_run_counterclockwise_on_the_screen() {
        let eighths = [(1, 0), (1, -1), (0, 0), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)];
        for (eighth, (x, y)) in (0..).zip(eighths) {
            assert_eq!(Column::new(Number::int(x)).atan2(Number::int(y)), Number(eighth * ONE / 8));
        }
    }

    #[test]
    fn products_floor_and_quotients_truncate_and_saturate() {
        assert_eq!((Number(-1) * Number(1), Number(-1) / Number::int(2)), (Number(-1), Number(0)));
        assert_eq!((Number::int(-1) / Number(0), Number::int(9) / Number(1)), (Number(-i32::MAX), Number(i32::MAX)));
        assert_eq!(Number::int(-1) % Number::int(3), Number::int(2));
    }
}
