//! Fixed-point arithmetic on as many 16-bit numbers as the processor's vectors hold: 8, 16 or 32.
//!
//! A number's type says how many of its bits are fraction, so that only like can be added to like, and a formula can
//! be written with operators. Sums wrap, which takes the remainder of a phase for nothing.

mod product;
mod short;

use std::ops::{Add, BitAnd, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use self::product::high_product;
pub use self::short::Short;
use super::Fixed;

/// The fraction bits of a number from -1 to just under 1. A product with one keeps the other factor's type.
pub const UNIT: u32 = 15;
/// The fraction bits of a whole number.
pub const WHOLE: u32 = 0;

/// The lanes of the narrowest vectors and of the widest. A row that is padded to the widest suits all.
pub const FEWEST_LANES: usize = 8;
pub const MOST_LANES: usize = 32;

/// How many vectors it takes to hold that many numbers.
#[inline(always)]
pub const fn vectors_for<S: Simd>(numbers: usize) -> usize {
    numbers.div_ceil(S::i16s::LEN)
}

/// A vector of 16-bit numbers, of which `BITS` are fraction.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd, const BITS: u32>(S::i16s);

/// For each lane, whether something holds.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(S::mask16s, S);

/// What can be the second operand: [`Lanes`] or a [`Short`].
pub trait Operand<S: Simd, const BITS: u32>: Copy {
    /// Itself in every lane.
    fn lanes(self, simd: S) -> Lanes<S, BITS>;
}

impl<S: Simd, const BITS: u32> Operand<S, BITS> for Lanes<S, BITS> {
    #[inline(always)]
    fn lanes(self, _: S) -> Self {
        self
    }
}

impl<S: Simd, const BITS: u32> Operand<S, BITS> for Short<BITS> {
    #[inline(always)]
    fn lanes(self, simd: S) -> Lanes<S, BITS> {
        Lanes(S::i16s::splat(simd, self.0))
    }
}

impl<S: Simd, const BITS: u32> Lanes<S, BITS> {
    /// Loads the `n`th vector of a row.
    #[inline(always)]
    pub fn load(simd: S, row: &[Short<BITS>], n: usize) -> Self {
        Self(S::i16s::from_slice(simd, bytemuck::cast_slice(&row[n * S::i16s::LEN..][..S::i16s::LEN])))
    }

    /// One of the numbers.
    pub fn lane(self, lane: usize) -> Short<BITS> {
        Short(self.0.as_slice()[lane])
    }

    /// The numbers.
    #[cfg(test)]
    pub fn to_vec(self) -> Vec<Short<BITS>> {
        bytemuck::cast_slice(self.0.as_slice()).to_vec()
    }

    /// The product, rounded. It has the fraction bits of both factors, less 15.
    #[inline(always)]
    pub fn times<const OTHER: u32, const PRODUCT: u32>(self, other: impl Operand<S, OTHER>) -> Lanes<S, PRODUCT> {
        const { assert!(PRODUCT + UNIT == BITS + OTHER) };
        Lanes(high_product::<S>(self.0, other.lanes(self.0.token()).0))
    }

    /// The same values with another number of fraction bits, rounded down or wrapped.
    #[inline(always)]
    pub fn rescale<const NEW: u32>(self) -> Lanes<S, NEW> {
        Lanes(self.0 << NEW.saturating_sub(BITS) >> BITS.saturating_sub(NEW))
    }

    /// The same bits with the point moved, which multiplies by `2^(BITS - NEW)` and costs nothing.
    #[inline(always)]
    pub fn move_point<const NEW: u32>(self) -> Lanes<S, NEW> {
        Lanes(self.0)
    }

    /// The greatest whole numbers not above these.
    #[inline(always)]
    pub fn floor(self) -> Lanes<S, WHOLE> {
        self.rescale()
    }

    /// Half of each, rounded down.
    #[inline(always)]
    pub fn half(self) -> Self {
        Self(self.0 >> 1)
    }

    /// How far each is through a cycle, from 0 to just under 1. The `period` is a power of two.
    #[inline(always)]
    pub fn cycle(self, period: Fixed) -> Lanes<S, UNIT> {
        Lanes(self.0 << (UNIT - period.narrow(BITS).ilog2()) & i16::MAX)
    }

    /// 0 up to 0, then rising to just under 1 at `end`, which is a power of two.
    #[inline(always)]
    pub fn ramp(self, end: Fixed) -> Lanes<S, UNIT> {
        let end = end.narrow(BITS);
        Lanes(self.0.clamp(0, (end - 1) as i16) << (UNIT - end.ilog2()))
    }

    /// The distances from zero.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The lesser of each pair.
    #[inline(always)]
    pub fn min(self, other: impl Operand<S, BITS>) -> Self {
        Self(self.0.min(other.lanes(self.0.token()).0))
    }

    /// The greater of each pair.
    #[inline(always)]
    pub fn max(self, other: impl Operand<S, BITS>) -> Self {
        Self(self.0.max(other.lanes(self.0.token()).0))
    }

    /// Where these are less than `other`.
    #[inline(always)]
    pub fn is_below(self, other: impl Operand<S, BITS>) -> Mask<S> {
        Mask(self.0.simd_lt(other.lanes(self.0.token()).0), self.0.token())
    }

    /// Where these are greater than `other`.
    #[inline(always)]
    pub fn is_above(self, other: impl Operand<S, BITS>) -> Mask<S> {
        Mask(self.0.simd_gt(other.lanes(self.0.token()).0), self.0.token())
    }

    /// Where these are less than zero.
    #[inline(always)]
    pub fn is_negative(self) -> Mask<S> {
        self.is_below(Short::ZERO)
    }
}

impl<S: Simd> Lanes<S, UNIT> {
    /// Which of so many equal `steps` from 0 to 1 each is in. Their number is a power of two.
    #[inline(always)]
    pub fn step_of(self, steps: u32) -> Lanes<S, WHOLE> {
        Lanes(self.0 >> (UNIT - steps.ilog2()))
    }
}

impl<S: Simd> Lanes<S, WHOLE> {
    /// The entries of `table` at these indices, which are from 0 to 15.
    #[inline(always)]
    pub fn look_up_bytes(self, table: &[u8; 16]) -> Self {
        let table = S::u8s::block_splat(u8x16::from_slice(self.0.token(), table));
        Self(table.swizzle_dyn_within_blocks(self.0.to_bytes()).bitcast::<S::i16s>() & 0xff)
    }

    /// The same for a table of 16-bit numbers.
    #[inline(always)]
    pub fn look_up<const BITS: u32>(self, table: &Lookup<BITS>) -> Lanes<S, BITS> {
        Lanes(self.look_up_bytes(&table.high).0 << 8 | self.look_up_bytes(&table.low).0)
    }

    /// Stores numbers from 0 to 127 as the `n`th vector of a row of bytes.
    #[inline(always)]
    pub fn store_bytes(self, row: &mut [u8], n: usize) {
        let twice = self.0.saturating_narrow(self.0).to_bytes();
        row[n * S::i16s::LEN..][..S::i16s::LEN].copy_from_slice(&twice.as_slice()[..S::i16s::LEN]);
    }
}

/// Sixteen numbers to look up, with their high and low bytes apart, because a vector shuffles bytes.
#[derive(Clone, Copy, Debug)]
pub struct Lookup<const BITS: u32> {
    high: [u8; 16],
    low: [u8; 16],
}

impl<const BITS: u32> From<[Short<BITS>; 16]> for Lookup<BITS> {
    fn from(entries: [Short<BITS>; 16]) -> Self {
        Self { high: entries.map(|entry| (entry.0 >> 8) as u8), low: entries.map(|entry| entry.0 as u8) }
    }
}

impl<S: Simd> Mask<S> {
    /// `yes` in the lanes where it holds, and `no` in the others.
    #[inline(always)]
    pub fn select<const BITS: u32>(self, yes: impl Operand<S, BITS>, no: impl Operand<S, BITS>) -> Lanes<S, BITS> {
        Lanes(self.0.select(yes.lanes(self.1).0, no.lanes(self.1).0))
    }
}

impl<S: Simd> BitAnd for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1)
    }
}

