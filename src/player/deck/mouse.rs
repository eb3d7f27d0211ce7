//! What the mouse does: it works the X-ray, steers the picture, and drags the seek bar.

use std::time::Instant;

use glam::IVec2;

use super::Deck;
use crate::player::keys::Direction;
use crate::player::overlay;
use crate::xray::{Grip, Target};

/// A click may slip by this many pixels without steering.
const SLIP: u32 = 5;

/// What the mouse holds while its button is down.
pub(super) enum Drag {
    Bar {
        was_paused: bool,
    },
    /// The picture, which was pressed here and has not been moved yet.
    Picture(IVec2),
    /// A slider, or the knobs that steer the picture.
    Knobs(Vec<Grip>),
}

impl Deck {
    /// Follows the mouse, in the canvas's pixels. None when it has left the window.
    pub fn point(&mut self, pointer: Option<IVec2>, now: Instant) {
        // A window that opens under a resting mouse is told of it too.
        let has_moved = std::mem::replace(&mut self.pointer, pointer).is_some_and(|last| Some(last) != pointer);
        self.drawn = None;
        if let Some(probe) = self.view.xray.as_mut().filter(|_| pointer.is_none() && self.drag.is_none()) {
            probe.pointer = None;
        }
        let Some(pointer) = pointer.filter(|_| has_moved || self.drag.is_some()) else { return };
        match self.drag {
            Some(Drag::Bar { .. }) => self.seek_to_pointer(),
            Some(Drag::Picture(start)) if start.chebyshev_distance(pointer) > SLIP => self.take_picture(start, now),
            Some(_) => {}
            None => {
                self.touch().point(pointer);
                if self.view.xray.is_none() || self.is_on_bar(now) {
                    self.overlay.wake_bar(now);
                }
            }
        }
        self.turn_to(pointer);
    }

    /// The X-ray is worked with the mouse, so there the bar keeps away until it is called from the very edge.
    fn is_on_bar(&self, now: Instant) -> bool {
        let is_there = self.view.xray.is_none() || self.overlay.shows_bar(now);
        let reaches = if is_there { overlay::is_on_bar } else { overlay::is_at_bottom_edge };
        let can_seek = self.transport.show().length().is_some();
        can_seek && self.pointer.is_some_and(|pointer| reaches(self.canvas_size, pointer))
    }

    /// Presses the mouse button. Returns whether that was anything but a click on the picture.
    pub fn press(&mut self, now: Instant) -> bool {
        self.release();
        let Some(pointer) = self.pointer else { return self.view.xray.is_some() };
        self.drawn = None;
        if self.is_on_bar(now) {
            self.drag = Some(Drag::Bar { was_paused: self.transport.is_paused() });
            self.steer(|transport| transport.set_paused(true));
            self.seek_to_pointer();
            return true;
        }
        if self.view.xray.is_none() {
            self.drag = Some(Drag::Picture(pointer));
            return false;
        }
        self.touch().point(pointer);
        match self.touch().target() {
            Target::Picture => return false,
            Target::Tab => self.touch().keep_layer(),
            Target::Button(button) => self.push(button, now),
            Target::Slider(grip) => {
                self.touch().keep_layer();
                self.drag = Some(Drag::Knobs(vec![grip]));
                self.turn_to(pointer);
            }
            Target::Cross => self.touch().reset_knob(),
            Target::Page => {}
        }
        true
    }

    /// Lets go of the mouse button. Returns whether that ended a drag.
    pub fn release(&mut self) -> bool {
        match self.drag.take() {
            Some(Drag::Bar { was_paused }) => self.steer(|transport| transport.set_paused(was_paused)),
            Some(Drag::Knobs(_)) => {}
            Some(Drag::Picture(_)) | None => return false,
        }
        true
    }

    /// The wheel turns the slider under the mouse, and anywhere else moves the beam.
    pub fn roll(&mut self, direction: Direction) {
        self.drawn = None;
        let mut touch = self.touch();
        match touch.target() {
            Target::Slider(_) => touch.nudge_knob(-(direction as i32)),
            _ => _ = touch.move_beam(direction as i32),
        }
    }

    fn take_picture(&mut self, start: IVec2, now: Instant) {
        let grips = self.touch().take_picture(start);
        self.overlay.clear();
        self.overlay.say(if grips.is_empty() { "Nothing steers here" } else { "You steer, until R resets it" }, now);
        self.drag = Some(Drag::Knobs(grips));
    }

    fn turn_to(&mut self, pointer: IVec2) {
        if let Some(Drag::Knobs(grips)) = &self.drag {
            grips.iter().for_each(|grip| self.view.overrides.set(grip.at(pointer)));
        }
    }

    fn seek_to_pointer(&mut self) {
        if let (Some(pointer), Some(length)) = (self.pointer, self.transport.show().length()) {
            self.transport.seek(overlay::time_on_bar(self.canvas_size, pointer.x, length));
        }
    }
}
