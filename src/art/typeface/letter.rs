//! One letter of a user's font as straight edges, and how much of each pixel they cover.

use glam::{IVec2, Vec2};
use skrifa::outline::OutlinePen;

use crate::art::Bitmap;
use crate::art::outline::{self, CAP_HEIGHT, Edge, SPACE, SUBPIXELS, Winding};

/// The size at which outlines are asked of a font.
pub(super) const EM: i32 = 2048;
/// A letter's units in one of the logo alphabet's.
const FINER: i32 = 32;
/// The height of a capital. A letter's y runs down from 0 at the top of one, so this is also the baseline.
pub const CAPITAL: i32 = CAP_HEIGHT * FINER;
/// No real letter reaches further, so a damaged one is held to this.
const FARTHEST: i32 = 4 * CAPITAL;
/// The most ornate letters have a few thousand.
const MOST_EDGES: usize = 50_000;
/// Each pixel is tried at this many places across and down.
const SAMPLES: usize = 4;
const COVERED: u8 = (SAMPLES * SAMPLES) as u8;

/// A letter's outline and its place on the line.
pub struct Letter {
    edges: Vec<Edge>,
    winding: Winding,
    /// From its origin to that of the next letter.
    pub advance: i32,
    /// The top left of the box around it.
    pub min: IVec2,
    /// The bottom right.
    pub max: IVec2,
    /// Whether it fills a square, as in Chinese, Japanese and Korean.
    pub is_square: bool,
}

impl Letter {
    /// A letter of the logo alphabet, or a space if that has none.
    pub(super) fn built_in(character: char) -> Self {
        const BEARING: i32 = 3;
        let outline = outline::alphabet().get(&character).map(|letter| letter.plain()).unwrap_or_default();
        let (min, max) = outline.bounds();
        let advance = if max.x == 0 { SPACE } else { max.x - min.x + 2 * BEARING };
        let edges = outline.edges(|at| (at + IVec2::X * (BEARING - min.x)) * FINER);
        Self::new(edges, Winding::EvenOdd, advance * FINER)
    }

    fn new(edges: Vec<Edge>, winding: Winding, advance: i32) -> Self {
        let corners = edges.iter().flatten().copied();
        let [min, max] = [IVec2::min, IVec2::max].map(|end| corners.clone().reduce(end).unwrap_or(IVec2::Y * CAPITAL));
        Self { edges, winding, advance, min, max, is_square: false }
    }

    /// Whether it has no ink.
    pub fn is_blank(&self) -> bool {
        self.min.cmpeq(self.max).any()
    }

    /// How much of each pixel it covers, after `place` has moved each corner to its spot in subpixels.
    pub fn coverage(&self, width: usize, height: usize, place: impl Fn(IVec2) -> IVec2) -> Bitmap {
        let edges: Vec<_> = self.edges.iter().map(|edge| edge.map(|at| place(at) * SAMPLES as i32)).collect();
        let fine = outline::fill_by(self.winding, &edges, width * SAMPLES, height * SAMPLES);
        Bitmap::from_fn(width, height, |x, y| {
            (0..SAMPLES).flat_map(|row| &fine.row(y * SAMPLES + row)[x * SAMPLES..][..SAMPLES]).sum()
        })
    }

    /// How far it reaches to the left and right, in bands from the top of a capital to the baseline.
    pub fn profile(&self) -> Vec<Option<(i32, i32)>> {
        const BAND: i32 = 2 * FINER;
        let columns = (self.max.x - self.min.x) / BAND + 1;
        let place = |at: IVec2| (at - IVec2::X * self.min.x) * SUBPIXELS / BAND;
        let coverage = self.coverage(columns as usize, (CAPITAL / BAND) as usize, place);
        let reach = |row: &[u8]| {
            let (first, last) = (row.iter().position(|&ink| ink != 0)?, row.iter().rposition(|&ink| ink != 0)?);
            Some((self.min.x + first as i32 * BAND, self.min.x + (last as i32 + 1) * BAND))
        };
        (0..coverage.height()).map(|y| reach(coverage.row(y))).collect()
    }
}

/// Ink 1 on the pixels that are at least half covered, and along the ridge of each stroke that is too thin for that.
pub fn inked(coverage: &Bitmap) -> Bitmap {
    const FAINTEST: u8 = COVERED / 5;
    Bitmap::from_fn(coverage.width(), coverage.height(), |x, y| {
        let here = coverage.get(x, y);
        let is_ridge = |right: usize, down: usize| {
            here > coverage.get(x.wrapping_sub(right), y.wrapping_sub(down))
                && here >= coverage.get(x + right, y + down)
        };
        u8::from(here >= COVERED / 2 || (here >= FAINTEST && (is_ridge(1, 0) || is_ridge(0, 1))))
    })
}

/// How far pixels are from being either full or empty. The less, the better a letter's strokes lie on the grid.
pub(super) fn blur(coverage: &Bitmap) -> u32 {
    coverage.pixels().iter().map(|&covered| u32::from(covered * (COVERED - covered))).sum()
}

/// Takes down a font's outline as straight edges.
pub(super) struct Pen {
    /// The height of the font's capitals.
    capital: i32,
    edges: Vec<Edge>,
    start: IVec2,
    at: IVec2,
}

impl Pen {
    pub fn new(capital: i32) -> Self {
        Self { capital, edges: Vec::new(), start: IVec2::ZERO, at: IVec2::ZERO }
    }

    /// The letter, unless it came out blank, as those of a color font do, or endless.
    pub fn finish(mut self, character: char, advance: f32) -> Option<Letter> {
        self.close();
        let advance = self.point(advance, 0.0).x.max(0);
        let is_square = character >= '\u{2e80}' && advance > CAPITAL;
        let letter = Letter { is_square, ..Letter::new(self.edges, Winding::NonZero, advance) };
        (letter.edges.len() < MOST_EDGES && letter.is_blank() == character.is_whitespace()).then_some(letter)
    }

    fn point(&self, x: f32, y: f32) -> IVec2 {
        let held = |at: IVec2, reach: i32| at.clamp(IVec2::splat(-reach), IVec2::splat(reach));
        let at = held(held(Vec2::new(x, y).round().as_ivec2(), 16 * EM) * CAPITAL / self.capital, FARTHEST);
        IVec2::new(at.x, CAPITAL - at.y)
    }

    fn draw_to(&mut self, to: IVec2) {
        if to != self.at && self.edges.len() < MOST_EDGES {
            self.edges.push([self.at, to]);
        }
        self.at = to;
    }

    /// A cubic Bézier curve.
    fn bend_to(&mut self, [first, second, to]: [IVec2; 3]) {
        const STEPS: i32 = 6;
        let from = self.at;
        for (done, left) in (1..=STEPS).map(|step| (step, STEPS - step)) {
            let sum = from * left.pow(3) + (first * left + second * done) * 3 * left * done + to * done.pow(3);
            self.draw_to(sum / STEPS.pow(3));
        }
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        self.start = self.point(x, y);
        self.at = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.draw_to(self.point(x, y));
    }

    fn quad_to(&mut self, pull_x: f32, pull_y: f32, x: f32, y: f32) {
        let (pull, to) = (self.point(pull_x, pull_y), self.point(x, y));
        self.bend_to([(self.at + pull * 2) / 3, (to + pull * 2) / 3, to]);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.bend_to([self.point(first_x, first_y), self.point(second_x, second_y), self.point(x, y)]);
    }

    fn close(&mut self) {
        self.draw_to(self.start);
    }
}
