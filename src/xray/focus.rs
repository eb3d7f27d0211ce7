//! Which machine is examined, and where its beam stands.

use arrayvec::ArrayVec;
use glam::IVec2;

use super::layout::{self, STAGE, Zoom};
use crate::machine::Model;
use crate::math::Time;
use crate::monitor::{Placement, Rect, cropped_rect, screen_rect};
use crate::show::{Moment, Part};

/// How long each of several screens is examined while nobody points at one.
const TURN: Time = Time::from_seconds(5);
/// Where the beam rests until it is moved, in 32nds of the screen: near the middle, but off a picture's axes.
const RESTING_PLACE: IVec2 = IVec2::new(14, 17);

/// A pixel of a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BeamSpot {
    pub(super) model: Model,
    pub(super) pixel: IVec2,
}

impl BeamSpot {
    /// That pixel, or else the nearest one that the machine has.
    pub(super) fn nearest(model: Model, pixel: IVec2) -> Self {
        Self { model, pixel: pixel.clamp(IVec2::ZERO, model.size().as_ivec2() - 1) }
    }
}

/// A machine's screen on the stage.
#[derive(Clone, Copy, Debug)]
pub struct Staged {
    pub model: Model,
    pub placement: Placement,
    /// In canvas pixels from the stage's corner.
    pub rect: Rect,
    /// What its crop leaves of that.
    seen: Rect,
}

#[derive(Debug)]
pub struct Focus {
    /// The machine, unless several are shown.
    pub lone: Option<Model>,
    /// Where on the page the screens are shown.
    pub stage: Rect,
    /// A lone machine stands still and fills the stage, however the show moves it.
    pub screens: ArrayVec<Staged, { Model::COUNT }>,
    /// The pixel under the beam, of the machine that is examined.
    pub spot: BeamSpot,
}

impl Focus {
    /// The beam is on the `picked` spot if that machine can be seen.
    pub fn new(part: &Part, moment: &Moment, lone: Option<Model>, zoom: Zoom, picked: Option<BeamSpot>) -> Self {
        let stage = lone.map_or(STAGE, layout::picture);
        let view = Rect { corner: IVec2::ZERO, ..zoom.apply(stage) };
        let staged = |(model, placement)| Staged {
            model,
            placement,
            seen: cropped_rect(model, &placement, view.size.as_uvec2()),
            rect: screen_rect(model, &placement, view.size.as_uvec2()),
        };
        let screens: ArrayVec<_, _> = match lone {
            Some(model) => [staged((model, Placement::FULL))].into_iter().collect(),
            None => part.screens_at(moment).map(staged).collect(),
        };
        let spot = picked.filter(|spot| screens.iter().any(|screen| screen.model == spot.model)).unwrap_or_else(|| {
            let in_view = screens.iter().filter(|screen| view.contains(screen.rect.corner + screen.rect.size / 2));
            let turn = (moment.elapsed() / TURN).floor().max(0) as usize % in_view.clone().count().max(1);
            let model = in_view.chain(&screens).nth(turn).map_or(Model::Amiga, |screen| screen.model);
            BeamSpot { model, pixel: model.size().as_ivec2() * RESTING_PLACE / 32 }
        });
        Self { lone, stage, screens, spot }
    }

    /// The examined machine's screen, if that can be seen.
    pub fn screen(&self) -> Option<Rect> {
        self.screens.iter().find(|screen| screen.model == self.spot.model).map(|screen| screen.rect)
    }

    /// The pixel of the front screen that lies under a canvas pixel.
    pub fn spot_under(&self, zoom: Zoom, pointer: IVec2) -> Option<BeamSpot> {
        let stage = Some(zoom.apply(self.stage)).filter(|stage| stage.contains(pointer))?;
        let point = pointer - stage.corner;
        let &Staged { model, rect, .. } = self.screens.iter().rfind(|screen| screen.seen.contains(point))?;
        Some(BeamSpot { model, pixel: ((point - rect.corner) * 2 + 1) * model.size().as_ivec2() / (rect.size * 2) })
    }
}
