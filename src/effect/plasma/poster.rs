//! The plasma as a poster: finer cells, rings, one large word at a time, and the ball.
//!
//! With one screen in place of the original's two, cells can really be 8 lines tall, and the dithers shrink from 96
//! characters to 32 small ones. The room goes to a table of distances, whose sine adds rings, and to stencils.
//!
//! Words and ball are still just cells that lose their multicolor bit, and so show their own color on the background.
//! Their characters are stencils: a two-color dither, cut down to any choice of the cell's four quarters. So an edge
//! can lie inside a cell, and the plasma's level can still show through as the dither's shade.

use std::ops::Range;

use super::{COLUMNS, Deal, LEVELS, Settings, dither};
use crate::art::Font;
use crate::effect::ribbon::{self, Ribbon};
use crate::effect::{Trick, vic_ball};
use crate::machine::Model;
use crate::machine::vic20::{self, CELL_PAIRS, CELL_WIDTH, Cell, Colors, Layout, TextBytes, Vic20};
use crate::math::{Fixed, bayer, sine_table};
use crate::palette::VicLowColor;

pub(super) const CELL_LINES: usize = 8;
const ROWS: usize = vic20::LINES.div_ceil(CELL_LINES);
const LAYOUT: Layout = Layout { rows: ROWS, cell_height: CELL_LINES, ..super::LAYOUT };
/// Quarters of a cell across the screen.
const QUARTERS: usize = COLUMNS * CELL_PAIRS;

/// A stencil's shade goes from 0 for all background to this for all the cell's color.
const SOLID: usize = 8;
/// There is a stencil for each shade and each choice of quarters. They follow the plasma's dithers.
const CHOICES: usize = 1 << CELL_PAIRS;
const CODES: usize = LEVELS + (SOLID + 1) * CHOICES;
/// The most shades that the plasma takes away where it shows through.
const GLASS_SHADES: i32 = 5;
/// The ball's shade on the side that faces away from the lamp.
const BALL_DARKEST_SHADE: usize = 3;
/// The ball is stretched from a picture of 32 x 32 nybbles.
const BALL_BYTES: usize = 32 * 32 / 2;

/// The table of distances counts in steps of this many lines, so that a byte reaches across the screen.
const DISTANCE_STEP_LINES: i32 = 2;
/// From one ring to the next, in those steps.
const RING_STEPS: i64 = 80;

/// A word leaves a cell free on each side for its outline, and one more that keeps it off the edge.
const WORD_QUARTERS: usize = QUARTERS - 4 * CELL_PAIRS;
/// At its smallest, a pixel of the font is a quarter wide, which leaves room for this many letters.
const MOST_SHOWN: usize = WORD_QUARTERS / CELL_WIDTH;
/// A longer word slides past, and takes another beat for each so many quarters that it has to move.
const SLIDE_QUARTERS: usize = WORD_QUARTERS / 2;
/// A word is half the screen's height at most.
const WORD_ROWS: usize = ROWS / 2;

/// A word, or a rest if it has no letters.
#[derive(Debug)]
struct Word {
    letters: Ribbon,
    beats: Range<i32>,
}

/// What is cut out of one cell.
#[derive(Clone, Copy)]
struct Stencil {
    /// A bit for each quarter that shows, with the leftmost on top. With none, the cell is part of an outline.
    quarters: u8,
    color: VicLowColor,
    shade: usize,
}

impl Stencil {
    /// Its character's place among those of all stencils, once it has lost some shades.
    fn number(self, lost_shades: usize) -> usize {
        self.shade.saturating_sub(lost_shades) * CHOICES + usize::from(self.quarters)
    }
}

/// What a poster adds to the plain plasma on one line of a cell.
pub(super) struct Addition {
    /// The levels of the rings.
    pub(super) ring: usize,
    /// The bits that are left of the dither.
    pub(super) dot: u8,
    /// The bits and the color of the stencil that takes the dither's place.
    pub(super) stencil: Option<(u8, VicLowColor)>,
}

const OUTLINE: Stencil = Stencil { quarters: 0, color: VicLowColor::WHITE, shade: SOLID };

type Stencils = [[Option<Stencil>; COLUMNS]; ROWS];

/// The tables and the words.
#[derive(Debug)]
pub(super) struct Poster {
    words: Vec<Word>,
    font_rows: usize,
    text_bytes: TextBytes,
    /// How far apart two cells are, by the rows and columns between them.
    distances: [[u8; COLUMNS]; ROWS],
    stencils: Vec<[u8; CELL_LINES]>,
}

