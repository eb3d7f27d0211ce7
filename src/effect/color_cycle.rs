//! Color cycling on the Amiga, as Deluxe Paint does it.
//!
//! **The trick.** No pixel ever changes. Neighboring color registers pass their colors along, and the picture is
//! painted so that those registers lie in sequence on screen: whatever color is bright seems to travel. Several ranges
//! turn at their own rates, and night falls by palette as well.
//!
//! **The limit.** Redrawing five planes would take the blitter most of a frame. Rewriting 32 registers takes a line.

use std::sync::Arc;

use super::{Effect, Lesson, Trick};
use crate::art::{AmigaPicture, CycleRange};
use crate::machine::Coding;
use crate::machine::amiga::{Amiga, ColorRegister, Mode, Planar, ROWS, Resolution};
use crate::math::{Angle, Fixed, Time};
use crate::palette::AmigaColor;
use crate::settings;

/// What the moon makes of each brightness.
const MOONLIGHT: [AmigaColor; 9] = AmigaColor::list([0x000, 0x001, 0x013, 0x124, 0x136, 0x358, 0x57b, 0xace, 0xfff]);

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Seconds of cycling.
        clock: [..],
        /// 0 steps the colors as Deluxe Paint does; 1 glides between steps.
        glide: [0..=1],
        /// 1 turns the palette to moonlight.
        night: [0..=1],
        /// 0 is black, 1 normal and 2 white.
        light: [0..=2],
        /// Light added to the brightest colors alone.
        sparkle: [0..=1],
        /// The first row that is shown.
        top: [0..=256],
        /// The first row below the picture.
        bottom: [0..=256],
    }
}

/// The effect.
#[derive(Debug)]
pub struct ColorCycle {
    picture: Arc<AmigaPicture>,
    mode: Mode,
    planar: Planar,
    /// For each row, a bit for each register that it shows. The others are free for layers on top.
    shown: Vec<u32>,
}

impl ColorCycle {
    /// Cycles a picture.
    pub fn new(picture: Arc<AmigaPicture>) -> Self {
        let AmigaPicture { bitmap, coding, .. } = &*picture;
        let mode = match coding {
            Coding::Plain if bitmap.width() > Resolution::Lores.width() => Mode::HIRES_16,
            Coding::Plain => Mode::LORES_32,
            _ => Mode { planes: 6, hold_and_modify: *coding == Coding::HoldAndModify, ..Mode::LORES_32 },
        };
        let planar = Planar::from_fn(ROWS, mode.planes, |x, y| usize::try_from(x).map_or(0, |x| bitmap.get(x, y)));
        let register_of = |&index: &u8| if mode.hold_and_modify && index >= 16 { 0 } else { index % 32 };
        let shown = (0..ROWS).map(|y| bitmap.row(y).iter().map(register_of).fold(0, |bits, index| bits | 1 << index));
        Self { shown: shown.collect(), mode, planar, picture }
    }

    fn cycled(&self, clock: Fixed, glide: Fixed) -> [AmigaColor; 32] {
        let mut colors = self.picture.colors;
        if self.picture.ranges.is_empty() {
            return colors.map(|color| shimmer(color, clock));
        }
        for &CycleRange { low, high, rate, reverse } in &self.picture.ranges {
            let steps = clock * Fixed::ratio(60 * i64::from(rate), 16384);
            let before = colors;
            let range = &before[low.into()..=high.into()];
            let direction = if reverse { 1 } else { -1 };
            let from = |place: usize, steps: i64| {
                range[(place as i64 + direction * steps).rem_euclid(range.len() as i64) as usize]
            };
            for (place, color) in colors[low.into()..=high.into()].iter_mut().enumerate() {
                let whole = i64::from(steps.floor());
                *color = from(place, whole).mix(from(place, whole + 1), steps.fract() * glide);
            }
        }
        colors
    }
}

/// For a picture without ranges: a slow swell of light that passes from its shadows to its highlights.
fn shimmer(color: AmigaColor, clock: Fixed) -> AmigaColor {
    let luma = Fixed::ratio(color.rgb().luma().into(), 255);
    let swell = Angle::from_turns(clock / 8).sin().abs() * Angle::from_turns(clock / 3 - luma).sin();
    color.lit(Fixed::ONE + swell * luma / 8)
}

fn graded(color: AmigaColor, settings: &Settings) -> AmigaColor {
    let luma = Fixed::ratio(color.rgb().luma().into(), 255);
    let highlight = (luma * 2 - Fixed::ONE).clamp_unit();
    let color = color.mix(AmigaColor::along(&MOONLIGHT, luma), settings.night);
    color.mix(AmigaColor::WHITE, highlight * settings.sparkle).lit(settings.light)
}

impl Effect for ColorCycle {
    type Machine = Amiga;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Color cycling",
        trick: "Not one pixel of this picture ever changes. Neighboring color registers pass their colors along, and \
                it is painted so that those registers lie in sequence on screen. Each range turns at its own rate.",
        credit: "Richard Shoup's SuperPaint; on the Amiga, Dan Silva's Deluxe Paint",
        without: "the picture freezes",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings { clock: time.seconds(), light: Fixed::ONE, bottom: Fixed::int(256), ..Settings::default() }
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let clock = if trick == Trick::On { settings.clock } else { Fixed::ZERO };
        let colors = self.cycled(clock, settings.glide).map(|color| graded(color, settings));
        for row in settings.top.round() as usize..settings.bottom.round() as usize {
            amiga.take_row(row, self.mode);
            amiga.copy_row(row, &self.planar, row);
            for (index, &color) in colors.iter().enumerate().filter(|(index, _)| self.shown[row] >> index & 1 != 0) {
                amiga.set_color(row, ColorRegister::new(index), color);
            }
        }
    }
}
