//! The command line: what the options mean, and which of them go together.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};
use clap::Parser;
use glam::UVec2;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::export::{AlreadyThere, Draft, Existing, Export, FASTEST_GIF, Format, FrameRate, Lens};
use crate::load::{Recipe, Source, effect_names};
use crate::machine::Model;
use crate::math::Time;
use crate::monitor::Look;
use crate::names::UnknownName;
use crate::player;
use crate::render::{Probe, View};
use crate::show::Show;

const SMALLEST: UVec2 = UVec2::new(64, 36);
const LARGEST: UVec2 = UVec2::new(7680, 4320);
const LONGEST_EXPORT: Time = Time::from_seconds(2 * 3600);
const ENDLESS_EXPORT: Time = Time::from_seconds(10);

/// The options that have no meaning when nothing is played.
const PLAYING: [&str; 11] =
    ["part", "effect", "at", "length", "looping", "mute", "fullscreen", "no_crt", "xray", "audio_offset", "export"];

const EXAMPLES: &str = "\
Examples:
  rasterline --part tunnel --loop
  rasterline --effect chessboard --length 4 --export floor.gif
  rasterline --intro --title Zoë --picture zoe.jpg --music song.mp3 --export zoe.mp4";

/// The options ask for something that cannot be: exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(String);

macro_rules! refuse {
    ($($message:tt)*) => { bail!(WrongCall(format!($($message)*))) };
}

/// A real-time demo on five emulated machines: Amiga, Atari ST, TIC-80, PICO-8 and VIC-20.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Args {
    /// A show, picture, text or music to use, known by its extension
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Start at this part; with --loop or --export, only this part
    #[arg(long, value_name = "NAME", help_heading = "What to play")]
    part: Option<String>,
    /// One effect alone and endless
    #[arg(long, value_name = "NAME", help_heading = "What to play", conflicts_with_all = ["part", "intro", "show"])]
    effect: Option<String>,
    /// Start this far into the show, part or effect: 83.5 or 1:23.5
    #[arg(long, value_name = "TIME", help_heading = "What to play", allow_negative_numbers = true)]
    at: Option<Time>,
    /// Stop after this long [an export of an effect: 10]
    #[arg(long, value_name = "TIME", help_heading = "What to play", allow_negative_numbers = true)]
    length: Option<Time>,
    /// List the parts and the effects
    #[arg(long, help_heading = "What to play", conflicts_with_all = PLAYING, conflicts_with = "unpack")]
    list: bool,

    /// Start again at the end
    #[arg(long = "loop", help_heading = "How to play it")]
    looping: bool,
    /// No sound
    #[arg(long, help_heading = "How to play it")]
    mute: bool,
    /// Fill the screen
    #[arg(long, help_heading = "How to play it")]
    fullscreen: bool,
    /// Plain sharp pixels
    #[arg(long, help_heading = "How to play it")]
    no_crt: bool,
    /// Show how each trick is done
    #[arg(long, help_heading = "How to play it")]
    xray: bool,
    /// Delay the picture by this many milliseconds, for Bluetooth sound
    #[arg(long, value_name = "MS", help_heading = "How to play it", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i64).range(-5000..=5000))]
    audio_offset: Option<i64>,

    /// Write a .png (one frame), .gif, .mp4, .y4m or .wav; - is Y4M on standard output
    #[arg(long, value_name = "FILE", help_heading = "Export", conflicts_with_all = ["looping", "fullscreen", "audio_offset"])]
    export: Option<PathBuf>,
    /// From 64x36 to 7680x4320 [default: 1920x1080, GIF 640x360]
    #[arg(long, value_name = "WxH", help_heading = "Export", value_parser = parse_size)]
    size: Option<UVec2>,
    /// Frames a second [default: 60, GIF 25]
    #[arg(long, value_name = "N", help_heading = "Export", allow_negative_numbers = true)]
    fps: Option<FrameRate>,
    /// The machine's own pixels, without the monitor
    #[arg(long, help_heading = "Export", conflicts_with = "xray")]
    native: bool,
    /// Replace the file if it exists
    #[arg(long, help_heading = "Export")]
    force: bool,

    /// Play the 30-second intro, made to carry the next four
    #[arg(long, help_heading = "Make it yours", conflicts_with = "show")]
    intro: bool,
    /// Your logo
    #[arg(long, value_name = "TEXT", help_heading = "Make it yours", allow_hyphen_values = true)]
    title: Option<String>,
    /// Your scroll text
    #[arg(long, value_name = "TEXT", help_heading = "Make it yours", allow_hyphen_values = true)]
    text: Option<String>,
    /// Your picture: PNG, JPEG, GIF or IFF ILBM
    #[arg(long, value_name = "FILE", help_heading = "Make it yours")]
    picture: Option<PathBuf>,
    /// Your soundtrack: WAV, FLAC, Ogg, MP3 or MOD
    #[arg(long, value_name = "FILE", help_heading = "Make it yours")]
    music: Option<PathBuf>,
    /// Write the built-in show, or the intro, as DIR/show.toml and its assets
    #[arg(long, value_name = "DIR", help_heading = "Make it yours", conflicts_with_all = PLAYING)]
    #[arg(conflicts_with_all = ["show", "files", "title", "text", "picture", "music"])]
    unpack: Option<PathBuf>,
    /// Play a show file
    #[arg(long, value_name = "FILE", help_heading = "Make it yours")]
    show: Option<PathBuf>,
}

