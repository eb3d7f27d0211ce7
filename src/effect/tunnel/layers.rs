//! The tunnel's inner loop: both layers' colors, sixteen samples at a time.

use fearless_simd::prelude::*;

use super::polar::{AngleUnit, Dividend, FRACTION_BITS, Scaled, narrow};
use super::samples::{Samples, X_UNIT, Y_UNIT};
use super::{BRIGHTEST_WALL, Settings, WHITE};
use crate::machine::Tic80;
use crate::math::Fixed;
use crate::math::lanes::{Lanes, look_up, scale};

/// Vectors that go through each step together: few enough to stay in the first cache.
const BATCH: usize = 24;
/// The fraction bits of a tile's brightness.
const TILE_BITS: u32 = 11;
/// The fraction bits of a tile's brightness times a radius.
const LEVEL_BITS: u32 = TILE_BITS + FRACTION_BITS - 15;

/// The width of the ring around the mouth: a pixel and a half.
const LIP: i16 = (3 << FRACTION_BITS) / (2 * X_UNIT as i16);

/// One frame's settings, narrowed to what the lanes take.
#[derive(Clone, Copy, Debug)]
pub struct Layers {
    center: [i16; 2],
    sectors: AngleUnit,
    spin: i16,
    depth: i16,
    /// The top layer's depth is 3/r, and the wall's twice that.
    perspective: Dividend,
    /// The top layer comes in hoops. These are depth and perspective again, with a hoop's length as 4.
    hoop_depth: i16,
    hoop_perspective: Dividend,
    /// The part of a hoop that is there, at radius 1.
    hoop_width: i16,
    /// The high and low bytes of the wall's texture: the brightness of 4x4 tiles.
    tiles: [[u8; 16]; 2],
    /// Absent when both layers are as flat as the listing's.
    finish: Option<Finish>,
}

/// What a show adds to the listing.
#[derive(Clone, Copy, Debug)]
struct Finish {
    relief: i16,
    sheen: i16,
    dither: i16,
    mouth: i16,
}

impl Layers {
    pub fn new(settings: &Settings, sectors: AngleUnit) -> Self {
        let &Settings { depth, spacing, relief, sheen, dither, mouth, .. } = settings;
        let phase = |value| narrow(value, FRACTION_BITS);
        let unit = |value: Fixed| value.narrow(15).min(i16::MAX.into()) as i16;
        let tile = |tile: usize| {
            let (sector, ring) = (tile as i32 / 4, tile as i32 % 4);
            let pattern = Fixed::int(sector & ring).lerp(Fixed::int(sector ^ ring), settings.weave);
            let brightness = (pattern * settings.contrast + settings.ambient) * settings.glow;
            narrow(brightness.min(Fixed::ratio(159, 10)), TILE_BITS)
        };
        let tiles: [i16; 16] = std::array::from_fn(tile);
        let is_flat = [relief, sheen, dither] == [Fixed::ZERO; 3] && mouth == super::WIDE_OPEN;
        let mouth = phase((mouth / X_UNIT as i32).min(Fixed::ratio(39, 10)));
        Self {
            center: [
                phase(settings.center_x / X_UNIT as i32),
                phase(settings.center_y * Tic80::WIDTH as i32 / Y_UNIT as i32),
            ],
            sectors,
            spin: phase(settings.spin),
            depth: phase(depth),
            perspective: Dividend::new(Fixed::int(3)),
            hoop_depth: phase((depth / spacing).fract() * 4),
            hoop_perspective: Dividend::new(Fixed::int(3 * 4) / spacing),
            hoop_width: phase((settings.swirl / spacing).min(Fixed::ratio(39, 10))),
            tiles: [8, 0].map(|shift| tiles.map(|tile| (tile >> shift) as u8)),
            finish: (!is_flat).then(|| Finish {
                relief: unit(relief),
                sheen: unit(sheen),
                dither: unit(dither),
                mouth,
            }),
        }
    }

