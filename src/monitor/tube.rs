//! The CRT look: what the tube of each machine does to its pixels.

use fearless_simd::prelude::*;

use super::Look;
use super::lanes::Wide;
use crate::machine::Model;
use crate::math::{Angle, Fixed};

/// The character of one picture tube. The default is a perfect one, which shows sharp pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PictureTube {
    /// Over how many source pixels an edge is smeared sideways.
    pub smear: Fixed,
    /// Over how much of a row it blends into the next.
    pub bleed: Fixed,
    /// How deep the gaps between rows are, from 0 to 1.
    scanlines: Fixed,
    /// The share of a bright neighborhood that a darker pixel picks up.
    pub glow: Fixed,
}

/// What the beam does to one canvas row: it multiplies each level by a factor that runs from `white + swing` for black
/// to `white` for white, both in 256ths.
///
/// A brighter beam is a wider one, so the gaps close toward white. Nothing can clip, and so the mean stays put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scanline {
    white: i16,
    /// Up on the crest of a row, and down between two.
    swing: i16,
}

/// The height of the beam across one row, from -1 to 1 in 4096ths. A pure cosine has no harmonics to alias into moire.
const PROFILE: [i16; 256] = {
    let (mut profile, mut step) = ([0; 256], 0);
    while step < profile.len() {
        profile[step] = -Angle::from_turns(Fixed::ratio(2 * step as i64 + 1, 512)).cos().narrow(12) as i16;
        step += 1;
    }
    profile
};

impl PictureTube {
    pub fn new(look: Look, model: Model) -> Self {
        let percent = match (look, model) {
            (Look::Sharp, _) => [0; 4],
            // RGB monitors.
            (_, Model::Amiga) => [120, 15, 52, 24],
            (_, Model::AtariSt) => [70, 20, 54, 22],
            // These never met a tube, and only get a hint of one.
            (_, Model::Tic80) => [0, 0, 22, 12],
            (_, Model::Pico8) => [0, 0, 18, 6],
            // A television on a composite cable.
            (_, Model::Vic20) => [58, 15, 48, 26],
        };
        let [smear, bleed, scanlines, glow] = percent.map(|percent| Fixed::ratio(percent, 100));
        Self { smear, bleed, scanlines, glow }
    }

    /// The tube as it can be shown with `pitch` canvas rows to each of its own.
    pub fn at_pitch(self, pitch: Fixed) -> Self {
        // Near two canvas rows to a scanline the two beat against each other, so scanlines are gone by then.
        let room = ((pitch - Fixed::ratio(22, 10)) / Fixed::ratio(14, 10)).clamp_unit();
        // No canvas row of an enlarged picture mixes more than two of the source.
        let bleed = self.bleed.min(Fixed::ratio(99, 100) - Fixed::ONE / pitch).max(Fixed::ZERO);
        // On a small picture the halo would only be haze.
        let glow = self.glow * (pitch - Fixed::ratio(17, 10)).clamp_unit();
        Self { scanlines: self.scanlines * room, bleed, glow, ..self }
    }

    /// The same tube with no gaps between its rows.
    pub fn without_scanlines(self) -> Self {
        Self { scanlines: Fixed::ZERO, ..self }
    }

    /// The beam at that place down the source, in rows.
    pub fn scanline(self, place: Fixed) -> Scanline {
        let (depth, height) = (self.scanlines.narrow(8), i64::from(PROFILE[place.fract().narrow(8) as usize]));
        // The eye takes the mean in linear light, where crests gain more than gaps lose; this takes the excess back.
        let excess = depth * depth;
        let rounded = |value: i64| ((value + 2048) >> 12) as i16;
        Scanline { white: 256 - rounded(depth * (4096 - height) / 32), swing: rounded(depth * height - excess) }
    }
}

impl Scanline {
    /// The row of a tube without scanlines.
    pub const FLAT: Self = Self { white: 256, swing: 0 };

    /// Shapes a vector of pixels.
    #[inline(always)]
    pub fn shape<S: Simd>(self, simd: S, pixels: S::u16s) -> S::u16s {
        Wide { red_blue: self.scale(simd, pixels & 255), green_alpha: self.scale(simd, pixels >> 8) }.pixels(simd)
    }

    #[inline(always)]
    fn scale<S: Simd>(self, simd: S, levels: S::u16s) -> S::u16s {
        // Half the swing keeps the product within 16 bits.
        let slope = self.swing / 2;
        let factor = S::i16s::splat(simd, self.white + ((255 * slope) >> 7)) - ((levels.cast_signed() * slope) >> 7);
        levels * factor.cast_unsigned() + 128
    }
}
