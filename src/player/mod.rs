//! Plays a show in a window, with sound.
//!
//! ```text
//! window ─ keys, mouse → deck ─ cues → audio thread ─ blocks → device callback
//!    ↑                    │ ↑                                         │
//!  screen ← overlay ← render └─ transport ← clock ← what is heard when ┘
//! ```

mod audio;
mod awake;
mod clock;
mod deck;
mod keys;
mod lap;
mod overlay;
mod pacer;
mod reload;
mod screen;
mod screenshot;
mod transport;
mod window;

use anyhow::{Context, Result, anyhow};
use winit::event_loop::EventLoop;

use crate::load::Recipe;
use crate::math::Time;
use crate::render::View;
use crate::show::Show;

/// How to play a show.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How the show was made, to make it again when its files change.
    pub recipe: Recipe,
    /// With `looping`, repeat only this part.
    pub part: Option<String>,
    /// Where in the show to begin.
    pub start: Time,
    /// Stop after playing for this long.
    pub length: Option<Time>,
    /// Go on from the start at the end.
    pub looping: bool,
    /// Begin without sound.
    pub mute: bool,
    /// Begin in fullscreen.
    pub fullscreen: bool,
    /// The look, and whether the X-ray is open.
    pub view: View,
    /// Delay the picture by this much, for sound that arrives later than its device admits.
    pub audio_offset: Time,
}

/// Plays until the show ends or the viewer quits. Call it once, on the main thread.
pub fn play(show: Show, options: Options) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|error| {
        // winit puts its own source file and line before the cause.
        let error = error.to_string();
        let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause).trim_end_matches('.');
        anyhow!(
            "there is no display to open a window on ({cause}); --export FILE writes a picture or a video without one"
        )
    })?;
    let (audio, fullscreen) = (audio::Audio::start(!options.mute), options.fullscreen);
    let mut app = window::App::new(deck::Deck::new(show, options, audio), fullscreen);
    event_loop.run_app(&mut app).context("the connection to the display was lost")?;
    app.into_outcome()
}
