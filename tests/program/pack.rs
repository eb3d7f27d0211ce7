//! Packed programs, run from another folder once their sources are gone.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use crate::{Folder, complaint};

const SHOW: &str = "format = 1\nmusic = 'tunes/a song.wav'\ntitle = 'Party'\n\
    [[part]]\nname = 'one'\nbars = 2\n\
    layer = [{ effect = 'color-cycle', picture = './Zoë.png' }, { effect = 'logo' }]\n\
    [[part]]\nname = 'two'\nbars = 2\n\
    layer = [{ effect = 'color-cycle', picture = 'Zoë.png' }, { effect = 'marquee', text_file = 'words.txt' }]\n";
const FRAME: &str = "--size 160x90 --force --export frame.png";

/// A show in the folder `show`, with a song, a picture and a text.
fn sources() -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("show/tunes")).unwrap();
    fs::write(folder.path("show/party.toml"), format!("\u{feff}{}", SHOW.replace('\n', "\r\n"))).unwrap();
    fs::write(folder.path("show/words.txt"), "See you there").unwrap();
    fs::write(folder.path("show/private.txt"), "Not for anybody's eyes").unwrap();
    folder.run("--part chessboard --length 8 --export song.wav");
    fs::rename(folder.path("song.wav"), folder.path("show/tunes/a song.wav")).unwrap();
    folder.run("--effect sphere --size 160x90 --export show/Zoë.png");
    folder
}

/// A packed program, alone in a folder.
struct Packed(Folder);

impl Packed {
    /// Packs what `args` play in `sources`, and returns the list of what went in too.
    fn new(sources: &Folder, args: &str) -> (Self, String) {
        let packed = Self(Folder::new());
        let output = sources.command(args).arg("--pack").arg(packed.0.path("invite")).output().unwrap();
        assert_eq!(complaint(&output, 0), "");
        (packed, String::from_utf8(output.stdout).unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path(&format!("invite{EXE_SUFFIX}"))
    }

    fn call(&self, args: &str) -> Output {
        Command::new(self.path()).args(args.split_whitespace()).current_dir(self.0.path("")).output().unwrap()
    }

    fn export(&self, args: &str, name: &str) -> Vec<u8> {
        assert_eq!(complaint(&self.call(args), 0), "", "{args}");
        fs::read(self.0.path(name)).unwrap()
    }
}

fn export(folder: &Folder, args: &str, name: &str) -> Vec<u8> {
    folder.run(args);
    fs::read(folder.path(name)).unwrap()
}

#[test]
fn a_packed_show_plays_without_its_sources_and_gives_them_back() {
    let sources = sources();
    let calls = [(format!("--at 2 {FRAME}"), "frame.png"), (format!("--part two --at 1 {FRAME}"), "frame.png")];
    let calls = [calls.as_slice(), &[("--length 1 --export sound.wav".into(), "sound.wav")]].concat();
    let wanted: Vec<_> =
        calls.iter().map(|(args, name)| export(&sources, &format!("show/party.toml {args}"), name)).collect();
    let names = ["party.toml", "words.txt", "Zoë.png", "tunes/a song.wav"];
    let originals = names.map(|name| fs::read(sources.path(&format!("show/{name}"))).unwrap());
    let (packed, list) = Packed::new(&sources, "show/party.toml");
    drop(sources);

    assert!(names.iter().all(|name| list.contains(name)) && !list.contains("private"), "{list}");
    for ((args, name), wanted) in calls.iter().zip(wanted) {
        assert!(packed.export(args, name) == wanted, "{args}");
    }
    assert!(String::from_utf8(packed.call("--unpack back").stdout).unwrap().contains("party.toml"));
    assert!(names.map(|name| fs::read(packed.0.path(&format!("back/{name}"))).unwrap()) == originals);
    assert!(complaint(&packed.call("--unpack back"), 1).contains("already exists"));
}

#[test]
fn packed_options_hold_until_typed_ones_replace_them() {
    let sources = sources();
    let yours = "--effect color-cycle show/Zoë.png show/words.txt --no-crt";
    let wanted =
        ["Ada", "Bob"].map(|name| export(&sources, &format!("{yours} --title {name} --at 2 {FRAME}"), "frame.png"));
    let plain = export(&sources, &format!("--effect sky {FRAME}"), "frame.png");
    let (packed, list) = Packed::new(&sources, &format!("{yours} --title Ada --fullscreen"));
    drop(sources);

    assert!(list.contains("--title=Ada") && list.contains("--fullscreen"), "{list}");
    assert!(packed.export(&format!("--at 2 {FRAME}"), "frame.png") == wanted[0]);
    assert!(packed.export(&format!("--at 2 --title Bob {FRAME}"), "frame.png") == wanted[1]);
    assert!(packed.export(&format!("--effect sky {FRAME}"), "frame.png") == plain);
    assert!(complaint(&packed.call("--pack again"), 2).contains("already holds a show"));
}

#[test]
fn a_file_that_a_setting_names_is_packed_and_settings_go_with_their_effect() {
    let sources = sources();
    let yours = "--effect color-cycle --set picture=show/Zoë.png --set night=1 --at 1:00";
    let wanted = [yours, "--part plasma"].map(|args| export(&sources, &format!("{args} {FRAME}"), "frame.png"));
    let (packed, list) = Packed::new(&sources, yours);
    drop(sources);

    assert!(!list.contains("show/") && list.contains("endless"), "{list}");
    assert!(packed.export(FRAME, "frame.png") == wanted[0]);
    assert!(packed.export(&format!("--part plasma {FRAME}"), "frame.png") == wanted[1]);
}

#[test]
#[cfg(not(target_os = "macos"))] // There the system refuses a changed program before it can say a word.
fn a_damaged_copy_says_so() {
    let (packed, _) = Packed::new(&Folder::new(), "--intro --title Somebody");
    let whole = fs::read(packed.path()).unwrap();
    let mut changed = whole.clone();
    *changed.last_mut().unwrap() ^= 1;
    let unpacked_length = fs::metadata(env!("CARGO_BIN_EXE_rasterline")).unwrap().len() as usize;
    for copy in [&changed, &whole[..whole.len() - 1], &whole[..unpacked_length]] {
        fs::write(packed.path(), copy).unwrap();
        // Another test's child may hold the file open for an instant, between its fork and its exec.
        let mut tries = std::iter::repeat_with(|| Command::new(packed.path()).arg("--list").output()).take(1000);
        assert!(complaint(&tries.find_map(Result::ok).unwrap(), 1).contains("damaged"));
    }
}

#[test]
fn packing_loses_no_file() {
    let folder = Folder::new();
    let name = format!("old{EXE_SUFFIX}");
    fs::write(folder.path(&name), "precious").unwrap();
    let status_of = |args: &str, status| complaint(&folder.command(args).output().unwrap(), status);
    assert!(status_of("--intro --pack old", 1).contains("--force"));
    assert!(status_of("--picture missing.png --pack old --force", 1).contains("missing.png"));
    assert!(status_of("--part nowhere --pack old --force", 2).contains("nowhere"));
    assert_eq!((fs::read(folder.path(&name)).unwrap(), folder.files()), (b"precious".into(), vec![name.clone()]));

    folder.run("--effect sky --size 64x36 --export a.png");
    fs::rename(folder.path("a.png"), folder.path(&name)).unwrap();
    assert!(status_of(&format!("--intro --picture {name} --pack old --force"), 2).contains("made from"));
    folder.run("--intro --pack old --force");
    assert!(Command::new(folder.path(&name)).arg("--list").output().unwrap().status.success());
}
