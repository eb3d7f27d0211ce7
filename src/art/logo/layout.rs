//! Breaks a title into lines, kerns them, and fits them to the pixels.

use std::collections::HashMap;

use glam::IVec2;

use crate::art::outline::{self, CAP_HEIGHT, Edge, Outline, SPACE, SUBPIXELS};
use crate::math::Fixed;

/// Rows down for each step to the left.
const SLANT: i32 = 5;
/// The closest that two letters come, in the alphabet's units.
const GAP: i32 = 2;
/// The most that kerning tucks a letter under its neighbor.
const TUCK: i32 = 6;
/// The space between lines.
const LEADING: i32 = 5;
/// The height of a tall first or last letter, which is wider by [`SWELL`].
const TALL: i32 = 46;
const SWELL: Fixed = Fixed::ratio(6, 5);
/// Where the blade under the other letters starts.
const BLADE_TOP: i32 = 39;
/// How much taller than drawn the letters may get to fill their box.
const STRETCH: Fixed = Fixed::ratio(6, 5);
/// Rows that the outline and the shadow take, and as much across.
const MARGIN: i32 = 4;
const MOST_LINES: usize = 3;
/// More would be too small to read on a lores screen.
const LONGEST_LINE: usize = 40;

/// A title placed on the pixel grid.
pub(super) struct Layout {
    /// All outlines, in subpixels.
    pub edges: Vec<Edge>,
    /// The height of a capital.
    pub cap_rows: i32,
    /// The first row of each line's capitals.
    pub tops: Vec<i32>,
}

/// The largest setting of `text` in `size` pixels, unless it is blank or there is no room at all.
pub(super) fn arrange(text: &str, size: IVec2, pixel_aspect: Fixed) -> Option<Layout> {
    let text = shortened(text);
    let profiles: HashMap<char, Profile> = text.chars().map(|it| (it, Profile::of(letter(it)))).collect();
    let room = (Fixed::int(size.x) * pixel_aspect - Fixed::int(MARGIN + 1), Fixed::int(size.y - MARGIN));
    let fewest = text.lines().count();
    let candidates = (fewest..=MOST_LINES).filter(|_| fewest > 0).map(|count| {
        let lines = broken(&text, count);
        let alone = lines.len() == 1;
        let lines: Vec<_> = lines.iter().map(|line| Line::kerned(line, alone, &profiles)).collect();
        let width = lines.iter().map(Line::width).max().unwrap_or(1);
        let height = lines.iter().map(|line| line.bottom - line.top + LEADING).sum::<i32>() - LEADING;
        let down = (room.1 / height).min(room.0 / width * STRETCH);
        (lines, down.min(room.0 / width), down)
    });
    // A further line has to earn its place with clearly larger letters.
    let (lines, across, down) = candidates.reduce(|best, next| if next.1 > best.1 * STRETCH { next } else { best })?;

    let cap_rows = (down * CAP_HEIGHT).floor();
    let mut layout = Layout { edges: Vec::new(), cap_rows, tops: Vec::new() };
    let mut row = 1;
    for line in lines.iter().filter(|_| cap_rows > 0) {
        let top = row - outline::row_of(line.top, cap_rows);
        let left = (room.0 - across * line.width()) / 2 + Fixed::ONE + Fixed::HALF;
        layout.edges.extend(line.edges(cap_rows, |x, row| {
            let x = x - Fixed::ratio((row * CAP_HEIGHT).into(), (cap_rows * SLANT).into()) - Fixed::int(line.left);
            IVec2::new(((left + across * x) / pixel_aspect * SUBPIXELS).floor(), (top + row) * SUBPIXELS)
        }));
        layout.tops.push(top);
        row = top + (line.bottom + LEADING) * cap_rows / CAP_HEIGHT;
    }
    (!layout.edges.is_empty() && across > Fixed::ZERO).then_some(layout)
}

fn letter(character: char) -> &'static Outline {
    &outline::alphabet()[&if character == '\n' { ' ' } else { character }]
}

/// The text with single spaces and no blank lines, within the limits on lines and length.
fn shortened(text: &str) -> String {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let keeps_breaks = lines.len() <= MOST_LINES && lines.iter().all(|line| line.chars().count() <= LONGEST_LINE);
    let text = lines.join(if keeps_breaks { "\n" } else { " " });
    let most = MOST_LINES * LONGEST_LINE;
    if keeps_breaks || text.chars().count() <= most {
        text
    } else {
        text.chars().take(most - 3).chain(['.'; 3]).collect()
    }
}

