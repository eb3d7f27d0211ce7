//! Deluxe Paint's files: IFF ILBM with interleaved bitplanes, and the PC version's PBM with a byte a pixel.

use anyhow::{Context, Result, bail, ensure};
use image::{RgbImage, RgbaImage};

use super::{backdrop, check_size, cycling};
use crate::art::Bitmap;
use crate::fit::{Artwork, Indexed};
use crate::machine::Coding;
use crate::palette::Rgb;

// The bits of the CAMG chunk.
const HIRES: u32 = 0x8000;
const HOLD_AND_MODIFY: u32 = 0x800;
const HALF_BRIGHT: u32 = 0x80;
const INTERLACE: u32 = 0x4;

const CUT_SHORT: &str = "the picture is cut short: its BODY chunk ends before the last row";

/// What a file holds.
struct Contents {
    pixels: Pixels,
    /// 1 where the picture is transparent.
    hidden: Option<Bitmap>,
    pixel_aspect: Option<f32>,
}

enum Pixels {
    TrueColor(RgbImage),
    Indexed(Indexed),
}

pub fn decode(bytes: &[u8]) -> Result<Artwork> {
    let Contents { pixels, hidden, pixel_aspect } = read(bytes)?;
    Ok(match (pixels, hidden) {
        (Pixels::TrueColor(image), Some(hidden)) => Artwork::from_rgb(over_backdrop(&image, &hidden).0, pixel_aspect),
        (Pixels::TrueColor(image), None) => Artwork::from_rgb(image, pixel_aspect),
        (Pixels::Indexed(indexed), Some(hidden)) => fill_hidden(indexed, &hidden, pixel_aspect),
        (Pixels::Indexed(indexed), None) => Artwork::from_indexed(indexed, pixel_aspect),
    })
}

/// The picture at rest, and the shape of its pixels if it says.
pub fn decode_with_alpha(bytes: &[u8]) -> Result<(RgbaImage, Option<f32>)> {
    let Contents { pixels, hidden, pixel_aspect } = read(bytes)?;
    let image = match pixels {
        Pixels::TrueColor(image) => image,
        Pixels::Indexed(indexed) => indexed.to_rgb(),
    };
    Ok((with_alpha(&image, &hidden.unwrap_or_default()), pixel_aspect))
}

fn read(bytes: &[u8]) -> Result<Contents> {
    let form = Form::new(bytes);
    if let Some(id) = ["SHAM", "CTBL", "PCHG"].into_iter().find(|id| form.chunk(id).is_some()) {
        bail!("the picture changes its palette on every line (a {id} chunk), which is not supported; save it as PNG");
    }
    let header = form.chunk("BMHD").context("the picture has no BMHD chunk to give its size")?;
    let header = Header::read(header, form.chunk("GRAB").is_some())?;
    let body = Body::read(&form, header)?;
    let mode = form.chunk("CAMG").and_then(|chunk| chunk.first_chunk()).map(|&word| u32::from_be_bytes(word));
    let pixel_aspect = mode.map(pixel_aspect_of_mode).or(header.pixel_aspect);
    if header.planes > 8 {
        return Ok(Contents { pixels: Pixels::TrueColor(body.true_color()), hidden: body.hidden(None), pixel_aspect });
    }

    let colors = color_map(form.chunk("CMAP"), header.planes);
    let coding = match (mode, header.planes) {
        (Some(mode), 5..=8) if mode & HOLD_AND_MODIFY != 0 => Coding::HoldAndModify,
        (Some(mode), 6) if mode & HALF_BRIGHT != 0 => Coding::HalfBright,
        // Without a mode, the length of the palette tells what a sixth plane is for.
        (None, 6) if colors.len() == 16 => Coding::HoldAndModify,
        (None, 6) if colors.len() == 32 => Coding::HalfBright,
        _ => Coding::Plain,
    };
    let mut indexed = Indexed {
        coding,
        modify_bits: if header.planes > 6 { 6 } else { 4 },
        ..Indexed::new(body.eight_planes(0), colors)
    };
    let hidden = body.hidden(Some(&indexed.bitmap));
    cycling::read(&form, &mut indexed);
    Ok(Contents { pixels: Pixels::Indexed(indexed), hidden, pixel_aspect })
}

