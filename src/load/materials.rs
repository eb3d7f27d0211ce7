//! The titles, texts and pictures that layers ask for: the user's where given, else the show's own, each read once.

mod lettering;

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow};

use self::lettering::LogoKey;
use super::Recipe;
use super::document::{Table, Value};
use super::folder::{Folder, PICTURE_LIMIT, TEXT_LIMIT};
use super::lost_letters::LostLetters;
use super::picture;
use crate::art::{AmigaBrush, AmigaCard, AmigaPicture, Font, StPicture, Typeface, VicPicture};
use crate::effect::logo::Lettering;
use crate::fit::{Artwork, Motif};
use crate::machine::Coding;
use crate::sound::Score;

/// Each layer lays its text out for itself, so all of a show's texts together have a limit too.
const ALL_TEXT_LIMIT: usize = 4 * TEXT_LIMIT;
/// A user's text is only repeated up to this many bytes, which no scroller's usual time exceeds.
const REPEATED_BYTES: usize = 1000;
/// The registers that a picture gets when it has to make room for a logo or a scroller.
const COLORS_UNDER_LAYERS: usize = 22;

/// What a user can replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replacement {
    Title,
    Text,
    Picture,
    Logo,
    Font,
}

/// A file by where on disk it is, and its name.
type FileKey = (Option<PathBuf>, PathBuf);

/// A file that a layer is to use.
struct Wanted<'a> {
    folder: &'a Folder,
    name: PathBuf,
    /// Where the show names it, if it does.
    value: Option<Value<'a>>,
}

impl Wanted<'_> {
    fn key(&self) -> FileKey {
        (self.folder.path_of(&self.name), self.name.clone())
    }

    /// What `decode` makes of its bytes. A failure is introduced as `cannot` and the file's name.
    fn read<T>(&self, limit: usize, cannot: &str, decode: impl FnOnce(Cow<'static, [u8]>) -> Result<T>) -> Result<T> {
        let decode = |bytes| decode(bytes).with_context(|| format!("{cannot} {}", self.folder.label(&self.name)));
        self.folder.read(&self.name, limit).and_then(decode).map_err(|error| match self.value {
            Some(value) => value.error(error),
            None => error,
        })
    }
}

/// A decoded picture and the forms that have been made of it.
struct Fitted {
    source: Artwork,
    /// By the most colors that it was allowed.
    amiga: HashMap<usize, Arc<AmigaPicture>>,
    /// By the same, and its rows.
    cards: HashMap<(usize, usize), Option<AmigaCard>>,
    atari_st: Option<Arc<StPicture>>,
    vic20: Option<Arc<VicPicture>>,
}

/// Everything that has been read for one show.
pub struct Materials<'a> {
    pub recipe: &'a Recipe,
    folder: &'a Folder,
    /// The show's own title, which a layer's replaces in turn.
    pub title: &'a str,
    /// How many times a user's text is repeated, to fill a scroller's time.
    pub repeats: usize,
    /// Set when a layer has been given a hold-and-modify picture, which anything drawn over it would smear.
    pub gave_smearable: bool,
    /// Whether the layer that is being read has to do without such a picture.
    pub is_covered: bool,
    /// The show's own font, which a layer's replaces in turn.
    font: Option<Value<'a>>,
    typefaces: HashMap<FileKey, Rc<Typeface>>,
    letterings: HashMap<LogoKey, Arc<Lettering>>,
    motifs: HashMap<FileKey, Motif>,
    /// What has been made of those, for a number of rows.
    brushes: HashMap<(FileKey, Option<u32>), Arc<AmigaBrush>>,
    pictures: HashMap<FileKey, Fitted>,
    /// The show's files, relative to its folder.
    pub names: BTreeSet<PathBuf>,
    /// The files that `--set` names.
    pub typed_files: Vec<PathBuf>,
    /// Warnings about the show file.
    doubts: Vec<String>,
    text_bytes: usize,
    used: BTreeSet<Replacement>,
    lost_letters: LostLetters,
}

impl<'a> Materials<'a> {
    pub fn new(recipe: &'a Recipe, folder: &'a Folder) -> Self {
        let (letterings, pictures, names, doubts, used, lost_letters) = Default::default();
        Self {
            recipe,
            folder,
            title: "",
            repeats: 1,
            gave_smearable: false,
            is_covered: false,
            font: None,
            typefaces: HashMap::new(),
            letterings,
            motifs: HashMap::new(),
            brushes: HashMap::new(),
            pictures,
            names,
            typed_files: Vec::new(),
            doubts,
            text_bytes: 0,
            used,
            lost_letters,
        }
    }

