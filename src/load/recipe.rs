//! What the user asked to see, and loading it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::document::{Document, TypedKey};
use super::folder::{Folder, PICTURE_LIMIT, TEXT_LIMIT};
use super::materials::Materials;
use super::{Assignment, Catalog, music, picture, show_file, unpack};
use crate::art::Typeface;
use crate::math::{Tempo, Time};
use crate::names::UnknownName;
use crate::show::Show;

/// What a show's file is called in its folder.
const SHOW_FILE: &str = "show.toml";
/// The top of a show file that plays the built-in tune.
const NO_PARTS: &str = "format = 1\nscore = 'rasterline.score'\n";

/// Which show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// The built-in demo.
    #[default]
    Main,
    /// The short built-in one, made to carry the user's title, text, picture and music.
    Intro,
    /// A show file.
    File(PathBuf),
}

/// A show or one effect, and the user's own things to put in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// The effects that it can use.
    pub catalog: Catalog,
    /// The show.
    pub source: Source,
    /// One effect alone instead.
    pub effect: Option<String>,
    /// Replaces the logo's words.
    pub title: Option<String>,
    /// A picture that replaces every logo.
    pub logo: Option<PathBuf>,
    /// A font for every logo and scroller.
    pub font: Option<PathBuf>,
    /// Replaces every scroll text.
    pub text: Option<String>,
    /// A file that holds that text instead.
    pub text_file: Option<PathBuf>,
    /// Replaces every picture.
    pub picture: Option<PathBuf>,
    /// Replaces the tune.
    pub music: Option<PathBuf>,
    /// Where in the song to start.
    pub music_at: Option<Time>,
    /// Replaces the song's tempo.
    pub tempo: Option<Tempo>,
    /// Replaces settings and options of its layers.
    pub assignments: Vec<Assignment>,
    /// The show will repeat, so it needs all of the song.
    pub looping: bool,
}

impl Recipe {
    /// Reads everything and builds the show. An unknown effect gives an [`UnknownName`].
    pub fn load(&self) -> Result<Show> {
        for (name, text) in [("title", &self.title), ("text", &self.text)] {
            ensure!(text.as_ref().is_none_or(|text| text.len() <= TEXT_LIMIT), "the {name} is over the limit of 1 MB");
        }
        let from_file = self.text_file.as_deref().map(|path| Folder::Current.read_text(path)).transpose()?;
        let with_text = Self { text: from_file.or_else(|| self.text.clone()), ..self.clone() };
        let (folder, name, text) = self.show_file()?;
        let (mut show, names) = with_text.read(&folder, name, text)?;
        let own_files = std::iter::once(name).chain(names.iter().map(PathBuf::as_path));
        let users_files = self.users_files().map(|(_, path)| path.to_owned());
        show.files = own_files.filter_map(|name| folder.path_of(name)).chain(users_files).chain(show.files).collect();
        Ok(show)
    }

    /// The files that the user has given, each with its option. A text has none.
    pub(super) fn users_files(&self) -> impl Iterator<Item = (Option<&'static str>, &Path)> {
        let files = [
            (None, &self.text_file),
            (Some("picture"), &self.picture),
            (Some("music"), &self.music),
            (Some("logo"), &self.logo),
            (Some("font"), &self.font),
        ];
        files.into_iter().filter_map(|(option, path)| Some((option, path.as_deref()?)))
    }

    /// The show's folder, and the name and text of its file.
    pub(super) fn show_file(&self) -> Result<(Folder, &Path, String)> {
        let (folder, name) = match (&self.effect, &self.source) {
            (Some(effect), _) => {
                UnknownName::choose("effect", effect, &self.catalog.entries())?;
                if self.catalog.is_own(effect) {
                    // A part of that name in `effects.toml` would have the options of a built-in effect.
                    return Ok((Folder::BuiltIn, SHOW_FILE.as_ref(), NO_PARTS.into()));
                }
                (Folder::BuiltIn, "effects.toml")
            }
            (None, Source::Main) => (Folder::BuiltIn, SHOW_FILE),
            (None, Source::Intro) => (Folder::BuiltIn, "intro.toml"),
            (None, Source::File(path)) if path.is_dir() => (Folder::Show(path.clone()), SHOW_FILE),
            (None, Source::File(path)) => {
                let (folder, name) = path.parent().zip(path.file_name()).context("a show file needs a name")?;
                ensure!(path.is_file() || !path.exists(), "cannot read {}: it is not a regular file", path.display());
                // The user has named this one, so it may be a link to anywhere.
                return Ok((Folder::Show(folder.into()), name.as_ref(), Folder::Current.read_text(path)?));
            }
        };
        let text = folder.read_text(name.as_ref())?;
        Ok((folder, name.as_ref(), text))
    }

