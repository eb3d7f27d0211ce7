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
//! **What we add.** The original unrolls 16 lines and we 48. A new color arrives one pixel late, which we hide under a
//! black seam. Fewer bars are in [`wide`], and the ball that bounces on them in [`trampoline`].

mod trampoline;
mod wide;

use self::trampoline::Trampoline;
use self::wide::WideBars;
use super::{Dial, Effect, Lesson, Trick};
use crate::machine::vic20::{
    self, Address, CELL_PAIRS, Cell, Colors, LOAD_AND_STORE_CYCLES, Layout, Vic20, VicRegister,
};
use crate::math::{Fixed, Time, sine_table};
use crate::palette::{Palettes, VicColor, VicLowColor};
use crate::settings;

const BARS: usize = 18;
/// The lines of code that repeat down the screen. A bar goes up its ramp and down again in as many.
const UNROLLED_LINES: usize = 48;
const CELL_LINES: usize = 16;
const LAYOUT: Layout = Layout {
    x: 28,
    line: vic20::FIRST_LINE,
    columns: BARS / 2 * STRIPES.len(),
    rows: vic20::LINES.div_ceil(CELL_LINES),
    cell_height: CELL_LINES,
    matrix: Address::cpu(0x0200),
    characters: Address::cpu(0x1000),
};
/// Three characters make two bars: a black pair, five of border, a black pair, five of background.
const STRIPES: [u8; 3] = [0b10_01_01_01, 0b01_01_10_00, 0b00_00_00_00];

/// The stores of one line: the auxiliary color, nine pairs of bars, and black for the edges.
const STORES: usize = 1 + BARS / 2 + 1;
/// The cycle of the first, which makes the second land under the leftmost seam.
const FIRST_CYCLE: usize = 7;
/// `LDA #value` and `STA $900x`.
const LOAD_AND_STORE_BYTES: usize = 5;

/// The nineteenth bar: six pairs of the auxiliary color between black ones.
const SWINGER: u16 = 0b10_11_11_11_11_11_11_10;
const SWINGER_RAMP: [VicColor; 3] = [VicColor::new(VicLowColor::CYAN.number()), VicColor::LIGHT_CYAN, VicColor::WHITE];
/// The cells in each row that have characters of their own, for it to be drawn in.
const SWINGER_CELLS: usize = 4;
/// The characters of the stripes and of those cells.
const CODES: usize = STRIPES.len() + LAYOUT.rows * SWINGER_CELLS;
/// It keeps this far from the left edge, and from there follows a wide sway with a quick quiver on top.
const MARGIN_PAIRS: usize = 2;
const SWAY_PAIRS: i32 = 90;
const QUIVER_PAIRS: i32 = 6;
/// The lengths of those two waves, down the screen.
const SWAY_LINES: i64 = 1500;
const QUIVER_LINES: i64 = 420;

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// The phase of the wave that the bars' colors slide on, in turns.
        phase: [..],
        /// Waves across the screen. Under a ball, from the middle to each edge.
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
        /// How many bars there are. Up to 9 are wide ones, and any number from there to 17 gives 9.
        count: [1..=18],
        /// How far down the screen the nineteenth bar reaches. It only comes with all 18, and without the ball.
        nineteenth: [0..=1],
        /// The ball's center, in lines from the top. The bars give way under it.
        ball_y: [-100..=400],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Splits {
    ramps: Palettes<VicColor>,
    trampoline: Option<Trampoline>,
}

impl Splits {
    /// Bars in these ramps, each from dark to light. The ball takes the place of the nineteenth.
    pub fn new(ramps: Palettes<VicColor>, has_ball: bool) -> Self {
        Self { ramps, trampoline: has_ball.then(Trampoline::new) }
    }

    /// The color on each unrolled line of the bar that is so far `across` the screen, from 0 to 1.
    fn bar(&self, across: Fixed, settings: &Settings) -> impl Fn(usize) -> VicColor {
        let ramp = self.ramps.cyclic(settings.palette + settings.variety * across);
        let slid_lines =
            (sine_table::wave(settings.phase + settings.waves * across) * settings.height).round() as usize;
        let (light_256ths, lines) = (settings.light.narrow(8) as usize, UNROLLED_LINES);
        move |y| {
            let line = (y + slid_lines) % lines;
            let level = line.min(lines - line) * usize::from(u8::MAX) / (lines / 2);
            VicColor::shade(ramp, (level * light_256ths / 256) as u8, line)
        }
    }

