//! Pictures for the Amiga: lores in up to 32 colors, hires in 16, half-bright and hold-and-modify.

use glam::UVec2;

use super::dither::{Eye, Tint, nearest};
use super::indexed::Indexed;
use super::photo::{Framing, Photo, Target};
use super::registers;
use crate::art::{AmigaCard, AmigaPicture, Bitmap, CycleRange};
use crate::machine::Coding;
use crate::palette::AmigaColor;

pub const LORES: usize = 320;
pub const HIRES: usize = 640;
pub const ROWS: usize = 256;
pub const SCREEN: Target = Target { size: UVec2::new(LORES as u32, ROWS as u32), pixel_aspect: 1.04, column: 1 };

/// Floyd and Steinberg's shares, with a little held back so that flat areas stay calm.
pub const EYE: Eye = Eye { hue_weight: 1.1, spread: [0.40, 0.17, 0.28, 0.05], most_error: 0.12 };

pub fn looks_like_hires(indexed: &Indexed) -> bool {
    indexed.bitmap.width() == HIRES && indexed.bitmap.height() <= ROWS && indexed.used().len() <= 16
}

/// The picture unchanged in the middle of the screen, if the machine can show it so.
pub fn exact(indexed: &Indexed, pixel_aspect: f32) -> Option<AmigaPicture> {
    let (width, registers) = match (pixel_aspect, indexed.coding) {
        (..0.7, Coding::Plain) => (HIRES, 16),
        (0.7..1.5, Coding::HoldAndModify) if indexed.modify_bits == 4 => (LORES, 16),
        (0.7..1.5, Coding::Plain | Coding::HalfBright) => (LORES, 32),
        _ => return None,
    };
    let left = width.checked_sub(indexed.bitmap.width())? / 2;
    let top = ROWS.checked_sub(indexed.bitmap.height())? / 2;
    let used = indexed.used();
    let in_use = |range: &&CycleRange| used.iter().any(|index| (range.low..=range.high).contains(index));
    let kept = entries_kept(indexed, &used, indexed.ranges.iter().filter(in_use), registers)?;
    let register = |index: u8| kept.binary_search(&index).ok().map(|place| place as u8);
    let renumbered = |index: u8| register(index).unwrap_or(index);

    let mut colors = [AmigaColor::BLACK; 32];
    colors.iter_mut().zip(&kept).for_each(|(color, &index)| *color = AmigaColor::nearest(indexed.color(index)));
    let range = |range: &CycleRange| {
        let (low, high) = (register(range.low)?, register(range.high)?);
        (high - low == range.high - range.low).then_some(CycleRange { low, high, ..*range })
    };
    let padding = renumbered(padding(indexed, &used));
    let bitmap = Bitmap::from_fn(width, ROWS, |x, y| {
        let (x, y) = (x.wrapping_sub(left), y.wrapping_sub(top));
        let inside = x < indexed.bitmap.width() && y < indexed.bitmap.height();
        if inside { renumbered(indexed.bitmap.get(x, y)) } else { padding }
    });
    Some(AmigaPicture {
        bitmap,
        coding: indexed.coding,
        colors,
        ranges: indexed.ranges.iter().filter_map(range).collect(),
    })
}

/// The palette entries that go into the registers, in order: the first ones, or else only those that are needed.
fn entries_kept<'a>(
    indexed: &Indexed,
    used: &[u8],
    ranges: impl Iterator<Item = &'a CycleRange>,
    registers: u8,
) -> Option<Vec<u8>> {
    let mut needed: Vec<u8> = ranges.flat_map(|range| range.low..=range.high).chain(used.iter().copied()).collect();
    needed.sort_unstable();
    needed.dedup();
    if indexed.coding != Coding::Plain || needed.iter().all(|&index| index < registers) {
        return Some((0..registers).collect());
    }
    (needed.len() <= registers.into()).then_some(needed)
}

