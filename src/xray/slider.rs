//! One setting as a slider: how places and key presses become values, and how it looks.

use std::fmt::{self, Display};

use glam::IVec2;

use super::layout::LINE;
use super::page::{FAINT, MUTED, NIGHT, Page, SIGNAL, WELL, blend};
use crate::effect::{Dial, Extent, Knob};
use crate::math::Fixed;
use crate::monitor::{ACCENT, PAPER, Rect};
use crate::palette::Rgb;
use crate::show::{Layer, Moment, Override};

/// A longer range is as good as none: a pixel of its slider would skip all that is worth seeing.
const LONGEST_RANGE: Fixed = Fixed::int(2000);
/// A wheel's length is worth this many seconds of its setting's own motion, and no less than the shortest.
const WHEEL_SECONDS: i32 = 4;
const SHORTEST_WHEEL: Fixed = Fixed::int(2);
/// The fewest values that the mouse and the keys can reach along a slider.
const MOUSE_STOPS: i32 = 100;
const KEY_STOPS: i32 = 40;
/// All that a number is printed with.
const MOST_DECIMALS: u32 = 4;
/// A larger value has no room for decimals.
const MOST_WITH_DECIMALS: Fixed = Fixed::int(1000);

/// The columns of a slider's row. Its track takes the rest.
const NAME: i32 = 68;
const VALUE: i32 = 42;
const CROSS: i32 = 14;
/// From one rib of a wheel to the next.
const RIB: i32 = 7;

/// A setting of a layer at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Slider {
    pub knob: &'static Knob,
    /// Whose knob it is, and its value.
    pub setting: Override,
    /// Whether that is the viewer's value, and not the show's.
    pub is_held: bool,
    /// The value at its left end. A position without bounds has no ends, and is turned like a thumbwheel.
    left: Option<Fixed>,
    /// What its length adds to the value.
    span: Fixed,
}

impl Slider {
    /// One over all that a layer's knob of that number can do, in the show or in a `step` of its lesson.
    pub fn new(layer: &Layer, number: usize, moment: &Moment, step: Option<usize>) -> Self {
        let knob = &layer.effect().knobs()[number];
        let value = layer.value(number, moment, step.map_or(Extent::default(), Extent::Step));
        let setting = Override { effect: layer.name(), step, setting: knob.name, value };
        let range = knob.max - knob.min;
        // A palette's range does not say how many the layer has, which is seldom more than a few.
        let (left, span) = match range > LONGEST_RANGE || knob.name == "palette" {
            true => (None, (layer.effect().speed(number) * WHEEL_SECONDS).max(SHORTEST_WHEEL)),
            false => (Some(knob.min), range),
        };
        Self { knob, setting, is_held: moment.overrides().holds(setting), left, span }
    }

    /// One over just the stretch that a dial finds worth turning through, if that names one of the layer's knobs.
    pub fn dialed(layer: &Layer, dial: &Dial, moment: &Moment, step: Option<usize>) -> Option<Self> {
        let number = layer.effect().knobs().iter().position(|knob| knob.name == dial.setting)?;
        Some(Self { left: Some(dial.from), span: dial.to - dial.from, ..Self::new(layer, number, moment, step) })
    }

    /// The same without ends, so that it goes on from its value wherever it is taken hold of.
    pub fn into_wheel(self) -> Self {
        Self { left: None, ..self }
    }

    /// Its value after a drag from one share of its length to another.
    pub fn dragged(&self, from: Fixed, to: Fixed) -> Override {
        self.at(self.left.map_or(self.setting.value + self.span * (to - from), |left| left + self.span * to), 1)
    }

    /// Its value after that many presses of a key to the right.
    pub fn nudged(&self, presses: i32) -> Override {
        let length = self.span.abs() * self.notches_in_one();
        let stride = [20, 10, 5, 2].into_iter().find(|&stride| length >= Fixed::int(stride * KEY_STOPS)).unwrap_or(1);
        let notches = if self.span < Fixed::ZERO { -stride } else { stride } * presses;
        self.at(self.setting.value + Fixed::ratio(notches.into(), self.notches_in_one().into()), stride)
    }

    /// The nearest value that is a whole number of `stride`s of notches, or else an end. That is just the number which
    /// a show file makes of the printed one.
    fn at(&self, wanted: Fixed, stride: i32) -> Override {
        let nearest = |dividend: i128, divisor: i128| (2 * dividend + divisor).div_euclid(2 * divisor);
        // In wide integers, so that a tenth is rounded once and not once for each notch.
        let (stride_bits, in_one) = (i128::from(Fixed::int(stride).to_bits()), i128::from(self.notches_in_one()));
        let strides = nearest(i128::from(wanted.to_bits()) * in_one, stride_bits);
        let value = Fixed::quotient(nearest(strides * stride_bits, in_one), 1);
        let value = match self.left.map(|left| [left, left + self.span]) {
            Some([left, right]) => value.clamp(left.min(right), left.max(right)),
            None => value,
        };
        Override { value: value.clamp(self.knob.min, self.knob.max), ..self.setting }
    }

    fn decimals(&self) -> u32 {
        let is_fine = |&decimals: &u32| self.span.abs() * 10_i32.pow(decimals) >= Fixed::int(MOUSE_STOPS);
        (0..MOST_DECIMALS).find(is_fine).unwrap_or(MOST_DECIMALS)
    }

    /// A notch is one in the last decimal that is shown.
    fn notches_in_one(&self) -> i32 {
        10_i32.pow(self.decimals())
    }