    /// Opens the screen and draws its characters.
    fn lay_out(&self, wide: Option<WideBars>, settings: &Settings, vic: &mut Vic20) {
        let stripes = STRIPES.map(|byte| [byte; CELL_LINES]);
        match (&self.trampoline, wide) {
            (Some(ball), Some(wide)) => {
                ball.lay_out(wide::LAYOUT, &wide::characters(), |column| wide.part(column), settings, vic)
            }
            (Some(ball), None) => ball.lay_out(LAYOUT, &stripes, |column| column % STRIPES.len(), settings, vic),
            (None, _) => {
                vic.open_screen(if wide.is_some() { wide::LAYOUT } else { LAYOUT });
                let characters =
                    vic.memory.reserve("characters", LAYOUT.characters, CODES * CELL_LINES).as_chunks_mut().0;
                if let Some(wide) = wide {
                    characters.iter_mut().zip(wide::characters()).for_each(|(character, part)| *character = part);
                    vic.fill_cells(|column, _| Cell {
                        code: wide.part(column) as u8,
                        color: VicLowColor::BLACK,
                        multicolor: true,
                    });
                } else {
                    let first_columns = draw_characters(characters, settings.swing);
                    fill_matrix(first_columns, settings.nineteenth, vic);
                }
            }
        }
    }
}

/// The operands of one unrolled line, for bars of these colors.
fn stored_values(bars: &[VicColor; BARS], auxiliary: VicColor) -> [u8; STORES] {
    let [auxiliary, all_black] = Colors { auxiliary, ..Colors::default() }.values();
    let mut values = [all_black; STORES];
    values[0] = auxiliary;
    for (value, &[left, background]) in values[1..].iter_mut().zip(bars.as_chunks().0) {
        [_, *value] = Colors { border: left.or_darker_low(), background, ..Colors::default() }.values();
    }
    values
}

/// The trick: the stores on line `y` of the window, from the `first` on.
fn color_eighteen(y: usize, values: &[u8; STORES], first: usize, vic: &mut Vic20) {
    for (store, &value) in values.iter().enumerate().skip(first) {
        let register = if store == 0 { VicRegister::AUXILIARY } else { VicRegister::COLORS };
        vic.write(vic20::FIRST_LINE + y, FIRST_CYCLE + LOAD_AND_STORE_CYCLES * store, register, value);
    }
}

/// The nineteenth bar's color on an unrolled line.
fn swinger_color(y: usize) -> VicColor {
    VicColor::shade(&SWINGER_RAMP, sine_table::at(y * sine_table::BYTES.len() / UNROLLED_LINES), y)
}

/// The pair at which the nineteenth bar starts on line `y`.
fn swinger_pair(swing: Fixed, y: usize) -> usize {
    let sway = sine_table::wave(swing + Fixed::ratio(y as i64, SWAY_LINES)) * SWAY_PAIRS;
    let quiver = sine_table::wave(swing * 2 - Fixed::ratio(y as i64, QUIVER_LINES)) * QUIVER_PAIRS;
    MARGIN_PAIRS + (sway + quiver).round() as usize
}

/// Draws the stripes, and the nineteenth bar into the few cells of each row that it crosses. Returns where those start.
fn draw_characters(characters: &mut [[u8; CELL_LINES]], swing: Fixed) -> [usize; LAYOUT.rows] {
    let (stripes, own) = characters.split_at_mut(STRIPES.len());
    stripes.copy_from_slice(&STRIPES.map(|byte| [byte; CELL_LINES]));

    let mut first_columns = [0; LAYOUT.rows];
    for (row, own) in own.chunks_mut(SWINGER_CELLS).enumerate() {
        let pairs: [usize; CELL_LINES] = std::array::from_fn(|line| swinger_pair(swing, row * CELL_LINES + line));
        let first = pairs.into_iter().fold(usize::MAX, usize::min) / CELL_PAIRS;
        // One line of the four cells is one number, with the bar shifted into it from the right.
        let stripes = u32::from_be_bytes(std::array::from_fn(|cell| STRIPES[(first + cell) % STRIPES.len()]));
        for (line, pair) in pairs.into_iter().enumerate() {
            let shift = (u32::BITS - u16::BITS).saturating_sub(2 * (pair - first * CELL_PAIRS) as u32);
            let drawn = stripes & !(u32::from(u16::MAX) << shift) | u32::from(SWINGER) << shift;
            own.iter_mut().zip(drawn.to_be_bytes()).for_each(|(character, byte)| character[line] = byte);
        }
        first_columns[row] = first;
    }
    first_columns
}

