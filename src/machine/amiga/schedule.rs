//! Merges what all layers need on each row into one copper list.
//!
//! Only about 13 moves fit before a row's first pixel, but few have to happen just there: a register can be loaded on
//! any row after the last one that shows its old value. So each move has a window of rows, and a crowded row hands the
//! moves that can be done earlier to the rows above it. If that is not enough, some colors come too early, which is
//! a breach but leaves the picture in one piece.

use super::copper::LAST_LINE_BEFORE_WRAP;
use super::registers::{FETCH_UNIT, moves_before_fetch};
use super::{ColorRegister, FIRST_LINE, Instruction, Needs, ROWS, Register, Resolution, bitplanes};

/// Every register rewritten on every row.
pub(super) const MOST_MOVES: usize = ROWS * 50;

#[derive(Clone, Copy, Debug)]
struct Move {
    register: Register,
    word: u16,
    /// The first row before which it may happen; 0 also allows the blank lines above the window.
    earliest: u16,
    /// The row that needs it.
    due: u16,
}

/// Scratch space, kept so that a frame allocates nothing.
#[derive(Debug)]
pub(super) struct Scheduler {
    moves: Vec<Move>,
    waiting: Vec<Move>,
    /// The first row of the last list that needed more moves than fit.
    pub(super) overloaded_row: Option<usize>,
}

impl Default for Scheduler {
    fn default() -> Self {
        Self { moves: Vec::with_capacity(MOST_MOVES), waiting: Vec::with_capacity(256), overloaded_row: None }
    }
}

impl Scheduler {
    pub(super) fn write_list(&mut self, needs: &[Needs; ROWS], list: &mut Vec<Instruction>) {
        self.find_moves(needs);
        // Work from the bottom up, so that moves spill upward, and turn the list over at the end.
        list.clear();
        self.overloaded_row = None;
        for row in (1..ROWS).rev() {
            while let Some(next) = self.moves.pop_if(|next| usize::from(next.due) == row) {
                // A color that has already been pushed this far up replaces the one that was meant for here.
                if self.overloaded_row.is_none() || self.waiting.iter().all(|later| later.register != next.register) {
                    self.waiting.push(next);
                }
            }
            let allowance = needs[row].mode.copper_allowance(needs[row].scroll.is_some());
            if FIRST_LINE + row == LAST_LINE_BEFORE_WRAP {
                // Moves that fill the line hold the copper until it ends, too late to wait for that end. Any other wait
                // passes at once there, and only the wait for line 256 can do so without harm.
                let is_full = self.waiting.len() >= allowance && needs[row].mode.fills_the_bus();
                let wait =
                    if is_full { Instruction::wait_for(LAST_LINE_BEFORE_WRAP + 1) } else { Instruction::WAIT_FOR_WRAP };
                if list.last() != Some(&wait) {
                    list.push(wait);
                }
            }
            if self.waiting.is_empty() {
                continue;
            }
            let mut spilled = 0;
            if self.waiting.len() > allowance {
                let is_due = |next: &Move| usize::from(next.earliest) >= row;
                let is_fixed = |next: &Move| is_due(next) && next.register.as_color().is_none();
                self.waiting.sort_unstable_by_key(|next| (is_fixed(next), next.earliest, next.register));
                spilled = self.waiting.partition_point(|next| !is_fixed(next)).min(self.waiting.len() - allowance);
                if self.waiting[..spilled].iter().any(is_due) {
                    self.overloaded_row = Some(row);
                }
            }
            spilled += Self::spill_pointers(&mut self.waiting[spilled..], &needs[row], row);
            // Mode and pointers have the lowest addresses, and go first: the fetch starts before the first pixel.
            self.waiting[spilled..].sort_unstable_by_key(|next| std::cmp::Reverse(next.register));
            list.extend(self.waiting.drain(spilled..).map(Move::instruction));
            list.push(Instruction::wait_for(FIRST_LINE + row));
        }
        list.extend(self.waiting.drain(..).chain(self.moves.drain(..).rev()).map(Move::instruction));
        list.reverse();
    }

