//! Fonts and pictures as the effects take them. Reading files into these forms is the job of `load`.
#![deny(clippy::float_arithmetic)]

mod bitmap;
mod picture;

pub use bitmap::Bitmap;
pub use picture::{AmigaPicture, CycleRange, VicLine, VicPicture};
