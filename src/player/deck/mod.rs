//! The whole player short of its window: what keys, the mouse and news from the other threads do to the show.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{IVec2, UVec2};

use super::Options;
use super::audio::{self, Audio, Heard};
use super::keys::Action;
use super::overlay::{self, Overlay};
use super::reload::{Loaded, Reloader};
use super::screenshot::Screenshots;
use super::transport::Transport;
use crate::effect::Trick;
use crate::math::Time;
use crate::monitor::{Canvas, Look};
use crate::render::{Probe, Renderer, View};
use crate::show::Show;

/// The picture waits for sound that is this late. Later sound has stalled, and is sent after the picture instead.
const LATE: Time = Time::from_millis(250);
/// No machine has more rows to move the beam over.
const MOST_NUDGE: i32 = 300;

pub struct Deck {
    transport: Transport,
    audio: Audio,
    audio_offset: Time,
    latency: Time,
    muted: bool,
    view: View,
    renderer: Renderer,
    cost: CostMeter,
    overlay: Overlay,
    /// While the seek bar is dragged: whether the show was paused before.
    drag: Option<bool>,
    pointer: Option<IVec2>,
    canvas_size: UVec2,
    reloader: Reloader,
    screenshots: Screenshots,
    /// The instant of the frame on show. None once something has happened that it lacks.
    drawn: Option<Instant>,
}

impl Deck {
    pub fn new(show: Show, options: Options, audio: Audio) -> Self {
        let show = Arc::new(show);
        Self {
            transport: Transport::new(show.clone(), &options),
            audio,
            audio_offset: options.audio_offset,
            latency: Time::ZERO,
            muted: options.mute,
            view: options.view,
            renderer: Renderer::default(),
            cost: CostMeter::default(),
            overlay: Overlay::default(),
            drag: None,
            pointer: None,
            canvas_size: UVec2::ONE,
            reloader: Reloader::start(options.recipe, &show),
            screenshots: Screenshots::default(),
            drawn: None,
        }
    }

    pub fn transport(&self) -> &Transport {
        &self.transport
    }

    /// Whether a frame at that instant would differ from the last.
    pub fn is_moving(&self, instant: Instant) -> bool {
        !self.transport.is_paused() || self.drawn.is_none_or(|drawn| self.overlay.has_faded(drawn, instant))
    }

    pub fn shows_cursor(&self, now: Instant) -> bool {
        self.view.xray.is_some() || self.overlay.shows_bar(now)
    }

    /// Has the next frame drawn even if nothing moves.
    pub fn refresh(&mut self) {
        self.drawn = None;
    }

    /// Starts the sound where the picture stands, or stops it.
    pub fn cue(&mut self) {
        self.cue_ahead(Time::ZERO);
    }

    /// Brings the sound in under a picture that is running, so that the picture need not wait for it.
    fn join(&mut self) {
        self.cue_ahead(self.latency + self.audio_offset);
    }

    fn cue_ahead(&mut self, ahead: Time) {
        let is_audible = !self.muted && !self.transport.is_paused();
        self.audio.play(is_audible.then(|| self.transport.music(ahead)));
    }

    fn steer(&mut self, how: impl FnOnce(&mut Transport)) {
        how(&mut self.transport);
        self.cue();
    }

    /// Does what a key asks, unless that is the window's business.
    pub fn act(&mut self, action: Action, now: Instant) {
        let paused = self.transport.is_paused();
        self.drawn = None;
        match action {
            Action::Quit | Action::Fullscreen => {}
            Action::Pause => {
                // A paused picture is there to be looked at.
                self.overlay.clear();
                self.drag = None;
                self.steer(|transport| transport.set_paused(!paused));
            }
            Action::Step(direction) if paused => self.steer(|transport| transport.seek_frame(direction)),
            Action::Step(direction) | Action::Bar(direction) => self.steer(|transport| transport.seek_bar(direction)),
            Action::Part(direction) => self.steer(|transport| transport.seek_part(direction)),
            Action::Rewind => self.steer(|transport| transport.seek(Time::ZERO)),
            Action::Mute => {
                self.muted = !self.muted;
                self.join();
                self.overlay.say(if self.muted { "Sound off" } else { "Sound on" }, now);
            }
            Action::Look => self.view.look = if self.view.look == Look::Crt { Look::Sharp } else { Look::Crt },
            Action::Help => self.overlay.toggle_help(),
            Action::Xray => self.view.xray = self.view.xray.is_none().then(Probe::default),
            Action::Trick => {
                let probe = self.view.xray.get_or_insert_default();
                probe.trick = if probe.trick == Trick::On { Trick::Off } else { Trick::On };
            }
            Action::Beam(direction) => {
                if let Some(probe) = &mut self.view.xray {
                    probe.beam_nudge = (probe.beam_nudge + direction as i32).clamp(-MOST_NUDGE, MOST_NUDGE);
                }
            }
            Action::Screenshot => {
                self.screenshots.take(
                    self.transport.show().clone(),
                    self.transport.time(),
                    self.view,
                    self.canvas_size,
                );
            }
        }
        if !paused && matches!(action, Action::Step(_) | Action::Bar(_) | Action::Part(_) | Action::Rewind) {
            self.overlay.wake_bar(now);
        }
    }

