//! Fitting the motion that an effect gives a setting by itself. All that we know of it is its value at any time.

use std::ops::Range;

use super::MOST_HURRY;
use crate::math::{Fixed, Time};
use crate::show::{Drawing, Layer, Retiming, WayBack};

/// How finely time is searched: to a tenth of a frame at 60 a second.
const STEP: Time = Time::of_frame(1, 600);
/// Motion repeats if it does so for this many steps, which is long enough to see the slowest stepping of an effect.
const WATCHED_STEPS: i64 = 150;
/// A loop runs through at most this much more or less of a motion than its own length.
const FARTHEST: Time = Time::from_seconds(120);
/// How much a motion that swings anyway may be hurried.
const MOST_HURRY_OF_A_SWING: Fixed = Fixed::ratio(3, 2);

/// How to fit a setting to the `lap`, unless it comes back by itself. `period` finds how much of it goes unseen, up to
/// the most that it could cover in the lap.
pub fn fit(
    effect: &dyn Drawing,
    knob: usize,
    lap: Range<Time>,
    period: impl FnOnce(Fixed) -> Option<Fixed>,
) -> Option<Retiming> {
    let (value, length) = (|after: Time| effect.own_value(knob, lap.start + after), lap.end - lap.start);
    let plain = Glimpse::new(&value, None);
    if plain.repeats_after(length) {
        return None;
    }
    let reach = plain.motion * (length / (STEP * WATCHED_STEPS)) * MOST_HURRY;
    let glimpse = Glimpse::new(&value, period(reach.max(Fixed::ONE)));
    let hurry = if glimpse.period.is_some() { Fixed::int(MOST_HURRY) } else { MOST_HURRY_OF_A_SWING };
    let spans = length.times(Fixed::HALF)..=length.times(hurry);
    let offsets = (0..).map(|steps| STEP * steps).take_while(|&offset| offset <= FARTHEST);
    let mut nearest_first = offsets.flat_map(|offset| [length + offset, length - offset]);
    let span = nearest_first.find(|span| spans.contains(span) && glimpse.repeats_after(*span));
    Some(Retiming { lap, way: span.map_or(WayBack::ToAndFro, WayBack::Around) })
}

/// How long a scroller that is left alone takes for its text.
pub fn text_time(layer: &Layer) -> Option<Time> {
    const A_MOMENT: Time = Time::from_millis(100);
    let (knob, run) = (layer.effect.text_knob()?, layer.effect.text_run()?);
    let travel = layer.effect.own_value(knob, A_MOMENT) - layer.effect.own_value(knob, Time::ZERO);
    (travel > Fixed::ZERO).then(|| A_MOMENT.times(run / travel))
}

/// The first steps of a setting's motion.
struct Glimpse<'a> {
    value: &'a dyn Fn(Time) -> Fixed,
    period: Option<Fixed>,
    /// How much it moves in all.
    motion: Fixed,
}

impl<'a> Glimpse<'a> {
    fn new(value: &'a dyn Fn(Time) -> Fixed, period: Option<Fixed>) -> Self {
        let glimpse = Self { value, period, motion: Fixed::ZERO };
        Self { motion: glimpse.gaps(STEP).fold(Fixed::ZERO, |sum, gap| sum + gap), ..glimpse }
    }

    /// Whether it comes again after `span`, more closely than if it were a step late.
    fn repeats_after(&self, span: Time) -> bool {
        let within_motion = |sum: Fixed, gap| Some(sum + gap).filter(|&sum| sum <= self.motion * 3 / 4);
        self.gaps(span).try_fold(Fixed::ZERO, within_motion).is_some()
    }

    /// At each step, how far the setting is from what it will be after `span`.
    fn gaps(&self, span: Time) -> impl Iterator<Item = Fixed> {
        (0..WATCHED_STEPS).map(move |steps| {
            let gap = (self.value)(STEP * steps + span) - (self.value)(STEP * steps);
            self.period.map_or(gap.abs(), |period| gap.modulo(period).min((-gap).modulo(period)))
        })
    }
}
