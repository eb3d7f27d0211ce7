//! Where a show's files come from: the program itself, or a folder on disk.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The most bytes in a text, a show file or a score.
pub const TEXT_LIMIT: usize = 1 << 20;
/// Enough for the largest picture that is accepted, stored without compression.
pub const PICTURE_LIMIT: usize = 1 << 30;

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
    "texts/chessboard.txt",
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
    /// A folder on disk.
    Disk(PathBuf),
}

/// The folder that the user's own paths start from.
pub static CURRENT: Folder = Folder::Disk(PathBuf::new());

impl Folder {
    /// Where a file is on disk, if it is.
    pub fn path_of(&self, name: &Path) -> Option<PathBuf> {
        if let Self::Disk(folder) = self { Some(folder.join(name)) } else { None }
    }

    /// A file's bytes, if there are no more than `limit`.
    pub fn read(&self, name: &Path, limit: usize) -> Result<Cow<'static, [u8]>> {
        let Some(path) = self.path_of(name) else {
            let found = BUILT_IN.iter().find(|(known, _)| Path::new(known) == name);
            return found
                .map(|&(_, bytes)| bytes.into())
                .with_context(|| format!("{} is not built in", name.display()));
        };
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
        read().with_context(|| format!("cannot read {}", path.display()))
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
}
