//! Each machine's color type, its way to sRGB, and fades within its limits.
#![deny(clippy::float_arithmetic)]

mod guns;
mod palettes;
mod pico8;
mod rgb;
pub mod swings;
mod vic20;

pub use guns::{AmigaColor, Guns, StColor, Tic80Color};
pub use palettes::Palettes;
pub use pico8::Pico8Color;
pub use rgb::{Rgb, Rgba};
pub use vic20::{VicColor, VicLowColor};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_machine_rounds_a_web_color_to_what_it_has() {
        const ORANGE: &str = "#FF8a05";
        assert_eq!(ORANGE.parse(), Ok(AmigaColor::new(0xf80)));
        assert_eq!(ORANGE.parse(), Ok(StColor::new(0x740)));
        assert_eq!(ORANGE.parse(), Ok(Tic80Color::new(0xff8a05)));
        assert_eq!(ORANGE.parse(), Ok(Pico8Color::new(9)));
        assert_eq!(ORANGE.parse().map(VicColor::name), Ok("orange"));
        for wrong in ["#ff880", "#+f8800", "#ff88000", "#ff88é"] {
            assert_eq!(Rgb::from_web(wrong), None);
        }
    }
}
