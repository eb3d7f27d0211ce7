//! rasterline from outside: the real program, run in a folder of its own with no display, and the public API.

mod cli;
mod export;
mod max_size;
mod own_effect;
mod pack;
mod real_machines;
mod set;

use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The names of all files in it, hidden ones too.
    fn files(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program with these arguments, which are split at spaces.
    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rasterline"));
        command.args(args.split_whitespace()).current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The standard output of a call that succeeds without a warning.
    #[track_caller]
    fn run(&self, args: &str) -> Vec<u8> {
        let output = self.command(args).output().unwrap();
        let complaint = complaint(&output, 0);
        // An export into a pipe tells its size there.
        let is_about_a_pipe = |line: &str| line.ends_with('B') && !line.starts_with("warning");
        assert!(complaint.lines().all(is_about_a_pipe), "{args}: {complaint}");
        output.stdout
    }

    /// The RGB pixels of the PNG that a call exports.
    #[track_caller]
    fn frame(&self, args: &str) -> image::RgbImage {
        self.run(&format!("{args} --force --export frame.png"));
        image::open(self.path("frame.png")).unwrap().into_rgb8()
    }
}

/// What a call wrote to standard error, given that it ended with this status.
#[track_caller]
fn complaint(output: &Output, status: i32) -> String {
    let complaint = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{complaint}");
    complaint
}
