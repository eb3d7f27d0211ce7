//! An instant, in real time and in the music.

use std::fmt;

use super::Overrides;
use crate::math::{Bars, BeatMap, Time};
use crate::sound::Soundtrack;

/// An instant, as one part sees it.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    elapsed: Time,
    /// The instant and the part's start in [steady time](BeatMap), in which every bar is as long as the next.
    pub(super) steady: Time,
    pub(super) steady_start: Time,
    /// How long the song has played.
    pub(super) song_time: Time,
    pub(super) beats: &'a BeatMap,
    pub(super) soundtrack: &'a Soundtrack,
    overrides: &'a Overrides,
}

impl<'a> Moment<'a> {
    pub(super) fn new(time: Time, part_start: Time, beats: &'a BeatMap, soundtrack: &'a Soundtrack) -> Self {
        let [steady, steady_start] = [time, part_start].map(|time| beats.to_steady(time));
        let (elapsed, overrides) = (time - part_start, &Overrides::NONE);
        Self { elapsed, steady, steady_start, song_time: time, beats, soundtrack, overrides }
    }

    /// The same place in the show on a later lap, if the song has played on to `song_time`.
    pub fn hearing(self, song_time: Option<Time>) -> Self {
        Self { song_time: song_time.unwrap_or(self.song_time), ..self }
    }

    /// The same with the knobs that the viewer has turned.
    pub fn overridden(self, overrides: &'a Overrides) -> Self {
        Self { overrides, ..self }
    }

    /// Those knobs.
    pub fn overrides(&self) -> &'a Overrides {
        self.overrides
    }

    /// The time since the part began. It is negative while the part's join is under way.
    pub fn elapsed(&self) -> Time {
        self.elapsed
    }

    /// The same in bars.
    pub fn bar(&self) -> Bars {
        self.bars_since(self.steady_start)
    }

    /// The same as a show file writes it: `2:3` is the last beat of the third bar.
    pub fn bar_and_beat(&self) -> impl fmt::Display + use<> {
        let bar = self.bar().0;
        fmt::from_fn(move |f| write!(f, "{}:{}", bar.floor(), (bar.fract() * 4).floor()))
    }

    /// How long the song has played.
    pub fn song_time(&self) -> Time {
        self.song_time
    }

    /// Where in this lap of the show a time of the song falls.
    pub(super) fn steady_of(&self, song_time: Time) -> Time {
        self.beats.to_steady(song_time) - self.earlier_laps()
    }

    /// The other way round.
    pub(super) fn song_time_of(&self, steady: Time) -> Time {
        self.beats.to_real(steady + self.earlier_laps())
    }

    fn earlier_laps(&self) -> Time {
        self.beats.to_steady(self.song_time) - self.steady
    }

    pub(crate) fn bars_since(&self, steady: Time) -> Bars {
        self.beats.written_tempo().bars(self.steady - steady)
    }
}
