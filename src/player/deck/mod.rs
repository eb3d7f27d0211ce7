//! The whole player short of its window: what keys, the mouse and news from the other threads do to the show.

mod mouse;
mod news;
#[cfg(test)]
mod tests;
mod xray;

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{IVec2, UVec2};

use self::mouse::Drag;
use self::xray::SlowBeam;
use super::Options;
use super::audio::Audio;
use super::keys::{Control, Direction};
use super::overlay::Overlay;
use super::reload::Reloader;
use super::screenshot::Screenshots;
use super::transport::Transport;
use crate::math::Time;
use crate::monitor::{Canvas, Look};
use crate::render::{Renderer, View};
use crate::show::Show;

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
    drag: Option<Drag>,
    slow_beam: Option<SlowBeam>,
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
            slow_beam: None,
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
        !self.transport.is_paused()
            || self.slow_beam.is_some_and(SlowBeam::is_running)
            || self.drawn.is_none_or(|drawn| self.overlay.has_faded(drawn, instant))
    }

    pub fn shows_cursor(&self, now: Instant) -> bool {
        self.view.xray.is_some() || self.drag.is_some() || self.overlay.shows_bar(now)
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
    pub fn act(&mut self, control: Control, now: Instant) {
        let (paused, has_sliders) = (self.transport.is_paused(), self.touch().takes_arrows());
        let time_before = self.transport.time();
        self.drawn = None;
        match control {
            Control::Quit | Control::Fullscreen => {}
            Control::Pause => {
                // A paused picture is there to be looked at.
                self.overlay.clear();
                self.drag.take_if(|drag| matches!(drag, Drag::Bar { .. }));
                match &mut self.slow_beam {
                    Some(beam) => beam.stop_or_start(now),
                    None => self.steer(|transport| transport.set_paused(!paused)),
                }
            }
            Control::LeftRight(direction) if has_sliders => self.touch().nudge_knob(direction as i32),
            Control::UpDown(direction) if has_sliders => self.touch().pick_knob(direction as isize),
            Control::LeftRight(direction) if paused => self.steer(|transport| transport.seek_frame(direction)),
            Control::LeftRight(direction) | Control::Bar(direction) => {
                self.steer(|transport| transport.seek_bar(direction));
            }
            Control::UpDown(direction) | Control::Part(direction) => {
                self.steer(|transport| transport.seek_part(direction));
            }
            Control::Rewind => self.steer(|transport| transport.seek(Time::ZERO)),
            Control::Mute => {
                self.muted = !self.muted;
                self.join();
                self.overlay.say(if self.muted { "Sound off" } else { "Sound on" }, now);
            }
            Control::Look => self.view.look = if self.view.look == Look::Crt { Look::Sharp } else { Look::Crt },
            Control::Help => self.overlay.toggle_help(),
            Control::Xray => self.toggle_xray(),
            Control::Push(button) => self.push(button, now),
            Control::PreviousStep => self.go_through_steps(Direction::Back, now),
            Control::NextLayer => self.touch().next_layer(),
            Control::LetGo => self.touch().reset_knob(),
            Control::Beam(direction) => _ = self.touch().move_beam(direction as i32),
            Control::Screenshot => {
                self.screenshots.take(
                    self.transport.show().clone(),
                    self.transport.time(),
                    self.view,
                    self.canvas_size,
                );
            }
        }
        if !paused && !self.transport.is_paused() && self.transport.time() != time_before {
            self.overlay.wake_bar(now);
        }
    }

    /// Lets time pass without a frame, as in a hidden window.
    pub fn advance(&mut self, instant: Instant) {
        self.hold_part_for_study();
        self.transport.advance(instant);
        self.sweep(instant);
    }

    /// Draws the frame that will be seen at `instant`.
    pub fn draw(&mut self, instant: Instant, canvas: &mut Canvas) {
        self.advance(instant);
        self.canvas_size = canvas.size();
        if let Some(probe) = &mut self.view.xray {
            probe.cost = self.cost.shown;
        }
        self.view.song_time = self.transport.song_time();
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
