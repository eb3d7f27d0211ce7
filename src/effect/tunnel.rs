//! Corda's two-layer tunnel, on the TIC-80.
//!
//! There is no 3D here. A pixel's angle about a center says which sector of a tube it sees, and one over its distance
//! from that center says how deep. Adding time to each turns the tube and flies down it. The whole intro had to fit
//! in 256 bytes, so the texture is one AND of those two numbers, and the second layer is the same tube again with its
//! depth added to its angle, which winds it into a spiral with gaps to look through:
//!
//! ```text
//! sector = angle * 5.12 - spin
//! wall   = (sector & (6/r + depth) & 3) * r * glow                     colors 0 to 11
//! arm    = sector + 3/r + depth
//! top    = 15 - (sector & arm & 3)                                     colors 12 to 15
//! pixel  = top if arm mod 8 > 4 and (3/r + depth) mod spacing < 1/r, else wall
//! ```
//!
//! The loop steps 1.7 pixels at a time, and the pixels that it misses hatch the picture. The TIC-80 does all this in
//! doubles. We do it in 16-bit integers, sixteen at a time, so a few pixels on the edges of tiles differ.

mod layers;
mod polar;
mod samples;
pub(super) mod title;

use fearless_simd::dispatch;

use self::layers::Layers;
use self::polar::AngleUnit;
use self::samples::{Grid, X_UNIT, Y_UNIT};
use super::crossfade::Crossfade;
use super::{Effect, Lesson, Trick};
use crate::machine::Tic80;
use crate::math::{Angle, Fixed, Time, simd};
use crate::palette::Tic80Color;

/// The wall's ramp ends here, and the top layer's runs from the next color down into the dark.
const BRIGHTEST_WALL: i16 = 11;
const WHITE: u8 = 12;
/// A mouth that no pixel is outside of.
const WIDE_OPEN: Fixed = Fixed::int(400);
const TITLE_ROW: usize = 64;
const TITLE_MIDDLE: usize = 119;

/// How to build a [`Tunnel`]. The default is the listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The text in the middle of the screen.
    pub title: String,
    /// Makes a turn exactly 32 sectors. The listing's 32.17 leave a seam above the center.
    pub seamless: bool,
    /// The wall's 12 colors from dark to bright, then the top layer's 4 from bright to dark. If none, the TIC-80's.
    pub palettes: Vec<Vec<Tic80Color>>,
}

impl Default for Options {
    fn default() -> Self {
        Self { title: title::CORDA.into(), seamless: false, palettes: Vec::new() }
    }
}

crate::settings! {
    /// What a show can turn on a [`Tunnel`].
    pub struct Settings {
        /// How far the tunnel has turned, in sectors: 32 to a turn.
        spin: [..],
        /// How far we have flown, in rings of tiles.
        depth: [..],
        /// The center, in pixels right of the middle of the screen.
        center_x: [-160..=160],
        /// The center, in pixels below the middle of the screen.
        center_y: [-160..=160],
        /// The wall's brightness.
        glow: [0..=16],
        /// What is added to every tile before the glow, so that none is black.
        ambient: [0..=8],
        /// The step in brightness from tile to tile.
        contrast: [0..=2],
        /// The wall's pattern, from the sparse AND at 0 to an even XOR at 1.
        weave: [0..=1],
        /// How much each tile darkens toward its far edge.
        relief: [0..=1],
        /// Rounds the top layer's arms with light, fades them with distance, and gives them a shadow.
        sheen: [0..=1],
        /// Dithers the steps of both ramps.
        dither: [0..=1],
        /// How much of the top layer is there. It grows from the center; 1 is the listing's.
        swirl: [0..=8],
        /// The depth from one hoop of the top layer to the next.
        spacing: [2..=16],
        /// The radius in pixels of a bright ring, outside which all is dark.
        mouth: [0..=400],
        /// Fills the pixels that the step of 1.7 skips.
        solid: [0..=1],
        /// The title's brightness. At 2 it takes the wall's brightest color.
        title: [0..=2],
        /// The place in the list of palettes, from 0. Fractions fade to the next.
        palette: [..],
        /// Black at 0, white at 2.
        light: [0..=2],
    }
}

