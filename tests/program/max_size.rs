//! Exports that have to fit, and what every export says at its end.

use std::fs;

use crate::{Folder, complaint};

const BUSY: &str = "--part tunnel --at 10 --length 2";

/// The size of the file that a call writes, and the line that it ends with.
fn export(folder: &Folder, args: &str, name: &str) -> (u64, String) {
    let line = String::from_utf8(folder.run(&format!("{args} --force --export {name}"))).unwrap();
    (fs::metadata(folder.path(name)).unwrap().len(), line)
}

#[test]
fn an_export_ends_with_its_name_length_and_size() {
    let folder = Folder::new();
    assert_eq!(export(&folder, "--length 1.5", "a.wav").1, "a.wav: 0:01.5, 288.0 kB\n");
    assert!(export(&folder, "--size 64x36", "a.png").1.starts_with("a.png: one frame, 64x36, "));
    let video = "--size 64x36 --fps 12.5 --length 2";
    let line = ": 0:02.0, 64x36 at 12.5 frames a second, 86.6 kB\n";
    assert_eq!(export(&folder, video, "a.y4m").1, format!("a.y4m{line}"));
    let piped = folder.command(&format!("{video} --export -")).output().unwrap();
    assert_eq!(complaint(&piped, 0), format!("standard output{line}"));
    assert!(piped.stdout == fs::read(folder.path("a.y4m")).unwrap());
}

#[test]
fn a_gif_steps_down_only_as_far_as_it_must() {
    let folder = Folder::new();
    let (size, _) = export(&folder, &format!("{BUSY} --max-size 500kB"), "a.gif");
    assert!((250_000..=500_000).contains(&size), "{size}");
    let (size, line) = export(&folder, &format!("{BUSY} --fps 25 --max-size 300kB"), "a.gif");
    assert!(size <= 300_000 && line.contains(" at 25 frames"), "{line}");
    let (_, line) = export(&folder, "--effect sky --length 1 --max-size 1MB", "a.gif");
    assert!(line.contains("640x360 at 25 frames"), "{line}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_fits_and_uses_its_room() {
    let folder = Folder::new();
    let (size, _) = export(&folder, &format!("{BUSY} --max-size 150kB"), "a.mp4");
    assert!((110_000..=150_000).contains(&size), "{size}");
    let (size, line) = export(&folder, &format!("{BUSY} --size 320x180 --fps 24 --mute --max-size 40kB"), "a.mp4");
    assert!(size <= 40_000 && line.contains("320x180 at 24 frames"), "{line}");
    let refusal = complaint(&folder.command("--intro --max-size 20kB --export b.mp4").output().unwrap(), 1);
    let length = refusal.rsplit(' ').next().unwrap();
    assert!(export(&folder, &format!("--intro --max-size 20kB --length {length}"), "a.mp4").0 <= 20_000);
    assert_eq!(folder.files(), ["a.mp4"]);
}

#[test]
fn what_cannot_fit_is_refused_and_replaces_nothing() {
    let folder = Folder::new();
    for name in ["a.gif", "a.mp4"] {
        fs::write(folder.path(name), "old").unwrap();
        let output = folder.command(&format!("--max-size 1MB --force --export {name}")).output().unwrap();
        let complaint = complaint(&output, 1);
        assert!(complaint.contains("cannot fit in 1.0 MB") && complaint.contains("--length"), "{complaint}");
        assert_eq!(fs::read(folder.path(name)).unwrap(), b"old");
    }
    assert_eq!(folder.files(), ["a.gif", "a.mp4"]);
    for args in ["--max-size 10 --export b.mp4", "--max-size big --export b.gif", "--max-size 1MB --export b.png"] {
        assert!(complaint(&folder.command(args).output().unwrap(), 2).contains("--max-size"));
    }
}