    /// The show, and the names of the other files in its folder that it names.
    pub(super) fn read(&self, folder: &Folder, name: &Path, file: String) -> Result<(Show, BTreeSet<PathBuf>)> {
        let (label, mut text) = (folder.label(name), file.clone());
        if let Some(effect) = self.effect.as_deref().map(|name| toml::Value::from(name.to_ascii_lowercase())) {
            // This part plays if the file has none for the effect.
            text += &format!(
                "[[part]]\nname = {effect}\nbars = 8\nmusic = 'chessboard'\nlayer = [{{ effect = {effect} }}]"
            );
        }
        let document = Document::parse(&label, &text)?;
        let typed: Vec<_> = self.assignments.iter().map(TypedKey::new).collect();
        let mut materials = Materials::new(self, folder);
        let show = show_file::read(document.root()?, &typed, self.effect.as_deref(), &mut materials)?;
        let assignments: Vec<_> = typed.iter().map(|key| key.assignment.passed_on(key)).collect();
        if self.effect.is_some() && assignments != self.assignments {
            return Self { assignments, ..self.clone() }.read(folder, name, file);
        }
        typed.iter().try_for_each(|key| key.assignment.ensure_taken(key, &show))?;
        Ok((show, materials.names))
    }

    /// Takes in a file that was dropped, or named without an option. Pictures, music and fonts are known by their content. A
    /// show and a text are both plain text, so they go by their extension.
    pub fn take_file(&mut self, path: &Path) -> Result<()> {
        let has_extension = |wanted: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        let head = read_head(path);
        let content_is = |is_kind: fn(&[u8]) -> bool| head.as_deref().is_ok_and(is_kind);
        if content_is(picture::is_picture) {
            self.picture = Some(path.into());
        } else if content_is(music::is_music) {
            self.take_music(path);
        } else if content_is(Typeface::is_font) {
            self.font = Some(path.into());
        } else if has_extension("toml") || path.is_dir() {
            (self.source, self.effect) = (Source::File(path.into()), None);
            // They were meant for another show's layers.
            self.assignments.clear();
        } else if has_extension("txt") {
            (self.text, self.text_file) = (None, Some(path.into()));
        } else if has_extension("mp3") {
            // This one format may begin with anything, such as the middle of a radio stream.
            self.take_music(path);
        } else {
            head.with_context(|| format!("cannot read {}", path.display()))?;
            bail!(
                "cannot tell what {} is: it holds neither music, a font nor a {} picture, and its name ends neither in .toml, \
                 as a show's does, nor in .txt",
                path.display(),
                picture::FORMATS
            );
        }
        Ok(())
    }

    /// What was said about the last song does not hold for this one.
    fn take_music(&mut self, path: &Path) {
        (self.music, self.music_at, self.tempo) = (Some(path.into()), None, None);
    }

    /// Writes the show into a folder as `show.toml` and the files that it names. If any exists, nothing is written.
    pub fn unpack(&self, destination: &Path) -> Result<()> {
        let bare = Self { catalog: self.catalog.clone(), source: self.source.clone(), ..Self::default() };
        let (folder, name, text) = bare.show_file()?;
        let (_, names) = bare.read(&folder, name, text.clone())?;
        let mut files = vec![(Path::new(SHOW_FILE), text.into_bytes().into())];
        for name in &names {
            files.push((name, folder.read(name, PICTURE_LIMIT)?));
        }
        unpack::write(destination, files.iter().map(|(name, bytes): &(_, Cow<_>)| (*name, &**bytes)))
    }
}

/// Enough of a file to tell what it holds. A pipe could not be read a second time, so it is left alone.
fn read_head(path: &Path) -> Result<Vec<u8>> {
    ensure!(path.metadata()?.is_file(), "it is a pipe or a device; say what it holds with an option such as --picture");
    let mut head = Vec::new();
    File::open(path)?.take(music::HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok(head)
}
