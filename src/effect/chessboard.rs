//! The copper-split chessboard of Ewing's 1987 intro for Unit A, after coppershade.org's "Origins of the First Effects".
//!
//! **The trick.** The bitmap is nothing but stripes that fan out from a vanishing point, in colors 1 and 2, and it never
//! changes. Seventeen times on the way down, the copper swaps what those two registers hold. The swaps stand at evenly
//! spaced depths, so a line is a large number divided by a depth, and counting the depths down moves hundreds of
//! squares.
//!
//! **The limit.** A 7 MHz 68000 cannot fill hires planes in a frame. It can do 17 divisions.
//!
//! That account gives neither the constants nor the bitmap, so these are our reading. The sway, the bend, the haze and
//! the gleam are ours.

pub(super) mod formula;
mod lesson;
mod side_view;

use std::ops::Range;

use super::{Dial, Effect, Extent, Formula, Lesson, Step, Trick};
use crate::machine::amiga::{Amiga, ColorRegister, FIRST_LINE, Mode, Planar, ROWS, Resolution};
use crate::math::{Angle, Fixed, Time, m68k};
use crate::palette::{AmigaColor, Palettes};
use crate::settings;

/// Copper waits in the floor.
pub const SPLITS: usize = 17;
/// The bitmap's stripes meet in this row, and start in the other.
const VANISHING_ROW: i32 = 36;
const FIRST_ROW: usize = 72;
/// A row's nearness is how far it lies below the vanishing point. This is that of the first.
pub(super) const FIRST_NEARNESS: i32 = FIRST_ROW as i32 - VANISHING_ROW;
/// A stripe's width in hires pixels, over its nearness.
const STRIPE_WIDTH: [i32; 2] = [2, 3];
/// Steps of travel across one square.
pub(super) const SQUARE_STEPS: i32 = 64;
/// The squares between the eye and a row, times its nearness.
pub(super) const SQUARE_DEPTH: Fixed = Fixed::int(731);

/// The original's constants, which turn depths into beam lines.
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
            steps_per_square: SQUARE_STEPS as u16,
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

    /// The depth of a split, counted from the nearest.
    fn depth(self, steps_left: Fixed, split: usize) -> u16 {
        let nearest = self.nearest.wrapping_add((steps_left * i32::from(self.step_depth)).floor() as u16);
        nearest.wrapping_add(self.square_depth.wrapping_mul(split as u16))
    }

    /// Its beam line.
    pub fn line(self, steps_left: Fixed, split: usize) -> u16 {
        self.vanishing_line.wrapping_add(m68k::divu(self.scale, self.depth(steps_left, split)))
    }

    /// For each of the floor's rows, from the top, the split whose colors it shows. There is none above the farthest.
    pub(super) fn splits_by_row(self, steps_left: Fixed) -> impl Iterator<Item = Option<usize>> {
        let mut splits = (0..SPLITS).rev().map(move |split| (split, self.line(steps_left, split))).peekable();
        let mut latest = None;
        (FIRST_LINE + FIRST_ROW..).map(move |beam| {
            while let Some((split, _)) = splits.next_if(|&(_, line)| usize::from(line) <= beam) {
                latest = Some(split);
            }
            latest
        })
    }
}

/// COLOR01 and COLOR02 below a split, after `squares` have passed.
///
/// The original moves one entry along its table for each square, though a square uses two, so the colors of a longer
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
        /// The row from which the copper leaves the stripes as they are.
        copper: [0..=256],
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

impl Settings {
    /// Whether the copper swaps and scrolls on a row.
    fn has_copper(&self, row: usize, trick: Trick) -> bool {
        trick == Trick::On && row < self.copper.round() as usize
    }

    /// How many stripes to the right a row lies, unless the floor is straight and nothing scrolls.
    fn stripes_aside(&self, nearness: i32) -> Option<Fixed> {
        let is_straight = (self.sway, self.bend) == (Fixed::ZERO, Fixed::ZERO);
        (!is_straight).then(|| winding(self.travel, nearness, self.bend) - self.sway)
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
        Self { perspective, tables, stripes: stripes(FIRST_NEARNESS..FIRST_NEARNESS + rows as i32), rows }
    }

    /// The rows of the screen that the floor covers.
    fn rows(&self, settings: &Settings) -> Range<usize> {
        let horizon = settings.horizon.round() as usize;
        horizon..(settings.bottom.round() as usize).min(horizon + self.rows)
    }

    /// COLOR01 and COLOR02 below a split, after `squares` have passed.
    fn colors_below(&self, settings: &Settings, squares: i32, split: usize) -> [AmigaColor; 2] {
        let flow = (settings.tied >= Fixed::HALF).then_some(settings.flow);
        [0, 1].map(|which| {
            let color = self.tables.blend(settings.palette, |table| split_colors(table, squares, split, flow)[which]);
            color.lit(settings.light)
        })
    }
}

/// The stripe that a hires pixel lies in, counted from the middle of the screen.
fn stripe(x: i32, nearness: i32) -> i32 {
    let half_pixels_from_middle = 2 * x + 1 - Resolution::Hires.width() as i32;
    (STRIPE_WIDTH[1] * half_pixels_from_middle).div_euclid(2 * STRIPE_WIDTH[0] * nearness)
}

