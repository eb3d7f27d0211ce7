//! Letters that colors flow through, after coppershade.org's "Origins of the First Effects".
//!
//! **The trick.** The letters' faces are painted in bands, each with a color register of its own. Every frame those
//! registers are refilled from a longer table, at an offset that keeps growing, so unlike in Deluxe Paint new colors
//! keep arriving. The floor and the picture use other registers, and cycle independently.
//!
//! **The limit.** Hires has 16 colors for everything on a row. The logo makes do with those that the layers beneath
//! leave over, and shares its bevel with the stars.
//!
//! The chrome, a new shade for every band on every row, is ours.

mod painted;

use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;

pub use self::painted::PaintedLogo;
use super::starfield::STAR_COLORS;
use super::{Effect, Lesson, Trick};
use crate::art::{Bitmap, Typeface, logo};
use crate::machine::Model;
use crate::machine::amiga::{Amiga, ColorRegister, ROWS, Resolution};
use crate::math::{Angle, Fixed, Time};
use crate::palette::{AmigaColor, Palettes};
use crate::settings;

/// The original's number of cycled registers.
const MOST_BANDS: usize = 12;
/// The original's counter wraps after this many frames, and its colors step on every fourth.
const COUNTER_FRAMES: i64 = 128;
const FRAMES_PER_STEP: i64 = 4;
/// The most room that a title usually takes, in hires pixels and rows.
const ROOM: UVec2 = UVec2::new(608, 72);
/// The rows in one wave of the wobble.
const WOBBLE_ROWS: i64 = 80;
const HIRES_WIDTH: usize = Resolution::Hires.width();
const OUTLINE: AmigaColor = AmigaColor::new(0x001);
const BEVEL: [AmigaColor; 4] = [STAR_COLORS[0], STAR_COLORS[2], STAR_COLORS[4], STAR_COLORS[5]];

/// A title, set in both resolutions.
#[derive(Debug)]
pub struct Lettering {
    hires: Face,
    lores: Face,
}

#[derive(Debug)]
struct Face {
    bitmap: Bitmap,
    /// The light that the chrome reflects on each row: bright sky, a dark horizon, then ground.
    reflection: Vec<Fixed>,
}

impl Lettering {
    /// Sets a title in a user's font or else in the logo alphabet, in the usual number of `rows` or in those given.
    pub fn new(title: &str, typeface: Option<&Typeface>, spacing: logo::Spacing, rows: Option<u32>) -> Self {
        let face = |pixel_width: u32| {
            let aspect = Model::Amiga.pixel_aspect() * pixel_width as i32;
            let room = UVec2::new(ROOM.x / pixel_width, rows.unwrap_or(ROOM.y));
            let bitmap = match typeface {
                Some(typeface) => logo::set_in(typeface, title, room, aspect),
                None => logo::set(title, spacing, room, aspect),
            };
            let has_face: Vec<_> =
                (0..bitmap.height()).map(|y| bitmap.row(y).iter().any(|&ink| ink >= logo::FACE)).collect();
            let lines = has_face.chunk_by(|above, below| above == below).map(<[bool]>::len);
            let depths = lines.flat_map(|rows| (0..rows).map(move |row| Fixed::ratio(row as i64, rows as i64)));
            Face { reflection: depths.map(reflection).collect(), bitmap }
        };
        Self { hires: face(1), lores: face(2) }
    }
}

/// The light at a `depth` from 0 at the top of a letter to 1 at its foot.
fn reflection(depth: Fixed) -> Fixed {
    let [zenith, low_sky, far_ground, near_ground] = [100, 185, 50, 135].map(|percent| Fixed::ratio(percent, 100));
    match depth * 2 - Fixed::ONE {
        above if above < Fixed::ZERO => low_sky.lerp(zenith, (-above).sqrt()),
        below => far_ground.lerp(near_ground, below),
    }
}

/// The color of one band: entry `flow + band * spread` of a table that repeats.
pub fn band_color(table: &[AmigaColor], flow: Fixed, spread: Fixed, band: usize) -> AmigaColor {
    AmigaColor::around(table, flow + spread * band as i32)
}

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// The offset into the table of colors.
        flow: [..],
        /// Entries of the table from one band to the next.
        spread: [-8..=8],
        /// How many color registers the faces may take.
        bands: [1..=12],
        /// Which of the palettes; fractions blend two.
        palette: [0..=64],
        /// How strongly the faces mirror a horizon.
        chrome: [0..=1],
        /// 0 is black, 1 normal and 2 white.
        light: [0..=2],
        /// The row of the logo's middle.
        y: [-128..=384],
        /// 1 is full size.
        zoom: [0..=1],
        /// How far rows sway sideways, in hires pixels.
        wobble: [0..=64],
        /// The sway's phase, in turns.
        phase: [..],
    }
}

impl Settings {
    /// Still, at full size and near the top.
    fn at_rest() -> Self {
        let bands = Fixed::int(MOST_BANDS as i32);
        Self { spread: Fixed::ONE, bands, light: Fixed::ONE, y: Fixed::int(56), zoom: Fixed::ONE, ..Self::default() }
    }

