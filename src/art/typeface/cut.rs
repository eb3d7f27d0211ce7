//! Fits a letter of any font into a scroller's cell.

use std::ops::Range;

use glam::IVec2;

use super::letter::{CAPITAL, Letter, blur, inked};
use crate::art::outline::SUBPIXELS;
use crate::art::{Bitmap, fonts};
use crate::machine::vic20::{CELL_PAIRS, CELL_WIDTH};
use crate::math::Fixed;

/// The shape and shading that a kind of scroller needs of its glyphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cut {
    /// Like [`fonts::scroll`].
    Scroll,
    /// Like [`fonts::dycp`], but with twice the rows, and two cells wide for a square letter.
    Dycp,
    /// Like [`fonts::big`], but any number of cells wide.
    Big,
}

/// Where in a cell the letters go.
struct Grid {
    /// The rows that may have ink.
    rows: Range<i32>,
    /// The rows of a capital.
    capital: Range<i32>,
    /// Pixels across for the length of one row.
    stretch: Fixed,
}

/// Where a letter goes across its glyph.
struct Columns {
    glyph: i32,
    ink: Range<i32>,
}

impl Cut {
    pub(super) fn rows(self) -> usize {
        match self {
            Self::Scroll => fonts::scroll().height(),
            Self::Dycp => 2 * fonts::dycp().height(),
            Self::Big => fonts::big().height(),
        }
    }

    pub(super) fn glyph(self, letter: &Letter) -> Bitmap {
        let Columns { glyph, ink } = self.columns(letter);
        let shape = if letter.is_blank() { Bitmap::default() } else { self.crispest(letter, ink.len()) };
        let shape =
            Bitmap::from_fn(glyph as usize, self.rows(), |x, y| shape.get(x.wrapping_sub(ink.start as usize), y));
        match self {
            Self::Scroll => fonts::outlined(&shape),
            Self::Dycp => shape,
            Self::Big => top_lit(&shape),
        }
    }

    fn grid(self) -> Grid {
        match self {
            Self::Scroll => Grid { rows: 1..22, capital: 4..18, stretch: Fixed::int(2) },
            Self::Dycp => Grid { rows: 0..18, capital: 1..14, stretch: Fixed::ratio(3, 4) },
            Self::Big => Grid { rows: 1..32, capital: 4..26, stretch: Fixed::ratio(3, 4) },
        }
    }

    fn columns(self, letter: &Letter) -> Columns {
        /// The scroll font's outline takes a pixel on each side, and its shadow one more.
        const RIM: i32 = 3;
        /// The most cells in a big letter.
        const MOST_CELLS: i32 = 6;
        let Grid { capital, stretch, .. } = self.grid();
        let pixels = |units: i32| (stretch * units * capital.len() as i32 / CAPITAL).round();
        let (width, advance) = (pixels(letter.max.x - letter.min.x).max(1), pixels(letter.advance));
        // A cell's last column parts a letter from the next.
        let centered = |glyph: i32| {
            let width = (width * 9 / 8).min(glyph - 1);
            Columns { glyph, ink: (glyph - 1 - width) / 2..(glyph - 1 - width) / 2 + width }
        };
        match self {
            Self::Scroll => {
                let glyph = advance.max(width + RIM);
                let left = pixels(letter.min.x).clamp(1, glyph - width - (RIM - 1));
                Columns { glyph, ink: left..left + width }
            }
            Self::Dycp => centered(CELL_WIDTH as i32 * if letter.is_square { 2 } else { 1 }),
            Self::Big => {
                let wanted = if letter.is_blank() || letter.is_square { advance } else { width + 1 };
                centered(((wanted + 2) / CELL_PAIRS as i32).clamp(1, MOST_CELLS) * CELL_PAIRS as i32)
            }
        }
    }

    /// The letter in that many columns. Its sides are tried in steps of a quarter pixel, for the place at which its
    /// stems fall best on the grid.
    fn crispest(self, letter: &Letter, columns: usize) -> Bitmap {
        const STEP: usize = SUBPIXELS as usize / 4;
        let Grid { rows, capital, .. } = self.grid();
        // An accent or a tail that the cell has no room for squeezes its side of the baseline.
        let squeezed =
            |room: i32, reach: i32| (capital.len() as i32 * CAPITAL).min(room * CAPITAL * CAPITAL / reach.max(1));
        let above = squeezed(capital.end - rows.start, CAPITAL - letter.min.y);
        let below = squeezed(rows.end - capital.end, letter.max.y - CAPITAL);
        let row_of = |y: i32| {
            let scale = if y < CAPITAL { above } else { below };
            capital.end * SUBPIXELS + (y - CAPITAL) * scale / CAPITAL * SUBPIXELS / CAPITAL
        };
        let slack = SUBPIXELS.min(columns as i32 * SUBPIXELS / 4);
        let margins =
            (0..=slack).step_by(STEP).flat_map(|left| (0..=slack - left).step_by(STEP).map(move |right| (left, right)));
        let tries = margins.map(|(left, right)| {
            let width = columns as i32 * SUBPIXELS - left - right;
            let column_of = |x: i32| left + (x - letter.min.x) * width / (letter.max.x - letter.min.x);
            letter.coverage(columns, rows.end as usize, |at| IVec2::new(column_of(at.x), row_of(at.y)))
        });
        inked(&tries.min_by_key(blur).unwrap_or_default())
    }
}

/// Lights the top of each thick stroke. The dark side of the built-in big font would leave nothing of a thin one.
fn top_lit(shape: &Bitmap) -> Bitmap {
    Bitmap::from_fn(shape.width(), shape.height(), |x, y| {
        match [y.wrapping_sub(1), y, y + 1, y + 2].map(|y| shape.get(x, y)) {
            [_, 0, ..] => 0,
            [0, 1, 1, 1] => fonts::HIGHLIGHT,
            _ => fonts::FACE,
        }
    })
}
