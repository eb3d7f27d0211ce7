//! The command line as a user meets it: names, times, mistakes and exit statuses.

use std::fs;
use std::path::Path;

use image::RgbImage;
use rasterline::math::Time;

use crate::{Folder, complaint};

fn reference(name: &str) -> RgbImage {
    image::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name)).unwrap().into_rgb8()
}

fn differences(ours: &RgbImage, theirs: &RgbImage) -> usize {
    assert_eq!(ours.dimensions(), theirs.dimensions());
    ours.pixels().zip(theirs.pixels()).filter(|(ours, theirs)| ours != theirs).count()
}

/// The cells of the list's two tables, without their headers.
fn list(args: &str) -> [Vec<Vec<String>>; 2] {
    let text = String::from_utf8(Folder::new().run(&format!("--list {args}"))).unwrap();
    let tables: [&str; 2] = text.split_once("\n\n").unwrap().into();
    tables.map(|table| table.lines().skip(1).map(|line| line.split_whitespace().map(String::from).collect()).collect())
}

#[test]
fn the_list_has_parts_that_follow_each_other_and_then_the_effects() {
    let [parts, effects] = list("");
    let mut end = Time::ZERO;
    for part in &parts {
        assert_eq!(part[2].parse(), Ok(end), "{part:?}");
        end += part[3].parse().unwrap();
    }
    let [named_for_effects @ .., roller, finale] = &parts[..] else { panic!("{parts:?}") };
    assert_eq!([&roller[..2], &finale[..2]], [["roller", "vic-20"], ["finale", "all"]]);
    for part in named_for_effects {
        assert!(effects.iter().any(|effect| *effect == part[..2]), "{part:?}");
    }
}

#[test]
fn the_list_does_not_mind_a_closed_pipe() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(complaint(&Folder::new().command("--list").stdout(writer).output().unwrap(), 0), "");
}

#[test]
fn a_wrong_call_says_why_and_writes_nothing() {
    let folder = Folder::new();
    for (args, why) in [
        ("--part tunel", "`tunnel`"),
        ("--effect plazma --export a.png", "`plasma`"),
        ("--part nonsense", "chessboard"),
        ("--part tunnel --effect tunnel", "cannot be used with"),
        ("--effect tunnel a.toml", "show file"),
        ("--intro --show a.toml", "cannot be used with"),
        ("--list --export a.png", "cannot be used with"),
        ("--fullscreen --export a.gif", "cannot be used with"),
        ("--loop --export a.png", "a PNG is one frame"),
        ("--unpack out --title Hi", "cannot be used with"),
        ("--native --xray --export a.png", "cannot be used with"),
        ("--native --step 1 --export a.png", "cannot be used with"),
        ("--knobs --check", "cannot be used with"),
        ("--effect chessboard --step 6", "has 5"),
        ("--effect sky --step 1 --export a.png", "no lesson in steps"),
        ("--step 0", "1.."),
        ("--size 640x360", "--export"),
        ("--force", "--export"),
        ("--at soon", "1:23.5"),
        ("--at -1", "1:23.5"),
        ("--at 59:00", "past the end"),
        ("--part splits --at 1:00 --export a.png", "past the end"),
        ("--length 0", "more than 0"),
        ("--export a.avi", ".mp4"),
        ("--export a.png --length 2", "one frame"),
        ("--export a.wav --size 640x360", "only the sound"),
        ("--export a.png --size 640", "1280x720"),
        ("--export a.png --size 63x36", "64x36"),
        ("--export a.png --size 7681x4320", "7680x4320"),
        ("--export a.mp4 --size 641x360", "640x360"),
        ("--export a.y4m --fps 0", "frames a second"),
        ("--effect plasma --length 3:00:00 --export a.y4m", "two hours"),
        ("--native --export a.gif", "one machine"),
        ("--native --part finale --export a.png", "several"),
        ("--native --effect tunnel --size 640x360 --export a.png", "240x136"),
    ] {
        let complaint = complaint(&folder.command(args).output().unwrap(), 2);
        assert!(complaint.contains(why), "{args}: {complaint}");
    }
    assert_eq!(folder.files(), [""; 0]);
}

