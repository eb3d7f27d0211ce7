//! The plasma in steps, and one of its pixels as a formula. The steps always build the original's routine, with their
//! own text and colors.

use std::sync::LazyLock;

use super::poster::{self, Addition};
use super::{
    CELL_LINES, CharacterSet, DITHER_STEPS, Deal, HALF_CELL_LINES, LEVELS, LOWER_HALVES, PAIRS, Plasma, ROWS,
    STEPS_ACROSS, STEPS_DOWN, Settings, TextStyle, character_set, color_place, dither, draw_original, threshold,
};
use crate::effect::{Dial, Effect, Exhibit, Extent, Formula, Step, Trick};
use crate::machine::vic20::{self, CELL_PAIRS, CELL_WIDTH, Cell, Colors, Vic20};
use crate::math::{Fixed, Time, sine_table};
use crate::palette::{VicColor, VicLowColor};

const COLUMN_SINE: usize = 0;
const ROW_SINE: usize = 1;
const SUM: usize = 2;
const DITHERS: usize = 3;
const LOST_BIT: usize = 4;

pub const COLUMN_WAVES: Dial = Dial::new("columns", 0, 3);
pub const ROW_WAVES: Dial = Dial::new("rows", 0, 3);
const ACROSS: Dial = Dial::new("across", 0, 1);
const DOWN: Dial = Dial::new("down", 0, 1);
/// From where the text has filled the screen, through one of its two words.
const TRAVEL: Dial = Dial::new("travel", (ROWS * CELL_LINES) as i32, ((ROWS + WORD_ROWS) * CELL_LINES) as i32);

static ORIGINAL: LazyLock<Plasma> = LazyLock::new(|| {
    let colors = [VicLowColor::BLUE.into(), VicLowColor::PURPLE.into(), VicColor::PINK, VicLowColor::YELLOW.into()];
    Plasma::new(colors.into(), &"LOST BIT\n".repeat(4), TextStyle::Words)
});
const WORD_ROWS: usize = 15;

/// Characters that show their level as it is: a bar of that many lines.
static GAUGES: LazyLock<[CharacterSet; 1]> =
    LazyLock::new(|| [std::array::from_fn(|level| std::array::from_fn(|y| gauge(level, y)))]);
const GAUGE_COLORS: Deal = Deal {
    shared: Colors {
        background: VicColor::BLACK,
        border: VicLowColor::BLUE,
        auxiliary: VicColor::BLACK,
        reverse: true,
    },
    own: VicLowColor::YELLOW,
    base_level: 0,
};

pub const STEPS: [Step; 5] = [
    Step {
        title: "One sine",
        sentence: "Work out a sine once for each column, and store it as the code of every cell there. To show the \
                   numbers, character n is for now a bar n lines tall.",
        dials: &[COLUMN_WAVES, ACROSS],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "The other",
        sentence: "A second sine is worked out once for each row. It has its own length, and moves at its own speed.",
        dials: &[ROW_WAVES, DOWN],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "Their sum",
        sentence: "Each cell adds its column's number to its row's. Where two crests cross there is a hill, and where \
                   two troughs do, a hollow. That is one addition for a cell.",
        dials: &[COLUMN_WAVES, ROW_WAVES],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "The dithers",
        sentence: "Swap the bars for 32 dithers that lead through four colors. Two more sets have their lower half a \
                   level higher or lower, so these tall cells look half as tall.",
        dials: &[Dial::new("swell", 0, 12), Dial::new("cycle", 0, 4)],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "The lost bit",
        sentence: "No letter is drawn. Its cells only lose the multicolor bit of their color nybble, and the chip \
                   reads the same dithers as single pixels in two colors.",
        dials: &[TRAVEL],
        exhibit: Exhibit::Memory,
    },
];

pub fn settings(step: usize, time: Time) -> Settings {
    const SECONDS_PER_TURN: [i32; 2] = [6, 9];
    const LINES_PER_SECOND: i32 = 30;
    let [across, down] = SECONDS_PER_TURN.map(|seconds| (time.seconds() / seconds).fract());
    let travel = TRAVEL.wrap(TRAVEL.from + time.seconds() * LINES_PER_SECOND);
    Settings {
        across,
        down,
        columns: Fixed::ratio(3, 2),
        rows: Fixed::ratio(5, 4),
        travel: if step == LOST_BIT { travel } else { Fixed::ZERO },
        ..ORIGINAL.settings_at(Time::ZERO)
    }
}

/// The settings without what a step has not come to.
fn reached(settings: &Settings, step: usize) -> Settings {
    // A sine that has no waves and stands at this phase adds nothing.
    let (trough, none) = (Fixed::ratio(3, 4), Fixed::ZERO);
    let settings = Settings { warp: none, ..*settings };
    match step {
        COLUMN_SINE => Settings { down: trough, rows: none, travel: none, ..settings },
        ROW_SINE => Settings { across: trough, columns: none, travel: none, ..settings },
        SUM | DITHERS => Settings { travel: none, ..settings },
        _ => settings,
    }
}

fn gauge(level: usize, y: usize) -> u8 {
    let is_bar = |x| x < CELL_PAIRS - 1 && y + level >= CELL_LINES;
    Cell::pairs(|x| if is_bar(x) { Cell::OWN } else { Cell::BACKGROUND })
}

