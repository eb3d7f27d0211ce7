//! Picture files, which are known by their content.

mod backdrop;
mod common;
mod cycling;
mod ilbm;
mod profile;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use image::ImageFormat;

use crate::fit::{Artwork, Motif};

/// The formats that can be shown, for messages.
pub(super) const FORMATS: &str = "PNG, JPEG, GIF, WebP, BMP or IFF ILBM";

/// What a picture file's first bytes say that it is.
enum Signature {
    Iff,
    Common(ImageFormat),
    /// A format that we cannot decode, by its name.
    Foreign(&'static str),
}

impl Signature {
    fn of(head: &[u8]) -> Option<Self> {
        // Photos from phones are boxed like MP4 video, with a brand that tells them apart.
        let boxed = |brand: &[u8]| head.get(4..8) == Some(b"ftyp") && head.get(8..12) == Some(brand);
        if [b"avif", b"avis"].into_iter().any(|brand| boxed(brand)) {
            return Some(Self::Foreign("AVIF"));
        }
        if [b"heic", b"heix", b"hevc", b"mif1", b"msf1"].into_iter().any(|brand| boxed(brand)) {
            return Some(Self::Foreign("HEIC"));
        }
        if head.starts_with(b"FORM") && matches!(head.get(8..12), Some(b"ILBM" | b"PBM ")) {
            return Some(Self::Iff);
        }
        match image::guess_format(head).ok()? {
            // A text or a song's title can start with "BM" too, but does not go on with the size of a BMP's header.
            ImageFormat::Bmp if !matches!(head.get(14..18), Some([12..=124, 0, 0, 0])) => None,
            ImageFormat::Tiff => Some(Self::Foreign("TIFF")),
            format => format.reading_enabled().then_some(Self::Common(format)),
        }
    }
}

/// Whether a file that starts with these bytes is a picture, even if not one that can be shown.
pub(super) fn is_picture(head: &[u8]) -> bool {
    Signature::of(head).is_some()
}

/// Reads a PNG, JPEG, GIF, WebP, BMP, IFF ILBM or Deluxe Paint PBM file. Of an animation, it takes the first frame.
pub fn decode(bytes: &[u8]) -> Result<Artwork> {
    match Signature::of(bytes) {
        Some(Signature::Iff) => ilbm::decode(bytes),
        Some(Signature::Common(format)) => common::decode(bytes, format),
        other => Err(refusal(bytes, other)),
    }
}

/// Reads the same formats as a logo, which keeps its transparency.
pub fn decode_motif(bytes: &[u8]) -> Result<Motif> {
    let (image, pixel_aspect) = match Signature::of(bytes) {
        Some(Signature::Iff) => ilbm::decode_with_alpha(bytes)?,
        Some(Signature::Common(format)) => (common::decode_with_alpha(bytes, format)?, None),
        other => bail!(refusal(bytes, other)),
    };
    Motif::new(image, pixel_aspect).context("there is nothing to see in it: it is all transparent, or all of one color")
}

fn refusal(bytes: &[u8], signature: Option<Signature>) -> Error {
    match (signature, bytes.get(8..12).filter(|_| bytes.starts_with(b"FORM"))) {
        (Some(Signature::Foreign(name)), _) => {
            anyhow!("{name} pictures are not supported; open it in a photo viewer and export it as JPEG or PNG")
        }
        (_, Some(kind)) => anyhow!("this IFF file holds `{}`, not an ILBM or PBM picture", kind.escape_ascii()),
        _ => anyhow!("this is not a {FORMATS} picture; save it as one of those"),
    }
}

/// Refuses a picture by its header, before any memory is set aside for it.
fn check_size(width: u32, height: u32) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    ensure!(pixels > 0, "the picture is {width}x{height}, so it has no pixels");
    ensure!(pixels <= 100_000_000, "the picture is {width}x{height}, and the limit is 100 megapixels");
    Ok(())
}
