//! A color-cycled sea that turns out to be the chessboard, on the Amiga.
//!
//! **The trick.** The floor's stripes are painted into the picture's water from the start. Every second stripe uses a
//! twin of each water register, and while the twins hold the same colors nobody can tell. Lighten one set and darken
//! the other, and the stripes appear in the waves. Then the copper swaps the sets at the chessboard's lines (see
//! `chessboard.rs`), and the sea is a moving floor, with the rocks and the glitter still on it.
//!
//! **The limit.** A swap has to happen before a row's first pixel, where 14 copper moves fit. So the water has six
//! colors. The twins, and a ball on top, take the registers that the picture uses least.

use std::sync::Arc;

use super::chessboard::formula::{write_nearness, write_stripe};
use super::chessboard::{self, FIRST_NEARNESS, Perspective};
use super::color_cycle::{self, ColorCycle};
use super::{Effect, Extent, Formula, Lesson, Trick};
use crate::art::{AmigaPicture, Bitmap};
use crate::machine::Coding;
use crate::machine::amiga::{Amiga, ROWS, Resolution};
use crate::math::{Fixed, Time};
use crate::palette::{AmigaColor, Palettes};

/// The first row of water.
const HORIZON: usize = 144;
const WATER_COLORS: usize = 6;
/// Registers that are left over for a layer on top.
const SPARE: usize = 8;
const WIDTH: usize = Resolution::Lores.width();

crate::settings! {
    /// What a show can turn.
    pub struct Settings {
        /// Seconds of cycling.
        clock: [..],
        /// 1 turns the palette to moonlight.
        night: [0..=1],
        /// A flash of blue-white light, under which the shadows stay dark.
        lightning: [0..=1],
        /// Light added to the brightest colors alone.
        sparkle: [0..=1],
        /// How far the brightest of the colors that do not cycle, such as a sun's, have gone out.
        eclipse: [0..=1],
        /// How far the two sets of water colors have parted: at 0 they are alike, and at 1 they are plain squares.
        parted: [0..=1],
        /// Steps forward; a square is 64.
        travel: [..],
    }
}

/// The effect.
#[derive(Debug)]
pub struct Shallows {
    /// The picture with its stripes.
    sea: ColorCycle,
    /// Each register of the water, and its twin.
    twins: Vec<[usize; 2]>,
    squares: Palettes<AmigaColor>,
}

impl Shallows {
    /// Paints stripes into a plain picture, which part toward the first palette's dark and light color.
    pub fn new(picture: &AmigaPicture, squares: Palettes<AmigaColor>) -> Self {
        let step = picture.bitmap.width() / WIDTH;
        let distance = |color: AmigaColor, register: usize| color.rgb().distance(picture.colors[register].rgb());
        // There is no plane to spare for half-brite, so those pixels take the nearest color.
        let halves = picture.colors.map(|color| (0..32).min_by_key(|&other| distance(color.lit(Fixed::HALF), other)));
        let pixel = |x: usize, y: usize| match usize::from(picture.bitmap.get(x * step, y)) {
            register @ ..32 => register,
            half_bright => halves[half_bright % 32].unwrap_or(0),
        };
        let uses = |rows: std::ops::Range<usize>| {
            let mut uses = [0_u32; 32];
            rows.for_each(|y| (0..WIDTH).for_each(|x| uses[pixel(x, y)] += 1));
            uses
        };
        let (everywhere, below) = (uses(0..ROWS), uses(HORIZON..ROWS));

        // Register 0 is also the border's, and stays as it is.
        let mut others: Vec<usize> = (1..32).collect();
        let water = water_registers(picture, &below);
        others.retain(|register| !water.contains(register));
        others.sort_by_key(|&register| everywhere[register]);
        let spare: Vec<_> = others.drain(..SPARE).collect();
        others.sort_by_key(|&register| below[register]);
        let twins = &others[..water.len()];

        // A pixel whose register has been given away takes the nearest color that is left.
        let stand_ins = |lost: &[usize]| -> [usize; 32] {
            let left = (0..32).filter(|register| !lost.contains(register) && !water.contains(register));
            let nearest =
                |lost: usize| left.clone().min_by_key(|&other| distance(picture.colors[lost], other)).unwrap_or(0);
            std::array::from_fn(|register| if lost.contains(&register) { nearest(register) } else { register })
        };
        let (in_sky, in_sea) = (stand_ins(&spare), stand_ins(&[&spare, twins].concat()));
        let index = |x: usize, y: usize| match y.checked_sub(HORIZON) {
            None => in_sky[pixel(x, y)],
            Some(row) => match water.iter().position(|&register| register == pixel(x, y)) {
                Some(color) if chessboard::is_odd_stripe(2 * x as i32, FIRST_NEARNESS + row as i32) => twins[color],
                _ => in_sea[pixel(x, y)],
            },
        };
        let bitmap = Bitmap::from_fn(WIDTH, ROWS, |x, y| index(x, y) as u8);
        let striped =
            AmigaPicture { bitmap, coding: Coding::Plain, colors: picture.colors, ranges: picture.ranges.clone() };
        let twins = water.iter().zip(twins).map(|(&register, &twin)| [register, twin]).collect();
        Self { sea: ColorCycle::looking_like(picture, Arc::new(striped)), twins, squares }
    }
}

