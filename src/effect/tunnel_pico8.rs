//! Corda's tunnel again, as its authors ported it to the PICO-8.
//!
//! They published the Lua source of this port too, and here the name Corda means the port.
//!
//! **The trick** is that of [`tunnel`](super::tunnel): angle and 1/distance, ANDed, in two layers. With `t` in seconds
//! and `r` in pixels:
//!
//! ```text
//! sector = angle in turns * 32 - t
//! depth  = 9 * t / r + 2 * t                       the first t winds the spiral ever tighter
//! wall   = (sector & depth) mod 3 * r / 199        colors 0 to 3
//! top    = 4 + (sector & (sector + depth)) mod 4   colors 4 to 7
//! pixel  = top if r > 6 and (sector + depth) mod 8 > 4, else wall
//! ```
//!
//! **The limit.** This console is too slow to work out every pixel, so a frame draws only the even rows, and in those
//! either the even or the odd columns. The screen is never cleared, so the other columns still show an earlier frame,
//! which blurs the motion.
//!
//! We keep nothing between frames, and so draw that earlier one again. All of it is in the console's own 16.16
//! numbers, which makes every pixel the console's: even the corner where the sum of two squares overflows.

mod number;
mod pass;

use self::number::Number;
use self::pass::{Pass, TOP_COLORS, TOP_SHADES, first_column};
use super::crossfade::Crossfade;
use super::tunnel::title;
use super::{Effect, Insight, Lesson, Trick};
use crate::machine::Pico8;
use crate::math::{Fixed, Time};
use crate::palette::{Pico8Color, Tic80Color};

/// Corda's two `pal` calls, each a color and what it is stored as: the top layer's darkest becomes black, and the
/// wall's maroon a gray violet.
const SWAPS: [(u8, u8); 2] = [(TOP_COLORS, 0), (2, 13)];
const TITLE_CORNER: (usize, usize) = (4, 66);
const TITLE_PITCH: usize = 4;
/// The title appears after this many seconds, and then takes so many of the top layer's colors in turn, a second each.
const TITLE_DELAY: Number = Number::int(15);
const TITLE_SHADES: i32 = 3;
/// A clock that was rounded down to within this much of a frame means that frame.
const ROUNDING: Fixed = Fixed::ratio(1, 1000);

/// How to build a [`TunnelPico8`]. The default is as in Corda.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The text at the left edge.
    pub title: String,
    /// Runs at 60 frames a second, as a cartridge may, instead of 30.
    pub sixty: bool,
    /// Gives the wall clean tiles in eight colors, and the top layer a fourth color in place of black.
    pub tiled: bool,
    /// Screen palettes. From dark to bright, the wall is entries 0, 1, 13 and 3, and the top layer 0, 5, 6 and 7. When
    /// tiled, the wall is 8 to 15 and the top layer 4 to 7.
    pub palettes: Vec<Vec<Pico8Color>>,
}

impl Default for Options {
    fn default() -> Self {
        Self { title: title::CORDA.into(), sixty: false, tiled: false, palettes: Vec::new() }
    }
}

crate::settings! {
    /// What a show can turn on a [`TunnelPico8`].
    pub struct Settings {
        /// Corda's time in seconds, which turns the spiral and winds it up.
        clock: [0..=10_000_000],
        /// How tightly the spiral is wound, as a multiple of Corda's.
        twist: [0..=4],
        /// Pulls the center off its own path, to the place below.
        steer: [0..=1],
        /// Where it is steered, in pixels right of the middle of the screen.
        center_x: [-64..=64],
        /// Where it is steered, in pixels below the middle of the screen.
        center_y: [-64..=64],
        /// The wall's brightness. At Corda's 1 it is black within 66 pixels of the center.
        glow: [0..=16],
        /// What is added to every tile before the glow, so that none is black.
        ambient: [0..=8],
        /// Dithers the steps of a tiled wall's ramp.
        dither: [0..=1],
        /// Draws the odd rows too, from the middle outward.
        solid: [0..=1],
        /// At 1 half the columns show an earlier frame; at 0 all are fresh.
        smear: [0..=1],
        /// The title, in three steps: none, then in the top layer's colors from black up.
        title: [0..=1],
        /// The place in the list of palettes, from 0. Fractions fade to the next.
        palette: [..],
        /// Black at 0, white at 2.
        light: [0..=2],
    }
}

