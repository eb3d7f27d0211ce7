//! The big scroller of Pasi Ojala's VIMM II on the VIC-20, with its rotate, modulate and pipe.
//!
//! **The trick.** The font is cut into slices one cell wide, and equal slices are kept once. Each column of the screen
//! owns five characters and points at a slice. The columns form a ring, so scrolling only rotates the codes in the
//! matrix. Every frame each slice is copied to its characters through one small map of which line to take, and turning,
//! stretching and rolling the letters are all just different maps.
//!
//! **The limit.** A font this size would fill most of the memory, and there is time to copy it to the screen once a
//! frame, but not to compute anything for each pixel.
//!
//! Our map doubles the letters' height, and half steps borrow a pixel from the next slice. The colors by the line are
//! ours.

use std::collections::HashMap;

use super::ribbon::Ribbon;
use super::{Effect, Lesson, Trick};
use crate::art::fonts;
use crate::machine::vic20::{self, Address, Cell, Colors, Layout, Vic20};
use crate::math::{Angle, Fixed, Time, sine_table};
use crate::palette::{Palettes, VicColor, VicLowColor};
use crate::settings;

const COLUMNS: usize = 29;
const ROWS: usize = 11;
const FONT_LINES: usize = 32;
const LETTER_LINES: usize = 64;
/// A letter, and one more cell for it to slide in.
const COLUMN_CELLS: usize = LETTER_LINES / 16 + 1;
/// The most lines by which a column can drop.
const HIGHEST_WAVE: i32 = (16 * (ROWS - COLUMN_CELLS) + 15) as i32;
const MIDDLE: usize = vic20::LINES / 2;
const TOP: usize = MIDDLE - 16 * ROWS / 2;

/// The pairs for a glyph's inks. Empty space is border, so that it joins the rest of the screen; the shadow is the
/// character color, the face the auxiliary color and the highlight the background.
const PAIR_OF_INK: [u8; 4] = [0b01, 0b10, 0b11, 0b00];
const EMPTY: u8 = 0b01_01_01_01;

type Slice = [u8; FONT_LINES];

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Pixels that the text has moved since it entered; a letter is 24.
        travel: [..],
        /// The wave's phase, in turns.
        phase: [..],
        /// The wave's height.
        wave: [0..=1],
        /// Turns of the letters about their middle line.
        rotate: [..],
        /// How much a ripple stretches and squeezes their lines.
        modulate: [0..=1],
        /// How far they are bent around a pipe.
        pipe: [0..=1],
        /// Turns that they have rolled around it.
        roll: [..],
        /// The palette of the letters; the backdrop takes the next.
        palette: [..],
        /// Stripes of the backdrop that have rushed past.
        rush: [..],
        /// How bright the backdrop is.
        glow: [0..=1],
        /// The share of the screen's height that the backdrop fills.
        open: [0..=1],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Scroller {
    /// The packed font; the first slice is empty.
    slices: Vec<Slice>,
    /// The slice of each column of the text, which starts with a screen of empty ones.
    text: Vec<u16>,
    ramps: Palettes<VicColor>,
}

impl Scroller {
    /// Scrolls a text in these ramps, each from dark to light.
    pub fn new(text: &str, ramps: Palettes<VicColor>) -> Self {
        let mut slices = vec![[EMPTY; FONT_LINES]];
        let mut known = HashMap::from([(slices[0], 0)]);
        let mut columns = vec![0; COLUMNS - 1];
        for glyph in Ribbon::new(fonts::big(), text, 0).glyphs() {
            for left in (0..glyph.width()).step_by(4) {
                let pair = |x, y| PAIR_OF_INK[usize::from(glyph.get(left + x, y) & 3)];
                let slice: Slice = std::array::from_fn(|y| (0..4).fold(0, |byte, x| byte << 2 | pair(x, y)));
                columns.push(*known.entry(slice).or_insert_with(|| {
                    slices.push(slice);
                    slices.len() as u16 - 1
                }));
            }
        }
        Self { slices, text: columns, ramps }
    }

    /// Shades the letters' faces, and paints the border behind them as a striped floor and ceiling.
    fn color_lines(&self, settings: &Settings, vic: &mut Vic20) {
        let [face, backdrop] = [Fixed::ZERO, Fixed::ONE].map(|next| self.ramps.cyclic(settings.palette + next));
        let (glow, rush) = (settings.glow.narrow(8) as usize, sine_table::step(settings.rush));
        let reach = (settings.open * MIDDLE as i32).round() as usize;
        let stripes: [_; MIDDLE + 1] = std::array::from_fn(|out| {
            let stripe = usize::from(sine_table::at(120_000 / (out + 24) + rush));
            let level = if out <= reach { (out + 48) * (stripe + 64) / 238 * glow / 256 } else { 0 };
            VicColor::shade(backdrop, level.min(255) as u8, out).or_darker_low()
        });
        let drift = sine_table::step(settings.phase);
        vic.rasters(|y| Colors {
            background: VicColor::WHITE,
            border: stripes[y.abs_diff(MIDDLE)],
            auxiliary: VicColor::shade(face, sine_table::at(3 * y + drift), y),
            reverse: false,
        });
    }

    fn run(&self) -> Fixed {
        Fixed::int(8 * self.text.len() as i32)
    }
}

