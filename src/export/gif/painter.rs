//! A frame paints only what has changed, in a palette of its own.
//!
//! A machine's own pixels are kept exactly. The monitor's picture has too many colors for that, so there each pixel
//! may be a little off, most where busy surroundings hide it, and that leeway is spent on a smaller file.

use std::collections::HashMap;
use std::ops::Range;

use glam::USizeVec2;
use quantette::PaletteSize;
use quantette::color_map::IndexedColorMap;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

use super::lossy_lzw;
use crate::export::Footage;
use crate::palette::{Rgb, Rgba};

/// The leeway of a pixel in a flat area and in the busiest one, as [`Rgb::distance`]s.
const LEAST_LEEWAY: u32 = 9 * 3 * 3;
const MOST_LEEWAY: u32 = 9 * 20 * 20;
/// A pixel's leeway grows by this fraction of its distance from its neighbors.
const MASKING: u32 = 3;
/// Four times as many look hardly better on the monitor's picture, and make the file a third larger.
const MONITOR_COLORS: usize = 63;

pub struct FramePainter {
    width: usize,
    exact: bool,
    /// What a viewer has on screen; nothing before the first frame.
    shown: Vec<Rgb>,
}

/// One pixel of the rectangle that is painted.
#[derive(Clone, Copy)]
struct PaintedPixel {
    wanted: Rgb,
    /// What stays if the pixel is transparent.
    shown: Option<Rgb>,
    leeway: u32,
}

impl PaintedPixel {
    fn is_stale(&self) -> bool {
        self.shown.is_none_or(|shown| shown.distance(self.wanted) > self.leeway)
    }
}

impl FramePainter {
    /// A painter whose first frame is whole.
    pub fn new(footage: Footage) -> Self {
        Self { width: footage.size().x as usize, exact: matches!(footage, Footage::Native { .. }), shown: Vec::new() }
    }

    /// The compressed frame that brings the screen to `pixels`.
    pub fn paint(&mut self, pixels: &[Rgba]) -> gif::Frame<'static> {
        let (columns, rows) = self.stale_rectangle(pixels);
        let offsets = || rows.clone().flat_map(|y| columns.clone().map(move |x| USizeVec2::new(x, y)));
        let dots: Vec<PaintedPixel> = offsets().map(|place| self.dot(pixels, place)).collect();
        let has_transparency = !self.shown.is_empty();
        let room = if self.exact { 256 - usize::from(has_transparency) } else { MONITOR_COLORS };
        let (palette, mut indices) = index(&dots, room);

        let color_at = |dot: &PaintedPixel, index: u8| palette.get(usize::from(index)).copied().or(dot.shown);
        let error_of = |dot: &PaintedPixel, index: u8| Some(color_at(dot, index)?.distance(dot.wanted));
        let allowed = |(dot, &own): (&PaintedPixel, &u8)| dot.leeway + error_of(dot, own).unwrap_or(0);
        let allowed: Vec<u32> = dots.iter().zip(&indices).map(allowed).collect();
        lossy_lzw::bend(&mut indices, |at, index| {
            let error = error_of(&dots[at], index)?;
            (error <= allowed[at]).then_some(error)
        });
        self.shown.resize(pixels.len(), Rgb::default());
        for ((place, dot), &index) in offsets().zip(&dots).zip(&indices) {
            self.shown[place.y * self.width + place.x] = color_at(dot, index).unwrap_or(dot.wanted);
        }

