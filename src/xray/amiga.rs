//! The Amiga's inspector: bitplanes out of chip memory, and the copper list run once more.

use arrayvec::ArrayVec;
use glam::{IVec2, UVec2};

use super::Subject;
use super::colors::{self, Lens};
use super::layout::{Grid, LINE};
use super::page::{FAINT, MUTED, NIGHT, Page, SIGNAL, WELL, blend};
use crate::effect::Exhibit;
use crate::machine::Palette;
use crate::machine::amiga::{
    Amiga, ColorRegister, Copper, FIRST_LINE, Instruction, LineWork, Mode, ROWS, Register, Registers, Resolution,
};
use crate::monitor::{ACCENT, PAPER, Rect};
use crate::palette::{AmigaColor, Rgb};

/// A plane's thumbnail has a pixel for every four of a hires row, on every other row.
const THUMBNAIL: UVec2 = UVec2::new(160, ROWS as u32 / 2);
/// The most that it takes of the page.
const PLANE: IVec2 = IVec2::new(144, 108);
/// What the planes take of the panel's width, beside the copper.
const PLANES_WIDTH: i32 = 159;
/// An instruction's width, without its meaning.
const INSTRUCTION: i32 = 105;
/// The most moves that fit before a row.
const MOST_MOVES: i32 = 15;

/// What the copper did on each row, and the registers as it left them for one.
struct CopperTrace {
    rows: [(LineWork, Mode); ROWS],
    registers: Registers,
}

impl CopperTrace {
    fn new(amiga: &Amiga, beam_row: usize) -> Self {
        let (mut copper, mut registers) = (Copper::new(amiga.copper_list()), Registers::default());
        for line in 0..FIRST_LINE {
            copper.run_line(line);
        }
        let rows = std::array::from_fn(|row| {
            let work = copper.run_line(FIRST_LINE + row);
            if row == beam_row {
                registers.clone_from(copper.registers());
            }
            (work, copper.registers().mode())
        });
        Self { rows, registers }
    }
}

pub fn inspect(page: &mut Page, mut room: Rect, amiga: &Amiga, subject: &Subject) -> Option<Lens> {
    let trace = CopperTrace::new(amiga, subject.row);
    let (work, mode) = &trace.rows[subject.row];
    let title = format_args!("Colors on line {}", FIRST_LINE + subject.row);
    let color_lens = colors::swatches(page, &mut room, subject, [32, mode.registers()], title, |number, f| {
        let register = Register::color(ColorRegister::new(number));
        write!(f, "{register} = ${:03x}", trace.registers.get(register))
    });
    if let Some(gutter) = subject.gutter {
        moves_by_row(page, gutter, amiga.copper_list(), &trace, subject.row);
    }
    let mut plane_lens = None;
    match subject.exhibit {
        Some(Exhibit::Colors) => colors::brightness(page, room, subject, mode.registers()),
        Some(Exhibit::Memory) => plane_lens = planes(page, room, amiga, &trace, subject.row),
        Some(Exhibit::Timing) => {
            page.section(&mut room, 0, "Copper", "its list around the beam");
            copper_list(page, room, amiga.copper_list(), work);
        }
        None => {
            let mut both = room.take_top(room.size.y - LINE - 2);
            plane_lens = planes(page, both.take_left(PLANES_WIDTH), amiga, &trace, subject.row);
            both.take_left(both.size.x - INSTRUCTION);
            moves_used(page, &mut both, amiga.copper_list(), work);
            if let Some(register) = copper_list(page, both, amiga.copper_list(), work) {
                let corner = page.text(room.corner, PAPER, register);
                page.text(corner, MUTED, format_args!(" sets {}.", meaning(register)));
            }
        }
    }
    plane_lens.or(color_lens)
}

