//! The DYCP in steps. They always build the original's routine, with their own text and colors.

use std::sync::LazyLock;

use super::{CELL_LINES, Dycp, Original, Settings};
use crate::art::fonts;
use crate::effect::ribbon::Ribbon;
use crate::effect::{Dial, Effect, Exhibit, Step, Trick};
use crate::machine::vic20::{self, CELL_WIDTH, Vic20};
use crate::math::{Fixed, Time};
use crate::palette::{Palettes, VicColor, VicLowColor};

const STRIPS: usize = 0;
const COARSE: usize = 1;
const FINE: usize = 2;

const PHRASE: &str = "EVERY LETTER AT ITS OWN HEIGHT * ";
/// Twice, so that the text never leaves a gap.
static RIBBON: LazyLock<Ribbon> = LazyLock::new(|| Ribbon::new(fonts::dycp(), &PHRASE.repeat(2), vic20::WIDTH as i32));
static RAMPS: LazyLock<Palettes<VicColor>> =
    LazyLock::new(|| [VicLowColor::BLACK, VicLowColor::BLUE, VicLowColor::PURPLE].map(VicColor::from).into());
/// A dotted line along the top of each character, which makes the strips visible.
const RULED: [u8; CELL_LINES] = [0b0101_0100, 0, 0, 0, 0, 0, 0, 0];

const TRAVEL: Dial = Dial::new("travel", vic20::WIDTH as i32, (vic20::WIDTH + PHRASE.len() * CELL_WIDTH) as i32);
const PHASE: Dial = Dial::new("phase", 0, 1);
pub const WAVES: Dial = Dial::new("waves", 0, 1);
pub const HEIGHT: Dial = Dial::new("height", 0, 1);

pub const STEPS: [Step; 4] = [
    Step {
        title: "Strips",
        sentence: "There is no bitmap, so each column gets six characters of its own, shown here ruled. The letters \
                   are copied into those. All other cells share one blank.",
        dials: &[TRAVEL],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "The coarse step",
        sentence: "A sine gives each letter a height, and the matrix puts its strip in that row of cells. A row is \
                   eight lines tall, so the letters jump.",
        dials: &[PHASE, HEIGHT],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "The fine step",
        sentence: "The strips still jump. But each letter is now copied lower into its strip, by the lines that are \
                   left over: its height mod 8. So it glides.",
        dials: &[PHASE, WAVES],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "Bars behind",
        sentence: "With the rules gone, nothing gives the grid away. The bars behind cost no character: they are a \
                   new background color, stored on every line.",
        dials: &[Dial::new("glow", 0, 1)],
        exhibit: Exhibit::Timing,
    },
];

pub fn settings(dycp: &Dycp, step: usize, time: Time) -> Settings {
    const PIXELS_PER_SECOND: i32 = 30;
    const SECONDS_PER_TURN: i32 = 12;
    /// Half the usual share of the room. On so gentle a wave, neighbors share a row, and each jump can be followed.
    const LOW_WAVE: Fixed = Fixed::ratio(1, 4);
    let travel = TRAVEL.wrap(TRAVEL.from + time.seconds() * PIXELS_PER_SECOND);
    let phase = PHASE.wrap(time.seconds() / SECONDS_PER_TURN);
    let still = Settings { travel: TRAVEL.from, glow: Fixed::ZERO, ..dycp.settings_at(Time::ZERO) };
    match step {
        STRIPS => Settings { travel, height: Fixed::ZERO, ..still },
        COARSE | FINE => Settings { phase, height: LOW_WAVE, ..still },
        _ => Settings { travel, ..dycp.settings_at(time) },
    }
}

pub fn draw(step: usize, settings: &Settings, vic: &mut Vic20) {
    let paper = if step <= FINE { RULED } else { [0; _] };
    let trick = if step < FINE { Trick::Off } else { Trick::On };
    Original { ribbon: &RIBBON, ramps: &RAMPS, paper }.draw(settings, trick, vic);
}
