//! The whole of rasterline, with one more effect: rings that cross into a moiré on the PICO-8.
//!
//! ```sh
//! cargo run --release --example own_effect -- --effect moire
//! cargo run --release --example own_effect -- --effect moire --length 4 --export moire.gif
//! ```
//!
//! Every option works, and a show file that this program plays can have a layer with `effect = "moire"`.

use std::process::ExitCode;

use rasterline::Catalog;
use rasterline::effect::{Dial, Effect, Exhibit, Extent, Formula, Lesson, Step, Trick};
use rasterline::machine::Pico8;
use rasterline::math::{Angle, Fixed, Time};

const CENTER: i32 = Pico8::SIZE as i32 / 2;
/// Dark blue, dark purple, pink and peach, for a pixel that is in neither set's ring, in one of them, or in both.
const COLORS: [u8; 4] = [1, 2, 14, 15];

rasterline::settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Turns that the two centers have made around the middle of the screen.
        orbit: [..],
        /// Pixels from the middle of the screen to each center.
        spread: [0..=64],
        /// The width of a ring in pixels.
        width: [1..=32],
    }
}

/// The two sets of rings in one frame.
struct Rings {
    /// From the middle of the screen to the first center. The second lies opposite.
    offset: [i32; 2],
    width: i32,
    is_drawn: [bool; 2],
}

impl Rings {
    fn new(settings: &Settings, extent: Extent) -> Self {
        let angle = Angle::from_turns(settings.orbit);
        let offset = [angle.cos(), angle.sin()].map(|share| (share * settings.spread).floor());
        let is_drawn = match extent {
            Extent::Step(0) | Extent::Whole(Trick::Off) => [true, false],
            Extent::Step(1) => [false, true],
            _ => [true, true],
        };
        Self { offset, width: settings.width.floor(), is_drawn }
    }

    /// A pixel's distance from each center.
    fn distances(&self, [column, row]: [usize; 2]) -> [i32; 2] {
        let ([x, y], [right, down]) = ([column, row].map(|place| place as i32 - CENTER), self.offset);
        [-1, 1].map(|side| ((x + side * right).pow(2) + (y + side * down).pow(2)).isqrt())
    }

    /// For each set, 1 if the pixel is in one of its rings.
    fn bits(&self, pixel: [usize; 2]) -> [usize; 2] {
        let distances = self.distances(pixel);
        [0, 1].map(|set| usize::from(self.is_drawn[set] && distances[set] / self.width % 2 == 1))
    }

    fn draw(&self, pico8: &mut Pico8) {
        for row in 0..Pico8::SIZE {
            for column in 0..Pico8::SIZE {
                let [first, second] = self.bits([column, row]);
                pico8.pset(column, row, COLORS[first + 2 * second]);
            }
        }
    }
}

const WIDTH: Dial = Dial::new("width", 2, 16);
const SPREAD: Dial = Dial::new("spread", 0, 64);
const STEPS: [Step; 3] = [
    Step {
        title: "Rings",
        sentence: "Divide a pixel's distance from a center by the width of a ring. The lowest bit makes rings.",
        dials: &[WIDTH],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "More rings",
        sentence: "A second center, opposite the first, gives each pixel a second bit.",
        dials: &[SPREAD],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "Both bits",
        sentence: "Together they pick one of four colors, and curves appear where the rings cross.",
        dials: &[SPREAD, WIDTH],
        exhibit: Exhibit::Colors,
    },
];

struct Moire;

impl Effect for Moire {
    type Machine = Pico8;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Moire",
        trick: "Two sets of rings each give a pixel one bit of its color. Nobody draws the curves: they appear \
                where the rings cross, and move much faster than the rings do.",
        credit: "A classic of Amiga demos",
        without: "one set of rings",
    };

    const STEERING: Option<[Dial; 2]> = Some([SPREAD, WIDTH]);

    fn settings_at(&self, time: Time) -> Settings {
        let breath = Angle::from_turns(time.seconds() / 7).sin();
        Settings { orbit: time.seconds() / 20, spread: Fixed::int(24) + breath * 12, width: Fixed::int(5) }
    }

    fn draw(&self, settings: &Settings, trick: Trick, pico8: &mut Pico8) {
        Rings::new(settings, Extent::Whole(trick)).draw(pico8);
    }

    fn steps(&self) -> &'static [Step] {
        &STEPS
    }

    fn draw_step(&self, step: usize, settings: &Settings, pico8: &mut Pico8) {
        Rings::new(settings, Extent::Step(step)).draw(pico8);
    }

    fn explain(&self, settings: &Settings, extent: Extent, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
        let rings = Rings::new(settings, extent);
        let (distances, bits) = (rings.distances(pixel), rings.bits(pixel));
        for set in (0..2).filter(|&set| rings.is_drawn[set]) {
            let numbers = format_args!("{} / {} mod 2 = {}", distances[set], rings.width, bits[set]);
            formula.add(["first", "second"][set], "distance / width mod 2", numbers);
        }
        let place = bits[0] + 2 * bits[1];
        let color = COLORS[place];
        formula.add("color", "colors[first + 2 × second]", format_args!("colors[{place}] = {color}"));
        Some(color)
    }
}

fn main() -> ExitCode {
    rasterline::run(Catalog::default().with("moire", Moire))
}
