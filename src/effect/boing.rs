//! A ball that spins by color cycling, as the Boing ball of Dale Luck and RJ Mical did on the Amiga's prototype in 1984.
//!
//! **The trick.** The ball is painted once, in thin slices around its axis, and each slice has the next of 14 color
//! registers. Half of those hold red and half white, so seven slices make a check. Passing the colors along by one
//! register moves every check by a slice, and the ball seems to turn.
//!
//! **The limit.** The turning takes all the registers but one, so the ball's shade is a dither of one dark color.

use std::hint::select_unpredictable;

use super::ball::Pose;
use super::{Effect, Lesson, Trick, bob};
use crate::machine::Model;
use crate::machine::amiga::{Amiga, ColorRegister, ROWS, Resolution};
use crate::math::{Angle, Fixed, Time};
use crate::palette::AmigaColor;

/// The slices in a red check and the white one after it, if that many registers are free.
const MOST_SLICES: usize = 14;
const RED: AmigaColor = AmigaColor::new(0xe33);
const WHITE: AmigaColor = AmigaColor::new(0xeef);
const DARK: AmigaColor = AmigaColor::new(0x114);
/// The ink of the shade, after those of the slices.
const SHADE_INK: u8 = MOST_SLICES as u8 + 1;
/// In full shade, dithering begins where the ball has less light than this, of 255.
const TWILIGHT: i32 = 170;

crate::settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Its center, in hires pixels right of the middle.
        x: [-640..=640],
        /// The row of its center.
        y: [-256..=512],
        /// Its radius in rows.
        radius: [0..=160],
        /// How far its face has moved down, in pairs of checks.
        roll: [..],
        /// Turns by which its axis leans clockwise.
        lean: [..],
        /// How red its red checks are. At 0 it is a plain white disc.
        checks: [0..=1],
        /// How dark its side away from the lamp is.
        shade: [0..=1],
        /// The first row that hides it, such as a horizon.
        bottom: [0..=256],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Boing;

impl Effect for Boing {
    type Machine = Amiga;
    type Settings = Settings;

    const IS_OVERLAY: bool = true;

    const LESSON: Lesson = Lesson {
        title: "Spinning by palette",
        trick: "This ball is a still picture of thin slices, each in the next of 14 color registers. Seven of those hold \
                red and seven white. Passing the colors along moves every check by one slice, and it seems to turn.",
        credit: "Dale Luck and RJ Mical, the Boing ball, 1984",
        without: "each slice in a shade of its own",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            x: Fixed::ZERO,
            y: Fixed::int(128),
            radius: Fixed::int(96),
            roll: time.seconds(),
            lean: Fixed::ratio(3, 10),
            checks: Fixed::ONE,
            shade: Fixed::ZERO,
            bottom: Fixed::int(ROWS as i32),
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let x = Fixed::int(Resolution::Hires.width() as i32 / 2) + settings.x;
        let pose = Pose {
            lean: Angle::from_turns(settings.lean),
            ..Pose::round(Model::Amiga, x, settings.y, settings.radius)
        };
        let rows = pose.rows(settings.bottom.round() as usize);

        let mut inks = amiga.inks(rows.clone());
        let dark = inks.steady(DARK);
        let slices = inks.left().min(MOST_SLICES) / 2 * 2;
        if slices == 0 {
            return;
        }
        let mut registers = [dark; 32];
        registers[1..=slices].fill_with(|| inks.take().unwrap_or(ColorRegister::BACKGROUND));
        let red = WHITE.mix(RED, settings.checks);
        for (slice, &register) in registers[1..=slices].iter().enumerate() {
            let place = Fixed::ratio(2 * slice as i64 + 1, 2 * slices as i64);
            let color = match trick {
                Trick::On => red.mix(WHITE, whiteness(place - settings.roll, slices)),
                Trick::Off => WHITE.lit(place),
            };
            rows.clone().for_each(|row| amiga.set_color(row, register, color));
        }
        let (twilight, slices) = ((settings.shade * TWILIGHT).round() as u8, slices as u16);
        bob::blit_ball(amiga, pose, rows, &registers, move |point, threshold| {
            // At the darkest, a third of the pixels still show the checks.
            let is_shaded = twilight.saturating_sub(point.light) / 4 > threshold;
            select_unpredictable(is_shaded, SHADE_INK, 1 + (u16::from(point.phase()) * slices / 256) as u8)
        });
    }
}

/// The share of a slice that lies in a white check, which is the second half of the pattern. A slice that an edge is
/// crossing is pink, so the ball turns more finely than it is sliced.
fn whiteness(place: Fixed, slices: usize) -> Fixed {
    let into_white = ((place - Fixed::ratio(1, 4)).zigzag() - Fixed::HALF) / 2;
    into_white * slices as i32 + Fixed::HALF
}