/// Implements operators, each as `[generics] Trait<right operand> for type: method(left, right) = body`.
macro_rules! operators {
    ($([$($generics:tt)*] $name:ident<$right:ty> for $left:ty: $method:ident($a:ident, $b:ident) = $body:expr;)+) => {$(
        impl<S: Simd, $($generics)*> $name<$right> for $left {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: $right) -> Self {
                let $a = self.0;
                Self($body)
            }
        }
    )+};
}

operators! {
    [const BITS: u32, B: Operand<S, BITS>] Add<B> for Lanes<S, BITS>: add(a, b) = a + b.lanes(a.token()).0;
    [const BITS: u32, B: Operand<S, BITS>] Sub<B> for Lanes<S, BITS>: sub(a, b) = a - b.lanes(a.token()).0;
    [const BITS: u32] Mul<Lanes<S, UNIT>> for Lanes<S, BITS>: mul(a, b) = high_product::<S>(a, b.0);
    [const BITS: u32] Mul<Short<UNIT>> for Lanes<S, BITS>: mul(a, b) = high_product::<S>(a, b.lanes(a.token()).0);
    [const BITS: u32] Mul<Lanes<S, WHOLE>> for Lanes<S, BITS>: mul(a, b) = a * b.0;
    [const BITS: u32] Mul<i16> for Lanes<S, BITS>: mul(a, b) = a * b;
    [] BitAnd<Self> for Lanes<S, WHOLE>: bitand(a, b) = a & b.0;
    [] BitAnd<i16> for Lanes<S, WHOLE>: bitand(a, b) = a & b;
}