impl Poster {
    /// Takes the text word by word, with a rest at the end of each line.
    pub(super) fn new(font: &Font, text: &str) -> Self {
        let (spelled, mut beat) = (font.spell(text), 0);
        let words = spelled.trim().lines().flat_map(|line| line.split_whitespace().chain([""])).map(|word| {
            let letters = Ribbon::new(font, word, WORD_QUARTERS as i32);
            let (start, overhang) = (beat, (letters.length() as usize).saturating_sub(WORD_QUARTERS));
            beat += 1 + overhang.div_ceil(SLIDE_QUARTERS) as i32;
            Word { letters, beats: start..beat }
        });
        let distance = |column: usize, row: usize| {
            let (aside, down) = (Model::Vic20.pixel_aspect() * (column * CELL_WIDTH) as i32, (row * CELL_LINES) as i32);
            ((aside * aside + Fixed::int(down * down)).sqrt() / DISTANCE_STEP_LINES).round() as u8
        };
        Self {
            words: words.collect(),
            font_rows: font.height(),
            text_bytes: ribbon::text_bytes(font, text, MOST_SHOWN),
            distances: std::array::from_fn(|row| std::array::from_fn(|column| distance(column, row))),
            stencils: (0..CODES - LEVELS).map(|index| stencil_character(index / CHOICES, index % CHOICES)).collect(),
        }
    }

    /// The travel at which the last word has gone.
    pub(super) fn run(&self) -> Fixed {
        Fixed::int(self.words.last().map_or(0, |rest| rest.beats.start))
    }

    pub(super) fn draw(&self, settings: &Settings, deal: &Deal, trick: Trick, vic: &mut Vic20) {
        vic.open_screen(LAYOUT);
        vic.registers.set_colors(Colors { reverse: false, ..deal.shared });
        let characters = vic.memory.reserve("characters", LAYOUT.characters, CODES * CELL_LINES);
        let (dithers, stencils) = characters.as_chunks_mut::<CELL_LINES>().0.split_at_mut(LEVELS);
        let dot = dot_mask(settings.dots);
        for (level, character) in dithers.iter_mut().enumerate() {
            *character = std::array::from_fn(|y| dither(level, y, trick) & dot[y]);
        }
        stencils.copy_from_slice(&self.stencils);

        let (stencils, columns) = (self.cut(settings), settings.column_levels());
        let rows: [usize; ROWS] = std::array::from_fn(|row| settings.row_level((row * CELL_LINES) as i64));
        let rings: [u8; 256] = std::array::from_fn(|distance| ring_level(settings, distance as u8));
        let glass: [usize; LEVELS] = std::array::from_fn(|level| glass_shades(settings, level));
        vic.fill_cells(|column, row| {
            let ring = rings[usize::from(self.distance(settings, column, row))];
            let level = (deal.base_level + columns[column] + rows[row] + usize::from(ring)) % LEVELS;
            match stencils[row][column] {
                None => Cell { code: level as u8, color: deal.own, multicolor: true },
                Some(stencil) => Cell {
                    code: (LEVELS + stencil.number(glass[level])) as u8,
                    color: stencil.color.lit(settings.light),
                    multicolor: false,
                },
            }
        });
        vic.memory.store("distances", self.distances.as_flattened());
        vic.memory.set_aside("tables", BALL_BYTES + sine_table::QUARTER_BYTES);
    }

    /// The ball and the word.
    fn cut(&self, settings: &Settings) -> Stencils {
        let mut stencils = [[None; COLUMNS]; ROWS];
        cut_ball(settings, &mut stencils);
        let beat = settings.travel.floor();
        if let Some(word) = self.words[..self.words.partition_point(|word| word.beats.start <= beat)].last() {
            cut_word(word, self.font_rows, settings.travel, &mut stencils);
        }
        stencils
    }

    /// From a cell to the center of the rings.
    fn distance(&self, settings: &Settings, column: usize, row: usize) -> u8 {
        let center_column = (settings.x.floor() as usize / CELL_WIDTH).min(COLUMNS - 1);
        let center_row = (settings.y.floor().max(0) as usize / CELL_LINES).min(ROWS - 1);
        self.distances[row.abs_diff(center_row)][column.abs_diff(center_column)]
    }

    /// What it adds to the plain plasma at a pixel where the rest comes to that level.
    pub(super) fn addition(&self, settings: &Settings, [x, y]: [usize; 2], level: usize) -> Addition {
        let (column, row, line) = (x / CELL_WIDTH, y / CELL_LINES, y % CELL_LINES);
        let ring = usize::from(ring_level(settings, self.distance(settings, column, row)));
        let stencil = self.cut(settings)[row][column].map(|stencil| {
            let character = self.stencils[stencil.number(glass_shades(settings, (level + ring) % LEVELS))];
            (character[line], stencil.color.lit(settings.light))
        });
        Addition { ring, dot: dot_mask(settings.dots)[line], stencil }
    }

    /// What its words take of the machine's memory.
    pub(super) fn text_bytes(&self) -> TextBytes {
        self.text_bytes
    }
}

/// The levels that the rings add at a distance.
fn ring_level(settings: &Settings, distance: u8) -> u8 {
    (sine_table::wave(Fixed::ratio(distance.into(), RING_STEPS) - settings.spread) * settings.rings).round() as u8
}

/// The shades that a level takes from a stencil: none at level 0, and most halfway around.
fn glass_shades(settings: &Settings, level: usize) -> usize {
    (Fixed::ratio(level as i64, LEVELS as i64).zigzag() * settings.glass * GLASS_SHADES).round() as usize
}