pub fn draw(step: usize, settings: &Settings, vic: &mut Vic20) {
    let settings = &reached(settings, step);
    match step {
        COLUMN_SINE | ROW_SINE | SUM => draw_original(&[], &*GAUGES, settings, &GAUGE_COLORS, vic),
        DITHERS => draw_original(&[], &ORIGINAL.dithered, settings, &Deal::of(&ORIGINAL.colors, settings), vic),
        _ => ORIGINAL.draw(settings, Trick::On, vic),
    }
}

pub fn explain(
    plasma: &Plasma,
    settings: &Settings,
    extent: Extent,
    [x, y]: [usize; 2],
    formula: &mut Formula,
) -> Option<u8> {
    // The last line is always border.
    if x >= vic20::WIDTH || y >= vic20::LINES - 1 {
        return None;
    }
    let (plasma, step, trick, settings) = match extent {
        Extent::Whole(trick) => (plasma, LOST_BIT, trick, settings),
        Extent::Step(step) => (&*ORIGINAL, step, Trick::On, &reached(settings, step)),
    };
    let poster = plasma.poster.as_ref();
    let (cell_lines, risen) =
        if poster.is_some() { (poster::CELL_LINES, 0) } else { (CELL_LINES, settings.risen_lines()) };
    let (column, row, line) = (x / CELL_WIDTH, (y + risen) / cell_lines, (y + risen) % cell_lines);
    let top = y as i64 - line as i64;

    let is_alone = step < SUM;
    let a = if step == ROW_SINE { 0 } else { Sine::across(settings, x - x % CELL_WIDTH).explain(is_alone, formula) };
    let b = if step == COLUMN_SINE { 0 } else { Sine::down(settings, top).explain(is_alone, formula) };
    if step < DITHERS {
        if step == SUM {
            formula.add("level", "a + b", format_args!("{a} + {b} = {}", a + b));
        }
        return Some(GAUGE_COLORS.color_of(pair_at(gauge(a + b, line), x)).number());
    }

    let deal = Deal::of(&plasma.colors, settings);
    let base = deal.base_level;
    let addition = poster.map(|poster| poster.addition(settings, [x, y], a + b + base));
    let level = if let Some(Addition { ring, .. }) = addition {
        let level = (a + b + base + ring) % LEVELS;
        let numbers = format_args!("({a} + {b} + {base} + {ring}) mod {LEVELS} = {level}");
        formula.add("level", "(a + b + flow + rings) mod 32", numbers);
        level
    } else {
        let (level, set) =
            ((a + b + base) % LEVELS, character_set(b, settings.row_level(top + HALF_CELL_LINES as i64)));
        formula.add("level", "(a + b + flow) mod 32", format_args!("({a} + {b} + {base}) mod {LEVELS} = {level}"));
        let rules = [
            "level, as both halves are alike",
            "level + 32, as its lower half is 1 more",
            "level + 64, as its lower half is 1 less",
        ];
        formula.add("code", rules[set], level + set * LEVELS);
        if line < HALF_CELL_LINES { level } else { (level + LOWER_HALVES[set]) % LEVELS }
    };

    let color = match addition {
        Some(Addition { stencil: Some((bits, color)), .. }) => {
            explain_hires(bits, x, [deal.shared.background, color.into()], formula)
        }
        Some(Addition { dot, .. }) if pair_at(dot, x) == 0 => {
            formula.add("color", "the background, outside the dot", deal.shared.background.name());
            deal.shared.background
        }
        None if step == LOST_BIT && settings.letters(&plasma.text, row) >> column & 1 != 0 => {
            explain_hires(dither(level, line, trick), x, [VicColor::BLACK, deal.shared.background], formula)
        }
        _ => explain_dither(level, [x % CELL_WIDTH / 2, line], trick, &deal, formula),
    };
    Some(color.number())
}

/// One of the two sines, where a cell begins.
struct Sine<'a> {
    settings: &'a Settings,
    phase: Fixed,
    waves: Fixed,
    /// In pixels, and as many as the screen has that way.
    edge: [i64; 2],
    /// The name and the rule of its line in a formula, and of the line for its place.
    lines: [[&'static str; 2]; 2],
}

impl<'a> Sine<'a> {
    fn across(settings: &'a Settings, left: usize) -> Self {
        let lines = [["a", "swell × wave(across + columns × x)"], ["x", "the cell's left edge / 224 - 0.5"]];
        Self {
            settings,
            phase: settings.across,
            waves: settings.columns,
            edge: [left as i64, vic20::WIDTH as i64],
            lines,
        }
    }

    fn down(settings: &'a Settings, top: i64) -> Self {
        let lines = [["b", "swell × wave(down + rows × y)"], ["y", "the cell's top edge / 284 - 0.5"]];
        Self { settings, phase: settings.down, waves: settings.rows, edge: [top, vic20::LINES as i64], lines }
    }

    /// Returns its levels. When it `is_alone`, there is room for what they are made of.
    fn explain(self, is_alone: bool, formula: &mut Formula) -> usize {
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
            format_args!("{swell:.1} × wave({phase:.2} + {waves:.2} × {from_middle:.2}) = {level}"),
        );
        level
    }
}

/// The two bits of a character's line that a multicolor cell shows at `x`.
fn pair_at(bits: u8, x: usize) -> u8 {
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
        formula.add("threshold", "(3 × line + 4 × pair) mod 8", numbers);
    }
    let (place, rest) = (color_place(level, threshold), level % DITHER_STEPS);
    let color = deal.color_of(PAIRS[place]);
    let numbers = format_args!("floor({level} / 8) + ({rest} > {threshold}) = {place}, {}", color.name());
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
