//! Which machine is examined, and where its beam stands.

use arrayvec::ArrayVec;
use glam::IVec2;

use super::layout::{self, STAGE, Zoom};
use crate::machine::Model;
use crate::math::Time;
use crate::monitor::{Placement, Rect, screen_rect};
use crate::show::{Moment, Part};

/// How long each of several screens is examined while nobody points at one.
const TURN: Time = Time::from_millis(5000);

/// A pixel of a machine.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    model: Model,
    pixel: IVec2,
}

#[derive(Debug)]
pub struct Focus {
    /// Where on the page the screens are shown.
    pub stage: Rect,
    /// A lone machine stands still and fills the stage, however the show moves it.
    pub screens: ArrayVec<(Model, Placement), 5>,
    pub model: Model,
    /// Its screen, in canvas pixels from the stage's corner, if that can be seen.
    pub screen: Option<Rect>,
    /// Its pixel under the beam.
    pub pixel: IVec2,
}

impl Focus {
    /// `picked` is where the pointer last was on a screen, and is brought up to date.
    pub fn new(
        part: &Part,
        moment: &Moment,
        zoom: Zoom,
        pointer: Option<IVec2>,
        nudge: i32,
        picked: &mut Option<Spot>,
    ) -> Self {
        let (stage, screens): (_, ArrayVec<_, 5>) = match part.machine() {
            Some(model) => (layout::picture(model), [(model, Placement::FULL)].into_iter().collect()),
            None => (STAGE, part.screens_at(moment).collect()),
        };
        let window = zoom.apply(stage);
        let rects =
            screens.iter().map(|(model, placement)| (*model, screen_rect(*model, placement, window.size.as_uvec2())));
        if let Some(point) = pointer.filter(|&pointer| window.contains(pointer)).map(|pointer| pointer - window.corner)
            && let Some((model, rect)) = rects.clone().rfind(|(_, rect)| rect.contains(point))
        {
            *picked = Some(Spot {
                model,
                pixel: ((point - rect.corner) * 2 + 1) * model.size().as_ivec2() / (rect.size * 2),
            });
        }

        let Spot { model, pixel } =
            picked.filter(|spot| screens.iter().any(|&(model, _)| model == spot.model)).unwrap_or_else(|| {
                let view = Rect { corner: IVec2::ZERO, ..window };
                let in_view = rects.clone().filter(|(_, rect)| view.contains(rect.corner + rect.size / 2));
                let turn = (moment.elapsed() / TURN).floor().max(0) as usize % in_view.clone().count().max(1);
                let model = in_view.chain(rects.clone()).nth(turn).map_or(Model::Amiga, |(model, _)| model);
                Spot { model, pixel: model.size().as_ivec2() * IVec2::new(14, 17) / 32 }
            });
        let row = pixel.y.saturating_add(nudge).clamp(0, model.size().y as i32 - 1);
        let screen = rects.clone().find(|&(other, _)| other == model).map(|(_, rect)| rect);
        Self { stage, screens, model, screen, pixel: pixel.with_y(row) }
    }
}
