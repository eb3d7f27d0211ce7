//! The timeline: which layers are on which screen at an instant, and with what settings.
#![deny(clippy::float_arithmetic)]

mod follow;
mod join;
mod layer;
mod moment;
mod overrides;
mod part;
mod retiming;
mod track;

use std::ops::Range;
use std::path::PathBuf;

pub use follow::{Follow, Followed, Response};
pub use join::{Join, JoinStyle, Joining, Seam};
pub use layer::{Drawing, Layer};
pub use moment::Moment;
pub use overrides::{Override, Overrides};
pub use part::{Dolly, Part, TimedCaption};
pub use retiming::{Retiming, WayBack};
pub use track::{Curve, Ease, Key, Oscillation, Track, Tracks};

use crate::math::{BeatMap, Tempo, Time};
pub use crate::names::UnknownName;
use crate::sound::{Song, Soundtrack, Stream};

/// Parts end to end, and their music. One effect alone is a show of one endless part.
#[derive(Debug)]
pub struct Show {
    /// At least one, each starting where the one before ends.
    pub(crate) parts: Vec<Part>,
    pub(crate) is_endless: bool,
    /// Where it has been made to loop.
    pub(crate) seam: Option<Seam>,
    pub(crate) beats: BeatMap,
    pub(crate) soundtrack: Soundtrack,
    pub(crate) song: Option<Song>,
    pub(crate) song_plays_on: bool,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

impl Show {
    /// The parts, in order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The first part of that name.
    pub fn part_named(&self, name: &str) -> Result<&Part, UnknownName> {
        let part = self.parts.iter().find(|part| part.name().eq_ignore_ascii_case(name));
        part.ok_or_else(|| UnknownName::among("part", name, self.parts.iter().map(Part::name)))
    }

    /// The part that plays at `time`; the first before the start, and the last after the end.
    pub fn part_at(&self, time: Time) -> &Part {
        &self.parts[self.index_at(time)]
    }

    /// The part that is coming in, if its join has begun. A join ends as its part starts. A view that `stays_in_part`
    /// sees only the one that closes a loop.
    pub(crate) fn joining_at(&self, time: Time, stays_in_part: bool) -> Option<Joining<'_>> {
        let back = self.seam.as_ref().and_then(|Seam { lap, join }| {
            let left = lap.end - time;
            Joining::begun(self.part_at(lap.start), lap.start - left, *join, left)
        });
        back.or_else(|| {
            let next = self.parts.get(self.index_at(time) + 1).filter(|_| !stays_in_part)?;
            let is_in_lap = |lap: &Range<Time>| lap.start <= next.start - next.join.length && next.start < lap.end;
            Joining::begun(next, time, next.join, next.start - time)
                .filter(|_| self.seam.as_ref().is_none_or(|seam| is_in_lap(&seam.lap)))
        })
    }

    /// Whether a stretch of it has been made to loop.
    pub(crate) fn is_loop(&self) -> bool {
        self.seam.is_some()
    }

    /// Whether that loop needs the monitor to get back to its start.
    pub(crate) fn wipes_back(&self) -> bool {
        self.seam.as_ref().is_some_and(|seam| seam.join.style != JoinStyle::Cut)
    }

    pub(crate) fn index_at(&self, time: Time) -> usize {
        self.parts.partition_point(|part| part.start() <= time).saturating_sub(1)
    }

    /// An instant as one of the parts sees it.
    pub(crate) fn moment(&self, part: &Part, time: Time) -> Moment<'_> {
        Moment::new(time, part.start(), &self.beats, &self.soundtrack)
    }

    /// How long it runs, unless it is endless.
    pub fn length(&self) -> Option<Time> {
        self.parts.last().filter(|_| !self.is_endless).map(|last| last.start() + last.length())
    }

    /// The tempo that it has most of the time.
    pub fn tempo(&self) -> Tempo {
        self.beats.usual_tempo()
    }

    /// Where its bars fall.
    pub(crate) fn beats(&self) -> &BeatMap {
        &self.beats
    }

    /// The song that it plays, unless it plays a score.
    pub(crate) fn song(&self) -> Option<&Song> {
        self.song.as_ref()
    }

    /// Whether that song goes on when the show loops, because the show was not made for it.
    pub(crate) fn song_plays_on(&self) -> bool {
        self.song_plays_on
    }

    /// Its music as stereo samples, `rate` of them a second.
    pub fn sound(&self, rate: u32) -> Stream {
        self.soundtrack.stream(rate)
    }

    pub(crate) fn soundtrack(&self) -> &Soundtrack {
        &self.soundtrack
    }

    /// The user's files that it was read from.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What the user should know about it, such as letters that no font has.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
