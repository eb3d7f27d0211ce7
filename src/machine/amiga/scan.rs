//! The display hardware: on each line the copper has its turn, then the planes are fetched and shifted out.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32, u32x8};

use super::registers::FETCH_UNIT;
use super::{Copper, FIRST_LINE, Instruction, Register, Registers, Resolution};
use crate::machine::Frame;
use crate::math::simd;

/// One plane's bits across the window, and a few more, so that the last can be read as a long word.
type Window = [u8; 88];

pub(super) fn scan_out(memory: &[u8], list: &[Instruction], frame: &mut Frame) {
    let mut copper = Copper::new(list);
    for line in 0..FIRST_LINE {
        copper.run_line(line);
    }
    let mut windows = [[0; 88]; 6];
    for (row, (indices, palette)) in frame.rows_mut().enumerate() {
        copper.run_line(FIRST_LINE + row);
        let registers = &mut copper.registers;
        let mode = registers.mode();
        // Asking for more planes than the bus can feed shows none.
        let planes = if mode.planes > mode.resolution.most_planes() { 0 } else { mode.planes };
        for (plane, window) in windows[..planes].iter_mut().enumerate() {
            fetch(memory, registers, plane, window);
        }
        dispatch!(simd::level(), simd => shift_out(simd, &windows[..planes], mode.resolution, indices));
        *palette = registers.palette();
    }
}

/// Reads a row of one plane, delays it by the fine scroll, and moves the plane's pointer on by its modulo.
#[inline]
fn fetch(memory: &[u8], registers: &mut Registers, plane: usize, window: &mut Window) {
    let resolution = registers.mode().resolution;
    let units = registers.get(Register::DDFSTOP).saturating_sub(registers.get(Register::DDFSTRT)) / FETCH_UNIT + 1;
    let bytes = usize::from(units) * resolution.bytes_per_unit();
    let address = registers.pointer(plane);
    let (modulo, scroll) = match plane % 2 {
        0 => (registers.get(Register::BPL1MOD), registers.get(Register::BPLCON1) & 15),
        _ => (registers.get(Register::BPL2MOD), registers.get(Register::BPLCON1) >> 4 & 15),
    };
    registers.set_pointer(plane, (address + bytes).wrapping_add_signed((modulo as i16).into()));

    let first = address + registers.early_units() * resolution.bytes_per_unit();
    let delay = if resolution == Resolution::Hires { 2 * (scroll & 7) } else { scroll };
    match memory.get(first.wrapping_sub(2)..).and_then(<[u8]>::first_chunk::<96>) {
        None => window.fill(0),
        Some(source) if delay == 0 => window.copy_from_slice(&source[2..90]),
        Some(source) => {
            for (long, bits) in window.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let wide = u128::from_be_bytes(std::array::from_fn(|byte| source[8 * long + byte]));
                *bits = ((wide >> (48 + delay)) as u64).to_be_bytes();
            }
        }
    }
}

/// Planar to chunky, 32 pixels at a time: each lane takes the byte that holds its pixel, and tests its own bit.
#[inline(always)]
fn shift_out<S: Simd>(simd: S, planes: &[Window], resolution: Resolution, indices: &mut [u8]) {
    const HIRES: [[u8; 32]; 2] = lanes(1);
    const LORES: [[u8; 32]; 2] = lanes(2);
    let ([byte_of_lane, bit_of_lane], stride) = if resolution == Resolution::Hires { (&HIRES, 4) } else { (&LORES, 2) };
    let (byte_of_lane, bit_of_lane) = (u8x32::from_slice(simd, byte_of_lane), u8x32::from_slice(simd, bit_of_lane));
    // Four blocks at once share the loop over the planes.
    for (group, blocks) in indices.as_chunks_mut::<32>().0.as_chunks_mut::<4>().0.iter_mut().take(5).enumerate() {
        let mut pixels = [u8x32::splat(simd, 0); 4];
        for plane in planes.iter().rev() {
            for (block, pixels) in pixels.iter_mut().enumerate() {
                let at = (4 * group + block) * stride;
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
