//! Where on the screen the tunnel is worked out, and how the results get to their pixels.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::polar::FRACTION_BITS;
use crate::machine::Tic80;

/// The turns of the listing's loop, which steps 1.7 pixels at a time.
pub const STEPS: usize = 19_200;
/// Pixels across to one unit of x.
pub const X_UNIT: i64 = 99;
/// Pixels along the whole screen, row after row, to one unit of y. It is never floored to a row.
pub const Y_UNIT: i64 = 24_040;

const WIDTH: usize = Tic80::WIDTH;
/// In a [`Spread`], a pixel that no sample lands on.
const SKIPPED: u8 = 0x80;

/// Sixteen places on the screen, measured from its middle.
#[derive(Clone, Copy, Debug)]
pub struct Samples {
    pub x: [i16; 16],
    pub y: [i16; 16],
    /// Each place's threshold for ordered dithering, from 0 to 63.
    pub dither: [i16; 16],
}

/// Which samples sixteen neighboring pixels take.
#[derive(Clone, Copy, Debug)]
struct Spread {
    first: u16,
    offsets: [u8; 16],
}

/// The listing's places, and those of all pixels.
#[derive(Clone, Debug)]
pub struct Grid {
    pub stepped: Vec<Samples>,
    pub solid: Vec<Samples>,
    spreads: Vec<Spread>,
    /// For each pixel, how solid the picture must be to show it, from 0 for the listing's own up to 64.
    solidity: Vec<u8>,
}

/// The pixel that a turn of the loop pokes, and how many tenths of a pixel past it the loop stands.
fn landing(step: usize) -> (usize, usize) {
    // The listing sums 1.7 in a double, which in these stretches is a hair short whenever it should be whole.
    let falls_short = step.is_multiple_of(10) && matches!(step, 10..=20 | 90..=350 | 1420..=5660);
    let pixel = 17 * step / 10 - usize::from(falls_short);
    (pixel, 17 * step - 10 * pixel)
}

fn threshold(pixel: usize) -> u8 {
    crate::math::bayer(pixel % WIDTH, pixel / WIDTH)
}

fn places(count: usize, landing: impl Fn(usize) -> (usize, usize)) -> Vec<Samples> {
    let measure = |tenths: usize, span: usize, unit: i64| {
        let from_middle = tenths as i64 - 5 * span as i64;
        ((from_middle << FRACTION_BITS) + 5 * unit).div_euclid(10 * unit) as i16
    };
    let sixteen = |first: usize| {
        let landings: [_; 16] = std::array::from_fn(|lane| landing(first + lane));
        Samples {
            x: landings.map(|(pixel, past)| measure(pixel % WIDTH * 10 + past, WIDTH, X_UNIT)),
            y: landings.map(|(pixel, past)| measure(pixel * 10 + past, Tic80::PIXELS, Y_UNIT)),
            dither: landings.map(|(pixel, _)| threshold(pixel).into()),
        }
    };
    (0..count).step_by(16).map(sixteen).collect()
}

impl Grid {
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
        Self { stepped: places(STEPS, landing), solid: places(Tic80::PIXELS, |pixel| (pixel, 0)), spreads, solidity }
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

    /// Clears those pixels of a solid picture that a `solidity` from 0 to 64 does not reach.
    #[inline(always)]
    pub fn thin(&self, solidity: u8, pixels: &mut [u8; Tic80::PIXELS]) {
        for (pixel, &needed) in pixels.iter_mut().zip(&self.solidity) {
            *pixel = if needed <= solidity { *pixel } else { 0 };
        }
    }
}
