//! Takes one frame to canvas rows: colors and glow at its own size, then sideways, then down.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};
use glam::UVec2;

use super::area::{Area, Span};
use super::filter::Filter;
use super::lanes::{self, Block, LANES, Share, Wide, each_vector};
use super::phosphor::{Exposure, Phosphor, ScalerInput};
use super::stretch::Stretch;
use super::tube::{PictureTube, Scanline};
use crate::math::simd;
use crate::palette::Rgba;

/// Scratch space for one screen at a time.
#[derive(Debug, Default)]
pub struct Scaler {
    tube: PictureTube,
    down: Filter,
    lines: Lines,
    /// Sums for a canvas row that averages many: red and blue, then green and alpha.
    sums: [Vec<Block>; 2],
}

/// The last two pairs of rows that were scaled sideways.
#[derive(Debug, Default)]
struct Lines {
    phosphor: Box<Phosphor>,
    stretch: Stretch,
    scaled: [[Vec<Block>; 2]; 2],
    pairs: [Option<usize>; 2],
}

impl Lines {
    /// Scales a row and its partner, unless that has just been done.
    #[inline(always)]
    fn fetch(&mut self, source: ScalerInput, row: usize) {
        let pair = row / 2;
        if self.pairs[pair % 2].replace(pair) != Some(pair) {
            self.stretch.apply(self.phosphor.pair(source, 2 * pair), &mut self.scaled[pair % 2]);
        }
    }

    /// Enough of a fetched row for that many pixels.
    #[inline(always)]
    fn get(&self, row: usize, pixels: usize) -> &[Block] {
        &self.scaled[row / 2 % 2][row % 2][..pixels.div_ceil(LANES)]
    }
}

impl Scaler {
    /// Makes room for any frame at any place on a canvas of that width.
    pub fn reserve(&mut self, width: usize) {
        self.lines.stretch.reserve(width);
        self.lines.scaled.iter_mut().flatten().chain(&mut self.sums).for_each(|blocks| lanes::make_room(blocks, width));
    }

    /// Gets ready to show `source` in `area`, within the columns of `crop`, and returns the columns and rows that it
    /// reaches.
    pub fn start(
        &mut self,
        source: ScalerInput,
        tube: PictureTube,
        exposure: Exposure,
        area: Area,
        crop: Span,
        canvas: UVec2,
    ) -> [Range<usize>; 2] {
        self.tube = tube;
        self.down = Filter::new(area.y, source.height(), self.tube.bleed);
        let sideways = Filter::new(area.x, source.width(), self.tube.smear);
        let columns = crop.touched(canvas.x as usize);
        self.lines.stretch.plan(sideways, columns.clone());
        self.lines.phosphor.start(exposure);
        self.lines.pairs = [None; 2];
        [columns, self.down.reach(canvas.y as usize)]
    }

    /// The source's rows that make up canvas row `y`.
    pub fn sources(&self, y: usize) -> impl Iterator<Item = usize> {
        self.down.taps(y).map(|(row, _)| row)
    }

    /// Writes that source's `pixels` of canvas row `y`. Going down the canvas scales each source row only once.
    pub fn write(&mut self, source: ScalerInput, y: usize, pixels: &mut [Rgba]) {
        dispatch!(simd::level(), simd => self.write_vectors(simd, source, y, pixels));
    }

    #[inline(always)]
    fn write_vectors<S: Simd>(&mut self, simd: S, source: ScalerInput, y: usize, pixels: &mut [Rgba]) {
        let scanline = self.tube.scanline(self.down.place(y));
        let mut taps = self.down.taps(y);
        match [taps.next(), taps.next(), taps.next()] {
            [Some((only, Share::ALL)), ..] => {
                self.lines.fetch(source, only);
                let line = self.lines.get(only, pixels.len());
                if scanline == Scanline::FLAT {
                    // Not `copy_from_slice`, whose string instruction is three times as slow at some alignments.
                    each_vector!(simd, pixels, |number, _| line[number].load(simd) | lanes::opaque(simd));
                } else {
                    each_vector!(simd, pixels, |number, _| scanline.shape(simd, line[number].load(simd)));
                }
            }
            [Some(upper), lower, None] if lower.is_none_or(|lower| lower.0 == upper.0 + 1) => {
                let lower = lower.unwrap_or((upper.0, Share::NONE));
                self.lines.fetch(source, upper.0);
                self.lines.fetch(source, lower.0);
                let pair = [
                    (self.lines.get(upper.0, pixels.len()), upper.1),
                    (self.lines.get(lower.0, pixels.len()), lower.1),
                ];
                if scanline == Scanline::FLAT {
                    each_vector!(simd, pixels, |number, _| mix(simd, pair, number));
                } else {
                    each_vector!(simd, pixels, |number, _| scanline.shape(simd, mix(simd, pair, number)));
                }
            }
            // Only a shrunken picture has more taps, and it has no scanlines.
            _ => self.average(simd, source, self.down.taps(y), pixels),
        }
    }

    #[inline(always)]
    fn average<S: Simd>(
        &mut self,
        simd: S,
        source: ScalerInput,
        taps: impl Iterator<Item = (usize, Share)>,
        pixels: &mut [Rgba],
    ) {
        let [reds, greens] = self.sums.each_mut().map(|sums| &mut sums[..pixels.len().div_ceil(LANES)]);
        reds.fill(Block(Wide::rounding(simd).red_blue.to_array()));
        greens.copy_from_slice(reds);
        for (row, weight) in taps {
            self.lines.fetch(source, row);
            for ((red, green), block) in reds.iter_mut().zip(&mut *greens).zip(self.lines.get(row, pixels.len())) {
                let sum = Wide { red_blue: red.load(simd), green_alpha: green.load(simd) };
                let sum = sum.plus(block.load(simd), u16x16::splat(simd, weight.0));
                (red.0, green.0) = (sum.red_blue.to_array(), sum.green_alpha.to_array());
            }
        }
        each_vector!(simd, pixels, |number, _| {
            Wide { red_blue: reds[number].load(simd), green_alpha: greens[number].load(simd) }.pixels(simd)
        });
    }
}

#[inline(always)]
fn mix<S: Simd>(simd: S, [upper, lower]: [(&[Block], Share); 2], number: usize) -> u16x16<S> {
    let sum = Wide::rounding(simd).plus(upper.0[number].load(simd), u16x16::splat(simd, upper.1.0));
    sum.plus(lower.0[number].load(simd), u16x16::splat(simd, lower.1.0)).pixels(simd)
}
