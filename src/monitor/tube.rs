//! The CRT look: what the tube of each machine does to its pixels.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use super::Look;
use super::lanes::Share;
use crate::machine::Model;
use crate::math::{Angle, Fixed, simd};
use crate::palette::Rgba;

/// How far the glow reaches, in source pixels sideways and rows down.
pub const GLOW_REACH: [usize; 2] = [16, 4];

/// The character of one picture tube. The default is a perfect one, which shows sharp pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tube {
    /// Over how many source pixels an edge is smeared sideways.
    pub smear: Fixed,
    /// Over how much of a row it blends into the next.
    bleed: Fixed,
    /// How deep the gaps between rows are, from 0 to 1.
    scanlines: Fixed,
    /// The share of a bright neighborhood that a darker pixel picks up.
    pub glow: Fixed,
}

/// What the beam does to one canvas row.
#[derive(Clone, Copy, Debug)]
pub struct Scanline {
    /// What becomes of white.
    pub gain: Fixed,
    /// How far middle tones are pushed up, on the crest of a row, or down, between two; in 128ths.
    pub swing: i16,
}

impl Tube {
    pub fn new(look: Look, model: Model) -> Self {
        let percent = match (look, model) {
            (Look::Sharp, _) => [0; 4],
            // RGB monitors.
            (_, Model::Amiga) => [125, 55, 52, 22],
            (_, Model::AtariSt) => [70, 50, 56, 20],
            // These never met a tube, and only get a hint of one.
            (_, Model::Tic80) => [0, 0, 22, 12],
            (_, Model::Pico8) => [0, 0, 18, 10],
            // A television on a composite cable.
            (_, Model::Vic20) => [62, 60, 48, 24],
        };
        let [smear, bleed, scanlines, glow] = percent.map(|percent| Fixed::ratio(percent, 100));
        Self { smear, bleed, scanlines, glow }
    }

    /// The tube as it can be shown with `pitch` canvas rows to each of its own.
    pub fn at_pitch(self, pitch: Fixed) -> Self {
        // Near two canvas rows to a scanline the two beat against each other, so scanlines are gone by then.
        let room = ((pitch - Fixed::ratio(22, 10)) / Fixed::ratio(14, 10)).clamp_unit();
        // No canvas row of an enlarged picture mixes more than two of the source.
        let bleed = self.bleed.min(Fixed::ratio(99, 100) - Fixed::ONE / pitch).max(Fixed::ZERO);
        Self { scanlines: self.scanlines * room, bleed, ..self }
    }

    /// Over how much of a row it blends into the next.
    pub fn bleed(self) -> Fixed {
        self.bleed
    }

    /// The beam at that place down the source, in rows.
    pub fn scanline(self, place: Fixed) -> Scanline {
        if self.scanlines == Fixed::ZERO {
            return Scanline { gain: Fixed::ONE, swing: 0 };
        }
        // A pure cosine has no harmonics that could alias into moire.
        let crest = -Angle::from_turns(place).cos();
        // The eye sees the mean in linear light, where crests gain more than gaps lose; this takes the excess back.
        let excess = self.scanlines * self.scanlines / 12;
        Scanline {
            gain: Fixed::ONE - self.scanlines * (Fixed::ONE - crest) / 24,
            swing: ((self.scanlines * crest - excess) * 128).round() as i16,
        }
    }
}

/// Bends levels with eight bits of fraction by `swing` times level x (1 - level).
///
/// A brighter beam is a wider one, so gaps close toward white. Nothing can clip, and so a row's mean stays put.
#[inline(always)]
pub fn bend<S: Simd>(levels: u16x16<S>, swing: u16x16<S>) -> u16x16<S> {
    let whole = levels >> 8;
    levels + ((whole * (whole ^ 255)) >> 7) * swing
}

/// Scratch space for the halo that bright things have in the glass.
#[derive(Debug, Default)]
pub struct Glow {
    blurred: [Vec<Rgba>; 2],
}

impl Glow {
    /// Makes room for pictures of that many pixels.
    pub fn reserve(&mut self, pixels: usize) {
        self.blurred.iter_mut().for_each(|blurred| blurred.resize(pixels, Rgba::BLACK));
    }

    /// Lightens pixels toward a blurred copy of the picture, which has a black margin of [`GLOW_REACH`].
    pub fn apply(&mut self, picture: &mut [Rgba], stride: usize, model: Model, strength: Share) {
        // Each pass averages two pixels; doubling their distance every time gives a wide blur in few passes.
        let unit = if model.pixel_aspect() < Fixed::ratio(3, 4) { 2 } else { 1 };
        let (sideways, down) = ([unit, 2 * unit, 3 * unit], [stride, 2 * stride]);
        let [mut from, mut to] = self.blurred.each_mut().map(|blurred| bytemuck::cast_slice_mut(blurred));
        let picture: &mut [u8] = bytemuck::cast_slice_mut(picture);
        let mut length = picture.len();
        for (pass, distance) in sideways.into_iter().chain(down).enumerate() {
            let source = if pass == 0 { &*picture } else { &from[..length] };
            dispatch!(simd::level(), _simd => blur(source, 4 * distance, to));
            length -= 8 * distance;
            std::mem::swap(&mut from, &mut to);
        }
        let shift = (picture.len() - length) / 2;
        dispatch!(simd::level(), _simd => lighten(&mut picture[shift..], &from[..length], strength));
    }
}

/// Weighs three bytes that lie `distance` apart as 1, 2, 1.
#[inline(always)]
fn blur(source: &[u8], distance: usize, blurred: &mut [u8]) {
    let mean = |a: u8, b: u8| ((u16::from(a) + u16::from(b) + 1) >> 1) as u8;
    let triples = source.iter().zip(&source[distance..]).zip(&source[2 * distance..]);
    for (blurred, ((&before, &middle), &after)) in blurred.iter_mut().zip(triples) {
        *blurred = mean(mean(before, after), middle);
    }
}

#[inline(always)]
fn lighten(picture: &mut [u8], blurred: &[u8], strength: Share) {
    for (level, &around) in picture.iter_mut().zip(blurred) {
        *level += ((u16::from(around.saturating_sub(*level)) * strength.0) >> 8) as u8;
    }
}
