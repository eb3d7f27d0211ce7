//! Screens to one picture of any size: placement, wipes, captions, pixel shape and the CRT look.

mod canvas;
mod scene;

pub use canvas::Canvas;
pub use scene::{Align, Beam, Caption, CaptionPlacement, Cutout, Look, Placement, Scene, Screen};
