//! The sixteen registers of the MOS 6561, and what their bits mean.

use std::fmt;

use super::{Address, CELL_PAIRS, CYCLES_PER_LINE};
use crate::palette::{VicColor, VicLowColor};

/// A register, by its offset from $9000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VicRegister(u8);

impl VicRegister {
    /// The cycle in which a line's cells start.
    pub const ORIGIN_X: Self = Self(0);
    /// Half the line on which the first row starts.
    pub const ORIGIN_Y: Self = Self(1);
    /// The number of columns, and bit 9 of the matrix's address.
    pub const COLUMNS: Self = Self(2);
    /// The number of rows, and the cells' height.
    pub const ROWS: Self = Self(3);
    /// The high bits of the matrix's and the characters' addresses.
    pub const ADDRESSES: Self = Self(5);
    /// The auxiliary color, and the volume.
    pub const AUXILIARY: Self = Self(14);
    /// The background, the reverse bit and the border.
    pub const COLORS: Self = Self(15);

    /// The register at that offset. Only the low four bits count.
    pub const fn new(offset: u8) -> Self {
        Self(offset & 15)
    }

    /// Its offset from $9000.
    pub const fn offset(self) -> u8 {
        self.0
    }

    /// Whether it holds colors, which act on the very next pixels, rather than on what is fetched.
    pub const fn is_color(self) -> bool {
        self.0 >= 14
    }
}

impl fmt::Display for VicRegister {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "$900{:x}", self.0)
    }
}

/// A store to a register while the frame is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedWrite {
    /// The beam line, 0 to 311.
    pub line: u16,
    /// The store's last cycle, 0 to 70.
    pub cycle: u8,
    /// Where it goes.
    pub register: VicRegister,
    /// What it holds.
    pub value: u8,
}

impl TimedWrite {
    /// Cycles since the frame began.
    pub(crate) fn clock(self) -> usize {
        usize::from(self.line) * CYCLES_PER_LINE + usize::from(self.cycle)
    }
}

/// Where the cells are on screen and in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The beam's x at the first column, in steps of four.
    pub x: usize,
    /// The beam line of the first row, in steps of two.
    pub line: usize,
    /// Cells in a row, up to 32.
    pub columns: usize,
    /// Rows, up to 63.
    pub rows: usize,
    /// 8 or 16 lines.
    pub cell_height: usize,
    /// The matrix, at a multiple of 512.
    pub matrix: Address,
    /// Character 0, at a multiple of 1,024.
    pub characters: Address,
}

/// The colors that all cells share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colors {
    /// Pair 00 of a multicolor cell, and the clear bits of a hires one.
    pub background: VicColor,
    /// Pair 01, and everything outside the cells.
    pub border: VicLowColor,
    /// Pair 11.
    pub auxiliary: VicColor,
    /// Whether hires cells swap their two colors.
    pub reverse: bool,
}

impl Colors {
    /// The size of a table with colors for that many lines, at three nybbles each.
    pub const fn table_bytes(lines: usize) -> usize {
        (3 * lines).div_ceil(2)
    }

    /// The values for [`VicRegister::AUXILIARY`] and [`VicRegister::COLORS`].
    pub const fn values(self) -> [u8; 2] {
        let colors = self.background.number() << 4 | (!self.reverse as u8) << 3 | self.border.number();
        [self.auxiliary.number() << 4, colors]
    }
}

/// One entry of the matrix, with its color nybble.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// Which character it shows.
    pub code: u8,
    /// The color of a hires cell's set bits, or of a multicolor cell's pair 10.
    pub color: VicLowColor,
    /// Whether the character's bits are read in pairs, as four wide pixels.
    pub multicolor: bool,
}

impl Cell {
    /// The pair of bits that shows the background color in a multicolor cell.
    pub const BACKGROUND: u8 = 0b00;
    /// The pair that shows the border color.
    pub const BORDER: u8 = 0b01;
    /// The pair that shows the cell's own color.
    pub const OWN: u8 = 0b10;
    /// The pair that shows the auxiliary color.
    pub const AUXILIARY: u8 = 0b11;

    /// One line of a multicolor character, whose pixel `x` from the left is `pair(x)`.
    pub fn pairs(mut pair: impl FnMut(usize) -> u8) -> u8 {
        (0..CELL_PAIRS).fold(0, |byte, x| byte << 2 | pair(x))
    }

    pub(super) const fn nybble(self) -> u8 {
        (self.multicolor as u8) << 3 | self.color.number()
    }
}

/// The contents of all sixteen registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VicRegisters(pub [u8; 16]);

impl VicRegisters {
    pub(super) fn of(layout: Layout) -> Self {
        let (matrix, characters) = (layout.matrix.index(), layout.characters.index());
        let mut registers = Self::default();
        registers.set(VicRegister::ORIGIN_X, (layout.x / 4) as u8);
        registers.set(VicRegister::ORIGIN_Y, (layout.line / 2) as u8);
        registers.set(VicRegister::COLUMNS, (matrix >> 2 & 0x80 | layout.columns) as u8);
        registers.set(VicRegister::ROWS, (layout.rows << 1 | (layout.cell_height / 16)) as u8);
        registers.set(VicRegister::ADDRESSES, (matrix >> 6 & 0xf0 | characters >> 10) as u8);
        registers.set_colors(Colors::default());
        registers
    }

    /// A register's value.
    pub const fn get(&self, register: VicRegister) -> u8 {
        self.0[register.0 as usize & 15]
    }

    /// Changes a register's value.
    pub const fn set(&mut self, register: VicRegister, value: u8) {
        self.0[register.0 as usize & 15] = value;
    }

    /// The layout that they select.
    pub fn layout(&self) -> Layout {
        let [x, y, columns, rows, addresses] = [
            VicRegister::ORIGIN_X,
            VicRegister::ORIGIN_Y,
            VicRegister::COLUMNS,
            VicRegister::ROWS,
            VicRegister::ADDRESSES,
        ]
        .map(|register| usize::from(self.get(register)));
        Layout {
            x: 4 * (x & 0x7f),
            line: 2 * y,
            columns: (columns & 0x7f).min(32),
            rows: rows >> 1 & 0x3f,
            cell_height: 8 << (rows & 1),
            matrix: Address::chip((addresses & 0xf0) << 6 | (columns & 0x80) << 2),
            characters: Address::chip((addresses & 15) << 10),
        }
    }

    /// The colors that they select.
    pub const fn colors(&self) -> Colors {
        let colors = self.get(VicRegister::COLORS);
        Colors {
            background: VicColor::new(colors >> 4),
            border: VicLowColor::new(colors),
            auxiliary: VicColor::new(self.get(VicRegister::AUXILIARY) >> 4),
            reverse: colors & 8 == 0,
        }
    }

    /// Selects colors.
    pub const fn set_colors(&mut self, colors: Colors) {
        let [auxiliary, colors] = colors.values();
        self.set(VicRegister::AUXILIARY, auxiliary);
        self.set(VicRegister::COLORS, colors);
    }
}
