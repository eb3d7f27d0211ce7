//! The "19-split" of Pasi Ojala's VIMM II on the VIC-20: eighteen bars with colors of their own, and one over them.
//!
//! **The trick.** The cells are still stripes, alternately in the border color and the background color. Both live in
//! one register, so a store at just the right cycle colors the next two stripes, and nine stores a line make eighteen
//! bars. The nineteenth is drawn into characters in the auxiliary color, which takes one more store.
//!
//! **The limit.** Loading and storing a value takes six cycles, in which the beam moves 24 pixels, and a line has 71.
//! There is no time to count or to fetch from a table, so the code is one long row of loads and stores whose operands
//! are rewritten between frames. Every second bar is a border, and has only the first eight colors.
//!
//! The original unrolls 16 lines and we 48. A new color arrives one pixel late, which we hide under a black seam.

use super::{Effect, Lesson, Trick};
use crate::machine::vic20::{self, Address, Cell, Colors, Layout, Register, Vic20};
use crate::math::{Fixed, Time, sine_table};
use crate::palette::{Palettes, VicColor, VicLowColor};
use crate::settings;

const BARS: usize = 18;
/// The lines of code that repeat down the screen.
const UNROLLED_LINES: usize = 48;
const LAYOUT: Layout = Layout {
    x: 28,
    line: vic20::FIRST_LINE,
    columns: 27,
    rows: 18,
    cell_height: 16,
    matrix: Address::cpu(0x0200),
    characters: Address::cpu(0x1000),
};
/// Three characters make two bars: a black pair, five of border, a black pair, five of background.
const STRIPES: [u8; 3] = [0b10_01_01_01, 0b01_01_10_00, 0b00_00_00_00];
/// The nineteenth bar: six pairs of the auxiliary color between black ones.
const SWINGER: u32 = 0b10_11_11_11_11_11_11_10;
/// The cells in each row that have characters of their own, for it to be drawn in.
const SWINGER_CELLS: usize = 4;

/// The stores of one line, six cycles apart: the auxiliary color, nine pairs of bars, and black for the edges.
const STORES: usize = 11;
const FIRST_CYCLE: usize = 7;

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// The phase of the wave that the bars' colors slide on, in turns.
        phase: [..],
        /// Waves across the screen.
        waves: [-3..=3],
        /// Lines from the wave's trough to its crest.
        height: [0..=200],
        /// The palette of the leftmost bar.
        palette: [..],
        /// How many palettes further on the rightmost bar is.
        variety: [0..=18],
        /// The phase of the nineteenth bar's swing, in turns.
        swing: [..],
        /// The share of the screen's height that the bars fill.
        open: [0..=1],
        /// 0 is black and 1 normal.
        light: [0..=1],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Splits {
    ramps: Palettes<VicColor>,
}

impl Splits {
    /// Bars in these ramps, each from dark to light.
    pub fn new(ramps: Palettes<VicColor>) -> Self {
        Self { ramps }
    }

    /// The operands of the unrolled code.
    fn stored_values(&self, settings: &Settings) -> [[u8; STORES]; UNROLLED_LINES] {
        let light = settings.light.narrow(8) as usize;
        let bars: [_; BARS] = std::array::from_fn(|bar| {
            let across = Fixed::ratio(bar as i64, BARS as i64);
            let slide = sine_table::wave(settings.phase + settings.waves * across) * settings.height;
            (self.ramps.cyclic(settings.palette + settings.variety * across), slide.round() as usize)
        });
        std::array::from_fn(|y| {
            let shade = |(ramp, slide): (&[VicColor], usize)| {
                let place = (y + slide) % UNROLLED_LINES;
                let level = place.min(UNROLLED_LINES - place) * 2 * 255 / UNROLLED_LINES;
                VicColor::shade(ramp, (level * light / 256) as u8, place)
            };
            let auxiliary =
                VicColor::shade(&SWINGER_RAMP, sine_table::at(y * 256 / UNROLLED_LINES), y).lit(settings.light);
            let mut values = [Colors::default().values()[1]; STORES];
            values[0] = Colors { auxiliary, ..Colors::default() }.values()[0];
            for (value, &[left, right]) in values[1..].iter_mut().zip(bars.as_chunks().0) {
                *value = Colors { border: shade(left).or_darker_low(), background: shade(right), ..Colors::default() }
                    .values()[1];
            }
            values
        })
    }
}

