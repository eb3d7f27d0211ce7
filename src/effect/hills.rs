//! The chessboard with hills and a ceiling, on the Amiga.
//!
//! **The trick.** Each row of the chessboard's bitmap is the floor at one depth, and nothing says that the rows have to
//! be shown in order. Walk away from the eye over a wavy profile, and note on which row of the screen each depth
//! lands: that is the row of stripes to show there. A slope that faces us repeats rows, and a crest skips those behind
//! it. A ceiling is the same walk, upward.
//!
//! **The limit.** A row is all at one depth, so the land can rise and fall and wind, but never tilt sideways.

use super::chessboard::formula::{write_register, write_scroll, write_stripe};
use super::chessboard::{self, SQUARE_DEPTH, SQUARE_STEPS};
use super::{Dial, Effect, Extent, Formula, Lesson, Trick};
use crate::machine::amiga::{Amiga, ColorRegister, Mode, Planar, ROWS};
use crate::math::{Fixed, Time, sine_table};
use crate::palette::{AmigaColor, Palettes};

/// The bitmap's rows, by their nearness: how many rows below the vanishing point each would lie on a flat floor.
const FARTHEST: i32 = 22;
const NEAREST: i32 = 330;
/// The walk takes this many steps for each row of the bitmap.
const STEPS_PER_ROW: i32 = 2;
/// Squares from one crest to the next.
const HILL_LENGTH: i32 = 14;
/// The light on level ground. A slope that faces us has more, and one that falls away less.
const FLOOR_LIGHT: Fixed = Fixed::ratio(9, 10);
const CEILING_LIGHT: Fixed = Fixed::ratio(3, 4);
/// The eye rises and falls with the ground at this nearness, which therefore keeps its row.
const STEADY_NEARNESS: i32 = 120;
/// Nearer than this, the air is clear.
const CLEAR_NEARNESS: i32 = 96;

crate::settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Steps forward; a square is 64.
        travel: [..],
        /// Squares to the right.
        sway: [..],
        /// How far the land winds like a road, in squares.
        bend: [-4..=4],
        /// The row of the vanishing point. The ground 120 rows below it stays where it is.
        y: [0..=255],
        /// From valley to crest, in heights of the eye.
        height: [0..=2],
        /// How far the ceiling has come down, from out of sight to as near as the floor.
        ceiling: [0..=1],
        /// Which of the palettes; fractions blend two.
        palette: [0..=64],
        /// Squares that the colors have flowed toward us.
        flow: [..],
        /// 0 is black, 1 normal and 2 white.
        light: [0..=2],
    }
}

impl Settings {
    /// How many stripes to the right a row lies.
    fn stripes_aside(&self, nearness: i32) -> Fixed {
        chessboard::winding(self.travel, nearness, self.bend) - self.sway
    }
}

/// The effect.
#[derive(Debug)]
pub struct Hills {
    stripes: Planar,
    tables: Palettes<AmigaColor>,
}

impl Hills {
    /// Land whose squares take their colors, in pairs, from these tables.
    pub fn new(tables: Palettes<AmigaColor>) -> Self {
        Self { stripes: chessboard::stripes(FARTHEST..NEAREST + 1), tables }
    }

    /// Shows the stripes of one depth on one row of the screen.
    fn draw_row(&self, row: usize, nearness: Fixed, light: Fixed, settings: &Settings, amiga: &mut Amiga) {
        let square = (settings.travel / SQUARE_STEPS + SQUARE_DEPTH / nearness).floor();
        let haze = (Fixed::int(CLEAR_NEARNESS) - nearness) / (CLEAR_NEARNESS - FARTHEST);
        let sky = amiga.background(row);
        let mut colors = [0, 1].map(|which| {
            let color = self.tables.blend(settings.palette, |table| {
                chessboard::split_colors(table, square, 0, Some(settings.flow))[which]
            });
            color.lit(light.min(Fixed::ONE) * settings.light).mix(sky, haze.clamp_unit() * haze)
        });
        amiga.take_row(row, Mode::HIRES_16);
        amiga.copy_row(row, &self.stripes, (nearness.round() - FARTHEST) as usize);
        if chessboard::slide(amiga, row, nearness.round(), settings.stripes_aside(nearness.round())) {
            colors.reverse();
        }
        amiga.set_color(row, ColorRegister::new(1), colors[0]);
        amiga.set_color(row, ColorRegister::new(2), colors[1]);
    }
}