/// The text in up to `count` lines of like length. Its own breaks are kept, and only an endless word is split.
fn broken(text: &str, count: usize) -> Vec<Vec<char>> {
    let wrapped = |limit: usize| {
        let mut lines: Vec<Vec<char>> = Vec::new();
        for paragraph in text.lines() {
            let characters: Vec<char> = paragraph.chars().collect();
            let words = characters.split_inclusive(|&it| it == ' ' || it == '-');
            lines.push(Vec::new());
            for piece in words.flat_map(|word| word.chunks(if word.len() > LONGEST_LINE { 1 } else { LONGEST_LINE })) {
                let length = piece.strip_suffix(&[' ']).unwrap_or(piece).len();
                match lines.last_mut() {
                    Some(line) if line.is_empty() || length == 0 || line.len() + length <= limit => line.extend(piece),
                    _ => lines.push(piece.to_vec()),
                }
            }
        }
        lines
    };
    let length = text.chars().count();
    let mut lines =
        (length / (count + 1)..length).map(wrapped).find(|it| it.len() <= count).unwrap_or_else(|| wrapped(length));
    for line in &mut lines {
        line.pop_if(|last| *last == ' ');
    }
    lines
}

/// How far a letter reaches to the left and right at each height, for kerning.
struct Profile(Vec<Option<(i32, i32)>>);

impl Profile {
    /// Room for the spurs and accents that lie left of and above a letter's origin.
    const ORIGIN: IVec2 = IVec2::new(4, 8);

    fn of(letter: &Outline) -> Self {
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
struct Line {
    /// Each letter, where it starts, and whether it is tall.
    letters: Vec<(&'static Outline, i32, bool)>,
    /// Where the blade starts and ends.
    blade: Option<(i32, i32)>,
    /// The box around the slanted line.
    left: i32,
    right: i32,
    top: i32,
    bottom: i32,
}

impl Line {
    fn kerned(text: &[char], alone: bool, profiles: &HashMap<char, Profile>) -> Self {
        let flanked = alone && text.len() >= 4 && [text[0], text[text.len() - 1]].iter().all(|it| it.is_alphabetic());
        let mut line = Self { letters: Vec::new(), blade: None, left: i32::MAX, right: 0, top: 0, bottom: CAP_HEIGHT };
        let heights = -Profile::ORIGIN.y * 2..TALL + Profile::ORIGIN.y;
        // The right edge of everything so far at each height, and overall.
        let (mut frontier, mut end) = (vec![None; heights.len()], 0);
        for (index, character) in text.iter().enumerate() {
            if *character == ' ' {
                end += SPACE + TUCK;
                continue;
            }
            let tall = flanked && (index == 0 || index == text.len() - 1);
            let reaches = || heights.clone().map(|y| profiles[character].at(y, tall));
            let clearances =
                reaches().zip(&frontier).filter_map(|(reach, &edge): (_, &Option<i32>)| Some(edge? + GAP - reach?.0));
            let x = clearances.fold(end - TUCK, i32::max);
            for ((y, reach), edge) in heights.clone().zip(reaches()).zip(&mut frontier) {
                let Some((left, right)) = reach else { continue };
                (*edge, end) = (Some(x + right), end.max(x + right));
                (line.left, line.right) =
                    (line.left.min(x + left - y / SLANT - 1), line.right.max(x + right - y / SLANT + 1));
                (line.top, line.bottom) = (line.top.min(y), line.bottom.max(y + 1));
            }
            if tall {
                line.blade = Some(line.blade.map_or((end + GAP, end), |(start, _)| (start, x - GAP)));
            }
            line.letters.push((letter(*character), x, tall));
        }
        line
    }

    fn width(&self) -> i32 {
        self.right - self.left
    }

    /// The outlines, with `place` turning a distance along the upright line and a row into subpixels.
    fn edges(&self, cap_rows: i32, place: impl Fn(Fixed, i32) -> IVec2) -> Vec<Edge> {
        let tall_rows = cap_rows * TALL / CAP_HEIGHT;
        let mut edges = Vec::new();
        for &(letter, x, tall) in &self.letters {
            let (swell, rows) = if tall { (SWELL, tall_rows) } else { (Fixed::ONE, cap_rows) };
            edges.extend(letter.edges(|at| place(Fixed::int(x) + swell * at.x, outline::row_of(at.y, rows))));
        }
        if let Some((start, end)) = self.blade {
            let top = outline::row_of(BLADE_TOP, cap_rows);
            let corners = [(start - 1, top), (end, top), (end, top + 1), (start + 2, tall_rows)];
            let corners = corners.map(|(x, row)| place(Fixed::int(x), row));
            edges.extend((0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).filter(|[from, to]| from != to));
        }
        edges
    }
}