const SWINGER_RAMP: [VicColor; 3] = [VicColor::new(3), VicColor::new(11), VicColor::WHITE];

/// Fills the matrix with stripes, and draws the nineteenth bar into the few cells of each row that it crosses.
fn draw_cells(vic: &mut Vic20, swing: Fixed) {
    let pair_at = |y: usize| {
        let sway = sine_table::wave(swing + Fixed::ratio(y as i64, 1500)) * 90;
        (sway + sine_table::wave(swing * 2 - Fixed::ratio(y as i64, 420)) * 6).round() as usize + 2
    };
    let bytes = (STRIPES.len() + LAYOUT.rows * SWINGER_CELLS) * 16;
    let (characters, _) = vic.memory.reserve("characters", LAYOUT.characters, bytes).as_chunks_mut::<16>();
    let (stripes, own) = characters.split_at_mut(STRIPES.len());
    stripes.copy_from_slice(&STRIPES.map(|byte| [byte; 16]));

    let mut first_columns = [0; LAYOUT.rows];
    for (row, own) in own.chunks_mut(SWINGER_CELLS).enumerate() {
        let pairs: [usize; 16] = std::array::from_fn(|line| pair_at(16 * row + line));
        let first = pairs.into_iter().fold(usize::MAX, usize::min) / 4;
        for (line, pair) in pairs.into_iter().enumerate() {
            let shift = 16_usize.saturating_sub(2 * (pair - 4 * first));
            let stripes = u32::from_be_bytes(std::array::from_fn(|cell| STRIPES[(first + cell) % STRIPES.len()]));
            let drawn = stripes & !(0xffff << shift) | SWINGER << shift;
            own.iter_mut().zip(drawn.to_be_bytes()).for_each(|(character, byte)| character[line] = byte);
        }
        first_columns[row] = first;
    }
    vic.fill_cells(|column, row| {
        let code = match column.checked_sub(first_columns[row]) {
            Some(cell @ ..SWINGER_CELLS) => STRIPES.len() + row * SWINGER_CELLS + cell,
            _ => column % STRIPES.len(),
        };
        Cell { code: code as u8, color: VicLowColor::BLACK, multicolor: true }
    });
}

impl Effect for Splits {
    type Machine = Vic20;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "19-split",
        trick: "The cells are still stripes of border and background color. Both share one register, so a store at \
                the right cycle colors the next two. Nine stores a line make 18 bars, and a tenth colors the one that \
                swings. The processor does nothing else.",
        credit: "Pasi Ojala, VIMM II",
        without: "no timed stores: the bars vanish",
    };

    fn settings_at(&self, time: Time) -> Settings {
        let seconds = time.seconds();
        Settings {
            phase: seconds / 4,
            waves: Fixed::ONE,
            height: Fixed::int(64),
            palette: seconds / 6,
            variety: Fixed::int(2),
            swing: seconds / 5,
            open: Fixed::ONE,
            light: Fixed::ONE,
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        vic.open_screen(LAYOUT);
        draw_cells(vic, settings.swing);
        let values = self.stored_values(settings);
        // LDA #value, STA $900x.
        let register = |store: usize| if store == 0 { Register::AUXILIARY } else { Register::COLORS };
        let code = values.map(|line| -> [[u8; 5]; STORES] {
            std::array::from_fn(|store| [0xa9, line[store], 0x8d, register(store).offset(), 0x90])
        });
        vic.memory.store("unrolled stores", code.as_flattened().as_flattened());
        vic.memory.store("sine", &sine_table::BYTES);

        if trick == Trick::Off {
            let (background, border) = (VicColor::new(4), VicLowColor::new(6));
            vic.registers.set_colors(Colors { background, border, auxiliary: VicColor::WHITE, reverse: false });
            return;
        }
        let closed = ((Fixed::ONE - settings.open) * vic20::LINES as i32 / 2).round() as usize;
        let end = vic20::LINES - closed.max(1);
        for y in closed..end {
            for (store, &value) in values[y % UNROLLED_LINES].iter().enumerate() {
                vic.write(vic20::FIRST_LINE + y, FIRST_CYCLE + 6 * store, register(store), value);
            }
        }
        vic.write(vic20::FIRST_LINE + end, FIRST_CYCLE, Register::AUXILIARY, Colors::default().values()[0]);
    }
}
