//! The options, their help, and the pairs of them that never go together.

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::Parser;
use clap::builder::ArgPredicate;
use glam::UVec2;

use crate::export::FrameRate;
use crate::load::Assignment;
use crate::math::{Fixed, Tempo, Time};

const WHAT: &str = "What to play";
const HOW: &str = "How to play it";
const EXPORT: &str = "Export";
const YOURS: &str = "Make it yours";

const SMALLEST: UVec2 = UVec2::new(64, 36);
const LARGEST: UVec2 = UVec2::new(7680, 4320);

/// The options that have no meaning when nothing is played.
const PLAYING: [&str; 11] =
    ["part", "effect", "at", "length", "looping", "mute", "fullscreen", "no_crt", "xray", "audio_offset", "export"];

const WINDOW_ONLY: [&str; 2] = ["fullscreen", "audio_offset"];

const WITHOUT_XRAY: [&str; 4] = ["list", "check", "native", "unpack"];

const EXAMPLES: &str = "\
Examples:
  rasterline --part tunnel --loop
  rasterline --effect chessboard --length 4 --loop --export floor.gif
  rasterline --intro --title Zoë --picture zoe.jpg --music song.mp3 --export zoe.mp4";

/// A real-time demo on five emulated machines: Amiga, Atari ST, TIC-80, PICO-8 and VIC-20.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Args {
    /// A show, picture, text, font or music to use
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Start at this part; with --loop, --check or --export, only this part
    #[arg(long, value_name = "NAME", help_heading = WHAT)]
    pub part: Option<String>,
    /// One effect alone and endless
    #[arg(long, value_name = "NAME", help_heading = WHAT, conflicts_with_all = ["part", "intro", "show"])]
    pub effect: Option<String>,
    /// Start this far into the show, part or effect: 83.5 or 1:23.5
    #[arg(long, value_name = "TIME", help_heading = WHAT, allow_negative_numbers = true)]
    pub at: Option<Time>,
    /// Stop after this long [for an effect, an export: 10, a check: 5:00]
    #[arg(long, value_name = "TIME", help_heading = WHAT, allow_negative_numbers = true)]
    pub length: Option<Time>,
    /// List the parts and the effects
    #[arg(long, help_heading = WHAT, conflicts_with_all = PLAYING, conflicts_with = "unpack")]
    pub list: bool,
    /// Play nothing, but print where a machine's limit or the flash limit is broken
    #[arg(long, help_heading = WHAT, conflicts_with_all = WINDOW_ONLY)]
    #[arg(conflicts_with_all = ["list", "looping", "mute", "no_crt", "xray", "export", "unpack"])]
    pub check: bool,

    /// Start again at the end; with --export, make the end lead into the start
    #[arg(long = "loop", help_heading = HOW)]
    pub looping: bool,
    /// No sound
    #[arg(long, help_heading = HOW)]
    pub mute: bool,
    /// Fill the screen
    #[arg(long, help_heading = HOW)]
    pub fullscreen: bool,
    /// Plain sharp pixels
    #[arg(long, help_heading = HOW)]
    pub no_crt: bool,
    /// Show how each trick is done
    #[arg(long, help_heading = HOW, default_value_if("step", ArgPredicate::IsPresent, "true"))]
    #[arg(default_value_if("knobs", "true", "true"))]
    pub xray: bool,
    /// Open the X-ray at this step of the trick, from 1
    #[arg(long, value_name = "N", help_heading = HOW, conflicts_with_all = WITHOUT_XRAY, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..))]
    pub step: Option<u8>,
    /// Open the X-ray with every setting as a slider
    #[arg(long, help_heading = HOW, conflicts_with_all = WITHOUT_XRAY, conflicts_with = "step")]
    pub knobs: bool,
    /// Delay the picture by this many milliseconds, for Bluetooth sound
    #[arg(long, value_name = "MS", help_heading = HOW, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i64).range(-5000..=5000))]
    pub audio_offset: Option<i64>,

    /// Write a .png (one frame), .gif, .mp4, .y4m or .wav; - is Y4M on standard output. For a real machine: .adf
    /// (Amiga), .tos (Atari ST) or .prg (VIC-20)
    #[arg(long, value_name = "FILE", help_heading = EXPORT, conflicts_with_all = WINDOW_ONLY)]
    pub export: Option<PathBuf>,
    /// From 64x36 to 7680x4320 [default: 1920x1080, GIF 640x360]
    #[arg(long, value_name = "WxH", help_heading = EXPORT, value_parser = parse_size)]
    pub size: Option<UVec2>,
    /// Frames a second [default: 60, GIF 25]
    #[arg(long, value_name = "N", help_heading = EXPORT, allow_negative_numbers = true)]
    pub fps: Option<FrameRate>,
    /// Make an MP4 or GIF fit, such as in 10MB
    #[arg(long, value_name = "SIZE", help_heading = EXPORT, value_parser = parse_bytes)]
    pub max_size: Option<ByteSize>,
    /// The machine's own pixels, without the monitor
    #[arg(long, help_heading = EXPORT, conflicts_with = "xray")]
    pub native: bool,
    /// Replace the file if it exists
    #[arg(long, help_heading = EXPORT)]
    pub force: bool,

    /// Play the 30-second intro, made to carry your title, text, picture and music
    #[arg(long, help_heading = YOURS, conflicts_with = "show")]
    pub intro: bool,
    /// Your title, which is set as the logo
    #[arg(long, value_name = "TEXT", help_heading = YOURS, allow_hyphen_values = true)]
    pub title: Option<String>,
    /// Your logo: a picture, best with a transparent ground
    #[arg(long, value_name = "FILE", help_heading = YOURS)]
    pub logo: Option<PathBuf>,
    /// Your font, TrueType or OpenType, for the logo and the scrollers
    #[arg(long, value_name = "FILE", help_heading = YOURS)]
    pub font: Option<PathBuf>,
    /// Your scroll text
    #[arg(long, value_name = "TEXT", help_heading = YOURS, allow_hyphen_values = true)]
    pub text: Option<String>,
    /// Your picture: PNG, JPEG, GIF, WebP, BMP or IFF ILBM
    #[arg(long, value_name = "FILE", help_heading = YOURS)]
    pub picture: Option<PathBuf>,
    /// Your song, which the show keeps time with: MP3, M4A, WAV, FLAC, Ogg, or a module
    #[arg(long, value_name = "FILE", help_heading = YOURS)]
    pub music: Option<PathBuf>,
    /// Start the song this far in
    #[arg(long, value_name = "TIME", help_heading = YOURS, allow_negative_numbers = true)]
    pub music_at: Option<Time>,
    /// The song's tempo, from 30 to 300, if the wrong one is found
    #[arg(long, value_name = "BPM", help_heading = YOURS, allow_negative_numbers = true, value_parser = parse_tempo)]
    pub tempo: Option<Tempo>,
    /// Change a setting or an option, as in bend=1.5 or tube.glow=2; may be repeated
    #[arg(long, value_name = "[EFFECT.]NAME=VALUE", help_heading = YOURS, conflicts_with = "unpack")]
    pub set: Vec<Assignment>,
    /// Write the built-in show, or the intro, as DIR/show.toml and its assets; of a packed program, its files
    #[arg(long, value_name = "DIR", help_heading = YOURS, conflicts_with_all = PLAYING)]
    #[arg(conflicts_with_all = ["show", "files", "title", "logo", "font", "text", "picture", "music", "music_at", "tempo"])]
    pub unpack: Option<PathBuf>,
    /// Play a show file
    #[arg(long, value_name = "FILE", help_heading = YOURS)]
    pub show: Option<PathBuf>,
    /// Write one program that plays this show, with these options, on a double-click
    #[arg(long, value_name = "FILE", help_heading = YOURS, conflicts_with_all = ["list", "check", "export", "unpack"])]
    pub pack: Option<PathBuf>,
}

fn parse_tempo(text: &str) -> Result<Tempo, String> {
    let thousandths = text.trim().parse::<f64>().ok().map(|bpm| (bpm * 1000.0).round() as i32);
    let bpm =
        thousandths.map(|thousandths| Fixed::ratio(thousandths.into(), 1000)).filter(|bpm| Tempo::BPMS.contains(bpm));
    bpm.map(Tempo::from_bpm).ok_or_else(|| "expected from 30 to 300 beats a minute".into())
}

/// A bare number is refused, since `10` would be taken for bytes and meant as megabytes.
fn parse_bytes(text: &str) -> Result<ByteSize, &'static str> {
    let size = text.trim().parse().ok().filter(|_| text.contains(char::is_alphabetic));
    let sizes = ByteSize::kb(1)..=ByteSize::tb(1);
    size.filter(|size| sizes.contains(size)).ok_or("expected a size from 1kB to 1TB, such as 10MB, 2.5MB or 8MiB")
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
