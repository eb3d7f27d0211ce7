//! The ball in steps, and one of its pixels as a formula. The steps always build the original.

use std::sync::LazyLock;

use super::original::{self, BALL_BULGE, BALL_ROW, FLOOR_SPREAD, HORIZON, RADIUS, SCALE, SUBPIXELS, VANISHING_ROW};
use super::row::{CELLS, Disc, MIDDLE};
use super::{Options, PAN, Settings, Sphere, precalc_lines};
use crate::effect::ball::CELL;
use crate::effect::{Dial, Effect, Excerpt, Exhibit, Extent, Formula, Step, Trick};
use crate::machine::AtariSt;
use crate::math::{Fixed, Time};
use crate::palette::StColor;

const FLAT: usize = 0;
const BULGE: usize = 1;
const FLOOR: usize = 2;
const ONCE: usize = 3;

const FRAME: Dial = Dial::new("frame", 0, CELLS as i32);
static ORIGINAL: LazyLock<Sphere> = LazyLock::new(|| Sphere::new(Options::default()));
static FLAT_DISC: LazyLock<Sphere> =
    LazyLock::new(|| Sphere::with_disc(&Disc::new(&Options::default(), on_flat_disc), Options::default()));
/// Stands in for sky and floor until the steps come to them. The ball has black cells.
const BACKDROP: StColor = StColor::new(0x112);

pub const STEPS: [Step; 5] = [
    Step {
        title: "A flat disc",
        sentence: "Within 64 pixels of the center, divide x and y by 16. That rounds toward zero, so the middle cells \
                   are twice as wide. The XOR of a cell's two numbers picks one of four colors. Subtract the frame \
                   from one, and the cells slide.",
        dials: &[FRAME],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "The bulge",
        sentence: "Divide x and y by a z that falls to half toward the rim. The cells crowd together there, as on a \
                   ball, and the same sliding now looks like rolling.",
        dials: &[FRAME],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "The floor",
        sentence: "The floor is the same division, with the rows below the vanishing point for z, and an AND for its \
                   pattern. Point at it to see its numbers.",
        dials: &[FRAME],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "Work it out once",
        sentence: "Those divisions take an ST five seconds a screen. But the patterns repeat after four cells, so it \
                   works out four frames, and from then on only copies them.",
        dials: &[Dial::new("precalc", 0, 1), FRAME],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "A free camera",
        sentence: "The frames in memory are 40 rows taller than the screen. Start the copy on another row, and the \
                   camera moves without a single division.",
        dials: &[Dial::new("camera", -PAN, PAN)],
        exhibit: Exhibit::Memory,
    },
];

pub fn settings(step: usize, time: Time) -> Settings {
    const SECONDS_TO_WORK_OUT: i32 = 5;
    const SECONDS_TO_START_OVER: Fixed = Fixed::int(9);
    let usual = ORIGINAL.settings_at(time);
    let slow = Settings { frame: FRAME.wrap(Fixed::int((time.seconds() * 2).floor())), camera: Fixed::ZERO, ..usual };
    let precalc = ((time.seconds() + Fixed::ONE).modulo(SECONDS_TO_START_OVER) / SECONDS_TO_WORK_OUT).clamp_unit();
    match step {
        FLAT | BULGE | FLOOR => slow,
        ONCE if precalc < Fixed::ONE => Settings { precalc, frame: Fixed::ZERO, ..slow },
        ONCE => Settings { camera: Fixed::ZERO, ..usual },
        _ => usual,
    }
}

pub fn draw(step: usize, settings: &Settings, st: &mut AtariSt) {
    let sphere = if step == FLAT { &FLAT_DISC } else { &ORIGINAL };
    sphere.draw(settings, Trick::On, st);
    if step < FLOOR {
        st.palette[original::sky_color(0).into()..].fill(BACKDROP);
    }
}

/// [`original::on_ball`], if `z` were everywhere what it is at the center.
fn on_flat_disc(x: u32, y: u32) -> (u32, u32) {
    original::divided(x, y, BALL_BULGE)
}

/// A pixel of one frame in memory.
#[derive(Clone, Copy)]
struct Place {
    /// From the ball's center.
    x: i32,
    y: i32,
    frame: i32,
}

impl Place {
    fn new(excerpt: Excerpt, [column, row]: [usize; 2]) -> Self {
        let y = (excerpt.top + row) as i32 - PAN - BALL_ROW;
        Self { x: column as i32 - MIDDLE as i32, y, frame: excerpt.frame as i32 }
    }

