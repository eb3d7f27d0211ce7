//! Reads a user's music: WAV, FLAC, Ogg Vorbis and MP3 through rodio, and ProTracker modules through xmrs.

use std::fs::{self, File};
use std::num::NonZeroU32;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use rodio::Source;
use xmrs::prelude::Module;
use xmrsplayer::prelude::XmrsPlayer;

use crate::math::Time;
use crate::sound::Recording;

/// Half a gigabyte: 46 minutes at 48 kHz.
const MOST_FRAMES: usize = 1 << 27;
const RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;
/// Thirty-one samples of 128 kB, and all the patterns that a module can have, come to less.
const MOST_MODULE_BYTES: u64 = 8 << 20;
const MODULE_RATE: NonZeroU32 = NonZeroU32::new(48_000).unwrap();

/// Decodes as much of a file as a show of that `length` plays: all of it, if the show is endless.
pub fn read(path: &Path, length: Option<Time>) -> Result<Recording> {
    let length = length.unwrap_or(Time::LATEST);
    let is_module = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mod"));
    let recording = if is_module { play_module(path, length) } else { decode(path, length) };
    recording.with_context(|| format!("cannot read the music {}", path.display()))
}

fn decode(path: &Path, length: Time) -> Result<Recording> {
    let file = File::open(path)?;
    // rodio panics on an MP3 that ends before its first sound, as a broken download can.
    let decoder = std::panic::catch_unwind(|| rodio::Decoder::try_from(file).ok());
    let mut decoder = decoder.ok().flatten().context("it is damaged, or is not PCM WAV, FLAC, Ogg Vorbis or MP3")?;
    let (rate, stated) = (decoder.sample_rate(), decoder.total_duration());
    ensure!(RATES.contains(&rate.get()), "its sample rate of {rate} Hz is not from 1 to 384 kHz");
    let shares = downmix(decoder.channels().get().into());
    let frames = std::iter::from_fn(|| {
        let mut frame = [0.0; 2];
        for [left, right] in &shares {
            let sample = decoder.next()?;
            frame = [frame[0] + sample * left, frame[1] + sample * right];
        }
        Some(frame.map(|sample| (sample * 32_768.0 + 0.5_f32.copysign(sample)) as i16))
    });
    Ok(Recording::new(rate, collect(frames, rate, stated.map(Time::from), length)?))
}

/// Each channel's share of left and right, for channels in WAV's order.
fn downmix(channels: usize) -> Vec<[f32; 2]> {
    let shares = (0..channels).map(|channel| match (channels, channel) {
        (1, _) => [1.0, 1.0],
        (3 | 5.., 2) => [0.7, 0.7],
        (6.., 3) => [0.0, 0.0],
        (5, 3..) => [[0.0, 1.0], [1.0, 0.0]][channel % 2],
        _ => [[1.0, 0.0], [0.0, 1.0]][channel % 2],
    });
    let total: f32 = shares.clone().map(|[left, _]| left).sum();
    shares.map(|share| share.map(|gain| gain / total)).collect()
}

fn play_module(path: &Path, length: Time) -> Result<Recording> {
    ensure!(fs::metadata(path)?.len() <= MOST_MODULE_BYTES, "it is too large to be a ProTracker module");
    let module =
        Module::load_mod(&fs::read(path)?).map_err(|_| anyhow!("it is damaged, or is not a ProTracker module"))?;
    let mut player = XmrsPlayer::new(&module, MODULE_RATE.get(), 0);
    player.set_max_loop_count(1);
    let stated = Time::from_seconds(player.duration_seconds() as u32 as i64);
    // The Amiga's hard left and right are brought closer, as for the show's own tune.
    let soften = |near: i16, far: i16| ((2 * i32::from(near) + i32::from(far)) / 3) as i16;
    let frames =
        std::iter::from_fn(|| player.sample(true)).map(|(left, right)| [soften(left, right), soften(right, left)]);
    Ok(Recording::new(MODULE_RATE, collect(frames, MODULE_RATE, Some(stated), length)?))
}

/// Takes frames up to `length`. A length that the file states lets a hopeless one be refused before it is decoded.
fn collect(
    frames: impl Iterator<Item = [i16; 2]>,
    rate: NonZeroU32,
    stated: Option<Time>,
    length: Time,
) -> Result<Vec<[i16; 2]>> {
    let count = |time: Time| time.frame(rate.get()) as usize;
    let too_long =
        || format!("at {rate} Hz, at most {} minutes of it fit in memory", MOST_FRAMES / rate.get() as usize / 60);
    ensure!(stated.is_none_or(|stated| count(stated.min(length)) <= MOST_FRAMES), too_long());
    let frames: Vec<_> = frames.take(count(length).min(MOST_FRAMES) + 1).collect();
    ensure!(frames.len() <= MOST_FRAMES, too_long());
    ensure!(!frames.is_empty(), "it holds no sound");
    Ok(frames)
}
