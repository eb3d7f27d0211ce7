//! Logos and scroll texts, in the user's picture or font where there is one.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::{FileKey, Materials, Replacement};
use crate::art::logo::{self, Spacing};
use crate::art::{AmigaBrush, Cut, Font, Spelling, Typeface, needs_shaping};
use crate::effect::logo::Lettering;
use crate::load::document::{Table, Value};
use crate::load::folder::{FONT_LIMIT, PICTURE_LIMIT};
use crate::load::picture;

/// All that decides how a title is set: its words, font, spacing and rows.
pub(super) type LogoKey = (String, Option<FileKey>, Spacing, Option<u32>);

impl<'a> Materials<'a> {
    /// Takes note of the show's font. Even if no layer comes to use it, it is one of the show's files.
    pub fn name_font(&mut self, value: Value<'a>) -> Result<()> {
        self.font = Some(value);
        self.file_name(value).map(drop)
    }

    /// The picture that is a layer's logo, if one is. The user's title replaces the show's picture as it does its words.
    pub fn brush(&mut self, layer: &mut Table, rows: Option<u32>) -> Result<Option<Arc<AmigaBrush>>> {
        let named = layer.get("picture");
        let Some(wanted) = self.wanted(layer, named, Replacement::Logo, self.recipe.logo.as_deref())? else {
            return Ok(None);
        };
        if wanted.value.is_some() && self.users(layer, Replacement::Title, self.recipe.title.as_ref())?.is_some() {
            return Ok(None);
        }
        // Words and font are no mistake beside a picture, and the font remains one of the show's files.
        layer.read("words", Value::text)?;
        layer.read("font", |font| self.file_name(font))?;
        let motif = match self.motifs.entry(wanted.key()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry
                .insert(wanted.read(PICTURE_LIMIT, "cannot make a logo of", |bytes| picture::decode_motif(&bytes))?),
        };
        Ok(Some(self.brushes.entry((wanted.key(), rows)).or_insert_with(|| motif.for_amiga(rows).into()).clone()))
    }

    /// A layer's title, set as a logo.
    pub fn lettering(&mut self, layer: &mut Table, spacing: Spacing, rows: Option<u32>) -> Result<Arc<Lettering>> {
        let title = self.title(layer)?;
        let (file, typeface) = self.typeface(layer)?.unzip();
        let spelling =
            typeface.as_ref().map_or_else(|| logo::spelling(&title), |typeface| self.spell_in(typeface, &title));
        if logo::is_cut(&spelling) {
            self.doubt(format!("a logo has room for {} characters, so the title is cut short", logo::MOST_CHARACTERS));
        }
        self.lost_letters.note_all(spelling);
        let set = |(title, ..): &LogoKey| Lettering::new(title, typeface.as_deref(), spacing, rows).into();
        Ok(self.letterings.entry((title, file, spacing, rows)).or_insert_with_key(set).clone())
    }

    /// A scroller's font and text. The font is the user's in that `cut`, or else the `usual` one.
    pub fn text(&mut self, layer: &mut Table, cut: Cut, usual: &'static Font) -> Result<(Cow<'static, Font>, String)> {
        let text = self.written_text(layer)?;
        let Some((_, typeface)) = self.typeface(layer)? else {
            self.lost_letters.note(usual.spelling(&text));
            return Ok((Cow::Borrowed(usual), text));
        };
        let mut spelling = self.spell_in(&typeface, &text);
        let spelled = std::mem::take(&mut spelling.text);
        self.lost_letters.note(spelling);
        Ok((Cow::Owned(typeface.font(cut, &spelled)?), spelled))
    }

    fn spell_in(&mut self, typeface: &Typeface, text: &str) -> Spelling {
        if text.contains(needs_shaping) {
            self.doubt("scripts that join their letters or run from right to left cannot be set in any font; for such a name, give a picture with --logo".into());
        }
        let spelling = typeface.spelling(text);
        self.lost_letters.borrowed.extend(typeface.lacks(&spelling.text));
        spelling
    }

    /// The user's font, else the layer's, else the show's.
    fn typeface(&mut self, layer: &mut Table) -> Result<Option<(FileKey, Rc<Typeface>)>> {
        let named = layer.get("font").or(self.font);
        let Some(wanted) = self.wanted(layer, named, Replacement::Font, self.recipe.font.as_deref())? else {
            return Ok(None);
        };
        let typeface = match self.typefaces.entry(wanted.key()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(wanted.read(FONT_LIMIT, "cannot use the font", Typeface::new)?.into()),
        };
        Ok(Some((wanted.key(), Rc::clone(typeface))))
    }
}
