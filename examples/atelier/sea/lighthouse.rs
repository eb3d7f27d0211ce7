//! The tower, the keeper's house and the two beams.

use glam::{Vec2, vec2};

use super::LAMP;
use super::figures::toned;
use super::palette::{BEAM, HAZE, tone};
use crate::brush::{bayer, dithered, ease};

/// Tones in hex, with the lamp at the middle of row 10.
const LANTERN: [&str; 19] = [
    "       1       ",
    "       1       ",
    "      611      ",
    "     73211     ",
    "    7432111    ",
    "   743221111   ",
    "  62111111111  ",
    "   189a9a981   ",
    "   19aaaaa91   ",
    "   19aaaaa91   ",
    "   1aaaaaaa1   ",
    "   19aaaaa91   ",
    "622189aaa981111",
    "2 2 1899981 1 1",
    "2 2 1232111 1 1",
    "875443322211111",
    " 4211111111111 ",
    "  42111111111  ",
    "   5322222111  ",
];

const HOUSE: [&str; 18] = [
    "                 51     ",
    "                 31     ",
    "     7444444444443144   ",
    "    762222222222222221  ",
    "   76642222222222222221 ",
    "  7665541111111111111111",
    " 76655554111111111111111",
    "  765595542222222222222 ",
    "  765555543333333333332 ",
    "  76555554339a3339a3332 ",
    "  76511554339933399332 ",
    "  765115543388333883332 ",
    "  765115443333333333322 ",
    "  654114442222222222222 ",
    "  544114432222222222221 ",
    "  433333321111111111111 ",
    "  111111111111111111111 ",
    "  111111111111111111111 ",
];

pub fn buildings(at: Vec2) -> Option<u8> {
    toned(&LANTERN, at - LAMP + vec2(7.0, 10.0))
        .or_else(|| tower(at))
        .or_else(|| toned(&HOUSE, at - vec2(261.0, 141.0)))
}

/// A tapering cylinder in stripes, which the sun just reaches around.
fn tower(at: Vec2) -> Option<u8> {
    let (across, down) = (at.x - LAMP.x, at.y - LAMP.y - 8.0);
    let radius = 5.2 + down * 0.075;
    if !(0.0..62.0).contains(&down) || across.abs() > radius {
        return None;
    }
    if (0.0..2.0).contains(&across) && [14.0, 34.0].iter().any(|top| (0.0..3.0).contains(&(down - top))) {
        return Some(9);
    }
    let around = across / radius;
    let is_white = ((down + 1.4 * (1.0 - around * around).sqrt() * ease(45.0, 0.0, down)) / 10.5) as i32 % 2 == 0;
    let light = ease(0.55, -1.25, around);
    Some(tone(dithered(
        if is_white { 4.7 + 4.3 * light - 2.2 * ease(0.2, 0.9, around) } else { 1.0 + 5.0 * light * light },
        0.5,
        at,
    )))
}

/// Two opposite beams seen from below the lamp: one rises and shortens as it turns to us, and the other sinks.
/// Each of five positions has a register, and the sixth is the flash as a beam passes over us.
pub fn beam(at: Vec2, sky: u8) -> u8 {
    let offset = at - LAMP;
    let slope = offset.y / (offset.x + 12.0 * offset.x.signum()) / 0.115;
    // Neighboring positions overlap in a checkered seam, which softens the beam's edges.
    let position = (slope + ((at.x + at.y) % 2.0 - 0.5) * 0.45).round();
    let (step, strength) = if position.abs() <= 2.0 {
        (position as i32, 1.35 * (1.0 - offset.x.abs() / (90.0 - 6.0 * position * position)).max(0.0).powf(1.3))
    } else {
        (3, ease(19.0, 7.0, offset.length()))
    };
    match sky {
        HAZE if strength > bayer(at) + 0.05 => BEAM.at(step),
        HAZE => tone(dithered(f32::from(HAZE) + 1.6 * ease(17.0, 4.0, offset.length()), 1.0, at)),
        _ => sky,
    }
}
