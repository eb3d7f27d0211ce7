//! A scroll text laid out once, so that a frame finds its few letters at once however long the text is.

use std::ops::Range;
use std::sync::Arc;

use crate::art::{Bitmap, Font};
use crate::machine::vic20::{CELL_WIDTH, TextBytes};
use crate::math::Fixed;

/// A text's letters in one row, with two spaces between its lines.
pub(super) fn glyphs(font: &Font, text: &str) -> Vec<Arc<Bitmap>> {
    let spelled = font.spell(text);
    let lines: Vec<_> = spelled.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    font.glyphs(&lines.join("  ")).collect()
}

/// What a text takes of a VIC-20's memory, if the screen shows at `most` that many bytes' width of it. A glyph takes a
/// byte for each line, or two if the text has square letters.
pub(super) fn text_bytes(font: &Font, text: &str, most: usize) -> TextBytes {
    let spelled = font.spell(text);
    let widest = font.glyphs(&spelled).map(|glyph| glyph.width().div_ceil(CELL_WIDTH)).max().unwrap_or(1);
    TextBytes::of(&spelled, font.height() * widest, most.div_ceil(widest))
}

/// One line of letters that crosses a screen from right to left.
#[derive(Debug)]
pub(super) struct Ribbon {
    /// Each letter's left edge.
    letters: Vec<(i32, Arc<Bitmap>)>,
    screen_width: i32,
    run: i32,
    /// The width of its widest letter.
    pub(super) widest: usize,
}

impl Ribbon {
    pub(super) fn new(font: &Font, text: &str, screen_width: i32) -> Self {
        let mut x = screen_width;
        let place = |glyph: Arc<Bitmap>| {
            x += glyph.width() as i32;
            (x - glyph.width() as i32, glyph)
        };
        let letters: Vec<_> = glyphs(font, text).into_iter().map(place).collect();
        let widest = letters.iter().map(|(_, glyph)| glyph.width()).max().unwrap_or(0);
        Self { letters, screen_width, run: x, widest }
    }

    /// The travel at which the last letter has left.
    pub(super) fn run(&self) -> Fixed {
        Fixed::int(self.run)
    }

    /// The width of all letters together.
    pub(super) fn length(&self) -> i32 {
        self.run - self.screen_width
    }

    /// The letters on screen after `travel`, each with its left edge there.
    pub(super) fn visible(&self, travel: Fixed) -> impl Iterator<Item = (i32, &Bitmap)> {
        let travel = travel.floor().clamp(0, self.run);
        let Range { start, end } = travel..travel + self.screen_width;
        let first = self.letters.partition_point(|(x, glyph)| x + glyph.width() as i32 <= start);
        self.letters[first..].iter().take_while(move |&&(x, _)| x < end).map(move |(x, glyph)| (x - travel, &**glyph))
    }
}
