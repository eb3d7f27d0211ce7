//! When to draw a frame, and which instant it should show.

use std::time::{Duration, Instant};

use super::clock::between;

/// How presenting a frame relates to the display's refresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pacing {
    /// The frame joins a queue that the display empties, and presenting waits while that is full.
    Vsync,
    /// The frame is shown at once, and until the next.
    Timer,
}

/// Caps the frame rate, and takes the scheduler's jitter out of the frames' instants.
#[derive(Debug)]
pub struct Pacer {
    refresh: Duration,
    due: Instant,
    /// The smoothed start of the last frame, and the smoothed time from one to the next.
    beat: Instant,
    interval: Duration,
}

impl Pacer {
    /// For a display that does not tell its rate.
    const USUAL_MILLIHERTZ: u32 = 60_000;
    /// The frames that wait ahead of a new one in a full queue.
    const QUEUED_FRAMES: u32 = 2;

    /// A pacer whose first frame is due `now`.
    pub fn new(now: Instant) -> Self {
        let refresh = period(Self::USUAL_MILLIHERTZ);
        Self { refresh, due: now, beat: now, interval: refresh }
    }

    /// Follows the display that the window is on.
    pub fn set_refresh_rate(&mut self, millihertz: Option<u32>) {
        let refresh = period(millihertz.filter(|rate| *rate >= 20_000).unwrap_or(Self::USUAL_MILLIHERTZ));
        if refresh != self.refresh {
            (self.refresh, self.interval) = (refresh, refresh);
        }
    }

    /// The earliest start of the next frame.
    pub fn due(&self) -> Instant {
        self.due
    }

    /// Begins a frame, and returns the instant at which it will be seen.
    pub fn begin_frame(&mut self, now: Instant, pacing: Pacing) -> Instant {
        // A timer at the display's own rate would beat against it, so under vsync it is only a slightly faster guard.
        let (least, delay) = match pacing {
            Pacing::Vsync => (self.refresh * 15 / 16, self.refresh * Self::QUEUED_FRAMES),
            Pacing::Timer => (self.refresh, self.refresh / 2),
        };
        self.due = (self.due + least).clamp(now + least / 2, now + least);

        let expected = self.beat + self.interval;
        let error = between(expected, now).ticks() as f64 / between(self.beat, expected).ticks() as f64;
        if error.abs() < 0.5 {
            self.beat += self.interval.mul_f64(1.0 + error / 8.0);
            self.interval = self.interval.mul_f64(1.0 + error / 128.0).clamp(self.refresh / 2, self.refresh * 5 / 4);
        } else {
            self.beat = now;
        }
        self.beat + delay
    }
}

fn period(millihertz: u32) -> Duration {
    Duration::from_secs(1000) / millihertz
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::scatter;

    #[test]
    fn every_refresh_gets_an_evenly_spaced_frame_despite_late_wakeups() {
        for millihertz in [48_000, 50_000, 59_940, 60_000, 120_000, 144_000, 240_000] {
            let start = Instant::now();
            // Displays round the rate that they report.
            let mut pacer = Pacer::new(start);
            pacer.set_refresh_rate(Some(millihertz / 1000 * 1000));
            let (refresh, mut last) = (period(millihertz), start);
            for frame in 1..2000 {
                let now = start + refresh * frame + refresh * (scatter(frame) % 100) / 400;
                assert!(pacer.due() < start + refresh * frame + refresh / 2, "{millihertz}: the cap costs a refresh");
                let seen = pacer.begin_frame(now, Pacing::Vsync);
                assert!(frame < 100 || (seen - last).abs_diff(refresh) < refresh / 30, "{millihertz}: frame {frame}");
                last = seen;
            }
        }
    }

    #[test]
    fn the_rate_stays_capped_when_presents_return_at_once() {
        for (pacing, reported, frames) in
            [(Pacing::Vsync, Some(144_000), 154), (Pacing::Timer, Some(50_000), 50), (Pacing::Timer, Some(0), 60)]
        {
            let start = Instant::now();
            let mut pacer = Pacer::new(start);
            pacer.set_refresh_rate(reported);
            let mut drawn = 0;
            while pacer.due() < start + Duration::from_millis(999) {
                pacer.begin_frame(pacer.due() + Duration::from_micros(700), pacing);
                drawn += 1;
            }
            assert_eq!(drawn, frames);
        }
    }

    #[test]
    fn lost_frames_are_not_caught_up() {
        let start = Instant::now();
        let mut pacer = Pacer::new(start);
        let late = start + Duration::from_secs(3);
        assert_eq!(pacer.begin_frame(late, Pacing::Timer), late + period(120_000));
        assert!(pacer.due() > late + Duration::from_millis(8));
    }
}
