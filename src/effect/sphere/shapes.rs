//! Which cell of which texture each pixel sees. Both shapes are a division by something like depth:
//!
//! ```text
//! ball   z = 8192 - x*x - y*y    across = 512 x / z    along = 512 y / z    color =      (across ^ along) & 3
//! floor  z = row - 64            across =   4 x / z    along =   512 / z    color = 8 + ((across & along) & 3)
//! ```
//!
//! Subtracting the frame's number from `along` rolls the ball and moves the floor.

use std::ops::Range;

use super::Options;
use crate::machine::{AtariSt, Model};
use crate::math::{Angle, Fixed};

pub const WIDTH: usize = AtariSt::WIDTH;
/// The column of the ball's center and of the vanishing point.
pub const MIDDLE: usize = WIDTH / 2;
/// The floor's first row.
pub const HORIZON: i32 = 68;
/// The row on which the floor would be infinitely far.
pub const VANISHING_ROW: i32 = 64;
/// The row of the ball's center.
pub const BALL_ROW: i32 = 106;
/// The ball's radius in rows.
pub const RADIUS: i32 = 64;
/// Columns that hold half of the widest ball.
pub const REACH: usize = 80;

/// `along` counts this many steps to a cell, so that a byte wraps with the texture.
const CELL: u32 = 64;
/// Cells in a quarter turn around an even ball.
const CELLS_TO_RIM: i64 = 6;

/// For sines in 512ths, the angle in steps of [`CELL`].
static ARCSINES: [u16; 513] = {
    let steps = CELLS_TO_RIM * CELL as i64;
    let mut table = [0; 513];
    let (mut sine, mut angle) = (0, 0);
    while sine < table.len() {
        if Angle::from_turns(Fixed::ratio(angle + 1, 4 * steps)).sin().narrow(9) < sine as i64 {
            angle += 1;
        } else {
            table[sine] = angle as u16;
            sine += 1;
        }
    }
    table
};

/// A row of the ball below its center, from [`REACH`] columns to the left. The rows above are mirror images.
#[derive(Clone, Copy)]
pub struct Chord {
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
pub struct Ball {
    chords: Vec<Chord>,
    /// The width of a pixel in 256ths of its height, as far as the ball cares.
    pub aspect: u32,
}

impl Ball {
    pub fn new(options: &Options) -> Self {
        let aspect = if options.round { Model::AtariSt.pixel_aspect().narrow(8) as u32 } else { 256 };
        let radius = 256 * RADIUS as u32;
        // A true sphere turns about the horizontal axis, so each column is a circle.
        let columns: [_; REACH] = std::array::from_fn(|column| {
            let x = (column as u32 * aspect).min(radius - 1);
            (ARCSINES[(512 * x / radius) as usize], (radius * radius - x * x).isqrt())
        });
        let chord = |y: u32| {
            let inside = |column: &u32| (column * aspect).pow(2) + (256 * y).pow(2) < radius * radius;
            let length = (0..REACH as u32).filter(inside).count();
            let mut chord = Chord { length, inside: [0; _], across: [0; _], along: [0; _] };
            chord.inside[REACH + 1 - length..REACH + length].fill(u8::MAX);
            for (column, &(latitude, circle)) in columns[..length].iter().enumerate() {
                let (across, along) = if options.even {
                    (u32::from(latitude) / CELL, ARCSINES[(512 * 256 * y / circle) as usize].into())
                } else {
                    let x = column as u32 * aspect;
                    let z = 8192 - ((x * x) >> 16) - y * y;
                    (2 * x / z, CELL * 512 * y / z)
                };
                chord.across[REACH - column] = mirrored(across as u8, options.even);
                chord.across[REACH + column] = across as u8;
                (chord.along[REACH - column], chord.along[REACH + column]) = (along as u8, along as u8);
            }
            chord
        };
        Self { chords: (0..RADIUS as u32).map(chord).collect(), aspect }
    }

    /// The ball's part of row `y`.
    pub fn chord(&self, y: i32) -> Option<&Chord> {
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
    /// Its color when each of the four cells along has come under it.
    pub colors: [[u8; WIDTH]; 4],
}

impl Row {
    pub fn new() -> Self {
        Self { y: 0, ball: 0..0, across: [0; _], along: [0; _], colors: [[0; _]; _] }
    }

    /// Works out the texture coordinates of row `y`.
    #[inline(always)]
    pub fn trace(&mut self, y: i32, ball: &Ball, even: bool) {
        (self.y, self.ball) = (y, 0..0);
        if y >= HORIZON {
            let z = (y - VANISHING_ROW) as u32;
            let cells_per_pixel = (4_u32 << 20).div_ceil(z);
            for (column, cell) in (0_u32..).zip(&mut self.across) {
                let right = ((column.abs_diff(MIDDLE as u32) * cells_per_pixel) >> 20) as u8;
                *cell = if column < MIDDLE as u32 { mirrored(right, even) } else { right };
            }
            self.along.fill((CELL * 512 / z) as u8);
        }
        if let Some(chord) = ball.chord(y) {
            self.ball = MIDDLE + 1 - chord.length..MIDDLE + chord.length;
            let last_step = if even { u8::MAX } else { CELL as u8 - 1 };
            overlay(&mut self.across, chord, |n| chord.across[n]);
            if y < BALL_ROW {
                overlay(&mut self.along, chord, |n| last_step.wrapping_sub(chord.along[n]));
            } else {
                overlay(&mut self.along, chord, |n| chord.along[n]);
            }
        }
    }

    /// Gives the cells the article's flat colors.
    #[inline(always)]
    pub fn paint(&mut self, ball: &Ball) {
        for (along, colors) in (0..).zip(&mut self.colors) {
            if self.y < HORIZON {
                colors.fill(4 + self.y.max(0) as u8 / 16);
            } else {
                colors.iter_mut().zip(&self.across).for_each(|(color, across)| *color = 8 + (across & along));
            }
            if let Some(chord) = ball.chord(self.y) {
                overlay(colors, chord, |n| (chord.across[n] ^ along) & 3);
            }
        }
    }
}

/// Writes `value(n)` for each column of `chord` that is inside the ball. Masking a fixed width keeps it in vectors.
#[inline(always)]
fn overlay(row: &mut [u8; WIDTH], chord: &Chord, value: impl Fn(usize) -> u8) {
    for (n, slot) in row[MIDDLE - REACH..MIDDLE + REACH].iter_mut().enumerate() {
        *slot = *slot & !chord.inside[n] | value(n) & chord.inside[n];
    }
}
