//! Puts one screen on the canvas: its picture, what it blacks out, its case, and the line that it collapses into.

use std::ops::Range;

use glam::UVec2;

use super::area::{Area, Span, overlap};
use super::beam::Line;
use super::border::Border;
use super::claim::Claim;
use super::genlock::Genlock;
use super::lanes::{self, ScratchRow, Share, blacken};
use super::layout::{Ruler, cropped};
use super::phosphor::{Exposure, Keying, ScalerInput};
use super::scaler::Scaler;
use super::tube::PictureTube;
use super::{Canvas, Look, Screen, bezel};
use crate::math::Fixed;
use crate::palette::Rgba;

/// The light of the beam that a screen collapses into.
const COLLAPSED_LIGHT: Fixed = Fixed::ratio(3, 2);

/// Scratch space for one screen.
#[derive(Debug, Default)]
pub struct Projector {
    scaler: Scaler,
    genlock: Genlock,
    border: Border,
}

/// A screen that is being drawn, from the top down.
pub struct Projection<'a> {
    projector: &'a mut Projector,
    pub screen: &'a Screen<'a>,
    pub claim: Claim,
    /// Where its picture is while open, and where it is now that the tube squeezes it.
    open: Area,
    area: Area,
    /// The pixels that the picture reaches.
    columns: Range<usize>,
    rows: Range<usize>,
    has_border: bool,
    collapsed: Line,
}

impl Projector {
    /// Makes room for any screen on a canvas of that width.
    pub fn reserve(&mut self, width: usize) {
        self.scaler.reserve(width);
        self.genlock.reserve(width);
        self.border.reserve();
    }

    /// Gets ready to draw a screen. `frame` measures its place, and `ruler` its line.
    pub fn start<'a>(
        &'a mut self,
        screen: &'a Screen,
        claim: Claim,
        look: Look,
        [frame, ruler]: [Ruler; 2],
        canvas: UVec2,
    ) -> Projection<'a> {
        let Screen { placement, .. } = screen;
        let (uncropped, collapse) = (frame.screen(screen.frame.model(), placement), placement.collapse.clamp_unit());
        let open = cropped(uncropped, placement);
        let area = Area { y: Span::around(open.y.middle(), open.y.length() * (Fixed::ONE - collapse)), ..open };
        // The same light falls on ever less phosphor, so nearly all the heat comes at the end.
        let heat = Fixed::ratio(1, 25) * collapse / (Fixed::ratio(26, 25) - collapse);
        let tube =
            PictureTube::new(look, screen.frame.model()).at_pitch(area.y.length() / screen.frame.height() as i32);
        let [heat_share, light, glow, clear] = [heat, placement.light, tube.glow, placement.genlock].map(Share::new);
        let exposure = Exposure { heat: heat_share, light, glow, keying: Keying::Off };
        let whole = Area { x: uncropped.x, ..area };
        let [columns, rows] = match placement.is_see_through() {
            true => self.genlock.start((screen.frame, clear), tube, exposure, whole, area.x, canvas),
            false => self.scaler.start(ScalerInput::Frame(screen.frame), tube, exposure, whole, area.x, canvas),
        };

        let has_border = placement.border > Fixed::ZERO && !placement.is_see_through();
        if has_border {
            self.border.start((screen.frame, Share::new(placement.border)), tube, exposure, area.y);
        }
        let light = COLLAPSED_LIGHT * heat * placement.light;
        let collapsed = Line { x: open.x, y: open.y.middle(), unit: ruler.unit, light };
        Projection { projector: self, screen, claim, open, area, columns, rows, has_border, collapsed }
    }
}

impl Projection<'_> {
    /// Draws its part of the rows that the canvas holds.
    pub fn draw(&mut self, canvas: &mut Canvas, spare_row: &mut ScratchRow) {
        let claim = self.claim.clone();
        let claimed_rows = overlap(&claim.rows(canvas.size().y as usize), &canvas.rows());
        for y in claimed_rows.clone() {
            match claim {
                Claim::Disc(disc) => disc.confine(y, canvas.row_mut(y), spare_row, |row| self.take_over(y, row)),
                _ => self.take_over(y, canvas.row_mut(y)),
            }
        }
        bezel::draw(canvas, &claimed_rows, self.open, self.area, self.screen.placement.bezel);
        self.collapsed.draw(canvas, &claimed_rows, spare_row);
    }

    fn take_over(&mut self, y: usize, row: &mut [Rgba]) {
        let (Projector { scaler, genlock, border }, frame) = (&mut *self.projector, self.screen.frame);
        let own = if self.rows.contains(&y) { self.columns.clone() } else { 0..0 };
        if self.screen.placement.is_see_through() {
            if !own.is_empty() {
                genlock.write(frame, y, &mut row[own]);
            }
            return;
        }
        let (side, spared) = match self.has_border && !own.is_empty() {
            true => (border.color(frame, y), own.clone()),
            false => (Rgba::BLACK.rgb(), self.claim.spared(row.len(), &own)),
        };
        // Memory takes a row fastest from left to right.
        lanes::shade(&mut row[..spared.start], side, Share::ALL);
        blacken(&mut row[spared.end.min(own.start)..own.start]);
        if !own.is_empty() {
            scaler.write(ScalerInput::Frame(frame), y, &mut row[own.clone()]);
        }
        lanes::shade(&mut row[spared.end.max(own.end)..], side, Share::ALL);
    }
}
