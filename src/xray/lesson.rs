//! The words under the picture: how the trick works, and the switch that turns it off.

use std::fmt::{self, Display};

use arrayvec::ArrayVec;
use glam::IVec2;

use super::layout::{self, LESSON, LINE};
use super::page::{FAINT, MUTED, Page, width};
use crate::effect::{Lesson, Trick};
use crate::monitor::{ACCENT, PAPER, Pen, Rect};
use crate::show::{Layer, Part, Show};

const TITLE_HEIGHT: i32 = 24;
/// From the line of one key to that of the next.
const KEY_LINE: i32 = LINE + 3;

/// Shows a tab for each of the `layers`, and returns the lesson of the open one. `picked` was last pointed at.
pub fn choose<'a>(
    page: &mut Page,
    show: &Show,
    part: &Part,
    layers: impl Iterator<Item = &'a Layer>,
    picked: &mut Option<&'static str>,
) -> Option<Lesson> {
    let mut tabs = ArrayVec::<(&Layer, Rect), 8>::new();
    let mut room = layout::TABS;
    for layer in layers {
        if !tabs.is_full() && tabs.iter().all(|(other, _)| other.name() != layer.name()) {
            tabs.push((layer, room.take_left(width(layer.name()) - 1)));
            room.take_left(8);
        }
    }
    let pointed = tabs.iter().find(|(_, tab)| page.is_pointed_at(tab.grown(4)));
    *picked = pointed.map(|(layer, _)| layer.name()).or(*picked);
    // Unasked, it is the effect that this part is named after, else one that some part is, else the top one.
    let (open, _) = tabs.iter().max_by_key(|(layer, _)| {
        let name = layer.name();
        (Some(name) == *picked, name == part.name(), show.parts().iter().any(|part| part.name() == name))
    })?;
    for (layer, tab) in tabs.iter().filter(|(_, tab)| tab.end().x <= layout::TABS.end().x) {
        let (ink, rule) = if layer.name() == open.name() { (PAPER, ACCENT) } else { (MUTED, FAINT) };
        page.text(tab.corner, ink, layer.name());
        page.fill(Rect::new(tab.corner.x, tab.end().y, tab.size.x, 1), rule);
    }
    Some(open.effect().lesson())
}

/// Tells a lesson, with the keys under it.
pub fn tell(page: &mut Page, lesson: Option<Lesson>, trick: Trick, has_several_screens: bool) {
    let last_line = LESSON.corner.with_y(LESSON.end().y - LINE);
    let corner = page.key(last_line, "Shift ↑ ↓", false);
    let target = if has_several_screens { "a screen" } else { "a color" };
    page.text(corner, MUTED, format_args!("or the mouse moves the beam. Point at {target}."));
    let Some(lesson) = lesson else {
        page.text(LESSON.corner, MUTED, "Nothing is drawing on this machine just now.");
        return;
    };

    let mut room = LESSON;
    page.write(room.take_top(TITLE_HEIGHT).corner - IVec2::Y * 2, Pen::new(2, ACCENT), lesson.title);
    for (text, color) in [(lesson.trick, PAPER), (lesson.credit, MUTED)] {
        for (number, line) in wrapped(text, room.size.x).enumerate() {
            if room.size.y >= 2 * LINE + KEY_LINE {
                page.text(room.take_top(LINE).corner, color, capitalized(line, number == 0));
            }
        }
        room.take_top(1);
    }

    let corner = page.key(last_line - IVec2::Y * KEY_LINE, "T", trick == Trick::Off);
    let (state, inks) = match trick {
        Trick::On => ("Switch it off → ", [MUTED; 2]),
        Trick::Off => ("The trick is off → ", [ACCENT, PAPER]),
    };
    let corner = page.text(corner, inks[0], state);
    page.text(corner, inks[1], lesson.without);
}

fn capitalized(line: &str, is_first: bool) -> impl Display {
    let mut letters = line.chars();
    let first = letters.next().map_or(' ', |letter| if is_first { letter.to_ascii_uppercase() } else { letter });
    fmt::from_fn(move |f| write!(f, "{first}{}", letters.as_str()))
}

/// Breaks text at spaces into lines of at most that width. A longer word gets a line to itself.
fn wrapped(mut text: &str, room: i32) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (mut length, mut used) = (0, 0);
        for word in text.split_inclusive(' ') {
            used += width(word);
            if length > 0 && used > room + 3 {
                break;
            }
            length += word.len();
        }
        let line;
        (line, text) = text.split_at(length);
        Some(line).filter(|line| !line.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Recipe;
    use crate::machine::Model;

    #[test]
    fn every_lesson_of_the_show_fits_above_the_switch() {
        let show = Recipe::default().load().unwrap();
        let layers: Vec<_> = show.parts().iter().flat_map(|part| &part.layers).collect();
        assert!(Model::ALL.iter().all(|&model| layers.iter().any(|layer| layer.effect().model() == model)));
        for lesson in layers.iter().map(|layer| layer.effect().lesson()) {
            let lines = [lesson.trick, lesson.credit].map(|text| wrapped(text, LESSON.size.x).count() as i32);
            assert!(TITLE_HEIGHT + (lines[0] + lines[1]) * LINE < LESSON.size.y - LINE - KEY_LINE, "{}", lesson.title);
            assert_eq!(wrapped(lesson.trick, LESSON.size.x).collect::<String>(), lesson.trick);
            assert!(2 * width(lesson.title) <= LESSON.size.x && width(lesson.without) <= LESSON.size.x - 110);
        }
    }
}
