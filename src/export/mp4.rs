//! MP4 as browsers and video sites want it. We feed ffmpeg Y4M through a pipe, and the sound from a temporary file.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use tempfile::TempPath;

use super::draft::folder_of;
use super::y4m::{self, Chroma};
use super::{Draft, Export, wav};

const MISSING: &str = "MP4 needs the program ffmpeg, which is not on the PATH. Get it with `sudo apt install ffmpeg`, \
    `brew install ffmpeg` or `winget install ffmpeg`, or from https://ffmpeg.org. Without it, .gif, .y4m, .png and \
    .wav still work";

/// Y4M cannot say which colors it means, so the frames are labelled on the way in, and then nothing converts them.
const LABEL: &str = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";
const VIDEO: &str = "-c:v libx264 -preset veryfast -crf 17 -profile:v high -pix_fmt yuv420p \
    -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";
const SOUND: &str = "-c:a aac -b:a 256k";

pub fn write(export: &Export, draft: &Draft) -> Result<()> {
    let mut command = Command::new("ffmpeg");
    command.args("-nostdin -v error -y -f yuv4mpegpipe -i pipe:0".split(' '));
    let sound = (!export.mute).then(|| write_sound(export, folder_of(draft.path()))).transpose()?;
    if let Some(sound) = &sound {
        command.args(["-f", "wav", "-i"]).arg(as_file(sound)).args(SOUND.split(' '));
    }
    command.args(["-vf", LABEL]).args(VIDEO.split(' '));
    command.args(["-movflags", "+faststart", "-f", "mp4"]).arg(as_file(draft.path()));

    // Unlike a pipe, a file cannot fill up and stall ffmpeg.
    let mut log = tempfile::tempfile_in(folder_of(draft.path()))?;
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn();
    let mut ffmpeg = spawned.map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!(MISSING),
        _ => anyhow!(error).context("cannot start ffmpeg"),
    })?;
    let input = ffmpeg.stdin.take().expect("its input is piped");
    let (status, fed) = thread::scope(|scope| {
        let waiter = scope.spawn(|| wait(export, &mut ffmpeg));
        let fed = y4m::write(export, Chroma::Shared, input);
        (waiter.join().expect("waiting cannot panic"), fed)
    });
    export.carry_on()?;

    let status = status.context("lost track of ffmpeg")?;
    let mut complaints = Vec::new();
    log.rewind().and_then(|()| log.take(2000).read_to_end(&mut complaints))?;
    let complaints = String::from_utf8_lossy(&complaints);
    // Older versions report a full disk at the end of the file and then exit with 0.
    if !status.success() || complaints.contains("Error") {
        bail!("ffmpeg failed ({status})\n{}", complaints.trim_end());
    }
    fed.context("ffmpeg stopped reading before the last frame")
}

/// The sound of exactly the frames that are exported.
fn write_sound(export: &Export, folder: &Path) -> Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix(".rasterline-").tempfile_in(folder)?;
    let frames = export.frames();
    wav::write(export, export.rate.time_of(frames.start)..export.rate.time_of(frames.end), file.as_file_mut())?;
    export.progress.reset();
    Ok(file.into_temp_path())
}

/// Keeps ffmpeg from reading a name as an option or a protocol.
fn as_file(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

/// Waits for ffmpeg to end, and ends it on an interrupt, which also frees a thread that is stuck feeding it.
fn wait(export: &Export, ffmpeg: &mut Child) -> io::Result<ExitStatus> {
    loop {
        if let Some(status) = ffmpeg.try_wait()? {
            return Ok(status);
        }
        if export.carry_on().is_err() {
            ffmpeg.kill()?;
        }
        thread::sleep(Duration::from_millis(10));
    }
}