/// An ordered dither of that shade, in the quarters whose bits are set.
fn stencil_character(shade: usize, quarters: usize) -> [u8; CELL_LINES] {
    const BAYER_THRESHOLDS: usize = 64;
    let shows = |x: usize, y| {
        quarters >> (CELL_PAIRS - 1 - x / 2) & 1 != 0 && usize::from(bayer(x, y)) * SOLID < shade * BAYER_THRESHOLDS
    };
    std::array::from_fn(|y| (0..CELL_WIDTH).fold(0, |byte, x| byte << 1 | u8::from(shows(x, y))))
}

/// The bits of a dither that are left when it has shrunk toward a dot of one pair by three lines.
fn dot_mask(dots: Fixed) -> [u8; CELL_LINES] {
    const DOT_LINES: usize = 3;
    let kept = |whole: usize, dot: usize| {
        let size = Fixed::int(whole as i32).lerp(Fixed::int(dot as i32), dots).round() as usize;
        (whole - size) / 2..(whole + size) / 2
    };
    let (pairs, lines) = (kept(CELL_PAIRS, 1), kept(CELL_LINES, DOT_LINES));
    std::array::from_fn(|y| Cell::pairs(|x| if pairs.contains(&x) && lines.contains(&y) { 0b11 } else { 0 }))
}

/// Cuts the ball out. Each cell has one color, so its checks keep to the grid, but its edge is a quarter fine.
fn cut_ball(settings: &Settings, stencils: &mut Stencils) {
    if settings.ball == Fixed::ZERO {
        return;
    }
    let center = [settings.x / 2, settings.y / CELL_LINES as i32];
    let with_radius =
        |lines: Fixed| vic_ball::pose(center, [lines / Model::Vic20.pixel_aspect() / 2, lines / CELL_LINES as i32]);
    let (painter, outline) =
        (with_radius(settings.ball).painter(), with_radius(settings.ball + Fixed::int(CELL_LINES as i32)));
    for row in outline.rows(ROWS) {
        let (mut points, outlined) = ([None; QUARTERS], outline.columns(row, QUARTERS));
        painter.paint(row, &mut points, |_, point| Some(point));
        for (column, points) in points.as_chunks::<CELL_PAIRS>().0.iter().enumerate() {
            let middle = column * CELL_PAIRS + CELL_PAIRS / 2;
            stencils[row][column] = match points[CELL_PAIRS / 2].or(points.iter().find_map(|&point| point)) {
                Some(point) => Some(Stencil {
                    quarters: points.iter().fold(0, |quarters, point| quarters << 1 | u8::from(point.is_some())),
                    color: if point.is_white() { VicLowColor::WHITE } else { VicLowColor::RED },
                    // The brighter half of the light is all solid.
                    shade: (BALL_DARKEST_SHADE + usize::from(point.light) * (SOLID - BALL_DARKEST_SHADE) / 128)
                        .min(SOLID),
                }),
                None => outlined.contains(&middle).then_some(OUTLINE),
            };
        }
    }
}

/// Cuts a word out of the middle of the screen, as large as it fits, and outlines it.
fn cut_word(word: &Word, font_rows: usize, travel: Fixed, stencils: &mut Stencils) {
    // The space after the last letter does not count.
    let Ok(font_pixels @ 1..) = usize::try_from(word.letters.length() - 1) else { return };
    let shown = font_pixels.min(WORD_QUARTERS - 1);
    let pixel_quarters = (WORD_QUARTERS / shown).min(CELL_PAIRS);
    let pixel_rows = pixel_quarters.div_ceil(2).min(WORD_ROWS / font_rows);
    let (left, rows) = ((QUARTERS - shown * pixel_quarters) / 2, font_rows * pixel_rows);
    let top = (ROWS - rows) / 2;
    let progress = (travel - Fixed::int(word.beats.start)) / word.beats.len() as i32;
    // It holds still for half a beat at each end, to be read.
    let moving = Fixed::ratio(word.beats.len() as i64 - 1, word.beats.len() as i64).max(Fixed::HALF);
    let slide = ((progress - Fixed::HALF) / moving + Fixed::HALF).clamp_unit() * (font_pixels - shown) as i32;
    let mut inked = [[0_u8; COLUMNS]; ROWS];
    for (edge, glyph) in word.letters.visible(Fixed::int(WORD_QUARTERS as i32) + slide) {
        for quarter in left..left + shown * pixel_quarters {
            let x = ((quarter - left) / pixel_quarters).wrapping_add_signed(-edge as isize);
            for y in (0..rows).filter(|_| x < glyph.width()) {
                inked[top + y][quarter / CELL_PAIRS] |=
                    glyph.get(x, y / pixel_rows) << (CELL_PAIRS - 1 - quarter % CELL_PAIRS);
            }
        }
    }
    for row in top - 1..=top + rows {
        for column in 1..COLUMNS - 1 {
            let mut around = inked[row - 1..=row + 1].iter().flat_map(|cells| &cells[column - 1..=column + 1]);
            if around.any(|&quarters| quarters != 0) {
                stencils[row][column] = Some(Stencil { quarters: inked[row][column], ..OUTLINE });
            }
        }
    }
}
