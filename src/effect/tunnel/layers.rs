//! Corda's formula, for a vector of samples at a time: what they see, and which colors the two layers have there.

use fearless_simd::Simd;

use super::Settings;
use super::polar::{AngleUnit, Dividend, PHASE, Points, Scaled};
use super::samples::{PADDED_ROW, row_vectors};
use crate::math::Fixed;
use crate::math::lanes::{FEWEST_LANES, Lanes, Lookup, Mask, Operand, Short, UNIT, WHOLE};

/// The wall's ramp rises from color 0 to this one.
pub const BRIGHTEST_WALL: u8 = 11;
/// The top layer's ramp falls from this color to the last.
pub const BRIGHTEST_TOP: u8 = 12;
pub const DARKEST_TOP: u8 = 15;
/// Those colors, a bit each.
pub const TOP_LAYER: u16 = u16::MAX << BRIGHTEST_TOP;
/// The 3 in the top layer's depth, 3/r. The wall's is 6/r, which makes it a tube twice as wide.
pub const PERSPECTIVE: Fixed = Fixed::int(3);

/// The fraction bits of a tile's brightness, which is below 16.
const BRIGHTNESS: u32 = 11;
/// The fraction bits of a place on a ramp of colors, which is a brightness times a radius.
pub const LEVEL: u32 = BRIGHTNESS + PHASE - UNIT;
/// The most that those types are given, safely short of where they wrap.
const MOST_BRIGHTNESS: Fixed = Fixed::ratio(159, 10);
pub const MOST_RADIUS: Fixed = Fixed::ratio(39, 10);

/// The texture repeats after this many sectors and rings, since only the two low bits of each count.
const TILES: i16 = 4;
const LOW_BITS: i16 = TILES - 1;

/// What some samples see of a tube that stands still.
#[derive(Clone, Copy)]
pub struct Sight<S: Simd> {
    /// In sectors.
    pub angle: Lanes<S, PHASE>,
    /// The distance from the center, `r`.
    pub radius: Lanes<S, PHASE>,
    /// How far down the tube, `3/r`.
    pub distance: Lanes<S, PHASE>,
    /// The same, counted in the hoops that the top layer comes in.
    pub hoops: Lanes<S, UNIT>,
}

/// The constants that turn a place on the screen into a [`Sight`].
#[derive(Clone, Copy, Debug)]
pub struct Optics {
    sectors: AngleUnit,
    distance: Dividend<PHASE>,
    hoops: Dividend<UNIT>,
}

impl Optics {
    pub fn new(sectors: AngleUnit, perspective: Fixed, hoop_spacing: Fixed) -> Self {
        Self { sectors, distance: Dividend::new(perspective), hoops: Dividend::new(perspective / hoop_spacing) }
    }
}

/// The most vectors that a row can take.
const MOST_VECTORS: usize = PADDED_ROW / FEWEST_LANES;

/// The room to work out a row of sights in. The row goes through each step together, and stays in the first cache.
#[derive(Clone, Copy)]
pub struct Survey<S: Simd> {
    /// The places to look from, which the caller fills in.
    pub points: [Points<S>; MOST_VECTORS],
    scaled: [Scaled<S>; MOST_VECTORS],
    sights: [Sight<S>; MOST_VECTORS],
}

impl<S: Simd> Survey<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Short::ZERO.lanes(simd);
        let points = Points { x: zero, y: zero };
        let sight = Sight { angle: zero, radius: zero, distance: zero, hoops: zero.rescale() };
        Self { points: [points; _], scaled: [Scaled::new(points); _], sights: [sight; _] }
    }

    /// What the points see.
    #[inline(always)]
    pub fn run(&mut self, optics: &Optics) -> &mut [Sight<S>] {
        let (points, sights) = (&self.points[..row_vectors::<S>()], &mut self.sights[..row_vectors::<S>()]);
        for (scaled, &points) in self.scaled.iter_mut().zip(points) {
            *scaled = Scaled::new(points);
        }
        for scaled in &mut self.scaled[..points.len()] {
            *scaled = scaled.refined();
        }
        for ((sight, scaled), &points) in sights.iter_mut().zip(&self.scaled).zip(points) {
            *sight = Sight {
                angle: scaled.angle(points, optics.sectors),
                radius: scaled.radius(points),
                distance: scaled.divide(optics.distance),
                hoops: scaled.divide(optics.hoops),
            };
        }
        sights
    }
}

