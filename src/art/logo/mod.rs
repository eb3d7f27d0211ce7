//! Sets any title as a logo: slanted, spaced and beveled, with bands in its face for color to flow through.
//!
//! A title of one line gets a tall first and last letter, and between them the raster line as a blade.

mod chrome;
mod kerning;
mod layout;
mod line;
mod typeset;

use std::ops::RangeInclusive;

use glam::UVec2;

use super::spelling::Spelling;
use super::{Bitmap, Typeface, outline};
use crate::math::Fixed;

/// The ink of the outline and the drop shadow. Ink 0 is clear.
pub const OUTLINE: u8 = 1;
/// The inks of the bevel, from darkest to brightest.
pub const BEVEL: RangeInclusive<u8> = 2..=5;
/// The first ink of the face. The others follow it, one for each phase of the flow.
pub const FACE: u8 = 8;
/// The number of face inks. Neighboring bands have neighboring phases: the last never touches the first.
pub const PHASES: u8 = 24;

/// The longest title that is shown whole.
pub const MOST_CHARACTERS: usize = layout::MOST_LINES * layout::LONGEST_LINE;

/// No machine has a screen this large, and it keeps the bevel's products within 64 bits.
const LARGEST: UVec2 = UVec2::splat(1024);

/// How letters are spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spacing {
    /// Each letter stands as close as its outline allows. The spur at the top of an R can hold it off so far that a
    /// word seems to fall in two.
    Packed,
    /// The spaces look equally wide, and a letter gives up its spur where there is no room for one.
    Kerned,
}

/// The title as large as fits in `size` pixels that are `pixel_aspect` times as wide as tall, cropped to its ink.
///
/// A long title shrinks and breaks into up to three lines, and one that cannot be read even so ends in dots.
pub fn set(title: &str, spacing: Spacing, size: UVec2, pixel_aspect: Fixed) -> Bitmap {
    let pixel_aspect = pixel_aspect.clamp(Fixed::ratio(1, 4), Fixed::int(4));
    let size = size.min(LARGEST).as_ivec2();
    layout::arrange(&spelling(title).text, spacing, size, pixel_aspect)
        .map(|layout| cropped(&chrome::paint(&layout, size, pixel_aspect)))
        .unwrap_or_default()
}

/// The same in a user's font.
pub fn set_in(typeface: &Typeface, title: &str, size: UVec2, pixel_aspect: Fixed) -> Bitmap {
    typeset::arrange(&typeface.spelling(title).text, typeface, size.min(LARGEST).as_ivec2(), pixel_aspect)
        .map(|(layout, shape)| cropped(&chrome::paint_shape(&layout, &shape, pixel_aspect)))
        .unwrap_or_default()
}

/// Whether [`set`] has to leave out the title's end.
pub fn is_cut(spelling: &Spelling) -> bool {
    layout::tidied(&spelling.text).chars().filter(|&character| character != '\n').count() > MOST_CHARACTERS
}

/// The title in the logo's alphabet.
pub fn spelling(title: &str) -> Spelling {
    Spelling::new(title, |character| outline::alphabet().contains_key(&character))
}

fn cropped(picture: &Bitmap) -> Bitmap {
    let (mut left, mut top, mut right, mut bottom) = (usize::MAX, usize::MAX, 0, 0);
    for y in 0..picture.height() {
        let row = picture.row(y).iter();
        if let (Some(first), Some(last)) =
            (row.clone().position(|&ink| ink != 0), row.clone().rposition(|&ink| ink != 0))
        {
            (left, top, right, bottom) = (left.min(first), top.min(y), right.max(last + 1), y + 1);
        }
    }
    Bitmap::from_fn(right.saturating_sub(left), bottom.saturating_sub(top), |x, y| picture.get(left + x, top + y))
}