/// Whether that stripe has color 2.
pub(super) fn is_odd_stripe(x: i32, nearness: i32) -> bool {
    stripe(x, nearness) & 1 == 1
}

/// The bitmap: a row of stripes for each nearness.
pub(super) fn stripes(nearness: Range<i32>) -> Planar {
    Planar::from_fn(nearness.len(), 2, |x, y| 1 + u8::from(is_odd_stripe(x, nearness.start + y as i32)))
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

    const STEERING: Option<[Dial; 2]> = Some([Dial::new("sway", -4, 4), Dial::new("bend", -2, 2)]);

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            travel: time.frames(50) * 3,
            horizon: Fixed::int(FIRST_ROW as i32),
            bottom: Fixed::int(ROWS as i32),
            copper: Fixed::int(ROWS as i32),
            light: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let (squares, steps_left) = self.perspective.advance(settings.travel);
        let rows = self.rows(settings);
        let sky = amiga.background(rows.start - 1);

        // Above the farthest split the registers still hold the nearest one's colors, from the frame before.
        let bare = self.colors_below(settings, 0, 0);
        let (mut last_split, mut colors) = (None, self.colors_below(settings, squares, 0));
        for ((y, row), split) in rows.enumerate().zip(self.perspective.splits_by_row(steps_left)) {
            amiga.take_row(row, Mode::HIRES_16);
            amiga.copy_row(row, &self.stripes, y);
            if let Some(split) = split.filter(|&split| last_split.replace(split) != Some(split)) {
                colors = self.colors_below(settings, squares, split);
            }
            let mut shown = bare;
            if settings.has_copper(row, trick) {
                shown = colors.map(|color| gleaming(hazy(color, sky, y, settings.haze), y, settings.gleam));
                let nearness = FIRST_NEARNESS + y as i32;
                if settings.stripes_aside(nearness).is_some_and(|stripes| slide(amiga, row, nearness, stripes)) {
                    shown.reverse();
                }
            }
            set_colors(amiga, row, shown);
        }
    }

    fn steps(&self) -> &'static [Step] {
        &lesson::STEPS
    }

    fn step_settings(&self, step: usize, time: Time) -> Settings {
        lesson::settings(step, time)
    }

    fn draw_step(&self, step: usize, settings: &Settings, amiga: &mut Amiga) {
        lesson::draw(step, settings, amiga);
    }

    fn explain(&self, settings: &Settings, extent: Extent, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
        lesson::explain(self, settings, extent, pixel, formula)
    }
}

/// Has the copper put these in COLOR01 and COLOR02 for a row.
fn set_colors(amiga: &mut Amiga, row: usize, [first, second]: [AmigaColor; 2]) {
    amiga.set_color(row, ColorRegister::new(1), first);
    amiga.set_color(row, ColorRegister::new(2), second);
}

/// How many stripes to the right a row lies, on a road that winds by `bend` either way.
pub(super) fn winding(travel: Fixed, nearness: i32, bend: Fixed) -> Fixed {
    const SQUARES_PER_WAVE: i32 = 12;
    let squares_along = travel / SQUARE_STEPS + SQUARE_DEPTH / nearness;
    bend * Angle::from_turns(squares_along / SQUARES_PER_WAVE).sin()
}

/// The pixels to scroll by for a move to the right by some `stripes`, and whether the two colors must swap: a move of
/// one whole stripe is the same as a swap, so the hardware never has to scroll by more than half of one.
fn scroll_and_swap(nearness: i32, stripes: Fixed) -> (i32, bool) {
    let pixels = (stripes - Fixed::int(stripes.round())) * nearness * STRIPE_WIDTH[0] / STRIPE_WIDTH[1];
    // Hires scrolls in steps of two pixels.
    (2 * (pixels / 2).round(), stripes.round() & 1 == 1)
}

/// Scrolls a row by that much, and says whether to swap.
pub(super) fn slide(amiga: &mut Amiga, row: usize, nearness: i32, stripes: Fixed) -> bool {
    let (pixels, swaps) = scroll_and_swap(nearness, stripes);
    amiga.scroll_row(row, pixels);
    swaps
}

/// Fades the floor's row `y` into the sky, the more the farther it is.
fn hazy(color: AmigaColor, sky: AmigaColor, y: usize, haze: Fixed) -> AmigaColor {
    const HAZY_ROWS: i64 = 80;
    let distance = Fixed::ONE - Fixed::ratio(y as i64, HAZY_ROWS).clamp_unit();
    color.mix(sky, distance * distance * haze)
}

/// Lightens the rows around a band that starts behind the horizon, gathers speed, and ends below the screen.
fn gleaming(color: AmigaColor, y: usize, gleam: Fixed) -> AmigaColor {
    const HALF_HEIGHT: i32 = 24;
    const WAY: i32 = (ROWS - FIRST_ROW) as i32 + 2 * HALF_HEIGHT;
    let rows_from_band = Fixed::int(y as i32 + HALF_HEIGHT) - gleam * gleam * WAY;
    let strength = (Fixed::ONE - rows_from_band.abs() / HALF_HEIGHT).clamp_unit();
    color.mix(AmigaColor::WHITE, strength * strength / 2)
}
