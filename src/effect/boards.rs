//! A flight through chessboards on the Amiga, which demo coders call a chess zoomer.
//!
//! **The trick.** Every row of a chessboard is the same line of dashes, or its inverse. So a board of any size costs
//! one line, and gets a bitplane to itself. Nothing works out which board hides which: a pixel's bits name the boards
//! that cover it, and the color register with that number holds the color of the nearest.
//!
//! **The limit.** Four boards take 16 registers, and the copper can load only 14 before a row begins. So on each row it
//! loads those that are furthest from what they should be.
//!
//! A camera that tilts up or down still sees each row of a board at one depth, so it only takes another line for each
//! row. [`flight`] has the geometry, and [`paint`] the colors.

mod flight;
mod paint;

use self::flight::{CrossSection, Flight};
use self::paint::{Fine, HeldColors, Lighting};
use super::{Dial, Effect, Lesson, Trick};
use crate::machine::amiga::{Amiga, Mode, ROWS, Resolution};
use crate::math::{Fixed, Time};
use crate::palette::{AmigaColor, Palettes};

/// The boards in sight, each in a plane of its own, with the farthest in plane 0.
const BOARDS: usize = 4;
const WINDING: [i32; 2] = [8, 6];
/// A flight that winds in fewer boards than this shakes.
const TIGHTEST_WINDING: Fixed = Fixed::int(3);
const WIDTH: i32 = Resolution::Lores.width() as i32;

crate::settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Boards passed. The camera is in the middle of a hole at each whole number.
        travel: [..],
        /// How far the flight winds to each side, in squares. The holes move with it.
        swing_x: [-4..=4],
        /// The same up and down.
        swing_y: [-4..=4],
        /// How far the camera tilts up, in turns. At 0.25 the boards are floors and ceilings.
        tilt: [-1..=1],
        /// The row that the camera looks at.
        y: [0..=256],
        /// The depth, in boards, at which they have melted away in front of the camera.
        near: [0..=8],
        /// How much shows through a board, from 0 for nothing.
        glass: [0..=1],
        /// How brightly the squares' upper edges shine.
        edge: [0..=1],
        /// Which of the palettes; fractions blend two.
        palette: [0..=64],
        /// 0 is black, 1 normal and 2 white.
        light: [0..=2],
    }
}

/// The effect. Its fog has the color of the background, so a `sky` under it lights the distance.
#[derive(Debug)]
pub struct Boards {
    /// Finer than the machine's colors, because they are mixed several times.
    palettes: Palettes<Fine>,
    /// The boards that it takes the flight to wind to both sides and back, and up and down and back.
    winding: [Fixed; 2],
}

impl Boards {
    /// Each palette has the color of the squares' upper edges, and then a gradient from the nearest board to the fog.
    pub fn new(palettes: &Palettes<AmigaColor>) -> Self {
        Self { palettes: palettes.map(|color| Fine::nearest(color.rgb())), winding: WINDING.map(Fixed::int) }
    }
}

impl Effect for Boards {
    type Machine = Amiga;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "A board to a bitplane",
        trick: "Each row of a chessboard is one line of dashes or its inverse, so a board of any size costs one line. \
                Each board has a bitplane to itself. A pixel's bits then name the boards that cover it, and that \
                color register holds the nearest one's color. Fog, glass and shine are all in the palette.",
        credit: "the chess zoomers of the Amiga's demos",
        without: "each plane's one line, on every row",
    };

    const STEERING: Option<[Dial; 2]> = Some([Dial::new("swing_x", -3, 3), Dial::new("swing_y", -3, 3)]);

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            travel: time.seconds(),
            swing_x: Fixed::ONE,
            swing_y: Fixed::HALF,
            y: Fixed::int(ROWS as i32 / 2),
            edge: Fixed::ONE,
            light: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn repeating(&self, lap: Time) -> Option<Self> {
        // Left alone, it passes a board a second.
        let boards = lap.seconds();
        let winding = self.winding.map(|usual| boards / (boards / usual).round().max(1));
        (boards >= TIGHTEST_WINDING).then(|| Self { palettes: self.palettes.clone(), winding })
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let flight = Flight::new(settings, self.winding);
        let lighting = Lighting::new(&self.palettes, settings);
        let mut held = HeldColors::default();
        let mut lines = [Dashes::default(); BOARDS];
        for row in 0..ROWS {
            // The fifth plane stays empty, so that a later layer can draw over the boards in registers 16 to 31.
            amiga.take_row(row, Mode::LORES_32);
            let slices = flight.slices(row);
            for (plane, (line, slice)) in lines.iter_mut().zip(&slices).enumerate() {
                let Some(slice) = slice else { continue };
                line.fit(slice);
                let is_inverse = trick == Trick::On && slice.down.floor() & 1 == 1;
                line.copy_to(amiga.plane_window_mut(plane, row, Resolution::Lores), is_inverse);
            }
            held.load(amiga, row, lighting.registers(&slices, amiga.background(row)));
        }
    }
}

/// One row of a board: a bit for each pixel, which is set on every other square.
#[derive(Clone, Copy, Default)]
struct Dashes {
    /// The leftmost pixel is the first word's top bit.
    words: [u64; WIDTH as usize / 64],
    /// The board and the square's width that it was made for.
    made_for: Option<(usize, Fixed)>,
}

impl Dashes {
    /// Makes this the line of `slice`, unless it is already. As in the blitter's fill, each edge flips all to its right.
    fn fit(&mut self, slice: &CrossSection) {
        let wanted = Some((slice.board, slice.square));
        if self.made_for == wanted {
            return;
        }
        self.made_for = wanted;
        self.words.fill(if slice.left.floor() & 1 == 1 { u64::MAX } else { 0 });
        let mut edge = (Fixed::ONE - slice.left.fract()) * slice.square;
        while edge.round() < WIDTH {
            let (word, bit) = (edge.round() as usize / 64, edge.round() % 64);
            self.words[word] ^= u64::MAX >> bit;
            self.words[word + 1..].iter_mut().for_each(|word| *word = !*word);
            edge += slice.square;
        }
    }

    fn copy_to(&self, plane: &mut [u8], is_inverse: bool) {
        for (bytes, word) in plane.as_chunks_mut().0.iter_mut().zip(self.words) {
            *bytes = if is_inverse { !word } else { word }.to_be_bytes();
        }
    }
}
