//! A sine scroller on the Amiga.
//!
//! **The trick.** The text is cut into columns two pixels wide, and each is copied to its own height on a wave. The
//! letters' faces are a single color register, which the copper changes on every row.
//!
//! **The limit.** The blitter could shift a straight line of text for almost nothing, but a wave takes it one small
//! copy for every column: coders once competed on how narrow they could make them.

use super::ribbon::Ribbon;
use super::{Effect, Lesson, Trick};
use crate::art::Font;
use crate::machine::amiga::{Amiga, ColorRegister, ROWS, Resolution};
use crate::math::{Fixed, Time, sine_table};
use crate::palette::{AmigaColor, Palettes};
use crate::settings;

const WIDTH: usize = Resolution::Hires.width();
const LETTER_ROWS: usize = 24;
const HIGHEST_WAVE: usize = 40;
const PIXELS_PER_FRAME: i32 = 6;
const OUTLINE: AmigaColor = AmigaColor::new(0x001);

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Hires pixels that the text has moved since it entered.
        travel: [..],
        /// The row of the wave's middle.
        y: [-64..=320],
        /// Rows from trough to crest.
        wave: [0..=40],
        /// The wave's phase, in turns.
        phase: [..],
        /// Which of the palettes; fractions blend two.
        palette: [0..=64],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Marquee {
    ribbon: Ribbon,
    gradients: Palettes<AmigaColor>,
}

impl Marquee {
    /// Scrolls a text in these gradients, each from the wave's top to its bottom.
    pub fn new(font: &Font, text: &str, gradients: Palettes<AmigaColor>) -> Self {
        Self { ribbon: Ribbon::new(font, text, WIDTH as i32), gradients }
    }
}

impl Effect for Marquee {
    type Machine = Amiga;
    type Settings = Settings;

    const IS_OVERLAY: bool = true;

    const LESSON: Lesson = Lesson {
        title: "Sine scroller",
        trick: "The text is cut into narrow columns, and each is copied to its own height on a wave. All the letters' \
                faces are one color register. The copper changes it on every row, so they dip through a gradient.",
        credit: "A staple of Amiga intros since 1988",
        without: "a straight line in one color",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            travel: (time.frames(50) * PIXELS_PER_FRAME).modulo(self.ribbon.run()),
            y: Fixed::int(220),
            wave: Fixed::int(16),
            phase: time.seconds() / 2,
            palette: Fixed::ZERO,
        }
    }

    fn text_run(&self) -> Option<Fixed> {
        Some(self.ribbon.run())
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let wave = if trick == Trick::On { settings.wave.round() as usize } else { 0 };
        let phase = sine_table::step(settings.phase);
        let drops: [u8; WIDTH / 2] =
            std::array::from_fn(|column| ((usize::from(sine_table::at(phase + column)) * wave + 128) / 256) as u8);
        let mut band = [[0; WIDTH]; LETTER_ROWS + HIGHEST_WAVE];
        for (left, glyph) in self.ribbon.visible(settings.travel) {
            let on_screen = left.max(0) as usize..WIDTH.min((left + glyph.width() as i32) as usize);
            for y in 0..glyph.height().min(LETTER_ROWS) {
                for (x, &ink) in on_screen.clone().zip(&glyph.row(y)[(-left).max(0) as usize..]) {
                    band[y + usize::from(drops[x / 2])][x] = ink;
                }
            }
        }

        let height = (LETTER_ROWS + wave) as i32;
        let top = settings.y.round() - height / 2;
        let [first, end] = [top, top + height].map(|row| row.clamp(0, ROWS as i32) as usize);
        let mut inks = amiga.inks(first..end);
        let face = inks.take();
        let (outline, highlight) = (inks.steady(OUTLINE), inks.steady(AmigaColor::WHITE));
        let mut registers = [ColorRegister::BACKGROUND; 32];
        registers[1..4].copy_from_slice(&[outline, face.unwrap_or(highlight), highlight]);
        for row in first..end {
            let y = row as i32 - top;
            let depth = if trick == Trick::On { Fixed::ratio(y.into(), height.into()) } else { Fixed::HALF };
            if let Some(face) = face {
                amiga.set_color(
                    row,
                    face,
                    self.gradients.blend(settings.palette, |stops| AmigaColor::along(stops, depth)),
                );
            }
            let inks = &band[y as usize];
            match amiga.mode(row).resolution {
                Resolution::Hires => amiga.blit(0, row, inks, &registers),
                Resolution::Lores => {
                    amiga.blit(0, row, &std::array::from_fn::<_, { WIDTH / 2 }, _>(|x| inks[2 * x]), &registers)
                }
            }
        }
    }
}
