use std::str::FromStr;

use super::Rgb;
use crate::math::Fixed;

/// One of the VIC-20's 16 fixed colors. Only the background and the auxiliary color can be any of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VicColor(u8);

/// One of the first eight colors: all that the border and the characters can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VicLowColor(u8);

/// Name, sRGB (Tobias's measurement of a 6561-101, "PALette" in VICE), and the next darker color of a like hue.
const COLORS: [(&str, u32, u8); 16] = [
    ("black", 0x000000, 0),
    ("white", 0xffffff, 11),
    ("red", 0x972a2e, 6),
    ("cyan", 0x64e3de, 14),
    ("purple", 0xad3cbf, 6),
    ("green", 0x5cdc54, 8),
    ("blue", 0x4032b9, 0),
    ("yellow", 0xd7e745, 9),
    ("orange", 0xba6a24, 2),
    ("light-orange", 0xe1b996, 8),
    ("pink", 0xdaa3a5, 4),
    ("light-cyan", 0xb6f6f3, 3),
    ("light-purple", 0xdea6e8, 4),
    ("light-green", 0xb2f3af, 5),
    ("light-blue", 0xa69ee2, 4),
    ("light-yellow", 0xf4fcab, 7),
];

/// The longest way from any color down to black.
const FADE_STEPS: i32 = 6;

impl VicColor {
    /// Color 0.
    pub const BLACK: Self = Self(0);
    /// Color 1.
    pub const WHITE: Self = Self(1);
    /// Color 10.
    pub const PINK: Self = Self(10);
    /// Color 11.
    pub const LIGHT_CYAN: Self = Self(11);

    /// The color with that number. Only the low four bits count.
    pub const fn new(number: u8) -> Self {
        Self(number & 15)
    }

    /// All colors, by number.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..16).map(Self)
    }

    /// The color that looks most like this one.
    pub fn nearest(rgb: Rgb) -> Self {
        Self::all().min_by_key(|color| color.rgb().distance(rgb)).unwrap_or_default()
    }

    /// The color's number, 0 to 15.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The color's name in a show file.
    pub const fn name(self) -> &'static str {
        COLORS[self.0 as usize].0
    }

    /// The color on screen.
    pub const fn rgb(self) -> Rgb {
        Rgb::hex(COLORS[self.0 as usize].1)
    }

    /// The same color for a three-bit register, if it has one.
    pub const fn low(self) -> Option<VicLowColor> {
        if self.0 < 8 { Some(VicLowColor(self.0)) } else { None }
    }

    /// Black at `light` 0 and this color at 1. Fixed colors cannot dim, so a fade steps down an order of brightness.
    pub fn lit(self, light: Fixed) -> Self {
        let steps = ((Fixed::ONE - light.clamp_unit()) * FADE_STEPS).round();
        (0..steps).fold(self, |color, _| color.darker())
    }

    /// The color at `level` of a ramp, on one line. Between two of its colors, neighboring lines take turns.
    pub fn shade(ramp: &[Self], level: u8, line: usize) -> Self {
        /// The order in which four lines go over to the next color, so that those that have are spread out.
        const TURNS: [usize; 4] = [0, 2, 1, 3];
        let quarters = (usize::from(level) * (ramp.len() - 1) * TURNS.len() + 127) / 255;
        ramp[(quarters + TURNS[line % TURNS.len()]) / TURNS.len()]
    }

    /// The nearest of the colors that fade into this one, or else white.
    pub fn lighter(self) -> Self {
        let above = Self::all().filter(|&color| color != self && color.darker() == self);
        above.min_by_key(|color| color.rgb().distance(self.rgb())).unwrap_or(Self::WHITE)
    }

    const fn darker(self) -> Self {
        Self(COLORS[self.0 as usize].2)
    }

    /// This color if a three-bit register holds it, else the first on its way to black that one does.
    pub const fn or_darker_low(self) -> VicLowColor {
        match self.low() {
            Some(low) => low,
            None => self.darker().or_darker_low(),
        }
    }
}

impl VicLowColor {
    /// Color 0.
    pub const BLACK: Self = Self(0);
    /// Color 1.
    pub const WHITE: Self = Self(1);
    /// Color 2.
    pub const RED: Self = Self(2);
    /// Color 3.
    pub const CYAN: Self = Self(3);
    /// Color 4.
    pub const PURPLE: Self = Self(4);
    /// Color 6.
    pub const BLUE: Self = Self(6);
    /// Color 7.
    pub const YELLOW: Self = Self(7);

    /// The color with that number. Only the low three bits count.
    pub const fn new(number: u8) -> Self {
        Self(number & 7)
    }

    /// The color's number, 0 to 7.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Like [`VicColor::lit`], without leaving the first eight.
    pub fn lit(self, light: Fixed) -> Self {
        VicColor::from(self).lit(light).or_darker_low()
    }
}

impl From<VicLowColor> for VicColor {
    fn from(low: VicLowColor) -> Self {
        Self(low.0)
    }
}

impl FromStr for VicColor {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = Self::all().find(|color| color.name().eq_ignore_ascii_case(name));
        named.or(Rgb::from_web(name).map(Self::nearest)).ok_or_else(|| {
            format!(
                "`{name}` is not a VIC-20 color; it has {}, or give #rrggbb",
                COLORS.map(|(name, ..)| name).join(", ")
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lighter_color_keeps_its_hue() {
        let lighter = |name: &str| name.parse::<VicColor>().unwrap().lighter().name();
        assert_eq!(["orange", "blue", "white"].map(lighter), ["light-orange", "purple", "white"]);
    }

    #[test]
    fn every_fade_only_darkens_and_ends_in_black() {
        for color in VicColor::all() {
            let fade: Vec<_> = (0..=12).map(|step| color.lit(Fixed::ratio(step, 12))).collect();
            assert_eq!((fade[0], fade[12]), (VicColor::BLACK, color));
            assert!(fade.is_sorted_by_key(|color| color.rgb().luma()), "{fade:?}");
        }
    }
}
