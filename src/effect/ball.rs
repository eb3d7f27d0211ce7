//! The ball that runs through the show: its shape, its pattern and its light. Every machine draws it from here.
//!
//! **The shape.** It turns about an axis that lies across the screen, so each column of its disc is half a circle.
//! Two arcsines tell a point's place on the surface, and rolling only adds to the second:
//!
//! ```text
//! across = asin(x)        along = asin(y / sqrt(1 - x*x))
//! ```
//!
//! **The pattern.** A quarter turn has six cells either way, and a cell's tone is `(across ^ along) & 3`. The tone's
//! high bit alone gives checks of two cells by two, red and white, for machines with few pixels or colors.
//!
//! **The light.** A lamp stands above the viewer's left shoulder. It does not turn with the ball.

mod painter;

use std::ops::Range;

pub use self::painter::Painter;
use crate::machine::Model;
use crate::math::{Angle, Fixed};

/// Places on the surface count this many steps to a cell, so that a byte wraps with the pattern.
pub const CELL: u32 = 64;
/// Cells from the middle of the disc to its rim.
pub const CELLS_TO_RIM: u32 = 6;
/// The radius, in the units that [`diffuse`] and [`from_highlight`] take.
pub const UNIT: i32 = 256;
/// A sine of 1, in the units that [`arcsine`] takes.
pub const FULL_SINE: u32 = 512;

/// The inks that [`Point::ink`] has for a red check, and again for a white one.
pub const SHADES: u8 = 4;

/// The ball's shadow on a floor is this many times as wide as it is deep.
pub const SHADOW_FLATNESS: i32 = 5;
/// The lamp throws it to the right, by one part in this many of the radius.
pub(super) const SHADOW_SHIFT_PARTS: i32 = 5;
/// A squashed ball gains width by this fraction of the share of height that it loses. A half would keep its volume,
/// and all of it its area on the screen.
const SQUASH_WIDENING: [i32; 2] = [2, 3];

/// The thresholds of ordered dithering, and so the levels from one shade to the next.
pub(crate) const DITHER_LEVELS: u16 = 64;

/// The way to the lamp: to the right, down and toward us, with a length of [`UNIT`].
const LAMP: [i32; 3] = [-118, -154, 166];
/// Where on the disc the lamp is mirrored. It lies a little further out than in a true mirror, which looks rounder.
const HIGHLIGHT: [i32; 2] = [-84, -104];
/// [`from_highlight`] counts this many square units as 1, so that it fits 16 bits across the whole disc.
const HIGHLIGHT_GRAIN: i32 = 32;
/// The value of [`from_highlight`] at which the highlight ends, a fifth of the radius from its middle.
pub const HIGHLIGHT_EDGE: i16 = 80;
/// The value of [`diffuse`] where the surface faces the lamp.
pub const FULL_LIGHT: i16 = 64;

/// The angle, in steps of which [`CELL`] make a cell, of a sine from 0 to [`FULL_SINE`].
#[inline(always)]
pub fn arcsine(sine: u32) -> u16 {
    static ARCSINES: [u16; FULL_SINE as usize + 1] = {
        let turn = 4 * (CELLS_TO_RIM * CELL) as i64;
        let mut table = [0; _];
        let (mut sine, mut angle) = (0, 0);
        while sine < table.len() {
            if Angle::from_turns(Fixed::ratio(angle + 1, turn)).sin().narrow(FULL_SINE.ilog2()) < sine as i64 {
                angle += 1;
            } else {
                table[sine] = angle as u16;
                sine += 1;
            }
        }
        table
    };
    ARCSINES[sine as usize]
}

/// The tone of a cell, from 0 for dark red to 3 for white.
#[inline(always)]
pub const fn tone(across: u8, along: u8) -> u8 {
    (across ^ along) & 3
}

/// How squarely the point at (`aside`, `down`) of the disc faces the lamp: up to [`FULL_LIGHT`], and below 0 in shade.
#[inline(always)]
pub fn diffuse(aside: i32, down: i32) -> i16 {
    let toward = i32::from(((UNIT * UNIT - 1 - aside * aside - down * down).max(0) as u16).isqrt());
    ((LAMP[0] * aside + LAMP[1] * down + LAMP[2] * toward) >> (UNIT * UNIT / FULL_LIGHT as i32).ilog2()) as i16
}

/// The square of that point's distance from the highlight, scaled down.
#[inline(always)]
pub fn from_highlight(aside: i32, down: i32) -> i16 {
    (((aside - HIGHLIGHT[0]).pow(2) + (down - HIGHLIGHT[1]).pow(2)) >> HIGHLIGHT_GRAIN.ilog2()) as i16
}

