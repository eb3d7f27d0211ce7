use std::fmt;

use glam::UVec2;

use crate::math::Fixed;

/// One of the five machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Model {
    /// A PAL Amiga 500.
    Amiga,
    /// A PAL Atari 1040 ST.
    AtariSt,
    /// The TIC-80 fantasy computer.
    Tic80,
    /// The PICO-8 fantasy console.
    Pico8,
    /// An unexpanded PAL VIC-20.
    Vic20,
}

impl Model {
    /// All five, from the most memory for a picture to the least.
    pub const ALL: [Self; 5] = [Self::Amiga, Self::AtariSt, Self::Tic80, Self::Pico8, Self::Vic20];

    /// The name on the command line and in files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Amiga => "amiga",
            Self::AtariSt => "atari-st",
            Self::Tic80 => "tic-80",
            Self::Pico8 => "pico-8",
            Self::Vic20 => "vic-20",
        }
    }

    /// The size of a frame in pixels. An Amiga's lores pixel fills two.
    pub const fn size(self) -> UVec2 {
        match self {
            Self::Amiga => UVec2::new(640, 256),
            Self::AtariSt => UVec2::new(320, 200),
            Self::Tic80 => UVec2::new(240, 136),
            Self::Pico8 => UVec2::new(128, 128),
            Self::Vic20 => UVec2::new(224, 284),
        }
    }

    /// A pixel's width over its height, on a PAL set.
    pub const fn pixel_aspect(self) -> Fixed {
        match self {
            Self::Amiga => Fixed::ratio(520, 1000),
            Self::AtariSt => Fixed::ratio(919, 1000),
            Self::Tic80 | Self::Pico8 => Fixed::ONE,
            Self::Vic20 => Fixed::ratio(5, 3),
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