/// Does what the program's arguments ask. Help and malformed options end the process here.
pub fn run() -> Result<()> {
    let args = Args::parse();
    let format = args.format()?;
    let recipe = args.recipe()?;
    if let Some(folder) = &args.unpack {
        recipe.unpack(folder)?;
        return print(&format!("Edit it, and play it with: rasterline --show {:?}\n", folder.join("show.toml")));
    }
    let show = recipe.load().map_err(|error| match error.is::<UnknownName>() && args.effect.is_some() {
        true => WrongCall(format!("{error:#}")).into(),
        false => error,
    })?;
    show.warnings().iter().for_each(|warning| warn(warning));
    match args.export.as_deref().zip(format) {
        Some((path, format)) => export(&args, &show, path, format),
        None if args.list => print(&listing(&show)),
        None => play(&args, show, recipe),
    }
}

fn play(args: &Args, show: Show, recipe: Recipe) -> Result<()> {
    let options = player::Options {
        recipe,
        part: args.part.clone(),
        start: args.range(&show)?.0,
        length: args.length,
        looping: args.looping,
        mute: args.mute,
        fullscreen: args.fullscreen,
        view: args.view(),
        audio_offset: Time::from_millis(args.audio_offset.unwrap_or(0)),
    };
    player::play(show, options)
}

fn export(args: &Args, show: &Show, path: &Path, format: Format) -> Result<()> {
    static INTERRUPT: AtomicBool = AtomicBool::new(false);

    let (start, end) = args.range(show)?;
    let wanted_end = start + args.length.unwrap_or(end.map_or(ENDLESS_EXPORT, |end| end - start));
    let range =
        start..if format == Format::Png { start + Time::TICK } else { wanted_end.min(end.unwrap_or(wanted_end)) };
    if range.end - range.start > LONGEST_EXPORT {
        refuse!("an export can be two hours long at most");
    }
    let (lens, rate) = (args.lens(show, &range, format)?, args.rate(format));
    let export = Export { show, range, lens, rate, mute: args.mute, progress: progress_bar(), interrupt: &INTERRUPT };
    if is_standard_output(path) {
        return export.stream(unbuffered_stdout()?).context("cannot write to standard output");
    }
    // A pipe or a device leaves nothing to clear up, and could block while we looked out for Ctrl-C.
    if !path.exists() || path.is_file() {
        ctrlc::set_handler(|| INTERRUPT.store(true, Ordering::Relaxed))?;
    }
    Draft::create(path, if args.force { Existing::Replace } else { Existing::Keep })
        .and_then(|draft| export.save(format, draft))
        .map_err(
            |error| if error.is::<AlreadyThere>() { anyhow::anyhow!("{error}; --force replaces it") } else { error },
        )
}

