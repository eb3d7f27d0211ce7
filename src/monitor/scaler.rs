//! Takes one frame to canvas rows: colors and glow at its own size, then sideways, then down.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use glam::UVec2;

use super::area::{Area, Span};
use super::filter::Filter;
use super::lanes::{self, ScratchRow, Share, Wide, each_vector};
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
    sums: [ScratchRow; 2],
}

/// The last two pairs of rows that were scaled sideways.
#[derive(Debug, Default)]
struct Lines {
    phosphor: Box<Phosphor>,
    stretch: Stretch,
    scaled: [[ScratchRow; 2]; 2],
    pairs: [Option<usize>; 2],
}

impl Lines {
    /// Scales a row and its partner, unless that has just been done.
    #[inline(always)]
    fn fetch(&mut self, source: &ScalerInput, row: usize) {
        let pair = row / 2;
        if self.pairs[pair % 2].replace(pair) != Some(pair) {
            self.stretch.apply(self.phosphor.pair(*source, 2 * pair), &mut self.scaled[pair % 2]);
        }
    }

    /// A row that has been fetched.
    #[inline(always)]
    fn get(&self, row: usize) -> &[Rgba] {
        &self.scaled[row / 2 % 2][row % 2]
    }
}

impl Scaler {
    /// Makes room for any frame at any place on a canvas of that width.
    pub fn reserve(&mut self, width: usize) {
        self.lines.stretch.reserve(width);
        self.lines.scaled.iter_mut().flatten().chain(&mut self.sums).for_each(|row| row.make_room(width));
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
        self.lines.phosphor.start(exposure, sideways.sources(&columns));
        self.lines.pairs = [None; 2];
        [columns, self.down.reach(canvas.y as usize)]
    }

    /// The source's rows that make up canvas row `y`.
    pub fn sources(&self, y: usize) -> impl Iterator<Item = usize> {
        self.down.taps(y).map(|(row, _)| row)
    }

    /// Writes that source's `pixels` of canvas row `y`. Going down the canvas scales each source row only once.
    pub fn write(&mut self, source: ScalerInput, y: usize, pixels: &mut [Rgba]) {
        dispatch!(simd::level(), simd => self.write_vectors(simd, &source, y, pixels));
    }

    #[inline(always)]
    fn write_vectors<S: Simd>(&mut self, simd: S, source: &ScalerInput, y: usize, pixels: &mut [Rgba]) {
        let scanline = self.tube.scanline(self.down.place(y));
        let mut taps = self.down.taps(y);
        match [taps.next(), taps.next(), taps.next()] {
            [Some((only, Share::ALL)), ..] => {
                self.lines.fetch(source, only);
                let line = self.lines.get(only);
                if scanline == Scanline::FLAT {
                    // Not `copy_from_slice`, whose string instruction is three times as slow at some alignments.
                    each_vector!(simd, pixels, |x, _| lanes::load(simd, line, x) | lanes::opaque(simd));
                } else {
                    each_vector!(simd, pixels, |x, _| scanline.shape(simd, lanes::load(simd, line, x)));
                }
            }
            [Some(upper), lower, None] if lower.is_none_or(|lower| lower.0 == upper.0 + 1) => {
                let lower = lower.unwrap_or((upper.0, Share::NONE));
                self.lines.fetch(source, upper.0);
                self.lines.fetch(source, lower.0);
                let pair = [(self.lines.get(upper.0), upper.1), (self.lines.get(lower.0), lower.1)];
                if scanline == Scanline::FLAT {
                    each_vector!(simd, pixels, |x, _| mix(simd, pair, x));
                } else {
                    each_vector!(simd, pixels, |x, _| scanline.shape(simd, mix(simd, pair, x)));
                }
            }
            // The picture's edge only grazes this row.
            [None, ..] => pixels.fill(Rgba::BLACK),
            // Only a shrunken picture has more taps, and it has no scanlines.
            _ => self.average(simd, source, self.down.taps(y), pixels),
        }
    }

    #[inline(always)]
    fn average<S: Simd>(
        &mut self,
        simd: S,
        source: &ScalerInput,
        taps: impl Iterator<Item = (usize, Share)>,
        pixels: &mut [Rgba],
    ) {
        let [reds, greens] = self.sums.each_mut().map(|sums| &mut sums[..]);
        for (number, (row, weight)) in taps.enumerate() {
            self.lines.fetch(source, row);
            let line = self.lines.get(row);
            for x in (0..pixels.len()).step_by(lanes::pixels_in(simd)) {
                let sum = if number == 0 { Wide::rounding(simd) } else { sum_at(simd, [reds, greens], x) };
                let sum = sum.plus(lanes::load(simd, line, x), weight.lanes(simd));
                lanes::store(simd, sum.red_blue, reds, x);
                lanes::store(simd, sum.green_alpha, greens, x);
            }
        }
        each_vector!(simd, pixels, |x, _| sum_at(simd, [reds, greens], x).pixels(simd));
    }
}

#[inline(always)]
fn sum_at<S: Simd>(simd: S, [reds, greens]: [&[Rgba]; 2], x: usize) -> Wide<S> {
    Wide { red_blue: lanes::load(simd, reds, x), green_alpha: lanes::load(simd, greens, x) }
}

#[inline(always)]
fn mix<S: Simd>(simd: S, [upper, lower]: [(&[Rgba], Share); 2], x: usize) -> S::u16s {
    let sum = Wide::rounding(simd).plus(lanes::load(simd, upper.0, x), upper.1.lanes(simd));
    sum.plus(lanes::load(simd, lower.0, x), lower.1.lanes(simd)).pixels(simd)
}
