//! Puts a scene together, from back to front.
//!
//! A large picture does not fit a core's own cache. So it is finished a band of rows at a time, and whatever is drawn over
//! a pixel, or made of it, finds that pixel still near.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::UVec2;

use super::area::{Area, Span};
use super::beam::Line;
use super::claim::Claim;
use super::lanes::{ScratchRow, blacken};
use super::layout::Ruler;
use super::phosphor::{Exposure, ScalerInput};
use super::projector::{Projection, Projector};
use super::scaler::Scaler;
use super::scene::MOST_SCREENS;
use super::tube::PictureTube;
use super::{Canvas, Cutout, Image, Look, Scene, caption};
use crate::math::Fixed;
use crate::palette::Rgba;

/// The pixels in a band, roughly: a quarter of a megabyte.
const BAND_PIXELS: usize = 1 << 16;

/// Draws scenes. It holds only scratch space, and allocates only when a canvas is wider than any before.
#[derive(Debug, Default)]
pub struct Monitor {
    projectors: Box<[Projector; MOST_SCREENS]>,
    scaler: Scaler,
    spare_row: ScratchRow,
    band: ScratchRow,
}

impl Monitor {
    /// Draws the scene, writing every pixel of the canvas.
    pub fn draw(&mut self, scene: &Scene, look: Look, canvas: &mut Canvas) {
        let size = canvas.size();
        let mut composition = Composition::new(&mut self.projectors, &mut self.spare_row, scene, look, size);
        bands(size, band_height(size)).for_each(|rows| composition.draw(&mut canvas.band(rows)));
    }

    /// Gives `take(top, pixels)` the same picture from the top down, in bands of that `height`, and never holds all of it.
    pub fn stream(
        &mut self,
        scene: &Scene,
        look: Look,
        size: UVec2,
        height: usize,
        mut take: impl FnMut(usize, &[Rgba]),
    ) {
        let mut composition = Composition::new(&mut self.projectors, &mut self.spare_row, scene, look, size);
        for rows in bands(size, height) {
            let pixels = rows.len() * size.x as usize;
            self.band.make_room(pixels);
            composition.draw(&mut Canvas::holding(rows.clone(), &mut self.band[..pixels], size));
            take(rows.start, &self.band[..pixels]);
        }
    }

    /// Stretches finished pixels over the whole canvas, as sharply as a screen's.
    pub fn stretch(&mut self, image: Image, canvas: &mut Canvas) {
        let (size, source) = (canvas.size(), ScalerInput::Image(image));
        if size.min_element() == 0 || image.pixels.is_empty() {
            return;
        }
        self.scaler.reserve(size.x as usize);
        let [x, y] = size.to_array().map(|length| Span { start: Fixed::ZERO, end: Fixed::int(length as i32) });
        let [_, rows] = self.scaler.start(source, PictureTube::default(), Exposure::default(), Area { x, y }, x, size);
        rows.for_each(|y| self.scaler.write(source, y, canvas.row_mut(y)));
    }
}

/// The rows to a band that suit a picture of that size. Their number is even, as video's colors need.
pub fn band_height(size: UVec2) -> usize {
    BAND_PIXELS.div_ceil(size.x.max(1) as usize).next_multiple_of(2)
}

fn bands(size: UVec2, height: usize) -> impl Iterator<Item = Range<usize>> {
    let end = if size.x == 0 { 0 } else { size.y as usize };
    (0..end).step_by(height).map(move |top| top..end.min(top + height))
}

/// A scene that is being drawn.
struct Composition<'a> {
    scene: &'a Scene<'a>,
    screens: ArrayVec<Projection<'a>, MOST_SCREENS>,
    frame: Ruler,
    spare_row: &'a mut ScratchRow,
}

impl<'a> Composition<'a> {
    fn new(
        projectors: &'a mut [Projector; MOST_SCREENS],
        spare_row: &'a mut ScratchRow,
        scene: &'a Scene,
        look: Look,
        size: UVec2,
    ) -> Self {
        projectors.iter_mut().for_each(|projector| projector.reserve(size.x as usize));
        spare_row.make_room(size.x as usize);
        let (frame, height) = (Ruler::of_frame(size), size.y as usize);
        let ruler = frame.following(scene);
        // A lone screen clears around itself as it goes, so that memory is written in one sweep.
        let is_lone =
            matches!(&scene.screens[..], [only] if only.cutout == Cutout::Whole && !only.placement.is_see_through());
        let shown = scene.screens.iter().filter(|screen| screen.placement.size > Fixed::ZERO && size.min_element() > 0);
        let screens = shown.zip(projectors).map(|(screen, projector)| {
            let claim = if is_lone { Claim::Rows(0..height) } else { Claim::new(screen.cutout, ruler, height) };
            projector.start(screen, claim, look, [frame, ruler], size)
        });
        Self { scene, screens: screens.collect(), frame, spare_row }
    }

    /// Finishes the rows that the canvas holds.
    fn draw(&mut self, canvas: &mut Canvas) {
        let (rows, width) = (canvas.rows(), canvas.size().x as usize);
        let hides_all =
            |shown: &Projection| !shown.screen.placement.is_see_through() && shown.claim.hides(&rows, width);
        let backmost = self.screens.iter().rposition(hides_all).unwrap_or_else(|| {
            // Memory fetches the band fastest in this order, and so it is here when narrow screens go down it.
            rows.clone().for_each(|y| blacken(canvas.row_mut(y)));
            0
        });
        self.screens[backmost..].iter_mut().for_each(|screen| screen.draw(canvas, self.spare_row));
        let ruler = self.frame.following(self.scene);
        for beam in &self.scene.beams {
            let x = Span::around(ruler.x(Fixed::ZERO), beam.length * ruler.unit);
            Line { x, y: ruler.y(beam.y), unit: ruler.unit, light: beam.light }.draw(canvas, &rows, self.spare_row);
        }
        self.scene.captions.iter().for_each(|caption| caption::draw(caption, self.frame, canvas));
    }
}
