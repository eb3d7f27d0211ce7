//! What shares the chip memory. The custom chips reach no other, so all that they show, copy or play has to fit there.

use super::{Amiga, Instruction, Resolution, bitplanes};
use crate::machine::Breach;

/// The bytes of chip memory in an Amiga 500.
pub const CHIP_MEMORY: usize = 512 * 1024;

/// What chip memory holds besides the screen and the copper list.
#[derive(Debug, Default)]
pub(super) struct Ledger {
    sample_bytes: usize,
    /// What the stills take for the window, and what their margins add once the picture scrolls.
    still_bytes: usize,
    margin_bytes: usize,
    /// The address of the still that was counted last. A layer copies all its rows before the next layer begins.
    last_still: usize,
}

impl Ledger {
    /// Counts a still bitmap that a layer copies from, once for all of its rows.
    pub(super) fn hold_still<T>(&mut self, rows: &[T], resolution: Resolution) {
        if std::mem::replace(&mut self.last_still, rows.as_ptr().addr()) != self.last_still {
            self.still_bytes += rows.len() * resolution.width() / 8;
            self.margin_bytes += rows.len() * 2 * bitplanes::MARGIN_BYTES;
        }
    }
}

impl Amiga {
    /// Sets chip memory aside for the music's samples.
    pub fn hold_samples(&mut self, bytes: usize) {
        self.ledger.sample_bytes = bytes;
    }

    /// How much of [`chip_memory`](Self::chip_memory) is in the bitplanes that this frame shows.
    pub(crate) fn bitplane_bytes(&self) -> usize {
        bitplanes::plane_address(self.needs.iter().map(|row| row.mode.planes).max().unwrap_or(0))
    }

    pub(super) fn check_memory(&self) -> Result<(), Breach> {
        let scrolls = self.needs.iter().any(|row| row.scroll.is_some());
        let still_bytes = self.ledger.still_bytes + if scrolls { self.ledger.margin_bytes } else { 0 };
        // One more instruction marks the end of the list.
        let list_bytes = (self.copper_list.len() + 1) * size_of_val(&Instruction::WAIT_FOR_WRAP.words());
        let bytes = [self.ledger.sample_bytes, self.bitplane_bytes(), still_bytes, list_bytes];
        if bytes.iter().sum::<usize>() <= CHIP_MEMORY {
            return Ok(());
        }
        let [samples, planes, stills, list] = bytes.map(|bytes| bytes.div_ceil(1024));
        Err(Breach(format!(
            "{samples} kB of samples, {planes} of bitplanes, {stills} of still bitmaps and {list} of copper list \
             outgrow the {} kB of chip memory",
            CHIP_MEMORY / 1024
        )))
    }
}
