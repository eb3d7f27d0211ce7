//! A ball that rolls over an endless floor, on the Atari ST.
//!
//! Each pixel takes two divisions, and an 8 MHz 68000 needs five seconds for a screen of them. So nothing is drawn
//! while we watch. Both textures repeat after four cells, which makes the motion a short loop: its frames are worked
//! out once, into memory, and from then on only copied to the screen. They are taller than the screen, and starting
//! the copy on another row is a camera that costs nothing.
//!
//! The original is the winning 256-byte intro at 68K Inside 2026, whose author wrote up how it works. [`original`] has
//! its formulas. A show can add [`scenery`] and [`shading`].

pub(super) mod ladder;
mod lesson;
pub(super) mod original;
pub(super) mod row;
pub(super) mod scenery;
mod shading;

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i8x64, u8x64};

use self::original::HORIZON;
use self::row::{CELLS, Disc, Row};
use self::shading::Shading;
use super::ball::CELL;
use super::crossfade::Crossfade;
use super::{Effect, Excerpt, Extent, Formula, Insight, Lesson, Step, Trick};
use crate::machine::AtariSt;
use crate::machine::atari_st::{FrameBank, Group, PlanarRow};
use crate::math::{Fixed, Time, simd};
use crate::palette::StColor;

/// How many rows the camera can move either way.
const PAN: i32 = 20;
const FRAME_HEIGHT: usize = AtariSt::HEIGHT + 2 * PAN as usize;
/// The seconds in which it moves both ways and back, if it is left alone.
const PAN_SECONDS: i32 = 8;
/// The cells that roll by in a second then, however many frames the loop has.
const CELLS_PER_SECOND: u32 = 5;
/// The ball's registers: the first ramp, and the two that shading adds to it.
const BALL_REGISTERS: [usize; 6] = [0, 1, 2, 3, 12, 13];
/// The register of the ring that shading puts around the ball.
const OUTLINE_REGISTER: usize = 15;

/// Keys in bars land a hair short of whole numbers, and must not show what comes before.
pub(super) const KEY_SLACK: Fixed = Fixed::ratio(1, 1000);

/// How to build a [`Sphere`]. The default is as in the original.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// Frames in the loop, from 1 to [`Sphere::MAX_FRAMES`].
    pub frames: usize,
    /// Cells of one size, on a true sphere. The original's divisions make the middle ones twice as wide.
    pub even: bool,
    /// Widens the ball to make up for the ST's narrow pixels.
    pub round: bool,
    /// Adds light, shadow, haze and a dithered sky, using the four registers that the original leaves spare.
    pub shaded: bool,
    /// From dark to bright, 0-3 are the ball, 4-7 the sky and 8-11 the floor. With shading, 12 and 13 are the ball's
    /// highlights, 14 its shadow and 15 its outline. If none, the original's.
    pub palettes: Vec<Vec<StColor>>,
}

impl Default for Options {
    fn default() -> Self {
        Self { frames: 4, even: false, round: false, shaded: false, palettes: Vec::new() }
    }
}

crate::settings! {
    /// What a show can turn on a [`Sphere`].
    pub struct Settings {
        /// The frame on show. It wraps around the loop.
        frame: [..],
        /// How many rows the camera looks down, which moves the picture up.
        camera: [-20..=20],
        /// How much has been worked out, outward from one bright line on the horizon.
        precalc: [0..=1],
        /// The place in the list of palettes, from 0. Fractions fade to the next.
        palette: [..],
        /// Black at 0, white at 2.
        light: [0..=2],
        /// The same for the ball alone.
        ball_light: [0..=2],
        /// The same for sky and floor alone.
        scenery_light: [0..=2],
        /// The same for a shaded ball's outline alone.
        outline_light: [0..=2],
    }
}

/// The rolling ball.
#[derive(Clone, Debug)]
pub struct Sphere {
    /// The loop, which is the only bank.
    memory: Arc<[FrameBank]>,
    palettes: Crossfade<StColor>,
    /// Whether the loop comes from the formulas in [`original`] alone.
    is_original: bool,
}

impl Sphere {
    /// The most frames that fit in the machine's memory.
    pub const MAX_FRAMES: usize = AtariSt::BANK_BYTES / (FRAME_HEIGHT * size_of::<PlanarRow>());

    /// Precalculates the loop.
    pub fn new(options: Options) -> Self {
        Self::with_disc(&Disc::new(&options, original::on_ball), options)
    }

    fn with_disc(disc: &Disc, options: Options) -> Self {
        let mut bank = FrameBank::new(options.frames.clamp(1, Self::MAX_FRAMES), AtariSt::WIDTH, FRAME_HEIGHT);
        dispatch!(simd::level(), simd => precalculate(simd, &options, disc, &mut bank));
        Self {
            memory: [bank].into(),
            palettes: Crossfade::new(&options.palettes, original::palette()),
            is_original: Options { palettes: Vec::new(), ..options } == Options::default(),
        }
    }

    /// The frame on show, and its row that is at the top of the screen.
    fn excerpt(&self, settings: &Settings, trick: Trick) -> Excerpt {
        let frame = if trick == Trick::On { (settings.frame + KEY_SLACK).floor() } else { 0 };
        let frame = frame.rem_euclid(self.memory[0].frames() as i32) as usize;
        Excerpt { bank: 0, frame, top: (PAN + settings.camera.round()) as usize }
    }
}

