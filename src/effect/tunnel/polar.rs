//! From (x, y) to angle, radius and 1/radius in 16-bit lanes, with no division, root or large table.
//!
//! Each point is scaled until its length is almost constant. What it was scaled by is then 1/radius, and its shorter
//! coordinate is the sine of its angle. The steps are separate so that a caller can run each over many points: one
//! long chain of multiplications would wait on itself.

use fearless_simd::prelude::*;

use crate::math::Fixed;
use crate::math::lanes::{Lanes, look_up, scale};

/// The fraction bits of coordinates, radii and phases. A phase therefore wraps at 8.
pub const FRACTION_BITS: u32 = 13;

/// By a length's top four bits, the power of two that lifts it into the upper half of the range, or by 16 at most.
const LIFT: [u8; 16] = [16, 8, 4, 4, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1];
/// By the next four bits of a lifted length, the factor in 256ths that brings it near 0.45.
const TRIM: [u8; 16] = {
    let mut table = [0; 16];
    let mut step = 0;
    while step < 16 {
        // 0.45, times the 1.04 by which the estimate of a length runs high, over the middle of the step.
        table[step] = (7677 / (33 + 2 * step)) as u8;
        step += 1;
    }
    table
};

/// Points folded into the first octant and scaled to a length within 8% of 0.9, with 15 fraction bits.
#[derive(Clone, Copy)]
pub struct Scaled<S: Simd> {
    long: Lanes<S>,
    short: Lanes<S>,
    /// The scale is this power of two times `trim`.
    lift: Lanes<S>,
    trim: Lanes<S>,
}

#[inline(always)]
fn fold<S: Simd>(x: Lanes<S>, y: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    // The center itself has no angle and no 1/radius, so nothing comes nearer to it than 1/128.
    (x.abs().max(y.abs()).max(64), x.abs().min(y.abs()))
}

impl<S: Simd> Scaled<S> {
    /// Scales points whose distance is below 3.69.
    #[inline(always)]
    pub fn new(x: Lanes<S>, y: Lanes<S>) -> Self {
        let (long, short) = fold(x, y);
        // An octagon for a circle: long + short * tan(22.5 degrees).
        let length = long + scale(short, 13_573);
        let coarse = look_up(&LIFT, length >> 11);
        let lift = coarse * look_up(&LIFT, (length * coarse) >> 11);
        let trim = look_up(&TRIM, ((length * lift) >> 10) & 15) << 7;
        Self { long: scale(long * lift, trim) << 1, short: scale(short * lift, trim) << 1, lift, trim }
    }

    /// The same points with a length of 0.9 to the last bit or two.
    #[inline(always)]
    pub fn refined(self) -> Self {
        let Self { long, short, lift, trim } = self;
        let excess = scale(long, long) + scale(short, short) - 26_542;
        // The minimax cubic for (1 + excess / 0.81)^-0.5 - 1.
        let change = scale(scale(scale(excess, -19_323) + 18_978, excess) - 20_228, excess);
        Self {
            long: long + scale(long, change),
            short: short + scale(short, change),
            lift,
            trim: trim + scale(trim, change),
        }
    }

    /// The distance of the points that these were scaled from.
    #[inline(always)]
    pub fn radius(self, x: Lanes<S>, y: Lanes<S>) -> Lanes<S> {
        let (long, short) = fold(x, y);
        let nine_tenths = scale(long, self.long) + scale(short, self.short);
        nine_tenths + scale(nine_tenths, 3641)
    }

    /// A number over the radius, as a phase.
    #[inline(always)]
    pub fn divide(self, dividend: Dividend) -> Lanes<S> {
        scale(self.trim, dividend.0) * self.lift
    }

    /// `atan2(x, y)` of the points that these were scaled from, as a phase.
    #[inline(always)]
    pub fn angle(self, x: Lanes<S>, y: Lanes<S>, unit: AngleUnit) -> Lanes<S> {
        // The minimax polynomial for asin(short / 0.9).
        let square = scale(self.short, self.short);
        let excess = scale(scale(scale(square, 8101) + 2230, square) + 7740, square) + 3633;
        let in_octant = scale(self.short + scale(self.short, excess), unit.half_radian) << 1;
        let in_quadrant = x.abs().simd_gt(y.abs()).select(-in_octant + unit.quarter_turn, in_octant);
        let in_half = y.simd_lt(0).select(-in_quadrant + unit.quarter_turn.wrapping_mul(2), in_quadrant);
        x.simd_lt(0).select(-in_half, in_half)
    }
}

/// A number below 7.2, ready to be divided by radii.
#[derive(Clone, Copy, Debug)]
pub struct Dividend(i16);

impl Dividend {
    pub fn new(number: Fixed) -> Self {
        // The points were scaled from 13 fraction bits to a length of 0.45 with 15.
        Self(narrow(number * Fixed::ratio(10, 18), FRACTION_BITS))
    }
}

/// What angles are counted in.
#[derive(Clone, Copy, Debug)]
pub struct AngleUnit {
    half_radian: i16,
    quarter_turn: i16,
}

impl AngleUnit {
    /// The unit of which a radian has that many, below 8.
    pub fn per_radian(units: Fixed) -> Self {
        let half_pi = Fixed::ratio(355, 226);
        Self { half_radian: narrow(units / 2, FRACTION_BITS), quarter_turn: narrow(units * half_pi, FRACTION_BITS) }
    }
}

/// The nearest number with that many fraction bits, wrapped to a lane.
pub fn narrow(number: Fixed, fraction_bits: u32) -> i16 {
    ((number.narrow(fraction_bits + 1) + 1) >> 1) as i16
}

#[cfg(test)]
#[expect(clippy::float_arithmetic, reason = "the library's floats are the oracle")]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::math::seeded())]

        #[test]
        fn agrees_with_floats_near_and_far(x in -23_200_i16..23_200, y in -19_000_i16..19_000, nearer in 0..8_u32) {
            let (x, y): (i16, i16) = (x >> nearer, y >> nearer);
            prop_assume!(x.abs().max(y.abs()) >= 64);
            let [radius, quotient, angle] = dispatch!(crate::math::simd::level(), simd => {
                let (x, y) = (Lanes::splat(simd, x), Lanes::splat(simd, y));
                let scaled = Scaled::new(x, y).refined();
                let (three, unit) = (Dividend::new(Fixed::int(3)), AngleUnit::per_radian(Fixed::int(5)));
                [scaled.radius(x, y)[0], scaled.divide(three)[0], scaled.angle(x, y, unit)[0]]
            });
            let error = |lane: i16, exact: f64| ((f64::from(lane) / 8192.0 - exact + 4.0).rem_euclid(8.0) - 4.0).abs();
            let (x, y) = (f64::from(x) / 8192.0, f64::from(y) / 8192.0);
            prop_assert!(error(radius, x.hypot(y)) < 0.0005);
            prop_assert!(error(quotient, 3.0 / x.hypot(y)) < 0.0003 * 3.0 / x.hypot(y));
            prop_assert!(error(angle, 5.0 * x.atan2(y)) < 0.001);
        }
    }
}
