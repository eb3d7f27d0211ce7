//! The world in one palette for the whole screen, on the Atari ST, the TIC-80 and the PICO-8.
//!
//! **The trick.** No color changes on the way down, so the processor paints each row of stripes with its two
//! colors in the right order. Ordered dithering stretches five colors over the sky.
//!
//! **The limit.** There are 16 colors, and the ball takes eight.

use std::ops::Range;

use super::skyline::{Pattern, Skyline};
use super::{CREDIT, FloorRow, Settings, Window};
use crate::effect::ball::{DITHER_LEVELS, SHADES, calmed};
use crate::effect::{Effect, Lesson, Trick};
use crate::machine::{AtariSt, Machine, Pico8, Tic80};
use crate::math::{Fixed, Time, bayer};
use crate::palette::{Palettes, Pico8Color, StColor, Tic80Color};

/// The palette starts with the sky, from the top down to this color at the horizon.
const HORIZON_INK: u8 = 4;
/// Then comes the floor: the shadow on a dark square, a dark square and a light one.
const DARK_SQUARE: u8 = 6;
/// The rest is the ball.
const FIRST_BALL_INK: u8 = 16 - 2 * SHADES;

/// A machine whose screen is 16 colors, a pixel at a time.
pub trait Paintable: Machine {
    /// Its type of color.
    type Color: Copy + Send + Sync + 'static;

    /// Takes a palette, and a picture that `paint(y, row)` gives row by row.
    fn show(&mut self, palette: [Self::Color; 16], paint: impl FnMut(usize, &mut [u8]));
}

impl Paintable for AtariSt {
    type Color = StColor;

    fn show(&mut self, palette: [StColor; 16], mut paint: impl FnMut(usize, &mut [u8])) {
        self.palette = palette;
        let mut row = [0; Self::WIDTH];
        for y in 0..Self::HEIGHT {
            paint(y, &mut row);
            self.set_row(y, &row);
        }
    }
}

impl Paintable for Tic80 {
    type Color = Tic80Color;

    fn show(&mut self, palette: [Tic80Color; 16], mut paint: impl FnMut(usize, &mut [u8])) {
        self.set_palette(palette);
        let mut row = [0; Self::WIDTH];
        for y in 0..Self::HEIGHT {
            paint(y, &mut row);
            self.set_row(y, &row);
        }
    }
}

impl Paintable for Pico8 {
    type Color = Pico8Color;

    fn show(&mut self, palette: [Pico8Color; 16], mut paint: impl FnMut(usize, &mut [u8])) {
        self.set_screen_palette(palette);
        let mut row = [0; Self::SIZE];
        for y in 0..Self::SIZE {
            paint(y, &mut row);
            for first in [0, 1] {
                self.pset_alternate(first, y, &std::array::from_fn(|pair| row[2 * pair + first]));
            }
        }
    }
}

/// The effect.
pub struct PaintedWorld<M: Paintable> {
    palettes: Palettes<M::Color>,
}

impl<M: Paintable> PaintedWorld<M> {
    /// Each palette has five colors of sky from the top down, three of floor from shadow to light, and four reds and
    /// four whites from dark to light. A shorter one repeats.
    pub fn new(palettes: Palettes<M::Color>) -> Self {
        Self { palettes }
    }
}

impl<M: Paintable + 'static> Effect for PaintedWorld<M> {
    type Machine = M;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "A window on one world",
        trick: "This screen knows where it hangs in a wall of screens, and draws its share of one floor and one ball. \
                It keeps one palette for the whole frame, so each row of stripes is painted the right way around. \
                Dithering stretches five colors over the sky.",
        credit: CREDIT,
        without: "stripes that are never swapped",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings::at(time)
    }

    fn draw(&self, settings: &Settings, trick: Trick, machine: &mut M) {
        let window = Window::new(M::MODEL, settings, trick);
        let skyline = Skyline::new(&window);
        let (colors, ball) = (self.palettes.cyclic(settings.palette), window.ball.painter());
        machine.show(std::array::from_fn(|ink| colors[ink % colors.len()]), |y, row| {
            match window.floor(y) {
                Some(floor) => paint_floor(floor, window.shadow(y), row),
                None => paint_sky(&window, &skyline, y, row),
            }
            ball.ink(y, row, |point, threshold| FIRST_BALL_INK + point.ink(threshold));
        });
    }
}

/// Eight pixels of the sky's gradient, at a `place` from 0 at its top to 1 at the horizon. Only the middle half
/// of each step is dithered, since a screen full of dots would look dirty.
fn dithered_sky(place: Fixed, y: usize) -> Pattern {
    let level = (place * i32::from(HORIZON_INK) * i32::from(DITHER_LEVELS)).floor() as u16;
    std::array::from_fn(|x| ((level + calmed(bayer(x, y).into()) as u16) / DITHER_LEVELS) as u8)
}

fn paint_sky(window: &Window, skyline: &Skyline, y: usize, row: &mut [u8]) {
    let sky = dithered_sky(window.sky(y), y);
    let slopes = if y < skyline.summit { [sky; 2] } else { window.slopes(y).map(|place| dithered_sky(place, y)) };
    skyline.paint(y, sky, slopes, row);
}

/// Toward the horizon, the squares take the sky's palest colors.
fn paint_floor(floor: FloorRow, shadow: Range<usize>, row: &mut [u8]) {
    const LIGHT_SQUARE: u8 = DARK_SQUARE + 1;
    const THROUGH_HAZE: [[u8; 2]; 5] = [
        [DARK_SQUARE, LIGHT_SQUARE],
        [DARK_SQUARE, LIGHT_SQUARE],
        [HORIZON_INK - 3, LIGHT_SQUARE],
        [HORIZON_INK - 2, HORIZON_INK - 1],
        [HORIZON_INK - 1, HORIZON_INK],
    ];
    let [dark, light] = THROUGH_HAZE[(floor.haze * (THROUGH_HAZE.len() as i32 - 1)).round() as usize];
    floor.paint(if floor.is_swapped() { [light, dark] } else { [dark, light] }, row);
    // The shadow never reaches the haze.
    row[shadow].iter_mut().for_each(|pixel| *pixel -= 1);
}
