//! Programs, run in Hatari. With no ROM, that starts a program by itself and answers the few calls that ours makes.

use std::fs;
use std::path::Path;
use std::process::Command;

use image::RgbImage;
use rasterline::Recipe;
use rasterline::internals::Tos;
use rasterline::machine::{AtariSt, Model, Rack};
use rasterline::math::scatter;
use rasterline::palette::StColor;

use crate::desktop::{Home, Process, wait_for, wait_until};
use crate::{export, most_frames, native, native_frames, picture, seconds, show_of};

/// By this vertical blank the program has begun.
const SETTLED: usize = 20;
/// Where Hatari starts a program.
const START: &str = "$1100";

/// An ST of 1 MB, whose debugger runs each script when its condition is first met.
fn hatari(home: &Home, program: &Path, scripts: &[(String, String)]) -> Command {
    let mut breakpoints = String::new();
    for (number, (condition, script)) in scripts.iter().enumerate() {
        fs::write(home.path(&format!("{number}.ini")), format!("{script}\n")).unwrap();
        breakpoints += &format!("b {condition} :once :trace :quiet :file {number}.ini\n");
    }
    fs::write(home.path("breakpoints.ini"), breakpoints).unwrap();
    let options = "--tos none --machine st --memsize 1 --monitor rgb --borders off --statusbar off --drive-led off \
        --sound off --fast-forward on --frameskips 0 --confirm-quit off --alert-level fatal --parse breakpoints.ini";
    let mut command = home.command("hatari");
    command
        .env("SDL_VIDEODRIVER", "dummy")
        .args(options.split_whitespace())
        .args(["--cmd-fifo", "commands"])
        .arg(program);
    command
}

/// Hatari keeps its stacks in the first 128 kB, where a large program would lie. This loads it again above them.
fn load_higher(program: &Path) -> (String, String) {
    (format!("pc = {START}"), format!("loadbin {} $20000\nr pc=$2001c", program.display()))
}

/// What is shown in that many frames running.
fn film(home: &Home, program: &Path, first: Option<(String, String)>, frames: usize) -> Vec<RgbImage> {
    // Each shot orders the next, since the debugger tests all of its conditions after every instruction.
    for frame in 0..frames {
        let next = format!("b VBL = {} :once :trace :quiet :file shot{}.ini", SETTLED + frame + 1, frame + 1);
        let script = format!("screenshot shot{frame}.png\n{}\n", if frame + 1 < frames { &next } else { "quit" });
        fs::write(home.path(&format!("shot{frame}.ini")), script).unwrap();
    }
    let start = (format!("VBL = {SETTLED}"), fs::read_to_string(home.path("shot0.ini")).unwrap());
    let mut st =
        Process::start_quietly(&mut hatari(home, program, &first.into_iter().chain([start]).collect::<Vec<_>>()));
    wait_until("the last shot", || st.0.try_wait().unwrap().is_some());
    let shot = |frame| {
        let doubled = image::open(home.path(&format!("shot{frame}.png"))).unwrap().into_rgb8();
        RgbImage::from_fn(320, 200, |x, y| doubled[(2 * x, 2 * y)])
    };
    (0..frames).map(shot).collect()
}

/// The film shows each of the frames in turn for one vertical blank, from one of the first few on, and then again.
#[track_caller]
fn assert_loops(film: &[RgbImage], frames: &[RgbImage]) {
    assert!(film.iter().any(|shot| shot != &film[0]), "nothing moves");
    let follows_from =
        |first: usize| film.iter().zip(frames.iter().cycle().skip(first)).all(|(shot, frame)| shot == frame);
    let numbers = || film.iter().map(|shot| frames.iter().position(|frame| frame == shot)).collect::<Vec<_>>();
    assert!((0..SETTLED).any(follows_from), "the frames were {:?}", numbers());
}

#[test]
#[ignore = "needs Hatari"]
fn stills_are_equal() {
    let home = Home::new();
    for arguments in
        ["--effect sphere --at 0.5", "--part sphere --at 3", "--effect picture-st", "--part sphere --at 19"]
    {
        let film = film(&home, &export(&home, arguments, "still.tos"), None, 2);
        assert!(film == vec![native(&home, arguments); 2], "{arguments} differs");
    }
}

