//! The 6561's way down a frame, true to the cycle in which each write takes effect.
//!
//! A line has two steps, like the chip: fetch the cells, which says where each pixel takes its color from, then paint
//! those sources with the colors that hold as the beam passes.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32, u64x4};

use super::{CYCLES_PER_LINE, Colors, FIRST_LINE, FIRST_X, LINES, Layout, Memory, Registers, TimedWrite, Vic20, WIDTH};
use crate::machine::{Frame, Palette};
use crate::math::simd;
use crate::palette::VicColor;

/// A pixel's source is in its low nybble, and its cell's color in the high one. Sources 0 to 3 are the multicolor pairs.
const BORDER: u8 = 1;
const HIRES_CLEAR: u8 = 4;
/// Room for 32 cells from the latest start, and for a last vector to overshoot.
type Sources = [u8; 4 * CYCLES_PER_LINE + 32 * 8];

/// The sources of the eight pixels of each pattern byte: hires, then multicolor.
static PATTERNS: [[u64; 256]; 2] = {
    let mut patterns = [[0; 256]; 2];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (byte, pixel) = (entry / 8, entry % 8);
        patterns[0][byte] |= (HIRES_CLEAR as u64 + (byte as u64 >> (7 - pixel) & 1)) << (8 * pixel);
        patterns[1][byte] |= (byte as u64 >> (6 - pixel / 2 * 2) & 3) << (8 * pixel);
        entry += 1;
    }
    patterns
};

pub(super) fn scan_out(vic: &Vic20, frame: &mut Frame) {
    let palette: Palette = VicColor::all().map(VicColor::rgb).collect();
    let mut fetcher = Fetcher::new(vic);
    let mut registers = vic.registers;
    let mut sources = [BORDER; size_of::<Sources>()];
    let mut rows = frame.rows_mut();
    let mut later_writes = vic.writes();
    for line in 0..FIRST_LINE + LINES {
        let count = later_writes.iter().take_while(|write| usize::from(write.line) <= line).count();
        let writes = later_writes.split_off(..count).unwrap_or_default();
        fetcher.fetch_line(line, writes, &mut sources);
        let mut pixels = [0; WIDTH + 32];
        dispatch!(simd::level(), simd => paint_line(simd, &sources, writes, &mut registers, &mut pixels));
        if line >= FIRST_LINE
            && let Some((indices, row_palette)) = rows.next()
        {
            indices.copy_from_slice(&pixels[..WIDTH]);
            *row_palette = palette;
        }
    }
}

/// Where the beam is against the rows of cells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Area {
    Above,
    /// The first line has come, but no cells have started yet.
    Opening,
    Inside,
    Below,
}

/// The counters that walk the matrix.
struct Fetcher<'a> {
    memory: &'a Memory,
    registers: Registers,
    layout: Layout,
    /// This line's writes that the chip has not seen yet, from the first that is not a color.
    pending: &'a [TimedWrite],
    area: Area,
    rows_left: usize,
    /// The matrix offset of this row's first cell.
    base: usize,
    line_in_cell: usize,
}

impl<'a> Fetcher<'a> {
    fn new(vic: &'a Vic20) -> Self {
        let (registers, layout) = (vic.registers, vic.registers.layout());
        let area = Area::Above;
        Self { memory: &vic.memory, registers, layout, pending: &[], area, rows_left: 0, base: 0, line_in_cell: 0 }
    }

    /// The chip's work in a cycle sees the writes of the cycles before it.
    fn advance_to(&mut self, cycle: usize) {
        while let Some((write, rest)) = self.pending.split_first() {
            if !write.register.is_color() {
                if usize::from(write.cycle) >= cycle {
                    break;
                }
                self.registers.set(write.register, write.value);
                self.layout = self.registers.layout();
            }
            self.pending = rest;
        }
    }

    /// The next cycle that sees different registers, or the end of the line.
    fn next_change(&self) -> usize {
        self.pending.first().map_or(CYCLES_PER_LINE, |write| CYCLES_PER_LINE.min(usize::from(write.cycle) + 1))
    }

    fn fetch_line(&mut self, line: usize, writes: &'a [TimedWrite], sources: &mut Sources) {
        sources[FIRST_X..][..WIDTH].fill(BORDER);
        self.pending = writes;
        self.advance_to(1);
        let columns = self.layout.columns;
        if line == 0 {
            let mut at_latch = Self { pending: self.pending, ..*self };
            at_latch.advance_to(2);
            self.rows_left = at_latch.layout.rows;
        }
        let start = self.find_start(line);
        // The frame's last line is always border.
        if let Some(start) = start.filter(|_| line + 1 < FIRST_LINE + LINES) {
            self.fetch_cells(start, columns, sources);
        }
        self.advance_to(CYCLES_PER_LINE);
        if self.area == Area::Inside {
            self.count_line(start.map_or(0, |_| columns));
        }
    }

