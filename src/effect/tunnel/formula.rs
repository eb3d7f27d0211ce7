//! One pixel of the tunnel as a formula.

use fearless_simd::dispatch;

use super::layers::{BRIGHTEST_TOP, DARKEST_TOP, PERSPECTIVE, tile};
use super::polar::AngleUnit;
use super::reading::{Pixel, Polar, Reading};
use super::samples::in_units;
use super::{SECTORS_PER_RADIAN, Settings, Tunnel};
use crate::effect::Formula;
use crate::math::{Fixed, simd};

/// Sectors and depths wrap at this in the lanes.
const PERIOD: Fixed = Fixed::int(8);

impl Tunnel {
    /// The numbers of a pixel that the formula has drawn.
    pub(super) fn reading(&self, settings: Settings, [x, y]: [usize; 2]) -> Option<Reading<'_>> {
        let is_title = settings.title_color().is_some() && self.title.contains(&(x, y));
        let (samples, column) = self.grid.sample_at([x, y], settings.solidity()).filter(|_| !is_title)?;
        let pixel = Pixel { samples, column, settings, sectors: self.sectors, perspective: PERSPECTIVE };
        dispatch!(simd::level(), simd => {
            let seen = pixel.outlook(simd, in_units(settings.center_x, settings.center_y));
            pixel.read(simd, [seen; 2], seen.sight.radius)
        })
    }

    pub(super) fn write_out(&self, settings: Settings, pixel: [usize; 2], formula: &mut Formula) -> Option<u8> {
        if self.grid.sample_at(pixel, settings.solidity()).is_none() && !self.title.contains(&pixel.into()) {
            formula.add("color", "skipped, as the loop steps 1.7 pixels", 0);
            return Some(0);
        }
        Some(self.reading(settings, pixel)?.write_out(formula))
    }
}

