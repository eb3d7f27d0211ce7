//! The routine of the original 256-byte intro, and nothing that a show adds. Both shapes are a division by something
//! like depth:
//!
//! ```text
//! ball   z = 8192 - x*x - y*y    across = 512 x / z    along = 512 y / z    color =      (across ^ along) & 3
//! floor  z = row - 64            across =   4 x / z    along =   512 / z    color = 8 + ((across & along) & 3)
//! sky                                                                       color = 4 + row / 16
//! ```
//!
//! `across` and `along` are the cell of a texture that a pixel sees. Subtracting the frame's number from `along` rolls
//! the ball and moves the floor. Its write-up leaves some constants out, so the picture is our reading of it.

use crate::effect::ball::{self, CELL};
use crate::palette::StColor;

/// The floor's first row.
pub const HORIZON: i32 = 68;
/// The row on which the floor would be infinitely far.
pub const VANISHING_ROW: i32 = 64;
/// The row of the ball's center.
pub const BALL_ROW: i32 = 106;
/// The ball's radius in rows.
pub const RADIUS: i32 = 64;
/// Places across the ball count this many steps to a row's height, because a pixel need not be as wide as that.
pub const SUBPIXELS: u32 = 256;

/// The ball's `z` at its center. It falls to half of that at the rim, where the cells therefore crowd together.
pub const BALL_BULGE: u32 = 2 * (RADIUS * RADIUS) as u32;
/// What `z` divides. For the floor it is the distance, in cells, of the row below the vanishing one.
pub const SCALE: u32 = 512;
/// A cell of the floor is a pixel wider for every so many rows that it is nearer.
pub const FLOOR_SPREAD: u32 = 4;

const FIRST_SKY_REGISTER: u8 = 4;
const FIRST_FLOOR_REGISTER: u8 = 8;
/// The rows in each band of the sky.
const SKY_BAND: u8 = 16;

/// The cell across, and the place along in steps of [`CELL`], at `x` subpixels right of the center and `y` rows below.
#[inline(always)]
pub fn on_ball(x: u32, y: u32) -> (u32, u32) {
    divided(x, y, BALL_BULGE - x * x / SUBPIXELS.pow(2) - y * y)
}

/// The same for any `z`.
#[inline(always)]
pub fn divided(x: u32, y: u32, z: u32) -> (u32, u32) {
    (SCALE / SUBPIXELS * x / z, CELL * SCALE * y / z)
}

/// For a row of the floor, what gives the cell at some pixels from the middle.
#[inline(always)]
pub fn across_floor(row: i32) -> impl Fn(u32) -> u8 {
    // A row has one `z`. With this many fraction bits, multiplying by its reciprocal equals dividing at every pixel.
    const BITS: u32 = 20;
    let cells_per_pixel = (FLOOR_SPREAD << BITS).div_ceil((row - VANISHING_ROW) as u32);
    move |x| ((x * cells_per_pixel) >> BITS) as u8
}

/// The place along the floor that a row sees, in steps of [`CELL`].
pub fn along_floor(row: i32) -> u8 {
    (CELL * SCALE / (row - VANISHING_ROW) as u32) as u8
}

#[inline(always)]
pub fn ball_color(across: u8, along: u8) -> u8 {
    ball::tone(across, along)
}

#[inline(always)]
pub fn floor_color(across: u8, along: u8) -> u8 {
    FIRST_FLOOR_REGISTER + (across & along & 3)
}

pub fn sky_color(row: i32) -> u8 {
    FIRST_SKY_REGISTER + row.max(0) as u8 / SKY_BAND
}

/// The whole palette is one number added to itself until it carries. That happens to give ramps of four.
pub fn palette() -> [StColor; 16] {
    const STEP: u16 = 0x1209;
    let mut words = std::iter::successors(Some(0_u16), |word| word.checked_add(STEP));
    std::array::from_fn(|_| StColor::new(words.next().unwrap_or(0).into()))
}
