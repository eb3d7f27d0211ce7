//! The DYCP ("different Y character position") of Pasi Ojala's VIMM II on the VIC-20, between its border bars.
//!
//! **The trick.** Every column owns a few characters, stacked into a strip. The matrix puts the strip near the letter's
//! height, in steps of eight lines, and the letter is copied into the strip at the right line to make up the rest.
//!
//! **The limit.** Characters sit on a grid, and there are neither sprites nor enough memory for a bitmap. But most of
//! the screen is empty, and empty cells can all share one character.
//!
//! **What we add.** The original has two characters a column, and scrolls in steps of two pixels with the origin
//! register and a shifted font. Our letters are twice as tall and may straddle two columns, which takes six characters
//! and scrolls by single pixels. The raster bars behind them, in [`scenery`], are ours too, and so is the [`helix`].

mod helix;
mod lesson;
mod scenery;

use self::helix::Helix;
use self::scenery::{ARROW_COLORS, BAR_LINES, Heading, MIDDLE};
use super::ribbon::{self, Ribbon};
use super::{Dial, Effect, Lesson, Step, Trick};
use crate::art::{Bitmap, Font};
use crate::machine::vic20::{self, Address, CELL_WIDTH, Cell, Colors, Layout, TextBytes, Vic20};
use crate::math::{Fixed, Time, sine_table};
use crate::palette::{Palettes, VicColor, VicLowColor};
use crate::settings;

const COLUMNS: usize = vic20::WIDTH / CELL_WIDTH;
const CELL_LINES: usize = 8;
const LAYOUT: Layout = Layout {
    x: vic20::FIRST_X,
    line: vic20::FIRST_LINE,
    columns: COLUMNS,
    rows: vic20::LINES.div_ceil(CELL_LINES),
    cell_height: CELL_LINES,
    matrix: Address::cpu(0x1c00),
    characters: Address::cpu(0x1000),
};

/// A glyph of our own font is a byte wide and this tall. Each of its lines is shown twice.
const GLYPH_LINES: usize = 9;
const LETTER_LINES: usize = 2 * GLYPH_LINES;
/// The characters that each column owns: enough for parts of two letters at different heights.
const STRIP_CELLS: usize = 6;

/// The wave's height in lines, times the waves across the screen, may reach this. On a steeper wave, two neighbors
/// would not fit one strip: of its 48 lines, a letter takes 18 and the fine step up to 7, which leaves 23 between them.
/// A wave of height 1 climbs by at most 9/8 pi in a turn, with its ripple, and neighbors are 1/28 of the screen apart.
/// So they differ by 170 * 3.53 / 28 = 21.5 lines, and the rest is for rounding.
const STEEPEST_LINES: i32 = 170;
/// The wave is this many parts of a sine, and one part of a ripple that is half as long and runs the other way.
const SINE_PARTS: i32 = 7;
/// How far from the middle each border bar is when they are fully open.
const OPEN_LINES: i32 = 128;
/// Lines between the middles of the border bars that the letters keep out of: half of each bar, and a cell beside it.
const CLEARANCE_LINES: usize = BAR_LINES + 2 * CELL_LINES;

/// The letters pass through bands of these colors, which go around twice for each turn of the wave.
const BAND_COLORS: [VicLowColor; 4] = [VicLowColor::WHITE, VicLowColor::YELLOW, VicLowColor::WHITE, VicLowColor::CYAN];
const BAND_COLUMNS: usize = 6;
const BAND_COLUMNS_PER_TURN: i32 = (2 * BAND_COLORS.len() * BAND_COLUMNS) as i32;

