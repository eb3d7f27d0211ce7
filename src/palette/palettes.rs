use super::Guns;
use crate::math::Fixed;

/// The lists of colors that a show gives an effect to move between. None is empty, and there is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palettes<Color>(Vec<Vec<Color>>);

impl<Color: Copy> Palettes<Color> {
    /// Takes the lists, unless there is none or one is empty.
    pub fn new(palettes: Vec<Vec<Color>>) -> Option<Self> {
        (!palettes.is_empty() && !palettes.iter().any(Vec::is_empty)).then_some(Self(palettes))
    }

    /// The same lists in another type of color.
    pub fn map<Other>(&self, convert: impl Fn(Color) -> Other) -> Palettes<Other> {
        Palettes(self.0.iter().map(|palette| palette.iter().copied().map(&convert).collect()).collect())
    }

    /// The colors in all lists together.
    pub fn color_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// The list at `position`, where 0 is the first, 1 the second, and the last leads back to the first.
    pub fn cyclic(&self, position: Fixed) -> &[Color] {
        &self.0[position.floor().rem_euclid(self.0.len() as i32) as usize]
    }
}

impl<Color, const COLORS: usize> From<[Color; COLORS]> for Palettes<Color> {
    fn from(palette: [Color; COLORS]) -> Self {
        const { assert!(COLORS > 0) };
        Self(vec![palette.into()])
    }
}

impl<const BITS: u32> Palettes<Guns<BITS>> {
    /// The color that `pick` takes from the list at `position`, faded toward the next list's by the fraction.
    pub fn blend(&self, position: Fixed, pick: impl Fn(&[Guns<BITS>]) -> Guns<BITS>) -> Guns<BITS> {
        let color = pick(self.cyclic(position));
        match position.fract() {
            Fixed::ZERO => color,
            fraction => color.mix(pick(self.cyclic(position + Fixed::ONE)), fraction),
        }
    }
}
