//! What is open in the X-ray at an instant, and where its tabs and sliders are. Drawing and the mouse both go by it.

use arrayvec::ArrayVec;
use glam::{IVec2, UVec2};

use super::focus::Focus;
use super::layout::{self, KNOBS, LINE, WORDS, Zoom};
use super::page::width;
use super::slider::{Row, Slider};
use super::{Probe, lesson};
use crate::effect::{Dial, Extent, Step};
use crate::math::Time;
use crate::monitor::Rect;
use crate::render::View;
use crate::show::{Layer, Moment, Part, Show};

const MOST_TABS: usize = 8;
/// The mouse points at a tab from this far away, which is half the gap between two.
const TAB_REACH: i32 = 4;
/// The sliders that fill the panel. An effect with more shows them a page at a time.
const MOST_ROWS: usize = (KNOBS.size.y / LINE) as usize;
/// The height of a slider in the panel, if there is room, and of one under the words.
const ROOMY_ROW: i32 = LINE + 5;
const ROW: i32 = LINE + 1;
const MOST_UNDER_WORDS: usize = 2;

pub type Rows = ArrayVec<Row, MOST_ROWS>;
type Tabs<'a> = ArrayVec<(&'a Layer, Rect), MOST_TABS>;

pub struct Study<'a> {
    pub probe: Probe,
    pub part: &'a Part,
    pub moment: Moment<'a>,
    pub zoom: Zoom,
    pub focus: Focus,
    /// Where on the page the mouse is.
    pub pointer: Option<IVec2>,
    /// One for each effect on the examined machine, as far as there is room.
    pub tabs: Tabs<'a>,
    /// The open layer.
    pub layer: Option<&'a Layer>,
    /// The open step of its lesson, counted from 0.
    pub step: Option<usize>,
}

impl<'a> Study<'a> {
    /// For a view without the X-ray, it is what opening that would show.
    pub fn new(show: &'a Show, time: Time, view: &'a View, canvas: UVec2) -> Self {
        let (probe, part, zoom) = (view.xray.unwrap_or_default(), show.part_at(time), Zoom::new(canvas));
        let (moment, pointer) = (view.moment(show, part, time), probe.pointer.map(|pointer| zoom.undo(pointer)));
        // Unasked, it is the effect that this part is named after, else one that some part is, else the top one.
        let rank = |layer: &&Layer| {
            let name = layer.name();
            (Some(name) == probe.layer, name == part.name(), show.parts().iter().any(|part| part.name() == name))
        };
        // A step stays open even at times when its layer is not on.
        let has_step = |layer: &&Layer| {
            probe.step.is_some_and(|step| step < layer.effect().steps().len())
                && probe.layer.is_none_or(|picked| picked == layer.name())
        };
        let taught = part.layers.iter().filter(has_step).max_by_key(rank);
        let lone = taught.map(|layer| layer.effect().model()).or(part.machine());
        let focus = Focus::new(part, &moment, lone, zoom, probe.spot);

        let layers = || part.layers_at(focus.spot.model, &moment).filter(|_| taught.is_none()).chain(taught);
        let tabs = tabs(layers());
        let pointed = tab_under(&tabs, pointer);
        let layer = layers().max_by_key(|layer| (Some(layer.name()) == pointed, rank(layer)));
        Self { probe, part, moment, zoom, pointer, tabs, layer, step: taught.and(probe.step), focus }
    }

