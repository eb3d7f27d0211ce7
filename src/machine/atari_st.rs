//! A 1 MB Atari ST in low resolution: 320x200 pixels, 16 of 512 colors.
//!
//! The four bitplanes are interleaved. Each 16 pixels are four big-endian words in a row, one from each plane.

mod bank;

use std::sync::Arc;

pub use bank::{FrameBank, Group};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::{Breach, Frame, Machine, Model};
use crate::math::simd;
use crate::palette::StColor;

/// One row of the screen.
pub type PlanarRow = [Group; AtariSt::WIDTH / Group::WIDTH];

/// An ST's screen, its palette registers, and the pictures elsewhere in its memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AtariSt {
    /// The 16 color registers, from `$ff8240`.
    pub palette: [StColor; 16],
    screen: Box<[PlanarRow; Self::HEIGHT]>,
    /// Shared, because nothing writes to them once they are loaded.
    banks: Option<Arc<[FrameBank]>>,
}

impl AtariSt {
    /// Pixels in a row.
    pub const WIDTH: usize = Model::AtariSt.size().x as usize;
    /// The number of rows.
    pub const HEIGHT: usize = Model::AtariSt.size().y as usize;
    /// The size of memory.
    pub const RAM_BYTES: usize = 1 << 20;
    /// Where the banks start. Below are the system's variables and the program.
    pub const BANK_ADDRESS: usize = 0x1_0000;
    /// Where the screen lies: in the last 32 kB, as TOS leaves it.
    pub const SCREEN_ADDRESS: usize = Self::RAM_BYTES - 0x8000;
    /// The most that the banks can take together.
    pub const BANK_BYTES: usize = Self::SCREEN_ADDRESS - Self::BANK_ADDRESS;

    /// The screen's 32,000 bytes.
    pub fn screen(&self) -> &[PlanarRow] {
        &self.screen[..]
    }

    /// The pictures in memory, in the order of their addresses.
    pub fn banks(&self) -> &[FrameBank] {
        self.banks.as_deref().unwrap_or_default()
    }

    /// The memory that they take.
    pub fn bytes_loaded(&self) -> usize {
        self.banks().iter().map(FrameBank::bytes).sum()
    }

    /// Puts pictures in memory, in place of any that were there.
    pub fn load(&mut self, banks: &Arc<[FrameBank]>) {
        self.banks = Some(Arc::clone(banks));
    }

    /// Copies a row of a picture that is as wide as the screen.
    pub fn copy_row(&mut self, y: usize, row: &[Group]) {
        self.screen[y].copy_from_slice(row);
    }

    /// Writes a row of the screen from a byte a pixel.
    pub fn set_row(&mut self, y: usize, pixels: &[u8; Self::WIDTH]) {
        dispatch!(simd::level(), simd => Group::fill_row(
            &mut self.screen[y],
            #[inline(always)]
            |block| u8x64::load_array(simd, pixels.as_chunks().0[block]),
        ));
    }

    /// Fills a row of the screen with one index.
    pub fn fill_row(&mut self, y: usize, index: u8) {
        self.screen[y].fill(Group::solid(index));
    }

    /// Draws those of 16 pixels whose bit is set in `mask`, from column `x` on. Pixels beside the screen are lost.
    ///
    /// The ST has no sprites. So each word is shifted into a long word, which covers two words of the screen.
    pub fn paste(&mut self, x: i32, y: usize, pixels: Group, mask: u16) {
        let (first, shift) = (x.div_euclid(Group::WIDTH as i32), x.rem_euclid(Group::WIDTH as i32));
        for (place, left_by) in [(first, 0), (first + 1, Group::WIDTH)] {
            let Some(under) = usize::try_from(place).ok().and_then(|place| self.screen[y].get_mut(place)) else {
                continue;
            };
            let shifted = |word: u16| (u32::from(word) << left_by >> shift) as u16;
            for (under, word) in under.0.iter_mut().zip(pixels.0.map(u16::from_be_bytes)) {
                *under = (u16::from_be_bytes(*under) & !shifted(mask) | shifted(word & mask)).to_be_bytes();
            }
        }
    }
}

impl Default for AtariSt {
    fn default() -> Self {
        Self { palette: [StColor::BLACK; 16], screen: Box::new([PlanarRow::default(); _]), banks: None }
    }
}

impl Machine for AtariSt {
    const MODEL: Model = Model::AtariSt;

    fn reset(&mut self) {
        self.palette = [StColor::BLACK; 16];
        bytemuck::fill_zeroes(&mut self.screen[..]);
        self.banks = None;
    }

    fn scan_out(&self, frame: &mut Frame) {
        let palette = self.palette.into_iter().map(StColor::rgb).collect();
        dispatch!(simd::level(), simd => {
            for ((indices, row_palette), row) in frame.rows_mut().zip(self.screen()) {
                *row_palette = palette;
                Group::shift_out(simd, row, indices);
            }
        });
    }

    fn check(&self) -> Result<(), Breach> {
        match self.bytes_loaded() {
            ..=Self::BANK_BYTES => Ok(()),
            bytes => Err(Breach(format!("the frames take {bytes} bytes, and a 1 MB ST has {} free", Self::BANK_BYTES))),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn top_row(st: &AtariSt) -> Vec<u8> {
        let mut frame = Frame::new(Model::AtariSt);
        st.scan_out(&mut frame);
        frame.row(0).0.into()
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn pixels_come_back_from_the_planes(pixels in prop::collection::vec(0_u8..16, 320), width in 1_usize..=320) {
            let (mut st, mut bank) = (AtariSt::default(), FrameBank::new(2, width, 1));
            st.set_row(0, &pixels[..].try_into().unwrap());
            prop_assert_eq!(&top_row(&st), &pixels);
            dispatch!(simd::level(), simd => {
                Group::fill_row(bank.row_mut(0, 0), |block| u8x64::from_slice(simd, &pixels[64 * block..][..64]));
            });
            bank.repeat_row(0);
            prop_assert!((0..width).all(|x| bank.pixel(1, x, 0) == pixels[x]));
        }

        #[test]
        fn a_paste_changes_only_the_masked_pixels(x in -40..360, mask: u16, under in 0_u8..16, over in 0_u8..16) {
            let mut st = AtariSt::default();
            st.fill_row(0, under);
            st.paste(x, 0, Group::solid(over), mask);
            let is_masked = |column: i32| (x..x + 16).contains(&column) && mask << (column - x) >= 0x8000;
            let expected: Vec<_> = (0..320).map(|column| if is_masked(column) { over } else { under }).collect();
            prop_assert_eq!(top_row(&st), expected);
        }
    }

    #[test]
    fn planes_are_interleaved_big_endian_words() {
        let (mut st, mut pixels) = (AtariSt::default(), [0; 320]);
        (pixels[16], pixels[31]) = (0b0101, 0b1100);
        st.set_row(0, &pixels);
        assert_eq!(bytemuck::bytes_of(&st.screen()[0])[8..16], [0x80, 0, 0, 0, 0x80, 1, 0, 1]);
    }

    #[test]
    fn banks_beyond_a_megabyte_together_are_a_breach() {
        let check = |screens: [usize; 2]| {
            let mut st = AtariSt::default();
            st.load(&screens.map(|frames| FrameBank::new(frames, 320, 200)).into());
            st.check()
        };
        assert_eq!(check([20, 9]), Ok(()));
        assert!(check([20, 10]).is_err());
    }
}
