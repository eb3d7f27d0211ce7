//! One pixel's numbers, read out of the lanes that also draw it.

use fearless_simd::prelude::*;

use super::Settings;
use super::finish::Finish;
use super::layers::{BRIGHTEST_TOP, Layers, Optics, Sight, Survey};
use super::polar::{AngleUnit, PHASE, Scaled};
use super::samples::Samples;
use crate::math::Fixed;
use crate::math::lanes::{Lanes, Short};

/// A pixel, and the tunnel that it is a part of.
#[derive(Clone, Copy)]
pub struct Pixel<'a> {
    pub samples: &'a Samples,
    /// Its place among those.
    pub column: usize,
    pub settings: Settings,
    pub sectors: AngleUnit,
    pub perspective: Fixed,
}

/// Its place about a center.
#[derive(Clone, Copy)]
pub struct Polar {
    pub x: Fixed,
    pub y: Fixed,
    pub r: Fixed,
    pub radians: Fixed,
}

/// What it sees from there.
#[derive(Clone, Copy)]
pub struct Outlook<S: Simd> {
    pub sight: Sight<S>,
    /// None once the sight is made of two.
    pub polar: Option<Polar>,
}

/// The numbers of the layer that is in front. Sector, ring and arm have wrapped at 8.
pub struct Reading<'a> {
    pub pixel: Pixel<'a>,
    pub polar: Option<Polar>,
    pub sector: Fixed,
    pub ring: Fixed,
    pub arm: Fixed,
    /// The radius that the wall is lit for.
    pub lit_radius: Fixed,
    pub color: u8,
}

impl<'a> Pixel<'a> {
    fn lane<S: Simd, const BITS: u32>(&self, lanes: Lanes<S, BITS>) -> Fixed {
        lanes.lane(self.column % S::i16s::LEN).to_fixed()
    }

    pub fn outlook<S: Simd>(&self, simd: S, center: [Short<PHASE>; 2]) -> Outlook<S> {
        let (points, mut survey) = (self.samples.around(simd, self.column / S::i16s::LEN, center), Survey::new(simd));
        survey.points[0] = points;
        let sight = survey.run(&Optics::new(self.sectors, self.perspective, self.settings.spacing))[0];
        let radians = Scaled::new(points).refined().angle(points, AngleUnit::per_radian(Fixed::ONE));
        let [x, y, r, radians] = [points.x, points.y, sight.radius, radians].map(|lanes| self.lane(lanes));
        Outlook { sight, polar: Some(Polar { x, y, r, radians }) }
    }

    /// There is none on the mouth's lip or outside it.
    pub fn read<S: Simd>(
        self,
        simd: S,
        [wall, top]: [Outlook<S>; 2],
        lit_radius: Lanes<S, PHASE>,
    ) -> Option<Reading<'a>> {
        let (layers, finish) = (Layers::new(&self.settings), Finish::new(&self.settings));
        let (lit, arm) = (layers.wall(Sight { radius: lit_radius, ..wall.sight }), layers.arm(top.sight));
        let inside = finish.color(lit, arm, self.samples.thresholds(simd, self.column / S::i16s::LEN));
        let [color, shown] =
            [inside, finish.inside_mouth(wall.sight.radius, inside)].map(|lanes| self.lane(lanes).floor() as u8);
        let Outlook { sight, polar } = if color < BRIGHTEST_TOP { wall } else { top };
        let sector = sight.angle - Short::nearest(self.settings.spin);
        let [sector, ring, arm, lit_radius] = [sector, lit.ring, arm.twisted, lit_radius].map(|lanes| self.lane(lanes));
        (color == shown).then_some(Reading { pixel: self, polar, sector, ring, arm, lit_radius, color })
    }
}
