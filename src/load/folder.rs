//! Where files come from: the program itself, a show's folder, or wherever the user says.
//!
//! A show may have come from anybody, so it gets only the regular files inside its own folder. Otherwise it could
//! scroll a private file into a video, or wait forever on a pipe.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::pack;

/// The most bytes in a text, a show file or a score.
pub const TEXT_LIMIT: usize = 1 << 20;
/// Enough for the largest picture that is accepted, stored without compression.
pub const PICTURE_LIMIT: usize = 1 << 30;
/// Enough for a collection with every weight of a Chinese font.
pub const FONT_LIMIT: usize = 256 << 20;

macro_rules! embed {
    ($($name:literal),+ $(,)?) => {
        [$(($name, include_bytes!(concat!("../../assets/", $name)).as_slice())),+]
    };
}

const BUILT_IN: &[(&str, &[u8])] = &embed![
    "show.toml",
    "intro.toml",
    "effects.toml",
    "rasterline.score",
    "pictures/sea.iff",
    "pictures/sea-vic.png",
    "pictures/ball-vic.png",
    "texts/plasma.txt",
    "texts/dycp.txt",
    "texts/scroller.txt",
    "texts/intro.txt",
];

/// A place that files are named relative to.
#[derive(Clone, Debug)]
pub enum Folder {
    /// The assets in the program.
    BuiltIn,
    /// A show's folder on disk, which no name or link may lead out of.
    Show(PathBuf),
    /// The working folder, for the files that the user names. They may be anywhere.
    Current,
}

impl Folder {
    /// Where a file is on disk, if it is.
    pub fn path_of(&self, name: &Path) -> Option<PathBuf> {
        match self {
            Self::BuiltIn => None,
            Self::Show(folder) => Some(folder.join(name)),
            Self::Current => Some(name.into()),
        }
    }

    /// The path at which to open a file, unless it is built in. It is an error if this folder does not allow the file.
    pub fn locate(&self, name: &Path) -> Result<Option<PathBuf>> {
        match self {
            Self::Show(folder) if pack::file_at(&folder.join(name)).is_none() => {
                confined(folder, name).map(Some).with_context(|| self.cannot_read(name))
            }
            _ => Ok(self.path_of(name)),
        }
    }

    /// A file's bytes, if there are no more than `limit`.
    pub fn read(&self, name: &Path, limit: usize) -> Result<Cow<'static, [u8]>> {
        let Some(path) = self.locate(name)? else {
            let found = BUILT_IN.iter().find(|(known, _)| Path::new(known) == name);
            return found
                .map(|&(_, bytes)| bytes.into())
                .with_context(|| format!("{} is not built in", name.display()));
        };
        if let Some(packed) = pack::file_at(&path) {
            return Ok(packed.into());
        }
        let read = || {
            let too_large = || format!("it is over the limit of {} MB", limit >> 20);
            let file = File::open(&path)?;
            ensure!(file.metadata()?.len() <= limit as u64, too_large());
            // A pipe has no length to ask for.
            let mut bytes = Vec::new();
            file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() <= limit, too_large());
            Ok(bytes.into())
        };
        read().with_context(|| self.cannot_read(name))
    }

    /// A file's text: UTF-8, or whatever its byte order mark says.
    pub fn read_text(&self, name: &Path) -> Result<String> {
        let bytes = self.read(name, TEXT_LIMIT)?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        let line = || text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
        ensure!(!is_damaged, "{}, line {}: this is not UTF-8 text; save it as UTF-8", self.label(name), line());
        Ok(text.into_owned())
    }

    /// What to call a file in a message.
    pub fn label(&self, name: &Path) -> String {
        self.path_of(name).as_deref().unwrap_or(name).display().to_string()
    }

    fn cannot_read(&self, name: &Path) -> String {
        format!("cannot read {}", self.label(name))
    }
}

/// The true path of a file, with all links resolved, if it is a regular file inside the folder.
fn confined(folder: &Path, name: &Path) -> Result<PathBuf> {
    const OUTSIDE: &str = "a show reads only the files in its own folder, and this name or a link leads out of it; \
        copy the file into that folder, and name the copy";
    let folder = std::path::absolute(Path::new(".").join(folder))?;
    let (path, true_folder) = (folder.join(name), folder.canonicalize()?);
    // Merely to look up a path on another computer would make Windows log in there.
    ensure!(path.starts_with(&folder) || path.starts_with(&true_folder), OUTSIDE);
    let path = path.canonicalize()?;
    ensure!(path.starts_with(&true_folder), OUTSIDE);
    ensure!(path.is_file(), "a show reads only regular files; copy what this holds into one in the show's folder");
    Ok(path)
}
