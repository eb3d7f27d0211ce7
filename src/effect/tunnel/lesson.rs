//! The tunnel in steps. They always build Corda's, with every pixel worked out, and the tube has the same ones.

use std::sync::LazyLock;

use fearless_simd::{Simd, dispatch};

use super::finish::WIDE_OPEN;
use super::layers::{Layers, Optics, PERSPECTIVE, Sight};
use super::motion::LOOP_SPACING;
use super::polar::AngleUnit;
use super::{Options, Settings, Tunnel, paint_rows};
use crate::effect::{Dial, Effect, Exhibit, Formula, Step, Trick};
use crate::machine::Tic80;
use crate::math::lanes::{Operand, Short};
use crate::math::{Fixed, Time, simd};

const ANGLE: usize = 0;
const DISTANCE: usize = 1;
const AND: usize = 2;
const SHADING: usize = 3;
const SECOND_LAYER: usize = 4;

/// While one side of the AND stands at this, the other comes through as it is.
const BOTH_BITS: i32 = 0b11;

static CORDA: LazyLock<Tunnel> = LazyLock::new(|| Tunnel::new(Options::default()));

/// After 8 of either, the picture is the same again.
const SPIN: Dial = Dial::new("spin", 0, 8);
const DEPTH: Dial = Dial::new("depth", 0, 8);
const CENTER_X: Dial = Dial::new("center_x", -120, 120);
pub const STEERING: [Dial; 2] = [CENTER_X, Dial::new("center_y", -68, 68)];

pub const STEPS: [Step; 5] = [
    Step {
        title: "The angle",
        sentence: "Measure each pixel's angle around a center, in sectors: about 32 to a turn. Its two low bits are the \
                   color. Subtract a number that grows, and the wheel turns.",
        dials: &[SPIN, CENTER_X],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "One over distance",
        sentence: "Things look half as large when twice as far. So a pixel at distance r from the center sees the wall \
                   at depth 6 / r. Add a number that grows, and we fly.",
        dials: &[DEPTH, CENTER_X],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "The AND",
        sentence: "Sector and ring are now a place on the wall, and any texture would do. The cheapest is to AND the \
                   two whole numbers, and keep the two low bits.",
        dials: &[SPIN, DEPTH],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "Shading",
        sentence: "Multiply by r. The far end sinks into color 0, which hides the noise there, and near tiles climb \
                   the palette.",
        dials: &[Dial::new("glow", 0, 4)],
        exhibit: Exhibit::Colors,
    },
    Step {
        title: "The second layer",
        sentence: "Add the depth of a narrower tube to the sector, and spokes wind into arms. Draw four sectors in \
                   eight, in the last four colors, and cut them into hoops. Point at an arm to see both tests.",
        dials: &[Dial::new("swirl", 0, 6), DEPTH],
        exhibit: Exhibit::Memory,
    },
];

pub fn settings(time: Time) -> Settings {
    const SECTORS_PER_SECOND: i32 = 1;
    const RINGS_PER_SECOND: i32 = 2;
    /// Brighter than Corda's ever is, so that the near tiles climb well up the palette.
    const GLOW: Fixed = Fixed::ratio(3, 2);
    /// Half again Corda's, so that the hoops are thick enough to show the arms.
    const SWIRL: Fixed = Fixed::ratio(3, 2);
    Settings {
        spin: SPIN.wrap(time.seconds() * SECTORS_PER_SECOND),
        depth: DEPTH.wrap(time.seconds() * RINGS_PER_SECOND),
        glow: GLOW,
        swirl: SWIRL,
        spacing: LOOP_SPACING,
        ..Settings::default()
    }
}

/// The settings without what a step has not come to, and without what a show can add.
fn reached(settings: &Settings, step: usize) -> Settings {
    let &Settings { spin, depth, center_x, center_y, glow, swirl, spacing, .. } = settings;
    Settings {
        spin: if step == DISTANCE { Fixed::int(-BOTH_BITS) } else { spin },
        depth: if step == ANGLE { Fixed::int(BOTH_BITS) } else { depth },
        center_x,
        center_y,
        glow: if step >= SHADING { glow } else { Fixed::ONE },
        swirl: if step >= SECOND_LAYER { swirl } else { Fixed::ZERO },
        spacing,
        contrast: Fixed::ONE,
        mouth: WIDE_OPEN,
        solid: Fixed::ONE,
        light: Fixed::ONE,
        ..Settings::default()
    }
}

pub fn draw(step: usize, settings: &Settings, tic: &mut Tic80) {
    let settings = &reached(settings, step);
    let sectors = if step == DISTANCE { AngleUnit::per_radian(Fixed::ZERO) } else { CORDA.sectors };
    let optics = Optics::new(sectors, if step == ANGLE { Fixed::ZERO } else { PERSPECTIVE }, settings.spacing);
    match step {
        ANGLE | DISTANCE | AND => dispatch!(simd::level(), simd => paint_unshaded(simd, &optics, settings, tic)),
        _ => CORDA.draw(settings, Trick::On, tic),
    }
}

/// The wall, lit everywhere as it is at radius 1.
#[inline(always)]
fn paint_unshaded<S: Simd>(simd: S, optics: &Optics, settings: &Settings, tic: &mut Tic80) {
    let (layers, radius, mut pixels) = (Layers::new(settings), Short::ratio(1, 1).lanes(simd), [0; Tic80::PIXELS]);
    paint_rows(
        simd,
        settings,
        optics,
        &CORDA.grid.solid,
        &mut pixels,
        #[inline(always)]
        |sight, _| layers.wall(Sight { radius, ..sight }).level.floor(),
    );
    tic.blit(&pixels);
}

pub fn explain(step: usize, settings: &Settings, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
    let reading = CORDA.reading(reached(settings, step), pixel)?;
    if step >= SHADING {
        return Some(reading.write_out(formula));
    }
    reading.write_place(formula);
    if step != ANGLE {
        reading.write_radius(formula);
    }
    let sector = if step == DISTANCE { BOTH_BITS } else { reading.write_sector(formula).floor() };
    let ring = if step == ANGLE { BOTH_BITS } else { reading.write_ring(formula).floor() };
    let color = sector & ring & BOTH_BITS;
    match step {
        ANGLE => formula.add("color", "floor(sector) & 3", format_args!("{sector} & 3 = {color}")),
        DISTANCE => formula.add("color", "floor(ring) & 3", format_args!("{ring} & 3 = {color}")),
        _ => formula.add("color", "floor(sector) & floor(ring) & 3", format_args!("{sector} & {ring} & 3 = {color}")),
    }
    Some(color as u8)
}
