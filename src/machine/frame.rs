//! What leaves every machine: color indices, and for each row the palette that was in force.

use std::array::from_fn;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::UVec2;

use super::Model;
use crate::math::simd::{self, ByteTable};
use crate::palette::{AmigaColor, Rgb, Rgba};

/// How a row's indices name colors. Only the Amiga has more than one way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coding {
    /// An index is a register's number.
    #[default]
    Plain,
    /// Indices from 32 up show the first 32 at half brightness.
    HalfBright,
    /// Indices from 16 up repeat the pixel to their left with one gun replaced.
    HoldAndModify,
}

/// Up to 32 color registers in sRGB, a gun to an array, so that one byte shuffle looks up a vector of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Palette {
    /// Red, green and blue of each register.
    pub guns: [[u8; 32]; 3],
    /// How indices use the registers.
    pub coding: Coding,
}

impl Palette {
    /// The color of a register, 0 to 31.
    pub fn get(&self, register: usize) -> Rgb {
        Rgb([self.guns[0][register], self.guns[1][register], self.guns[2][register]])
    }

    /// Sets a register, 0 to 31.
    pub fn set(&mut self, register: usize, Rgb(color): Rgb) {
        for (gun, level) in self.guns.iter_mut().zip(color) {
            gun[register] = level;
        }
    }

    /// Turns a row of indices into pixels.
    pub fn resolve(&self, indices: &[u8], pixels: &mut [Rgba]) {
        let register = |index: usize| AmigaColor::nearest(self.get(index % 32)).levels();
        let pixel = |levels| Rgba::from(AmigaColor::from_levels(levels).rgb());
        match self.coding {
            Coding::Plain => dispatch!(simd::level(), simd => look_up(simd, &self.guns, indices, pixels)),
            Coding::HalfBright => {
                let colors: [Rgba; 64] = from_fn(|index| pixel(register(index).map(|level| level >> (index / 32))));
                pixels.iter_mut().zip(indices).for_each(|(pixel, &index)| *pixel = colors[usize::from(index % 64)]);
            }
            Coding::HoldAndModify => {
                // For each index, the bytes that it keeps of the pixel before, and those that it sets.
                let changes: [[u32; 2]; 64] = from_fn(|index| {
                    let level = index as u8 % 16;
                    let (kept, levels) = match index / 16 {
                        0 => ([0; 4], register(index)),
                        1 => ([255, 255, 0, 0], [0, 0, level]),
                        2 => ([0, 255, 255, 0], [level, 0, 0]),
                        _ => ([255, 0, 255, 0], [0, level, 0]),
                    };
                    [kept, pixel(levels).0].map(u32::from_ne_bytes)
                });
                let mut held = changes[0][1];
                for (pixel, &index) in pixels.iter_mut().zip(indices) {
                    let [kept, set] = changes[usize::from(index % 64)];
                    held = held & kept | set;
                    *pixel = Rgba(held.to_ne_bytes());
                }
            }
        }
    }
}

impl FromIterator<Rgb> for Palette {
    fn from_iter<I: IntoIterator<Item = Rgb>>(colors: I) -> Self {
        let mut palette = Self::default();
        colors.into_iter().enumerate().for_each(|(register, color)| palette.set(register, color));
        palette
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, guns: &[[u8; 32]; 3], indices: &[u8], pixels: &mut [Rgba]) {
    let pixels = &mut pixels[..indices.len()];
    if indices.len() < S::u8s::LEN {
        for (pixel, &index) in pixels.iter_mut().zip(indices) {
            *pixel = Rgb(guns.each_ref().map(|levels| levels[usize::from(index % 32)])).into();
        }
        return;
    }
    let [reds, greens, blues] = guns;
    let (reds, greens, blues) = (ByteTable::new(simd, reds), ByteTable::new(simd, greens), ByteTable::new(simd, blues));
    let opaque = S::u8s::splat(simd, u8::MAX);
    for x in simd::starts(indices.len(), S::u8s::LEN) {
        let indices = simd::load(simd, indices, x);
        let (red_blue, green_alpha) =
            (reds.get(indices).interleave(blues.get(indices)), greens.get(indices).interleave(opaque));
        let ((a, b), (c, d)) = (red_blue.0.interleave(green_alpha.0), red_blue.1.interleave(green_alpha.1));
        let bytes = bytemuck::cast_slice_mut(&mut pixels[x..x + S::u8s::LEN]);
        for (quarter, vector) in [a, b, c, d].into_iter().enumerate() {
            simd::store(vector, bytes, quarter * S::u8s::LEN);
        }
    }
}

/// One scanned-out picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    model: Model,
    indices: Vec<u8>,
    palettes: Vec<Palette>,
}

impl Frame {
    /// A black frame of that machine.
    pub fn new(model: Model) -> Self {
        let UVec2 { x: width, y: height } = model.size();
        Self { model, indices: vec![0; (width * height) as usize], palettes: vec![Palette::default(); height as usize] }
    }

    /// The machine that it came from.
    pub fn model(&self) -> Model {
        self.model
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.model.size().x as usize
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.palettes.len()
    }

    /// All indices, row after row.
    pub fn indices(&self) -> &[u8] {
        &self.indices
    }

    /// The indices of row `y` and the palette that colors them.
    pub fn row(&self, y: usize) -> (&[u8], &Palette) {
        (&self.indices[y * self.width()..][..self.width()], &self.palettes[y])
    }

    /// Each row's indices and palette, for a scan-out to fill.
    pub fn rows_mut(&mut self) -> impl Iterator<Item = (&mut [u8], &mut Palette)> {
        let width = self.width();
        self.indices.chunks_exact_mut(width).zip(&mut self.palettes)
    }

    /// Writes the frame's own pixels, row after row.
    pub fn write_rgba(&self, pixels: &mut [Rgba]) {
        for (y, pixels) in pixels.chunks_exact_mut(self.width()).take(self.height()).enumerate() {
            let (indices, palette) = self.row(y);
            palette.resolve(indices, pixels);
        }
    }

    /// The frame's own pixels, row after row.
    pub fn to_rgba(&self) -> Vec<Rgba> {
        let mut pixels = vec![Rgba::BLACK; self.indices.len()];
        self.write_rgba(&mut pixels);
        pixels
    }
}
