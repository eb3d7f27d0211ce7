//! From a row of the screen to the points of the ball that its pixels see, a vector of pixels at a time.
//!
//! The unturned disc is worked out once, on a grid. A row of the screen is then a straight line over that grid: a level
//! one for the light, and a leaning one for the pattern. Along a level line, a byte shuffle looks up a whole vector.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::{Point, Pose, UNIT};
use crate::math::simd::{self, MOST_BYTES, Ramp};
use crate::math::{Fixed, bayer};

/// The grid's points each way, so that a byte numbers them.
const GRID: usize = 256;
const MIDDLE: u8 = (GRID / 2) as u8;
/// Places on the grid have this many fraction bits.
const BITS: u32 = 16;
/// The pixels that are traced together: a few vectors, so that their steps can overlap.
const RUN: usize = 4 * MOST_BYTES;

/// The grid's points, row after row, with a table for each of their fields and a spare vector after it.
#[derive(Debug)]
struct Disc([Box<[u8; GRID * GRID + MOST_BYTES]>; 4]);

static DISC: LazyLock<Disc> = LazyLock::new(|| {
    let place = |step: usize| (2 * step + 1) as i32 * UNIT / GRID as i32 - UNIT;
    let mut tables = std::array::from_fn(|_| bytemuck::zeroed_box::<[u8; _]>());
    for index in 0..GRID * GRID {
        let Point { across, along, light, gloss } = Point::at(place(index % GRID), place(index / GRID));
        tables.iter_mut().zip([across, along, light, gloss]).for_each(|(table, field)| table[index] = field);
    }
    Disc(tables)
});

/// The rows of ordered dithering, long enough for a run to start anywhere in their pattern.
static THRESHOLDS: [[u8; RUN + 8]; 8] = {
    let (mut rows, mut index) = ([[0; _]; _], 0);
    while index < 8 * (RUN + 8) {
        rows[index % 8][index / 8] = bayer(index / 8, index % 8);
        index += 1;
    }
    rows
};

/// One coordinate of a line over the grid, measured from its middle.
#[derive(Clone, Copy)]
struct Walk(Ramp);

impl Walk {
    /// From a place in radii, and what each pixel adds to it.
    fn new(start: Fixed, step: Fixed) -> Self {
        let [start, step] = [start, step].map(|radii| (radii * i32::from(MIDDLE)).narrow(BITS) as i32);
        Self(Ramp { start, step })
    }

    #[inline(always)]
    fn after(self, pixels: usize) -> Self {
        Self(self.0.after(pixels))
    }

    /// The grid's row or column at its start, or the nearest.
    #[inline(always)]
    fn line(self) -> u8 {
        MIDDLE.wrapping_add_signed(self.0.byte(BITS))
    }

    /// The same for a vector of pixels.
    #[inline(always)]
    fn lines<S: Simd>(self, simd: S) -> S::u8s {
        self.0.bytes(simd, BITS).to_bytes() + MIDDLE
    }

    /// All that it passes in so many pixels.
    #[inline(always)]
    fn reach(self, pixels: usize) -> RangeInclusive<u8> {
        let (first, last) = (self.line(), self.after(pixels - 1).line());
        first.min(last)..=first.max(last)
    }
}

/// The points under a run of pixels, with an array for each field.
#[repr(align(64))]
struct Points([[u8; RUN]; 4]);

impl Points {
    #[inline(always)]
    fn get(&self, n: usize) -> Point {
        let [across, along, light, gloss] = &self.0;
        Point { across: across[n], along: along[n], light: light[n], gloss: gloss[n] }
    }

    /// Inks at least `count` of them, in whole vectors.
    #[inline(always)]
    fn ink(&self, count: usize, thresholds: &[u8; RUN], ink: impl Fn(Point, u8) -> u8, inks: &mut [u8; RUN]) {
        for block in 0..count.div_ceil(MOST_BYTES).min(RUN / MOST_BYTES) {
            for lane in 0..MOST_BYTES {
                let n = block * MOST_BYTES + lane;
                inks[n] = ink(self.get(n), thresholds[n]);
            }
        }
    }
}

/// A posed ball that is being drawn.
#[derive(Clone, Copy, Debug)]
pub struct Painter {
    pose: Pose,
    /// The cosine and the sine.
    lean: [Fixed; 2],
    /// A pixel's width in radii.
    step: Fixed,
    disc: &'static Disc,
}

