//! The X-ray's sheet of 640x360 font pixels, and the few strokes that everything on it is made of.

use std::fmt::{self, Display, Write};
use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{IVec2, UVec2};

use super::layout::{LINE, PAGE, Zoom};
use crate::art::fonts;
use crate::monitor::{ACCENT, Canvas, Image, Monitor, PAPER, Pen, Rect};
use crate::palette::{Rgb, Rgba};

/// Behind everything.
pub const NIGHT: Rgb = Rgb::hex(0x0e1019);
/// The floor of a chart.
pub const WELL: Rgb = Rgb::hex(0x191d2c);
/// Rules, and what is switched off.
pub const FAINT: Rgb = Rgb::hex(0x343b55);
/// Text that comes second.
pub const MUTED: Rgb = Rgb::hex(0x8f99b8);
/// Headings, and raw bits. The warm accent is kept for the beam and whatever lies under it.
pub const SIGNAL: Rgb = Rgb::hex(0x6fd3ee);

const WIDTH: usize = PAGE.x as usize;
/// Room for all insets of one page.
const INSET_PIXELS: usize = 160_000;

/// A picture with finer pixels than the page's, which is laid over it afterwards.
#[derive(Debug)]
struct Inset {
    place: Rect,
    width: usize,
    pixels: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Page {
    pixels: Vec<Rgba>,
    insets: ArrayVec<Inset, 40>,
    inset_pixels: Vec<Rgba>,
    pointer: Option<IVec2>,
}

impl Page {
    /// Wipes the page, and notes where on it the mouse is.
    pub fn begin(&mut self, pointer: Option<IVec2>) {
        self.pixels.resize(PAGE.element_product() as usize, Rgba::BLACK);
        self.fill(Rect { corner: IVec2::ZERO, size: PAGE }, NIGHT);
        self.insets.clear();
        self.inset_pixels.clear();
        self.inset_pixels.reserve(INSET_PIXELS);
        self.pointer = pointer;
    }

    /// Covers the whole canvas with the page, though perhaps not its `stage`, where the picture will go.
    pub fn show(&self, zoom: Zoom, stage: Rect, monitor: &mut Monitor, canvas: &mut Canvas) {
        zoom.margins().into_iter().for_each(|margin| canvas.fill(margin, NIGHT));
        let sheet = &mut canvas.part(zoom.page);
        // In the usual windows its pixels only need repeating, which takes a quarter of the time of scaling them.
        match zoom.page.size {
            size if size == PAGE * 2 => self.repeat::<2>(stage, sheet),
            size if size == PAGE * 3 => self.repeat::<3>(stage, sheet),
            size if size == PAGE * 4 => self.repeat::<4>(stage, sheet),
            _ => monitor.stretch(Image::new(&self.pixels, WIDTH), sheet),
        }
        for Inset { place, width, pixels } in &self.insets {
            monitor
                .stretch(Image::new(&self.inset_pixels[pixels.clone()], *width), &mut canvas.part(zoom.apply(*place)));
        }
    }

    fn repeat<const TIMES: usize>(&self, stage: Rect, sheet: &mut Canvas) {
        let [stage_columns, stage_rows] = [0, 1].map(|axis| stage.corner[axis] as usize..stage.end()[axis] as usize);
        let mut wide = [[Rgba::BLACK; TIMES]; WIDTH];
        for (y, row) in self.pixels.chunks_exact(WIDTH).enumerate() {
            let skipped = if stage_rows.contains(&y) { stage_columns.clone() } else { 0..0 };
            for span in [0..skipped.start, skipped.end..WIDTH] {
                let (wide, start) = (&mut wide[span.clone()], span.start);
                wide.iter_mut().zip(&row[span]).for_each(|(copies, &pixel)| *copies = [pixel; TIMES]);
                for y in y * TIMES..(y + 1) * TIMES {
                    sheet.row_mut(y).as_chunks_mut().0[start..][..wide.len()].copy_from_slice(wide);
                }
            }
        }
    }

    pub fn is_pointed_at(&self, rect: Rect) -> bool {
        self.pointer.is_some_and(|pointer| rect.contains(pointer))
    }

    fn canvas(&mut self) -> Canvas<'_> {
        Canvas::new(&mut self.pixels, PAGE.as_uvec2())
    }

    pub fn fill(&mut self, rect: Rect, color: Rgb) {
        self.canvas().fill(rect, color);
    }

    /// Draws a line around a rectangle, just outside it.
    pub fn frame(&mut self, rect: Rect, color: Rgb) {
        self.canvas().outline(rect.grown(1), 1, color);
    }

