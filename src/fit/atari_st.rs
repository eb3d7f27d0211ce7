//! Pictures for the Atari ST: 16 of 512 colors. The darkest is color 0, which also fills the border.

use glam::UVec2;

use super::amiga::EYE;
use super::dither::{Tint, nearest};
use super::indexed::Indexed;
use super::photo::{Photo, Target};
use super::registers;
use crate::art::{Bitmap, StPicture};
use crate::machine::{AtariSt, Coding, Model};
use crate::palette::StColor;

const COLORS: usize = 16;
const SCREEN: Target = Target { size: Model::AtariSt.size(), pixel_aspect: 0.919, column: 1 };

/// The picture unchanged in the middle of the screen, if the machine can show it so.
pub fn exact(indexed: &Indexed, pixel_aspect: f32) -> Option<StPicture> {
    let size = UVec2::new(indexed.bitmap.width() as u32, indexed.bitmap.height() as u32);
    let (corner, mut used) = (SCREEN.size.checked_sub(size)? / 2, indexed.used());
    if indexed.coding != Coding::Plain || used.len() > COLORS || !(0.7..1.5).contains(&pixel_aspect) {
        return None;
    }
    used.sort_by_key(|&index| indexed.color(index).luma());
    Some(picture(used.iter().map(|&index| StColor::nearest(indexed.color(index))), |x, y| {
        let inside = UVec2::new(x as u32, y as u32).checked_sub(corner).filter(|inside| inside.cmplt(size).all())?;
        let index = indexed.bitmap.get(inside.x as usize, inside.y as usize);
        used.iter().position(|&other| other == index).map(|register| register as u8)
    }))
}

/// The picture scaled and dithered.
pub fn fit(photo: &Photo) -> StPicture {
    let framing = photo.frame(SCREEN);
    let pixels = photo.scaled(framing);
    let colors = registers::choose(pixels.iter().copied(), COLORS, framing.size != SCREEN.size, &EYE);
    let palette = registers::tints(&colors, &EYE);
    let tints: Vec<Tint> = pixels.into_iter().map(|pixel| EYE.tint(pixel)).collect();
    let indices = EYE.diffuse(&tints, framing.size.x as usize, |_, wanted| {
        let register = nearest(&palette, wanted);
        (register as u8, Some(palette[register]))
    });
    picture(colors.into_iter(), |x, y| framing.offset_of(x, y).map(|offset| indices[offset]))
}

/// Where `index` gives nothing, the screen has color 0.
fn picture(mut colors: impl Iterator<Item = StColor>, index: impl Fn(usize, usize) -> Option<u8>) -> StPicture {
    StPicture {
        bitmap: Bitmap::from_fn(AtariSt::WIDTH, AtariSt::HEIGHT, |x, y| index(x, y).unwrap_or(0)),
        colors: std::array::from_fn(|_| colors.next().unwrap_or_default()),
    }
}
