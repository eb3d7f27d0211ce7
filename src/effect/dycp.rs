//! The DYCP ("different Y character position") of Pasi Ojala's VIMM II on the VIC-20, between its border bars.
//!
//! **The trick.** Every column owns a few characters, stacked into a strip. The matrix puts the strip near the letter's
//! height, in steps of eight lines, and the letter is copied into the strip at the right line to make up the rest.
//!
//! **The limit.** Characters sit on a grid, and there are neither sprites nor enough memory for a bitmap. But most of
//! the screen is empty, and empty cells can all share one character.
//!
//! The original has two characters a column, and scrolls in steps of two pixels with the origin register and a shifted
//! font. Our letters are twice as tall and may straddle two columns, which takes six characters and scrolls by single
//! pixels. The raster bars behind them are ours.

use super::ribbon::Ribbon;
use super::{Effect, Lesson, Trick};
use crate::art::fonts;
use crate::machine::vic20::{self, Address, Cell, Colors, Layout, Vic20};
use crate::math::{Fixed, Time, sine_table};
use crate::palette::{Palettes, VicColor, VicLowColor};
use crate::settings;

const LAYOUT: Layout = Layout {
    x: vic20::FIRST_X,
    line: vic20::FIRST_LINE,
    columns: 28,
    rows: 36,
    cell_height: 8,
    matrix: Address::cpu(0x1c00),
    characters: Address::cpu(0x1000),
};
const MIDDLE: usize = vic20::LINES / 2;

const RASTER_BARS: usize = 9;
const GLYPH_LINES: usize = 9;
const LETTER_LINES: usize = 2 * GLYPH_LINES;
const STRIP_CELLS: usize = 6;
const LETTER_COLORS: [VicLowColor; 4] =
    [VicLowColor::WHITE, VicLowColor::new(7), VicLowColor::WHITE, VicLowColor::new(3)];

/// One arrow of a border bar, in multicolor pairs: two cells wide and eight lines tall.
const ARROW: [u16; 8] = [0x5f80, 0x17e0, 0x05f8, 0x017e, 0x017e, 0x05f8, 0x17e0, 0x5f80];

/// Code 0 is blank. Each bar crosses two rows of cells, with two characters in each; the strips come after those.
const BAR_CODES: usize = 1;
const STRIP_CODES: usize = BAR_CODES + 8;

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Pixels that the text has moved since it entered.
        travel: [..],
        /// The wave's phase, in turns.
        phase: [..],
        /// Waves across the screen.
        waves: [0..=1],
        /// The share of the room between the bars that the wave fills.
        height: [0..=1],
        /// How far the border bars have parted.
        open: [0..=1],
        /// Pairs of pixels that the bars have moved.
        bars: [..],
        /// The palette of the first raster bar; each of the others takes the next.
        palette: [..],
        /// How bright the raster bars are.
        glow: [0..=1],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Dycp {
    ribbon: Ribbon,
    ramps: Palettes<VicColor>,
}

/// The characters of one column, and the row of cells in which they start.
#[derive(Clone, Copy)]
struct Strip {
    row: Option<usize>,
    lines: [u8; 8 * STRIP_CELLS],
}

impl Dycp {
    /// Scrolls a text over raster bars in these ramps, each from dark to light.
    pub fn new(text: &str, ramps: Palettes<VicColor>) -> Self {
        Self { ribbon: Ribbon::new(fonts::dycp(), text, vic20::WIDTH as i32), ramps }
    }

    /// The background of each line: a ring of bars that turns between the borders, drawn from back to front.
    fn raster_bars(&self, settings: &Settings, parted: usize) -> [VicColor; vic20::LINES] {
        let mut turns: [_; RASTER_BARS] = std::array::from_fn(|bar| {
            let turn = Fixed::ratio(bar as i64, RASTER_BARS as i64) - settings.phase / 3;
            (sine_table::wave(turn + Fixed::ratio(1, 4)), turn, bar as i32)
        });
        turns.sort_unstable();
        let mut lines = [VicColor::BLACK; vic20::LINES];
        for (nearness, turn, bar) in turns {
            let ramp = self.ramps.cyclic(settings.palette + Fixed::int(bar));
            let middle = ((sine_table::wave(turn) - Fixed::HALF) * (parted as i32 * 7 / 4)).round() + MIDDLE as i32;
            let radius = (nearness * 14).round() + 6;
            let brightness = ((nearness + Fixed::HALF) * settings.glow * 170).floor();
            for out in 1 - radius..radius {
                let level = brightness * (radius * radius - out * out) / (radius * radius);
                if let Some(line) = lines.get_mut((middle + out) as usize) {
                    *line = VicColor::shade(ramp, level as u8, out.unsigned_abs() as usize);
                }
            }
        }
        lines
    }

