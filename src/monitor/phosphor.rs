//! A frame's rows as light, still at their own size: colors, exposure and glow.
//!
//! Rows are worked out when asked for and only the last few are kept, so all of this stays in the nearest cache.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Image;
use super::lanes::{self, Share, Wide};
use crate::machine::{Coding, Frame};
use crate::math::{Fixed, simd};
use crate::palette::{Rgb, Rgba};

/// No machine's rows are longer, or more. All are a whole number of vectors.
pub const WIDEST: usize = 640;
/// The black on each side of a row, for the glow to reach into.
const MARGIN: usize = 16;
/// How many rows up and down the glow reaches.
pub const REACH: usize = 3;
/// Enough rows for the glow of one.
const KEPT: usize = (2 * REACH + 1).next_power_of_two();

/// A row, and spare pixels after it.
pub type PaddedRow = [Rgba; WIDEST + 2 * MARGIN];
const WHITE: Rgb = Rgb::hex(0xffffff);
const DARK: PaddedRow = [Rgba::BLACK; _];

/// What can be scaled.
#[derive(Clone, Copy, Debug)]
pub enum ScalerInput<'a> {
    Frame(&'a Frame),
    Image(Image<'a>),
}

impl ScalerInput<'_> {
    pub fn width(self) -> usize {
        match self {
            Self::Frame(frame) => frame.width(),
            Self::Image(image) => image.width,
        }
    }

    pub fn height(self) -> usize {
        match self {
            Self::Frame(frame) => frame.height(),
            Self::Image(image) => image.pixels.len() / image.width,
        }
    }
}

/// What is done to all colors of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exposure {
    /// How far they are driven toward white.
    pub heat: Share,
    /// How much of their light is left after that.
    pub light: Share,
    /// The share of a bright neighborhood that a darker pixel picks up.
    pub glow: Share,
    /// What becomes of color 0.
    pub keying: Keying,
}

/// What a [genlock](super::genlock) or a [border](super::border) makes of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub enum Keying {
    /// Color 0 is like any other.
    #[default]
    Off,
    /// The frame's own light, of which color 0 loses that share.
    Fill(Share),
    /// White where the frame hides what is behind it, of which color 0 loses that share.
    Matte(Share),
    /// That share of color 0, everywhere.
    Border(Share),
}

#[derive(Debug)]
#[repr(C, align(64))]
pub struct Phosphor {
    rows: [PaddedRow; KEPT],
    blurred: PaddedRow,
    lit: [PaddedRow; 2],
    numbers: [Option<usize>; KEPT],
    exposure: Exposure,
    /// The columns that are worked out, which for a cropped screen are few.
    columns: Range<usize>,
}

impl Default for Phosphor {
    fn default() -> Self {
        Self {
            rows: [DARK; _],
            blurred: DARK,
            lit: [DARK; _],
            numbers: [None; _],
            exposure: Exposure::default(),
            columns: 0..0,
        }
    }
}

impl Phosphor {
    /// Forgets the last frame. Of the next, only those columns will be right.
    pub fn start(&mut self, exposure: Exposure, wanted: Range<usize>) {
        // Whole margins, which are also whole vectors, let the glow come in from the sides.
        let columns = (wanted.start / MARGIN).saturating_sub(1) * MARGIN..wanted.end.next_multiple_of(MARGIN) + MARGIN;
        (self.numbers, self.exposure, self.columns) = ([None; _], exposure, columns);
    }

    /// Row `first` and the next.
    pub fn pair(&mut self, source: ScalerInput, first: usize) -> &[PaddedRow; 2] {
        for (y, lit) in (first..source.height()).zip(&mut self.lit) {
            let frame = match source {
                ScalerInput::Frame(frame) => frame,
                ScalerInput::Image(Image { pixels, width }) => {
                    lit[..width].copy_from_slice(&pixels[y * width..][..width]);
                    continue;
                }
            };
            let columns = self.columns.start..self.columns.end.min(frame.width());
            if self.exposure.glow == Share::NONE {
                self.exposure.apply(frame, y, columns, lit);
                continue;
            }
            let slots: [usize; 2 * REACH + 1] = std::array::from_fn(|row| {
                let y = (y + row).saturating_sub(REACH).min(frame.height() - 1);
                if self.numbers[y % KEPT].replace(y) != Some(y) {
                    self.exposure.apply(frame, y, columns.clone(), &mut self.rows[y % KEPT]);
                }
                y % KEPT
            });
            let rows = slots.map(|slot| bytemuck::cast_slice(&self.rows[slot][columns.clone()]));
            let pixel = if frame.model().pixel_aspect() < Fixed::ratio(3, 4) { 2 } else { 1 };
            let room = [&mut lit[columns.start..], &mut self.blurred[..]];
            dispatch!(simd::level(), simd => glow(simd, rows, pixel, self.exposure.glow, room));
        }
        &self.lit
    }
}

