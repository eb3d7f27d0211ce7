//! The VIC-20's inspector: from the matrix through the characters to the screen, and the writes that race the beam.

mod cells;
mod memory;
mod writes;

use glam::IVec2;

use super::Subject;
use super::colors::{self, Lens};
use super::layout::LINE;
use super::page::Page;
use crate::effect::Exhibit;
use crate::machine::vic20::{FIRST_LINE, FIRST_X, Vic20, VicRegisters};
use crate::monitor::Rect;
use crate::palette::VicColor;

pub fn inspect(page: &mut Page, mut room: Rect, vic: &Vic20, subject: &Subject) -> Option<Lens> {
    let (line, x) = (FIRST_LINE + subject.row, FIRST_X + subject.column);
    let registers = registers_at(vic, line, x);
    let title = format_args!("Colors on line {line}");
    let lens = colors::swatches(page, &mut room, subject, [16, 16], title, |number, f| {
        write!(f, "{number} is {}", VicColor::new(number as u8).name())
    });
    let shared = registers.colors();
    let border = VicColor::new(shared.border.number());
    let legend = [(shared.background, "background"), (border, "border"), (shared.auxiliary, "auxiliary")];
    legend.into_iter().fold(room.take_top(LINE + 1).corner - IVec2::Y * 2, |corner, (color, name)| {
        colors::chip(page, corner, color.rgb(), format_args!("{name} {}", color.number()))
    });

    if let Some(gutter) = subject.gutter.filter(|_| !vic.writes().is_empty()) {
        writes::by_line(page, gutter, vic, subject.row);
    }
    match subject.exhibit {
        Some(Exhibit::Colors) => {}
        Some(Exhibit::Memory) => cells::draw(page, room, &vic.memory, &registers, line, x),
        Some(Exhibit::Timing) => writes::timeline(page, &mut room, vic, line, x),
        None => {
            writes::timeline(page, &mut room, vic, line, x);
            cells::draw(page, room.take_top(room.size.y - memory::HEIGHT), &vic.memory, &registers, line, x);
            memory::map(page, room, vic);
        }
    }
    lens
}

/// The registers as the beam finds them at a pixel.
fn registers_at(vic: &Vic20, line: usize, x: usize) -> VicRegisters {
    let mut registers = vic.registers;
    let earlier = vic
        .writes()
        .iter()
        .take_while(|write| (usize::from(write.line), usize::from(write.cycle)) <= (line, writes::cycle_at(x)));
    earlier.for_each(|write| registers.set(write.register, write.value));
    registers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::effect::Trick;
    use crate::load::Recipe;
    use crate::machine::vic20::{LINES, WIDTH};
    use crate::machine::{Model, Rack};
    use crate::math::Time;

    #[test]
    fn the_cell_and_the_colors_that_it_names_make_the_pixel_that_was_scanned_out() {
        for effect in ["plasma", "splits", "dycp", "picture", "scroller"] {
            let show = Recipe { effect: Some(effect.into()), ..Recipe::default() }.load().unwrap();
            let (time, mut rack) = (Time::from_millis(7300), Rack::default());
            let part = show.part_at(time);
            part.run(Model::Vic20, &show.moment(part, time), Trick::On, &mut rack);
            // The last line is always border.
            for (column, row) in (0..WIDTH * (LINES - 1)).step_by(29).map(|pixel| (pixel % WIDTH, pixel / WIDTH)) {
                let (line, x) = (FIRST_LINE + row, FIRST_X + column);
                let registers = registers_at(&rack.vic20, line, x);
                let named = cells::Probed::at(&rack.vic20.memory, &registers, line, x)
                    .map_or(registers.colors().border.number(), |cell| {
                        cell.color(&rack.vic20.memory, &registers, cell.pixel).number()
                    });
                assert_eq!(named, rack.frame(Model::Vic20).row(row).0[column], "{effect} at {column}, {row}");
            }
        }
    }
}
