//! The words under the picture: how the trick works, or one step of it.

use std::fmt::{self, Display};

use glam::IVec2;

use super::layout::{LINE, WORDS};
use super::page::{FAINT, MUTED, Page, width};
use super::slider::Row;
use super::study::Study;
use crate::effect::{Lesson, Trick};
use crate::machine::Breach;
use crate::monitor::{ACCENT, ALARM, PAPER, Pen, Rect};
use crate::palette::Rgb;

const TITLE_HEIGHT: i32 = 23;
/// After a paragraph.
const GAP: i32 = 1;
/// Stands before what is seen without the trick.
const TRICK_IS_OFF: &str = "The trick is off → ";

pub fn tabs(page: &mut Page, study: &Study) {
    for (layer, tab) in &study.tabs {
        let is_open = study.layer.is_some_and(|open| open.name() == layer.name());
        let (ink, rule) = if is_open { (PAPER, ACCENT) } else { (MUTED, FAINT) };
        page.text(tab.corner, ink, layer.name());
        page.fill(Rect::new(tab.corner.x, tab.end().y, tab.size.x, 1), rule);
    }
}

/// What a lesson's words take.
pub fn height(lesson: &Lesson) -> i32 {
    TITLE_HEIGHT + [lesson.trick, lesson.credit].map(paragraph_height).iter().sum::<i32>()
}

/// Tells the open lesson or step, with the `rows` of its sliders under it.
pub fn tell(page: &mut Page, study: &Study, rows: &[Row], breach: Option<Breach>) {
    let Some(layer) = study.layer else {
        page.text(WORDS.corner, MUTED, "Nothing is drawing on this machine just now.");
        return;
    };
    let (lesson, picked) = (layer.effect().lesson(), study.picked(rows));
    let bottom = rows.first().map_or(WORDS.end().y, |row| row.place.corner.y);
    let room = &mut Rect { size: WORDS.size.with_y(bottom - WORDS.corner.y), ..WORDS };
    rows.iter().for_each(|row| row.draw(page, picked));
    if let Some(step) = study.open_step() {
        heading(page, room, step.title, breach);
        paragraph(page, room, PAPER, step.sentence);
        for row in rows {
            page.text(row.place.corner.with_y(row.place.end().y - 1), MUTED, in_one_line(row.slider.knob.about));
        }
        return;
    }
    heading(page, room, lesson.title, breach);
    paragraph(page, room, PAPER, lesson.trick);
    match (picked, study.probe.trick) {
        _ if room.size.y < LINE => {}
        (Some(row), _) => _ = page.text(room.corner, MUTED, in_one_line(row.slider.knob.about)),
        (None, Trick::On) => paragraph(page, room, MUTED, lesson.credit),
        (None, Trick::Off) => {
            let corner = page.text(room.corner, ACCENT, TRICK_IS_OFF);
            page.text(corner, PAPER, lesson.without);
        }
    }
}

/// Writes a title, and under it any breach of the machine's limits, which may crowd out what follows.
pub fn heading(page: &mut Page, room: &mut Rect, title: &str, breach: Option<Breach>) {
    page.write(room.take_top(TITLE_HEIGHT).corner - IVec2::Y * 3, Pen::new(2, ACCENT), title);
    if let Some(breach) = breach {
        paragraph(page, room, ALARM, &format!("Too much for the real machine: {breach}."));
    }
}

/// Writes as many of a text's lines as there is room for.
pub fn paragraph(page: &mut Page, room: &mut Rect, color: Rgb, text: &str) {
    for (number, line) in lines_of(text).enumerate().take((room.size.y / LINE).max(0) as usize) {
        page.text(room.take_top(LINE).corner, color, capitalized(line, number == 0));
    }
    room.take_top(GAP);
}

fn paragraph_height(text: &str) -> i32 {
    lines_of(text).count() as i32 * LINE + GAP
}

/// As many whole sentences as fit on a line, or else as many words.
fn in_one_line(text: &str) -> impl Display {
    const CUT: &str = "...";
    let line = Pen::new(1, PAPER).wrap(text, WORDS.size.x - width(CUT)).next().unwrap_or_default();
    let (kept, ending) = match line.rsplit_once(". ") {
        _ if width(text) <= WORDS.size.x => (text, ""),
        Some((sentences, _)) => (sentences, "."),
        None => (line.trim_end_matches([' ', ',']), CUT),
    };
    fmt::from_fn(move |f| write!(f, "{}{ending}", without_backticks(kept)))
}

fn capitalized(line: &str, is_first: bool) -> impl Display {
    let mut letters = line.chars();
    let first = letters.next().map_or(' ', |letter| if is_first { letter.to_ascii_uppercase() } else { letter });
    fmt::from_fn(move |f| write!(f, "{first}{}", without_backticks(letters.as_str())))
}

/// A setting's meaning is its doc comment, which marks names as code.
fn without_backticks(text: &str) -> impl Display {
    fmt::from_fn(move |f| text.split('`').try_for_each(|piece| f.write_str(piece)))
}

fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    Pen::new(1, PAPER).wrap(text, WORDS.size.x)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::{Catalog, Recipe};
    use crate::math::Time;
    use crate::render::{Probe, View};
    use crate::xray::layout::PAGE;

    #[test]
    fn every_lesson_and_step_fits_above_its_sliders() {
        for (name, _) in Catalog::default().effects() {
            let show = Recipe { effect: Some(name.into()), ..Recipe::default() }.load().unwrap();
            let effect = show.parts()[0].layers()[0].effect();
            let lesson = effect.lesson();
            assert!(width(TRICK_IS_OFF) + width(lesson.without) <= WORDS.size.x, "{name}");
            assert_eq!(lines_of(lesson.trick).collect::<String>(), lesson.trick);
            let steps = (0..).zip(effect.steps()).map(|(number, step)| {
                (Probe::at_step(number), step.title, TITLE_HEIGHT + paragraph_height(step.sentence))
            });
            for (probe, title, height) in steps.chain([(Probe::default(), lesson.title, height(&lesson))]) {
                let view = View { xray: Some(probe), ..View::default() };
                let rows = Study::new(&show, Time::ZERO, &view, PAGE.as_uvec2()).rows();
                assert!(rows.first().is_some_and(|row| WORDS.corner.y + height <= row.place.corner.y), "{title}");
                assert!(2 * width(title) <= WORDS.size.x, "{title}");
            }
        }
    }

    #[test]
    fn a_long_meaning_is_cut_after_a_sentence_or_a_word() {
        let long = "and so on, ".repeat(20);
        assert_eq!(in_one_line("One. `Two`.").to_string(), "One. Two.");
        assert_eq!(in_one_line(&format!("One. Two. Three {long}")).to_string(), "One. Two.");
        let cut = in_one_line(&long).to_string();
        assert!(long.starts_with(cut.strip_suffix("...").unwrap()) && width(&cut) <= WORDS.size.x, "{cut}");
    }
}
