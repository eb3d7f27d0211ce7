//! The custom chips' display registers, under their names in the Hardware Reference Manual.

use std::fmt;

use crate::machine::{Coding, Palette};
use crate::palette::AmigaColor;

/// How many pixels cross the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// 320.
    Lores,
    /// 640.
    Hires,
}

impl Resolution {
    /// Pixels across the window.
    pub const fn width(self) -> usize {
        match self {
            Self::Lores => 320,
            Self::Hires => 640,
        }
    }

    /// The most planes that the bus can feed.
    pub const fn most_planes(self) -> usize {
        match self {
            Self::Lores => 6,
            Self::Hires => 4,
        }
    }

    /// DDFSTRT and DDFSTOP for a fetch that just fills the window.
    pub(super) const fn standard_fetch(self) -> (u16, u16) {
        match self {
            Self::Lores => (0x38, 0xd0),
            Self::Hires => (0x3c, 0xd4),
        }
    }

    /// The bytes of a plane that are fetched in [`FETCH_UNIT`] color clocks.
    pub(super) const fn bytes_per_unit(self) -> usize {
        self.width() / 160
    }
}

/// The fetch starts and stops in steps of this many color clocks.
pub(super) const FETCH_UNIT: u16 = 8;

/// The copper moves that are done before a fetch which starts at that color clock, as measured in FS-UAE. The fetch runs
/// ahead of the pixels, so what [steers](Register::steers_fetch) it has less time than a color.
pub(super) const fn moves_before_fetch(start: u16) -> usize {
    const CLOCKS_TO_WAKE: u16 = 8;
    const CLOCKS_A_MOVE: u16 = 4;
    (start.saturating_sub(CLOCKS_TO_WAKE) / CLOCKS_A_MOVE) as usize
}

/// What BPLCON0 selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    /// Lores or hires.
    pub resolution: Resolution,
    /// How many bitplanes are fetched.
    pub planes: usize,
    /// Whether six planes hold and modify, rather than halve the brightness.
    pub hold_and_modify: bool,
}

impl Mode {
    /// 640 pixels in 16 colors.
    pub const HIRES_16: Self = Self { resolution: Resolution::Hires, planes: 4, hold_and_modify: false };
    /// 320 pixels in 32 colors.
    pub const LORES_32: Self = Self { resolution: Resolution::Lores, planes: 5, hold_and_modify: false };

    /// How indices name colors in this mode.
    pub const fn coding(self) -> Coding {
        match (self.planes, self.hold_and_modify) {
            (6, true) => Coding::HoldAndModify,
            (6, false) => Coding::HalfBright,
            _ => Coding::Plain,
        }
    }

    /// How many color registers its pixels can name.
    pub fn registers(self) -> usize {
        if self.coding() == Coding::HoldAndModify { 16 } else { 1 << self.planes.min(5) }
    }

    /// The copper moves that are done before a row's first pixel, as measured in FS-UAE. More planes leave the copper
    /// fewer bus cycles, and a fetch that starts `early` leaves it less time.
    pub const fn copper_allowance(self, early: bool) -> usize {
        let moves = match (self.resolution, self.planes) {
            (Resolution::Hires, 4..) => 13,
            (Resolution::Hires, 3) | (Resolution::Lores, 5..) => 14,
            _ => 15,
        };
        if early { moves - 2 } else { moves }
    }

    /// Whether the planes take every bus cycle, so that the copper stands still from the fetch to the end of the line.
    pub(super) const fn fills_the_bus(self) -> bool {
        matches!(self.resolution, Resolution::Hires) && self.planes >= self.resolution.most_planes()
    }

    pub(super) const fn word(self) -> u16 {
        const COLOR_BURST: u16 = 0x200;
        let hires = matches!(self.resolution, Resolution::Hires) as u16;
        hires << 15 | (self.planes as u16 & 7) << 12 | (self.hold_and_modify as u16) << 11 | COLOR_BURST
    }

    const fn from_word(word: u16) -> Self {
        let resolution = if word & 0x8000 == 0 { Resolution::Lores } else { Resolution::Hires };
        Self { resolution, planes: (word >> 12 & 7) as usize, hold_and_modify: word & 0x800 != 0 }
    }
}

/// One of the 32 color registers, which is also the pixel value that shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColorRegister(u8);

impl ColorRegister {
    /// COLOR00, which shows where no plane has a bit set.
    pub const BACKGROUND: Self = Self(0);

