//! What every voice plays at every tick, as a pure function.

use super::arrangement::Arrangement;
use super::chip::{MOST_VOICES, Tone};
use super::corda;
use super::player::{self, Ticks};
use super::score::{Mix, Note};
use crate::machine::Model;

#[derive(Debug)]
pub enum Program {
    Silence,
    Score(Arrangement),
    CordaTic80,
    CordaPico8,
}

/// Tells one sounding of a note from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Take {
    /// The tick on which it began.
    pub since: i64,
    lane: usize,
}

#[derive(Clone, Copy)]
pub struct Voice<'a> {
    pub tone: Tone<'a>,
    pub take: Take,
    pub note: Option<&'a Note>,
}

/// One chip's orders for one tick.
#[derive(Default)]
pub struct Orders<'a> {
    pub voices: [Option<Voice<'a>>; MOST_VOICES],
    pub mix: Mix,
}

impl Program {
    pub fn arrangement(&self) -> Option<&Arrangement> {
        if let Self::Score(arrangement) = self { Some(arrangement) } else { None }
    }

    pub fn ticks(&self) -> Ticks {
        self.arrangement().map_or(Ticks::SIXTY_HERTZ, |arrangement| Ticks::at_tempo(arrangement.tempo))
    }

    pub fn orders(&self, model: Model, tick: i64) -> Orders<'_> {
        let poked = |tone, since| (tick >= since).then_some(Voice { tone, take: Take { since, lane: 0 }, note: None });
        match (self, model) {
            (Self::Score(arrangement), _) => self.scored(arrangement, model, tick).unwrap_or_default(),
            // Both listings are far quieter than the tune, and are turned up to meet it.
            (Self::CordaTic80, Model::Tic80) => {
                Orders { voices: [poked(corda::tic80(tick), corda::FIRST_TICK); MOST_VOICES], mix: [5.0; 2] }
            }
            (Self::CordaPico8, Model::Pico8) => {
                Orders { voices: [poked(corda::pico8(tick), 0), None, None, None], mix: [2.0; 2] }
            }
            _ => Orders::default(),
        }
    }

    fn scored<'a>(&self, arrangement: &'a Arrangement, model: Model, tick: i64) -> Option<Orders<'a>> {
        let ticks = self.ticks();
        let pass = arrangement.pass_at(tick.div_euclid(ticks.per_row))?;
        let tick = tick - pass.shift * ticks.per_row;
        let mut orders = Orders { mix: pass.section.mix[model as usize], ..Orders::default() };
        for (index, lane) in pass.section.lanes.iter().enumerate().rev() {
            if lane.model == model
                && orders.voices[lane.voice].is_none()
                && let Some(note) = player::note_at(lane, ticks, tick)
                && let Some(tone) =
                    player::tone(note, &arrangement.score.instruments[note.instrument.index()], ticks, tick)
            {
                let since = (note.attack + pass.shift).max(pass.start) * ticks.per_row;
                orders.voices[lane.voice] = Some(Voice { tone, take: Take { since, lane: index }, note: Some(note) });
            }
        }
        Some(orders)
    }
}
