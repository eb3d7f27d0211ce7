//! How one setting changes over a part: keys in musical time, a steady rate, a wave, and the music to follow.

use super::{Follow, Moment};
use crate::effect::Settings;
use crate::math::{Angle, Bars, Fixed};

/// How a value arrives at a key from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ease {
    /// It holds, then jumps.
    Step,
    /// At a steady speed.
    #[default]
    Linear,
    /// Starting and ending at rest.
    Smooth,
    /// Starting at rest, and gathering speed.
    In,
    /// Starting at speed, and coming to rest.
    Out,
}

impl Ease {
    pub(super) fn apply(self, progress: Fixed) -> Fixed {
        match self {
            Self::Step => Fixed::ZERO,
            Self::Linear => progress,
            Self::Smooth => progress.smoothstep(),
            Self::In => progress * progress,
            Self::Out => progress * (Fixed::int(2) - progress),
        }
    }
}

/// A value at a place in the part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// The place.
    pub at: Bars,
    /// The value.
    pub value: Fixed,
    /// The way there.
    pub ease: Ease,
}

/// Keys in order. The value holds before the first and after the last, and is 0 if there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Curve(pub Vec<Key>);

impl Curve {
    /// The value at a place.
    pub fn at(&self, bar: Bars) -> Fixed {
        let (passed, ahead) = self.0.split_at(self.0.partition_point(|key| key.at <= bar));
        match (passed.last(), ahead.first()) {
            (Some(from), Some(to)) => {
                from.value.lerp(to.value, to.ease.apply((bar.0 - from.at.0) / (to.at.0 - from.at.0)))
            }
            (from, to) => from.or(to).map_or(Fixed::ZERO, |key| key.value),
        }
    }
}

/// Something that repeats, and rises from zero at the track's start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Oscillation {
    /// Its height.
    pub height: Curve,
    /// The length of one wave.
    pub period: Bars,
}

impl Oscillation {
    /// A sine.
    fn swing(&self, bar: Bars, start: Bars) -> Fixed {
        self.height.at(bar) * Angle::from_turns((bar.0 - start.0) / self.period.0).sin()
    }

    /// The parabolas of a ball that lands once a period.
    fn bounce(&self, bar: Bars, start: Bars) -> Fixed {
        ((bar.0 - start.0) / self.period.0).fract().parabola(self.height.at(bar))
    }
}

/// One setting over a part: the sum of all these.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Track {
    /// Keyed values.
    pub keys: Curve,
    /// A steady rate.
    pub per_bar: Fixed,
    /// A swing.
    pub wave: Option<Oscillation>,
    /// A bounce.
    pub bounce: Option<Oscillation>,
    /// A tie to the music.
    pub follow: Option<Follow>,
    /// Where the steady rate, the wave and the bounce pass through zero.
    pub start: Bars,
    /// Whether it was typed on the command line, and not written in the show.
    pub is_typed: bool,
}

impl Track {
    /// One value throughout.
    pub fn constant(value: Fixed) -> Self {
        Self { keys: Curve(vec![Key { at: Bars::default(), value, ease: Ease::Step }]), ..Self::default() }
    }

    /// The value at a moment.
    pub fn at(&self, moment: &Moment) -> Fixed {
        let (bar, tempo) = (moment.bar(), moment.beats.written_tempo());
        // Multiplying first keeps a rate of so many steps a second exact on every frame.
        let ticks = i128::from((moment.steady - moment.steady_start - tempo.time(self.start)).ticks());
        let steady = Fixed::quotient(ticks * i128::from(self.per_bar.to_bits()), tempo.bar().ticks().into());
        self.keys.at(bar)
            + steady
            + self.wave.as_ref().map_or(Fixed::ZERO, |wave| wave.swing(bar, self.start))
            + self.bounce.as_ref().map_or(Fixed::ZERO, |wave| wave.bounce(bar, self.start))
            + self.follow.as_ref().map_or(Fixed::ZERO, |follow| follow.at(moment))
    }
}

/// The tracks for some of the knobs of one struct of settings, each with its knob's number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tracks(pub Vec<(usize, Track)>);

impl Tracks {
    /// Turns the knobs that have tracks, and leaves the others as they are.
    pub fn apply<S: Settings>(&self, settings: S, moment: &Moment) -> S {
        self.apply_if(|_| true, settings, moment)
    }

    /// The same with only some of the tracks.
    pub fn apply_if<S: Settings>(&self, counts: impl Fn(&Track) -> bool, mut settings: S, moment: &Moment) -> S {
        for (knob, track) in self.0.iter().filter(|(_, track)| counts(track)) {
            settings.set(*knob, track.at(moment));
        }
        settings
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::{BeatMap, Tempo, Time};
    use crate::sound::Soundtrack;

    fn quarter(quarters: i64) -> Bars {
        Bars(Fixed::ratio(quarters, 4))
    }

    #[test]
    fn each_ease_has_its_shape() {
        let a_quarter_in = |ease| {
            let key = |at, value| Key { at: quarter(at), value: Fixed::int(value), ease };
            Curve(vec![key(0, 0), key(4, 32)]).at(quarter(1)).round()
        };
        assert_eq!([Ease::Step, Ease::Linear, Ease::Smooth, Ease::In, Ease::Out].map(a_quarter_in), [0, 8, 5, 2, 14]);
    }

    #[test]
    fn a_bounce_lands_once_a_period_and_peaks_between() {
        let height = Curve(vec![Key { at: quarter(0), value: Fixed::int(8), ease: Ease::Step }]);
        let wave = Oscillation { height, period: quarter(4) };
        assert_eq!([0, 1, 2, 3, 4, 5].map(|at| wave.bounce(quarter(at), quarter(1)).round()), [6, 0, 6, 8, 6, 0]);
    }

    #[test]
    fn a_steady_rate_makes_one_step_on_every_frame() {
        let (beats, soundtrack) = (BeatMap::steady(Tempo::from_bpm(Fixed::int(150))), Soundtrack::silence());
        let track = Track { per_bar: Fixed::int(96), ..Track::default() };
        for frame in 0..1000 {
            let moment = Moment::new(Time::of_frame(frame, 60), Time::ZERO, &beats, &soundtrack);
            assert_eq!(track.at(&moment), Fixed::int(frame as i32));
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn a_curve_meets_its_keys_and_stays_between_them(
            values in proptest::collection::vec(-1000..1000, 1..8),
            ease in proptest::sample::select(&[Ease::Step, Ease::Linear, Ease::Smooth, Ease::In, Ease::Out]),
            place in -8_i64..40,
        ) {
            let keys = (0..).zip(&values).map(|(bar, &value)| Key { at: Bars::whole(bar), value: Fixed::int(value), ease });
            let curve = Curve(keys.collect());
            prop_assert!(curve.0.iter().all(|key| curve.at(key.at) == key.value));
            let value = |bar: i64| Fixed::int(values[bar.clamp(0, values.len() as i64 - 1) as usize]);
            let (from, to) = (value(place.div_euclid(4)), value(place.div_euclid(4) + 1));
            prop_assert!((from.min(to)..=from.max(to)).contains(&curve.at(quarter(place))));
        }
    }
}