/// A threshold of ordered dithering, squeezed into the middle half of its range. Each shade then has a solid stretch,
/// which leaves the checks calm enough to follow.
#[inline(always)]
pub(crate) const fn calmed(threshold: i16) -> i16 {
    DITHER_LEVELS as i16 / 4 + threshold / 2
}

/// One point of the ball, as it is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    /// Its cell along the axis.
    pub across: u8,
    /// Its place around the axis: the cell in the top two bits, and below them how far into it.
    pub along: u8,
    /// The lamp's light on it, from 0 on the far side to 255.
    pub light: u8,
    /// The highlight, from 0 outside it to 255 in its middle.
    pub gloss: u8,
}

impl Point {
    /// See [`tone`].
    pub const fn tone(self) -> u8 {
        tone(self.across, self.along / CELL as u8)
    }

    /// Its place in a red check and the white one after it, from 0 to 255.
    pub const fn phase(self) -> u8 {
        // A check is two cells across, and each next one starts with the other color.
        self.along ^ (self.across & 2) << CELL.ilog2()
    }

    /// Whether it lies in a white check.
    pub const fn is_white(self) -> bool {
        self.phase() >= 128
    }

    /// Its ink, from two ramps of [`SHADES`] that run from dark to light: the reds, then the whites. `threshold` is that
    /// of ordered dithering, from 0 to 63.
    #[inline(always)]
    pub fn ink(self, threshold: u8) -> u8 {
        /// The values that `light` has. The next two constants count in them.
        const LIGHTS: u16 = 256;
        /// The darker two cells of each check get this much less light.
        const DARKER_CELL: u16 = 20;
        /// Every point gets this much more, even on the far side.
        const AMBIENT: u16 = 16;
        /// A point is brightest white if its gloss is over this many times its threshold. So the highlight has a
        /// dithered edge, from a gloss of 48 to one of 141.
        const GLOSS_PER_THRESHOLD: u16 = 3;
        let threshold = calmed(threshold.into()) as u16;
        // The mean of the light and its square deepens the shade, and so rounds the ball.
        let light = (u16::from(self.light) + u16::from(self.light).pow(2) / LIGHTS) / 2;
        let light = light.saturating_sub(if self.tone() & 1 == 0 { DARKER_CELL } else { 0 }) + AMBIENT;
        // From no light to all of it, the level climbs from the first shade to the last.
        let level = light * u16::from(SHADES - 1) / (LIGHTS / DITHER_LEVELS);
        let shade = ((level + threshold) / DITHER_LEVELS).min((SHADES - 1).into());
        let ink = shade as u8 + if self.is_white() { SHADES } else { 0 };
        if u16::from(self.gloss) > GLOSS_PER_THRESHOLD * threshold { 2 * SHADES - 1 } else { ink }
    }

    /// The point of the unturned ball at (`aside`, `down`) of the disc, or the nearest on its rim.
    fn at(aside: i32, down: i32) -> Self {
        /// Light creeps this far around to the side that faces away, in the units of [`diffuse`].
        const WRAP: i16 = 24;
        let column_radius = (UNIT * UNIT - aside * aside).max(1).unsigned_abs().isqrt();
        let across = (u32::from(arcsine(FULL_SINE * aside.unsigned_abs() / UNIT as u32)) / CELL) as u8;
        let along = arcsine((FULL_SINE * down.unsigned_abs() / column_radius).min(FULL_SINE)) as u8;
        let share = |part: i16, whole: i16| (i32::from(part) * 255 / i32::from(whole)).clamp(0, 255) as u8;
        Self {
            across: if aside < 0 { !across } else { across },
            along: if down < 0 { !along } else { along },
            light: share(diffuse(aside, down) + WRAP, FULL_LIGHT + WRAP),
            gloss: share(HIGHLIGHT_EDGE - from_highlight(aside, down), HIGHLIGHT_EDGE),
        }
    }
}

/// Where the ball is on a screen, in that screen's pixels, and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    /// Its center, from the left edge.
    pub x: Fixed,
    /// Its center, from the top edge.
    pub y: Fixed,
    /// Half its width.
    pub half_width: Fixed,
    /// Half its height.
    pub half_height: Fixed,
    /// How far its face has moved down, in pairs of checks. Six make a turn.
    pub roll: Fixed,
    /// How far its axis is turned clockwise from the level. At a quarter turn, rolling moves its face to the left.
    pub lean: Angle,
}

