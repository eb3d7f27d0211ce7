//! A perspective starfield on the Amiga, after coppershade.org's "Origins of the First Effects".
//!
//! **The trick.** A star never moves sideways. Only its depth counts down, and dividing its x and y by that depth
//! throws it outward, faster as it nears. The same depth picks one of six color registers, so near stars are bright.
//!
//! **The limit.** A 68000 has no floating point, and its division takes 140 cycles and returns 16 bits. So coordinates
//! are scaled up by a shift, and there are just two divisions a star.
//!
//! Stars that are larger when near, their streaks and the roll are ours.

mod lesson;

use glam::{IVec2, IVec3};

use super::{Dial, Effect, Lesson, Step, Trick};
use crate::machine::amiga::{Amiga, ColorRegister, ROWS, Resolution};
use crate::math::{Angle, Fixed, Time, m68k, scatter};
use crate::palette::AmigaColor;
use crate::settings;

/// From the farthest stars to the nearest.
pub(super) const STAR_COLORS: [AmigaColor; 6] = AmigaColor::list([0x336, 0x458, 0x67b, 0x9ad, 0xcdf, 0xfff]);

const NEAREST_LEVEL: usize = STAR_COLORS.len() - 1;
/// From this level of brightness on, a star is drawn larger.
const LARGE_LEVEL: usize = 4;
/// A star's x is scaled up by this before the division.
const X_SCALE: i32 = 256;
/// The depth that stars come nearer by in each of the machine's 50 frames a second.
const SPEED: i32 = 25;
const WIDTH: i32 = Resolution::Hires.width() as i32;

/// The stretch of depth that stars fly through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depths {
    /// From the eye to depth 0, where a star starts over.
    pub nearest: i32,
    /// How far back it starts over.
    pub range: i32,
}

/// A star as the eye sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// Its depth.
    pub z: i32,
    /// Hires pixels and rows from the vanishing point.
    pub offset: IVec2,
    /// From 1 at the far end to 6, or 7 at the very last.
    pub brightness: i32,
}

impl Depths {
    const OURS: Self = Self { nearest: 851, range: 17 * 256 };

    /// Projects a star after `travel` units of flight. The original's `y_scale` is 64, for a band of 72 rows.
    pub fn sight(self, star: IVec3, travel: i32, y_scale: i32) -> Sighting {
        let flown = i64::from(star.z) - i64::from(travel);
        let z = if flown < 0 || travel < 0 { flown.rem_euclid(self.range.into()) } else { flown } as i32;
        Sighting {
            z,
            offset: self.project(star.with_z(z), y_scale),
            brightness: (self.range - z) / (self.range / STAR_COLORS.len() as i32) + 1,
        }
    }

    fn project(self, star: IVec3, y_scale: i32) -> IVec2 {
        let distance = (star.z + self.nearest) as i16;
        IVec2::new(m68k::divs(star.x * X_SCALE, distance).into(), m68k::divs(star.y * y_scale, distance).into())
    }
}

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// How far we have flown. A star comes around every 4352.
        travel: [..],
        /// The vanishing point's row.
        y: [0..=255],
        /// The first row below the stars.
        bottom: [0..=256],
        /// The field's height: 1 is round, and 0 flattens it into one line. In a flat field, stars vanish in view.
        spread: [0..=2],
        /// Turns about the line of flight.
        roll: [..],
        /// The depth over which a star leaves a trail.
        streak: [0..=1000],
        /// The share of the stars that are out.
        density: [0..=1],
        /// Steps of brightness added to every star.
        flare: [0..=5],
    }
}

/// What tells the eye how deep a star is. The whole effect has all three.
#[derive(Clone, Copy)]
struct DepthCues {
    /// Its x and y are divided by its depth.
    divides: bool,
    /// It has a depth of its own, and not one that all stars share.
    own_depths: bool,
    /// It brightens as it nears.
    brightens: bool,
}

/// The effect.
#[derive(Debug)]
pub struct Starfield {
    stars: Vec<IVec3>,
}

impl Starfield {
    const STARS: usize = 900;
    /// Hires pixels are half as wide as tall, so a round field has half the scale upward.
    const ROUND: i32 = 133;
    /// Stars nearer than this to the line of flight would still be on screen when they start over.
    const CLEAR_RADIUS: i32 = 1500;
    const RADIUS: i32 = 5000;
    /// Without the division, this is what fits the field on the screen.
    const FLAT_SCALE: IVec2 = IVec2::new(16, 32);

