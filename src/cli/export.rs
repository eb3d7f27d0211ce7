//! From options to an export.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use glam::UVec2;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output::{INTERRUPT, STANDARD_OUTPUT, announce, draft, is_standard_output, spare_inputs};
use super::{Args, programs, warn};
use crate::export::programs::{PAL_RATE, Target};
use crate::export::{Budget, Draft, Export, FASTEST_GIF, Footage, Format, FrameRate, Saved};
use crate::load::Catalog;
use crate::looping;
use crate::machine::Model;
use crate::math::Time;
use crate::show::Show;

const ENDLESS_EXPORT: Time = Time::from_seconds(10);

pub fn run(args: &Args, mut show: Show, catalog: &Catalog, path: &Path, format: Format) -> Result<()> {
    spare_inputs(show.files(), path)?;
    let (start, end) = args.range(&show)?;
    let endless_length = if args.looping { looping::usual_length(&show, start) } else { ENDLESS_EXPORT };
    let wanted_end = start + args.length.unwrap_or(end.map_or(endless_length, |end| end - start));
    let is_still =
        format == Format::Png || matches!(format, Format::Program(_)) && args.length.is_none() && !args.looping;
    let range = start..if is_still { start + Time::TICK } else { wanted_end.min(end.unwrap_or(wanted_end)) };
    if range.end - range.start > Time::LONGEST_RUN {
        refuse!("an export can be two hours long at most");
    }
    let (footage, rate) = (args.footage(&show, &range, format)?, args.rate(format));
    if args.looping {
        looping::close(&mut show, range.clone()).iter().for_each(|warning| warn(warning));
        if matches!(footage, Footage::Native { .. }) && show.wipes_back() {
            warn("this stretch does not end as it begins, and without the monitor to wipe back, its loop has a cut");
        }
    }
    let show = &show;
    let export =
        Export { show, range, footage, rate, mute: args.mute, progress: progress_bar(), interrupt: &INTERRUPT };
    let budget = args.max_size.map(|most| Budget {
        most,
        may_shrink: args.size.is_none() && !args.native,
        may_slow: args.fps.is_none(),
    });
    let draft = match is_standard_output(path) {
        true => Draft::direct(unbuffered_stdout()?, STANDARD_OUTPUT.as_ref()),
        false => draft(path, args.force)?,
    };
    let saved = export.save(format, budget, draft);
    export.progress.finish_and_clear();
    let saved = saved.map_err(|error| programs::with_advice(error, show, catalog));
    let Some(Saved { export, size, runs_on }) = saved? else { return Ok(()) };
    let what = match format {
        Format::Png => format!("one frame, {}x{}", footage.size().x, footage.size().y),
        Format::Wav => (export.range.end - export.range.start).to_string(),
        Format::Program(target) => {
            programs::warn_of_surprises(&export, target);
            let length = if is_still { "one frame".into() } else { format!("a loop of {}", export.length()) };
            format!("{length}, for {}", runs_on.unwrap_or_default())
        }
        _ => format!("{}, {}", export.length(), export.shape()),
    };
    announce(path, &what, size)
}

