//! Writes a show's files into a folder: all of them or none, over nothing, and nowhere else.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};

/// Each file has a name relative to the destination, and its bytes.
pub fn write<'a>(destination: &Path, mut files: impl Iterator<Item = (&'a Path, &'a [u8])> + Clone) -> Result<()> {
    files.clone().try_for_each(|(name, _)| check_place(destination, name))?;
    let mut begun = Vec::new();
    let written = files.try_for_each(|(name, bytes)| {
        let path = destination.join(name);
        let mut write = || -> io::Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(destination))?;
            let mut file = File::create_new(&path)?;
            begun.push(path.clone());
            file.write_all(bytes)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    });
    // Half a show would only stand in the way of the next try.
    written.inspect_err(|_| begun.into_iter().for_each(|path| drop(fs::remove_file(path))))
}

fn check_place(destination: &Path, name: &Path) -> Result<()> {
    let mut path = destination.to_owned();
    for step in name.components().filter(|step| *step != Component::CurDir) {
        ensure!(
            matches!(step, Component::Normal(_)),
            "{} would land outside {}",
            name.display(),
            destination.display()
        );
        path.push(step);
        ensure!(
            !path.is_symlink(),
            "{} already exists as a link, so nothing was unpacked; name a new folder",
            path.display()
        );
    }
    if path.exists() {
        bail!("{} already exists, so nothing was unpacked; name a new folder", path.display());
    }
    Ok(())
}
