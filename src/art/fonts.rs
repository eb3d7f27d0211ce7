//! The type family. Its sheets in `assets/fonts` hold bare shapes; spacing and shading are added here.

use std::sync::LazyLock;

use super::{Bitmap, Font};

/// For captions and help: proportional, one ink, 12 rows with capitals on rows 3 to 9. Has all of Latin-1, and arrows.
pub fn small() -> &'static Font {
    static FONT: LazyLock<Font> = LazyLock::new(|| {
        Font::from_sheet(include_str!("../../assets/fonts/small.txt"), 12, |shape| widened(shape, shape.width() + 1))
    });
    &FONT
}

/// For the fantasy consoles' titles: 3 x 5 capitals of one ink in cells of 4 x 5.
pub fn tiny() -> &'static Font {
    static FONT: LazyLock<Font> =
        LazyLock::new(|| Font::from_sheet(include_str!("../../assets/fonts/tiny.txt"), 5, |shape| widened(shape, 4)));
    &FONT
}

/// For the VIC-20's hires characters: bold capitals of one ink in cells of 8 x 9.
pub fn dycp() -> &'static Font {
    static FONT: LazyLock<Font> =
        LazyLock::new(|| Font::from_sheet(include_str!("../../assets/fonts/dycp.txt"), 9, |shape| widened(shape, 8)));
    &FONT
}

fn widened(shape: &Bitmap, width: usize) -> Bitmap {
    Bitmap::from_fn(width, shape.height(), |x, y| shape.get(x, y))
}
