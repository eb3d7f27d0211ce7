//! Scales rows sideways.
//!
//! Gathering pixels one by one is slow, and every row gathers alike. So the filter is first turned into a plan of byte
//! shuffles, each of which picks one tap for each of a vector of canvas pixels,
//! and the plan is played for every row.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::filter::Filter;
use super::lanes::{self, Block, MOST_PIXELS, ScratchRow, Share, Wide, pixels_in};
use super::phosphor::{PaddedRow, WIDEST};
use crate::math::simd;

/// The pixels in sixteen bytes, which is as far as most processors' cheap shuffles reach.
const NARROW_WINDOW: usize = 4;

/// One tap for each pixel of a block. Each group of them that a shuffle can reach across has a window on the source.
#[derive(Clone, Copy, Debug, Default)]
struct Shuffle {
    /// For each byte, the byte of its window to take.
    picks: Block,
    weights: Block,
}

/// The plan for one filter.
#[derive(Debug, Default)]
pub struct Stretch {
    /// The filter, the columns, and the pixels that share a window.
    made_for: (Filter, Range<usize>, usize),
    /// The shuffles of every block of canvas pixels in turn. All have as many, so that the loop never mispredicts.
    shuffles: Vec<Shuffle>,
    /// For each shuffle, the source pixels at which its windows start.
    windows: Vec<[u16; MOST_PIXELS / NARROW_WINDOW]>,
    depth: usize,
}

impl Stretch {
    /// Makes room for any plan on a canvas of that width.
    pub fn reserve(&mut self, width: usize) {
        // Each shuffle moves its windows on by a source pixel or more, and neighboring blocks share only a few.
        let most = width / 2 + 4 * WIDEST;
        self.shuffles.reserve(most.saturating_sub(self.shuffles.len()));
        self.windows.reserve(most.saturating_sub(self.windows.len()));
    }

    /// Plans those columns of the canvas.
    pub fn plan(&mut self, filter: Filter, columns: Range<usize>) {
        let group = dispatch!(simd::level(), simd => group_of(simd));
        if self.made_for == (filter, columns.clone(), group) {
            return;
        }
        self.made_for = (filter, columns.clone(), group);
        self.shuffles.clear();
        self.windows.clear();
        self.depth = 1;
        for (block, first) in columns.step_by(MOST_PIXELS).enumerate() {
            self.plan_block(filter, first, group);
            while self.shuffles.len() > (block + 1) * self.depth {
                self.deepen(block);
            }
            self.shuffles.resize((block + 1) * self.depth, Shuffle::default());
            self.windows.resize((block + 1) * self.depth, [0; _]);
        }
    }

    /// Adds shuffles until all taps of a block's pixels are served, always starting from the leftmost that wait.
    fn plan_block(&mut self, filter: Filter, first: usize, group: usize) {
        const SERVED: (usize, Share) = (usize::MAX, Share::NONE);
        let reach = if filter.shrinks() && group == MOST_PIXELS { 2 * group } else { group };
        let mut taps = ArrayVec::<_, MOST_PIXELS>::new();
        let mut waiting = [SERVED; MOST_PIXELS];
        for (pixel, waiting) in waiting.iter_mut().enumerate() {
            taps.push(filter.taps(first + pixel));
            *waiting = taps[pixel].next().unwrap_or(SERVED);
        }
        while waiting != [SERVED; MOST_PIXELS] {
            let (mut shuffle, mut windows) = (Shuffle::default(), [0; _]);
            for (start, window) in (0..MOST_PIXELS).step_by(group).zip(&mut windows) {
                let leftmost = waiting[start..start + group].iter().fold(WIDEST, |least, tap| least.min(tap.0));
                *window = leftmost as u16;
                for pixel in start..start + group {
                    let (source, weight) = waiting[pixel];
                    if source < leftmost + reach {
                        shuffle.picks.0[pixel].0 = [0, 1, 2, 3].map(|gun| 4 * (source - leftmost) as u8 + gun);
                        shuffle.weights.0[pixel] = weight.of_pixel();
                        waiting[pixel] = taps[pixel].next().unwrap_or(SERVED);
                    }
                }
            }
            self.shuffles.push(shuffle);
            self.windows.push(windows);
        }
    }