/// The bottom layer at some samples.
#[derive(Clone, Copy)]
pub struct Wall<S: Simd> {
    /// `6/r + depth`, in rings of tiles.
    pub ring: Lanes<S, PHASE>,
    /// The place on the wall's ramp.
    pub level: Lanes<S, LEVEL>,
}

/// The top layer at some samples.
#[derive(Clone, Copy)]
pub struct Arm<S: Simd> {
    /// `sector + 3/r + depth`. It wraps from 4 to -4, so Corda's `mod 8 > 4` is where it is negative.
    pub twisted: Lanes<S, PHASE>,
    /// Where there is a hoop at this depth.
    pub in_hoop: Mask<S>,
    /// The place on the top layer's ramp, from 0 for the darkest to 3.
    pub facet: Lanes<S, WHOLE>,
    pub radius: Lanes<S, PHASE>,
}

impl<S: Simd> Arm<S> {
    /// Where it covers the wall.
    #[inline(always)]
    pub fn is_there(self) -> Mask<S> {
        self.in_hoop & self.twisted.is_negative()
    }
}

/// Both layers in one frame: its settings, narrowed to what the lanes take.
#[derive(Clone, Copy, Debug)]
pub struct Layers {
    spin: Short<PHASE>,
    depth: Short<PHASE>,
    /// The depth again, in hoops.
    hoop_depth: Short<UNIT>,
    /// The share of a hoop that is there, at radius 1.
    hoop_width: Short<PHASE>,
    /// The wall's texture: the brightness of each tile, sector by sector.
    tiles: Lookup<BRIGHTNESS>,
}

impl Layers {
    pub fn new(settings: &Settings) -> Self {
        let brightness = |place: usize| {
            let (sector, ring) = (place as i32 / i32::from(TILES), place as i32 % i32::from(TILES));
            Short::nearest((tile(settings, sector, ring) * settings.glow).min(MOST_BRIGHTNESS))
        };
        Self {
            spin: Short::nearest(settings.spin),
            depth: Short::nearest(settings.depth),
            hoop_depth: Short::nearest((settings.depth / settings.spacing).fract()),
            hoop_width: Short::nearest((settings.swirl / settings.spacing).min(MOST_RADIUS)),
            tiles: std::array::from_fn(brightness).into(),
        }
    }

    /// A tile's brightness times the radius, so that the wall darkens with distance.
    #[inline(always)]
    pub fn wall<S: Simd>(&self, sight: Sight<S>) -> Wall<S> {
        let sector = sight.angle - self.spin;
        let ring = sight.distance * 2 + self.depth;
        let tile = (sector.floor() & LOW_BITS) * TILES + (ring.floor() & LOW_BITS);
        Wall { ring, level: tile.look_up(&self.tiles).times(sight.radius) }
    }

    /// Adding depth to the angle winds the sectors into arms. Four sectors of every eight are there, and of those only
    /// the front of each hoop.
    #[inline(always)]
    pub fn arm<S: Simd>(&self, sight: Sight<S>) -> Arm<S> {
        let sector = sight.angle - self.spin;
        let twisted = sector + sight.distance + self.depth;
        let along_hoop = (sight.hoops + self.hoop_depth).cycle(Fixed::ONE);
        // Corda's `mod spacing < 1/r`, with both sides times r to spare a division.
        let in_hoop = (sight.radius * along_hoop).is_below(self.hoop_width);
        Arm { twisted, in_hoop, facet: sector.floor() & twisted.floor() & LOW_BITS, radius: sight.radius }
    }
}

/// The wall's texture. Corda has the AND alone.
pub fn tile(settings: &Settings, sector: i32, ring: i32) -> Fixed {
    let [and, xor] = [sector & ring, sector ^ ring].map(|bits| Fixed::int(bits & i32::from(LOW_BITS)));
    and.lerp(xor, settings.weave) * settings.contrast + settings.ambient
}

/// A color's index in every lane.
pub const fn index(color: u8) -> Short<WHOLE> {
    Short::from_bits(color as i16)
}

/// Corda's choice between the layers.
#[inline(always)]
pub fn color<S: Simd>(wall: Wall<S>, arm: Arm<S>) -> Lanes<S, WHOLE> {
    arm.is_there().select(index(DARKEST_TOP) - arm.facet, wall.level.floor().min(index(BRIGHTEST_WALL)))
}
