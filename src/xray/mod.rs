//! The X-ray: the running picture on one side, and on the other what its machine holds at that instant.
//!
//! There is one inspector for each machine. It reads memory and registers and knows no effect, so a new effect only
//! brings its [`Lesson`](crate::effect::Lesson) and its [`Trick`] switch, and if it likes steps and a formula.
//!
//! The viewer's picks are a [`Probe`]. A [`Study`] works out what those open at an instant, and the page is drawn from
//! that. A [`Touch`] changes them for the mouse and the keys.
#![deny(clippy::float_arithmetic)]

mod amiga;
mod atari_st;
mod buttons;
mod colors;
mod consoles;
mod focus;
mod hits;
mod knobs;
pub mod layout;
mod lesson;
mod page;
mod pixel;
mod probe;
mod slider;
mod study;
mod touch;
mod vic20;
mod voices;

use std::time::Duration;

use glam::{IVec2, UVec2};

pub use buttons::Button;
#[cfg(test)]
pub use colors::Lens;
pub use focus::BeamSpot;
use focus::{Focus, Staged};
use layout::{LINE, PAGE, PANEL, Zoom};
use page::{FAINT, MUTED, NIGHT, Page, width};
pub use probe::Probe;
use study::Study;
pub use touch::{Grip, Target, Touch};

use crate::effect::{Exhibit, Insight, Trick};
use crate::machine::{Description, Frame, Model, Rack};
use crate::math::{Fixed, Time};
use crate::monitor::{ACCENT, Canvas, Cutout, Look, Monitor, PAPER, Rect, Scene, Screen};
use crate::render::View;
use crate::show::Show;
use crate::sound::Scopes;

/// How dark the rows are that the slow beam has not come to.
const UNPAINTED: Fixed = Fixed::ratio(15, 16);

/// What an inspector looks at.
struct Subject<'a> {
    frame: &'a Frame,
    /// The pixel under the beam.
    column: usize,
    row: usize,
    /// A place beside the picture for a chart of its rows, if there is room.
    gutter: Option<Rect>,
    /// What the effect adds to that.
    insight: Insight,
    /// The one thing to show besides the colors, if a step is open.
    exhibit: Option<Exhibit>,
}

impl<'a> Subject<'a> {
    fn new(study: &Study, rack: &'a Rack) -> Self {
        let (BeamSpot { model, pixel }, exhibit) = (study.focus.spot, study.open_step().map(|step| step.exhibit));
        let top = study.step.and(study.layer).or_else(|| study.part.layers_at(model, &study.moment).last());
        Self {
            frame: rack.frame(model),
            column: pixel.x as usize,
            row: pixel.y as usize,
            gutter: study.focus.lone.filter(|_| exhibit.is_none_or(|only| only == Exhibit::Timing)).map(layout::gutter),
            insight: top.map(|layer| layer.insight(&study.moment, study.extent())).unwrap_or_default(),
            exhibit,
        }
    }
}

/// Scratch space.
#[derive(Debug)]
pub(crate) struct Xray {
    page: Page,
    scopes: Scopes,
    /// For each machine, a frame as it is seen through a [`Lens`](colors::Lens).
    seen: [Frame; Model::COUNT],
}

impl Default for Xray {
    fn default() -> Self {
        Self { page: Page::default(), scopes: Scopes::default(), seen: Model::ALL.map(Frame::new) }
    }
}

impl Xray {
    /// Runs the machines of the part at `time`, and fills the page with what one of them holds.
    pub fn examine<'a>(
        &'a mut self,
        show: &Show,
        time: Time,
        view: &View,
        rack: &'a mut Rack,
        canvas: UVec2,
    ) -> ReadyXray<'a> {
        let study = Study::new(show, time, view, canvas);
        run(&study, rack);
        let (page, model) = (&mut self.page, study.focus.spot.model);
        let (subject, rows, breach) = (Subject::new(&study, rack), study.rows(), rack.check(model).err());

        page.begin(study.pointer);
        let mut room = PANEL;
        header(page, room.take_top(LINE + 5), model, study.probe.cost);
        let lens = if study.shows_knobs() {
            lesson::tabs(page, &study);
            knobs::draw(page, room, &study, &rows, breach);
            None
        } else if study.step.is_some() {
            lesson::tabs(page, &study);
            lesson::tell(page, &study, &rows, breach);
            exhibit(page, room, &study, rack, &subject)
        } else {
            let is_asked = study.is_pointed_at(study.focus.stage) && breach.is_none();
            if is_asked && let Some(formula) = pixel::formula(&study, &subject) {
                pixel::sum_up(page, &formula, &subject);
            } else {
                lesson::tabs(page, &study);
                lesson::tell(page, &study, &rows, breach);
            }
            let body = room.take_top(room.size.y - voices::HEIGHT);
            if let Some(song) = show.song() {
                hits::draw(page, room, song, &study.moment);
            } else {
                show.soundtrack().scopes(model, time, &mut self.scopes);
                voices::draw(page, room, model, &self.scopes);
            }
            inspect(page, body, rack, &subject)
        };
        buttons::draw(page, &study);
        let Study { focus, zoom, probe: Probe { is_painting, .. }, .. } = study;
        page.frame(focus.stage, FAINT);
        if focus.lone.is_some() {
            beam_number(page, focus.stage, &subject);
        }

        let seen = &mut self.seen[model as usize];
        lens.inspect(|lens| lens.apply(rack.frame(model), seen));
        let screens = focus.screens.iter().map(|&Staged { model: other, placement, .. }| {
            let frame = if other == model && lens.is_some() { &self.seen[model as usize] } else { rack.frame(other) };
            Screen { frame, placement, cutout: Cutout::Whole }
        });
        let scene = Scene { screens: screens.collect(), ..Scene::default() };
        ReadyXray { page: &self.page, scene, focus, zoom, is_painting }
    }
}

