//! An Amiga 500 in FS-UAE, with the free ROM that is built into that.

use std::fs;
use std::path::{Path, PathBuf};

use image::RgbImage;
use image::imageops::crop_imm;

use crate::desktop::{Desktop, Process, wait_for};

/// As it left the shop, with 512 kB and no more. It runs as fast as it can, but true to the cycle.
const MACHINE: &str = "--amiga_model=A500 --accuracy=1 --chip_memory=512 --slow_memory=0 --ntsc_mode=0 \
    --kickstart_file=internal --floppy_drive_speed=0 --floppy_drive_volume=0 --warp_mode=1";
const FRONT_END: &str = "--base_dir=. --video_sync=off --automatic_input_grab=0 --window_width=160 --window_height=120 \
    --keyboard_key_f5=action_screenshot --screenshots_output_dir=saved --screenshots_output_mask=1 \
    --keyboard_key_f6=action_save_state_1 --state_dir=saved --save_state_compression=0";
/// Where the display window lies in a screenshot, which has every row twice.
const CORNER: (u32, u32) = (74, 36);

pub struct Emulator<'a> {
    desktop: &'a Desktop,
    _process: Process,
}

/// What the machine held between two frames.
pub struct State {
    /// How many frames it had shown.
    pub blanks: usize,
    /// The copper list that COP2LC pointed to, without its end mark.
    pub second_list: Vec<[u16; 2]>,
}

impl<'a> Emulator<'a> {
    pub fn boot(desktop: &'a Desktop, disk: &Path) -> Self {
        fs::create_dir_all(desktop.home.path("saved")).unwrap();
        let mut command = desktop.command("fs-uae");
        command.env("ALSOFT_DRIVERS", "null").args([MACHINE, FRONT_END].into_iter().flat_map(str::split_whitespace));
        Self { desktop, _process: Process::start_quietly(command.arg(format!("--floppy_drive_0={}", disk.display()))) }
    }

    /// The display window as it is now. While the emulator starts, it may be smaller.
    pub fn capture(&self) -> RgbImage {
        let shot = self.save("F5", "png", |file| image::open(file).ok()).into_rgb8();
        let doubled = crop_imm(&shot, CORNER.0, CORNER.1, 640, 512).to_image();
        RgbImage::from_fn(doubled.width(), doubled.height() / 2, |x, y| doubled[(x, 2 * y)])
    }

    pub fn state(&self) -> State {
        self.save("F6", "uss", |file| State::read(&fs::read(file).ok()?))
    }

    /// Presses a key until that has saved a file, and waits until enough of it is there to `read`.
    fn save<T>(&self, key: &str, extension: &str, read: impl Fn(PathBuf) -> Option<T>) -> T {
        let files = || {
            let all = self.desktop.home.path("saved").read_dir().unwrap().map(|entry| entry.unwrap().path());
            all.filter(|file| file.extension().is_some_and(|it| it == extension))
        };
        files().for_each(|old| fs::remove_file(old).unwrap());
        wait_for(&format!("FS-UAE to save a .{extension}"), || {
            if files().next().is_none() {
                // There may be no window yet, or one that does not listen yet.
                let press = ["search", "--name", "FS-UAE", "windowfocus", "key", key, "sleep", "0.2"];
                self.desktop.command("xdotool").args(press).output().expect("xdotool is needed");
            }
            files().find_map(&read)
        })
    }
}

impl State {
    /// A state file is chunks, each with a name, its length and flags, and then one to four bytes of padding.
    fn read(file: &[u8]) -> Option<Self> {
        const HEAD: usize = 12;
        /// The first CIA's clock, which counts vertical blanks.
        const TIME_OF_DAY: usize = 8;
        /// The custom chips' registers follow a long word.
        const COP2LC: usize = 4 + 0x84;
        let long = |bytes: &[u8], at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        let chunk = |name: &[u8]| {
            let mut rest = file;
            while !rest.starts_with(name) {
                rest = rest.get(long(rest, 4)? / 4 * 4 + 4..)?;
            }
            rest.get(HEAD..long(rest, 4)?)
        };
        let &[low, middle, high] = chunk(b"CIAA")?[TIME_OF_DAY..].first_chunk()?;
        let (list, _) = chunk(b"CRAM")?[long(chunk(b"CHIP")?, COP2LC)?..].as_chunks();
        let list = list.iter().map(|&[a, b, c, d]| [[a, b], [c, d]].map(u16::from_be_bytes));
        Some(Self {
            blanks: u32::from_le_bytes([low, middle, high, 0]) as usize,
            second_list: list.take_while(|&words| words != [0xffff, 0xfffe]).collect(),
        })
    }
}
