//! Scales rows sideways.
//!
//! Gathering pixels one by one is slow, and every row gathers alike. So the filter is first turned into a plan of byte
//! shuffles, each of which picks one tap for each of eight canvas pixels, and the plan is played for every row.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x8};

use super::filter::Filter;
use super::lanes::{Block, LANES, Wide};
use super::phosphor::{Row, WIDEST};
use crate::math::simd;

/// A shuffle only reaches within half a vector, so each half has a window of its own on the source.
const WINDOW: usize = LANES / 2;

#[derive(Clone, Copy, Debug, Default)]
struct Shuffle {
    /// For each byte, the byte of its window to take.
    picks: Block,
    weights: Block,
}

/// The plan for one filter.
#[derive(Debug, Default)]
pub struct Stretch {
    made_for: (Filter, Range<usize>),
    /// The shuffles of every vector of canvas pixels in turn. All have as many, so that the loop never mispredicts.
    shuffles: Vec<Shuffle>,
    /// For each shuffle, the source pixels at which its two windows start.
    windows: Vec<[u16; 2]>,
    depth: usize,
}

impl Stretch {
    /// Makes room for any plan on a canvas of that width.
    pub fn reserve(&mut self, width: usize) {
        // Each shuffle moves its windows on by a source pixel or more, and neighboring vectors share only a few.
        let most = width + 4 * WIDEST;
        self.shuffles.reserve(most.saturating_sub(self.shuffles.len()));
        self.windows.reserve(most.saturating_sub(self.windows.len()));
    }

    /// Plans those columns of the canvas.
    pub fn plan(&mut self, filter: Filter, columns: Range<usize>) {
        if self.made_for == (filter, columns.clone()) {
            return;
        }
        self.made_for = (filter, columns.clone());
        self.shuffles.clear();
        self.windows.clear();
        self.depth = 1;
        for (vector, first) in columns.step_by(LANES).enumerate() {
            self.plan_vector(filter, first);
            while self.shuffles.len() > (vector + 1) * self.depth {
                self.deepen(vector);
            }
            self.shuffles.resize((vector + 1) * self.depth, Shuffle::default());
            self.windows.resize((vector + 1) * self.depth, [0; 2]);
        }
    }

    /// Adds shuffles until all taps of eight canvas pixels are served, always starting from the leftmost that wait.
    fn plan_vector(&mut self, filter: Filter, first: usize) {
        let mut taps: [_; LANES] = std::array::from_fn(|lane| filter.taps(first + lane));
        let mut waiting = taps.each_mut().map(Iterator::next);
        while waiting.iter().any(Option::is_some) {
            let leftmost = |half: usize| waiting[half..][..WINDOW].iter().flatten().map(|tap| tap.0).min();
            let windows = [0, WINDOW].map(|half| leftmost(half).unwrap_or(0));
            let mut shuffle = Shuffle::default();
            for lane in 0..LANES {
                let window = windows[lane / WINDOW];
                if let Some((source, weight)) = waiting[lane].filter(|tap| tap.0 < window + WINDOW) {
                    let picks: &mut [[u8; 4]; LANES] = bytemuck::cast_mut(&mut shuffle.picks);
                    picks[lane] = [0, 1, 2, 3].map(|byte| 4 * (source - window) as u8 + byte);
                    shuffle.weights.0[2 * lane..][..2].fill(weight.0);
                    waiting[lane] = taps[lane].next();
                }
            }
            self.shuffles.push(shuffle);
            self.windows.push(windows.map(|window| window as u16));
        }
    }

    /// Gives each of the first vectors one more shuffle, which adds nothing.
    fn deepen(&mut self, vectors: usize) {
        for vector in (1..=vectors).rev() {
            self.shuffles.insert(vector * self.depth, Shuffle::default());
            self.windows.insert(vector * self.depth, [0; 2]);
        }
        self.depth += 1;
    }

    /// Scales two rows, which share the cost of reading the plan.
    pub fn apply(&self, sources: &[Row; 2], lines: &mut [Vec<Block>; 2]) {
        // Enlarging takes at most three shuffles, and gains much from a loop that is unrolled for its depth.
        dispatch!(simd::level(), simd => match self.depth {
            1 => self.play(simd, 1, sources, lines),
            2 => self.play(simd, 2, sources, lines),
            3 => self.play(simd, 3, sources, lines),
            depth => self.play(simd, depth, sources, lines),
        });
    }

    #[inline(always)]
    fn play<S: Simd>(&self, simd: S, depth: usize, sources: &[Row; 2], [upper, lower]: &mut [Vec<Block>; 2]) {
        let plan = self.shuffles.chunks_exact(depth).zip(self.windows.chunks_exact(depth));
        for ((upper, lower), (shuffles, windows)) in upper.iter_mut().zip(lower).zip(plan) {
            let mut sums = [Wide::rounding(simd); 2];
            for (shuffle, &[left, right]) in shuffles.iter().zip(windows) {
                for (sum, source) in sums.iter_mut().zip(sources) {
                    let windows = window(simd, source, left).combine(window(simd, source, right));
                    let picked = windows.swizzle_dyn_within_blocks(shuffle.picks.load(simd).to_bytes());
                    *sum = sum.plus(picked, shuffle.weights.load(simd));
                }
            }
            (upper.0, lower.0) = (sums[0].pixels(simd).to_array(), sums[1].pixels(simd).to_array());
        }
    }
}

#[inline(always)]
fn window<S: Simd>(simd: S, source: &Row, start: u16) -> u16x8<S> {
    u16x8::from_slice(simd, bytemuck::cast_slice(&source[usize::from(start)..usize::from(start) + WINDOW]))
}
