//! The world on the Amiga.
//!
//! **The trick.** The sky is one register and the floor two, which the copper fills anew on every row. So the gradient,
//! the haze and the swaps that make the squares cost no pixel.
//!
//! **The limit.** Hires has 16 registers, and the ball takes eight.

use super::skyline::Skyline;
use super::{CREDIT, Settings, Window};
use crate::effect::{Effect, Lesson, Trick, bob};
use crate::machine::Model;
use crate::machine::amiga::{Amiga, ColorRegister, Mode, ROWS, Resolution};
use crate::math::{Fixed, Time};
use crate::palette::{AmigaColor, Palettes};

const WIDTH: usize = Resolution::Hires.width();
/// The two slopes of a peak and the two stripes of the floor are in this register and the next.
const FIRST_INK: u8 = 1;
/// The stripes in the ball's shadow are this many registers further on.
const SHADOWED: u8 = 2;

/// Every second row of the sky is this much further along its gradient, which blends the steps of its colors.
const INTERLACE: Fixed = Fixed::ratio(1, 48);

/// The effect.
#[derive(Debug)]
pub struct CopperWorld {
    palettes: Palettes<AmigaColor>,
}

impl CopperWorld {
    /// The palettes come in pairs: the sky's gradient from the top down, and the floor's dark and light colors in turn.
    pub fn new(palettes: Palettes<AmigaColor>) -> Self {
        Self { palettes }
    }
}

impl Effect for CopperWorld {
    type Machine = Amiga;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "A window on one world",
        trick: "This screen knows where it hangs in a wall of screens, and draws its share of one floor and one ball. \
                The copper does most of it: on every row it colors the sky, mixes haze into the floor's two registers, \
                and swaps them where a square ends.",
        credit: CREDIT,
        without: "stripes that are never swapped",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings::at(time)
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let window = Window::new(Model::Amiga, settings, trick);
        let [sky, squares] = settings.palette_pair(&self.palettes);
        let registers = std::array::from_fn(ColorRegister::new);
        let (skyline, mut inks) = (Skyline::new(&window), [0; WIDTH]);
        let haze = AmigaColor::along(sky, Fixed::ONE);

        for y in 0..ROWS {
            amiga.take_row(y, Mode::HIRES_16);
            amiga.set_color(
                y,
                ColorRegister::BACKGROUND,
                AmigaColor::along(sky, window.sky(y) + INTERLACE * (y % 2) as i32),
            );
            let colors = if let Some(floor) = window.floor(y) {
                let pair = 2 * floor.square.rem_euclid(squares.len() as i32) as usize;
                let mut colors =
                    [0, 1].map(|which| squares[(pair + which) % squares.len()].mix(haze, floor.haze * floor.haze));
                if floor.is_swapped() {
                    colors.reverse();
                }
                floor.paint([FIRST_INK, FIRST_INK + 1], &mut inks);
                let shadow = window.shadow(y);
                if !shadow.is_empty() {
                    inks[shadow].iter_mut().for_each(|ink| *ink += SHADOWED);
                    set_pair(amiga, y, FIRST_INK + SHADOWED, colors.map(|color| color.lit(Fixed::HALF)));
                }
                colors
            } else if y >= skyline.summit {
                skyline.paint(y, [0; _], [[FIRST_INK; _], [FIRST_INK + 1; _]], &mut inks);
                window.slopes(y).map(|place| AmigaColor::along(sky, place))
            } else {
                continue;
            };
            set_pair(amiga, y, FIRST_INK, colors);
            amiga.blit(0, y, &inks, &registers);
        }
        bob::draw_ball(amiga, window.ball, bob::SHADES);
    }
}

fn set_pair(amiga: &mut Amiga, y: usize, first: u8, colors: [AmigaColor; 2]) {
    for (register, color) in (usize::from(first)..).zip(colors) {
        amiga.set_color(y, ColorRegister::new(register), color);
    }
}
