//! The copper-split chessboard of Ewing's 1987 intro for Unit A, after coppershade.org's "Origins of the First Effects".
//!
//! **The trick.** The bitmap is nothing but stripes that fan out from a vanishing point, in colors 1 and 2, and it never
//! changes. Seventeen times on the way down, the copper swaps what those two registers hold. The swaps stand at evenly
//! spaced depths, so a line is a large number divided by a depth, and counting the depths down moves hundreds of
//! squares.
//!
//! **The limit.** A 7 MHz 68000 cannot fill hires planes in a frame. It can do 17 divisions.
//!
//! The article does not give its constants or its bitmap; these are our reading. The sway, haze and gleam are ours.

use super::{Effect, Lesson, Trick};
use crate::machine::amiga::{Amiga, ColorRegister, FIRST_LINE, Mode, Planar, ROWS};
use crate::math::{Angle, Fixed, Time, m68k};
use crate::palette::{AmigaColor, Palettes};
use crate::settings;

/// Copper waits in the floor.
pub const SPLITS: usize = 17;
/// The bitmap's stripes meet in this row, and start in the other.
const VANISHING_ROW: i32 = 36;
const FIRST_ROW: usize = 72;

/// The article's constants, which turn depths into beam lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    /// The beam line of infinite depth.
    pub vanishing_line: u16,
    /// The large number that depths divide.
    pub scale: u32,
    /// The least depth of the nearest split.
    pub nearest: u16,
    /// Depth from one split to the next.
    pub square_depth: u16,
    /// Steps of travel across one square.
    pub steps_per_square: u16,
    /// Depth in one step.
    pub step_depth: u16,
}

impl Default for Perspective {
    /// The floor that fills a 640 x 256 screen.
    fn default() -> Self {
        Self {
            vanishing_line: 80,
            scale: 187_220,
            nearest: 851,
            square_depth: 256,
            steps_per_square: 64,
            step_depth: 4,
        }
    }
}

impl Perspective {
    /// How many squares have come into view after `travel` steps, and the steps left until the next does.
    pub fn advance(self, travel: Fixed) -> (i32, Fixed) {
        let square = Fixed::int(self.steps_per_square.into());
        let left = (-travel).modulo(square);
        (((travel + left) / square).round(), left)
    }

    /// The beam line of a split, counted from the nearest.
    pub fn line(self, steps_left: Fixed, split: usize) -> u16 {
        let nearest = self.nearest.wrapping_add((steps_left * i32::from(self.step_depth)).floor() as u16);
        let depth = nearest.wrapping_add(self.square_depth.wrapping_mul(split as u16));
        self.vanishing_line.wrapping_add(m68k::divu(self.scale, depth))
    }
}

/// COLOR01 and COLOR02 below a split, after `squares` have passed.
///
/// The article moves one entry along its table for each square, though a square uses two, so the colors of a longer
/// table slip backward over the floor. `flow` is the place in the table, in squares, when they should not.
pub fn split_colors(table: &[AmigaColor], squares: i32, split: usize, flow: Option<Fixed>) -> [AmigaColor; 2] {
    let entry = |entry: i64| table[entry.rem_euclid(table.len() as i64) as usize];
    let (squares, split) = (i64::from(squares), split as i64);
    let ([first, second], is_odd) = match flow {
        None => ([0, 1].map(|which| entry(squares + 2 * split + which)), split % 2 == 1),
        Some(flow) => {
            let pair = 2 * (squares + split + i64::from(flow.floor()));
            let blended = |which| entry(pair + which).mix(entry(pair + 2 + which), flow.fract());
            ([0, 1].map(blended), (squares + split) & 1 == 1)
        }
    };
    if is_odd { [first, second] } else { [second, first] }
}

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Steps forward; a square is 64.
        travel: [..],
        /// Squares to the right.
        sway: [..],
        /// How far the floor winds like a road, in squares.
        bend: [-2..=2],
        /// The floor's first row.
        horizon: [72..=256],
        /// The first row below the floor.
        bottom: [0..=256],
        /// Which of the palettes; fractions blend two.
        palette: [0..=64],
        /// 1 ties colors to their squares, so that only `flow` moves them.
        tied: [0..=1],
        /// Squares that tied colors have flowed toward us.
        flow: [..],
        /// How far the distance fades into the sky's color at the horizon.
        haze: [0..=1],
        /// Where a band of light lies, from 0 behind the horizon to 1 at our feet.
        gleam: [0..=1],
        /// 0 is black, 1 normal and 2 white.
        light: [0..=2],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Chessboard {
    perspective: Perspective,
    tables: Palettes<AmigaColor>,
    stripes: Planar,
    /// The floor ends where its nearest split can come to.
    rows: usize,
}

