//! Reads a user's music: recordings through Symphonia, and modules through xmrs.

mod kind;
mod module;
mod patterns;
mod recorded;
mod s3m;
mod trackers;
mod unroll;

use std::cell::Cell;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::num::NonZeroU32;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use anyhow::{Context, Result, bail, ensure};
use symphonia::core::io::MediaSource;

use self::kind::Kind;
pub use self::kind::{HEAD_BYTES, is_music};
use crate::math::Time;
use crate::pack;
use crate::sound::{Recording, Song};

/// Half a gigabyte: 46 minutes at 48 kHz.
const MOST_FRAMES: usize = 1 << 27;
/// The advice for music that is whole, but beyond our decoders.
const CONVERT: &str = "convert it with `ffmpeg -i FILE song.flac`";

/// Decodes a file from `start`, for that `length` or else to its end, and finds its beats and hits.
pub fn read(path: &Path, start: Time, length: Option<Time>) -> Result<Song> {
    let end = length.map_or(Time::LATEST, |length| start + length);
    let read = || {
        let mut file: Box<dyn MediaSource> = match pack::file_at(path) {
            Some(packed) => Box::new(Cursor::new(packed)),
            None => Box::new(File::open(path)?),
        };
        let mut head = Vec::new();
        file.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        ensure!(!head.is_empty(), "it is empty");
        file.rewind()?;
        match Kind::of(&head) {
            Some(Kind::Module(format)) => module::play(file, format, start, end),
            // An MP3 may begin with anything, so the decoders get to search a file of no known kind too.
            kind => skip_to(start, recorded::decode(file, kind.is_some(), end)?).map(Song::by_ear),
        }
    };
    without_panic(read).with_context(|| format!("cannot read the music {}", path.display()))
}

fn skip_to(start: Time, recording: Recording) -> Result<Recording> {
    let length = recording.length();
    recording.starting_at(start).with_context(|| format!("--music-at {start} is past its end, at {length}"))
}

/// How many frames to keep for a show of that length. One more than fit means that it is too long.
fn frames_wanted(rate: NonZeroU32, length: Time) -> usize {
    (length.frame(rate.get()) as usize).min(MOST_FRAMES) + 1
}

fn ensure_fits(frames: usize, rate: NonZeroU32) -> Result<()> {
    let minutes = MOST_FRAMES / rate.get() as usize / 60;
    ensure!(frames <= MOST_FRAMES, "at {rate} Hz, at most {minutes} minutes of it fit in memory");
    Ok(())
}

/// The decoders panic on some damaged files. That becomes an error like any other, and prints nothing.
fn without_panic<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_READING.get() {
                report(panic);
            }
        }));
    });
    IS_READING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    IS_READING.set(false);
    let Ok(result) = result else { bail!("the decoder failed on it; if it plays elsewhere, {CONVERT}") };
    result
}
