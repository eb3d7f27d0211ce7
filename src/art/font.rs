use std::sync::Arc;

use super::spelling::Spelling;
use super::{Bitmap, sheet};

/// Glyphs of one height, whose pixels are inks: 0 is empty, and each font says what the others mean.
#[derive(Clone, Debug)]
pub struct Font {
    height: usize,
    glyphs: Vec<Arc<Bitmap>>,
    /// For each code point up to the font's last, its place in `glyphs`.
    places: Vec<Option<u16>>,
}

impl Font {
    /// The font of these glyphs, which come in the order of their characters.
    pub(super) fn new(height: usize, glyphs: impl Iterator<Item = (char, impl Into<Arc<Bitmap>>)>) -> Self {
        let mut font = Self { height, glyphs: Vec::new(), places: Vec::new() };
        for (place, (character, glyph)) in (0..).zip(glyphs) {
            font.places.resize(character as usize, None);
            font.places.push(Some(place));
            font.glyphs.push(glyph.into());
        }
        font
    }

    /// Reads a glyph sheet, and lets `finish` add spacing and shading to each bare shape.
    pub(super) fn from_sheet(sheet: &str, height: usize, finish: impl Fn(&Bitmap) -> Bitmap) -> Self {
        Self::new(height, sheet::shapes(sheet, height).iter().map(|(&character, shape)| (character, finish(shape))))
    }

    /// The rows in every glyph, with the room for accents and descenders.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The character's picture. Its width is its advance: the spacing is part of it.
    pub fn glyph(&self, character: char) -> Option<&Bitmap> {
        self.shared(character).map(|glyph| &**glyph)
    }

    /// The pictures of a spelled text's characters, to keep.
    pub fn glyphs(&self, spelled: &str) -> impl Iterator<Item = Arc<Bitmap>> {
        spelled.chars().filter_map(|character| self.shared(character).cloned())
    }

    fn shared(&self, character: char) -> Option<&Arc<Bitmap>> {
        self.places.get(character as usize)?.map(|place| &self.glyphs[usize::from(place)])
    }

    /// The text in only this font's characters and `\n`. What has no glyph becomes its capital or its nearest plain
    /// letters, or else is dropped.
    pub fn spell(&self, text: &str) -> String {
        self.spelling(text).text
    }

    /// The same, with what was lost on the way.
    pub fn spelling(&self, text: &str) -> Spelling {
        Spelling::new(text, |character| self.glyph(character).is_some())
    }
}