/// The planes that have any bit set.
fn planes(page: &mut Page, mut room: Rect, amiga: &Amiga, trace: &CopperTrace, beam_row: usize) -> Option<Lens> {
    const CAPTION: i32 = 12;
    let has_bits = |&plane: &usize| {
        let mut fetched = trace.rows.iter().enumerate().filter(|(_, (_, mode))| plane < mode.planes);
        fetched.any(|(row, (_, mode))| amiga.plane_window(plane, row, mode.resolution).iter().any(|&byte| byte != 0))
    };
    let used: ArrayVec<_, 6> = (0..6).filter(has_bits).collect();
    let fetched = trace.rows.iter().map(|(_, mode)| mode.planes).max().unwrap_or(0);
    let resolution = if trace.rows[beam_row].1.resolution == Resolution::Hires { "hires" } else { "lores" };
    let note = format_args!("{} of {fetched} used, {resolution}", used.len());
    let corner = page.section(&mut room, 0, "Bitplanes", note).corner;
    let grid = Grid::new(room.size - IVec2::Y * (CAPTION - 3), used.len() as i32, PLANE, IVec2::new(3, CAPTION));
    // One lone bit, such as a star, has to show among the eight of a thumbnail's pixel.
    let shades: Palette =
        (0..=8).map(|bits| blend(WELL, SIGNAL, if bits == 0 { 0 } else { 76 + 180 * bits / 8 })).collect();
    let mut lens = None;
    for (number, plane) in (0..).zip(used) {
        let place = grid.place(corner, number);
        let is_pointed_at = page.is_pointed_at(place);
        page.caption(
            place,
            if is_pointed_at { ACCENT } else { MUTED },
            format_args!("plane {}: adds {}", plane + 1, 1 << plane),
        );
        if is_pointed_at {
            page.frame(place, ACCENT);
            lens = Some(Lens::new(|index| index >> plane & 1 == 1));
        }
        let mut thumbnail = page.inset(place, THUMBNAIL, NIGHT);
        for y in 0..THUMBNAIL.y as usize {
            let mut bits = [0; THUMBNAIL.x as usize];
            for row in [2 * y, 2 * y + 1].into_iter().filter(|&row| plane < trace.rows[row].1.planes) {
                count_bits(amiga.plane_window(plane, row, trace.rows[row].1.resolution), &mut bits);
            }
            shades.resolve(&bits, thumbnail.row_mut(y));
        }
        thumbnail.fill(Rect::new(0, beam_row as i32 / 2, THUMBNAIL.x as i32, 1), ACCENT);
    }
    lens
}

/// Adds to each of 160 counts the set bits among its four hires pixels.
fn count_bits(bytes: &[u8], counts: &mut [u8; THUMBNAIL.x as usize]) {
    let pairs = |byte: u8| (byte & 0x55) + (byte >> 1 & 0x55);
    if bytes.len() * 2 == counts.len() {
        for (counts, &byte) in counts.as_chunks_mut::<2>().0.iter_mut().zip(bytes) {
            let fours = u16::from((pairs(byte) & 0x33) + (pairs(byte) >> 2 & 0x33));
            *counts = (u16::from_le_bytes(*counts) + ((fours >> 4 | fours << 8) & 0x0f0f)).to_le_bytes();
        }
    } else {
        for (counts, &byte) in counts.as_chunks_mut::<4>().0.iter_mut().zip(bytes) {
            let twos = u32::from(pairs(byte));
            let spread = (twos >> 6 | twos << 4 | twos << 14 | twos << 24) & 0x0303_0303;
            *counts = (u32::from_le_bytes(*counts) + 2 * spread).to_le_bytes();
        }
    }
}

/// The color that a move writes, if it writes one.
fn color_of(instruction: Instruction) -> Option<Rgb> {
    let Instruction::Move(register, word) = instruction else { return None };
    register.as_color().map(|_| AmigaColor::new(word.into()).rgb())
}

/// What a register sets, in a few words.
fn meaning(register: Register) -> &'static str {
    match register {
        Register::DDFSTRT => "where a line starts to be fetched",
        Register::DDFSTOP => "where a line stops being fetched",
        Register::BPLCON0 => "resolution and number of planes",
        Register::BPLCON1 => "the scroll by single pixels",
        Register::BPL1MOD => "bytes skipped in odd planes",
        Register::BPL2MOD => "bytes skipped in even planes",
        _ if register.as_color().is_some() => "a color: red, green, blue",
        _ => "half the address of a plane",
    }
}

/// A meter of the time that the copper has had for the beam's row.
fn moves_used(page: &mut Page, room: &mut Rect, list: &[Instruction], work: &LineWork) {
    let mut meter = page.section(room, 6, "Copper", format_args!("{} long", list.len()));
    for slot in 0..work.allowance {
        page.fill(meter.take_left(6), if slot < work.moves { ACCENT } else { FAINT });
        meter.take_left(1);
    }
    let caption = room.take_top(LINE + 3).corner - IVec2::Y * 2;
    let caption = page.text(caption, ACCENT, work.moves);
    page.text(caption, MUTED, format_args!(" of {} moves used", work.allowance));
}

