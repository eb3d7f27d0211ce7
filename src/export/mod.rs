//! The show as files, without a window, a GPU or a sound device.

mod budget;
mod camera;
mod draft;
mod ffmpeg;
mod gif;
mod mp4;
pub(crate) mod pipeline;
pub mod programs;
mod rate;
mod still;
mod wav;
mod y4m;
mod yuv;

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use bytesize::ByteSize;
use indicatif::ProgressBar;

pub use self::budget::Budget;
pub use self::camera::Footage;
pub use self::draft::{AlreadyThere, Draft, Existing};
pub use self::gif::FASTEST as FASTEST_GIF;
use self::programs::Target;
pub use self::rate::FrameRate;
pub use self::still::write_png;
pub use self::yuv::Yuv420;
use crate::math::{Fixed, Time};
use crate::show::Show;

/// A kind of file that the show can become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One frame.
    Png,
    /// A looping animation.
    Gif,
    /// H.264 and AAC, by way of ffmpeg.
    Mp4,
    /// Uncompressed video.
    Y4m,
    /// The soundtrack alone.
    Wav,
    /// A program for a real machine.
    Program(Target),
}

impl Format {
    /// Each format's file extension.
    pub const EXTENSIONS: [(&str, Self); 8] = [
        ("png", Self::Png),
        ("gif", Self::Gif),
        ("mp4", Self::Mp4),
        ("y4m", Self::Y4m),
        ("wav", Self::Wav),
        ("adf", Self::Program(Target::Amiga)),
        ("tos", Self::Program(Target::AtariSt)),
        ("prg", Self::Program(Target::Vic20)),
    ];

    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::EXTENSIONS.into_iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)).map(|(_, format)| format)
    }
}

/// A stretch of a show, and how to record it.
#[derive(Clone)]
pub struct Export<'a> {
    /// The show.
    pub show: &'a Show,
    /// The stretch. A PNG is its first instant.
    pub range: Range<Time>,
    /// What a frame shows.
    pub footage: Footage,
    /// Frames a second.
    pub rate: FrameRate,
    /// Whether an MP4 goes without sound.
    pub mute: bool,
    /// Counts the work done.
    pub progress: ProgressBar,
    /// Setting this from any thread ends the export with an error.
    pub interrupt: &'a AtomicBool,
}

/// What has become of an export.
#[derive(Clone)]
pub struct Saved<'a> {
    /// The export as it was made, which a [`Budget`] may have made smaller.
    pub export: Export<'a>,
    /// The size of its file.
    pub size: ByteSize,
    /// The machine that it takes to run it, in words, if it is a program.
    pub runs_on: Option<String>,
}

impl<'a> Export<'a> {
    /// Writes the draft and puts it in place. After an error, nothing has changed on disk.
    ///
    /// The reader of a pipe that goes away has seen enough, so that is no error, but nothing is [`Saved`].
    pub fn save(&self, format: Format, budget: Option<Budget>, mut draft: Draft) -> Result<Option<Saved<'a>>> {
        let as_asked = |()| self.clone();
        let mut runs_on = None;
        let written = match (format, budget) {
            (Format::Png, _) => still::write(self, &mut draft).map(as_asked),
            (Format::Gif, None) => gif::write(self, &mut draft).map(as_asked),
            (Format::Gif, Some(budget)) => gif::write_within(self, budget, &mut draft),
            (Format::Mp4, budget) => mp4::write(self, budget, &mut draft),
            (Format::Y4m, _) => self.stream(&mut draft).map(as_asked),
            (Format::Wav, _) => wav::write(self, self.range.clone(), &mut draft).map(as_asked),
            (Format::Program(target), _) => {
                programs::write(self, target, &mut draft).map(|machine| runs_on = Some(machine)).map(as_asked)
            }
        };
        match written.and_then(|export| self.carry_on().map(|()| export)) {
            Ok(export) => Ok(Some(Saved { export, size: draft.commit()?, runs_on })),
            Err(error) if has_reader_left(&error) => Ok(None),
            Err(error) => Err(error).with_context(|| format!("{} was not written", draft.destination().display())),
        }
    }

    /// Writes Y4M.
    pub fn stream(&self, output: impl Write) -> Result<()> {
        y4m::write(self, y4m::Chroma::that_suits(self.footage), output)
    }

    /// How long its frames take to play.
    pub fn length(&self) -> Time {
        self.rate.time_of(self.frames().end) - self.rate.time_of(self.frames().start)
    }

    /// Its size and rate, in words.
    pub fn shape(&self) -> String {
        let (size, rate) = (self.footage.size(), (self.rate.per_second() * 100.0).round() / 100.0);
        format!("{}x{} at {rate} frames a second", size.x, size.y)
    }

    fn pixels_a_second(&self) -> f64 {
        self.footage.area() as f64 * self.rate.per_second()
    }

    /// Frames are numbered from the start of the show, so two ranges end to end have the frames of the whole. A loop
    /// has as many as come nearest to its length.
    pub(crate) fn frames(&self) -> Range<i64> {
        if self.show.is_loop() {
            let half_a_frame = self.rate.time_of(1).times(Fixed::HALF);
            return 0..self.rate.first_frame_from(self.range.end - self.range.start - half_a_frame).max(1);
        }
        let first = self.rate.first_frame_from(self.range.start);
        first..self.rate.first_frame_from(self.range.end).max(first + 1)
    }

    /// When a frame is taken. A range that lies between two frames still gets one, which shows its start. A loop's are
    /// spread evenly, so that the step from its last to its first is like the others.
    fn time_of(&self, frame: i64) -> Time {
        if self.show.is_loop() {
            let [taken, all] = [frame, self.frames().end].map(|frames| self.rate.time_of(frames));
            return self.range.start + (self.range.end - self.range.start).scaled(taken, all);
        }
        let first = self.rate.time_of(self.frames().start);
        let start = if self.range.contains(&first) { first } else { self.range.start };
        start + (self.rate.time_of(frame) - first)
    }

    fn carry_on(&self) -> Result<()> {
        anyhow::ensure!(!self.interrupt.load(Ordering::Relaxed), "interrupted");
        Ok(())
    }
}

fn has_reader_left(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
