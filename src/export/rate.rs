//! Frames a second, as an exact fraction.

use std::fmt;
use std::str::FromStr;

use crate::math::Time;

/// So many frames in so many seconds, which holds television's 30000/1001 exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRate {
    frames: u32,
    seconds: u32,
}

impl FrameRate {
    /// That many frames a second.
    pub const fn whole(frames: u32) -> Self {
        Self { frames, seconds: 1 }
    }

    /// So many frames in so many seconds.
    pub(super) const fn ratio(frames: u32, seconds: u32) -> Self {
        Self { frames, seconds }
    }

    /// Frames a second, roughly.
    pub(super) fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// When a frame is taken.
    pub fn time_of(self, frame: i64) -> Time {
        Time::of_frame(frame * i64::from(self.seconds), self.frames)
    }

    /// The first frame that is taken at or after `time`.
    pub fn first_frame_from(self, time: Time) -> i64 {
        (time - Time::TICK).frame(self.frames).div_euclid(self.seconds.into()) + 1
    }

    /// Whether its frames follow each other sooner than the other's.
    pub fn is_faster_than(self, other: Self) -> bool {
        u64::from(self.frames) * u64::from(other.seconds) > u64::from(other.frames) * u64::from(self.seconds)
    }
}

impl fmt::Display for FrameRate {
    /// `frames:seconds`, as in a Y4M header.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.frames, self.seconds)
    }
}

impl FromStr for FrameRate {
    type Err = &'static str;

    /// Reads `60`, `12.5` or `30000/1001`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const SLOWEST: FrameRate = FrameRate { frames: 1, seconds: 100 };
        // Players read both numbers as signed.
        let number = |digits: &str| digits.trim().parse::<i32>().ok().and_then(|number| u32::try_from(number).ok());
        let fraction = match (text.split_once('/'), text.split_once('.')) {
            (Some((frames, seconds)), _) => number(frames).zip(number(seconds)),
            (None, Some((whole, decimals))) => {
                let decimals = decimals.get(..6).unwrap_or(decimals).trim_end_matches('0');
                number(&format!("{whole}{decimals}")).zip(10_u32.checked_pow(decimals.len() as u32))
            }
            (None, None) => number(text).zip(Some(1)),
        };
        fraction
            .map(|(frames, seconds)| Self { frames, seconds })
            .filter(|rate| {
                rate.seconds > 0 && !SLOWEST.is_faster_than(*rate) && !rate.is_faster_than(Self::whole(1000))
            })
            .ok_or("expected frames a second from 0.01 to 1000, such as 60, 12.5 or 30000/1001")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn a_frame_is_first_from_its_time(frame in 0_i64..999_999, frames in 1_u32..99_999, seconds in 1_u32..1002) {
            let rate = FrameRate { frames, seconds };
            let time = rate.time_of(frame);
            prop_assert_eq!([time, time + Time::TICK].map(|time| rate.first_frame_from(time)), [frame, frame + 1]);
        }
    }

    #[test]
    fn reads_each_form() {
        for (text, header) in [("60", "60:1"), ("60.0", "60:1"), ("29.97", "2997:100"), ("30000/1001", "30000:1001")] {
            assert_eq!(text.parse::<FrameRate>().unwrap().to_string(), header);
        }
        for text in ["", "0", "-5", "1001", "1/0", "0/0", "0.001", "fast", "29,97", "1.é"] {
            assert!(text.parse::<FrameRate>().is_err(), "{text:?}");
        }
    }
}
