//! Memory and registers of each machine, and the scan-out that turns them into an indexed frame.
#![deny(clippy::float_arithmetic)]

pub mod amiga;
pub mod atari_st;
mod frame;
mod model;
mod nybbles;
mod pico8;
pub(crate) mod planar;
mod rack;
mod tic80;
pub mod vic20;

pub use atari_st::AtariSt;
pub use frame::{Coding, Frame, Palette};
pub use model::{Description, Model};
pub use pico8::Pico8;
pub use rack::{Mounted, Rack};
pub use tic80::Tic80;

/// A machine's video hardware. No CPU is emulated: effects write memory and registers directly.
pub trait Machine: Default + Send {
    /// Which machine this is.
    const MODEL: Model;

    /// Forgets the last frame, so that the next depends on nothing but its time.
    fn reset(&mut self);

    /// Called once all layers have drawn, for a machine that has to merge their work.
    fn finish(&mut self) {}

    /// Runs the beam over one frame.
    fn scan_out(&self, frame: &mut Frame);

    /// Tests the limits that no type can hold, such as bytes of memory and writes a line.
    fn check(&self) -> Result<(), Breach>;
}

/// A frame that the real machine could not show, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Breach(pub String);
