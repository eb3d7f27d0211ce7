//! Makes Paula's 8-bit samples from layers of filtered oscillators, as a musician would have sampled a synthesizer.

use std::f32::consts::TAU;

use super::chip::{Sample, TOP_RATE, hertz};
use super::filter::{TwoPole, one_pole};
use crate::math::scatter;

/// Pitches and cutoffs move once in this many samples.
const BLOCK: usize = 16;

#[derive(Clone, Copy, Debug)]
pub enum Oscillator {
    Sine,
    Saw,
    Square,
    Noise,
}

/// A value that starts at `from` and goes 63% of the remaining way to `to` in each `time`, in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    pub from: f32,
    pub to: f32,
    pub time: f32,
}

impl Glide {
    fn at(self, seconds: f32) -> f32 {
        // Stopping short of zero keeps the filters clear of subnormal numbers, which are slow.
        self.to + (self.from - self.to) * (-(seconds / self.time.max(1e-4)).min(20.0)).exp()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub oscillator: Oscillator,
    pub level: Glide,
    /// Semitones above the instrument's note.
    pub pitch: Glide,
    pub lowpass: Glide,
    pub resonance: f32,
    pub highpass: f32,
}

/// The recipe for a sample. Its times and frequencies hold at the instrument's own note.
#[derive(Debug)]
pub struct Patch {
    pub layers: Vec<Layer>,
    /// Seconds that play once.
    pub once: f32,
    /// Seconds that then repeat.
    pub looped: f32,
    /// How hard the sum is saturated.
    pub drive: f32,
    /// Whether it turns on the Amiga's switchable filter.
    pub muffled: bool,
}

impl Default for Patch {
    fn default() -> Self {
        Self { layers: Vec::new(), once: 0.0, looped: 0.1, drive: 0.0, muffled: false }
    }
}

impl Patch {
    /// Samples a chord on `note`, at Paula's highest rate.
    pub fn sample(&self, note: i32, intervals: &[u8]) -> Sample {
        let cycle = TOP_RATE / hertz(note as f32);
        let once = ((self.once * TOP_RATE) as usize).max(BLOCK);
        let looped = ((self.looped * TOP_RATE / cycle).ceil() * cycle).round() as usize;
        let mut sum = vec![0.0; once + looped];
        for (index, layer) in (0..).zip(&self.layers) {
            layer.add_to(&mut sum, index, once, note, intervals);
        }

        let scale = 1.0 / sum.iter().fold(f32::MIN_POSITIVE, |peak, value| value.abs().max(peak));
        let saturate = |x: f32| x * (1.0 + self.drive) / (1.0 + self.drive * x.abs());
        // Paula neither eases a sample in nor out, so the sample has to.
        let ease = |index: usize| {
            let fade_out = if looped == 0 { (once - index) as f32 * 8.0 / once as f32 } else { 1.0 };
            (index as f32 / BLOCK as f32).min(fade_out).min(1.0)
        };
        let bytes =
            sum.iter().enumerate().map(|(index, value)| (saturate(value * scale) * ease(index) * 127.0).round() as i8);
        Sample { bytes: bytes.collect(), repeat_from: once, note: note as f32, muffled: self.muffled }
    }
}

impl Layer {
    fn add_to(&self, sum: &mut [f32], seed: u32, once: usize, note: i32, intervals: &[u8]) {
        let looped = (sum.len() - once) as f32;
        let mut phases = [0.0_f32; 4];
        if intervals.len() > 1 {
            // A chord whose notes all start together has a peak that would waste the eight bits.
            phases = [0, 1, 2, 3].map(|place| scatter(seed * 4 + place) as f32 / u32::MAX as f32);
        }
        let (mut lowpass, mut rumble, leak) = (TwoPole::default(), 0.0, one_pole(self.highpass, TOP_RATE));
        let (mut steps, mut level, mut level_step) = ([0.0; 4], 0.0, 0.0);
        for (start, block) in (0..).step_by(BLOCK).zip(sum.chunks_mut(BLOCK)) {
            // In the loop nothing moves and every oscillator makes whole cycles, so it has no seam.
            if start < once + BLOCK {
                let [now, next] = [start, start + BLOCK].map(|index| index.min(once) as f32 / TOP_RATE);
                for (step, &interval) in steps.iter_mut().zip(intervals) {
                    *step = (hertz((note + i32::from(interval)) as f32 + self.pitch.at(now)) / TOP_RATE).min(0.49);
                    if looped > 0.0 {
                        *step = (*step * looped).round().max(1.0) / looped;
                    }
                }
                lowpass.tune(self.lowpass.at(now), self.resonance, TOP_RATE);
                level = self.level.at(now);
                level_step = (self.level.at(next) - level) / BLOCK as f32;
            }
            for (index, value) in (start as u32..).zip(block) {
                let mut raw = 0.0;
                for (phase, &step) in phases.iter_mut().zip(&steps[..intervals.len()]) {
                    raw += self.oscillator.at(*phase, step, index ^ seed << 24);
                    *phase += step - f32::from(*phase + step >= 1.0);
                }
                rumble += (raw - rumble) * leak;
                *value += lowpass.pass(raw - rumble) * level;
                level += level_step;
            }
        }
    }
}

impl Oscillator {
    fn at(self, phase: f32, step: f32, seed: u32) -> f32 {
        // A parabola on either side of the saw's edge takes out most of its aliases.
        let saw = |phase: f32| match phase {
            _ if phase < step => 2.0 * phase - 1.0 + (1.0 - phase / step).powi(2),
            _ if phase > 1.0 - step => 2.0 * phase - 1.0 - (1.0 - (1.0 - phase) / step).powi(2),
            _ => 2.0 * phase - 1.0,
        };
        match self {
            Self::Sine => (phase * TAU).sin(),
            Self::Saw => -saw(phase),
            Self::Square => saw(phase + if phase < 0.5 { 0.5 } else { -0.5 }) - saw(phase),
            Self::Noise => scatter(seed) as i32 as f32 / i32::MAX as f32,
        }
    }
}
