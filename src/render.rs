//! From a time to a finished picture. The window, the exports and the tests all come through here.

use glam::UVec2;

use crate::effect::Trick;
use crate::machine::{Breach, Frame, Model, Rack};
use crate::math::Time;
use crate::monitor::{Canvas, Look, Monitor, Scene, band_height};
use crate::palette::Rgba;
use crate::show::{Joining, Moment, Overrides, Part, Show};
pub use crate::xray::Probe;
use crate::xray::Xray;

/// How the show is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// CRT or sharp pixels.
    pub look: Look,
    /// Opens the X-ray.
    pub xray: Option<Probe>,
    /// Leaves out the next part's join, for a part that repeats.
    pub stays_in_part: bool,
    /// How long the song has played, if it plays on through the laps of a loop. The picture follows the hits there.
    pub song_time: Option<Time>,
    /// The knobs that the viewer has turned.
    pub overrides: Overrides,
}

impl View {
    /// An instant as one of the parts sees it through this view.
    pub(crate) fn moment<'a>(&'a self, show: &'a Show, part: &Part, time: Time) -> Moment<'a> {
        show.moment(part, time).hearing(self.song_time).overridden(&self.overrides)
    }
}

/// Machines and scratch space for one thread. It allocates nothing once warm, and remembers nothing.
#[derive(Default)]
pub struct Renderer {
    rack: Rack,
    /// The next part may need the same machine while it joins.
    spare_rack: Rack,
    monitor: Monitor,
    xray: Xray,
}

impl Renderer {
    /// Draws the show as it is at `time`.
    pub fn render(&mut self, show: &Show, time: Time, view: &View, canvas: &mut Canvas) {
        if view.xray.is_some() {
            let xray = self.xray.examine(show, time, view, &mut self.rack, canvas.size());
            return xray.show(view.look, &mut self.monitor, canvas);
        }
        let scene = stage(show, time, view, [&mut self.rack, &mut self.spare_rack]);
        self.monitor.draw(&scene, view.look, canvas);
    }

    /// Gives `take(top, pixels)` the same picture without the X-ray, in bands of rows that each start on an even one.
    pub(crate) fn stream(
        &mut self,
        show: &Show,
        time: Time,
        view: &View,
        size: UVec2,
        take: impl FnMut(usize, &[Rgba]),
    ) {
        let scene = stage(show, time, view, [&mut self.rack, &mut self.spare_rack]);
        self.monitor.stream(&scene, view.look, size, band_height(size), take);
    }

    /// The limits that machines broke in the picture which [`render`](Self::render) has just drawn from these arguments,
    /// without the X-ray.
    pub(crate) fn breaches<'a>(&self, show: &'a Show, time: Time, view: &View) -> Vec<(&'a Part, Model, Breach)> {
        let joining = show.joining_at(time, view.stays_in_part).map(|next| (next.part, next.time, &self.spare_rack));
        let mut breaches = Vec::new();
        for (part, time, rack) in [(show.part_at(time), time, &self.rack)].into_iter().chain(joining) {
            for (model, _) in part.screens_at(&view.moment(show, part, time)) {
                breaches.extend(rack.check(model).err().map(|breach| (part, model, breach)));
            }
        }
        breaches
    }

    /// The machine's own frame at `time`, unless the part has several machines.
    pub fn native(&mut self, show: &Show, time: Time) -> Option<&Frame> {
        let part = show.part_at(time);
        let model = part.machine()?;
        part.run(model, &show.moment(part, time), Trick::On, &mut self.rack);
        Some(self.rack.frame(model))
    }
}

/// Runs the machines of the part that is on, and of one that is joining it.
fn stage<'a>(show: &'a Show, time: Time, view: &View, [rack, spare_rack]: [&'a mut Rack; 2]) -> Scene<'a> {
    let part = show.part_at(time);
    let scene = part.stage(&view.moment(show, part, time), rack);
    match show.joining_at(time, view.stays_in_part) {
        Some(Joining { part, time, join, progress }) => {
            join.combine(scene, part.stage(&view.moment(show, part, time), spare_rack), progress)
        }
        None => scene,
    }
}
