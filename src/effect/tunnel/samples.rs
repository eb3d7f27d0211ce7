//! Where on the screen the tunnel is worked out, and how the results get to their pixels.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::polar::{PHASE, Points};
use crate::machine::Tic80;
use crate::math::lanes::{self, Lanes, MOST_LANES, Operand, Short};
use crate::math::{Fixed, bayer};

/// The turns of Corda's loop, which steps 1.7 pixels at a time.
const STEPS: usize = Tic80::PIXELS * 10 / STEP_IN_TENTHS;
const STEP_IN_TENTHS: usize = 17;
/// Pixels across to one unit of x, as in Corda.
pub const X_UNIT: i32 = 99;
/// Pixels along the whole screen, row after row, to one unit of y. It is Corda's too, and comes to 100.17
/// rows of 240. Since y is never floored to a row, it grows along each one, which slants the picture a little.
pub const Y_UNIT: i32 = 24_040;

/// The length of a row of samples, with spare ones that fill its last vector.
pub const PADDED_ROW: usize = WIDTH.next_multiple_of(MOST_LANES);
/// The fraction bits of a threshold for ordered dithering, which has 64 levels.
pub const THRESHOLD: u32 = 6;

const WIDTH: usize = Tic80::WIDTH;
/// In a [`Spread`], a pixel that no sample lands on. A byte shuffle gives 0 for an index with this bit.
const SKIPPED: u8 = 0x80;

/// The vectors in a row of samples.
#[inline(always)]
pub const fn row_vectors<S: Simd>() -> usize {
    lanes::vectors_for::<S>(WIDTH)
}

/// A row's worth of places on the screen, measured from its middle in the units of x and y.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Samples {
    x: [Short<PHASE>; PADDED_ROW],
    y: [Short<PHASE>; PADDED_ROW],
    thresholds: [Short<THRESHOLD>; PADDED_ROW],
}

impl Samples {
    /// The `n`th vector of places, measured from a center.
    #[inline(always)]
    pub fn around<S: Simd>(&self, simd: S, n: usize, [x, y]: [impl Operand<S, PHASE>; 2]) -> Points<S> {
        Points { x: Lanes::load(simd, &self.x, n) - x, y: Lanes::load(simd, &self.y, n) - y }
    }

    /// Their thresholds for ordered dithering, from 0 to just under 1.
    #[inline(always)]
    pub fn thresholds<S: Simd>(&self, simd: S, n: usize) -> Lanes<S, THRESHOLD> {
        Lanes::load(simd, &self.thresholds, n)
    }
}

/// A place in pixels from the middle of the screen, in the units of x and y.
pub fn in_units(x: Fixed, y: Fixed) -> [Short<PHASE>; 2] {
    [x / X_UNIT, y * WIDTH as i32 / Y_UNIT].map(Short::nearest)
}

/// Which samples sixteen neighboring pixels take.
#[derive(Clone, Copy, Debug)]
struct Spread {
    first: u16,
    offsets: [u8; 16],
}

/// Corda's places, and those of all pixels.
#[derive(Clone, Debug)]
pub struct SampleGrid {
    pub stepped: Vec<Samples>,
    pub solid: Vec<Samples>,
    spreads: Vec<Spread>,
    /// For each pixel, how solid the picture must be to show it, from 0 for Corda's own up to [`SampleGrid::SOLID`].
    solidity: Vec<u8>,
}

/// The pixel that a turn of the loop pokes, and how many tenths of a pixel past it the loop stands.
fn landing(step: usize) -> (usize, usize) {
    // Corda sums 1.7 in a double, which in these stretches is a hair short whenever it should be whole.
    let falls_short = step.is_multiple_of(10) && matches!(step, 10..=20 | 90..=350 | 1420..=5660);
    let pixel = STEP_IN_TENTHS * step / 10 - usize::from(falls_short);
    (pixel, STEP_IN_TENTHS * step - 10 * pixel)
}

fn threshold(pixel: usize) -> u8 {
    bayer(pixel % WIDTH, pixel / WIDTH)
}

fn places(count: usize, landing: impl Fn(usize) -> (usize, usize)) -> Vec<Samples> {
    let measure = |tenths: usize, span: usize, unit: i32| {
        Short::nearest((Fixed::ratio(tenths as i64, 10) - Fixed::ratio(span as i64, 2)) / unit)
    };
    let row = |first: usize| {
        let landings: [_; PADDED_ROW] = std::array::from_fn(|n| landing(first + n));
        Samples {
            x: landings.map(|(pixel, past)| measure(pixel % WIDTH * 10 + past, WIDTH, X_UNIT)),
            y: landings.map(|(pixel, past)| measure(pixel * 10 + past, Tic80::PIXELS, Y_UNIT)),
            thresholds: landings.map(|(pixel, _)| Short::from_bits(threshold(pixel).into())),
        }
    };
    (0..count).step_by(WIDTH).map(row).collect()
}

/// A row of samples for each row of the screen, with one on every pixel.
pub fn every_pixel() -> Vec<Samples> {
    places(Tic80::PIXELS, |pixel| (pixel, 0))
}

impl SampleGrid {
    /// The solidity at which every pixel shows.
    pub const SOLID: u8 = 1 << THRESHOLD;

    pub fn new() -> Self {
        let mut spreads = vec![Spread { first: 0, offsets: [SKIPPED; 16] }; Tic80::PIXELS / 16];
        let mut solidity: Vec<_> = (0..Tic80::PIXELS).map(|pixel| 1 + threshold(pixel)).collect();
        for step in 0..STEPS {
            let (pixel, _) = landing(step);
            let spread = &mut spreads[pixel / 16];
            if spread.offsets == [SKIPPED; 16] {
                spread.first = step as u16;
            }
            spread.offsets[pixel % 16] = (step as u16 - spread.first) as u8;
            solidity[pixel] = 0;
        }
        Self { stepped: places(STEPS, landing), solid: every_pixel(), spreads, solidity }
    }

    /// The row of samples that a pixel takes its color from, and the place in that row, unless the pixel is skipped.
    pub fn sample_at(&self, [x, y]: [usize; 2], solidity: u8) -> Option<(&Samples, usize)> {
        let pixel = y * WIDTH + x;
        let Spread { first, offsets } = self.spreads[pixel / 16];
        let step = usize::from(first) + usize::from(offsets[pixel % 16]);
        (self.solidity[pixel] <= solidity)
            .then(|| if solidity == 0 { (&self.stepped[step / WIDTH], step % WIDTH) } else { (&self.solid[y], x) })
    }

    /// Moves the colors of the stepped samples, which `pixels` starts with, out to their own pixels.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, simd: S, pixels: &mut [u8; Tic80::PIXELS]) {
        // No sample lies past its pixel, so working backward overwrites none that is still needed.
        for (block, spread) in self.spreads.iter().enumerate().rev() {
            let colors = u8x16::from_slice(simd, &pixels[spread.first.into()..][..16]);
            let colors = colors.swizzle_dyn_precise(u8x16::load_array(simd, spread.offsets));
            colors.store_slice(&mut pixels[16 * block..][..16]);
        }
    }

    /// Clears those pixels of a solid picture that `solidity` does not reach.
    #[inline(always)]
    pub fn thin(&self, solidity: u8, pixels: &mut [u8; Tic80::PIXELS]) {
        if solidity >= Self::SOLID {
            return;
        }
        for (pixel, &needed) in pixels.iter_mut().zip(&self.solidity) {
            *pixel = if needed <= solidity { *pixel } else { 0 };
        }
    }
}