/// The darkest of the picture's colors, and one that stands still if there is any.
fn padding(indexed: &Indexed, used: &[u8]) -> u8 {
    // A hold-and-modify row counts on starting from register 0.
    if indexed.coding == Coding::HoldAndModify {
        return 0;
    }
    let register = |index: u8| if indexed.coding == Coding::HalfBright { index & 31 } else { index };
    let luma = |index: u8| indexed.color(register(index)).luma() >> u8::from(register(index) != index);
    used.iter().copied().min_by_key(|&index| (indexed.cycles(register(index)), luma(index))).unwrap_or(0)
}

/// The picture scaled to lores and dithered in `count` registers, of which cycling may take up to half.
pub fn fit(photo: &Photo, indexed: Option<&Indexed>, count: usize) -> AmigaPicture {
    let framing = photo.frame(SCREEN);
    dithered(photo, indexed, count, framing, framing.size != SCREEN.size)
}

/// The picture in a frame: exactly if it fits in there and in `count` registers, and else scaled and dithered.
pub fn card(photo: &Photo, indexed: Option<&Indexed>, count: usize, rows: usize) -> Option<AmigaCard> {
    const FRAME: u32 = 2;
    let room = SCREEN.size.with_y(rows as u32) - 2 * FRAME;
    let exact = indexed.and_then(|indexed| {
        let size = UVec2::new(indexed.bitmap.width() as u32, indexed.bitmap.height() as u32);
        Some((exact(indexed, photo.pixel_aspect())?, (SCREEN.size.saturating_sub(size)) / 2, size))
    });
    let (picture, corner, size) = match exact {
        Some((.., size)) if rows == ROWS && size.cmpgt(room).any() && size.x >= room.x => return None,
        Some((picture, corner, size)) if size.cmple(room).all() && is_plain_lores_in(&picture, count) => {
            (picture, corner, size)
        }
        _ => {
            let framing = photo.frame(Target { size: room, ..SCREEN });
            (dithered(photo, indexed, count, framing, false), framing.corner, framing.size)
        }
    };
    let framed = (size + 2 * FRAME).as_usizevec2();
    let inks = Bitmap::from_fn(framed.x, framed.y, |x, y| {
        let inside = UVec2::new(x as u32, y as u32).checked_sub(UVec2::splat(FRAME)).filter(|at| at.cmplt(size).all());
        inside.map_or(1, |at| 2 + picture.bitmap.get((corner.x + at.x) as usize, (corner.y + at.y) as usize))
    });
    Some(AmigaCard { picture, inks })
}

fn is_plain_lores_in(picture: &AmigaPicture, count: usize) -> bool {
    let AmigaPicture { bitmap, coding, .. } = picture;
    *coding == Coding::Plain
        && bitmap.width() == LORES
        && bitmap.pixels().iter().all(|&index| usize::from(index) < count)
}

/// If the picture is `padded`, its first register is black.
fn dithered(photo: &Photo, indexed: Option<&Indexed>, count: usize, framing: Framing, padded: bool) -> AmigaPicture {
    let pixels = photo.scaled(framing);
    let cycling = indexed.filter(|indexed| indexed.coding == Coding::Plain && !indexed.ranges.is_empty());
    let cycling = cycling.map(|indexed| Cycling::new(indexed, framing, count / 2)).unwrap_or_default();

    let still = pixels.iter().enumerate().filter(|&(offset, _)| cycling.register_at(offset).is_none());
    let still = registers::choose(still.map(|(_, &pixel)| pixel), count - cycling.colors.len(), padded, &EYE);
    let first_cycling = still.len() as u8;

    let palette = registers::tints(&still, &EYE);
    let tints: Vec<Tint> = pixels.into_iter().map(|pixel| EYE.tint(pixel)).collect();
    let indices = EYE.diffuse(&tints, framing.size.x as usize, |offset, wanted| match cycling.register_at(offset) {
        Some(register) => (first_cycling + register, None),
        None => {
            let register = nearest(&palette, wanted);
            (register as u8, Some(palette[register]))
        }
    });

    let mut colors = [AmigaColor::BLACK; 32];
    colors.iter_mut().zip(still.iter().chain(&cycling.colors)).for_each(|(register, &color)| *register = color);
    let moved =
        |range: &CycleRange| CycleRange { low: range.low + first_cycling, high: range.high + first_cycling, ..*range };
    AmigaPicture {
        bitmap: Bitmap::from_fn(LORES, ROWS, |x, y| framing.offset_of(x, y).map_or(0, |offset| indices[offset])),
        coding: Coding::Plain,
        colors,
        ranges: cycling.ranges.iter().map(moved).collect(),
    }
}

