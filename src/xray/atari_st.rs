//! The Atari ST's inspector: the frames in memory, and the palette's ramps.

use fearless_simd::dispatch;
use glam::{IVec2, UVec2};

use super::Subject;
use super::colors::{self, Lens};
use super::layout::{Grid, LINE};
use super::page::{FAINT, NIGHT, Page, SIGNAL, WELL};
use crate::effect::{Excerpt, Exhibit};
use crate::machine::atari_st::{FrameBank, Group};
use crate::machine::{AtariSt, Model, Palette};
use crate::math::simd;
use crate::monitor::{ACCENT, PAPER, Rect};
use crate::palette::StColor;

const MAP_HEIGHT: i32 = 8;
/// More would be too small to tell apart, and no more than this fit in memory at the screen's height.
const MOST_FRAMES: usize = 32;
/// As much of a picture as its thumbnail shows: four screens across.
const WIDEST: usize = 4 * AtariSt::WIDTH;
/// Around a thumbnail.
const GAP: IVec2 = IVec2::new(3, 3);

pub fn inspect(page: &mut Page, mut room: Rect, st: &AtariSt, subject: &Subject) -> Option<Lens> {
    let lens = colors::swatches(page, &mut room, subject, [16, 16], "Palette and its ramps", |register, f| {
        write!(f, "${:06x} = ${}", 0xff_8240 + 2 * register, st.palette[register])
    });
    colors::levels(page, &mut room, st.palette.map(StColor::levels), StColor::FULL);
    if subject.exhibit.is_some_and(|only| only != Exhibit::Memory) {
        return lens;
    }
    let (excerpt, has_map) = (subject.insight.excerpt, subject.exhibit.is_none() || subject.insight.excerpt.is_none());
    if let Some((shown, bank)) = excerpt.and_then(|shown| Some((shown, st.banks().get(shown.bank)?))) {
        let note = format_args!("copying frame {}, from row {} down", shown.frame, shown.top);
        let height = room.size.y - LINE - 6 - if has_map { MAP_HEIGHT + 2 * LINE + 7 } else { 0 };
        let grid = page.section(&mut room, height, "Frames", note);
        frames(page, grid, bank, shown, subject.frame.row(subject.row).1);
    }
    if has_map {
        memory(page, room, st, excerpt);
    }
    lens
}

fn frames(page: &mut Page, room: Rect, bank: &FrameBank, shown: Excerpt, palette: &Palette) {
    let count = bank.frames().min(MOST_FRAMES) as i32;
    let shape = IVec2::new((Model::AtariSt.pixel_aspect() * bank.width() as i32).round(), bank.height() as i32);
    let grid = Grid::new(room.size, count, shape, GAP);
    let (corner, size) = (room.corner + (room.size - grid.size) / 2, grid.cell);
    let width = bank.width().min(WIDEST);
    let step = (width / size.x.max(1) as usize).max(if width < AtariSt::WIDTH { 1 } else { 2 });
    let samples = UVec2::new((width / step) as u32, bank.height().div_ceil(step) as u32);
    let dimmed = Palette { guns: palette.guns.map(|gun| gun.map(|level| level / 8 * 5)), ..*palette };
    let mut indices = [0; WIDEST];
    for frame in 0..count {
        let place = grid.place(corner, frame);
        let is_shown = frame as usize == shown.frame;
        if is_shown {
            page.frame(place, ACCENT);
        }
        let mut thumbnail = page.inset(place, samples, NIGHT);
        for y in 0..samples.y as usize {
            // The rows that are on screen keep their full light.
            let is_lit = is_shown && (shown.top..shown.top + AtariSt::HEIGHT).contains(&(y * step));
            dispatch!(simd::level(), simd => Group::shift_out(simd, bank.row(frame as usize, y * step), &mut indices));
            (0..samples.x as usize).for_each(|x| indices[x] = indices[x * step]);
            if is_lit { palette } else { &dimmed }.resolve(&indices[..samples.x as usize], thumbnail.row_mut(y));
        }
    }
}

fn memory(page: &mut Page, mut room: Rect, st: &AtariSt, shown: Option<Excerpt>) {
    let note = format_args!("frames take {} of {} kB", st.bytes_loaded() / 1024, AtariSt::RAM_BYTES / 1024);
    let map = page.section(&mut room, MAP_HEIGHT, "Memory", note);
    page.fill(map, WELL);
    let mut mark = |start: usize, length: usize, color| {
        let [start, end] =
            [start, start + length].map(|address| (address * map.size.x as usize / AtariSt::RAM_BYTES) as i32);
        page.fill(Rect::new(map.corner.x + start, map.corner.y, (end - start - 1).max(1), MAP_HEIGHT), color);
    };
    mark(0, AtariSt::BANK_ADDRESS, FAINT);
    mark(AtariSt::SCREEN_ADDRESS, AtariSt::RAM_BYTES - AtariSt::SCREEN_ADDRESS, PAPER);
    let (mut address, mut on_show) = (AtariSt::BANK_ADDRESS, None);
    for (number, bank) in st.banks().iter().enumerate() {
        for frame in 0..bank.frames() {
            let bytes = bank.bytes() / bank.frames();
            mark(address, bytes, SIGNAL);
            if shown.is_some_and(|shown| (shown.bank, shown.frame) == (number, frame)) {
                on_show = Some((address, bytes));
            }
            address += bytes;
        }
    }
    // Last, because small frames share a pixel of the map.
    if let Some((address, bytes)) = on_show {
        mark(address, bytes, ACCENT);
    }
    let legend = [(FAINT, "program"), (SIGNAL, "frames"), (ACCENT, "on show"), (PAPER, "screen")];
    legend.into_iter().fold(room.corner - IVec2::Y, |corner, (color, name)| colors::chip(page, corner, color, name));
}
