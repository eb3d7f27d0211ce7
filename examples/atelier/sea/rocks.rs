//! Faceted boulders with the sun behind them, and the spray that climbs them.

use glam::{Vec2, Vec3, vec2, vec3};

use super::SUN;
use super::palette::{SURF, tone};
use crate::brush::{chance, dithered, ease, noise, rough};

/// A heap of rock, by the middle of its waterline, its half width and its height.
struct Boulder {
    foot: Vec2,
    size: Vec2,
}

const fn boulder(x: f32, waterline: f32, half_width: f32, height: f32) -> Boulder {
    Boulder { foot: vec2(x, waterline), size: vec2(half_width, height) }
}

/// From back to front.
const BOULDERS: [Boulder; 17] = [
    boulder(314.0, 180.0, 34.0, 36.0),
    boulder(278.0, 183.0, 44.0, 29.0),
    boulder(249.0, 186.0, 33.0, 31.0),
    boulder(190.0, 184.0, 8.0, 7.0),
    boulder(224.0, 188.0, 19.0, 19.0),
    boulder(296.0, 193.0, 30.0, 23.0),
    boulder(206.0, 191.0, 12.0, 10.0),
    boulder(263.0, 195.0, 22.0, 18.0),
    boulder(239.0, 196.0, 13.0, 10.0),
    boulder(322.0, 202.0, 24.0, 21.0),
    boulder(283.0, 202.0, 13.0, 9.0),
    boulder(1.0, 241.0, 28.0, 44.0),
    boulder(30.0, 246.0, 21.0, 23.0),
    boulder(55.0, 250.0, 12.0, 10.0),
    boulder(8.0, 262.0, 30.0, 26.0),
    boulder(236.0, 234.0, 15.0, 14.0),
    boulder(254.0, 237.0, 10.0, 7.0),
];

/// Where waves burst: the foot of each plume, and its half width and height.
const PLUMES: [(Vec2, Vec2); 4] = [
    (vec2(213.0, 191.0), vec2(13.0, 26.0)),
    (vec2(274.0, 201.0), vec2(10.0, 15.0)),
    (vec2(224.0, 234.0), vec2(11.0, 21.0)),
    (vec2(46.0, 250.0), vec2(15.0, 30.0)),
];

impl Boulder {
    /// The normal of the facet at a pixel, and how far the pixel is above the water, from 0 to 1.
    fn facet(&self, at: Vec2) -> Option<(Vec3, f32)> {
        const FACETS: i32 = 14;
        let seed = (self.foot.x * 7.0 + self.foot.y) as u32;
        let within = (at - self.foot) / self.size;
        if within.abs().max_element() > 1.4 {
            return None;
        }
        let crags = vec2(rough(at / vec2(5.0, 7.0), 2, seed), rough(at / 6.0, 2, seed + 5));
        let within = within + crags * 1.5 / self.size;
        // A boulder is what is left of space after each of its planes has cut some off.
        let cuts = (0..FACETS).map(|facet| {
            let turn = (facet as f32 * 0.618 + 0.2 * chance(facet, 0, seed)).fract() * std::f32::consts::PI;
            let facing = 0.15 + 0.68 * facet as f32 / FACETS as f32;
            let normal = (vec2(turn.cos(), -turn.sin()) * (1.0 - facing * facing).sqrt()).extend(facing);
            ((0.92 - 0.3 * facing + 0.2 * chance(facet, 1, seed) - normal.truncate().dot(within)) / normal.z, normal)
        });
        let (depth, normal) = cuts.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (depth > 0.0 && within.y < 0.14 * depth).then_some((normal, -within.y))
    }
}

fn nearest(at: Vec2) -> Option<(usize, Vec3, f32)> {
    BOULDERS.iter().enumerate().rev().find_map(|(index, it)| it.facet(at).map(|(normal, up)| (index, normal, up)))
}

pub fn rock(at: Vec2) -> Option<u8> {
    let (index, normal, up) = nearest(at)?;
    let sunward = (SUN.x - at.x).signum();
    let sunlight = normal.dot(vec3(0.85 * sunward, -0.5, 0.0)).max(0.0);
    let skylight = ease(0.25, 0.85, -normal.y);
    let is_edge = |step: Vec2| nearest(at + step).is_none_or(|(behind, ..)| behind < index);
    let is_tucked = |step: Vec2| nearest(at + step).is_some_and(|(front, ..)| front > index);
    let rim = if is_edge(vec2(sunward, -1.0)) { 2.4 * ease(0.2, 0.8, sunlight) } else { 0.0 };
    let crack = noise(vec2(at.x + at.y * 0.5 * sunward, at.y * 0.4) / 5.0, 80).abs() < 0.07;
    let shade = if crack || is_tucked(vec2(0.0, 2.0)) { 0.45 } else { 1.0 };
    let level = (0.9 + skylight * ease(250.0, 150.0, at.y).mul_add(1.1, 0.35) + 4.0 * sunlight.powi(3) + rim)
        * shade
        * (0.3 + 0.7 * ease(-0.05, 0.4, up));
    Some(tone(dithered(level, 0.15, at)))
}

/// Drops that are thrown up and outward: the farther from the foot of their plume, the later they shine.
pub fn spray(at: Vec2) -> Option<u8> {
    PLUMES.iter().find_map(|&(foot, size)| {
        let within = (at - foot) / size;
        let jets = noise(vec2(within.x / (0.45 - within.y) * 4.0, foot.x), 90);
        let flown = within.length() / (0.85 + 0.3 * jets);
        let drop = within.y < 0.05 && chance(at.x as i32, at.y as i32, 91) < ease(1.25, 0.15, flown).powi(2);
        drop.then(|| {
            SURF.at((foot.x / 45.0 + flown * 2.2 + 1.8 * chance(at.x as i32, at.y as i32, 92).powi(2)).floor() as i32)
        })
    })
}

/// About how far the water at a pixel is from the nearest rock, in pixels as they measure across the picture.
pub fn offshore(at: Vec2) -> f32 {
    let distance = |it: &Boulder| {
        let offset = (at - it.foot) * vec2(1.0, if at.y < it.foot.y { 4.0 } else { 2.4 });
        (offset - vec2(offset.x.clamp(-it.size.x, it.size.x) * 0.85, 0.0)).length() - it.size.y * 0.2
    };
    BOULDERS.iter().map(distance).fold(f32::MAX, f32::min)
}

/// How strongly the water at a pixel mirrors rock, from 0 to 1.
pub fn reflection(at: Vec2) -> f32 {
    let strength = |it: &Boulder| ease(1.35, 0.3, ((at - it.foot) / it.size).length());
    BOULDERS.iter().filter(|it| at.y > it.foot.y).map(strength).fold(0.0, f32::max)
}
