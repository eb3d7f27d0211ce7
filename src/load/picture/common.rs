//! The formats of the `image` crate. It hides palettes, so indexed pixel art is read a second time for its own.

use std::io::Cursor;

use anyhow::{Result, ensure};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage, RgbaImage};

use super::profile::ToSrgb;
use super::{backdrop, check_size};
use crate::art::Bitmap;
use crate::fit::{Artwork, Indexed, Photo, could_be_pixel_art};
use crate::palette::Rgb;

pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<Artwork> {
    let (image, orientation, to_srgb) = read(bytes, format)?;
    let (image, backdrop) = match image.color().has_alpha() {
        true => backdrop::flatten(&image.into_rgba8()),
        false => (image.into_rgb8(), Rgb::default()),
    };

    let finished = |mut image: RgbImage| {
        to_srgb.apply(&mut image);
        upright(image, orientation)
    };
    if !could_be_pixel_art(&image) {
        // Converting and turning are slow, so they wait until the picture is small.
        return Ok(Artwork::from_photo(finished(Photo::reduce(image))));
    }
    let indices = match (format, orientation) {
        (ImageFormat::Png, Orientation::NoTransforms) => png_indices(bytes, backdrop),
        (ImageFormat::Gif, Orientation::NoTransforms) => gif_indices(bytes, image.dimensions(), backdrop),
        _ => None,
    };
    let Some((bitmap, mut palette)) = indices else { return Ok(Artwork::from_rgb(finished(image), None)) };
    to_srgb.apply(palette.as_flattened_mut());
    Ok(Artwork::from_indexed(Indexed::new(bitmap, palette.into_iter().map(Rgb).collect()), None))
}

pub fn decode_with_alpha(bytes: &[u8], format: ImageFormat) -> Result<RgbaImage> {
    let (mut image, orientation, to_srgb) = read(bytes, format)?;
    image.apply_orientation(orientation);
    let (mut colors, mut image) = (image.to_rgb8(), image.into_rgba8());
    to_srgb.apply(&mut colors);
    image.pixels_mut().zip(colors.pixels()).for_each(|(pixel, color)| pixel.0[..3].copy_from_slice(&color.0));
    Ok(image)
}

/// The pixels as they are stored, and what must still be done to them.
fn read(bytes: &[u8], format: ImageFormat) -> Result<(DynamicImage, Orientation, ToSrgb)> {
    let mut decoder = open(bytes, format)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let to_srgb = ToSrgb::from_profile(decoder.icc_profile().unwrap_or_default().as_deref());
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let is_whole = format != ImageFormat::Jpeg || jpeg_has_its_end(bytes) || jpeg_has_all_pixels(bytes, &image);
    ensure!(is_whole, "the picture is cut short: its end is missing");
    Ok((image, orientation, to_srgb))
}

fn open(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    Ok(decoder)
}

fn damaged(error: image::ImageError) -> anyhow::Error {
    match error {
        image::ImageError::Unsupported(kind) => anyhow::anyhow!("{kind}; save the picture as PNG"),
        error => anyhow::anyhow!("the picture is damaged or cut short ({error})"),
    }
}

fn jpeg_has_its_end(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the scan are skipped, since a thumbnail among them has an end of its own.
    let mut rest = &bytes[2..];
    while let &[0xff, marker @ ..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}

/// The decoder makes up what is missing without a word. Nothing is, if more bytes would not change the picture.
fn jpeg_has_all_pixels(bytes: &[u8], decoded: &DynamicImage) -> bool {
    // Enough for another row of blocks in the widest picture; the decoder drops a row that it cannot finish.
    const MORE_BYTES: usize = 4 << 20;
    let longer = [bytes, &vec![0; MORE_BYTES]].concat();
    open(&longer, ImageFormat::Jpeg)
        .is_ok_and(|decoder| DynamicImage::from_decoder(decoder).is_ok_and(|it| it == *decoded))
}

fn upright(image: RgbImage, orientation: Orientation) -> RgbImage {
    let mut image = DynamicImage::from(image);
    image.apply_orientation(orientation);
    image.into_rgb8()
}

fn opaque_palette(bytes: &[u8], backdrop: Rgb, alpha: impl Fn(usize) -> u8) -> Vec<[u8; 3]> {
    let colors = bytes.as_chunks().0.iter().enumerate();
    colors.map(|(index, &color)| backdrop::over(backdrop, Rgb(color), alpha(index)).0).collect()
}

fn png_indices(bytes: &[u8], backdrop: Rgb) -> Option<(Bitmap, Vec<[u8; 3]>)> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let info = Some(reader.info()).filter(|info| info.color_type == png::ColorType::Indexed)?;
    let alphas = info.trns.as_deref().unwrap_or_default();
    let palette = opaque_palette(info.palette.as_deref()?, backdrop, |index| alphas.get(index).copied().unwrap_or(255));
    let mut packed = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut packed).ok()?;
    let bits = frame.bit_depth as usize;
    let bitmap = Bitmap::from_fn(frame.width as usize, frame.height as usize, |x, y| {
        packed[y * frame.line_size + x * bits / 8] << (x * bits % 8) >> (8 - bits)
    });
    Some((bitmap, palette))
}

fn gif_indices(bytes: &[u8], (width, height): (u32, u32), backdrop: Rgb) -> Option<(Bitmap, Vec<[u8; 3]>)> {
    let mut decoder = gif::DecodeOptions::new().read_info(bytes).ok()?;
    let global = decoder.global_palette().map(<[u8]>::to_vec);
    let frame = decoder.read_next_frame().ok()??;
    if (frame.left, frame.top, frame.width.into(), frame.height.into()) != (0, 0, width, height) {
        return None;
    }
    let alpha = |index| if frame.transparent.map(usize::from) == Some(index) { 0 } else { 255 };
    let palette = opaque_palette(frame.palette.as_ref().or(global.as_ref())?, backdrop, alpha);
    let (width, height) = (width as usize, height as usize);
    Some((Bitmap::from_fn(width, height, |x, y| frame.buffer[y * width + x]), palette))
}
