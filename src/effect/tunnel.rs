//! Corda's two-layer tunnel, on the TIC-80.
//!
//! Corda (2022) is a 256-byte intro by Marquee Design. These files follow the Lua source that its authors published.
//!
//! **The trick.** There is no 3D here. A pixel's angle about a center says which sector of a tube it sees, and one over
//! its distance `r` from that center says how deep. Adding time to each turns the tube and flies down it.
//!
//! **The limit.** In 256 bytes there is no room for a texture, so it is one AND of those two numbers. The second layer
//! is the same tube again with its depth added to its angle, which winds it into a spiral with gaps to look through:
//!
//! ```text
//! x, y   = pixels right of and below the center / 99
//! r      = hypot(x, y)
//! sector = atan2(x, y) * 5.12 - spin                       the angle is in radians, so a turn has about 32
//! ring   = 6 / r + depth
//! wall   = (floor(sector) & floor(ring) & 3) * r * glow    rounded down: colors 0 to 11
//! hoop   = 3 / r + depth
//! arm    = sector + hoop
//! top    = 15 - (floor(sector) & floor(arm) & 3)           colors 12 to 15
//! pixel  = top if arm mod 8 > 4 and hoop mod spacing < swirl / r, else wall
//! ```
//!
//! The loop steps 1.7 pixels at a time, and the pixels that it misses hatch the picture. The TIC-80 does all this in
//! doubles. We do it in 16-bit integers, a vector at a time, so a few pixels on the edges of tiles differ.
//!
//! The formula is in `layers`, the way that Corda moves it in `motion`, and what a show can add in `finish`. The
//! X-ray's steps are in `lesson`, and its numbers for one pixel in `reading` and `formula`.

pub(super) mod finish;
mod formula;
pub(super) mod layers;
pub(super) mod lesson;
mod motion;
pub(super) mod polar;
pub(super) mod reading;
pub(super) mod samples;
pub(super) mod title;

use fearless_simd::{Simd, dispatch};

use self::finish::{Finish, WIDE_OPEN};
use self::layers::{BRIGHTEST_WALL, Layers, Optics, PERSPECTIVE, Sight, Survey, TOP_LAYER};
use self::polar::AngleUnit;
use self::samples::{PADDED_ROW, SampleGrid, Samples, THRESHOLD, in_units, row_vectors};
use super::crossfade::Crossfade;
use super::{Dial, Effect, Extent, Formula, Insight, Lesson, Step, Trick};
use crate::machine::Tic80;
use crate::math::lanes::{Lanes, WHOLE};
use crate::math::{Fixed, Time, simd};
use crate::palette::Tic80Color;

/// Corda's sectors to a radian, which make 32.17 to a turn.
const SECTORS_PER_RADIAN: Fixed = Fixed::ratio(512, 100);
/// The sectors of a turn that closes without a seam.
pub(super) const SECTORS: i32 = 32;

/// The title's top row, and the column that it is centered on. Both put "corda" where Corda prints it, at (96, 64).
const TITLE_ROW: usize = 64;
const TITLE_MIDDLE: usize = 119;
/// Our letters have three columns. Doubling two makes them as wide as the TIC-80's own.
const TITLE_COLUMNS: [usize; 5] = [0, 0, 1, 2, 2];
/// Corda spaces its letters out to this many pixels each. We do if there is room.
const TITLE_PITCH: usize = 10;
/// Otherwise they close up, until one column is left between them.
const TIGHTEST_TITLE_PITCH: usize = TITLE_COLUMNS.len() + 1;
/// The title fades in up the top layer's ramp, and then to the wall's brightest color. A `title` of 1 is three steps.
const TITLE_FADE: [u8; 4] = [14, 13, 12, BRIGHTEST_WALL];
const TITLE_STEPS: i32 = 3;

/// How to build a [`Tunnel`]. The default is as in Corda.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The text in the middle of the screen.
    pub title: String,
    /// Makes a turn exactly 32 sectors. Corda's 32.17 leave a seam above the center.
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
        /// How much of the top layer is there. It grows from the center; 1 is Corda's.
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

impl Settings {
    /// Without the trick there is no top layer.
    fn with(self, trick: Trick) -> Self {
        Self { swirl: if trick == Trick::On { self.swirl } else { Fixed::ZERO }, ..self }
    }

    fn solidity(&self) -> u8 {
        (self.solid * i32::from(SampleGrid::SOLID)).round() as u8
    }

    fn title_color(&self) -> Option<u8> {
        ((self.title * TITLE_STEPS).round() as usize).min(TITLE_FADE.len()).checked_sub(1).map(|step| TITLE_FADE[step])
    }
}

/// The tunnel.
#[derive(Clone, Debug)]
pub struct Tunnel {
    grid: SampleGrid,
    sectors: AngleUnit,
    palettes: Crossfade<Tic80Color>,
    title: Vec<(usize, usize)>,
    /// Whether its hoops keep the spacing that a loop needs.
    is_looped: bool,
}

impl Tunnel {
    /// The letters of a title that fit across the screen.
    pub const MOST_TITLE_LETTERS: usize = Tic80::WIDTH / TIGHTEST_TITLE_PITCH;