        let transparent = has_transparency.then_some(palette.len() as u8);
        let entries = palette.into_iter().chain(transparent.map(|_| Rgb::default()));
        let mut frame = gif::Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            palette: Some(entries.flat_map(|color| color.0).collect()),
            transparent,
            dispose: gif::DisposalMethod::Keep,
            buffer: indices.into(),
            ..gif::Frame::default()
        };
        frame.make_lzw_pre_encoded();
        frame
    }

    fn dot(&self, pixels: &[Rgba], place: USizeVec2) -> PaintedPixel {
        let at = place.y * self.width + place.x;
        let wanted = pixels[at].rgb();
        let contrast = |other: usize| pixels.get(other).map_or(0, |other| other.rgb().distance(wanted));
        // The calmer side counts: beside an edge, a flat area still shows every speck.
        let busy = |step: usize| contrast(at.wrapping_sub(step)).min(contrast(at + step));
        let leeway = if self.exact { 0 } else { LEAST_LEEWAY + busy(1).max(busy(self.width)) / MASKING };
        PaintedPixel { wanted, shown: self.shown.get(at).copied(), leeway: leeway.min(MOST_LEEWAY) }
    }

    /// The columns and rows around all that needs paint; one pixel if nothing does.
    fn stale_rectangle(&self, pixels: &[Rgba]) -> (Range<usize>, Range<usize>) {
        let (mut least, mut most) = (USizeVec2::MAX, USizeVec2::ZERO);
        for (y, row) in pixels.chunks_exact(self.width).enumerate() {
            let stale = |&x: &usize| {
                self.shown.get(y * self.width + x) != Some(&row[x].rgb())
                    && self.dot(pixels, USizeVec2::new(x, y)).is_stale()
            };
            if let Some((first, last)) = (0..self.width).find(stale).map(|x| (x, (x..self.width).rfind(stale))) {
                (least, most) =
                    (least.min(USizeVec2::new(first, y)), most.max(USizeVec2::new(last.unwrap_or(first), y)));
            }
        }
        let least = least.min(most);
        (least.x..most.x + 1, least.y..most.y + 1)
    }
}

/// A palette for the stale dots, and each dot's index. The index after the palette's last is transparent.
fn index(dots: &[PaintedPixel], room: usize) -> (Vec<Rgb>, Vec<u8>) {
    let stale: Vec<Rgb> = dots.iter().filter(|dot| dot.is_stale()).map(|dot| dot.wanted).collect();
    match few_colors(&stale, room) {
        Some((palette, places)) => {
            let indices = indices(dots, &palette, |color| places[&color]);
            (palette, indices)
        }
        None => {
            let srgb = |Rgb(color): Rgb| Srgb::from(color);
            let stale: Vec<Srgb<u8>> = stale.into_iter().map(srgb).collect();
            let histogram = WuU8x3::run_slice(&stale, BinnerU8x3::<64, 64, 32>::new()).expect("there are many colors");
            let map = histogram.color_map(PaletteSize::from_usize_clamped(room));
            let palette: Vec<Rgb> = map.palette().iter().map(|&color| Rgb(color.into())).collect();
            let indices = indices(dots, &palette, |color| map.palette_index(&srgb(color)));
            (palette, indices)
        }
    }
}

fn indices(dots: &[PaintedPixel], palette: &[Rgb], index_of: impl Fn(Rgb) -> u8) -> Vec<u8> {
    let index = |dot: &PaintedPixel| {
        let paint = dot.is_stale().then(|| index_of(dot.wanted));
        let improves = |&index: &u8| {
            let error = |color: Rgb| color.distance(dot.wanted);
            dot.shown.is_none_or(|shown| error(palette[usize::from(index)]) < error(shown))
        };
        paint.filter(improves).unwrap_or(palette.len() as u8)
    };
    dots.iter().map(index).collect()
}

/// Every color and its place, if there is room for them all.
fn few_colors(pixels: &[Rgb], room: usize) -> Option<(Vec<Rgb>, HashMap<Rgb, u8>)> {
    let (mut palette, mut places) = (Vec::new(), HashMap::new());
    for run in pixels.chunk_by(PartialEq::eq) {
        places.entry(run[0]).or_insert_with(|| {
            palette.push(run[0]);
            (palette.len() - 1) as u8
        });
        if palette.len() > room {
            return None;
        }
    }
    Some((palette, places))
}
