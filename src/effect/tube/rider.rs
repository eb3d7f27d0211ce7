//! The ball in the tube: where it is, what hides it, and its colors in the second bank.

use fearless_simd::Simd;

use super::Settings;
use super::rings;
use crate::effect::ball::{Painter, Point, Pose};
use crate::effect::tunnel::layers::{Arm, BRIGHTEST_TOP, BRIGHTEST_WALL, index};
use crate::effect::tunnel::polar::PHASE;
use crate::effect::tunnel::samples::{THRESHOLD, X_UNIT};
use crate::machine::{Model, Tic80};
use crate::math::lanes::{Lanes, Short, WHOLE};
use crate::math::{Angle, Fixed, bayer};
use crate::palette::Tic80Color;

/// The tube's radius over the ball's.
const ROOM: Fixed = Fixed::ratio(5, 2);
/// The turns around the tube from one bounce to the next, which draw a star with seven points.
const BOUNCE_TURNS: Fixed = Fixed::ratio(3, 7);
/// The wall hides the ball where its ring is this much larger than the ball's, and so in front of all of it.
const IN_FRONT: Fixed = Fixed::ratio(5, 4);
/// At a `cover` of 0, only arms beyond this radius would hide the ball, and few on the screen are.
const NO_COVER: Fixed = Fixed::int(2);
/// An arm shades the ball for this many sectors beside it.
const ARM_SHADOW: Short<PHASE> = Short::ratio(3, 4);

/// The ball's shadow is discs of so many eighths of its size. Each leaves that many eighths of the wall's light.
const SHADOW_SIZES: [i32; 2] = [10, 9];
const SHADOW_LEAVES: u8 = 5;

/// How much of the light reaches a pixel of the ball, in halves. With none it is hidden.
const HIDDEN: u8 = 0;
const SHADED: u8 = 1;
const LIT: u8 = 2;

/// The second bank's color 0 is transparent. A red ramp follows it, and then a white one.
const REDS: [Tic80Color; 7] = Tic80Color::list([0x38041c, 0x620820, 0x8e0c22, 0xbc1424, 0xe42028, 0xff3c34, 0xff8870]);
const WHITES: [Tic80Color; 8] =
    Tic80Color::list([0x4c4468, 0x6e6488, 0x9488a8, 0xb8acc4, 0xd8d0dc, 0xf0e8ec, 0xfff8f0, 0xffffff]);
const FIRST_RED: u8 = 1;
const FIRST_WHITE: u8 = FIRST_RED + REDS.len() as u8;
/// The dark end of each ramp takes up to this share of one of the wall's colors, as if lit by it.
const WALL_LIGHT: Fixed = Fixed::ratio(1, 3);
const LIGHTING_WALL_COLOR: usize = 4;
/// The last steps of each ramp are kept for the highlight.
const GLOSS_STEPS: i32 = 2;
/// Where the highlight is stronger than this, it is white on a red check too.
const GLARE: u8 = 190;

/// The second bank's palette, in a tube of these `colors`.
pub fn palette(colors: &[Tic80Color; 16]) -> [Tic80Color; 16] {
    let mut palette = [Tic80Color::BLACK; 16];
    for (first, ramp) in [(FIRST_RED, &REDS[..]), (FIRST_WHITE, &WHITES)] {
        for (step, (entry, color)) in (0..).zip(palette[first.into()..].iter_mut().zip(ramp)) {
            let darkness = Fixed::ONE - Fixed::ratio(2 * step, ramp.len() as i64);
            *entry = color.mix(colors[LIGHTING_WALL_COLOR], darkness * WALL_LIGHT);
        }
    }
    palette
}

/// The ball in one frame.
pub struct Rider {
    pose: Pose,
    painter: Painter,
    /// The radii beyond which the wall and the arms are in front of it.
    behind_wall: Short<PHASE>,
    behind_arms: Short<PHASE>,
}

