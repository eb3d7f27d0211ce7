//! A picture with a clear ground, fitted to be a logo on the Amiga.

use std::collections::{BTreeMap, HashSet};

use glam::{U8Vec3, UVec2, Vec2};
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

use super::amiga::{EYE, HIRES, LORES, ROWS, SCREEN};
use super::dither::nearest;
use super::{enlargement, registers};
use crate::art::{AmigaBrush, Bitmap};
use crate::palette::{AmigaColor, Rgb};

/// The room for a logo that has to be scaled, in lores pixels and rows.
const ROOM: UVec2 = UVec2::new(304, 96);
/// The registers that each resolution has besides the background.
const LORES_COLORS: usize = 31;
const HIRES_COLORS: usize = 15;
/// A picture with more colors was not painted pixel by pixel.
const PALETTE_SIZE: usize = 256;
const CLEAR: Rgba<u8> = Rgba([0; 4]);
/// Goes around a logo that would be lost in the dark.
const RIM: AmigaColor = AmigaColor::new(0xdde);

/// A logo as its file has it, cropped to what can be seen.
#[derive(Debug)]
pub struct Motif {
    image: RgbaImage,
    pixel_aspect: f32,
    /// Whether it has few colors and no soft edges.
    is_pixel_art: bool,
}

impl Motif {
    /// The motif of a picture, unless there is nothing to see in it.
    pub fn new(mut image: RgbaImage, pixel_aspect: Option<f32>) -> Option<Self> {
        image.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = CLEAR);
        let colors = count_colors(&image);
        let is_pixel_art = colors <= PALETTE_SIZE && image.pixels().all(|pixel| matches!(pixel[3], 0 | u8::MAX));
        if image.pixels().all(is_seen) {
            clear_paper(&mut image, colors <= PALETTE_SIZE);
        }
        let image = enlargement::undo_in_rgba(image, pixel_aspect);
        let looks_like_hires = image.width() as usize == HIRES && image.height() as usize <= ROWS && colors <= 16;
        let pixel_aspect = pixel_aspect.unwrap_or(if is_pixel_art && looks_like_hires { 0.5 } else { 1.0 });

        let seen = image.enumerate_pixels().filter(|(.., pixel)| is_seen(pixel)).map(|(x, y, _)| [UVec2::new(x, y); 2]);
        let [first, last] = seen.reduce(|[first, last], [at, _]| [first.min(at), last.max(at)])?;
        let size = last - first + 1;
        Some(Self {
            image: imageops::crop_imm(&image, first.x, first.y, size.x, size.y).to_image(),
            pixel_aspect,
            is_pixel_art,
        })
    }

    /// The logo pixel for pixel if it is small enough, else scaled. If it is to have so many `rows`, pixel art is
    /// enlarged only by a whole factor.
    pub fn for_amiga(&self, rows: Option<u32>) -> AmigaBrush {
        let ([hires, lores], most_colors) = match self.whole_factor(rows) {
            Some(factor) => ([HIRES, LORES].map(|screen| self.enlarged(factor, screen)), LORES_COLORS),
            None => (self.scaled(rows.unwrap_or(ROOM.y)), HIRES_COLORS),
        };
        let mut colors = palette(&hires, most_colors);
        let is_dark = |pixel: &&Rgba<u8>| rgb(pixel).0.into_iter().max() < Some(64);
        let seen = hires.pixels().filter(|pixel| is_seen(pixel));
        let needs_rim = seen.clone().filter(is_dark).count() * 4 > seen.count() * 3;
        if needs_rim {
            colors.insert(0, RIM);
            colors.truncate(LORES_COLORS);
        }
        let tints = registers::tints(&colors, &EYE);
        let inked = |image: &RgbaImage, rim_width: usize| {
            let inks = Bitmap::from_fn(image.width() as usize, image.height() as usize, |x, y| {
                let pixel = image.get_pixel(x as u32, y as u32);
                let color = AmigaColor::nearest(rgb(pixel)).rgb();
                if is_seen(pixel) { 1 + nearest(&tints, EYE.tint_of(color)) as u8 } else { 0 }
            });
            if needs_rim { inks.rimmed(1, rim_width) } else { inks }
        };
        AmigaBrush { hires: inked(&hires, 2), lores: inked(&lores, 1), colors }
    }

    /// The pixels across the screen that it was made for.
    fn own_screen(&self) -> u32 {
        (if self.pixel_aspect < 0.7 { HIRES } else { LORES }) as u32
    }

    /// How many times over it is shown, if it can keep its pixels.
    fn whole_factor(&self, rows: Option<u32>) -> Option<u32> {
        let room = UVec2::new(self.own_screen(), rows.unwrap_or(if self.is_pixel_art { ROWS as u32 } else { ROOM.y }));
        let fits = (room / UVec2::from(self.image.dimensions())).min_element();
        let may_keep = self.pixel_aspect < 1.5 && (self.is_pixel_art || rows.is_none());
        (may_keep && fits > 0).then_some(if rows.is_some() { fits } else { 1 })
    }

    fn enlarged(&self, factor: u32, screen: usize) -> RgbaImage {
        let size = UVec2::from(self.image.dimensions()) * factor;
        let width = (size.x * screen as u32).div_ceil(self.own_screen());
        RgbaImage::from_fn(width, size.y, |x, y| {
            *self.image.get_pixel(x * self.own_screen() / screen as u32 / factor, y / factor)
        })
    }

    /// In hires and in lores, as large as fits.
    fn scaled(&self, rows: u32) -> [RgbaImage; 2] {
        let source = UVec2::from(self.image.dimensions());
        let shape = source.as_vec2() * Vec2::new(self.pixel_aspect / SCREEN.pixel_aspect, 1.0);
        let size = (shape * (ROOM.with_y(rows).as_vec2() / shape).min_element()).round().as_uvec2().max(UVec2::ONE);
        // Weighted by their opacity, so that the ground's color does not seep into the edges.
        let mut weighted = self.image.clone();
        weighted.pixels_mut().for_each(|pixel| *pixel = with_guns(pixel, |gun, alpha| gun * alpha / 255));
        // Averaging blocks is quick, and leaves the good filter a small picture to work on.
        let small = source.min(size * UVec2::new(6, 3));
        let weighted = imageops::thumbnail(&weighted, small.x, small.y);
        [2, 1].map(|pixels| {
            let mut image = imageops::resize(&weighted, size.x * pixels, size.y, FilterType::CatmullRom);
            image.pixels_mut().for_each(|pixel| *pixel = with_guns(pixel, |gun, alpha| gun * 255 / alpha.max(1)));
            image
        })
    }
}

