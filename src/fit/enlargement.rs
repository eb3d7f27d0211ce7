//! Pixel art is mostly passed around enlarged, with each of its pixels as a square of several. This finds the original.

use image::{RgbImage, RgbaImage};

use super::Indexed;
use super::amiga::{HIRES, LORES, ROWS, looks_like_hires};
use crate::art::Bitmap;
use crate::machine::Coding;

/// Whether a screen might show the picture without scaling, as it is or with an enlargement undone.
pub fn could_be_pixel_art(image: &RgbImage) -> bool {
    image.width().max(image.height()) as usize <= HIRES
        || factor(image.as_chunks::<3>().0, image.width() as usize).is_some()
}

pub fn undo_in_indexed(indexed: Indexed, pixel_aspect: Option<f32>) -> Indexed {
    let bitmap = &indexed.bitmap;
    let may_be_enlarged = indexed.coding == Coding::Plain && is_square(pixel_aspect) && !looks_like_hires(&indexed);
    let Some(factor) = factor(bitmap.pixels(), bitmap.width()).filter(|_| may_be_enlarged) else { return indexed };
    let (width, height) = (bitmap.width() / factor, bitmap.height() / factor);
    Indexed { bitmap: Bitmap::from_fn(width, height, |x, y| bitmap.get(x * factor, y * factor)), ..indexed }
}

pub fn undo_in_rgb(image: RgbImage, pixel_aspect: Option<f32>) -> RgbImage {
    // Whether a picture of this size is hires depends on its number of colors, which its indexed form will tell.
    let may_be_hires = image.width() as usize == HIRES && image.height() as usize <= ROWS;
    let factor = factor(image.as_chunks::<3>().0, image.width() as usize);
    let Some(factor) = factor.filter(|_| is_square(pixel_aspect) && !may_be_hires) else { return image };
    let factor = factor as u32;
    RgbImage::from_fn(image.width() / factor, image.height() / factor, |x, y| *image.get_pixel(x * factor, y * factor))
}

pub fn undo_in_rgba(image: RgbaImage, pixel_aspect: Option<f32>) -> RgbaImage {
    let factor = factor(image.as_chunks::<4>().0, image.width() as usize).filter(|_| is_square(pixel_aspect));
    let Some(factor) = factor.map(|factor| factor as u32) else { return image };
    RgbaImage::from_fn(image.width() / factor, image.height() / factor, |x, y| *image.get_pixel(x * factor, y * factor))
}

/// Paint programs give a square pixel as 10:11 or 22:26, after the television that they ran on.
fn is_square(pixel_aspect: Option<f32>) -> bool {
    pixel_aspect.is_none_or(|aspect| (0.7..1.5).contains(&aspect))
}

/// For a picture that is too large for the lores screen, the least factor by which it is the enlargement of one that
/// fits there, or else of one in hires. A greater factor would halve art that was painted in double pixels.
fn factor<Pixel: PartialEq>(pixels: &[Pixel], width: usize) -> Option<usize> {
    let height = pixels.len() / width;
    let fits_lores = |factor: usize| width <= LORES * factor && height <= ROWS * factor;
    if fits_lores(1) {
        return None;
    }
    let side = square_side(pixels, width);
    let mut factors = (2..=side).filter(|&factor| side.is_multiple_of(factor));
    let lores = factors.clone().find(|&factor| fits_lores(factor));
    lores.or_else(|| factors.find(|&factor| width == HIRES * factor && height <= ROWS * factor))
}

/// The side of the largest squares of one color that the whole picture is tiled with.
fn square_side<Pixel: PartialEq>(pixels: &[Pixel], width: usize) -> usize {
    let mut side = common_divisor(width, pixels.len() / width);
    let mut above = &pixels[..0];
    for (y, row) in pixels.chunks_exact(width).enumerate() {
        if row != above {
            side = row.chunk_by(PartialEq::eq).map(<[Pixel]>::len).fold(common_divisor(side, y), common_divisor);
        }
        if side == 1 {
            break;
        }
        above = row;
    }
    side
}

/// The greatest, by Euclid's method.
fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
