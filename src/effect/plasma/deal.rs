//! Which register gets which of the plasma's colors.

use super::{DITHER_STEPS, Settings};
use crate::machine::vic20::{Cell, Colors};
use crate::palette::{Palettes, VicColor, VicLowColor};

/// Four neighbors from the list of colors, dealt to the four pairs.
pub(super) struct Deal {
    pub(super) shared: Colors,
    pub(super) own: VicLowColor,
    /// The level at which the sines start, which makes the colors flow.
    pub(super) base_level: usize,
}

impl Deal {
    pub(super) fn of(colors: &Palettes<VicColor>, settings: &Settings) -> Self {
        let (list, first) = (colors.cyclic(settings.palette), i64::from(settings.cycle.floor()));
        let mut hand = [0, 1, 2, 3].map(|place| list[(first + place).rem_euclid(list.len() as i64) as usize]);
        // If a light color would go to the border or to the cells, all four move on by one, and so do the levels.
        let [_, for_border, _, for_cells] = hand;
        let moved = usize::from(for_border.low().is_none() || for_cells.low().is_none());
        hand.rotate_right(moved);
        let [background, border, auxiliary, own] = hand.map(|color| color.lit(settings.light));
        Self {
            shared: Colors { background, border: border.or_darker_low(), auxiliary, reverse: true },
            own: own.or_darker_low(),
            base_level: moved * DITHER_STEPS + (settings.cycle.fract() * DITHER_STEPS as i32).floor() as usize,
        }
    }

    /// The color that a multicolor cell shows for a pair of bits.
    pub(super) fn color_of(&self, pair: u8) -> VicColor {
        match pair {
            Cell::BACKGROUND => self.shared.background,
            Cell::BORDER => self.shared.border.into(),
            Cell::OWN => self.own.into(),
            _ => self.shared.auxiliary,
        }
    }
}
