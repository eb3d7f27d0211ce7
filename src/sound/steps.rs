//! Band-limited steps: how a chip's jumps, which fall between samples, reach any sample rate without aliases.
//!
//! A buffer holds the differences between samples. A step adds a short, smooth pulse to it, and summing the buffer
//! gives the wave. The cost depends on the number of steps, and not on the chip's clock.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::filter::{TAPS, impulse};
use crate::math::simd;

/// Pulses are tabled at this many places between two samples, and interpolated.
const PHASES: usize = 64;
const LANES: usize = 8;
/// The whole vectors that a pulse can touch.
const SPAN: usize = TAPS + LANES;

/// A pulse and its difference from the next, each with a vector of zeros on either side.
type Pulse = [[f32; SPAN + LANES]; 2];

static PULSES: LazyLock<[Pulse; PHASES]> = LazyLock::new(|| {
    // The impulse is a sample narrower than the pulse, which is its sum over the width of a sample.
    let width = (TAPS - 1) * PHASES;
    let mut rise = vec![0.0];
    for place in 0..width {
        let x = (place as f64 + 0.5 - width as f64 / 2.0) / PHASES as f64;
        rise.push(rise[place] + impulse(x));
    }
    let risen = |place: usize, phase: usize| {
        rise[(place * PHASES).saturating_sub(LANES * PHASES + phase).min(width)] / rise[width]
    };
    let tap = |tap: usize, phase: usize| (risen(tap + 1, phase) - risen(tap, phase)) as f32;
    std::array::from_fn(|phase| {
        [std::array::from_fn(|at| tap(at, phase)), std::array::from_fn(|at| tap(at, phase + 1) - tap(at, phase))]
    })
});

/// The samples by which a step comes out late, to within half of one.
pub const LATENCY: i64 = TAPS as i64 / 2 - 1;

#[derive(Clone, Copy)]
struct Step {
    position: f32,
    heights: [f32; 2],
}

pub struct Steps {
    pulses: &'static [Pulse; PHASES],
    level: Level,
    /// Steps are added a batch at a time, so that vector instructions are chosen once for many.
    waiting: ArrayVec<Step, 128>,
    differences: [Vec<f32>; 2],
}

impl Steps {
    /// Room for steps over that many samples.
    pub fn new(samples: usize) -> Self {
        let differences = [(); 2].map(|()| vec![0.0; samples + SPAN]);
        Self { pulses: &PULSES, level: simd::level(), waiting: ArrayVec::new(), differences }
    }

    pub fn clear(&mut self) {
        self.differences.iter_mut().for_each(|side| side.fill(0.0));
    }

    /// Adds a step of these heights, left and right, `position` samples in.
    #[inline(always)]
    pub fn add(&mut self, position: f32, heights: [f32; 2]) {
        if self.waiting.is_full() {
            self.flush();
        }
        self.waiting.push(Step { position, heights });
    }

    fn flush(&mut self) {
        dispatch!(self.level, simd => self.add_pulses(simd));
        self.waiting.clear();
    }

    #[inline(always)]
    fn add_pulses<S: Simd>(&mut self, simd: S) {
        let [left, right] = &mut self.differences;
        for &Step { position, heights } in &self.waiting {
            let fine = position * PHASES as f32;
            let whole = fine as u32 as usize;
            let (sample, between) = (whole / PHASES, f32x8::splat(simd, fine - whole as f32));
            // Pulses overlap. Shifting the pulse, and not the buffer's vectors, lets each load take the last store whole.
            let (first, shift) = (sample - sample % LANES, LANES - sample % LANES);
            let [pulse, slope] = &self.pulses[whole % PHASES];
            let (pulse, slope) = (&pulse[shift..][..SPAN], &slope[shift..][..SPAN]);
            let mut sides = [(&mut left[first..][..SPAN], heights[0]), (&mut right[first..][..SPAN], heights[1])];
            for at in (0..SPAN).step_by(LANES) {
                let lanes = at..at + LANES;
                let taps = f32x8::from_slice(simd, &pulse[lanes.clone()])
                    + f32x8::from_slice(simd, &slope[lanes.clone()]) * between;
                for (side, height) in &mut sides {
                    let differences = &mut side[lanes.clone()];
                    (f32x8::from_slice(simd, differences) + taps * *height).store_slice(differences);
                }
            }
        }
    }

    pub fn differences(&mut self) -> impl Iterator<Item = [f32; 2]> {
        self.flush();
        let [left, right] = &self.differences;
        left.iter().zip(right).map(|(&left, &right)| [left, right])
    }

    /// Drops the first samples, and keeps the pulses that reach past them.
    pub fn advance(&mut self, samples: usize) {
        for side in &mut self.differences {
            side.copy_within(samples..samples + TAPS, 0);
            side[TAPS..samples + TAPS].fill(0.0);
        }
    }
}
