//! Breaks a title into lines and fits them to the pixels.

use std::collections::HashMap;

use glam::IVec2;

use super::line::{Glyph, SLANT, SetLine};
use super::{MOST_CHARACTERS, Spacing};
use crate::art::outline::{self, CAP_HEIGHT, Edge, SUBPIXELS};
use crate::math::Fixed;

/// The space between lines.
const LEADING: i32 = 7;
/// How much taller than drawn the letters may get to fill their box.
const STRETCH: Fixed = Fixed::ratio(6, 5);
/// Rows that the outline and the shadow take, and as much across.
pub(super) const MARGIN: i32 = 4;
pub(super) const MOST_LINES: usize = 3;
/// More would be too small to read on a lores screen.
pub(super) const LONGEST_LINE: usize = 40;

/// A title placed on the pixel grid.
pub(super) struct SetTitle {
    /// The outlines to bevel, in subpixels.
    pub edges: Vec<Edge>,
    /// The height of a capital.
    pub cap_rows: i32,
    /// The first row of each line's capitals.
    pub tops: Vec<i32>,
}

/// The largest setting of `text` in `size` pixels, unless it is blank or there is no room at all.
pub(super) fn arrange(text: &str, spacing: Spacing, size: IVec2, pixel_aspect: Fixed) -> Option<SetTitle> {
    let text = shortened(text);
    let glyphs: HashMap<_, _> = text.chars().map(|it| (it, Glyph::variants(it))).collect();
    let room = (Fixed::int(size.x) * pixel_aspect - Fixed::int(MARGIN + 1), Fixed::int(size.y - MARGIN));
    let fewest = text.lines().count();
    let candidates = (fewest..=MOST_LINES).filter(|_| fewest > 0).map(|count| {
        let lines = broken(&text, count);
        let alone = lines.len() == 1;
        let lines: Vec<_> = lines.iter().map(|line| SetLine::new(line, alone, spacing, &glyphs)).collect();
        let width = lines.iter().map(SetLine::width).max().unwrap_or(1);
        let height = lines.iter().map(|line| line.bottom - line.top + LEADING).sum::<i32>() - LEADING;
        let down = (room.1 / height).min(room.0 / width * STRETCH);
        (lines, down.min(room.0 / width), down)
    });
    // A further line has to earn its place with clearly larger letters.
    let (lines, across, down) = candidates.reduce(|best, next| if next.1 > best.1 * STRETCH { next } else { best })?;

    let cap_rows = (down * CAP_HEIGHT).floor();
    let mut layout = SetTitle { edges: Vec::new(), cap_rows, tops: Vec::new() };
    let mut row = 1;
    for line in lines.iter().filter(|_| cap_rows > 0) {
        let top = row - outline::row_of(line.top, cap_rows);
        let left = (room.0 - across * line.width()) / 2 + Fixed::ONE + Fixed::HALF;
        layout.edges.extend(line.edges(cap_rows, |x, row| {
            let x = x - Fixed::ratio((row * CAP_HEIGHT).into(), (cap_rows * SLANT).into()) - Fixed::int(line.left);
            IVec2::new(((left + across * x) / pixel_aspect * SUBPIXELS).floor(), (top + row) * SUBPIXELS)
        }));
        layout.tops.push(top);
        row = top + (line.bottom + LEADING) * cap_rows / CAP_HEIGHT;
    }
    (!layout.edges.is_empty() && across > Fixed::ZERO).then_some(layout)
}

/// The text with single spaces and no blank lines. It keeps its line breaks only if they suit a logo.
pub(super) fn tidied(text: &str) -> String {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let keeps_breaks = lines.len() <= MOST_LINES && lines.iter().all(|line| line.chars().count() <= LONGEST_LINE);
    lines.join(if keeps_breaks { "\n" } else { " " })
}

/// The tidied text, which ends in dots if it is too long.
pub(super) fn shortened(text: &str) -> String {
    const DOTS: [char; 3] = ['.'; 3];
    let text = tidied(text);
    if text.contains('\n') || text.chars().count() <= MOST_CHARACTERS {
        return text;
    }
    text.chars().take(MOST_CHARACTERS - DOTS.len()).chain(DOTS).collect()
}

/// The text in up to `count` lines of like length. Its own breaks are kept, and only an endless word is split.
pub(super) fn broken(text: &str, count: usize) -> Vec<Vec<char>> {
    let wrapped = |limit: usize| {
        let mut lines: Vec<Vec<char>> = Vec::new();
        for paragraph in text.lines() {
            let characters: Vec<char> = paragraph.chars().collect();
            let words = characters.split_inclusive(|&it| it == ' ' || it == '-');
            lines.push(Vec::new());
            for piece in words.flat_map(|word| word.chunks(if word.len() > LONGEST_LINE { 1 } else { LONGEST_LINE })) {
                let length = piece.strip_suffix(&[' ']).unwrap_or(piece).len();
                match lines.last_mut() {
                    Some(line) if line.is_empty() || length == 0 || line.len() + length <= limit => line.extend(piece),
                    _ => lines.push(piece.to_vec()),
                }
            }
        }
        lines
    };
    let length = text.chars().count();
    let mut lines =
        (length / (count + 1)..length).map(wrapped).find(|it| it.len() <= count).unwrap_or_else(|| wrapped(length));
    for line in &mut lines {
        line.pop_if(|last| *last == ' ');
    }
    lines
}
