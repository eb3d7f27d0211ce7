//! The plasma in steps. They always build the original's routine, with their own text and colors.

use std::sync::LazyLock;

use super::formula::{self, Sine, pair_at};
use super::{CELL_LINES, CharacterSet, Deal, Plasma, ROWS, Settings, TextStyle, draw_original};
use crate::art::fonts;
use crate::effect::{Dial, Effect, Exhibit, Formula, Step, Trick};
use crate::machine::vic20::{CELL_PAIRS, CELL_WIDTH, Cell, Colors, Vic20};
use crate::math::{Fixed, Time};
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
/// Once through the four colors.
const CYCLE: Dial = Dial::new("cycle", 0, 4);
/// From where the text has filled the screen, through one of its two words.
const TRAVEL: Dial = Dial::new("travel", (ROWS * CELL_LINES) as i32, ((ROWS + WORD_ROWS) * CELL_LINES) as i32);

static ORIGINAL: LazyLock<Plasma> = LazyLock::new(|| {
    let colors = [VicLowColor::BLUE.into(), VicLowColor::PURPLE.into(), VicColor::PINK, VicLowColor::YELLOW.into()];
    Plasma::new(colors.into(), fonts::tiny(), &"LOST BIT\n".repeat(4), TextStyle::Words)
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
        sentence: "Swap the bars for 32 dithers that lead through four colors. The sines span three, and cycle adds a \
                   flow. Two more sets have their lower half a level up or down, so the cells look half as tall.",
        dials: &[Dial::new("swell", 0, 12), CYCLE],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "The lost bit",
        sentence: "No letter is drawn. Its cells get a color nybble of 0: black, and no multicolor bit. The chip then \
                   reads the same dithers as single pixels in two colors.",
        dials: &[TRAVEL],
        exhibit: Exhibit::Memory,
    },
];

pub fn settings(step: usize, time: Time) -> Settings {
    const SECONDS_PER_TURN: [i32; 2] = [6, 9];
    const LINES_PER_SECOND: i32 = 30;
    const SECONDS_PER_COLOR: i32 = 3;
    let [across, down] = SECONDS_PER_TURN.map(|seconds| (time.seconds() / seconds).fract());
    let travel = TRAVEL.wrap(TRAVEL.from + time.seconds() * LINES_PER_SECOND);
    Settings {
        across,
        down,
        columns: Fixed::ratio(3, 2),
        rows: Fixed::ratio(5, 4),
        // The letters take the background's color, and stand out best in the first one.
        cycle: if step == DITHERS { CYCLE.wrap(time.seconds() / SECONDS_PER_COLOR) } else { Fixed::ZERO },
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

pub fn explain(step: usize, settings: &Settings, [x, y]: [usize; 2], formula: &mut Formula) -> Option<u8> {
    let settings = &reached(settings, step);
    if step >= DITHERS {
        let text = if step == LOST_BIT { &ORIGINAL.text[..] } else { &[] };
        return formula::explain(&ORIGINAL, text, settings, Trick::On, [x, y], formula);
    }
    let (is_alone, line) = (step != SUM, y % CELL_LINES);
    let a = if step == ROW_SINE { 0 } else { Sine::across(settings, x - x % CELL_WIDTH).explain(is_alone, formula) };
    let b = if step == COLUMN_SINE { 0 } else { Sine::down(settings, (y - line) as i64).explain(is_alone, formula) };
    if step == SUM {
        formula.add("level", "a + b", format_args!("{a} + {b} = {}", a + b));
    }
    formula::is_in_cells([x, y]).then(|| GAUGE_COLORS.color_of(pair_at(gauge(a + b, line), x)).number())
}
