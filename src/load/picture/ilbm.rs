//! Deluxe Paint's files: IFF ILBM with interleaved bitplanes, and the PC version's PBM with a byte a pixel.

use anyhow::{Context, Result, bail, ensure};
use image::RgbImage;

use super::indexed::Indexed;
use super::{Picture, check_size};
use crate::art::{Bitmap, CycleRange};
use crate::machine::Coding;
use crate::palette::Rgb;

// The bits of the CAMG chunk.
const HIRES: u32 = 0x8000;
const HOLD_AND_MODIFY: u32 = 0x800;
const HALF_BRIGHT: u32 = 0x80;
const INTERLACE: u32 = 0x4;

/// Deluxe Paint writes this rate for a range that is switched off.
const RATE_OFF: u16 = 36;
/// More than any paint program offers; each one is work in every frame.
const MOST_RANGES: usize = 32;
const CUT_SHORT: &str = "the picture is cut short: its BODY chunk ends before the last row";

pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let form = Form::read(bytes)?;
    if let Some(id) = ["SHAM", "CTBL", "PCHG"].into_iter().find(|id| form.chunk(id).is_some()) {
        bail!("the picture changes its palette on every line (a {id} chunk), which is not supported; save it as PNG");
    }
    let header = Header::read(form.chunk("BMHD").context("the picture has no BMHD chunk to give its size")?)?;
    let body = Body::read(&form, header)?;
    let mode = form.chunk("CAMG").and_then(|chunk| chunk.first_chunk()).map(|&word| u32::from_be_bytes(word));
    let pixel_aspect = mode.map(pixel_aspect_of_mode).or(header.pixel_aspect);
    if header.planes > 8 {
        return Ok(Picture::from_rgb(body.true_color(), pixel_aspect));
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
    let indexed = Indexed {
        coding,
        modify_bits: if header.planes > 6 { 6 } else { 4 },
        ranges: form.chunks("CRNG").filter_map(|chunk| cycle_range(chunk, form.chunky)).take(MOST_RANGES).collect(),
        ..Indexed::new(body.eight_planes(0), colors)
    };
    Ok(match body.hidden(&indexed.bitmap) {
        Some(hidden) => black_out(indexed, &hidden, pixel_aspect),
        None => Picture::from_indexed(indexed, pixel_aspect),
    })
}

struct Form<'a> {
    /// PBM rather than ILBM.
    chunky: bool,
    contents: &'a [u8],
}

impl<'a> Form<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self> {
        // The form's own length is often wrong, so the file's is trusted instead.
        let (head, contents) = bytes.split_at_checked(12).context("the picture is cut short")?;
        match &head[8..] {
            b"ILBM" => Ok(Self { chunky: false, contents }),
            b"PBM " => Ok(Self { chunky: true, contents }),
            kind => bail!("this IFF file holds `{}`, not an ILBM or PBM picture", kind.escape_ascii()),
        }
    }

    fn chunks(&self, wanted: &str) -> impl Iterator<Item = &'a [u8]> {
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
    mask: Mask,
    packed: bool,
    pixel_aspect: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mask {
    None,
    /// One more plane, set where the picture is opaque.
    Plane,
    /// The index that is transparent.
    Index(u16),
}

impl Header {
    fn read(chunk: &[u8]) -> Result<Self> {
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
                1 => Mask::Plane,
                2 => Mask::Index(word(12)),
                _ => Mask::None,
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
            false => line_bytes * (header.planes + usize::from(header.mask == Mask::Plane)),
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
            let (x, y) = (x as usize, y as usize);
            let opaque = self.header.mask != Mask::Plane || self.bit(self.header.planes, x, y) == 1;
            image::Rgb(guns.each_ref().map(|gun| if opaque { gun.get(x, y) } else { 0 }))
        })
    }

    /// 1 where the picture is transparent.
    fn hidden(&self, indices: &Bitmap) -> Option<Bitmap> {
        let Header { width, height, planes, mask, .. } = self.header;
        match mask {
            Mask::Plane if !self.chunky => Some(Bitmap::from_fn(width, height, |x, y| 1 - self.bit(planes, x, y))),
            Mask::Index(clear) => {
                Some(Bitmap::from_fn(width, height, |x, y| (clear == u16::from(indices.get(x, y))).into()))
            }
            _ => None,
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

fn cycle_range(chunk: &[u8], chunky: bool) -> Option<CycleRange> {
    let &[_, _, rate_high, rate_low, _, flags, low, high] = chunk.first_chunk()?;
    let rate = u16::try_from(i16::from_be_bytes([rate_high, rate_low])).ok()?;
    // The PC version never sets the flag for "active".
    let active = (flags & 1 != 0 || chunky) && rate != 0 && rate != RATE_OFF;
    (active && low < high).then_some(CycleRange { low, high, rate, reverse: flags & 2 != 0 })
}

fn pixel_aspect_of_mode(mode: u32) -> f32 {
    match (mode & HIRES != 0, mode & INTERLACE != 0) {
        (true, false) => 0.5,
        (false, true) => 2.0,
        _ => 1.0,
    }
}

/// Makes the hidden pixels black: with a register if one can be spared, so that the picture stays indexed.
fn black_out(mut indexed: Indexed, hidden: &Bitmap, pixel_aspect: Option<f32>) -> Picture {
    let pixels = || indexed.bitmap.pixels().iter().zip(hidden.pixels());
    let mut image = indexed.to_rgb();
    let mut changed = false;
    for (pixel, _) in image.pixels_mut().zip(hidden.pixels()).filter(|(_, hidden)| **hidden == 1) {
        changed |= std::mem::take(&mut pixel.0) != [0; 3];
    }
    if !changed {
        return Picture::from_indexed(indexed, pixel_aspect);
    }
    let mut taken = [false; 256];
    pixels().filter(|(_, hidden)| **hidden == 0).for_each(|(&index, _)| taken[usize::from(index)] = true);
    let can_be_black = |index: u8| !taken[usize::from(index)] || indexed.color(index) == Rgb::default();
    let spare = (0..=255).find(|&index| can_be_black(index) && !indexed.cycles(index));
    let Some(black) = spare.filter(|_| indexed.coding == Coding::Plain) else {
        return Picture::from_rgb(image, pixel_aspect);
    };
    indexed.palette[usize::from(black)] = Rgb::default();
    indexed.bitmap = Bitmap::from_fn(hidden.width(), hidden.height(), |x, y| {
        if hidden.get(x, y) == 1 { black } else { indexed.bitmap.get(x, y) }
    });
    Picture::from_indexed(indexed, pixel_aspect)
}
