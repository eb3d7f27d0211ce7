//! Disks, booted in FS-UAE.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::{Duration, Instant};

use image::RgbImage;
use rasterline::Recipe;
use rasterline::internals::{Disk, Target};
use rasterline::machine::amiga::Instruction;
use rasterline::machine::{Model, Rack};
use rasterline::math::Time;

use crate::desktop::{Desktop, wait_until};
use crate::fs_uae::Emulator;
use crate::{crowded, export, hard_frames, in_repository, is_blank, most_frames, native, picture, seconds, show_of};

/// A disk comes to show that picture, and goes on doing so. If not, it is left in `target/tmp` with both pictures.
#[track_caller]
fn assert_boots_to(desktop: &Desktop, what: &str, disk: &Path, expected: &RgbImage) {
    assert!(!is_blank(expected.as_chunks::<3>().0), "{what} is blank, as the screen is before any disk has booted");
    let amiga = Emulator::boot(desktop, disk);
    // The limit is only there to end a test that has failed.
    let deadline = Instant::now() + Duration::from_secs(120);
    while amiga.capture() != *expected && Instant::now() < deadline {}

    let shown = amiga.capture();
    if shown != *expected {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(what.replace([' ', '/', '-'], ""));
        fs::copy(disk, kept.with_added_extension("adf")).unwrap();
        shown.save(kept.with_added_extension("fs-uae.png")).unwrap();
        expected.save(kept.with_added_extension("ours.png")).unwrap();
        let rows = (0..).zip(shown.rows().zip(expected.rows()));
        let rows: Vec<_> = rows.filter_map(|(y, (shown, expected))| shown.ne(expected).then_some(y)).collect();
        panic!("{what} differs in rows {rows:?}; see {}.*", kept.display());
    }
}

#[track_caller]
fn assert_boots_to_native(desktop: &Desktop, arguments: &str) {
    let disk = export(&desktop.home, arguments, "still.adf");
    assert_boots_to(desktop, arguments, &disk, &native(&desktop.home, arguments));
}

/// In two halves, so that two cores can share them.
fn boot_the_shows_hard_frames(half: usize) {
    let (desktop, show, mut rack) = (Desktop::without_manager(), Recipe::default().load().unwrap(), Rack::default());
    let frames = hard_frames::pick(&show, 20);
    assert!(frames.len() >= 20);
    for frame in frames.into_iter().skip(half).step_by(2) {
        let (time, arguments) = (Time::of_frame(frame, 50), format!("--at {}", seconds(frame)));
        if show.part_at(time).machine().is_some() {
            assert_boots_to_native(&desktop, &arguments);
        } else {
            // `--native` does not choose among several screens.
            Target::Amiga.run(&show, time, &mut rack).unwrap();
            let disk = export(&desktop.home, &arguments, "still.adf");
            assert_boots_to(&desktop, &arguments, &disk, &picture(rack.frame(Model::Amiga)));
        }
    }
}

#[test]
#[ignore = "needs FS-UAE"]
fn half_of_the_shows_hardest_frames_are_equal() {
    boot_the_shows_hard_frames(0);
}

#[test]
#[ignore = "needs FS-UAE"]
fn the_other_half_is_equal_too() {
    boot_the_shows_hard_frames(1);
}

#[test]
#[ignore = "needs FS-UAE"]
fn frames_that_only_just_pass_our_check_are_equal() {
    let desktop = Desktop::without_manager();
    for seed in 0..3 {
        let (rack, mut disk) = (crowded::frame(seed), Disk::default());
        disk.add(&rack.amiga).unwrap();
        fs::write(desktop.home.path("crowded.adf"), disk.finish()).unwrap();
        let expected = picture(rack.frame(Model::Amiga));
        assert_boots_to(&desktop, &format!("crowded {seed}"), &desktop.home.path("crowded.adf"), &expected);
    }
}

/// An ILBM of six planes, full of noise.
fn six_planes(mode: u32) -> Vec<u8> {
    let noise = |bytes: u32| (1..=bytes).map(|n| (n.wrapping_mul(n).wrapping_mul(0x9e37_79b9) >> 24) as u8).collect();
    let header = [[1, 64, 1, 0], [0; 4], [6, 0, 0, 0], [0, 0, 1, 1], [1, 64, 1, 0]].concat();
    let chunk = |id: &str, data: Vec<u8>| [id.as_bytes(), &(data.len() as u32).to_be_bytes(), &data].concat();
    let chunks = [
        b"ILBM".into(),
        chunk("BMHD", header),
        chunk("CAMG", mode.to_be_bytes().into()),
        chunk("CMAP", noise(32 * 3)),
        chunk("BODY", noise(256 * 6 * 40)),
    ];
    chunk("FORM", chunks.concat())
}

