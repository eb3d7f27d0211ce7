//! The bright raster line: a white core, and two halos for the glass and the eye.

use std::ops::Range;

use super::Canvas;
use super::area::{Span, around, middle_of, overlap};
use super::lanes::{self, ScratchRow, Share};
use crate::math::Fixed;
use crate::palette::{Rgb, Rgba};

/// The core's thickness in picture heights: a little over one row of a PAL screen.
const THICKNESS: Fixed = Fixed::ratio(1, 240);

/// Light that falls off around the core.
struct Halo {
    color: Rgb,
    /// Where it ends, in picture heights.
    radius: Fixed,
    /// Its strength beside the core, when the beam's light is 1 and when it is 2.
    strength: [Fixed; 2],
}

const HALOS: [Halo; 2] = [
    Halo {
        color: Rgb::hex(0x2c58d8),
        radius: Fixed::ratio(1, 11),
        strength: [Fixed::ratio(1, 10), Fixed::ratio(3, 5)],
    },
    Halo { color: Rgb::hex(0xb8dcff), radius: Fixed::ratio(1, 56), strength: [Fixed::ratio(2, 5), Fixed::ONE] },
];

/// A beam in canvas pixels.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub x: Span,
    pub y: Fixed,
    /// Pixels to a picture height.
    pub unit: Fixed,
    /// 0 is off, 1 white, and 2 glows most.
    pub light: Fixed,
}

impl Line {
    /// Adds the line's light to those rows of the canvas. `profile` is scratch space as wide as they are.
    pub fn draw(&self, canvas: &mut Canvas, rows: &Range<usize>, profile: &mut ScratchRow) {
        if self.light <= Fixed::ZERO || self.x.length() <= Fixed::ZERO {
            return;
        }
        let (lit, overdriven) = (self.light.clamp_unit(), (self.light - Fixed::ONE).clamp_unit());
        let mut add = |color: Rgb, margin: Fixed, height: Span, down: &dyn Fn(usize) -> Fixed| {
            let (width, rows) = (canvas.size().x as usize, overlap(&height.touched(rows.end), rows));
            if rows.is_empty() {
                return;
            }
            let (columns, between_tips) = (self.x.grown(margin).touched(width), self.x.grown(-margin).covered(width));
            // The line is smeared by its margin, so that a short one is a dim dot and a long one has soft tips.
            let slope = Fixed::ONE / (margin * 2);
            let past = |edge: Fixed, x: usize| ((middle_of(x) - edge) * slope + Fixed::HALF).smoothstep();
            profile[..columns.len()].fill(color.into());
            for x in around(overlap(&between_tips, &columns), columns.clone()) {
                let share = Share::new(past(self.x.start, x) - past(self.x.end, x));
                profile[x - columns.start] = share.mix(Rgba::BLACK, color.into());
            }
            for y in rows {
                let share = Share::new(down(y));
                if share != Share::NONE {
                    lanes::brighten(&mut canvas.row_mut(y)[columns.clone()], profile, share);
                }
            }
        };
        for Halo { color, radius, strength: [normal, most] } in HALOS {
            let (radius, strength) = (radius * self.unit, (normal * lit * lit).lerp(most, overdriven));
            add(color, radius / 2, Span::around(self.y, radius * 2), &|y| {
                let near = (Fixed::ONE - (middle_of(y) - self.y).abs() / radius).clamp_unit();
                strength * near * near * near
            });
        }
        let core = Span::around(self.y, (THICKNESS * self.unit).max(Fixed::ratio(3, 2)));
        add(Rgb::hex(0xffffff), core.length() / 2, core, &|y| core.coverage(y) * lit);
    }
}
