//! One world for all five machines: a sky, a range of peaks, a checkered floor and the ball.
//!
//! **The trick.** Each screen is a window in one wall, and knows where in that wall it hangs. So all of them work out
//! the same horizon, floor and ball, and each draws what falls inside its own window, in its own way. The floor is
//! Ewing's (see `chessboard.rs`): stripes that fan out from a vanishing point, whose two colors change places at evenly
//! spaced depths. For a row that lies `nearness` below that point:
//!
//! ```text
//! stripe = (x - eye) / (nearness * STRIPE_WIDTH)        square = SQUARE_DEPTH / nearness + travel
//! ```
//!
//! **The limit.** The machines share no pixel size, so every length here is in heights of a screen. This file holds
//! the geometry, and the files beside it the ways to draw it.

pub mod amiga;
pub mod painted;
mod skyline;
pub mod vic20;

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Trick;
use super::ball::{Pose, SHADOW_FLATNESS, pixels_within};
use crate::machine::Model;
use crate::math::simd::{self, Ramp};
use crate::math::{Fixed, Time};
use crate::palette::Palettes;

/// The VIC-20 has the least room, so the world is laid out on its grid of cells, where most of them come out alike.
const fn vic_lines(lines: i64) -> Fixed {
    Fixed::ratio(lines, Model::Vic20.size().y as i64)
}

/// From the top of a screen to the floor's far edge.
const HORIZON: Fixed = vic_lines(160);
/// The stripes would meet here, behind the sky.
const VANISHING_POINT: Fixed = vic_lines(128);
/// Where the ball touches the floor.
const GROUND: Fixed = vic_lines(262);
/// The ball's radius at full size.
const RADIUS: Fixed = Fixed::ratio(1, 4);
/// A stripe's width over its nearness. On a VIC-20, each edge moves on by a whole number of cells in a row of them.
const STRIPE_WIDTH: Fixed = Fixed::ratio(5, 6);
/// The squares between us and a row, times its nearness.
const SQUARE_DEPTH: Fixed = Fixed::ratio(7, 4);
/// The floor fades into haze over this height, before its squares get too small for the pixels.
const HAZE_HEIGHT: Fixed = vic_lines(56);

/// An edge that falls exactly on a pixel's middle must fall to the same side of it every time.
const TIE_BREAK: Fixed = Fixed::ratio(1, 4096);

const CREDIT: &str = "The floor is Ewing's, of Unit A, 1987";

crate::settings! {
    /// What a show can turn. Lengths are in heights of the screen, and places are to the right along the wall.
    pub struct Settings {
        /// Where the middle of this screen hangs.
        screen: [-8..=8],
        /// How much of its width is seen. The VIC-20 spends no memory on the rest.
        crop: [0..=4],
        /// Where the viewer stands. The floor's stripes meet there.
        eye: [-8..=8],
        /// Squares forward.
        travel: [..],
        /// Squares to the right.
        sway: [..],
        /// How far down the floor its stripes are swapped into squares.
        squares: [0..=1],
        /// Where the ball is.
        x: [-8..=8],
        /// How far it is above the floor. Below 0, it is squashed by that much.
        jump: [-1..=2],
        /// Its size: 1 is half as high as the screen.
        size: [0..=1],
        /// How far its face has moved down, in pairs of checks.
        roll: [..],
        /// How far the horizon's glow has swelled up the sky.
        glow: [0..=1],
        /// How far the peaks have risen.
        peaks: [0..=1],
        /// How far a ceiling, the floor's mirror image, reaches down the sky.
        ceiling: [0..=1],
        /// Which of the palettes.
        palette: [..],
    }
}

impl Settings {
    /// The sky's colors and the floor's, from palettes that come in such pairs.
    fn palette_pair<'a, Color: Copy>(&self, palettes: &'a Palettes<Color>) -> [&'a [Color]; 2] {
        let sky = Fixed::int(self.palette.floor()) * 2;
        [sky, sky + Fixed::ONE].map(|place| palettes.cyclic(place))
    }

    /// Left alone, the ball runs over the floor and lands every two seconds.
    fn at(time: Time) -> Self {
        Self {
            travel: time.seconds() * 2,
            roll: -time.seconds() * 15 / 8,
            jump: (time.seconds() / 2).fract().parabola(Fixed::ratio(1, 4)),
            crop: Fixed::int(4),
            squares: Fixed::ONE,
            size: Fixed::ONE,
            peaks: Fixed::ONE,
            ..Self::default()
        }
    }
}

/// The world as one machine's screen shows it.
struct Window {
    settings: Settings,
    width: usize,
    height: usize,
    /// A pixel's width, in heights of the screen.
    pixel_width: Fixed,
    /// The floor's first row.
    horizon: usize,
    /// The first row below the ceiling.
    ceiling: usize,
    /// The stripe that the eye stands over.
    under_eye: Fixed,
    ball: Pose,
}

/// One row of the floor or of the ceiling.
#[derive(Clone, Copy)]
struct FloorRow {
    /// Half the number of the stripe under each pixel, as a 32-bit fraction, so that the sign is its parity.
    stripes: Ramp,
    /// The number of the square that it crosses, which grows with distance.
    square: i32,
    /// From 1 at the horizon to 0 where the air is clear.
    haze: Fixed,
}

