//! The color registers under the beam, and the lens that lights up the pixels of some of them.

use std::fmt;

use glam::IVec2;

use super::Subject;
use super::layout::{self, SWATCH};
use super::page::{FAINT, MUTED, Page, WELL, ink_on};
use crate::machine::{Coding, Frame};
use crate::monitor::{ACCENT, PAPER, Rect};
use crate::palette::Rgb;

/// What one row of swatches takes of the panel, with its heading and the chart of its levels.
pub(super) const HEIGHT_WITH_LEVELS: i32 = 52;

/// Some of a frame's 64 possible indices, a bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lens(u64);

impl Lens {
    /// The color of the pixels that it picks.
    pub const LIGHT: Rgb = PAPER;

    /// The lens for the indices that pass a test.
    pub fn new(picks: impl Fn(u8) -> bool) -> Self {
        Self((0..64).filter(|&index| picks(index)).fold(0, |bits, index| bits | 1 << index))
    }

    /// Copies a frame with the picked pixels lit, and the others nearly dark.
    pub(super) fn apply(self, frame: &Frame, seen: &mut Frame) {
        const LIT: u8 = 31;
        let table: [u8; 256] =
            std::array::from_fn(|index| if self.0 >> (index % 64) & 1 == 1 { LIT } else { (index as u8).min(LIT - 1) });
        for (y, (seen_indices, seen_palette)) in seen.rows_mut().enumerate() {
            let (indices, palette) = frame.row(y);
            seen_indices.iter_mut().zip(indices).for_each(|(seen, &index)| *seen = table[usize::from(index)]);
            seen_palette.guns = palette.guns.map(|gun| gun.map(|level| level / 4));
            seen_palette.coding = Coding::Plain;
            seen_palette.set(LIT.into(), Self::LIGHT);
        }
    }
}

/// Shows the first `count` registers of the beam's row, of which pixels can name `usable`. One is singled out, and told
/// by `describe`: the one that is pointed at, else the one under the beam.
pub(super) fn swatches(
    page: &mut Page,
    room: &mut Rect,
    subject: &Subject,
    [count, usable]: [usize; 2],
    title: impl fmt::Display,
    describe: impl Fn(usize, &mut fmt::Formatter) -> fmt::Result,
) -> Option<Lens> {
    let (indices, palette) = subject.frame.row(subject.row);
    let pointed = (0..count).find(|&register| page.is_pointed_at(Rect { size: SWATCH, ..layout::swatch(register) }));
    let singled = pointed.unwrap_or(usize::from(indices[subject.column]) % usable);
    page.section(room, count as i32 / 16 * SWATCH.y - 1, title, fmt::from_fn(|f| describe(singled, f)));
    for register in 0..count {
        let (place, color) = (layout::swatch(register), palette.get(register));
        let (color, ink) = if register < usable { (color, ink_on(color)) } else { (WELL, FAINT) };
        page.fill(place, color);
        page.tiny(place.corner + 1, ink, register);
    }
    page.frame(layout::swatch(singled), ACCENT);
    pointed.map(|register| Lens::new(|index| usize::from(index) == register))
}

/// Charts red, green and blue under each of 16 registers, so that ramps show as stairs.
pub(super) fn levels(page: &mut Page, room: &mut Rect, levels: [[u8; 3]; 16], full: u8) {
    const GUNS: [Rgb; 3] = [Rgb::hex(0xe0566a), Rgb::hex(0x62c98a), Rgb::hex(0x5b86f0)];
    const HEIGHT: i32 = 21;
    let top = room.corner.y - 1;
    for (register, levels) in levels.into_iter().enumerate() {
        let place = layout::swatch(register);
        page.fill(Rect::new(place.corner.x, top, place.size.x, HEIGHT), WELL);
        for ((gun, color), level) in (0..).zip(GUNS).zip(levels) {
            let height = (i32::from(level) * HEIGHT + i32::from(full) / 2) / i32::from(full);
            page.fill(Rect::new(place.corner.x + 1 + 5 * gun, top + HEIGHT - height, 4, height), color);
        }
    }
    room.take_top(HEIGHT + 2);
}

/// Charts the first `count` registers as bars of their own color, so that a light is seen to pass along them.
pub(super) fn brightness(page: &mut Page, mut room: Rect, subject: &Subject, count: usize) {
    const HEIGHT: i32 = 100;
    let chart = page.section(&mut room, HEIGHT, "Brightness", "of each register");
    let (palette, pitch) = (subject.frame.row(subject.row).1, chart.size.x / count as i32);
    page.fill(chart, WELL);
    for register in 0..count {
        let (color, x) = (palette.get(register), chart.corner.x + (chart.size.x % pitch) / 2 + register as i32 * pitch);
        let height = 2 + i32::from(color.luma()) * (HEIGHT - 2) / 255;
        page.fill(Rect::new(x, chart.end().y - height, pitch - 1, height), color);
        if register % 4 == 0 {
            page.caption(Rect { corner: chart.corner.with_x(x), ..chart }, MUTED, register);
        }
    }
}

/// Writes a name after a dab of its color, and returns the corner for the next.
pub(super) fn chip(page: &mut Page, corner: IVec2, color: Rgb, name: impl fmt::Display) -> IVec2 {
    let chip = Rect::new(corner.x + 1, corner.y + 4, 5, 5);
    page.fill(chip, color);
    page.frame(chip, if color.luma() < 40 { FAINT } else { color });
    page.text(corner + IVec2::X * 10, MUTED, name) + IVec2::X * 7
}
