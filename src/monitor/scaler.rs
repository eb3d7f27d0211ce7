//! Takes one frame to canvas rows: colors and glow at its own size, then sideways, then down.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};
use glam::UVec2;

use super::Look;
use super::area::Area;
use super::filter::Filter;
use super::lanes::{self, Block, LANES, Share, Wide, each_vector};
use super::stretch::Stretch;
use super::tube::{GLOW_REACH, Glow, Tube, bend};
use crate::machine::{Frame, Model};
use crate::math::{Fixed, simd};
use crate::palette::{Rgb, Rgba};

/// What is done to all colors of a frame.
#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    /// How far they are driven toward white.
    pub heat: Fixed,
    /// How much of their light is left after that.
    pub light: Fixed,
}

/// Scratch space for one screen at a time.
#[derive(Debug, Default)]
pub struct Scaler {
    tube: Tube,
    down: Filter,
    columns: Range<usize>,
    lines: Lines,
    glow: Glow,
    /// Sums for a canvas row that averages many: red and blue, then green and alpha.
    sums: [Vec<Block>; 2],
}

/// The frame in color, and the last two of its rows that were scaled sideways.
#[derive(Debug, Default)]
struct Lines {
    /// With a black margin.
    picture: Vec<Rgba>,
    stride: usize,
    stretch: Stretch,
    scaled: [Vec<Block>; 2],
    scaled_rows: [Option<usize>; 2],
}

/// The width and height of a frame with its margin, which neighboring rows share.
fn padded(model: Model) -> (usize, usize) {
    (model.size().x as usize + GLOW_REACH[0], model.size().y as usize + 2 * GLOW_REACH[1])
}

impl Lines {
    fn start_of(&self, row: usize) -> usize {
        (row + GLOW_REACH[1]) * self.stride
    }

    /// Scales a row, unless that has just been done, and returns its place in `scaled`.
    fn fetch(&mut self, row: usize) -> usize {
        let slot = row % 2;
        if self.scaled_rows[slot].replace(row) != Some(row) {
            self.stretch.apply(&self.picture[self.start_of(row)..], &mut self.scaled[slot]);
        }
        slot
    }
}

impl Scaler {
    /// Makes room for any frame at any place on a canvas of that width.
    pub fn reserve(&mut self, width: usize) {
        let sizes = Model::ALL.map(padded);
        let (widest, largest) =
            sizes.iter().fold((0, 0), |most, size| (size.0.max(most.0), (size.0 * size.1).max(most.1)));
        self.lines.picture.resize(largest, Rgba::BLACK);
        self.lines.stretch.reserve(widest, width);
        self.glow.reserve(largest);
        self.lines.scaled.iter_mut().chain(&mut self.sums).for_each(|blocks| lanes::make_room(blocks, width));
    }

    /// Gets ready to show `frame` in `area`, and returns the columns and rows that it reaches.
    pub fn load(
        &mut self,
        frame: &Frame,
        look: Look,
        exposure: Exposure,
        area: Area,
        canvas: UVec2,
    ) -> [Range<usize>; 2] {
        self.tube = Tube::new(look, frame.model()).at_pitch(area.y.length() / frame.height() as i32);
        self.down = Filter::new(area.y, frame.height(), self.tube.bleed());
        let sideways = Filter::new(area.x, frame.width(), self.tube.smear);
        self.columns = sideways.reach(canvas.x as usize);
        let rows = self.down.reach(canvas.y as usize);
        if self.columns.is_empty() || rows.is_empty() {
            return [0..0, 0..0];
        }
        self.lines.stretch.plan(sideways, self.columns.clone());
        self.lines.scaled_rows = [None; 2];
        self.develop(frame, exposure);
        [self.columns.clone(), rows]
    }

    fn develop(&mut self, frame: &Frame, exposure: Exposure) {
        let (stride, height) = padded(frame.model());
        self.lines.stride = stride;
        let picture = &mut self.lines.picture[..stride * height];
        for (y, row) in picture.chunks_exact_mut(stride).enumerate() {
            let y = y.checked_sub(GLOW_REACH[1]).filter(|&y| y < frame.height());
            let (pixels, margin) = row.split_at_mut(y.map_or(0, |_| frame.width()));
            margin.fill(Rgba::BLACK);
            if let Some((indices, palette)) = y.map(|y| frame.row(y)) {
                palette.resolve(indices, pixels);
                lanes::shade(pixels, Rgb::hex(0xffffff), Share::new(exposure.heat));
                lanes::shade(pixels, Rgb::hex(0x000000), Share::new(exposure.light).rest());
            }
        }
        if self.tube.glow > Fixed::ZERO {
            self.glow.apply(picture, stride, frame.model(), Share::new(self.tube.glow));
        }
    }

    /// Writes the screen's part of canvas row `y`. Going down the canvas scales each source row only once.
    pub fn write(&mut self, y: usize, row: &mut [Rgba]) {
        let pixels = &mut row[self.columns.clone()];
        let scanline = self.tube.scanline(self.down.place(y));
        let taps = self.down.taps(y, scanline.gain);
        let mut peek = taps.clone();
        match [peek.next(), peek.next(), peek.next()] {
            [Some((only, Share::ALL)), None, _] if scanline.swing == 0 => {
                let slot = self.lines.fetch(only);
                pixels.copy_from_slice(&bytemuck::cast_slice(&self.lines.scaled[slot])[..pixels.len()]);
            }
            [Some(upper), lower, None] if lower.is_none_or(|lower| lower.0 == upper.0 + 1) => {
                let pair = [upper, lower.unwrap_or((upper.0, Share::NONE))];
                let pair = pair.map(|(row, weight)| (self.lines.fetch(row), weight));
                let pair = pair.map(|(slot, weight)| (&self.lines.scaled[slot][..], weight));
                dispatch!(simd::level(), simd => blend(simd, pair, scanline.swing, pixels));
            }
            _ => dispatch!(simd::level(), simd => self.average(simd, taps, pixels)),
        }
    }

    #[inline(always)]
    fn average<S: Simd>(&mut self, simd: S, taps: impl Iterator<Item = (usize, Share)>, pixels: &mut [Rgba]) {
        let [reds, greens] = self.sums.each_mut().map(|sums| &mut sums[..pixels.len().div_ceil(LANES)]);
        reds.fill(Block(Wide::rounding(simd).red_blue.to_array()));
        greens.copy_from_slice(reds);
        for (row, weight) in taps {
            let slot = self.lines.fetch(row);
            for ((red, green), block) in reds.iter_mut().zip(&mut *greens).zip(&self.lines.scaled[slot]) {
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

/// Mixes two lines and shapes them into part of a scanline.
#[inline(always)]
fn blend<S: Simd>(simd: S, [upper, lower]: [(&[Block], Share); 2], swing: i16, pixels: &mut [Rgba]) {
    let (upper_weight, lower_weight) = (u16x16::splat(simd, upper.1.0), u16x16::splat(simd, lower.1.0));
    let swing = u16x16::splat(simd, swing.cast_unsigned());
    each_vector!(simd, pixels, |number, _| {
        let sum = Wide::rounding(simd).plus(upper.0[number].load(simd), upper_weight);
        let sum = sum.plus(lower.0[number].load(simd), lower_weight);
        Wide { red_blue: bend(sum.red_blue, swing), green_alpha: bend(sum.green_alpha, swing) }.pixels(simd)
    });
}
