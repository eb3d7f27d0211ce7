//! What the player draws over the picture: the seek bar, the key help and messages.

mod bar;
mod panels;

use std::time::{Duration, Instant};

pub use bar::{is_at_bottom_edge, is_on_bar, time_on_bar};
use glam::{IVec2, UVec2};

use super::transport::Transport;
use crate::math::{Fixed, Time};
use crate::monitor::{Canvas, Pen};
use crate::palette::Rgb;

const BAR_STAY: Duration = Duration::from_millis(1800);
const FADE: Duration = Duration::from_millis(250);
/// A message stays for a glance, and for each of its letters.
const GLANCE: Duration = Duration::from_millis(1200);
const LETTER: Duration = Duration::from_millis(50);

const BACKDROP: Rgb = Rgb::hex(0x06070f);
pub(super) const DIM: Rgb = Rgb::hex(0x98a2bc);

#[derive(Default)]
pub struct Overlay {
    bar_until: Option<Instant>,
    message: String,
    message_until: Option<Instant>,
    mistake: Option<String>,
    shows_help: bool,
}

impl Overlay {
    pub fn wake_bar(&mut self, now: Instant) {
        self.bar_until = Some(now + BAR_STAY);
    }

    pub fn say(&mut self, message: impl Into<String>, now: Instant) {
        self.message = message.into();
        self.message_until = Some(now + GLANCE + LETTER * self.message.len().min(200) as u32);
    }

    /// A mistake stays until it is mended.
    pub fn set_mistake(&mut self, mistake: Option<String>) {
        self.mistake = mistake;
    }

    pub fn toggle_help(&mut self) {
        self.shows_help = !self.shows_help;
    }

    /// Takes away at once what would fade by itself.
    pub fn clear(&mut self) {
        (self.bar_until, self.message_until) = (None, None);
    }

    pub fn shows_bar(&self, now: Instant) -> bool {
        self.bar_until.is_some_and(|until| now < until)
    }

    /// Whether it looks different now than it did `since`, by time alone.
    pub fn has_faded(&self, since: Instant, now: Instant) -> bool {
        [self.bar_until, self.message_until].into_iter().any(|until| opacity(until, now) < opacity(until, since))
    }

    pub fn draw(&self, canvas: &mut Canvas, transport: &Transport, pointer: Option<IVec2>, now: Instant) {
        let unit = unit(canvas.size());
        let style =
            |until| Some(Style { unit, opacity: opacity(until, now) }).filter(|style| style.opacity > Fixed::ZERO);
        let solid = Style { unit, opacity: Fixed::ONE };
        if let Some(style) = style(self.bar_until) {
            bar::draw(canvas, style, transport, pointer);
        }
        let top = self.mistake.as_ref().map_or(0, |mistake| panels::mistake(canvas, solid, mistake));
        if let Some(style) = style(self.message_until) {
            panels::message(canvas, style, top, &self.message);
        }
        if self.shows_help {
            panels::help(canvas, solid);
        }
    }
}

fn opacity(until: Option<Instant>, now: Instant) -> Fixed {
    until.map_or(Fixed::ZERO, |until| Time::from(until.saturating_duration_since(now).min(FADE)) / Time::from(FADE))
}

/// The pixels to one of the font's, which is the unit of all measures here. A canvas is about 640 x 360 of them.
fn unit(canvas: UVec2) -> i32 {
    ((canvas + UVec2::new(160, 90)) / UVec2::new(640, 360)).min_element().max(1) as i32
}

#[derive(Clone, Copy)]
struct Style {
    unit: i32,
    opacity: Fixed,
}

impl Style {
    fn pen(self, color: Rgb) -> Pen {
        Pen { scale: self.unit, color, opacity: self.opacity }
    }

    fn percent(self, percent: i64) -> Fixed {
        self.opacity * Fixed::ratio(percent, 100)
    }
}
