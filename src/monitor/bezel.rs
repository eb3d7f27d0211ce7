//! The thin case around a screen.

use std::ops::Range;

use super::Canvas;
use super::area::{Area, Span, leg, middle_of, overlap};
use super::canvas::Wash;
use super::lanes::Share;
use crate::math::Fixed;
use crate::palette::Rgb;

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

/// Draws the case of a screen that is open in `area` on those rows, leaving out the `picture` that will cover it.
pub fn draw(canvas: &mut Canvas, rows: &Range<usize>, area: Area, picture: Area, opacity: Fixed) {
    if opacity <= Fixed::ZERO || rows.is_empty() {
        return;
    }
    let width = canvas.size().x as usize;
    let (hole_rows, hole_columns) = (picture.y.touched(rows.end), picture.x.touched(width));
    let sides = |span: Span, hole: Range<usize>, opacity: Fixed| {
        let left = Span { end: span.end.min(Fixed::int(hole.start as i32)), ..span };
        let right = Span { start: span.start.max(Fixed::int(hole.end as i32)), ..span };
        [left, right].map(|side| Wash::new(side, width, opacity))
    };
    let radii = PLATES.map(|plate| area.y.length() * plate.margin / 1000);
    let beside_picture = radii.map(|radius| sides(area.x.grown(radius), hole_columns.clone(), opacity));
    let (straight, slope) = (area.y.covered(rows.end), Fixed::ONE / area.y.length());
    // Down the sides most rows repeat the one above, unless something shows through or the rim is under a pixel wide.
    let is_solid = opacity >= Fixed::ONE && radii[0] - radii[1] >= Fixed::ONE;
    let mut depth_above = None;
    for y in overlap(&area.y.grown(radii[0]).touched(rows.end), rows) {
        let depth = Share(Share::new((middle_of(y) - area.y.start) * slope).0 / SHADE_STEP * SHADE_STEP);
        let color_of = |plate: &Plate| depth.mix(plate.colors[0].into(), plate.colors[1].into()).rgb();
        let is_beside = hole_rows.contains(&y) && straight.contains(&y);
        if std::mem::replace(&mut depth_above, is_beside.then_some(depth)) == Some(depth) && is_beside && is_solid {
            for wash in &beside_picture[0] {
                canvas.repeat_above(y, wash.inside());
                wash.shade_edges(canvas.row_mut(y), color_of(&PLATES[0]));
            }
            continue;
        }
        let row = canvas.row_mut(y);
        for ((plate, radius), beside_picture) in PLATES.iter().zip(radii).zip(&beside_picture) {
            let color = color_of(plate);
            if is_beside {
                beside_picture.iter().for_each(|wash| wash.shade(row, color));
                continue;
            }
            // All corners are arcs around the picture's own.
            let beyond = (area.y.start - middle_of(y)).max(middle_of(y) - area.y.end).max(Fixed::ZERO);
            let span = area.x.grown(leg(radius, beyond));
            let hole = if hole_rows.contains(&y) { hole_columns.clone() } else { 0..0 };
            sides(span, hole, opacity * area.y.grown(radius).coverage(y))
                .iter()
                .for_each(|wash| wash.shade(row, color));
        }
    }
}
