//! The display hardware: on each line the copper has its turn, then the planes are fetched and shifted out.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32, u32x8};

use super::registers::FETCH_UNIT;
use super::{Copper, FIRST_LINE, Instruction, Mode, Register, Resolution};
use crate::machine::Frame;
use crate::math::simd;

/// One plane's bytes from a word left of the window to a little past its right edge.
type Fetched = [u8; 96];
const WINDOW_START: usize = 2;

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
        match resolution {
            Resolution::Hires => shift_out::<S, 1>(simd, &fetched[..planes], indices),
            Resolution::Lores => shift_out::<S, 2>(simd, &fetched[..planes], indices),
        }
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

/// Planar to chunky, for pixels that are `WIDTH` lanes wide. Each of 32 lanes takes the byte that holds its pixel, and
/// tests its own bit.
#[inline(always)]
fn shift_out<S: Simd, const WIDTH: usize>(simd: S, planes: &[&Fetched], indices: &mut [u8]) {
    /// The blocks of 32 lanes that share one loop over the planes, as many as fit the registers.
    const BLOCKS: usize = 10;
    let [byte_of_lane, bit_of_lane] = const { &lanes(WIDTH) };
    let (byte_of_lane, bit_of_lane) = (u8x32::from_slice(simd, byte_of_lane), u8x32::from_slice(simd, bit_of_lane));
    for (half, blocks) in indices.as_chunks_mut::<32>().0.as_chunks_mut::<BLOCKS>().0.iter_mut().take(2).enumerate() {
        let mut pixels = [u8x32::splat(simd, 0); BLOCKS];
        for plane in planes.iter().rev() {
            for (block, pixels) in pixels.iter_mut().enumerate() {
                let at = WINDOW_START + (BLOCKS * half + block) * 4 / WIDTH;
                let long = u32::from_ne_bytes([plane[at], plane[at + 1], plane[at + 2], plane[at + 3]]);
                let bytes = u32x8::splat(simd, long).to_bytes().swizzle_dyn_within_blocks(byte_of_lane);
                *pixels = *pixels + *pixels + (bytes & bit_of_lane).min(1);
            }
        }
        for (pixels, block) in pixels.iter().zip(blocks) {
            pixels.store_slice(block);
        }
    }
}

/// For each of 32 lanes, the byte and the bit of its pixel, when a pixel is `width` lanes wide.
const fn lanes(width: usize) -> [[u8; 32]; 2] {
    let mut tables = [[0; 32]; 2];
    let mut lane = 0;
    while lane < 32 {
        tables[0][lane] = (lane / width / 8) as u8;
        tables[1][lane] = 0x80 >> (lane / width % 8);
        lane += 1;
    }
    tables
}
