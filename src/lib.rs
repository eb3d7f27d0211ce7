//! A real-time demo on five emulated machines, which can also play effects of your own.
//!
//! 1. Implement [`Effect`](effect::Effect) for one of the [machines](machine), with its [`settings!`].
//! 2. Give it a name in a [`Catalog`]. Show files can then use it like a built-in effect.
//! 3. Hand the catalog to [`run`], which is the whole `rasterline` command line. Or put it in a [`Recipe`], load that
//!    as a [`Show`], and draw its frames with a [`Renderer`].
//!
//! `examples/own_effect.rs` is a whole program, and `docs/adding-an-effect.md` walks through one.
//!
//! A frame is a pure function of time, and from time to palette there are no floats, so every processor draws the
//! same bits.

pub mod effect;
pub mod machine;
pub mod math;
pub mod palette;

#[doc(hidden)]
pub mod internals;

mod art;
mod check;
mod cli;
mod export;
mod fit;
mod load;
mod looping;
mod monitor;
mod names;
mod pack;
mod player;
mod render;
mod settings;
mod show;
mod sound;
#[cfg(test)]
mod tests;
mod xray;

pub use cli::run;
pub use load::{Assignment, Catalog, Recipe, Source};
pub use monitor::{Canvas, Look};
pub use render::{Probe, Renderer, View};
pub use show::{Overrides, Part, Show, UnknownName};
pub use sound::Stream;