/// The PICO-8's tunnel.
#[derive(Clone, Debug)]
pub struct TunnelPico8 {
    rate: u32,
    tiled: bool,
    palettes: Crossfade<Pico8Color>,
    title: Vec<(usize, usize)>,
}

impl TunnelPico8 {
    /// The letters of a title that fit between its corner and the right edge.
    pub const MOST_TITLE_LETTERS: usize = (Pico8::SIZE - TITLE_CORNER.0) / TITLE_PITCH;

    /// Lays out the title.
    pub fn new(options: Options) -> Self {
        Self {
            rate: if options.sixty { 60 } else { 30 },
            tiled: options.tiled,
            palettes: Crossfade::new(&options.palettes, std::array::from_fn(|entry| Pico8Color::new(entry as u8))),
            title: title::lettering(&options.title, TITLE_PITCH, &title::NARROW),
        }
    }

    /// What `time()` returns in that frame.
    fn time_of(&self, frame: i64) -> Number {
        Number::below(Fixed::ratio(frame, self.rate.into()))
    }
}

/// The fixed color nearest to a mix of two, at that light.
fn blend(from: Pico8Color, to: Pico8Color, amount: Fixed, light: Fixed) -> Pico8Color {
    let [from, to] = [from, to].map(|color| Tic80Color::nearest(color.rgb()));
    let wanted = from.mix(to, amount).lit(light).rgb();
    (0..16).map(Pico8Color::new).min_by_key(|color| color.rgb().distance(wanted)).unwrap_or_default()
}

impl Effect for TunnelPico8 {
    type Machine = Pico8;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "A quarter at a time",
        trick: "This is the same tunnel, on a console too slow to work out every pixel. A frame draws only the even \
                rows, and only half of their columns. The screen is never cleared, so the other half still shows an \
                earlier frame, which blurs the motion. The twist is multiplied by time: the spiral winds up forever.",
        credit: title::CREDIT,
        without: "the wall alone",
    };

    /// The wall only shows far from the center, which has swung aside by now.
    const TELLING_TIME: Time = Time::from_seconds(4);

    fn settings_at(&self, time: Time) -> Settings {
        let frame = time.frame(self.rate).max(0);
        let t = self.time_of(frame);
        let title = if t > TITLE_DELAY { 1 + (t % Number::int(TITLE_SHADES)).floor() } else { 0 };
        Settings {
            clock: Fixed::ratio(frame, self.rate.into()),
            twist: Fixed::ONE,
            glow: Fixed::ONE,
            dither: Fixed::ONE,
            smear: Fixed::ONE,
            title: Fixed::int(title) / TITLE_SHADES,
            light: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn insight(&self, _: &Settings, _: Trick) -> Insight {
        Insight { top_layer: ((1 << TOP_SHADES) - 1) << TOP_COLORS, ..Insight::default() }
    }

    fn draw(&self, settings: &Settings, trick: Trick, pico: &mut Pico8) {
        if !self.tiled {
            SWAPS.into_iter().for_each(|(color, index)| pico.pal(color, index));
        }
        let colors = self.palettes.at(settings.palette, |from, to, amount| blend(from, to, amount, settings.light));
        pico.set_screen_palette(colors);

        let frame = (settings.clock * self.rate as i32 + ROUNDING).floor();
        let now = self.time_of(frame.into());
        let other_columns = 1 - first_column(now);
        let earlier =
            (0..frame).rev().map(|frame| self.time_of(frame.into())).find(|&t| first_column(t) == other_columns);
        let pass = Pass { settings, tiled: self.tiled, trick };
        if let Some(then) = if settings.smear < Fixed::HALF { Some(now) } else { earlier } {
            pass.draw(then, other_columns, pico);
        }
        pass.draw(now, first_column(now), pico);

        if let Some(shade) = ((settings.title * TITLE_SHADES).round() as u8).checked_sub(1) {
            let (left, top) = TITLE_CORNER;
            self.title.iter().for_each(|&(x, y)| pico.pset(left + x, top + y, TOP_COLORS + shade));
        }
    }
}
