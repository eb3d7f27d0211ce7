//! What the mouse and the keys do to a view: they pick things in the X-ray, and turn knobs there or on the picture.

use glam::{IVec2, UVec2};

use super::Probe;
use super::buttons::{self, Button};
use super::focus::BeamSpot;
use super::slider::{Row, Slider};
use super::study::Study;
use crate::effect::Trick;
use crate::math::{Fixed, Time};
use crate::monitor::{Placement, Rect, screen_rect};
use crate::render::View;
use crate::show::{Override, Show};

/// A slider is taken hold of from this far beyond its ends.
const TRACK_REACH: i32 = 4;

/// A knob that the mouse has taken hold of.
#[derive(Clone, Copy, Debug)]
pub struct Grip {
    slider: Slider,
    /// Its length on the canvas is measured along one axis of this.
    track: Rect,
    axis: usize,
    taken_at: IVec2,
}

impl Grip {
    /// Its value with the mouse at that canvas pixel.
    pub fn at(&self, pointer: IVec2) -> Override {
        let share = |pixel: IVec2| {
            let along = i64::from(pixel[self.axis]) - i64::from(self.track.corner[self.axis]);
            Fixed::ratio(along, self.track.size[self.axis].max(1).into())
        };
        self.slider.dragged(share(self.taken_at), share(pointer))
    }
}

/// What lies under the mouse in the X-ray.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Picture,
    Tab,
    Button(Button),
    Slider(Grip),
    /// The cross that gives a held knob back to the show.
    Cross,
    /// Anything else on the page.
    Page,
}

/// A view, and the frame that is seen through it.
pub struct Touch<'a> {
    pub view: &'a mut View,
    pub show: &'a Show,
    pub time: Time,
    pub canvas: UVec2,
}