    /// The steps of the open layer.
    pub fn steps(&self) -> &'static [Step] {
        self.layer.map_or(&[], |layer| layer.effect().steps())
    }

    /// The layer whose steps N would open: the open one, or else any in the part that has some.
    pub fn teacher(&self) -> Option<&'a Layer> {
        self.layer.into_iter().chain(&self.part.layers).find(|layer| !layer.effect().steps().is_empty())
    }

    pub fn open_step(&self) -> Option<&'static Step> {
        self.step.map(|step| &self.steps()[step])
    }

    pub fn extent(&self) -> Extent {
        self.step.map_or(self.probe.trick.into(), Extent::Step)
    }

    /// Whether the sliders of all the open layer's settings are on the page.
    pub fn shows_knobs(&self) -> bool {
        self.probe.shows_knobs && self.layer.is_some()
    }

    /// Whether the arrow keys work the sliders.
    pub fn takes_arrows(&self) -> bool {
        self.step.is_some() || self.shows_knobs()
    }

    pub fn is_pointed_at(&self, place: Rect) -> bool {
        self.pointer.is_some_and(|pointer| place.contains(pointer))
    }

    /// The name on the tab under the mouse.
    pub fn pointed_tab(&self) -> Option<&'static str> {
        tab_under(&self.tabs, self.pointer)
    }

    /// The sliders on the page: all of the open layer's, or else those under the words.
    pub fn rows(&self) -> Rows {
        let Some(layer) = self.layer else { return Rows::new() };
        let knobs = layer.effect().knobs();
        let slider = |number| Slider::new(layer, number, &self.moment, self.step);
        let dialed = |dial: &Dial| Slider::dialed(layer, dial, &self.moment, self.step);
        if self.probe.shows_knobs {
            let picked = knobs.iter().position(|knob| Some(knob.name) == self.probe.knob).unwrap_or(0);
            let numbers = (picked / MOST_ROWS * MOST_ROWS..knobs.len()).take(MOST_ROWS);
            let height = (KNOBS.size.y / numbers.len().max(1) as i32).min(ROOMY_ROW);
            return stacked(numbers.map(slider), KNOBS, height, height);
        }
        let under_words = |sliders: ArrayVec<Slider, MOST_UNDER_WORDS>, pitch: i32| {
            let corner = WORDS.corner.with_y(WORDS.end().y - sliders.len() as i32 * pitch);
            stacked(sliders, Rect { corner, ..WORDS }, ROW, pitch)
        };
        if let Some(step) = self.open_step() {
            // Each has its meaning under it.
            return under_words(step.dials.iter().filter_map(dialed).take(MOST_UNDER_WORDS).collect(), ROW + LINE);
        }
        let room = (WORDS.size.y - lesson::height(&layer.effect().lesson())) / ROW;
        let count = room.clamp(0, MOST_UNDER_WORDS as i32) as usize;
        // Those that a drag would steer do the most to the picture.
        let sliders = match layer.effect().steering() {
            Some(dials) => dials.iter().filter_map(dialed).take(count).collect(),
            None => (0..knobs.len()).map(slider).take(count).collect(),
        };
        under_words(sliders, ROW)
    }

    /// The one among the `rows` that the keys or the mouse would turn.
    pub fn picked<'r>(&self, rows: &'r [Row]) -> Option<&'r Row> {
        match self.takes_arrows() {
            true => rows.iter().find(|row| Some(row.slider.knob.name) == self.probe.knob).or(rows.first()),
            false => rows.iter().find(|row| self.is_pointed_at(row.place)),
        }
    }
}

fn stacked(sliders: impl IntoIterator<Item = Slider>, room: Rect, height: i32, pitch: i32) -> Rows {
    let place = |row: i32| Rect { corner: room.corner + IVec2::Y * row * pitch, size: room.size.with_y(height) };
    (0..).zip(sliders).map(|(row, slider)| Row { slider, place: place(row) }).collect()
}

fn tabs<'a>(layers: impl Iterator<Item = &'a Layer>) -> Tabs<'a> {
    let (mut tabs, mut room) = (Tabs::new(), layout::TABS);
    for layer in layers {
        let is_new = tabs.iter().all(|(other, _)| other.name() != layer.name());
        if is_new && !tabs.is_full() && width(layer.name()) <= room.size.x {
            tabs.push((layer, room.take_left(width(layer.name()) - 1)));
            room.take_left(2 * TAB_REACH);
        }
    }
    tabs
}

fn tab_under(tabs: &Tabs, pointer: Option<IVec2>) -> Option<&'static str> {
    let pointer = pointer?;
    tabs.iter().find(|(_, tab)| tab.grown(TAB_REACH).contains(pointer)).map(|(layer, _)| layer.name())
}
