//! Arithmetic on as many pixels as the processor's vectors hold: 4, 8 or 16.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::math::{Fixed, simd};
use crate::palette::{Rgb, Rgba};

/// The pixels in the widest vectors.
pub const MOST_PIXELS: usize = simd::MOST_BYTES / size_of::<Rgba>();

/// The pixels in a vector.
#[inline(always)]
pub fn pixels_in<S: Simd>(_: S) -> usize {
    S::u32s::LEN
}

/// The vector from pixel `x` of a row on, with two guns in each lane.
#[inline(always)]
pub fn load<S: Simd>(simd: S, row: &[Rgba], x: usize) -> S::u16s {
    S::u8s::from_slice(simd, bytemuck::cast_slice(&row[x..x + pixels_in(simd)])).bitcast()
}

/// Writes it there.
#[inline(always)]
pub fn store<S: Simd>(simd: S, pixels: S::u16s, row: &mut [Rgba], x: usize) {
    pixels.to_bytes().store_slice(bytemuck::cast_slice_mut(&mut row[x..x + pixels_in(simd)]));
}

/// One of the widest vectors in memory, aligned so that it never straddles two cache lines.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [Rgba; MOST_PIXELS]);

impl Default for Block {
    fn default() -> Self {
        Self::zeroed()
    }
}

/// A row of pixels to work in, made of whole blocks.
#[derive(Debug, Default)]
pub struct ScratchRow(Vec<Block>);

impl ScratchRow {
    /// Makes it long enough for that many pixels.
    pub fn make_room(&mut self, pixels: usize) {
        self.0.resize(self.0.len().max(pixels.div_ceil(MOST_PIXELS)), Block::default());
    }

    pub fn blocks_mut(&mut self) -> &mut [Block] {
        &mut self.0
    }
}

impl Deref for ScratchRow {
    type Target = [Rgba];
    #[inline(always)]
    fn deref(&self) -> &[Rgba] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for ScratchRow {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Rgba] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// A weight from 0 to 1, in 256ths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share(pub u16);

impl Share {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(256);

    pub fn new(share: Fixed) -> Self {
        Self((share.clamp_unit() * 256).round() as u16)
    }

    /// What is left for the other side of a mix.
    pub fn rest(self) -> Self {
        Self(Self::ALL.0 - self.0)
    }

    /// Itself as the weight of every gun in a vector.
    #[inline(always)]
    pub fn lanes<S: Simd>(self, simd: S) -> S::u16s {
        S::u16s::splat(simd, self.0)
    }

    /// The same for one pixel of a vector in memory.
    pub fn of_pixel(self) -> Rgba {
        bytemuck::cast([self.0; 2])
    }

    /// This much of `over`, and the rest of `under`.
    pub fn mix(self, under: Rgba, over: Rgba) -> Rgba {
        // Two guns fit in a word with room for their products.
        let (under, over) = (u32::from_ne_bytes(under.0), u32::from_ne_bytes(over.0));
        let mix = |shift: u32| {
            let weighted = |pixel: u32, share: Self| (pixel >> shift & 0x00ff_00ff) * u32::from(share.0);
            (weighted(under, self.rest()) + weighted(over, self) + 0x0080_0080) & 0xff00_ff00
        };
        Rgba((mix(0) >> 8 | mix(8)).to_ne_bytes())
    }
}

/// Pixels with eight more bits of fraction. Keeping even and odd bytes apart widens them without a shuffle.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd> {
    pub red_blue: S::u16s,
    pub green_alpha: S::u16s,
}

impl<S: Simd> Wide<S> {
    /// Black, and half a level with which the sum will round to nearest.
    #[inline(always)]
    pub fn rounding(simd: S) -> Self {
        Self { red_blue: S::u16s::splat(simd, 128), green_alpha: S::u16s::splat(simd, 128) }
    }

    /// Adds weighted pixels. All weights together must stay within [`Share::ALL`].
    #[inline(always)]
    pub fn plus(self, pixels: S::u16s, weights: S::u16s) -> Self {
        Self {
            red_blue: self.red_blue + (pixels & 255) * weights,
            green_alpha: self.green_alpha + (pixels >> 8) * weights,
        }
    }

