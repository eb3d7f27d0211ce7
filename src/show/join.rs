//! What the monitor does between two parts.

use std::ops::Range;

use super::Part;
use crate::math::{Fixed, Time};
use crate::monitor::{Beam, Cutout, Scene, Screen};

/// How a part's picture replaces the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum JoinStyle {
    /// At once: the parts make their own join.
    Cut,
    /// The raster line draws the new picture from the top down.
    #[default]
    Wipe,
    /// It opens from the middle row.
    Slit,
    /// It opens from the center.
    Iris,
    /// Its edges close in from the sides.
    Curtains,
    /// The old picture collapses to a line, and the new one opens out of it.
    Collapse,
}

/// The way into a part, which ends as the part starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Join {
    /// What happens.
    pub style: JoinStyle,
    /// How long it takes.
    pub length: Time,
}

/// The stretch of a show that loops, and the way from its end back to its start.
#[derive(Clone, Debug)]
pub struct Seam {
    /// The stretch.
    pub lap: Range<Time>,
    /// The way back, which is a cut if the end looks like the start.
    pub join: Join,
}

/// A join that is under way.
#[derive(Clone, Copy, Debug)]
pub struct Joining<'a> {
    /// The part that comes in.
    pub part: &'a Part,
    /// The instant at which that is shown.
    pub time: Time,
    /// The join.
    pub join: Join,
    /// How far it has come, from 0 to 1.
    pub progress: Fixed,
}

impl<'a> Joining<'a> {
    /// None until the time that is `left` is less than the join takes.
    pub(super) fn begun(part: &'a Part, time: Time, join: Join, left: Time) -> Option<Self> {
        (left < join.length).then(|| Self { part, time, join, progress: Fixed::ONE - left / join.length })
    }
}

impl Join {
    /// Lays the `new` part's screens over the `old` scene, as they are when the join has come `progress` of the way.
    pub fn combine<'a>(self, mut old: Scene<'a>, new: Scene<'a>, progress: Fixed) -> Scene<'a> {
        let line = |y| Beam { y, light: Fixed::ratio(3, 2), ..Beam::ACROSS };
        let (cutout, lines) = match self.style {
            JoinStyle::Cut => return old,
            JoinStyle::Collapse => {
                let mut shown = if progress < Fixed::HALF { old } else { new };
                for screen in &mut shown.screens {
                    screen.placement.collapse = screen.placement.collapse.max(progress.zigzag());
                }
                return shown;
            }
            JoinStyle::Wipe => (Cutout::Above(progress - Fixed::HALF), [Some(progress - Fixed::HALF), None]),
            JoinStyle::Slit => (Cutout::Slit(progress / 2), [Some(progress / 2), Some(-progress / 2)]),
            JoinStyle::Iris => (Cutout::Disc(progress * 21 / 20), [None; 2]),
            JoinStyle::Curtains => (Cutout::Curtains(Fixed::ratio(8, 9).lerp(Fixed::HALF, progress)), [None; 2]),
        };
        // A cutout hides all that lies behind it, so only the new part's first screen can come in through one,
        // with a see-through one over it.
        let over = new.screens.iter().skip(1).find(|screen| screen.placement.is_see_through());
        old.screens.extend(new.screens.first().into_iter().chain(over).map(|&screen| Screen { cutout, ..screen }));
        old.beams.extend(lines.into_iter().flatten().map(line));
        old
    }
}
