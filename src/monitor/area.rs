//! Rectangles on a canvas: in whole pixels, and in fractions of one for things that glide.

use std::ops::Range;

use glam::{IVec2, UVec2};

use crate::math::Fixed;

/// A rectangle of whole pixels, which may reach outside the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// Its top left pixel.
    pub corner: IVec2,
    /// Its width and height.
    pub size: IVec2,
}

impl Rect {
    /// The rectangle from (`x`, `y`) to the right and down.
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { corner: IVec2::new(x, y), size: IVec2::new(width, height) }
    }

    /// The first pixel past its bottom right.
    pub fn end(self) -> IVec2 {
        self.corner.saturating_add(self.size)
    }

    /// Whether that pixel is in it.
    pub fn contains(self, pixel: IVec2) -> bool {
        pixel.cmpge(self.corner).all() && pixel.cmplt(self.end()).all()
    }

    /// The rectangle with a margin on every side.
    pub fn grown(self, margin: i32) -> Self {
        Self { corner: self.corner - margin, size: self.size + 2 * margin }
    }

    /// Cuts a strip of that height off its top, and returns the strip.
    pub fn take_top(&mut self, height: i32) -> Self {
        let strip = Self { corner: self.corner, size: self.size.with_y(height) };
        (self.corner.y, self.size.y) = (self.corner.y + height, self.size.y - height);
        strip
    }

    /// Cuts a strip of that width off its left, and returns the strip.
    pub fn take_left(&mut self, width: i32) -> Self {
        let strip = Self { corner: self.corner, size: self.size.with_x(width) };
        (self.corner.x, self.size.x) = (self.corner.x + width, self.size.x - width);
        strip
    }

    /// Its columns and rows on a canvas of that size.
    pub(super) fn within(self, canvas: UVec2) -> [Range<usize>; 2] {
        [0, 1].map(|axis| clip(self.corner[axis], self.end()[axis], canvas[axis] as usize))
    }
}

fn clip(start: i32, end: i32, limit: usize) -> Range<usize> {
    let inside = |place: i32| (place.max(0) as usize).min(limit);
    inside(start)..inside(end.max(start))
}

/// The pixels that are in both.
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

/// The pixels of `outer` on either side of `inner`.
pub(super) fn around(inner: Range<usize>, outer: Range<usize>) -> impl Iterator<Item = usize> {
    (outer.start..inner.start.min(outer.end)).chain(inner.end..outer.end)
}

/// A stretch along one axis, in pixels. Pixel n reaches from n to n + 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub start: Fixed,
    pub end: Fixed,
}

impl Span {
    pub fn around(middle: Fixed, length: Fixed) -> Self {
        Self { start: middle - length / 2, end: middle + length / 2 }
    }

    pub fn length(self) -> Fixed {
        self.end - self.start
    }

    pub fn middle(self) -> Fixed {
        self.start + self.length() / 2
    }

    pub fn grown(self, margin: Fixed) -> Self {
        Self { start: self.start - margin, end: self.end + margin }
    }

    /// The pixels below `limit` that it covers at least in part.
    pub fn touched(self, limit: usize) -> Range<usize> {
        let end = if self.end > self.start { -(-self.end).floor() } else { i32::MIN };
        clip(self.start.floor(), end, limit)
    }

    /// The pixels below `limit` that it covers in full.
    pub fn covered(self, limit: usize) -> Range<usize> {
        clip(-(-self.start).floor(), self.end.floor(), limit)
    }

    /// The pixels below `limit` that it covers only in part.
    pub fn fringe(self, limit: usize) -> impl Iterator<Item = usize> {
        around(self.covered(limit), self.touched(limit))
    }

    /// The pixels below `limit` whose middles it covers.
    pub fn rounded(self, limit: usize) -> Range<usize> {
        clip(self.start.round(), self.end.round(), limit)
    }

    /// The share of that pixel that it covers.
    pub fn coverage(self, pixel: usize) -> Fixed {
        let start = Fixed::int(pixel as i32);
        (self.end.min(start + Fixed::ONE) - self.start.max(start)).max(Fixed::ZERO)
    }
}

/// A rectangle whose edges may fall inside pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Area {
    pub x: Span,
    pub y: Span,
}

impl Area {
    pub fn rounded(self) -> Rect {
        let corner = IVec2::new(self.x.start.round(), self.y.start.round());
        Rect { corner, size: IVec2::new(self.x.end.round(), self.y.end.round()) - corner }
    }
}

/// The middle of that pixel.
pub(super) fn middle_of(pixel: usize) -> Fixed {
    Fixed::int(pixel as i32) + Fixed::HALF
}

/// One leg of a right triangle, to a 256th of a pixel; zero if the other is too long.
pub(super) fn leg(hypotenuse: Fixed, other: Fixed) -> Fixed {
    Fixed::from_bits((hypotenuse * hypotenuse - other * other).narrow(16).max(0).isqrt() << 24)
}
