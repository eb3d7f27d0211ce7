//! The plasma of Pasi Ojala's VIMM II on the VIC-20, with its two-color scroller.
//!
//! **The trick.** Each cell gets a level: a sine of its row plus a sine of its column. That level is simply the cell's
//! character code, because character n holds a dither of level n. The 32 levels lead through the four colors that a
//! multicolor cell can show, and back to the first. So a few hundred additions look like a smooth field.
//!
//! The scroller draws no letters. It gives the cells that make up a letter a color nybble of 0: black, and no
//! multicolor bit. The chip then reads the same dither as single pixels, in black and the background's color.
//!
//! **The limits.** There is no bitmap. The original also fills one screen while it shows another, and color RAM only
//! holds two screens if their cells are 16 lines tall, which looks coarse. So every level has three characters: one
//! that is even, one whose lower half is a level higher, and one whose lower half is a level lower. Picking among
//! those 96 makes the cells look 8 lines tall.
//!
//! Two of the four colors, the border and the cell's own, can only be among the machine's first eight. When the list
//! of colors brings up a lighter one, it must be dealt to the background or to the auxiliary color.
//!
//! **What we add.** We keep one screen instead of two, which leaves room for a 19th row, and so the text can rise in
//! steps of two lines. `warp`, text in whole words and the [`poster`] are ours too.

mod deal;
mod formula;
mod lesson;
mod poster;
mod text;

use std::cmp::Ordering;

pub use text::TextStyle;

use self::deal::Deal;
use self::poster::Poster;
use super::{Dial, Effect, Extent, Formula, Lesson, Step, Trick, ribbon};
use crate::art::Font;
use crate::machine::vic20::{self, Address, CELL_WIDTH, Cell, Layout, TextBytes, Vic20};
use crate::math::{Fixed, Time, sine_table};
use crate::palette::{Palettes, VicColor, VicLowColor};
use crate::settings;

const COLUMNS: usize = vic20::WIDTH / CELL_WIDTH;
const CELL_LINES: usize = 16;
const HALF_CELL_LINES: usize = CELL_LINES / 2;
/// Enough to fill the window, and one more for the text to rise in.
const ROWS: usize = vic20::LINES.div_ceil(CELL_LINES) + 1;
const LAYOUT: Layout = Layout {
    x: vic20::FIRST_X,
    line: vic20::FIRST_LINE,
    columns: COLUMNS,
    rows: ROWS,
    cell_height: CELL_LINES,
    matrix: Address::cpu(0x1c00),
    characters: Address::cpu(0x1000),
};

/// The four colors, in the order that the levels go through them.
const PAIRS: [u8; 4] = [Cell::BACKGROUND, Cell::BORDER, Cell::AUXILIARY, Cell::OWN];
/// Levels from one color to the next.
const DITHER_STEPS: usize = 8;
const LEVELS: usize = PAIRS.len() * DITHER_STEPS;
/// The levels that each set of characters adds in its lower half: none, one, and minus one, since levels wrap.
const LOWER_HALVES: [usize; 3] = [0, 1, LEVELS - 1];

/// The sine that warps the waves moves once while they move this often.
const TURNS_PER_WARP_TURN: i32 = 3;
/// At its strongest, that sine pushes a wave back and forth over one such part of the screen.
const WARP_PARTS: i32 = 4;

/// A character for each level.
type CharacterSet = [[u8; CELL_LINES]; LEVELS];
/// The speed of the original's text.
const LINES_PER_FRAME: i32 = 8;

type Characters = [CharacterSet; LOWER_HALVES.len()];

/// The step at which a pixel goes over to the next color rises by so much from line to line and from pixel to pixel.
/// A Bayer matrix would give stripes, since these pixels are over three times as wide as they are tall.
const STEPS_DOWN: usize = 3;
const STEPS_ACROSS: usize = DITHER_STEPS / 2;

/// That step, for pair `x` of line `y`. Without the trick, the whole cell has the nearer of the two colors.
fn threshold(x: usize, y: usize, trick: Trick) -> usize {
    match trick {
        Trick::On => (STEPS_DOWN * y + STEPS_ACROSS * x) % DITHER_STEPS,
        Trick::Off => DITHER_STEPS / 2,
    }
}

/// Which of the four colors a pixel with that threshold has at a level.
fn color_place(level: usize, threshold: usize) -> usize {
    (level / DITHER_STEPS + usize::from(threshold < level % DITHER_STEPS)) % PAIRS.len()
}

/// Line `y` of the dither for a level.
fn dither(level: usize, y: usize, trick: Trick) -> u8 {
    Cell::pairs(|x| PAIRS[color_place(level, threshold(x, y, trick))])
}

