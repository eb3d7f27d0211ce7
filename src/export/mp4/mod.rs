//! MP4 as browsers and video sites want it. We feed ffmpeg Y4M through a pipe, and the sound from a temporary file.

mod fit;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tempfile::{NamedTempFile, TempPath};

use super::draft::{TEMPORARY_PREFIX, folder_of};
use super::ffmpeg::{self, FfmpegRun, WHERE_TO_GET};
use super::y4m::{self, Chroma};
use super::{Budget, Draft, Export, wav};

/// Y4M cannot say which colors it means, so the frames are labeled on the way in, and then nothing converts them.
const LABEL: &str = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";
const COLORS: &str = "-pix_fmt yuv420p -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";

const X264: &str = "libx264";
const X264_SETTINGS: &str = "-preset veryfast -profile:v high";
/// The H.264 encoders that a build without x264 may have, and that need no particular graphics card.
const OTHER_ENCODERS: [&str; 3] = ["libopenh264", "h264_videotoolbox", "h264_mf"];
/// Those take a bit rate instead of a quality. Scanlines and dither need a generous one.
const BITS_A_PIXEL: f64 = 0.4;
const BITS_A_SECOND: std::ops::RangeInclusive<f64> = 1e6..=1e8;
/// The cause of a failure is in the first few lines of ffmpeg's complaints.
const MOST_COMPLAINTS: usize = 8;

/// Writes the export, or the best choice of it that fits the budget, and returns that.
pub fn write<'a>(export: &Export<'a>, budget: Option<Budget>, draft: &mut Draft) -> Result<Export<'a>> {
    let write_to = |path: &Path| match budget {
        Some(budget) => fit::write_within(export, budget, path),
        None => Encoding::prepare(export, path)?.run(Bits::USUAL, None).map(|()| export.clone()),
    };
    if let Some(path) = draft.temporary_path() {
        return write_to(path);
    }
    // ffmpeg goes back to put the index first, which a pipe does not allow.
    let mut whole = NamedTempFile::with_prefix(TEMPORARY_PREFIX)?;
    let written = write_to(whole.path())?;
    io::copy(&mut whole, draft)?;
    Ok(written)
}

/// Bits a second.
#[derive(Clone, Copy)]
struct Bits {
    /// None takes as many as a good picture needs.
    picture: Option<f64>,
    sound: f64,
}

impl Bits {
    const USUAL: Self = Self { picture: None, sound: 256e3 };
}

/// All that stays the same when ffmpeg is run on an export more than once.
struct Encoding<'a> {
    export: &'a Export<'a>,
    path: &'a Path,
    encoder: &'static str,
    sound: Option<TempPath>,
}

impl<'a> Encoding<'a> {
    fn prepare(export: &'a Export, path: &'a Path) -> Result<Self> {
        let encoder = best_encoder(export)?;
        let sound = (!export.mute).then(|| write_sound(export, folder_of(path))).transpose()?;
        Ok(Self { export, path, encoder, sound })
    }

    /// Writes the file. In a run that takes what it needs, x264 keeps `notes` on how hard each frame was, and by those
    /// it shares out the bits in a run that is given them.
    fn run(&self, bits: Bits, notes: Option<&Path>) -> Result<()> {
        let mut command = ffmpeg::command();
        command.args("-y -f yuv4mpegpipe -i pipe:0".split(' '));
        if let Some(sound) = &self.sound {
            command.args(["-f", "wav", "-i"]).arg(as_file(sound));
            command.args(["-c:a", "aac", "-b:a", &format!("{:.0}", bits.sound)]);
        }
        command.args(["-vf", LABEL, "-c:v", self.encoder]).args(self.quality(bits).split(' ')).args(COLORS.split(' '));
        if let Some(notes) = notes.filter(|_| self.encoder == X264) {
            let pass = if bits.picture.is_none() { "1" } else { "2" };
            command.args(["-fastfirstpass", "0", "-pass", pass, "-passlogfile"]).arg(notes);
        }
        command.args(["-movflags", "+faststart", "-f", "mp4"]).arg(as_file(self.path));

        self.export.progress.reset();
        let feed = |input| y4m::write(self.export, Chroma::Shared, input);
        let FfmpegRun { status, output, fed } = ffmpeg::run(command, self.export, feed)?;
        // Older versions report a full disk at the end of the file and then exit with 0.
        if !status.success() || output.contains("Error") {
            bail!("ffmpeg failed ({status}): {}", Vec::from_iter(output.lines().take(MOST_COMPLAINTS)).join("; "));
        }
        if let Err(error) = fed {
            bail!("ffmpeg stopped reading before the last frame: {error:#}");
        }
        ensure!(starts_like_mp4(self.path), "ffmpeg ended without writing a video");
        Ok(())
    }

    fn quality(&self, bits: Bits) -> String {
        let generous =
            (self.export.pixels_a_second() * BITS_A_PIXEL).clamp(*BITS_A_SECOND.start(), *BITS_A_SECOND.end());
        match (self.encoder, bits.picture) {
            (X264, None) => format!("{X264_SETTINGS} -crf 17"),
            (X264, Some(bits)) => format!("{X264_SETTINGS} -b:v {bits:.0}"),
            (_, bits) => format!("-b:v {:.0}", bits.unwrap_or(generous)),
        }
    }
}

/// The best H.264 encoder that this ffmpeg has.
fn best_encoder(export: &Export) -> Result<&'static str> {
    let mut command = ffmpeg::command();
    command.arg("-encoders");
    let list = ffmpeg::run(command, export, |_| Ok(()))?.output;
    let has = |encoder: &str| list.lines().any(|line| line.split_whitespace().nth(1) == Some(encoder));
    // An ffmpeg that gives no list will say what is wrong with it when it gets real work.
    if has(X264) || !list.contains("Encoders:") {
        return Ok(X264);
    }
    let other = OTHER_ENCODERS.into_iter().find(|encoder| has(encoder));
    other.with_context(|| {
        format!("this ffmpeg has no H.264 encoder. Get one that was built with libx264, with {WHERE_TO_GET}")
    })
}

/// The sound of exactly the frames that are exported.
fn write_sound(export: &Export, folder: &Path) -> Result<TempPath> {
    let mut file = NamedTempFile::with_prefix_in(TEMPORARY_PREFIX, folder)?;
    let start = export.time_of(export.frames().start);
    wav::write(export, start..start + export.length(), file.as_file_mut())?;
    Ok(file.into_temp_path())
}

/// Keeps ffmpeg from reading a name as an option or a protocol.
fn as_file(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

fn starts_like_mp4(path: &Path) -> bool {
    let mut head = [0; 8];
    File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head.ends_with(b"ftyp")
}
