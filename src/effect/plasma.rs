//! The plasma of Pasi Ojala's VIMM II on the VIC-20, with its two-color scroller.
//!
//! **The trick.** A cell's value is the sine of its row plus the sine of its column, and that value is simply its
//! character code: 32 characters hold dithers that lead through the four multicolor colors. Cells are 16 lines tall,
//! so two more sets, with a lighter and a darker lower half, pass them off as 8. The scroller draws no letters. It
//! clears the multicolor bit of some cells, and the same dither shows there in two other colors.
//!
//! **The limit.** There is no bitmap, and a full screen of 8-line cells would not fit the color RAM twice. Border and
//! character can only show the first eight colors, so a light color has to wait for one of the other two registers.
//!
//! We keep one matrix instead of two, which leaves room for a 19th row and so for scrolling in steps of two lines.

mod lettering;

pub use lettering::Lettering;

use super::{Effect, Lesson, Trick};
use crate::machine::vic20::{self, Address, Cell, Colors, Layout, Vic20};
use crate::math::{Fixed, Time, sine_table};
use crate::palette::{Palettes, VicColor, VicLowColor};
use crate::settings;

const COLUMNS: usize = 28;
const ROWS: usize = 19;
const CELL_LINES: usize = 16;
/// Levels from one color to the next.
const DITHER_STEPS: usize = 8;
const LEVELS: usize = 4 * DITHER_STEPS;
/// The bit pairs in the order that the levels go through them: background, border, auxiliary, character.
const PAIRS: [u8; 4] = [0b00, 0b01, 0b11, 0b10];

/// Three sets of 32 characters: even, lighter below and darker below.
type Characters = [[u8; CELL_LINES]; 3 * LEVELS];

fn characters(trick: Trick) -> Characters {
    std::array::from_fn(|code| {
        std::array::from_fn(|y| {
            let level = code + if y < 8 { 0 } else { [0, 1, LEVELS - 1][code / LEVELS] };
            (0..4).fold(0, |byte, x| {
                // A Bayer matrix would give stripes, since these pixels are over three times as wide as tall.
                let threshold = if trick == Trick::On { (3 * y + 4 * x) % DITHER_STEPS } else { DITHER_STEPS / 2 };
                byte << 2 | PAIRS[(level / DITHER_STEPS + usize::from(threshold < level % DITHER_STEPS)) % 4]
            })
        })
    })
}

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// The column sine's phase, in turns.
        across: [..],
        /// The row sine's phase, in turns.
        down: [..],
        /// Waves across the screen.
        columns: [0..=3],
        /// Waves down the screen.
        rows: [0..=3],
        /// How much a slower sine bunches the waves up.
        warp: [0..=1],
        /// Each sine's height, in levels. Above 8, hold `cycle` at a whole number.
        swell: [0..=12],
        /// Which list of colors.
        palette: [..],
        /// The place in that list.
        cycle: [..],
        /// Lines that the text has risen since it entered.
        travel: [..],
        /// 0 is black and 1 normal.
        light: [0..=1],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Plasma {
    colors: Palettes<VicColor>,
    /// A bit for each column, for each row of the text.
    text: Vec<u32>,
    dithered: Characters,
    flat: Characters,
}

impl Plasma {
    /// A plasma that morphs through a list of colors, in which no two of the lighter eight should be neighbors.
    pub fn new(colors: Palettes<VicColor>, text: &str, lettering: Lettering) -> Self {
        Self {
            colors,
            text: lettering.set(text, COLUMNS),
            dithered: characters(Trick::On),
            flat: characters(Trick::Off),
        }
    }

    /// Deals four consecutive colors of the list to the four pairs, and returns the level at which the first one lies.
    fn deal_colors(&self, settings: &Settings) -> (Colors, VicLowColor, usize) {
        let (list, first) = (self.colors.cyclic(settings.palette), i64::from(settings.cycle.floor()));
        let mut window = [0, 1, 2, 3].map(|place| list[(first + place).rem_euclid(list.len() as i64) as usize]);
        // If a light color would land in a three-bit register, all move on by one, and so do the levels.
        let turn = usize::from(window[1].low().and(window[3].low()).is_none());
        window.rotate_right(turn);
        let [background, border, auxiliary, character] = window.map(|color| color.lit(settings.light));
        let colors = Colors { background, border: border.or_darker_low(), auxiliary, reverse: true };
        (colors, character.or_darker_low(), turn * DITHER_STEPS)
    }
}

