//! Inks a layout: a bevel lit from the upper left, bands across the face, an outline and a shadow.

use glam::{I64Vec2, IVec2};

use super::layout::SetTitle;
use super::{BEVEL, FACE, OUTLINE, PHASES};
use crate::art::Bitmap;
use crate::art::outline::{self, CAP_HEIGHT, SUBPIXELS};
use crate::math::Fixed;

/// Toward the light, 100 long.
const LIGHT: I64Vec2 = I64Vec2::new(-55, -83);
/// Below this height a letter has no room for a bevel all around, and only its top edges shine.
const FEWEST_BEVELED_ROWS: i32 = 24;

pub(super) fn paint(layout: &SetTitle, size: IVec2, pixel_aspect: Fixed) -> Bitmap {
    let shape = outline::fill(&layout.edges, size.x as usize, size.y as usize);
    let mut picture = flow(layout, &shape, pixel_aspect);
    if layout.cap_rows >= FEWEST_BEVELED_ROWS {
        bevel(layout, &mut picture, pixel_aspect);
    } else {
        for y in 1..shape.height() {
            for (x, ink) in picture.row_mut(y).iter_mut().enumerate() {
                if *ink != 0 && shape.get(x, y - 1) == 0 {
                    *ink = *BEVEL.end();
                }
            }
        }
    }
    outlined(layout, &picture, pixel_aspect)
}

/// The same for the `shape` of a user's font. Its strokes can be of any width, and only the wide ones get a bevel.
pub(super) fn paint_shape(layout: &SetTitle, shape: &Bitmap, pixel_aspect: Fixed) -> Bitmap {
    let (faces, reach) = (flow(layout, shape, pixel_aspect), row_length(pixel_aspect) as isize);
    let picture = Bitmap::from_fn(shape.width(), shape.height(), |x, y| {
        let is_inked =
            |right: isize, down: isize| shape.get(x.wrapping_add_signed(right), y.wrapping_add_signed(down)) != 0;
        let faces_toward = |right: isize, down: isize| {
            !is_inked(right, down) && (0..=2).all(|step| is_inked(-right * step, -down * step))
        };
        match () {
            () if faces_toward(0, -1) => *BEVEL.end(),
            () if layout.cap_rows < FEWEST_BEVELED_ROWS => faces.get(x, y),
            () if faces_toward(-reach, 0) => BEVEL.end() - 1,
            () if faces_toward(0, 1) => BEVEL.start() + 1,
            () => faces.get(x, y),
        }
    });
    outlined(layout, &picture, pixel_aspect)
}

fn outlined(layout: &SetTitle, picture: &Bitmap, pixel_aspect: Fixed) -> Bitmap {
    let drop = if layout.cap_rows >= FEWEST_BEVELED_ROWS { 2 } else { 1 };
    outline::surround(picture, OUTLINE, row_length(pixel_aspect), drop)
}

/// The pixels across that are as long as a row is high.
fn row_length(pixel_aspect: Fixed) -> usize {
    (Fixed::ONE / pixel_aspect).round().max(1) as usize
}

/// Fills the shape with arrowheads that point along the line, their phase swinging up and down.
fn flow(layout: &SetTitle, shape: &Bitmap, pixel_aspect: Fixed) -> Bitmap {
    let period = (layout.cap_rows * 3).max(72);
    let step = pixel_aspect / period;
    let mut picture = shape.clone();
    for y in 0..shape.height() as i32 {
        let from_middle = layout.tops.iter().map(|top| (y - top - layout.cap_rows / 2).abs()).min().unwrap_or(0);
        // Odd rows run ahead, so that however few registers share the phases, their bands interlace like raster lines.
        let start = Fixed::int(from_middle) / period + Fixed::int(y % 2) / 40;
        for (x, ink) in (0..).zip(picture.row_mut(y as usize)).filter(|(_, ink)| **ink != 0) {
            *ink = FACE + (((start + step * x).zigzag() * i32::from(PHASES)).floor() as u8).min(PHASES - 1);
        }
    }
    picture
}

/// Shades each pixel near an edge by the way that its nearest edge faces.
fn bevel(layout: &SetTitle, picture: &mut Bitmap, pixel_aspect: Fixed) {
    let depth = (layout.cap_rows * SUBPIXELS * 5 / (CAP_HEIGHT * 4)).max(SUBPIXELS);
    let reach = IVec2::new((Fixed::int(depth) / pixel_aspect).round(), depth);
    let on_screen = |at: IVec2| I64Vec2::new((pixel_aspect * at.x).floor().into(), at.y.into());
    let last = IVec2::new(picture.width() as i32, picture.height() as i32) - 1;
    let mut nearest = vec![i64::from(depth).pow(2); picture.pixels().len()];
    for &[from, to] in &layout.edges {
        let (min, max) =
            (((from.min(to) - reach) / SUBPIXELS).max(IVec2::ZERO), ((from.max(to) + reach) / SUBPIXELS).min(last));
        let (from, along) = (on_screen(from), on_screen(to) - on_screen(from));
        let length_squared = along.length_squared().max(1);
        for (x, y) in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y))) {
            let ink = &mut picture.row_mut(y as usize)[x as usize];
            if *ink == 0 {
                continue;
            }
            let center = on_screen(IVec2::new(x, y) * SUBPIXELS + SUBPIXELS / 2) - from;
            let outward = along * center.dot(along).clamp(0, length_squared) / length_squared - center;
            let nearest = &mut nearest[(y * (last.x + 1) + x) as usize];
            if outward.length_squared() < *nearest {
                *nearest = outward.length_squared();
                let facing = outward.dot(LIGHT) / nearest.isqrt().max(1);
                *ink = BEVEL.start() + [-75, 0, 75].iter().filter(|&&level| facing > level).count() as u8;
            }
        }
    }
}
