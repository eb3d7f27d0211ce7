//! Writing a file so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;
use tempfile::TempPath;

/// How the names of unfinished files begin.
pub(super) const TEMPORARY_PREFIX: &str = ".rasterline-";

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Leave it, and fail.
    Keep,
    /// Replace it, once the new one is complete.
    Replace,
}

/// A file under a temporary name beside its destination. Unless it is committed, dropping it removes it.
#[derive(Debug)]
pub struct Draft {
    file: File,
    /// None for a named pipe or a device, which has no contents to lose and is written directly.
    temporary: Option<TempPath>,
    destination: PathBuf,
    existing: Existing,
    /// The bytes that have been written, since a pipe cannot be asked.
    written: u64,
}

impl Draft {
    /// Starts a file, and fails now rather than after the work if it could not be put in place.
    pub fn create(destination: &Path, existing: Existing) -> Result<Self> {
        let cannot = || format!("cannot write {}", destination.display());
        let old = fs::metadata(destination).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let file = File::options().write(true).open(destination).with_context(cannot)?;
            return Ok(Self::direct(file, destination));
        }
        if existing == Existing::Keep && destination.symlink_metadata().is_ok() {
            bail!(AlreadyThere(destination.into()));
        }
        // Through a link, it is the file that is replaced and not the link.
        let linked = destination.is_symlink().then(|| destination.canonicalize().ok()).flatten();
        let destination = linked.unwrap_or_else(|| destination.into());
        // Opened like any new file, it gets the usual permissions and not a temporary file's private ones.
        let mut names = tempfile::Builder::new();
        let created = names.prefix(TEMPORARY_PREFIX).make_in(folder_of(&destination), |path| File::create_new(path));
        let (file, temporary) = created.with_context(cannot)?.into_parts();
        Ok(Self { file, temporary: Some(temporary), destination, existing, written: 0 })
    }

    /// Writes straight into a pipe or a device that is open.
    pub fn direct(file: File, name: &Path) -> Self {
        Self { file, temporary: None, destination: name.into(), existing: Existing::Keep, written: 0 }
    }

    /// Where it is now, for another program to write, unless it is a pipe or a device.
    pub(super) fn temporary_path(&self) -> Option<&Path> {
        self.temporary.as_deref()
    }

    /// Where it goes.
    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Gives the file its real name, and returns its size.
    pub fn commit(self) -> Result<ByteSize> {
        let Self { file, temporary, destination, existing, written } = self;
        let Some(temporary) = temporary else { return Ok(ByteSize(written)) };
        let cannot = || format!("cannot write {}", destination.display());
        if let Ok(old) = fs::metadata(&destination) {
            // Some file systems have no permissions to carry over.
            file.set_permissions(old.permissions()).ok();
        }
        // A full disk may only be reported now.
        file.sync_all().with_context(cannot)?;
        let size = ByteSize(file.metadata().with_context(cannot)?.len());
        drop(file);
        let renamed = match existing {
            Existing::Keep => temporary.persist_noclobber(&destination),
            Existing::Replace => temporary.persist(&destination),
        };
        match renamed.map_err(|failure| failure.error) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => bail!(AlreadyThere(destination)),
            result => result.map(|()| size).with_context(cannot),
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|&count| self.written += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The file exists and was kept.
#[derive(Debug, thiserror::Error)]
#[error("{0} already exists, and was left as it is")]
pub struct AlreadyThere(PathBuf);

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
