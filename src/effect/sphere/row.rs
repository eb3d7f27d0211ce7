//! Which cell of which texture each pixel of a row sees, worked out once for all the frames of the loop.

use std::ops::Range;

use super::Options;
use super::original::{self, BALL_ROW, HORIZON, RADIUS, SUBPIXELS};
use crate::effect::ball::{CELL, FULL_SINE, arcsine};
use crate::machine::{AtariSt, Model};

pub const WIDTH: usize = AtariSt::WIDTH;
/// The column of the ball's center and of the vanishing point.
pub const MIDDLE: usize = WIDTH / 2;
/// Both textures repeat after this many cells.
pub const CELLS: usize = 4;
/// Columns that hold half of the widest ball.
const REACH: usize = 80;

/// A row of the ball below its center, from [`REACH`] columns to the left. The rows above are mirror images.
#[derive(Clone, Copy)]
pub struct DiscChord {
    /// How many columns are inside the ball, counted from the middle one.
    pub length: usize,
    /// All ones in those columns.
    inside: [u8; 2 * REACH],
    across: [u8; 2 * REACH],
    along: [u8; 2 * REACH],
}

/// The cell as far to the left. The 68000 divides toward zero, which gives cell 0 to both sides of the middle.
fn mirrored(cell: u8, even: bool) -> u8 {
    if even { !cell } else { cell.wrapping_neg() }
}

/// The ball's texture coordinates.
pub struct Disc {
    chords: Vec<DiscChord>,
    even: bool,
    /// The width of a pixel in [`SUBPIXELS`], as far as the ball cares.
    pub pixel_width: u32,
}

impl Disc {
    /// Unless its cells are to be even, they are laid out by `on_ball`, such as [`original::on_ball`].
    pub fn new(options: &Options, on_ball: impl Fn(u32, u32) -> (u32, u32)) -> Self {
        let narrow = (Model::AtariSt.pixel_aspect() * SUBPIXELS as i32).floor() as u32;
        let (pixel_width, radius) = (if options.round { narrow } else { SUBPIXELS }, SUBPIXELS * RADIUS as u32);
        // On the true sphere of an even ball, each column has one cell across, and is half a circle of its own radius.
        let columns: [_; REACH] = std::array::from_fn(|column| {
            let x = (column as u32 * pixel_width).min(radius - 1);
            (u32::from(arcsine(FULL_SINE * x / radius)) / CELL, (radius * radius - x * x).isqrt())
        });
        let chord = |y: u32| {
            let inside = |column: &u32| (column * pixel_width).pow(2) + (SUBPIXELS * y).pow(2) < radius * radius;
            let length = (0..REACH as u32).filter(inside).count();
            let mut chord = DiscChord { length, inside: [0; _], across: [0; _], along: [0; _] };
            chord.inside[REACH + 1 - length..REACH + length].fill(u8::MAX);
            for (column, &(even_across, column_radius)) in columns[..length].iter().enumerate() {
                let (across, along) = if options.even {
                    (even_across, arcsine(FULL_SINE * SUBPIXELS * y / column_radius).into())
                } else {
                    on_ball(column as u32 * pixel_width, y)
                };
                chord.across[REACH - column] = mirrored(across as u8, options.even);
                chord.across[REACH + column] = across as u8;
                (chord.along[REACH - column], chord.along[REACH + column]) = (along as u8, along as u8);
            }
            chord
        };
        Self { chords: (0..RADIUS as u32).map(chord).collect(), even: options.even, pixel_width }
    }

    /// The ball's part of row `y`.
    pub fn chord(&self, y: i32) -> Option<&DiscChord> {
        self.chords.get(y.abs_diff(BALL_ROW) as usize)
    }
}

/// One row of the picture, for all frames at once.
pub struct Row {
    /// Its number, with the camera at rest.
    pub y: i32,
    /// The columns that the ball covers.
    pub ball: Range<usize>,
    /// Each pixel's cell across the way of the ball. Only the low two bits count.
    pub across: [u8; WIDTH],
    /// Its place along that way in the first frame: the cell in the top two bits, and below them how far into it.
    pub along: [u8; WIDTH],
    /// Its color when each of the cells along has come under it.
    pub colors: [[u8; WIDTH]; CELLS],
}

impl Row {
    pub fn new() -> Self {
        Self { y: 0, ball: 0..0, across: [0; _], along: [0; _], colors: [[0; _]; _] }
    }

    /// Starts on row `y`, with the texture coordinates of its floor if it has any.
    #[inline(always)]
    pub fn trace_floor(&mut self, y: i32, even: bool) {
        (self.y, self.ball) = (y, 0..0);
        if y >= HORIZON {
            let across = original::across_floor(y);
            for (column, cell) in (0_u32..).zip(&mut self.across) {
                let right = across(column.abs_diff(MIDDLE as u32));
                *cell = if column < MIDDLE as u32 { mirrored(right, even) } else { right };
            }
            self.along.fill(original::along_floor(y));
        }
    }

    /// Puts the ball's texture coordinates over them.
    #[inline(always)]
    pub fn trace_ball(&mut self, disc: &Disc) {
        let Some(chord) = disc.chord(self.y) else { return };
        self.ball = MIDDLE + 1 - chord.length..MIDDLE + chord.length;
        overlay(&mut self.across, chord, |n| chord.across[n]);
        if self.y < BALL_ROW {
            // Upward, the steps count down from the last one of the mirrored cell 0.
            let last_step = mirrored(0, disc.even).wrapping_mul(CELL as u8) + (CELL as u8 - 1);
            overlay(&mut self.along, chord, |n| last_step.wrapping_sub(chord.along[n]));
        } else {
            overlay(&mut self.along, chord, |n| chord.along[n]);
        }
    }

    /// Gives the cells the original's flat colors.
    #[inline(always)]
    pub fn paint_flat(&mut self, disc: &Disc) {
        for (along, colors) in (0..).zip(&mut self.colors) {
            if self.y < HORIZON {
                colors.fill(original::sky_color(self.y));
            } else {
                *colors = self.across.map(|across| original::floor_color(across, along));
            }
            if let Some(chord) = disc.chord(self.y) {
                overlay(colors, chord, |n| original::ball_color(chord.across[n], along));
            }
        }
    }
}

/// Writes `value(n)` for each column of `chord` that is inside the ball. Masking a fixed width keeps it in vectors.
#[inline(always)]
fn overlay(row: &mut [u8; WIDTH], chord: &DiscChord, value: impl Fn(usize) -> u8) {
    for (n, slot) in row[MIDDLE - REACH..MIDDLE + REACH].iter_mut().enumerate() {
        *slot = *slot & !chord.inside[n] | value(n) & chord.inside[n];
    }
}
