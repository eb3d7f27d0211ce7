//! How Corda moves the tunnel, and how we keep that from strobing.
//!
//! Corda's clock `t` counts about two to a second. It is both the spin and the depth, and slow sines of it move
//! the rest. The top layer's hoops are at `t / spacing`, and as `t` grows, each breath of the spacing sweeps more of
//! them past: from 1:52 on, over three a second. So before that we go back, and repeat the opening.

use super::finish::WIDE_OPEN;
use super::samples::{X_UNIT, Y_UNIT};
use super::{Settings, TITLE_FADE, TITLE_STEPS};
use crate::machine::Tic80;
use crate::math::{Angle, Fixed, Time};

/// The time in which `t` grows by 1.
const TICK: Time = Time::from_millis(499);

/// Corda counts chapters of this many ticks.
const CHAPTER: i32 = 8;
/// The chapter in which the top layer appears.
const TOP_LAYER_CHAPTER: i32 = 9;
/// The title is away for this many chapters, and then up for as many.
const TITLE_CHAPTERS: i32 = 4;
/// The ticks that each step of the title's fade lasts.
const TITLE_STEP: i32 = 4;

/// `middle - height * sin(t / ticks_per_radian)`.
struct Swing {
    middle: Fixed,
    height: i32,
    ticks_per_radian: i32,
}

/// The center, from the screen's top left corner in the units of x and y.
const ACROSS: Swing = Swing { middle: Fixed::ONE, height: 1, ticks_per_radian: 5 };
const DOWN: Swing = Swing { middle: Fixed::HALF, height: 1, ticks_per_radian: 7 };
/// The depth from hoop to hoop.
const SPACING: Swing = Swing { middle: Fixed::int(5), height: 2, ticks_per_radian: 17 };
/// What the wall's brightness is divided by.
const DIMNESS: Swing = Swing { middle: Fixed::int(4), height: 3, ticks_per_radian: 29 };

/// The tick at which we go back, 68 pi: the spacing has swung twice, and is 5 again.
const LAST_TICK: Fixed = Fixed::ratio(2_136_283, 10_000);
/// How far back. That is a whole number both of hoops of 5 and of the texture's period of 8, so no pixel jumps.
const REPEAT: Fixed = Fixed::int(200);
/// The ticks that the swings then take to glide from the course that they were on to their earlier one.
const GLIDE: i32 = 24;

/// A spacing that divides the texture's period, so that wall and hoops come around together in a short loop.
pub const LOOP_SPACING: Fixed = Fixed::int(4);

impl Swing {
    fn at(&self, t: Fixed) -> Fixed {
        self.middle - Angle::from_radians(t / self.ticks_per_radian).sin() * self.height
    }
}

/// Corda, at any time.
pub fn corda(time: Time) -> Settings {
    let t = time / TICK;
    settings(t, |swing| swing.at(t))
}

/// Corda up to its last safe tick, and from then on the 100 seconds before that, over and over.
pub fn repeating(time: Time) -> Settings {
    let overtime = time / TICK - LAST_TICK;
    if overtime < Fixed::ZERO {
        return corda(time);
    }
    let since_going_back = overtime.modulo(REPEAT);
    let t = LAST_TICK - REPEAT + since_going_back;
    let glide = (since_going_back / GLIDE).smoothstep();
    Settings { swirl: Fixed::ONE, ..settings(t, |swing| swing.at(t + REPEAT).lerp(swing.at(t), glide)) }
}

fn settings(t: Fixed, swing: impl Fn(&Swing) -> Fixed) -> Settings {
    let chapter = t.floor().div_euclid(CHAPTER);
    let has_title = chapter.rem_euclid(2 * TITLE_CHAPTERS) >= TITLE_CHAPTERS;
    let fade_steps = TITLE_FADE.len() as i32;
    let title_steps_left = (Fixed::int(fade_steps) - (t / TITLE_STEP).modulo(Fixed::int(fade_steps))).floor();
    let (width, height) = (Tic80::WIDTH as i32, Tic80::HEIGHT as i32);
    Settings {
        spin: t,
        depth: t,
        center_x: swing(&ACROSS) * X_UNIT - Fixed::int(width / 2),
        center_y: swing(&DOWN) * Y_UNIT / width - Fixed::int(height / 2),
        glow: Fixed::ONE / swing(&DIMNESS),
        contrast: Fixed::ONE,
        swirl: Fixed::int((chapter >= TOP_LAYER_CHAPTER).into()),
        spacing: swing(&SPACING),
        mouth: WIDE_OPEN,
        title: if has_title { Fixed::int(title_steps_left) / TITLE_STEPS } else { Fixed::ZERO },
        light: Fixed::ONE,
        ..Settings::default()
    }
}
