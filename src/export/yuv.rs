//! RGB to video's brightness and color planes: BT.709, limited range, 4:2:0.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::UVec2;

use crate::math::simd;
use crate::palette::Rgba;

/// What red, green and blue count for in 256ths, and the level of black. Gray's color differences cancel exactly.
struct Weights {
    guns: [i16; 3],
    black: u16,
}

const LUMA: Weights = Weights { guns: [47, 157, 16], black: 16 };
const BLUE_DIFFERENCE: Weights = Weights { guns: [-26, -86, 112], black: 128 };
const RED_DIFFERENCE: Weights = Weights { guns: [112, -102, -10], black: 128 };

/// The layout of a frame: all of Y, then Cb and Cr at half the width and height, rounded up.
#[derive(Clone, Copy, Debug)]
pub struct Yuv420 {
    width: usize,
    height: usize,
}

impl Yuv420 {
    /// For pictures of that size.
    pub fn new(size: UVec2) -> Self {
        Self { width: size.x as usize, height: size.y as usize }
    }

    /// The length of the three planes together.
    pub fn frame_bytes(self) -> usize {
        self.width * self.height + 2 * self.width.div_ceil(2) * self.height.div_ceil(2)
    }

    /// Converts some rows from an even one, `top`, into `planes`, which are [`frame_bytes`](Self::frame_bytes) long.
    pub fn convert(self, top: usize, pixels: &[Rgba], planes: &mut [u8]) {
        let (width, half) = (self.width, self.width.div_ceil(2));
        let (luma, colors) = planes.split_at_mut(width * self.height);
        let (luma, (blue, red)) = (&mut luma[top * width..], colors.split_at_mut(colors.len() / 2));
        let colors = blue.chunks_exact_mut(half).zip(red.chunks_exact_mut(half)).skip(top / 2);
        for ((rows, luma), (blue, red)) in pixels.chunks(2 * width).zip(luma.chunks_mut(2 * width)).zip(colors) {
            // An odd last row is paired with itself.
            let rows = [&rows[..width], &rows[rows.len() - width..]];
            dispatch!(simd::level(), simd => convert_rows(simd, rows, luma, blue, red));
        }
    }
}

/// Takes a block at a time, which is as many pixels of each row as a vector has bytes.
#[inline(always)]
fn convert_rows<S: Simd>(simd: S, [upper, lower]: [&[Rgba]; 2], luma: &mut [u8], blue: &mut [u8], red: &mut [u8]) {
    let (width, lower_start, block) = (upper.len(), luma.len() - upper.len(), S::u8s::LEN);
    let (dark, gray) = (S::u8s::splat(simd, LUMA.black as u8), S::u8s::splat(simd, BLUE_DIFFERENCE.black as u8));
    for (number, (upper, lower)) in upper.chunks_exact(block).zip(lower.chunks_exact(block)).enumerate() {
        // The bars beside a 4:3 screen are a quarter of the picture.
        let converted =
            if is_black(upper) && is_black(lower) { [dark, dark, gray] } else { convert_block(simd, upper, lower) };
        store::<S>(converted, number * block, block, lower_start, [luma, blue, red]);
    }
    let x = width / block * block;
    if x < width {
        let padded = |row: &[Rgba]| -> [_; simd::MOST_BYTES] { std::array::from_fn(|n| row[(x + n).min(width - 1)]) };
        store::<S>(convert_block(simd, &padded(upper), &padded(lower)), x, width - x, lower_start, [luma, blue, red]);
    }
}

#[inline(always)]
fn is_black(pixels: &[Rgba]) -> bool {
    let lit = |pixel: &Rgba| u32::from_le_bytes(pixel.0) << 8;
    lit(&pixels[0]) == 0 && pixels.iter().fold(0, |any, pixel| any | lit(pixel)) == 0
}

/// Inlined, so that a whole block's copies are single stores.
#[inline(always)]
fn store<S: Simd>(converted: [S::u8s; 3], x: usize, count: usize, lower_start: usize, planes: [&mut [u8]; 3]) {
    let ([upper, lower, colors], [luma, blue, red]) = (converted, planes);
    luma[x..][..count].copy_from_slice(&upper.as_slice()[..count]);
    luma[lower_start + x..][..count].copy_from_slice(&lower.as_slice()[..count]);
    let (x, count) = (x / 2, count.div_ceil(2));
    blue[x..][..count].copy_from_slice(&colors.as_slice()[..count]);
    red[x..][..count].copy_from_slice(&colors.as_slice()[S::u16s::LEN..][..count]);
}

