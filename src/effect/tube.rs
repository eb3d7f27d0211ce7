//! Corda's [`tunnel`](super::tunnel) as a tube that bends, with the ball inside it, on the TIC-80.
//!
//! **The trick.** The tunnel is straight because every pixel measures its angle and its distance from the same center.
//! Here the tube is a stack of rings, each with a center of its own, and a pixel measures from the center of the first
//! ring that it lies outside of. The near rings then hide the far ones, as the inside of a bend does.
//!
//! A second tunnel, subtracted from the first, is the tube's other end, as a fisheye lens would show it:
//!
//! ```text
//! angle = angle from the front - angle from the rear        distance = 3/r from the front - 3/r from the rear
//! ```
//!
//! **The limit.** The two layers use all 16 colors. The ball is drawn in the console's second bank of video memory,
//! which lies over the first and has a palette of its own, and is left out wherever something nearer should hide it.

mod formula;
mod rider;
mod rings;

use fearless_simd::{Simd, dispatch};

use self::rider::Rider;
use self::rings::Rings;
use super::crossfade::Crossfade;
use super::tunnel::finish::{Finish, WIDE_OPEN};
use super::tunnel::layers::{Layers, Optics, PERSPECTIVE, Sight, Survey, TOP_LAYER};
use super::tunnel::polar::{AngleUnit, PHASE};
use super::tunnel::samples::{self, PADDED_ROW, Samples, X_UNIT, row_vectors};
use super::tunnel::{self, SECTORS, lesson};
use super::{Dial, Effect, Extent, Formula, Insight, Lesson, Step, Trick};
use crate::machine::Tic80;
use crate::math::lanes::{Lanes, Short};
use crate::math::{Fixed, Time, simd};
use crate::palette::Tic80Color;

/// Embers on the wall and ice on the arms.
const USUAL_COLORS: [Tic80Color; 16] = Tic80Color::list([
    0x0b0618, 0x1c0b35, 0x35104f, 0x58156b, 0x821b76, 0xad2672, 0xd63a62, 0xf25c4c, //
    0xff8a3d, 0xffb84a, 0xffe07a, 0xfff6c8, 0xffffff, 0x8ff0f0, 0x35b4d8, 0x1f64a8,
]);
/// A flare fades out this far to either side of its ring, in the units of the tunnel's `r`.
const FLARE_WIDTH: Fixed = Fixed::ratio(1, 8);

crate::settings! {
    /// What a show can turn on a [`Tube`].
    pub struct Settings {
        /// How far the tube has turned, in sectors: 32 to a turn.
        spin: [..],
        /// How far we have flown, in rings of tiles.
        depth: [..],
        /// The middle of the tube just ahead of us, in pixels right of the middle of the screen.
        center_x: [-120..=120],
        /// The same, in pixels below the middle of the screen.
        center_y: [-120..=120],
        /// How sharply the wall bends. The top layer stays straight.
        bend: [0..=3],
        /// Which way it bends, in turns clockwise from the right.
        course: [..],
        /// Stretches the tiles toward us, as speed would.
        stretch: [1..=4],
        /// The wall's brightness.
        glow: [0..=16],
        /// The brightness of a ring of light on the wall.
        flare: [0..=1],
        /// That ring's radius in pixels.
        flare_at: [0..=250],
        /// How much of the top layer is there. It grows from the center.
        swirl: [0..=8],
        /// The depth from one hoop of the top layer to the next.
        spacing: [2..=16],
        /// The top layer's center, in pixels right of the tube's middle.
        arms_x: [-120..=120],
        /// The top layer's center, in pixels below it.
        arms_y: [-120..=120],
        /// From a half up, the tube's other end is in view too.
        rear: [0..=1],
        /// That end, in pixels right of the middle of the screen.
        rear_x: [-160..=160],
        /// That end, in pixels below the middle of the screen.
        rear_y: [-160..=160],
        /// The radius in pixels of a bright ring, outside which all is dark.
        mouth: [0..=400],
        /// The ball's radius in pixels, which is also how near it is. At 0 there is none.
        ball: [0..=200],
        /// How far the ball strays from the tube's middle. At 1 it reaches the wall.
        stray: [0..=2],
        /// Sends the ball across the tube. It meets the wall at each whole number.
        bounce: [..],
        /// Carries the ball around the tube, in turns clockwise from the bottom.
        orbit: [..],
        /// The ball's way from the tube's front end, at 0, to its rear end.
        crossing: [0..=1],
        /// Puts the ball behind the top layer, starting with the nearest arms.
        cover: [0..=1],
        /// How far the ball's face has moved down, in pairs of checks. Six make a turn.
        roll: [..],
        /// How far its axis is turned clockwise, in turns.
        lean: [..],
        /// The place in the list of palettes, from 0. Fractions fade to the next.
        palette: [..],
        /// Black at 0, white at 2.
        light: [0..=2],
    }
}

