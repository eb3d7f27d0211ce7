//! From (x, y) to angle, radius and 1/radius in 16-bit lanes, with no division, root or large table.
//!
//! Each point is scaled until its length is a constant: 0.9, which leaves room below 1 for a first guess that is too
//! long. What it was scaled by then gives 1/radius, and its shorter coordinate gives the sine of its angle. The steps are
//! separate so that a caller can run each over many points: one long chain of multiplications would wait on itself.

use fearless_simd::Simd;

use crate::math::Fixed;
use crate::math::lanes::{Lanes, Short, UNIT, WHOLE};

/// The fraction bits of coordinates, radii and phases. These run from -4 to 4, so a phase wraps at 8.
pub const PHASE: u32 = 13;

/// The center itself has no angle and no 1/radius, so nothing comes nearer to it than this.
const NEAREST: Short<PHASE> = Short::ratio(1, 128);
/// tan(22.5 degrees). The longer coordinate plus this much of the shorter is the length, with an octagon for a circle.
const OCTAGON: Short<UNIT> = decimal(41_421);
/// The square of the length that points are scaled to.
const LENGTH_SQUARED: Short<UNIT> = Short::ratio(81, 100);
/// Adding a ninth to a number divides it by that length.
const A_NINTH: Short<UNIT> = Short::ratio(1, 9);
/// The minimax cubic for `(1 + excess / 0.81)^-0.5 - 1`, from the highest power down to the first.
const INVERSE_ROOT: [Short<UNIT>; 3] = [decimal(-58_969), decimal(57_916), decimal(-61_731)];
/// The minimax cubic in `x * x` for `asin(x / 0.9) / x - 1`, from the highest power down.
const ARCSINE: [Short<UNIT>; 4] = [decimal(24_722), decimal(6_805), decimal(23_621), decimal(11_087)];
const HALF_PI: Fixed = Fixed::ratio(355, 226);

/// By a length's sixteenth of the range, the power of two that lifts it into the upper half, or by 16 at most.
const LIFT: [u8; 16] = [16, 8, 4, 4, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1];
/// By a lifted length's sixteenth of that upper half, the factor in 256ths that brings it near half of 0.9.
const TRIM: [u8; 16] = {
    // The octagon runs from 0 to 8.24% high, so it should measure half of 0.9 as 0.45 * 1.0412.
    const WANTED_IN_MILLIONTHS: usize = 468_540;
    let mut table = [0; 16];
    let mut step = 0;
    while step < 16 {
        // The upper half starts at 32 64ths, and a step is two wide.
        let middle_in_64ths = 33 + 2 * step;
        table[step] = (256 * 64 * WANTED_IN_MILLIONTHS / 1_000_000 / middle_in_64ths) as u8;
        step += 1;
    }
    table
};

/// The fraction with these five decimals.
const fn decimal(digits: i64) -> Short<UNIT> {
    Short::ratio(digits, 100_000)
}

/// A vector of points, measured from a center. None is farther from it than 3.69, which the octagon can measure as
/// 4, the end of the range.
#[derive(Clone, Copy)]
pub struct Points<S: Simd> {
    pub x: Lanes<S, PHASE>,
    pub y: Lanes<S, PHASE>,
}

impl<S: Simd> Points<S> {
    /// The longer and the shorter coordinate: the points mirrored into the first octant.
    #[inline(always)]
    fn folded(self) -> (Lanes<S, PHASE>, Lanes<S, PHASE>) {
        (self.x.abs().max(self.y.abs()).max(NEAREST), self.x.abs().min(self.y.abs()))
    }
}

/// Points folded into the first octant and scaled to a length of about 0.9.
#[derive(Clone, Copy)]
pub struct Scaled<S: Simd> {
    long: Lanes<S, UNIT>,
    short: Lanes<S, UNIT>,
    /// A power of two. The points were multiplied by `lift * trim / 2`.
    lift: Lanes<S, WHOLE>,
    trim: Lanes<S, UNIT>,
}

impl<S: Simd> Scaled<S> {
    /// Scales points to within 8% of that length, by two small tables.
    #[inline(always)]
    pub fn new(points: Points<S>) -> Self {
        let (long, short) = points.folded();
        // A quarter of each, so that the whole range is from 0 to 1.
        let (long, short) = (long.move_point::<UNIT>(), short.move_point::<UNIT>());
        let length = long + short * OCTAGON;
        let coarse = length.step_of(16).look_up_bytes(&LIFT);
        // A length in the first sixteenth may need a second lift.
        let lift = coarse * (length * coarse).step_of(16).look_up_bytes(&LIFT);
        // Lifted, a length is in one of the 32nds from 16 to 31, whose low four bits count through the upper half.
        let trim_in_256ths = ((length * lift).step_of(32) & 15).look_up_bytes(&TRIM);
        let trim = trim_in_256ths.move_point::<8>().rescale::<UNIT>();
        Self { long: long * lift * trim * 2, short: short * lift * trim * 2, lift, trim }
    }