/// Which line of the font each line of the letters shows. Line 0 of every slice is empty.
fn line_map(settings: &Settings) -> [u8; LETTER_LINES] {
    let facing = Angle::from_turns(settings.rotate).cos();
    let stretch = Fixed::ONE / facing;
    std::array::from_fn(|line| {
        // From -1 at the top to 1 at the bottom.
        let place = Fixed::ratio(2 * line as i64 + 1 - LETTER_LINES as i64, LETTER_LINES as i64) * stretch;
        if place.abs() >= Fixed::ONE {
            return 0;
        }
        // Near a pipe's edges its surface turns away, and lines crowd as an arcsine does.
        let squared = place * place;
        let curved = place * (Fixed::ratio(3, 5) + squared * squared * 2 / 5);
        let ripple = (sine_table::wave(settings.phase * 3 + place * 3 / 4) - Fixed::HALF) * (Fixed::ONE - squared);
        let place = place.lerp(curved, settings.pipe) + ripple * settings.modulate / 2;
        ((place / 2 + Fixed::HALF + settings.roll).fract() * FONT_LINES as i32).floor() as u8
    })
}

impl Effect for Scroller {
    type Machine = Vic20;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Sliced scroller",
        trick: "The font is cut into slices one cell wide, and equal slices are kept once. The columns form a ring, \
                so scrolling only rotates codes in the matrix. Each slice is copied through one small map of lines: \
                rotate, modulate and pipe are just three maps.",
        credit: "Pasi Ojala, VIMM II",
        without: "no map and no wave: plain letters",
    };

    fn settings_at(&self, time: Time) -> Settings {
        let frames = time.frames(50);
        // Plain, rotate, modulate and pipe take 256 frames each.
        let (act, progress) = ((frames / 256).floor() % 4, (frames / 256).fract());
        let during = |which: i32, value: Fixed| if act == which { value } else { Fixed::ZERO };
        let strength = (progress.zigzag() * 4).clamp_unit();
        Settings {
            travel: (frames * 4).modulo(self.run()),
            phase: frames / 128,
            wave: Fixed::HALF,
            rotate: during(1, progress * 4),
            modulate: during(2, strength),
            pipe: during(3, strength),
            roll: during(3, progress * 3),
            palette: Fixed::ZERO,
            rush: frames / 50,
            glow: Fixed::ONE,
            open: Fixed::ONE,
        }
    }

    fn text_run(&self) -> Option<Fixed> {
        Some(self.run())
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        let plain = Settings {
            wave: Fixed::ZERO,
            rotate: Fixed::ZERO,
            modulate: Fixed::ZERO,
            pipe: Fixed::ZERO,
            roll: Fixed::ZERO,
            ..*settings
        };
        let settings = if trick == Trick::On { settings } else { &plain };
        let travel = settings.travel.floor().max(0) as usize;
        let (first, is_half_step) = (travel / 8, travel & 2 != 0);
        let layout = Layout {
            x: vic20::FIRST_X - (travel & 4),
            line: vic20::FIRST_LINE + TOP,
            columns: COLUMNS,
            rows: ROWS,
            cell_height: 16,
            matrix: Address::cpu(0x0200),
            characters: Address::cpu(0x1000),
        };
        vic.open_screen(layout);

        let map = line_map(settings);
        let pointers: [u16; COLUMNS + 1] =
            std::array::from_fn(|column| self.text.get(first + column).copied().unwrap_or(0));
        let drops: [usize; COLUMNS] = std::array::from_fn(|column| {
            let x = layout.x + 8 * column;
            let wave = sine_table::wave(settings.phase + Fixed::ratio(x as i64, 800)) - Fixed::HALF;
            ((wave * settings.wave + Fixed::HALF) * HIGHEST_WAVE).round() as usize
        });
        let first_code = |column: usize| 1 + (first + column) % COLUMNS * COLUMN_CELLS;

        let characters = vic.memory.reserve("characters", layout.characters, 16 * (1 + COLUMNS * COLUMN_CELLS));
        characters.fill(EMPTY);
        for column in 0..COLUMNS {
            let [slice, next] = [column, column + 1].map(|column| &self.slices[usize::from(pointers[column])]);
            let slice: Slice =
                if is_half_step { std::array::from_fn(|y| slice[y] << 2 | next[y] >> 6) } else { *slice };
            for (byte, &line) in characters[16 * first_code(column) + drops[column] % 16..].iter_mut().zip(&map) {
                *byte = slice[usize::from(line) % FONT_LINES];
            }
        }
        vic.fill_cells(|column, row| {
            let cell = row.checked_sub(drops[column] / 16).filter(|&cell| cell < COLUMN_CELLS);
            Cell {
                code: cell.map_or(0, |cell| first_code(column) + cell) as u8,
                color: VicLowColor::BLACK,
                multicolor: true,
            }
        });

        let mut font = arrayvec::ArrayVec::<Slice, { COLUMNS + 1 }>::new();
        let is_first_use = |&column: &usize| !pointers[..column].contains(&pointers[column]);
        font.extend((0..=COLUMNS).filter(is_first_use).map(|column| self.slices[usize::from(pointers[column])]));
        vic.memory.store("font slices", font.as_flattened());
        vic.memory.store("line map", &map);
        vic.memory.store("sine", &sine_table::BYTES);
        self.color_lines(settings, vic);
    }
}
