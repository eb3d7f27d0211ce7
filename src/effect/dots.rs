//! A thousand dots on the PICO-8, which are in turn the shards of a picture, stars, the ball, and a grid.
//!
//! **The trick.** A dot remembers nothing. Each shape is a formula from a dot's number to a place, and a dot that is on
//! its way stands between two of those places. Dots set out one after another, so the shapes seem to pour into each
//! other. The shards are cut from whatever the layer below has left on the screen.
//!
//! **The limit.** The console is too slow to work out a ball's every pixel, but it fills a small circle in one call.
//! A few hundred of those, lit one by one, are enough for the eye to see the ball.

mod backdrop;
mod ball;
mod grid;
mod stars;

use self::ball::DotBall;
use self::grid::Grid;
use self::stars::{Snapshot, Stars};
use super::{Dial, Effect, Insight, Lesson, Trick};
use crate::machine::Pico8;
use crate::math::{Fixed, Time, scatter};
use crate::palette::{Palettes, Pico8Color};

/// One for each shard of the screen. The first make the ball, the next its floor, and the rest stay stars.
const DOTS: usize = stars::SHARDS;
const MIDDLE: Fixed = Fixed::int(Pico8::SIZE as i32 / 2);
/// In a change of shape, the last dot sets out this much later than the first, as a share of a dot's whole way.
const STAGGER: Fixed = Fixed::HALF;

/// The PICO-8's colors that are used here.
mod ink {
    pub const BLACK: u8 = 0;
    pub const NAVY: u8 = 1;
    pub const PLUM: u8 = 2;
    pub const SILVER: u8 = 6;
    pub const WHITE: u8 = 7;
    pub const RED: u8 = 8;
    pub const ORANGE: u8 = 9;
    pub const BLUE: u8 = 12;
    pub const LAVENDER: u8 = 13;
    pub const PINK: u8 = 14;
}

crate::settings! {
    /// What a show can turn on [`Dots`].
    pub struct Settings {
        /// How far the shards have flown at us. At 0 they are the picture below, and by 1 all have come back as stars.
        travel: [0..=1_000_000],
        /// Turns of the stars about the line of flight.
        whirl: [..],
        /// The length of the stars' trails.
        streak: [0..=2],
        /// From stars at 0 to the ball and its floor at 1.
        gather: [0..=1],
        /// From those to a grid of 28 by 18 cells.
        settle: [0..=1],
        /// The ball's center, in pixels right of the middle of the screen.
        x: [-128..=128],
        /// The ball's center when it is on the floor, in pixels below the middle of the screen.
        y: [-128..=128],
        /// The ball's radius in pixels.
        size: [1..=96],
        /// Throws the ball up. It lands at each whole number, and ripples the floor.
        bounce: [..],
        /// How many pixels high it goes.
        height: [0..=128],
        /// How far the ball's face has moved, in pairs of checks. Six make a turn.
        roll: [..],
        /// How far its axis is turned clockwise from the level, in turns.
        lean: [..],
        /// Wrings the ball: how much further one pole has rolled than its middle, in pairs of checks.
        twist: [-6..=6],
        /// Pulls the ball apart into slices along its axis.
        slice: [0..=1],
        /// The height of the dusk behind it all.
        dusk: [0..=2],
        /// Turns the grid's checks into the colors of a plasma, from the middle outward.
        melt: [0..=1],
        /// Moves that plasma, in turns.
        flow: [..],
        /// The place in the list of palettes, from 0.
        palette: [..],
    }
}

/// One dot, as it is drawn.
#[derive(Clone, Copy, Debug)]
struct Dot {
    /// Its center, in pixels from the screen's top left corner.
    x: Fixed,
    y: Fixed,
    /// Its width in pixels.
    size: Fixed,
    color: u8,
    /// The color of its rim on the side away from the lamp.
    shade: u8,
}

impl Dot {
    fn plain(x: Fixed, y: Fixed, size: Fixed, color: u8) -> Self {
        Self { x, y, size, color, shade: color }
    }

    /// On its way to another place. The palette has no colors between, so it changes halfway.
    fn toward(self, other: Self, way: Fixed) -> Self {
        let nearer = if way < Fixed::HALF { self } else { other };
        Self {
            x: self.x.lerp(other.x, way),
            y: self.y.lerp(other.y, way),
            size: self.size.lerp(other.size, way),
            ..nearer
        }
    }

