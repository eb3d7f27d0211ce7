//! Glyph sheets: fonts kept as text art.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};

use super::Bitmap;

/// Where Unicode keeps the accented letters of European languages.
pub(super) const ACCENTED: std::ops::RangeInclusive<char> = 'À'..='ž';
/// The combining class of accents that sit on top of their letter.
const ABOVE: u8 = 230;

/// The one-ink shapes of a sheet, each `height` rows high, and every accented letter that can be built from them.
///
/// A strip of a sheet is a line `row N` (where in the cell it starts), a line of characters, and their pixels.
pub(super) fn shapes(sheet: &str, height: usize) -> BTreeMap<char, Bitmap> {
    let mut shapes = BTreeMap::new();
    for strip in sheet.split("\nrow ").skip(1) {
        let mut lines = strip.lines();
        let top: usize = lines.next().and_then(|top| top.parse().ok()).expect("a strip names its first row");
        let names = lines.next().expect("a strip names its characters");
        let rows: Vec<Vec<&str>> =
            lines.take_while(|line| !line.is_empty()).map(|line| line.split_ascii_whitespace().collect()).collect();
        for (column, name) in names.split_ascii_whitespace().filter_map(character).enumerate() {
            let inked = |x: usize, y: usize| Some(rows.get(y.checked_sub(top)?)?[column].as_bytes()[x] == b'#');
            let width = rows[0][column].len();
            shapes.insert(name, Bitmap::from_fn(width, height, |x, y| (inked(x, y) == Some(true)).into()));
        }
    }
    for letter in ACCENTED {
        if let Some(shape) = accented(&shapes, letter) {
            shapes.entry(letter).or_insert(shape);
        }
    }
    shapes.retain(|&name, _| !is_combining_mark(name));
    shapes
}

/// The character that a label stands for: `␣` is the space, and an accent is written on a dotted circle.
pub(super) fn character(label: &str) -> Option<char> {
    label.chars().next_back().map(|name| if name == '␣' { ' ' } else { name })
}

fn accented(shapes: &BTreeMap<char, Bitmap>, letter: char) -> Option<Bitmap> {
    let mut parts = letter.nfd();
    let (base, mark) = (parts.next()?, parts.next()?);
    let above = canonical_combining_class(mark) == ABOVE;
    let (base, mark) = (shapes.get(&if above && base == 'i' { 'ı' } else { base })?, shapes.get(&mark)?);

    // An accent floats one row above its letter: it sinks to a short one, and squeezes one that is too tall.
    let mut rows: Vec<usize> = (0..base.height()).collect();
    let mut sink = 0;
    if above {
        let (top, wanted) = (inked_rows(base).next()?, (inked_rows(mark).next_back()? + 2).min(base.height() / 4 + 1));
        sink = top.saturating_sub(wanted);
        for _ in top..wanted {
            rows.remove(most_repeated(base, &rows)?);
        }
    }
    let (width, squeeze) = (base.width().max(mark.width()), base.height() - rows.len());
    let centered = |shape: &Bitmap, x: usize, y| shape.get(x.wrapping_sub((width - shape.width()).div_ceil(2)), y);
    Some(Bitmap::from_fn(width, base.height(), |x, y| {
        y.checked_sub(squeeze).map_or(0, |y| centered(base, x, rows[y])) | centered(mark, x, y.wrapping_sub(sink))
    }))
}

fn inked_rows(shape: &Bitmap) -> impl DoubleEndedIterator<Item = usize> {
    (0..shape.height()).filter(|&y| shape.row(y).contains(&1))
}

/// The place in `rows` that is missed least: one in the longest run of equal, inked rows.
fn most_repeated(shape: &Bitmap, rows: &[usize]) -> Option<usize> {
    let run = |start: usize| rows[start..].iter().take_while(|&&y| shape.row(y) == shape.row(rows[start])).count();
    (0..rows.len()).filter(|&start| shape.row(rows[start]).contains(&1)).max_by_key(|&start| run(start))
}
