use std::fmt;
use std::str::FromStr;

use super::Rgb;
use crate::math::Fixed;

/// A color register with `BITS` bits for each of red, green and blue. No mix or fade can leave those levels.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Guns<const BITS: u32>([u8; 3]);

/// One of the Amiga's 4,096 colors, written `0xRGB`.
pub type AmigaColor = Guns<4>;
/// One of the Atari ST's 512 colors, written `0xRGB` with digits up to 7.
pub type StColor = Guns<3>;
/// An entry of the TIC-80's palette, written `0xRRGGBB`.
pub type Tic80Color = Guns<8>;

impl<const BITS: u32> Guns<BITS> {
    /// The highest level of a gun.
    pub const FULL: u8 = ((1_u32 << BITS) - 1) as u8;
    /// All guns off.
    pub const BLACK: Self = Self([0; 3]);
    /// All guns full.
    pub const WHITE: Self = Self([Self::FULL; 3]);

    const DIGITS: u32 = BITS.div_ceil(4);
    /// The sRGB step between levels. The ST's white is 238, as in Hatari: an STE has one more bit below.
    pub(crate) const STEP: u8 = if BITS == 3 { 34 } else { 255 / Self::FULL };

    /// The color that a register shows after `word` is written to it. Bits that it lacks are dropped.
    pub const fn new(word: u32) -> Self {
        let width = 4 * Self::DIGITS;
        Self([(word >> (2 * width)) as u8 & Self::FULL, (word >> width) as u8 & Self::FULL, word as u8 & Self::FULL])
    }

    /// The colors of some words.
    pub const fn list<const N: usize>(words: [u32; N]) -> [Self; N] {
        let mut colors = [Self::BLACK; N];
        let mut index = 0;
        while index < N {
            colors[index] = Self::new(words[index]);
            index += 1;
        }
        colors
    }

    /// The color with these levels of red, green and blue, each held to [`FULL`](Self::FULL).
    pub fn from_levels(levels: [u8; 3]) -> Self {
        Self(levels.map(|level| level.min(Self::FULL)))
    }

    /// The machine's nearest color.
    pub fn nearest(Rgb(rgb): Rgb) -> Self {
        let step = u16::from(Self::STEP);
        Self::from_levels(rgb.map(|value| ((u16::from(value) + step / 2) / step) as u8))
    }

    /// The register's contents.
    pub const fn word(self) -> u32 {
        let width = 4 * Self::DIGITS;
        (self.0[0] as u32) << (2 * width) | (self.0[1] as u32) << width | self.0[2] as u32
    }

    /// The levels of red, green and blue.
    pub const fn levels(self) -> [u8; 3] {
        self.0
    }

    /// The color on screen.
    pub const fn rgb(self) -> Rgb {
        Rgb([self.0[0] * Self::STEP, self.0[1] * Self::STEP, self.0[2] * Self::STEP])
    }

    /// This color at `amount` 0 and `other` at 1, in the machine's own steps between.
    pub fn mix(self, other: Self, amount: Fixed) -> Self {
        let amount = amount.clamp_unit().narrow(16) as i32;
        Self(std::array::from_fn(|gun| {
            let (from, to) = (i32::from(self.0[gun]), i32::from(other.0[gun]));
            (from + (((to - from) * amount + 0x8000) >> 16)) as u8
        }))
    }

    /// Black at `light` 0, this color at 1 and white at 2.
    pub fn lit(self, light: Fixed) -> Self {
        if light <= Fixed::ONE { Self::BLACK.mix(self, light) } else { self.mix(Self::WHITE, light - Fixed::ONE) }
    }

    /// The color at entry `position` of a table that repeats, between two entries for a fraction.
    pub fn around(table: &[Self], position: Fixed) -> Self {
        let entry = position.floor().rem_euclid(table.len() as i32) as usize;
        table[entry].mix(table[(entry + 1) % table.len()], position.fract())
    }

    /// The color at `position` 0..1 of a gradient through evenly spaced `stops`; black if there are none.
    pub fn along(stops: &[Self], position: Fixed) -> Self {
        let Some(last) = stops.len().checked_sub(1) else { return Self::BLACK };
        let place = position.clamp_unit() * last as i32;
        let stop = place.floor() as usize;
        stops[stop].mix(stops[(stop + 1).min(last)], place.fract())
    }
}

impl<const BITS: u32> fmt::Display for Guns<BITS> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:01$x}", self.word(), 3 * Self::DIGITS as usize)
    }
}

impl<const BITS: u32> fmt::Debug for Guns<BITS> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "${self}")
    }
}

impl<const BITS: u32> FromStr for Guns<BITS> {
    type Err = String;

    /// Reads the machine's own hex digits, with or without `$` or `#` in front, or rounds a `#rrggbb`.
    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.trim_start_matches(['$', '#']);
        let color = u32::from_str_radix(digits, 16).map(Self::new).ok();
        let own = color.filter(|color| color.to_string().eq_ignore_ascii_case(digits));
        own.or(Rgb::from_web(text).map(Self::nearest)).ok_or_else(|| {
            let (first, last) = (Self::BLACK, Self::WHITE);
            format!("`{text}` is not one of this machine's colors; give one from {first} to {last}, or #rrggbb")
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn colors_survive_text_and_srgb(word: u32) {
            let (amiga, st, tic) = (AmigaColor::new(word), StColor::new(word), Tic80Color::new(word));
            prop_assert_eq!((amiga.word(), st.word(), tic.word()), (word & 0xfff, word & 0x777, word & 0xff_ffff));
            prop_assert_eq!((amiga.to_string().parse(), st.to_string().parse()), (Ok(amiga), Ok(st)));
            prop_assert_eq!((Guns::nearest(amiga.rgb()), Guns::nearest(st.rgb())), (amiga, st));
        }

        #[test]
        fn a_mix_stays_between_its_ends(from: u32, to: u32, thousandths in 0_i64..=1000) {
            let (from, to) = (AmigaColor::new(from), AmigaColor::new(to));
            prop_assert_eq!((from.mix(to, Fixed::ZERO), from.mix(to, Fixed::ONE)), (from, to));
            let mixed = from.mix(to, Fixed::ratio(thousandths, 1000));
            for gun in 0..3 {
                let (a, b) = (from.0[gun], to.0[gun]);
                prop_assert!((a.min(b)..=a.max(b)).contains(&mixed.0[gun]));
            }
        }
    }

    #[test]
    fn a_fade_has_as_many_steps_as_the_gun_has_levels() {
        fn steps<const BITS: u32>() -> usize {
            let mut fade: Vec<_> = (0..=1000).map(|step| Guns::<BITS>::WHITE.lit(Fixed::ratio(step, 1000))).collect();
            fade.dedup();
            fade.len()
        }
        assert_eq!((steps::<4>(), steps::<3>()), (16, 8));
    }

    #[test]
    fn levels_that_the_machine_lacks_are_refused() {
        assert!("808".parse::<StColor>().is_err());
        assert!("ff8800".parse::<AmigaColor>().is_err());
    }
}
