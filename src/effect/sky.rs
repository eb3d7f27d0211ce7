//! A copper sky on the Amiga.
//!
//! **The trick.** The copper gives the background register a new color on every row, so a gradient costs no pixel and
//! no other register.
//!
//! **The limit.** A gun has 16 levels, which would show as bands. Rounding up on some rows and down on others blends
//! them.

use super::{Effect, Lesson, Trick};
use crate::machine::amiga::{Amiga, ColorRegister, Mode, ROWS};
use crate::math::{Fixed, Time};
use crate::palette::{AmigaColor, Guns, Palettes, Rgb};
use crate::settings;

/// One of a gun's 16 levels, in the 255ths that the gradient is worked out in.
const LEVEL_STEP: u16 = 17;
/// Even rows round up by a quarter of that, and odd ones by three.
const ROUND_UP: [u16; 2] = [LEVEL_STEP / 4, 3 * LEVEL_STEP / 4];

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// The row of the gradient's first color.
        top: [-512..=512],
        /// The row of its last, where the sky ends.
        bottom: [-512..=512],
        /// Which of the palettes; fractions blend two.
        palette: [0..=64],
        /// 0 is black, 1 normal and 2 white.
        light: [0..=2],
        /// The rows above this one have wide pixels, which leaves later layers 32 color registers instead of 16.
        lores: [0..=256],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Sky {
    /// Finer than the machine's colors, so that there is something to dither.
    gradients: Palettes<Guns<8>>,
}

impl Sky {
    /// A sky with these gradients, each from top to bottom.
    pub fn new(gradients: &Palettes<AmigaColor>) -> Self {
        Self { gradients: gradients.map(|color| Guns::nearest(color.rgb())) }
    }
}

impl Effect for Sky {
    type Machine = Amiga;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Copper sky",
        trick: "The sky is empty: every pixel of it is color 0. The copper waits for each row and gives that one \
                register a new value. So the gradient costs no memory, and leaves all other registers free.",
        credit: "As old as the Amiga",
        without: "one color for the whole sky",
    };

    fn settings_at(&self, _: Time) -> Settings {
        Settings { bottom: Fixed::int(256), light: Fixed::ONE, ..Settings::default() }
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        (0..settings.lores.round() as usize).for_each(|row| amiga.take_row(row, Mode::LORES_32));
        let per_row = Fixed::ONE / (settings.bottom - settings.top);
        for row in 0..settings.bottom.round().clamp(0, ROWS as i32) as usize {
            let shown = if trick == Trick::On { row } else { 0 };
            let position = (Fixed::int(shown as i32) - settings.top) * per_row;
            let fine = self.gradients.blend(settings.palette, |stops| Guns::along(stops, position));
            let Rgb(fine) = fine.lit(settings.light).rgb();
            let threshold = ROUND_UP[shown % 2];
            let levels = fine.map(|gun| ((u16::from(gun) + threshold) / LEVEL_STEP) as u8);
            amiga.set_color(row, ColorRegister::BACKGROUND, AmigaColor::from_levels(levels));
        }
    }
}
