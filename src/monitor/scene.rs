//! What the monitor is asked to show.
//!
//! Places are measured from the center of the picture, x to the right and y down, in heights of the largest 16:9 frame
//! that fits it: that frame's corners are at (±8/9, ±1/2).

use arrayvec::ArrayVec;

use crate::machine::{Frame, Model};
use crate::math::Fixed;
use crate::settings;
use crate::settings::Settings as _;

/// A screen for each machine, and two of the next part while it joins.
pub(super) const MOST_SCREENS: usize = Model::COUNT + 2;

/// Everything in one picture, back to front, on black.
#[derive(Debug, Default)]
pub struct Scene<'a> {
    /// The screens.
    pub screens: ArrayVec<Screen<'a>, MOST_SCREENS>,
    /// Raster lines over the screens: the part's own, and the two of a join.
    pub beams: ArrayVec<Beam, 3>,
    /// Text over all else.
    pub captions: ArrayVec<Caption<'a>, 16>,
}

/// How a machine's pixels reach the eye.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    /// Scanlines, glow and softness, tuned for each machine.
    #[default]
    Crt,
    /// Even, sharp pixels.
    Sharp,
}

/// One machine's frame and its place.
#[derive(Clone, Copy, Debug)]
pub struct Screen<'a> {
    /// The picture.
    pub frame: &'a Frame,
    /// Where it goes.
    pub placement: Placement,
    /// Which part of it is seen.
    pub cutout: Cutout,
}

settings! {
    /// Where a screen stands and how alive it is.
    pub struct Placement {
        /// Its center, to the right of the picture's, in picture heights.
        x: [-4..=4],
        /// Its center, below the picture's.
        y: [-4..=4],
        /// Its height: 1 fills the picture and 0 hides it.
        size: [0..=4],
        /// How much of its width is shown, around its middle, in its own heights.
        crop: [0..=4],
        /// 0 is open; at 1 the tube has squeezed it into one white-hot line: a beam of light 1.5.
        collapse: [0..=1],
        /// 0 is black and 1 normal.
        light: [0..=1],
        /// How clearly a thin case is drawn around it.
        bezel: [0..=1],
        /// How see-through its color 0 is. Left alone, it is 1 for an Amiga logo or scroller over another machine.
        genlock: [0..=1],
        /// How brightly each row's color 0 fills the picture to its left and right, as in an Amiga's border.
        border: [0..=1],
    }
}

impl Placement {
    /// The same screen at another place and size, as far as a show could have asked for those.
    pub fn moved(mut self, x: Fixed, y: Fixed, size: Fixed) -> Self {
        // They are the first three knobs.
        [x, y, size].into_iter().enumerate().for_each(|(knob, value)| self.set(knob, value));
        self
    }

    /// Centered, and as large as the picture allows.
    pub const FULL: Self = Self {
        x: Fixed::ZERO,
        y: Fixed::ZERO,
        size: Fixed::ONE,
        crop: Fixed::int(4),
        collapse: Fixed::ZERO,
        light: Fixed::ONE,
        bezel: Fixed::ZERO,
        genlock: Fixed::ZERO,
        border: Fixed::ZERO,
    };

    /// Whether screens behind it show through.
    pub fn is_see_through(&self) -> bool {
        self.genlock > Fixed::ZERO
    }
}

/// The part of the picture that a screen takes over. There it hides earlier screens, also where it is itself narrower.
/// A see-through screen only keeps within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cutout {
    /// Its own rectangle.
    Whole,
    /// Everything above this height.
    Above(Fixed),
    /// Everything within this distance of the picture's middle row.
    Slit(Fixed),
    /// Everything within this distance of the picture's center.
    Disc(Fixed),
    /// Its own rectangle, and everything farther than this from the picture's middle column: curtains closing on it.
    Curtains(Fixed),
}

settings! {
    /// One bright raster line, centered across the picture.
    pub struct Beam {
        /// Its place below the picture's center, in picture heights.
        y: [-4..=4],
        /// Its length, in picture heights.
        length: [0..=4],
        /// 0 is off, 1 white, and more makes it glow.
        light: [0..=2],
    }
}

impl Beam {
    /// White, and right across the middle of a 16:9 picture.
    pub const ACROSS: Self = Self { y: Fixed::ZERO, length: Fixed::ratio(16, 9), light: Fixed::ONE };
}

/// Which point of a caption's lines is at its x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// Their start.
    Left,
    /// Their middle.
    #[default]
    Center,
    /// Their end.
    Right,
}

/// A few lines of small text. Words between asterisks stand out in the accent color.
#[derive(Clone, Copy, Debug)]
pub struct Caption<'a> {
    /// The lines.
    pub text: &'a str,
    /// How they line up.
    pub align: Align,
    /// Where they go.
    pub placement: CaptionPlacement,
}

settings! {
    /// Where a caption stands and how much of it is seen.
    pub struct CaptionPlacement {
        /// Its anchor, to the right of the picture's center, in picture heights.
        x: [-4..=4],
        /// The middle of its lines, below the picture's center.
        y: [-4..=4],
        /// 1 makes a font pixel 1/360 of the picture's height.
        size: [1..=8],
        /// 0 is invisible and 1 solid.
        opacity: [0..=1],
        /// The share of its letters that have been typed.
        typed: [0..=1],
        /// How dark a plate lies behind it.
        plate: [0..=1],
    }
}