impl Painter {
    pub(super) fn new(pose: Pose) -> Self {
        Self { pose, lean: [pose.lean.cos(), pose.lean.sin()], step: Fixed::ONE / pose.half_width, disc: &DISC }
    }

    /// Gives each of the ball's pixels in row `y` the color `paint(x, point)`, and returns their columns.
    #[inline]
    pub fn paint<Color>(
        &self,
        y: usize,
        row: &mut [Color],
        mut paint: impl FnMut(usize, Point) -> Color,
    ) -> Range<usize> {
        self.each_run(y, row, |left, points, pixels| {
            pixels.iter_mut().enumerate().for_each(|(n, pixel)| *pixel = paint(left + n, points.get(n)));
        })
    }

    /// The same for `ink(point, threshold)`, with the pixel's threshold of ordered dithering. The compiler turns a plain
    /// formula into vector instructions here, and tries it on a few points past the ball's edge too.
    #[inline]
    pub(crate) fn ink(&self, y: usize, row: &mut [u8], ink: impl Fn(Point, u8) -> u8 + Copy) -> Range<usize> {
        self.each_run(y, row, |left, points, pixels| {
            let (mut inks, thresholds) = ([0; RUN], THRESHOLDS[y % 8][left % 8..].first_chunk().expect("8 to spare"));
            dispatch!(simd::level(), _ => points.ink(pixels.len(), thresholds, ink, &mut inks));
            pixels.copy_from_slice(&inks[..pixels.len()]);
        })
    }

    /// Calls `draw(left, points, pixels)` for each run of the ball's pixels in row `y`, and returns their columns.
    #[inline]
    fn each_run<Color>(
        &self,
        y: usize,
        row: &mut [Color],
        mut draw: impl FnMut(usize, &Points, &mut [Color]),
    ) -> Range<usize> {
        let down = self.pose.down(y);
        let columns = self.pose.chord(down, row.len());
        for (run, pixels) in row[columns.clone()].chunks_mut(RUN).enumerate() {
            let mut points = Points([[0; _]; _]);
            self.trace(columns.start, down, run * RUN..run * RUN + pixels.len(), &mut points);
            draw(columns.start + run * RUN, &points, pixels);
        }
        columns
    }

    /// Finds the points under a `run` of pixels, which are counted from column `left` of a row that is so far `down`.
    fn trace(&self, left: usize, down: Fixed, run: Range<usize>, points: &mut Points) {
        let Self { pose, lean: [cos, sin], step, disc } = *self;
        let aside = (Fixed::int(left as i32) + Fixed::HALF - pose.x) * step;
        let light = [Walk::new(aside, step), Walk::new(down, Fixed::ZERO)];
        let pattern =
            [Walk::new(aside * cos + down * sin, step * cos), Walk::new(down * cos - aside * sin, -step * sin)];
        let rolled = pose.roll.narrow(u8::BITS) as u8;
        dispatch!(simd::level(), simd => disc.trace(simd, light, pattern, rolled, run, points));
    }
}

impl Disc {
    /// `light` and `pattern` each walk the columns and the rows.
    #[inline(always)]
    fn trace<S: Simd>(
        &self,
        simd: S,
        light: [Walk; 2],
        pattern: [Walk; 2],
        rolled: u8,
        run: Range<usize>,
        points: &mut Points,
    ) {
        let [across, along, lights, gloss] = &self.0;
        let [lit_row, pattern_row] = [light[1], pattern[1]].map(|rows| usize::from(rows.line()) * GRID);
        for first in run.clone().step_by(S::u8s::LEN) {
            let (pixels, columns) = (S::u8s::LEN.min(run.end - first), pattern[0].after(first));
            let [light, gloss] = look_up(simd, [&lights[lit_row..], &gloss[lit_row..]], light[0].after(first), pixels);
            // The cell across is the same in every row of the grid.
            let [across, mut turned] = look_up(simd, [&across[..], &along[pattern_row..]], columns, pixels);
            if pattern[1].0.step != 0 {
                turned = gather(simd, along, columns.lines(simd), pattern[1].after(first).lines(simd));
            }
            for (field, vector) in points.0.iter_mut().zip([across, turned - rolled, light, gloss]) {
                simd::store(vector, field, first - run.start);
            }
        }
    }
}

