//! A module's beats and notes, from a run of the player that mixes no sound.

use std::ops::Range;

use xmrs::prelude::Module;
use xmrsplayer::prelude::XmrsPlayer;

use crate::math::{Fixed, Time};
use crate::sound::{Beat, Hit, Pitch};

const ROWS_A_BEAT: usize = 4;
const BEATS_A_BAR: usize = 4;
/// xmrs counts notes from a C that is an octave above MIDI's first.
const LOWEST_NOTE: i32 = 12;
const FULL_VOLUME: i64 = 64;
/// A note's volume is the most that it reaches in this time, since an envelope may begin at nothing.
const ATTACK: Time = Time::from_millis(60);

/// What a channel was last asked for, which a delayed or repeated note plays.
#[derive(Clone, Copy)]
struct Channel {
    sample: u8,
    pitch: Pitch,
    /// Where its latest note is among all.
    note: Option<usize>,
}

/// What a module's patterns hold, timed from where it is first heard.
pub struct Played {
    /// Each pattern begins a bar.
    pub beats: Vec<Beat>,
    pub notes: Vec<Hit>,
    /// When its last row ends, or the last that is heard.
    pub end: Time,
}

/// Plays each row that is `heard` once.
pub fn read(module: &Module, mut player: XmrsPlayer, heard: Range<Time>) -> Played {
    let (mut beats, mut notes) = (Vec::new(), Vec::<Hit>::new());
    let mut channels = vec![Channel { sample: 0, pitch: Pitch::MIDDLE_C, note: None }; module.get_num_channels()];
    // Patterns that the first song never reaches make further songs.
    let mut rows = module.timeline_map.entries.iter().filter(|row| row.song == 0);
    let (mut time, mut ticks_left) = (Time::ZERO - heard.start, 0);
    let (mut order, mut rows_in_pattern) = (None, 0);
    while time < heard.end - heard.start && player.advance_trace_tick() {
        if ticks_left == 0 {
            let Some(row) = rows.next() else { break };
            ticks_left = row.speed_at_row.max(1);
            if order.replace(row.order_idx) != Some(row.order_idx) {
                rows_in_pattern = 0;
            }
            if rows_in_pattern % ROWS_A_BEAT == 0 && time >= Time::ZERO {
                beats.push(Beat { time, number: rows_in_pattern / ROWS_A_BEAT % BEATS_A_BAR });
            }
            rows_in_pattern += 1;
            let cells = module.row_at_with_playhead(0, row.pattern_idx as usize, row.row_idx as usize, row.tick);
            for (Channel { sample, pitch, .. }, (cell, instrument)) in channels.iter_mut().zip(cells) {
                *sample = instrument.and_then(|index| u8::try_from(index.checked_add(1)?).ok()).unwrap_or(*sample);
                *pitch = cell.pitch().map_or(*pitch, |written| Pitch(LOWEST_NOTE + written as i32));
            }
        }
        for ((number, channel), voice) in (1..=u8::MAX).zip(&mut channels).zip(player.channel_snapshots()) {
            let (Channel { sample, pitch, .. }, volume) = (*channel, Fixed::ratio(voice.volume.into(), FULL_VOLUME));
            if voice.struck && voice.gate && time >= Time::ZERO {
                channel.note = Some(notes.len());
                notes.push(Hit { start: time, volume, pitch, channel: number, sample });
            } else if let Some(note) =
                channel.note.map(|note| &mut notes[note]).filter(|note| time - note.start < ATTACK)
            {
                note.volume = note.volume.max(volume);
            }
        }
        // A tick takes 2.5 s divided by the tracker's BPM.
        time += Time::of_frame(5, 2 * player.get_bpm().max(1) as u32);
        ticks_left -= 1;
    }
    Played { beats, notes, end: time }
}
