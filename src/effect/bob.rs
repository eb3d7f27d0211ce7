//! The ball as a blitter object, or bob, on the Amiga.
//!
//! **The trick.** The blitter cuts a shape into the bitplanes through a mask, so a bob can lie over any picture. It
//! takes its colors from the registers that the layers beneath have left over on its rows. Its shadow is a dither
//! of its darkest color, which a monitor blurs into a darker floor.
//!
//! **The limit.** The eight hardware sprites are 16 pixels wide and have three colors each. Anything larger has to be
//! drawn into the picture, and taken out again, in every frame.

use super::ball::{self, Pose, SHADOW_FLATNESS, pixels_within};
use super::starfield::STAR_COLORS;
use super::{Effect, Lesson, Trick};
use crate::machine::Model;
use crate::machine::amiga::{Amiga, ColorRegister, ROWS, Resolution};
use crate::math::{Angle, Fixed, Time, bayer};
use crate::palette::AmigaColor;

/// A color for each of the ball's inks.
pub(super) type Shades = [AmigaColor; 2 * ball::SHADES as usize];

/// Four reds and four whites. The whites are the stars' own, so the two layers can share registers.
pub(super) const SHADES: Shades = {
    let [a, b, c, d] = AmigaColor::list([0x102, 0x613, 0xb23, 0xf44]);
    [a, b, c, d, STAR_COLORS[1], STAR_COLORS[3], STAR_COLORS[4], STAR_COLORS[5]]
};
const WIDTH: usize = Resolution::Hires.width();

crate::settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Its center, in hires pixels right of the middle.
        x: [-640..=640],
        /// The row on which it lands.
        ground: [-256..=512],
        /// Rows above that. Below 0, it is squashed by so many.
        jump: [-128..=512],
        /// Its radius in rows.
        radius: [0..=160],
        /// How far its face has moved down, in pairs of checks.
        roll: [..],
        /// Turns by which its axis leans clockwise.
        lean: [..],
        /// How dark its shadow is.
        shadow: [0..=1],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Bob;

impl Effect for Bob {
    type Machine = Amiga;
    type Settings = Settings;

    const IS_OVERLAY: bool = true;

    const LESSON: Lesson = Lesson {
        title: "Blitter object",
        trick: "Sprites are 16 pixels wide, so the blitter cuts this ball into the bitplanes through a mask. It takes \
                the eight color registers that the scenery leaves over on its rows. Its shadow is a pattern of dark \
                pixels, which the monitor blurs.",
        credit: "As old as the Amiga",
        without: "the mask alone",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            x: ((time.seconds() / 6).zigzag() - Fixed::HALF) * 400,
            ground: Fixed::int(232),
            jump: (time.seconds() * 2 / 3).fract().parabola(Fixed::int(110)),
            radius: Fixed::int(52),
            roll: -time.seconds(),
            lean: Fixed::ratio(1, 16),
            shadow: Fixed::ONE,
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let &Settings { ground, jump, radius, .. } = settings;
        let x = Fixed::int(WIDTH as i32 / 2) + settings.x;
        let upright = Pose::jumping(Model::Amiga, x, ground, radius, jump);
        let pose = Pose { roll: settings.roll, lean: Angle::from_turns(settings.lean), ..upright };
        draw_shadow(amiga, pose, settings);
        draw_ball(amiga, pose, if trick == Trick::On { SHADES } else { [AmigaColor::WHITE; _] });
    }
}

/// Cuts the ball into whatever its rows hold. `pose` is in hires pixels.
pub(super) fn draw_ball(amiga: &mut Amiga, pose: Pose, shades: Shades) {
    let rows = pose.rows(ROWS);
    let mut inks = amiga.inks(rows.clone());
    let mut registers = [ColorRegister::BACKGROUND; 32];
    // If registers run short, the ones that matter most have been served: a red, a white and the darkest.
    for shade in [2, 6, 0, 7, 1, 5, 3, 4] {
        registers[1 + shade] = inks.steady(shades[shade]);
    }
    blit_ball(amiga, pose, rows, &registers, |point, threshold| 1 + point.ink(threshold));
}

/// Cuts in those `rows` of the ball, each at its own resolution, with `ink(point, threshold)` picking among
/// `registers`.
pub(super) fn blit_ball(
    amiga: &mut Amiga,
    pose: Pose,
    rows: std::ops::Range<usize>,
    registers: &[ColorRegister; 32],
    ink: impl Fn(ball::Point, u8) -> u8 + Copy,
) {
    let (hires, lores) = (pose.painter(), pose.in_wider_pixels(2).painter());
    let mut inks = [0; WIDTH];
    for y in rows {
        let resolution = amiga.mode(y).resolution;
        let painter = if resolution == Resolution::Hires { &hires } else { &lores };
        let columns = painter.ink(y, &mut inks[..resolution.width()], ink);
        amiga.blit(columns.start as i32, y, &inks[columns], registers);
    }
}

/// The higher the ball, the smaller and thinner its shadow.
fn draw_shadow(amiga: &mut Amiga, ball: Pose, settings: &Settings) {
    /// It is gone when the ball is this many radii up.
    const HIGHEST: i32 = 8;
    /// Its soft edge makes it this much larger than the ball.
    const SPREAD: Fixed = Fixed::ratio(5, 4);
    /// At its darkest it takes this many of every 64 pixels.
    const DENSITY: i32 = 56;
    let share = Fixed::ONE - (settings.jump / (settings.radius * HIGHEST)).clamp_unit();
    let [half_width, half_depth] =
        [ball.half_width, settings.radius / SHADOW_FLATNESS].map(|length| length * share * SPREAD);
    let rows = pixels_within(settings.ground, half_depth, ROWS);
    if rows.is_empty() || settings.shadow == Fixed::ZERO {
        return;
    }
    let registers = [amiga.inks(rows.clone()).steady(SHADES[0]); 32];
    let center = ball.shadow_x();
    let mut inks = [0; WIDTH];
    for y in rows {
        let pixel_width = (WIDTH / amiga.mode(y).resolution.width()) as i32;
        let columns = pixels_within(center / pixel_width, half_width / pixel_width, WIDTH / pixel_width as usize);
        let down = (Fixed::int(y as i32) + Fixed::HALF - settings.ground) / half_depth;
        let step = Fixed::int(pixel_width) / half_width;
        let mut aside = (Fixed::int(columns.start as i32 * pixel_width) - center) / half_width;
        for x in columns.clone() {
            let depth = ((Fixed::ONE - aside * aside - down * down) * 2).clamp_unit() * share * settings.shadow;
            inks[x] = u8::from((depth * DENSITY).floor() > bayer(x, y).into());
            aside += step;
        }
        amiga.blit(columns.start as i32, y, &inks[columns], &registers);
    }
}