impl FloorRow {
    /// Paints the even stripes in one ink and the odd ones in another.
    fn paint(self, inks: [u8; 2], row: &mut [u8]) {
        dispatch!(simd::level(), simd => self.paint_vectors(simd, inks, row));
    }

    #[inline(always)]
    fn paint_vectors<S: Simd>(self, simd: S, [even, odd]: [u8; 2], row: &mut [u8]) {
        for x in simd::starts(row.len(), S::u8s::LEN) {
            let is_odd = self.stripes.after(x).bytes(simd, 0).simd_lt(0);
            simd::store(is_odd.select(S::u8s::splat(simd, odd), S::u8s::splat(simd, even)), row, x);
        }
    }

    /// Whether the stripes' colors have changed places here.
    fn is_swapped(self) -> bool {
        self.square & 1 == 1
    }
}

impl Window {
    fn new(model: Model, settings: &Settings, trick: Trick) -> Self {
        let [width, height] = model.size().to_array().map(|length| length as i32);
        let pixel_width = model.pixel_aspect() / height;
        let x = Fixed::int(width) / 2 + (settings.x - settings.screen) / pixel_width;
        let [ground, radius, jump] = [GROUND, RADIUS * settings.size, settings.jump].map(|length| length * height);
        Self {
            settings: Settings {
                squares: if trick == Trick::On { settings.squares } else { Fixed::ZERO },
                ..*settings
            },
            width: width as usize,
            height: height as usize,
            pixel_width,
            horizon: (HORIZON * height).round() as usize,
            ceiling: (settings.ceiling * (VANISHING_POINT * 2 - HORIZON) * height).round() as usize,
            // On the ball's own row, the floor stays where it is in the wall as the eye moves.
            under_eye: settings.eye / ((GROUND - VANISHING_POINT) * STRIPE_WIDTH) + settings.sway.modulo(Fixed::int(2)),
            ball: Pose { roll: settings.roll, ..Pose::jumping(model, x, ground, radius, jump) },
        }
    }

    /// From the eye to the middle of a column.
    fn aside(&self, x: usize) -> Fixed {
        let from_middle = Fixed::int(2 * x as i32 + 1 - self.width as i32) / 2;
        self.settings.screen - self.settings.eye + from_middle * self.pixel_width
    }

    /// The color of a row of sky, as a place from 0 at the top of its gradient to 1 at the horizon.
    fn sky(&self, y: usize) -> Fixed {
        let down = Fixed::int(y as i32 + 1) / self.horizon as i32;
        // Between floor and ceiling, all the sky that is left is near a horizon.
        let least = if self.ceiling > 0 { Fixed::ratio(3, 4) } else { Fixed::ZERO };
        ((down * (down + Fixed::ONE) / 2).max(least) + down * self.settings.glow / 2).clamp_unit()
    }

    /// The same for a peak's shaded slope and its lit one, which borrow the sky's upper colors and pale toward their feet.
    fn slopes(&self, y: usize) -> [Fixed; 2] {
        /// The place of the shaded slope's foot, and how much further the lit one is.
        const PALEST: Fixed = Fixed::ratio(1, 4);
        let shaded = (PALEST - Fixed::ratio(2 * (self.horizon - y) as i64, self.height as i64)).clamp_unit();
        [shaded, shaded + PALEST]
    }

    /// The floor or the ceiling on row `y`, unless that is sky.
    fn floor(&self, y: usize) -> Option<FloorRow> {
        if (self.ceiling..self.horizon).contains(&y) {
            return None;
        }
        let edge = |y: usize| Fixed::int(y as i32) / self.height as i32;
        let down = if y < self.ceiling { VANISHING_POINT * 2 - edge(y + 1) } else { edge(y) };
        let nearness = down - VANISHING_POINT;
        let stripe_width = nearness * STRIPE_WIDTH;
        let is_swapping = edge(y) < HORIZON.lerp(Fixed::ONE, self.settings.squares);
        let square = if is_swapping { (SQUARE_DEPTH / nearness + self.settings.travel).floor() } else { 0 };
        Some(FloorRow {
            stripes: Ramp {
                start: (self.aside(0) / stripe_width + self.under_eye + TIE_BREAK).narrow(31) as i32,
                step: (self.pixel_width / stripe_width).narrow(31) as i32,
            },
            square,
            haze: (Fixed::ONE - (down - HORIZON) / HAZE_HEIGHT).clamp_unit(),
        })
    }

    /// The columns of a row that lie in the ball's shadow, which shrinks as the ball rises.
    fn shadow(&self, y: usize) -> Range<usize> {
        let share = Fixed::ONE - self.settings.jump.clamp_unit();
        let half_height = RADIUS * self.settings.size * share * self.height as i32 / SHADOW_FLATNESS;
        let down = (Fixed::int(y as i32) - GROUND * self.height as i32) / half_height.max(Fixed::ONE);
        let reach = self.ball.half_width * share * (Fixed::ONE - down * down).sqrt();
        pixels_within(self.ball.shadow_x(), reach, self.width)
    }
}