    /// The sum as opaque pixels.
    #[inline(always)]
    pub fn pixels(self, simd: S) -> S::u16s {
        self.red_blue >> 8 | self.green_alpha & 0xff00 | opaque(simd)
    }
}

/// A vector of one color.
#[inline(always)]
pub fn repeated<S: Simd>(simd: S, color: Rgba) -> S::u16s {
    S::u32s::splat(simd, u32::from_ne_bytes(color.0)).bitcast()
}

/// The bits of full alpha.
#[inline(always)]
pub fn opaque<S: Simd>(simd: S) -> S::u16s {
    repeated(simd, Rgba::BLACK)
}

/// The sum of two vectors of pixels, up to white.
#[inline(always)]
pub fn add_light<S: Simd>(pixels: S::u16s, light: S::u16s) -> S::u16s {
    pixels.to_bytes().saturating_add(light.to_bytes()).bitcast()
}

/// Replaces each vector of `$row` by `$body`, which is given the `$x` at which that starts and its `$old` pixels.
///
/// This is a macro because a closure would lose the vector instructions of the kernel around it.
macro_rules! each_vector {
    ($simd:ident, $row:ident, |$x:pat_param, $old:pat_param| $body:expr) => {{
        use $crate::monitor::lanes::{Block, load, pixels_in, store};
        let (length, step) = ($row.len(), pixels_in($simd));
        // The last vector may overlap the one before it, so it is read before that is written.
        let (last_x, mut short) = (length.saturating_sub(step), Block::default().0);
        if length < step {
            short[..length].copy_from_slice($row);
        }
        let last = {
            let ($x, $old) = (last_x, load($simd, if length < step { &short } else { &$row[last_x..] }, 0));
            $body
        };
        for (number, pixels) in $row.chunks_exact_mut(step).enumerate() {
            let ($x, $old) = (number * step, load($simd, pixels, 0));
            store($simd, $body, pixels, 0);
        }
        if length < step {
            store($simd, last, &mut short, 0);
            $row.copy_from_slice(&short[..length]);
        } else {
            store($simd, last, $row, last_x);
        }
    }};
}
pub(super) use each_vector;

/// Mixes a share of one color into every pixel.
#[inline(always)]
pub fn shade(row: &mut [Rgba], color: Rgb, share: Share) {
    let color = Rgba::from(color);
    match share {
        Share::NONE => {}
        Share::ALL if row.len() < MOST_PIXELS => row.fill(color),
        _ if row.len() < MOST_PIXELS => row.iter_mut().for_each(|pixel| *pixel = share.mix(*pixel, color)),
        _ => dispatch!(simd::level(), simd => shade_vectors(simd, row, color, share)),
    }
}

#[inline]
pub fn blacken(row: &mut [Rgba]) {
    shade(row, Rgba::BLACK.rgb(), Share::ALL);
}

#[inline(always)]
fn shade_vectors<S: Simd>(simd: S, row: &mut [Rgba], color: Rgba, share: Share) {
    let color = repeated(simd, color);
    if share == Share::ALL {
        return each_vector!(simd, row, |_, _| color);
    }
    let (tint, rest) = (Wide::rounding(simd).plus(color, share.lanes(simd)), share.rest().lanes(simd));
    each_vector!(simd, row, |_, old| tint.plus(old, rest).pixels(simd));
}

/// Adds a share of `light` to the pixels, up to white.
pub fn brighten(row: &mut [Rgba], light: &ScratchRow, share: Share) {
    dispatch!(simd::level(), simd => brighten_vectors(simd, row, light, share));
}

#[inline(always)]
fn brighten_vectors<S: Simd>(simd: S, row: &mut [Rgba], light: &[Rgba], share: Share) {
    let share = share.lanes(simd);
    each_vector!(simd, row, |x, old| {
        add_light::<S>(old, Wide::rounding(simd).plus(load(simd, light, x), share).pixels(simd))
    });
}
