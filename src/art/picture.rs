//! Pictures that are already within a machine's limits.

use super::Bitmap;
use crate::machine::Coding;
use crate::palette::{AmigaColor, StColor, VicColor, VicLowColor};

/// A full Amiga screen and the ways in which its colors cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AmigaPicture {
    /// 256 rows of color indices: 320 wide in lores (below 32, or 64 if not plainly coded), 640 in hires (below 16).
    pub bitmap: Bitmap,
    /// How indices name colors.
    pub coding: Coding,
    /// The color registers at rest.
    pub colors: [AmigaColor; 32],
    /// The ranges of registers that rotate, applied in order.
    pub ranges: Vec<CycleRange>,
}

/// A picture that leaves room around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AmigaCard {
    /// Its colors, and how it would look alone on a screen.
    pub picture: AmigaPicture,
    /// Lores pixels: ink 1 is the frame, and the picture's colors follow from ink 2.
    pub inks: Bitmap,
}

/// A shape to lay over other layers, in both resolutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AmigaBrush {
    /// Ink 0 is clear.
    pub hires: Bitmap,
    /// The same at half the width.
    pub lores: Bitmap,
    /// Up to 31, for the inks from 1 on. Those that would be missed most come first.
    pub colors: Vec<AmigaColor>,
}

/// Neighboring color registers that pass their colors along, as in Deluxe Paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CycleRange {
    /// The first register.
    pub low: u8,
    /// The last register, above `low` and below 32.
    pub high: u8,
    /// The speed; 16,384 is 60 steps a second.
    pub rate: u16,
    /// Whether colors move to lower registers instead of higher ones.
    pub reverse: bool,
}

/// A full screen of the Atari ST.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StPicture {
    /// 320 x 200 color indices.
    pub bitmap: Bitmap,
    /// The color registers.
    pub colors: [StColor; 16],
}

/// A multicolor picture of the VIC-20: each pixel picks its cell's color or one of its line's three.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VicPicture {
    /// 100 x 160 bit pairs: 0 background, 1 border, 2 the cell's color, 3 auxiliary.
    pub pairs: Bitmap,
    /// The color of each cell of 4 x 16 pixels, in ten rows of 25.
    pub cells: [[VicLowColor; 25]; 10],
    /// The colors of each line.
    pub lines: [VicLine; 160],
}

/// The three colors that all multicolor cells share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VicLine {
    /// The color of pair 0.
    pub background: VicColor,
    /// The color of pair 1.
    pub border: VicLowColor,
    /// The color of pair 3.
    pub auxiliary: VicColor,
}
