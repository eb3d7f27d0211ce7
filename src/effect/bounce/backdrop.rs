//! The sphere's sky and floor, kept as rows. The sky has one picture, and the floor one for each of its four cells.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::{DARK, GLOSS};
use crate::effect::ball::CELL;
use crate::effect::sphere::ladder::{self, RUNG, Thresholds};
use crate::effect::sphere::original::{self, HORIZON};
use crate::effect::sphere::precalc_lines;
use crate::effect::sphere::row::{CELLS, Row};
use crate::effect::sphere::scenery::{self, Scenery};
use crate::machine::AtariSt;
use crate::machine::atari_st::{FrameBank, Group};
use crate::math::{Fixed, bayer, scatter, simd};
use crate::palette::StColor;

/// The sky's bank and the floor's.
const SKY_BANK: usize = 0;
pub const FLOOR_BANK: usize = 1;
pub const BANKS: usize = 2;
/// The first row that the camera can see, and the one after the last.
const TOP: i32 = -60;
const BOTTOM: i32 = AtariSt::HEIGHT as i32 + 20;

/// The registers of the sky and of the floor, from the shadow's that they fade into to the haze's.
const SKY_RAMP: [u8; 5] = [DARK, 4, 5, 6, 7];
const FLOOR_RAMP: [u8; 6] = [DARK, 8, 9, 10, 11, 7];
/// The sky's darkest register, which the ball borrows for its own shade.
pub const ZENITH: u8 = SKY_RAMP[1];
/// The register of the haze on the horizon.
pub const HAZE: u8 = SKY_RAMP[4];
/// The registers of the glow around an unfinished picture, each with the rows from the horizon at which it is pure.
const GLOW: [(u8, i32); 6] = [(GLOSS, 0), (HAZE, 7), (SKY_RAMP[3], 28), (SKY_RAMP[2], 58), (ZENITH, 100), (DARK, 170)];
/// Stars stand above this row, where the sunset has faded.
const STARS_END: i32 = 8;

pub fn precalculate() -> [FrameBank; BANKS] {
    let (scenery, thresholds, mut row) = (Scenery::new(), Thresholds::new(), Row::new());
    [(TOP..HORIZON, 1), (HORIZON..BOTTOM, CELLS)].map(|(rows, looks)| {
        let mut bank = FrameBank::new(looks, AtariSt::WIDTH, rows.len());
        for (line, y) in rows.enumerate() {
            row.trace_floor(y, true);
            if y < HORIZON {
                scenery.paint_sky(&mut row, thresholds.of_row(y));
            } else {
                scenery::paint_floor(&mut row, &[RUNG; AtariSt::WIDTH], thresholds.of_row(y));
            }
            dispatch!(simd::level(), simd => {
                ladder::name_registers(simd, &mut row);
                add_star(&mut row);
                for (look, colors) in row.colors[..looks].iter().enumerate() {
                    Group::fill_row(bank.row_mut(look, line), |block| u8x64::load_array(simd, colors.as_chunks().0[block]));
                }
            });
        }
        bank
    })
}

/// Gives a row of the high sky one star, in any of the three lighter colors of the sky.
fn add_star(row: &mut Row) {
    if row.y < STARS_END {
        let luck = scatter(row.y as u32) as usize;
        row.colors[0][luck % AtariSt::WIDTH] = SKY_RAMP[2 + luck / AtariSt::WIDTH % 3];
    }
}

/// Copies each row of the screen from the sky, or from the look of the floor that has come under it after `travel`.
pub fn draw(st: &mut AtariSt, memory: &[FrameBank], camera: i32, travel: Fixed) {
    let (sky, floor) = (&memory[SKY_BANK], &memory[FLOOR_BANK]);
    for (line, y) in (camera..).take(AtariSt::HEIGHT).enumerate() {
        if y < HORIZON {
            st.copy_row(line, sky.row(0, (y - TOP) as usize));
        } else {
            st.copy_row(line, floor.row(floor_look(y, travel), (y - HORIZON) as usize));
        }
    }
}

/// The cell that lies under row `y` of the floor.
pub fn floor_look(y: i32, travel: Fixed) -> usize {
    (original::along_floor(y).wrapping_sub(travel.narrow(CELL.ilog2()) as u8) / CELL as u8).into()
}

/// Draws the two lines of the precalculation, and outside them a glow that falls off from the horizon.
pub fn cover_unfinished(st: &mut AtariSt, camera: i32, precalc: Fixed) {
    let horizon = HORIZON - camera;
    let [upper, lower] = precalc_lines(horizon, precalc);
    for y in (0..AtariSt::HEIGHT as i32).filter(|&y| y <= upper || y >= lower) {
        let level = if y == upper || y == lower { 0 } else { glow_level((y - horizon).abs()) };
        let dither: [_; 8] =
            std::array::from_fn(|x| GLOW[usize::from(ladder::rung(level + i16::from(bayer(x, y as usize))))].0);
        st.set_row(y as usize, &std::array::from_fn(|x| dither[x % dither.len()]));
    }
}

/// How far down [`GLOW`] a row is, so many from the horizon, in 64ths of an entry.
fn glow_level(rows: i32) -> i16 {
    let passed = |from: i32, to: i32| (i32::from(RUNG) * (rows - from) / (to - from)).clamp(0, RUNG.into()) as i16;
    GLOW.windows(2).map(|pair| passed(pair[0].1, pair[1].1)).sum()
}

/// Gives each register of sky and floor the color of another on its ramp. So a flash or a fade shows only colors that
/// were chosen, where rounding each of three bits by itself would tint the shadows.
pub fn lit(palette: [StColor; 16], light: Fixed) -> [StColor; 16] {
    /// The registers that each ramp has to itself, after the shadow's.
    const OWN: usize = 4;
    let mut lit = palette;
    for ramp in [&SKY_RAMP[..], &FLOOR_RAMP] {
        for place in 1..=OWN {
            // Brighter registers go up sooner and down later, so the ramp moves a register at a time.
            let head_start = Fixed::ratio(2 * place as i64 - 1, 2 * OWN as i64);
            let steps = ((light - Fixed::ONE) * OWN as i32 + head_start).floor();
            lit[usize::from(ramp[place])] =
                palette[usize::from(ramp[place.saturating_add_signed(steps as isize).min(ramp.len() - 1)])];
        }
    }
    // A flash must not fog the ball's shade.
    if light > Fixed::ONE {
        lit[usize::from(ZENITH)] = palette[usize::from(ZENITH)];
    }
    lit
}
