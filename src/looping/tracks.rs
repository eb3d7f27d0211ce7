//! Fitting the motion that a show file asks for. Rates and waves can be changed; keys have to come back by themselves.

use super::periods::Periods;
use super::{Ends, MOST_HURRY};
use crate::math::{Bars, Fixed};
use crate::show::{Moment, Response, TimedCaption, Track};

/// A difference in a setting that nobody sees.
const HAIR: Fixed = Fixed::ratio(1, 1000);

/// Fits a track's waves and its steady rate, and tells whether it then comes back. For a layer's track, `setting` has
/// that layer's periods and the knob.
pub fn fit(track: &mut Track, ends: Ends, setting: Option<(&mut Periods, usize)>) -> bool {
    let bars = ends.last.bar().0 - ends.first.bar().0;
    for wave in track.wave.iter_mut().chain(&mut track.bounce) {
        let Some(waves) = whole_periods(bars / wave.period.0) else { return false };
        wave.period = Bars(bars / waves);
    }

    // A pulse that the seam cuts short looks like any other.
    let counts = track.follow.clone().filter(|follow| follow.response == Response::Count);
    let is_steady = counts.is_some() || track.per_bar != Fixed::ZERO;
    let lasting = Track { follow: counts, ..track.clone() };
    let values @ [first, last] = [ends.first, ends.last].map(|end| lasting.at(&end));
    let drift = last - first;
    let Some((periods, knob)) = setting else { return drift.abs() < HAIR };
    if drift.abs() < HAIR || periods.look_alike(knob, values) {
        return true;
    }
    let period = periods.shortest(knob, drift.abs() * MOST_HURRY).filter(|_| is_steady);
    let fitted = period.and_then(|period| Some(period * whole_periods(drift / period)?));
    track.per_bar += (fitted.unwrap_or(drift) - drift) / bars;
    fitted.is_some()
}

/// The nearest whole number other than 0, unless that is too far.
fn whole_periods(periods: Fixed) -> Option<i32> {
    let direction = if periods < Fixed::ZERO { -1 } else { 1 };
    (periods.abs() * MOST_HURRY >= Fixed::ONE).then(|| direction * periods.abs().round().max(1))
}

/// Whether a caption is out of sight at both ends, or stands alike.
pub fn caption_comes_back(caption: &TimedCaption, ends: Ends) -> bool {
    let seen = |moment: Moment| caption.at(&moment).map(|it| it.placement).filter(|place| place.opacity > HAIR);
    seen(ends.first) == seen(ends.last)
}
