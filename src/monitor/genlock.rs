//! The genlock, which lays a screen over those behind it and lets its color 0 be see-through.
//!
//! An Amiga tells on a pin of its video port whenever it shows color 0, and a genlock then switches to another picture.
//! That is how the machine came to title television. Here the switch is a *matte*, a second picture that is scaled like
//! the screen itself, so that edges stay as smooth as the screen's own.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use glam::UVec2;

use super::area::{Area, Span};
use super::lanes::{self, ScratchRow, Share, Wide, each_vector};
use super::phosphor::{Exposure, Keying, REACH, ScalerInput, WIDEST};
use super::scaler::Scaler;
use super::tube::PictureTube;
use crate::machine::Frame;
use crate::math::simd;
use crate::palette::Rgba;

/// Scratch space for one see-through screen at a time.
#[derive(Debug)]
pub struct Genlock {
    /// For the screen's light, and for how much of what lies behind it hides.
    scalers: [Scaler; 2],
    rows: [ScratchRow; 2],
    /// The frame's rows that can be seen at all. Under a logo, most cannot.
    is_seen: [bool; WIDEST],
}

impl Default for Genlock {
    fn default() -> Self {
        Self { scalers: Default::default(), rows: Default::default(), is_seen: [false; _] }
    }
}

impl Genlock {
    /// Makes room for a canvas of that width.
    pub fn reserve(&mut self, width: usize) {
        self.scalers.iter_mut().for_each(|scaler| scaler.reserve(width));
        self.rows.iter_mut().for_each(|row| row.make_room(width));
    }

    /// Like [`Scaler::start`], for a frame whose color 0 lets a share of the picture behind it through.
    pub fn start(
        &mut self,
        (frame, clear): (&Frame, Share),
        tube: PictureTube,
        exposure: Exposure,
        area: Area,
        crop: Span,
        canvas: UVec2,
    ) -> [Range<usize>; 2] {
        self.is_seen.fill(clear != Share::ALL);
        for y in (0..frame.height()).filter(|&y| frame.row(y).0.iter().fold(0, |any, index| any | index) != 0) {
            self.is_seen[y.saturating_sub(REACH)..=y + REACH].fill(true);
        }
        let (source, [light, matte]) = (ScalerInput::Frame(frame), &mut self.scalers);
        // A screen that is dimmed hides that much less, so that a logo fades away and not to a black shape.
        let cover = Exposure { light: exposure.light, keying: Keying::Matte(clear), ..Exposure::default() };
        matte.start(source, tube.without_scanlines(), cover, area, crop, canvas);
        light.start(source, tube, Exposure { keying: Keying::Fill(clear), ..exposure }, area, crop, canvas)
    }

    /// Lays that frame over its `pixels` of canvas row `y`.
    pub fn write(&mut self, frame: &Frame, y: usize, pixels: &mut [Rgba]) {
        if !self.scalers[0].sources(y).any(|row| self.is_seen[row]) {
            return;
        }
        for (scaler, row) in self.scalers.iter_mut().zip(&mut self.rows) {
            scaler.write(ScalerInput::Frame(frame), y, &mut row[..pixels.len()]);
        }
        dispatch!(simd::level(), simd => lay_over(simd, &self.rows, pixels));
    }
}

#[inline(always)]
fn lay_over<S: Simd>(simd: S, [light, matte]: &[ScratchRow; 2], pixels: &mut [Rgba]) {
    each_vector!(simd, pixels, |x, behind| {
        // The matte is gray, so its red and blue are the weights for either pair of guns.
        let cover = lanes::load(simd, matte, x) & 255;
        let left = Share::ALL.lanes(simd) - cover - (cover >> 7);
        let behind = Wide::rounding(simd).plus(behind, left).pixels(simd);
        lanes::add_light::<S>(behind, lanes::load(simd, light, x))
    });
}
