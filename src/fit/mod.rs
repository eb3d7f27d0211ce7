//! Fits a picture to a machine.
//!
//! A picture that a machine can already show keeps its pixels. Any other is scaled to the machine's pixel shape, given
//! the best colors that its limits allow, and dithered.

mod amiga;
mod atari_st;
mod dither;
mod enlargement;
mod indexed;
mod motif;
mod photo;
mod registers;
mod retouch;
mod vic20;
mod vic20_exact;

use image::RgbImage;

pub(crate) use self::enlargement::could_be_pixel_art;
pub(crate) use self::indexed::Indexed;
pub(crate) use self::motif::Motif;
pub(crate) use self::photo::Photo;
use crate::art::{AmigaCard, AmigaPicture, StPicture, VicPicture};
use crate::machine::Coding;

/// A picture, upright and opaque, that is not yet held to any machine's limits.
#[derive(Clone, Debug)]
pub struct Artwork {
    photo: Photo,
    /// The same picture as palette and indices, if it has few enough colors.
    indexed: Option<Indexed>,
}

impl Artwork {
    /// The picture on an Amiga screen: exactly if it fits, else dithered in the first `colors` registers (2 to 32).
    /// Fewer than 32 says that something will be drawn over it, which would smear a picture that holds and modifies.
    pub fn for_amiga(&self, colors: usize) -> AmigaPicture {
        let exact = self.indexed.as_ref().and_then(|indexed| amiga::exact(indexed, self.photo.pixel_aspect()));
        let exact = exact.filter(|picture| colors >= 32 || picture.coding != Coding::HoldAndModify);
        exact.unwrap_or_else(|| amiga::fit(&self.photo, self.indexed.as_ref(), colors.clamp(2, 32)))
    }

    /// The picture in a frame of at most so many `rows`, in `colors` registers (2 to 30). There is none if it is made
    /// for the whole screen and is to have all of it.
    pub fn for_amiga_card(&self, colors: usize, rows: usize) -> Option<AmigaCard> {
        amiga::card(&self.photo, self.indexed.as_ref(), colors.clamp(2, 30), rows)
    }

    /// The picture on an Atari ST's screen: exactly if it fits, else dithered.
    pub fn for_atari_st(&self) -> StPicture {
        let exact = self.indexed.as_ref().and_then(|indexed| atari_st::exact(indexed, self.photo.pixel_aspect()));
        exact.unwrap_or_else(|| atari_st::fit(&self.photo))
    }

    /// The picture on a VIC-20 screen: exactly if it fits, else dithered.
    pub fn for_vic20(&self) -> VicPicture {
        self.indexed.as_ref().and_then(vic20_exact::solve).unwrap_or_else(|| vic20::fit(&self.photo))
    }

    /// `pixel_aspect` is a pixel's width over its height, if the file says.
    pub(crate) fn from_indexed(indexed: Indexed, pixel_aspect: Option<f32>) -> Self {
        let indexed = enlargement::undo_in_indexed(indexed, pixel_aspect);
        let pixel_aspect = pixel_aspect.unwrap_or_else(|| implied_pixel_aspect(&indexed));
        Self { photo: Photo::new(indexed.to_rgb(), pixel_aspect), indexed: Some(indexed) }
    }

    pub(crate) fn from_rgb(image: RgbImage, pixel_aspect: Option<f32>) -> Self {
        let image = enlargement::undo_in_rgb(image, pixel_aspect);
        match Indexed::from_few_colors(&image) {
            Some(indexed) => Self::from_indexed(indexed, pixel_aspect),
            None => Self { photo: Photo::new(image, pixel_aspect.unwrap_or(1.0)), indexed: None },
        }
    }

    /// A picture of square pixels that is too large for any screen, and has perhaps been reduced already.
    pub(crate) fn from_photo(image: RgbImage) -> Self {
        Self { photo: Photo::new(image, 1.0), indexed: None }
    }
}

/// Pixels are square, unless size and colors show that the picture was made for one of our screens.
fn implied_pixel_aspect(indexed: &Indexed) -> f32 {
    if vic20_exact::colors_of(indexed).is_some() {
        vic20::PIXEL_ASPECT
    } else if amiga::looks_like_hires(indexed) {
        0.5
    } else {
        1.0
    }
}
