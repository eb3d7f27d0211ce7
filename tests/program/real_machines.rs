//! Programs for the real machines, as files. `tests/machines` runs them.

use std::fs;

use crate::{Folder, complaint};

/// What a wrong call is told. It must leave no file behind.
#[track_caller]
fn refusal(folder: &Folder, args: &str) -> String {
    let before = folder.files();
    let complaint = complaint(&folder.command(args).output().unwrap(), 2);
    assert_eq!(folder.files(), before);
    complaint
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

/// Writes `mine.toml` with a part of one bar for each list of layers.
fn write_show(folder: &Folder, parts: &[&str]) {
    let part = |(number, layers)| format!("[[part]]\nname = 'p{number}'\nbars = 1\nlayer = [{layers}]\n");
    let parts: String = parts.iter().enumerate().map(part).collect();
    fs::write(folder.path("mine.toml"), format!("format = 1\n{parts}")).unwrap();
}

#[test]
fn each_program_says_what_it_runs_on() {
    let folder = Folder::new();
    for (args, name, head, said) in [
        ("--effect chessboard", "a.adf", &b"DOS\0"[..], "one frame, for a PAL Amiga 500, 901.1 kB"),
        ("--effect color-cycle --length 2", "B.ADF", b"DOS\0", "a loop of 0:02.0, for a PAL Amiga 500"),
        ("--effect sphere --length 8", "a.tos", b"\x60\x1a", "for an Atari ST with 512 kB"),
        ("--effect bounce --length 1", "b.tos", b"\x60\x1a", "for an Atari ST with 1 MB"),
        ("--effect picture", "a.prg", b"\x01\x12", "one frame, for a PAL VIC-20 with a +8K memory expansion"),
        ("--effect splits", "b.prg", b"\x01\x12", "+24K"),
    ] {
        assert_says(&String::from_utf8(folder.run(&format!("{args} --export {name}"))).unwrap(), &[name, said]);
        assert!(fs::read(folder.path(name)).unwrap().starts_with(head));
    }
}

#[test]
fn a_frame_of_another_machine_is_refused_with_what_would_fit() {
    let folder = Folder::new();
    let said = refusal(&folder, "--part sphere --export a.adf");
    assert_says(&said, &["`sphere` is on the Atari ST, not the Amiga 500", ".tos", "--part", "chessboard"]);
    let said = refusal(&folder, "--effect tunnel --export a.prg");
    assert_says(&said, &["TIC-80", "--effect", "picture"]);
    assert!(!said.contains("name the file"), "{said}");
}

#[test]
fn the_length_that_a_refusal_offers_is_the_longest_that_fits() {
    let folder = Folder::new();
    let floor = "{ effect = 'chessboard' }";
    write_show(
        &folder,
        &[
            floor,
            &format!("{floor}, {{ effect = 'marquee', text = 'hello', travel = 400, from = 0.5 }}"),
            floor,
            "{ effect = 'sphere' }",
        ],
    );
    for (args, name, cause) in [
        ("mine.toml --at 0.31", "a.adf", "`marquee` changes the bitmap"),
        ("mine.toml --at 4", "b.adf", "`p3` is on the Atari ST"),
        ("--effect bounce", "c.tos", "outgrow the 880 kB"),
    ] {
        let call = |length: f64| format!("{args} --export {name} --length {length}");
        let said = refusal(&folder, &call(3600.0));
        assert_says(&said, &[cause]);
        let offer: f64 = said.split(' ').skip_while(|&word| word != "--length").nth(1).unwrap().parse().unwrap();
        refusal(&folder, &call(offer + 0.02));
        folder.run(&call(offer));
    }
}

#[test]
fn a_frame_that_breaks_a_limit_is_refused_with_that_limit() {
    let folder = Folder::new();
    let logo = "{ effect = 'logo', words = 'HELLO', chrome = 1, bands = 12, y = 180 }";
    write_show(&folder, &[&format!("{{ effect = 'chessboard', bend = 1, haze = 1 }}, {logo}")]);
    assert_says(&refusal(&folder, "mine.toml --export a.adf"), &["breaks a limit", "copper moves", "--check"]);
}

#[test]
fn options_that_a_machine_cannot_follow_are_refused() {
    let folder = Folder::new();
    for (option, name) in
        [("--size 640x512", "a.adf"), ("--fps 60", "a.tos"), ("--xray", "a.adf"), ("--length 1", "a.prg")]
    {
        let said = refusal(&folder, &format!("{option} --export {name}"));
        assert_says(&said, &[option.split(' ').next().unwrap(), "has no meaning here"]);
    }
}

#[test]
fn a_blank_frame_and_one_screen_of_several_get_a_warning() {
    let folder = Folder::new();
    let warning = |args: &str| complaint(&folder.command(args).output().unwrap(), 0);
    write_show(&folder, &["{ effect = 'chessboard', light = 0 }", "{ effect = 'plasma' }, { effect = 'logo' }"]);
    assert_says(&warning("mine.toml --export a.adf"), &["is blank"]);
    assert_says(&warning("mine.toml --part p1 --export a.prg"), &["several machines", "VIC-20"]);
    assert_says(&refusal(&folder, "mine.toml --part p1 --export a.tos"), &["other machines, not the Atari ST"]);
}

#[test]
fn a_frame_in_a_join_is_that_of_the_part_that_still_plays() {
    let folder = Folder::new();
    let disk = |parts: &[&str]| {
        write_show(&folder, parts);
        folder.run("mine.toml --at 1.58 --force --export a.adf");
        fs::read(folder.path("a.adf")).unwrap()
    };
    assert!(disk(&["{ effect = 'chessboard' }", "{ effect = 'boing' }"]) == disk(&["{ effect = 'chessboard' }"]));
}

#[test]
fn an_old_file_outlives_a_refusal_and_needs_force() {
    let folder = Folder::new();
    fs::write(folder.path("a.adf"), "my disk").unwrap();
    assert_says(&complaint(&folder.command("--effect chessboard --export a.adf").output().unwrap(), 1), &["--force"]);
    refusal(&folder, "--effect starfield --length 1 --force --export a.adf");
    assert_eq!(fs::read(folder.path("a.adf")).unwrap(), b"my disk");
}