#[test]
#[ignore = "needs FS-UAE"]
fn pictures_in_hold_and_modify_and_half_bright_are_equal() {
    let desktop = Desktop::without_manager();
    for (name, mode, more_colors_than) in [("ham.iff", 0x800, 1000), ("ehb.iff", 0x80, 32)] {
        fs::write(desktop.home.path(name), six_planes(mode)).unwrap();
        let arguments = format!("--effect color-cycle --picture {name}");
        assert!(native(&desktop.home, &arguments).pixels().collect::<HashSet<_>>().len() > more_colors_than);
        assert_boots_to_native(&desktop, &arguments);
    }
}

#[test]
#[ignore = "needs FS-UAE"]
fn a_photo_with_a_title_a_logo_or_a_text_is_equal() {
    let desktop = Desktop::without_manager();
    fs::copy(in_repository("tests/pictures/samples/srgb.jpg"), desktop.home.path("me.jpg")).unwrap();
    assert_boots_to_native(&desktop, "--intro --part finale --at 2 --picture me.jpg --title Zoë");
    fs::copy(in_repository("assets/icon.png"), desktop.home.path("logo.png")).unwrap();
    assert_boots_to_native(&desktop, "--effect color-cycle --at 3 --picture me.jpg --logo logo.png --text Greetings");
}

#[test]
#[ignore = "needs FS-UAE"]
fn the_rows_below_a_full_line_255_are_equal() {
    let desktop = Desktop::without_manager();
    let floor = "{ effect = 'chessboard', sway = 0.3, palettes = ['337 ddf'] }";
    let logo = "{ effect = 'logo', words = 'HELLO', chrome = 1, bands = 10, y = [[0, 150], [8, 270]], palettes = ['fff f80 08f'] }";
    let show = show_of(&desktop.home, 8, &format!("{floor}, {logo}")).load().unwrap();
    let mut rack = Rack::default();
    let is_full = |&frame: &i64| {
        let passes = Target::Amiga.run(&show, Time::of_frame(frame, 50), &mut rack).is_ok();
        passes && !rack.amiga.copper_list().contains(&Instruction::WAIT_FOR_WRAP)
    };
    let frame = (0..show.length().unwrap().frame(50)).find(is_full).expect("the logo fills line 255 on its way down");
    assert_boots_to_native(&desktop, &format!("mine.toml --at {}", seconds(frame)));
}

/// Boots a moving disk of a show's first `frames`. Each capture is one of those, and the emulator's own count of
/// vertical blanks says that they come one to each, in their order.
#[track_caller]
fn assert_loops(desktop: &Desktop, arguments: &str, recipe: &Recipe, frames: i64) {
    let (show, mut rack, hasher) = (recipe.load().unwrap(), Rack::default(), RandomState::new());
    let hash = |picture: RgbImage| hasher.hash_one(picture.as_raw());
    let (mut pictures, mut lists) = (HashMap::new(), Vec::new());
    for frame in 0..frames {
        Target::Amiga.run(&show, Time::of_frame(frame, 50), &mut rack).unwrap();
        let list: Vec<_> = rack.amiga.copper_list().iter().map(|instruction| instruction.words()).collect();
        pictures.entry(list.clone()).or_insert_with(|| hash(picture(rack.frame(Model::Amiga))));
        lists.push(list);
    }
    let pictures: HashSet<_> = pictures.into_values().collect();

    let disk = export(&desktop.home, &format!("{arguments} --length {}", seconds(frames)), "loop.adf");
    let (amiga, mut seen, mut states) = (Emulator::boot(desktop, &disk), HashSet::new(), Vec::new());
    wait_until("one of the disk's frames", || pictures.contains(&hash(amiga.capture())));
    wait_until("the disk to move", || {
        seen.insert(hash(amiga.capture()));
        states.push(amiga.state());
        seen.len() >= 5
    });
    assert!(seen.is_subset(&pictures), "a capture of {arguments} is none of its frames");
    let is_in_step = |lead| states.iter().all(|state| state.second_list == lists[(lead + state.blanks) % lists.len()]);
    assert!((0..lists.len()).any(is_in_step), "{arguments} does not show a frame for each vertical blank");
}

#[test]
#[ignore = "needs FS-UAE"]
fn the_chessboard_with_a_title_and_the_sea_loop_at_50_frames_a_second() {
    let desktop = Desktop::without_manager();
    let alone = |effect: &str| Recipe { effect: Some(effect.into()), ..Recipe::default() };
    assert_loops(
        &desktop,
        "--effect chessboard --title Zoë",
        &Recipe { title: Some("Zoë".into()), ..alone("chessboard") },
        128,
    );
    assert_loops(&desktop, "--effect color-cycle", &alone("color-cycle"), 100);
}

#[test]
#[ignore = "needs FS-UAE"]
fn the_longest_range_that_fits_loops_too() {
    let desktop = Desktop::without_manager();
    // The colors keep changing, so that the lists never repeat.
    let floor = "{ effect = 'chessboard', palettes = ['337 ddf', 'f80 024'], palette = [[0, 0], [30, 1]], haze = 1 }";
    let recipe = show_of(&desktop.home, 100, floor);
    assert_loops(&desktop, "mine.toml", &recipe, most_frames(&desktop.home, "mine.toml", "loop.adf"));
}
