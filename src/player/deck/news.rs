//! What the other threads have to tell: the sound device, the loader and the screenshots.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::Deck;
use super::mouse::Drag;
use crate::math::Time;
use crate::player::audio::{self, Heard};
use crate::player::reload::Loaded;
use crate::show::Show;

/// The picture waits for sound that is this late. Later sound has stalled, and is sent after the picture instead.
const LATE: Time = Time::from_millis(250);

impl Deck {
    pub fn drop_file(&mut self, path: PathBuf, now: Instant) {
        self.say(format!("Loading {}", path.file_name().unwrap_or_default().display()), now);
        self.reloader.take_file(path);
    }

    /// Takes in what the other threads have to tell.
    pub fn catch_up(&mut self, now: Instant) {
        if matches!(self.drag, Some(Drag::Bar { .. })) {
            self.overlay.wake_bar(now);
        }
        while let Some(event) = self.audio.event() {
            match event {
                audio::Event::Heard(heard) => self.hear(heard),
                audio::Event::Lost(cause) => self.warn(format!("{cause}; playing on without sound"), now),
                audio::Event::Ready => self.join(),
                audio::Event::Back => self.say("The sound is back", now),
            }
        }
        while let Some(loaded) = self.reloader.loaded() {
            self.take_loaded(loaded, now);
        }
        while let Some(saved) = self.screenshots.saved() {
            match saved {
                Ok(path) => {
                    log(format_args!("saved {}", path.display()));
                    self.say(format!("Saved {}", path.display()), now);
                }
                Err(error) => self.warn(format!("{error:#}"), now),
            }
        }
    }

    fn hear(&mut self, heard: Heard) {
        self.latency = heard.latency.into();
        if self.transport.position() - heard.position + self.audio_offset.min(Time::ZERO) > LATE {
            self.join();
        } else {
            self.transport.follow(heard.position - self.audio_offset, heard.instant + heard.latency);
        }
    }

    fn take_loaded(&mut self, loaded: Loaded, now: Instant) {
        self.drawn = None;
        match loaded {
            Loaded::Saved(show) => self.replace_show(show, now),
            Loaded::Dropped { show, path, is_another } => {
                self.say(format!("{} is in the show", path.file_name().unwrap_or_default().display()), now);
                self.replace_show(show, now);
                if is_another {
                    self.steer(|transport| transport.seek(Time::ZERO));
                }
            }
            Loaded::Refused(cause) => self.warn(cause, now),
            Loaded::Mistake(mistake) => {
                log(format_args!("error: {mistake}"));
                self.overlay.set_mistake(Some(mistake));
            }
        }
    }

    fn replace_show(&mut self, show: Show, now: Instant) {
        self.overlay.set_mistake(None);
        for warning in show.warnings() {
            self.warn(warning.clone(), now);
        }
        self.transport.replace_show(Arc::new(show));
        self.join();
    }

    fn say(&mut self, message: impl Into<String>, now: Instant) {
        self.overlay.say(message, now);
        self.drawn = None;
    }

    fn warn(&mut self, message: String, now: Instant) {
        log(format_args!("warning: {message}"));
        self.say(message, now);
    }
}

/// Writes a line for the terminal, if there still is one.
fn log(line: std::fmt::Arguments) {
    writeln!(std::io::stderr(), "{}", crate::names::printable(&line.to_string())).ok();
}
