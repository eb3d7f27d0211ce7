//! YUV4MPEG2: a line of text, then bare frames. Every video tool reads it from a pipe.

use std::io::Write;

use anyhow::Result;
use glam::UVec2;

use super::camera::{Camera, Footage, enlarge};
use super::yuv::Yuv420;
use super::{Export, pipeline};
use crate::palette::Rgba;

const FRAME_MARK: &[u8] = b"FRAME\n";
/// A thread holds a picture and two converted frames.
const WORKER_BYTES_A_PIXEL: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Chroma {
    /// 4:2:0, a color for every two by two pixels.
    Shared,
    /// 4:4:4.
    Full,
}

impl Chroma {
    /// Sharing, unless it would mix the colors of a machine's own pixels.
    pub fn that_suits(footage: Footage) -> Self {
        if matches!(footage, Footage::Native { scale, .. } if scale % 2 != UVec2::ZERO) {
            Self::Full
        } else {
            Self::Shared
        }
    }
}

pub fn write(export: &Export, chroma: Chroma, mut output: impl Write) -> Result<()> {
    let (size, shape, frames) = (export.footage.size(), export.footage.pixel_shape(), export.frames());
    let sampling = if chroma == Chroma::Full { "444" } else { "420jpeg" };
    let picture = format!("W{} H{} F{} Ip A{}:{}", size.x, size.y, export.rate, shape.x, shape.y);
    output.write_all(format!("YUV4MPEG2 {picture} C{sampling} XCOLORRANGE=LIMITED\n").as_bytes())?;

    export.progress.set_length((frames.end - frames.start) as u64);
    let new_worker = || {
        let mut camera = Camera::new(export.show, export.footage);
        move |frame, bytes: &mut Vec<u8>| {
            let planes = match chroma {
                Chroma::Shared => Yuv420::new(size).frame_bytes(),
                Chroma::Full => 3 * export.footage.area(),
            };
            bytes.resize(FRAME_MARK.len() + planes, 0);
            let (mark, planes) = bytes.split_at_mut(FRAME_MARK.len());
            mark.copy_from_slice(FRAME_MARK);
            camera.shoot_in_bands(export.time_of(frame), |top, pixels| encode(top, pixels, size, chroma, planes))
        }
    };
    pipeline::run(frames, export.footage.area() * WORKER_BYTES_A_PIXEL, new_worker, |bytes| {
        export.carry_on()?;
        export.progress.inc(1);
        Ok(output.write_all(bytes)?)
    })?;
    Ok(output.flush()?)
}

/// Converts the rows from `top` on into their places in the planes.
fn encode(top: usize, pixels: &[Rgba], size: UVec2, chroma: Chroma, planes: &mut [u8]) {
    if chroma == Chroma::Shared {
        return Yuv420::new(size).convert(top, pixels, planes);
    }
    // A row's full color is the shared color of that row at twice the size.
    let (width, doubled_format) = (size.x as usize, Yuv420::new(UVec2::new(2 * size.x, 1)));
    let (mut doubled, mut converted) = (vec![Rgba::BLACK; 2 * width], vec![0; doubled_format.frame_bytes()]);
    for (y, row) in (top..).zip(pixels.chunks_exact(width)) {
        enlarge(row, width, UVec2::new(2, 1), &mut doubled);
        doubled_format.convert(0, &doubled, &mut converted);
        let (luma, colors) = converted.split_at(2 * width);
        planes[y * width..].iter_mut().zip(luma.iter().step_by(2)).for_each(|(out, &luma)| *out = luma);
        for (plane, color) in planes.chunks_exact_mut(width * size.y as usize).skip(1).zip(colors.chunks_exact(width)) {
            plane[y * width..][..width].copy_from_slice(color);
        }
    }
}
