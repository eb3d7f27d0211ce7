//! Fonts and pictures as the effects take them. Reading files into these forms is the job of `load`.
#![deny(clippy::float_arithmetic)]

mod bitmap;
mod font;
pub mod fonts;
pub mod logo;
mod outline;
mod picture;
mod sheet;
mod spelling;
mod typeface;

pub use bitmap::Bitmap;
pub use font::Font;
pub use picture::{AmigaBrush, AmigaCard, AmigaPicture, CycleRange, StPicture, VicLine, VicPicture};
pub use spelling::{Spelling, stand_in};
pub use typeface::{Cut, Typeface, needs_shaping};