#[test]
fn a_failure_names_the_file() {
    let folder = Folder::new();
    fs::write(folder.path("broken.jpg"), "not a picture").unwrap();
    for (args, file) in [
        ("--picture broken.jpg --export a.png", "broken.jpg"),
        ("--music absent.mp3 --export a.wav", "absent.mp3"),
        ("--show absent.toml --list", "absent.toml"),
        ("--export nowhere/a.png", "nowhere/a.png"),
    ] {
        let complaint = complaint(&folder.command(args).output().unwrap(), 1);
        assert!(complaint.contains(file), "{args}: {complaint}");
    }
    assert_eq!(folder.files(), ["broken.jpg"]);
}

#[test]
fn a_time_counts_from_the_part() {
    let [parts, _] = list("");
    let (folder, part) = (Folder::new(), &parts[4]);
    let absolute = part[2].parse::<Time>().unwrap() + Time::from_seconds(3);
    let frame = folder.frame(&format!("--size 320x180 --part {} --at 3", part[0]));
    assert!(frame == folder.frame(&format!("--size 320x180 --at {absolute}")));
    assert!(frame != folder.frame("--size 320x180 --at 3"));
}

#[test]
fn a_dropped_file_is_the_same_as_its_option() {
    let folder = Folder::new();
    RgbImage::from_fn(90, 60, |x, y| image::Rgb([x as u8, y as u8, 200])).save(folder.path("Café.PNG")).unwrap();
    let frame = |picture: &str| folder.frame(&format!("--effect picture --native --at 2 {picture}"));
    assert!(frame("Café.PNG") == frame("--picture Café.PNG") && frame("Café.PNG") != frame(""));
    fs::copy(folder.path("Café.PNG"), folder.path("download")).unwrap();
    assert!(frame("download") == frame("Café.PNG"));
    let both = folder.command("Café.PNG --picture Café.PNG").output().unwrap();
    assert!(complaint(&both, 2).contains("--picture"));
}

#[test]
fn a_warning_is_printed_once() {
    let output =
        Folder::new().command("--text 猫\u{e000}\u{e000} --length 0.1 --size 64x36 --export -").output().unwrap();
    assert_eq!(complaint(&output, 0).matches("warning: ").count(), 1);
}

#[test]
fn native_frames_are_those_of_the_real_machines() {
    let folder = Folder::new();
    let frame = |effect: &str, at: &str| folder.frame(&format!("--effect {effect} --native --at {at}"));
    assert_eq!(differences(&frame("sphere", "0"), &reference("atari-st/st_frame_0.png")), 0);
    for (at, number) in [("0.134", "00004"), ("6", "00180"), ("12", "00360")] {
        assert_eq!(differences(&frame("tunnel-pico8", at), &reference(&format!("pico8/pico8_{number}_notext.png"))), 0);
    }
    for (at, millis) in [("6", "006000"), ("1:18", "078000")] {
        let wrong = differences(&frame("tunnel", at), &reference(&format!("tic80/tic80_{millis}_notext.png")));
        assert!(wrong <= 240 * 136 * 4 / 1000, "{wrong} pixels at {at}");
    }
    assert_eq!(differences(&frame("chessboard", "0.2"), &reference("amiga/amiga_pal256_frame10.png")), 0);
    assert_eq!(frame("plasma", "1").dimensions(), (224, 284));
}

#[test]
fn a_title_that_is_respelled_or_cut_gets_a_warning_that_says_how() {
    let folder = Folder::new();
    let warning = |effect: &str, title: &str| {
        complaint(
            &folder
                .command(&format!("--effect {effect} --size 64x36 --force --export a.png --title"))
                .arg(title)
                .output()
                .unwrap(),
            0,
        )
    };
    for (effect, title, said) in [
        ("starfield", "İpek Iğdır", "Iğdır as IGDIR"),
        ("starfield", "Юлия", "Юлия as IULIIA"),
        ("tunnel", "山田", "山田 as SHAN TIAN"),
        ("starfield", "Mia 🎂🦄", "leaves out 🦄"),
        ("starfield", &"long ".repeat(25), "room for 120"),
        ("tunnel-pico8", &"long ".repeat(7), "room for 31"),
    ] {
        assert!(warning(effect, title).contains(said), "{}", warning(effect, title));
    }
    assert_eq!([warning("starfield", "Zoë <3 🎂🎉"), warning("tunnel", "Zoë")], ["", ""]);
}

