//! The TIC-80's video RAM: 240x136 pixels of four bits, and a palette that is plain memory behind them.

use super::{Breach, Frame, Machine, Model, nybbles};
use crate::palette::Tic80Color;

/// A TIC-80's first bank of video RAM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tic80 {
    vram: Box<[u8; Self::VRAM_BYTES]>,
    top_layer: u16,
}

impl Tic80 {
    /// Pixels in a row.
    pub const WIDTH: usize = Model::Tic80.size().x as usize;
    /// The number of rows.
    pub const HEIGHT: usize = Model::Tic80.size().y as usize;
    /// Pixels on the screen, which starts at address 0.
    pub const PIXELS: usize = Self::WIDTH * Self::HEIGHT;
    /// The size of video RAM.
    pub const VRAM_BYTES: usize = 0x4000;
    /// The address of the palette: 16 times red, green and blue.
    pub const PALETTE_ADDRESS: usize = 0x3fc0;
    /// The palette at power-on, GrafxKid's Sweetie 16.
    pub const SWEETIE_16: [u32; 16] = [
        0x1a1c2c, 0x5d275d, 0xb13e53, 0xef7d57, 0xffcd75, 0xa7f070, 0x38b764, 0x257179, //
        0x29366f, 0x3b5dc9, 0x41a6f6, 0x73eff7, 0xf4f4f4, 0x94b0c2, 0x566c86, 0x333c57,
    ];

    /// All of video RAM.
    pub fn vram(&self) -> &[u8] {
        &self.vram[..]
    }

    /// The palette's 16 entries.
    pub fn palette(&self) -> [Tic80Color; 16] {
        let entries = self.vram[Self::PALETTE_ADDRESS..].as_chunks().0;
        std::array::from_fn(|entry| Tic80Color::from_levels(entries[entry]))
    }

    /// Writes the palette.
    pub fn set_palette(&mut self, colors: [Tic80Color; 16]) {
        self.vram[Self::PALETTE_ADDRESS..][..48].copy_from_slice(colors.map(Tic80Color::levels).as_flattened());
    }

    /// Writes the whole screen from a byte a pixel.
    pub fn blit(&mut self, pixels: &[u8; Self::PIXELS]) {
        nybbles::pack(pixels, &mut self.vram[..Self::PALETTE_ADDRESS]);
    }

    /// Plots a pixel, if it is on the screen.
    pub fn pix(&mut self, x: usize, y: usize, color: u8) {
        if x < Self::WIDTH && y < Self::HEIGHT {
            nybbles::poke(&mut self.vram[..], y * Self::WIDTH + x, color);
        }
    }

    /// Notes, for an inspector, the indices that the effect keeps for its top layer: bit n for index n.
    pub fn label_top_layer(&mut self, indices: u16) {
        self.top_layer = indices;
    }

    /// Whether pixels of this index belong to the top layer.
    pub fn is_top_layer(&self, index: u8) -> bool {
        self.top_layer >> (index & 15) & 1 == 1
    }
}

impl Default for Tic80 {
    fn default() -> Self {
        let mut tic = Self { vram: Box::new([0; Self::VRAM_BYTES]), top_layer: 0 };
        tic.reset();
        tic
    }
}

impl Machine for Tic80 {
    const MODEL: Model = Model::Tic80;

    fn reset(&mut self) {
        self.vram.fill(0);
        self.set_palette(Self::SWEETIE_16.map(Tic80Color::new));
        self.top_layer = 0;
    }

    fn scan_out(&self, frame: &mut Frame) {
        nybbles::scan_out(self.vram(), &self.palette().into_iter().map(Tic80Color::rgb).collect(), frame);
    }

    /// Whatever video RAM holds is a picture that a TIC-80 shows, so the type holds every limit.
    fn check(&self) -> Result<(), Breach> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::palette::Rgb;

    #[test]
    fn the_left_pixel_is_the_low_nybble_and_the_palette_is_memory() {
        let mut tic = Tic80::default();
        for (x, y, color) in [(0, 0, 3), (1, 0, 0x1c), (239, 135, 7), (240, 0, 9), (0, 136, 9)] {
            tic.pix(x, y, color);
        }
        assert_eq!([tic.vram()[0], tic.vram()[120]], [0xc3, 0]);
        assert_eq!(tic.vram()[0x3fbf..0x3fc3], [0x70, 0x1a, 0x1c, 0x2c]);

        tic.set_palette([Tic80Color::new(0x123456); 16]);
        let mut frame = Frame::new(Model::Tic80);
        tic.scan_out(&mut frame);
        assert_eq!((&frame.indices()[..3], frame.row(135).1.get(7)), (&[3, 12, 0][..], Rgb::hex(0x123456)));
        tic.reset();
        assert_eq!(tic, Tic80::default());
    }
}