impl Chessboard {
    /// A floor whose squares take their colors, in pairs, from these tables.
    pub fn new(perspective: Perspective, tables: Palettes<AmigaColor>) -> Self {
        let rows = usize::from(perspective.line(Fixed::ZERO, 0)).clamp(FIRST_LINE + FIRST_ROW, FIRST_LINE + ROWS);
        let rows = rows - FIRST_LINE - FIRST_ROW;
        let stripe = |x: i32, y: usize| (3 * (2 * x - 639)).div_euclid(4 * below_vanishing_point(y));
        Self { perspective, tables, stripes: Planar::from_fn(rows, 2, |x, y| 1 + (stripe(x, y) & 1) as u8), rows }
    }
}

fn below_vanishing_point(y: usize) -> i32 {
    (FIRST_ROW + y) as i32 - VANISHING_ROW
}

impl Effect for Chessboard {
    type Machine = Amiga;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Copper chessboard",
        trick: "The floor is a still picture of stripes, in colors 1 and 2. At 17 lines the copper swaps those two \
                registers, which cuts the stripes into squares. Each line is a large number divided by a depth, so \
                counting the depths down moves the whole floor.",
        credit: "Ewing of Unit A, 1987, as retold on coppershade.org",
        without: "the still stripes that it really is",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            travel: time.frames(50) * 3,
            horizon: Fixed::int(FIRST_ROW as i32),
            bottom: Fixed::int(256),
            light: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let (squares, steps_left) = self.perspective.advance(settings.travel);
        let flow = (settings.tied >= Fixed::HALF).then_some(settings.flow);
        let colors_below = |squares, split| {
            let color = |which: usize| {
                self.tables.blend(settings.palette, |table| split_colors(table, squares, split, flow)[which])
            };
            [color(0), color(1)].map(|color| color.lit(settings.light))
        };
        let horizon = settings.horizon.round() as usize;
        let sky = amiga.background(horizon - 1);

        // Above the farthest split the registers still hold the nearest one's colors, from the frame before.
        let mut colors = colors_below(if trick == Trick::On { squares } else { 0 }, 0);
        let mut splits = (0..SPLITS).rev().map(|split| (split, self.perspective.line(steps_left, split))).peekable();
        for (y, row) in (horizon..settings.bottom.round() as usize).enumerate().take(self.rows) {
            amiga.take_row(row, Mode::HIRES_16);
            amiga.copy_row(row, &self.stripes, y);
            let mut shown = colors;
            if trick == Trick::On {
                while let Some((split, _)) =
                    splits.next_if(|&(_, line)| usize::from(line) <= FIRST_LINE + FIRST_ROW + y)
                {
                    colors = colors_below(squares, split);
                }
                shown = colors.map(|color| atmosphere(color, sky, y, settings));
                if slide(amiga, row, y, settings) {
                    shown.reverse();
                }
            }
            amiga.set_color(row, ColorRegister::new(1), shown[0]);
            amiga.set_color(row, ColorRegister::new(2), shown[1]);
        }
    }
}

/// Scrolls a row sideways in proportion to its nearness, and says whether its two colors must swap: a move of one
/// whole stripe is the same as a swap, so the hardware never has to scroll by more than half of one.
fn slide(amiga: &mut Amiga, row: usize, y: usize, settings: &Settings) -> bool {
    if (settings.sway, settings.bend) == (Fixed::ZERO, Fixed::ZERO) {
        return false;
    }
    let nearness = below_vanishing_point(y);
    let ahead = settings.travel / 64 + Fixed::ratio(731, nearness.into());
    let stripes = settings.bend * Angle::from_turns(ahead / 12).sin() - settings.sway;
    let pixels = (stripes - Fixed::int(stripes.round())) * nearness * 2 / 3;
    amiga.scroll_row(row, 2 * (pixels / 2).round());
    stripes.round() & 1 == 1
}

fn atmosphere(color: AmigaColor, sky: AmigaColor, y: usize, settings: &Settings) -> AmigaColor {
    let distance = Fixed::ONE - Fixed::ratio(y as i64, 80).clamp_unit();
    let from_gleam = Fixed::int(y as i32 + 24) - settings.gleam * settings.gleam * 232;
    let gleam = (Fixed::ONE - from_gleam.abs() / 24).clamp_unit();
    color.mix(sky, distance * distance * settings.haze).mix(AmigaColor::WHITE, gleam * gleam / 2)
}
