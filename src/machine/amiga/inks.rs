//! Lets a layer draw over others with the color registers that they have left over.

use super::{ColorRegister, Needs};
use crate::palette::AmigaColor;

/// The color registers of a band of rows, as a layer that draws there finds them.
#[derive(Debug)]
pub struct Inks<'a> {
    rows: &'a mut [Needs],
    /// A bit for each register that no row shows.
    unused: u32,
    /// The color of each register that has only one in the whole band.
    steady: [Option<AmigaColor>; 32],
}

impl<'a> Inks<'a> {
    pub(super) fn new(rows: &'a mut [Needs]) -> Self {
        // `ANY` is the greatest word without a sign and the least with one, so it sways neither bound.
        let (mut least, mut greatest) = ([Needs::ANY; 32], [Needs::ANY as i16; 32]);
        let mut registers = 32;
        for row in rows.iter() {
            for (index, &word) in row.colors.iter().enumerate() {
                least[index] = least[index].min(word);
                greatest[index] = greatest[index].max(word as i16);
            }
            registers = registers.min(row.mode.registers());
        }
        let mut inks = Self { rows, unused: 0, steady: [None; 32] };
        for index in 1..registers {
            if least[index] == Needs::ANY {
                inks.unused |= 1 << index;
            } else if least[index] == greatest[index] as u16 {
                inks.steady[index] = Some(AmigaColor::new(least[index].into()));
            }
        }
        inks
    }

    /// How many registers are still unused.
    pub fn left(&self) -> usize {
        self.unused.count_ones() as usize
    }

    /// An unused register, for the caller to color row by row.
    pub fn take(&mut self) -> Option<ColorRegister> {
        let lowest = (self.unused != 0).then(|| self.unused.trailing_zeros())?;
        self.unused &= self.unused - 1;
        Some(ColorRegister::new(lowest as usize))
    }

    /// A register that shows `color` on every row: one that already does, else an unused one, else the nearest.
    pub fn steady(&mut self, color: AmigaColor) -> ColorRegister {
        let nearest = (self.steady.iter().enumerate())
            .filter_map(|(index, held)| held.map(|held| (ColorRegister::new(index), held)))
            .min_by_key(|(_, held)| held.rgb().distance(color.rgb()));
        let exact = nearest.filter(|&(_, held)| held == color);
        let chosen = exact.or_else(|| Some((self.take()?, color))).or(nearest);
        let Some((register, color)) = chosen else { return ColorRegister::BACKGROUND };
        self.steady[register.index()] = Some(color);
        for row in self.rows.iter_mut() {
            row.colors[register.index()] = color.word() as u16;
        }
        register
    }
}