    /// Follows the mouse, in the canvas's pixels. None when it has left the window.
    pub fn point(&mut self, pointer: Option<IVec2>, now: Instant) {
        // A window that opens under a resting mouse is told of it too.
        let has_moved = std::mem::replace(&mut self.pointer, pointer).is_some_and(|last| Some(last) != pointer);
        self.drawn = None;
        let Some(pointer) = pointer.filter(|_| has_moved) else { return };
        if let Some(probe) = &mut self.view.xray {
            let inside = pointer.clamp(IVec2::ZERO, self.canvas_size.as_ivec2() - 1).as_uvec2();
            (probe.pointer, probe.beam_nudge) = (Some(inside), 0);
        }
        if self.view.xray.is_none() || self.is_on_bar(now) {
            self.overlay.wake_bar(now);
        }
        if self.drag.is_some() {
            self.seek_to_pointer();
        }
    }

    /// The X-ray is worked with the mouse, so there the bar keeps away until it is called from the very edge.
    fn is_on_bar(&self, now: Instant) -> bool {
        let is_there = self.view.xray.is_none() || self.overlay.shows_bar(now);
        let reaches = if is_there { overlay::is_on_bar } else { overlay::is_at_bottom_edge };
        self.pointer.is_some_and(|pointer| reaches(self.canvas_size, pointer))
    }

    /// Presses the mouse button. Returns whether it took hold of the seek bar.
    pub fn press(&mut self, now: Instant) -> bool {
        if self.is_on_bar(now) && self.transport.show().length().is_some() {
            self.drag.get_or_insert(self.transport.is_paused());
            self.steer(|transport| transport.set_paused(true));
            self.seek_to_pointer();
        }
        self.drag.is_some()
    }

    pub fn release(&mut self) {
        if let Some(paused) = self.drag.take() {
            self.steer(|transport| transport.set_paused(paused));
        }
    }

    fn seek_to_pointer(&mut self) {
        if let (Some(pointer), Some(length)) = (self.pointer, self.transport.show().length()) {
            self.transport.seek(overlay::time_on_bar(self.canvas_size, pointer.x, length));
            self.drawn = None;
        }
    }

    pub fn drop_file(&mut self, path: PathBuf, now: Instant) {
        self.say(format!("Loading {}", path.file_name().unwrap_or_default().display()), now);
        self.reloader.take_file(path);
    }

    /// Takes in what the other threads have to tell.
    pub fn catch_up(&mut self, now: Instant) {
        if self.drag.is_some() {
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

    /// Lets time pass without a frame, as in a hidden window.
    pub fn advance(&mut self, instant: Instant) {
        self.transport.advance(instant);
    }

    /// Draws the frame that will be seen at `instant`.
    pub fn draw(&mut self, instant: Instant, canvas: &mut Canvas) {
        self.advance(instant);
        self.canvas_size = canvas.size();
        if let Some(probe) = &mut self.view.xray {
            probe.cost = self.cost.shown;
        }
        let began = Instant::now();
        self.renderer.render(self.transport.show(), self.transport.time(), &self.view, canvas);
        self.cost.add(began.elapsed());
        self.drawn = Some(instant);
        self.overlay.draw(canvas, &self.transport, self.pointer, instant);
    }
}

/// Averages the cost of frames, so that the figure stands still long enough to be read.
#[derive(Default)]
struct CostMeter {
    shown: Option<Duration>,
    sum: Duration,
    frames: u32,
}

impl CostMeter {
    const FRAMES: u32 = 20;

    fn add(&mut self, cost: Duration) {
        (self.sum, self.frames) = (self.sum + cost, self.frames + 1);
        if self.frames == Self::FRAMES || self.shown.is_none() {
            *self = Self { shown: Some(self.sum / self.frames), ..Self::default() };
        }
    }
}

/// Writes a line for the terminal, if there still is one.
fn log(line: std::fmt::Arguments) {
    writeln!(std::io::stderr(), "{line}").ok();
}

#[cfg(test)]
mod tests;
