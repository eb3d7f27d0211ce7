//! Color cycling on the Amiga, as the paint program Deluxe Paint does it.
//!
//! **The trick.** No pixel ever changes. Neighboring color registers pass their colors along, and the picture is
//! painted so that those registers lie in sequence on screen: whatever color is bright seems to travel. Several ranges
//! turn at their own rates.
//!
//! **The limit.** Redrawing five planes would take the blitter most of a frame. Rewriting 32 registers takes a line.
//!
//! The glide, the night, the eclipse, the lightning and the sparkle are ours, and are done by palette too. A picture
//! that would flash is cycled more slowly, and sparkles less.

mod calm;
mod card;
mod lesson;

use std::sync::Arc;

use self::calm::Coverage;
use super::{Effect, Lesson, Step, Trick};
use crate::art::{AmigaCard, AmigaPicture, Bitmap, CycleRange};
use crate::machine::Coding;
use crate::machine::amiga::{Amiga, ColorRegister, Mode, Planar, ROWS, Resolution};
use crate::math::{Angle, Fixed, Time};
use crate::palette::AmigaColor;
use crate::settings;

/// A color for each register.
pub(super) type RegisterColors = [AmigaColor; 32];

/// Deluxe Paint stores a range's speed as this number for one step in every frame, at 60 frames a second.
const FULL_RATE: i64 = 16_384;
/// What the moon makes of each brightness.
const MOONLIGHT: [AmigaColor; 9] = AmigaColor::list([0x000, 0x001, 0x013, 0x124, 0x136, 0x358, 0x57b, 0xace, 0xfff]);
/// What lightning does.
const LIGHTNING: [AmigaColor; 7] = AmigaColor::list([0x001, 0x348, 0x89e, 0xcdf, 0xeef, 0xfff, 0xfff]);
/// The most light that the shimmer adds or takes away.
const SHIMMER_DEPTH: Fixed = Fixed::ratio(1, 8);
/// No still color is brighter than this in a total eclipse.
const ECLIPSED_BRIGHTNESS: Fixed = Fixed::ratio(3, 5);

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Seconds of cycling.
        clock: [..],
        /// 0 steps the colors as Deluxe Paint does; 1 glides between steps.
        glide: [0..=1],
        /// 1 turns the palette to moonlight.
        night: [0..=1],
        /// How far the brightest of the colors that do not cycle, such as a sun's, have gone out.
        eclipse: [0..=1],
        /// 0 is black, 1 normal and 2 white.
        light: [0..=2],
        /// A flash of blue-white light, under which the shadows stay dark.
        lightning: [0..=1],
        /// Light added to the brightest colors alone.
        sparkle: [0..=1],
        /// The first row that is shown.
        top: [0..=256],
        /// The first row below the picture.
        bottom: [0..=256],
        /// The row of the picture's middle, if `rows` has put it in a frame.
        y: [-256..=512],
    }
}

/// The effect.
#[derive(Clone, Debug)]
pub struct ColorCycle {
    picture: Arc<AmigaPicture>,
    mode: Mode,
    planar: Planar,
    /// For each row, a bit for each register that it shows. The others are free for layers on top.
    shown: Vec<u32>,
    /// The shares of its speed and of the sparkle that this picture takes without flashing.
    speed: Fixed,
    sparkle: Fixed,
    /// In a loop, the seconds of cycling in which every range makes whole turns.
    lap: Option<Fixed>,
    /// The inks of an [`AmigaCard`], which is then drawn instead of the whole screen.
    card: Option<Bitmap>,
}

/// The register that a pixel shows, unless it only modifies the pixel before it.
fn register_shown(coding: Coding, index: u8) -> Option<usize> {
    (coding != Coding::HoldAndModify || index < 16).then_some(usize::from(index) % 32)
}

impl ColorCycle {
    /// Cycles a picture.
    pub fn new(picture: Arc<AmigaPicture>) -> Self {
        Self::looking_like(&picture.clone(), picture)
    }