    /// Lays out the samples and the title.
    pub fn new(options: Options) -> Self {
        let pitch = (Tic80::WIDTH / options.title.chars().count().max(1)).clamp(TIGHTEST_TITLE_PITCH, TITLE_PITCH);
        let letters = title::lettering(&options.title, pitch, &TITLE_COLUMNS);
        let width = letters.iter().map(|&(x, _)| x + 1).max().unwrap_or(0);
        let left = TITLE_MIDDLE.saturating_sub(width.div_ceil(2));
        Self {
            grid: SampleGrid::new(),
            sectors: if options.seamless {
                AngleUnit::per_turn(SECTORS)
            } else {
                AngleUnit::per_radian(SECTORS_PER_RADIAN)
            },
            palettes: Crossfade::new(&options.palettes, Tic80::SWEETIE_16.map(Tic80Color::new)),
            title: letters.into_iter().map(|(x, y)| (left + x, TITLE_ROW + y)).collect(),
            is_looped: false,
        }
    }

    /// Corda's settings at any time. Left alone, the effect follows them for 106 seconds and then repeats the
    /// last 100 of those, because Corda's hoops speed up until they strobe.
    #[cfg(test)]
    pub fn corda_at(time: Time) -> Settings {
        motion::corda(time)
    }

    /// Writes a color for each of `samples`.
    #[inline(always)]
    fn paint<S: Simd>(&self, simd: S, settings: &Settings, samples: &[Samples], pixels: &mut [u8]) {
        let optics = Optics::new(self.sectors, PERSPECTIVE, settings.spacing);
        let (layers, finish) = (Layers::new(settings), Finish::new(settings));
        let is_flat =
            [settings.relief, settings.sheen, settings.dither] == [Fixed::ZERO; 3] && settings.mouth == WIDE_OPEN;
        paint_rows(
            simd,
            settings,
            &optics,
            samples,
            pixels,
            #[inline(always)]
            |sight, thresholds| {
                let (wall, arm) = (layers.wall(sight), layers.arm(sight));
                if is_flat {
                    layers::color(wall, arm)
                } else {
                    finish.inside_mouth(sight.radius, finish.color(wall, arm, thresholds))
                }
            },
        );
    }
}

/// The loop over all `samples`. Each gets the `color` for what it sees and for its dither's threshold.
#[inline(always)]
fn paint_rows<S: Simd>(
    simd: S,
    settings: &Settings,
    optics: &Optics,
    samples: &[Samples],
    pixels: &mut [u8],
    color: impl Fn(Sight<S>, Lanes<S, THRESHOLD>) -> Lanes<S, WHOLE>,
) {
    let center = in_units(settings.center_x, settings.center_y);
    let mut survey = Survey::new(simd);
    let mut colors = [0; PADDED_ROW];
    for (samples, row) in samples.iter().zip(pixels.chunks_exact_mut(Tic80::WIDTH)) {
        for n in 0..row_vectors::<S>() {
            survey.points[n] = samples.around(simd, n, center);
        }
        for (n, &sight) in survey.run(optics).iter().enumerate() {
            color(sight, samples.thresholds(simd, n)).store_bytes(&mut colors, n);
        }
        row.copy_from_slice(&colors[..Tic80::WIDTH]);
    }
}

impl Effect for Tunnel {
    type Machine = Tic80;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Two-layer tunnel",
        trick: "Nothing here is 3D. A pixel's angle around the center picks a sector, and one over its distance a \
                ring. ANDing the two tiles the wall, and adding time flies us down it. The top layer adds its depth \
                to the sector, which winds it into a spiral with gaps.",
        credit: title::CREDIT,
        without: "the wall alone",
    };

    const STEERING: Option<[Dial; 2]> = Some(lesson::STEERING);

    /// The wall is at its brightest, the top layer is there, and the center is on the screen.
    const TELLING_TIME: Time = Time::from_seconds(109);

    fn settings_at(&self, time: Time) -> Settings {
        let settings = motion::repeating(time);
        if self.is_looped { Settings { spacing: motion::LOOP_SPACING, ..settings } } else { settings }
    }

    fn repeating(&self, _: Time) -> Option<Self> {
        Some(Self { is_looped: true, ..self.clone() })
    }

    fn insight(&self, _: &Settings, _: Trick) -> Insight {
        Insight { top_layer: TOP_LAYER, ..Insight::default() }
    }

    fn draw(&self, settings: &Settings, trick: Trick, tic: &mut Tic80) {
        let (settings, solidity) = (&settings.with(trick), settings.solidity());
        let mut pixels = [0; Tic80::PIXELS];
        dispatch!(simd::level(), simd => {
            self.paint(simd, settings, if solidity == 0 { &self.grid.stepped } else { &self.grid.solid }, &mut pixels);
            if solidity == 0 { self.grid.spread(simd, &mut pixels) } else { self.grid.thin(solidity, &mut pixels) }
        });
        tic.blit(&pixels);
        tic.set_palette(self.palettes.at(settings.palette, Tic80Color::mix).map(|color| color.lit(settings.light)));

        if let Some(color) = settings.title_color() {
            self.title.iter().for_each(|&(x, y)| tic.pix(x, y, color));
        }
    }

    fn steps(&self) -> &'static [Step] {
        &lesson::STEPS
    }

    fn step_settings(&self, _: usize, time: Time) -> Settings {
        lesson::settings(time)
    }

    fn draw_step(&self, step: usize, settings: &Settings, tic: &mut Tic80) {
        lesson::draw(step, settings, tic);
    }

    fn explain(&self, settings: &Settings, extent: Extent, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
        match extent {
            Extent::Whole(trick) => self.write_out(settings.with(trick), pixel, formula),
            Extent::Step(step) => lesson::explain(step, settings, pixel, formula),
        }
    }
}