    /// Its value with as many decimals as it always has, so that the digits stand still.
    fn reading(&self) -> impl Display {
        let (value, in_one) = (self.setting.value, self.notches_in_one());
        fmt::from_fn(move |f| {
            if in_one == 1 || value.abs() >= MOST_WITH_DECIMALS {
                return write!(f, "{}", value.round());
            }
            let (notches, decimals) = ((value * in_one).round(), self.decimals() as usize);
            let sign = if notches < 0 { "-" } else { "" };
            write!(f, "{sign}{}.{:0decimals$}", notches.abs() / in_one, notches.abs() % in_one)
        })
    }
}

/// A slider and its place on the page.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub slider: Slider,
    pub place: Rect,
}

impl Row {
    pub fn track(&self) -> Rect {
        Rect { corner: self.place.corner + IVec2::X * NAME, size: self.place.size - IVec2::X * (NAME + VALUE + CROSS) }
    }

    /// The button that gives it back to the show.
    pub fn cross(&self) -> Rect {
        Rect { corner: self.place.corner.with_x(self.place.end().x - CROSS), size: self.place.size.with_x(CROSS) }
    }

    /// Draws it, on a plate if it is the `picked` one.
    pub fn draw(&self, page: &mut Page, picked: Option<&Self>) {
        let (Self { slider, place }, cross) = (self, self.cross());
        let is_picked = picked.is_some_and(|picked| picked.place == *place);
        let line = place.corner + IVec2::Y * ((place.size.y - LINE) / 2 - 1);
        if is_picked {
            page.fill(Rect { corner: place.corner - IVec2::X * 3, size: place.size + IVec2::X * 3 }, WELL);
        }
        page.text(line, if is_picked { PAPER } else { SIGNAL }, slider.knob.name);
        page.text_before(line.with_x(cross.corner.x), if slider.is_held { ACCENT } else { MUTED }, slider.reading());
        if slider.is_held {
            page.text(line.with_x(cross.corner.x + 5), if page.is_pointed_at(cross) { PAPER } else { MUTED }, "×");
        }
        let axis = Rect::new(self.track().corner.x, line.y + 6, self.track().size.x, 1);
        let ink = if slider.is_held { ACCENT } else { SIGNAL };
        match slider.left {
            Some(left) => {
                let share = |value: Fixed| ((value - left) / slider.span).clamp_unit();
                thumb(page, axis, [Fixed::ZERO, slider.setting.value].map(share), ink);
            }
            None => wheel(page, axis, (slider.setting.value / slider.span).fract(), ink),
        }
    }
}

/// A thumb on its track, which is lit from zero to there. Both are given as shares of the track.
fn thumb(page: &mut Page, axis: Rect, shares: [Fixed; 2], ink: Rgb) {
    let [zero, thumb] = shares.map(|share| axis.corner.x + (share * (axis.size.x - 1)).round());
    page.fill(axis, FAINT);
    page.fill(Rect::new(thumb.min(zero), axis.corner.y, (thumb - zero).abs(), 1), blend(NIGHT, ink, 170));
    page.fill(Rect::new(thumb - 1, axis.corner.y - 3, 3, 7), ink);
}

/// The rim of a wheel that has turned by a share of its length. Its ribs sink into the dark at both ends.
fn wheel(page: &mut Page, axis: Rect, turned: Fixed, ink: Rgb) {
    let length = axis.size.x;
    for x in ((turned * length).floor() % RIB..length).step_by(RIB as usize) {
        let nearness = Fixed::ratio(x.into(), length.into()).zigzag();
        let reach = (nearness * 3).round();
        let rib = Rect::new(axis.corner.x + x, axis.corner.y - reach, 1, 2 * reach + 1);
        page.fill(rib, blend(FAINT, ink, (nearness * 170).round() as u32));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn slider(min: i32, max: i32, value: Fixed) -> Slider {
        let knob = Box::leak(Box::new(Knob { name: "bend", about: "", min: Fixed::int(min), max: Fixed::int(max) }));
        let setting = Override { effect: "floor", step: None, setting: knob.name, value };
        Slider { knob, setting, is_held: false, left: Some(knob.min), span: knob.max - knob.min }
    }

    #[test]
    fn a_track_goes_to_the_mouse_and_a_wheel_goes_with_it() {
        let (bend, quarter) = (slider(-2, 2, Fixed::ONE), Fixed::ratio(1, 4));
        let lines = [
            bend.dragged(Fixed::HALF, quarter),
            bend.dragged(Fixed::HALF, Fixed::int(9)),
            bend.into_wheel().dragged(Fixed::HALF, quarter),
            bend.nudged(-3),
            slider(0, 256, Fixed::ratio(723, 10)).nudged(1),
        ];
        let lines = lines.map(|held| held.line().to_string());
        assert_eq!(lines, ["bend = -1", "bend = 2", "bend = 0", "bend = 0.7", "bend = 75"]);
    }

    #[test]
    fn a_reading_keeps_its_decimals() {
        let reading = |thousandths| slider(-2, 2, Fixed::ratio(thousandths, 1000)).reading().to_string();
        assert_eq!([1000, -50, -4, 1999].map(reading), ["1.00", "-0.05", "0.00", "2.00"]);
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn a_key_always_moves_it_and_reaches_both_ends(min in -600..600, length in 1..1400, share in 1..1000_i64) {
            let start = slider(min, min + length, Fixed::int(min) + Fixed::ratio(share, 1000) * length);
            for (way, end) in [(-1, start.knob.min), (1, start.knob.max)] {
                let mut slider = start;
                for _ in 0..=101 {
                    let value = slider.nudged(way).value;
                    prop_assert!((value - slider.setting.value) * way > Fixed::ZERO || value == end);
                    slider.setting.value = value;
                }
                prop_assert_eq!(slider.setting.value, end);
            }
        }
    }
}
