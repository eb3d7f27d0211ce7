//! Between a byte for each pixel and a bit for each, as in the bitplanes of the Amiga and the ST.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u8x16, u8x64, u16x32};

/// The pixels that are converted at once. They fill the widest vectors, and their bits a 64-bit word.
pub const BLOCK: usize = 64;

/// Bit number `plane` of each pixel, with the leftmost pixel in the first byte's top bit.
#[inline(always)]
pub fn plane_bits<S: Simd>(pixels: u8x64<S>, plane: usize) -> [u8; BLOCK / 8] {
    // With the plane's bit shifted to the sign, one instruction collects it from a whole vector.
    let signs = mirror_eights(pixels).bitcast::<u16x32<S>>() << (7 - plane as u32);
    signs.bitcast::<i8x64<S>>().simd_lt(0).to_bitmask().to_le_bytes()
}

/// Turns each eight pixels around, since a vector's first lane goes with a byte's lowest bit.
#[inline(always)]
pub fn mirror_eights<S: Simd>(pixels: u8x64<S>) -> u8x64<S> {
    pixels.swizzle_dyn_within_blocks(u8x64::block_splat(u8x16::from_fn(pixels.simd, |lane| lane as u8 ^ 7)))
}
