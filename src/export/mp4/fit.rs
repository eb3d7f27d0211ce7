//! An MP4 within a budget. H.264 takes any number of bits, so we choose the largest picture that they can keep sharp.

use std::path::Path;

use anyhow::Result;
use tempfile::TempDir;

use super::{Bits, Encoding};
use crate::export::budget::Rung;
use crate::export::draft::{TEMPORARY_PREFIX, folder_of};
use crate::export::{Budget, Export, FrameRate};

const LADDER: [Rung; 6] = [
    (1280, FrameRate::whole(60)),
    (1280, FrameRate::whole(30)),
    (960, FrameRate::whole(30)),
    (640, FrameRate::whole(30)),
    (480, FrameRate::whole(30)),
    (320, FrameRate::whole(30)),
];
/// The bits for each pixel that keep the show sharp, and the fewest at which it is still worth watching.
const SHARP: f64 = 0.04;
const BEARABLE: f64 = 0.008;
/// The sound gets this share of the bits, but no fewer than stereo needs.
const SOUND_SHARE: f64 = 0.1;
const LEAST_SOUND: f64 = 48e3;
/// The file's headers, and its index of each frame and each block of sound.
const HEADER_BYTES: f64 = 3000.0;
const INDEX_BITS_A_SECOND: f64 = 10e3;
/// The encoder is told to use this share of what there is, since it misses its aim by a little.
const AIM: f64 = 0.96;
/// The runs with ever fewer bits. The first nearly always fits.
const MOST_RETRIES: usize = 3;

/// Writes the best choice that fits to `path`, and returns it.
pub fn write_within<'a>(export: &Export<'a>, budget: Budget, path: &Path) -> Result<Export<'a>> {
    let (seconds, most) = (export.length().to_duration().as_secs_f64(), budget.most.0 as f64);
    let all = (most - HEADER_BYTES) * 8.0 / seconds - INDEX_BITS_A_SECOND;
    let sound = if export.mute { 0.0 } else { (all * SOUND_SHARE).clamp(LEAST_SOUND, Bits::USUAL.sound) };
    let mut picture = all * AIM - sound;

    let choices = budget.choices(export, &LADDER);
    let sharp = choices.iter().find(|choice| picture >= choice.pixels_a_second() * SHARP);
    let choice = sharp.or(choices.last()).unwrap_or(export);
    let lacking = choice.pixels_a_second() * BEARABLE - picture;
    if lacking > 0.0 {
        return budget.refuse(choice, most + lacking / AIM * seconds / 8.0);
    }

    let notes = TempDir::with_prefix_in(TEMPORARY_PREFIX, folder_of(path))?;
    let encoding = Encoding::prepare(choice, path)?;
    let size_with = |picture: Option<f64>| -> Result<f64> {
        encoding.run(Bits { picture, sound }, Some(&notes.path().join("x264")))?;
        Ok(path.metadata()?.len() as f64)
    };
    // A calm picture may fit at the usual quality. If not, that run has told the encoder where the bits are needed.
    let mut size = size_with(None)?;
    for _ in 0..MOST_RETRIES {
        if size > most {
            size = size_with(Some(picture))?;
            picture *= (AIM * most / size).powi(2);
        }
    }
    if size <= most { Ok(choice.clone()) } else { budget.refuse(choice, size) }
}
