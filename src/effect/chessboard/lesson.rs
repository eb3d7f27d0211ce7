//! The floor in steps, and one of its pixels as a formula. The steps always build a floor of two colors.

use std::sync::LazyLock;

use super::formula::{write_nearness, write_register, write_scroll, write_stripe};
use super::{Chessboard, FIRST_NEARNESS, Perspective, Settings, VANISHING_ROW, scroll_and_swap, set_colors, side_view};
use crate::effect::{Dial, Effect, Exhibit, Extent, Formula, Step, Trick};
use crate::machine::amiga::{Amiga, FIRST_LINE};
use crate::math::{Angle, Fixed, Time};
use crate::palette::AmigaColor;

const STRIPES: usize = 0;
const ONE_SWAP: usize = 1;
const DEPTHS: usize = 2;
const MOTION: usize = 3;
const SWAY: usize = 4;

static PLAIN: LazyLock<Chessboard> =
    LazyLock::new(|| Chessboard::new(Perspective::default(), AmigaColor::list([0x337, 0xddf]).into()));

/// After two squares the floor looks the same again.
const TRAVEL: Dial = Dial::new("travel", 0, 128);

pub const STEPS: [Step; 5] = [
    Step {
        title: "Stripes",
        sentence: "This is all that the bitmap ever holds: stripes in colors 1 and 2, from row 72 down. Each row's are \
                   a little wider than the last, so they fan out from a point on row 36.",
        dials: &[Dial::new("bottom", 72, 256)],
        exhibit: Exhibit::Memory,
    },
    Step {
        title: "One swap",
        sentence: "The copper is a chip that waits for a row and then changes registers. Here it swaps what registers \
                   1 and 2 hold. No pixel changes, yet every stripe is cut in two.",
        dials: &[Dial::new("copper", 72, 256)],
        exhibit: Exhibit::Timing,
    },
    Step {
        title: "Even depths",
        sentence: "From the side: the marks on the ground are a square apart, which is 256 of depth or 64 of travel. \
                   The eye sees each through the white screen, at a large number divided by its depth. Those are the \
                   rows to swap on.",
        dials: &[TRAVEL],
        exhibit: Exhibit::Timing,
    },
    Step {
        title: "Motion",
        sentence: "Count all 17 depths down, and the swaps slide toward you, faster as they near. When one leaves, \
                   they start over with the two colors exchanged.",
        dials: &[TRAVEL],
        exhibit: Exhibit::Timing,
    },
    Step {
        title: "Sway",
        sentence: "Scroll every row by the same share of its stripes' width, and the floor moves sideways. Let that \
                   share follow a sine of the depth, and it winds like a road.",
        dials: &[Dial::new("sway", -2, 2), Dial::new("bend", -2, 2)],
        exhibit: Exhibit::Timing,
    },
];

pub fn settings(step: usize, time: Time) -> Settings {
    const SECONDS_PER_SWAY: i32 = 6;
    let (still, travel) = (PLAIN.settings_at(Time::ZERO), PLAIN.settings_at(time).travel);
    match step {
        STRIPES => still,
        ONE_SWAP => Settings { copper: Fixed::int(160), ..still },
        DEPTHS => Settings { travel: Fixed::int(32), ..still },
        MOTION => Settings { travel: TRAVEL.wrap(travel), ..still },
        _ => {
            let sway = Angle::from_turns(time.seconds() / SECONDS_PER_SWAY).sin();
            Settings { travel, sway, bend: Fixed::ONE, ..still }
        }
    }
}

/// The settings and the switch that the floor is drawn with.
fn reached(settings: &Settings, extent: Extent) -> (Settings, Trick) {
    match extent {
        Extent::Whole(trick) => (*settings, trick),
        Extent::Step(STRIPES | ONE_SWAP) => (*settings, Trick::Off),
        Extent::Step(DEPTHS) => (Settings { sway: Fixed::ZERO, bend: Fixed::ZERO, ..*settings }, Trick::On),
        Extent::Step(_) => (*settings, Trick::On),
    }
}

pub fn draw(step: usize, settings: &Settings, amiga: &mut Amiga) {
    let (floor, (settings, trick)) = (&*PLAIN, &reached(settings, Extent::Step(step)));
    floor.draw(settings, *trick, amiga);
    match step {
        ONE_SWAP => {
            let [first, second] = floor.colors_below(settings, 0, 0);
            let above = floor.rows(settings).filter(|&row| settings.has_copper(row, Trick::On));
            above.for_each(|row| set_colors(amiga, row, [second, first]));
        }
        DEPTHS => side_view::draw(floor, settings, amiga),
        _ => {}
    }
}

pub fn explain(
    floor: &Chessboard,
    settings: &Settings,
    extent: Extent,
    [column, row]: [usize; 2],
    formula: &mut Formula,
) -> Option<u8> {
    let floor = if matches!(extent, Extent::Step(_)) { &PLAIN } else { floor };
    let (settings, trick) = &reached(settings, extent);
    let y = floor.rows(settings).position(|floor_row| floor_row == row)?;
    if extent == Extent::Step(DEPTHS) && column >= side_view::LEFT {
        return None;
    }
    let nearness = FIRST_NEARNESS + y as i32;
    write_nearness(row, nearness, formula);

    let has_splits = settings.has_copper(row, *trick);
    let aside = settings.stripes_aside(nearness).filter(|_| has_splits);
    let (scroll, slide_swaps) = aside.map(|stripes| scroll_and_swap(nearness, stripes)).unzip();
    // There is room to work out either the scroll or the swap.
    let is_about_scroll = extent == Extent::Step(SWAY);
    if let Some(aside) = aside.filter(|_| is_about_scroll) {
        write_scroll(nearness, aside, settings.sway, formula);
    }
    let register = write_register(write_stripe(column, scroll, nearness, formula), formula);

    let (colors, is_swapped) = if has_splits {
        let (squares, steps_left) = floor.perspective.advance(settings.travel);
        let split = floor.perspective.splits_by_row(steps_left).nth(y)?;
        if let Some(split) = split.filter(|_| !is_about_scroll) {
            write_split(floor.perspective, steps_left, split, row as i32 - nearness, formula);
        }
        (floor.colors_below(settings, squares, split.unwrap_or(0)), slide_swaps == Some(true))
    } else {
        (floor.colors_below(settings, 0, 0), extent == Extent::Step(ONE_SWAP) && settings.has_copper(row, Trick::On))
    };
    let color = colors[usize::from(register - 1) ^ usize::from(is_swapped)];
    let is_tinted = has_splits && (settings.haze, settings.gleam) != (Fixed::ZERO, Fixed::ZERO);
    let rule = if is_tinted { "that register here, before haze and gleam" } else { "that register here" };
    formula.add("color", rule, format_args!("${color}"));
    Some(register)
}

fn write_split(perspective: Perspective, steps_left: Fixed, split: usize, vanishing_row: i32, formula: &mut Formula) {
    let Perspective { square_depth, scale, .. } = perspective;
    let [nearest, depth] = [0, split].map(|split| perspective.depth(steps_left, split));
    let numbers = format_args!("{nearest} + {split} × {square_depth} = {depth}");
    formula.add("depth", "nearest + n × square, for the swap above", numbers);
    let its_row = vanishing_row + i32::from(perspective.line(steps_left, split)) - FIRST_LINE as i32 - VANISHING_ROW;
    let numbers = format_args!("{vanishing_row} + floor({scale} / {depth}) = {its_row}");
    formula.add("its row", "vanishing row + floor(scale / depth)", numbers);
}