/// The character set: one blank, then the border bars, then the strips.
const BLANK_CODE: usize = 0;
const FIRST_BAR_CODE: usize = 1;
/// Each of the two bars crosses two rows of cells, and an arrow takes two characters in each.
const BAR_ROWS: usize = 4;
const FIRST_STRIP_CODE: usize = FIRST_BAR_CODE + 2 * BAR_ROWS;
const CODES: usize = FIRST_STRIP_CODE + COLUMNS * STRIP_CELLS;

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Pixels that the text has moved since it entered. On a helix, the lines that have gone by.
        travel: [..],
        /// The wave's phase, in turns.
        phase: [..],
        /// Waves across the screen. A helix has twice as many.
        waves: [0..=1],
        /// The share of the room between the bars that the wave fills.
        height: [0..=1],
        /// How far the border bars have parted. A helix has none.
        open: [0..=1],
        /// Pairs of pixels that the bars have moved.
        bars: [..],
        /// The palette of the first raster bar; each of the others takes the next. A helix takes one, of a ground, a far and a near color.
        palette: [..],
        /// How bright the raster bars are, or the glow above and below a helix.
        glow: [0..=1],
        /// Turns by which a helix's second strand is ahead of its first.
        twist: [0..=1],
        /// The center of a helix's ball, in pixels from the left.
        ball_x: [0..=224],
        /// The same in lines from the top. The letters give way under it.
        ball_y: [-100..=400],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Dycp {
    ribbon: Ribbon,
    text_bytes: TextBytes,
    ramps: Palettes<VicColor>,
    /// Takes the place of the original's routine and text.
    helix: Option<Helix>,
}

/// The characters of one column.
#[derive(Clone, Copy)]
struct Strip {
    /// The row of cells in which they start, once a letter has been put in.
    first_row: Option<usize>,
    lines: [u8; STRIP_CELLS * CELL_LINES],
}

impl Dycp {
    /// Scrolls a text over raster bars in these ramps, each from dark to light.
    pub fn new(font: &Font, text: &str, ramps: Palettes<VicColor>) -> Self {
        // A letter that is partly in view makes one more than there are columns.
        let text_bytes = ribbon::text_bytes(font, text, COLUMNS + 1);
        Self { ribbon: Ribbon::new(font, text, vic20::WIDTH as i32), text_bytes, ramps, helix: None }
    }

    /// Shows it a line at a time instead, in larger letters in front of a helix.
    pub fn helix(font: &Font, text: &str, ramps: Palettes<VicColor>) -> Self {
        let helix = Helix::new(font, text);
        Self { text_bytes: helix.text_bytes(), helix: Some(helix), ..Self::new(font, "", ramps) }
    }

    fn run(&self) -> Fixed {
        self.helix.as_ref().map_or(self.ribbon.run(), Helix::run)
    }
}

/// The original's routine, and what it draws with.
struct Original<'a> {
    ribbon: &'a Ribbon,
    ramps: &'a Palettes<VicColor>,
    /// What each character of a strip holds before letters are copied in.
    paper: [u8; CELL_LINES],
}