    /// A blank picture of `size` pixels, which will be stretched over `place`.
    pub fn inset(&mut self, place: Rect, size: UVec2, color: Rgb) -> Canvas<'_> {
        let start = self.inset_pixels.len();
        self.inset_pixels.resize(start + size.element_product() as usize, color.into());
        self.insets.push(Inset { place, width: size.x as usize, pixels: start..self.inset_pixels.len() });
        Canvas::new(&mut self.inset_pixels[start..], size)
    }

    /// Writes a line, and returns the corner at which it would go on.
    pub fn text(&mut self, corner: IVec2, color: Rgb, text: impl Display) -> IVec2 {
        self.write(corner, Pen::new(1, color), text)
    }

    pub fn write(&mut self, mut corner: IVec2, pen: Pen, text: impl Display) -> IVec2 {
        in_pieces(text, |piece| corner = pen.write(&mut self.canvas(), corner, piece));
        corner
    }

    /// Writes a line that ends at `end`.
    pub fn text_before(&mut self, end: IVec2, color: Rgb, text: impl Display) {
        self.text(end - IVec2::X * (width(&text) - 1), color, text);
    }

    /// Writes capitals and digits of 4 x 5 pixels.
    pub fn tiny(&mut self, mut corner: IVec2, color: Rgb, text: impl Display) {
        in_pieces(text, |piece| {
            for glyph in piece.chars().filter_map(|letter| fonts::tiny().glyph(letter.to_ascii_uppercase())) {
                corner = Pen::new(1, color).stamp(&mut self.canvas(), corner, glyph);
            }
        });
    }

    /// Names a chart, in tiny letters under it.
    pub fn caption(&mut self, chart: Rect, color: Rgb, text: impl Display) {
        self.tiny(chart.corner.with_y(chart.end().y + 3), color, text);
    }

    /// Takes a section of that height off the top of `room`, heads it, and returns what is under the heading.
    pub fn section(&mut self, room: &mut Rect, height: i32, title: impl Display, note: impl Display) -> Rect {
        const HEADING: i32 = LINE + 3;
        const GAP: i32 = 3;
        let Rect { corner, size } = *room;
        let (title_end, note_start) = (self.text(corner, SIGNAL, title).x, corner.x + size.x - width(&note));
        self.text_before(corner + size.with_y(0), MUTED, note);
        self.fill(Rect::new(title_end + 3, corner.y + 6, note_start - title_end - 6, 1), FAINT);
        room.take_top(HEADING + height + GAP);
        Rect { corner: corner + IVec2::Y * HEADING, size: size.with_y(height) }
    }

    /// Draws a key's cap, and returns the corner for the text after it.
    pub fn key(&mut self, corner: IVec2, name: &str, is_down: bool) -> IVec2 {
        let cap = Rect { corner: corner + IVec2::Y, size: IVec2::new(width(name) + 5, LINE) };
        self.fill(cap, if is_down { ACCENT } else { FAINT });
        self.text(corner + IVec2::X * 3, if is_down { NIGHT } else { PAPER }, name);
        corner + IVec2::X * key_width(name)
    }
}

/// What [`Page::key`] moves the text on by.
pub fn key_width(name: &str) -> i32 {
    width(name) + 9
}

/// The width of a line of text.
pub fn width(text: impl Display) -> i32 {
    let mut width = 0;
    in_pieces(text, |piece| width += Pen::new(1, PAPER).width(piece));
    width
}

/// The color that lies `share` 256ths of the way from one to another.
pub fn blend(from: Rgb, to: Rgb, share: u32) -> Rgb {
    Rgb(std::array::from_fn(|gun| ((u32::from(from.0[gun]) * (256 - share) + u32::from(to.0[gun]) * share) >> 8) as u8))
}

/// An ink that can be read on that color.
pub fn ink_on(color: Rgb) -> Rgb {
    if color.luma() > 120 { NIGHT } else { PAPER }
}

/// Formats without allocating, by handing over each piece as it comes.
fn in_pieces(text: impl Display, take: impl FnMut(&str)) {
    struct Sink<F>(F);
    impl<F: FnMut(&str)> Write for Sink<F> {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.0(piece);
            Ok(())
        }
    }
    write!(Sink(take), "{text}").expect("the sink takes everything");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::scatter;

    #[test]
    fn repeating_its_pixels_gives_what_the_monitor_would() {
        let pixels = (0..PAGE.element_product() as u32).map(|place| Rgb::hex(scatter(place) >> 8).into()).collect();
        let (page, stage) = (Page { pixels, ..Page::default() }, Rect::new(30, 8, 271, 203));
        for times in 2..=4 {
            let (size, monitor) = (PAGE.as_uvec2() * times, &mut Monitor::default());
            let [repeated, scaled] = [true, false].map(|repeats| {
                let mut pixels = vec![Rgba::BLACK; size.element_product() as usize];
                let (canvas, zoom) = (&mut Canvas::new(&mut pixels, size), Zoom::new(size));
                match repeats {
                    true => page.show(zoom, stage, monitor, canvas),
                    false => monitor.stretch(Image::new(&page.pixels, WIDTH), canvas),
                }
                canvas.fill(zoom.apply(stage), NIGHT);
                pixels
            });
            assert!(repeated == scaled, "{times}");
        }
    }
}