impl Args {
    /// The format to export, once it is clear that all the options have a meaning there.
    pub fn format(&self) -> Result<Option<Format>> {
        let (size, native) = (("--size", self.size.is_some()), ("--native", self.native));
        let (fps, max_size) = (("--fps", self.fps.is_some()), ("--max-size", self.max_size.is_some()));
        let first_given =
            |options: &[(&'static str, bool)]| options.iter().find(|option| option.1).map(|option| option.0);
        if self.length == Some(Time::ZERO) {
            refuse!("--length has to be more than 0");
        }
        let Some(path) = &self.export else {
            return match first_given(&[size, native, fps, max_size, ("--force", self.force && self.pack.is_none())]) {
                Some(option) => refuse!("{option} only has a meaning with --export FILE"),
                None => Ok(None),
            };
        };
        let Some(format) = Format::of(path).or(is_standard_output(path).then_some(Format::Y4m)) else {
            let extensions = Format::EXTENSIONS.map(|(extension, _)| format!(".{extension}")).join(", ");
            refuse!("cannot tell a format from the name {}; end it in one of {extensions}", path.display());
        };
        if is_standard_output(path) && io::stdout().is_terminal() {
            refuse!("--export - writes video, which a terminal cannot show; pipe it to a program such as `ffplay -`");
        }
        if self.max_size.is_some() && ![Format::Mp4, Format::Gif].contains(&format) {
            refuse!("--max-size has no meaning here: only an MP4 or a GIF can be made smaller");
        }
        let (length, looping) = (("--length", self.length.is_some()), ("--loop", self.looping));
        let (pointless, because) = match format {
            Format::Png => (first_given(&[fps, length, looping]), "a PNG is one frame; --at picks it"),
            Format::Wav => {
                let rest = [size, native, fps, ("--xray", self.xray), ("--no-crt", self.no_crt), ("--mute", self.mute)];
                (first_given(&rest), "a WAV is only the sound")
            }
            Format::Program(Target::Vic20) if self.length.is_some() || self.looping => {
                (first_given(&[length, looping]), "a VIC-20 program holds one frame; --at picks it")
            }
            Format::Program(_) => (
                first_given(&[size, fps, ("--xray", self.xray)]),
                "the machine shows its own pixels, 50 times a second",
            ),
            _ => (None, ""),
        };
        match pointless {
            Some(option) => refuse!("{option} has no meaning here: {because}"),
            None => Ok(Some(format)),
        }
    }

    fn footage(&self, show: &Show, range: &Range<Time>, format: Format) -> Result<Footage> {
        let footage = if let Format::Program(target) = format {
            Footage::Native { model: target.model(), scale: UVec2::ONE }
        } else if self.native {
            let model = only_machine(show, range)?;
            // In 4:2:0, colors stay within their pixels only at an even scale.
            let size = self.size.unwrap_or(model.size() * if format == Format::Mp4 { 2 } else { 1 });
            if size % model.size() != UVec2::ZERO {
                let own = model.size();
                refuse!("with --native, --size has to be a multiple of the {model}'s {}x{}", own.x, own.y);
            }
            Footage::Native { model, scale: size / model.size() }
        } else {
            let usual = if format == Format::Gif { UVec2::new(640, 360) } else { UVec2::new(1920, 1080) };
            Footage::Monitor { size: self.size.unwrap_or(usual), view: self.view() }
        };
        let even = footage.size() / 2 * 2;
        if format == Format::Mp4 && even != footage.size() {
            refuse!("an MP4 needs an even width and height, such as --size {}x{}", even.x, even.y);
        }
        Ok(footage)
    }

    fn rate(&self, format: Format) -> FrameRate {
        let rate = self.fps.unwrap_or(FrameRate::whole(match format {
            Format::Gif => 25,
            Format::Program(_) => PAL_RATE,
            _ => 60,
        }));
        if format == Format::Gif && rate.is_faster_than(FASTEST_GIF) {
            warn("browsers slow down a GIF of more than 50 frames a second, so this one gets 50");
            return FASTEST_GIF;
        }
        rate
    }
}

fn only_machine(show: &Show, range: &Range<Time>) -> Result<Model> {
    let first = show.part_at(range.start);
    let Some(model) = first.machine() else {
        refuse!("--native shows one machine, and the part `{}` has several", first.name());
    };
    let mut later = show.parts().iter().filter(|part| range.contains(&part.start()));
    if let Some(part) = later.find(|part| part.machine() != Some(model)) {
        let (name, start) = (part.name(), part.start());
        refuse!("--native shows one machine, and `{name}` leaves the {model} at {start}; use --part or --length");
    }
    Ok(model)
}

/// Drawn on standard error, and only if that is a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left").expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

/// `Stdout` would search every frame for a line's end.
fn unbuffered_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}
