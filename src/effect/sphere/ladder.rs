//! Shades between the ST's 16 colors.
//!
//! The registers are put in an order in which neighbors blend well, like the rungs of a ladder. A shade is a level on
//! that ladder, in 64ths of a rung, and ordered dithering picks between the two nearest rungs.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::row::{Row, WIDTH};
use crate::math::bayer;

/// The ball from dark to bright, its outline, the floor from shadow to haze, and the sky from the horizon up.
const REGISTERS: [u8; 16] = [0, 1, 2, 3, 12, 13, 15, 14, 8, 9, 10, 11, 7, 6, 5, 4];

/// The levels from one rung to the next, which is as many as the dither has thresholds.
pub const RUNG: i16 = 64;
/// The ball's brightest color. Its darkest is level 0.
pub const HIGHLIGHT: i16 = 5 * RUNG;
/// The ring around the ball.
pub const OUTLINE: i16 = 6 * RUNG;
/// The darkest of the ball's shadow.
pub const SHADOW: i16 = 7 * RUNG;
/// The darkest of the floor's four tiles.
pub const FLOOR: i16 = 8 * RUNG;
/// Where floor and sky meet, and both are brightest.
pub const HAZE: i16 = 12 * RUNG;
/// The darkest of the sky.
pub const ZENITH: i16 = 15 * RUNG;

/// The rung at or below a level. Adding a pixel's threshold first makes it a dither.
#[inline(always)]
pub fn rung(level: i16) -> u8 {
    (level >> RUNG.ilog2()) as u8
}

/// The dither's threshold for each pixel, from 0 to just under a rung.
pub struct Thresholds([[i16; WIDTH]; 8]);

impl Thresholds {
    pub fn new() -> Self {
        Self(std::array::from_fn(|y| std::array::from_fn(|x| bayer(x, y).into())))
    }

    #[inline(always)]
    pub fn of_row(&self, y: i32) -> &[i16; WIDTH] {
        &self.0[y as usize % self.0.len()]
    }
}

/// Turns a row's colors from rungs into registers.
#[inline(always)]
pub fn name_registers<S: Simd>(simd: S, row: &mut Row) {
    let registers = u8x64::block_splat(u8x16::load_array(simd, REGISTERS));
    for rungs in row.colors.as_flattened_mut().as_chunks_mut().0 {
        registers.swizzle_dyn_within_blocks(u8x64::load_array(simd, *rungs)).store_array(rungs);
    }
}
