//! Arithmetic on eight pixels at once.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use crate::math::{Fixed, simd};
use crate::palette::{Rgb, Rgba};

/// Pixels in a vector.
pub const LANES: usize = 8;

/// A vector in memory, aligned so that it never straddles two cache lines.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Block(pub [u16; 2 * LANES]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u16x16<S> {
        u16x16::load_array_ref(simd, &self.0)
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

/// Eight pixels with eight more bits of fraction. Keeping even and odd bytes apart widens them without a shuffle.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd> {
    pub red_blue: u16x16<S>,
    pub green_alpha: u16x16<S>,
}

impl<S: Simd> Wide<S> {
    /// Black, and half a level with which the sum will round to nearest.
    #[inline(always)]
    pub fn rounding(simd: S) -> Self {
        Self { red_blue: u16x16::splat(simd, 128), green_alpha: u16x16::splat(simd, 128) }
    }

    /// Adds weighted pixels. All weights together must stay within [`Share::ALL`].
    #[inline(always)]
    pub fn plus(self, pixels: u16x16<S>, weights: u16x16<S>) -> Self {
        Self {
            red_blue: self.red_blue + (pixels & 255) * weights,
            green_alpha: self.green_alpha + (pixels >> 8) * weights,
        }
    }

    /// The sum as opaque pixels.
    #[inline(always)]
    pub fn pixels(self, simd: S) -> u16x16<S> {
        self.red_blue >> 8 | self.green_alpha & 0xff00 | opaque(simd)
    }
}

/// Eight pixels of one color.
#[inline(always)]
fn repeated<S: Simd>(simd: S, color: Rgba) -> u16x16<S> {
    u16x16::load_array(simd, bytemuck::cast([color; LANES]))
}

/// The bits of full alpha.
#[inline(always)]
pub fn opaque<S: Simd>(simd: S) -> u16x16<S> {
    repeated(simd, Rgba::BLACK)
}

/// Replaces each vector of `$row` by `$body`, which is given the vector's `$number` and its `$old` pixels.
///
/// This is a macro because a closure would lose the vector instructions of the kernel around it.
macro_rules! each_vector {
    ($simd:expr, $row:expr, |$number:pat_param, $old:pat_param| $body:expr) => {{
        use $crate::monitor::lanes::LANES;
        let (whole, rest) = $row.as_chunks_mut::<LANES>();
        let count = whole.len();
        for number in 0..count {
            let pixels: &mut [u16; 2 * LANES] = bytemuck::cast_mut(&mut whole[number]);
            let ($number, $old) = (number, fearless_simd::u16x16::load_array_ref($simd, pixels));
            $body.store_array(pixels);
        }
        if !rest.is_empty() {
            let mut last = [$crate::palette::Rgba::BLACK; LANES];
            $crate::monitor::lanes::copy_few(rest, &mut last);
            let ($number, $old) = (count, fearless_simd::u16x16::load_array($simd, bytemuck::cast(last)));
            last = bytemuck::cast($body.to_array());
            $crate::monitor::lanes::copy_few(&last, rest);
        }
    }};
}
pub(super) use each_vector;

/// Copies as much of one vector as both sides have. A call to `memcpy` would take longer than that.
#[inline(always)]
pub fn copy_few(from: &[Rgba], to: &mut [Rgba]) {
    for lane in 0..LANES {
        if let (Some(from), Some(to)) = (from.get(lane), to.get_mut(lane)) {
            *to = *from;
        }
    }
}

/// Mixes a share of one color into every pixel.
#[inline(always)]
pub fn shade(row: &mut [Rgba], color: Rgb, share: Share) {
    let color = Rgba::from(color);
    match share {
        Share::NONE => {}
        Share::ALL if row.len() < 2 * LANES => row.fill(color),
        _ if row.len() < LANES => row.iter_mut().for_each(|pixel| *pixel = share.mix(*pixel, color)),
        _ => dispatch!(simd::level(), simd => shade_vectors(simd, row, color, share)),
    }
}

#[inline(always)]
fn shade_vectors<S: Simd>(simd: S, row: &mut [Rgba], color: Rgba, share: Share) {
    let color = repeated(simd, color);
    if share == Share::ALL {
        return each_vector!(simd, row, |_, _| color);
    }
    let (tint, rest) = (Wide::rounding(simd).plus(color, u16x16::splat(simd, share.0)), share.rest().0);
    each_vector!(simd, row, |_, old| tint.plus(old, u16x16::splat(simd, rest)).pixels(simd));
}

/// Adds a share of `light` to the pixels, up to white.
pub fn brighten(row: &mut [Rgba], light: &[Block], share: Share) {
    dispatch!(simd::level(), simd => brighten_vectors(simd, row, light, share));
}

#[inline(always)]
fn brighten_vectors<S: Simd>(simd: S, row: &mut [Rgba], light: &[Block], share: Share) {
    each_vector!(simd, row, |number, old| {
        let light = Wide::rounding(simd).plus(light[number].load(simd), u16x16::splat(simd, share.0)).pixels(simd);
        old.to_bytes().saturating_add(light.to_bytes()).bitcast::<u16x16<S>>()
    });
}

/// Makes `blocks` long enough for that many pixels.
pub fn make_room(blocks: &mut Vec<Block>, pixels: usize) {
    blocks.resize(blocks.len().max(pixels.div_ceil(LANES)), Block::default());
}