impl Exposure {
    fn apply(self, frame: &Frame, y: usize, columns: Range<usize>, row: &mut PaddedRow) {
        let (indices, palette) = frame.row(y);
        // A color that is held and modified comes from all the pixels to its left.
        let columns = if palette.coding == Coding::HoldAndModify { 0..columns.end } else { columns };
        let (indices, pixels) = (&indices[columns.clone()], &mut row[columns]);
        match self.keying {
            Keying::Matte(_) => pixels.fill(WHITE.into()),
            Keying::Border(light) => pixels.fill(light.mix(Rgba::BLACK, palette.get(0).into())),
            Keying::Off | Keying::Fill(_) => palette.resolve(indices, pixels),
        }
        lanes::shade(pixels, WHITE, self.heat);
        if let Keying::Fill(clear) | Keying::Matte(clear) = self.keying
            && let Some(first) = indices.iter().position(|&index| index == 0)
        {
            let keyed = clear.mix(pixels[first], Rgba::BLACK);
            pixels.iter_mut().zip(indices).for_each(|(pixel, &index)| *pixel = if index == 0 { keyed } else { *pixel });
        }
        lanes::shade(pixels, Rgb::hex(0x000000), self.light.rest());
    }
}

/// Lightens the middle row toward a blur of all, and leaves it in `first`. Flat areas do not change.
///
/// Averaging bytes is one instruction, so the blur is made of nothing else. `pixel` is a square pixel's width.
#[inline(always)]
fn glow<S: Simd>(
    simd: S,
    rows: [&[u8]; 2 * REACH + 1],
    pixel: usize,
    strength: Share,
    [first, second]: [&mut [Rgba]; 2],
) {
    let (first, second): (&mut [u8], &mut [u8]) = (bytemuck::cast_slice_mut(first), bytemuck::cast_slice_mut(second));
    let (middle, margin) = (rows[REACH], 4 * MARGIN);
    let inside = margin..margin + middle.len();
    blur([rows[0], middle, rows[6]], first);
    blur([rows[1], first, rows[5]], second);
    blur([rows[2], second, rows[4]], &mut first[inside.clone()]);
    first[..margin].fill(0);
    first[inside.end..][..margin].fill(0);

    // Each of these passes moves the row left by its distance.
    let step = 4 * pixel;
    blur([first, &first[3 * step..], &first[6 * step..]], &mut second[..inside.end]);
    blur([second, &second[2 * step..], &second[4 * step..]], &mut first[..inside.end]);
    blur([first, &first[step..], &first[2 * step..]], &mut second[..inside.end]);

    let halo = &second[margin - 6 * step..];
    for x in (0..middle.len()).step_by(S::u8s::LEN) {
        let (levels, halo): (S::u8s, S::u8s) = (simd::load(simd, middle, x), simd::load(simd, halo, x));
        let gain = Wide::rounding(simd).plus(halo.saturating_sub(levels).bitcast(), strength.lanes(simd)).pixels(simd);
        simd::store(levels.saturating_add(gain.to_bytes()), first, x);
    }
}

/// Weighs three rows of bytes as 1, 2, 1.
#[inline(always)]
fn blur([before, middle, after]: [&[u8]; 3], blurred: &mut [u8]) {
    let mean = |a: u8, b: u8| ((u16::from(a) + u16::from(b) + 1) >> 1) as u8;
    for (blurred, ((&before, &middle), &after)) in blurred.iter_mut().zip(before.iter().zip(middle).zip(after)) {
        *blurred = mean(mean(before, after), middle);
    }
}