/// Fills the matrix with stripes, and with the nineteenth bar's cells as far down as it reaches.
fn fill_matrix(first_columns: [usize; LAYOUT.rows], reach: Fixed, vic: &mut Vic20) {
    let rows = (reach * LAYOUT.rows as i32).round() as usize;
    vic.fill_cells(|column, row| {
        let code = match column.checked_sub(first_columns[row]) {
            Some(cell @ ..SWINGER_CELLS) if row < rows => STRIPES.len() + row * SWINGER_CELLS + cell,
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

    const STEERING: Option<[Dial; 2]> = Some([Dial::new("waves", -3, 3), Dial::new("height", 0, 200)]);

    fn settings_at(&self, time: Time) -> Settings {
        const SECONDS_PER_WAVE: i32 = 4;
        const SECONDS_PER_SWING: i32 = 5;
        const SECONDS_PER_PALETTE: i32 = 6;
        let seconds = time.seconds();
        Settings {
            phase: seconds / SECONDS_PER_WAVE,
            waves: Fixed::ONE,
            height: Fixed::int(64),
            palette: seconds / SECONDS_PER_PALETTE,
            variety: Fixed::int(2),
            swing: seconds / SECONDS_PER_SWING,
            open: Fixed::ONE,
            light: Fixed::ONE,
            count: Fixed::int(BARS as i32),
            nineteenth: Fixed::ONE,
            ball_y: Fixed::int(vic20::LINES as i32 / 2),
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, vic: &mut Vic20) {
        let wide = Some(settings.count.floor() as usize).filter(|&count| count < BARS).map(WideBars::new);
        self.lay_out(wide, settings, vic);
        vic.memory.set_aside("unrolled stores", UNROLLED_LINES * STORES * LOAD_AND_STORE_BYTES);
        vic.memory.set_aside("tables", sine_table::QUARTER_BYTES);
        vic.memory.set_aside_nybbles(self.ramps.color_count());

        if trick == Trick::Off {
            let (background, border) = (VicLowColor::PURPLE.into(), VicLowColor::BLUE);
            vic.registers.set_colors(Colors { background, border, auxiliary: VicColor::WHITE, reverse: false });
            return;
        }
        let (count, has_ball) = (wide.map_or(BARS, WideBars::count), self.trampoline.is_some());
        let (top, end, colors) = if has_ball {
            let (top, colors) = trampoline::colors(count, &self.ramps, settings);
            (top, vic20::LINES, colors)
        } else {
            let bars: [_; BARS] = std::array::from_fn(|bar| self.bar(Fixed::ratio(bar as i64, count as i64), settings));
            let closed_lines = ((Fixed::ONE - settings.open) * vic20::LINES as i32 / 2).round();
            // One line is always left at the bottom, to turn everything black again.
            let end = vic20::LINES - closed_lines.max(1) as usize;
            (closed_lines, end, std::array::from_fn(|y| bars.each_ref().map(|bar| bar(y))))
        };
        let values: [_; UNROLLED_LINES] =
            std::array::from_fn(|y| stored_values(&colors[y], swinger_color(y).lit(settings.light)));
        for y in top.max(0) as usize..end {
            let line = if has_ball { trampoline::unrolled_line(y as i32 - top) } else { y % UNROLLED_LINES };
            match wide {
                Some(wide) => wide.color_line(y, &colors[line], vic),
                None => color_eighteen(y, &values[line], usize::from(has_ball), vic),
            }
        }
        let [black_auxiliary, all_black] = Colors::default().values();
        if wide.is_some() {
            vic.write(vic20::FIRST_LINE + end, FIRST_CYCLE, VicRegister::COLORS, all_black);
        } else if !has_ball {
            vic.write(vic20::FIRST_LINE + end, FIRST_CYCLE, VicRegister::AUXILIARY, black_auxiliary);
        }
    }
}
