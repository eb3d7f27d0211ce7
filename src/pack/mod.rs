//! A show inside a copy of the program, which then plays it on a double-click.
//!
//! A packed program counts as the folder of its files: `invite/tune.mod` is the song inside the program `invite`. So
//! all that loads a show can go on naming files by their paths.

mod parcel;
mod program;

use std::env::current_exe;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

pub use self::parcel::{PackedFile, Parcel};
pub use self::program::{make_runnable, write};

/// The running program's path, and what has been packed into it.
static ABOARD: OnceLock<(PathBuf, Parcel)> = OnceLock::new();

/// The running program's path and its parcel, if it has one. From then on, [`file_at`] finds its files.
pub fn open() -> Result<Option<&'static (PathBuf, Parcel)>> {
    let Some(seal) = program::Seal::own() else { return Ok(None) };
    let path = current_exe().context("cannot find this program's file, which holds its show")?;
    let parcel = Parcel::decode(seal.read(&path)?).context(program::DAMAGED)?;
    Ok(Some(ABOARD.get_or_init(|| (path, parcel))))
}

/// The packed file that a path means, if it leads into the running program.
pub fn file_at(path: &Path) -> Option<&'static [u8]> {
    let (program, parcel) = ABOARD.get()?;
    parcel.files.iter().find(|file| program.join(&file.name) == path).map(|file| &*file.bytes)
}
