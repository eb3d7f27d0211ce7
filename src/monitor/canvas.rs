use glam::UVec2;

use super::Rect;
use super::area::{Area, Span};
use super::lanes::{self, Share};
use crate::math::Fixed;
use crate::palette::{Rgb, Rgba};

/// Someone else's pixels to draw in: a window's surface or an export's buffer.
#[derive(Debug)]
pub struct Canvas<'a> {
    pixels: &'a mut [Rgba],
    size: UVec2,
    stride: usize,
}

impl<'a> Canvas<'a> {
    /// Wraps `pixels`, which hold `size.y` rows of `size.x`.
    ///
    /// # Panics
    /// If they are more or fewer than that.
    pub fn new(pixels: &'a mut [Rgba], size: UVec2) -> Self {
        assert_eq!(pixels.len(), size.x as usize * size.y as usize, "a canvas of {size} needs that many pixels");
        Self { pixels, size, stride: size.x as usize }
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Row `y`, to draw in.
    pub fn row_mut(&mut self, y: usize) -> &mut [Rgba] {
        &mut self.pixels[y * self.stride..][..self.size.x as usize]
    }

    /// As much of `rect` as lies on the canvas, as a canvas of its own.
    pub fn part(&mut self, rect: Rect) -> Canvas<'_> {
        let [columns, rows] = rect.within(self.size);
        let first = if rows.is_empty() { 0 } else { rows.start * self.stride + columns.start };
        let size = UVec2::new(columns.len() as u32, rows.len() as u32);
        Canvas { pixels: &mut self.pixels[first..], size, stride: self.stride }
    }

    /// Paints a rectangle.
    pub fn fill(&mut self, rect: Rect, color: Rgb) {
        self.shade(rect, color, Fixed::ONE);
    }

    /// Lays a translucent rectangle over the picture: `opacity` 0 changes nothing and 1 is solid.
    pub fn shade(&mut self, rect: Rect, color: Rgb, opacity: Fixed) {
        let [columns, rows] = rect.within(self.size);
        for y in rows {
            lanes::shade(&mut self.row_mut(y)[columns.clone()], color, Share::new(opacity));
        }
    }

    /// Like [`shade`](Self::shade), with edges inside pixels.
    pub(super) fn shade_area(&mut self, area: Area, color: Rgb, opacity: Fixed) {
        for y in area.y.touched(self.size.y as usize) {
            shade_span(self.row_mut(y), area.x, color, opacity * area.y.coverage(y));
        }
    }
}

/// Lays a translucent color over part of a row.
pub(super) fn shade_span(row: &mut [Rgba], span: Span, color: Rgb, opacity: Fixed) {
    let (touched, covered) = (span.touched(row.len()), span.covered(row.len()));
    for x in (touched.start..covered.start.min(touched.end)).chain(covered.end..touched.end) {
        row[x] = Share::new(opacity * span.coverage(x)).mix(row[x], color.into());
    }
    lanes::shade(&mut row[covered], color, Share::new(opacity));
}