    /// Brings pointers to the front of a row's `moves` until the rest are in time for its fetch, and says how many.
    fn spill_pointers(moves: &mut [Move], need: &Needs, row: usize) -> usize {
        let steering = moves.iter().filter(|next| next.register.steers_fetch()).count();
        let late = steering.saturating_sub(moves_before_fetch(Fetch::of(need, row).start));
        if late == 0 {
            return 0;
        }
        let can_spill = |next: &Move| next.register.steers_fetch() && usize::from(next.earliest) < row;
        moves.sort_unstable_by_key(|next| (!can_spill(next), next.earliest, next.register));
        moves.partition_point(can_spill).min(late)
    }

    /// Lists every change of a register, in the order of the rows that need them.
    fn find_moves(&mut self, needs: &[Needs; ROWS]) {
        let mut colors = [Needs::ANY; 32];
        let mut controls = [None; 6];
        // For each plane, the row after the last that fetched it.
        let mut idle_from = [0; 6];
        let mut next_fetch = Fetch::of(&needs[0], 0);
        for (row, need) in needs.iter().enumerate() {
            let mut push = |register, word, earliest: usize| {
                self.moves.push(Move { register, word, earliest: earliest as u16, due: row as u16 });
            };

            let fetch = next_fetch;
            next_fetch = Fetch::of(needs.get(row + 1).unwrap_or(need), row + 1);
            let modulo = next_fetch.offset.wrapping_sub(fetch.offset + fetch.bytes) as u16;
            let wanted = [
                (Register::DDFSTRT, fetch.start),
                (Register::DDFSTOP, fetch.stop),
                (Register::BPLCON0, need.mode.word()),
                (Register::BPLCON1, fetch.delay * 0x11),
                (Register::BPL1MOD, modulo),
                (Register::BPL2MOD, modulo),
            ];
            for (held, (register, word)) in controls.iter_mut().zip(wanted) {
                if held.replace(word) != Some(word) {
                    push(register, word, row);
                }
            }

            // A pointer only advances while its plane is fetched, so a plane that comes back has to be aimed anew.
            for (plane, idle_from) in idle_from.iter_mut().enumerate().take(need.mode.planes) {
                if row == 0 || *idle_from < row {
                    let address = bitplanes::plane_address(plane) + fetch.offset;
                    let [high, low] = Register::pointer(plane);
                    push(high, (address >> 16) as u16, *idle_from);
                    push(low, address as u16, *idle_from);
                }
                *idle_from = row + 1;
            }

            let differs = |index: usize| (need.colors[index] != Needs::ANY) & (need.colors[index] != colors[index]);
            let mut changed = (0..32).fold(0_u32, |mask, index| mask | u32::from(differs(index)) << index);
            while changed != 0 {
                let index = changed.trailing_zeros() as usize;
                changed &= changed - 1;
                let last_shown = needs[..row].iter().rposition(|above| above.colors[index] != Needs::ANY);
                colors[index] = need.colors[index];
                push(Register::color(ColorRegister::new(index)), colors[index], last_shown.map_or(0, |row| row + 1));
            }
        }
    }
}

impl Move {
    fn instruction(self) -> Instruction {
        Instruction::Move(self.register, self.word)
    }
}

/// How one row is read from a plane.
#[derive(Clone, Copy)]
struct Fetch {
    start: u16,
    stop: u16,
    /// The fine scroll, in lores pixels.
    delay: u16,
    /// From the start of the plane to the first byte fetched.
    offset: usize,
    bytes: usize,
}

impl Fetch {
    fn of(need: &Needs, row: usize) -> Self {
        let resolution = need.mode.resolution;
        let (start, stop) = resolution.standard_fetch();
        let (offset, bytes) = (bitplanes::row_offset(row) + bitplanes::MARGIN_BYTES, resolution.width() / 8);
        let Some(scroll) = need.scroll else { return Self { start, stop, delay: 0, offset, bytes } };

        // Whole words come from the pointer. The rest is a delay, which uncovers pixels fetched before the window.
        let (words, pixels) = (scroll.div_euclid(16), scroll.rem_euclid(16) as u16);
        let early = resolution.bytes_per_unit();
        Self {
            start: start - FETCH_UNIT,
            stop,
            delay: if resolution == Resolution::Hires { pixels / 2 } else { pixels },
            offset: (offset - early).wrapping_add_signed(-2 * words as isize),
            bytes: bytes + early,
        }
    }
}
