//! The logo alphabet: letters as outlines, which are fitted to the rows of any size before they are filled.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::IVec2;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Bitmap, sheet};

/// The height of a capital, in the alphabet's units.
pub(super) const CAP_HEIGHT: i32 = 34;
/// The advance of a space, in the alphabet's units.
pub(super) const SPACE: i32 = 12;
/// Placed outlines count in this fraction of a pixel.
pub(super) const SUBPIXELS: i32 = 256;

/// A straight piece of a placed outline.
pub(super) type Edge = [IVec2; 2];

/// A letter: closed contours, of which the inner ones are holes.
#[derive(Clone, Default)]
pub(super) struct Outline {
    contours: Vec<Vec<Corner>>,
}

#[derive(Clone, Copy)]
struct Corner {
    at: IVec2,
    /// How far along each of its edges the corner is rounded.
    radius: i32,
    /// Whether it belongs to a spur, which only the logo has room for.
    flourish: bool,
}

/// Every letter, with the accented capitals that can be built from them.
pub(super) fn alphabet() -> &'static BTreeMap<char, Outline> {
    static ALPHABET: LazyLock<BTreeMap<char, Outline>> = LazyLock::new(|| {
        let lines = include_str!("../../assets/fonts/logo.txt").lines().filter_map(|line| line.split_once("  "));
        let mut letters: BTreeMap<_, _> =
            lines.filter_map(|(label, contours)| Some((sheet::character(label)?, Outline::parse(contours)))).collect();
        for letter in sheet::ACCENTED {
            let parts: Option<Vec<_>> = letter.nfd().map(|part| letters.get(&part)).collect();
            if let Some([base, mark]) = parts.as_deref() {
                letters.insert(letter, base.accented(mark));
            }
        }
        letters.retain(|&name, _| !is_combining_mark(name));
        letters.insert(' ', Outline::default());
        letters
    });
    &ALPHABET
}

impl Outline {
    fn parse(contours: &str) -> Self {
        let corner = |text: &str| {
            let mut numbers = text.trim_start_matches('*').split([',', '~']).map(str::parse);
            let mut next = || numbers.next().unwrap_or(Ok(0)).expect("a corner is written x,y~radius");
            Corner { at: IVec2::new(next(), next()), radius: next(), flourish: text.starts_with('*') }
        };
        Self { contours: contours.split('|').map(|it| it.split_ascii_whitespace().map(corner).collect()).collect() }
    }

    fn accented(&self, mark: &Self) -> Self {
        // On a letter as narrow as I, a mark may overhang only a little.
        let width = mark.width().min(self.width() + 6);
        let mut mark_on_top = mark.clone();
        for corner in mark_on_top.contours.iter_mut().flatten() {
            corner.at.x = corner.at.x * width / mark.width() + (self.width() - width) / 2;
        }
        Self { contours: [self.contours.clone(), mark_on_top.contours].concat() }
    }

    /// The same letter without its spurs.
    pub fn plain(&self) -> Self {
        let plain = |contour: &Vec<Corner>| contour.iter().copied().filter(|corner| !corner.flourish).collect();
        Self { contours: self.contours.iter().map(plain).collect() }
    }

    /// The top left and bottom right of the box around the letter and its cell's left side.
    pub fn bounds(&self) -> (IVec2, IVec2) {
        let corners = self.contours.iter().flatten();
        corners.fold((IVec2::ZERO, IVec2::new(0, CAP_HEIGHT)), |(min, max), it| (min.min(it.at), max.max(it.at)))
    }

    fn width(&self) -> i32 {
        self.bounds().1.x
    }

