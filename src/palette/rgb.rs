use bytemuck::{Pod, Zeroable};

/// An sRGB color.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// The color written `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// The color written `#rrggbb`, as on the web.
    pub fn from_web(text: &str) -> Option<Self> {
        let digits =
            text.strip_prefix('#').filter(|it| it.len() == 6 && it.bytes().all(|it| it.is_ascii_hexdigit()))?;
        u32::from_str_radix(digits, 16).ok().map(Self::hex)
    }

    /// The brightness from 0 to 255, with the weights of PAL television.
    pub const fn luma(self) -> u8 {
        let [red, green, blue] = self.0;
        ((77 * red as u32 + 150 * green as u32 + 29 * blue as u32) >> 8) as u8
    }

    /// How different two colors look, as a squared distance that counts green most.
    pub fn distance(self, other: Self) -> u32 {
        let weighted = |gun: usize, weight: u32| weight * u32::from(self.0[gun].abs_diff(other.0[gun])).pow(2);
        weighted(0, 3) + weighted(1, 4) + weighted(2, 2)
    }
}

/// A finished pixel: the bytes red, green, blue and an opaque alpha, as a window's surface takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Rgba(pub [u8; 4]);

impl Rgba {
    /// Opaque black.
    pub const BLACK: Self = Self([0, 0, 0, 255]);

    /// The color without its alpha.
    pub const fn rgb(self) -> Rgb {
        Rgb([self.0[0], self.0[1], self.0[2]])
    }
}

impl From<Rgb> for Rgba {
    fn from(Rgb([red, green, blue]): Rgb) -> Self {
        Self([red, green, blue, 255])
    }
}
