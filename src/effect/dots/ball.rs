//! The dots as the ball: rings of them around its axis, three by three to a check.

use super::{Dot, MIDDLE, Settings, ink};
use crate::effect::ball::{self, CELLS_TO_RIM, FULL_LIGHT, Pose, UNIT};
use crate::machine::{Model, Pico8};
use crate::math::{Angle, Fixed};

const DOTS_TO_A_CHECK: usize = 3;
/// Rings from pole to pole, where a check is two of the pattern's cells, and the dots of each ring.
pub const RINGS: usize = CELLS_TO_RIM as usize * DOTS_TO_A_CHECK;
pub const AROUND: usize = 2 * RINGS;
pub const DOTS: usize = RINGS * AROUND;
/// Pairs of checks to a turn.
const ROLLS: i32 = CELLS_TO_RIM as i32;

/// A dot's width as a share of the ball's radius: at the least, and what facing us squarely adds.
const RIM_DOT: Fixed = Fixed::ratio(10, 100);
const FACING_DOT: Fixed = Fixed::ratio(6, 100);
/// Toward the poles, where they crowd, dots shrink to this share of that.
const POLE_DOT: Fixed = Fixed::ratio(1, 3);
/// From shade to full light, a dot's color and that of its rim.
const REDS: [(u8, u8); 4] =
    [(ink::PLUM, ink::PLUM), (ink::RED, ink::PLUM), (ink::RED, ink::PLUM), (ink::RED, ink::RED)];
const WHITES: [(u8, u8); 4] = [
    (ink::LAVENDER, ink::LAVENDER),
    (ink::SILVER, ink::LAVENDER),
    (ink::WHITE, ink::LAVENDER),
    (ink::WHITE, ink::SILVER),
];
/// The step of those ramps at which the lamp just grazes the surface.
const GRAZED: i16 = 1;

/// A landing takes this share of the ball's height, and is over in that share of a bounce.
const SQUASH: Fixed = Fixed::ratio(1, 5);
const SQUASH_TIME: Fixed = Fixed::ratio(1, 4);

/// The core shrinks away as the ball comes apart, and is gone when that has come this far.
const CORE_GONE: Fixed = Fixed::ratio(1, 6);
/// The shadow's height over its width.
const SHADOW_FLATNESS: Fixed = Fixed::ratio(1, crate::effect::ball::SHADOW_FLATNESS as i64);

/// The ball in one frame.
pub struct DotBall {
    pose: Pose,
    /// The row that it lands on.
    floor: Fixed,
    slice: Fixed,
    /// How much of the dark core is there, which keeps the dusk from showing between the dots.
    core: Fixed,
    /// Each of these is a cosine and a sine: of the lean, of each dot's place in its ring, of each ring's angle from
    /// the middle one, and of how far that ring has rolled.
    lean: [Fixed; 2],
    places: [[Fixed; 2]; AROUND],
    rings: [([Fixed; 2], [Fixed; 2]); RINGS],
}

pub(super) fn cos_sin(turns: Fixed) -> [Fixed; 2] {
    let angle = Angle::from_turns(turns);
    [angle.cos(), angle.sin()]
}

pub(super) fn turned([x, y]: [Fixed; 2], [cos, sin]: [Fixed; 2]) -> [Fixed; 2] {
    [x * cos - y * sin, x * sin + y * cos]
}

/// From -1 to 1, the middle of one of `count` equal steps.
fn centered(step: usize, count: usize) -> Fixed {
    Fixed::ratio(2 * step as i64 + 1, count as i64) - Fixed::ONE
}

/// Whether a dot lies in a white check.
pub fn is_white(number: usize) -> bool {
    let cell = |dot: usize| (dot / DOTS_TO_A_CHECK * 2) as u8;
    ball::tone(cell(number / AROUND), cell(number % AROUND)) >= 2
}

impl DotBall {
    pub fn new(settings: &Settings) -> Self {
        let flight = settings.bounce.fract();
        let lift = flight.parabola(settings.height);
        let landing =
            (Fixed::ONE - flight / SQUASH_TIME).clamp_unit() * (settings.height * 2 / settings.size).clamp_unit();
        let round = Pose::round(Model::Pico8, MIDDLE + settings.x, MIDDLE + settings.y - lift, settings.size);
        let ring = |ring| {
            let rolled = settings.roll + settings.twist * centered(ring / DOTS_TO_A_CHECK, RINGS / DOTS_TO_A_CHECK);
            (cos_sin(centered(ring, RINGS) / 4), cos_sin(rolled / ROLLS))
        };
        let undone = (Fixed::ONE - settings.gather).max(settings.settle).max(settings.slice);
        Self {
            pose: round.squashed(landing * SQUASH),
            floor: MIDDLE + settings.y + settings.size,
            slice: settings.slice,
            core: (Fixed::ONE - undone / CORE_GONE).clamp_unit(),
            lean: cos_sin(settings.lean),
            places: std::array::from_fn(|place| cos_sin(centered(place, AROUND) / 2)),
            rings: std::array::from_fn(ring),
        }
    }

    /// A dot, and whether it is on the side that faces us.
    pub fn dot(&self, number: usize) -> (Dot, bool) {
        let ring = number / AROUND;
        let ([girth, along_axis], rolled) = self.rings[ring];
        let [toward, down] = turned(self.places[number % AROUND], rolled).map(|part| part * girth);
        let normal = turned([along_axis, down], self.lean);
        let pulled = self.slice * centered(ring / DOTS_TO_A_CHECK, RINGS / DOTS_TO_A_CHECK);
        let [aside, below] = turned([along_axis + pulled, down], self.lean);
        let (x, y) = (self.pose.x + aside * self.pose.half_width, self.pose.y + below * self.pose.half_height);

        if toward < Fixed::ZERO {
            let color = if is_white(number) { ink::LAVENDER } else { ink::PLUM };
            return (Dot::plain(x, y, self.pose.half_width * RIM_DOT / 2, color), false);
        }
        let [normal_x, normal_y] = normal.map(|part| (part * UNIT).round());
        let steps = REDS.len() as i16;
        let step = GRAZED + (ball::diffuse(normal_x, normal_y) * (steps - GRAZED)).div_euclid(FULL_LIGHT);
        let (color, shade) = if is_white(number) { WHITES } else { REDS }[step.clamp(0, steps - 1) as usize];
        (
            Dot {
                x,
                y,
                size: self.pose.half_width * (RIM_DOT + FACING_DOT * toward) * POLE_DOT.lerp(Fixed::ONE, girth),
                color,
                shade,
            },
            true,
        )
    }

    /// Darkens the floor under the ball, less the higher it is.
    pub fn draw_shadow(&self, pico: &mut Pico8) {
        let half_width = self.pose.half_width * self.core * self.pose.half_height / (self.floor - self.pose.y);
        fill(Pose { y: self.floor, half_width, half_height: half_width * SHADOW_FLATNESS, ..self.pose }, pico);
    }

    /// Hides the far side and the backdrop.
    pub fn draw_core(&self, pico: &mut Pico8) {
        let Pose { half_width, half_height, .. } = self.pose;
        fill(Pose { half_width: half_width * self.core, half_height: half_height * self.core, ..self.pose }, pico);
    }
}

/// Fills an ellipse with black.
fn fill(ellipse: Pose, pico: &mut Pico8) {
    for y in ellipse.rows(Pico8::SIZE) {
        let columns = ellipse.columns(y, Pico8::SIZE);
        pico.span(columns.start as i32..columns.end as i32, y as i32, ink::BLACK);
    }
}