    /// The register with that number. Only the low five bits count.
    pub const fn new(number: usize) -> Self {
        Self(number as u8 & 31)
    }

    /// The register's number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A register, by its offset from $dff000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(pub(super) u16);

impl Register {
    /// Where the fetch starts, in color clocks.
    pub const DDFSTRT: Self = Self(0x92);
    /// Where the last fetch unit starts.
    pub const DDFSTOP: Self = Self(0x94);
    /// The mode.
    pub const BPLCON0: Self = Self(0x100);
    /// The fine scroll: a nibble each for the odd and the even planes.
    pub const BPLCON1: Self = Self(0x102);
    /// Bytes that the odd planes' pointers skip after each row.
    pub const BPL1MOD: Self = Self(0x108);
    /// The same for the even planes.
    pub const BPL2MOD: Self = Self(0x10a);

    /// The high and low words of a plane's pointer, for planes 0 to 5.
    pub const fn pointer(plane: usize) -> [Self; 2] {
        [Self(0xe0 + 4 * plane as u16), Self(0xe2 + 4 * plane as u16)]
    }

    /// COLORnn.
    pub const fn color(register: ColorRegister) -> Self {
        Self(0x180 + 2 * register.0 as u16)
    }

    /// The color register that this is, if it is one.
    pub const fn as_color(self) -> Option<ColorRegister> {
        if self.0 >= 0x180 { Some(ColorRegister::new((self.0 as usize - 0x180) / 2)) } else { None }
    }

    /// Whether the fetch needs it from its start. The modulos count only at its end.
    pub(super) const fn steers_fetch(self) -> bool {
        self.0 <= Self::BPLCON1.0
    }

    pub(super) const fn slot(self) -> usize {
        (self.0 / 2) as u8 as usize
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (*self, self.as_color()) {
            (_, Some(color)) => write!(f, "COLOR{:02}", color.0),
            (Self::DDFSTRT, _) => f.write_str("DDFSTRT"),
            (Self::DDFSTOP, _) => f.write_str("DDFSTOP"),
            (Self::BPLCON0, _) => f.write_str("BPLCON0"),
            (Self::BPLCON1, _) => f.write_str("BPLCON1"),
            (Self::BPL1MOD, _) => f.write_str("BPL1MOD"),
            (Self::BPL2MOD, _) => f.write_str("BPL2MOD"),
            (Self(offset), _) => {
                write!(f, "BPL{}PT{}", (offset - 0xe0) / 4 + 1, if offset & 2 == 0 { 'H' } else { 'L' })
            }
        }
    }
}

/// The contents of all display registers at one place of the beam.
#[derive(Clone, Debug)]
pub struct Registers {
    words: [u16; 256],
    /// The color registers in sRGB, kept up to date so that a row does not convert all 32.
    palette: Palette,
}

impl Default for Registers {
    fn default() -> Self {
        Self { words: [0; 256], palette: Palette::default() }
    }
}

impl Registers {
    /// The last word written to a register.
    pub fn get(&self, register: Register) -> u16 {
        self.words[register.slot()]
    }

    /// The mode.
    pub fn mode(&self) -> Mode {
        Mode::from_word(self.get(Register::BPLCON0))
    }

    /// The colors.
    pub fn palette(&self) -> Palette {
        Palette { coding: self.mode().coding(), ..self.palette }
    }

    /// How many fetch units before the window's left edge the fetch starts.
    pub(super) fn early_units(&self) -> usize {
        let (standard_start, _) = self.mode().resolution.standard_fetch();
        usize::from(standard_start.saturating_sub(self.get(Register::DDFSTRT)) / FETCH_UNIT)
    }

    pub(super) fn set(&mut self, register: Register, word: u16) {
        self.words[register.slot()] = word;
        if let Some(color) = register.as_color() {
            self.palette.set(color.index(), AmigaColor::new(word.into()).rgb());
        }
    }

    pub(super) fn pointer(&self, plane: usize) -> usize {
        let [high, low] = Register::pointer(plane).map(|half| usize::from(self.get(half)));
        high << 16 | low
    }

    pub(super) fn set_pointer(&mut self, plane: usize, address: usize) {
        let [high, low] = Register::pointer(plane);
        self.words[high.slot()] = (address >> 16) as u16;
        self.words[low.slot()] = address as u16;
    }
}
