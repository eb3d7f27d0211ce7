//! The few filters that samples, chips and recordings share.

use std::f32::consts::{PI, TAU};

/// How much of the way to its input a one-pole low-pass goes with each sample.
pub fn one_pole(hertz: f32, rate: f32) -> f32 {
    1.0 - (-TAU * hertz / rate).exp()
}

/// A two-pole low-pass made of two trapezoidal integrators, which stays stable while its cutoff moves.
#[derive(Clone, Copy, Default)]
pub struct TwoPole {
    /// Multiplied out beforehand, so that each sample waits for only one product of the last.
    weights: [f32; 3],
    band: f32,
    low: f32,
}

impl TwoPole {
    pub fn tune(&mut self, hertz: f32, resonance: f32, rate: f32) {
        let gain = (PI * (hertz / rate).min(0.45)).tan();
        let scale = 2.0 / (1.0 + gain * (gain + 1.0 / resonance));
        self.weights = [scale - 1.0, scale * gain, scale * gain * gain];
    }

    pub fn clear(&mut self) {
        (self.band, self.low) = (0.0, 0.0);
    }

    pub fn pass(&mut self, input: f32) -> f32 {
        let Self { weights: [keep, cross, pull], band, low } = *self;
        self.band = keep * band + cross * (input - low);
        self.low = low + cross * band + pull * (input - low);
        (low + self.low) / 2.0
    }
}

/// The width of [`impulse`], in samples.
pub const TAPS: usize = 32;

/// An impulse with nothing above half the sample rate, `x` samples from its middle: a sinc under a Kaiser window.
pub fn impulse(x: f64) -> f64 {
    // The widest band that lets a window of this length be 80 dB down where aliases would begin.
    const BAND: f64 = 0.85;
    const BETA: f64 = 8.0;
    let bessel = |x: f64| (1..16).rev().fold(1.0, |sum, k| 1.0 + sum * x * x / f64::from(4 * k * k));
    let inside = 1.0 - (2.0 * x / TAPS as f64).powi(2);
    if inside <= 0.0 {
        return 0.0;
    }
    let angle = std::f64::consts::PI * BAND * x;
    let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
    BAND * sinc * bessel(BETA * inside.sqrt()) / bessel(BETA)
}
