//! A user's TrueType or OpenType font. The skrifa crate reads its outlines, and we fit them to the machines' pixels.

mod cut;
mod letter;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use skrifa::instance::{Location, Size};
use skrifa::outline::DrawSettings;
use skrifa::{FontRef, MetadataProvider};
use unicode_normalization::char::is_combining_mark;

pub use self::cut::Cut;
pub(super) use self::letter::{CAPITAL, Letter, inked};
use self::letter::{EM, Pen};
use super::{Bitmap, Font, Spelling, outline};

/// The most different characters in one text. Japanese newspapers get by with 3,000.
const MOST_CHARACTERS: usize = 10_000;
/// A variable font is set in this weight, since thin strokes are lost on so few pixels.
const BOLD: f32 = 700.0;

/// A font file, and what has been made of it so far. Where it lacks a letter, the logo alphabet stands in.
pub struct Typeface {
    bytes: Cow<'static, [u8]>,
    weight: Location,
    /// The height of its capitals, of which [`EM`] would be its full size.
    capital: i32,
    has: RefCell<HashMap<char, bool>>,
    glyphs: RefCell<HashMap<(Cut, char), Arc<Bitmap>>>,
}

impl Typeface {
    /// Whether a file that starts with these bytes is a font, even if not one that can be read.
    pub fn is_font(head: &[u8]) -> bool {
        // After its tag, each kind goes on with a small number or another tag. A text has no zero there.
        let tags: [&[u8]; 6] = [b"\0\x01\0\0\0", b"OTTO\0", b"true\0", b"ttcf\0", b"wOFF", b"wOF2"];
        tags.into_iter().any(|tag| head.starts_with(tag))
    }

    /// Reads a font, or the first of a collection.
    pub fn new(bytes: Cow<'static, [u8]>) -> Result<Self> {
        if bytes.starts_with(b"wOF") {
            bail!("WOFF fonts are packed for the web; use the .ttf or .otf file of the same font");
        }
        let font = FontRef::from_index(&bytes, 0).ok().context("this is not a TrueType or OpenType font")?;
        let is_whole = font
            .table_directory()
            .table_records()
            .iter()
            .all(|table| u64::from(table.offset()) + u64::from(table.length()) <= bytes.len() as u64);
        ensure!(is_whole, "the font is cut short: its end is missing");
        ensure!(font.outline_glyphs().format().is_some(), "the font has no outlines, as with bitmaps and color emoji");
        ensure!(font.charmap().has_map(), "the font does not say which Unicode letters its shapes are");

        let weight = font.axes().location([("wght", BOLD)]);
        let mut typeface =
            Self { bytes, weight, capital: EM * 7 / 10, has: RefCell::default(), glyphs: RefCell::default() };
        // What a font says of its capitals is often wrong, so one is measured.
        if let Some(letter) = "HНΗ".chars().find_map(|capital| typeface.own_letter(capital)) {
            typeface.capital = (typeface.capital * (CAPITAL - letter.min.y) / CAPITAL).clamp(EM / 4, 2 * EM);
        }
        Ok(typeface)
    }

    /// The text in the letters that this font or its stand-in has.
    pub fn spelling(&self, text: &str) -> Spelling {
        Spelling::new(text, |character| self.has(character) || outline::alphabet().contains_key(&character))
    }

    /// The characters of a spelled text for which the stand-in is needed.
    pub fn lacks(&self, spelled: &str) -> BTreeSet<char> {
        spelled.chars().filter(|&character| !character.is_whitespace() && !self.has(character)).collect()
    }

    /// A scroller's font, with just the glyphs of a spelled text.
    pub fn font(&self, cut: Cut, spelled: &str) -> Result<Font> {
        let characters: BTreeSet<_> = spelled.chars().filter(|&character| character != '\n').chain([' ']).collect();
        ensure!(
            characters.len() <= MOST_CHARACTERS,
            "a text in your own font can have {MOST_CHARACTERS} different characters, and this has {}",
            characters.len()
        );
        let mut glyphs = self.glyphs.borrow_mut();
        let glyph = |character| {
            let glyph = glyphs.entry((cut, character)).or_insert_with(|| cut.glyph(&self.letter(character)).into());
            (character, Arc::clone(glyph))
        };
        Ok(Font::new(cut.rows(), characters.into_iter().map(glyph)))
    }

    /// The outline of a character of a spelled text.
    pub(super) fn letter(&self, character: char) -> Letter {
        self.own_letter(character).unwrap_or_else(|| Letter::built_in(character))
    }

    fn has(&self, character: char) -> bool {
        *self.has.borrow_mut().entry(character).or_insert_with(|| self.own_letter(character).is_some())
    }

    fn own_letter(&self, character: char) -> Option<Letter> {
        if character.is_control() || is_combining_mark(character) || needs_shaping(character) {
            return None;
        }
        let font = FontRef::from_index(&self.bytes, 0).ok()?;
        let glyph = font.charmap().map(character).filter(|glyph| glyph.to_u32() != 0)?;
        let (size, mut pen) = (Size::new(EM as f32), Pen::new(self.capital));
        font.outline_glyphs().get(glyph)?.draw(DrawSettings::unhinted(size, &self.weight), &mut pen).ok()?;
        pen.finish(character, font.glyph_metrics(size, &self.weight).advance_width(glyph)?)
    }
}

/// Whether a character's script joins or reorders its letters, or runs from right to left, as Hebrew, Arabic and those
/// of India and Southeast Asia do. Set one by one from the left, they would be nonsense.
pub fn needs_shaping(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{109f}' | '\u{1780}'..='\u{18af}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}