impl Touch<'_> {
    fn study(&self) -> Study<'_> {
        Study::new(self.show, self.time, self.view, self.canvas)
    }

    /// Changes the probe, if the X-ray is open.
    fn change(&mut self, change: impl FnOnce(&Study) -> Probe) {
        self.view.xray = self.view.xray.map(|_| change(&self.study()));
    }

    /// Moves the mouse, and picks the pixel or the slider that is under it.
    pub fn point(&mut self, pointer: IVec2) {
        let pointer = pointer.clamp(IVec2::ZERO, self.canvas.as_ivec2());
        self.change(|study| {
            let row = study.rows().into_iter().find(|row| row.place.contains(study.zoom.undo(pointer)));
            Probe {
                pointer: Some(pointer),
                spot: study.focus.spot_under(study.zoom, pointer).or(study.probe.spot),
                knob: row.map(|row| row.slider.knob.name).or(study.probe.knob),
                ..study.probe
            }
        });
    }

    /// What the mouse was last pointed at.
    pub fn target(&self) -> Target {
        let study = self.study();
        let Some(taken_at) = study.probe.pointer else { return Target::Page };
        if let Some((button, _)) = buttons::places(&study).into_iter().find(|&(_, place)| study.is_pointed_at(place)) {
            return Target::Button(button);
        }
        match study.rows().into_iter().find(|row| study.is_pointed_at(row.place)) {
            Some(row) if study.is_pointed_at(row.cross()) => Target::Cross,
            Some(row @ Row { slider, .. }) if study.is_pointed_at(row.track().grown(TRACK_REACH)) => {
                Target::Slider(Grip { slider, track: study.zoom.apply(row.track()), axis: 0, taken_at })
            }
            _ if study.is_pointed_at(study.focus.stage) => Target::Picture,
            _ if study.pointed_tab().is_some() => Target::Tab,
            _ => Target::Page,
        }
    }

    /// Moves the beam down by that many rows. Returns whether the screen had that many left.
    pub fn move_beam(&mut self, rows: i32) -> bool {
        let BeamSpot { model, pixel } = self.study().focus.spot;
        let wanted = pixel.with_y(pixel.y.saturating_add(rows));
        let spot = BeamSpot::nearest(model, wanted);
        self.change(|study| Probe { spot: Some(spot), ..study.probe });
        spot.pixel == wanted
    }

    /// Moves the beam to the top row.
    pub fn raise_beam(&mut self) {
        self.move_beam(i32::MIN);
    }

    /// Stays with the layer that is open, whatever other layers and screens come into view.
    pub fn keep_layer(&mut self) {
        self.change(|study| Probe {
            layer: study.layer.map(|layer| layer.name()),
            spot: Some(study.focus.spot),
            ..study.probe
        });
    }

    /// Opens the layer of the next tab, and after the last the first.
    pub fn next_layer(&mut self) {
        self.keep_layer();
        self.change(|study| Probe { step: None, ..study.probe });
        self.change(|study| {
            let names = || study.tabs.iter().map(|(layer, _)| layer.name());
            let next = names().skip_while(|&name| Some(name) != study.probe.layer).nth(1);
            Probe { layer: next.or(names().next()), ..study.probe }
        });
    }

    /// The open step, counted from 0.
    pub fn step(&self) -> Option<usize> {
        self.study().step
    }

    /// How many steps there are to open.
    pub fn step_count(&self) -> usize {
        self.study().teacher().map_or(0, |layer| layer.effect().steps().len())
    }

    /// Opens a step, or with none goes back to the whole effect.
    pub fn open_step(&mut self, step: Option<usize>) {
        self.keep_layer();
        self.change(|study| Probe {
            layer: step.and(study.teacher()).map(|layer| layer.name()).or(study.probe.layer),
            step,
            knob: None,
            trick: Trick::On,
            ..study.probe
        });
    }

    /// Whether a step or the page of knobs is open. The arrow keys then work the sliders.
    pub fn takes_arrows(&self) -> bool {
        self.study().takes_arrows()
    }

    /// Picks the slider that many further down, going round at the ends.
    pub fn pick_knob(&mut self, further: isize) {
        self.change(|study| {
            let names: Vec<_> = match study.layer.filter(|_| study.shows_knobs()) {
                Some(layer) => layer.effect().knobs().iter().map(|knob| knob.name).collect(),
                None => study.rows().iter().map(|row| row.slider.knob.name).collect(),
            };
            let picked = names.iter().position(|&name| Some(name) == study.probe.knob).unwrap_or(0);
            let next = (picked as isize + further).checked_rem_euclid(names.len() as isize);
            Probe { knob: next.map(|next| names[next as usize]), ..study.probe }
        });
    }

    /// Turns the picked slider by that many presses of a key.
    pub fn nudge_knob(&mut self, presses: i32) {
        if let Some(slider) = self.picked_slider() {
            self.view.overrides.set(slider.nudged(presses));
        }
    }

    /// Gives the picked slider back to the show.
    pub fn reset_knob(&mut self) {
        if let Some(slider) = self.picked_slider() {
            self.view.overrides.reset(slider.setting);
        }
    }

    fn picked_slider(&self) -> Option<Slider> {
        let study = self.study();
        study.picked(&study.rows()).map(|row| row.slider)
    }

    /// Takes hold of the picture outside the X-ray: of the two knobs that steer each of the layers that are on.
    pub fn take_picture(&self, taken_at: IVec2) -> Vec<Grip> {
        let Study { part, moment, .. } = self.study();
        let mut grips = Vec::new();
        for layer in part.screens_at(&moment).flat_map(|(model, _)| part.layers_at(model, &moment)) {
            let track = screen_rect(layer.effect().model(), &Placement::FULL, self.canvas);
            for (axis, dial) in layer.effect().steering().iter().flatten().enumerate() {
                let slider = Slider::dialed(layer, dial, &moment, None);
                grips.extend(slider.map(|slider| Grip { slider: slider.into_wheel(), track, axis, taken_at }));
            }
        }
        grips
    }
}
