//! Corda's tunnel again, as its authors ported it to the PICO-8.
//!
//! The idea is that of [`tunnel`](super::tunnel): angle and 1/distance, ANDed, in two layers. But this console is too
//! slow to work out every pixel, so a frame draws only the even rows, and in those either the even or the odd
//! columns. The screen is never cleared, so the other columns still show an earlier frame, which blurs the motion.
//!
//! We keep nothing between frames, and so draw that earlier one again. All of it is in the console's own 16.16
//! numbers, which makes every pixel the console's: even the corner where the sum of two squares overflows.

mod number;

use fearless_simd::dispatch;

use self::number::{Column, Number};
use super::crossfade::Crossfade;
use super::tunnel::title;
use super::{Effect, Lesson, Trick};
use crate::machine::Pico8;
use crate::math::{Fixed, Time, bayer, simd};
use crate::palette::{Pico8Color, Tic80Color};

const MIDDLE: i32 = Pico8::SIZE as i32 / 2;
/// The wall is drawn in the colors below this, and the top layer in the four from it.
const TOP_COLORS: u8 = 4;
/// A tiled wall is drawn in the eight colors from this one.
const TILE_COLORS: i32 = 8;
const TITLE_CORNER: (usize, usize) = (4, 66);

/// How to build a [`TunnelPico8`]. The default is the listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The text at the left edge.
    pub title: String,
    /// Runs at 60 frames a second, as a cartridge may, instead of 30.
    pub sixty: bool,
    /// Gives the wall clean, dithered tiles in eight colors, and the top layer a fourth color in place of black.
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
        /// The listing's time in seconds, which turns the spiral and winds it up.
        clock: [0..=10_000_000],
        /// How tightly the spiral is wound, as a multiple of the listing's.
        twist: [0..=4],
        /// Pulls the center off its own path, to the place below.
        steer: [0..=1],
        /// Where it is steered, in pixels right of the middle of the screen.
        center_x: [-64..=64],
        /// Where it is steered, in pixels below the middle of the screen.
        center_y: [-64..=64],
        /// The wall's brightness. At the listing's 1 it is black within 66 pixels of the center.
        glow: [0..=16],
        /// What is added to every tile before the glow, so that none is black.
        ambient: [0..=8],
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
    /// Lays out the title.
    pub fn new(options: Options) -> Self {
        Self {
            rate: if options.sixty { 60 } else { 30 },
            tiled: options.tiled,
            palettes: Crossfade::new(&options.palettes, std::array::from_fn(|entry| Pico8Color::new(entry as u8))),
            title: title::lettering(&options.title, 4, &[0, 1, 2]),
        }
    }

    /// What `time()` returns in that frame.
    fn time_of(&self, frame: i64) -> Number {
        Number::below(Fixed::ratio(frame, self.rate.into()))
    }

    /// One run of the listing's loops: every second column from `first_column`.
    fn draw_pass(&self, t: Number, first_column: usize, settings: &Settings, trick: Trick, pico: &mut Pico8) {
        let int = Number::int;
        let steered = |own: Number, center: Fixed| Number::below(own.to_fixed().lerp(-center, settings.steer));
        let left = steered((t / 49).sin() * int(72), settings.center_x) - int(MIDDLE);
        let top = steered((t / 47).sin() * int(64), settings.center_y) - int(MIDDLE);
        let perspective = t * int(9) * Number::below(settings.twist);
        let (glow, ambient) = (Number::below(settings.glow), Number::below(settings.ambient));
        let columns = each(|n| Column::new(left + int((first_column + 2 * n) as i32)));
        let squares = each(|n| columns[n].x * columns[n].x);
        let solid_reach = (settings.solid * MIDDLE).round();

        for row in (0..Pico8::SIZE).filter(|&row| row % 2 == 0 || (row as i32 - MIDDLE).abs() < solid_reach) {
            let y = top + int(row as i32);
            // A step at a time over the row, so that most steps run in vectors.
            let sectors = each(|n| columns[n].atan2(y) * int(32) - t);
            let radii = Number::roots(each(|n| squares[n] + y * y));
            let depths = each(|n| perspective / radii[n] + t * int(2));
            let glows = each(|n| radii[n] * glow);
            let walls = if self.tiled {
                each(|n| {
                    let tile = int((sectors[n].floor() ^ (depths[n] + depths[n]).floor()) & 3);
                    let threshold = int(bayer(first_column + 2 * n, row).into()) / 64;
                    TILE_COLORS + ((tile + ambient) * glows[n] / 199 + threshold).floor().clamp(0, 7)
                })
            } else {
                each(|n| (((sectors[n] & depths[n]) % int(3) + ambient) * glows[n] / 199).floor().clamp(0, 3))
            };
            let colors = each(|n| {
                let (arm, wall) = (sectors[n] + depths[n], walls[n]);
                let top = i32::from(TOP_COLORS) + ((sectors[n] & arm).floor() & 3);
                let is_top = (trick == Trick::On) & (radii[n] > int(6)) & (arm % int(8) > int(4));
                (if is_top { top } else { wall }) as u8
            });
            pico.pset_alternate(first_column, row, &colors);
        }
    }
}

/// A value for each pixel that a pass draws in a row.
#[inline(always)]
fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; Pico8::SIZE / 2] {
    dispatch!(simd::level(), _ => {
        let mut values = [T::default(); _];
        values.iter_mut().enumerate().for_each(|(n, slot)| *slot = value(n));
        values
    })
}

/// Whether the frame at time `t` draws the even or the odd columns.
fn first_column(t: Number) -> usize {
    (t * Number::int(9)).floor() as usize & 1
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

    fn settings_at(&self, time: Time) -> Settings {
        let frame = time.frame(self.rate).max(0);
        let t = self.time_of(frame);
        let title = if t > Number::int(15) { 1 + (t % Number::int(3)).floor() } else { 0 };
        Settings {
            clock: Fixed::ratio(frame, self.rate.into()),
            twist: Fixed::ONE,
            glow: Fixed::ONE,
            smear: Fixed::ONE,
            title: Fixed::int(title) / 3,
            light: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, pico: &mut Pico8) {
        if !self.tiled {
            pico.pal(TOP_COLORS, 0);
            pico.pal(2, 13);
        }
        pico.label_top_layer(0b1111 << TOP_COLORS);
        let colors = self.palettes.at(settings.palette, |from, to, amount| blend(from, to, amount, settings.light));
        pico.set_screen_palette(colors);

        // A clock that was rounded down to just short of a frame means that frame.
        let frame = (settings.clock * self.rate as i32 + Fixed::ratio(1, 1000)).floor();
        let now = self.time_of(frame.into());
        let other_columns = 1 - first_column(now);
        let earlier =
            (0..frame).rev().map(|frame| self.time_of(frame.into())).find(|&t| first_column(t) == other_columns);
        if let Some(then) = if settings.smear < Fixed::HALF { Some(now) } else { earlier } {
            self.draw_pass(then, other_columns, settings, trick, pico);
        }
        self.draw_pass(now, first_column(now), settings, trick, pico);

        if let Some(shade) = ((settings.title * 3).round() as u8).checked_sub(1) {
            let (left, top) = TITLE_CORNER;
            self.title.iter().for_each(|&(x, y)| pico.pset(left + x, top + y, TOP_COLORS + shade));
        }
    }
}
