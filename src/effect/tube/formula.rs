//! One pixel of the tube as a formula, which is the tunnel's, measured from the center of that pixel's ring.

use std::slice;

use fearless_simd::{Simd, dispatch};

use super::rings::Rings;
use super::{Flare, Settings, Tube, subtract};
use crate::effect::Formula;
use crate::effect::tunnel::SECTORS;
use crate::effect::tunnel::layers::PERSPECTIVE;
use crate::effect::tunnel::polar::AngleUnit;
use crate::effect::tunnel::reading::{Pixel, Reading};
use crate::math::simd;

impl Tube {
    /// It knows nothing of the ball and its shadow, which are drawn over the tube.
    pub(super) fn write_out(&self, settings: &Settings, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
        let reading = dispatch!(simd::level(), simd => self.reading(simd, settings, pixel));
        Some(reading?.write_out(formula))
    }

    fn reading<S: Simd>(&self, simd: S, settings: &Settings, [column, row]: [usize; 2]) -> Option<Reading<'_>> {
        let (sectors, perspective) = (AngleUnit::per_turn(SECTORS), PERSPECTIVE / settings.stretch);
        let pixel = Pixel { samples: &self.rows[row], column, settings: settings.tunnel(), sectors, perspective };
        let outlook = |rings: &Rings| pixel.outlook(simd, rings.center_at([column, row]));
        let (wall, arms, rear) = &settings.rings();
        let mut layers = [wall, arms.as_ref().unwrap_or(wall)].map(outlook);
        if let Some(rear) = rear.as_ref().map(outlook) {
            for seen in &mut layers {
                subtract(slice::from_mut(&mut seen.sight), &[rear.sight]);
                seen.polar = None;
            }
        }
        pixel.read(simd, layers, Flare::new(settings).seeming_radius(layers[0].sight.radius))
    }
}
