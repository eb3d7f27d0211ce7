//! The thin case around a screen.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::Canvas;
use super::area::{Area, Span, around, leg, middle_of, overlap};
use super::canvas::Wash;
use super::lanes::{self, MOST_PIXELS, Share, Wide, each_vector};
use crate::math::{Fixed, simd};
use crate::palette::{Rgb, Rgba};

/// One rounded plate of the case.
struct Plate {
    /// How far it reaches past the picture, in thousandths of the picture's height.
    margin: i32,
    /// Its color at the top and at the bottom: the light comes from above.
    colors: [Rgb; 2],
}

/// From back to front: a rim that catches the light, the body, its inner bevel, and the dark glass.
const PLATES: [Plate; 4] = [
    Plate { margin: 40, colors: [Rgb::hex(0x747888), Rgb::hex(0x282a34)] },
    Plate { margin: 35, colors: [Rgb::hex(0x32343f), Rgb::hex(0x191a21)] },
    Plate { margin: 17, colors: [Rgb::hex(0x101116), Rgb::hex(0x3a3d49)] },
    Plate { margin: 12, colors: [Rgb::hex(0x020203), Rgb::hex(0x020203)] },
];

/// The shading from top to bottom moves in steps of this many 256ths: a level or two of color.
const SHADE_STEP: u16 = 8;
/// The columns of a side that are drawn together.
const STRIP: usize = 4 * MOST_PIXELS;

/// Draws the case of a screen that is open in `area` on those rows, leaving out the `picture` that will cover it.
pub fn draw(canvas: &mut Canvas, rows: &Range<usize>, area: Area, picture: Area, opacity: Fixed) {
    if opacity <= Fixed::ZERO || rows.is_empty() {
        return;
    }
    let width = canvas.size().x as usize;
    let (hole_rows, hole_columns) = (picture.y.touched(rows.end), picture.x.touched(width));
    let sides = |span: Span, hole: &Range<usize>| {
        let left = Span { end: span.end.min(Fixed::int(hole.start as i32)), ..span };
        [left, Span { start: span.start.max(Fixed::int(hole.end as i32)), ..span }]
    };
    let (radii, slope) = (PLATES.map(|plate| area.y.length() * plate.margin / 1000), Fixed::ONE / area.y.length());
    let depth = |y: usize| Share(Share::new((middle_of(y) - area.y.start) * slope).0 / SHADE_STEP * SHADE_STEP);
    let rows = overlap(&area.y.grown(radii[0]).touched(rows.end), rows);

    let beside_picture = overlap(&overlap(&hole_rows, &area.y.covered(rows.end)), &rows);
    for side in (0..2).filter(|_| !beside_picture.is_empty()) {
        let spans = radii.map(|radius| sides(area.x.grown(radius), &hole_columns)[side]);
        let (washes, columns) = (spans.map(|span| Wash::new(span, width, opacity)), spans[0].touched(width));
        for first in columns.clone().step_by(STRIP) {
            // Less than a vector would take longer, and the pixels that fill it up get no weight.
            let end = columns.end.min(first + STRIP);
            let start = first.min(end.saturating_sub(MOST_PIXELS));
            let mut weights = [[Share::NONE.of_pixel(); STRIP]; PLATES.len()];
            for (wash, weights) in washes.iter().zip(&mut weights) {
                wash.weigh(&(first..end), &mut weights[first - start..]);
            }
            dispatch!(simd::level(), simd => draw_strip(simd, canvas, [start..end, beside_picture.clone()], &weights, depth));
        }
    }

    for y in around(beside_picture, rows) {
        // All corners are arcs around the picture's own.
        let beyond = (area.y.start - middle_of(y)).max(middle_of(y) - area.y.end).max(Fixed::ZERO);
        let hole = if hole_rows.contains(&y) { hole_columns.clone() } else { 0..0 };
        for (color, radius) in colors(depth(y)).into_iter().zip(radii) {
            let opacity = opacity * area.y.grown(radius).coverage(y);
            if opacity > Fixed::ZERO {
                for side in sides(area.x.grown(leg(radius, beyond)), &hole) {
                    Wash::new(side, width, opacity).shade(canvas.row_mut(y), color.rgb());
                }
            }
        }
    }
}

/// The plates' colors so far down the case.
fn colors(depth: Share) -> [Rgba; PLATES.len()] {
    PLATES.map(|plate| depth.mix(plate.colors[0].into(), plate.colors[1].into()))
}

/// Lays all plates at once over some columns of a side, each with its weights.
#[inline(always)]
fn draw_strip<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    [columns, rows]: [Range<usize>; 2],
    weights: &[[Rgba; STRIP]; PLATES.len()],
    depth: impl Fn(usize) -> Share,
) {
    let mut shade = (Share::NONE, colors(Share::NONE));
    for y in rows {
        if shade.0 != depth(y) {
            shade = (depth(y), colors(depth(y)));
        }
        let pixels = &mut canvas.row_mut(y)[columns.clone()];
        each_vector!(simd, pixels, |x, mut mixed| {
            for (weights, color) in weights.iter().zip(shade.1) {
                let share = lanes::load(simd, weights, x);
                let under = Wide::rounding(simd).plus(mixed, Share::ALL.lanes(simd) - share);
                mixed = under.plus(lanes::repeated(simd, color), share).pixels(simd);
            }
            mixed
        });
    }
}