pub struct Form<'a> {
    /// PBM rather than ILBM.
    pub chunky: bool,
    contents: &'a [u8],
}

impl<'a> Form<'a> {
    /// The form's own length is often wrong, so the file's is trusted instead.
    fn new(bytes: &'a [u8]) -> Self {
        let (head, contents) = bytes.split_at(12);
        Self { chunky: head.ends_with(b"PBM "), contents }
    }

    pub fn chunks(&self, wanted: &str) -> impl Iterator<Item = &'a [u8]> {
        let mut rest = self.contents;
        let all = std::iter::from_fn(move || {
            let (id, after) = rest.split_first_chunk::<4>()?;
            let (&length, after) = after.split_first_chunk()?;
            let length = (u32::from_be_bytes(length) as usize).min(after.len());
            rest = after.get(length.next_multiple_of(2)..).unwrap_or_default();
            Some((id, &after[..length]))
        });
        all.filter(move |(id, _)| *id == wanted.as_bytes()).map(|(_, data)| data)
    }

    fn chunk(&self, id: &str) -> Option<&'a [u8]> {
        self.chunks(id).next()
    }
}

#[derive(Clone, Copy)]
struct Header {
    width: usize,
    height: usize,
    planes: usize,
    mask: Masking,
    packed: bool,
    pixel_aspect: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Masking {
    None,
    /// One more plane, set where the picture is opaque.
    Plane,
    /// The index that is transparent.
    Index(u16),
}

impl Header {
    fn read(chunk: &[u8], is_brush: bool) -> Result<Self> {
        let bytes: &[u8; 20] = chunk.first_chunk().context("the picture's BMHD chunk is too short")?;
        let word = |at: usize| u16::from_be_bytes([bytes[at], bytes[at + 1]]);
        let (planes, masking, compression) = (bytes[8], bytes[9], bytes[10]);
        check_size(word(0).into(), word(2).into())?;
        ensure!(matches!(planes, 1..=8 | 24 | 32), "the picture has {planes} bitplanes, not 1 to 8, 24 or 32");
        ensure!(compression <= 1, "the picture uses compression {compression}; only none and ByteRun1 are supported");
        let pixel_aspect = f32::from(bytes[14]) / f32::from(bytes[15]);
        Ok(Self {
            width: word(0).into(),
            height: word(2).into(),
            planes: planes.into(),
            mask: match masking {
                1 => Masking::Plane,
                // Deluxe Paint calls the paper of every picture transparent, but means it only for a brush.
                2 if is_brush => Masking::Index(word(12)),
                _ => Masking::None,
            },
            packed: compression == 1,
            pixel_aspect: Some(pixel_aspect).filter(|aspect| (0.25..=4.0).contains(aspect)),
        })
    }
}

/// The unpacked rows, each of one line of every plane.
struct Body {
    header: Header,
    chunky: bool,
    line_bytes: usize,
    row_bytes: usize,
    bytes: Vec<u8>,
}

impl Body {
    fn read(form: &Form, header: Header) -> Result<Self> {
        let chunk = form.chunk("BODY").context("the picture has no BODY chunk, so it has no pixels")?;
        ensure!(!form.chunky || header.planes == 8, "a PBM picture has 8 bits a pixel, not {}", header.planes);
        let line_bytes = header.width.div_ceil(16) * 2;
        let row_bytes = match form.chunky {
            true => header.width.next_multiple_of(2),
            false => line_bytes * (header.planes + usize::from(header.mask == Masking::Plane)),
        };
        let length = row_bytes * header.height;
        let bytes = if header.packed { unpack_byte_runs(chunk, length) } else { chunk.get(..length).map(Vec::from) };
        Ok(Self { header, chunky: form.chunky, line_bytes, row_bytes, bytes: bytes.context(CUT_SHORT)? })
    }

    fn bit(&self, plane: usize, x: usize, y: usize) -> u8 {
        self.bytes[y * self.row_bytes + plane * self.line_bytes + x / 8] >> (7 - x % 8) & 1
    }

    /// The bytes that up to eight planes spell, from `first` on.
    fn eight_planes(&self, first: usize) -> Bitmap {
        let planes = first..self.header.planes.min(first + 8);
        Bitmap::from_fn(self.header.width, self.header.height, |x, y| match self.chunky {
            true => self.bytes[y * self.row_bytes + x],
            false => planes.clone().rev().fold(0, |index, plane| index << 1 | self.bit(plane, x, y)),
        })
    }