    /// Copies the letters on screen into their columns' strips, and returns the font that this took.
    fn fill_strips(
        &self,
        settings: &Settings,
        room: usize,
        trick: Trick,
        strips: &mut [Strip],
    ) -> [[u8; GLYPH_LINES]; 29] {
        // On a steeper wave, two neighbors would not fit one strip.
        let reach = (settings.height * room as i32).min(Fixed::int(170) / settings.waves);
        let top_at = |x: i32| {
            let along = settings.waves * Fixed::ratio(x.into(), vic20::WIDTH as i64);
            let wave =
                (sine_table::wave(settings.phase + along) * 7 + sine_table::wave(along * 2 - settings.phase)) / 8;
            let top = ((wave - Fixed::HALF) * reach).round() + (MIDDLE - LETTER_LINES / 2) as i32;
            top as usize & if trick == Trick::On { !0 } else { !7 }
        };
        let mut font = [[0; GLYPH_LINES]; 29];
        for ((x, glyph), bytes) in self.ribbon.visible(settings.travel).zip(&mut font) {
            *bytes = std::array::from_fn(|y| (0..8).fold(0, |byte, x| byte << 1 | u8::from(glyph.get(x, y) != 0)));
            let top = top_at(x);
            // A column holds the end of one letter and the start of the next, so its strip begins at the higher one.
            for (half, neighbor) in [x - 8, x + 8].into_iter().enumerate() {
                let column = usize::try_from(x.div_euclid(8) + half as i32).ok();
                let Some(strip) = column.and_then(|column| strips.get_mut(column)) else { continue };
                let row = *strip.row.get_or_insert(top.min(top_at(neighbor)) / 8);
                let lines = strip.lines.iter_mut().skip(top.saturating_sub(8 * row)).take(LETTER_LINES);
                for (y, line) in lines.enumerate() {
                    *line |= (u16::from(bytes[y / 2]) << (8 - x.rem_euclid(8))).to_be_bytes()[half];
                }
            }
        }
        font
    }
}

impl Effect for Dycp {
    type Machine = Vic20;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "DYCP",
        trick: "Characters sit on a grid, yet each letter has its own height. Every column owns a short strip of \
                characters. The matrix places the strip to the nearest eight lines, and the letter is copied into it \
                a little lower or higher to make up the rest.",
        credit: "A Commodore 64 trick, brought to the VIC-20 by Pasi Ojala in VIMM",
        without: "letters jump from cell to cell",
    };

    fn settings_at(&self, time: Time) -> Settings {
        let frames = time.frames(50);
        Settings {
            travel: (frames * 2).modulo(self.ribbon.run()),
            phase: frames / 256,
            waves: Fixed::ratio(7 * 28, 256),
            height: Fixed::ratio(1, 2),
            open: Fixed::ONE,
            bars: frames,
            palette: Fixed::ZERO,
            glow: Fixed::ratio(2, 3),
        }
    }

    fn text_run(&self) -> Option<Fixed> {
        Some(self.ribbon.run())
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        vic.open_screen(LAYOUT);
        let parted = (settings.open * 128).round() as usize;
        let bar_tops = [MIDDLE - 4 - parted, MIDDLE - 4 + parted];
        let bar_line =
            |y: usize| bar_tops.iter().position(|&top| (top..top + 8).contains(&y)).map(|bar| (bar, y - bar_tops[bar]));
        let bar_rows = [bar_tops[0] / 8, bar_tops[0] / 8 + 1, bar_tops[1] / 8, bar_tops[1] / 8 + 1];

        let mut strips = [Strip { row: None, lines: [0; 8 * STRIP_CELLS] }; LAYOUT.columns];
        let font = self.fill_strips(settings, (2 * parted).saturating_sub(LETTER_LINES + 24), trick, &mut strips);

        let bytes = 8 * (STRIP_CODES + LAYOUT.columns * STRIP_CELLS);
        let (characters, _) = vic.memory.reserve("characters", LAYOUT.characters, bytes).as_chunks_mut::<8>();
        let turn = 2 * (settings.bars.floor() as u32 % 8);
        for (index, character) in characters[BAR_CODES..STRIP_CODES].iter_mut().enumerate() {
            *character = std::array::from_fn(|line| match bar_line(8 * bar_rows[index / 2] + line) {
                Some((0, line)) => ARROW[line].rotate_right(turn).to_be_bytes()[index % 2],
                Some((_, line)) => mirrored(ARROW[line].rotate_right(turn)).to_be_bytes()[index % 2],
                None => 0,
            });
        }
        for (characters, strip) in characters[STRIP_CODES..].chunks_mut(STRIP_CELLS).zip(&strips) {
            characters.as_flattened_mut().copy_from_slice(&strip.lines);
        }
        vic.memory.store("font", font.as_flattened());
        vic.memory.store("sine", &sine_table::BYTES);

        let color_shift = (settings.phase.fract() * 48).floor() as usize;
        vic.fill_cells(|column, row| {
            if let Some(slot) = bar_rows.iter().position(|&bar_row| bar_row == row) {
                return Cell {
                    code: (BAR_CODES + 2 * slot + column % 2) as u8,
                    color: VicLowColor::WHITE,
                    multicolor: true,
                };
            }
            let in_strip =
                strips[column].row.and_then(|first| row.checked_sub(first)).filter(|&cell| cell < STRIP_CELLS);
            let code = in_strip
                .filter(|_| (bar_rows[0]..bar_rows[3]).contains(&row))
                .map_or(0, |cell| STRIP_CODES + column * STRIP_CELLS + cell);
            Cell { code: code as u8, color: LETTER_COLORS[(column + color_shift) / 6 % 4], multicolor: false }
        });

        let backdrop = self.raster_bars(settings, parted);
        vic.rasters(|y| match bar_line(y) {
            Some(_) => Colors { border: VicLowColor::new(4), auxiliary: VicColor::new(10), ..Colors::default() },
            None if y < bar_tops[0] || y > bar_tops[1] => Colors::default(),
            None => Colors { background: backdrop[y], ..Colors::default() },
        });
    }
}

/// Eight multicolor pairs from right to left.
fn mirrored(pairs: u16) -> u16 {
    let bits = pairs.reverse_bits();
    (bits & 0x5555) << 1 | (bits & 0xaaaa) >> 1
}
