//! What a show adds to the ball: the light of [`ball`]'s lamp, an outline and a shadow. Shades are levels on the
//! [ladder](super::ladder). The light does not move, so it is free once the frames are made.

use fearless_simd::prelude::*;

use super::ladder::{self, HIGHLIGHT, OUTLINE, RUNG, Thresholds, rung};
use super::original::{BALL_ROW, HORIZON, RADIUS, SUBPIXELS};
use super::row::{Disc, MIDDLE, Row, WIDTH};
use super::scenery::{self, Scenery};
use crate::effect::ball::{self, FULL_LIGHT, HIGHLIGHT_EDGE, SHADOW_SHIFT_PARTS, UNIT};

/// The light on the side that faces away from the lamp, where a rung is full light.
const AMBIENT: i16 = RUNG / 4;
/// How far the lamp's light creeps around to that side, in the units of [`ball::diffuse`]. It is less than a
/// [`ball::Point`] has, because here the ambient light already shows the cells there.
const SHORT_WRAP: i16 = FULL_LIGHT / 8;
/// The quarters of a rung that the darkest cell climbs in full light. Each brighter tone climbs one rung more.
const DARKEST_TONE: i16 = 5;
/// The square of a point's depth in the highlight, divided by this, is the levels that it gains: up to four rungs.
const HIGHLIGHT_SOFTNESS: i16 = 24;

/// The shadow's center: three rows above the ball's lowest point, and to the side away from the lamp.
const SHADOW_ROW: i32 = BALL_ROW + RADIUS - 3;
const SHADOW_COLUMN: i16 = MIDDLE as i16 + (RADIUS / SHADOW_SHIFT_PARTS) as i16;
/// A pixel's distance from there is `(columns² + ROW_WEIGHT * rows²) / SHADOW_GRAIN`, with no root taken. This weight
/// makes the shadow about five times as wide as it is deep.
const ROW_WEIGHT: i32 = 24;
/// This keeps the distance within 16 bits.
const SHADOW_GRAIN: i16 = 16;
/// The distance at which full shadow ends, 48 columns to the side or 10 rows down.
const SHADOW_CORE: i16 = 48 * 48 / SHADOW_GRAIN;
/// The distance beyond that for each level of daylight that returns.
const SHADOW_SOFTNESS: i16 = 4;
/// Rows further off than this are in daylight, and their squares would overflow.
const SHADOW_REACH: i32 = 40;

/// What stays the same from row to row.
pub struct Shading {
    thresholds: Thresholds,
    scenery: Scenery,
}

impl Shading {
    pub fn new() -> Self {
        Self { thresholds: Thresholds::new(), scenery: Scenery::new() }
    }

    /// Colors a traced row.
    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, disc: &Disc, row: &mut Row) {
        let thresholds = self.thresholds.of_row(row.y);
        if row.y < HORIZON {
            self.scenery.paint_sky(row, thresholds);
        } else {
            scenery::paint_floor(row, &daylight(row.y), thresholds);
        }
        if !row.ball.is_empty() {
            paint_ball(disc, row, thresholds);
        }
        ladder::name_registers(simd, row);
    }
}

/// The light on a row of the floor, in which the ball's shadow is a soft ellipse.
#[inline(always)]
fn daylight(y: i32) -> [i16; WIDTH] {
    let down = (y - SHADOW_ROW).abs().min(SHADOW_REACH);
    let row_distance = (ROW_WEIGHT * down * down / i32::from(SHADOW_GRAIN)) as i16;
    std::array::from_fn(|x| {
        let aside = x as i16 - SHADOW_COLUMN;
        let distance = (aside * aside / SHADOW_GRAIN).saturating_add(row_distance);
        ((distance - SHADOW_CORE) / SHADOW_SOFTNESS).clamp(0, RUNG)
    })
}

/// The lamp's light on the cells, inside a ring of one pixel.
#[inline(always)]
fn paint_ball(disc: &Disc, row: &mut Row, thresholds: &[i16; WIDTH]) {
    let y = row.y - BALL_ROW;
    // The ring is wherever the next pixel or the next row outward is not the ball's.
    let next_row_out = disc.chord(BALL_ROW + y.abs() + 1).map_or(0, |chord| chord.length);
    let inside_ring = next_row_out.min(row.ball.end - MIDDLE - 1);

    let (mut diffuse, mut from_highlight) = ([0; WIDTH], [0; WIDTH]);
    let down = y * UNIT / RADIUS;
    for column in 0..inside_ring {
        let aside = (column as u32 * disc.pixel_width * (UNIT as u32 / SUBPIXELS)) as i32 / RADIUS;
        for (x, aside) in [(MIDDLE - column, -aside), (MIDDLE + column, aside)] {
            (diffuse[x], from_highlight[x]) = (ball::diffuse(aside, down), ball::from_highlight(aside, down));
        }
    }
    let lit = MIDDLE + 1 - inside_ring.max(1)..MIDDLE + inside_ring;
    for (along, colors) in (0..).zip(&mut row.colors) {
        colors[row.ball.clone()].fill(rung(OUTLINE));
        for x in lit.clone() {
            let light = AMBIENT + (diffuse[x] + SHORT_WRAP).max(0) * (RUNG - AMBIENT) / FULL_LIGHT;
            let quarters = DARKEST_TONE + 4 * i16::from(ball::tone(row.across[x], along));
            let gloss = (HIGHLIGHT_EDGE - from_highlight[x]).max(0).pow(2) / HIGHLIGHT_SOFTNESS;
            let level = (quarters * light / 4 + gloss).min(HIGHLIGHT);
            colors[x] = rung(level + ball::calmed(thresholds[x]));
        }
    }
}