    fn true_color(&self) -> RgbImage {
        let guns = [0, 8, 16].map(|first| self.eight_planes(first));
        RgbImage::from_fn(self.header.width as u32, self.header.height as u32, |x, y| {
            image::Rgb(guns.each_ref().map(|gun| gun.get(x as usize, y as usize)))
        })
    }

    /// 1 where the picture is transparent.
    fn hidden(&self, indices: Option<&Bitmap>) -> Option<Bitmap> {
        let Header { width, height, planes, mask, .. } = self.header;
        match mask {
            Masking::Plane if !self.chunky => Some(Bitmap::from_fn(width, height, |x, y| 1 - self.bit(planes, x, y))),
            Masking::Index(clear) => indices
                .map(|indices| Bitmap::from_fn(width, height, |x, y| u8::from(clear == u16::from(indices.get(x, y))))),
            Masking::Plane | Masking::None => None,
        }
    }
}

/// ByteRun1. Memory grows only as bytes arrive, so a header cannot claim more than its file holds.
fn unpack_byte_runs(mut packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < length {
        match usize::from(*packed.split_off_first()?) {
            128 => {}
            control @ ..128 => bytes.extend_from_slice(packed.split_off(..=control)?),
            control => bytes.resize(bytes.len() + 257 - control, *packed.split_off_first()?),
        }
    }
    Some(bytes)
}

fn color_map(chunk: Option<&[u8]>, planes: usize) -> Vec<Rgb> {
    let Some(chunk) = chunk else {
        let last = (1 << planes) - 1;
        return (0..=last).map(|index: u32| Rgb([(index * 255 / last) as u8; 3])).collect();
    };
    // The first Amigas took only a gun's high four bits, so early programs left anything in the low ones, mostly 0.
    let colors = chunk.as_chunks::<3>().0;
    let four_bit = planes <= 6 || chunk.iter().all(|gun| gun & 15 == 0);
    colors.iter().map(|color| Rgb(color.map(|gun| if four_bit { (gun >> 4) * 17 } else { gun }))).collect()
}

fn pixel_aspect_of_mode(mode: u32) -> f32 {
    match (mode & HIRES != 0, mode & INTERLACE != 0) {
        (true, false) => 0.5,
        (false, true) => 2.0,
        _ => 1.0,
    }
}

fn over_backdrop(image: &RgbImage, hidden: &Bitmap) -> (RgbImage, Rgb) {
    backdrop::flatten(&with_alpha(image, hidden))
}

fn with_alpha(image: &RgbImage, hidden: &Bitmap) -> RgbaImage {
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue] = image.get_pixel(x, y).0;
        image::Rgba([red, green, blue, if hidden.get(x as usize, y as usize) == 1 { 0 } else { 255 }])
    })
}

/// Paints the backdrop on the hidden pixels: with a register if one can be spared, so that the picture stays indexed.
fn fill_hidden(mut indexed: Indexed, hidden: &Bitmap, pixel_aspect: Option<f32>) -> Artwork {
    let unfilled = indexed.to_rgb();
    let (image, backdrop) = over_backdrop(&unfilled, hidden);
    if image == unfilled {
        return Artwork::from_indexed(indexed, pixel_aspect);
    }
    let mut taken = [false; 256];
    let pixels = indexed.bitmap.pixels().iter().zip(hidden.pixels());
    pixels.filter(|(_, hidden)| **hidden == 0).for_each(|(&index, _)| taken[usize::from(index)] = true);
    let is_free = |index: u8| !taken[usize::from(index)] || indexed.color(index) == backdrop;
    let spare = (0..=255).find(|&index| is_free(index) && !indexed.cycles(index));
    let Some(spare) = spare.filter(|_| indexed.coding == Coding::Plain) else {
        return Artwork::from_rgb(image, pixel_aspect);
    };
    indexed.palette[usize::from(spare)] = backdrop;
    indexed.bitmap = Bitmap::from_fn(hidden.width(), hidden.height(), |x, y| {
        if hidden.get(x, y) == 1 { spare } else { indexed.bitmap.get(x, y) }
    });
    Artwork::from_indexed(indexed, pixel_aspect)
}
