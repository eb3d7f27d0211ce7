//! The picture show of Pasi Ojala's VIMM II on the VIC-20: 100 x 160 pixels, with three more colors on every line.
//!
//! **The trick.** The matrix counts from 0 to 249, so that every cell has a character of its own, and the character set
//! becomes a bitmap. A multicolor pixel is its cell's color or one of three that the whole screen shares, and those
//! three are stored anew on every line. One is the border, so it is set as the beam reaches the picture and cleared as
//! it leaves.
//!
//! **The limit.** The bitmap takes 4,000 of the machine's 5,120 bytes.
//!
//! A color arrives one pixel after its cycle begins, which frays the original's edges. Our stores land under a column
//! of black cells on each side.

use std::sync::Arc;

use super::{Effect, Lesson, Trick};
use crate::art::{VicLine, VicPicture};
use crate::machine::vic20::{Address, Cell, Colors, Layout, Register, Vic20};
use crate::math::{Fixed, Time};
use crate::palette::{VicColor, VicLowColor};
use crate::settings;

const LAYOUT: Layout = Layout {
    x: 28,
    line: 90,
    columns: COLUMNS + 2,
    rows: 10,
    cell_height: 16,
    matrix: Address::cpu(0x0200),
    characters: Address::cpu(0x1000),
};
const COLUMNS: usize = 25;
const LINES: usize = 160;
const CELLS: usize = COLUMNS * LAYOUT.rows;
/// The character after the bitmap is solid, for the columns at the sides.
const SIDE: Cell = Cell { code: CELLS as u8, color: VicLowColor::BLACK, multicolor: false };

/// The cycles whose stores reach the screen before the cells, under the left column and under the right one.
const CYCLES: [usize; 3] = [8, 14, 66];

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// The share of the lines that are shown, from the middle out. At 0 one white line is left.
        open: [0..=1],
        /// Where a glint crosses the picture, from 0 above it to 1 below.
        glint: [0..=1],
        /// 0 is black and 1 normal.
        light: [0..=1],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Picture {
    picture: Arc<VicPicture>,
    characters: Vec<[u8; 16]>,
}

impl Picture {
    /// Shows a picture.
    pub fn new(picture: Arc<VicPicture>) -> Self {
        let character = |cell: usize| {
            let (left, top) = (cell % COLUMNS * 4, cell / COLUMNS * 16);
            std::array::from_fn(|line| (0..4).fold(0, |byte, x| byte << 2 | picture.pairs.get(left + x, top + line)))
        };
        Self { characters: (0..CELLS).map(character).chain([[0xff; 16]]).collect(), picture }
    }

    fn line_colors(&self, y: usize, settings: &Settings) -> Colors {
        let VicLine { background, border, auxiliary } = self.picture.lines[y];
        let from_glint = ((settings.glint * (LINES as i32 + 40)).round() - 20).abs_diff(y as i32);
        let is_glinting = from_glint < 8 || from_glint < 20 && y.is_multiple_of(2);
        let grade = |color: VicColor| if is_glinting { color.lighter() } else { color }.lit(settings.light);
        Colors {
            background: grade(background),
            border: border.lit(settings.light),
            auxiliary: grade(auxiliary),
            reverse: false,
        }
    }
}

impl Effect for Picture {
    type Machine = Vic20;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Colors by the line",
        trick: "Every cell has a character of its own, so the character set becomes a bitmap. A pixel is its cell's \
                color or one of three that the whole screen shares. Those three are stored anew on every line, just \
                ahead of the beam.",
        credit: "Pasi Ojala, VIMM II",
        without: "three shared colors for the whole picture",
    };

    fn settings_at(&self, _: Time) -> Settings {
        Settings { open: Fixed::ONE, glint: Fixed::ZERO, light: Fixed::ONE }
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        vic.open_screen(LAYOUT);
        vic.fill_cells(|column, row| match column {
            1..=COLUMNS => Cell {
                code: (row * COLUMNS + column - 1) as u8,
                color: self.picture.cells[row][column - 1].lit(settings.light),
                multicolor: true,
            },
            _ => SIDE,
        });
        let (characters, _) = vic.memory.reserve("bitmap", LAYOUT.characters, 16 * (CELLS + 1)).as_chunks_mut::<16>();
        characters.copy_from_slice(&self.characters);

        // A closed line is wiped to background: black, or white where it edges the opening.
        let closed = ((Fixed::ONE - settings.open) * (LINES as i32 / 2)).round() as usize;
        let mut table = [[0; 2]; LINES];
        for (y, values) in table.iter_mut().enumerate() {
            let from_edge = y.min(LINES - 1 - y);
            let colors = if from_edge >= closed {
                self.line_colors(if trick == Trick::On { y } else { LINES / 2 }, settings)
            } else {
                characters[y / 16 * COLUMNS..][..COLUMNS].iter_mut().for_each(|cell| cell[y % 16] = 0);
                let background = if from_edge + 1 == closed { VicColor::WHITE } else { VicColor::BLACK };
                Colors { background, border: VicLowColor::BLACK, ..Colors::default() }
            };
            *values = colors.values();
        }
        vic.memory.store("line colors", table.as_flattened());

        for (line, [auxiliary, colors]) in (LAYOUT.line..).zip(table) {
            vic.write(line, CYCLES[0], Register::AUXILIARY, auxiliary);
            vic.write(line, CYCLES[1], Register::COLORS, colors);
            vic.write(line, CYCLES[2], Register::COLORS, Colors::default().values()[1]);
        }
    }
}