    /// The screen's rows that a logo of that height may touch, with its middle on that row.
    fn rows(&self, middle: i32, height: usize) -> Range<usize> {
        let reach = if self.zoom < Fixed::ratio(1, 100) { 0 } else { (self.zoom * height as i32 / 2).floor() + 1 };
        let [top, bottom] = [middle - reach, middle + reach].map(|row| row.clamp(0, ROWS as i32) as usize);
        top..bottom
    }

    /// Which of the logo's own rows shows on one of those.
    fn row_shown(&self, row: usize, middle: i32, height: usize) -> Option<usize> {
        let y = (Fixed::ONE / self.zoom * (row as i32 - middle)).floor() + height as i32 / 2;
        usize::try_from(y).ok().filter(|&y| y < height)
    }

    /// Draws the `inks` of the logo's row `y`, shrunk and swayed.
    fn blit(&self, inks: &[u8], y: usize, row: usize, registers: &[ColorRegister; 32], amiga: &mut Amiga) {
        let mut shrunk = [0; HIRES_WIDTH];
        let inks = if self.zoom == Fixed::ONE { inks } else { resample(inks, Fixed::ONE / self.zoom, &mut shrunk) };
        let sway = Angle::from_turns(self.phase + Fixed::ratio(y as i64, WOBBLE_ROWS)).sin() * self.wobble;
        let width = amiga.mode(row).resolution.width() as i32;
        amiga.blit((width - inks.len() as i32) / 2 + (sway * width / HIRES_WIDTH as i32).round(), row, inks, registers);
    }
}

/// The effect.
#[derive(Debug)]
pub struct Logo {
    lettering: Arc<Lettering>,
    tables: Palettes<AmigaColor>,
}

impl Logo {
    /// A logo with these tables of colors to flow through it.
    pub fn new(lettering: Arc<Lettering>, tables: Palettes<AmigaColor>) -> Self {
        Self { lettering, tables }
    }
}

impl Effect for Logo {
    type Machine = Amiga;
    type Settings = Settings;

    const IS_OVERLAY: bool = true;

    const LESSON: Lesson = Lesson {
        title: "Flowing letters",
        trick: "The letters are painted in bands, each with its own color register. Every frame those registers are \
                refilled from a longer table, a little further along. The copper shades them on every row, as chrome.",
        credit: "Ewing of Unit A, 1987, as retold on coppershade.org",
        without: "the bands stand still",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            flow: Fixed::int((time.frame(50).rem_euclid(COUNTER_FRAMES) / FRAMES_PER_STEP) as i32),
            ..Settings::at_rest()
        }
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let Lettering { hires, lores } = &*self.lettering;
        let middle = settings.y.round();
        let rows = settings.rows(middle, hires.bitmap.height().max(lores.bitmap.height()));
        let mut inks = amiga.inks(rows.clone());
        let mut bands = arrayvec::ArrayVec::<_, MOST_BANDS>::new();
        // One register is kept back for the outline, without which the letters would not stand out.
        while bands.len() < settings.bands.floor() as usize && inks.left() > usize::from(!bands.is_empty()) {
            bands.extend(inks.take());
        }
        let flow = if trick == Trick::On { settings.flow } else { Fixed::ZERO };
        let colors: [_; MOST_BANDS] = std::array::from_fn(|band| {
            self.tables.blend(settings.palette, |table| band_color(table, flow, settings.spread, band))
        });

        let mut registers = [ColorRegister::BACKGROUND; 32];
        registers[usize::from(logo::OUTLINE)] = inks.steady(OUTLINE);
        for (ink, shade) in logo::BEVEL.zip(BEVEL).rev() {
            registers[usize::from(ink)] = inks.steady(shade.lit(settings.light.min(Fixed::ONE)));
        }
        let faces = &mut registers[logo::FACE.into()..];
        let phases = faces.len();
        for (phase, register) in faces.iter_mut().enumerate() {
            *register = bands.get(phase * bands.len() / phases).copied().unwrap_or_else(|| inks.steady(colors[0]));
        }

        for row in rows {
            let resolution = amiga.mode(row).resolution;
            let Face { bitmap, reflection } = if resolution == Resolution::Hires { hires } else { lores };
            let Some(y) = settings.row_shown(row, middle, bitmap.height()) else { continue };

            let shade = Fixed::ONE.lerp(reflection[y], settings.chrome);
            for (&register, color) in bands.iter().zip(colors) {
                amiga.set_color(row, register, color.lit(shade).lit(settings.light));
            }
            settings.blit(bitmap.row(y), y, row, &registers, amiga);
        }
    }
}

/// Every `step`th ink of a row.
fn resample<'a>(inks: &[u8], step: Fixed, shrunk: &'a mut [u8]) -> &'a [u8] {
    let step = step.narrow(16) as usize;
    let shrunk = &mut shrunk[..HIRES_WIDTH.min((inks.len() << 16) / step)];
    for (x, ink) in shrunk.iter_mut().enumerate() {
        *ink = inks[(x * step) >> 16];
    }
    shrunk
}
