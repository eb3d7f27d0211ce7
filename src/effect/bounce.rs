//! The ball as a sprite on the Atari ST, free to bounce about over the floor of [`sphere`](super::sphere).
//!
//! **The trick.** Whole frames leave no memory for a ball that goes anywhere, so this effect keeps rows and picks among
//! them. A row of floor has only four looks, one for each cell that can lie under it. The ball is kept in many sizes,
//! and leaving out rows makes any height from those, which is also how it squashes.
//!
//! **The limit.** An ST has no sprites and no blitter, and cannot divide or scale a pixel at a time. It can copy words,
//! shift them and mask them. All that it copies from has to fit in a megabyte.
//!
//! [`backdrop`] has sky and floor, [`sprites`] the ball, and [`stipple`] its shadow and its rings of light.

mod backdrop;
mod lesson;
mod sprites;
mod stipple;

use std::sync::Arc;

use super::ball::Pose;
use super::crossfade::Crossfade;
use super::sphere::KEY_SLACK;
use super::sphere::original::{BALL_ROW, RADIUS, VANISHING_ROW};
use super::{Dial, Effect, Excerpt, Extent, Formula, Insight, Lesson, Step, Trick};
use crate::machine::atari_st::FrameBank;
use crate::machine::{AtariSt, Model};
use crate::math::{Angle, Fixed, Time};
use crate::palette::StColor;

/// The register of shadows.
const DARK: u8 = 0;
/// The registers of the ball's two colors, from dark to bright.
const RED: [u8; 3] = [1, 2, 3];
const WHITE: [u8; 3] = [12, 13, 14];
/// The register of the highlight, and of all lines of light.
const GLOSS: u8 = 15;

const USUAL_COLORS: [StColor; 16] = StColor::list([
    0x001, 0x301, 0x501, 0x711, 0x013, 0x224, 0x536, 0x754, 0x122, 0x233, 0x354, 0x564, 0x335, 0x556, 0x667, 0x777,
]);

/// The part of each bounce that the ball spends on the floor.
const CONTACT: Fixed = Fixed::ratio(1, 7);
/// The most of its height that it can lose there.
const MOST_SQUASH: Fixed = Fixed::HALF;

crate::settings! {
    /// What a show can turn on a [`Bounce`].
    pub struct Settings {
        /// How far away the ball is. At 1 it stands where the sphere's does, and at 2 it is half as large.
        distance: [1..=32],
        /// How far it is to the right, in its own radii.
        x: [-64..=64],
        /// Bounces made. It lands on each whole number.
        bounce: [..],
        /// How high it bounces, in radii.
        height: [0..=16],
        /// How hard it lands: at 1 it loses half its height.
        squash: [0..=1],
        /// How wide a ring of light each landing sends over the floor.
        ring: [0..=1],
        /// How clearly the floor mirrors it.
        mirror: [0..=1],
        /// How far it has rolled, in pairs of checks. Six make a turn.
        roll: [..],
        /// Cells that the floor has moved away from us.
        travel: [..],
        /// How many rows the camera looks down, which moves the picture up.
        camera: [-60..=20],
        /// How much has been worked out: from one bright line in a glow at 0, to all rows at 1.
        precalc: [0..=1],
        /// How much of a bright rim it has.
        rim: [0..=1],
        /// The place in the list of palettes, from 0. Fractions fade to the next.
        palette: [..],
        /// Moves the colors of sky and floor along their own ramps: to the shadow's at 0, and the haze's at 2.
        scenery_light: [0..=2],
    }
}

/// The bouncing ball.
#[derive(Clone, Debug)]
pub struct Bounce {
    /// The banks of the backdrop, and then those of the ball.
    memory: Arc<[FrameBank]>,
    palettes: Crossfade<StColor>,
}

impl Bounce {
    /// Precalculates the rows. In `palettes`, 0 is the shadow and 15 the highlight. From dark to bright, 1-3 are the
    /// red checks, 4-7 the sky, 8-11 the floor and 12-14 the white checks.
    pub fn new(palettes: &[Vec<StColor>]) -> Self {
        let memory = backdrop::precalculate().into_iter().chain(sprites::precalculate()).collect();
        Self { memory, palettes: Crossfade::new(palettes, USUAL_COLORS) }
    }

    fn sprites(&self) -> &[FrameBank] {
        &self.memory[backdrop::BANKS..]
    }

    /// Fills the memory and the color registers.
    fn prepare(&self, settings: &Settings, st: &mut AtariSt) {
        st.load(&self.memory);
        st.palette = backdrop::lit(self.palettes.at(settings.palette, StColor::mix), settings.scenery_light);
    }
}

