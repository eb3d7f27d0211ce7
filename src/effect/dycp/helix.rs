//! The DYCP around a helix: two strands of beads turn, and the text swings to their front a line at a time, where the
//! ball bounces on it.
//!
//! Beads, letters and ball may be far apart or overlap, so a column owns no fixed strip. A cell takes the next free
//! character when something is first drawn in it.
//!
//! The letters have the auxiliary color, the near beads the cells' own, and all that is far away the border's. So they
//! can cross inside a cell without a clash.

use std::ops::Range;
use std::sync::Arc;

use super::scenery::MIDDLE;
use super::{GLYPH_LINES, Settings};
use crate::art::{Bitmap, Font};
use crate::effect::vic_ball::{self, Ink};
use crate::effect::{Trick, ribbon};
use crate::machine::vic20::{self, Address, CELL_PAIRS, CELL_WIDTH, Cell, Layout, TextBytes, Vic20};
use crate::math::{Angle, Fixed, sine_table};
use crate::palette::{VicColor, VicLowColor};

const COLUMNS: usize = super::COLUMNS;
const PAIRS: usize = COLUMNS * CELL_PAIRS;
const PAIR_PIXELS: usize = CELL_WIDTH / CELL_PAIRS;
const CELL_LINES: usize = 16;
const ROWS: usize = vic20::LINES.div_ceil(CELL_LINES);
/// The matrix lies in the lowest kilobyte, after the stack, which leaves all of the other four to the characters.
const LAYOUT: Layout = Layout { rows: ROWS, cell_height: CELL_LINES, matrix: Address::cpu(0x0200), ..super::LAYOUT };

/// The character set: a blank, a rung, and then those that cells take as they need them.
const RUNG_CODE: u8 = 1;
const FIRST_FREE_CODE: usize = 2;
/// The characters, of 16 bytes each, that the machine's 5,120 have room for. Code and stack take 544, the matrix 504,
/// ball and sine 345, a line's glyphs and their loader 400, and 63 are left for the palettes.
const CODES: usize = 204;
/// A user's font has twice the lines. The glyphs of a line then take more memory, by this many characters.
const CODES_FOR_TALL_GLYPHS: usize = ((2 * LONGEST_USERS_LINE - LONGEST_LINE) * GLYPH_LINES).div_ceil(CELL_LINES);

/// A palette's first color is the ground. The far beads have this one, and the near beads its last.
const FAR_COLOR: usize = 1;

/// The radius of the widest helix.
const RADIUS_LINES: i32 = 130;
/// A bead's height at the back of the helix, and how much more that is at its front.
const FAR_BEAD_LINES: i32 = 4;
const NEAR_GAIN_LINES: i32 = 8;
/// At its top and at its bottom, one part in this many of a bead's lines are narrower, which rounds it.
const BEAD_END_PARTS: i32 = 4;
/// The turns that the strands make across the screen, for each of the setting's `waves`.
const TURNS_PER_WAVE: i32 = 2;

/// From one letter to the next. A line that would not fit loses this column of each glyph, from its right stroke.
const LETTER_PAIRS: usize = 8;
const SPARE_GLYPH_COLUMN: usize = 5;
/// The letters of a line, in our font and in a user's, which has no column to spare and so has to stay short of the
/// whole width.
const LONGEST_LINE: usize = PAIRS / (LETTER_PAIRS - 1);
const LONGEST_USERS_LINE: usize = (PAIRS - 1) / LETTER_PAIRS;
/// Each line of our glyphs is shown four times, as a pair is over three times as wide as a line is tall.
const LETTER_LINES: i32 = 4 * GLYPH_LINES as i32;
/// The share of its time that a line takes to swing in or out, and by which its right end lags behind its left.
const SWING_SHARE: Fixed = Fixed::ratio(1, 10);
/// When it leaves, that lag is this many times shorter, so that the whole line can be read for longer.
const LEAVING_HASTE: i32 = 2;
/// The height of the wave that it rides in between, each way.
const WAVE_LINES: i32 = 10;
/// That wave is as long as the screen, and turns this often while the helix turns once.
const WAVE_TURNS_PER_HELIX_TURN: i32 = 2;

/// Four cells and one pair, so that it has a middle column. That looks as wide as its lines are tall.
const BALL_PAIRS: usize = 4 * CELL_PAIRS + 1;
const BALL_LINES: usize = 56;

/// The text and the ball.
#[derive(Debug)]
pub(super) struct Helix {
    lines: Vec<Vec<Arc<Bitmap>>>,
    /// The ball's pairs, with the background's where it is not.
    ball: Bitmap,
    text_bytes: TextBytes,
    /// The size of its character set.
    codes: usize,
}