/// Which of [`LOWER_HALVES`] comes nearest to a cell whose halves should have these levels.
fn character_set(upper: usize, lower: usize) -> usize {
    match lower.cmp(&upper) {
        Ordering::Equal => 0,
        Ordering::Greater => 1,
        Ordering::Less => 2,
    }
}

fn characters(trick: Trick) -> Characters {
    LOWER_HALVES.map(|added| {
        let line = |level: usize, y| dither(if y < HALF_CELL_LINES { level } else { level + added }, y, trick);
        std::array::from_fn(|level| std::array::from_fn(|y| line(level, y)))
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
        /// Each sine's height, in levels. Above 8, the crests can jump in color whenever `cycle` passes a whole number.
        swell: [0..=12],
        /// Which list of colors.
        palette: [..],
        /// The place in the list of colors. Counting it up makes them flow.
        cycle: [..],
        /// Lines that the text has risen since it entered. On a poster, the words that have gone by.
        travel: [..],
        /// 0 is black and 1 normal.
        light: [0..=1],
        /// On a poster, how far each cell has shrunk to a dot.
        dots: [0..=1],
        /// The height of a poster's rings, in levels.
        rings: [0..=32],
        /// Rings that have spread from their center.
        spread: [..],
        /// The center of the rings and of the ball, in pixels from the left.
        x: [0..=224],
        /// The same in lines from the top.
        y: [-300..=600],
        /// The radius of a poster's ball in lines, or 0 for none.
        ball: [0..=400],
        /// How much the plasma shows through a poster's words and ball.
        glass: [0..=1],
    }
}

impl Settings {
    /// The levels that the column sine adds in each column.
    fn column_levels(&self) -> [usize; COLUMNS] {
        std::array::from_fn(|column| self.sine(self.across, self.columns, Fixed::ratio(column as i64, COLUMNS as i64)))
    }

    /// The levels that the row sine adds at a line of the window.
    fn row_level(&self, y: i64) -> usize {
        self.sine(self.down, self.rows, Fixed::ratio(y, vic20::LINES as i64))
    }

    /// A sine of so many `waves` to a screen, at a `place` from 0 at one edge to 1 at the other.
    fn sine(&self, phase: Fixed, waves: Fixed, place: Fixed) -> usize {
        (sine_table::wave(phase + waves * self.warped(phase, place)) * self.swell).round() as usize
    }

    /// How far that place is from the middle, once the warp has pushed it.
    fn warped(&self, phase: Fixed, place: Fixed) -> Fixed {
        let push = sine_table::wave(place - phase / TURNS_PER_WARP_TURN) - Fixed::HALF;
        place + push * self.warp / WARP_PARTS - Fixed::HALF
    }

    /// The text moves a row at a time. In between, the whole screen starts higher, in the origin's steps of two lines.
    fn risen_lines(&self) -> usize {
        self.travel.floor().max(0) as usize % CELL_LINES / 2 * 2
    }

    /// A bit for each cell of a row that is part of the `text`, whose first row enters in the screen's last.
    fn letters(&self, text: &[u32], row: usize) -> u32 {
        let risen_rows = self.travel.floor().max(0) as usize / CELL_LINES;
        (risen_rows + row).checked_sub(ROWS - 1).and_then(|row| text.get(row).copied()).unwrap_or(0)
    }
}

/// The effect.
#[derive(Debug)]
pub struct Plasma {
    colors: Palettes<VicColor>,
    /// A bit for each column, for each row of the text.
    text: Vec<u32>,
    text_bytes: TextBytes,
    lines_per_frame: i32,
    dithered: Characters,
    flat: Characters,
    /// Takes the place of the original's routine and text.
    poster: Option<Poster>,
}

impl Plasma {
    /// A plasma that morphs through a list of colors, in which no two of the lighter eight should be neighbors.
    pub fn new(colors: Palettes<VicColor>, font: &Font, text: &str, style: TextStyle) -> Self {
        Self {
            colors,
            text: style.set(font, text, COLUMNS),
            text_bytes: ribbon::text_bytes(font, text, text::MOST_SHOWN),
            // At full speed, the strokes of letters as tall as the screen would flash.
            lines_per_frame: if font.height() >= ROWS - 1 { LINES_PER_FRAME / 2 } else { LINES_PER_FRAME },
            dithered: characters(Trick::On),
            flat: characters(Trick::Off),
            poster: None,
        }
    }

    /// A finer plasma, which shows its text one large word at a time.
    pub fn poster(colors: Palettes<VicColor>, font: &Font, text: &str) -> Self {
        let poster = Poster::new(font, text);
        Self {
            text_bytes: poster.text_bytes(),
            poster: Some(poster),
            ..Self::new(colors, font, "", TextStyle::Letters)
        }
    }

    /// The travel at which the last of the text has left.
    fn run(&self) -> Fixed {
        self.poster.as_ref().map_or(Fixed::int(((self.text.len() + ROWS - 1) * CELL_LINES) as i32), Poster::run)
    }
}

/// The original's routine, with one set of characters or all three.
fn draw_original(text: &[u32], sets: &[CharacterSet], settings: &Settings, deal: &Deal, vic: &mut Vic20) {
    let (risen_lines, characters) = (settings.risen_lines(), sets.as_flattened().as_flattened());
    vic.open_screen(Layout { line: LAYOUT.line - risen_lines, ..LAYOUT });
    vic.memory.reserve("characters", LAYOUT.characters, characters.len()).copy_from_slice(characters);
    vic.registers.set_colors(deal.shared);

    let columns = settings.column_levels();
    // Sampled where each half row really is, so that the plasma does not rise with the text.
    let half_rows: [usize; 2 * ROWS] =
        std::array::from_fn(|half| settings.row_level((HALF_CELL_LINES * half) as i64 - risen_lines as i64));
    let letters: [u32; ROWS] = std::array::from_fn(|row| settings.letters(text, row));
    vic.fill_cells(|column, row| {
        let (upper, lower) = (half_rows[2 * row], half_rows[2 * row + 1]);
        let level = (deal.base_level + columns[column] + upper) % LEVELS;
        let is_letter = letters[row] >> column & 1 != 0;
        Cell {
            code: (character_set(upper, lower).min(sets.len() - 1) * LEVELS + level) as u8,
            color: if is_letter { VicLowColor::BLACK } else { deal.own },
            multicolor: !is_letter,
        }
    });
    vic.memory.store("tables", &sine_table::BYTES);
}

impl Effect for Plasma {
    type Machine = Vic20;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Character plasma",
        trick: "A column sine plus a row sine gives each cell one of 32 levels, which picks its character. The top row \
                of characters are dithers that lead through four colors, and the others vary those. Letters are just \
                black cells without their multicolor bit.",
        credit: "Pasi Ojala, VIMM II",
        without: "flat cells, no dither",
    };

    const STEERING: Option<[Dial; 2]> = Some([lesson::COLUMN_WAVES, lesson::ROW_WAVES]);

    /// The text has filled the screen.
    const TELLING_TIME: Time = Time::from_seconds(1);

    fn settings_at(&self, time: Time) -> Settings {
        // The original's sines are a table of 256 steps, through which they move by four and three a frame.
        const TABLE_STEPS: i32 = 256;
        // The waves breathe between this many to a screen and one more, across and down at rates of their own.
        const FEWEST_WAVES: Fixed = Fixed::ratio(3, 4);
        const FRAMES_PER_BREATH: [i32; 2] = [700, 1100];
        // The original takes 8 frames, which flashes.
        const FRAMES_PER_COLOR: i32 = 64;
        const FRAMES_PER_WORD: i32 = 25;
        let frames = time.frames(vic20::FRAME_RATE);
        let travel = if self.poster.is_some() { frames / FRAMES_PER_WORD } else { frames * self.lines_per_frame };
        let [columns, rows] = FRAMES_PER_BREATH.map(|breath| FEWEST_WAVES + sine_table::wave(frames / breath));
        Settings {
            across: frames * 4 / TABLE_STEPS,
            down: frames * 3 / TABLE_STEPS,
            columns,
            rows,
            warp: Fixed::ZERO,
            swell: Fixed::int(DITHER_STEPS as i32),
            palette: Fixed::ZERO,
            cycle: frames / FRAMES_PER_COLOR,
            travel: travel.modulo(self.run()),
            light: Fixed::ONE,
            x: Fixed::int(vic20::WIDTH as i32 / 2),
            y: Fixed::int(vic20::LINES as i32 / 2),
            ..Settings::default()
        }
    }

    fn text_run(&self) -> Option<Fixed> {
        Some(self.run())
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        let deal = Deal::of(&self.colors, settings);
        let characters = if trick == Trick::On { &self.dithered } else { &self.flat };
        match &self.poster {
            Some(poster) => poster.draw(settings, &deal, trick, vic),
            None => draw_original(&self.text, characters, settings, &deal, vic),
        }
        vic.memory.set_aside("tables", self.colors.color_count().div_ceil(2));
        vic.memory.set_aside_text(self.text_bytes);
    }

    fn steps(&self) -> &'static [Step] {
        &lesson::STEPS
    }

    fn step_settings(&self, step: usize, time: Time) -> Settings {
        lesson::settings(step, time)
    }

    fn draw_step(&self, step: usize, settings: &Settings, vic: &mut Vic20) {
        lesson::draw(step, settings, vic);
    }

    fn explain(&self, settings: &Settings, extent: Extent, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
        match extent {
            Extent::Whole(trick) => formula::explain(self, &self.text, settings, trick, pixel, formula),
            Extent::Step(step) => lesson::explain(step, settings, pixel, formula),
        }
    }
}
