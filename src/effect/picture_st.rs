//! A picture on the Atari ST, which also puts a user's own on a real one.
//!
//! **The trick.** The screen holds no colors, only the numbers of 16 registers. So the picture is copied once, and
//! fading it takes 16 words a frame instead of 16,000.
//!
//! **The limit.** A gun has eight levels. A fade has no more steps than that, and what lies between two colors has to
//! be dithered.

use std::sync::Arc;

use super::{Effect, Lesson, Trick};
use crate::art::StPicture;
use crate::machine::AtariSt;
use crate::math::{Fixed, Time};
use crate::palette::StColor;
use crate::settings;

settings! {
    /// What a show can turn.
    pub struct Settings {
        /// 0 is black, 1 normal and 2 white.
        light: [0..=2],
    }
}

/// The effect.
#[derive(Debug)]
pub struct PictureSt(pub Arc<StPicture>);

impl Effect for PictureSt {
    type Machine = AtariSt;
    type Settings = Settings;

    const LESSON: Lesson = Lesson {
        title: "Sixteen colors",
        trick: "A pixel is four bits, one in each plane, and names one of 16 registers. Those hold the 16 of the \
                machine's 512 colors that suit the picture best, and dithering mixes the rest. A fade changes only \
                the registers.",
        credit: "A staple of ST slide shows",
        without: "the registers' numbers, as grays",
    };

    fn settings_at(&self, _: Time) -> Settings {
        Settings { light: Fixed::ONE }
    }

    fn draw(&self, settings: &Settings, trick: Trick, st: &mut AtariSt) {
        let StPicture { bitmap, colors } = &*self.0;
        for (y, pixels) in bitmap.pixels().as_chunks().0.iter().enumerate() {
            st.set_row(y, pixels);
        }
        st.palette = match trick {
            Trick::On => colors.map(|color| color.lit(settings.light)),
            Trick::Off => std::array::from_fn(|register| StColor::from_levels([register as u8 / 2; 3])),
        };
    }
}
