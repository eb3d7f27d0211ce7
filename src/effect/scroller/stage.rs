//! The scroller as a stage: the line map turns, ripples and pipes one large ball, and plain letters run below it.
//!
//! The ball is one still picture, and a map can only choose among its lines. So it can flip like a coin and wobble like
//! jelly, but when it is rolled, it comes apart.

use super::slices::{FONT_LINES, SlicedText};
use super::{CELL_LINES, Settings, mapped_line, place_of, ripple};
use crate::art::{Bitmap, Font};
use crate::effect::ribbon;
use crate::effect::vic_ball::{self, Ink};
use crate::machine::vic20::{self, CELL_PAIRS, CELL_WIDTH, Cell, Layout, Vic20};
use crate::math::{Fixed, sine_table};
use crate::palette::{VicColor, VicLowColor};

const COLUMNS: usize = vic20::WIDTH / CELL_WIDTH;
const LAYOUT: Layout =
    Layout { line: vic20::FIRST_LINE, columns: COLUMNS, rows: TEXT_ROW + TEXT_ROWS, ..super::LAYOUT };

/// The letters have the font's own height, and the floor is just above them.
const TEXT_ROW: usize = 15;
const TEXT_ROWS: usize = FONT_LINES / CELL_LINES;
const FLOOR_LINE: usize = TEXT_ROW * CELL_LINES - 8;
/// The pairs for a glyph's empty space, shadow, face and highlight.
const PAIR_OF_INK: [u8; 4] = [Cell::BACKGROUND, Cell::BORDER, Cell::OWN, Cell::AUXILIARY];

const BALL_PAIRS: usize = 44;
const BALL_LINES: usize = 144;
/// Its block of characters has room for it to sway by this much each way, and a row for it to slide in.
const SWAY_PAIRS: usize = 2;
const BALL_COLUMNS: usize = (BALL_PAIRS + 2 * SWAY_PAIRS) / CELL_PAIRS;
const BALL_ROWS: usize = BALL_LINES / CELL_LINES + 1;
/// Its picture has every third line. The lower half is the upper one turned around, so only that is kept.
const PICTURE_LINES: usize = BALL_LINES / 3;
const PICTURE_BYTES: usize = BALL_PAIRS / CELL_PAIRS * PICTURE_LINES / 2;

/// The character set is one blank, then the letters' columns, then the ball's.
const FIRST_TEXT_CODE: usize = 1;
const FIRST_BALL_CODE: usize = FIRST_TEXT_CODE + COLUMNS * TEXT_ROWS;
const CODES: usize = FIRST_BALL_CODE + BALL_COLUMNS * BALL_ROWS;

/// The ball's picture, as pairs.
#[derive(Debug)]
pub(super) struct Stage(Bitmap);

impl Stage {
    /// The stage, and the text in its colors.
    pub(super) fn new(font: &Font, text: &str) -> (Self, SlicedText) {
        let ball = vic_ball::picture(BALL_PAIRS, BALL_LINES, Ink::pair);
        // The odd lines have no shade, which would be too coarse here.
        let picture = Bitmap::from_fn(BALL_PAIRS, PICTURE_LINES, |x, y| ball.get(x, (3 * y + 1) | 1));
        (Self(picture), SlicedText::new(&ribbon::glyphs(font, text), PAIR_OF_INK))
    }

    pub(super) fn draw(&self, text: &SlicedText, sky: &[VicColor], settings: &Settings, vic: &mut Vic20) {
        let lines = ((Fixed::ONE - settings.squash) * BALL_LINES as i32).round() as usize;
        let top = FLOOR_LINE.saturating_sub(lines + settings.jump.round() as usize);

        vic.open_screen(LAYOUT);
        vic.fill_cells(|column, row| {
            let in_ball = (column.checked_sub((COLUMNS - BALL_COLUMNS) / 2), row.checked_sub(top / CELL_LINES));
            let (code, color) = match (row.checked_sub(TEXT_ROW), in_ball) {
                (Some(y @ ..TEXT_ROWS), _) => (FIRST_TEXT_CODE + column * TEXT_ROWS + y, VicLowColor::YELLOW),
                (_, (Some(x @ ..BALL_COLUMNS), Some(y @ ..BALL_ROWS))) => {
                    (FIRST_BALL_CODE + x * BALL_ROWS + y, VicLowColor::RED)
                }
                _ => (0, VicLowColor::BLACK),
            };
            Cell { code: code as u8, color, multicolor: true }
        });

        let characters = vic.memory.reserve("characters", LAYOUT.characters, CODES * CELL_LINES);
        copy_text(text, settings.travel, &mut characters[FIRST_TEXT_CODE * CELL_LINES..FIRST_BALL_CODE * CELL_LINES]);
        for line in 0..lines {
            let place = place_of(line, lines);
            let Some(y) = mapped_line(place, PICTURE_LINES, settings) else { continue };
            let left = (SWAY_PAIRS as i32 + (ripple(place, settings) * 2 * SWAY_PAIRS as i32).round()) as usize;
            let columns = characters[FIRST_BALL_CODE * CELL_LINES..].chunks_mut(BALL_ROWS * CELL_LINES);
            for (column, bytes) in columns.enumerate() {
                bytes[top % CELL_LINES + line] =
                    Cell::pairs(|x| self.0.get((column * CELL_PAIRS + x).wrapping_sub(left), y));
            }
        }

        vic_ball::color_lines(VicLowColor::BLACK, |y| backdrop(sky, settings, y), vic);
        vic.memory.set_aside("tables", PICTURE_BYTES + sine_table::QUARTER_BYTES);
    }
}

/// Copies the slices on screen. The origin register would move the ball too, so they are shifted by up to three pairs.
fn copy_text(text: &SlicedText, travel: Fixed, characters: &mut [u8]) {
    let pixels = travel.floor().max(0) as usize;
    let (first, shift) = (pixels / CELL_WIDTH, pixels % CELL_WIDTH / 2 * 2);
    for (column, bytes) in (first..).zip(characters.as_chunks_mut::<FONT_LINES>().0) {
        let (this, next) = (text.slice(column), text.slice(column + 1));
        *bytes = std::array::from_fn(|y| (u16::from_be_bytes([this[y], next[y]]) << shift).to_be_bytes()[0]);
    }
}

/// The color behind line `y`: a sky that brightens toward the floor, or a pipe as thick as the ball that lies on it.
fn backdrop(ramp: &[VicColor], settings: &Settings, y: usize) -> VicColor {
    if y >= FLOOR_LINE {
        return VicColor::BLACK;
    }
    let low = Fixed::ratio(y as i64, FLOOR_LINE as i64);
    let on_pipe = y.checked_sub(FLOOR_LINE - BALL_LINES).map_or(Fixed::ONE, |line| place_of(line, BALL_LINES));
    let light = (low * low).lerp(Fixed::ONE - on_pipe * on_pipe, settings.pipe);
    VicColor::shade(ramp, (light * settings.glow * i32::from(u8::MAX)).round() as u8, y)
}