impl<'a> Original<'a> {
    /// The trick: copies each letter on screen into the strips of the two columns that it straddles. `top_at` gives
    /// the top line of a letter whose left edge is at x.
    fn fill_strips(&self, travel: Fixed, top_at: impl Fn(i32) -> usize) -> [Strip; COLUMNS] {
        const WIDTH: i32 = CELL_WIDTH as i32;
        let mut strips = [Strip { first_row: None, lines: bytemuck::cast([self.paper; STRIP_CELLS]) }; COLUMNS];
        // A square letter, as in Japanese, is two bytes wide.
        let bytes = |(x, glyph): (i32, &'a Bitmap)| (0..glyph.width() / CELL_WIDTH).map(move |byte| (x, glyph, byte));
        for (x, glyph, byte) in self.ribbon.visible(travel).flat_map(bytes) {
            let (top, left_column) = (top_at(x), x.div_euclid(WIDTH) + byte as i32);
            // Each line starts in the left one of two bytes, and is shifted right to where the letter is.
            let halves: [[u8; 2]; LETTER_LINES] = std::array::from_fn(|y| {
                (u16::from_be_bytes([glyph_byte(glyph, byte, y), 0]) >> x.rem_euclid(WIDTH)).to_be_bytes()
            });
            for (half, neighbor_x) in [(0, x - WIDTH), (1, x + glyph.width() as i32)] {
                let column = usize::try_from(left_column + half as i32).ok();
                let Some(strip) = column.and_then(|column| strips.get_mut(column)) else { continue };
                // The coarse step, by the matrix. The column also holds part of a neighbor, which may be higher.
                let first_row = *strip.first_row.get_or_insert(top.min(top_at(neighbor_x)) / CELL_LINES);
                // The fine step, by the copy.
                let lines_down = top.saturating_sub(first_row * CELL_LINES);
                for (y, line) in strip.lines.iter_mut().skip(lines_down).take(LETTER_LINES).enumerate() {
                    *line |= halves[y][half];
                }
            }
        }
        strips
    }

    /// Draws the letters between the border bars.
    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        let parted_lines = (settings.open * OPEN_LINES).round() as usize;
        let [upper, lower] = [MIDDLE - parted_lines, MIDDLE + parted_lines].map(|middle| middle - BAR_LINES / 2);
        let bar_rows: [usize; BAR_ROWS] =
            [upper, upper + CELL_LINES, lower, lower + CELL_LINES].map(|y| y / CELL_LINES);
        // The border bar that crosses line y, and which of its lines that is.
        let bar_at = |y: usize| {
            let mut bars = [(Heading::Right, upper), (Heading::Left, lower)].into_iter();
            bars.find(|&(_, top)| (top..top + BAR_LINES).contains(&y)).map(|(heading, top)| (heading, y - top))
        };

        let room = (2 * parted_lines).saturating_sub(LETTER_LINES + CLEARANCE_LINES);
        // Without the trick there is no fine step, and a letter can only start where a cell does.
        let step_lines = if trick == Trick::On { 1 } else { CELL_LINES };
        let steepest = STEEPEST_LINES / (self.ribbon.widest / CELL_WIDTH).max(1) as i32;
        let strips =
            self.fill_strips(settings.travel, |x| top_on_wave(settings, room, steepest, x) / step_lines * step_lines);

        vic.open_screen(LAYOUT);
        let characters = vic.memory.reserve("characters", LAYOUT.characters, CODES * CELL_LINES);
        let (characters, _) = characters.as_chunks_mut::<CELL_LINES>();
        for (index, character) in characters[FIRST_BAR_CODE..FIRST_STRIP_CODE].iter_mut().enumerate() {
            let (row, half) = (bar_rows[index / 2], index % 2);
            *character = std::array::from_fn(|y| {
                let bar = bar_at(row * CELL_LINES + y);
                bar.map_or(0, |(heading, line)| scenery::arrow_line(heading, line, settings.bars)[half])
            });
        }
        for (characters, strip) in characters[FIRST_STRIP_CODE..].chunks_mut(STRIP_CELLS).zip(&strips) {
            characters.as_flattened_mut().copy_from_slice(&strip.lines);
        }

        let band_shift = (settings.phase.fract() * BAND_COLUMNS_PER_TURN).floor() as usize;
        let between_bars = bar_rows[0]..bar_rows[BAR_ROWS - 1];
        vic.fill_cells(|column, row| {
            if let Some(bar_row) = bar_rows.iter().position(|&bar_row| bar_row == row) {
                let code = (FIRST_BAR_CODE + 2 * bar_row + column % 2) as u8;
                return Cell { code, color: VicLowColor::WHITE, multicolor: true };
            }
            let code = match strips[column].first_row.and_then(|first_row| row.checked_sub(first_row)) {
                Some(cell @ ..STRIP_CELLS) if between_bars.contains(&row) => {
                    FIRST_STRIP_CODE + column * STRIP_CELLS + cell
                }
                _ => BLANK_CODE,
            };
            let color = BAND_COLORS[(column + band_shift) / BAND_COLUMNS % BAND_COLORS.len()];
            Cell { code: code as u8, color, multicolor: false }
        });

        let backdrop = scenery::raster_bars(self.ramps, settings, 2 * parted_lines);
        vic.rasters(|y| match bar_at(y) {
            Some(_) => ARROW_COLORS,
            None if (upper..=lower).contains(&y) => Colors { background: backdrop[y], ..Colors::default() },
            None => Colors::default(),
        });
        vic.memory.store("tables", &sine_table::BYTES);
    }
}

