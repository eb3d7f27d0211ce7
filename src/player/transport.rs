//! The place in the show: playing, pausing, seeking, looping and the end.

use std::sync::Arc;
use std::time::Instant;

use super::Options;
use super::audio::Music;
use super::clock::Clock;
use super::keys::Direction;
use super::lap::Lap;
use crate::math::{Bars, Fixed, Time};
use crate::show::{Part, Show};

/// A paused picture steps through the frames that an export would have.
const FRAME_RATE: u32 = 60;
/// This soon after a part's start, going back means the part before.
const JUST_BEGUN: Time = Time::from_seconds(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Repeat {
    Nothing,
    Show,
    /// Whichever part the viewer has gone to.
    Part,
}

/// A show, and where it stands.
pub struct Transport {
    show: Arc<Show>,
    clock: Clock,
    repeat: Repeat,
    /// Whether the part repeats for now, whatever `repeat` says.
    holds_part: bool,
    lap: Option<Lap>,
    /// The position at which `--length` runs out. A seek moves it along.
    stop: Option<Time>,
    paused: bool,
}

impl Transport {
    /// Ready to play from the start that `options` give.
    pub fn new(show: Arc<Show>, options: &Options) -> Self {
        let repeat = match (options.looping, &options.part) {
            (false, _) => Repeat::Nothing,
            (true, None) => Repeat::Show,
            (true, Some(_)) => Repeat::Part,
        };
        let stop = options.length.map(|length| options.start + length);
        let mut transport =
            Self { show, clock: Clock::at(options.start), repeat, holds_part: false, lap: None, stop, paused: false };
        transport.seek_near(options.start, options.part.as_deref());
        transport
    }

    pub fn show(&self) -> &Arc<Show> {
        &self.show
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// The clock's position, which counts on through laps.
    pub fn position(&self) -> Time {
        self.clock.position()
    }

    /// The time in the show.
    pub fn time(&self) -> Time {
        let Some(lap) = self.lap else { return self.within_show(self.position()) };
        let Some(song_time) = self.song_time() else { return lap.wrap(self.position()) };
        // Each lap has as many bars, but a song need not take as long over them.
        let beats = self.show.beats();
        let [start, end] = [lap.start, lap.start + lap.length].map(|time| beats.to_steady(time));
        let steady = Lap { start, length: end - start }.wrap(beats.to_steady(song_time));
        if (lap.start..lap.start + lap.length).contains(&song_time) { song_time } else { beats.to_real(steady) }
    }

    /// How long the song has played, if it plays on from lap to lap.
    pub fn song_time(&self) -> Option<Time> {
        (self.lap.is_some() && self.show.song_plays_on()).then(|| self.position())
    }

    pub fn part(&self) -> &Part {
        self.show.part_at(self.time())
    }

    /// Whether it has played to the end of the show, or for as long as was asked.
    pub fn is_over(&self) -> bool {
        let end = self.show.length().filter(|_| self.lap.is_none());
        !self.paused && [end, self.stop].into_iter().flatten().any(|end| self.position() >= end)
    }

    /// The music from `ahead` after the picture.
    pub fn music(&self, ahead: Time) -> Music {
        let (soundtrack, from) = (self.show.soundtrack().clone(), self.position() + ahead);
        match self.song_time() {
            Some(_) => Music { soundtrack: soundtrack.lasting(None), from, lap: None },
            None => Music { soundtrack, from, lap: self.lap },
        }
    }

    /// Moves on to the frame that is seen at `instant`.
    pub fn advance(&mut self, instant: Instant) {
        if !self.paused {
            self.clock.advance(instant);
        }
    }

    /// Takes in that the picture should be at `position` at `instant`.
    pub fn follow(&mut self, position: Time, instant: Instant) {
        self.clock.hear(position, instant);
    }

    /// Pauses on a whole millisecond, which `--at` can name exactly, or plays on.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        match self.song_time() {
            // A seek would take the song back to the first lap.
            Some(song_time) => self.clock = Clock::at(whole_millisecond(song_time)),
            None => self.seek(self.time()),
        }
    }

    /// Has the part repeat, or ends that. Returns whether the music has to be cued anew.
    pub fn hold_part(&mut self, holds_part: bool) -> bool {
        let was_held = std::mem::replace(&mut self.holds_part, holds_part);
        let changes_lap = was_held != holds_part && self.repeat != Repeat::Part && self.show.length().is_some();
        if changes_lap {
            self.seek(self.time());
        }
        changes_lap
    }

    /// Goes to a time in the show, or as near as there is one.
    pub fn seek(&mut self, time: Time) {
        self.seek_near(time, None);
    }

    pub fn seek_bar(&mut self, direction: Direction) {
        self.step_to(self.show.beats().after(self.time(), Bars(Fixed::int(direction as i32))));
    }

    pub fn seek_frame(&mut self, direction: Direction) {
        self.step_to(Time::of_frame(self.time().frame(FRAME_RATE) + direction as i64, FRAME_RATE));
    }

    pub fn seek_part(&mut self, direction: Direction) {
        let time = self.time();
        let starts = || self.show.parts().iter().map(Part::start);
        let wraps = self.repeat != Repeat::Nothing;
        let start = match direction {
            Direction::Forward => starts().find(|start| *start > time).or(wraps.then_some(Time::ZERO)),
            Direction::Back if time - self.part().start() >= JUST_BEGUN => Some(self.part().start()),
            Direction::Back => starts().rfind(|start| *start < self.part().start()).or(Some(Time::ZERO)),
        };
        self.seek(start.unwrap_or(time));
    }

    /// Puts a new version of the show in, at the same instant if it still has that.
    pub fn replace_show(&mut self, show: Arc<Show>) {
        let (time, part) = (self.time(), self.part().name().to_owned());
        self.show = show;
        let is_cut_off = self.show.length().is_some_and(|length| time >= length);
        let last_start = self.show.parts().last().map_or(Time::ZERO, Part::start);
        self.seek_near(if is_cut_off { last_start } else { time }, Some(&part));
    }

    /// A small move stays in the lap, and never ends the show.
    fn step_to(&mut self, time: Time) {
        match self.lap {
            Some(lap) => self.seek(lap.wrap(time)),
            None if self.show.length().is_some_and(|length| time >= length) => self.seek(self.time()),
            None => self.seek(time),
        }
    }

    /// Seeks, and if one part repeats, prefers the one of this name.
    fn seek_near(&mut self, time: Time, name: Option<&str>) {
        let time = self.within_show(if self.paused { whole_millisecond(time) } else { time });
        let here = self.show.part_at(time);
        let named = name.filter(|name| *name != here.name()).and_then(|name| self.show.part_named(name).ok());
        let part = named.unwrap_or(here);
        let repeat = if self.holds_part { Repeat::Part } else { self.repeat };
        self.lap = self.show.length().and_then(|length| match repeat {
            Repeat::Nothing => None,
            Repeat::Show => Some(Lap { start: Time::ZERO, length }),
            Repeat::Part => Some(Lap { start: part.start(), length: part.length() }),
        });
        let time = self.lap.map_or(time, |lap| lap.wrap(time));
        self.stop = self.stop.map(|stop| stop + time - self.position());
        self.clock = Clock::at(time);
    }

    fn within_show(&self, time: Time) -> Time {
        time.min(self.show.length().map_or(Time::LATEST, |length| length - Time::TICK)).max(Time::ZERO)
    }
}

/// Rounds up, so as to stay in the same frame and the same part.
fn whole_millisecond(time: Time) -> Time {
    Time::from_millis((time - Time::TICK).frame(1000) + 1)
}
