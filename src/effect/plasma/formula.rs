//! One pixel of the plasma as a formula.

use super::poster::{self, Addition};
use super::{
    CELL_LINES, DITHER_STEPS, Deal, HALF_CELL_LINES, LEVELS, LOWER_HALVES, PAIRS, Plasma, STEPS_ACROSS, STEPS_DOWN,
    Settings, character_set, color_place, dither, threshold,
};
use crate::effect::{Formula, Trick};
use crate::machine::vic20::{self, CELL_WIDTH};
use crate::math::{Fixed, sine_table};
use crate::palette::VicColor;

/// How a cell's code follows from its level, in each set of characters.
const CODE_RULES: [&str; LOWER_HALVES.len()] = [
    "level, as both halves are alike",
    "level + 32, as its lower half is 1 more",
    "level + 64, as its lower half is 1 less",
];

/// The last line is always border.
pub fn is_in_cells([x, y]: [usize; 2]) -> bool {
    x < vic20::WIDTH && y < vic20::LINES - 1
}

pub fn explain(
    plasma: &Plasma,
    text: &[u32],
    settings: &Settings,
    trick: Trick,
    [x, y]: [usize; 2],
    formula: &mut Formula,
) -> Option<u8> {
    let (cell_lines, risen) =
        if plasma.poster.is_some() { (poster::CELL_LINES, 0) } else { (CELL_LINES, settings.risen_lines()) };
    let (column, row, line) = (x / CELL_WIDTH, (y + risen) / cell_lines, (y + risen) % cell_lines);
    let (top, deal) = (y as i64 - line as i64, Deal::of(&plasma.colors, settings));
    let a = Sine::across(settings, column * CELL_WIDTH).explain(false, formula);
    let (b, flow) = (Sine::down(settings, top).explain(false, formula), deal.base_level);
    let dithered = |level, formula| explain_dither(level, [x % CELL_WIDTH / 2, line], trick, &deal, formula);
    let background = deal.shared.background;

    let color = if let Some(poster) = &plasma.poster {
        let Addition { ring, dot, stencil } = poster.addition(settings, [x, y], a + b + flow);
        let level = (a + b + flow + ring) % LEVELS;
        let numbers = format_args!("({a} + {b} + {flow} + {ring}) mod {LEVELS} = {level}");
        formula.add("level", "(a + b + cycle's flow + rings) mod 32", numbers);
        match stencil {
            Some((bits, color)) => explain_hires(bits, x, [background, color.into()], formula),
            None if pair_at(dot, x) == 0 => {
                formula.add("color", "the background, outside the dot", background.name());
                background
            }
            None => dithered(level, formula),
        }
    } else {
        let (level, set) =
            ((a + b + flow) % LEVELS, character_set(b, settings.row_level(top + HALF_CELL_LINES as i64)));
        formula.add(
            "level",
            "(a + b + cycle's flow) mod 32",
            format_args!("({a} + {b} + {flow}) mod {LEVELS} = {level}"),
        );
        formula.add("code", CODE_RULES[set], level + set * LEVELS);
        let level = if line < HALF_CELL_LINES { level } else { (level + LOWER_HALVES[set]) % LEVELS };
        if settings.letters(text, row) >> column & 1 != 0 {
            explain_hires(dither(level, line, trick), x, [VicColor::BLACK, background], formula)
        } else {
            dithered(level, formula)
        }
    };
    is_in_cells([x, y]).then_some(color.number())
}

/// One of the two sines, where a cell begins.
pub struct Sine<'a> {
    settings: &'a Settings,
    phase: Fixed,
    waves: Fixed,
    /// In pixels, and as many as the screen has that way.
    edge: [i64; 2],
    /// The name and the rule of its line in a formula, and of the line for its place.
    lines: [[&'static str; 2]; 2],
}

impl<'a> Sine<'a> {
    pub fn across(settings: &'a Settings, left: usize) -> Self {
        let lines = [["a", "round(swell × wave(across + columns × x))"], ["x", "the cell's left edge / 224 - 0.5"]];
        Self {
            settings,
            phase: settings.across,
            waves: settings.columns,
            edge: [left as i64, vic20::WIDTH as i64],
            lines,
        }
    }

    pub fn down(settings: &'a Settings, top: i64) -> Self {
        let lines = [["b", "round(swell × wave(down + rows × y))"], ["y", "the cell's top edge / 284 - 0.5"]];
        Self { settings, phase: settings.down, waves: settings.rows, edge: [top, vic20::LINES as i64], lines }
    }

    /// Returns its levels. When it `is_alone`, there is room for what they are made of.
    pub fn explain(self, is_alone: bool, formula: &mut Formula) -> usize {
        let Self { settings, phase, waves, edge: [edge, span], lines: [[name, rule], [place_name, place_rule]] } = self;
        let (place, swell) = (Fixed::ratio(edge, span), settings.swell);
        let (level, from_middle, phase) =
            (settings.sine(phase, waves, place), settings.warped(phase, place), phase.fract());
        if is_alone {
            let (turns, wave) = (phase + waves * from_middle, sine_table::wave(phase + waves * from_middle));
            formula.add(place_name, place_rule, format_args!("{edge} / {span} - 0.5 = {from_middle:.2}"));
            formula.add(
                "wave(t)",
                "(1 + sin(6.28 × t)) / 2",
                format_args!("(1 + sin(6.28 × {turns:.2})) / 2 = {wave:.2}"),
            );
        }
        formula.add(
            name,
            rule,
            format_args!("round({swell:.1} × wave({phase:.2} + {waves:.2} × {from_middle:.2})) = {level}"),
        );
        level
    }
}

/// The two bits of a character's line that a multicolor cell shows at `x`.
pub fn pair_at(bits: u8, x: usize) -> u8 {
    bits >> (CELL_WIDTH - 2 - x % CELL_WIDTH / 2 * 2) & 0b11
}

fn explain_dither(
    level: usize,
    [pair, line]: [usize; 2],
    trick: Trick,
    deal: &Deal,
    formula: &mut Formula,
) -> VicColor {
    let threshold = threshold(pair, line, trick);
    if trick == Trick::On {
        let numbers =
            format_args!("({STEPS_DOWN} × {line} + {STEPS_ACROSS} × {pair}) mod {DITHER_STEPS} = {threshold}");
        formula.add("threshold", "(3 × cell's line + 4 × pixel pair) mod 8", numbers);
    }
    let (place, rest) = (color_place(level, threshold), level % DITHER_STEPS);
    let color = deal.color_of(PAIRS[place]);
    let wrap = if place < level / DITHER_STEPS { "4, which is " } else { "" };
    let numbers = format_args!("floor({level} / 8) + ({rest} > {threshold}) = {wrap}{place}, {}", color.name());
    formula.add("color", "floor(level / 8) + (level mod 8 > threshold)", numbers);
    color
}

fn explain_hires(bits: u8, x: usize, colors: [VicColor; 2], formula: &mut Formula) -> VicColor {
    let place = CELL_WIDTH - 1 - x % CELL_WIDTH;
    let bit = bits >> place & 1;
    let color = colors[usize::from(bit)];
    let numbers = format_args!("bit {place} of {bits:08b} = {bit}, {}", color.name());
    formula.add("color", "one bit, as this cell is not multicolor", numbers);
    color
}
