//! Settings as a show file writes them: a number, a list of keys, or a table that adds a rate, a wave or an instrument.

use std::ops::{Range, RangeInclusive};

use anyhow::Result;

use super::document::{Table, Value};
use super::show_music::ShowMusic;
use crate::effect::Knob;
use crate::math::{Bars, Fixed};
use crate::show::{Curve, Ease, Follow, Key, Oscillation, Response, Track, Tracks};

const ANY_NUMBER: RangeInclusive<Fixed> = Fixed::int(-1_000_000_000)..=Fixed::int(1_000_000_000);
const ANY_BAR: RangeInclusive<Fixed> = Fixed::int(-100_000)..=Fixed::int(100_000);
const ANY_LENGTH: RangeInclusive<Fixed> = Fixed::ratio(1, 1000)..=Fixed::int(100_000);

const EASES: [(&str, Ease); 5] =
    [("step", Ease::Step), ("linear", Ease::Linear), ("smooth", Ease::Smooth), ("in", Ease::In), ("out", Ease::Out)];
const RESPONSES: [(&str, Response); 4] =
    [("pulse", Response::Pulse), ("sweep", Response::Sweep), ("count", Response::Count), ("pitch", Response::Pitch)];

/// A place in a part. Those counted from its end stay there when the part grows or shrinks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    FromStart(Fixed),
    FromEnd(Fixed),
}

impl Place {
    /// `2.5`, `"2:2"` (bar and beat), `-1` (a bar before the end) or `"end"`.
    fn read(value: Value) -> Result<Self> {
        if !value.is_text() {
            return value
                .number(ANY_BAR)
                .map(|bar| if bar < Fixed::ZERO { Self::FromEnd(bar) } else { Self::FromStart(bar) });
        }
        let bar_and_beat = |text: &str| {
            let (bar, beat) = text.split_once(':')?;
            let (bar, beat): (u16, u8) = (bar.parse().ok()?, beat.parse().ok().filter(|&beat| beat < 4)?);
            Some(Self::FromStart(Fixed::int(bar.into()) + Fixed::ratio(beat.into(), 4)))
        };
        match value.text()? {
            "end" => Ok(Self::FromEnd(Fixed::ZERO)),
            text => bar_and_beat(text).ok_or_else(|| value.expected("at a bar such as 2.5, \"2:2\", -1 or \"end\"")),
        }
    }

    fn in_part_of(self, length: Bars) -> Bars {
        match self {
            Self::FromStart(bar) => Bars(bar),
            Self::FromEnd(bar) => Bars(length.0 + bar),
        }
    }
}

/// A scroller's `travel`, when it goes at a steady rate that its part can grow to suit.
#[derive(Clone, Copy)]
pub struct SteadyTravel {
    idle_bars: Fixed,
    head_start: Fixed,
    per_bar: Fixed,
}

impl SteadyTravel {
    pub fn of(layer: &mut Table) -> Result<Option<Self>> {
        let Some(travel) = layer.get("travel").filter(|travel| travel.is_table()) else { return Ok(None) };
        let mut travel = travel.table()?;
        let per_bar = travel.read("per_bar", |rate| rate.number(ANY_NUMBER))?.filter(|&rate| rate > Fixed::ZERO);
        let head_start = travel.get("keys").and_then(|keys| keys.number(ANY_NUMBER).ok()).unwrap_or_default();
        let start = travel.read("start", Place::read)?.unwrap_or(Place::FromStart(Fixed::ZERO));
        // A layer that ends at a fixed bar would gain nothing from a longer part.
        Ok(match (start, layer.read("until", Place::read)?.unwrap_or(Place::FromEnd(Fixed::ZERO))) {
            (Place::FromStart(start), Place::FromEnd(until)) => {
                per_bar.map(|per_bar| Self { idle_bars: start - until, head_start, per_bar })
            }
            _ => None,
        })
    }

    /// How long the part must be for it to come that far.
    pub fn bars_for(self, travel: Fixed) -> Bars {
        Bars(self.idle_bars + (travel - self.head_start) / self.per_bar)
    }
}

/// Reads the tracks of one part.
#[derive(Clone, Copy)]
pub struct TrackReader<'a> {
    /// The part's length.
    pub length: Bars,
    /// The music that tracks can follow.
    pub music: &'a ShowMusic,
}

