//! Show files as people write, save and break them.

use std::fs;

use glam::UVec2;
use proptest::prelude::*;

use super::{Workshop, alone, built_in, in_repository, instants, render};
use crate::load::{Recipe, Source};
use crate::machine::Coding;
use crate::math::Time;
use crate::render::Renderer;
use crate::show::{JoinStyle, Show};
use crate::tests::seeded;

const SMALL: UVec2 = UVec2::new(128, 72);

fn assert_same(one: &Show, other: &Show) {
    assert_eq!(one.length(), other.length());
    let mut renderer = Renderer::default();
    let (mut streams, mut sounds) = ([one, other].map(|show| show.soundtrack().stream(48_000)), [[[0.0; 2]; 480]; 2]);
    for time in instants(one, 1).step_by(3) {
        assert!(render(&mut renderer, one, time, SMALL) == render(&mut renderer, other, time, SMALL), "at {time}");
        for (stream, sound) in streams.iter_mut().zip(&mut sounds) {
            stream.seek(time);
            stream.fill(sound);
        }
        assert_eq!(sounds[0], sounds[1], "at {time}");
    }
}

/// A show file of one part, with more `keys` at its top.
fn show_of(keys: &str, layers: &[&str]) -> Vec<u8> {
    let part = "[[part]]\nname = 'one'\nbars = 4\nmusic = 'chessboard'";
    format!("format = 1\nscore = 'rasterline.score'\n{keys}\n{part}\nlayer = [{{ {} }}]", layers.join(" }, { ")).into()
}

#[test]
fn an_unpacked_show_is_the_built_in_one() {
    for source in [Source::Main, Source::Intro] {
        let folder = tempfile::tempdir().unwrap();
        let destination = folder.path().join("Zoë's show");
        Recipe { source: source.clone(), ..Recipe::default() }.unpack(&destination).unwrap();
        let unpacked = built_in(Source::File(destination.join("show.toml")));
        assert_same(&unpacked, &built_in(source));
        assert!(unpacked.files().contains(&destination.join("rasterline.score")));
    }
}

#[test]
fn unpacking_writes_nothing_if_any_file_is_in_the_way() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("show.toml"), "mine").unwrap();
    let error = Recipe::default().unpack(folder.path()).unwrap_err().to_string();
    assert!(error.contains("show.toml already exists"), "{error}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("show.toml")).unwrap(), "mine");
}

#[test]
fn unpacking_that_fails_takes_its_files_back() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("texts"), "a file where a folder is needed").unwrap();
    assert!(Recipe::default().unpack(folder.path()).unwrap_err().to_string().starts_with("cannot write"));
    assert!(!folder.path().join("rasterline.score").exists() && !folder.path().join("pictures/sea.iff").exists());
}

#[test]
fn files_saved_on_windows_give_the_same_show() {
    let workshop = Workshop::new();
    let as_notepad =
        |name: &str| format!("\u{feff}\n{}\n", fs::read_to_string(workshop.path(name)).unwrap()).replace('\n', "\r\n");
    let utf16: Vec<_> = as_notepad("texts/dycp.txt").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(workshop.path("texts/dycp.txt"), utf16).unwrap();
    for name in ["rasterline.score", "texts/plasma.txt", "texts/scroller.txt"] {
        fs::write(workshop.path(name), as_notepad(name)).unwrap();
    }
    fs::rename(workshop.path("pictures/sea.iff"), workshop.path("pictures/La mer d'été.IFF")).unwrap();
    let file = as_notepad("show.toml").replace("pictures/sea.iff", r"pictures\\La mer d'été.IFF");
    assert_same(&workshop.load(file).unwrap(), &built_in(Source::Main));
}

/// Files that users have saved must always open. These are never edited.
#[test]
fn a_show_of_format_1_opens_whole() {
    let show = built_in(Source::File(in_repository("tests/shows/format-1/show.toml")));
    assert_eq!((show.parts().len(), show.length().unwrap().to_string()), (12, "3:24.8".into()));
    assert_eq!(show.warnings(), [""; 0]);
}

