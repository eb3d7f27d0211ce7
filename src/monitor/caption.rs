//! Captions: a few lines that type themselves out, on a plate.

use glam::IVec2;

use super::area::{Area, Span, overlap};
use super::layout::Ruler;
use super::text::glyphs;
use super::{Align, Canvas, Caption};
use crate::art::{Bitmap, fonts};
use crate::math::Fixed;
use crate::palette::Rgb;

/// The color of plain text.
pub const PAPER: Rgb = Rgb::hex(0xe8ecf4);
/// The warm color of words that stand out.
pub const ACCENT: Rgb = Rgb::hex(0xffb84d);
/// The color of bad news.
pub const ALARM: Rgb = Rgb::hex(0xff6b6b);
const SHADOW: Rgb = Rgb::hex(0x04050a);
/// The plate's margin around the lines, in font pixels.
const MARGIN: IVec2 = IVec2::new(6, 3);

pub(super) fn draw(caption: &Caption, ruler: Ruler, canvas: &mut Canvas) {
    let placement = caption.placement;
    // Whole scales are crisp. Only in a thumbnail do font pixels shrink below the canvas's, to keep the layout.
    let wanted = placement.size.max(Fixed::ONE) * ruler.unit / 360;
    let whole = (wanted + Fixed::ratio(3, 10)).floor();
    let scale = if whole == 0 { wanted } else { Fixed::int(whole) };
    let line_height = fonts::small().height() as i32;
    let height = line_height.saturating_mul(caption.text.lines().count() as i32);
    // Rounding moves it by less than a pixel.
    let reach = Span::around(ruler.y(placement.y), scale * height).grown(scale * MARGIN.y + Fixed::ONE);
    if placement.opacity <= Fixed::ZERO || overlap(&reach.touched(canvas.rows().end), &canvas.rows()).is_empty() {
        return;
    }
    let block = IVec2::new(caption.text.lines().map(width_of).max().unwrap_or(0), height);
    if block.x == 0 {
        return;
    }
    let indent = |spare: i32| match caption.align {
        Align::Left => 0,
        Align::Center => spare / 2,
        Align::Right => spare,
    };
    let corner = [ruler.x(placement.x) - scale * indent(block.x), ruler.y(placement.y) - scale * block.y / 2];
    let mut grid = FontGrid { canvas, corner: corner.map(|place| Fixed::int(place.round())), scale };

    // The plate lacks its corner pixels, which rounds it.
    let plate = placement.plate.clamp_unit() * placement.opacity;
    let (corner, size) = (-MARGIN, block + 2 * MARGIN - IVec2::X);
    grid.shade(corner + IVec2::Y, size - 2 * IVec2::Y, SHADOW, plate);
    for y in [corner.y, corner.y + size.y - 1] {
        grid.shade(IVec2::new(corner.x + 1, y), IVec2::new(size.x - 2, 1), SHADOW, plate);
    }

    let letters = caption.text.lines().flat_map(|line| line.split('*')).flat_map(glyphs).count();
    let typed = (placement.typed.clamp_unit() * letters as i32).round() as usize;
    for (offset, ink) in [(IVec2::ONE, Some(SHADOW)), (IVec2::ZERO, None)] {
        let (mut left, mut accented) = (typed, false);
        for (number, line) in (0..).zip(caption.text.lines()) {
            let mut at = IVec2::new(indent(block.x - width_of(line)), line_height.saturating_mul(number)) + offset;
            for (part, words) in line.split('*').enumerate() {
                accented ^= part > 0;
                for glyph in glyphs(words).take(left) {
                    grid.stamp(glyph, at, ink.unwrap_or(if accented { ACCENT } else { PAPER }), placement.opacity);
                    at.x += glyph.width() as i32;
                    left -= 1;
                }
            }
        }
    }
}

fn width_of(line: &str) -> i32 {
    line.split('*').flat_map(glyphs).map(|glyph| glyph.width() as i32).sum()
}

/// A canvas measured in font pixels.
struct FontGrid<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    corner: [Fixed; 2],
    scale: Fixed,
}

impl FontGrid<'_, '_> {
    fn shade(&mut self, corner: IVec2, size: IVec2, color: Rgb, opacity: Fixed) {
        let [x, y] = [0, 1].map(|axis| {
            let start = self.corner[axis] + self.scale * corner[axis];
            Span { start, end: start + self.scale * size[axis] }
        });
        if self.scale >= Fixed::ONE {
            self.canvas.shade(Area { x, y }.rounded(), color, opacity);
        } else {
            self.canvas.shade_area(Area { x, y }, color, opacity);
        }
    }

    fn stamp(&mut self, glyph: &Bitmap, corner: IVec2, color: Rgb, opacity: Fixed) {
        for y in 0..glyph.height() {
            let mut at = corner + IVec2::new(0, y as i32);
            for run in glyph.row(y).chunk_by(|a, b| a == b) {
                if run[0] != 0 {
                    self.shade(at, IVec2::new(run.len() as i32, 1), color, opacity);
                }
                at.x += run.len() as i32;
            }
        }
    }
}
