//! The thin case around a screen.

use std::ops::Range;

use super::Canvas;
use super::area::{Area, Span, middle_of};
use super::canvas::shade_span;
use super::lanes::Share;
use crate::math::Fixed;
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

/// Draws the case of a screen that is open in `area` on those rows, leaving out the `picture` that will cover it.
pub fn draw(canvas: &mut Canvas, rows: &Range<usize>, area: Area, picture: Area, opacity: Fixed) {
    if opacity <= Fixed::ZERO {
        return;
    }
    let (hole_rows, hole_columns) = (picture.y.touched(rows.end), picture.x.touched(canvas.size().x as usize));
    let slope = Fixed::ONE / area.y.length();
    for Plate { margin, colors: [top, bottom] } in PLATES {
        let radius = area.y.length() * margin / 1000;
        let plate = area.grown(radius);
        for y in plate.y.touched(rows.end).filter(|y| rows.contains(y)) {
            // All corners are arcs around the picture's own.
            let beyond = (area.y.start - middle_of(y)).max(middle_of(y) - area.y.end);
            let span =
                if beyond > Fixed::ZERO { area.x.grown((radius * radius - beyond * beyond).sqrt()) } else { plate.x };
            let depth = Share::new((middle_of(y) - area.y.start) * slope);
            let color = depth.mix(Rgba::from(top), bottom.into()).rgb();
            let hole = if hole_rows.contains(&y) { hole_columns.clone() } else { 0..0 };
            let left = Span { end: span.end.min(Fixed::int(hole.start as i32)), ..span };
            let right = Span { start: span.start.max(Fixed::int(hole.end as i32)), ..span };
            for side in [left, right] {
                shade_span(canvas.row_mut(y), side, color, opacity * plate.y.coverage(y));
            }
        }
    }
}
