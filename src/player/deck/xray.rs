//! What the keys and buttons of the X-ray do, and its slow beam.

use std::io::Write;
use std::time::{Duration, Instant};

use super::Deck;
use crate::effect::Trick;
use crate::player::keys::Direction;
use crate::render::Probe;
use crate::xray::{Button, Touch};

/// What the slow beam takes over a line, which is 625 times as long as a PAL beam.
const SLOW_LINE: Duration = Duration::from_millis(40);

/// The show stands still while the beam paints one frame after another.
#[derive(Clone, Copy)]
pub(super) struct SlowBeam {
    was_paused: bool,
    /// When it came to its line, unless the viewer has stopped it there.
    since: Option<Instant>,
}

impl SlowBeam {
    pub fn is_running(self) -> bool {
        self.since.is_some()
    }

    pub fn stop_or_start(&mut self, now: Instant) {
        self.since = if self.is_running() { None } else { Some(now) };
    }
}

impl Deck {
    pub(super) fn touch(&mut self) -> Touch<'_> {
        Touch {
            view: &mut self.view,
            show: self.transport.show(),
            time: self.transport.time(),
            canvas: self.canvas_size,
        }
    }

    pub(super) fn toggle_xray(&mut self) {
        self.end_slow_beam();
        match self.view.xray {
            Some(_) => self.view.xray = None,
            None => _ = self.open_xray(),
        }
    }

    fn open_xray(&mut self) -> &mut Probe {
        self.view.xray.get_or_insert_with(|| {
            // The seek bar would lie over the buttons.
            self.overlay.clear();
            Probe::default()
        })
    }

    /// Any button that needs the X-ray opens it.
    pub(super) fn push(&mut self, button: Button, now: Instant) {
        match button {
            Button::Trick => {
                let probe = self.open_xray();
                probe.trick = if probe.trick == Trick::On { Trick::Off } else { Trick::On };
                probe.step = None;
            }
            Button::Knobs => {
                // In a step, most knobs would do nothing.
                let probe = self.open_xray();
                (probe.shows_knobs, probe.step) = (!probe.shows_knobs, None);
                self.touch().keep_layer();
            }
            Button::SlowBeam if self.slow_beam.is_some() => self.end_slow_beam(),
            Button::SlowBeam => self.begin_slow_beam(now),
            Button::NextStep => self.go_through_steps(Direction::Forward, now),
            Button::Step(step) => {
                let is_open = self.touch().step() == Some(step);
                self.open_step((!is_open).then_some(step));
            }
            Button::Reset => {
                let step = self.touch().step();
                self.view.overrides.reset_all(step);
            }
            Button::WriteLines => self.write_lines(now),
        }
    }

    /// The whole effect comes after the last step and before the first.
    pub(super) fn go_through_steps(&mut self, direction: Direction, now: Instant) {
        self.open_xray();
        let (open, count) = (self.touch().step(), self.touch().step_count());
        match direction {
            _ if count == 0 => self.overlay.say("This part has no lesson in steps", now),
            Direction::Forward => self.open_step(Some(open.map_or(0, |open| open + 1)).filter(|&next| next < count)),
            Direction::Back => self.open_step(open.unwrap_or(count).checked_sub(1)),
        }
    }

    fn open_step(&mut self, step: Option<usize>) {
        self.open_xray().shows_knobs = false;
        self.touch().open_step(step);
    }

    /// A part is over sooner than its lesson is read, so it repeats while a step or its knobs are open.
    pub(super) fn hold_part_for_study(&mut self) {
        // Going to a part that lacks its layer closes a step.
        let step = self.view.xray.and_then(|_| self.touch().step());
        self.view.xray.iter_mut().for_each(|probe| probe.step = step);
        if self.transport.hold_part(self.view.xray.is_some_and(|probe| probe.shows_knobs || step.is_some())) {
            self.join();
        }
    }

    /// Each line is one for a show file, with the same for the command line as its comment.
    fn write_lines(&mut self, now: Instant) {
        let lines: String =
            self.view.overrides.in_step(None).map(|held| format!("{}  # {}\n", held.line(), held.option())).collect();
        // With standard output closed, the window still shows them.
        std::io::stdout().write_all(lines.as_bytes()).ok();
        self.overlay.say(if lines.is_empty() { "No knob is turned" } else { &lines }, now);
    }

    fn begin_slow_beam(&mut self, now: Instant) {
        self.release();
        self.slow_beam = Some(SlowBeam { was_paused: self.transport.is_paused(), since: Some(now) });
        self.steer(|transport| transport.set_paused(true));
        self.open_xray().is_painting = true;
        self.touch().raise_beam();
    }

    fn end_slow_beam(&mut self) {
        self.release();
        if let Some(SlowBeam { was_paused, .. }) = self.slow_beam.take() {
            self.open_xray().is_painting = false;
            self.steer(|transport| transport.set_paused(was_paused));
        }
    }

    /// Moves the slow beam to where it is at `instant`. From the bottom it goes to the top of the next frame.
    pub(super) fn sweep(&mut self, instant: Instant) {
        let Some(SlowBeam { since: Some(since), .. }) = &mut self.slow_beam else { return };
        let lines = (instant.saturating_duration_since(*since).as_nanos() / SLOW_LINE.as_nanos()) as u32;
        *since += SLOW_LINE * lines;
        if !self.touch().move_beam(lines.cast_signed()) {
            self.touch().raise_beam();
            self.transport.seek_frame(Direction::Forward);
        }
    }
}
