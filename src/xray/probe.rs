//! What the viewer has picked in the X-ray. It is all in the view, so a screenshot or another thread draws the same page.

use std::time::Duration;

use glam::IVec2;

use super::focus::BeamSpot;
use crate::effect::Trick;

/// What the viewer has picked and is pointing at. Left alone, the X-ray depends on nothing but the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Probe {
    /// The mouse, in the canvas's pixels.
    pub(crate) pointer: Option<IVec2>,
    /// Where the beam was put. It stays there while the mouse goes over to the panel.
    pub(crate) spot: Option<BeamSpot>,
    /// The name of the layer that was picked.
    pub(crate) layer: Option<&'static str>,
    /// The open step of its lesson, counted from 0.
    pub(crate) step: Option<usize>,
    /// The name of the setting whose slider was picked.
    pub(crate) knob: Option<&'static str>,
    /// Whether all of the layer's sliders take the machine's place.
    pub(crate) shows_knobs: bool,
    /// Whether the rows below the beam are yet to be painted.
    pub(crate) is_painting: bool,
    /// The trick's switch.
    pub(crate) trick: Trick,
    /// What the last frame took to draw. Exports leave it out, to stay reproducible.
    pub(crate) cost: Option<Duration>,
}

impl Probe {
    /// The X-ray with a step of the lesson open, counted from 0, in any part that has a lesson with such a step.
    pub fn at_step(step: usize) -> Self {
        Self { step: Some(step), ..Self::default() }
    }

    /// The same with the sliders of all the layer's settings on the page.
    pub fn with_knobs(self) -> Self {
        Self { shows_knobs: true, ..self }
    }
}
