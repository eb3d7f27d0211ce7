//! Which vector instructions the inner loops use, and how they get at rows of any length.
//!
//! A kernel is written once, over the widest vectors of a level `S`, and `dispatch!` compiles it for each level.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16};

/// The bytes in the widest vectors. A row that is padded to these suits every level.
pub const MOST_BYTES: usize = 64;

thread_local! {
    static LEVEL: Cell<Level> = Cell::new(Level::new());
}

/// The level that kernels on this thread dispatch to: the processor's best, unless a test holds it lower.
pub fn level() -> Level {
    LEVEL.get()
}

/// The vector that starts at an element of a row.
#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, row: &[V::Element], start: usize) -> V {
    V::from_slice(simd, &row[start..start + V::LEN])
}

/// Writes a vector from an element of a row on.
#[inline(always)]
pub fn store<S: Simd, V: SimdBase<S>>(vector: V, row: &mut [V::Element], start: usize) {
    vector.store_slice(&mut row[start..start + V::LEN]);
}

/// Where the vectors start that cover a row of at least their own length. The last may overlap the one before it.
#[inline(always)]
pub fn starts(row: usize, lanes: usize) -> impl Iterator<Item = usize> {
    let last = row - lanes;
    (0..row.div_ceil(lanes)).map(move |vector| last.min(vector * lanes))
}

/// A number that grows by the same step from pixel to pixel, and wraps.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    pub start: i32,
    pub step: i32,
}

impl Ramp {
    /// What is left of it after so many pixels.
    #[inline(always)]
    pub fn after(self, pixels: usize) -> Self {
        Self { start: self.start.wrapping_add(self.step.wrapping_mul(pixels as i32)), ..self }
    }

    /// Its first value without so many `fraction_bits`, held to the range of a byte.
    #[inline(always)]
    pub fn byte(self, fraction_bits: u32) -> i8 {
        (self.start >> fraction_bits).clamp(i8::MIN.into(), i8::MAX.into()) as i8
    }

    /// The same for a vector of pixels.
    #[inline(always)]
    pub fn bytes<S: Simd>(self, simd: S, fraction_bits: u32) -> S::i8s {
        let (first, stride) =
            (S::i32s::from_fn(simd, |lane| lane as i32) * self.step + self.start, Self { start: 0, ..self });
        let mut quarters = [first; 4];
        for (quarter, values) in quarters.iter_mut().enumerate() {
            *values = (first + stride.after(quarter * S::i32s::LEN).start) >> fraction_bits;
        }
        let [a, b, c, d] = quarters;
        a.saturating_narrow(b).saturating_narrow(c.saturating_narrow(d))
    }
}

/// Thirty-two bytes to look up. Each half fills a vector, because the cheap shuffles reach only sixteen bytes.
#[derive(Clone, Copy)]
pub struct ByteTable<S: Simd>([S::u8s; 2]);

impl<S: Simd> ByteTable<S> {
    #[inline(always)]
    pub fn new(simd: S, entries: &[u8; 32]) -> Self {
        let (low, high) = (u8x16::from_slice(simd, &entries[..16]), u8x16::from_slice(simd, &entries[16..]));
        Self([S::u8s::block_splat(low), S::u8s::block_splat(high)])
    }

    /// The entries at the low five bits of these indices.
    #[inline(always)]
    pub fn get(self, indices: S::u8s) -> S::u8s {
        let (Self([low, high]), within) = (self, indices & 15);
        (indices & 16).simd_eq(0).select(low.swizzle_dyn_within_blocks(within), high.swizzle_dyn_within_blocks(within))
    }
}

/// Every level that this processor runs, best first.
#[cfg(test)]
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [None];
    let mut levels: Vec<_> =
        [best].into_iter().chain(lesser.into_iter().flatten()).chain([Level::baseline()]).collect();
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// Runs `work` with kernels held to `level`, to show that every level gives the same bits.
#[cfg(test)]
pub fn with_level<T>(level: Level, work: impl FnOnce() -> T) -> T {
    let usual = LEVEL.replace(level);
    let result = work();
    LEVEL.set(usual);
    result
}
