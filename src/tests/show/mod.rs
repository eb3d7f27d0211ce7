//! The shows as a whole, and the files that they are made of.

mod boards;
mod bounce;
mod direction;
mod effects;
mod files;
mod flashes;
mod fonts;
mod frames;
mod genlock;
mod golden;
mod intro;
mod lessons;
mod logos;
mod looks;
mod loops;
mod manual;
mod staging;
mod vic20;
mod world;

use std::path::{Path, PathBuf};

use glam::UVec2;
use tempfile::TempDir;

use crate::effect::Knob;
use crate::load::{Recipe, Source};
use crate::math::Time;
use crate::monitor::Canvas;
use crate::palette::Rgba;
use crate::render::{Renderer, View};
use crate::show::Show;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether files that the tests compare with should be written anew instead.
fn is_blessing() -> bool {
    std::env::var_os("RASTERLINE_BLESS").is_some()
}

fn built_in(source: Source) -> Show {
    Recipe { source, ..Recipe::default() }.load().unwrap()
}

fn alone(effect: &str) -> Recipe {
    Recipe { effect: Some(effect.into()), ..Recipe::default() }
}

fn knobs_of(effect: &str) -> &'static [Knob] {
    let show = alone(effect).load().unwrap();
    show.parts()[0].layers().iter().find(|layer| layer.name() == effect).unwrap().effect().knobs()
}

/// A folder with the built-in show's files, for show files of our own to name.
struct Workshop(TempDir);

impl Workshop {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Recipe::default().unpack(folder.path()).unwrap();
        Self(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn load(&self, file: impl AsRef<[u8]>) -> anyhow::Result<Show> {
        std::fs::write(self.path("mine.toml"), file).unwrap();
        Recipe { source: Source::File(self.path("mine.toml")), ..Recipe::default() }.load()
    }

    /// A show of one part of four bars. Its `layer` starts on line 8.
    fn load_layer(&self, layer: &str) -> anyhow::Result<Show> {
        let head = "format = 1\nscore = 'rasterline.score'\n[[part]]\nname = 'one'\nbars = 4\nmusic = 'chessboard'";
        self.load(format!("{head}\n[[part.layer]]\n{layer}"))
    }
}

fn render(renderer: &mut Renderer, show: &Show, time: Time, size: UVec2) -> Vec<Rgba> {
    let mut pixels = vec![Rgba::BLACK; size.element_product() as usize];
    renderer.render(show, time, &View::default(), &mut Canvas::new(&mut pixels, size));
    pixels
}

/// Every frame of a show, at `rate` a second.
fn instants(show: &Show, rate: u32) -> impl Iterator<Item = Time> + use<> {
    (0..show.length().unwrap().frame(rate)).map(move |frame| Time::of_frame(frame, rate))
}
