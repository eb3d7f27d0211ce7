//! A disk that boots on an Amiga 500: one bitmap, and a copper list for each frame.
//!
//! The disk has no file system. Behind the boot block, which is `amiga.s`, lies an image of chip memory from address 0,
//! so the lists' plane pointers are right as they stand. Most of a frame's list has been in earlier ones. The image
//! therefore has a pool of instructions, and a script that says which spans of it the 68000 is to put together.

use std::ops::Range;

use super::pool::Pool;
use super::{Cause, longs, words};
use crate::machine::amiga::{Amiga, ColorRegister, Instruction, Register};

const BOOT_CODE: &[u8] = include_bytes!("amiga.bin");
const BLOCK_BYTES: usize = 1024;
const CHECKSUM: Range<usize> = 4..8;
const SECTOR_BYTES: usize = 512;
const DISK_BYTES: usize = 80 * 2 * 11 * SECTOR_BYTES;
/// The largest image. While it loads, the operating system still needs the rest of the 512 kB.
const ROOM: usize = 376 * 1024;

/// The 68000's cycles for copying one instruction, and for finding one span.
const INSTRUCTION_CYCLES: usize = 30;
const SPAN_CYCLES: usize = 58;
/// The cycles in a frame that the fullest display and the busiest copper leave to the 68000.
const SPARE_CYCLES: usize = 32_000;
/// A span takes as much room as an instruction, and splits another in two.
const SHORTEST_SPAN: usize = 3;

type Words = [u16; 2];
const END_OF_LIST: Words = [0xffff, 0xfffe];

/// A disk with the frames that have been added so far.
#[derive(Default)]
pub struct Disk {
    bitmap: Option<Vec<u8>>,
    /// How much of the bitmap the frames show.
    bitmap_bytes: usize,
    pool: Pool<Words, SHORTEST_SPAN>,
    script: Vec<u16>,
    /// The instructions in the longest list that has to be put together.
    buffer_length: usize,
}

impl Disk {
    /// Whether a frame has the same bitmap as all before it.
    pub fn suits(&self, amiga: &Amiga) -> bool {
        self.bitmap.as_ref().is_none_or(|bitmap| bitmap == amiga.chip_memory())
    }

    /// Adds a frame that [`suits`](Self::suits).
    pub fn add(&mut self, amiga: &Amiga) -> Result<(), Cause> {
        self.bitmap.get_or_insert_with(|| amiga.chip_memory().into());
        self.bitmap_bytes = self.bitmap_bytes.max(amiga.bitplane_bytes());

        let list: Vec<_> = amiga.copper_list().iter().map(|next| next.words()).chain([END_OF_LIST]).collect();
        let is_quick = |spans: &[_]| list.len() * INSTRUCTION_CYCLES + spans.len() * SPAN_CYCLES <= SPARE_CYCLES;
        match &self.pool.add(&list, is_quick)[..] {
            [whole] => self.script.extend([0, whole.start as u16]),
            spans => {
                self.script.push(spans.len() as u16);
                self.script.extend(spans.iter().flat_map(|span| [span.start as u16, span.len() as u16 - 1]));
                self.buffer_length = self.buffer_length.max(list.len());
            }
        }
        let [.., script_end] = self.addresses();
        let can_be_named = self.pool.items().len() <= u16::MAX.into();
        if script_end <= ROOM && can_be_named { Ok(()) } else { Err(Cause::Full { room: ROOM }) }
    }

    /// Of the preamble, the two buffers, the pool, the script and its end.
    fn addresses(&self) -> [usize; 6] {
        let buffer = self.buffer_length * size_of::<Words>();
        let preamble = preamble().count() * size_of::<Words>();
        let mut address = 0;
        [self.bitmap_bytes, preamble, buffer, buffer, size_of_val(self.pool.items()), size_of_val(&self.script[..])]
            .map(|bytes| {
                address += bytes;
                address
            })
    }

    /// The bytes of the ADF file.
    pub fn finish(self) -> Vec<u8> {
        let addresses @ [.., pool, _, script_end] = self.addresses();
        let image_bytes = script_end.next_multiple_of(SECTOR_BYTES);
        let block = boot_block([image_bytes].into_iter().chain(addresses));

        let mut image = self.bitmap.unwrap_or_default();
        image.truncate(self.bitmap_bytes);
        image.extend(words(preamble().flatten()));
        image.resize(pool, 0);
        image.extend(words(self.pool.items().as_flattened().iter().copied().chain(self.script)));
        image.resize(image_bytes, 0);

        let mut disk = [&block[..], &image, &block].concat();
        disk.resize(DISK_BYTES, 0);
        disk
    }
}

/// The list that runs before each frame's own. It sets what our Amiga takes for granted.
fn preamble() -> impl Iterator<Item = Words> {
    const DISPLAY: [Words; 6] = [
        [0x08e, 0x2c81], // DIWSTRT and
        [0x090, 0x2cc1], // DIWSTOP: the standard window
        [0x104, 0x0000], // BPLCON2
        [0x106, 0x0c00], // BPLCON3,
        [0x10c, 0x0011], // BPLCON4 and
        [0x1fc, 0x0000], // FMODE: a later chip set behaves like the first
    ];
    const SPR0CTL: u16 = 0x142;
    const COPJMP2: u16 = 0x08a;
    let no_sprites = (0..8).map(|sprite| [SPR0CTL + 8 * sprite, 0]);
    let black = (0..32).map(|number| Instruction::Move(Register::color(ColorRegister::new(number)), 0).words());
    DISPLAY.into_iter().chain(no_sprites).chain(black).chain([[COPJMP2, 0]])
}

fn boot_block(numbers: impl Iterator<Item = usize>) -> Vec<u8> {
    let mut block: Vec<_> = BOOT_CODE.iter().copied().chain(longs(numbers)).collect();
    block.resize(BLOCK_BYTES, 0);
    // The ROM adds up the long words, with each carry added back in, and wants all bits set.
    let sum = block.as_chunks().0.iter().fold(0_u32, |sum, &long| {
        let (sum, carry) = sum.overflowing_add(u32::from_be_bytes(long));
        sum + u32::from(carry)
    });
    block[CHECKSUM].copy_from_slice(&(!sum).to_be_bytes());
    block
}