impl Effect for Plasma {
    type Machine = Vic20;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Character plasma",
        trick: "A cell's value is a row sine plus a column sine, and that value is its character code. The characters \
                are 32 dithers that lead through four colors. Nobody draws the letters: their cells just lose the \
                multicolor bit, so the same dither shows in two colors.",
        credit: "Pasi Ojala, VIMM II",
        without: "flat cells, no dither",
    };

    fn settings_at(&self, time: Time) -> Settings {
        let frames = time.frames(50);
        Settings {
            across: frames * 4 / 256,
            down: frames * 3 / 256,
            columns: Fixed::ratio(3, 4) + sine_table::wave(frames / 700),
            rows: Fixed::ratio(3, 4) + sine_table::wave(frames / 1100),
            warp: Fixed::ZERO,
            swell: Fixed::int(8),
            palette: Fixed::ZERO,
            // The original's colors move eight times as fast, which flashes.
            cycle: frames / 64,
            travel: self.text_run().map_or(Fixed::ZERO, |run| (frames * 8).modulo(run)),
            light: Fixed::ONE,
        }
    }

    fn text_run(&self) -> Option<Fixed> {
        Some(Fixed::int(((self.text.len() + ROWS - 1) * CELL_LINES) as i32))
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        // The text moves a row at a time, and in between the whole screen starts a little higher.
        let travel = settings.travel.floor().max(0) as usize;
        let (risen_rows, risen_lines) = (travel / CELL_LINES, (travel % CELL_LINES) & !1);
        let layout = Layout {
            x: vic20::FIRST_X,
            line: vic20::FIRST_LINE - risen_lines,
            columns: COLUMNS,
            rows: ROWS,
            cell_height: CELL_LINES,
            matrix: Address::cpu(0x1c00),
            characters: Address::cpu(0x1000),
        };
        vic.open_screen(layout);
        let characters = if trick == Trick::On { &self.dithered } else { &self.flat }.as_flattened();
        vic.memory.reserve("characters", layout.characters, characters.len()).copy_from_slice(characters);
        vic.memory.store("sine", &sine_table::BYTES);

        let (colors, character, first_level) = self.deal_colors(settings);
        vic.registers.set_colors(colors);
        let offset = first_level + (settings.cycle.fract() * DITHER_STEPS as i32).floor() as usize;

        let sine = |phase: Fixed, waves: Fixed, place: Fixed| {
            let bunched = place + (sine_table::wave(place - phase / 3) - Fixed::HALF) * settings.warp / 4;
            (sine_table::wave(phase + waves * (bunched - Fixed::HALF)) * settings.swell).round() as usize
        };
        let columns: [usize; COLUMNS] = std::array::from_fn(|column| {
            sine(settings.across, settings.columns, Fixed::ratio(column as i64, COLUMNS as i64))
        });
        // Sampled where each half row really is, so that the plasma does not rise with the text.
        let half_rows: [usize; 2 * ROWS] = std::array::from_fn(|half| {
            sine(settings.down, settings.rows, Fixed::ratio(8 * half as i64 - risen_lines as i64, vic20::LINES as i64))
        });

        let letters: [u32; ROWS] = std::array::from_fn(|row| {
            (risen_rows + row).checked_sub(ROWS - 1).and_then(|row| self.text.get(row).copied()).unwrap_or(0)
        });
        vic.memory.store("letters", bytemuck::cast_slice(&letters.map(u32::to_le)));
        vic.fill_cells(|column, row| {
            let (upper, lower) = (half_rows[2 * row], half_rows[2 * row + 1]);
            let set = usize::from(lower > upper) + 2 * usize::from(lower < upper);
            let is_letter = letters[row] >> column & 1 != 0;
            Cell {
                code: (set * LEVELS + (offset + columns[column] + upper) % LEVELS) as u8,
                color: if is_letter { VicLowColor::BLACK } else { character },
                multicolor: !is_letter,
            }
        });
    }
}