/// The tunnel.
#[derive(Clone, Debug)]
pub struct Tunnel {
    grid: Grid,
    sectors: AngleUnit,
    palettes: Crossfade<Tic80Color>,
    title: Vec<(usize, usize)>,
}

impl Tunnel {
    /// Lays out the samples and the title.
    pub fn new(options: Options) -> Self {
        let per_radian = if options.seamless { Fixed::ratio(16 * 113, 355) } else { Fixed::ratio(512, 100) };
        // Five columns to a letter, like the TIC-80's own, and spaced out if there is room.
        let pitch = (Tic80::WIDTH / options.title.chars().count().max(1)).clamp(6, 10);
        let letters = title::lettering(&options.title, pitch, &[0, 0, 1, 2, 2]);
        let width = letters.iter().map(|&(x, _)| x + 1).max().unwrap_or(0);
        let left = TITLE_MIDDLE.saturating_sub(width.div_ceil(2));
        Self {
            grid: Grid::new(),
            sectors: AngleUnit::per_radian(per_radian),
            palettes: Crossfade::new(&options.palettes, Tic80::SWEETIE_16.map(Tic80Color::new)),
            title: letters.into_iter().map(|(x, y)| (left + x, TITLE_ROW + y)).collect(),
        }
    }
}

impl Effect for Tunnel {
    type Machine = Tic80;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Two-layer tunnel",
        trick: "Nothing here is 3D. A pixel's angle around the center picks a sector, and one over its distance picks \
                a ring. ANDing the two numbers tiles the wall, and adding time to them flies us down it. The top \
                layer adds ring to sector, which winds it into a spiral, and leaves gaps to see the wall through.",
        credit: title::CREDIT,
        without: "the wall alone",
    };

    fn settings_at(&self, time: Time) -> Settings {
        let t = time / Time::from_millis(499);
        let wave = |slowness| Angle::from_radians(t / slowness).sin();
        let chapter = t.floor() >> 3;
        // The title fades in four steps, twice in every second run of four chapters.
        let title = (-(t / 4).modulo(Fixed::int(4))).floor() + 4;
        let (width, height) = (Tic80::WIDTH as i32, Tic80::HEIGHT as i32);
        Settings {
            spin: t,
            depth: t,
            center_x: (Fixed::ONE - wave(5)) * X_UNIT as i32 - Fixed::int(width / 2),
            center_y: (Fixed::HALF - wave(7)) * Y_UNIT as i32 / width - Fixed::int(height / 2),
            glow: Fixed::ONE / (Fixed::int(4) - wave(29) * 3),
            contrast: Fixed::ONE,
            swirl: Fixed::int((chapter > 8).into()),
            spacing: Fixed::int(5) - wave(17) * 2,
            mouth: WIDE_OPEN,
            title: if chapter & 4 == 0 { Fixed::ZERO } else { Fixed::int(title) / 3 },
            light: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, tic: &mut Tic80) {
        let swirl = if trick == Trick::On { settings.swirl } else { Fixed::ZERO };
        let layers = Layers::new(&Settings { swirl, ..*settings }, self.sectors);
        let solidity = (settings.solid * 64).round() as u8;
        let mut pixels = [0; Tic80::PIXELS];
        dispatch!(simd::level(), simd => {
            layers.paint(simd, if solidity == 0 { &self.grid.stepped } else { &self.grid.solid }, &mut pixels);
            if solidity == 0 { self.grid.spread(simd, &mut pixels) } else { self.grid.thin(solidity, &mut pixels) }
        });
        tic.blit(&pixels);
        tic.label_top_layer(u16::MAX << WHITE);
        tic.set_palette(self.palettes.at(settings.palette, Tic80Color::mix).map(|color| color.lit(settings.light)));

        let brightness = (settings.title * 3).round().min(4) as u8;
        if brightness > 0 {
            self.title.iter().for_each(|&(x, y)| tic.pix(x, y, 15 - brightness));
        }
    }
}
