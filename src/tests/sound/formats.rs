//! The kinds of music file that people have. Those in `tests/sound/music` were generated for these tests.

use std::fs;
use std::path::{Path, PathBuf};

use super::measure::{Spectrum, decibels, peak};
use super::recording::play;
use super::render;
use crate::load::music;
use crate::math::Time;

const RATE: u32 = 48_000;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sound/music").join(name)
}

fn millis(path: &Path) -> i64 {
    music::read(path, Time::ZERO, None).unwrap().recording.length().frame(1000)
}

/// A copy of a file in which some bytes have been changed.
fn patched(name: &str, changes: &[(usize, &[u8])]) -> tempfile::TempPath {
    let (mut bytes, path) = (fs::read(file(name)).unwrap(), tempfile::NamedTempFile::new().unwrap());
    changes.iter().for_each(|&(at, new)| bytes[at..][..new.len()].copy_from_slice(new));
    fs::write(&path, &bytes).unwrap();
    path.into_temp_path()
}

/// A moment of a module's steady tone.
fn tone_of(path: &Path) -> Vec<[f32; 2]> {
    render(&play(path), RATE, Time::from_seconds(1), Time::from_millis(300))
}

fn assert_tone(path: &Path, at_millis: i64, hertz: f64) {
    let frames = render(&play(path), RATE, Time::from_millis(at_millis), Time::from_millis(150));
    let cents = Spectrum::of(&frames, RATE).cents_from(hertz);
    assert!(cents.abs() < 1.0, "{} is {cents} cents off at {at_millis} ms", path.display());
}

#[test]
fn each_recording_plays_its_tone_to_the_end() {
    // Where a format works in blocks and states no true length, its last block is heard whole.
    for (name, length) in [
        ("vbr-no-xing.mp3", 6030..6040),
        ("tag-frame-overruns.mp3", 2000..2001),
        ("aac.m4a", 2000..2050),
        ("alac.m4a", 250..251),
        ("pcm.aiff", 250..251),
        ("ima-adpcm.wav", 500..510),
        ("piped.wav", 250..251),
    ] {
        let millis = millis(&file(name));
        assert!(length.contains(&millis), "{name} is {millis} ms long");
        assert_tone(&file(name), millis - 200, 440.0);
    }
}

#[test]
fn joined_files_play_one_after_the_other_at_any_rates() {
    let folder = tempfile::tempdir().unwrap();
    for (first, last) in [("joined.mp3", "880-at-22-khz.mp3"), ("chained.ogg", "880-at-22-khz.ogg")] {
        let path = folder.path().join(first);
        fs::write(&path, [first, last, first].map(|name| fs::read(file(name)).unwrap()).concat()).unwrap();
        assert!((4499..=4500).contains(&millis(&path)), "{first}: {}", millis(&path));
        for (at, hertz) in [(800, 440.0), (1800, 880.0), (2300, 880.0), (2600, 440.0), (4300, 880.0)] {
            assert_tone(&path, at, hertz);
        }
    }
}

#[test]
fn each_module_has_the_pitch_and_level_that_libopenmpt_gives_it() {
    for (name, hertz, amplitude) in [
        ("mod.plain", 258.97, 0.1946),
        ("eight-loud.mod", 258.97, 0.7782),
        ("tone.xm", 261.34, 0.1459),
        ("tone.s3m", 261.34, 0.1465),
        ("tone.it", 261.34, 0.1465),
    ] {
        let frames = tone_of(&file(name));
        let spectrum = Spectrum::of(&frames, RATE);
        let (cents, level) = (spectrum.cents_from(hertz), decibels(spectrum.amplitude(hertz) / amplitude));
        assert!(cents.abs() < 2.0 && level.abs() < 0.2, "{name}: {cents} cents, {level} dB");
        assert!((7679..=7680).contains(&millis(&file(name))), "{name}");
    }
}

#[test]
fn an_s3m_has_the_level_that_libopenmpt_gives_it_for_its_sound_card() {
    const VERSION: usize = 0x28;
    const GLOBAL_VOLUME: usize = 0x30;
    const MASTER_VOLUME: usize = 0x33;
    const CARD_ADDRESS: usize = 0x98;
    for (name, master_volume, more, amplitude) in [
        ("mono", 0x30, &[][..], 0.1067),
        ("no master volume", 0x80, &[], 0.1464),
        ("a low one", 0x85, &[], 0.0488),
        ("a high one", 0xf0, &[], 0.3415),
        ("an Ultrasound", 0x70, &[(CARD_ADDRESS, &[2][..])], 0.1464),
        ("no global volume in version 3.01", 0xb0, &[(VERSION, &[1]), (GLOBAL_VOLUME, &[0])], 0.1464),
    ] {
        let frames = tone_of(&patched("tone.s3m", &[&[(MASTER_VOLUME, &[master_volume][..])], more].concat()));
        let level = decibels(Spectrum::of(&frames, RATE).amplitude(261.34) / amplitude);
        assert!(level.abs() < 0.2, "{name}: {level} dB");
        let is_centered = frames.iter().all(|[left, right]| (left - right).abs() < 0.002);
        assert_eq!(is_centered, master_volume < 0x80, "{name}");
    }
}