/// Runs the machines on the stage. In a step, its layer is the only one.
fn run(study: &Study, rack: &mut Rack) {
    let Study { part, moment, focus, .. } = study;
    match study.step.and(study.layer) {
        Some(layer) => rack.run(focus.spot.model, |rack| layer.draw(moment, study.extent(), rack)),
        None => part.run(focus.spot.model, moment, study.probe.trick, rack),
    }
    for other in focus.screens.iter().filter(|other| other.model != focus.spot.model) {
        part.run(other.model, moment, Trick::On, rack);
    }
}

/// The panel of a step: the part of the machine that it is about, and under that its formula.
fn exhibit(page: &mut Page, mut room: Rect, study: &Study, rack: &Rack, subject: &Subject) -> Option<colors::Lens> {
    const GAP: i32 = 4;
    // The Amiga's colors come with a chart of their own.
    let is_short = subject.exhibit == Some(Exhibit::Colors) && subject.frame.model() != Model::Amiga;
    let body = room.take_top(if is_short { colors::HEIGHT_WITH_LEVELS } else { room.size.y - pixel::HEIGHT - GAP });
    room.take_top(GAP);
    if let Some(formula) = pixel::formula(study, subject) {
        pixel::work_out(page, room, &formula, subject);
    }
    inspect(page, body, rack, subject)
}

/// Shows what a machine holds, and returns the lens for whatever is pointed at there.
fn inspect(page: &mut Page, room: Rect, rack: &Rack, subject: &Subject) -> Option<colors::Lens> {
    match subject.frame.model() {
        Model::Amiga => amiga::inspect(page, room, &rack.amiga, subject),
        Model::AtariSt => atari_st::inspect(page, room, &rack.atari_st, subject),
        Model::Tic80 => consoles::inspect_tic80(page, room, &rack.tic80, subject),
        Model::Pico8 => consoles::inspect_pico8(page, room, &rack.pico8, subject),
        Model::Vic20 => vic20::inspect(page, room, &rack.vic20, subject),
    }
}

/// An X-ray that is ready to be shown.
pub(crate) struct ReadyXray<'a> {
    page: &'a Page,
    scene: Scene<'a>,
    focus: Focus,
    zoom: Zoom,
    is_painting: bool,
}

impl ReadyXray<'_> {
    /// Writes every pixel of the canvas that it was taken for.
    pub fn show(&self, look: Look, monitor: &mut Monitor, canvas: &mut Canvas) {
        self.page.show(self.zoom, self.focus.stage, monitor, canvas);
        let stage = &mut canvas.part(self.zoom.apply(self.focus.stage));
        monitor.draw(&self.scene, look, stage);

        let Some(screen) = self.focus.screen() else { return };
        let stroke = (self.zoom.page.size.y / PAGE.y).max(1);
        if self.scene.screens.len() > 1 {
            stage.outline(screen.grown(2 * stroke), 2 * stroke, ACCENT);
        }
        let size = self.focus.spot.model.size().as_ivec2();
        let spot = screen.corner + (self.focus.spot.pixel * 2 + 1) * screen.size / (size * 2) - stroke / 2;
        let beam = Rect::new(screen.corner.x, spot.y, screen.size.x, stroke);
        if self.is_painting {
            stage.shade(Rect { size: screen.size.with_y(screen.end().y - spot.y), ..beam }, NIGHT, UNPAINTED);
        }
        // A dark edge keeps the line visible on any picture.
        stage.shade(Rect::new(beam.corner.x, spot.y - stroke, beam.size.x, 3 * stroke), NIGHT, Fixed::HALF);
        stage.fill(beam, ACCENT);
        stage.fill(Rect::new(spot.x, spot.y - 3 * stroke, stroke, 7 * stroke), ACCENT);
    }
}

fn header(page: &mut Page, place: Rect, model: Model, cost: Option<Duration>) {
    let Description { title, limits, .. } = model.description();
    let corner = page.text(place.corner, PAPER, title);
    page.text(corner + IVec2::X * 6, MUTED, limits);
    if let Some(micros) = cost.map(|cost| cost.as_micros()) {
        let cost = format_args!("{}.{:02} ms to draw", micros / 1000, micros % 1000 / 10);
        page.text_before(place.end().with_y(place.corner.y), ACCENT, cost);
    }
}

/// Tags the beam with its line, as the machine counts them.
fn beam_number(page: &mut Page, picture: Rect, subject: &Subject) {
    let y = picture.corner.y + (2 * subject.row + 1) as i32 * picture.size.y / (2 * subject.frame.height()) as i32;
    let line = subject.frame.model().description().first_line + subject.row;
    let tag = Rect::new(picture.corner.x - width(line) - 4, y - 5, width(line) + 4, LINE);
    page.fill(tag, ACCENT);
    page.text(tag.corner + IVec2::new(2, -1), NIGHT, line);
}
