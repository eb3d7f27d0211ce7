//! Tracker modules, played into memory at the pitch and level that they have in their trackers.

use std::io::Read;
use std::num::NonZeroU32;

use anyhow::{Context, Result, ensure};
use xmrs::prelude::{Amplification, Finetune, InstrumentType, Module, ModuleFormat, Volume};
use xmrsplayer::prelude::XmrsPlayer;

use super::{CONVERT, ensure_fits, frames_wanted, patterns, s3m, skip_to, unroll};
use crate::math::Time;
use crate::sound::{Recording, Song};

const MOST_BYTES: u64 = 256 << 20;
const RATE: NonZeroU32 = NonZeroU32::new(48_000).unwrap();
/// xmrs tunes a MOD's lowest C to period 6,779, for concert pitch, where ProTracker has 6,848. In 1/256 semitone.
const SHARPNESS: i32 = 45;

pub fn play(file: impl Read, format: ModuleFormat, start: Time, end: Time) -> Result<Song> {
    let module = load(file, format)?;
    let wanted = frames_wanted(RATE, end);
    let stated = player(&module).duration_seconds() * f64::from(RATE.get());
    ensure_fits(wanted.min(stated as usize), RATE)?;
    let frames = mix(&module, wanted);
    ensure!(!frames.is_empty(), "it has no patterns to play");
    let recording = skip_to(start, Recording::new(RATE, frames))?;
    let (beats, notes) = patterns::read(&module, player(&module), start..start + recording.length());
    let channels =
        module.get_num_channels().max(if format == ModuleFormat::Mod { module.channel_defaults.len() } else { 0 });
    Ok(Song::from_patterns(recording, beats, &notes, channels, module.instrument.len()))
}

fn load(file: impl Read, format: ModuleFormat) -> Result<Module> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "a module can have at most {} MB", MOST_BYTES >> 20);
    let (name, module) = match format {
        ModuleFormat::Xm => ("XM", Module::load_xm(&bytes).ok().map(|module| as_in_its_tracker(module, &bytes))),
        ModuleFormat::S3m => ("S3M", s3m::load(&mut bytes)),
        ModuleFormat::It => ("IT", Module::load_it(&bytes).ok()),
        _ => {
            unroll::limit(&mut bytes);
            ("MOD", Module::load_mod(&bytes).ok().map(as_on_an_amiga))
        }
    };
    module.with_context(|| {
        format!("it is cut short, or a kind of {name} that rasterline cannot read; if it plays elsewhere, {CONVERT}")
    })
}

fn as_on_an_amiga(mut module: Module) -> Module {
    for instrument in &mut module.instrument {
        let InstrumentType::Default(instrument) = &mut instrument.instr_type else { continue };
        for sample in instrument.sample.iter_mut().flatten() {
            let tuning = i32::from(sample.finetune.into_q15().raw() >> 7) - SHARPNESS;
            sample.relative_pitch += (tuning / 256) as i8;
            sample.finetune = Finetune::from_ratio(tuning % 256, 256);
        }
    }
    // More channels share the same range, as in OpenMPT.
    module.mix_volume = Volume::from_ratio(2, module.channel_defaults.len().clamp(2, 8) as i32);
    module
}

/// FastTracker and its clones play a centered voice 3 dB louder than other trackers do, and xmrs splits the difference.
fn as_in_its_tracker(module: Module, xm: &[u8]) -> Module {
    let tracker = xm.get(38..).unwrap_or_default();
    let is_loud = tracker.starts_with(b"FastTracker v2") || tracker.starts_with(b"MilkyTracker");
    Module { mix_volume: Volume::from_ratio(if is_loud { 68 } else { 48 }, 128), ..module }
}

fn player(module: &Module) -> XmrsPlayer<'_> {
    let mut player = XmrsPlayer::new(module, RATE.get(), 0);
    player.set_max_loop_count(1);
    player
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