#[test]
fn mistakes_name_the_file_the_line_and_the_cause() {
    let workshop = Workshop::new();
    fs::write(workshop.path("long.txt"), " ".repeat(1_000_000)).unwrap();
    let cases = [
        ("effect = 'tunel'", "line 8: there is no effect `tunel`; did you mean `tunnel`?"),
        ("efect = 'tunnel'", "line 8: there is no key `efect`; did you mean `effect`?"),
        ("effect = 'tunnel'\nswril = 1", "line 9: there is no key `swril`; did you mean `swirl`?"),
        ("effect = 'tunnel'\nswirl = 9", "line 9: `swirl` must be a number from 0 to 8"),
        ("effect = 'tunnel'\nswirl = nan", "line 9: `swirl` must be a number from 0 to 8"),
        ("effect = 'tunnel'\nswirl = [[2, 1],\n[1, 0]]", "line 10: `swirl` must be keyed in order"),
        ("effect = 'tunnel'\nswirl = [[0, 1, 'smoth']]", "line 9: there is no ease `smoth`; did you mean `smooth`?"),
        ("effect = 'tunnel'\nglow = { follow = 'tic-kik', amount = 1 }", "did you mean `tic-kick`?"),
        ("effect = 'sphere'\npalettes = ['000 888']", "line 9: `888` is not one of this machine's colors"),
        ("effect = 'splits'\npalettes = ['']", "line 9: `palettes` must be a list of palettes"),
        ("effect = 'picture'\npicture = 'gone.png'", "line 9: cannot read"),
        ("effect = 'picture'\npicture = 'show.toml'", "line 9: cannot show"),
        ("effect = 'tunnel'\nfrom = 3\nuntil = 1", "line 10: `until` must be later than `from`"),
        ("effect = 'tunnel'\n[part.screen.amiga]\nx = 1", "line 9: no layer here runs on the amiga"),
        (&format!("effect = 'tunnel'\n[[part.caption]]\ntext = '{}'", "a".repeat(1001)), "at most 1000 letters"),
        (
            &["effect = 'dycp'\ntext_file = 'long.txt'\npalettes = ['red']"; 5].join("\n[[part.layer]]\n"),
            "limit of 4 MB",
        ),
        ("effect = 'tunnel\n", "line 8: "),
        ("effect = 'dycp'\ntext = 'hi'\npalettes = ['red']\ntravel = { per_bar = 0.01 }", "limit of two hours"),
    ];
    for (layer, expected) in cases {
        let error = format!("{:#}", workshop.load_layer(layer).unwrap_err());
        assert!(error.contains("mine.toml, line ") && error.contains(expected), "{error}");
    }
    for (file, expected) in [
        (b"format = 2".to_vec(), "from a newer rasterline"),
        (b"format = 1\ntitle = 'Zo\xeb'".to_vec(), "line 2: this is not UTF-8 text"),
        (vec![b'\n'; (1 << 20) + 1], "over the limit of 1 MB"),
        (show_of("tempo = 30", &["effect = 'dycp', text = 'hi', travel = { per_bar = 1e-9 }"]), "limit of two hours"),
        (show_of(&format!("title = '{}'", "\u{200b}".repeat(300_000)), &["effect = 'tunnel'"; 5]), "limit of 4 MB"),
    ] {
        let error = format!("{:#}", workshop.load(file).unwrap_err());
        assert!(error.contains("mine.toml") && error.contains(expected), "{error}");
    }
}

#[test]
fn a_join_that_is_lost_to_a_misspelling_gets_a_warning() {
    let workshop = Workshop::new();
    let file =
        fs::read_to_string(workshop.path("show.toml")).unwrap().replace("follows = \"sphere", "follows = \"shpere");
    let show = workshop.load(file).unwrap();
    assert!(matches!(show.warnings(), [only] if only.ends_with("after `sphere`, not `shpere`, so it wipes")));
}

