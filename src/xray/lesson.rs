//! The words under the picture: how the trick works, and the switch that turns it off.

use arrayvec::ArrayVec;
use glam::IVec2;

use super::layout::{LESSON, LINE};
use super::page::{FAINT, MUTED, Page, SIGNAL, width};
use crate::effect::Trick;
use crate::math::Time;
use crate::monitor::{ACCENT, PAPER, Pen, Rect};
use crate::show::{Layer, Part};

/// How long each lesson of a stack stays up while nobody picks one.
const READING_TIME: Time = Time::from_millis(16_000);

/// Tells the lesson of one of the `layers`. `picked` is the name of the one that was last pointed at.
pub fn draw<'a>(
    page: &mut Page,
    part: &Part,
    layers: impl Iterator<Item = &'a Layer>,
    time: Time,
    trick: Trick,
    picked: &mut Option<&'static str>,
) {
    let mut stack = ArrayVec::<&Layer, 8>::new();
    for layer in layers {
        if !stack.is_full() && stack.iter().all(|other| other.name() != layer.name()) {
            stack.push(layer);
        }
    }
    let bottom = LESSON.corner.with_y(LESSON.end().y - LINE);
    if stack.len() < 2 {
        hints(page, bottom);
    }
    if stack.is_empty() {
        page.text(LESSON.corner + IVec2::Y * LINE, MUTED, "Nothing is drawing on this machine just now.");
        return;
    }

    let tabs = stack.iter().scan(bottom + IVec2::X * (width("Layers") + 8), |corner, layer| {
        let tab = Rect { corner: *corner, size: IVec2::new(width(layer.name()) + 9, LINE + 2) };
        corner.x = tab.end().x;
        Some((layer.name(), tab))
    });
    *picked = tabs.clone().find(|&(_, tab)| page.is_pointed_at(tab)).map(|(name, _)| name).or(*picked);
    let place_of = |name: &str| stack.iter().position(|layer| layer.name() == name);
    let turns = ((time - part.start()) / READING_TIME).floor().max(0) as usize;
    let in_turn = (place_of(part.name()).unwrap_or(0) + turns) % stack.len();
    let layer = stack[picked.and_then(place_of).unwrap_or(in_turn)];
    if stack.len() > 1 {
        page.text(bottom, SIGNAL, "Layers");
        for (name, tab) in tabs.take_while(|(_, tab)| tab.end().x <= LESSON.end().x) {
            let is_open = name == layer.name();
            page.text(tab.corner + IVec2::X * 4, if is_open { PAPER } else { MUTED }, name);
            page.fill(
                Rect::new(tab.corner.x + 1, tab.end().y, tab.size.x - 3, 1),
                if is_open { ACCENT } else { FAINT },
            );
        }
    }

    let lesson = layer.effect().lesson();
    page.write(LESSON.corner - IVec2::Y * 2, Pen::new(2, ACCENT), lesson.title);
    let mut corner = LESSON.corner + IVec2::Y * 24;
    let paragraphs = [(lesson.trick, PAPER), (lesson.credit, MUTED)];
    for (text, color) in paragraphs {
        for line in wrapped(text, LESSON.size.x) {
            page.text(corner, color, capitalized(line, line.as_ptr() == text.as_ptr()));
            corner.y += LINE;
        }
        corner.y += 2;
    }

    let is_off = trick == Trick::Off;
    let corner = page.key(bottom - IVec2::Y * (LINE + 5), "T", is_off);
    let corner = page.text(
        corner,
        if is_off { ACCENT } else { MUTED },
        if is_off { "The trick is off → " } else { "Switch it off → " },
    );
    page.text(corner, if is_off { PAPER } else { MUTED }, lesson.without);
}

fn hints(page: &mut Page, corner: IVec2) {
    let corner = page.key(corner, "Shift ↑ ↓", false);
    page.text(corner, MUTED, "or the mouse moves the beam. Point at a color.");
}

fn capitalized(line: &str, is_first: bool) -> impl std::fmt::Display {
    let mut letters = line.chars();
    let first = letters.next().map_or(' ', |letter| if is_first { letter.to_ascii_uppercase() } else { letter });
    std::fmt::from_fn(move |f| write!(f, "{first}{}", letters.as_str()))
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
            assert!(24 + (lines[0] + lines[1]) * LINE + 2 <= LESSON.size.y - 2 * LINE - 5, "{}", lesson.title);
            assert_eq!(wrapped(lesson.trick, LESSON.size.x).collect::<String>(), lesson.trick);
            assert!(2 * width(lesson.title) <= LESSON.size.x && width(lesson.without) <= LESSON.size.x - 110);
        }
    }
}
