//! The keys of the X-ray, which the mouse can press too.

use arrayvec::ArrayVec;
use glam::IVec2;

use super::layout::{BUTTONS, KNOB_KEYS, LINE, WORDS};
use super::page::{FAINT, MUTED, NIGHT, Page, WELL, key_width, width};
use super::study::Study;
use crate::effect::Trick;
use crate::monitor::{ACCENT, PAPER, Rect};

const GAP: i32 = 9;
/// The side of a step's number.
const PIP: i32 = LINE;
/// Later steps are only reached with the key.
const MOST_PIPS: usize = 7;

/// Something to press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Trick,
    Knobs,
    SlowBeam,
    NextStep,
    /// Opens that step, or closes it if it is open.
    Step(usize),
    Reset,
    WriteLines,
}

impl Button {
    /// Its key and the words after that.
    fn label(self) -> [&'static str; 2] {
        match self {
            Self::Trick => ["T", "Without trick"],
            Self::Knobs => ["K", "Knobs"],
            Self::SlowBeam => ["B", "Slow beam"],
            Self::NextStep => ["N", "Steps"],
            Self::Step(_) => ["", ""],
            Self::Reset => ["R", "Reset"],
            Self::WriteLines => ["W", "Write the lines"],
        }
    }

    fn size(self) -> IVec2 {
        let [key, words] = self.label();
        IVec2::new(if let Self::Step(_) = self { PIP } else { key_width(key) + width(words) }, LINE + 2)
    }

    fn is_down(self, study: &Study) -> bool {
        match self {
            Self::Trick => study.extent() == Trick::Off.into(),
            Self::Knobs => study.shows_knobs(),
            Self::SlowBeam => study.probe.is_painting,
            Self::Step(step) => study.step == Some(step),
            Self::NextStep | Self::Reset | Self::WriteLines => false,
        }
    }
}

/// The buttons that have a use now, and their places.
pub fn places(study: &Study) -> ArrayVec<(Button, Rect), { MOST_PIPS + 6 }> {
    let mut places = ArrayVec::new();
    let mut corner = BUTTONS;
    let steps = (0..study.steps().len().min(MOST_PIPS)).map(Button::Step);
    let next = (!study.steps().is_empty()).then_some(Button::NextStep);
    for button in [Button::Trick, Button::SlowBeam, Button::Knobs].into_iter().chain(next).chain(steps) {
        places.push((button, Rect { corner, size: button.size() }));
        corner.x += button.size().x + if matches!(button, Button::NextStep | Button::Step(_)) { 2 } else { GAP };
    }
    if study.moment.overrides().in_step(study.step).next().is_some() {
        let at_the_right = |button: Button, y| {
            (button, Rect { corner: IVec2::new(WORDS.end().x - button.size().x, y), size: button.size() })
        };
        // While the mouse is on the picture, a formula may stand there.
        let is_clear = !study.is_pointed_at(study.focus.stage) || study.takes_arrows();
        places.extend(is_clear.then(|| at_the_right(Button::Reset, WORDS.corner.y + 4)));
        places.extend(study.shows_knobs().then(|| at_the_right(Button::WriteLines, KNOB_KEYS.y)));
    }
    places
}

pub fn draw(page: &mut Page, study: &Study) {
    for (button, place) in places(study) {
        let (is_down, [key, words]) = (button.is_down(study), button.label());
        let ink = if page.is_pointed_at(place) { PAPER } else { MUTED };
        if let Button::Step(step) = button {
            let is_passed = study.step.is_some_and(|open| step < open);
            let (ground, ink) = if is_down { (ACCENT, NIGHT) } else { (if is_passed { FAINT } else { WELL }, ink) };
            page.fill(Rect { corner: place.corner + IVec2::Y, size: IVec2::splat(PIP) }, ground);
            page.text(place.corner + IVec2::X * ((PIP + 1 - width(step + 1)) / 2), ink, step + 1);
        } else {
            let corner = page.key(place.corner, key, is_down);
            page.text(corner, ink, words);
        }
    }
}
