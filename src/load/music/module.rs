//! Tracker modules, played into memory at the pitch and level that they have in their trackers.

use std::io::Read;
use std::num::NonZeroU32;

use anyhow::{Context, Result, ensure};
use xmrs::prelude::{Amplification, Module, ModuleFormat};
use xmrsplayer::prelude::XmrsPlayer;

use super::patterns::Played;
use super::{ensure_fits, frames_wanted, patterns, s3m, skip_to, trackers};
use crate::math::Time;
use crate::sound::{Recording, Song};

const MOST_BYTES: u64 = 256 << 20;
const RATE: NonZeroU32 = NonZeroU32::new(48_000).unwrap();

pub fn play(file: impl Read, format: ModuleFormat, start: Time, end: Time) -> Result<Song> {
    let module = load(file, format)?;
    let wanted = frames_wanted(RATE, end);
    let stated = player(&module).duration_seconds() * f64::from(RATE.get());
    ensure_fits(wanted.min(stated as usize), RATE)?;
    // The player's own way of telling the end mistakes a delayed row for one that the song has come back to.
    let Played { beats, notes, end } = patterns::read(&module, player(&module), start..end);
    let frames = mix(&module, wanted.min((start + end).frame(RATE.get()) as usize));
    ensure!(!frames.is_empty(), "it has no patterns to play");
    let recording = skip_to(start, Recording::new(RATE, frames))?;
    let channels =
        module.get_num_channels().max(if format == ModuleFormat::Mod { module.channel_defaults.len() } else { 0 });
    Ok(Song::from_patterns(recording, beats, &notes, channels, module.instrument.len()))
}

fn load(file: impl Read, format: ModuleFormat) -> Result<Module> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "a module can have at most {} MB", MOST_BYTES >> 20);
    match format {
        ModuleFormat::Xm => trackers::fasttracker(&mut bytes),
        ModuleFormat::S3m => s3m::load(&mut bytes).with_context(|| trackers::unreadable("S3M")),
        ModuleFormat::It => trackers::impulse_tracker(&bytes),
        _ => trackers::protracker(&mut bytes),
    }
}

fn player(module: &Module) -> XmrsPlayer<'_> {
    XmrsPlayer::new(module, RATE.get(), 0)
}

/// Up to `count` frames. A module that would clip is turned down just far enough.
fn mix(module: &Module, count: usize) -> Vec<[i16; 2]> {
    // The player clips its own output, so it is run more and more quietly until it does not.
    let mut headroom = 1;
    loop {
        let mut player = player(module);
        player.set_amplification(Amplification::from_raw_q4_12(Amplification::UNITY.raw_q4_12() / headroom));
        let mut peak = 1;
        let played = std::iter::from_fn(|| player.sample(true)).map(<[i16; 2]>::from).take(count);
        let unclipped = played.take_while(|frame| {
            peak = frame.iter().fold(peak, |peak, sample| sample.saturating_abs().max(peak));
            peak < i16::MAX
        });
        let mut frames: Vec<_> = unclipped.collect();
        if peak < i16::MAX {
            let gain = f32::from(headroom).min(f32::from(i16::MAX - 1) / f32::from(peak));
            frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = (f32::from(*sample) * gain) as i16);
            return frames;
        }
        headroom *= 4;
    }
}
