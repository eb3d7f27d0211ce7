//! The numbers by which a show directs an effect, a screen or a caption.

use crate::math::Fixed;

/// One setting, as a show file and the manual know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knob {
    /// Its name in a show file.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// The least value.
    pub min: Fixed,
    /// The greatest value.
    pub max: Fixed,
}

/// A struct of [`Fixed`] fields that can be read and set by number.
pub trait Settings {
    /// The fields, in order.
    const KNOBS: &'static [Knob];

    /// The field at that place in [`KNOBS`](Self::KNOBS).
    fn get(&self, knob: usize) -> Fixed;

    /// Sets the field at that place in [`KNOBS`](Self::KNOBS), held to its range.
    fn set(&mut self, knob: usize, value: Fixed);
}

/// Declares a struct of settings, each with its range in whole numbers, or `..` for a position without bounds.
///
/// Whoever reads the settings must cope with every value in those ranges.
#[macro_export]
macro_rules! settings {
    (@range ..) => { (i32::MIN, i32::MAX) };
    (@range $min:literal..=$max:literal) => { ($min, $max) };
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $about:literal])+ $field:ident: [$($range:tt)+],)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $visibility struct $name {
            $($(#[doc = $about])+ pub $field: $crate::math::Fixed,)+
        }

        impl $crate::effect::Settings for $name {
            const KNOBS: &'static [$crate::effect::Knob] = &[$($crate::effect::Knob {
                name: stringify!($field),
                about: concat!($($about),+).trim_ascii(),
                min: $crate::math::Fixed::int($crate::settings!(@range $($range)+).0),
                max: $crate::math::Fixed::int($crate::settings!(@range $($range)+).1),
            },)+];

            fn get(&self, knob: usize) -> $crate::math::Fixed {
                [$(self.$field,)+][knob]
            }

            fn set(&mut self, knob: usize, value: $crate::math::Fixed) {
                *[$(&mut self.$field,)+][knob] = value.clamp(Self::KNOBS[knob].min, Self::KNOBS[knob].max);
            }
        }
    };
}