/// The ball at one instant of its bounce.
struct Leap {
    /// Where it would stand on the floor.
    resting: Pose,
    /// Where it is.
    pose: Pose,
    /// How high that is, in radii.
    lift: Fixed,
    /// The part of a bounce that has passed since it landed.
    age: Fixed,
}

impl Leap {
    fn new(settings: &Settings, trick: Trick) -> Self {
        let radius = Fixed::int(RADIUS) / settings.distance;
        let foot = Fixed::int(BALL_ROW + RADIUS - VANISHING_ROW) / settings.distance;
        let y = Fixed::int(VANISHING_ROW - settings.camera.round()) + foot - radius;
        let mut resting = Pose::round(Model::AtariSt, Fixed::int(AtariSt::WIDTH as i32 / 2), y, radius);
        resting.x += resting.half_width * settings.x;

        let age = (settings.bounce + KEY_SLACK).fract();
        let flown = ((age - CONTACT) / (Fixed::ONE - CONTACT)).clamp_unit();
        let lift = flown.parabola(settings.height);
        // It is flattest as it lands, round again as it leaves the floor, and then wobbles less and less.
        let calm = (Fixed::ONE - age) * (Fixed::ONE - age);
        let wobble = Angle::from_turns(age / CONTACT / 4).cos() * calm * calm;
        let mut pose = Pose { y: y - lift * radius, ..resting };
        if trick == Trick::On {
            pose = Pose { roll: settings.roll + KEY_SLACK, ..pose.squashed(settings.squash * MOST_SQUASH * wobble) };
        }
        Self { resting, pose, lift, age }
    }
}

impl Effect for Bounce {
    type Machine = AtariSt;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Picking rows",
        trick: "Whole frames leave no memory for a ball that goes anywhere, so the ST keeps rows. Each row of floor \
                has only four looks, and picking among them moves it. The ball is kept in 38 sizes, and leaving out \
                rows squashes it. It rolls by one check in eight frames, and then red and white swap registers.",
        credit: "the sprite routines of the ST's demos, and the Amiga's Boing ball",
        without: "a rigid sprite over a still floor",
    };

    const STEERING: Option<[Dial; 2]> = Some([Dial::new("x", -4, 4), Dial::new("distance", 4, 1)]);

    fn settings_at(&self, time: Time) -> Settings {
        let seconds = time.seconds();
        Settings {
            distance: Fixed::int(2) + Angle::from_turns(seconds / 11).sin() / 2,
            x: Angle::from_turns(seconds / 7).sin() * 2,
            bounce: seconds * 5 / 4,
            height: Fixed::ratio(3, 2),
            squash: Fixed::HALF,
            // These make one of the ball's frames on each of a 60 Hz display's.
            roll: time.frames(60) / sprites::FRAMES_PER_PAIR,
            travel: seconds * 10,
            camera: Fixed::int(-24),
            precalc: Fixed::ONE,
            scenery_light: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn insight(&self, settings: &Settings, trick: Trick) -> Insight {
        let sprite = sprites::choose(self.sprites(), &Leap::new(settings, trick).pose);
        let excerpt = Excerpt { bank: backdrop::BANKS + sprite.size, frame: sprite.frame, top: 0 };
        Insight { excerpt: Some(excerpt), ..Insight::default() }
    }

    fn draw(&self, settings: &Settings, trick: Trick, st: &mut AtariSt) {
        let (leap, camera) = (Leap::new(settings, trick), settings.camera.round());
        self.prepare(settings, st);
        backdrop::draw(st, &self.memory, camera, if trick == Trick::On { settings.travel } else { Fixed::ZERO });
        stipple::ring(st, &leap, settings.ring);
        stipple::shadow(st, &leap);
        sprites::draw(st, self.sprites(), &leap, settings.mirror);
        stipple::rim(st, &leap.pose, settings.rim);
        backdrop::cover_unfinished(st, camera, settings.precalc);
    }

    fn steps(&self) -> &'static [Step] {
        &lesson::STEPS
    }

    fn step_settings(&self, step: usize, time: Time) -> Settings {
        lesson::settings(self, step, time)
    }

    fn draw_step(&self, step: usize, settings: &Settings, st: &mut AtariSt) {
        lesson::draw(self, step, settings, st);
    }

    fn explain(&self, settings: &Settings, extent: Extent, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
        lesson::explain(self, settings, extent, pixel, formula)
    }
}
