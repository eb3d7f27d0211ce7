use std::fmt::{self, Write};
use std::hint::cold_path;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use arrayvec::ArrayString;

/// A signed 32.32 number: wide enough for a day of motion, fine enough to feed any inner loop.
///
/// Products and quotients round down, and everything saturates instead of overflowing. Effects use it once a frame or
/// once a row, and hand narrower integers to their inner loops.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fixed(i64);

impl Fixed {
    /// The number of fraction bits.
    pub const FRACTION_BITS: u32 = 32;
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 0.5.
    pub const HALF: Self = Self::ratio(1, 2);
    /// 1.
    pub const ONE: Self = Self::int(1);

    /// The number whose value is `bits / 2^32`.
    pub const fn from_bits(bits: i64) -> Self {
        Self(bits)
    }

    /// The value times 2^32.
    pub const fn to_bits(self) -> i64 {
        self.0
    }

    /// A whole number.
    pub const fn int(value: i32) -> Self {
        Self((value as i64) << Self::FRACTION_BITS)
    }

    /// `numerator / denominator`. A zero denominator saturates.
    pub const fn ratio(numerator: i64, denominator: i64) -> Self {
        Self::quotient((numerator as i128) << Self::FRACTION_BITS, denominator as i128)
    }

    /// The number whose bits are `dividend / divisor`, rounded down.
    pub(crate) const fn quotient(dividend: i128, divisor: i128) -> Self {
        let (above, below) = (dividend.unsigned_abs(), divisor.unsigned_abs());
        Self::saturate(match divisor {
            0 => dividend.signum() * i128::MAX,
            _ if (dividend < 0) == (divisor < 0) => (above / below) as i128,
            _ => -(above.div_ceil(below) as i128),
        })
    }

    const fn saturate(bits: i128) -> Self {
        if bits as i64 as i128 == bits {
            return Self(bits as i64);
        }
        cold_path();
        Self(if bits > 0 { i64::MAX } else { i64::MIN })
    }

    /// The greatest whole number not above this one.
    pub const fn floor(self) -> i32 {
        (self.0 >> Self::FRACTION_BITS) as i32
    }

    /// The nearest whole number; halves go up.
    pub const fn round(self) -> i32 {
        Self(self.0.saturating_add(Self::HALF.0)).floor()
    }

    /// What [`floor`](Self::floor) drops: at least 0 and below 1.
    pub const fn fract(self) -> Self {
        Self(self.0 & (Self::ONE.0 - 1))
    }

    /// The value with only `fraction_bits` (at most 32) left after the point, as an inner loop wants it.
    pub const fn narrow(self, fraction_bits: u32) -> i64 {
        self.0 >> (Self::FRACTION_BITS - fraction_bits)
    }

    /// The distance from zero.
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The remainder that is never negative. A zero modulus leaves zero.
    pub fn modulo(self, modulus: Self) -> Self {
        Self(self.0.checked_rem_euclid(modulus.0).unwrap_or(0))
    }

    /// The square root; zero for a negative number.
    pub fn sqrt(self) -> Self {
        Self(((self.0.max(0) as u128) << Self::FRACTION_BITS).isqrt() as i64)
    }

    /// The value held between 0 and 1.
    pub fn clamp_unit(self) -> Self {
        self.clamp(Self::ZERO, Self::ONE)
    }

    /// This number at `amount` 0, and `to` at 1.
    pub fn lerp(self, to: Self, amount: Self) -> Self {
        self + (to - self) * amount
    }

    /// Eases 0..1 in and out, with no speed at either end.
    pub fn smoothstep(self) -> Self {
        let x = self.clamp_unit();
        x * x * (Self::int(3) - x * 2)
    }

    /// The height of a ball that has flown this share of the way from one landing to the next, and tops out at `peak`.
    pub fn parabola(self, peak: Self) -> Self {
        peak * self * (Self::ONE - self) * 4
    }

    /// A triangle wave of period 1 that starts from 0 and reaches 1 halfway.
    pub fn zigzag(self) -> Self {
        Self::ONE - (self.fract() * 2 - Self::ONE).abs()
    }
}

impl Add for Fixed {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Fixed {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Fixed {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Fixed {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Mul for Fixed {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::saturate((i128::from(self.0) * i128::from(other.0)) >> Self::FRACTION_BITS)
    }
}

impl Mul<i32> for Fixed {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        Self(self.0.saturating_mul(factor.into()))
    }
}

impl Div for Fixed {
    type Output = Self;
    fn div(self, divisor: Self) -> Self {
        Self::ratio(self.0, divisor.0)
    }
}

impl Div<i32> for Fixed {
    type Output = Self;
    fn div(self, divisor: i32) -> Self {
        if divisor > 0 { Self(self.0.div_euclid(divisor.into())) } else { self / Self::int(divisor) }
    }
}

impl fmt::Display for Fixed {
    /// Up to four decimals, or as many as the precision asks for, without trailing zeros. It does not allocate.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const MOST_DECIMALS: usize = 9;
        let decimals = f.precision().unwrap_or(4).min(MOST_DECIMALS);
        let unit = 10_u128.pow(decimals as u32);
        let scaled = (u128::from(self.0.unsigned_abs()) * unit + (1 << 31)) >> Self::FRACTION_BITS;
        let mut digits = ArrayString::<24>::new();
        write!(digits, "{}.{:0decimals$}", scaled / unit, scaled % unit)?;
        f.pad_integral(self.0 >= 0 || scaled == 0, "", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn moderate() -> impl Strategy<Value = Fixed> {
        (-1_i64 << 45..1 << 45).prop_map(Fixed::from_bits)
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn floor_and_fraction_add_up(x in moderate()) {
            prop_assert_eq!(Fixed::int(x.floor()) + x.fract(), x);
        }

        #[test]
        fn a_quotient_is_the_last_value_that_fits(x in moderate(), divisor in 1..10_000) {
            let quotient = x / divisor;
            prop_assert_eq!(quotient, x / Fixed::int(divisor));
            prop_assert_eq!(quotient, -x / -divisor);
            prop_assert!(quotient * divisor <= x && x < (quotient + Fixed::from_bits(1)) * divisor);
        }

        #[test]
        fn a_root_is_the_last_value_that_fits(x in moderate()) {
            let root = x.abs().sqrt();
            let next = root + Fixed::from_bits(1);
            prop_assert!(root * root <= x.abs() && x.abs() <= next * next);
        }

        #[test]
        fn extremes_keep_their_sign(a in 1..=i64::MAX, b in 1..=i64::MAX) {
            let (a, b) = (Fixed::from_bits(a), Fixed::from_bits(b));
            prop_assert!(a + b > Fixed::ZERO && -a - b < Fixed::ZERO);
            prop_assert!(a * b >= Fixed::ZERO && -a * b < Fixed::ZERO);
            prop_assert_eq!(a / Fixed::ZERO, Fixed::from_bits(i64::MAX));
        }
    }

    #[test]
    fn prints_short_decimals() {
        let printed = [Fixed::int(10), Fixed::ratio(-1, 4), Fixed::ratio(1, 10), Fixed::ZERO].map(|x| x.to_string());
        assert_eq!(printed, ["10", "-0.25", "0.1", "0"]);
        let (third, least) = (Fixed::ratio(-1, 3), Fixed::from_bits(i64::MIN));
        assert_eq!(format!("{third:.2} {third:.0} {third:6.1} {least:.20}"), "-0.33 0   -0.3 -2147483648");
    }
}
