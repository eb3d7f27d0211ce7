//! The part of the canvas that a screen takes over as it wipes in.

use std::ops::Range;

use super::Cutout;
use super::area::{Span, around, leg, middle_of, overlap};
use super::lanes::Share;
use super::layout::Ruler;
use crate::math::Fixed;
use crate::palette::Rgba;

/// A [`Cutout`] in canvas pixels: what a screen blacks out besides its own rectangle.
#[derive(Clone)]
pub enum Claim {
    Nothing,
    Rows(Range<usize>),
    /// All but these columns.
    Sides(Span),
    Disc(Circle),
}

impl Claim {
    pub fn new(cutout: Cutout, ruler: Ruler, height: usize) -> Self {
        let (x, y) = (ruler.x(Fixed::ZERO), ruler.y(Fixed::ZERO));
        match cutout {
            Cutout::Whole => Self::Nothing,
            Cutout::Above(edge) => Self::Rows(Span { start: Fixed::ZERO, end: ruler.y(edge) }.rounded(height)),
            Cutout::Slit(reach) => Self::Rows(Span::around(y, reach * ruler.unit * 2).rounded(height)),
            Cutout::Disc(radius) => Self::Disc(Circle { x, y, radius: (radius * ruler.unit).min(x + y) }),
            Cutout::Curtains(reach) => Self::Sides(Span::around(x, reach * ruler.unit * 2)),
        }
    }

    /// The rows on which the screen may draw.
    pub fn rows(&self, height: usize) -> Range<usize> {
        match self {
            Self::Nothing | Self::Sides(_) => 0..height,
            Self::Rows(rows) => rows.clone(),
            Self::Disc(disc) => Span::around(disc.y, disc.radius * 2).touched(height),
        }
    }

    /// Whether a solid screen leaves nothing of what was in those rows before.
    pub fn hides(&self, rows: &Range<usize>, width: usize) -> bool {
        match self {
            Self::Nothing | Self::Sides(_) => false,
            Self::Rows(claimed) => overlap(claimed, rows) == *rows,
            Self::Disc(disc) => [rows.start, rows.end - 1].into_iter().all(|y| disc.covered(y, width).len() == width),
        }
    }

    /// The columns of a claimed row that are not blacked out, given those that the screen writes.
    pub fn spared(&self, width: usize, own: &Range<usize>) -> Range<usize> {
        match self {
            Self::Nothing => 0..width,
            Self::Rows(_) | Self::Disc(_) => own.clone(),
            Self::Sides(gap) => gap.rounded(width),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Circle {
    x: Fixed,
    y: Fixed,
    radius: Fixed,
}

impl Circle {
    /// The part of row `y` that is inside a circle with this one's center.
    fn chord(&self, y: usize, radius: Fixed) -> Span {
        Span::around(self.x, leg(radius.max(Fixed::ZERO), middle_of(y) - self.y) * 2)
    }

    /// The pixels of that row which are clear of the edge.
    fn covered(&self, y: usize, width: usize) -> Range<usize> {
        self.chord(y, self.radius - Fixed::HALF).covered(width)
    }

    /// Lets `draw` write all of row `y`, then takes back what lies outside the disc, with a smooth edge.
    pub fn confine(&self, y: usize, row: &mut [Rgba], old: &mut [Rgba], draw: impl FnOnce(&mut [Rgba])) {
        let down = middle_of(y) - self.y;
        let (touched, covered) =
            (self.chord(y, self.radius + Fixed::HALF).touched(row.len()), self.covered(y, row.len()));
        let outside = [0..covered.start, covered.end..row.len()];
        outside.iter().for_each(|side| old[side.clone()].copy_from_slice(&row[side.clone()]));
        draw(row);
        // So near the circle, the difference of squares over the diameter is as good as the distance.
        let slope = Fixed::HALF / self.radius.max(Fixed::ONE);
        for x in around(covered, touched) {
            let across = middle_of(x) - self.x;
            let depth = (self.radius * self.radius - across * across - down * down) * slope + Fixed::HALF;
            old[x] = Share::new(depth).mix(old[x], row[x]);
        }
        outside.iter().for_each(|side| row[side.clone()].copy_from_slice(&old[side.clone()]));
    }
}
