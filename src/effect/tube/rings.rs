//! The tube as a stack of rings along a curve, and which of them each pixel sees.

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use super::Settings;
use crate::effect::tunnel::finish::WIDE_OPEN;
use crate::effect::tunnel::layers::{Optics, Sight, Survey};
use crate::effect::tunnel::polar::PHASE;
use crate::effect::tunnel::samples::{PADDED_ROW, Samples, in_units, row_vectors};
use crate::machine::Tic80;
use crate::math::lanes::{Lanes, Short};
use crate::math::{Angle, Fixed};

/// A ring's distance from us is this many pixels over its radius on the screen. We look at the middle of the one at 1.
const WATCHED_RING: Fixed = Fixed::int(64);
/// At a bend of 1, the rings' centers move this many pixels with each 1 of distance.
const DRIFT: i32 = 28;
/// The direction of that drift turns this far with each 1 of distance, which winds the tube like a corkscrew.
const WINDING: Fixed = Fixed::ratio(1, 28);
/// The drift is this much less high than wide, like the screen.
const FLATNESS: Fixed = Fixed::ratio(3, 4);
/// No center lies more pixels than this from the middle of the screen, which keeps every radius within the lanes.
const FARTHEST_CENTER: Fixed = Fixed::int(160);

/// The rings are evenly spaced, so many to each 1 of distance, and closely enough that their steps do not show.
const RINGS: usize = 256;
const RINGS_TO_DISTANCE: i64 = 48;
/// Pixels are held against rings in this many parts of a pixel.
const SUBPIXELS: i32 = 16;

/// The center of the ring that has this radius on the screen, in pixels from the middle of the screen.
///
/// A curve leaves its tangent by the square of the distance, and perspective divides that by the distance. So on the
/// screen the centers drift evenly.
pub fn center(settings: &Settings, radius: Fixed) -> [Fixed; 2] {
    let beyond_watched = WATCHED_RING / radius - Fixed::ONE;
    let (drift, direction) =
        (settings.bend * beyond_watched * DRIFT, Angle::from_turns(settings.course + WINDING * beyond_watched));
    [settings.center_x + drift * direction.cos(), settings.center_y + drift * direction.sin() * FLATNESS]
}

#[derive(Clone, Copy)]
struct Ring {
    /// Its center and its radius in subpixels, from the screen's top left corner.
    x: i32,
    y: i32,
    radius: i32,
    /// Its center again, as the tunnel measures it.
    center: [Short<PHASE>; 2],
}

impl Ring {
    fn new(center: [Fixed; 2], radius: i32) -> Self {
        let [x, y] = center.map(|pixels| pixels.clamp(-FARTHEST_CENTER, FARTHEST_CENTER));
        let from_corner = |pixels: Fixed, span: usize| (pixels * SUBPIXELS).round() + span as i32 * SUBPIXELS / 2;
        Self { x: from_corner(x, Tic80::WIDTH), y: from_corner(y, Tic80::HEIGHT), radius, center: in_units(x, y) }
    }
}

/// Rings from near to far. The last has no hole, so that every pixel sees one.
pub struct Rings(ArrayVec<Ring, RINGS>);

impl Rings {
    /// The rings of the wall.
    pub fn bent(settings: &Settings) -> Self {
        if settings.bend == Fixed::ZERO {
            return Self::straight([settings.center_x, settings.center_y]);
        }
        let ring = |number: usize| {
            let radius = WATCHED_RING / Fixed::ratio(number as i64, RINGS_TO_DISTANCE);
            let hole = if number == RINGS { Fixed::ZERO } else { radius.min(WIDE_OPEN) };
            Ring::new(center(settings, radius), (hole * SUBPIXELS).round())
        };
        Self((1..=RINGS).map(ring).collect())
    }

    /// One center for every depth.
    pub fn straight(center: [Fixed; 2]) -> Self {
        Self([Ring::new(center, 0)].into_iter().collect())
    }

    /// For each pixel of row `y`, the center of the first ring that it lies outside of.
    ///
    /// What can be seen through all the rings so far is one stretch of the row. Each ring takes pixels off its ends.
    fn centers(&self, y: usize) -> [[Short<PHASE>; PADDED_ROW]; 2] {
        let [mut xs, mut ys] = [[Short::ZERO; PADDED_ROW]; 2];
        let mut open = 0..Tic80::WIDTH;
        for ring in &self.0 {
            let half_chord_squared = ring.radius.pow(2) - (y as i32 * SUBPIXELS + SUBPIXELS / 2 - ring.y).pow(2);
            if half_chord_squared <= 0 || open.is_empty() {
                xs[open.clone()].fill(ring.center[0]);
                ys[open].fill(ring.center[1]);
                break;
            }
            let is_outside = |x: usize| (x as i32 * SUBPIXELS - ring.x).pow(2) >= half_chord_squared;
            while !open.is_empty() && is_outside(open.start) {
                [xs[open.start], ys[open.start]] = ring.center;
                open.start += 1;
            }
            while !open.is_empty() && is_outside(open.end - 1) {
                open.end -= 1;
                [xs[open.end], ys[open.end]] = ring.center;
            }
        }
        [xs, ys]
    }

    /// The same for one pixel.
    pub fn center_at(&self, [x, y]: [usize; 2]) -> [Short<PHASE>; 2] {
        self.centers(y).map(|row| row[x])
    }

    /// What the `samples` of row `y` see.
    #[inline(always)]
    pub fn survey<'a, S: Simd>(
        &self,
        simd: S,
        y: usize,
        samples: &Samples,
        optics: &Optics,
        survey: &'a mut Survey<S>,
    ) -> &'a mut [Sight<S>] {
        let [xs, ys] = &self.centers(y);
        for n in 0..row_vectors::<S>() {
            survey.points[n] = samples.around(simd, n, [Lanes::load(simd, xs, n), Lanes::load(simd, ys, n)]);
        }
        survey.run(optics)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn a_pixel_sees_the_first_ring_that_it_lies_outside_of(
            (bend, course, y) in (1_i64..300, 0_i64..100, 0..Tic80::HEIGHT),
        ) {
            let [bend, course] = [bend, course].map(|hundredths| Fixed::ratio(hundredths, 100));
            let rings = Rings::bent(&Settings { bend, course, ..Settings::default() });
            let [xs, ys] = rings.centers(y);
            for x in 0..Tic80::WIDTH {
                let (across, down) = (x as i32 * SUBPIXELS, y as i32 * SUBPIXELS + SUBPIXELS / 2);
                let is_outside = |ring: &&Ring| (across - ring.x).pow(2) + (down - ring.y).pow(2) >= ring.radius.pow(2);
                let first = rings.0.iter().find(is_outside).unwrap();
                prop_assert_eq!([xs[x], ys[x]], first.center);
            }
        }
    }
}
