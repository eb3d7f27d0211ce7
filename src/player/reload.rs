//! Loads the show again, in the background, when one of its files is saved or another is dropped on the window.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use crate::load::Recipe;
use crate::show::Show;

const POLL: Duration = Duration::from_millis(50);
/// A broken show may be waiting for a file that the last good one did not have, so it is also tried this often.
const POLLS_TO_RETRY: u32 = 40;

/// What came of loading.
pub enum Loaded {
    /// The same show, changed.
    Saved(Show),
    /// The show with a dropped file in it.
    Dropped { show: Show, path: PathBuf, is_another: bool },
    /// Why the saved files are no show.
    Mistake(String),
    /// Why the dropped file is no use.
    Refused(String),
}

/// The player's handle on the loading thread.
pub struct Reloader {
    drops: Sender<PathBuf>,
    results: Receiver<Loaded>,
}

impl Reloader {
    /// Watches the files of a show that was made by `recipe`.
    pub fn start(recipe: Recipe, show: &Show) -> Self {
        let ((drops, dropped), (report, results)) = (mpsc::channel::<PathBuf>(), mpsc::channel());
        let mut watch = Watch::new(recipe, show);
        std::thread::spawn(move || {
            loop {
                let wait = if watch.files.is_empty() { Duration::MAX } else { POLL };
                let loaded = match dropped.recv_timeout(wait) {
                    Ok(path) => Some(watch.take_file(&path)),
                    Err(RecvTimeoutError::Timeout) => watch.poll(),
                    Err(RecvTimeoutError::Disconnected) => return,
                };
                if let Some(loaded) = loaded {
                    report.send(loaded).ok();
                }
            }
        });
        Self { drops, results }
    }

    pub fn take_file(&self, path: PathBuf) {
        self.drops.send(path).ok();
    }

    pub fn loaded(&self) -> Option<Loaded> {
        self.results.try_recv().ok()
    }
}

/// Files are looked up by name each time, so it does not matter whether an editor writes in place or renames a new
/// file over the old, nor whether they lie on a network drive.
struct Watch {
    recipe: Recipe,
    files: Vec<(PathBuf, Option<Stamp>)>,
    is_changed: bool,
    mistake: Option<String>,
    quiet_polls: u32,
}

/// When a file was written and made, and its length.
type Stamp = (Option<SystemTime>, Option<SystemTime>, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|file| (file.modified().ok(), file.created().ok(), file.len()))
}

impl Watch {
    fn new(recipe: Recipe, show: &Show) -> Self {
        let mut watch = Self { recipe, files: Vec::new(), is_changed: false, mistake: None, quiet_polls: 0 };
        watch.adopt(show);
        watch
    }

    /// Files already known keep their stamps, so a save during the load is not missed.
    fn adopt(&mut self, show: &Show) {
        let known = |path| self.files.iter().find(|(known, _)| known == path).cloned();
        self.files =
            show.files().iter().map(|path| known(path).unwrap_or_else(|| (path.clone(), stamp(path)))).collect();
        self.mistake = None;
    }

    fn poll(&mut self) -> Option<Loaded> {
        self.quiet_polls = self.quiet_polls.wrapping_add(1);
        for (path, last) in &mut self.files {
            let now = stamp(path);
            if std::mem::replace(last, now) != now {
                (self.is_changed, self.quiet_polls) = (true, 0);
            }
        }
        // A file that is still changing is only half saved.
        let is_retry = self.mistake.is_some() && self.quiet_polls.is_multiple_of(POLLS_TO_RETRY);
        if self.quiet_polls == 0 || !(std::mem::take(&mut self.is_changed) || is_retry) {
            return None;
        }
        match self.recipe.load() {
            Ok(show) => {
                self.adopt(&show);
                Some(Loaded::Saved(show))
            }
            Err(error) => {
                let mistake = format!("{error:#}");
                (self.mistake.replace(mistake.clone()).as_ref() != Some(&mistake)).then_some(Loaded::Mistake(mistake))
            }
        }
    }

    fn take_file(&mut self, path: &Path) -> Loaded {
        let mut recipe = self.recipe.clone();
        match recipe.take_file(path).and_then(|()| recipe.load()) {
            Ok(show) => {
                let is_another = recipe.source != self.recipe.source || recipe.effect != self.recipe.effect;
                self.recipe = recipe;
                self.adopt(&show);
                Loaded::Dropped { show, path: path.into(), is_another }
            }
            Err(error) => Loaded::Refused(format!("{error:#}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::load::Source;

    fn unpacked() -> (tempfile::TempDir, PathBuf, Watch) {
        let folder = tempfile::tempdir().unwrap();
        Recipe::default().unpack(folder.path()).unwrap();
        let file = folder.path().join("show.toml");
        let recipe = Recipe { source: Source::File(file.clone()), ..Recipe::default() };
        let show = recipe.load().unwrap();
        (folder, file, Watch::new(recipe, &show))
    }

    fn news(watch: &mut Watch, polls: u32) -> Vec<Loaded> {
        (0..polls).filter_map(|_| watch.poll()).collect()
    }

    #[test]
    fn a_save_in_several_steps_loads_once_when_it_is_done() {
        let (folder, file, mut watch) = unpacked();
        assert!(news(&mut watch, 100).is_empty());
        let text = fs::read(&file).unwrap();
        fs::rename(&file, folder.path().join("show.toml~")).unwrap();
        assert!(watch.poll().is_none());
        fs::write(&file, &text[..10]).unwrap();
        assert!(watch.poll().is_none());
        fs::write(&file, &text).unwrap();
        assert!(matches!(news(&mut watch, 100)[..], [Loaded::Saved(_)]));
    }

    #[test]
    fn a_missing_file_is_told_once_and_taken_when_it_comes() {
        let (folder, file, mut watch) = unpacked();
        let text = fs::read_to_string(&file).unwrap();
        fs::write(&file, text.replace("rasterline.score", "new.score")).unwrap();
        let told = news(&mut watch, 3 * POLLS_TO_RETRY);
        assert!(matches!(&told[..], [Loaded::Mistake(mistake)] if mistake.contains("new.score")));
        let score = folder.path().join("new.score");
        fs::copy(folder.path().join("rasterline.score"), &score).unwrap();
        assert!(matches!(news(&mut watch, POLLS_TO_RETRY)[..], [Loaded::Saved(_)]));
        fs::write(score, "what").unwrap();
        assert!(matches!(news(&mut watch, 2)[..], [Loaded::Mistake(_)]));
    }
}