/// One byte of a letter's line `y` on the screen.
fn glyph_byte(glyph: &Bitmap, byte: usize, y: usize) -> u8 {
    let pixels = &glyph.row(y * glyph.height() / LETTER_LINES)[byte * CELL_WIDTH..][..CELL_WIDTH];
    pixels.iter().fold(0, |bits, &ink| bits << 1 | u8::from(ink != 0))
}

/// The top line of a letter at `x`, on a wave that has `room` lines to move in.
fn top_on_wave(settings: &Settings, room: usize, steepest: i32, x: i32) -> usize {
    let wave_lines = (settings.height * room as i32).min(Fixed::int(steepest) / settings.waves);
    let turns = settings.waves * Fixed::ratio(x.into(), vic20::WIDTH as i64);
    let (sine, ripple) = (sine_table::wave(settings.phase + turns), sine_table::wave(turns * 2 - settings.phase));
    let wave = (sine * SINE_PARTS + ripple) / (SINE_PARTS + 1);
    (((wave - Fixed::HALF) * wave_lines).round() + (MIDDLE - LETTER_LINES / 2) as i32) as usize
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

    const STEERING: Option<[Dial; 2]> = Some([lesson::WAVES, lesson::HEIGHT]);

    /// The text has filled the screen.
    const TELLING_TIME: Time = Time::from_seconds(3);

    fn settings_at(&self, time: Time) -> Settings {
        // The original's wave is a table of 256 steps, of which it takes seven from one column to the next.
        const TABLE_STEPS: i32 = 256;
        const STEPS_PER_COLUMN: i64 = 7;
        const PIXELS_PER_FRAME: i32 = 2;
        // A helix shows each line of its text for a second.
        const FRAMES_PER_TEXT_LINE: i32 = 50;
        let frames = time.frames(vic20::FRAME_RATE);
        let travel = if self.helix.is_some() { frames / FRAMES_PER_TEXT_LINE } else { frames * PIXELS_PER_FRAME };
        Settings {
            travel: travel.modulo(self.run()),
            phase: frames / TABLE_STEPS,
            waves: Fixed::ratio(STEPS_PER_COLUMN * COLUMNS as i64, TABLE_STEPS.into()),
            height: Fixed::HALF,
            open: Fixed::ONE,
            bars: frames,
            palette: Fixed::ZERO,
            glow: Fixed::ratio(2, 3),
            twist: Fixed::HALF,
            ball_x: Fixed::int(vic20::WIDTH as i32 / 2),
            ball_y: Fixed::int(MIDDLE as i32 / 2),
        }
    }

    fn text_run(&self) -> Option<Fixed> {
        Some(self.run())
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        match &self.helix {
            Some(helix) => helix.draw(settings, self.ramps.cyclic(settings.palette), trick, vic),
            None => Original { ribbon: &self.ribbon, ramps: &self.ramps, paper: [0; _] }.draw(settings, trick, vic),
        }
        const COLORS_PER_BYTE: usize = 2;
        vic.memory.set_aside("tables", self.ramps.color_count().div_ceil(COLORS_PER_BYTE));
        vic.memory.set_aside_text(self.text_bytes);
    }

    fn steps(&self) -> &'static [Step] {
        &lesson::STEPS
    }

    fn step_settings(&self, step: usize, time: Time) -> Settings {
        lesson::settings(self, step, time)
    }

    fn draw_step(&self, step: usize, settings: &Settings, vic: &mut Vic20) {
        lesson::draw(step, settings, vic);
    }
}
