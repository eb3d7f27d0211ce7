use std::ops::Range;

use arrayvec::ArrayVec;
use glam::UVec2;

use super::Rect;
use super::area::{Area, Span, overlap};
use super::lanes::{self, Share};
use super::phosphor::WIDEST;
use crate::math::Fixed;
use crate::palette::{Rgb, Rgba};

/// Finished pixels to read.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    pub(super) pixels: &'a [Rgba],
    pub(super) width: usize,
}

impl<'a> Image<'a> {
    /// Wraps `pixels`, which hold rows of `width`.
    ///
    /// # Panics
    /// If that width is 0, or more than the widest machine's 640.
    pub fn new(pixels: &'a [Rgba], width: usize) -> Self {
        assert!((1..=WIDEST).contains(&width), "an image cannot be {width} pixels wide");
        Self { pixels: &pixels[..pixels.len() / width * width], width }
    }
}

/// Someone else's pixels to draw in: a window's surface or an export's buffer.
#[derive(Debug)]
pub struct Canvas<'a> {
    pixels: &'a mut [Rgba],
    size: UVec2,
    stride: usize,
    /// The rows that `pixels` holds. Those are all, except while the monitor draws a band.
    rows: Range<usize>,
}

impl<'a> Canvas<'a> {
    /// Wraps `pixels`, which hold `size.y` rows of `size.x`.
    ///
    /// # Panics
    /// If they are more or fewer than that.
    pub fn new(pixels: &'a mut [Rgba], size: UVec2) -> Self {
        assert_eq!(pixels.len(), size.x as usize * size.y as usize, "a canvas of {size} needs that many pixels");
        Self::holding(0..size.y as usize, pixels, size)
    }

    /// Only those rows of a picture of that size.
    pub(super) fn holding(rows: Range<usize>, pixels: &'a mut [Rgba], size: UVec2) -> Self {
        Self { pixels, size, stride: size.x as usize, rows }
    }

    /// Itself, cut down to some of its rows. They keep their numbers.
    pub(super) fn band(&mut self, rows: Range<usize>) -> Canvas<'_> {
        let first = self.start_of(rows.start);
        Canvas { pixels: &mut self.pixels[first..], size: self.size, stride: self.stride, rows }
    }

    /// The rows that can be drawn in.
    pub(super) fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    fn start_of(&self, y: usize) -> usize {
        (y - self.rows.start) * self.stride
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Row `y`, to draw in.
    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [Rgba] {
        let first = self.start_of(y);
        &mut self.pixels[first..][..self.size.x as usize]
    }

    /// As much of `rect` as lies on the canvas, as a canvas of its own.
    pub(crate) fn part(&mut self, rect: Rect) -> Canvas<'_> {
        let [columns, rows] = rect.within(self.size);
        let first = if rows.is_empty() { 0 } else { self.start_of(rows.start) + columns.start };
        let size = UVec2::new(columns.len() as u32, rows.len() as u32);
        Canvas { pixels: &mut self.pixels[first..], size, stride: self.stride, rows: 0..rows.len() }
    }

    /// Paints a rectangle.
    pub(crate) fn fill(&mut self, rect: Rect, color: Rgb) {
        self.shade(rect, color, Fixed::ONE);
    }

    /// Paints a rectangle's outermost pixels, `thickness` deep.
    pub(crate) fn outline(&mut self, rect: Rect, thickness: i32, color: Rgb) {
        for size in [rect.size.with_x(thickness), rect.size.with_y(thickness)] {
            self.fill(Rect { corner: rect.corner, size }, color);
            self.fill(Rect { corner: rect.end() - size, size }, color);
        }
    }

    /// Lays a translucent rectangle over the picture: `opacity` 0 changes nothing and 1 is solid.
    pub(crate) fn shade(&mut self, rect: Rect, color: Rgb, opacity: Fixed) {
        let [columns, rows] = rect.within(self.size);
        for y in overlap(&rows, &self.rows) {
            lanes::shade(&mut self.row_mut(y)[columns.clone()], color, Share::new(opacity));
        }
    }

    /// Like [`shade`](Self::shade), with edges inside pixels.
    pub(super) fn shade_area(&mut self, area: Area, color: Rgb, opacity: Fixed) {
        for y in overlap(&area.y.touched(self.size.y as usize), &self.rows) {
            Wash::new(area.x, self.size.x as usize, opacity * area.y.coverage(y)).shade(self.row_mut(y), color);
        }
    }
}

/// A span of translucent color, worked out once for any number of rows.
pub(super) struct Wash {
    inside: (Range<usize>, Share),
    edges: ArrayVec<(usize, Share), 2>,
}

impl Wash {
    pub fn new(span: Span, width: usize, opacity: Fixed) -> Self {
        let edges = span.fringe(width).map(|x| (x, Share::new(opacity * span.coverage(x)))).collect();
        Self { inside: (span.covered(width), Share::new(opacity)), edges }
    }

    pub fn shade(&self, row: &mut [Rgba], color: Rgb) {
        lanes::shade(&mut row[self.inside.0.clone()], color, self.inside.1);
        self.edges.iter().for_each(|&(x, share)| row[x] = share.mix(row[x], color.into()));
    }

    /// Notes its share of each of those `columns` that it touches, as [`Share::of_pixel`] has it.
    pub fn weigh(&self, columns: &Range<usize>, weights: &mut [Rgba]) {
        for x in overlap(&self.inside.0, columns) {
            weights[x - columns.start] = self.inside.1.of_pixel();
        }
        for (x, share) in self.edges.iter().filter(|(x, _)| columns.contains(x)) {
            weights[x - columns.start] = share.of_pixel();
        }
    }
}
