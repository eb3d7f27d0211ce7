use std::ops::{Add, Neg, Sub};

use super::Fixed;

/// A direction, as a 32-bit fraction of a turn, so that wrapping around costs nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Angle(u32);

/// The series below work with 60 fraction bits, which leaves their 32-bit results correctly rounded.
const WORKING_BITS: u32 = 60;
const ONE: i128 = 1 << WORKING_BITS;
const TAU: i128 = 7_244_019_458_077_122_842;
/// 1/1!, 1/3! and so on, up to the 17th power's.
const SINE_TERMS: [i64; 9] = {
    let (mut terms, mut term) = ([ONE as i64; 9], 1);
    while term < terms.len() {
        terms[term] = terms[term - 1] / (2 * term * (2 * term + 1)) as i64;
        term += 1;
    }
    terms
};

impl Angle {
    /// A right angle.
    pub const QUARTER: Self = Self(1 << 30);

    /// The angle of that many whole and partial turns.
    pub const fn from_turns(turns: Fixed) -> Self {
        Self(turns.to_bits() as u32)
    }

    /// The angle of that many radians, however many turns they make.
    pub const fn from_radians(radians: Fixed) -> Self {
        Self(((radians.to_bits() as i128) << WORKING_BITS).div_euclid(TAU) as u32)
    }

    /// The part of a turn, from 0 to just under 1.
    pub const fn turns(self) -> Fixed {
        Fixed::from_bits(self.0 as i64)
    }

    /// The sine, by Taylor's series on the first quadrant.
    pub const fn sin(self) -> Fixed {
        let in_half = self.0 % (1 << 31);
        let mirrored = if in_half > Self::QUARTER.0 { (1 << 31) - in_half } else { in_half };
        let radians = (mirrored as i128 * TAU) >> 32;
        let square = ((radians * radians) >> WORKING_BITS) as i64;
        // Horner's rule, from the highest power down.
        let (mut sum, mut term) = (0, SINE_TERMS.len());
        while term > 0 {
            term -= 1;
            sum = SINE_TERMS[term] - ((sum as i128 * square as i128) >> WORKING_BITS) as i64;
        }
        let magnitude = ((((sum as i128 * radians) >> (2 * WORKING_BITS - 33)) + 1) >> 1) as i64;
        Fixed::from_bits(if self.0 < 1 << 31 { magnitude } else { -magnitude })
    }

    /// The cosine.
    pub const fn cos(self) -> Fixed {
        Self(self.0.wrapping_add(Self::QUARTER.0)).sin()
    }

    /// The angle whose tangent is `ratio`, for ratios from 0 to 1, by Euler's series.
    pub const fn atan(ratio: Fixed) -> Self {
        let x = (ratio.to_bits() as i128) << (WORKING_BITS - Fixed::FRACTION_BITS);
        let hypotenuse_squared = ONE + ((x * x) >> WORKING_BITS);
        let shrink = x * x / hypotenuse_squared;
        let mut term = (x << WORKING_BITS) / hypotenuse_squared;
        let mut radians = 0;
        let mut n = 2;
        while term > 1 << 16 {
            radians += term;
            term = ((term * shrink) >> WORKING_BITS) * n / (n + 1);
            n += 2;
        }
        Self((((radians << 33) / TAU + 1) >> 1) as u32)
    }
}

impl Add for Angle {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

#[cfg(test)]
#[expect(clippy::float_arithmetic, reason = "the library's floats are the oracle")]
mod tests {
    use std::f64::consts::TAU;

    use proptest::prelude::*;

    use super::*;

    const LAST_BIT: f64 = 1.0 / (1_u64 << 32) as f64;

    fn float(x: Fixed) -> f64 {
        x.to_bits() as f64 * LAST_BIT
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn sine_and_cosine_are_right_to_the_last_bit(bits: u32) {
            let angle = Angle(bits);
            let (sin, cos) = (float(angle.turns()) * TAU).sin_cos();
            prop_assert!((float(angle.sin()) - sin).abs() < 0.51 * LAST_BIT);
            prop_assert!((float(angle.cos()) - cos).abs() < 0.51 * LAST_BIT);
        }

        #[test]
        fn arctangent_is_right_to_the_last_bit(bits in 0..=1_i64 << 32) {
            let ratio = Fixed::from_bits(bits);
            prop_assert!((float(Angle::atan(ratio).turns()) - float(ratio).atan() / TAU).abs() < 0.51 * LAST_BIT);
        }

        #[test]
        fn many_turns_of_radians_keep_their_phase(bits in -1_i64 << 50..1 << 50) {
            let radians = Fixed::from_bits(bits);
            prop_assert!((float(Angle::from_radians(radians).sin()) - float(radians).sin()).abs() < 8.0 * LAST_BIT);
        }
    }
}