#[test]
#[ignore = "needs Hatari"]
fn the_ball_rolls_through_its_loop_at_50_frames_a_second() {
    let (home, recipe) = (Home::new(), Recipe { effect: Some("sphere".into()), ..Recipe::default() });
    let program = export(&home, "--effect sphere --length 0.8", "loop.tos");
    let film = film(&home, &program, Some(load_higher(&program)), 50);
    assert_loops(&film, &native_frames(&recipe, 40).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs Hatari"]
fn the_longest_range_that_fits_runs_in_a_megabyte() {
    let home = Home::new();
    let recipe = show_of(&home, 100, "{ effect = 'bounce' }");
    let frames = most_frames(&home, "mine.toml", "loop.tos");
    let program = export(&home, &format!("mine.toml --length {}", seconds(frames)), "loop.tos");
    let film = film(&home, &program, Some(load_higher(&program)), frames as usize + 1);
    assert_loops(&film, &native_frames(&recipe, frames).collect::<Vec<_>>());
}

/// The most work that a frame can be: no row follows the one that it followed before.
#[test]
#[ignore = "needs Hatari"]
fn screens_of_single_rows_keep_up_50_frames_a_second() {
    let (home, mut rack, mut program) = (Home::new(), Rack::default(), Tos::default());
    let frames = [1, 3, 7, 9, 11, 13, 17, 19].map(|stride| {
        rack.run(Model::AtariSt, |Rack { atari_st: st, .. }| {
            st.palette = std::array::from_fn(|index| StColor::new(scatter((16 * stride + index) as u32) & 0x777));
            for y in 0..AtariSt::HEIGHT {
                let row = y * stride % AtariSt::HEIGHT;
                st.set_row(y, &std::array::from_fn(|x| scatter((row * AtariSt::WIDTH + x) as u32) as u8 % 16));
            }
        });
        program.add(&rack.atari_st).unwrap();
        picture(rack.frame(Model::AtariSt))
    });
    fs::write(home.path("rows.tos"), program.finish()).unwrap();
    assert_loops(&film(&home, &home.path("rows.tos"), Some(load_higher(&home.path("rows.tos"))), 50), &frames);
}

#[test]
#[ignore = "needs Hatari"]
fn a_key_ends_the_program_with_the_screen_as_it_was() {
    let home = Home::new();
    // Medium resolution, 60 Hz, a screen at $f8000, and colors of its own
    let colors: String = (1..=16).map(|register| format!(" {} {}", register % 8, register / 8)).collect();
    let desktop = format!("w $ff8260 1\nw $ff820a 0\nw $ff8201 $0f\nw $ff8203 $80\nw $ff8240{colors}");
    let dump = |name| format!("savebin {name} $ff8200 $61");
    let scripts = [
        (format!("pc = {START}"), format!("{desktop}\n{}", dump("before"))),
        (format!("VBL = {SETTLED}"), dump("during")),
        ("GemdosOpcode = 0".into(), dump("after")),
    ];
    let mut st = Process::start_quietly(&mut hatari(&home, &export(&home, "--effect sphere", "still.tos"), &scripts));
    let settings = |name| {
        let registers = fs::read(home.path(name)).ok().filter(|registers| registers.len() == 0x61)?;
        let (screen, sync, resolution) = ([registers[1], registers[3]], registers[0x0a] & 3, registers[0x60] & 3);
        Some((screen, sync, resolution, registers[0x40..0x60].to_vec()))
    };
    let during = wait_for("the picture", || settings("during"));
    assert_eq!((during.1, during.2), (2, 0), "it runs at 50 Hz in low resolution");
    assert!(st.0.try_wait().unwrap().is_none(), "it waits for a key");

    fs::write(home.path("commands"), "hatari-event keypress 57\n").unwrap();
    wait_until("the program to end", || st.0.try_wait().unwrap().is_some());
    assert!(st.0.wait().unwrap().success());
    assert_eq!(settings("after").unwrap(), settings("before").unwrap());
}