#[test]
fn a_text_that_is_too_long_is_not_blamed_on_a_built_in_file() {
    let folder = Folder::new();
    fs::write(folder.path("novel.txt"), "and so on ".repeat(30_000)).unwrap();
    let complaint = complaint(&folder.command("novel.txt --list").output().unwrap(), 1);
    assert!(complaint.contains("your text is too long") && !complaint.contains(".toml"), "{complaint}");
}

#[test]
fn what_a_file_holds_reaches_the_terminal_only_as_plain_text() {
    let folder = Folder::new();
    folder.run("--unpack .");
    let part = |name: &str, more: &str| {
        format!(
            "[[part]]\nname = \"{name}\"\nbars = 1\nmusic = 'chessboard'\nlayer = [{{effect='starfield'}}]\n{more}\n"
        )
    };
    let order = r"\u001b]0;hello\u0007\u0000\n\u009b";
    for (parts, status) in [
        (part(order, "") + &part(&"a".repeat(70_000), ""), 0),
        (part(order, "") + &part("b", &format!("follows = \"{order}x\"")), 0),
        (part("a", &format!("\"{order}\" = 1")), 1),
        (part("a", "").replace("'starfield'", &format!("'picture', picture = \"{order}\"")), 1),
    ] {
        fs::write(folder.path("odd.toml"), format!("format = 1\nscore = 'rasterline.score'\n{parts}")).unwrap();
        let output = folder.command("odd.toml --list").output().unwrap();
        let said = complaint(&output, status) + str::from_utf8(&output.stdout).unwrap();
        assert!(said.contains(r"\u{1b}]0;hello") && !said.replace('\n', "").contains(char::is_control), "{said:?}");
        assert!(said.lines().all(|line| line.len() < 1000));
    }
}

#[test]
fn check_prints_each_stretch_in_the_range_and_fails_if_there_is_one() {
    let folder = Folder::new();
    folder.run("--unpack .");
    let part = |name, layers: &str| format!("[[part]]\nname = '{name}'\nbars = 1\nmusic = 'chessboard'\n{layers}");
    let floor = "[[part.layer]]\neffect = 'chessboard'\nsway = 0.3\npalettes = ['337 448']\n";
    let logo = "[[part.layer]]\neffect = 'logo'\nwords = 'MMMM'\nchrome = 1\nbands = 12\ny = 150\n";
    let parts = part("calm", floor) + &part("crowded", &format!("{floor}{logo}palettes = ['fff f80 08f']"));
    fs::write(folder.path("mine.toml"), format!("format = 1\nscore = 'rasterline.score'\n{parts}")).unwrap();
    let check = |options: &str| {
        let output = folder.command(&format!("mine.toml {options}")).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };

    let (status, printed) = check("--check --part crowded --at 0.5 --length 0.6");
    assert_eq!((status, printed.lines().count()), (1, 1), "{printed}");
    assert!(printed.starts_with("0:02.1 to 0:02.7, part `crowded`: on the amiga, row "), "{printed}");
    assert!(printed.ends_with("needs more than the 11 copper moves that fit\n"), "{printed}");
    assert_eq!(check("--check").0, 1);
    let all_is_well = "From 0:00.0 to 0:01.6, every machine's limits and the flash limit hold.\n";
    assert_eq!(check("--check --part calm"), (0, all_is_well.into()));
    assert_eq!(check("--check --loop").0, 2);
}

#[test]
fn music_that_cannot_be_played_gets_its_real_cause_and_nothing_else() {
    for (name, cause) in [
        ("voice.opus", "it is Opus"),
        ("cut-short.mp3", "cut short"),
        ("riff-size-8-short.wav", "chunk length exceeds"),
        ("sizes-zero.wav", "gives its length as zero"),
        ("soundtracker15-return-in-name.mod", "a kind of MOD"),
    ] {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sound/music").join(name);
        let output = Folder::new().command("--intro --list --music").arg(file).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.lines().count() == 1 && message.contains(cause) && message.contains("ffmpeg -i"), "{message}");
    }
}
