//! Gathers the files that a show needs, for a program to carry.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::folder::Folder;
use super::{Recipe, Source};
use crate::pack::PackedFile;

/// The most bytes in all files together. A packed program holds them in memory.
const LIMIT: usize = 1 << 30;

impl Recipe {
    /// The show file and those that it names, under their own names, and then the user's. Those include
    /// the ones that settings name, each with what stands before it on the command line.
    pub(crate) fn packed_files(&self, of_settings: &[(String, PathBuf)]) -> Result<Vec<PackedFile>> {
        let mut files = Files::default();
        if let Source::File(path) = &self.source {
            let (folder, name, text) = self.show_file()?;
            let path = if path.is_dir() { &path.join(name) } else { path };
            files.add(Some("--show=".into()), name, &Folder::Current, path)?;
            let (_, names) = self.read(&folder, name, text)?;
            // One that the user's has replaced may be gone.
            for name in names.iter().filter(|name| folder.path_of(name).is_some_and(|path| path.exists())) {
                files.add(None, name, &folder, name)?;
            }
        }
        let of_options = self.users_files().map(|(option, path)| match option {
            Some(option) => (format!("--{option}="), format!("your-{option}"), path),
            None => (String::new(), "your-text".into(), path),
        });
        let of_settings = (1..)
            .zip(of_settings)
            .map(|(number, (prefix, path))| (prefix.clone(), format!("your-file-{number}"), &**path));
        for (prefix, folder, path) in of_options.chain(of_settings) {
            let name = Path::new(&folder).join(path.file_name().unwrap_or_default());
            files.add(Some(prefix), &name, &Folder::Current, path)?;
        }
        Ok(files.0)
    }
}

#[derive(Default)]
struct Files(Vec<PackedFile>);

impl Files {
    /// Takes in the file `source` of a folder, as `name`.
    fn add(&mut self, prefix: Option<String>, name: &Path, folder: &Folder, source: &Path) -> Result<()> {
        let cannot = format!("cannot pack {}", folder.label(source));
        let is_plain = name.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
        ensure!(is_plain, "{cannot}: in the show file, name it by the shortest way from the show's folder");
        // A show may name one file both as `a.png` and as `./a.png`.
        let here = Path::new(".");
        if self.0.iter().any(|file| here.join(&file.name) == here.join(name)) {
            ensure!(prefix.is_none(), "{cannot}: the show has a file called {} too", name.display());
            return Ok(());
        }
        let room = LIMIT - self.0.iter().map(|file| file.bytes.len()).sum::<usize>();
        let on_disk = folder.locate(source)?.and_then(|path| path.metadata().ok()).filter(|file| file.is_file());
        let length = on_disk.with_context(|| format!("{cannot}: it is a pipe or a device; save it as a file"))?.len();
        ensure!(length <= room as u64, "{cannot}: all files together can have 1 GB at most");
        self.0.push(PackedFile { name: name.to_string_lossy().into(), prefix, bytes: folder.read(source, room)? });
        Ok(())
    }
}
