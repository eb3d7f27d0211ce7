//! The best few of the Amiga's 4,096 colors, or the ST's 512, for a picture.
//!
//! An ordinary quantizer's colors, rounded to a few bits a gun afterwards, fall on top of each other and tint the
//! grays. So this is k-means in which a mean may only stand on a color that the machine has.

use glam::Vec3;

use super::dither::{Eye, Tint, cheapest, nearest};
use crate::palette::Guns;

/// Below 1, a small patch of its own color (lips, a flag) counts for more against a wide sky.
const AREA_EXPONENT: f32 = 0.7;
const SETTLING_ROUNDS: usize = 6;

/// All the pixels that round to one of the machine's colors.
struct Swatch {
    color: Vec3,
    tint: Tint,
    weight: f32,
}

/// Up to `count` colors for these sRGB pixels, from dark to light. With `black`, that is one of them.
pub fn choose<const BITS: u32>(
    pixels: impl Iterator<Item = Vec3>,
    count: usize,
    black: bool,
    eye: &Eye,
) -> Vec<Guns<BITS>> {
    let swatches = swatches::<BITS>(pixels, eye);
    let mut colors = Vec::from_iter((black || swatches.is_empty()).then_some(Guns::BLACK));
    let fixed = colors.len();
    while colors.len() < count {
        let tints = tints(&colors, eye);
        let neglect =
            |swatch: &Swatch| tints.iter().fold(1.0, |least, tint| tint.distance_squared(swatch.tint).min(least));
        let unserved = swatches.iter().filter(|swatch| !colors.contains(&rounded(swatch.color)));
        let Some(worst) = cheapest(unserved, |swatch| -swatch.weight * neglect(swatch)) else { break };
        colors.push(rounded(worst.color));
        settle(&mut colors, fixed, &swatches, eye);
    }
    (0..SETTLING_ROUNDS).for_each(|_| settle(&mut colors, fixed, &swatches, eye));
    colors.sort_by_key(|color| (color.rgb().luma(), color.word()));
    colors
}

pub fn tints<const BITS: u32>(colors: &[Guns<BITS>], eye: &Eye) -> Vec<Tint> {
    colors.iter().map(|color| eye.tint_of(color.rgb())).collect()
}

fn rounded<const BITS: u32>(color: Vec3) -> Guns<BITS> {
    let levels_to_white = 255.0 / f32::from(Guns::<BITS>::STEP);
    Guns::from_levels((color * levels_to_white + 0.5).as_u8vec3().into())
}

fn swatches<const BITS: u32>(pixels: impl Iterator<Item = Vec3>, eye: &Eye) -> Vec<Swatch> {
    let mut sums = vec![(Vec3::ZERO, 0.0_f32); Guns::<BITS>::WHITE.word() as usize + 1];
    for pixel in pixels {
        let (sum, area) = &mut sums[rounded::<BITS>(pixel).word() as usize];
        (*sum, *area) = (*sum + pixel, *area + 1.0);
    }
    let swatch = |(sum, area): (Vec3, f32)| {
        let color = sum / area;
        Swatch { color, tint: eye.tint(color), weight: area.powf(AREA_EXPONENT) }
    };
    sums.into_iter().filter(|&(_, area)| area > 0.0).map(swatch).collect()
}

/// Moves each color after the `fixed` ones to the middle of the swatches that are nearest to it.
fn settle<const BITS: u32>(colors: &mut [Guns<BITS>], fixed: usize, swatches: &[Swatch], eye: &Eye) {
    let tints = tints(colors, eye);
    let mut sums = vec![(Vec3::ZERO, 0.0); colors.len()];
    for swatch in swatches {
        let (sum, weight) = &mut sums[nearest(&tints, swatch.tint)];
        (*sum, *weight) = (*sum + swatch.color * swatch.weight, *weight + swatch.weight);
    }
    for (place, (sum, weight)) in sums.into_iter().enumerate().skip(fixed).filter(|(_, (_, weight))| *weight > 0.0) {
        let middle = rounded(sum / weight);
        if !colors.contains(&middle) {
            colors[place] = middle;
        }
    }
}