fn is_seen(pixel: &Rgba<u8>) -> bool {
    pixel[3] >= 128
}

fn rgb(&Rgba([red, green, blue, _]): &Rgba<u8>) -> Rgb {
    Rgb([red, green, blue])
}

fn with_guns(pixel: &Rgba<u8>, change: impl Fn(u32, u32) -> u32) -> Rgba<u8> {
    let [red, green, blue] = rgb(pixel).0.map(|gun| change(gun.into(), pixel[3].into()).min(255) as u8);
    Rgba([red, green, blue, pixel[3]])
}

/// How many colors a picture has, or one more than a palette holds.
fn count_colors(image: &RgbaImage) -> usize {
    let mut found = HashSet::new();
    image
        .as_chunks::<4>()
        .0
        .chunk_by(PartialEq::eq)
        .map(|run| run[0])
        .filter(|&color| found.insert(color))
        .take(PALETTE_SIZE + 1)
        .count()
}

/// In a picture without transparency, a color that runs along most of the edge is the paper. Unless the colors are
/// `exact`, those near it count too, since JPEG leaves no area even.
fn clear_paper(image: &mut RgbaImage, exact: bool) {
    let (width, height) = image.dimensions();
    let across = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    let edge: Vec<_> =
        across.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)])).map(|(x, y)| *image.get_pixel(x, y)).collect();
    let is_like = |one: &Rgba<u8>, other: &Rgba<u8>| {
        one.0.into_iter().zip(other.0).all(|(one, other)| one.abs_diff(other) <= if exact { 0 } else { 32 })
    };
    let corners = [(0, 0), (width - 1, height - 1)].map(|(x, y)| *image.get_pixel(x, y));
    let is_paper = |corner: &Rgba<u8>| edge.iter().filter(|pixel| is_like(pixel, corner)).count() * 2 > edge.len();
    if let Some(paper) = corners.into_iter().find(is_paper) {
        image.pixels_mut().filter(|pixel| is_like(pixel, &paper)).for_each(|pixel| *pixel = CLEAR);
    }
}

/// At `most` that many colors for what is seen of a picture. Each is the one that those before it leave most wanting,
/// so that a layer that runs out of registers has the best ones already.
fn palette(image: &RgbaImage, most: usize) -> Vec<AmigaColor> {
    let seen = image.pixels().filter(|pixel| is_seen(pixel)).map(rgb);
    let mut areas = BTreeMap::<_, u64>::new();
    seen.clone().for_each(|color| *areas.entry(AmigaColor::nearest(color).word()).or_default() += 1);
    let areas: Vec<_> = areas.into_iter().map(|(word, area)| (AmigaColor::new(word), area)).collect();
    let mut left = match areas.len() <= most {
        true => areas.iter().map(|&(color, _)| color).collect(),
        false => registers::choose(seen.map(|Rgb(color)| U8Vec3::from(color).as_vec3() / 255.0), most, false, &EYE),
    };
    let (mut colors, mut errors) = (Vec::new(), vec![u64::from(u32::MAX); areas.len()]);
    let errors_with = |errors: &[u64], color: AmigaColor| -> Vec<u64> {
        let distances = areas.iter().map(|(other, area)| u64::from(other.rgb().distance(color.rgb())) * area.isqrt());
        distances.zip(errors).map(|(distance, &error)| distance.min(error)).collect()
    };
    while let Some(best) = (0..left.len()).min_by_key(|&place| errors_with(&errors, left[place]).iter().sum::<u64>()) {
        errors = errors_with(&errors, left[best]);
        colors.push(left.remove(best));
    }
    colors
}