    /// The file that a value names. Both slashes separate folders, so that a show made on Windows plays elsewhere.
    pub fn file_name(&mut self, value: Value) -> Result<PathBuf> {
        if value.is_typed() {
            self.typed_files.push(value.text()?.into());
            return Ok(value.text()?.into());
        }
        let name = PathBuf::from(value.text()?.replace('\\', "/"));
        self.names.insert(name.clone());
        Ok(name)
    }

    /// The folder in which that name is looked up.
    fn folder_of(&self, value: Value) -> &'a Folder {
        if value.is_typed() { &Folder::Current } else { self.folder }
    }

    pub fn score(&mut self, value: Value) -> Result<Score> {
        let name = self.file_name(value)?;
        let text = self.folder.read_text(&name).map_err(|error| value.error(error))?;
        Score::parse(&text).map_err(|error| anyhow!("{}, {error}", self.folder.label(&name)))
    }

    /// Where the song is that a value names. It is read from there, since only some of it may be needed.
    pub fn song_path(&mut self, value: Value) -> Result<PathBuf> {
        let name = self.file_name(value)?;
        let path = self.folder.locate(&name).map_err(|error| value.error(error))?;
        path.ok_or_else(|| value.error("no song is built in"))
    }

    /// What the user has `given`, unless the layer is to keep its own.
    fn users<T>(&mut self, layer: &mut Table, which: Replacement, given: Option<T>) -> Result<Option<T>> {
        if layer.read("keep", Value::flag)? == Some(true) {
            return Ok(None);
        }
        self.used.insert(which);
        Ok(given)
    }

    /// The title of a layer, which may have its own under `words`.
    fn title(&mut self, layer: &mut Table) -> Result<String> {
        let own = layer.read("words", Value::text)?.unwrap_or(self.title);
        let users = self.users(layer, Replacement::Title, self.recipe.title.as_deref())?;
        let title = users.unwrap_or(own).to_owned();
        self.count_text(&title, layer, users.map(|_| "title"))?;
        Ok(title)
    }

    /// That title in a font's own letters, for a line that has room for `most` of them.
    pub fn title_line(&mut self, layer: &mut Table, font: &Font, most: usize) -> Result<String> {
        let title = self.title(layer)?;
        // What is never seen is not worth a warning.
        if layer.get("title").is_some_and(|shown| shown.whole_number(0..=0).is_ok()) {
            return Ok(font.spell(&title));
        }
        let line = self.spell(&title, font);
        if line.chars().count() > most {
            self.doubt(format!("a title in small letters has room for {most} characters, so the rest is left out"));
        }
        Ok(line)
    }

    /// The text that a layer will show, as it is written.
    fn written_text(&mut self, layer: &mut Table) -> Result<String> {
        let (file, inline) = (layer.get("text_file"), layer.get("text"));
        // Even if the user's text takes its place, the file is a part of the show, which no export may replace.
        let file = file.map(|value| self.file_name(value).map(|name| (value, name))).transpose()?;
        let users = self.users(layer, Replacement::Text, self.recipe.text.as_deref())?;
        let text = match (users, file, inline) {
            (_, Some(_), Some(inline)) => return Err(inline.error("a layer takes `text` or `text_file`, not both")),
            (Some(text), ..) => vec![text.trim(); self.repeats].join("\n*\n"),
            (None, Some((value, name)), None) => {
                self.folder_of(value).read_text(&name).map_err(|error| value.error(error))?
            }
            (None, None, inline) => inline.map_or(Ok(""), Value::text)?.to_owned(),
        };
        self.count_text(&text, layer, users.map(|_| "text"))?;
        Ok(text)
    }

    /// Holds the layers' words to their limit. `users` is what to call them if they are the user's.
    fn count_text(&mut self, text: &str, layer: &Table, users: Option<&str>) -> Result<()> {
        const OVER: &str = "the titles and texts of all layers together are over the limit of 4 MB";
        self.text_bytes += text.len();
        match users {
            _ if self.text_bytes <= ALL_TEXT_LIMIT => Ok(()),
            Some(kind) => Err(anyhow!("your {kind} is too long: with a copy in each layer, {OVER}")),
            None => Err(layer.error(OVER)),
        }
    }

    /// The error for a show that has grown too long by this part. A long text of the user's is the likely cause.
    pub fn too_long(&self, part: &Table, name: &str) -> Error {
        const PAST: &str = "the show past the limit of two hours";
        match &self.recipe.text {
            Some(text) if text.len() > REPEATED_BYTES && self.used.contains(&Replacement::Text) => {
                anyhow!("your text is too long: scrolling its {} characters takes {PAST}", text.chars().count())
            }
            _ => part.error(format_args!("`{name}` and its text take {PAST}")),
        }
    }

    /// Adds a warning, once.
    pub fn doubt(&mut self, warning: String) {
        if !self.doubts.contains(&warning) {
            self.doubts.push(warning);
        }
    }

    /// How often the user's text may be repeated.
    pub fn most_repeats(&self) -> i32 {
        let text = self.recipe.text.as_deref().unwrap_or_default().trim();
        REPEATED_BYTES.checked_div(text.len()).unwrap_or(0) as i32
    }

    /// A text in a font's own letters.
    pub fn spell(&mut self, text: &str, font: &Font) -> String {
        let mut spelling = font.spelling(text);
        let spelled = std::mem::take(&mut spelling.text);
        self.lost_letters.note(spelling);
        spelled
    }

    pub fn amiga_picture(&mut self, layer: &mut Table, colors: usize) -> Result<Arc<AmigaPicture>> {
        let colors = if self.is_covered { colors.min(COLORS_UNDER_LAYERS) } else { colors };
        let Fitted { source, amiga, .. } = self.picture(layer, "pictures/sea.iff")?;
        let picture = amiga.entry(colors).or_insert_with(|| source.for_amiga(colors).into()).clone();
        self.gave_smearable |= picture.coding == Coding::HoldAndModify;
        Ok(picture)
    }

    /// A layer's picture in a frame of so many rows, unless it is made for the whole screen and is to have it.
    pub fn amiga_card(&mut self, layer: &mut Table, colors: usize, rows: usize) -> Result<Option<AmigaCard>> {
        let Fitted { source, cards, .. } = self.picture(layer, "pictures/sea.iff")?;
        Ok(cards.entry((colors, rows)).or_insert_with(|| source.for_amiga_card(colors, rows)).clone())
    }

    pub fn st_picture(&mut self, layer: &mut Table) -> Result<Arc<StPicture>> {
        let Fitted { source, atari_st, .. } = self.picture(layer, "pictures/sea.iff")?;
        Ok(atari_st.get_or_insert_with(|| source.for_atari_st().into()).clone())
    }

    pub fn vic_picture(&mut self, layer: &mut Table) -> Result<Arc<VicPicture>> {
        let Fitted { source, vic20, .. } = self.picture(layer, "pictures/sea-vic.png")?;
        Ok(vic20.get_or_insert_with(|| source.for_vic20().into()).clone())
    }

    /// The user's picture, else the one that the layer names, else the `usual` built-in one.
    fn picture(&mut self, layer: &mut Table, usual: &str) -> Result<&mut Fitted> {
        let named = layer.get("picture");
        let wanted = self.wanted(layer, named, Replacement::Picture, self.recipe.picture.as_deref())?;
        let wanted = wanted.unwrap_or(Wanted { folder: &Folder::BuiltIn, name: usual.into(), value: None });
        let entry = match self.pictures.entry(wanted.key()) {
            Entry::Occupied(entry) => return Ok(entry.into_mut()),
            Entry::Vacant(entry) => entry,
        };
        let source = wanted.read(PICTURE_LIMIT, "cannot show", |bytes| picture::decode(&bytes))?;
        Ok(entry.insert(Fitted { source, amiga: HashMap::new(), cards: HashMap::new(), atari_st: None, vic20: None }))
    }

    /// The file that the user has `given`, else the one that is `named` in the show.
    fn wanted<'v>(
        &mut self,
        layer: &mut Table,
        named: Option<Value<'v>>,
        which: Replacement,
        given: Option<&Path>,
    ) -> Result<Option<Wanted<'v>>>
    where
        'a: 'v,
    {
        let own = named
            .map(|value| {
                anyhow::Ok(Wanted { folder: self.folder_of(value), name: self.file_name(value)?, value: named })
            })
            .transpose()?;
        let users = self.users(layer, which, given)?;
        Ok(users.map(|path| Wanted { folder: &Folder::Current, name: path.into(), value: None }).or(own))
    }

    pub fn warnings(&self) -> Vec<String> {
        let given = [
            (Replacement::Title, self.recipe.title.is_some(), "title"),
            (Replacement::Text, self.recipe.text.is_some(), "text"),
            (Replacement::Picture, self.recipe.picture.is_some(), "picture"),
            (Replacement::Logo, self.recipe.logo.is_some(), "logo"),
            (Replacement::Font, self.recipe.font.is_some(), "font"),
        ];
        let unused = given.into_iter().filter(|(which, is_given, _)| *is_given && !self.used.contains(which));
        let mut warnings: Vec<_> =
            unused.map(|(.., name)| format!("nothing here shows a {name}, so yours is not used")).collect();
        warnings.extend(self.doubts.iter().cloned());
        warnings.extend(self.lost_letters.warning());
        warnings
    }
}