/// Lists the instructions around the beam, with their meanings if there is room. Returns the register that most wants
/// explaining: the one that is pointed at, or else the first in the chip.
fn copper_list(page: &mut Page, mut room: Rect, list: &[Instruction], work: &LineWork) -> Option<Register> {
    let (lines, mut listed) = ((room.size.y / LINE) as usize, ArrayVec::<_, 32>::new());
    let first = work.instructions.start.saturating_sub(lines.saturating_sub(work.instructions.len()) / 2);
    for (number, &instruction) in list.iter().enumerate().skip(first.min(list.len().saturating_sub(lines))).take(lines)
    {
        let (line, is_now) = (room.take_top(LINE), work.instructions.contains(&number));
        if is_now {
            page.fill(Rect::new(line.corner.x - 3, line.corner.y + 1, 1, LINE), ACCENT);
        }
        match instruction {
            Instruction::Wait { line: awaited, .. } => {
                // With nothing to do on the beam's line, the copper is sitting on its next wait.
                let is_held = work.instructions.is_empty() && number == work.instructions.end;
                // No list waits for a line above the window, so those numbers have wrapped.
                let has_wrapped = usize::from(awaited) < FIRST_LINE;
                let awaited = usize::from(awaited) + if has_wrapped { 256 } else { 0 };
                page.text(
                    line.corner,
                    if is_now || is_held { ACCENT } else { SIGNAL },
                    format_args!("WAIT line {awaited}"),
                );
            }
            Instruction::Move(register, word) => {
                let ink = if is_now { PAPER } else { MUTED };
                page.text(line.corner + IVec2::X * 5, ink, register);
                page.text(line.corner + IVec2::X * 58, ink, format_args!("${word:04x}"));
                if let Some(color) = color_of(instruction) {
                    colors::chip(page, line.corner + IVec2::X * (INSTRUCTION - 9), color, "");
                } else if line.size.x > INSTRUCTION {
                    page.text(line.corner + IVec2::X * (INSTRUCTION - 8), MUTED, meaning(register));
                }
                listed.push((!page.is_pointed_at(line), register));
            }
        }
    }
    listed.into_iter().min().map(|(_, register)| register)
}

/// Beside each row of the picture: a tick if the copper waited for it, then each move in the color that it wrote.
fn moves_by_row(page: &mut Page, place: Rect, list: &[Instruction], trace: &CopperTrace, beam_row: usize) {
    const TICK: i32 = 3;
    page.caption(place, MUTED, "copper");
    let mut chart = page.inset(place, UVec2::new((TICK + MOST_MOVES) as u32, ROWS as u32), NIGHT);
    for (y, (work, _)) in (0..).zip(&trace.rows) {
        chart.fill(Rect::new(TICK, y, work.allowance as i32, 1), if y as usize == beam_row { ACCENT } else { WELL });
        let mut x = TICK;
        for &instruction in &list[work.instructions.clone()] {
            match instruction {
                Instruction::Wait { .. } => chart.fill(Rect::new(0, y, TICK - 1, 1), SIGNAL),
                Instruction::Move(..) => {
                    chart.fill(Rect::new(x, y, 1, 1), color_of(instruction).unwrap_or(MUTED));
                    x += 1;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::Trick;
    use crate::load::Recipe;
    use crate::machine::{Model, Rack};
    use crate::math::Time;

    #[test]
    fn the_planes_and_the_listed_moves_make_the_frame_that_was_scanned_out() {
        for effect in ["starfield", "color-cycle", "chessboard"] {
            let show = Recipe { effect: Some(effect.into()), ..Recipe::default() }.load().unwrap();
            let (time, mut rack) = (Time::from_millis(7300), Rack::default());
            let part = show.part_at(time);
            part.run(Model::Amiga, &show.moment(part, time), Trick::On, &mut rack);
            let (amiga, frame) = (&rack.amiga, rack.frame(Model::Amiga));
            for (row, (work, mode)) in CopperTrace::new(amiga, 0).rows.iter().enumerate() {
                let (indices, palette) = frame.row(row);
                for (hires_x, &index) in indices.iter().enumerate() {
                    let x = hires_x * mode.resolution.width() / indices.len();
                    let bit =
                        |plane| (amiga.plane_window(plane, row, mode.resolution)[x / 8] >> (7 - x % 8) & 1) << plane;
                    assert_eq!((0..mode.planes).map(bit).sum::<u8>(), index, "{effect} at {hires_x}, {row}");
                }
                for &instruction in &amiga.copper_list()[work.instructions.clone()] {
                    let Instruction::Move(register, _) = instruction else { continue };
                    let shown = register.as_color().map(|register| palette.get(register.index()));
                    assert_eq!(color_of(instruction), shown, "{effect}, row {row}");
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn bits_are_counted_under_their_pixels(bytes in prop::collection::vec(any::<u8>(), 80), is_hires: bool) {
            let bytes = &bytes[..if is_hires { 80 } else { 40 }];
            let bit = |hires_x: usize| {
                let x = hires_x * bytes.len() / 80;
                bytes[x / 8] >> (7 - x % 8) & 1
            };
            let mut counts = [1; _];
            count_bits(bytes, &mut counts);
            prop_assert_eq!(counts, std::array::from_fn(|x| 1 + (4 * x..4 * x + 4).map(bit).sum::<u8>()));
        }
    }
}