    /// The outline in straight pieces, after `place` has moved each corner to its spot in subpixels.
    pub fn edges(&self, place: impl Fn(IVec2) -> IVec2) -> Vec<Edge> {
        const STEPS: i32 = 6;
        let mut edges = Vec::new();
        for contour in &self.contours {
            let mut points = Vec::new();
            for (index, corner) in contour.iter().enumerate() {
                let tip = place(corner.at);
                if corner.radius == 0 {
                    points.push(tip);
                    continue;
                }
                // A parabola between the two edges: squarer than a circle, which is the family's look.
                let [before, after] = [contour.len() - 1, 1].map(|step| {
                    let neighbor = contour[(index + step) % contour.len()].at;
                    let length = (neighbor - corner.at).length_squared().isqrt().max(corner.radius);
                    (place(neighbor) - tip) * corner.radius / length
                });
                points.extend((0..=STEPS).map(|t| tip + (before * (STEPS - t).pow(2) + after * t * t) / STEPS.pow(2)));
            }
            edges.extend(points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]));
        }
        edges.retain(|[from, to]| from != to);
        edges
    }
}

/// The row on which height `y` of the alphabet falls when capitals have `rows`. Top and bottom bars come out alike.
pub(super) fn row_of(y: i32, rows: i32) -> i32 {
    let from_edge = |y: i32| (y * rows + CAP_HEIGHT / 2 - 1).div_euclid(CAP_HEIGHT);
    if y <= CAP_HEIGHT / 2 { from_edge(y) } else { rows - from_edge(CAP_HEIGHT - y) }
}

/// How an outline tells its holes.
#[derive(Clone, Copy)]
pub(super) enum Winding {
    /// They lie inside another contour, as in our alphabet.
    EvenOdd,
    /// They run the other way round, as in font files, whose contours may overlap.
    NonZero,
}

/// Ink 1 wherever a pixel's center is inside the edges of our alphabet.
pub(super) fn fill(edges: &[Edge], width: usize, height: usize) -> Bitmap {
    fill_by(Winding::EvenOdd, edges, width, height)
}

/// The same for any outline.
pub(super) fn fill_by(winding: Winding, edges: &[Edge], width: usize, height: usize) -> Bitmap {
    let first_center_from = |subpixels: i32| (subpixels + SUBPIXELS / 2 - 1).div_euclid(SUBPIXELS).max(0);
    // As the Amiga's blitter fills: mark where each row crosses an edge, then carry the count along the row.
    let mut shape = Bitmap::from_fn(width, height, |_, _| 0);
    for &[from, to] in edges {
        for y in first_center_from(from.y.min(to.y))..first_center_from(from.y.max(to.y)).min(height as i32) {
            let (down, along) = (i64::from(y * SUBPIXELS + SUBPIXELS / 2 - from.y), (to - from).as_i64vec2());
            let x = first_center_from(from.x + (down * along.x / along.y) as i32);
            if let Some(crossing) = shape.row_mut(y as usize).get_mut(x as usize) {
                *crossing = crossing.wrapping_add_signed(along.y.signum() as i8);
            }
        }
    }
    for y in 0..height {
        let mut turns = 0_u8;
        for pixel in shape.row_mut(y) {
            turns = turns.wrapping_add(*pixel);
            *pixel = match winding {
                Winding::EvenOdd => turns % 2,
                Winding::NonZero => turns.min(1),
            };
        }
    }
    shape
}

/// Draws `ink` on the empty pixels around a picture: an outline `reach` pixels wide and a row high, and a shadow that
/// falls `drop` such steps to the lower right.
pub(super) fn surround(picture: &Bitmap, ink: u8, reach: usize, drop: usize) -> Bitmap {
    let mut surrounded = picture.clone();
    for y in 0..picture.height() {
        let mut x = 0;
        for run in picture.row(y).chunk_by(|&a, &b| (a == 0) == (b == 0)) {
            for step in (0..=drop).filter(|_| run[0] != 0) {
                let (left, right) = ((x + step * reach).saturating_sub(reach), x + run.len() + (step + 1) * reach);
                for near in (y + step).saturating_sub(1)..(y + step + 2).min(picture.height()) {
                    let pixels = surrounded.row_mut(near).iter_mut().take(right).skip(left);
                    pixels.for_each(|pixel| *pixel = if *pixel == 0 { ink } else { *pixel });
                }
            }
            x += run.len();
        }
    }
    surrounded
}
