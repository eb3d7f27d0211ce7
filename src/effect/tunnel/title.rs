//! The title that both versions of Corda print over the tunnel.

use super::Tunnel;
use crate::art::fonts;

/// Who made it.
pub const CREDIT: &str = "Corda by Marquee Design (2022), after an effect by Orby";
/// Its name.
pub const CORDA: &str = "corda";

/// More than this would be off either screen.
const MOST_LETTERS: usize = Tunnel::MOST_TITLE_LETTERS;
/// The inked columns of most glyphs, and those of the few wider ones.
pub const NARROW: [usize; 3] = [0, 1, 2];
const WIDE: [usize; 5] = [0, 1, 2, 3, 4];

/// The inked pixels of `text` on one line, as (x, y). A letter takes at least `pitch` columns, and is drawn from these
/// `columns` of its glyph, which widens it if some are named twice. The few wide glyphs are drawn as they are.
pub fn lettering(text: &str, pitch: usize, columns: &[usize]) -> Vec<(usize, usize)> {
    let font = fonts::tiny();
    let mut pixels = Vec::new();
    let mut left = 0;
    for glyph in font.spell(text).chars().filter_map(|letter| font.glyph(letter)).take(MOST_LETTERS) {
        let inked = glyph.width() - 1;
        let columns = if inked > NARROW.len() { &WIDE[..inked] } else { columns };
        for (x, &column) in (left..).zip(columns) {
            pixels.extend((0..font.height()).filter(|&y| glyph.get(column, y) != 0).map(|y| (x, y)));
        }
        left += pitch.max(columns.len() + 1);
    }
    pixels
}
