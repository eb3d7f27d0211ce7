//! Banks of cloud, each a heap of flat puffs that the sun lights from below.

use glam::{Vec2, vec2};

use super::{HORIZON, SUN};
use crate::brush::{chance, ease, rough};

/// Each bank's center, and its half width and half height.
const BANKS: [(Vec2, Vec2); 12] = [
    (vec2(205.0, 17.0), vec2(58.0, 5.0)),
    (vec2(38.0, 36.0), vec2(88.0, 12.0)),
    (vec2(285.0, 50.0), vec2(88.0, 16.0)),
    (vec2(168.0, 72.0), vec2(62.0, 9.0)),
    (vec2(18.0, 80.0), vec2(84.0, 16.0)),
    (vec2(128.0, 95.0), vec2(44.0, 5.5)),
    (vec2(72.0, 104.0), vec2(26.0, 2.4)),
    (vec2(12.0, 114.0), vec2(48.0, 4.5)),
    (vec2(168.0, 122.0), vec2(24.0, 2.0)),
    (vec2(60.0, 126.0), vec2(36.0, 2.0)),
    (vec2(218.0, 137.0), vec2(30.0, 1.6)),
    (vec2(310.0, 131.0), vec2(44.0, 3.0)),
];

/// How much sunlight the cloud at a pixel gets, from 0 to 1, if there is one.
pub fn cloud(at: Vec2) -> Option<f32> {
    (0..).zip(BANKS).filter_map(|(seed, (center, size))| bank(at, center, size, seed)).last()
}

fn bank(at: Vec2, center: Vec2, size: Vec2, seed: u32) -> Option<f32> {
    // High banks lean toward the sun, as parallel rows do in perspective.
    let lean = (center.x - SUN.x) * (HORIZON - center.y) / 190_000.0;
    let ragged =
        vec2(7.0 * rough(at / vec2(14.0, 1.8), 2, 11), size.y.min(9.0) * 0.26 * rough(at / vec2(7.0, 4.0), 2, 14));
    let at = at - center + vec2(0.0, (at.x - center.x) * lean) + ragged;
    let puffs = 4 + (size.x * size.y / 36.0) as i32;
    // The first puff that covers a pixel is the nearest and highest, and hides the tops of those below it.
    (0..puffs).find_map(|puff| {
        let down = (puff as f32 + 0.5) / puffs as f32;
        let along =
            ((puff as f32 * 0.618 + 0.2 * chance(puff, 0, seed)).fract() * 2.0 - 1.0) * (0.3 + 0.62 * down.sqrt());
        let middle = vec2(along, down.sqrt() * 1.6 - 1.0) * size;
        let bulk = (0.7 + 0.6 * chance(puff, 1, seed)) * (1.15 - 0.7 * along.abs());
        let radius = vec2(11.0 + 14.0 * down, (1.1 + size.y * 0.36) * bulk * (1.25 - 0.65 * down));
        let within = (at - middle) / radius;
        let belly = within.dot(vec2(0.3 * (SUN.x - center.x).signum(), 1.0));
        (within.length() < 1.0)
            .then(|| 0.72 * ease(-0.2, 1.0, belly) * (0.55 + down * 0.45) + 0.33 * ease(-0.6, 0.8, at.y / size.y))
    })
}
