//! The programs for real machines, in emulators that are not ours. Run with `cargo test --test machines -- --ignored`;
//! `.ci/run` lists the packages that it needs.
#![cfg(target_os = "linux")]

mod amiga;
mod atari_st;
mod crowded;
#[allow(dead_code, reason = "the window's tests use the rest")]
#[path = "../window/desktop.rs"]
mod desktop;
mod fs_uae;
mod hard_frames;

use std::fs;
use std::path::{Path, PathBuf};

use desktop::{Home, PROGRAM, run};
use image::RgbImage;
use rasterline::machine::Frame;
use rasterline::math::Time;
use rasterline::{Recipe, Renderer, Source};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs the program with these arguments, which are split at spaces, and gives the file that it exports.
#[track_caller]
fn export(home: &Home, arguments: &str, name: &str) -> PathBuf {
    run(home.command(PROGRAM).args(arguments.split_whitespace()).args(["--force", "--export", name]));
    home.path(name)
}

/// What `--native` makes of these arguments.
#[track_caller]
fn native(home: &Home, arguments: &str) -> RgbImage {
    image::open(export(home, &format!("{arguments} --native"), "native.png")).unwrap().into_rgb8()
}

/// The machine's own first frames of a show, 50 a second.
fn native_frames(recipe: &Recipe, frames: i64) -> impl Iterator<Item = RgbImage> + use<> {
    let (show, mut renderer) = (recipe.load().unwrap(), Renderer::default());
    (0..frames).map(move |frame| picture(renderer.native(&show, Time::of_frame(frame, 50)).unwrap()))
}

fn picture(frame: &Frame) -> RgbImage {
    let rgb = frame.to_rgba().iter().flat_map(|pixel| pixel.rgb().0).collect();
    RgbImage::from_raw(frame.width() as u32, frame.height() as u32, rgb).unwrap()
}

fn is_blank<Pixel: PartialEq>(pixels: &[Pixel]) -> bool {
    pixels.iter().all(|pixel| *pixel == pixels[0])
}

/// Writes a show of one part with these layers as `mine.toml`.
fn show_of(home: &Home, bars: usize, layers: &str) -> Recipe {
    let show = format!("format = 1\n[[part]]\nname = 'one'\nbars = {bars}\nlayer = [{layers}]");
    fs::write(home.path("mine.toml"), show).unwrap();
    Recipe { source: Source::File(home.path("mine.toml")), ..Recipe::default() }
}

/// How many frames the program says would fit, when it is asked for an hour of them.
#[track_caller]
fn most_frames(home: &Home, arguments: &str, name: &str) -> i64 {
    let mut command = home.command(PROGRAM);
    let output = command.args(arguments.split_whitespace()).args(["--length", "60:00", "--export", name]).output();
    let complaint = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(complaint.contains("outgrow"), "{complaint}");
    let length = complaint.split_whitespace().skip_while(|&word| word != "--length").nth(1).expect(&complaint);
    length.parse::<Time>().unwrap().frame(50)
}

/// A time as the command line takes it.
fn seconds(frames: i64) -> f64 {
    frames as f64 / 50.0
}

/// `RASTERLINE_BLESS=1` writes the machine code anew instead.
#[test]
#[ignore = "needs binutils for the 68000"]
fn the_loaders_are_what_their_source_assembles_to() {
    let home = Home::new();
    for name in ["amiga", "atari_st"] {
        let source = in_repository(&format!("src/export/programs/{name}.s"));
        run(home.command("m68k-linux-gnu-as").args(["-m68000", "--register-prefix-optional"]).arg(&source));
        run(home.command("m68k-linux-gnu-objcopy").args(["-O", "binary", "a.out", "code"]));
        let (code, kept) = (fs::read(home.path("code")).unwrap(), source.with_extension("bin"));
        if std::env::var_os("RASTERLINE_BLESS").is_some() {
            fs::write(&kept, &code).unwrap();
        }
        assert!(code == fs::read(&kept).unwrap(), "{name}.bin is not what {name}.s assembles to");
    }
}
