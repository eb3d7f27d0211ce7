//! A show's list of 16-color palettes, and the place between two of them.

use crate::math::Fixed;

/// Palettes to fade between. There is always at least one.
#[derive(Clone, Debug)]
pub struct Crossfade<Color>(Vec<[Color; 16]>);

impl<Color: Copy> Crossfade<Color> {
    /// Takes `palettes`, with `usual` in place of whatever they leave out.
    pub fn new(palettes: &[Vec<Color>], usual: [Color; 16]) -> Self {
        let complete = |colors: &Vec<Color>| std::array::from_fn(|entry| *colors.get(entry).unwrap_or(&usual[entry]));
        Self(if palettes.is_empty() { vec![usual] } else { palettes.iter().map(complete).collect() })
    }

    /// The palette at `position`, where 0 is the first, 1 the second, and the last leads back to the first.
    pub fn at(&self, position: Fixed, mix: impl Fn(Color, Color, Fixed) -> Color) -> [Color; 16] {
        let from = position.floor().rem_euclid(self.0.len() as i32) as usize;
        let (from, to) = (&self.0[from], &self.0[(from + 1) % self.0.len()]);
        std::array::from_fn(|entry| mix(from[entry], to[entry], position.fract()))
    }
}
