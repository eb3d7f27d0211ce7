/// A rectangle of small numbers, a byte each: color indices, or the inks of a glyph.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitmap {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
}

impl Bitmap {
    /// The bitmap whose pixel at (x, y) is `pixel(x, y)`.
    pub fn from_fn(width: usize, height: usize, mut pixel: impl FnMut(usize, usize) -> u8) -> Self {
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(|(x, y)| pixel(x, y)).collect();
        Self { width, height, pixels }
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// All pixels, row after row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Row `y`.
    pub fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    /// Row `y`, to draw in.
    pub fn row_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    /// A larger copy with a rim of `ink` around its shapes, a row high and `reach` pixels wide.
    pub fn rimmed(&self, ink: u8, reach: usize) -> Self {
        let padded = |x: usize, y: usize| self.get(x.wrapping_sub(reach), y.wrapping_sub(1));
        super::outline::surround(&Self::from_fn(self.width + 2 * reach, self.height + 2, padded), ink, reach, 0)
    }

    /// The pixel at (x, y), or 0 outside the bitmap.
    pub fn get(&self, x: usize, y: usize) -> u8 {
        if x < self.width && y < self.height { self.pixels[y * self.width + x] } else { 0 }
    }
}
