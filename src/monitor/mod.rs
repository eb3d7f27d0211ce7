//! Screens to one picture of any size: placement, wipes, captions, pixel shape and the CRT look.
#![deny(clippy::float_arithmetic)]

mod area;
mod beam;
mod bezel;
mod border;
mod canvas;
mod caption;
mod claim;
mod compose;
mod filter;
mod genlock;
mod lanes;
mod layout;
mod phosphor;
mod projector;
mod scaler;
mod scene;
mod stretch;
mod text;
mod tube;

pub use area::Rect;
pub use canvas::{Canvas, Image};
pub use caption::{ACCENT, ALARM, PAPER};
pub use compose::{Monitor, band_height};
pub use layout::{cropped_rect, screen_rect};
pub use scene::{Align, Beam, Caption, CaptionPlacement, Cutout, Look, Placement, Scene, Screen};
pub use text::Pen;