impl Pose {
    /// A round ball of `radius` rows on a machine's frame, not yet turned.
    pub fn round(model: Model, x: Fixed, y: Fixed, radius: Fixed) -> Self {
        let half_width = radius / model.pixel_aspect();
        Self { x, y, half_width, half_height: radius, roll: Fixed::ZERO, lean: Angle::default() }
    }

    /// One that is `jump` rows above the row of the `ground`. Below 0 it stays there, and is squashed by so many.
    pub fn jumping(model: Model, x: Fixed, ground: Fixed, radius: Fixed, jump: Fixed) -> Self {
        let round = Self::round(model, x, ground - radius - jump.max(Fixed::ZERO), radius);
        round.squashed((-jump / radius).clamp(Fixed::ZERO, Fixed::HALF))
    }

    /// The same ball, lower by that share of its height and wider to make up, with its lowest point where it was.
    pub fn squashed(self, share: Fixed) -> Self {
        let lost = self.half_height * share;
        let half_width = self.half_width + self.half_width * share * SQUASH_WIDENING[0] / SQUASH_WIDENING[1];
        Self { y: self.y + lost, half_width, half_height: self.half_height - lost, ..self }
    }

    /// The same ball on a screen whose pixels are that many times as wide.
    pub fn in_wider_pixels(self, times: i32) -> Self {
        Self { x: self.x / times, half_width: self.half_width / times, ..self }
    }

    /// The middle of its shadow on a floor, which the lamp throws a little to the right.
    pub fn shadow_x(&self) -> Fixed {
        self.x + self.half_width / SHADOW_SHIFT_PARTS
    }

    /// The rows that it covers on a screen of `height` rows.
    pub fn rows(&self, height: usize) -> Range<usize> {
        pixels_within(self.y, self.half_height, height)
    }

    /// The columns that it covers in row `y` of a screen that has `width`.
    pub fn columns(&self, y: usize, width: usize) -> Range<usize> {
        self.chord(self.down(y), width)
    }

    /// The same for the row that is so many radii `down` from its center.
    fn chord(&self, down: Fixed, width: usize) -> Range<usize> {
        pixels_within(self.x, self.half_width * (Fixed::ONE - down * down).sqrt(), width)
    }

    /// From the center to the middle of a row, in radii.
    fn down(&self, y: usize) -> Fixed {
        (Fixed::int(y as i32) + Fixed::HALF - self.y) / self.half_height
    }

    /// Gets ready to draw it row by row.
    pub fn painter(self) -> Painter {
        Painter::new(self)
    }
}

/// The pixels, of `count`, whose middles are within `reach` of `center`.
pub fn pixels_within(center: Fixed, reach: Fixed, count: usize) -> Range<usize> {
    let [start, end] = [center - reach, center + reach].map(|edge| edge.round().clamp(0, count as i32) as usize);
    start..end.max(start)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SIZE: usize = 200;

    fn centered() -> Pose {
        Pose::round(Model::Tic80, Fixed::int(100), Fixed::int(100), Fixed::int(90))
    }

    fn checks(pose: Pose) -> Vec<[Option<bool>; SIZE]> {
        let mut rows = vec![[None; SIZE]; SIZE];
        for y in pose.rows(SIZE) {
            pose.painter().paint(y, &mut rows[y], |_, point| Some(point.is_white()));
        }
        rows
    }

    #[test]
    fn it_is_a_disc_with_six_checks_from_rim_to_rim() {
        let rows = checks(centered());
        let area = rows.iter().flatten().flatten().count();
        let [pi_times, pi_over] = [355, 113];
        assert!(area.abs_diff(pi_times * 90 * 90 / pi_over) < 40, "{area}");
        let column: Vec<_> = rows.iter().filter_map(|row| row[110]).collect();
        assert_eq!(column.chunk_by(|above, below| above == below).count(), 6);
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(16))]

        #[test]
        fn rolling_by_one_check_swaps_red_and_white(roll: i32, lean: i32) {
            let [roll, lean] = [roll, lean].map(|bits| Fixed::from_bits(i64::from(bits) << 4));
            let pose = Pose { roll, lean: Angle::from_turns(lean), ..centered() };
            let swapped: Vec<_> = checks(pose).iter().map(|row| row.map(|check| check.map(|white| !white))).collect();
            prop_assert_eq!(checks(Pose { roll: roll + Fixed::HALF, ..pose }), swapped);
        }
    }
}