impl Settings {
    /// The tunnel that this is a bent copy of, with all of its finish.
    fn tunnel(&self) -> tunnel::Settings {
        let &Self { spin, depth, center_x, center_y, glow, swirl, spacing, mouth, .. } = self;
        tunnel::Settings {
            spin,
            depth,
            center_x,
            center_y,
            glow,
            swirl,
            spacing,
            mouth,
            ambient: Fixed::int(2),
            contrast: Fixed::ONE,
            weave: Fixed::ONE,
            relief: Fixed::HALF,
            sheen: Fixed::ONE,
            dither: Fixed::ONE,
            ..tunnel::Settings::default()
        }
    }

    fn shows_rear(&self) -> bool {
        self.rear >= Fixed::HALF
    }

    /// Without the trick, everything has one center.
    fn with(self, trick: Trick) -> Self {
        let zero = Fixed::ZERO;
        if trick == Trick::On { self } else { Self { bend: zero, arms_x: zero, arms_y: zero, rear: zero, ..self } }
    }

    /// The rings of the wall, and those of the top layer and of the rear end if they show.
    fn rings(&self) -> (Rings, Option<Rings>, Option<Rings>) {
        let arms = [self.center_x + self.arms_x, self.center_y + self.arms_y];
        let rear = self.shows_rear().then(|| Rings::straight([self.rear_x, self.rear_y]));
        (Rings::bent(self), (self.swirl > Fixed::ZERO).then(|| Rings::straight(arms)), rear)
    }
}

/// A ring of light. The wall is as bright as it is near, so a flare only has to make it seem nearer.
#[derive(Clone, Copy)]
struct Flare {
    brightness: Short<PHASE>,
    radius: Short<PHASE>,
}

impl Flare {
    fn new(settings: &Settings) -> Self {
        Self { brightness: Short::nearest(settings.flare), radius: Short::nearest(settings.flare_at / X_UNIT) }
    }

    #[inline(always)]
    fn seeming_radius<S: Simd>(self, radius: Lanes<S, PHASE>) -> Lanes<S, PHASE> {
        let in_flare: Lanes<S, _> = Short::MAX - (radius - self.radius).abs().ramp(FLARE_WIDTH);
        radius + in_flare.times::<PHASE, PHASE>(self.brightness)
    }
}

/// The bending tube.
#[derive(Clone, Debug)]
pub struct Tube {
    rows: Vec<Samples>,
    palettes: Crossfade<Tic80Color>,
}

impl Tube {
    /// Takes palettes like the tunnel's: the wall's 12 colors from dark to bright, then the top layer's 4 from bright
    /// to dark.
    pub fn new(palettes: &[Vec<Tic80Color>]) -> Self {
        Self { rows: samples::every_pixel(), palettes: Crossfade::new(palettes, USUAL_COLORS) }
    }

