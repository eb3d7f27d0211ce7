//! xmrs unrolls a whole song before it plays a note. Four loops inside each other make a million rows out of one
//! pattern, so the rows are counted first.

use xmrs::tracker::import::amiga::amiga_module::AmigaModule;
use xmrs::tracker::import::raw::RawModule;

/// An hour at the usual speed, and four times what a MOD without loops can have.
const MOST_ROWS: usize = 1 << 15;
const ROWS: usize = 64;
const CELL_BYTES: usize = 4;

/// The effect that loops rows. With a count of 0 it marks a loop's start, and else it goes back there so many times.
#[derive(Clone, Copy)]
pub struct LoopEffect {
    effect: u8,
    /// Its parameter's upper digit. The lower one is the count.
    digit: u8,
}

/// E6x, as in MOD and XM.
pub const E6X: LoopEffect = LoopEffect { effect: 0xe, digit: 6 };
/// SBx, as in IT. S is the 19th letter.
pub const SBX: LoopEffect = LoopEffect { effect: 19, digit: 0xb };

/// Takes out the loops that would make a pattern longer than [`MOST_ROWS`], and ends the song after that many.
pub fn limit_mod(bytes: &mut [u8]) {
    let Ok(module) = AmigaModule::load(bytes) else { return };
    let (song_length_at, patterns_at) = if module.raw_sample_count() == 15 { (470, 600) } else { (950, 1084) };
    let mut song_rows = 0;
    for (order, &number) in module.raw_orders().iter().enumerate() {
        song_rows += rows(&module, number, E6X, |row, channel, channels| {
            let cell = (usize::from(number) * ROWS + row) * channels + channel;
            bytes[patterns_at + cell * CELL_BYTES + 3] = 0;
        });
        if song_rows >= MOST_ROWS {
            bytes[song_length_at] = order as u8 + 1;
            return;
        }
    }
}

/// Whether loops add no more than [`MOST_ROWS`] to a song. Packed patterns cannot be mended as a MOD's can.
pub fn is_within_limit(module: &impl RawModule, loops: LoopEffect) -> bool {
    let (mut added, mut has_overlong_loop) = (0, false);
    for &number in module.raw_orders() {
        let written = module.raw_pattern(number.into()).map_or(0, <[_]>::len);
        added += rows(module, number, loops, |_, _, _| has_overlong_loop = true) - written;
    }
    added <= MOST_ROWS && !has_overlong_loop
}

/// The rows that a pattern plays. A loop that would make them too many is left out, and `overlong` gets its row, its
/// channel and the number of channels.
fn rows(
    module: &impl RawModule,
    number: u8,
    loops: LoopEffect,
    mut overlong: impl FnMut(usize, usize, usize),
) -> usize {
    let pattern = module.raw_pattern(number.into()).unwrap_or_default();
    let channels = pattern.iter().map(Vec::len).max().unwrap_or(0);
    let (mut rows, mut loop_starts) = (0, vec![0; channels]);
    for (row, cells) in pattern.iter().enumerate() {
        rows += 1;
        for (channel, cell) in cells.iter().enumerate() {
            if (cell.effect_type, cell.effect_parameter / 16) != (loops.effect, loops.digit) {
                continue;
            }
            match (rows - loop_starts[channel]) * usize::from(cell.effect_parameter % 16) {
                0 => loop_starts[channel] = rows - 1,
                more_rows if rows + more_rows <= MOST_ROWS => rows += more_rows,
                _ => overlong(row, channel, channels),
            }
        }
    }
    rows
}
