//! Making an MP4 or a GIF fit a size in bytes, by stepping down in what the user has left open.

use anyhow::{Result, bail};
use bytesize::ByteSize;

use super::{Export, Footage, FrameRate};
use crate::math::{Fixed, Time};

/// The length that is said to fit leaves room for what every file has, and for an estimate that is a little off.
const HEADERS: ByteSize = ByteSize::kb(4);
const TO_BE_SURE: Fixed = Fixed::ratio(9, 10);
/// Less is not worth suggesting.
const LEAST_LENGTH: Time = Time::from_seconds(1);

/// How large a file may be, and what may give way for that.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The limit.
    pub most: ByteSize,
    /// Whether the picture may have fewer pixels.
    pub may_shrink: bool,
    /// Whether it may have fewer frames a second.
    pub may_slow: bool,
}

/// A step down from the usual export: its width in pixels, and its frames a second.
pub(super) type Rung = (u32, FrameRate);

impl Budget {
    /// The export itself, and then the ever smaller ones on a `ladder` that this budget allows.
    pub(super) fn choices<'a>(self, export: &Export<'a>, ladder: &[Rung]) -> Vec<Export<'a>> {
        let step_down = |&(width, rate): &Rung| {
            let footage = match export.footage {
                Footage::Monitor { size, view } if self.may_shrink => {
                    Footage::Monitor { size: size * width / size.x, view }
                }
                footage => footage,
            };
            Export { footage, rate: if self.may_slow { rate } else { export.rate }, ..export.clone() }
        };
        let mut choices: Vec<_> = [export.clone()].into_iter().chain(ladder.iter().map(step_down)).collect();
        choices.dedup_by_key(|choice| (choice.footage.size(), choice.rate));
        choices
    }

    /// The error for an export of which even the `least` choice takes that many bytes.
    pub(super) fn refuse<T>(self, least: &Export, needed: f64) -> Result<T> {
        let length = least.length();
        let share = Fixed::ratio(self.most.0.saturating_sub(HEADERS.0) as i64, needed as i64) * TO_BE_SURE;
        let fitting = Some(length.times(share)).filter(|&fitting| fitting >= LEAST_LENGTH);
        let is_native = matches!(least.footage, Footage::Native { .. });
        let pinned = [("--native", is_native), ("--size", !self.may_shrink && !is_native), ("--fps", !self.may_slow)];
        let pinned: Vec<_> = pinned.into_iter().filter(|&(_, is_given)| is_given).map(|(option, _)| option).collect();
        bail!(
            "it cannot fit in {}: even as {}, its {length} take about {}. {}{}",
            self.most.display().si(),
            least.shape(),
            ByteSize(needed as u64).display().si(),
            fitting.map_or("Allow it more".into(), |fitting| format!("Cut it with --length {fitting}")),
            if pinned.is_empty() { String::new() } else { format!(", or leave out {}", pinned.join(" and ")) },
        )
    }
}
