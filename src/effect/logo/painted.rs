//! A logo that somebody has painted.
//!
//! **The trick.** The blitter cuts the picture into the bitplanes through a mask, one row at a time. So each row can
//! go to a place of its own, for a wobble, or be left out, for a zoom.
//!
//! **The limit.** Its colors need registers, and it gets only those that the layers beneath leave over. The colors that
//! would be missed most take theirs first, and the others make do with the nearest.

use std::sync::Arc;

use super::{HIRES_WIDTH, ROOM, Settings};
use crate::art::AmigaBrush;
use crate::effect::{Effect, Lesson, Trick};
use crate::machine::amiga::{Amiga, ColorRegister, Mode, ROWS, Resolution};
use crate::math::{Fixed, Time};

/// The effect.
#[derive(Debug)]
pub struct PaintedLogo(pub Arc<AmigaBrush>);

impl PaintedLogo {
    /// The row of its middle. Shows are laid out for titles, so a taller picture is held on the screen wherever a title
    /// would be whole, and has left it when a title has.
    fn middle(&self, settings: &Settings) -> i32 {
        let (title, screen) = (Fixed::int(ROOM.y as i32 / 2), Fixed::int(ROWS as i32));
        let own = (settings.zoom * self.0.lores.height() as i32 / 2).clamp(title, screen / 2);
        let whole = settings.y.clamp(title, screen - title);
        (whole.clamp(own, screen - own) + (settings.y - whole) * own / title).round()
    }
}

impl Effect for PaintedLogo {
    type Machine = Amiga;
    type Settings = Settings;

    const IS_OVERLAY: bool = true;

    const LESSON: Lesson = Lesson {
        title: "Masked logo",
        trick: "The blitter cuts this picture into the bitplanes through a mask, a row at a time, so each row can go \
                to a place of its own. Its colors take the registers that the layers beneath have left over.",
        credit: "As old as the Amiga",
        without: "no mask: the logo comes in its box",
    };

    fn settings_at(&self, _: Time) -> Settings {
        Settings::at_rest()
    }

    fn draw(&self, settings: &Settings, trick: Trick, amiga: &mut Amiga) {
        let AmigaBrush { hires, lores, colors } = &*self.0;
        let middle = self.middle(settings);
        let rows = settings.rows(middle, lores.height());

        // Where it is alone, it can trade the hires pixels that it does not need for more registers.
        let hires_registers = Mode::HIRES_16.registers() - 1;
        let is_bare = |row| amiga.mode(row) == Mode::HIRES_16;
        if colors.len() > hires_registers
            && rows.clone().all(is_bare)
            && amiga.inks(rows.clone()).left() == hires_registers
        {
            rows.clone().for_each(|row| amiga.take_row(row, Mode::LORES_32));
        }
        let mut inks = amiga.inks(rows.clone());
        let mut registers = [ColorRegister::BACKGROUND; 32];
        for (register, color) in registers[1..].iter_mut().zip(colors) {
            *register = inks.steady(color.lit(settings.light));
        }

        for row in rows {
            let bitmap = if amiga.mode(row).resolution == Resolution::Hires { hires } else { lores };
            let Some(y) = settings.row_shown(row, middle, bitmap.height()) else { continue };
            if trick == Trick::Off {
                let whole_box = &[1; HIRES_WIDTH][..bitmap.width().min(HIRES_WIDTH)];
                settings.blit(whole_box, y, row, &[ColorRegister::BACKGROUND; 32], amiga);
            }
            settings.blit(bitmap.row(y), y, row, &registers, amiga);
        }
    }
}