    #[inline(always)]
    fn paint<S: Simd>(&self, simd: S, settings: &Settings, tic: &mut Tic80) {
        let optics = Optics::new(AngleUnit::per_turn(SECTORS), PERSPECTIVE / settings.stretch, settings.spacing);
        let (layers, finish) = (Layers::new(&settings.tunnel()), Finish::new(&settings.tunnel()));
        let (wall_rings, arm_rings, rear) = settings.rings();
        let (flare, rider) = (Flare::new(settings), Rider::new(settings));

        let [mut wall_survey, mut arm_survey, mut rear_survey] = [Survey::new(simd); 3];
        for (y, samples) in self.rows.iter().enumerate() {
            let walls = wall_rings.survey(simd, y, samples, &optics, &mut wall_survey);
            // These are no closures, because the compiler would build those without the vector instructions.
            let mut arms = None;
            if let Some(rings) = &arm_rings {
                arms = Some(rings.survey(simd, y, samples, &optics, &mut arm_survey));
            }
            if let Some(rings) = &rear {
                let rears = rings.survey(simd, y, samples, &optics, &mut rear_survey);
                subtract(walls, rears);
                if let Some(arms) = &mut arms {
                    subtract(arms, rears);
                }
            }
            let arms = arms.as_deref().unwrap_or(walls);

            let (mut colors, mut exposure) = ([0; PADDED_ROW], [0; PADDED_ROW]);
            for n in 0..row_vectors::<S>() {
                let radius = flare.seeming_radius(walls[n].radius);
                let (wall, arm) = (layers.wall(Sight { radius, ..walls[n] }), layers.arm(arms[n]));
                let color = finish.inside_mouth(walls[n].radius, finish.color(wall, arm, samples.thresholds(simd, n)));
                color.store_bytes(&mut colors, n);
                rider.exposure(walls[n].radius, arm, color).store_bytes(&mut exposure, n);
            }
            let colors = colors.first_chunk_mut::<{ Tic80::WIDTH }>().expect("padding only adds");
            rider.cast_shadow(y, colors);
            tic.set_row(y, colors);
            rider.draw(y, &exposure, tic);
        }
    }
}

/// Joins the tube's rear end to a row of its front end.
#[inline(always)]
fn subtract<S: Simd>(fronts: &mut [Sight<S>], rears: &[Sight<S>]) {
    for (front, rear) in fronts.iter_mut().zip(rears) {
        *front = Sight {
            angle: front.angle - rear.angle,
            radius: front.radius.min(rear.radius),
            distance: front.distance - rear.distance,
            hoops: front.hoops - rear.hoops,
        };
    }
}

impl Effect for Tube {
    type Machine = Tic80;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "A center for each ring",
        trick: "The tube is a stack of rings, and each has a center of its own. A pixel measures its angle and depth \
                from the first ring that it lies outside of, so the tube bends. Subtracting a second tunnel shows \
                its other end. The ball has its own colors, in a second screen over the first.",
        credit: "After Corda by Marquee Design (2022)",
        without: "one center for everything",
    };

    const STEERING: Option<[Dial; 2]> = Some(lesson::STEERING);

    fn settings_at(&self, time: Time) -> Settings {
        let seconds = time.seconds();
        Settings {
            spin: seconds,
            depth: seconds * 2,
            bend: Fixed::ONE,
            course: seconds / 7,
            stretch: Fixed::int(2),
            glow: Fixed::int(2),
            swirl: Fixed::HALF,
            spacing: Fixed::int(4),
            mouth: WIDE_OPEN,
            ball: Fixed::int(22),
            stray: Fixed::ONE,
            bounce: seconds * 5 / 4,
            roll: -seconds * 2,
            lean: seconds / 11,
            light: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn insight(&self, _: &Settings, _: Trick) -> Insight {
        Insight { top_layer: TOP_LAYER, ..Insight::default() }
    }

    fn draw(&self, settings: &Settings, trick: Trick, tic: &mut Tic80) {
        dispatch!(simd::level(), simd => self.paint(simd, &settings.with(trick), tic));
        let colors = self.palettes.at(settings.palette, Tic80Color::mix);
        tic.set_palette(colors.map(|color| color.lit(settings.light)));
        tic.set_overlay_palette(rider::palette(&colors).map(|color| color.lit(settings.light)));
    }

    fn steps(&self) -> &'static [Step] {
        &lesson::STEPS
    }

    fn step_settings(&self, _: usize, time: Time) -> Settings {
        let tunnel::Settings { spin, depth, glow, swirl, spacing, .. } = lesson::settings(time);
        Settings { spin, depth, glow, swirl, spacing, ..self.settings_at(Time::ZERO) }
    }

    fn draw_step(&self, step: usize, settings: &Settings, tic: &mut Tic80) {
        lesson::draw(step, &settings.tunnel(), tic);
    }

    fn explain(&self, settings: &Settings, extent: Extent, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
        match extent {
            Extent::Whole(trick) => self.write_out(&settings.with(trick), pixel, formula),
            Extent::Step(step) => lesson::explain(step, &settings.tunnel(), pixel, formula),
        }
    }
}