#[test]
fn parts_play_in_any_order_length_and_tempo() {
    let workshop = Workshop::new();
    let file = fs::read_to_string(workshop.path("show.toml")).unwrap().replace("tempo = 150", "tempo = 97.5");
    let mut pieces: Vec<_> = file.split("[[part]]").map(|part| part.replace("\nbars = 12\n", "\nbars = 1\n")).collect();
    pieces[1..].reverse();
    let show = workshop.load(pieces.join("[[part]]")).unwrap();
    assert_eq!((show.parts()[0].name(), show.part_named("sphere").unwrap().length()), ("finale", show.tempo().bar()));
    assert!(show.parts().iter().all(|part| part.join.style == JoinStyle::Wipe));

    let mut renderer = Renderer::default();
    let before = show.part_named("tunnel").unwrap().start() - Time::from_millis(250);
    let wiping = render(&mut renderer, &show, before, SMALL);
    // The PICO-8 is square, so only the tunnel reaches the picture's edge.
    let edge_is_lit = |row: usize| wiping[row * 128 + 8].rgb().luma() > 0;
    assert!(edge_is_lit(4) && !edge_is_lit(68));
}

#[test]
fn a_text_is_spelled_as_plainly_as_needed_and_one_warning_names_the_rest() {
    let frame = |text: &str| {
        let show = Recipe { text: Some(text.into()), ..alone("dycp") }.load().unwrap();
        (Renderer::default().native(&show, Time::from_seconds(2)).cloned(), show.warnings().to_vec())
    };
    assert!(frame("\u{feff}“łódź” – it’s\r\n\r\nhere") == frame("\"LóDŹ\" - IT'S\nHERE"));
    let (_, warnings) = frame("a \u{e000} b \u{e000}");
    assert!(warnings.len() == 1 && warnings[0].matches("U+E000").count() == 1, "{warnings:?}");
}

#[test]
fn a_dropped_picture_or_song_is_known_by_its_content() {
    let workshop = Workshop::new();
    fs::write(workshop.path("NOTE.TXT"), "BMX for ever").unwrap();
    fs::copy(workshop.path("pictures/sea.iff"), workshop.path("picture.wav")).unwrap();
    fs::write(workshop.path("song.iff"), b"FORM\0\0\0\x04AIFF").unwrap();
    fs::write(workshop.path("notes.docx"), "PK").unwrap();
    let mut recipe = Recipe { text: Some("Hello".into()), ..alone("tunnel") };
    for name in ["NOTE.TXT", "picture.wav", "song.iff", "show.toml"] {
        recipe.take_file(&workshop.path(name)).unwrap();
    }
    let expected = Recipe {
        source: Source::File(workshop.path("show.toml")),
        text_file: Some(workshop.path("NOTE.TXT")),
        picture: Some(workshop.path("picture.wav")),
        music: Some(workshop.path("song.iff")),
        ..Recipe::default()
    };
    assert_eq!(recipe, expected);
    for (name, said) in [("notes.docx", "cannot tell what"), ("gone.png", "cannot read")] {
        let error = recipe.take_file(&workshop.path(name)).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(said), "{error}");
    }
}

#[test]
fn a_dropped_text_is_watched_and_read_anew() {
    let workshop = Workshop::new();
    let (note, mut recipe) = (workshop.path("note.txt"), alone("dycp"));
    fs::write(&note, "Old").unwrap();
    recipe.take_file(&note).unwrap();
    assert_eq!(recipe.load().unwrap().files(), std::slice::from_ref(&note));
    fs::write(&note, "New").unwrap();
    let frame = |recipe: Recipe| Renderer::default().native(&recipe.load().unwrap(), Time::from_seconds(2)).cloned();
    assert!(frame(recipe) == frame(Recipe { text: Some("New".into()), ..alone("dycp") }));
}

#[test]
fn a_hold_and_modify_picture_is_kept_only_if_nothing_is_drawn_over_it() {
    let workshop = Workshop::new();
    let header = b"FORM\0\0\0\0ILBMBMHD\0\0\0\x14\0\x10\0\x01\0\0\0\0\x06\0\0\0\0\0\x01\x01\0\0\0\0";
    let rest = b"CAMG\0\0\0\x04\0\0\x08\0BODY\0\0\0\x0cpixelspixels";
    fs::write(workshop.path("ham.iff"), [header.as_slice(), rest].concat()).unwrap();
    let holds = |title: Option<&str>, text: Option<&str>| {
        let (title, text, picture) = (title.map(Into::into), text.map(Into::into), Some(workshop.path("ham.iff")));
        let show = Recipe { title, text, picture, ..alone("color-cycle") }.load().unwrap();
        Renderer::default().native(&show, Time::ZERO).unwrap().row(127).1.coding == Coding::HoldAndModify
    };
    assert_eq!([holds(None, None), holds(Some("Hi"), None), holds(None, Some("Hi"))], [true, false, false]);
}