/// The trick: walks away from the eye, and calls `show` with each row of the screen that it covers, the nearness that
/// lands there, and the light on it.
fn walk(settings: &Settings, trick: Trick, mut show: impl FnMut(usize, Fixed, Fixed)) {
    let height = if trick == Trick::On { settings.height } else { Fixed::ZERO };
    let phase = |nearness: Fixed| (settings.travel / SQUARE_STEPS + SQUARE_DEPTH / nearness) / HILL_LENGTH;
    let under_us = sine_table::wave(phase(Fixed::int(STEADY_NEARNESS)));
    let headroom = Fixed::ONE / settings.ceiling;

    // The rows between floor and ceiling that nothing nearer has covered.
    let mut open = 0..ROWS as i32;
    for step in (FARTHEST * STEPS_PER_ROW..=NEAREST * STEPS_PER_ROW).rev() {
        let nearness = Fixed::ratio(step.into(), STEPS_PER_ROW.into());
        // Nearer than the steady row, the land levels out, so that we never run into it.
        let level = (Fixed::int(STEADY_NEARNESS) / nearness).min(Fixed::ONE);
        let rise = (sine_table::wave(phase(nearness)) - under_us) * height * level * level;
        // A quarter of a wave ahead, the profile's height is its slope here.
        let uphill = (sine_table::wave(phase(nearness) + Fixed::ratio(1, 4)) - Fixed::HALF) * height;
        let [floor, ceiling] = [Fixed::ONE, -headroom].map(|drop| (settings.y + nearness * (drop - rise)).round());
        while !open.is_empty() && open.end > floor {
            open.end -= 1;
            show(open.end as usize, nearness, FLOOR_LIGHT + uphill / 2);
        }
        while !open.is_empty() && open.start < ceiling {
            show(open.start as usize, nearness, CEILING_LIGHT - uphill / 2);
            open.start += 1;
        }
    }
}

impl Effect for Hills {
    type Machine = Amiga;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Hills by picking rows",
        trick: "Each row of the striped bitmap is the floor at one depth, and rows need not be shown in order. Walk over \
                a wavy profile, and show each depth on the row where it lands. Slopes repeat rows, and crests skip \
                them. The ceiling is the same walk, upward.",
        credit: "Ewing's floor, with the rows of 1980s racing games",
        without: "the rows in their own order",
    };

    const STEERING: Option<[Dial; 2]> = Some([Dial::new("sway", -4, 4), Dial::new("height", 0, 2)]);

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            travel: time.frames(50) * 4,
            y: Fixed::int(116),
            height: Fixed::ratio(3, 4),
            ceiling: Fixed::ONE,
            light: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        walk(settings, trick, |row, nearness, light| self.draw_row(row, nearness, light, settings, amiga));
    }

    fn explain(
        &self,
        settings: &Settings,
        extent: Extent,
        [column, row]: [usize; 2],
        formula: &mut Formula,
    ) -> Option<u8> {
        let Extent::Whole(trick) = extent else { return None };
        let mut landed = None;
        walk(settings, trick, |shown_row, nearness, _| landed = landed.or((shown_row == row).then_some(nearness)));
        let nearness = landed?.round();
        formula.add("near", "the row of stripes that the walk puts here", nearness);
        let scroll = write_scroll(nearness, settings.stripes_aside(nearness), settings.sway, formula);
        Some(write_register(write_stripe(column, Some(scroll), nearness, formula), formula))
    }
}
