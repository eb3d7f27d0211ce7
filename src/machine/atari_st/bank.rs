//! Pictures in an ST's memory, in the screen's own format, so that showing them is only copying.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64, u64x4};

use crate::machine::planar::{BLOCK, plane_bits};

/// Sixteen pixels: a big-endian word from each of the four planes, with the leftmost pixel in the top bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Group(pub [[u8; 2]; 4]);

impl Group {
    /// The pixels in a group.
    pub const WIDTH: usize = 16;

    /// A group that is all one color index.
    pub fn solid(index: u8) -> Self {
        Self(std::array::from_fn(|plane| [0xff * (index >> plane & 1); 2]))
    }

    /// A bit for each pixel that is not color 0.
    pub fn mask(self) -> u16 {
        self.0.into_iter().fold(0, |mask, word| mask | u16::from_be_bytes(word))
    }

    fn pixel(self, x: usize) -> u8 {
        (0..4).map(|plane| (self.0[plane][x / 8] >> (7 - x % 8) & 1) << plane).sum()
    }

    /// The Shifter's work: a bit from each plane makes a pixel. It fills each whole 32 of the `indices` that `row` has
    /// a group for.
    #[inline(always)]
    pub(crate) fn shift_out<S: Simd>(simd: S, row: &[Self], indices: &mut [u8]) {
        let byte_of_pixel = u8x32::from_fn(simd, |x| (x / Self::WIDTH * size_of::<Self>() + x / 8 % 2) as u8);
        let bit_of_pixel = u8x32::from_fn(simd, |x| 0x80 >> (x % 8));
        let (pairs, rest) = row.as_chunks::<2>();
        let pairs = pairs.iter().copied().chain(rest.iter().map(|&last| [last; 2]));
        for (pair, indices) in pairs.zip(indices.as_chunks_mut().0) {
            let words = u8x32::block_splat(u8x16::load_array(simd, bytemuck::cast(pair)));
            let mut pixels = u8x32::splat(simd, 0);
            for plane in (0..4).rev() {
                let bits = words.swizzle_dyn_within_blocks(byte_of_pixel + 2 * plane) & bit_of_pixel;
                pixels = pixels + pixels + bits.min(1);
            }
            pixels.store_array(indices);
        }
    }

    /// Fills a row 64 pixels at a time from `pixels(n)`, the indices of the nth 64.
    #[inline(always)]
    pub fn fill_row<S: Simd>(row: &mut [Self], pixels: impl Fn(usize) -> u8x64<S>) {
        let (blocks, rest) = row.as_chunks_mut();
        for (block, groups) in blocks.iter_mut().enumerate() {
            *groups = Self::block(pixels(block));
        }
        if !rest.is_empty() {
            rest.copy_from_slice(&Self::block(pixels(blocks.len()))[..rest.len()]);
        }
    }

    #[inline(always)]
    fn block<S: Simd>(pixels: u8x64<S>) -> [Self; BLOCK / Self::WIDTH] {
        let (simd, mut planes) = (pixels.simd, u64x4::splat(pixels.simd, 0));
        for plane in 0..4 {
            planes[plane] = u64::from_ne_bytes(plane_bits(pixels, plane));
        }
        // From four words for each plane to four planes for each group.
        let transposed = u8x32::from_fn(simd, |byte| (byte / 2 % 4 * 8 + byte / 8 * 2 + byte % 2) as u8);
        bytemuck::cast(planes.swizzle_dyn(transposed).to_array())
    }
}

/// Pictures of one size that lie one after another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameBank {
    groups_per_row: usize,
    height: usize,
    groups: Vec<Group>,
}

impl FrameBank {
    /// Room for that many pictures, all in color 0. Their width is rounded up to whole groups.
    pub fn new(frames: usize, width: usize, height: usize) -> Self {
        let groups_per_row = width.div_ceil(Group::WIDTH);
        Self { groups_per_row, height, groups: bytemuck::zeroed_vec(frames * height * groups_per_row) }
    }

    /// The number of pictures.
    pub fn frames(&self) -> usize {
        self.groups.len().checked_div(self.height * self.groups_per_row).unwrap_or(0)
    }

    /// The pixels in each row.
    pub fn width(&self) -> usize {
        self.groups_per_row * Group::WIDTH
    }

    /// The rows in each picture.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The memory that the pictures take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.groups[..])
    }

    /// One row of one picture.
    pub fn row(&self, frame: usize, y: usize) -> &[Group] {
        &self.groups[(frame * self.height + y) * self.groups_per_row..][..self.groups_per_row]
    }

    /// The same, to draw into.
    #[inline]
    pub fn row_mut(&mut self, frame: usize, y: usize) -> &mut [Group] {
        &mut self.groups[(frame * self.height + y) * self.groups_per_row..][..self.groups_per_row]
    }

    /// The color index of one pixel.
    pub fn pixel(&self, frame: usize, x: usize, y: usize) -> u8 {
        self.row(frame, y)[x / Group::WIDTH].pixel(x % Group::WIDTH)
    }

    /// Copies a row of the first picture into all the others.
    pub fn repeat_row(&mut self, y: usize) {
        let (first, others) = self.groups.split_at_mut(self.height * self.groups_per_row);
        let row = y * self.groups_per_row..(y + 1) * self.groups_per_row;
        for other in others.chunks_exact_mut(first.len()) {
            other[row.clone()].copy_from_slice(&first[row.clone()]);
        }
    }
}