    /// Gives each of the first blocks one more shuffle, which adds nothing.
    fn deepen(&mut self, blocks: usize) {
        spread(&mut self.shuffles, blocks, self.depth);
        spread(&mut self.windows, blocks, self.depth);
        self.depth += 1;
    }

    /// Scales two rows, which share the cost of reading the plan.
    pub fn apply(&self, sources: &[PaddedRow; 2], lines: &mut [ScratchRow; 2]) {
        // Enlarging takes at most three shuffles, and gains much from a loop that is unrolled for its depth.
        dispatch!(simd::level(), simd => match (self.made_for.0.shrinks(), self.depth) {
            (true, depth) => self.play(simd, true, depth, sources, lines),
            (_, 1) => self.play(simd, false, 1, sources, lines),
            (_, 2) => self.play(simd, false, 2, sources, lines),
            (_, 3) => self.play(simd, false, 3, sources, lines),
            (_, depth) => self.play(simd, false, depth, sources, lines),
        });
    }

    #[inline(always)]
    fn play<S: Simd>(
        &self,
        simd: S,
        shrinks: bool,
        depth: usize,
        sources: &[PaddedRow; 2],
        [upper, lower]: &mut [ScratchRow; 2],
    ) {
        let plan = self.shuffles.chunks_exact(depth).zip(self.windows.chunks_exact(depth));
        for ((upper, lower), (shuffles, windows)) in upper.blocks_mut().iter_mut().zip(lower.blocks_mut()).zip(plan) {
            for vector in 0..MOST_PIXELS / pixels_in(simd) {
                let (x, mut sums) = (vector * pixels_in(simd), [Wide::rounding(simd); 2]);
                for (Shuffle { picks, weights }, windows) in shuffles.iter().zip(windows) {
                    let (picks, weights) =
                        (lanes::load(simd, &picks.0, x).to_bytes(), lanes::load(simd, &weights.0, x));
                    for (sum, source) in sums.iter_mut().zip(sources) {
                        *sum = sum.plus(pick(simd, source, &windows[x / NARROW_WINDOW..], shrinks, picks), weights);
                    }
                }
                lanes::store(simd, sums[0].pixels(simd), &mut upper.0, x);
                lanes::store(simd, sums[1].pixels(simd), &mut lower.0, x);
            }
        }
    }
}

/// The pixels that share a window. Processors with the widest vectors shuffle across all of one.
#[inline(always)]
fn group_of<S: Simd>(simd: S) -> usize {
    if pixels_in(simd) == MOST_PIXELS { MOST_PIXELS } else { NARROW_WINDOW }
}

/// Takes a vector's bytes from its windows. One that is a whole vector wide is doubled if the picture `shrinks`.
#[inline(always)]
fn pick<S: Simd>(simd: S, source: &PaddedRow, windows: &[u16], shrinks: bool, picks: S::u8s) -> S::u16s {
    if group_of(simd) == MOST_PIXELS {
        let (first, second) = (usize::from(windows[0]), usize::from(windows[0]) + MOST_PIXELS);
        return match lanes::load(simd, source, first) {
            window if shrinks => window.concat_swizzle_dyn(lanes::load(simd, source, second), picks),
            window => window.swizzle_dyn(picks),
        };
    }
    let mut side_by_side = Block::default().0;
    for (window, &start) in side_by_side[..pixels_in(simd)].chunks_exact_mut(NARROW_WINDOW).zip(windows) {
        window.copy_from_slice(&source[start.into()..][..NARROW_WINDOW]);
    }
    lanes::load(simd, &side_by_side, 0).swizzle_dyn_within_blocks(picks)
}

/// Puts a blank after each of the first `groups` of that `length`.
fn spread<T: Copy + Default>(items: &mut Vec<T>, groups: usize, length: usize) {
    let mut end = items.len();
    items.resize(end + groups, T::default());
    for group in (1..=groups).rev() {
        items.copy_within(group * length..end, group * (length + 1));
        items[group * (length + 1) - 1] = T::default();
        end = group * length;
    }
}