impl Args {
    /// The format to export, once it is clear that all the options have a meaning there.
    fn format(&self) -> Result<Option<Format>> {
        let (size, native) = (("--size", self.size.is_some()), ("--native", self.native));
        let fps = ("--fps", self.fps.is_some());
        let first_given =
            |options: &[(&'static str, bool)]| options.iter().find(|option| option.1).map(|option| option.0);
        if self.length == Some(Time::ZERO) {
            refuse!("--length has to be more than 0");
        }
        let Some(path) = &self.export else {
            return match first_given(&[size, native, fps, ("--force", self.force)]) {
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
        let (pointless, because) = match format {
            Format::Png => {
                (first_given(&[fps, ("--length", self.length.is_some())]), "a PNG is one frame; --at picks it")
            }
            Format::Wav => {
                let rest = [size, native, fps, ("--xray", self.xray), ("--no-crt", self.no_crt), ("--mute", self.mute)];
                (first_given(&rest), "a WAV is only the sound")
            }
            _ => (None, ""),
        };
        match pointless {
            Some(option) => refuse!("{option} has no meaning here: {because}"),
            None => Ok(Some(format)),
        }
    }

    fn recipe(&self) -> Result<Recipe> {
        let mut recipe = Recipe { effect: self.effect.clone(), title: self.title.clone(), ..Recipe::default() };
        self.files.iter().try_for_each(|file| recipe.take_file(file))?;
        fn either<T: Clone>(option: &Option<T>, from_file: Option<T>, name: &str) -> Result<Option<T>> {
            if option.is_some() && from_file.is_some() {
                refuse!("{name} and a FILE both give the same thing; leave one out");
            }
            Ok(option.clone().or(from_file))
        }
        let chosen = self.show.clone().map(Source::File).or(self.intro.then_some(Source::Intro));
        let dropped = Some(recipe.source).filter(|source| matches!(source, Source::File(_)));
        Ok(Recipe {
            source: either(&chosen, dropped, if self.intro { "--intro" } else { "--show" })?.unwrap_or_default(),
            text: either(&self.text, recipe.text, "--text")?,
            picture: either(&self.picture, recipe.picture, "--picture")?,
            music: either(&self.music, recipe.music, "--music")?,
            ..recipe
        })
    }

    /// Where in the show to start, and where the chosen part or else the show ends, if it does.
    fn range(&self, show: &Show) -> Result<(Time, Option<Time>)> {
        let part = self.part.as_ref().map(|name| show.part_named(name)).transpose();
        let (origin, length, name) = match part.map_err(|unknown| WrongCall(unknown.to_string()))? {
            Some(part) => (part.start(), Some(part.length()), format!("the part `{}`", part.name())),
            None => (Time::ZERO, show.length(), "the show".into()),
        };
        let plays_on = self.export.is_none() && !self.looping && self.part.is_some();
        let (length, name) = match show.length().filter(|_| plays_on) {
            Some(end) => (Some(end - origin), format!("the show from {name} on")),
            None => (length, name),
        };
        let at = self.at.unwrap_or_default();
        if let Some(length) = length.filter(|&length| at >= length) {
            refuse!("--at {at} is past the end: {name} is {length} long");
        }
        Ok((origin + at, length.map(|length| origin + length)))
    }

    fn view(&self) -> View {
        View { look: if self.no_crt { Look::Sharp } else { Look::Crt }, xray: self.xray.then(Probe::default) }
    }

    fn lens(&self, show: &Show, range: &Range<Time>, format: Format) -> Result<Lens> {
        let lens = if self.native {
            let model = only_machine(show, range)?;
            // In 4:2:0, colors stay within their pixels only at an even scale.
            let size = self.size.unwrap_or(model.size() * if format == Format::Mp4 { 2 } else { 1 });
            if size % model.size() != UVec2::ZERO {
                let own = model.size();
                refuse!("with --native, --size has to be a multiple of the {model}'s {}x{}", own.x, own.y);
            }
            Lens::Native { model, scale: size / model.size() }
        } else {
            let usual = if format == Format::Gif { UVec2::new(640, 360) } else { UVec2::new(1920, 1080) };
            Lens::Monitor { size: self.size.unwrap_or(usual), view: self.view() }
        };
        let even = lens.size() / 2 * 2;
        if format == Format::Mp4 && even != lens.size() {
            refuse!("an MP4 needs an even width and height, such as --size {}x{}", even.x, even.y);
        }
        Ok(lens)
    }

    fn rate(&self, format: Format) -> FrameRate {
        let rate = self.fps.unwrap_or(FrameRate::whole(if format == Format::Gif { 25 } else { 60 }));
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

fn parse_size(text: &str) -> Result<UVec2, String> {
    let numbers = text.split_once(['x', 'X', '×']).and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    let size = UVec2::from(numbers.ok_or("expected a width and a height, such as 1280x720")?);
    // Upright video is as welcome as wide.
    let lying = UVec2::new(size.max_element(), size.min_element());
    if lying.clamp(SMALLEST, LARGEST) != lying {
        return Err(format!("sizes run from {}x{} to {}x{}", SMALLEST.x, SMALLEST.y, LARGEST.x, LARGEST.y));
    }
    Ok(size)
}

fn listing(show: &Show) -> String {
    let names = show.parts().iter().map(|part| part.name()).chain(effect_names().map(|(name, _)| name));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0);
    let mut lines = vec![format!("{:width$}  {:8}  {:>6}  {:>6}", "part", "machine", "start", "length")];
    lines.extend(show.parts().iter().map(|part| {
        let machine = part.machine().map_or("all", Model::name);
        format!("{:width$}  {machine:8}  {:>6}  {:>6}", part.name(), part.start(), part.length())
    }));
    lines.push(format!("\n{:width$}  machine", "effect"));
    lines.extend(effect_names().map(|(name, model)| format!("{name:width$}  {model}")));
    lines.join("\n") + "\n"
}

/// Drawn on standard error, and only if that is a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left").expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

fn is_standard_output(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// `Stdout` would search every frame for a line's end.
fn unbuffered_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}

/// Unlike `print!`, this minds a reader that has gone away no more than `cat` does.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

fn warn(message: &str) {
    writeln!(io::stderr(), "warning: {message}").ok();
}