#[cfg(unix)]
#[test]
fn a_show_reads_only_regular_files_in_its_own_folder() {
    use std::os::unix::fs::symlink;

    let (workshop, elsewhere) = (Workshop::new(), tempfile::tempdir().unwrap());
    let private = elsewhere.path().join("private.txt");
    fs::write(&private, "My secret").unwrap();
    symlink(&private, workshop.path("link.txt")).unwrap();
    symlink(elsewhere.path(), workshop.path("door")).unwrap();
    symlink("texts/dycp.txt", workshop.path("inner.txt")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(workshop.path("pipe")).status().unwrap().success());
    let climbing = format!("../{}/private.txt", elsewhere.path().file_name().unwrap().display());
    for name in
        [private.to_str().unwrap(), &climbing, &climbing.replace('/', "\\"), "link.txt", "door/private.txt", "pipe"]
    {
        let as_score = workshop.load(format!("format = 1\nscore = '{name}'"));
        let in_layers = ["'dycp'\ntext_file", "'picture'\npicture"].map(|key| format!("effect = {key} = '{name}'"));
        for loaded in in_layers.map(|layer| workshop.load_layer(&layer)).into_iter().chain([as_score]) {
            let error = format!("{:#}", loaded.unwrap_err());
            assert!(error.contains("mine.toml, line") && error.contains("; copy "), "{error}");
        }
    }
    for name in ["inner.txt", "pictures/../texts/dycp.txt", workshop.path("texts/dycp.txt").to_str().unwrap()] {
        workshop.load_layer(&format!("effect = 'dycp'\ntext_file = '{name}'")).unwrap();
    }

    // What the user names may be anywhere, and so may the folder itself.
    symlink(workshop.path(""), elsewhere.path().join("show")).unwrap();
    let source = Source::File(elsewhere.path().join("show/mine.toml"));
    Recipe { source, text_file: Some(private), ..Recipe::default() }.load().unwrap();
    assert!(Recipe { source: Source::File(workshop.path("pipe")), ..Recipe::default() }.load().is_err());
}

#[cfg(unix)]
#[test]
fn unpacking_follows_no_link_out_of_its_folder() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(elsewhere.path(), folder.path().join("texts")).unwrap();
    assert!(Recipe::default().unpack(folder.path()).unwrap_err().to_string().contains("as a link"));
    assert_eq!([folder, elsewhere].map(|folder| fs::read_dir(folder.path()).unwrap().count()), [1, 0]);
}

#[test]
fn a_damaged_show_file_plays_or_is_refused_with_its_line() {
    let workshop = Workshop::new();
    let file = include_str!("../../../assets/intro.toml");
    fs::write(workshop.path("texts/intro.txt"), "Hello").unwrap();
    let words: Vec<_> = file.split_inclusive([' ', '\n']).collect();
    let odd = ["0 ", "-1\n", "1e9\n", "99999, ", "-0.001, ", "\"end\", ", "[]\n", "{}\n", "\"\"\n", "inf\n", ""];
    let damage =
        (0..words.len(), prop_oneof![proptest::sample::select(odd.to_vec()), proptest::sample::select(words.clone())]);
    proptest!(seeded(200), |((place, word) in damage)| {
        match workshop.load([&words[..place], &[word], &words[place + 1..]].concat().concat()) {
            Ok(show) => {
                let mut renderer = Renderer::default();
                instants(&show, 1).step_by(4).take(8).for_each(|time| drop(render(&mut renderer, &show, time, SMALL)));
            }
            Err(error) => prop_assert!(error.to_string().contains("mine.toml, line "), "{:#}", error),
        }
    });
}
