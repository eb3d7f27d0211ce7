//! Sets a title in a user's font: upright, and with the font's own widths.

use std::collections::HashMap;

use glam::IVec2;

use super::layout::{self, MARGIN, MOST_LINES, SetTitle};
use crate::art::outline::SUBPIXELS;
use crate::art::typeface::{CAPITAL, Letter, inked};
use crate::art::{Bitmap, Typeface};
use crate::math::Fixed;

/// The space between lines.
const LEADING: i32 = CAPITAL / 5;
/// How much taller than drawn the letters may get to fill their box.
const STRETCH: Fixed = Fixed::ratio(11, 10);
/// How much larger they must get to be worth a further line.
const GAIN: Fixed = Fixed::ratio(6, 5);

/// One line, in a letter's units.
struct Line<'a> {
    /// Each letter that has ink, and its origin.
    letters: Vec<(&'a Letter, i32)>,
    min: IVec2,
    max: IVec2,
}

impl<'a> Line<'a> {
    fn new(text: &[char], letters: &'a HashMap<char, Letter>) -> Self {
        let mut line = Self { letters: Vec::new(), min: IVec2::new(i32::MAX, 0), max: IVec2::new(0, CAPITAL) };
        let mut x = 0;
        for (index, character) in text.iter().enumerate() {
            let letter = &letters[character];
            if let Some(before) = text[..index].last().filter(|it| it.is_alphabetic() && character.is_alphabetic()) {
                x -= tuck(&letters[before], letter);
            }
            if !letter.is_blank() {
                line.letters.push((letter, x));
                (line.min, line.max) =
                    (line.min.min(letter.min + IVec2::X * x), line.max.max(letter.max + IVec2::X * x));
            }
            x += letter.advance;
        }
        line
    }

    fn size(&self) -> IVec2 {
        (self.max - self.min).max(IVec2::ONE)
    }
}

/// How far a letter moves under its neighbor, as in AV or To, where their shapes leave more room than their boxes.
fn tuck(first: &Letter, second: &Letter) -> i32 {
    const CLOSEST: i32 = CAPITAL / 8;
    const DEEPEST: i32 = CAPITAL / 6;
    if first.is_square || second.is_square {
        return 0;
    }
    let (rights, lefts) = (first.profile(), second.profile());
    // The bands above and below count too, or a corner could come to rest on its neighbor.
    let nearby =
        (0..rights.len()).flat_map(|y| (y.saturating_sub(1)..lefts.len().min(y + 2)).map(move |near| (y, near)));
    let gap = nearby.filter_map(|(y, near)| Some(first.advance + lefts[near]?.0 - rights[y]?.1)).min();
    let between_boxes = first.advance + second.min.x - first.max.x;
    gap.map_or(0, |gap| (gap - between_boxes.max(CLOSEST)).clamp(0, DEEPEST))
}

/// The largest setting of a spelled `text` in `size` pixels and its shape, unless it is blank or there is no room.
pub(super) fn arrange(text: &str, typeface: &Typeface, size: IVec2, pixel_aspect: Fixed) -> Option<(SetTitle, Bitmap)> {
    let text = layout::shortened(text);
    let letters: HashMap<_, _> = text.chars().chain([' ']).map(|it| (it, typeface.letter(it))).collect();
    let room = (Fixed::int(size.x) * pixel_aspect - Fixed::int(MARGIN + 1), Fixed::int(size.y - MARGIN));
    let fewest = text.lines().count();
    let candidates = (fewest..=MOST_LINES).filter(|_| fewest > 0).map(|count| {
        let lines: Vec<_> = layout::broken(&text, count).iter().map(|line| Line::new(line, &letters)).collect();
        let width = lines.iter().map(|line| line.size().x).max().unwrap_or(1);
        let height = lines.iter().map(|line| line.size().y + LEADING).sum::<i32>() - LEADING;
        let down = (room.1 / height).min(room.0 / width * STRETCH);
        (lines, down.min(room.0 / width), down)
    });
    let (lines, across, down) = candidates.reduce(|best, next| if next.1 > best.1 * GAIN { next } else { best })?;
    let cap_rows = Some((down * CAPITAL).floor()).filter(|&rows| rows > 0 && across > Fixed::ZERO)?;

    let mut title = SetTitle { edges: Vec::new(), cap_rows, tops: Vec::new() };
    let mut shape = Bitmap::from_fn(size.x as usize, size.y as usize, |_, _| 0);
    let scale = [across / pixel_aspect, Fixed::ratio(cap_rows.into(), CAPITAL.into())];
    let mut row = 1;
    for line in &lines {
        let top = row - (scale[1] * line.min.y).round();
        let left = ((room.0 - across * line.size().x) / 2 + Fixed::ONE + Fixed::HALF) / pixel_aspect;
        for &(letter, x) in &line.letters {
            stamp(letter, scale, IVec2::new((left + scale[0] * (x - line.min.x)).round(), top), &mut shape);
        }
        title.tops.push(top);
        row = top + (scale[1] * (line.max.y + LEADING)).floor();
    }
    Some((title, shape))
}

/// Inks a letter with its origin at that pixel.
fn stamp(letter: &Letter, scale: [Fixed; 2], origin: IVec2, shape: &mut Bitmap) {
    let place = |at: IVec2| IVec2::new((scale[0] * at.x * SUBPIXELS).round(), (scale[1] * at.y * SUBPIXELS).round());
    let [first, last] = [letter.min, letter.max].map(|corner| place(corner).div_euclid(IVec2::splat(SUBPIXELS)));
    let size = last - first + 1;
    let ink = inked(&letter.coverage(size.x as usize, size.y as usize, |at| place(at) - first * SUBPIXELS));
    for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
        let at = (origin + first + IVec2::new(x, y)).as_usizevec2();
        if at.x < shape.width() && at.y < shape.height() {
            shape.row_mut(at.y)[at.x] |= ink.get(x as usize, y as usize);
        }
    }
}
