//! `--set`, which has to mean just what the same key means in a show file.

use std::fs;

use crate::{Folder, complaint};

const FRAME: &str = "--at 2.3 --native";

fn write_show(folder: &Folder, layers: &[&str]) {
    let layers: String = layers.iter().map(|layer| format!("[[part.layer]]\n{layer}\n")).collect();
    fs::write(folder.path("show/show.toml"), format!("format = 1\n[[part]]\nname = 'a'\nbars = 4\n{layers}")).unwrap();
}

fn folder_with_show() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("show")).unwrap();
    folder
}

/// The frame of a call with a `--set` for each of the `assignments`, which may hold spaces.
fn frame(folder: &Folder, args: &str, assignments: &[&str]) -> image::RgbImage {
    let mut command = folder.command(&format!("{args} {FRAME} --force --export frame.png"));
    command.args(assignments.iter().flat_map(|assignment| ["--set", assignment]));
    assert_eq!(complaint(&command.output().unwrap(), 0), "", "{assignments:?}");
    image::open(folder.path("frame.png")).unwrap().into_rgb8()
}

#[test]
fn it_draws_what_the_same_key_draws_in_a_show_file() {
    let folder = folder_with_show();
    let (floor, marquee) = ("effect = 'chessboard'", "effect = 'marquee'");
    fs::write(folder.path("show/old.txt"), "Old news").unwrap();
    fs::write(folder.path("new.txt"), "Hot news").unwrap();
    for (effect, own, assignments, written) in [
        (floor, "", &["bend=1.5"][..], "bend = 1.5"),
        (floor, "bend = -1", &["bend=2", "Chessboard.bend=.5"], "bend = 0.5"),
        (floor, "", &["bend=[[0, 0], [2, 2, 'smooth']]"], "bend = [[0, 0], [2, 2, 'smooth']]"),
        (floor, "", &["sway={ wave = 2, period = 3 }"], "sway = { wave = 2, period = 3 }"),
        (floor, "", &["palettes=123 f80"], "palettes = ['123 f80']"),
        (floor, "", &["palettes=700"], "palettes = ['700']"),
        (floor, "", &["palettes=000 fff; f00 00f", "palette=1"], "palettes = ['f00 00f']"),
        (floor, "", &["palettes=['f00 00f']"], "palettes = ['f00 00f']"),
        (marquee, "text = 'Hi'", &["text=1987"], "text = '1987'"),
        (marquee, "text = 'Hi'", &["text=[a] = 'b'; #c"], "text = \"[a] = 'b'; #c\""),
        (marquee, "text_file = 'old.txt'", &["text='Quoted'"], "text = 'Quoted'"),
        (marquee, "text = 'Hi'", &["text_file=new.txt"], "text = 'Hot news'"),
        ("effect = 'sphere'", "frames = 2", &["round=true"], "frames = 2\nround = true"),
    ] {
        write_show(&folder, &[&format!("{effect}\n{own}")]);
        let (before, set) = (frame(&folder, "show", &[]), frame(&folder, "show", assignments));
        write_show(&folder, &[&format!("{effect}\n{written}")]);
        assert!(set != before && set == frame(&folder, "show", &[]), "{assignments:?}");
    }
}

#[test]
fn a_bare_name_reaches_all_layers_of_a_show_but_first_the_effect_that_plays_alone() {
    let folder = folder_with_show();
    write_show(&folder, &["effect = 'sky'", "effect = 'chessboard'"]);
    let [all, both, one] = [&["light=0.5"][..], &["sky.light=0.5", "chessboard.light=0.5"], &["sky.light=0.5"]]
        .map(|assignments| frame(&folder, "show", assignments));
    assert!(all == both && all != one);
    let [bare, floor, logo] = ["light=0.5", "chessboard.light=0.5", "logo.light=0.5"]
        .map(|assignment| frame(&folder, "--effect chessboard --title Hi", &[assignment]));
    assert!(bare == floor && bare != logo);
    // The stars have no palettes, so these can only be meant for the title.
    let [bare, logo] = ["palettes=#9146ff #ffffff", "logo.palettes=#9146ff #ffffff"]
        .map(|assignment| frame(&folder, "--effect starfield --title Hi", &[assignment]));
    assert!(bare == logo);
}

#[test]
fn a_wrong_name_or_value_is_a_wrong_call() {
    let folder = Folder::new();
    folder.run("--effect sky --native --export sky.png");
    for (args, why) in [
        ("--effect chessboard --set bnd=1", "did you mean `bend`?"),
        ("--effect chessboard --set paletes=fff", "did you mean `palettes`?"),
        ("--effect tunnel --set travel=1", "no setting `travel`"),
        ("--effect tunnel --set effect=sky", "no setting `effect`"),
        ("--set tub.bend=1", "did you mean `tube`?"),
        ("--set tunnel.glow=2", "its effects are tube"),
        ("--part tunnel --set glow=3", "from 0 to 1 (in a `dycp` layer"),
        ("--set tube.bent=1", "did you mean `bend`?"),
        ("--effect chessboard --set bend=3", "from -2 to 2"),
        ("--effect chessboard --set bend=nan", "from -2 to 2"),
        ("--effect chessboard --set bend=", "from -2 to 2"),
        ("--effect chessboard --set bend=[[0,1]", "keys such as"),
        ("--effect chessboard --set bend={per_baa=1}", "did you mean `per_bar`?"),
        ("--effect chessboard --set palettes=mauvish", "mauvish"),
        ("--effect chessboard --set bend", "NAME=VALUE"),
        ("--effect color-cycle --set picture=sky.png --force --export sky.png", "made from"),
    ] {
        let complaint = complaint(&folder.command(args).output().unwrap(), 2);
        assert!(complaint.contains(why), "{args}: {complaint}");
    }
}