    /// The first cycle that equals the origin's x, if the rows have begun by then.
    fn find_start(&mut self, line: usize) -> Option<usize> {
        let mut cycle = 1;
        while cycle < CYCLES_PER_LINE {
            self.advance_to(cycle);
            if self.area == Area::Above && self.layout.line == line & !1 {
                self.area = if self.rows_left == 0 { Area::Below } else { Area::Opening };
            }
            let start = self.layout.x / 4;
            if matches!(self.area, Area::Opening | Area::Inside) && (cycle..self.next_change()).contains(&start) {
                self.area = Area::Inside;
                return Some(start);
            }
            cycle = self.next_change();
        }
        None
    }

    fn fetch_cells(&mut self, start: usize, columns: usize, sources: &mut Sources) {
        let (cells, _) = sources[4 * start..][..8 * columns].as_chunks_mut::<8>();
        let mut column = 0;
        while column < columns {
            // A cell's code is read in one cycle and its pattern in the next, so a write can fall between them.
            let cycle = start + 4 + 2 * column;
            self.advance_to(cycle);
            let matrix = self.layout.matrix.plus(self.base);
            let unchanged =
                if self.pending.is_empty() { columns } else { self.next_change().saturating_sub(cycle) / 2 };
            self.advance_to(cycle + 1);
            let Layout { characters, cell_height, .. } = self.layout;
            let patterns = characters.plus(self.line_in_cell % cell_height);

            let end = columns.min(column + unchanged.max(1));
            for (column, cell) in (column..).zip(&mut cells[column..end]) {
                let (code, nybble) = (self.memory.read(matrix.plus(column)), self.memory.nybble(matrix.plus(column)));
                let pattern = self.memory.read(patterns.plus(usize::from(code) * cell_height));
                let color = u64::from(nybble & 7) * 0x1010_1010_1010_1010;
                *cell = (PATTERNS[usize::from(nybble >> 3)][usize::from(pattern)] | color).to_le_bytes();
            }
            column = end;
        }
    }

    fn count_line(&mut self, columns: usize) {
        self.line_in_cell += 1;
        if self.line_in_cell == self.layout.cell_height || self.line_in_cell == 16 {
            self.line_in_cell = 0;
            self.base += columns;
            self.rows_left -= 1;
            if self.rows_left == 0 {
                self.area = Area::Below;
            }
        }
    }
}

/// Paints the window in spans, from one color write to the next.
#[inline(always)]
fn paint_line<S: Simd>(
    simd: S,
    sources: &Sources,
    writes: &[TimedWrite],
    registers: &mut Registers,
    pixels: &mut [u8],
) {
    let mut x = 0;
    for write in writes.iter().filter(|write| write.register.is_color()) {
        // Colors change at beam x = 4c - 23, even inside a pair, and the reverse bit follows two pixels later.
        let [color_x, reverse_x] = [23, 21].map(|lag| (4 * usize::from(write.cycle)).saturating_sub(lag + FIRST_X));
        let before = registers.colors();
        x = paint_span(simd, sources, before, x, color_x, pixels);
        registers.set(write.register, write.value);
        if registers.colors().reverse != before.reverse {
            x = paint_span(
                simd,
                sources,
                Colors { reverse: before.reverse, ..registers.colors() },
                x,
                reverse_x,
                pixels,
            );
        }
    }
    paint_span(simd, sources, registers.colors(), x, WIDTH, pixels);
}

/// Paints from `start` to `end` and returns `end`. It overshoots by up to a vector, which the next span paints over.
#[inline(always)]
fn paint_span<S: Simd>(
    simd: S,
    sources: &Sources,
    colors: Colors,
    start: usize,
    end: usize,
    pixels: &mut [u8],
) -> usize {
    const OWN: u8 = 0xff;
    let (background, border, auxiliary) =
        (colors.background.number(), colors.border.number(), colors.auxiliary.number());
    let (clear, set) = if colors.reverse { (OWN, background) } else { (background, OWN) };
    let by_source = u64::from_ne_bytes([background, border, OWN, auxiliary, clear, set, 0, 0]);
    let by_source = u64x4::splat(simd, by_source).to_bytes();
    let mut x = start;
    while x < end.min(WIDTH) {
        let sources = u8x32::from_slice(simd, &sources[FIRST_X + x..][..32]);
        let shared = by_source.swizzle_dyn_within_blocks(sources & 7);
        shared.simd_eq(OWN).select(sources >> 4, shared).store_slice(&mut pixels[x..][..32]);
        x += 32;
    }
    end
}
