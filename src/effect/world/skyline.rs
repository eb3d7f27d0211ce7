//! The range of peaks on the horizon, and the rows of sky that it reaches into.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::{TIE_BREAK, Window, vic_lines};
use crate::machine::Model;
use crate::math::{Fixed, simd};

/// The peaks rise by this much in each step to the side. A step is a VIC-20's cell.
const PEAK_RISE: Fixed = vic_lines(8);
const PEAK_STEP: Fixed = Fixed::ratio(40, 3 * Model::Vic20.size().y as i64);
/// Each peak's place and height, in steps, from left to right.
const PEAKS: [(i32, i32); 6] = [(7, 3), (12, 6), (19, 4), (26, 7), (36, 5), (40, 3)];
/// The range repeats after this many steps.
const RANGE_LENGTH: i32 = 47;

const WIDEST: usize = Model::Amiga.size().x as usize;

/// Eight inks that repeat along a row, which is room for a dither.
pub type Pattern = [u8; 8];

/// The peaks in each column of a window.
pub struct Skyline {
    /// Their first row. No machine's horizon is too low for a byte.
    tops: [u8; WIDEST],
    /// 1 where the slope faces the lamp.
    lit: [u8; WIDEST],
    /// The first row that any of them reaches.
    pub summit: usize,
}

impl Skyline {
    pub(super) fn new(window: &Window) -> Self {
        let Window { settings, horizon, .. } = window;
        let sunk = (Fixed::ONE - settings.peaks) * PEAKS.iter().fold(0, |highest, peak| peak.1.max(highest));
        let mut skyline = Self { tops: [0; _], lit: [0; _], summit: *horizon };
        for x in 0..window.width {
            // The peaks are far away, so they slide by at a quarter of the wall's speed.
            let (steps_high, is_lit) = ridge((window.aside(x) + settings.eye / 4) / PEAK_STEP);
            let rows = ((steps_high - sunk) * PEAK_RISE * window.height as i32 + TIE_BREAK).floor().max(0);
            let top = horizon.saturating_sub(rows as usize);
            (skyline.tops[x], skyline.lit[x], skyline.summit) = (top as u8, is_lit.into(), skyline.summit.min(top));
        }
        skyline
    }

    /// Paints row `y` above the horizon: the sky, and the slopes that are in shade and in light.
    pub fn paint(&self, y: usize, sky: Pattern, slopes: [Pattern; 2], row: &mut [u8]) {
        dispatch!(simd::level(), simd => self.paint_vectors(simd, y as u8, sky, slopes, row));
    }

    #[inline(always)]
    fn paint_vectors<S: Simd>(&self, simd: S, y: u8, sky: Pattern, [shaded, lit]: [Pattern; 2], row: &mut [u8]) {
        let (sky, shaded, lit) = (repeated(simd, sky), repeated(simd, shaded), repeated(simd, lit));
        for x in simd::starts(row.len(), S::u8s::LEN) {
            let (tops, is_lit): (S::u8s, S::u8s) = (simd::load(simd, &self.tops, x), simd::load(simd, &self.lit, x));
            simd::store(tops.simd_gt(y).select(sky, is_lit.simd_eq(0).select(shaded, lit)), row, x);
        }
    }
}

/// How many steps high the range is so many `steps` along it, and whether it faces the lamp there.
fn ridge(steps: Fixed) -> (Fixed, bool) {
    let steps = steps.modulo(Fixed::int(RANGE_LENGTH));
    let slope = |(place, height): (i32, i32)| {
        let beyond = steps - Fixed::int(place);
        (Fixed::int(height) - beyond.abs(), beyond < Fixed::ZERO)
    };
    // No peak is buried under another, so only the nearest to each side count.
    let next = PEAKS.iter().filter(|peak| peak.0 <= steps.floor()).count().clamp(1, PEAKS.len() - 1);
    slope(PEAKS[next - 1]).max(slope(PEAKS[next]))
}

#[inline(always)]
fn repeated<S: Simd>(simd: S, pattern: Pattern) -> S::u8s {
    S::u64s::splat(simd, u64::from_ne_bytes(pattern)).to_bytes()
}
