//! PNG, JPEG and GIF. The `image` crate hides palettes, so small indexed files are read a second time for theirs.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};

use super::indexed::{Indexed, LARGEST_SCREEN};
use super::photo::Photo;
use super::{Picture, check_size};
use crate::art::Bitmap;
use crate::palette::Rgb;

pub fn common_format(bytes: &[u8]) -> Result<Picture> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.context("this is not a PNG, JPEG, GIF or IFF ILBM picture; save it as one of those")?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    ensure!(format != ImageFormat::Jpeg || !jpeg_is_cut_short(bytes), "the picture is cut short: its end is missing");
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let image = over_black(DynamicImage::from_decoder(decoder).map_err(damaged)?);

    if width.max(height) > LARGEST_SCREEN {
        // Turning is slow, so it waits until the picture is small.
        return Ok(Picture { photo: Photo::new(upright(Photo::reduce(image), orientation), 1.0), indexed: None });
    }
    let indexed = match format {
        ImageFormat::Png => png_indices(bytes),
        ImageFormat::Gif => gif_indices(bytes, width, height),
        _ => None,
    };
    Ok(match indexed.filter(|_| orientation == Orientation::NoTransforms) {
        Some(indexed) => Picture::from_indexed(indexed, None),
        None => Picture::from_rgb(upright(image, orientation), None),
    })
}

fn damaged(error: image::ImageError) -> anyhow::Error {
    anyhow::anyhow!("the picture is damaged or cut short ({error})")
}

/// The decoder would paint the missing part gray without a word.
fn jpeg_is_cut_short(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the scan are skipped, since a thumbnail among them has an end of its own.
    let mut rest = &bytes[2..];
    while let &[0xff, marker @ ..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}

fn upright(image: RgbImage, orientation: Orientation) -> RgbImage {
    let mut image = DynamicImage::from(image);
    image.apply_orientation(orientation);
    image.into_rgb8()
}

fn over_black(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    let mut opaque = RgbImage::new(image.width(), image.height());
    for (pixel, &[red, green, blue, alpha]) in opaque.as_chunks_mut().0.iter_mut().zip(image.as_chunks().0) {
        *pixel = faded([red, green, blue], alpha);
    }
    opaque
}

fn faded(color: [u8; 3], alpha: u8) -> [u8; 3] {
    color.map(|gun| ((u16::from(gun) * u16::from(alpha) + 127) / 255) as u8)
}

fn palette_over_black(bytes: &[u8], alpha: impl Fn(usize) -> u8) -> Vec<Rgb> {
    bytes.as_chunks().0.iter().enumerate().map(|(index, &color)| Rgb(faded(color, alpha(index)))).collect()
}

fn png_indices(bytes: &[u8]) -> Option<Indexed> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let info = Some(reader.info()).filter(|info| info.color_type == png::ColorType::Indexed)?;
    let alphas = info.trns.as_deref().unwrap_or_default();
    let palette = palette_over_black(info.palette.as_deref()?, |index| alphas.get(index).copied().unwrap_or(255));
    let mut packed = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut packed).ok()?;
    let bits = frame.bit_depth as usize;
    let bitmap = Bitmap::from_fn(frame.width as usize, frame.height as usize, |x, y| {
        packed[y * frame.line_size + x * bits / 8] << (x * bits % 8) >> (8 - bits)
    });
    Some(Indexed::new(bitmap, palette))
}

fn gif_indices(bytes: &[u8], width: u32, height: u32) -> Option<Indexed> {
    let mut decoder = gif::DecodeOptions::new().read_info(bytes).ok()?;
    let global = decoder.global_palette().map(<[u8]>::to_vec);
    let frame = decoder.read_next_frame().ok()??;
    if (frame.left, frame.top, frame.width.into(), frame.height.into()) != (0, 0, width, height) {
        return None;
    }
    let alpha = |index| if frame.transparent.map(usize::from) == Some(index) { 0 } else { 255 };
    let palette = palette_over_black(frame.palette.as_ref().or(global.as_ref())?, alpha);
    let (width, height) = (width as usize, height as usize);
    Some(Indexed::new(Bitmap::from_fn(width, height, |x, y| frame.buffer[y * width + x]), palette))
}