/// The entries of two rows at the columns that so many pixels walk over.
#[inline(always)]
fn look_up<S: Simd>(simd: S, rows: [&[u8]; 2], walk: Walk, pixels: usize) -> [S::u8s; 2] {
    let (columns, reach) = (walk.lines(simd), walk.reach(pixels));
    let (mut found, mut first) = ([S::u8s::splat(simd, 0); 2], usize::from(*reach.start()));
    while first <= usize::from(*reach.end()) {
        for (found, row) in found.iter_mut().zip(rows) {
            *found |= simd::load::<S, S::u8s>(simd, row, first).swizzle_dyn_precise(columns - first as u8);
        }
        first += S::u8s::LEN;
    }
    found
}

/// The entries along a leaning line, which no shuffle reaches.
#[inline(always)]
fn gather<S: Simd>(simd: S, table: &[u8; GRID * GRID + MOST_BYTES], columns: S::u8s, rows: S::u8s) -> S::u8s {
    let (low, high) = columns.interleave(rows);
    let (mut places, mut found) = ([0; 2 * MOST_BYTES], [0; MOST_BYTES]);
    simd::store(low, &mut places, 0);
    simd::store(high, &mut places, S::u8s::LEN);
    one_by_one(table, &places.as_chunks().0[..S::u8s::LEN], &mut found);
    simd::load(simd, &found, 0)
}

/// Kept apart, because plain loads are faster than what the compiler makes of this with vector instructions. Taking
/// eight at a time only unrolls the loop.
#[inline(never)]
fn one_by_one(table: &[u8; GRID * GRID + MOST_BYTES], places: &[[u8; 2]], found: &mut [u8]) {
    for (found, places) in found.as_chunks_mut::<8>().0.iter_mut().zip(places.as_chunks::<8>().0) {
        for (found, &place) in found.iter_mut().zip(places) {
            *found = table[usize::from(u16::from_le_bytes(place))];
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::Angle;

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn every_level_finds_the_points_of_a_plain_walk(
            (x, width, smaller, down) in (-9_000_i64..70_000, 1_i64..50_000, 0..10_u32, -99_i64..100),
            (lean, is_level, roll) in (0_i64..1000, any::<bool>(), any::<u8>()),
        ) {
            let [x, half_width, down] = [x, width >> smaller, down].map(|hundredths| Fixed::ratio(hundredths, 100));
            let lean = Angle::from_turns(Fixed::ratio(if is_level { lean / 500 * 500 } else { lean }, 1000));
            let roll = Fixed::ratio(roll.into(), 256);
            let pose = Pose { x, y: Fixed::HALF - down, half_width, half_height: Fixed::ONE, roll, lean };
            let (columns, step, cos, sin) = (pose.columns(0, 640), Fixed::ONE / half_width, lean.cos(), lean.sin());
            let aside = (Fixed::int(columns.start as i32) + Fixed::HALF - x) * step;
            let point = |n: usize, walks: [(Fixed, Fixed); 2]| {
                let place = |(start, step)| 2 * i32::from(Walk::new(start, step).after(n).line()) + 1 - UNIT;
                Point::at(place(walks[0]), place(walks[1]))
            };
            let mut expected = [None; 640];
            for (n, pixel) in expected[columns].iter_mut().enumerate() {
                let Point { across, along, .. } =
                    point(n, [(aside * cos + down * sin, step * cos), (down * cos - aside * sin, -step * sin)]);
                let along = along.wrapping_sub(roll.narrow(8) as u8);
                *pixel = Some(Point { across, along, ..point(n, [(aside, step), (down, Fixed::ZERO)]) });
            }
            let inks: [u8; 640] = std::array::from_fn(|x| expected[x].map_or(99, |point| point.ink(bayer(x, 0))));
            for level in simd::levels() {
                let (mut points, mut inked) = ([None; 640], [99; 640]);
                simd::with_level(level, || {
                    pose.painter().paint(0, &mut points, |_, point| Some(point));
                    pose.painter().ink(0, &mut inked, Point::ink);
                });
                prop_assert_eq!((points, inked), (expected, inks));
            }
        }
    }
}
