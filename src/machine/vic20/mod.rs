//! An unexpanded PAL VIC-20. It has no bitmap: a matrix names characters, a nybble colors each cell, and anything more
//! comes from writing registers at counted cycles while the beam is on its way.

mod memory;
mod paint;
mod registers;
mod scan;

pub use memory::{Address, CODE_BYTES, Memory, RAM, Region, TextBytes};
pub use registers::{Cell, Colors, Layout, TimedWrite, VicRegister, VicRegisters};

use super::{Breach, Frame, Machine, Model};

/// The beam line at the top of the window.
pub const FIRST_LINE: usize = 28;
/// Lines in the window.
pub const LINES: usize = 284;
/// The beam's x at the window's left edge.
pub const FIRST_X: usize = 24;
/// Pixels across the window.
pub const WIDTH: usize = 224;
/// Processor cycles in a line, of four pixels each.
pub const CYCLES_PER_LINE: usize = 71;
/// Frames a second, to the nearest whole one.
pub const FRAME_RATE: u32 = 50;
/// Pixels across a cell.
pub const CELL_WIDTH: usize = 8;
/// Multicolor pixels across a cell. Each is a pair of bits, and two pixels wide.
pub const CELL_PAIRS: usize = 4;

/// A store of a value that the processor already holds.
const STORE_CYCLES: usize = 4;
/// The cycles from one store to the next, when each has a value of its own.
pub const LOAD_AND_STORE_CYCLES: usize = 6;

/// The machine.
#[derive(Debug)]
pub struct Vic20 {
    /// RAM and color RAM.
    pub memory: Memory,
    /// The registers as the frame begins.
    pub registers: VicRegisters,
    writes: Vec<TimedWrite>,
}

impl Vic20 {
    /// The register writes of this frame, in time order.
    pub fn writes(&self) -> &[TimedWrite] {
        &self.writes
    }

    /// Starts afresh with a screen of that layout, and sets its matrix and the stack aside.
    pub fn open_screen(&mut self, layout: Layout) {
        self.reset();
        self.registers = VicRegisters::of(layout);
        self.memory.reserve("matrix", layout.matrix, layout.columns * layout.rows);
        self.memory.set_aside_nybbles(layout.columns * layout.rows);
        self.memory.reserve("stack", Address::cpu(memory::STACK.start), memory::STACK.len());
    }

    /// Fills the matrix and color RAM with `cell(column, row)`.
    pub fn fill_cells(&mut self, mut cell: impl FnMut(usize, usize) -> Cell) {
        let Layout { matrix, columns, rows, .. } = self.registers.layout();
        let (codes, nybbles) = self.memory.cells_mut(matrix, columns * rows);
        for (row, (codes, nybbles)) in codes.chunks_mut(columns).zip(nybbles.chunks_mut(columns)).enumerate() {
            for (column, (code, nybble)) in codes.iter_mut().zip(nybbles).enumerate() {
                let cell = cell(column, row);
                (*code, *nybble) = (cell.code, cell.nybble());
            }
        }
    }

    /// Writes a register with a store that ends in that cycle of that beam line. Writes must come in time order.
    /// One below the frame's last line is left out, since nothing could show it.
    pub fn write(&mut self, line: usize, cycle: usize, register: VicRegister, value: u8) {
        if line < FIRST_LINE + LINES {
            self.writes.push(TimedWrite { line: line as u16, cycle: cycle as u8, register, value });
        }
    }

    /// Gives every line of the window its own colors, from a table in RAM, before the beam leaves the left border.
    pub fn rasters(&mut self, mut colors: impl FnMut(usize) -> Colors) {
        let mut held = [VicRegister::AUXILIARY, VicRegister::COLORS].map(|register| self.registers.get(register));
        for y in 0..LINES {
            let values = colors(y).values();
            for (slot, (cycle, register)) in
                [(3, VicRegister::AUXILIARY), (11, VicRegister::COLORS)].into_iter().enumerate()
            {
                if values[slot] != held[slot] {
                    self.write(FIRST_LINE + y, cycle, register, values[slot]);
                }
            }
            held = values;
        }
        self.memory.set_aside("raster colors", Colors::table_bytes(LINES));
    }

    fn check_writes(&self) -> Result<(), Breach> {
        for (earlier, pair) in self.writes.windows(2).enumerate() {
            let write = pair[1];
            // A, X and Y can still hold the last three values.
            let is_loaded = self.writes[earlier.saturating_sub(2)..=earlier].iter().any(|old| old.value == write.value);
            let needed = if is_loaded { STORE_CYCLES } else { LOAD_AND_STORE_CYCLES };
            if usize::from(write.cycle) >= CYCLES_PER_LINE || write.clock() < pair[0].clock() + needed {
                let TimedWrite { line, cycle, .. } = write;
                return Err(Breach(format!("the write in line {line}, cycle {cycle} needs {needed} cycles to itself")));
            }
        }
        Ok(())
    }

    /// Every character that the matrix names must lie in memory that has been counted.
    fn check_characters(&self) -> Result<(), Breach> {
        let layout = self.registers.layout();
        let codes = (0..layout.columns * layout.rows).map(|cell| self.memory.read(layout.matrix.plus(cell)));
        let last_byte = |code: u8| layout.characters.plus((usize::from(code) + 1) * layout.cell_height - 1);
        match codes.into_iter().find(|&code| self.memory.region_at(last_byte(code)).is_none()) {
            Some(code) => Err(Breach(format!("character {code} lies outside the memory in use"))),
            None => Ok(()),
        }
    }
}

impl Default for Vic20 {
    fn default() -> Self {
        let most_writes = LINES * CYCLES_PER_LINE / STORE_CYCLES;
        Self { memory: Memory::default(), registers: VicRegisters::default(), writes: Vec::with_capacity(most_writes) }
    }
}

impl Machine for Vic20 {
    const MODEL: Model = Model::Vic20;

    fn reset(&mut self) {
        self.memory.clear();
        self.registers = VicRegisters::default();
        self.writes.clear();
    }

    fn scan_out(&self, frame: &mut Frame) {
        scan::scan_out(self, frame);
    }

    fn check(&self) -> Result<(), Breach> {
        self.memory.check()?;
        self.check_writes()?;
        self.check_characters()
    }
}

#[cfg(test)]
mod tests;
