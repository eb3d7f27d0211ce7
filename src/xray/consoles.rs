//! The inspectors of the TIC-80 and the PICO-8, whose screens are alike: four bits a pixel, under one palette.

use glam::{IVec2, UVec2};

use super::Subject;
use super::colors::{self, Lens};
use super::layout::{self, LINE};
use super::page::{FAINT, MUTED, NIGHT, Page, blend, ink_on};
use crate::effect::Exhibit;
use crate::machine::{Palette, Pico8, Tic80};
use crate::monitor::{ACCENT, Rect};
use crate::palette::Tic80Color;

/// A digit's cell in the dump.
const DIGIT: IVec2 = IVec2::new(8, LINE);
/// Digits in a line of the dump.
const DIGITS: usize = 30;

/// A screen's bytes.
struct Vram<'a> {
    bytes: &'a [u8],
    address: usize,
    size: UVec2,
}

impl Vram<'_> {
    fn offset(&self, x: usize, y: usize) -> usize {
        (y * self.size.x as usize + x) / 2
    }

    fn row(&self, y: usize, indices: &mut [u8]) {
        for (pair, byte) in indices.as_chunks_mut().0.iter_mut().zip(&self.bytes[self.offset(0, y)..]) {
            *pair = [byte & 15, byte >> 4];
        }
    }
}

pub fn inspect_tic80(page: &mut Page, mut room: Rect, tic: &Tic80, subject: &Subject) -> Option<Lens> {
    let palette = tic.palette();
    let lens = if let Some(overlay) = tic.overlay_palette() {
        colors::swatches(page, &mut room, subject, [32, 32], "Two palettes", |entry, f| {
            write!(f, "bank {}: ${}", entry / 16, [palette, overlay].as_flattened()[entry])
        })
    } else {
        let lens = colors::swatches(page, &mut room, subject, [16, 16], "Palette", |entry, f| {
            write!(f, "${:04x} = ${}", Tic80::PALETTE_ADDRESS + 3 * entry, palette[entry])
        });
        colors::levels(page, &mut room, palette.map(Tic80Color::levels), Tic80Color::FULL);
        lens
    };
    let vram = Vram { bytes: tic.vram(), address: 0, size: subject.frame.model().size() };
    screen(page, room, &vram, subject).or(lens)
}

pub fn inspect_pico8(page: &mut Page, mut room: Rect, pico: &Pico8, subject: &Subject) -> Option<Lens> {
    let lens = colors::swatches(page, &mut room, subject, [16, 16], "Screen palette", |index, f| {
        write!(f, "{index} shows as color {}", pico.screen_palette()[index].number())
    });
    let strip = page.section(&mut room, 7, "Draw palette", "what each color is stored as");
    for (color, index) in pico.draw_palette().into_iter().enumerate() {
        let place = Rect::new(layout::swatch(color).corner.x, strip.corner.y, layout::SWATCH.x - 1, strip.size.y);
        let shown = pico.screen_palette()[usize::from(index)].rgb();
        page.fill(place, shown);
        page.tiny(place.corner + 1, ink_on(shown), index);
    }
    let vram = Vram { bytes: pico.vram(), address: Pico8::SCREEN_ADDRESS, size: subject.frame.model().size() };
    screen(page, room, &vram, subject).or(lens)
}

fn screen(page: &mut Page, mut room: Rect, vram: &Vram, subject: &Subject) -> Option<Lens> {
    match subject.exhibit {
        None => {
            let lens = layers(page, &mut room, vram, subject);
            dump(page, room, vram, subject);
            lens
        }
        Some(Exhibit::Memory) if subject.insight.top_layer != 0 => layers(page, &mut room, vram, subject),
        Some(Exhibit::Memory) => {
            dump(page, room, vram, subject);
            None
        }
        Some(Exhibit::Colors | Exhibit::Timing) => None,
    }
}

/// The pixels in the top layer's colors, and beside them the others.
fn layers(page: &mut Page, room: &mut Rect, vram: &Vram, subject: &Subject) -> Option<Lens> {
    let (palette, shape) = (subject.frame.row(subject.row).1, vram.size.as_ivec2());
    let half = (room.size.x - 8) / 2;
    let height = (half * shape.y / shape.x).min(104);
    let size = IVec2::new(height * shape.x / shape.y, height);
    let mut halves =
        [room.corner, room.corner + IVec2::X * (half + 8)].map(|corner| Rect { corner, size: room.size.with_x(half) });
    let mut lens = None;
    for ((room, title), top) in halves.iter_mut().zip(["Bottom layer", "Top layer"]).zip([false, true]) {
        let belongs = |index: u8| index < 16 && (subject.insight.top_layer >> index & 1 == 1) == top;
        let well = page.section(
            room,
            height,
            title,
            format_args!("{} colors", (0..16).filter(|&index| belongs(index)).count()),
        );
        let place = Rect { corner: well.corner + (well.size - size) / 2, size };
        if page.is_pointed_at(place) {
            lens = Some(Lens::new(belongs));
        }
        page.frame(place, if page.is_pointed_at(place) { ACCENT } else { FAINT });
        let own: Palette =
            (0..16).map(|index| if belongs(index) { palette.get(index.into()) } else { NIGHT }).collect();
        let (mut layer, mut indices) = (page.inset(place, vram.size, NIGHT), [0; Tic80::WIDTH]);
        let indices = &mut indices[..shape.x as usize];
        for y in 0..shape.y as usize {
            vram.row(y, indices);
            own.resolve(indices, layer.row_mut(y));
        }
    }
    room.take_top(halves[0].corner.y - room.corner.y + 1);
    lens
}

/// The bytes around the beam, a digit for each pixel, on the color that it shows.
fn dump(page: &mut Page, mut room: Rect, vram: &Vram, subject: &Subject) {
    let (palette, offset) = (subject.frame.row(subject.row).1, vram.offset(subject.column, subject.row));
    let lines = ((room.size.y - LINE - 5) / DIGIT.y) as usize;
    let note = format_args!("two pixels a byte: ${:04X} = ${:02X}", vram.address + offset, vram.bytes[offset]);
    let mut grid = page.section(&mut room, lines as i32 * DIGIT.y, "VRAM", note);
    let left = subject.column.saturating_sub(DIGITS / 2).min(vram.size.x as usize - DIGITS) & !1;
    let top = subject.row.saturating_sub(lines / 2).min(vram.size.y as usize - lines);
    let mut probed = Rect::default();
    for y in top..top + lines {
        let mut line = grid.take_top(DIGIT.y);
        let label = line.take_left(line.size.x - DIGITS as i32 * DIGIT.x);
        let address = vram.address + vram.offset(left, y);
        page.text(
            label.corner - IVec2::Y,
            if y == subject.row { ACCENT } else { MUTED },
            format_args!("{address:04X}"),
        );
        let mut indices = [0; Tic80::WIDTH];
        vram.row(y, &mut indices);
        for (x, &index) in indices.iter().enumerate().skip(left).take(DIGITS) {
            let (cell, color) = (line.take_left(DIGIT.x), palette.get(index.into()));
            let is_probed = (x, y) == (subject.column, subject.row);
            page.fill(cell, color);
            let ink = blend(color, ink_on(color), if is_probed { 256 } else { 130 });
            page.text(cell.corner + IVec2::new(1, -1), ink, &"0123456789ABCDEF"[index.into()..][..1]);
            probed = if is_probed { cell } else { probed };
        }
    }
    page.frame(probed, ACCENT);
}