impl<S: Simd, const BITS: u32> Neg for Lanes<S, BITS> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd, const BITS: u32> Sub<Lanes<S, BITS>> for Short<BITS> {
    type Output = Lanes<S, BITS>;
    #[inline(always)]
    fn sub(self, other: Self::Output) -> Self::Output {
        self.lanes(other.0.token()) - other
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::math::simd;

    fn products<S: Simd>(simd: S, a: &[Short<13>], b: &[Short<UNIT>]) -> Vec<Short<13>> {
        let product = |n| (Lanes::load(simd, a, n) * Lanes::load(simd, b, n)).to_vec();
        (0..vectors_for::<S>(a.len())).flat_map(product).collect()
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn every_level_rounds_a_product_alike(mut a: [i16; MOST_LANES], mut b: [i16; MOST_LANES]) {
            (a[0], b[0]) = (i16::MIN, -i16::MAX);
            let (a, b) = (a.map(Short::<13>), b.map(|bits| Short::<UNIT>(bits.max(-i16::MAX))));
            let expected: Vec<_> = a.iter().zip(b).map(|(a, b)| Short::nearest(a.to_fixed() * b.to_fixed())).collect();
            for level in simd::levels() {
                prop_assert_eq!(&dispatch!(level, simd => products(simd, &a, &b)), &expected);
            }
        }

        #[test]
        fn floors_cycles_and_ramps_agree_with_the_wide_type(bits: i16) {
            let (number, two) = (Short::<13>(bits), Fixed::int(2));
            let (floor, cycle, ramp) = dispatch!(simd::level(), simd => {
                let lanes = number.lanes(simd);
                (lanes.floor().to_vec()[0], lanes.cycle(two).to_vec()[0], lanes.ramp(two).to_vec()[0])
            });
            let wide = number.to_fixed();
            prop_assert_eq!((i32::from(floor.0), cycle.to_fixed()), (wide.floor(), (wide / 2).fract()));
            prop_assert!((ramp.to_fixed() - (wide / 2).clamp_unit()).abs() < Fixed::ratio(1, 16_000));
        }
    }
}
