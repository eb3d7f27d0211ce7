//! The glow, the sun, clouds lit from below, far islands and the first stars.

use glam::{Vec2, vec2};

use super::palette::{HAZE, tone};
use super::{HORIZON, LAMP, SUN};
use crate::brush::{chance, dithered, ease, mix, noise, rough};

const SUN_RADIUS: f32 = 16.5;

/// Each cloud's center, and its half width and half height.
const CLOUDS: [(Vec2, Vec2); 11] = [
    (vec2(30.0, 84.0), vec2(78.0, 15.0)),
    (vec2(150.0, 70.0), vec2(75.0, 11.0)),
    (vec2(290.0, 52.0), vec2(85.0, 15.0)),
    (vec2(50.0, 38.0), vec2(95.0, 12.0)),
    (vec2(200.0, 22.0), vec2(60.0, 6.0)),
    (vec2(135.0, 98.0), vec2(48.0, 6.0)),
    (vec2(25.0, 112.0), vec2(52.0, 5.0)),
    (vec2(72.0, 123.0), vec2(40.0, 2.6)),
    (vec2(142.0, 132.0), vec2(46.0, 2.6)),
    (vec2(150.0, 116.0), vec2(30.0, 2.4)),
    (vec2(300.0, 134.0), vec2(70.0, 4.0)),
];

pub fn sky(at: Vec2) -> u8 {
    if let Some(island) = islands(at) {
        return island;
    }
    let glow = glow(at);
    if cloud(at) > 0.0 {
        // Sunlight enters from below, and dies away with the depth of cloud that it has crossed.
        let toward_sun = vec2((SUN.x - at.x) / 130.0, 1.0);
        let crossed: f32 = (1..9).map(|step| ease(-0.05, 0.25, cloud(at + toward_sun * step as f32))).sum();
        let billows = rough(at / vec2(13.0, 4.0), 2, 40);
        let lit = ease(7.5, -0.5, crossed + billows * 2.2);
        let low = ease(100.0, 122.0, at.y);
        return tone(dithered(glow.min(8.3) - 0.9 - low * 1.2 + lit * lit * mix(3.3, 1.2, low), 0.6, at)).clamp(2, 9);
    }
    if at.distance(SUN) < SUN_RADIUS {
        return tone(dithered(10.2 - ease(135.0, 147.0, at.y), 1.0, at));
    }
    if chance(at.x as i32, at.y as i32, 3) < 0.005 * ease(3.2, 2.0, glow) {
        return tone(5 + (chance(at.x as i32, at.y as i32, 4) * 2.0) as i32);
    }
    tone(dithered(glow + 0.16 * noise(at / vec2(60.0, 2.5), 5), 0.8, at)).min(9)
}

/// The tone of the clear sky.
pub fn glow(at: Vec2) -> f32 {
    let from_sun = |stretch: f32| ((at - SUN) / vec2(stretch, 1.0)).length();
    let height = HORIZON - at.y;
    let open = 1.75 + 2.0 * ease(150.0, 20.0, height) + 1.5 * (-height / 14.0).exp();
    let glow = open + 4.3 * (-(from_sun(2.3) / 50.0).powf(1.5)).exp() + 0.9 * (-from_sun(1.0) / 26.0).exp();
    mix(glow, HAZE.into(), ease(1.5, 0.7, ((at - LAMP - vec2(15.0, 0.0)) / vec2(85.0, 24.0)).length()))
}

/// Above 0 within a cloud. Clouds have flat bases and heaped tops.
fn cloud(at: Vec2) -> f32 {
    let body = |&(center, size): &(Vec2, Vec2)| {
        let tilted = at - center + vec2(0.0, (at.x - center.x) * (center.x - SUN.x) * (HORIZON - center.y) / 200_000.0);
        let within = tilted / size * vec2(1.0, if tilted.y > 0.0 { 1.5 } else { 0.9 });
        1.0 - within.length()
    };
    let grain = mix(5.5, 2.5, ease(60.0, 130.0, at.y));
    CLOUDS.iter().map(body).fold(-9.0, f32::max) + 0.5 * rough(at / vec2(26.0, grain), 3, 11)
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