/// The upper row's Y, the lower row's Y, and Cb followed by Cr.
#[inline(always)]
fn convert_block<S: Simd>(simd: S, upper: &[Rgba], lower: &[Rgba]) -> [S::u8s; 3] {
    let (upper_left, upper_right) = (guns(simd, upper), guns(simd, &upper[S::u16s::LEN..]));
    let (lower_left, lower_right) = (guns(simd, lower), guns(simd, &lower[S::u16s::LEN..]));
    let mut mean = upper_left;
    for gun in 0..3 {
        let (even, odd) = (upper_left[gun] + lower_left[gun]).deinterleave(upper_right[gun] + lower_right[gun]);
        mean[gun] = (even + odd + 2) >> 2;
    }
    [
        weigh::<S>(upper_left, LUMA).relaxed_narrow(weigh::<S>(upper_right, LUMA)),
        weigh::<S>(lower_left, LUMA).relaxed_narrow(weigh::<S>(lower_right, LUMA)),
        weigh::<S>(mean, BLUE_DIFFERENCE).relaxed_narrow(weigh::<S>(mean, RED_DIFFERENCE)),
    ]
}

/// The reds, greens and blues of half a block.
#[inline(always)]
fn guns<S: Simd>(simd: S, pixels: &[Rgba]) -> [S::u16s; 3] {
    let pairs = bytemuck::cast_slice(pixels);
    let (first, second): (S::u16s, S::u16s) = (simd::load(simd, pairs, 0), simd::load(simd, pairs, S::u16s::LEN));
    let (red_green, blue_alpha) = first.deinterleave(second);
    [red_green & 255, red_green >> 8, blue_alpha & 255]
}

/// Negative weights wrap around on the way, and the sum comes back into range.
#[inline(always)]
fn weigh<S: Simd>([red, green, blue]: [S::u16s; 3], Weights { guns, black }: Weights) -> S::u16s {
    (red * guns[0] as u16 + green * guns[1] as u16 + blue * guns[2] as u16 + (black * 256 + 128)) >> 8
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::scatter;
    use crate::palette::Rgb;

    /// The standard's own formulas.
    fn bt709([red, green, blue]: [f64; 3]) -> [f64; 3] {
        let luma = (0.2126 * red + 0.7152 * green + 0.0722 * blue) / 255.0;
        let difference = |gun: f64, span: f64| 128.0 + 224.0 * (gun / 255.0 - luma) / span;
        [16.0 + 219.0 * luma, difference(blue, 1.8556), difference(red, 1.5748)]
    }

    fn converted(pixels: &[Rgba], width: usize) -> Vec<u8> {
        let format = Yuv420::new(UVec2::new(width as u32, (pixels.len() / width) as u32));
        let mut planes = vec![0; format.frame_bytes()];
        format.convert(0, pixels, &mut planes);
        planes
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn follows_the_standard_at_every_level(width in 1_usize..200, height in 1_usize..6, seed: u16) {
            let noise = |at: usize| Rgb::hex(scatter(u32::from(seed) << 16 | at as u32)).into();
            let is_in_bar = |at: usize| at % width < usize::from(seed % 128);
            let pixel = |at: usize| if is_in_bar(at) { Rgba::BLACK } else { noise(at) };
            let pixels: Vec<Rgba> = (0..width * height).map(pixel).collect();
            let planes = converted(&pixels, width);
            for level in simd::levels() {
                prop_assert_eq!(&simd::with_level(level, || converted(&pixels, width)), &planes);
            }
            let guns = |x: usize, y: usize| pixels[y.min(height - 1) * width + x.min(width - 1)].rgb().0.map(f64::from);
            let (luma, colors) = planes.split_at(pixels.len());
            for (at, &luma) in luma.iter().enumerate() {
                prop_assert!((f64::from(luma) - bt709(guns(at % width, at / width))[0]).abs() < 1.0);
            }
            for (plane, colors) in colors.chunks(colors.len() / 2).enumerate() {
                for (at, &color) in colors.iter().enumerate() {
                    let (x, y) = (at % width.div_ceil(2) * 2, at / width.div_ceil(2) * 2);
                    let four = [guns(x, y), guns(x + 1, y), guns(x, y + 1), guns(x + 1, y + 1)];
                    let wanted = four.map(|pixel| bt709(pixel)[1 + plane]).iter().sum::<f64>() / 4.0;
                    prop_assert!((f64::from(color) - wanted).abs() < 1.5);
                }
            }
        }
    }

    #[test]
    fn black_and_white_are_exact() {
        assert_eq!(converted(&[Rgba::BLACK], 1), [16, 128, 128]);
        assert_eq!(converted(&[Rgb::hex(0xffffff).into()], 1), [235, 128, 128]);
    }
}
