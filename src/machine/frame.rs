//! What leaves every machine: color indices, and for each row the palette that was in force.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16, u8x32, u16x8};
use glam::UVec2;

use super::Model;
use crate::math::simd;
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
    let [reds, greens, blues] = guns;
    let (reds, greens, blues) =
        (u8x32::from_slice(simd, reds), u8x32::from_slice(simd, greens), u8x32::from_slice(simd, blues));
    let opaque = u8x32::splat(simd, 255);
    // Shuffles within a vector's halves are the cheap ones. Dealing the pixels to the halves, four at a time, lets them
    // come out of those in order.
    let dealt = u8x32::from_fn(simd, |lane| (lane % 16 / 4 * 8 + lane / 16 * 4 + lane % 4) as u8);
    let (blocks, rest) = indices.as_chunks::<32>();
    let (pixel_blocks, pixel_rest) = pixels[..indices.len()].as_chunks_mut::<32>();
    for (block, pixels) in blocks.iter().zip(pixel_blocks) {
        let block = u8x32::from_slice(simd, block).swizzle_dyn(dealt);
        let (red_green, later_red_green) =
            zip_halves::<S, u8x16<S>>(reds.swizzle_dyn(block), greens.swizzle_dyn(block));
        let (blue_alpha, later_blue_alpha) = zip_halves::<S, u8x16<S>>(blues.swizzle_dyn(block), opaque);
        let (a, b) = zip_halves::<S, u16x8<S>>(red_green, blue_alpha);
        let (c, d) = zip_halves::<S, u16x8<S>>(later_red_green, later_blue_alpha);
        let quarters: &mut [[u8; 32]; 4] = bytemuck::cast_mut(pixels);
        a.store_array(&mut quarters[0]);
        b.store_array(&mut quarters[1]);
        c.store_array(&mut quarters[2]);
        d.store_array(&mut quarters[3]);
    }
    for (pixel, &index) in pixel_rest.iter_mut().zip(rest) {
        let index = usize::from(index & 31);
        *pixel = Rgba([guns[0][index], guns[1][index], guns[2][index], 255]);
    }
}

/// Interleaves the elements of `Half` in each half of two vectors by itself.
#[inline(always)]
fn zip_halves<S: Simd, Half: SimdBase<S, ByteVector = u8x16<S>>>(a: u8x32<S>, b: u8x32<S>) -> (u8x32<S>, u8x32<S>) {
    let (a, b) = (a.split(), b.split());
    let low = Half::from_bytes(a.0).interleave(Half::from_bytes(b.0));
    let high = Half::from_bytes(a.1).interleave(Half::from_bytes(b.1));
    (low.0.to_bytes().combine(high.0.to_bytes()), low.1.to_bytes().combine(high.1.to_bytes()))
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
