//! The type family. The files in `assets/fonts` hold bare shapes; spacing and shading are added here.

use std::sync::LazyLock;

use glam::IVec2;

use super::outline::{self, Outline, SPACE, SUBPIXELS};
use super::{Bitmap, Font};

/// The ink of the scroll font's outline and shadow, and of the big font's dark side.
pub const SHADOW: u8 = 1;
/// The ink of the face in both shaded fonts.
pub const FACE: u8 = 2;
/// The ink of their lit edges.
pub const HIGHLIGHT: u8 = 3;

/// For captions and help: proportional, one ink, 12 rows with capitals on rows 3 to 9. Has all of Latin-1, and arrows.
pub fn small() -> &'static Font {
    static FONT: LazyLock<Font> = LazyLock::new(|| {
        Font::from_sheet(include_str!("../../assets/fonts/small.txt"), 12, |shape| widened(shape, shape.width() + 1))
    });
    &FONT
}

/// For the fantasy consoles' titles: 3 x 5 capitals of one ink in cells of 4 x 5, or wider for M, N and W.
pub fn tiny() -> &'static Font {
    static FONT: LazyLock<Font> = LazyLock::new(|| {
        Font::from_sheet(include_str!("../../assets/fonts/tiny.txt"), 5, |shape| widened(shape, shape.width() + 1))
    });
    &FONT
}

/// For the VIC-20's hires characters: bold capitals of one ink in cells of 8 x 9.
pub fn dycp() -> &'static Font {
    static FONT: LazyLock<Font> =
        LazyLock::new(|| Font::from_sheet(include_str!("../../assets/fonts/dycp.txt"), 9, |shape| widened(shape, 8)));
    &FONT
}

/// For the Amiga's hires scroller: the logo's capitals upright, proportional and shaded, on rows 5 to 21 of 24.
pub fn scroll() -> &'static Font {
    static FONT: LazyLock<Font> = LazyLock::new(|| {
        Font::new(SCROLL_ROWS, outline::alphabet().iter().map(|(&name, letter)| (name, scroll_glyph(&letter.plain()))))
    });
    &FONT
}

/// For the VIC-20's multicolor scroller: shaded capitals in cells of 12 x 32, with row 0 and column 11 empty.
pub fn big() -> &'static Font {
    static FONT: LazyLock<Font> = LazyLock::new(|| {
        Font::from_sheet(include_str!("../../assets/fonts/big.txt"), 32, |shape| embossed(&widened(shape, 12)))
    });
    &FONT
}

const SCROLL_ROWS: usize = 24;

fn scroll_glyph(letter: &Outline) -> Bitmap {
    let (min, max) = letter.bounds();
    let width = if max.x == 0 { SPACE } else { max.x - min.x + 3 };
    let edges = letter.edges(|at| IVec2::new(at.x - min.x + 1, 5 + outline::row_of(at.y, 17)) * SUBPIXELS);
    outlined(&outline::fill(&edges, width as usize, SCROLL_ROWS))
}

/// Lights the upper left edges of a shape that leaves its first row and column free, and gives it outline and shadow.
pub(super) fn outlined(shape: &Bitmap) -> Bitmap {
    let lit = Bitmap::from_fn(shape.width(), shape.height(), |x, y| match shape.get(x, y) {
        0 => 0,
        _ if shape.get(x, y - 1) & shape.get(x - 1, y) == 0 => HIGHLIGHT,
        _ => FACE,
    });
    outline::surround(&lit, SHADOW, 1, 1)
}

/// Lights a shape from the upper left. A multicolor pixel is so wide that one column balances two rows.
fn embossed(shape: &Bitmap) -> Bitmap {
    Bitmap::from_fn(shape.width(), shape.height(), |x, y| {
        let open =
            |right: isize, down: isize| shape.get(x.wrapping_add_signed(right), y.wrapping_add_signed(down)) == 0;
        match () {
            () if open(0, 0) => 0,
            () if open(0, -1) => HIGHLIGHT,
            () if open(0, 1) || open(1, 0) => SHADOW,
            () if open(-1, 0) => HIGHLIGHT,
            () if open(0, 2) => SHADOW,
            () => FACE,
        }
    })
}

fn widened(shape: &Bitmap, width: usize) -> Bitmap {
    Bitmap::from_fn(width, shape.height(), |x, y| shape.get(x, y))
}
