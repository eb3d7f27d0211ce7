//! Noise, dithering and easing.

use glam::{USizeVec2, Vec2, vec2};
use rasterline::math::scatter;

/// A number from 0 to 1 that looks random and depends only on its arguments.
pub fn chance(a: i32, b: i32, seed: u32) -> f32 {
    (scatter(scatter(scatter(seed) ^ a as u32) ^ b as u32) >> 8) as f32 / (1 << 24) as f32
}

/// Smooth hills from -1 to 1, about a unit apart.
pub fn noise(at: Vec2, seed: u32) -> f32 {
    let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
    let along_row = |y| mix(chance(cell.x, y, seed), chance(cell.x + 1, y, seed), ease(0.0, 1.0, within.x));
    mix(along_row(cell.y), along_row(cell.y + 1), ease(0.0, 1.0, within.y)) * 2.0 - 1.0
}

/// Noise with `octaves` of ever finer detail.
pub fn rough(at: Vec2, octaves: u32, seed: u32) -> f32 {
    let octave = |n: u32| noise(at * (1 << n) as f32 + vec2(0.37, 0.61) * n as f32, seed + n) / (1 << n) as f32;
    (0..octaves).map(octave).sum::<f32>() * 0.6
}

pub fn mix(from: f32, to: f32, amount: f32) -> f32 {
    from + (to - from) * amount
}

/// 0 up to `start` and 1 from `end` on, smoothly. `end` may be the smaller.
pub fn ease(start: f32, end: f32, value: f32) -> f32 {
    let t = ((value - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The threshold of a 4 x 4 ordered dither at a pixel, between 0 and 1.
pub fn bayer(at: Vec2) -> f32 {
    const ORDER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    (f32::from(ORDER[at.y as usize % 4][at.x as usize % 4]) + 0.5) / 16.0
}

/// Rounds `level` by ordered dither. Only `softness` (0 to 1) of each step is dithered and the rest stays flat, in
/// the quarter, half and three-quarter patterns alone, because sparser ones read as dirt.
pub fn dithered(level: f32, softness: f32, at: Vec2) -> i32 {
    let threshold = ((bayer(at) * 4.0).floor() + 0.5) / 4.0;
    (level + 0.5 + (threshold - 0.5) * softness).floor() as i32
}

/// The mark of a piece of text art at a pixel, unless it is blank there.
pub fn sprite(rows: &[&str], at: Vec2) -> Option<char> {
    let at = USizeVec2::try_from(at.as_ivec2()).ok()?;
    rows.get(at.y)?.chars().nth(at.x).filter(|&mark| mark != ' ')
}
