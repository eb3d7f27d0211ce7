//! The copper: a processor that can only wait for the beam and write a register.

use std::fmt;
use std::ops::Range;

use super::registers::moves_before_fetch;
use super::{FIRST_LINE, Register, Registers};

/// The color clock, just after a line begins, at which our lists wait.
const LINE_START: u8 = 0x07;
/// With no planes to fetch, the copper gets every other bus cycle of a line, and a move takes two.
const MOVES_ON_A_BLANK_LINE: usize = 56;
/// The last line that a wait can tell from the first.
pub(super) const LAST_LINE_BEFORE_WRAP: usize = 255;

/// One instruction of a copper list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// Waits until the beam is at or past a place. Only the low eight bits of its line are compared.
    Wait {
        /// The beam line.
        line: u8,
        /// The color clock in that line.
        column: u8,
    },
    /// Writes a word to a register.
    Move(Register, u16),
}

impl Instruction {
    /// Line 256 compares as line 0, which seems long past. A list gets there by waiting for the very end of line 255.
    /// A copper that comes to this only after that line has ended waits for good.
    pub const WAIT_FOR_WRAP: Self = Self::Wait { line: 0xff, column: 0xdf };

    /// Waits for the start of a line.
    pub const fn wait_for(line: usize) -> Self {
        Self::Wait { line: line as u8, column: LINE_START }
    }

    /// The two words that stand in chip memory.
    pub const fn words(self) -> [u16; 2] {
        match self {
            Self::Wait { line, column } => [u16::from_be_bytes([line, column | 1]), 0xfffe],
            Self::Move(register, word) => [register.0, word],
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [first, second] = self.words();
        match self {
            Self::Wait { .. } => write!(f, "WAIT ${first:04x}"),
            Self::Move(register, _) => write!(f, "MOVE ${second:04x},{register}"),
        }
    }
}

/// What the copper got done before a line's first pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineWork {
    /// The part of the list that it ran.
    pub instructions: Range<usize>,
    /// How many of those were moves.
    pub moves: usize,
    /// How many moves there was time for. Those that steer the fetch have a little less.
    pub allowance: usize,
    /// Whether more were due. They take effect a line late; a real Amiga would show them arriving in mid-row.
    pub ran_out_of_time: bool,
}

/// A copper running down one frame.
#[derive(Clone, Debug)]
pub struct Copper<'a> {
    list: &'a [Instruction],
    next: usize,
    pub(super) registers: Registers,
}

impl<'a> Copper<'a> {
    /// A copper at the top of `list`.
    pub fn new(list: &'a [Instruction]) -> Self {
        Self { list, next: 0, registers: Registers::default() }
    }

    /// The registers as it has left them.
    pub fn registers(&self) -> &Registers {
        &self.registers
    }

    /// The instruction that it has come to, unless the list has ended.
    pub(super) fn pending(&self) -> Option<Instruction> {
        self.list.get(self.next).copied()
    }

    /// Runs up to the first pixel of `line`. Call it for every line from 0, in order.
    #[inline]
    pub fn run_line(&mut self, line: usize) -> LineWork {
        let first = self.next;
        let mut moves = 0;
        let mut allowance = self.allowance(line);
        let mut ran_out_of_time = false;
        while let Some(&instruction) = self.list.get(self.next) {
            match instruction {
                // The fetch has begun, and the copper reads this wait only as the line turns over. The column already
                // counts from 0 again, while the line's number is still the old one.
                Instruction::Wait { line: awaited, .. }
                    if moves >= allowance && self.registers.mode().fills_the_bus() =>
                {
                    self.next += usize::from(awaited < line as u8);
                    break;
                }
                Instruction::Wait { line: awaited, .. } if awaited > line as u8 => break,
                Instruction::Wait { line: awaited, column } => {
                    self.next += 1;
                    if awaited == line as u8 && column > LINE_START {
                        break;
                    }
                }
                Instruction::Move(register, _) if moves >= allowance || self.misses_fetch(register, line, moves) => {
                    ran_out_of_time = true;
                    break;
                }
                Instruction::Move(register, word) => {
                    self.registers.set(register, word);
                    self.next += 1;
                    moves += 1;
                    if register.as_color().is_none() {
                        allowance = self.allowance(line);
                    }
                }
            }
        }
        LineWork { instructions: first..self.next, moves, allowance, ran_out_of_time }
    }

    /// Whether the fetch would be under way before a move that has to wait for that many others.
    fn misses_fetch(&self, register: Register, line: usize, moves: usize) -> bool {
        register.steers_fetch()
            && line >= FIRST_LINE
            && moves >= moves_before_fetch(self.registers.get(Register::DDFSTRT))
    }

    fn allowance(&self, line: usize) -> usize {
        if line < FIRST_LINE {
            MOVES_ON_A_BLANK_LINE
        } else {
            self.registers.mode().copper_allowance(self.registers.early_units() > 0)
        }
    }
}
