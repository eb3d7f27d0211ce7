//! A show's list of 16-color palettes, and the place between two of them.

use crate::math::Fixed;
use crate::palette::Palettes;

/// Whole palettes to fade between.
#[derive(Clone, Debug)]
pub struct Crossfade<Color>(Palettes<Color>);

impl<Color: Copy> Crossfade<Color> {
    /// Takes `palettes`, with `usual` in place of whatever they leave out.
    pub fn new(palettes: &[Vec<Color>], usual: [Color; 16]) -> Self {
        let complete = |colors: &Vec<Color>| colors.iter().chain(usual.iter().skip(colors.len())).copied().collect();
        Self(Palettes::new(palettes.iter().map(complete).collect()).unwrap_or_else(|| usual.into()))
    }

    /// The palette at `position`, where 0 is the first, 1 the second, and the last leads back to the first.
    pub fn at(&self, position: Fixed, mix: impl Fn(Color, Color, Fixed) -> Color) -> [Color; 16] {
        let (from, to) = (self.0.cyclic(position), self.0.cyclic(position + Fixed::ONE));
        std::array::from_fn(|entry| mix(from[entry], to[entry], position.fract()))
    }
}
