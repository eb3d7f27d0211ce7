//! The plasma's text, set in letters whose pixels are whole cells.

use crate::art::{Bitmap, Font};

/// Empty rows after each line of the user's text.
const PARAGRAPH_GAP: usize = 3;
/// No screen shows more letters than four lines of seven.
pub(super) const MOST_SHOWN: usize = 4 * 7;

/// How the text is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextStyle {
    /// One large letter above the other, as in the original.
    #[default]
    Letters,
    /// Whole words of small letters, about seven to a line.
    Words,
}

impl TextStyle {
    /// The text in centered lines: for each row of cells, a bit for each of up to 32 `columns`.
    pub(super) fn set(self, font: &Font, text: &str, columns: usize) -> Vec<u32> {
        // A line's last column is the space after its last letter, which need not fit.
        let room = columns + 1;
        let mut rows = Vec::new();
        for paragraph in font.spell(text).lines().map(str::trim).filter(|line| !line.is_empty()) {
            for line in self.lines(font, paragraph, room) {
                let glyphs: Vec<_> = line.chars().filter_map(|letter| font.glyph(letter)).collect();
                let margin = room.saturating_sub(glyphs.iter().map(|glyph| glyph.width()).sum()) / 2;
                rows.extend((0..=font.height()).map(|y| {
                    let inks = glyphs.iter().flat_map(|glyph| (0..glyph.width()).map(move |x| glyph.get(x, y)));
                    (margin..columns).zip(inks).fold(0, |bits, (column, ink)| bits | u32::from(ink != 0) << column)
                }));
            }
            rows.extend([0; PARAGRAPH_GAP]);
        }
        rows
    }

    /// Breaks a paragraph into lines of one letter, or else of the words that fit in `room`. A word that fits no line
    /// is not broken, but runs down the screen a letter at a time, with a blank line on each side.
    fn lines(self, font: &Font, paragraph: &str, room: usize) -> Vec<String> {
        if self == Self::Letters {
            return paragraph.chars().map(String::from).collect();
        }
        let fits = |line: &str| {
            line.trim_end().chars().filter_map(|letter| font.glyph(letter)).map(Bitmap::width).sum::<usize>() <= room
        };
        let (mut lines, mut line) = (Vec::new(), String::new());
        let finish = |line: &mut String| Some(std::mem::take(line).trim().to_owned()).filter(|line| !line.is_empty());
        for word in paragraph.split_inclusive(' ') {
            if line.len() > room || !fits(&format!("{line}{word}")) {
                lines.extend(finish(&mut line));
            }
            if fits(word) {
                line += if line.is_empty() { word.trim_start() } else { word };
            } else {
                lines.extend(lines.last().is_some_and(|last| !last.is_empty()).then(String::new));
                lines.extend(word.trim().chars().map(String::from).chain([String::new()]));
            }
        }
        lines.extend(finish(&mut line));
        lines.pop_if(|last| last.is_empty());
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::art::fonts;

    #[test]
    fn lines_break_between_words_and_never_inside_one() {
        let lines = |text| TextStyle::Words.lines(fonts::tiny(), text, 29).join("/");
        assert_eq!(lines("IT IS A CELL"), "IT IS A/CELL");
        assert_eq!(lines("IT IS OK"), "IT IS/OK");
        assert_eq!(lines("HI ALEXANDRA AND KONSTANTIN"), "HI//A/L/E/X/A/N/D/R/A//AND//K/O/N/S/T/A/N/T/I/N");
        assert_eq!(TextStyle::Letters.lines(fonts::dycp(), "É A", 29), ["É", " ", "A"]);
    }
}