impl Helix {
    /// A line that is too long is broken between words, or else where it must be.
    pub(super) fn new(font: &Font, text: &str) -> Self {
        let (longest, codes) = match font.height() {
            GLYPH_LINES => (LONGEST_LINE, CODES),
            _ => (LONGEST_USERS_LINE, CODES - CODES_FOR_TALL_GLYPHS),
        };
        let room = longest * LETTER_PAIRS;
        let (spelled, mut lines) = (font.spell(text), Vec::<Vec<_>>::new());
        for paragraph in spelled.lines() {
            let first = lines.len();
            for word in paragraph.split_whitespace() {
                let spaced: Vec<_> = font.glyphs(" ").chain(font.glyphs(word)).collect();
                match lines[first..].last_mut() {
                    Some(line) if width(line) + width(&spaced) <= room => line.extend(spaced),
                    _ => {
                        let start = lines.len();
                        for glyph in font.glyphs(word) {
                            match lines[start..].last_mut() {
                                Some(line) if width(line) + glyph.width() <= room => line.push(glyph),
                                _ => lines.push(vec![glyph]),
                            }
                        }
                    }
                }
            }
        }
        let text_bytes = ribbon::text_bytes(font, text, longest);
        Self { lines, ball: vic_ball::picture(BALL_PAIRS, BALL_LINES, Ink::pair), text_bytes, codes }
    }

    /// The travel at which the last line has gone.
    pub(super) fn run(&self) -> Fixed {
        Fixed::int(self.lines.len() as i32)
    }

    /// What its letters take of the machine's memory.
    pub(super) fn text_bytes(&self) -> TextBytes {
        self.text_bytes
    }

    pub(super) fn draw(&self, settings: &Settings, ramp: &[VicColor], trick: Trick, vic: &mut Vic20) {
        let last = ramp.len() - 1;
        let [far, near] = [FAR_COLOR.min(last), last].map(|place| ramp[place].or_darker_low());
        vic.open_screen(LAYOUT);
        let characters = vic.memory.reserve("characters", LAYOUT.characters, self.codes * CELL_LINES).as_chunks_mut().0;
        let mut cells = Cells::new(characters, near);
        if !self.lines.is_empty() {
            (0..COLUMNS).for_each(|column| cells.draw_strands(column, settings));
            self.draw_text(settings, trick, &mut cells);
            cells.draw_ball(&self.ball, settings);
        }
        let matrix = cells.matrix;
        vic.fill_cells(|column, row| matrix[row][column]);

        let glow = |y: usize| {
            let out = Fixed::ratio(y.abs_diff(MIDDLE) as i64, MIDDLE as i64);
            // The fourth power keeps the glow to the top and bottom edges: halfway out, it has only a sixteenth.
            let strength = out * out * out * out * settings.glow;
            VicColor::shade(ramp, (strength * i32::from(u8::MAX)).round() as u8, y)
        };
        vic_ball::color_lines(far, glow, vic);
        vic.memory.set_aside("tables", BALL_PAIRS.div_ceil(CELL_PAIRS) * BALL_LINES + sine_table::QUARTER_BYTES);
    }

    /// Each letter comes over the top of the helix, stays in front, and leaves below. A repeated line just stays.
    fn draw_text(&self, settings: &Settings, trick: Trick, cells: &mut Cells) {
        let line_at = |number: i32| self.lines.get(usize::try_from(number).ok()?);
        let number = settings.travel.floor();
        let Some(line) = line_at(number) else { return };
        let is_narrow = width(line) >= PAIRS;
        let spared = usize::from(is_narrow);
        // The line is centered, and an odd pair that is left over goes before it.
        let mut next = (PAIRS + 1 + line.len() * spared - width(line)) / 2;
        for glyph in line {
            let (left, pitch) = (next, glyph.width() - spared);
            next += pitch;
            let (middle, shown) = (left + pitch / 2, settings.travel.fract());
            let across = Fixed::ratio(middle as i64, PAIRS as i64);
            // In quarter turns from the front, at a `time` from the change to or from that neighboring line.
            let away = |neighbor: i32, time: Fixed, lag: Fixed| {
                let swung = (Fixed::ONE + lag - time / SWING_SHARE).clamp_unit();
                if line_at(neighbor) == Some(line) { Fixed::ZERO } else { swung * swung }
            };
            let quarters = away(number + 1, Fixed::ONE - shown, (Fixed::ONE - across) / LEAVING_HASTE)
                - away(number - 1, shown, across);
            let around = Angle::from_turns(quarters / 4);
            let lines = (around.cos() * LETTER_LINES).round();

            let wave = Angle::from_turns(settings.phase * WAVE_TURNS_PER_HELIX_TURN + across).sin() * WAVE_LINES;
            let pressed = settings.ball_y + Fixed::int(BALL_LINES as i32 / 2 + LETTER_LINES / 2 - MIDDLE as i32);
            let aside = (Fixed::int(middle as i32) - settings.ball_x / PAIR_PIXELS as i32) / BALL_PAIRS as i32;
            let sunk = wave + vic_ball::dent(pressed - wave, aside) + around.sin() * settings.height * RADIUS_LINES;
            let top = MIDDLE as i32 + sunk.round() - lines / 2;
            // Without the trick, a letter can only start where a cell does.
            let top = if trick == Trick::On { top } else { top - top.rem_euclid(CELL_LINES as i32) };

            for y in 0..lines {
                for x in 0..pitch {
                    let glyph_x = x + usize::from(is_narrow && x >= SPARE_GLYPH_COLUMN);
                    let is_ink = glyph.get(glyph_x, y as usize * glyph.height() / lines as usize) != 0;
                    cells.plot(left + x, top + y, if is_ink { Cell::AUXILIARY } else { Cell::BACKGROUND });
                }
            }
        }
    }
}

