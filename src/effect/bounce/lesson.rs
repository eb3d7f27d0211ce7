//! The bouncing ball in steps, and where in memory one of its pixels is copied from.

use super::{Bounce, Leap, Settings, backdrop, sprites};
use crate::effect::sphere::original::{HORIZON, SCALE, VANISHING_ROW};
use crate::effect::sphere::precalc_lines;
use crate::effect::{Dial, Effect, Exhibit, Extent, Formula, Step, Trick};
use crate::machine::AtariSt;
use crate::math::{Fixed, Time};

const FRAMES: usize = 0;
const SIZES: usize = 1;
const SQUASH: usize = 2;
const FLOOR: usize = 3;

const ROLL: Dial = Dial::new("roll", 0, 1);
const DISTANCE: Dial = Dial::new("distance", 1, 8);
const BOUNCE: Dial = Dial::new("bounce", 0, 1);
const TRAVEL: Dial = Dial::new("travel", 0, 4);

pub const STEPS: [Step; 5] = [
    Step {
        title: "Eight frames",
        sentence: "The ball is worked out beforehand, in eight frames that roll it by one check. Then red and white \
                   swap registers, and the same eight roll it by the next.",
        dials: &[ROLL],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "Many sizes",
        sentence: "An ST is too slow to scale a picture, so those frames are kept in 38 sizes. Divide the ball's radius \
                   by its distance, and take the smallest that is large enough.",
        dials: &[DISTANCE],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "Leave out rows",
        sentence: "Each row on screen is a copy of any row in memory. Skip some, and the ball has any height that you \
                   like. That is also how it squashes when it lands.",
        dials: &[Dial::new("squash", 0, 1), BOUNCE],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "Rows of floor",
        sentence: "The floor's pattern repeats after four cells, so each of its rows has only four looks. All are kept, \
                   and picking among them moves the floor.",
        dials: &[TRAVEL],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "The mirror",
        sentence: "Pick the ball's rows once more, from the bottom up, and copy them through a dither that thins out. \
                   That makes its image in the floor.",
        dials: &[Dial::new("mirror", 0, 1), BOUNCE],
        exhibit: Exhibit::Memory,
    },
];

pub fn settings(ball: &Bounce, step: usize, time: Time) -> Settings {
    let (seconds, usual) = (time.seconds(), ball.settings_at(Time::ZERO));
    let still = Settings { distance: Fixed::ONE, squash: Fixed::ZERO, camera: Fixed::ZERO, ..usual };
    match step {
        FRAMES => Settings { roll: ROLL.wrap(seconds / 4), ..still },
        SIZES => Settings { distance: Fixed::int(3).lerp(Fixed::ratio(6, 5), (seconds / 10).zigzag()), ..still },
        SQUASH => {
            let squash = Fixed::ONE.lerp(Fixed::ratio(1, 4), (seconds / 6).zigzag());
            Settings { squash, distance: Fixed::ratio(5, 4), height: Fixed::HALF, ..still }
        }
        FLOOR => Settings { travel: TRAVEL.wrap(seconds), squash: Fixed::ZERO, x: Fixed::int(2), ..usual },
        _ => {
            let (bounce, distance) = (BOUNCE.wrap(seconds / 3), Fixed::ratio(3, 2));
            Settings { bounce, distance, mirror: Fixed::ratio(3, 4), height: Fixed::HALF, ..still }
        }
    }
}

pub fn draw(ball: &Bounce, step: usize, settings: &Settings, st: &mut AtariSt) {
    if step < FLOOR {
        ball.prepare(settings, st);
        sprites::draw(st, ball.sprites(), &Leap::new(settings, Trick::On), Fixed::ZERO);
    } else {
        ball.draw(settings, Trick::On, st);
    }
}

/// It knows nothing of the shadow, the rings and the mirror image, which are drawn over the floor.
pub fn explain(
    ball: &Bounce,
    settings: &Settings,
    extent: Extent,
    pixel @ [x, y]: [usize; 2],
    formula: &mut Formula,
) -> Option<u8> {
    let (has_floor, trick) = match extent {
        Extent::Whole(trick) => (true, trick),
        Extent::Step(step) => (step >= FLOOR, Trick::On),
    };
    let (pose, camera) = (Leap::new(settings, trick).pose, settings.camera.round());
    let [upper, lower] = precalc_lines(HORIZON - camera, settings.precalc);
    if has_floor && (settings.rim > Fixed::ZERO || !(upper + 1..lower).contains(&(y as i32))) {
        return None;
    }
    let sprite = sprites::choose(ball.sprites(), &pose);
    let bank = &ball.sprites()[sprite.size];
    if let Some([column, row]) = sprite.source_of(bank, &pose, pixel) {
        let (frame, kept, height) = (sprite.frame, bank.height(), pose.half_height * 2);
        let (roll, from_top) = (pose.roll.fract(), sprites::from_top(&pose, y));
        let color = bank.pixel(frame, column, row);
        formula.add("height", "128 / distance, less the squash", format_args!("{height:.1}"));
        formula.add("kept", "the height of the next size up", kept);
        formula.add("frame", "floor(16 × roll) mod 8", format_args!("floor(16 × {roll:.3}) mod 8 = {frame}"));
        formula.add("row", "rows down × kept / height", format_args!("{from_top:.1} × {kept} / {height:.1} = {row}"));
        formula.add("color", "ball[frame][row][column]", format_args!("ball[{frame}][{row}][{column}] = {color}"));
        return Some(color);
    }
    let row = y as i32 + camera;
    if !has_floor || row < HORIZON {
        return None;
    }
    let travel = if trick == Trick::On { TRAVEL.wrap(settings.travel) } else { Fixed::ZERO };
    let (z, look) = (row - VANISHING_ROW, backdrop::floor_look(row, travel));
    let color = ball.memory[backdrop::FLOOR_BANK].pixel(look, x, (row - HORIZON) as usize);
    formula.add("z", "row + camera - 64", format_args!("{y} + {camera} - {VANISHING_ROW} = {z}"));
    let numbers = format_args!("floor({SCALE} / {z} - {travel:.2}) mod 4 = {look}");
    formula.add("look", "floor(512 / z - travel) mod 4", numbers);
    formula.add("color", "looks[look][z][column]", format_args!("looks[{look}][{z}][{x}] = {color}"));
    Some(color)
}