impl Rider {
    pub fn new(settings: &Settings) -> Self {
        let ring = settings.ball * ROOM;
        let on_wall = |bounce: i32| {
            let angle = Angle::from_turns(settings.orbit + BOUNCE_TURNS * bounce);
            [-angle.sin(), angle.cos()]
        };
        let last_bounce = settings.bounce.floor();
        let (from, to) = (on_wall(last_bounce), on_wall(last_bounce.wrapping_add(1)));
        let (front, rear) = (rings::center(settings, ring.max(Fixed::ONE)), [settings.rear_x, settings.rear_y]);
        let crossing = if settings.shows_rear() { settings.crossing } else { Fixed::ZERO };
        let [x, y] = [0, 1].map(|axis| {
            let strayed = from[axis].lerp(to[axis], settings.bounce.fract()) * settings.stray * (ring - settings.ball);
            front[axis].lerp(rear[axis], crossing) + strayed
        });

        // The tunnel measures a pixel at its left edge, and the ball at its middle.
        let middle = [Tic80::WIDTH + 1, Tic80::HEIGHT].map(|twice| Fixed::ratio(twice as i64, 2));
        let round = Pose::round(Model::Tic80, middle[0] + x, middle[1] + y, settings.ball);
        let pose = Pose { roll: settings.roll, lean: Angle::from_turns(settings.lean), ..round };
        let wall_radius = ring * IN_FRONT * settings.stray.max(Fixed::ONE) / X_UNIT;
        Self {
            pose,
            painter: pose.painter(),
            behind_wall: if settings.shows_rear() { Short::MAX } else { Short::below(wall_radius) },
            behind_arms: Short::below(NO_COVER * (Fixed::ONE - settings.cover)),
        }
    }

    /// How much light would reach the ball at some samples, where the tube has this `color`.
    #[inline(always)]
    pub fn exposure<S: Simd>(
        &self,
        wall_radius: Lanes<S, PHASE>,
        arm: Arm<S>,
        color: Lanes<S, WHOLE>,
    ) -> Lanes<S, WHOLE> {
        let arms_are_nearer = arm.radius.is_above(self.behind_arms);
        let is_shaded = arms_are_nearer & arm.in_hoop & arm.twisted.abs().is_below(ARM_SHADOW);
        let is_covered = arms_are_nearer & color.is_above(index(BRIGHTEST_WALL));
        let light = is_covered.select(index(HIDDEN), is_shaded.select(index(SHADED), index(LIT)));
        wall_radius.is_above(self.behind_wall).select(index(HIDDEN), light)
    }

    /// Darkens the wall around the ball in row `y`, which sets it off from the tiles.
    pub fn cast_shadow(&self, y: usize, colors: &mut [u8]) {
        for eighths in SHADOW_SIZES {
            let radius = self.pose.half_height * eighths / 8;
            let disc = Pose { half_width: radius, half_height: radius, ..self.pose };
            if disc.rows(Tic80::HEIGHT).contains(&y) {
                for color in &mut colors[disc.columns(y, Tic80::WIDTH)] {
                    *color = if *color < BRIGHTEST_TOP { (*color * SHADOW_LEAVES).div_ceil(8) } else { *color };
                }
            }
        }
    }

    /// Draws row `y` of the ball, with that row's `exposure`.
    pub fn draw(&self, y: usize, exposure: &[u8], tic: &mut Tic80) {
        if self.pose.rows(Tic80::HEIGHT).contains(&y) {
            let mut row = [Tic80::TRANSPARENT; Tic80::WIDTH];
            self.painter.paint(y, &mut row, |x, point| color(point, exposure[x], bayer(x, y)));
            tic.set_overlay_row(y, &row);
        }
    }
}

/// A point's color in the second bank. Its light and its gloss are in 256ths.
fn color(point: Point, exposure: u8, threshold: u8) -> u8 {
    let (first, steps) =
        if point.is_white() { (FIRST_WHITE, WHITES.len() as i32) } else { (FIRST_RED, REDS.len() as i32) };
    let level = Fixed::int(i32::from(point.light) * (steps - GLOSS_STEPS) + i32::from(point.gloss) * GLOSS_STEPS) / 256;
    let dithered =
        level * i32::from(exposure) / i32::from(LIT) + Short::<THRESHOLD>::from_bits(threshold.into()).to_fixed();
    match exposure {
        HIDDEN => Tic80::TRANSPARENT,
        LIT if point.gloss > GLARE => FIRST_WHITE + WHITES.len() as u8 - 1,
        _ => first + dithered.floor().min(steps - 1) as u8,
    }
}
