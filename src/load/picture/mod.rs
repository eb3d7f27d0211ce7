//! Picture files, and fitting them to a machine.
//!
//! A picture that a machine can already show keeps its pixels. Any other is scaled to the machine's pixel shape, given
//! the best colors that its limits allow, and dithered.

mod amiga;
mod decode;
mod dither;
mod ilbm;
mod indexed;
mod photo;
mod registers;
mod retouch;
mod vic20;
mod vic20_exact;

use self::indexed::Indexed;
use self::photo::Photo;
use crate::art::{AmigaPicture, VicPicture};
use crate::machine::Coding;

/// A decoded picture, upright and over black, that is not yet held to any machine's limits.
#[derive(Clone, Debug)]
pub struct Picture {
    photo: Photo,
    /// The same picture as palette and indices, if it has few enough colors.
    indexed: Option<Indexed>,
}

impl Picture {
    /// Reads a PNG, JPEG, GIF (its first frame), IFF ILBM or Deluxe Paint PBM file, whatever its name.
    pub fn decode(bytes: &[u8]) -> anyhow::Result<Self> {
        if bytes.starts_with(b"FORM") { ilbm::decode(bytes) } else { decode::common_format(bytes) }
    }

    /// The picture on an Amiga screen: exactly if it fits, else dithered in the first `colors` registers (2 to 32).
    /// Fewer than 32 says that something will be drawn over it, which would smear a picture that holds and modifies.
    pub fn for_amiga(&self, colors: usize) -> AmigaPicture {
        let exact = self.indexed.as_ref().and_then(|indexed| amiga::exact(indexed, self.photo.pixel_aspect()));
        let exact = exact.filter(|picture| colors >= 32 || picture.coding != Coding::HoldAndModify);
        exact.unwrap_or_else(|| amiga::fit(&self.photo, self.indexed.as_ref(), colors.clamp(2, 32)))
    }

    /// The picture on a VIC-20 screen: exactly if it fits, else dithered.
    pub fn for_vic20(&self) -> VicPicture {
        self.indexed.as_ref().and_then(vic20_exact::solve).unwrap_or_else(|| vic20::fit(&self.photo))
    }

    /// `pixel_aspect` is a pixel's width over its height, if the file says.
    fn from_indexed(indexed: Indexed, pixel_aspect: Option<f32>) -> Self {
        let pixel_aspect = pixel_aspect.unwrap_or_else(|| implied_pixel_aspect(&indexed));
        Self { photo: Photo::new(indexed.to_rgb(), pixel_aspect), indexed: Some(indexed) }
    }

    fn from_rgb(image: image::RgbImage, pixel_aspect: Option<f32>) -> Self {
        match Indexed::from_few_colors(&image) {
            Some(indexed) => Self::from_indexed(indexed, pixel_aspect),
            None => Self { photo: Photo::new(image, pixel_aspect.unwrap_or(1.0)), indexed: None },
        }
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

/// Refuses a picture by its header, before any memory is set aside for it.
fn check_size(width: u32, height: u32) -> anyhow::Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    anyhow::ensure!(pixels > 0, "the picture is {width}x{height}, so it has no pixels");
    anyhow::ensure!(pixels <= 100_000_000, "the picture is {width}x{height}, and the limit is 100 megapixels");
    Ok(())
}
