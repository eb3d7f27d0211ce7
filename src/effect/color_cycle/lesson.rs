//! Color cycling in steps, over a strip that shows the 32 registers in their order.

use super::{ColorCycle, RegisterColors, Settings, brightness, cycled};
use crate::effect::{Dial, Effect, Exhibit, Step};
use crate::machine::amiga::{Amiga, ColorRegister, Mode, ROWS, Resolution};
use crate::math::{Fixed, Time};
use crate::palette::AmigaColor;

const REGISTERS: usize = 0;
const ONE_LIGHT: usize = 1;
const RANGES: usize = 2;

/// In 4.8 seconds, each range of the sea makes whole turns, so nothing jumps when the clock starts over.
const CLOCK: Dial = Dial { setting: "clock", from: Fixed::ZERO, to: Fixed::ratio(48, 10) };
/// The steps run this many times slower, so that the eye can follow one color.
const SLOW_MOTION: i32 = 4;
const STRIP_ROWS: usize = 14;
/// What a step is not about is shown in grays up to this.
const DIMMED: AmigaColor = AmigaColor::new(0x556);
const LIGHT: AmigaColor = AmigaColor::new(0xfd6);

pub const STEPS: [Step; 4] = [
    Step {
        title: "Paint by numbers",
        sentence: "A pixel holds no color, only the number of one of the 32 registers along the bottom. Change those, \
                   and the whole picture changes without a pixel being touched.",
        dials: &[Dial::new("night", 0, 1)],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "Pass a light on",
        sentence: "In each range of registers, light just one, and hand that light from neighbor to neighbor. They \
                   were painted side by side in that order, so it travels.",
        dials: &[CLOCK],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "Turn the ranges",
        sentence: "Now each register of a range hands on its own color, and the last hands to the first. Every range \
                   has its own rate. The gray registers stand still.",
        dials: &[CLOCK],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "Glide",
        sentence: "Whole steps tick like a clock. Mix each register's color with the one that it will get next, and \
                   the same picture flows.",
        dials: &[Dial::new("glide", 0, 1), CLOCK],
        exhibit: Exhibit::Colors,
    },
];

pub fn settings(cycle: &ColorCycle, step: usize, time: Time) -> Settings {
    let (still, clock) = (cycle.settings_at(Time::ZERO), CLOCK.wrap(time.seconds() / SLOW_MOTION));
    match step {
        REGISTERS => still,
        ONE_LIGHT | RANGES => Settings { clock, ..still },
        _ => Settings { clock, glide: Fixed::ONE, ..still },
    }
}

pub fn draw(cycle: &ColorCycle, step: usize, settings: &Settings, amiga: &mut Amiga) {
    let picture = &*cycle.picture;
    let mut at_rest = picture.colors.map(|color| AmigaColor::BLACK.mix(DIMMED, brightness(color)));
    for range in &picture.ranges {
        let registers = usize::from(range.low)..=range.high.into();
        match step {
            ONE_LIGHT => at_rest[*registers.start()] = LIGHT,
            _ => at_rest[registers.clone()].copy_from_slice(&picture.colors[registers]),
        }
    }
    let colors = match step {
        ONE_LIGHT | RANGES => cycled(picture, at_rest, settings.clock * cycle.speed, Fixed::ZERO, cycle.lap),
        _ => cycle.colors(settings),
    };
    for row in 0..ROWS - STRIP_ROWS {
        cycle.draw_row(row, &colors, amiga);
        load_all(&colors, row, amiga);
    }
    draw_strip(&colors, amiga);
}

/// Even the registers that a row does not show, so that the X-ray finds all of them wherever the beam is.
fn load_all(colors: &RegisterColors, row: usize, amiga: &mut Amiga) {
    colors.iter().enumerate().for_each(|(index, &color)| amiga.set_color(row, ColorRegister::new(index), color));
}

/// Its first rows are empty, which sets it apart from the picture.
fn draw_strip(colors: &RegisterColors, amiga: &mut Amiga) {
    const EMPTY_ROWS: usize = 3;
    const WIDTH: usize = Resolution::Lores.width();
    let pitch = WIDTH / colors.len();
    let inks: [u8; WIDTH] = std::array::from_fn(|x| if x % pitch == 0 { 0 } else { (x / pitch) as u8 });
    let registers = std::array::from_fn(ColorRegister::new);
    for row in ROWS - STRIP_ROWS + EMPTY_ROWS..ROWS {
        amiga.take_row(row, Mode::LORES_32);
        amiga.blit(0, row, &inks, &registers);
        load_all(colors, row, amiga);
    }
}
