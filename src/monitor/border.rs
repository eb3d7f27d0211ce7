//! The border. Outside its display window an Amiga shows color 0, so a copper sky reaches the very edge of the tube.

use glam::UVec2;

use super::area::{Area, Span};
use super::lanes::Share;
use super::phosphor::{Exposure, Keying, ScalerInput};
use super::scaler::Scaler;
use super::tube::PictureTube;
use crate::machine::Frame;
use crate::math::Fixed;
use crate::palette::{Rgb, Rgba};

/// Scratch space for one screen's border at a time.
#[derive(Debug, Default)]
pub struct Border(Scaler);

impl Border {
    /// Gets ready for a frame that is shown over the canvas's `rows`, with a share of its `light` in the border.
    pub fn start(&mut self, (frame, light): (&Frame, Share), tube: PictureTube, exposure: Exposure, rows: Span) {
        // One canvas pixel is enough, from the middle of a picture that is all color 0.
        let area = Area { x: Span::around(Fixed::ZERO, Fixed::int(frame.width() as i32)), y: rows };
        let exposure = Exposure { keying: Keying::Border(light), ..exposure };
        let pixel = Span { start: Fixed::ZERO, end: Fixed::ONE };
        self.0.start(ScalerInput::Frame(frame), tube, exposure, area, pixel, UVec2::ONE);
    }

    /// Makes room for that.
    pub fn reserve(&mut self) {
        self.0.reserve(1);
    }

    /// Its color on canvas row `y`, scanline and all.
    pub fn color(&mut self, frame: &Frame, y: usize) -> Rgb {
        let mut pixel = [Rgba::BLACK];
        self.0.write(ScalerInput::Frame(frame), y, &mut pixel);
        pixel[0].rgb()
    }
}