/// What is left of a picture's cycling in a few registers, counted from the first of them.
#[derive(Default)]
struct Cycling {
    colors: Vec<AmigaColor>,
    ranges: Vec<CycleRange>,
    /// For each framed pixel, its register if it cycles.
    registers: Vec<Option<u8>>,
}

impl Cycling {
    /// A range needs three colors to flow one way rather than blink.
    const FEWEST_STEPS: usize = 3;

    /// Keeps the ranges that cover most of the screen, in fewer steps if need be but with the same time a round.
    fn new(indexed: &Indexed, framing: Framing, budget: usize) -> Self {
        let source = UVec2::new(indexed.bitmap.width() as u32, indexed.bitmap.height() as u32);
        let places = (0..framing.size.y).flat_map(|y| (0..framing.size.x).map(move |x| UVec2::new(x, y)));
        let places = places.map(|pixel| framing.source_of(pixel, source));
        let indices: Vec<u8> = places.map(|place| indexed.bitmap.get(place.x as usize, place.y as usize)).collect();

        let mut cycling = Self::default();
        let mut register_of = [None; 256];
        for (range, steps) in Self::share_out(&indexed.ranges, &indices, budget) {
            let (first, length) = (cycling.colors.len(), Self::length(range));
            for place in 0..length {
                register_of[usize::from(range.low) + place] = Some((first + place * steps / length) as u8);
            }
            let middle = |step: usize| range.low + ((2 * step + 1) * length / (2 * steps)) as u8;
            cycling.colors.extend((0..steps).map(|step| AmigaColor::nearest(indexed.color(middle(step)))));
            let rate = (usize::from(range.rate) * steps).div_ceil(length) as u16;
            cycling.ranges.push(CycleRange { low: first as u8, high: (first + steps - 1) as u8, rate, ..range });
        }
        cycling.registers = indices.into_iter().map(|index| register_of[usize::from(index)]).collect();
        cycling
    }

    /// The ranges that get registers, and how many each.
    fn share_out(ranges: &[CycleRange], indices: &[u8], mut budget: usize) -> Vec<(CycleRange, usize)> {
        let area = |range: &CycleRange| indices.iter().filter(|index| (range.low..=range.high).contains(index)).count();
        let mut by_area: Vec<_> = ranges.iter().map(|&range| (area(&range), range)).collect();
        by_area.sort_by_key(|&(area, _)| std::cmp::Reverse(area));
        let mut shares: Vec<(CycleRange, usize)> = Vec::new();
        for (area, range) in by_area {
            let steps = Self::length(range).min(Self::FEWEST_STEPS);
            let overlaps = shares.iter().any(|(other, _)| range.low <= other.high && other.low <= range.high);
            if area > 0 && steps <= budget && !overlaps {
                shares.push((range, steps));
                budget -= steps;
            }
        }
        for _ in 0..budget {
            let short = shares.iter_mut().filter(|(range, steps)| *steps < Self::length(*range));
            if let Some((_, steps)) = short.min_by_key(|(_, steps)| *steps) {
                *steps += 1;
            }
        }
        shares
    }

    fn length(range: CycleRange) -> usize {
        usize::from(range.high - range.low) + 1
    }

    fn register_at(&self, offset: usize) -> Option<u8> {
        self.registers.get(offset).copied().flatten()
    }
}
