//! Scales rows sideways.
//!
//! Gathering pixels one by one is slow, and every row gathers alike. So the filter is first turned into a plan of byte
//! shuffles, each of which picks one tap for each of eight canvas pixels, and the plan is played for every row.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x8};

use super::filter::Filter;
use super::lanes::{Block, LANES, Wide};
use crate::math::{Fixed, simd};
use crate::palette::Rgba;

/// A shuffle only reaches within half a vector, so each half has a window of its own on the source.
pub const WINDOW: usize = LANES / 2;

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
    shuffles: Vec<Shuffle>,
    /// For each shuffle, the source pixels at which its two windows start.
    windows: Vec<[u16; 2]>,
    /// For each vector of canvas pixels, the number of its shuffles.
    counts: Vec<u16>,
}

impl Stretch {
    /// Makes room for any plan between rows of those widths.
    pub fn reserve(&mut self, source: usize, canvas: usize) {
        // Each shuffle moves its windows on by a source pixel or more, and neighbors share only a few.
        let (vectors, most) = (canvas.div_ceil(LANES), canvas + 2 * source);
        self.shuffles.reserve(most.saturating_sub(self.shuffles.len()));
        self.windows.reserve(most.saturating_sub(self.windows.len()));
        self.counts.reserve(vectors.saturating_sub(self.counts.len()));
    }

    /// Plans those columns of the canvas.
    pub fn plan(&mut self, filter: Filter, columns: Range<usize>) {
        if self.made_for == (filter, columns.clone()) {
            return;
        }
        self.made_for = (filter, columns.clone());
        self.shuffles.clear();
        self.windows.clear();
        self.counts.clear();
        for first in columns.step_by(LANES) {
            let mut taps: [_; LANES] = std::array::from_fn(|lane| filter.taps(first + lane, Fixed::ONE));
            let mut waiting = taps.each_mut().map(Iterator::next);
            let before = self.shuffles.len();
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
            self.counts.push((self.shuffles.len() - before) as u16);
        }
    }

    /// Scales one row, which must be followed by [`WINDOW`] spare pixels.
    pub fn apply(&self, source: &[Rgba], line: &mut [Block]) {
        dispatch!(simd::level(), simd => self.play(simd, source, line));
    }

    #[inline(always)]
    fn play<S: Simd>(&self, simd: S, source: &[Rgba], line: &mut [Block]) {
        let window =
            |start: u16| bytemuck::cast_slice::<_, u16>(&source[usize::from(start)..usize::from(start) + WINDOW]);
        let mut plan = self.shuffles.iter().zip(&self.windows);
        for (block, &count) in line.iter_mut().zip(&self.counts) {
            let mut sum = Wide::rounding(simd);
            for (shuffle, &[left, right]) in plan.by_ref().take(count.into()) {
                let windows = u16x8::from_slice(simd, window(left)).combine(u16x8::from_slice(simd, window(right)));
                let picked = windows.swizzle_dyn_within_blocks(shuffle.picks.load(simd).to_bytes());
                sum = sum.plus(picked, shuffle.weights.load(simd));
            }
            sum.pixels(simd).store_array(&mut block.0);
        }
    }
}
