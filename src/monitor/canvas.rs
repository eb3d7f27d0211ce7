use glam::UVec2;

use crate::palette::Rgba;

/// Someone else's pixels to draw in: a window's surface or an export's buffer.
#[derive(Debug)]
pub struct Canvas<'a> {
    pixels: &'a mut [Rgba],
    size: UVec2,
}

impl<'a> Canvas<'a> {
    /// Wraps `pixels`, which hold `size.y` rows of `size.x`.
    ///
    /// # Panics
    /// If they are more or fewer than that.
    pub fn new(pixels: &'a mut [Rgba], size: UVec2) -> Self {
        assert_eq!(pixels.len(), size.x as usize * size.y as usize, "a canvas of {size} needs that many pixels");
        Self { pixels, size }
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Row `y`, to draw in.
    pub fn row_mut(&mut self, y: usize) -> &mut [Rgba] {
        let width = self.size.x as usize;
        &mut self.pixels[y * width..][..width]
    }
}