/// The water is the cycling range that covers most of the sea, or in a picture without one, its commonest colors there.
fn water_registers(picture: &AmigaPicture, uses: &[u32; 32]) -> Vec<usize> {
    let ranges = picture.ranges.iter().map(|range| usize::from(range.low)..=usize::from(range.high));
    let area = |range: &std::ops::RangeInclusive<usize>| uses[range.clone()].iter().sum::<u32>();
    let widest = ranges.filter(|range| area(range) > 0).max_by_key(area);
    let mut registers: Vec<_> = widest.unwrap_or(1..=31).filter(|&register| register != 0).collect();
    registers.sort_by_key(|&register| std::cmp::Reverse(uses[register]));
    registers.truncate(WATER_COLORS);
    registers
}

impl Effect for Shallows {
    type Machine = Amiga;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "The hidden floor",
        trick: "Stripes are painted into this water, with a twin for each of its six color registers. While the twins \
                hold the same colors, nobody can tell. Part them, let the copper swap them at some lines, and the sea is \
                a moving chessboard. No pixel changes.",
        credit: "The floor is Ewing's, of Unit A, 1987",
        without: "the twins look alike again",
    };

    fn settings_at(&self, time: Time) -> Settings {
        Settings {
            clock: time.seconds(),
            parted: (time.seconds() / 10).zigzag().smoothstep() * 2 / 3,
            travel: time.frames(50) * 2,
            ..Settings::default()
        }
    }

    fn repeating(&self, lap: Time) -> Option<Self> {
        Some(Self { sea: self.sea.repeating(lap)?, twins: self.twins.clone(), squares: self.squares.clone() })
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let &Settings { clock, night, eclipse, lightning, sparkle, .. } = settings;
        let usual = color_cycle::Settings { glide: Fixed::ONE, ..self.sea.settings_at(Time::ZERO) };
        let grading = color_cycle::Settings { clock, night, eclipse, lightning, sparkle, ..usual };
        let plain = self.sea.colors(&grading);
        (0..HORIZON).for_each(|row| self.sea.draw_row(row, &plain, amiga));

        let parted = if trick == Trick::On { settings.parted } else { Fixed::ZERO };
        let squares = self.squares.cyclic(Fixed::ZERO);
        let parted_colors = |is_swapped: bool| {
            let mut colors = plain;
            for registers in &self.twins {
                for (&register, stripe) in registers.iter().zip(0..) {
                    let square = squares[(stripe ^ usize::from(is_swapped)) % squares.len()];
                    colors[register] = plain[registers[0]].mix(square, parted);
                }
            }
            colors
        };
        let [straight, swapped] = [false, true].map(parted_colors);
        let perspective = Perspective::default();
        let (squares_passed, steps_left) = perspective.advance(settings.travel);
        for (row, split) in (HORIZON..ROWS).zip(perspective.splits_by_row(steps_left)) {
            let is_swapped = (squares_passed ^ split.unwrap_or(chessboard::SPLITS) as i32) & 1 == 1;
            self.sea.draw_row(row, if is_swapped { &swapped } else { &straight }, amiga);
        }
    }

    fn explain(&self, _: &Settings, _: Extent, [column, row]: [usize; 2], formula: &mut Formula) -> Option<u8> {
        // A pixel of the picture is two columns wide.
        let (x, nearness) = (column / 2, FIRST_NEARNESS + row.checked_sub(HORIZON)? as i32);
        let register = self.sea.bitmap().get(x, row);
        let [own, twin] = self.twins.iter().find(|twins| twins.contains(&register.into()))?;
        write_nearness(row, nearness, formula);
        let stripe = write_stripe(2 * x, None, nearness, formula);
        let numbers = format_args!("[{own}, {twin}][{stripe} mod 2] = {register}");
        formula.add("register", "[the water's, its twin][stripe mod 2]", numbers);
        Some(register)
    }
}
