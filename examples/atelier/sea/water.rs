//! Swell in perspective, the sky's reflection on it, the sun's path and the foam around the rocks.

use glam::{Vec2, vec2};

use super::palette::{GLITTER, SURF, SWELL, tone};
use super::{HORIZON, SUN, rocks, sky};
use crate::brush::{chance, dithered, ease, mix, noise, rough};

pub fn water(at: Vec2) -> u8 {
    let near = (at.y - HORIZON) / 112.0;
    // True perspective would pack the far waves finer than the rows, so depth is only the logarithm of nearness.
    let ground = vec2((at.x - 160.0) / (0.16 + near), 7.0 * (0.07 + near).ln());
    let ripple = rough(ground * vec2(1.0 / 15.0, 8.0), 2, 50);
    // Folded noise comes to points, as crests do.
    let peaks = noise(ground * vec2(1.0 / 38.0, 1.1), 54).abs();
    let crest = ground.y * 0.68 + ground.x / 420.0 + 0.45 * noise(ground * vec2(1.0 / 110.0, 0.7), 52) - 0.42 * peaks;
    let wave = crest + 0.17 * ripple + 0.08 * noise(vec2(ground.x / 11.0, at.y), 56);

    if let Some(foam) = foam(at, ripple) {
        return foam;
    }
    let shadow = rocks::reflection(at + vec2(ripple * 5.0, 0.0));
    if shadow > 0.55 + 0.6 * ripple {
        return if shadow > 0.95 + 0.6 * ripple { 1 } else { 2 };
    }

    let streak = rough(vec2(ground.x / mix(42.0, 15.0, near.sqrt()), ground.y * 5.0 + at.y * 0.45), 2, 60);
    let off_path = (at.x - SUN.x + 9.0 * near * noise(vec2(0.0, ground.y * 2.5), 61)).abs() / (13.0 + 36.0 * near);
    let glint = streak + mix(0.7, 0.16, near.sqrt()) - 0.62 * off_path * off_path;
    if glint > 0.12 {
        let spark = noise(vec2(ground.x / 14.0, at.y * 0.8), 62);
        return if glint > 0.62 { 9 } else { GLITTER.at((wave * 8.0 + spark * 2.5).floor() as i32) };
    }

    // Flat water mirrors the sky, mostly far away and beside the path.
    let mirrored = sky::glow(vec2(at.x, HORIZON - 6.0 - near * 60.0));
    let mirror = streak + mix(0.75, -0.75, ease(-0.15, 0.62, near)) + mix(0.5, 0.72, near) * ease(2.4, 0.5, off_path);
    if mirror > 0.0 {
        let level =
            mirrored - 3.0 + near + mirror.min(1.0) * 0.9 + streak * 1.3 + ease(1.8, 0.5, off_path) * near * 2.5;
        return tone(level.round().clamp(3.0, 7.0) as i32);
    }
    SWELL.at(dithered(wave * SWELL.steps(), 0.3 * near, at))
}

/// Lacy rings that run in to the shore.
fn foam(at: Vec2, ripple: f32) -> Option<u8> {
    let offshore = rocks::offshore(at) + ripple * 3.0;
    let lace = noise(at / vec2(5.0, 1.6), 70).abs() + 0.25 * chance(at.x as i32, at.y as i32, 71);
    (lace < 0.95 * ease(21.0, -3.0, offshore)).then(|| SURF.at((at.x / 45.0 - offshore / 3.2).floor() as i32))
}
