use super::Rgb;

/// One of the PICO-8's 16 fixed colors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pico8Color(u8);

const SRGB: [u32; 16] = [
    0x000000, 0x1d2b53, 0x7e2553, 0x008751, 0xab5236, 0x5f574f, 0xc2c3c7, 0xfff1e8, //
    0xff004d, 0xffa300, 0xffec27, 0x00e436, 0x29adff, 0x83769c, 0xff77a8, 0xffccaa,
];

impl Pico8Color {
    /// The color with that number. Only the low four bits count.
    pub const fn new(number: u8) -> Self {
        Self(number & 15)
    }

    /// The color that looks most like this one.
    pub fn nearest(rgb: Rgb) -> Self {
        (0..16).map(Self).min_by_key(|color| color.rgb().distance(rgb)).unwrap_or_default()
    }

    /// The color's number, 0 to 15.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The color on screen.
    pub const fn rgb(self) -> Rgb {
        Rgb::hex(SRGB[self.0 as usize])
    }
}

impl std::str::FromStr for Pico8Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.parse().ok().filter(|&number| number < 16);
        let color = number.map(Self).or(Rgb::from_web(text).map(Self::nearest));
        color.ok_or_else(|| format!("`{text}` is not a PICO-8 color; give a number from 0 to 15, or #rrggbb"))
    }
}
