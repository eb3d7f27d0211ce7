//! A stretch of the show: layers on one machine or several, and what the monitor adds.

use std::ops::Range;

use super::{Join, Layer, Moment, Tracks};
use crate::effect::Trick;
use crate::machine::{Model, Rack};
use crate::math::{Bars, Fixed, Time};
use crate::monitor::{Align, Beam, Caption, CaptionPlacement, Cutout, Placement, Scene, Screen};

crate::settings! {
    /// From where a part's screens are seen.
    pub struct Dolly {
        /// How far to the right we stand, in picture heights.
        x: [-8..=8],
        /// How far down.
        y: [-8..=8],
        /// How much larger everything looks.
        zoom: [0..=4],
    }
}

impl Dolly {
    const AT_REST: Self = Self { x: Fixed::ZERO, y: Fixed::ZERO, zoom: Fixed::ONE };

    fn see(self, placement: Placement) -> Placement {
        let (x, y) = ((placement.x - self.x) * self.zoom, (placement.y - self.y) * self.zoom);
        placement.moved(x, y, placement.size * self.zoom)
    }
}

/// A named stretch of the show.
#[derive(Clone, Debug)]
pub struct Part {
    pub(crate) name: String,
    pub(crate) start: Time,
    pub(crate) length: Time,
    /// How it takes over from the part before.
    pub(crate) join: Join,
    pub(crate) layers: Vec<Layer>,
    /// Each machine that a layer runs on, in the order of the layers, with the tracks of its [`Placement`].
    pub(crate) screens: Vec<(Model, Tracks)>,
    /// The tracks of its [`Dolly`].
    pub(crate) dolly: Tracks,
    /// The tracks of a [`Beam`], if the part has one.
    pub(crate) beam: Option<Tracks>,
    pub(crate) captions: Vec<TimedCaption>,
}

impl Part {
    /// The name that `--part` takes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// When it begins.
    pub fn start(&self) -> Time {
        self.start
    }

    /// How long it lasts.
    pub fn length(&self) -> Time {
        self.length
    }

    /// Its machine, unless it has several.
    pub fn machine(&self) -> Option<Model> {
        if let [(model, _)] = self.screens[..] { Some(model) } else { None }
    }

    /// All of its layers, from the bottom up.
    #[cfg(test)]
    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The layers that are on a machine at a moment, from the bottom up.
    pub(crate) fn layers_at(&self, model: Model, moment: &Moment) -> impl Iterator<Item = &Layer> + use<'_> {
        let bar = moment.bar();
        self.layers.iter().filter(move |layer| layer.effect.model() == model && layer.bars.contains(&bar))
    }

    /// The machines whose screens can be seen at a moment, back to front, and their places.
    pub(crate) fn screens_at(&self, moment: &Moment) -> impl Iterator<Item = (Model, Placement)> {
        let dolly = self.dolly.apply(Dolly::AT_REST, moment);
        let mut has_picture_behind = false;
        let placed = self.screens.iter().map(move |(model, tracks)| {
            let mut placement = tracks.apply(Placement::FULL, moment);
            if has_picture_behind && self.only_overlays(*model, moment) {
                // A screen in a case is a monitor of its own.
                placement = tracks.apply(Placement { genlock: Fixed::ONE - placement.bezel, ..placement }, moment);
            }
            has_picture_behind |= placement.size > Fixed::ZERO && placement.collapse < Fixed::ONE;
            (*model, dolly.see(placement))
        });
        placed.filter(|(_, placement)| placement.size > Fixed::ZERO)
    }

    /// Whether a machine is an Amiga whose layers paint no background at a moment.
    fn only_overlays(&self, model: Model, moment: &Moment) -> bool {
        model == Model::Amiga && self.layers_at(model, moment).all(|layer| layer.effect.is_overlay())
    }

    /// Draws a machine's layers and scans out its frame.
    pub(crate) fn run(&self, model: Model, moment: &Moment, trick: Trick, rack: &mut Rack) {
        rack.run(model, |rack| self.layers_at(model, moment).for_each(|layer| layer.draw(moment, trick, rack)));
        rack.amiga.hold_samples(moment.soundtrack.sample_bytes(moment.steady));
    }

    /// Runs every machine that can be seen, and sets its screen in a scene with the part's beam and captions.
    pub(crate) fn stage<'a>(&'a self, moment: &Moment, rack: &'a mut Rack) -> Scene<'a> {
        let placed: arrayvec::ArrayVec<_, { Model::COUNT }> = self.screens_at(moment).collect();
        placed.iter().for_each(|&(model, _)| self.run(model, moment, Trick::On, rack));
        let rack = &*rack;
        let screen = |(model, placement)| Screen { frame: rack.frame(model), placement, cutout: Cutout::Whole };
        let mut scene = Scene { screens: placed.into_iter().map(screen).collect(), ..Scene::default() };
        scene.beams.extend(self.beam.as_ref().map(|tracks| tracks.apply(Beam::ACROSS, moment)));
        let room = scene.captions.capacity();
        scene.captions.extend(self.captions.iter().filter_map(|caption| caption.at(moment)).take(room));
        scene
    }
}

/// A caption, when it is up, and how it moves.
#[derive(Clone, Debug)]
pub struct TimedCaption {
    pub(crate) text: String,
    pub(crate) align: Align,
    pub(crate) bars: Range<Bars>,
    pub(crate) tracks: Tracks,
}

impl TimedCaption {
    /// Left alone, it is typed in half a bar near the bottom of the picture, and fades in its last beat.
    pub(crate) fn at(&self, moment: &Moment) -> Option<Caption<'_>> {
        let bar = Some(moment.bar()).filter(|bar| self.bars.contains(bar))?;
        let (age, left) = (bar.0 - self.bars.start.0, self.bars.end.0 - bar.0);
        let usual = CaptionPlacement {
            x: Fixed::ZERO,
            y: Fixed::ratio(42, 100),
            size: Fixed::ONE,
            opacity: (age * 16).min(left * 4).clamp_unit(),
            typed: (age * 2).clamp_unit(),
            plate: Fixed::ratio(4, 5),
        };
        Some(Caption { text: &self.text, align: self.align, placement: self.tracks.apply(usual, moment) })
    }
}