/// Rolling only slides the textures under the pixels. So each row is worked out once, with a color for each of the
/// four cells that can lie under each pixel, and a frame just picks among them.
#[inline(always)]
fn precalculate<S: Simd>(simd: S, options: &Options, disc: &Disc, bank: &mut FrameBank) {
    let shading = options.shaded.then(Shading::new);
    let frames = bank.frames();
    let mut row = Row::new();
    for line in 0..FRAME_HEIGHT {
        row.trace_floor(line as i32 - PAN, options.even);
        row.trace_ball(disc);
        match &shading {
            Some(shading) => shading.paint(simd, disc, &mut row),
            None => row.paint_flat(disc),
        }
        let is_still = row.y < HORIZON && row.ball.is_empty();
        for frame in 0..if is_still { 1 } else { frames } {
            let rolled = u8x64::splat(simd, (CELLS * CELL as usize * frame / frames) as u8);
            Group::fill_row(
                bank.row_mut(frame, line),
                #[inline(always)]
                |block| {
                    let (along, colors) = (row.along.as_chunks().0[block], &row.colors);
                    let along = (u8x64::load_array(simd, along) - rolled).bitcast::<i8x64<S>>();
                    // The cell is the top two bits, and each is tested as a sign.
                    let (is_far, is_odd) = (along.simd_lt(0), (along + along).simd_lt(0));
                    let color = |cell: usize| u8x64::load_array(simd, colors[cell].as_chunks().0[block]);
                    is_far.select(is_odd.select(color(3), color(2)), is_odd.select(color(1), color(0)))
                },
            );
        }
        if is_still {
            bank.repeat_row(line);
        }
    }
}

impl Effect for Sphere {
    type Machine = AtariSt;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Precalculated frames",
        trick: "Ball and floor take two divisions a pixel, and an ST needs five seconds for one screen of those. But \
                both patterns repeat after four cells, so the motion is a short loop. Its frames are worked out once \
                and then only copied from memory. Starting the copy on another row moves the camera for free.",
        credit: "the winning 256-byte intro at 68K Inside 2026",
        without: "one still frame",
    };

    fn settings_at(&self, time: Time) -> Settings {
        let frames = self.memory[0].frames() as i64;
        let frame = time.frame(CELLS_PER_SECOND * frames as u32).div_euclid(CELLS as i64).rem_euclid(frames);
        // A quarter of the way into a zigzag, the camera is at rest.
        let swing = (time.seconds() / PAN_SECONDS + Fixed::ratio(1, 4)).zigzag() * 2 - Fixed::ONE;
        Settings {
            frame: Fixed::int(frame as i32),
            camera: swing * PAN,
            precalc: Fixed::ONE,
            palette: Fixed::ZERO,
            light: Fixed::ONE,
            ball_light: Fixed::ONE,
            scenery_light: Fixed::ONE,
            outline_light: Fixed::ONE,
        }
    }

    fn insight(&self, settings: &Settings, trick: Trick) -> Insight {
        Insight { excerpt: Some(self.excerpt(settings, trick)), ..Insight::default() }
    }

    fn draw(&self, settings: &Settings, trick: Trick, st: &mut AtariSt) {
        st.palette = self.palettes.at(settings.palette, StColor::mix);
        for (register, color) in st.palette.iter_mut().enumerate() {
            let own_light = match register {
                OUTLINE_REGISTER => settings.outline_light,
                _ if BALL_REGISTERS.contains(&register) => settings.ball_light,
                _ => settings.scenery_light,
            };
            *color = color.lit(own_light).lit(settings.light);
        }

        st.load(&self.memory);
        let Excerpt { frame, top, .. } = self.excerpt(settings, trick);
        let brightest = (0..16).max_by_key(|&register| st.palette[usize::from(register)].rgb().luma()).unwrap_or(0);
        let [upper, lower] = precalc_lines(HORIZON - settings.camera.round(), settings.precalc);
        for y in upper.max(0)..=lower.min(AtariSt::HEIGHT as i32 - 1) {
            if y == upper || y == lower {
                st.fill_row(y as usize, brightest);
            } else {
                st.copy_row(y as usize, self.memory[0].row(frame, top + y as usize));
            }
        }
    }

    fn steps(&self) -> &'static [Step] {
        &lesson::STEPS
    }

    fn step_settings(&self, step: usize, time: Time) -> Settings {
        lesson::settings(step, time)
    }

    fn draw_step(&self, step: usize, settings: &Settings, st: &mut AtariSt) {
        lesson::draw(step, settings, st);
    }

    fn explain(&self, settings: &Settings, extent: Extent, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
        lesson::explain(self, settings, extent, pixel, formula)
    }
}

/// The rows of two lines that leave the `horizon` at `precalc` 0, and the screen together at 1.
pub(super) fn precalc_lines(horizon: i32, precalc: Fixed) -> [i32; 2] {
    [-1, AtariSt::HEIGHT as i32].map(|edge| Fixed::int(horizon).lerp(Fixed::int(edge), precalc).round())
}
