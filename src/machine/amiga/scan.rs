//! The display hardware: on each line the copper has its turn, then the planes are fetched and shifted out.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask8x64, u8x64};

use super::registers::FETCH_UNIT;
use super::{Copper, FIRST_LINE, Instruction, Mode, Register, Resolution};
use crate::machine::Frame;
use crate::machine::planar::{BLOCK, mirror_eights};
use crate::math::simd;

/// One plane's bytes from a word left of the window to a little past its right edge.
type Fetched = [u8; 96];
const WINDOW_START: usize = 2;
/// The blocks of pixels that share one loop over the planes: a lores row, which just fits the registers.
const BLOCKS: usize = Resolution::Lores.width() / BLOCK;

pub(super) fn scan_out(memory: &[u8], list: &[Instruction], frame: &mut Frame) {
    dispatch!(simd::level(), simd => scan_rows(simd, memory, list, frame));
}

#[inline(always)]
fn scan_rows<S: Simd>(simd: S, memory: &[u8], list: &[Instruction], frame: &mut Frame) {
    let mut copper = Copper::new(list);
    for line in 0..FIRST_LINE {
        copper.run_line(line);
    }
    let mut delayed = [[0; 96]; 6];
    for (row, (indices, palette)) in frame.rows_mut().enumerate() {
        copper.run_line(FIRST_LINE + row);
        let registers = &mut copper.registers;
        let Mode { resolution, planes, .. } = registers.mode();
        // Asking for more planes than the bus can feed shows none.
        let planes = if planes > resolution.most_planes() { 0 } else { planes };
        let [start, stop, scroll, odd_modulo, even_modulo] =
            [Register::DDFSTRT, Register::DDFSTOP, Register::BPLCON1, Register::BPL1MOD, Register::BPL2MOD]
                .map(|register| registers.get(register));
        let bytes = usize::from(stop.saturating_sub(start) / FETCH_UNIT + 1) * resolution.bytes_per_unit();
        let early_bytes = registers.early_units() * resolution.bytes_per_unit();

        let mut fetched = [&[0; 96]; 6];
        for (plane, (fetched, delayed)) in fetched.iter_mut().zip(&mut delayed).enumerate().take(planes) {
            let (modulo, scroll) =
                if plane % 2 == 0 { (odd_modulo, scroll & 15) } else { (even_modulo, scroll >> 4 & 15) };
            let address = registers.pointer(plane);
            registers.set_pointer(plane, (address + bytes).wrapping_add_signed((modulo as i16).into()));
            let Some(row) =
                memory.get((address + early_bytes).wrapping_sub(WINDOW_START)..).and_then(<[u8]>::first_chunk)
            else {
                continue;
            };
            *fetched = match if resolution == Resolution::Hires { 2 * (scroll & 7) } else { scroll } {
                0 => row,
                pixels => delay(row, pixels, delayed),
            };
        }
        shift_out(simd, &fetched[..planes], resolution, indices);
        *palette = registers.palette();
    }
}

/// The fine scroll: the same bits, up to 15 places further right.
#[inline(always)]
fn delay<'a>(row: &Fetched, pixels: u16, delayed: &'a mut Fetched) -> &'a Fetched {
    let (words, _) = row.as_chunks::<2>();
    for (word, pair) in delayed[WINDOW_START..].as_chunks_mut().0.iter_mut().zip(words.windows(2)) {
        *word = (u16::from_be_bytes(pair[0]) << (16 - pixels) | u16::from_be_bytes(pair[1]) >> pixels).to_be_bytes();
    }
    delayed
}

/// Planar to chunky, for a row. A lores pixel is shown twice.
#[inline(always)]
fn shift_out<S: Simd>(simd: S, planes: &[&Fetched], resolution: Resolution, indices: &mut [u8]) {
    let blocks = indices.as_chunks_mut().0;
    if resolution == Resolution::Hires {
        for (half, blocks) in blocks.chunks_exact_mut(BLOCKS).take(2).enumerate() {
            for (pixels, block) in chunky(simd, planes, half).into_iter().zip(blocks) {
                pixels.store_array(block);
            }
        }
    } else {
        for (pixels, [left, right]) in chunky(simd, planes, 0).into_iter().zip(blocks.as_chunks_mut().0) {
            let doubled = pixels.interleave(pixels);
            (*left, *right) = (doubled.0.to_array(), doubled.1.to_array());
        }
    }
}

/// The first 320 pixels or the second. A plane's bits say in which lanes to set that plane's bit of the index.
#[inline(always)]
fn chunky<S: Simd>(simd: S, planes: &[&Fetched], half: usize) -> [u8x64<S>; BLOCKS] {
    let zero = u8x64::splat(simd, 0);
    let mut blocks = [zero; BLOCKS];
    for (plane, bytes) in planes.iter().enumerate() {
        let words = &bytes[WINDOW_START..].as_chunks().0[half * BLOCKS..][..BLOCKS];
        for (pixels, &word) in blocks.iter_mut().zip(words) {
            let is_set = mask8x64::from_bitmask(simd, u64::from_le_bytes(word));
            *pixels |= is_set.select(u8x64::splat(simd, 1 << plane), zero);
        }
    }
    for pixels in &mut blocks {
        *pixels = mirror_eights(*pixels);
    }
    blocks
}
