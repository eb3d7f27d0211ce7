//! The page of all the open layer's sliders, and what the picked one means.

use std::fmt;

use glam::IVec2;

use super::layout::{KNOB_KEYS, LINE, WORDS};
use super::lesson;
use super::page::{MUTED, Page};
use super::slider::{Row, Slider};
use super::study::Study;
use crate::machine::Breach;
use crate::math::Fixed;
use crate::monitor::{ACCENT, PAPER, Rect};

const KEYS: [(&str, &str); 3] = [("↑ ↓", "Pick"), ("← →", "Turn"), ("Del", "Let go")];

pub fn draw(page: &mut Page, mut room: Rect, study: &Study, rows: &[Row], breach: Option<Breach>) {
    let (Some(layer), Some(picked)) = (study.layer, study.picked(rows)) else { return };
    let (shown, all) = (rows.len(), layer.effect().knobs().len());
    let note = fmt::from_fn(|f| if shown < all { write!(f, "{shown} of {all}") } else { f.write_str(layer.name()) });
    page.section(&mut room, 0, "Knobs", note);
    rows.iter().for_each(|row| row.draw(page, Some(picked)));
    explain(page, &picked.slider, breach);
    KEYS.into_iter().fold(KNOB_KEYS, |corner, (key, words)| {
        let corner = page.key(corner, key, false);
        page.text(corner, MUTED, words) + IVec2::X * 9
    });
}

fn explain(page: &mut Page, slider: &Slider, breach: Option<Breach>) {
    let first = KNOB_KEYS - IVec2::Y * (2 * LINE + 4);
    let second = first + IVec2::Y * LINE;
    let room = &mut Rect { size: WORDS.size.with_y(first.y - WORDS.corner.y), ..WORDS };
    lesson::heading(page, room, slider.knob.name, breach);
    lesson::paragraph(page, room, PAPER, slider.knob.about);
    if slider.is_held {
        let corner = page.text(first, MUTED, "To keep it, write in its layer:  ");
        page.text(corner, ACCENT, slider.setting.line());
        let corner = page.text(second, MUTED, "or play with  ");
        page.text(corner, ACCENT, slider.setting.option());
    } else if slider.knob.min == Fixed::int(i32::MIN) {
        page.text(second, MUTED, "It turns like a wheel: drag it as far as you like.");
    } else {
        page.text(second, MUTED, format_args!("It goes from {} to {}.", slider.knob.min, slider.knob.max));
    }
}