    fn is_on_ball(self) -> bool {
        self.x * self.x + self.y * self.y < RADIUS * RADIUS
    }

    /// Its cell across and along.
    fn cell(self, on_ball: fn(u32, u32) -> (u32, u32)) -> [i32; 2] {
        let (across, along) = on_ball(self.x.unsigned_abs() * SUBPIXELS, self.y.unsigned_abs());
        [across as i32 * self.x.signum(), (along / CELL) as i32 * self.y.signum()]
    }
}

pub fn explain(
    sphere: &Sphere,
    settings: &Settings,
    extent: Extent,
    [column, row]: [usize; 2],
    formula: &mut Formula,
) -> Option<u8> {
    let (sphere, step, trick) = match extent {
        Extent::Whole(trick) => (sphere, if sphere.is_original { FLOOR } else { ONCE }, trick),
        Extent::Step(step) => (&*ORIGINAL, step, Trick::On),
    };
    let [upper, lower] = precalc_lines(HORIZON - settings.camera.round(), settings.precalc);
    if !(upper + 1..lower).contains(&(row as i32)) {
        return None;
    }
    let excerpt @ Excerpt { frame, top, .. } = sphere.excerpt(settings, trick);
    if step >= ONCE {
        let color = sphere.memory[0].pixel(frame, column, top + row);
        formula.add(
            "kept row",
            "row + 20 + camera",
            format_args!("{row} + {PAN} + {} = {}", top as i32 - PAN, top + row),
        );
        formula.add(
            "color",
            "frames[frame][kept row][column]",
            format_args!("frames[{frame}][{}][{column}] = {color}", top + row),
        );
        return Some(color);
    }
    match Place::new(excerpt, [column, row]) {
        place if place.is_on_ball() => Some(explain_ball(place, step == FLAT, formula)),
        place if step >= FLOOR => Some(explain_scenery(place, formula)),
        _ => None,
    }
}

fn explain_ball(place: Place, is_flat: bool, formula: &mut Formula) -> u8 {
    let Place { x, y, frame } = place;
    formula.add("x, y", "pixels from the center", format_args!("{x}, {y}"));
    let [across, along] = place.cell(if is_flat { on_flat_disc } else { original::on_ball });
    if is_flat {
        formula.add("across", "trunc(x / 16)", format_args!("trunc({x} / 16) = {across}"));
        formula.add("along", "trunc(y / 16)", format_args!("trunc({y} / 16) = {along}"));
    } else {
        let z = BALL_BULGE as i32 - x * x - y * y;
        formula.add("z", "8192 - x × x - y × y", format_args!("{BALL_BULGE} - {} - {} = {z}", x * x, y * y));
        formula.add("across", "trunc(512 × x / z)", format_args!("trunc({SCALE} × {x} / {z}) = {across}"));
        formula.add("along", "trunc(512 × y / z)", format_args!("trunc({SCALE} × {y} / {z}) = {along}"));
    }
    let color = original::ball_color(across as u8, (along - frame) as u8);
    let numbers = format_args!("({across} xor ({along} - {frame})) & 3 = {color}");
    formula.add("color", "(across xor (along - frame)) & 3", numbers);
    color
}

fn explain_scenery(Place { x, y, frame }: Place, formula: &mut Formula) -> u8 {
    let row = BALL_ROW + y;
    if row < HORIZON {
        let color = original::sky_color(row);
        formula.add("color", "4 + trunc(row / 16)", format_args!("4 + trunc({} / 16) = {color}", row.max(0)));
        return color;
    }
    let z = row - VANISHING_ROW;
    let (across, along) = (FLOOR_SPREAD as i32 * x / z, SCALE as i32 / z);
    let color = original::floor_color(across as u8, (along - frame) as u8);
    formula.add("x", "pixels from the middle", x);
    formula.add("z", "row - 64", format_args!("{row} - {VANISHING_ROW} = {z}"));
    formula.add("across", "trunc(4 × x / z)", format_args!("trunc({FLOOR_SPREAD} × {x} / {z}) = {across}"));
    formula.add("along", "trunc(512 / z)", format_args!("trunc({SCALE} / {z}) = {along}"));
    let numbers = format_args!("8 + ({across} & ({along} - {frame}) & 3) = {color}");
    formula.add("color", "8 + (across & (along - frame) & 3)", numbers);
    color
}
