//! The screen's place in chip memory, and drawing into it as the blitter would.
//!
//! A pixel's color index is spread over the planes, a bit in each. The leftmost pixel of a byte is its top bit.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::{Amiga, ColorRegister, ROWS, Resolution};
use crate::machine::planar::{BLOCK, plane_bits};
use crate::math::simd::{self, ByteTable};

/// Bytes on each side of the window, for scrolling to uncover.
pub(super) const MARGIN_BYTES: usize = 20;
const ROW_BYTES: usize = 80 + 2 * MARGIN_BYTES;
const PLANES: usize = 6;
pub(super) const MEMORY_BYTES: usize = plane_address(PLANES);
const _: () = assert!(MEMORY_BYTES <= 512 * 1024, "an Amiga 500 has 512 KB of chip memory");

pub(super) const fn plane_address(plane: usize) -> usize {
    plane * ROWS * ROW_BYTES
}

pub(super) const fn row_offset(row: usize) -> usize {
    row * ROW_BYTES
}

/// A picture that is already in bitplanes, and only has to be copied.
#[derive(Clone, Debug)]
pub struct Planar {
    planes: usize,
    /// For each row, each plane.
    rows: Vec<[u8; ROW_BYTES]>,
}

impl Planar {
    /// The picture whose index at (x, y) is `index(x, y)`. It reaches into the margins, where x is outside the window.
    pub fn from_fn(height: usize, planes: usize, index: impl Fn(i32, usize) -> u8) -> Self {
        let mut rows = Vec::with_capacity(height * planes);
        for y in 0..height {
            let pixels: [u8; ROW_BYTES * 8] = std::array::from_fn(|x| index(x as i32 - 8 * MARGIN_BYTES as i32, y));
            dispatch!(simd::level(), simd => rows.extend((0..planes).map(|plane| row_of_plane(simd, &pixels, plane))));
        }
        Self { planes, rows }
    }
}

impl Amiga {
    /// The bytes of a plane's row that fill the window when the row is not scrolled.
    pub fn plane_window(&self, plane: usize, row: usize, resolution: Resolution) -> &[u8] {
        &self.chip_memory[plane_address(plane) + row_offset(row) + MARGIN_BYTES..][..resolution.width() / 8]
    }

    /// The same bytes, to draw into.
    pub fn plane_window_mut(&mut self, plane: usize, row: usize, resolution: Resolution) -> &mut [u8] {
        &mut self.plane_row(plane, row)[MARGIN_BYTES..][..resolution.width() / 8]
    }

    /// Copies row `y` of a picture to `row`.
    pub fn copy_row(&mut self, row: usize, picture: &Planar, y: usize) {
        self.ledger.hold_still(&picture.rows, self.mode(row).resolution);
        for (plane, bytes) in picture.rows[y * picture.planes..][..picture.planes].iter().enumerate() {
            *self.plane_row(plane, row) = *bytes;
        }
    }

    /// Sets one pixel, at `x` of the window in the row's own resolution.
    pub fn plot(&mut self, x: i32, row: usize, register: ColorRegister) {
        if !(0..self.mode(row).resolution.width() as i32).contains(&x) {
            return;
        }
        let bit = self.bit_under(x, row);
        let mask = 0x80 >> (bit % 8);
        for plane in 0..self.mode(row).planes.min(PLANES) {
            let byte = &mut self.plane_row(plane, row)[bit / 8];
            *byte = *byte & !mask | (mask * (register.index() >> plane & 1) as u8);
        }
    }

    /// Cuts a row of a shape into the planes from `x` on. Ink 0 leaves what is there; the others, up to 31, are drawn
    /// in their entry of `registers`.
    pub fn blit(&mut self, x: i32, row: usize, inks: &[u8], registers: &[ColorRegister; 32]) {
        let mode = self.mode(row);
        let (left, right) = (x.max(0), (x + inks.len() as i32).min(mode.resolution.width() as i32));
        if left >= right {
            return;
        }
        let inks = &inks[(left - x) as usize..(right - x) as usize];
        let first_bit = self.bit_under(left, row);
        let mut aligned = [0; Resolution::Hires.width() + BLOCK];
        aligned[first_bit % BLOCK..][..inks.len()].copy_from_slice(inks);
        let aligned = &aligned.as_chunks().0[..(first_bit % BLOCK + inks.len()).div_ceil(BLOCK)];
        let indices = registers.map(|register| register.index() as u8);
        let memory = &mut self.chip_memory[row_offset(row) + first_bit / BLOCK * BLOCK / 8..];
        dispatch!(simd::level(), simd => cut_in(simd, aligned, &indices, mode.planes.min(PLANES), memory));
    }

    pub(super) fn clear_row(&mut self, row: usize) {
        for plane in 0..PLANES {
            self.plane_row(plane, row).fill(0);
        }
    }

    /// The bit of a plane's row that shows at `x`, so that shapes stand still on a scrolled row.
    fn bit_under(&self, x: i32, row: usize) -> usize {
        (8 * MARGIN_BYTES as i32 + x - self.needs[row].scroll.unwrap_or(0)) as usize
    }

    fn plane_row(&mut self, plane: usize, row: usize) -> &mut [u8; ROW_BYTES] {
        &mut self.chip_memory.as_chunks_mut().0[plane * ROWS + row]
    }
}

#[inline(always)]
fn row_of_plane<S: Simd>(simd: S, pixels: &[u8; ROW_BYTES * 8], plane: usize) -> [u8; ROW_BYTES] {
    let mut bytes = [0; ROW_BYTES];
    for (word, pixels) in bytes.as_chunks_mut().0.iter_mut().zip(pixels.as_chunks().0) {
        *word = plane_bits(u8x64::load_array(simd, *pixels), plane);
    }
    bytes
}

/// Replaces 64 bits of each plane at a time, except for those under ink 0.
#[inline(always)]
fn cut_in<S: Simd>(simd: S, inks: &[[u8; BLOCK]], indices: &[u8; 32], planes: usize, memory: &mut [u8]) {
    let indices = ByteTable::new(simd, indices);
    for (block, inks) in inks.iter().enumerate() {
        let covered = u64::from_ne_bytes(plane_bits(u8x64::load_array_ref(simd, inks).min(1), 0));
        if covered == 0 {
            continue;
        }
        let mut pixels = [0; BLOCK];
        for x in simd::starts(BLOCK, S::u8s::LEN) {
            simd::store(indices.get(simd::load(simd, inks, x)), &mut pixels, x);
        }
        for plane in 0..planes {
            let bits = u64::from_ne_bytes(plane_bits(u8x64::load_array(simd, pixels), plane));
            let word = &mut memory[plane_address(plane)..].as_chunks_mut().0[block];
            *word = (u64::from_ne_bytes(*word) & !covered | bits & covered).to_ne_bytes();
        }
    }
}
