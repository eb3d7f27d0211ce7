//! The plain ways to do the same work. The other benches are stated as ratios to these, which carry over from one
//! processor to the next better than microseconds do.

use std::hint::black_box;

use criterion::Criterion;
use rasterline::math::scatter;

use crate::FULL_HD;

include!("listings/sphere.rs");
include!("listings/tunnel.rs");

/// Times `draw(frame, screen)` for one frame number after another.
fn time<Pixel: Copy + Default>(c: &mut Criterion, name: &str, pixels: usize, draw: impl Fn(i32, &mut [Pixel])) {
    let (mut screen, mut frames) = (vec![Pixel::default(); pixels], (0..1000).cycle());
    c.bench_function(&format!("baseline/{name}"), |b| b.iter(|| draw(frames.next().unwrap(), black_box(&mut screen))));
}

/// Times a formula that is called for each pixel of a screen.
fn each_pixel(c: &mut Criterion, name: &str, [width, height]: [usize; 2], color: impl Fn(f64, f64, i32) -> i32) {
    time(c, name, width * height, |frame, screen: &mut [u8]| {
        for (y, row) in (0..).zip(screen.chunks_exact_mut(width)) {
            (0..).zip(row).for_each(|(x, pixel)| *pixel = color(f64::from(x), f64::from(y), frame) as u8);
        }
    });
}

/// Four bitplanes of 640 x 256 to RGBA: a table spreads each byte over eight pixels, and each pixel looks up its color.
fn scanout(c: &mut Criterion) {
    const PIXELS: usize = 640 * 256;
    let bytes: Vec<[u8; 4]> = (0..PIXELS as u32 / 8).map(|place| scatter(place).to_le_bytes()).collect();
    let spread: [u64; 256] =
        std::array::from_fn(|byte| u64::from_be_bytes(std::array::from_fn(|bit| byte as u8 >> bit & 1)));
    time(c, "scanout", PIXELS, |frame, screen: &mut [u32]| {
        let palette: [u32; 16] = std::array::from_fn(|register| scatter(frame as u32 + register as u32));
        for (pixels, planes) in screen.as_chunks_mut().0.iter_mut().zip(&bytes) {
            let eight = planes.iter().rev().fold(0, |eight, &byte| eight << 1 | spread[usize::from(byte)]);
            *pixels = eight.to_le_bytes().map(|index| palette[usize::from(index % 16)]);
        }
    });
}

pub fn all(c: &mut Criterion) {
    time(c, "fill", 4 * FULL_HD.element_product() as usize, |frame, bytes| bytes.fill(frame as u8));
    scanout(c);
    for listing in [include_str!("listings/sphere.rs"), include_str!("listings/tunnel.rs")] {
        assert!(include_str!("../../docs/tricks.md").contains(listing), "docs/tricks.md no longer has\n{listing}");
    }
    each_pixel(c, "tunnel", [240, 136], |x, y, frame| tunnel(x, y, f64::from(frame) / 30.0, f64::from(frame) / 30.0));
    each_pixel(c, "sphere", [320, 200], |x, y, frame| sphere(x, y, frame % 4));
}