    fn draw(self, pico: &mut Pico8) {
        /// A smaller dot has no room for two colors.
        const SHADED_SIZE: i32 = 4;
        let size = self.size.round();
        let [left, top] = [self.x, self.y].map(|center| (center - Fixed::int(size) / 2).round());
        if size >= SHADED_SIZE {
            pico.disc(left, top, size, self.shade);
            pico.disc(left, top, size - 1, self.color);
        } else {
            pico.disc(left, top, size, self.color);
        }
    }
}

/// A number from 0 to just under 1 that looks random, and is always the same for one `seed`.
fn chance(seed: usize) -> Fixed {
    Fixed::from_bits(scatter(seed as u32).into())
}

/// How far one dot has come when a change of shape has made this `progress`. Its `turn` is from 0 to 1.
fn way(progress: Fixed, turn: Fixed) -> Fixed {
    (progress * (Fixed::ONE + STAGGER) - turn * STAGGER).smoothstep()
}

/// The dots.
#[derive(Clone, Debug)]
pub struct Dots {
    palettes: Palettes<Pico8Color>,
}

impl Dots {
    /// Takes ramps for the grid's plasma.
    pub fn new(palettes: Palettes<Pico8Color>) -> Self {
        Self { palettes }
    }
}

impl Effect for Dots {
    type Machine = Pico8;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Morphing dots",
        trick: "A dot remembers nothing. Each shape is a formula that turns a dot's number into a place: in a picture, \
                among the stars, on the ball or in a grid. To change shape, every dot slides from one answer to the \
                next, and they set out one after another. Only the dots are lit, not the pixels.",
        credit: "After the dot balls and vector bobs of Amiga demos",
        without: "every dot stays a star",
    };

    const STEERING: Option<[Dial; 2]> = Some([Dial::new("x", -64, 64), Dial::new("y", -64, 64)]);

    fn settings_at(&self, time: Time) -> Settings {
        /// Left alone, the ball forms and scatters again in this many seconds, and is whole for about half of them.
        const CYCLE: i32 = 16;
        let seconds = time.seconds();
        Settings {
            travel: Fixed::ONE + seconds / 4,
            streak: Fixed::HALF,
            gather: ((seconds / CYCLE).zigzag() * 3 - Fixed::HALF).clamp_unit(),
            y: Fixed::int(12),
            size: Fixed::int(40),
            bounce: seconds,
            height: Fixed::int(30),
            roll: seconds,
            lean: Fixed::ratio(3, 10),
            dusk: Fixed::ONE,
            ..Settings::default()
        }
    }

    fn insight(&self, _: &Settings, _: Trick) -> Insight {
        let only_in_dots = [ink::SILVER, ink::WHITE, ink::RED, ink::BLUE, ink::LAVENDER];
        Insight { top_layer: only_in_dots.iter().map(|color| 1 << color).sum(), ..Insight::default() }
    }

    fn draw(&self, settings: &Settings, trick: Trick, pico: &mut Pico8) {
        let settings = match trick {
            Trick::On => settings,
            Trick::Off => &Settings { gather: Fixed::ZERO, settle: Fixed::ZERO, ..*settings },
        };
        let picture = Snapshot::of(pico);
        pico.reset_palettes();
        backdrop::draw_dusk(settings.dusk, pico);

        let (stars, ball) = (Stars::new(settings), DotBall::new(settings));
        ball.draw_shadow(pico);
        let grid = Grid::new(settings, self.palettes.cyclic(settings.palette));
        let mut near_side = arrayvec::ArrayVec::<_, { ball::DOTS }>::new();
        // From the last to the first, which is from back to front.
        for number in (0..DOTS).rev() {
            let gathered = way(settings.gather, chance(number));
            let shape = match number.checked_sub(ball::DOTS) {
                None => Some(ball.dot(number)),
                Some(on_floor) => backdrop::floor_dot(on_floor, settings).map(|dot| (dot, false)),
            };
            let Some((dot, is_near)) = shape.filter(|_| gathered > Fixed::ZERO) else {
                if chance(number) >= settings.settle {
                    stars.draw(number, &picture, pico);
                }
                continue;
            };
            let dot = if gathered < Fixed::ONE { stars.dot(number).toward(dot, gathered) } else { dot };
            let dot = grid.settled(number, dot);
            if is_near { near_side.push(dot) } else { dot.draw(pico) }
        }
        ball.draw_core(pico);
        near_side.into_iter().for_each(|dot| dot.draw(pico));
    }
}
