//! Small text over a finished picture.

use glam::IVec2;

use super::Canvas;
use super::lanes::Share;
use crate::art::{Bitmap, fonts};
use crate::math::Fixed;
use crate::palette::Rgb;

/// Writes lines in [`fonts::small`], crisp at a whole scale. Whatever falls outside the canvas is cut off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pen {
    /// Canvas pixels to a font pixel.
    pub scale: i32,
    /// The ink.
    pub color: Rgb,
    /// 0 is invisible and 1 solid.
    pub opacity: Fixed,
}

impl Pen {
    /// A pen with solid ink.
    pub const fn new(scale: i32, color: Rgb) -> Self {
        Self { scale, color, opacity: Fixed::ONE }
    }

    /// The height of a line, with its spacing.
    pub fn line_height(self) -> i32 {
        fonts::small().height() as i32 * self.scale
    }

    /// The width of one line of text.
    pub fn width(self, text: &str) -> i32 {
        glyphs(text).fold(0, |width: i32, glyph| width.saturating_add(glyph.width() as i32 * self.scale))
    }

    /// Writes one line with its top left at `corner`, and returns the corner at which it would go on.
    pub fn write(self, canvas: &mut Canvas, mut corner: IVec2, text: &str) -> IVec2 {
        let (share, size) = (Share::new(self.opacity), canvas.size().as_ivec2());
        for glyph in glyphs(text) {
            let width = glyph.width() as i32 * self.scale;
            if (-width..size.x).contains(&corner.x) {
                for y in corner.y.max(0)..corner.y.saturating_add(self.line_height()).min(size.y) {
                    let (inks, row) = (glyph.row(((y - corner.y) / self.scale) as usize), canvas.row_mut(y as usize));
                    for (column, _) in (0..).zip(inks).filter(|&(_, &ink)| ink != 0) {
                        let [start, end] = [column, column + 1].map(|x| (corner.x + x * self.scale).clamp(0, size.x));
                        for pixel in &mut row[start as usize..end as usize] {
                            *pixel = share.mix(*pixel, self.color.into());
                        }
                    }
                }
            }
            corner.x = corner.x.saturating_add(width);
        }
        corner
    }
}

/// The text's glyphs, with plain letters standing in for those that the font lacks.
pub(super) fn glyphs(text: &str) -> impl Iterator<Item = &'static Bitmap> {
    let font = fonts::small();
    text.chars().flat_map(move |character| {
        let own = font.glyph(character);
        let plain = if own.is_some() { "" } else { deunicode::deunicode_char(character).unwrap_or("?") };
        own.into_iter().chain(plain.chars().filter_map(move |character| font.glyph(character)))
    })
}