    /// Writes a color for each of `samples`.
    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, samples: &[Samples], colors: &mut [u8]) {
        let zero = Lanes::splat(simd, 0);
        let mut scaled = [Scaled::new(zero, zero); BATCH];
        let mut polar = [[zero; 2]; BATCH];
        for (samples, colors) in samples.as_chunks::<BATCH>().0.iter().zip(colors.as_chunks_mut::<{ 16 * BATCH }>().0) {
            for n in 0..BATCH {
                let (x, y) = self.place(simd, &samples[n]);
                scaled[n] = Scaled::new(x, y);
            }
            for scaled in &mut scaled {
                *scaled = scaled.refined();
            }
            for n in 0..BATCH {
                let (x, y) = self.place(simd, &samples[n]);
                polar[n] = [scaled[n].angle(x, y, self.sectors) - self.spin, scaled[n].radius(x, y)];
            }
            for (pair, colors) in colors.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                let (even, odd) = (2 * pair, 2 * pair + 1);
                let left = self.color(scaled[even], polar[even], &samples[even]);
                let right = self.color(scaled[odd], polar[odd], &samples[odd]);
                left.saturating_narrow(right).store_array(bytemuck::cast_mut(colors));
            }
        }
    }

    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, samples: &Samples) -> (Lanes<S>, Lanes<S>) {
        (Lanes::load_array(simd, samples.x) - self.center[0], Lanes::load_array(simd, samples.y) - self.center[1])
    }

    /// The listing's one long `poke4`.
    #[inline(always)]
    fn color<S: Simd>(&self, scaled: Scaled<S>, [angle, radius]: [Lanes<S>; 2], samples: &Samples) -> Lanes<S> {
        let distance = scaled.divide(self.perspective);
        let sector = (angle >> FRACTION_BITS) & 3;

        // The wall: a tile's brightness times the radius, so that it darkens with distance.
        let wall_depth = distance + distance + self.depth;
        let tile = sector << 2 | (wall_depth >> FRACTION_BITS) & 3;
        let level = scale(look_up(&self.tiles[0], tile) << 8 | look_up(&self.tiles[1], tile), radius);

        // The top layer: adding depth to the angle winds its sectors into arms. Four of every eight are there, and of
        // those only the front of each hoop.
        let twisted = angle + distance + self.depth;
        let in_hoop = (scaled.divide(self.hoop_perspective) + self.hoop_depth) & i16::MAX;
        let is_hoop = scale(in_hoop, radius).simd_lt(self.hoop_width);
        let facet = sector & twisted >> FRACTION_BITS;

        let Some(finish) = self.finish else {
            return (is_hoop & twisted.simd_lt(0)).select(facet ^ 15, (level >> LEVEL_BITS).min(BRIGHTEST_WALL));
        };
        let splat = |value| Lanes::splat(radius.simd, value);
        let threshold = scale(Lanes::load_array(radius.simd, samples.dither) << (LEVEL_BITS - 6), finish.dither);

        // Each tile darkens toward its far edge, as if the tiles overlapped like scales, and so does the wall beside
        // an arm.
        let slope = scale((wall_depth << (15 - FRACTION_BITS)) & i16::MAX, finish.relief);
        let shadow = is_hoop.select(scale(splat(i16::MAX) - (twisted.clamp(0, 0x3fff) << 1), finish.sheen), splat(0));
        let level = level - scale(level, slope);
        let wall = ((level - scale(level, scale(shadow, 24_000)) + threshold) >> LEVEL_BITS).min(BRIGHTEST_WALL);

        // An arm brightens toward one edge, and fades out in the distance, where it gets too fine for the pixels.
        let flat = facet << LEVEL_BITS;
        let curved = (flat >> 1) + scale(twisted & i16::MAX, 3 << LEVEL_BITS) + (3 << (LEVEL_BITS - 2));
        let nearness = radius.min(0xfff) << 3;
        let shine = flat + scale(scale(curved, nearness) - (1 << LEVEL_BITS) - flat, finish.sheen) + threshold;
        let is_top = is_hoop & twisted.simd_lt(0) & shine.simd_ge(0);
        let inside = is_top.select((shine >> LEVEL_BITS).min(3) ^ 15, wall);

        let is_lip = radius.simd_gt(finish.mouth - LIP);
        radius.simd_lt(finish.mouth).select(is_lip.select(splat(WHITE.into()), inside), splat(0))
    }
}
