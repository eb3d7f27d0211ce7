//! Light on the article's shapes. It does not move, so it is free once the frames are made.
//!
//! Everything here is a level on a ladder of all 16 registers, in 64ths of a rung, and ordered dithering picks
//! between the two nearest rungs.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

use super::shapes::{BALL_ROW, Ball, HORIZON, MIDDLE, RADIUS, Row, VANISHING_ROW, WIDTH};
use crate::math::bayer;

/// The ball from dark to bright, its outline, the floor from shadow to haze, and the sky from the horizon up.
const LADDER: [u8; 16] = [0, 1, 2, 3, 12, 13, 15, 14, 8, 9, 10, 11, 7, 6, 5, 4];
const RUNG: i16 = 64;
const HIGHLIGHT: i16 = 5 * RUNG;
const OUTLINE: u8 = 6;
const SHADOW: i16 = 7 * RUNG;
const FLOOR: i16 = 8 * RUNG;
const HAZE: i16 = 12 * RUNG;
const ZENITH: i16 = 15 * RUNG;

/// What stays the same from row to row.
pub struct Shading {
    thresholds: [[i16; WIDTH]; 8],
    /// The heights in rows of a far and a near range of mountains.
    ridges: [[i16; WIDTH]; 2],
}

impl Shading {
    pub fn new() -> Self {
        let peaks = |x: usize, period: usize| (x % period).abs_diff(period / 2) as i16;
        let valley = |x: usize| (x.abs_diff(MIDDLE) as i16 - 30).clamp(0, 100);
        let far = |x: usize| (2 * peaks(x + 20, 74) + 2 * peaks(x, 46) + 2 * peaks(x, 14) + 10) * valley(x) / 440;
        let near = |x: usize| (2 * peaks(x + 50, 96) + 2 * peaks(x + 9, 34) + peaks(x, 10) - 30) * valley(x) / 700;
        Self {
            thresholds: std::array::from_fn(|y| std::array::from_fn(|x| bayer(x, y).into())),
            ridges: [std::array::from_fn(far), std::array::from_fn(near)],
        }
    }

    /// Colors a traced row.
    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, ball: &Ball, row: &mut Row) {
        let thresholds = &self.thresholds[row.y as usize % 8];
        if row.y < HORIZON {
            self.sky(row, thresholds)
        } else {
            floor(row, thresholds)
        }
        if !row.ball.is_empty() {
            light_ball(ball, row, thresholds);
        }
        let ladder = u8x32::block_splat(u8x16::load_array(simd, LADDER));
        for rungs in row.colors.as_flattened_mut().as_chunks_mut().0 {
            ladder.swizzle_dyn_within_blocks(u8x32::load_array(simd, *rungs)).store_array(rungs);
        }
    }

    /// A glow that falls off from behind the ball, and mountains against it.
    #[inline(always)]
    fn sky(&self, row: &mut Row, thresholds: &[i16; WIDTH]) {
        let height = (HORIZON - row.y) as i16;
        let [far, near] = &self.ridges;
        let rungs: [u8; WIDTH] = std::array::from_fn(|x| {
            let aside = x as i16 - MIDDLE as i16;
            let sky = HAZE + height * 3 - 40 + ((aside * aside) >> 9);
            let mountain = if height <= near[x] { 2 * RUNG + height * 6 } else { RUNG - 8 + height * 6 };
            let level = if height <= near[x].max(far[x]) { HAZE + mountain } else { sky };
            ((level.clamp(HAZE, ZENITH) + thresholds[x]) >> 6) as u8
        });
        row.colors = [rungs; 4];
    }
}

/// The tiles fade into haze before they get too small for the pixels, and darken under the ball.
#[inline(always)]
fn floor(row: &mut Row, thresholds: &[i16; WIDTH]) {
    let z = (row.y - VANISHING_ROW) as i16;
    let contrast = ((z - 12) * 2).clamp(0, RUNG);
    let mist = (62 - z).max(0);
    let base = FLOOR + (mist * mist / 13).min(HAZE - FLOOR);
    let below_contact = (row.y - (BALL_ROW + RADIUS - 3)) as i16;
    let shade: [i16; WIDTH] = std::array::from_fn(|x| {
        let aside = x as i16 - MIDDLE as i16 - 12;
        let distance = ((aside * aside) >> 4).saturating_add(below_contact.abs().min(40).pow(2) * 3 / 2);
        (distance / 4 - 36).clamp(0, RUNG)
    });
    for (along, colors) in (0..).zip(&mut row.colors) {
        for x in 0..WIDTH {
            let tile = i16::from((row.across[x] ^ along) & 3);
            let lit = (base + tile * contrast).min(HAZE) - SHADOW;
            let dimmed = (lit - RUNG) >> 2;
            let level = SHADOW + dimmed + (((lit - dimmed) * shade[x]) >> 6);
            colors[x] = ((level + thresholds[x]) >> 6) as u8;
        }
    }
}

/// A lamp above the viewer's left shoulder, and a ring of one pixel around the edge.
#[inline(always)]
fn light_ball(ball: &Ball, row: &mut Row, thresholds: &[i16; WIDTH]) {
    let y = row.y - BALL_ROW;
    let next_out = ball.chord(BALL_ROW + y.abs() + 1).map_or(0, |chord| chord.length);
    let inner = next_out.min(row.ball.end - MIDDLE - 1);

    // The surface's direction, with 256 for 1.
    let mut diffuse = [0_i16; WIDTH];
    let mut gloss = [0_i16; WIDTH];
    let down = y * 256 / RADIUS;
    for column in 0..inner {
        let aside = column as i32 * ball.aspect as i32 / RADIUS;
        let toward = i32::from(((256 * 256 - 1 - aside * aside - down * down).max(0) as u16).isqrt());
        for (x, aside) in [(MIDDLE - column, -aside), (MIDDLE + column, aside)] {
            diffuse[x] = ((-118 * aside - 154 * down + 166 * toward) >> 10) as i16;
            gloss[x] = (((aside + 84).pow(2) + (down + 104).pow(2)) >> 5) as i16;
        }
    }
    let lit = MIDDLE + 1 - inner.max(1)..MIDDLE + inner;
    for (along, colors) in (0..).zip(&mut row.colors) {
        colors[row.ball.clone()].fill(OUTLINE);
        for x in lit.clone() {
            let tile = i16::from((row.across[x] ^ along) & 3);
            let light = 16 + (diffuse[x] + 8).max(0) * 3 / 4;
            let level = (((5 + 4 * tile) * light) >> 2) + (80 - gloss[x]).max(0).pow(2) / 24;
            // Dithering only half of each step leaves the tiles calm enough to follow.
            colors[x] = ((level.min(HIGHLIGHT) + RUNG / 4 + thresholds[x] / 2) >> 6) as u8;
        }
    }
}