impl Reading<'_> {
    /// Writes out every line, and returns the color.
    pub fn write_out(&self, formula: &mut Formula) -> u8 {
        let is_wall = self.color < BRIGHTEST_TOP;
        // The top layer needs that line's room for its tests.
        if is_wall {
            self.write_place(formula);
        }
        self.write_radius(formula);
        let sector = self.write_sector(formula);
        if is_wall {
            let ring = self.write_ring(formula);
            self.write_wall([sector.floor(), ring.floor()], formula);
        } else {
            let arm = self.write_arm(sector, formula);
            self.write_top_layer([sector.floor(), arm.floor()], formula);
        }
        self.color
    }

    pub fn write_place(&self, formula: &mut Formula) {
        if let Some(Polar { x, y, .. }) = self.polar {
            formula.add("x, y", "pixels from the center / 99", format_args!("{x:.3}, {y:.3}"));
        }
    }

    pub fn write_radius(&self, formula: &mut Formula) {
        if let Some(Polar { x, y, r, .. }) = self.polar {
            formula.add("r", "hypot(x, y), but never 0", format_args!("hypot({x:.3}, {y:.3}) = {r:.4}"));
        }
    }

    pub fn write_sector(&self, formula: &mut Formula) -> Fixed {
        let Some(Polar { radians, .. }) = self.polar else {
            return write_wrapped("sector", "(front's angle - rear's - spin) mod 8", self.sector, formula);
        };
        let (spin, per_radian) = (self.pixel.settings.spin, self.pixel.sectors.in_a_radian());
        let sector = unwrapped(self.sector, per_radian * radians - spin);
        let is_cordas = self.pixel.sectors == AngleUnit::per_radian(SECTORS_PER_RADIAN);
        // A seamless tunnel has 32 sectors to 2 pi.
        let rule = if is_cordas { "5.12 × atan2(x, y) - spin" } else { "5.09 × atan2(x, y) - spin" };
        formula.add("sector", rule, format_args!("{per_radian:.2} × {radians:.3} - {spin:.2} = {sector:.2}"));
        sector
    }

    pub fn write_ring(&self, formula: &mut Formula) -> Fixed {
        let Some(Polar { r, .. }) = self.polar else {
            return write_wrapped("ring", "(front's 6 / r - rear's + depth) mod 8", self.ring, formula);
        };
        let (width, depth) = (self.pixel.perspective * 2, self.pixel.settings.depth);
        let ring = unwrapped(self.ring, width / r + depth);
        let rule = if self.pixel.perspective == PERSPECTIVE { "6 / r + depth" } else { "6 / stretch / r + depth" };
        formula.add("ring", rule, format_args!("{width:.2} / {r:.4} + {depth:.2} = {ring:.2}"));
        ring
    }

    fn write_wall(&self, [sector, ring]: [i32; 2], formula: &mut Formula) {
        let Settings { weave, contrast, ambient, glow, relief, sheen, dither, .. } = self.pixel.settings;
        let (tile, r, color) = (tile(&self.pixel.settings, sector, ring), self.lit_radius, self.color);
        if (weave, contrast, ambient) == (Fixed::ZERO, Fixed::ONE, Fixed::ZERO) {
            formula.add("tile", "floor(sector) & floor(ring) & 3", format_args!("{sector} & {ring} & 3 = {tile}"));
        } else if (weave, contrast) == (Fixed::ONE, Fixed::ONE) {
            let numbers = format_args!("({sector} xor {ring}) mod 4 + {ambient:.1} = {tile:.1}");
            formula.add("tile", "(sector xor ring, floored) mod 4 + ambient", numbers);
        } else {
            formula.add("tile", "weave(sector, ring) × contrast + ambient", format_args!("{tile:.2}"));
        }
        if [relief, sheen, dither] == [Fixed::ZERO; 3] {
            let numbers = format_args!("floor({tile:.2} × {r:.4} × {glow:.2}) = {color}");
            formula.add("color", "floor(tile × r × glow), up to 11", numbers);
        } else {
            let numbers = format_args!("{tile:.2} × {r:.4} × {glow:.2}, finished = {color}");
            formula.add("color", "tile × r × glow, with relief and dither", numbers);
        }
    }

    fn write_arm(&self, sector: Fixed, formula: &mut Formula) -> Fixed {
        let Some(Polar { r, .. }) = self.polar else {
            return write_wrapped("arm", "(sector + both ends' hoop) mod 8", self.arm, formula);
        };
        let (width, depth) = (self.pixel.perspective, self.pixel.settings.depth);
        let arm = unwrapped(self.arm, sector + width / r + depth);
        let (hoop, past_gap) = (arm - sector, arm.modulo(PERIOD));
        let rule = if width == PERSPECTIVE { "3 / r + depth" } else { "3 / stretch / r + depth" };
        formula.add("hoop", rule, format_args!("{width:.2} / {r:.4} + {depth:.2} = {hoop:.2}"));
        let numbers = format_args!("({sector:.2} + {hoop:.2}) mod 8 = {past_gap:.2}");
        formula.add("arm", "(sector + hoop) mod 8", numbers);
        let Settings { spacing, swirl, .. } = self.pixel.settings;
        let numbers = format_args!("{past_gap:.2} > 4 and {hoop:.2} mod {spacing:.2} < {swirl:.2} / {r:.4} = yes");
        formula.add("drawn", "arm > 4 and hoop mod spacing < swirl / r", numbers);
        past_gap
    }

    fn write_top_layer(&self, [sector, arm]: [i32; 2], formula: &mut Formula) {
        let sheen = if self.pixel.settings.sheen == Fixed::ZERO { "" } else { ", with sheen" };
        let numbers = format_args!("{DARKEST_TOP} - ({sector} & {arm} & 3){sheen} = {}", self.color);
        formula.add("color", "15 - (floor(sector) & floor(arm) & 3)", numbers);
    }
}

/// The number near `estimate` that the lanes have wrapped.
fn unwrapped(wrapped: Fixed, estimate: Fixed) -> Fixed {
    estimate + (wrapped - estimate + PERIOD / 2).modulo(PERIOD) - PERIOD / 2
}

fn write_wrapped(name: &'static str, rule: &'static str, wrapped: Fixed, formula: &mut Formula) -> Fixed {
    let value = wrapped.modulo(PERIOD);
    formula.add(name, rule, format_args!("{value:.2}"));
    value
}