impl TrackReader<'_> {
    /// The tracks that a table has for any of these knobs.
    pub fn tracks(self, table: &mut Table, knobs: &[Knob]) -> Result<Tracks> {
        let mut tracks = Vec::new();
        for (number, knob) in knobs.iter().enumerate() {
            if let Some(value) = table.get(knob.name) {
                tracks.push((number, Track { is_typed: value.is_typed(), ..self.track(value, knob)? }));
            }
        }
        Ok(Tracks(tracks))
    }

    /// The same for a table whose other keys have all been read by now.
    pub fn finish(self, mut table: Table, knobs: &[Knob]) -> Result<Tracks> {
        let tracks = self.tracks(&mut table, knobs)?;
        table.finish().map(|()| tracks)
    }

    /// The bars between a table's `from` and `until`, or else between those given.
    pub fn bars(self, table: &mut Table, usual: Range<Bars>) -> Result<Range<Bars>> {
        let (from, until) = (table.read("from", Place::read)?, table.read("until", Place::read)?);
        if let (Some(from), Some(until)) = (from, until)
            && std::mem::discriminant(&from) == std::mem::discriminant(&until)
            && until <= from
        {
            return Err(table.require("until")?.expected("later than `from`"));
        }
        let or = |place: Option<Place>, usual| place.map_or(usual, |place| place.in_part_of(self.length));
        Ok(or(from, usual.start)..or(until, usual.end))
    }

    fn track(self, value: Value, knob: &Knob) -> Result<Track> {
        let keys = |value| self.curve(value, knob.min..=knob.max);
        if value.is_typed() && value.is_text() && value.text()?.starts_with(['[', '{']) {
            return Err(value.expected("keys such as [[0, 1], [4, 2, 'smooth']] or a table such as { per_bar = 1 }"));
        }
        if !value.is_table() {
            return Ok(Track { keys: keys(value)?, ..Track::default() });
        }
        let mut table = value.table()?;
        let length = |table: &mut Table, key, usual| {
            table.read(key, |value| value.number(ANY_LENGTH)).map(|length| Bars(length.unwrap_or(usual)))
        };
        let mut track = Track {
            keys: table.read("keys", keys)?.unwrap_or_default(),
            per_bar: table.read("per_bar", |rate| rate.number(ANY_NUMBER))?.unwrap_or_default(),
            start: table.read("start", Place::read)?.map(|start| start.in_part_of(self.length)).unwrap_or_default(),
            ..Track::default()
        };
        for (key, wave) in [("wave", &mut track.wave), ("bounce", &mut track.bounce)] {
            if let Some(height) = table.get(key) {
                let height = self.curve(height, ANY_NUMBER)?;
                *wave = Some(Oscillation { height, period: length(&mut table, "period", Fixed::ONE)? });
            }
        }
        if let Some(name) = table.get("follow") {
            track.follow = Some(Follow {
                followed: self.music.followed(name.text()?).map_err(|unknown| name.error(unknown))?,
                response: table.read("as", |response| response.choice("response", &RESPONSES))?.unwrap_or_default(),
                amount: self.curve(table.require("amount")?, ANY_NUMBER)?,
                decay: length(&mut table, "decay", Fixed::ratio(1, 4))?,
            });
        }
        table.finish()?;
        Ok(track)
    }

    fn curve(self, value: Value, range: RangeInclusive<Fixed>) -> Result<Curve> {
        if !value.is_list() {
            return Ok(Curve(vec![Key { at: Bars::default(), value: value.number(range)?, ease: Ease::Step }]));
        }
        let mut keys: Vec<Key> = Vec::new();
        let mut last_place = None;
        for key in value.list()? {
            let (place, number, ease) = match key.list().as_deref() {
                Ok(&[place, number]) => (place, number, Ease::default()),
                Ok(&[place, number, ease]) => (place, number, ease.choice("ease", &EASES)?),
                _ => return Err(key.expected("a list of keys such as [[0, 1], [4, 2, \"smooth\"]]")),
            };
            let place = Place::read(place)?;
            if last_place.replace(place) > Some(place) {
                return Err(key.expected("keyed in order, with bars counted from the end last"));
            }
            // In a part that has been cut short, its exit wins over the keys that it now overlaps.
            let at = place.in_part_of(self.length);
            keys.truncate(keys.partition_point(|earlier| earlier.at <= at));
            keys.push(Key { at, value: number.number(range.clone())?, ease });
        }
        if keys.is_empty() { Err(value.expected("given at least one key")) } else { Ok(Curve(keys)) }
    }
}