    /// The same points with a length of 0.9 to the last bit or two.
    #[inline(always)]
    pub fn refined(self) -> Self {
        let Self { long, short, lift, trim } = self;
        let excess = long * long + short * short - LENGTH_SQUARED;
        let [a, b, c] = INVERSE_ROOT;
        let change = ((excess * a + b) * excess + c) * excess;
        Self { long: long + long * change, short: short + short * change, lift, trim: trim + trim * change }
    }

    /// The distance of the `points` that these were scaled from.
    #[inline(always)]
    pub fn radius(self, points: Points<S>) -> Lanes<S, PHASE> {
        let (long, short) = points.folded();
        let dot_product = long * self.long + short * self.short;
        dot_product + dot_product * A_NINTH
    }

    /// A number over the radius, wrapped.
    #[inline(always)]
    pub fn divide<const BITS: u32>(self, dividend: Dividend<BITS>) -> Lanes<S, BITS> {
        self.trim.times::<BITS, BITS>(dividend.0) * self.lift
    }

    /// `atan2(x, y)` of the `points` that these were scaled from, wrapped.
    #[inline(always)]
    pub fn angle(self, Points { x, y }: Points<S>, unit: AngleUnit) -> Lanes<S, PHASE> {
        let (sine, [a, b, c, d]) = (self.short, ARCSINE);
        let square = sine * sine;
        let radians = sine + sine * (((square * a + b) * square + c) * square + d);
        let in_octant = radians.times::<PHASE, PHASE>(unit.half_radian) * 2;
        let in_quadrant = x.abs().is_above(y.abs()).select(unit.quarter_turn - in_octant, in_octant);
        let in_half = y.is_negative().select(unit.half_turn - in_quadrant, in_quadrant);
        x.is_negative().select(-in_half, in_half)
    }
}

/// A number below 1.8 times its type's greatest, ready to be divided by radii.
#[derive(Clone, Copy, Debug)]
pub struct Dividend<const BITS: u32>(Short<BITS>);

impl<const BITS: u32> Dividend<BITS> {
    pub fn new(number: Fixed) -> Self {
        // radius * lift * trim / 2 = 0.9, so 1 / radius = lift * trim / 1.8.
        Self(Short::nearest(number * Fixed::ratio(10, 18)))
    }
}

/// What angles are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AngleUnit {
    half_radian: Short<PHASE>,
    quarter_turn: Short<PHASE>,
    half_turn: Short<PHASE>,
}

impl AngleUnit {
    /// The unit of which a radian has that many: below 8, since half of them have to fit a lane that ends at 4.
    pub fn per_radian(units: Fixed) -> Self {
        let quarter_turn = Short::nearest(units * HALF_PI);
        let half_turn = Short::nearest(quarter_turn.to_fixed() * 2);
        Self { half_radian: Short::nearest(units / 2), quarter_turn, half_turn }
    }

    /// The unit of which a turn has that many: up to 50, which is 8 to a radian.
    pub fn per_turn(units: i32) -> Self {
        Self::per_radian(Fixed::int(units) / (HALF_PI * 4))
    }

    /// How many of it a radian has.
    pub fn in_a_radian(self) -> Fixed {
        self.half_radian.to_fixed() * 2
    }
}

#[cfg(test)]
#[expect(clippy::float_arithmetic, reason = "the library's floats are the oracle")]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::math::lanes::Operand;

    /// The bits of the largest x and y, whose length is about the 3.69 that [`Points`] allows.
    const FARTHEST: [i16; 2] = [23_200, 19_000];

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn agrees_with_floats_near_and_far(x in -FARTHEST[0]..FARTHEST[0], y in -FARTHEST[1]..FARTHEST[1], nearer in 0..8_u32) {
            let (x, y): (i16, i16) = (x >> nearer, y >> nearer);
            prop_assume!(x.abs().max(y.abs()) >= NEAREST.to_bits());
            let [radius, quotient, angle] = dispatch!(crate::math::simd::level(), simd => {
                let points = Points { x: Short::from_bits(x).lanes(simd), y: Short::from_bits(y).lanes(simd) };
                let scaled = Scaled::new(points).refined();
                let (three, unit) = (Dividend::new(Fixed::int(3)), AngleUnit::per_radian(Fixed::int(5)));
                let results = [scaled.radius(points), scaled.divide(three), scaled.angle(points, unit)];
                results.map(|lanes| lanes.to_vec()[0].to_bits())
            });
            let error = |lane: i16, exact: f64| ((f64::from(lane) / 8192.0 - exact + 4.0).rem_euclid(8.0) - 4.0).abs();
            let (x, y) = (f64::from(x) / 8192.0, f64::from(y) / 8192.0);
            prop_assert!(error(radius, x.hypot(y)) < 0.0005);
            prop_assert!(error(quotient, 3.0 / x.hypot(y)) < 0.0003 * 3.0 / x.hypot(y));
            prop_assert!(error(angle, 5.0 * x.atan2(y)) < 0.001);
        }
    }
}
