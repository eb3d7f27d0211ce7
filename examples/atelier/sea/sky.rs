//! The glow, the sun, clouds lit from below, far islands and the first stars.

use glam::{Vec2, vec2};

use super::clouds::cloud;
use super::palette::{HAZE, tone};
use super::{HORIZON, LAMP, SUN};
use crate::brush::{chance, dithered, ease, mix, noise, rough};

const SUN_RADIUS: f32 = 16.5;

pub fn sky(at: Vec2) -> u8 {
    if let Some(island) = islands(at) {
        return island;
    }
    let glow = glow(at);
    if let Some(light) = cloud(at) {
        // High clouds still catch the sun, and low ones stand dark against it.
        let low = ease(80.0, 124.0, at.y);
        let level = glow.min(8.6) - mix(0.3, 1.7, low) + light * mix(3.5, 1.7, low * low);
        return tone(dithered(level, 0.35, at)).clamp(3, 9);
    }
    if at.distance(SUN) < SUN_RADIUS {
        return if matches!(at.y as i32, 137 | 140 | 142) { 9 } else { 10 };
    }
    if chance(at.x as i32, at.y as i32, 3) < 0.004 * ease(3.2, 2.0, glow) {
        return [4, 5, 5, 6, 9][(chance(at.x as i32, at.y as i32, 4) * 5.0) as usize];
    }
    tone(dithered(glow + 0.12 * noise(at / vec2(60.0, 2.5), 5) * ease(2.5, 5.0, glow), 0.85, at)).min(9)
}

/// The tone of the clear sky.
pub fn glow(at: Vec2) -> f32 {
    let from_sun = |stretch: f32| ((at - SUN) / vec2(stretch, 1.0)).length();
    let height = HORIZON - at.y;
    let open = 2.0 + 1.8 * ease(140.0, 25.0, height) + 1.5 * (-height / 14.0).exp();
    let glow = open + 4.3 * (-(from_sun(2.3) / 50.0).powf(1.5)).exp() + 0.9 * (-from_sun(1.0) / 26.0).exp();
    mix(glow, HAZE.into(), ease(1.5, 0.7, ((at - LAMP - vec2(20.0, 0.0)) / vec2(92.0, 23.0)).length()))
}

/// Two ridges on the horizon, the nearer one darker.
fn islands(at: Vec2) -> Option<u8> {
    let ridge = |center: f32, reach: f32, height: f32, seed| {
        let top =
            height * ease(reach, 0.0, (at.x - center).abs()) * (1.0 + 0.5 * rough(vec2(at.x / 14.0, 0.0), 3, seed));
        HORIZON - at.y < top
    };
    [(ridge(-4.0, 48.0, 12.0, 21), 4), (ridge(30.0, 42.0, 8.0, 25), 5)].into_iter().find(|it| it.0).map(|it| it.1)
}