    /// Cycles a picture in a frame, over the layers beneath.
    pub fn on_card(card: AmigaCard) -> Self {
        Self { card: Some(card.inks), ..Self::new(card.picture.into()) }
    }

    /// Gives the border the picture's color 0 on every row, even where the picture itself does not show that.
    pub fn with_own_border(mut self) -> Self {
        self.shown.iter_mut().for_each(|shown| *shown |= 1);
        self
    }

    /// Cycles a picture whose registers will be filled so that it looks like `original`, and flashes as that would.
    pub(super) fn looking_like(original: &AmigaPicture, picture: Arc<AmigaPicture>) -> Self {
        let AmigaPicture { bitmap, coding, .. } = &*picture;
        let mode = match coding {
            Coding::Plain if bitmap.width() > Resolution::Lores.width() => Mode::HIRES_16,
            Coding::Plain => Mode::LORES_32,
            _ => Mode { planes: 6, hold_and_modify: *coding == Coding::HoldAndModify, ..Mode::LORES_32 },
        };
        let planar = Planar::from_fn(ROWS, mode.planes, |x, y| usize::try_from(x).map_or(0, |x| bitmap.get(x, y)));
        let bit_of = |&index: &u8| 1 << register_shown(*coding, index).unwrap_or(0);
        let shown = (0..ROWS).map(|y| bitmap.row(y).iter().map(bit_of).fold(0, |bits, bit| bits | bit)).collect();

        let coverage = Coverage::of(original);
        let speed = coverage.calm_speed(|clock| cycled(original, original.colors, clock, Fixed::ZERO, None));
        // The shimmer dims the highlights, which leaves a sparkle more to add.
        let dimmest = if original.ranges.is_empty() { Fixed::ONE - SHIMMER_DEPTH } else { Fixed::ONE };
        let moods = [Fixed::ONE, dimmest].map(|light| [Fixed::ZERO, Fixed::ONE].map(|night| (light, night)));
        let sparkle = moods.as_flattened().iter().fold(Fixed::ONE, |least, &(light, night)| {
            let colors_with = |sparkle| original.colors.map(|color| graded(color.lit(light), night, sparkle));
            least.min(coverage.calm_strength(colors_with))
        });
        Self { shown, mode, planar, picture, speed, sparkle, lap: None, card: None }
    }

    /// What the registers hold under these settings.
    pub(super) fn colors(&self, settings: &Settings) -> RegisterColors {
        let at_rest = eclipsed(&self.picture, settings.eclipse);
        let colors = cycled(&self.picture, at_rest, settings.clock * self.speed, settings.glide, self.lap);
        colors.map(|color| {
            let struck = AmigaColor::along(&LIGHTNING, brightness(color));
            graded(color, settings.night, settings.sparkle * self.sparkle)
                .mix(struck, settings.lightning)
                .lit(settings.light)
        })
    }

    /// The picture's pixels.
    pub(super) fn bitmap(&self) -> &Bitmap {
        &self.picture.bitmap
    }

    /// Shows a row of the picture in these colors.
    pub(super) fn draw_row(&self, row: usize, colors: &RegisterColors, amiga: &mut Amiga) {
        amiga.take_row(row, self.mode);
        amiga.copy_row(row, &self.planar, row);
        for (index, &color) in colors.iter().enumerate().filter(|(index, _)| self.shown[row] >> index & 1 != 0) {
            amiga.set_color(row, ColorRegister::new(index), color);
        }
    }
}

