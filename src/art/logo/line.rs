//! Kerns one line of a title by the shapes of its letters.

use std::collections::HashMap;

use glam::IVec2;

use crate::art::outline::{self, CAP_HEIGHT, Edge, Outline, SPACE, SUBPIXELS};
use crate::math::Fixed;

/// Rows down for each step to the left.
pub(super) const SLANT: i32 = 5;
/// The closest that two letters come, in the alphabet's units.
const GAP: i32 = 2;
/// The most that kerning tucks a letter under its neighbor.
const TUCK: i32 = 6;
/// The height of a tall first or last letter, which is wider by [`SWELL`].
const TALL: i32 = 46;
const SWELL: Fixed = Fixed::ratio(6, 5);
/// Where the blade under the other letters starts.
const BLADE_TOP: i32 = 39;

fn letter(character: char) -> &'static Outline {
    &outline::alphabet()[&if character == '\n' { ' ' } else { character }]
}

/// How far a letter reaches to the left and right at each height, for kerning.
pub(super) struct Profile(Vec<Option<(i32, i32)>>);

impl Profile {
    /// Room for the spurs and accents that lie left of and above a letter's origin.
    const ORIGIN: IVec2 = IVec2::new(4, 8);

    pub fn of(character: char) -> Self {
        let letter = letter(character);
        let size = (letter.bounds().1 + Self::ORIGIN).as_usizevec2();
        let shape = outline::fill(&letter.edges(|at| (at + Self::ORIGIN) * SUBPIXELS), size.x, size.y);
        let reach = |row: &[u8]| {
            let (first, last) = (row.iter().position(|&ink| ink != 0)?, row.iter().rposition(|&ink| ink != 0)?);
            Some((first as i32 - Self::ORIGIN.x, last as i32 + 1 - Self::ORIGIN.x))
        };
        Self((0..size.y).map(|y| reach(shape.row(y))).collect())
    }

    /// The reach at height `y` of the line, where a tall letter has grown.
    fn at(&self, y: i32, tall: bool) -> Option<(i32, i32)> {
        let y = if tall { y * CAP_HEIGHT / TALL } else { y };
        let (left, right) = (*self.0.get(usize::try_from(y + Self::ORIGIN.y).ok()?)?)?;
        Some(if tall { ((SWELL * left).floor(), (SWELL * right).round()) } else { (left, right) })
    }
}

/// One line, in the alphabet's units.
pub(super) struct Line {
    /// Each letter, where it starts, and whether it is tall.
    letters: Vec<(&'static Outline, i32, bool)>,
    /// Where the blade starts and ends.
    blade: Option<(i32, i32)>,
    /// The box around the slanted line.
    pub left: i32,
    right: i32,
    pub top: i32,
    pub bottom: i32,
}

impl Line {
    pub fn kerned(text: &[char], alone: bool, profiles: &HashMap<char, Profile>) -> Self {
        let is_word = text.len() >= 4 && [text[0], text[text.len() - 1]].iter().all(|it| it.is_alphabetic());
        // A cedilla would run into the blade.
        let flanked =
            alone && is_word && text[1..text.len() - 1].iter().all(|&it| letter(it).bounds().1.y < BLADE_TOP - 1);
        let mut line = Self { letters: Vec::new(), blade: None, left: i32::MAX, right: 0, top: 0, bottom: CAP_HEIGHT };
        let heights = -Profile::ORIGIN.y * 2..TALL + Profile::ORIGIN.y;
        // The right edge of everything so far at each height, and overall.
        let (mut frontier, mut end) = (vec![None; heights.len()], 0);
        for (index, character) in text.iter().enumerate() {
            if *character == ' ' {
                end += SPACE + GAP + TUCK;
                continue;
            }
            let tall = flanked && (index == 0 || index == text.len() - 1);
            let reaches = || heights.clone().map(|y| profiles[character].at(y, tall));
            // The rows above and below count too, or a corner could come to rest on its neighbor.
            let nearby = frontier.windows(3).map(|rows: &[Option<i32>]| rows.iter().flatten().max());
            let clearances = reaches().skip(1).zip(nearby).filter_map(|(reach, edge)| Some(edge? + GAP - reach?.0));
            let x = clearances.fold(end - TUCK, i32::max);
            for ((y, reach), edge) in heights.clone().zip(reaches()).zip(&mut frontier) {
                let Some((left, right)) = reach else { continue };
                (*edge, end) = (Some(x + right), end.max(x + right));
                (line.left, line.right) =
                    (line.left.min(x + left - y / SLANT - 1), line.right.max(x + right - y / SLANT + 1));
                (line.top, line.bottom) = (line.top.min(y), line.bottom.max(y + 1));
            }
            if tall {
                let beside_blade = (BLADE_TOP..TALL).filter_map(|y| profiles[character].at(y, tall));
                let (left, right) = beside_blade.fold((end - x, 0), |all, row| (all.0.min(row.0), all.1.max(row.1)));
                let start = line.blade.map_or(x + right + 2 * GAP, |(start, _)| start);
                line.blade = Some((start, x + left - 2 * GAP));
            }
            line.letters.push((letter(*character), x, tall));
        }
        line
    }

    pub fn width(&self) -> i32 {
        self.right - self.left
    }

    /// The outlines, with `place` turning a distance along the upright line and a row into subpixels.
    pub fn edges(&self, cap_rows: i32, place: impl Fn(Fixed, i32) -> IVec2) -> Vec<Edge> {
        let tall_rows = cap_rows * TALL / CAP_HEIGHT;
        let mut edges = Vec::new();
        for &(letter, x, tall) in &self.letters {
            let (swell, rows) = if tall { (SWELL, tall_rows) } else { (Fixed::ONE, cap_rows) };
            edges.extend(letter.edges(|at| place(Fixed::int(x) + swell * at.x, outline::row_of(at.y, rows))));
        }
        if let Some((start, end)) = self.blade {
            let top = outline::row_of(BLADE_TOP, cap_rows);
            let corners = [(start, top), (end, top), (end, top + 1), (start + 1, tall_rows)];
            let corners = corners.map(|(x, row)| place(Fixed::int(x), row));
            edges.extend((0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).filter(|[from, to]| from != to));
        }
        edges
    }
}
