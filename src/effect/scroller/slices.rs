//! The big font, cut and packed to fit beside the screen.
//!
//! Letters are cut into slices one cell wide, and equal slices are kept once, as in the original. Most lines of a slice
//! are the same as the line above, so we keep only those that differ, and a bit for each line to say which.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::COLUMNS;
use crate::art::Bitmap;
use crate::machine::vic20::{CELL_PAIRS, CELL_WIDTH, Cell, TextBytes};
use crate::math::Fixed;

/// The height of the font.
pub(super) const FONT_LINES: usize = 32;

/// One cell's width of a letter: a byte of four pairs for each line.
pub(super) type Slice = [u8; FONT_LINES];

/// A slice as the machine keeps it.
#[derive(Debug)]
struct Packed {
    /// Bit y is set if line y differs from the one above.
    changes: u32,
    /// Those lines, after the first.
    lines: Vec<u8>,
}

impl Packed {
    fn new(slice: &Slice) -> Self {
        let changed = || (1..FONT_LINES).filter(|&y| slice[y] != slice[y - 1]);
        Self {
            changes: changed().map(|y| 1 << y).sum(),
            lines: [0].into_iter().chain(changed()).map(|y| slice[y]).collect(),
        }
    }

    fn unpack(&self) -> Slice {
        let mut kept = 0;
        std::array::from_fn(|y| {
            kept += (self.changes >> y & 1) as usize;
            self.lines[kept]
        })
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.changes) + self.lines.len()
    }
}

/// A text as columns, each of which points at a slice.
#[derive(Debug)]
pub(super) struct SlicedText {
    /// The first is empty.
    slices: Vec<Packed>,
    /// They start with a screen of empty ones.
    columns: Vec<u16>,
    bytes: TextBytes,
}

impl SlicedText {
    /// Slices these glyphs, and gives each of their inks a pair.
    pub(super) fn new(glyphs: &[Arc<Bitmap>], pair_of_ink: [u8; 4]) -> Self {
        let empty = [Cell::pairs(|_| pair_of_ink[0]); FONT_LINES];
        let (mut slices, mut known) = (vec![Packed::new(&empty)], HashMap::from([(empty, 0)]));
        let mut columns = vec![0; COLUMNS - 1];
        let (mut letters, mut spellings) = (0, HashSet::new());
        for glyph in glyphs {
            let first = columns.len();
            for left in (0..glyph.width()).step_by(CELL_PAIRS) {
                let slice = std::array::from_fn(|y| Cell::pairs(|x| pair_of_ink[usize::from(glyph.get(left + x, y))]));
                columns.push(*known.entry(slice).or_insert_with(|| {
                    slices.push(Packed::new(&slice));
                    slices.len() as u16 - 1
                }));
            }
            letters += 1;
            spellings.insert(columns[first..].to_vec());
        }
        // The font is its slices, and a table of the slices that each letter is spelled with.
        let sizes: Vec<_> = slices.iter().map(Packed::bytes).collect();
        let font = sizes.iter().sum::<usize>() + spellings.iter().map(Vec::len).sum::<usize>();
        // A slice that is on the screen twice is needed once.
        let (mut shown, mut bytes, mut on_screen) = (vec![0_u8; slices.len()], 0, 0);
        for (place, &slice) in columns.iter().enumerate() {
            if let Some(gone) = place.checked_sub(COLUMNS + 1).map(|place| usize::from(columns[place])) {
                shown[gone] -= 1;
                bytes -= if shown[gone] == 0 { sizes[gone] } else { 0 };
            }
            bytes += if shown[usize::from(slice)] == 0 { sizes[usize::from(slice)] } else { 0 };
            shown[usize::from(slice)] += 1;
            on_screen = on_screen.max(bytes);
        }
        Self { slices, columns, bytes: TextBytes { font, letters, on_screen } }
    }

    /// What it takes of the machine's memory.
    pub(super) fn bytes(&self) -> TextBytes {
        self.bytes
    }

    /// The travel at which the last letter has left.
    pub(super) fn run(&self) -> Fixed {
        Fixed::int((CELL_WIDTH * self.columns.len()) as i32)
    }

    /// The slice of one of the text's columns.
    pub(super) fn slice(&self, column: usize) -> Slice {
        self.slices[self.columns.get(column).map_or(0, |&slice| slice.into())].unpack()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn packing_loses_nothing_and_keeps_each_run_once(slice in proptest::array::uniform32(0_u8..3)) {
            let packed = Packed::new(&slice);
            prop_assert_eq!(packed.unpack(), slice);
            prop_assert_eq!(packed.bytes(), 4 + slice.chunk_by(u8::eq).count());
        }
    }
}
