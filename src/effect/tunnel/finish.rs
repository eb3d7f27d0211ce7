//! What a show can add to Corda's flat colors: relief, light and shadow, dithering, and a mouth to fly into.

use fearless_simd::Simd;

use super::Settings;
use super::layers::{Arm, BRIGHTEST_TOP, BRIGHTEST_WALL, DARKEST_TOP, LEVEL, MOST_RADIUS, Wall, index};
use super::polar::PHASE;
use super::samples::{THRESHOLD, X_UNIT};
use crate::math::Fixed;
use crate::math::lanes::{Lanes, Short, UNIT, WHOLE};

/// The radius in pixels of a mouth that no pixel is outside of.
pub const WIDE_OPEN: Fixed = Fixed::int(400);
/// The width of the ring around the mouth: a pixel and a half.
const LIP: Short<PHASE> = Short::ratio(3, 2 * X_UNIT as i64);

/// An arm's shadow reaches this many sectors from its edge.
const SHADOW_SECTORS: Fixed = Fixed::int(2);
/// The share of the wall's light that it takes at that edge. It is about three quarters, which leaves the tiles
/// visible. The exact figure has no meaning, but saved shows look as they do by it.
const SHADOW_STRENGTH: Short<UNIT> = Short::ratio(375, 512);

/// An arm is this many sectors wide. At one edge it has this level, and it gains that many on the way to the other.
const ARM_SECTORS: Fixed = Fixed::int(4);
const DIM_EDGE: Short<LEVEL> = Short::ratio(3, 4);
const ARM_GAIN: Short<LEVEL> = Short::ratio(3, 1);
/// Within this radius an arm fades with distance, before it gets too fine for the pixels.
const FADE_RADIUS: Fixed = Fixed::HALF;
/// The level at which it has faded out is taken off, which puts that below the ramp.
const FADED_OUT: Short<LEVEL> = Short::ratio(1, 1);

/// One frame's finish, narrowed to what the lanes take.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    relief: Short<UNIT>,
    sheen: Short<UNIT>,
    dither: Short<UNIT>,
    mouth: Short<PHASE>,
}

impl Finish {
    pub fn new(settings: &Settings) -> Self {
        Self {
            relief: Short::below(settings.relief),
            sheen: Short::below(settings.sheen),
            dither: Short::below(settings.dither),
            mouth: Short::nearest((settings.mouth / X_UNIT).min(MOST_RADIUS)),
        }
    }

    /// The color of whichever layer is in front.
    #[inline(always)]
    pub fn color<S: Simd>(&self, wall: Wall<S>, arm: Arm<S>, threshold: Lanes<S, THRESHOLD>) -> Lanes<S, WHOLE> {
        let threshold = threshold.rescale::<LEVEL>() * self.dither;
        let wall = (self.wall_level(wall, arm) + threshold).floor().min(index(BRIGHTEST_WALL));
        let shine = (self.arm_level(arm) + threshold).floor();
        let top = (index(DARKEST_TOP) - shine).max(index(BRIGHTEST_TOP));
        arm.is_there().select(shine.is_negative().select(wall, top), wall)
    }

    /// Each tile darkens toward its far edge, like overlapping scales, and so does the wall beside an arm.
    #[inline(always)]
    fn wall_level<S: Simd>(&self, wall: Wall<S>, arm: Arm<S>) -> Lanes<S, LEVEL> {
        let slope = wall.ring.cycle(Fixed::ONE) * self.relief;
        let nearness_to_arm = Short::MAX - arm.twisted.ramp(SHADOW_SECTORS);
        let shadow = arm.in_hoop.select(nearness_to_arm * self.sheen, Short::ZERO) * SHADOW_STRENGTH;
        let sloped = wall.level - wall.level * slope;
        sloped - sloped * shadow
    }

    /// An arm brightens toward one edge as if it were round, and keeps half of its facets' contrast.
    #[inline(always)]
    fn arm_level<S: Simd>(&self, arm: Arm<S>) -> Lanes<S, LEVEL> {
        let flat = arm.facet.rescale::<LEVEL>();
        let round = flat.half() + arm.twisted.cycle(ARM_SECTORS).times::<LEVEL, LEVEL>(ARM_GAIN) + DIM_EDGE;
        let faded = round * arm.radius.ramp(FADE_RADIUS) - FADED_OUT;
        flat + (faded - flat) * self.sheen
    }

    /// `color` inside the mouth, a bright ring on its lip, and color 0 outside.
    #[inline(always)]
    pub fn inside_mouth<S: Simd>(&self, radius: Lanes<S, PHASE>, color: Lanes<S, WHOLE>) -> Lanes<S, WHOLE> {
        let is_lip = (radius + LIP).is_above(self.mouth);
        radius.is_below(self.mouth).select(is_lip.select(index(BRIGHTEST_TOP), color), index(0))
    }
}