    fn fly(&self, settings: &Settings, cues: DepthCues, amiga: &mut Amiga) {
        let bottom = (settings.bottom.round() as usize).min(ROWS);
        let dimmest = settings.flare.floor() as usize;
        let mut inks = amiga.inks(0..bottom);
        let registers = std::array::from_fn(|level| inks.steady(STAR_COLORS[level.max(dimmest)]));
        let lumas = STAR_COLORS.map(|color| color.rgb().luma());
        let mut plotter =
            Plotter { amiga, registers, lumas, center: IVec2::new(WIDTH / 2, settings.y.round()), bottom };

        const SINE_BITS: u32 = 14;
        let roll = Angle::from_turns(settings.roll);
        let roll = IVec2::new(roll.cos().narrow(SINE_BITS) as i32, roll.sin().narrow(SINE_BITS) as i32);
        let y_scale = (settings.spread * Self::ROUND).round();
        let (travel, streak) = (settings.travel.floor(), settings.streak.round());
        for star in &self.stars[..(settings.density * Self::STARS as i32).floor() as usize] {
            let z = if cues.own_depths { star.z } else { Depths::OURS.range - 1 };
            let star = (roll.rotate(star.truncate()) >> SINE_BITS).extend(z);
            let seen = Depths::OURS.sight(star, travel, y_scale);
            let head = if cues.divides { seen.offset } else { star.truncate() / Self::FLAT_SCALE };
            let has_trail = cues.divides && streak > 0;
            let tail = if has_trail { Depths::OURS.project(star.with_z(seen.z + streak), y_scale) } else { head };
            let level = if cues.brightens { seen.brightness as usize - 1 + dimmest } else { LARGE_LEVEL };
            plotter.draw_star(head, tail, level.min(NEAREST_LEVEL));
        }
    }
}

impl Default for Starfield {
    fn default() -> Self {
        let random = |seed: u32, span: i32| (scatter(seed) % span as u32) as i32;
        let across = |seed| random(seed, 2 * Self::RADIUS) - Self::RADIUS;
        let stars = (0..).map(|n| IVec3::new(across(3 * n), across(3 * n + 1), random(3 * n + 2, Depths::OURS.range)));
        let ring = Self::CLEAR_RADIUS.pow(2)..Self::RADIUS.pow(2);
        Self {
            stars: stars.filter(|star| ring.contains(&star.truncate().length_squared())).take(Self::STARS).collect(),
        }
    }
}

impl Effect for Starfield {
    type Machine = Amiga;
    type Settings = Settings;

    const IS_OVERLAY: bool = true;

    const LESSON: Lesson = Lesson {
        title: "Perspective stars",
        trick: "A star never moves sideways: only its depth counts down. Dividing its x and y by that depth throws it \
                outward, faster as it nears. The same depth picks one of six color registers, so near stars are bright.",
        credit: "Ewing of Unit A, 1987, as retold on coppershade.org",
        without: "no division: the stars stand still",
    };

    const STEERING: Option<[Dial; 2]> =
        Some([Dial { setting: "roll", from: Fixed::ratio(-1, 4), to: Fixed::ratio(1, 4) }, Dial::new("y", 0, 255)]);

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            travel: time.frames(50).modulo(Fixed::int(Depths::OURS.range)) * SPEED,
            y: Fixed::int(128),
            bottom: Fixed::int(256),
            spread: Fixed::ONE,
            density: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        self.fly(settings, DepthCues { divides: trick == Trick::On, own_depths: true, brightens: true }, amiga);
    }

    fn steps(&self) -> &'static [Step] {
        &lesson::STEPS
    }

    fn step_settings(&self, step: usize, time: Time) -> Settings {
        lesson::settings(self, step, time)
    }

    fn draw_step(&self, step: usize, settings: &Settings, amiga: &mut Amiga) {
        self.fly(settings, lesson::cues(step), amiga);
    }
}

/// The rows that stars are plotted in.
struct Plotter<'a> {
    amiga: &'a mut Amiga,
    registers: [ColorRegister; STAR_COLORS.len()],
    lumas: [u8; STAR_COLORS.len()],
    center: IVec2,
    bottom: usize,
}

impl Plotter<'_> {
    fn draw_star(&mut self, head: IVec2, tail: IVec2, level: usize) {
        let (head, tail) = (self.center + head, self.center + tail);
        if !(0..WIDTH).contains(&tail.x) || !(0..self.bottom as i32).contains(&tail.y) {
            return;
        }
        let steps = (head - tail).abs().max_element();
        const FRACTION_BITS: u32 = 16;
        let stride = if steps == 0 { IVec2::ZERO } else { ((head - tail) << FRACTION_BITS) / steps };
        for step in 0..steps {
            // The trail brightens toward the star.
            self.plot(
                tail + ((stride * step + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS),
                level.saturating_sub(if 2 * step < steps { 2 } else { 1 }),
            );
        }
        let size = [IVec2::new(2, 1), IVec2::new(3, 2)][usize::from(level >= LARGE_LEVEL)];
        for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
            self.plot(head + IVec2::new(x, y), level);
        }
    }

    fn plot(&mut self, at: IVec2, level: usize) {
        let Some(row) = usize::try_from(at.y).ok().filter(|&row| row < self.bottom) else { return };
        // A star darker than the sky behind it would be a speck of dirt.
        if self.lumas[level] > self.amiga.background(row).rgb().luma() {
            let x = if self.amiga.mode(row).resolution == Resolution::Hires { at.x } else { at.x >> 1 };
            self.amiga.plot(x, row, self.registers[level]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_star_has_left_the_screen_before_it_starts_over() {
        for star in Starfield::default().stars {
            let last = Depths::OURS.sight(star, star.z - SPEED, Starfield::ROUND).offset.abs();
            assert!(last.x > 320 || last.y > 144, "{star} vanishes at {last}");
        }
    }
}
