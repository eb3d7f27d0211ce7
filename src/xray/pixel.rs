//! This pixel: the open layer's formula, with the numbers of the pixel under the beam.

use std::fmt;

use glam::IVec2;

use super::Subject;
use super::layout::{LINE, TABS, WORDS};
use super::page::{MUTED, Page, width};
use super::study::Study;
use crate::effect::{Formula, Line};
use crate::monitor::{ACCENT, PAPER, Rect};

/// What the longest formula takes of the panel, with its heading.
pub const HEIGHT: i32 = LINE + 3 + 6 * 2 * LINE;
/// The room for its lines when its heading takes the place of the tabs.
const UNDER_HEADING: Rect = Rect::new(WORDS.corner.x, WORDS.corner.y - 3, WORDS.size.x, WORDS.size.y + 3);

/// The formula, if the open layer has one there and no other layer covers its pixel.
pub fn formula(study: &Study, subject: &Subject) -> Option<Formula> {
    let mut formula = Formula::default();
    let index = study.layer?.explain(&study.moment, study.extent(), study.focus.spot.pixel.as_uvec2(), &mut formula)?;
    (index == subject.frame.row(subject.row).0[subject.column] && !formula.lines().is_empty()).then_some(formula)
}

/// Writes it in the panel as a textbook would, with the numbers under each rule.
pub fn work_out(page: &mut Page, mut room: Rect, formula: &Formula, subject: &Subject) {
    heading(page, &mut room, subject);
    lines(page, room, formula, |_| true);
}

/// Writes it in the place of the tabs and the lesson, where a line that fits keeps to one row.
pub fn sum_up(page: &mut Page, formula: &Formula, subject: &Subject) {
    let mut tabs = TABS;
    heading(page, &mut tabs, subject);
    lines(page, UNDER_HEADING, formula, |line| is_too_wide(formula, line));
}

fn heading(page: &mut Page, room: &mut Rect, subject: &Subject) {
    let Subject { column, row, .. } = subject;
    // The beam is tagged with the line as the machine counts it, which may be from far above the picture.
    let place = fmt::from_fn(|f| match subject.frame.model().description().first_line {
        0 => write!(f, "column {column}, row {row}"),
        first => write!(f, "column {column}, row {row} (line {})", first + row),
    });
    room.corner = page.section(room, 0, "This pixel", place).corner;
}

fn names_width(formula: &Formula) -> i32 {
    formula.lines().iter().map(|line| width(line.name)).max().unwrap_or(0)
}

fn is_too_wide(formula: &Formula, line: &Line) -> bool {
    names_width(formula) + width(line) - width(line.name) > WORDS.size.x
}

fn rows(formula: &Formula, takes_two_rows: impl Fn(&Line) -> bool) -> i32 {
    formula.lines().iter().map(|line| 1 + i32::from(takes_two_rows(line))).sum()
}

/// The equals signs stand under each other, and each result is lit.
fn lines(page: &mut Page, mut room: Rect, formula: &Formula, takes_two_rows: impl Fn(&Line) -> bool) {
    let (sign, right) = (room.corner.x + names_width(formula), room.end().x);
    // A long rule, or its numbers, may begin further left.
    let start_of = |row: Rect, text: &str| row.corner.with_x(sign.min(right - width(" = ") - width(text)));
    let gap = ((room.size.y - rows(formula, &takes_two_rows) * LINE) / formula.lines().len() as i32).clamp(0, 4);
    for line in formula.lines() {
        let sign = start_of(room.take_top(LINE), line.rule);
        page.text(sign - IVec2::X * width(line.name), PAPER, line.name);
        let end = page.text(sign, PAPER, format_args!(" = {}", line.rule));
        let start = if takes_two_rows(line) { start_of(room.take_top(LINE), line.numbers()) } else { end };
        let (working, result) = line.numbers().split_at(line.numbers().rfind("= ").map_or(0, |sign| sign + 2));
        let end = page.text(start, MUTED, format_args!(" = {working}"));
        page.text(end, ACCENT, result);
        room.take_top(gap);
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::effect::Extent;
    use crate::load::Recipe;
    use crate::math::{Time, scatter};

    #[test]
    fn every_formula_has_room_in_the_lessons_place() {
        let mut formulas = 0;
        for effect in [None, Some("chessboard"), Some("sphere"), Some("tunnel"), Some("plasma")] {
            let show = Recipe { effect: effect.map(String::from), ..Recipe::default() }.load().unwrap();
            for (part, layer) in show.parts().iter().flat_map(|part| part.layers().iter().map(move |own| (part, own))) {
                for turn in 0..100 {
                    let moment = show.moment(part, part.start() + Time::from_millis(150 * i64::from(turn)));
                    let pixel = UVec2::new(scatter(turn), scatter(!turn)) % layer.effect().model().size();
                    let mut formula = Formula::default();
                    formulas += layer.explain(&moment, Extent::default(), pixel, &mut formula).iter().count();
                    let rows = rows(&formula, |line| is_too_wide(&formula, line));
                    assert!(rows * LINE <= UNDER_HEADING.size.y, "{formula:#?}");
                }
            }
        }
        assert!(formulas > 300, "{formulas}");
    }
}