#[test]
fn a_module_from_modplug_is_as_quiet_as_libopenmpt_has_it() {
    for (name, signature) in [("tone.it", (0x28, &[0x17, 2, 0, 2][..])), ("tone.xm", (38, b"FastTracker v 2.00  "))] {
        let level = decibels(Spectrum::of(&tone_of(&patched(name, &[signature])), RATE).amplitude(261.34) / 0.0974);
        assert!(level.abs() < 0.2, "{name}: {level} dB");
    }
}

#[test]
fn a_sample_of_any_rate_is_in_tune() {
    let its_rate_at = 0x3c + memchr::memmem::find(&fs::read(file("tone.it")).unwrap(), b"IMPS").unwrap();
    let it = [6717_u32, 8363, 8500, 8600, 8860, 11_500, 16_500, 22_050, 44_100]
        .map(|rate| ("tone.it", its_rate_at, rate, 2.0));
    // An S3M plays at whole periods, which at these rates are several cents apart.
    let s3m = [16_000, 22_050, 32_000].map(|rate| ("tone.s3m", 0x90, rate, 4.0));
    for (name, rate_at, rate, most) in it.into_iter().chain(s3m) {
        let spectrum = Spectrum::of(&tone_of(&patched(name, &[(rate_at, &rate.to_le_bytes())])), RATE);
        // Its wave is 32 samples long.
        let cents = spectrum.cents_from(f64::from(rate) / 32.0);
        assert!(cents.abs() < most, "{name} at {rate}: {cents} cents");
    }
}

#[test]
fn a_module_ends_where_libopenmpt_ends_it() {
    const EFFECT_OF_ROW_8: usize = 1084 + 8 * 4 * 4 + 2;
    // EE3 holds the row for three more, of 120 ms each.
    assert_eq!(millis(&patched("mod.plain", &[(EFFECT_OF_ROW_8, &[0x0e, 0xe3])])), 7680 + 3 * 120);
    // This gives it two orders, of which the second names a pattern that it lacks.
    assert_eq!(millis(&patched("tone.xm", &[(64, &[2]), (81, &[1])])), 7680);
}

#[test]
fn a_module_that_would_clip_is_turned_down() {
    let mut bytes = fs::read(file("eight-loud.mod")).unwrap();
    let sample = bytes.split_off(1084 + 8 * 256);
    let note = bytes.split_off(1084)[..4].to_vec();
    bytes[1080..].copy_from_slice(b"32CH");
    bytes.extend([note.repeat(32), vec![0; 63 * 32 * 4], sample].concat());
    let path = tempfile::NamedTempFile::new().unwrap();
    fs::write(&path, bytes).unwrap();
    let frames = tone_of(path.path());
    let spectrum = Spectrum::of(&frames, RATE);
    assert!(peak(&frames) > 0.95 && spectrum.amplitude(3.0 * 258.97) < 0.01);
}

#[test]
fn loops_inside_loops_are_not_unrolled_for_hours() {
    let read =
        || drop(music::read(&file("nested-loops.mod"), Time::ZERO, Some(Time::from_seconds(1))).unwrap().recording);
    let most = allocation_counter::measure(read).bytes_max;
    assert!(most < 20 << 20, "{most} bytes");
    let refusal = music::read(&file("nested-loops.xm"), Time::ZERO, None).err().unwrap();
    assert!(format!("{refusal:#}").contains("its loops repeat"), "{refusal:#}");
}

#[test]
fn music_is_known_by_its_first_bytes() {
    let is_music = |bytes: &[u8]| music::is_music(&bytes[..bytes.len().min(music::HEAD_BYTES)]);
    for path in fs::read_dir(file("")).unwrap().map(|entry| entry.unwrap().path()) {
        assert!(is_music(&fs::read(&path).unwrap()), "{}", path.display());
    }
    for name in ["show.toml", "rasterline.score", "pictures/sea.iff", "pictures/sea-vic.png"] {
        assert!(!is_music(&fs::read(file("../../shows/format-1").join(name)).unwrap()), "{name}");
    }
    for other in [&b"\xff\xfeH\0i\0"[..], b"\xff\xd8\xff\xe0", b"\0\0\0\x18ftypheic", b"RIFF\0\0\0\0WEBP", &[0; 2000]] {
        assert!(!is_music(other), "{other:?}");
    }
}