fn width(line: &[Arc<Bitmap>]) -> usize {
    line.iter().map(|glyph| glyph.width()).sum()
}

/// The matrix and the characters, while they are drawn in.
struct Cells<'a> {
    matrix: [[Cell; COLUMNS]; ROWS],
    characters: &'a mut [[u8; CELL_LINES]],
    next_free_code: usize,
}

impl<'a> Cells<'a> {
    fn new(characters: &'a mut [[u8; CELL_LINES]], color: VicLowColor) -> Self {
        characters[usize::from(RUNG_CODE)] = std::array::from_fn(|y| Cell::pairs(|x| rung_pair(x, y as i32)));
        let matrix = [[Cell { code: 0, color, multicolor: true }; COLUMNS]; ROWS];
        Self { matrix, characters, next_free_code: FIRST_FREE_CODE }
    }

    /// Sets one pair and returns its cell, unless that is off the screen or no character is left for it.
    fn plot(&mut self, x: usize, y: i32, pair: u8) -> Option<&mut Cell> {
        let y = usize::try_from(y).ok()?;
        let cell = self.matrix.get_mut(y / CELL_LINES)?.get_mut(x / CELL_PAIRS)?;
        let shift = 2 * (CELL_PAIRS - 1 - x % CELL_PAIRS);
        let old = self.characters[usize::from(cell.code)][y % CELL_LINES];
        let new = old & !(0b11 << shift) | pair << shift;
        if new != old && usize::from(cell.code) < FIRST_FREE_CODE {
            *self.characters.get_mut(self.next_free_code)? = self.characters[usize::from(cell.code)];
            cell.code = self.next_free_code as u8;
            self.next_free_code += 1;
        }
        self.characters[usize::from(cell.code)][y % CELL_LINES] = new;
        Some(cell)
    }

    /// Draws a column's two beads, and in every second column a rung between them.
    fn draw_strands(&mut self, column: usize, settings: &Settings) {
        let turns = settings.phase + settings.waves * TURNS_PER_WAVE * Fixed::ratio(column as i64, COLUMNS as i64);
        let mut beads = [turns, turns + settings.twist]
            .map(Angle::from_turns)
            .map(|around| (around.cos(), MIDDLE as i32 + (around.sin() * settings.height * RADIUS_LINES).round()));
        if column.is_multiple_of(2) {
            let [(_, one), (_, other)] = beads;
            self.draw_rung(column, one.min(other)..one.max(other));
        }
        beads.sort_unstable();
        for (nearness, middle) in beads {
            let lines = FAR_BEAD_LINES + ((nearness + Fixed::ONE) / 2 * NEAR_GAIN_LINES).round();
            let (pair, pairs) =
                if nearness > Fixed::ZERO { (Cell::OWN, CELL_PAIRS) } else { (Cell::BORDER, CELL_PAIRS - 1) };
            for y in 0..lines {
                let corner = usize::from(y.min(lines - 1 - y) < lines / BEAD_END_PARTS);
                for x in corner..pairs - corner {
                    self.plot(column * CELL_PAIRS + x, middle - lines / 2 + y, pair);
                }
            }
        }
    }

    /// The cells that a rung crosses whole all share one character.
    fn draw_rung(&mut self, column: usize, lines: Range<i32>) {
        for row in (lines.start as usize).div_ceil(CELL_LINES)..lines.end as usize / CELL_LINES {
            self.matrix[row][column].code = RUNG_CODE;
        }
        for y in lines {
            self.plot(column * CELL_PAIRS + 1, y, rung_pair(1, y));
        }
    }

    fn draw_ball(&mut self, ball: &Bitmap, settings: &Settings) {
        let left = (settings.ball_x.round() as usize / PAIR_PIXELS).wrapping_sub(BALL_PAIRS / 2);
        let top = settings.ball_y.round() - BALL_LINES as i32 / 2;
        for (x, y) in (0..BALL_LINES).flat_map(|y| (0..BALL_PAIRS).map(move |x| (x, y))) {
            let pair = match ball.get(x, y) {
                Cell::BACKGROUND => continue,
                // Here it is the background that is dark.
                Cell::BORDER => Cell::BACKGROUND,
                pair => pair,
            };
            if let Some(cell) = self.plot(left.wrapping_add(x), top + y as i32, pair) {
                cell.color = VicLowColor::RED;
            }
        }
    }
}

/// A rung is a dotted line in the second pair of its cells.
fn rung_pair(x: usize, y: i32) -> u8 {
    if x == 1 && y % 2 == 0 { Cell::BORDER } else { Cell::BACKGROUND }
}
