//! Fitting the motion that a show file asks for. Rates and waves can be changed; keys have to come back by themselves.

use std::ops::Range;

use super::{Ends, MOST_HURRY};
use crate::math::{Bars, Fixed};
use crate::show::{Moment, Response, TimedCaption, Track};

/// A difference in a setting that nobody sees.
const HAIR: Fixed = Fixed::ratio(1, 1000);

/// Fits a track's waves and its steady rate, and tells whether it then comes back. `period` finds how much of the
/// setting goes unseen, given from where to where it drifts.
pub fn fit(track: &mut Track, ends: Ends, period: impl FnOnce(Range<Fixed>) -> Option<Fixed>) -> Option<()> {
    let bars = ends.last.bar().0 - ends.first.bar().0;
    for wave in track.wave.iter_mut().chain(&mut track.bounce) {
        wave.period = Bars(bars / whole_periods(bars / wave.period.0)?);
    }

    // A pulse that the seam cuts short looks like any other.
    let counts = track.follow.clone().filter(|follow| follow.response == Response::Count);
    let is_steady = counts.is_some() || track.per_bar != Fixed::ZERO;
    let lasting = Track { follow: counts, ..track.clone() };
    let (first, last) = (lasting.at(&ends.first), lasting.at(&ends.last));
    let drift = last - first;
    if drift.abs() < HAIR {
        return Some(());
    }
    let period = period(first..last)?;
    let missing = period * whole_periods(drift / period)? - drift;
    track.per_bar += missing / bars;
    (is_steady || missing.abs() < HAIR).then_some(())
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
