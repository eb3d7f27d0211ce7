//! The picture in a frame, over a sky or stars. It takes the highest registers, since layers start from the lowest.

use std::ops::Range;

use super::{RegisterColors, Settings};
use crate::art::Bitmap;
use crate::machine::amiga::{Amiga, ColorRegister, Mode, Resolution};
use crate::palette::AmigaColor;

const FRAME: AmigaColor = AmigaColor::new(0xeed);

/// Draws as much of a card as lies in those rows.
pub fn draw(inks: &Bitmap, colors: &RegisterColors, settings: &Settings, rows: Range<usize>, amiga: &mut Amiga) {
    let registers: [_; 32] = std::array::from_fn(|ink| ColorRegister::new((32 - ink) % 32));
    let left = (Resolution::Lores.width() - inks.width()) as i32 / 2;
    let top = settings.y.round() - inks.height() as i32 / 2;
    for row in rows {
        let Some(y) = usize::try_from(row as i32 - top).ok().filter(|&y| y < inks.height()) else { continue };
        if amiga.mode(row) != Mode::LORES_32 {
            amiga.take_row(row, Mode::LORES_32);
        }
        amiga.blit(left, row, inks.row(y), &registers);
        let shown = inks.row(y).iter().fold(0_u32, |bits, ink| bits | 1 << ink);
        for ink in (1..registers.len()).filter(|ink| shown >> ink & 1 != 0) {
            let color = ink.checked_sub(2).map_or(FRAME.lit(settings.light), |index| colors[index]);
            amiga.set_color(row, registers[ink], color);
        }
    }
}
