//! Band-limited steps: how a chip's jumps, which fall between samples, reach any sample rate without aliases.
//!
//! A buffer holds the differences between samples. A step adds a short, smooth pulse to it, and summing the buffer
//! gives the wave. The cost depends on the number of steps, and not on the chip's clock.

use std::sync::LazyLock;

use super::filter::{TAPS, impulse};

/// Pulses are tabled at this many places between two samples, and interpolated.
const PHASES: usize = 64;

/// A pulse, and its difference from the next.
type Pulse = [[f32; TAPS]; 2];

static PULSES: LazyLock<[Pulse; PHASES]> = LazyLock::new(|| {
    // The impulse is a sample narrower than the pulse, which is its sum over the width of a sample.
    let width = (TAPS - 1) * PHASES;
    let mut rise = vec![0.0];
    for place in 0..width {
        let x = (place as f64 + 0.5 - width as f64 / 2.0) / PHASES as f64;
        rise.push(rise[place] + impulse(x));
    }
    let risen = |place: usize, phase: usize| rise[(place * PHASES).saturating_sub(phase).min(width)] / rise[width];
    let tap = |tap: usize, phase: usize| (risen(tap + 1, phase) - risen(tap, phase)) as f32;
    std::array::from_fn(|phase| {
        [std::array::from_fn(|at| tap(at, phase)), std::array::from_fn(|at| tap(at, phase + 1) - tap(at, phase))]
    })
});

/// The samples by which a step comes out late, to within half of one.
pub const LATENCY: i64 = TAPS as i64 / 2 - 1;

pub struct Steps {
    pulses: &'static [Pulse; PHASES],
    differences: [Vec<f32>; 2],
}

impl Steps {
    /// Room for steps over that many samples.
    pub fn new(samples: usize) -> Self {
        Self { pulses: &PULSES, differences: [(); 2].map(|()| vec![0.0; samples + TAPS]) }
    }

    pub fn clear(&mut self) {
        self.differences.iter_mut().for_each(|side| side.fill(0.0));
    }

    /// Adds a step of these heights, left and right, `position` samples in.
    #[inline(always)]
    pub fn add(&mut self, position: f32, heights: [f32; 2]) {
        let fine = position * PHASES as f32;
        let whole = fine as u32 as usize;
        let ([pulse, slope], between) = (&self.pulses[whole % PHASES], fine - whole as f32);
        let pulse: [f32; TAPS] = std::array::from_fn(|tap| pulse[tap] + slope[tap] * between);
        for (side, height) in self.differences.iter_mut().zip(heights) {
            for (difference, tap) in side[whole / PHASES..][..TAPS].iter_mut().zip(pulse) {
                *difference += tap * height;
            }
        }
    }

    pub fn differences(&self) -> impl Iterator<Item = [f32; 2]> {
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