/// The trick itself: `colors` after each of the picture's ranges has turned for `clock` seconds.
fn cycled(
    picture: &AmigaPicture,
    mut colors: RegisterColors,
    clock: Fixed,
    glide: Fixed,
    lap: Option<Fixed>,
) -> RegisterColors {
    if picture.ranges.is_empty() {
        return colors.map(|color| shimmer(color, clock, lap));
    }
    for &CycleRange { low, high, rate, reverse } in &picture.ranges {
        let before = colors;
        let range = &before[low.into()..=high.into()];
        let steps = clock * fitted(Fixed::ratio(60 * i64::from(rate), FULL_RATE), range.len() as i32, lap);
        // Otherwise all ranges would step at once at a loop's seam.
        let steps = if lap.is_some() { steps + Fixed::HALF } else { steps };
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

/// The rate nearest to `steps_a_second` at which turns of so many steps fill a `lap`, if there is one.
fn fitted(steps_a_second: Fixed, steps_a_turn: i32, lap: Option<Fixed>) -> Fixed {
    lap.map_or(steps_a_second, |lap| Fixed::int((steps_a_second * lap / steps_a_turn).round() * steps_a_turn) / lap)
}

/// From 0 for black to 1 for white.
fn brightness(color: AmigaColor) -> Fixed {
    Fixed::ratio(color.rgb().luma().into(), 255)
}

/// For a picture without ranges: a slow swell of light that passes from its shadows to its highlights.
fn shimmer(color: AmigaColor, clock: Fixed, lap: Option<Fixed>) -> AmigaColor {
    const SECONDS_TO_COME_AND_GO: i32 = 4;
    const SECONDS_TO_PASS: i32 = 3;
    let turns = |seconds: i32| clock * fitted(Fixed::ONE, seconds, lap) / seconds;
    let strength = Angle::from_turns(turns(SECONDS_TO_COME_AND_GO) / 2).sin().abs();
    let swell = strength * Angle::from_turns(turns(SECONDS_TO_PASS) - brightness(color)).sin();
    color.lit(Fixed::ONE + swell * brightness(color) * SHIMMER_DEPTH)
}

/// The picture's colors, with the brightest still ones sunk into the brightest that stays.
fn eclipsed(picture: &AmigaPicture, eclipse: Fixed) -> RegisterColors {
    let is_still = |register: u8| !picture.ranges.iter().any(|range| (range.low..=range.high).contains(&register));
    let still = (0..).zip(picture.colors).filter(|&(register, _)| is_still(register));
    let staying = still.clone().map(|(_, color)| color).filter(|&color| brightness(color) <= ECLIPSED_BRIGHTNESS);
    let glow = staying.max_by_key(|&color| brightness(color)).unwrap_or(AmigaColor::WHITE.lit(ECLIPSED_BRIGHTNESS));
    let mut colors = picture.colors;
    for (register, color) in still.filter(|&(_, color)| brightness(color) > ECLIPSED_BRIGHTNESS) {
        colors[usize::from(register)] = color.mix(glow, eclipse);
    }
    colors
}

fn graded(color: AmigaColor, night: Fixed, sparkle: Fixed) -> AmigaColor {
    let highlight = (brightness(color) * 2 - Fixed::ONE).clamp_unit();
    color.mix(AmigaColor::along(&MOONLIGHT, brightness(color)), night).mix(AmigaColor::WHITE, highlight * sparkle)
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
        let bottom = Fixed::int(ROWS as i32);
        Settings { clock: time.seconds(), light: Fixed::ONE, bottom, y: bottom / 2, ..Settings::default() }
    }

    fn repeating(&self, lap: Time) -> Option<Self> {
        (self.speed > Fixed::ZERO).then(|| Self { lap: Some(lap.seconds() * self.speed), ..self.clone() })
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let clock = if trick == Trick::On { settings.clock } else { Fixed::ZERO };
        let colors = self.colors(&Settings { clock, ..*settings });
        let rows = settings.top.round() as usize..settings.bottom.round() as usize;
        match &self.card {
            Some(inks) => card::draw(inks, &colors, settings, rows, amiga),
            None => rows.for_each(|row| self.draw_row(row, &colors, amiga)),
        }
    }

    fn steps(&self) -> &'static [Step] {
        // A picture without ranges only shimmers.
        if self.picture.ranges.is_empty() { &[] } else { &lesson::STEPS }
    }

    fn step_settings(&self, step: usize, time: Time) -> Settings {
        lesson::settings(self, step, time)
    }

    fn draw_step(&self, step: usize, settings: &Settings, amiga: &mut Amiga) {
        lesson::draw(self, step, settings, amiga);
    }
}
