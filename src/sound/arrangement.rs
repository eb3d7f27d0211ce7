//! Sections laid end to end, each cut or repeated to the length that the show asks for.

use std::ops::Range;

use super::score::{FULL_VOLUME, InstrumentId, Note, Pitch, ROWS_PER_BAR, Score, Section};
use crate::math::{Fixed, Tempo, Time};
use crate::names::UnknownName;

const LONGEST: Time = Time::from_seconds(2 * 3600);
/// More repeats than fit in any time that can be asked for.
const FOREVER: i64 = 1 << 32;

/// A part's music: a section of the score, and how long it plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cue {
    /// The section's name.
    pub section: String,
    /// The length, to which the section is cut or repeated.
    pub bars: u32,
}

/// The start of a note, for the picture to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Onset {
    /// When it began.
    pub start: Time,
    /// Its pitch.
    pub pitch: Pitch,
    /// How hard it was struck, from 0 to 1.
    pub volume: Fixed,
    /// The instrument's notes in this cue, up to and including this one.
    pub count: u32,
}

/// Why a score cannot be played as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArrangeError {
    /// A cue names a section that the score lacks.
    #[error("in the score, {0}")]
    Section(UnknownName),
    /// The tempo is out of range.
    #[error("the tempo must be from 30 to 300 beats a minute")]
    Tempo,
    /// The cues add up to too much.
    #[error("the music can last at most two hours")]
    TooLong,
}

/// Some rows of a section, played one or more times. No cue needs more than four.
#[derive(Debug)]
struct Span {
    /// The row of the whole piece on which it starts.
    start: i64,
    section: usize,
    rows: Range<i64>,
    repeats: i64,
}

impl Span {
    fn length(&self) -> i64 {
        self.rows.end - self.rows.start
    }
}

/// The notes that one instrument has in one span.
#[derive(Clone, Debug)]
struct Entry {
    /// The row of the whole piece on which the first of them starts.
    first: i64,
    span: usize,
    /// Which of the section's onsets they are.
    notes: Range<usize>,
    /// How many came before them in the same cue.
    earlier: i64,
}

/// One time through a span.
pub struct Pass<'a> {
    pub section: &'a Section,
    /// The row of the whole piece on which it starts.
    pub start: i64,
    /// A row of the whole piece, less the section's row that it plays.
    pub shift: i64,
}

#[derive(Debug)]
pub struct Arrangement {
    pub score: Score,
    pub tempo: Tempo,
    spans: Vec<Span>,
    rows: i64,
    /// By instrument.
    entries: Vec<Vec<Entry>>,
}

impl Arrangement {
    pub fn of_cues(score: &Score, tempo: Tempo, cues: &[Cue]) -> Result<Self, ArrangeError> {
        let mut arrangement = Self::empty(score, tempo)?;
        for cue in cues {
            let index = score.section(&cue.section).map_err(ArrangeError::Section)?;
            let (section, rows) = (&score.sections[index], i64::from(cue.bars) * ROWS_PER_BAR);
            if arrangement.rows + rows > LONGEST.ticks() / tempo.sixteenth().ticks() {
                return Err(ArrangeError::TooLong);
            }
            // A cue that would be mostly ending is better off with the section's start.
            let ending = if rows < section.rows.min(2 * section.ending) { 0 } else { section.ending };
            let body = section.rows - ending;
            let (extra, round) = ((rows - section.rows).max(0), body - section.repeat_from);
            let stretches = [
                (0..body.min(rows - ending), 1),
                (section.repeat_from..body, extra / round),
                (section.repeat_from..section.repeat_from + extra % round, 1),
                (section.rows - ending..section.rows, 1),
            ];
            let whole = [(0..rows, 1)];
            arrangement.add_cue(index, if rows == section.rows { &whole } else { &stretches });
        }
        Ok(arrangement)
    }

    pub fn endless(score: &Score, tempo: Tempo, section: &str) -> Result<Self, ArrangeError> {
        let mut arrangement = Self::empty(score, tempo)?;
        let index = score.section(section).map_err(ArrangeError::Section)?;
        let Section { rows, repeat_from, .. } = score.sections[index];
        arrangement.add_cue(index, &[(0..rows, 1), (repeat_from..rows, FOREVER)]);
        Ok(arrangement)
    }

    fn empty(score: &Score, tempo: Tempo) -> Result<Self, ArrangeError> {
        let [fastest, slowest] = [300, 30].map(|bpm| Tempo::from_bpm(Fixed::int(bpm)).bar());
        if !(fastest..=slowest).contains(&tempo.bar()) {
            return Err(ArrangeError::Tempo);
        }
        let entries = vec![Vec::new(); score.instruments.len()];
        Ok(Self { score: score.clone(), tempo, spans: Vec::new(), rows: 0, entries })
    }

    fn add_cue(&mut self, section: usize, stretches: &[(Range<i64>, i64)]) {
        let first_span = self.spans.len();
        for (rows, repeats) in stretches.iter().filter(|(rows, repeats)| !rows.is_empty() && *repeats > 0) {
            let span = Span { start: self.rows, section, rows: rows.clone(), repeats: *repeats };
            self.rows += span.length() * repeats;
            self.spans.push(span);
        }
        for (id, onsets) in &self.score.sections[section].onsets {
            let mut earlier = 0;
            for (index, span) in self.spans.iter().enumerate().skip(first_span) {
                let [from, to] =
                    [span.rows.start, span.rows.end].map(|row| onsets.partition_point(|note| note.row < row));
                if from < to {
                    let first = span.start + onsets[from].row - span.rows.start;
                    self.entries[id.index()].push(Entry { first, span: index, notes: from..to, earlier });
                    earlier += (to - from) as i64 * span.repeats;
                }
            }
        }
    }

    /// `None` if it is endless.
    pub fn length(&self) -> Option<Time> {
        (self.rows < FOREVER).then(|| self.tempo.sixteenth() * self.rows)
    }

    pub fn pass_at(&self, row: i64) -> Option<Pass<'_>> {
        let span =
            self.spans[..self.spans.partition_point(|span| span.start <= row)].last().filter(|_| row < self.rows)?;
        let start = row - (row - span.start) % span.length();
        Some(Pass { section: &self.score.sections[span.section], start, shift: start - span.rows.start })
    }

    pub fn last_note(&self, id: InstrumentId, time: Time) -> Option<Onset> {
        let row = time.ticks().div_euclid(self.tempo.sixteenth().ticks());
        let entries = self.entries.get(id.index())?;
        let entry = entries[..entries.partition_point(|entry| entry.first <= row)].last()?;
        let span = &self.spans[entry.span];
        let notes = &self.score.sections[span.section].onsets[&id][entry.notes.clone()];
        let repeat = ((row - entry.first) / span.length()).min(span.repeats - 1);
        let shift = span.start + repeat * span.length() - span.rows.start;
        let begun = notes.partition_point(|note| note.row + shift <= row);
        let Note { row, pitch, volume, .. } = notes[begun - 1];
        Some(Onset {
            start: self.tempo.sixteenth() * (row + shift),
            pitch,
            volume: Fixed::ratio(volume.into(), FULL_VOLUME.into()),
            count: (entry.earlier + repeat * notes.len() as i64 + begun as i64) as u32,
        })
    }
}
