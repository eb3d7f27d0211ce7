//! Fits a photo to the VIC-20: 100 x 160 wide pixels, each in its cell's color or one of its line's three.
//!
//! Lines and cells depend on each other, so they take turns to pick the colors that suit their pixels best, given the
//! other's. A pixel is suited by any two of its four colors that mix to it, the more so the less they contrast.

use glam::{UVec2, Vec3};

use super::dither::{Eye, Tone, cheapest, nearest};
use super::photo::{Photo, Screen};
use crate::art::{Bitmap, VicLine, VicPicture};
use crate::palette::{VicColor, VicLowColor};

pub const WIDTH: usize = 100;
pub const HEIGHT: usize = 160;
pub const CELL_WIDTH: usize = 4;
pub const CELL_HEIGHT: usize = 16;
pub const COLUMNS: usize = WIDTH / CELL_WIDTH;
pub const PIXEL_ASPECT: f32 = 10.0 / 3.0;

/// With its edges on cell borders, a narrow picture gets black sides from the cells, at no cost to the lines.
const SCREEN: Screen =
    Screen { size: UVec2::new(WIDTH as u32, HEIGHT as u32), pixel_aspect: PIXEL_ASPECT, column: CELL_WIDTH as u32 };

const EYE: Eye = Eye { hue_weight: 0.8, spread: [0.15, 0.1, 0.6, 0.1], most_error: 0.35 };

/// The colors of the four bit pairs.
pub fn four_colors(line: VicLine, cell: VicLowColor) -> [VicColor; 4] {
    [line.background, line.border.into(), cell.into(), line.auxiliary]
}

pub fn fit(photo: &Photo) -> VicPicture {
    let framing = photo.frame(SCREEN);
    let (corner, width) = (framing.corner.as_usizevec2(), framing.size.x as usize);
    let pixels: Vec<Vec3> = photo.scaled(framing);
    let tones: Vec<Tone> = pixels.into_iter().map(|pixel| EYE.tone(pixel)).collect();
    let palette: Vec<Tone> = VicColor::all().map(|color| EYE.tone_of(color.rgb())).collect();
    let line = VicLine { background: VicColor::new(8), border: VicLowColor::BLACK, auxiliary: VicColor::new(9) };
    let mut lines = [VicLine::default(); HEIGHT];
    lines[corner.y..][..framing.size.y as usize].fill(line);
    let mut cells = [[VicLowColor::BLACK; COLUMNS]; HEIGHT / CELL_HEIGHT];
    for (offset, tone) in tones.iter().enumerate() {
        let cell = &mut cells[(corner.y + offset / width) / CELL_HEIGHT][(corner.x + offset % width) / CELL_WIDTH];
        *cell = cheapest((0..8).map(VicLowColor::new), |low| palette[low.number() as usize].distance(*tone)).unwrap();
    }
    let pairs = EYE.diffuse(&tones, width, |offset, wanted| {
        let (x, y) = (corner.x + offset % width, corner.y + offset / width);
        let four = four_colors(lines[y], cells[y / CELL_HEIGHT][x / CELL_WIDTH]).map(|c| palette[c.number() as usize]);
        let pair = nearest(&four, wanted);
        (pair as u8, Some(four[pair]))
    });
    let inside = |y| framing.offset_of(corner.x, y).is_some();
    let pairs = Bitmap::from_fn(WIDTH, HEIGHT, |x, y| {
        framing.offset_of(x, y).map_or(if inside(y) { 2 } else { 0 }, |offset| pairs[offset])
    });
    VicPicture { pairs, cells, lines }
}
