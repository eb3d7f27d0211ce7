//! Saves the picture without the overlay, in the background.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use glam::UVec2;

use crate::export::{AlreadyThere, Draft, Existing, write_png};
use crate::math::Time;
use crate::monitor::Canvas;
use crate::palette::Rgba;
use crate::render::{Renderer, View};
use crate::show::Show;

pub struct Screenshots {
    report: Sender<Result<PathBuf>>,
    results: Receiver<Result<PathBuf>>,
    at_work: Vec<JoinHandle<()>>,
}

impl Default for Screenshots {
    fn default() -> Self {
        let (report, results) = mpsc::channel();
        Self { report, results, at_work: Vec::new() }
    }
}

impl Screenshots {
    pub fn take(&mut self, show: Arc<Show>, time: Time, view: View, size: UVec2) {
        let report = self.report.clone();
        self.at_work.retain(|thread| !thread.is_finished());
        self.at_work.push(std::thread::spawn(move || {
            report.send(save(&picture(&show, time, &view, size), size).context("cannot save a screenshot")).ok();
        }));
    }

    /// Where the next finished screenshot went.
    pub fn saved(&self) -> Option<Result<PathBuf>> {
        self.results.try_recv().ok()
    }
}

impl Drop for Screenshots {
    /// Quitting must not cut a file short.
    fn drop(&mut self) {
        for thread in self.at_work.drain(..) {
            thread.join().ok();
        }
    }
}

/// What a screenshot shows.
pub fn picture(show: &Show, time: Time, view: &View, size: UVec2) -> Vec<Rgba> {
    let mut pixels = vec![Rgba::BLACK; size.x as usize * size.y as usize];
    Renderer::default().render(show, time, view, &mut Canvas::new(&mut pixels, size));
    pixels
}

fn save(pixels: &[Rgba], size: UVec2) -> Result<PathBuf> {
    let mut png = Vec::new();
    write_png(pixels, size, &mut png)?;
    // After a double-click, the working folder can be one that is not ours to write in.
    save_new(&std::env::current_dir().unwrap_or_default(), &png)
        .or_else(|error| save_new(&std::env::home_dir().ok_or(error)?, &png))
}

fn save_new(folder: &Path, png: &[u8]) -> Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("rasterline-{number:03}.png"));
        let saved = Draft::create(&path, Existing::Keep).and_then(|mut draft| {
            draft.write_all(png)?;
            draft.commit()
        });
        if !saved.as_ref().is_err_and(|error| error.is::<AlreadyThere>()) {
            return saved.map(|_| path);
        }
    }
}
