//! GIF, painted in groups of frames on all cores.

mod fit;
mod lossy_lzw;
mod painter;

use std::io::{BufWriter, Write};

use anyhow::Result;

pub use self::fit::write_within;
use self::painter::FramePainter;
use super::camera::Camera;
use super::{Export, FrameRate, pipeline};
use crate::math::Time;

/// Delays are hundredths of a second, and browsers stretch one below two to ten.
pub const FASTEST: FrameRate = FrameRate::whole(50);

/// A frame builds on the last, so a thread takes this many in a row, and paints the first one whole.
const GROUP: i64 = 25;
/// A thread holds a picture, what a viewer has on screen, the painter's notes on each dot, and its compressed frames.
const WORKER_BYTES_A_PIXEL: usize = 40;

pub fn write(export: &Export, output: impl Write) -> Result<()> {
    let (size, frames) = (export.footage.size(), export.frames());
    let mut encoder = gif::Encoder::new(BufWriter::new(output), size.x.try_into()?, size.y.try_into()?, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let count = frames.end - frames.start;
    export.progress.set_length(count as u64);
    // Rounding each frame's end and not its length keeps the speed true at any rate.
    let hundredths = |frame: i64| (export.rate.time_of(frame) + Time::from_millis(5)).frame(100);
    let new_worker = || {
        let mut camera = Camera::new(export.show, export.footage);
        move |group: i64, painted: &mut Vec<gif::Frame<'static>>| {
            painted.clear();
            let mut painter = FramePainter::new(export.footage);
            for frame in group * GROUP..count.min((group + 1) * GROUP) {
                export.carry_on()?;
                let patch = painter.paint(camera.shoot(export.time_of(frames.start + frame))?);
                painted.push(gif::Frame { delay: (hundredths(frame + 1) - hundredths(frame)) as u16, ..patch });
                export.progress.inc(1);
            }
            Ok(())
        }
    };
    pipeline::run(
        0..(count + GROUP - 1) / GROUP,
        export.footage.area() * WORKER_BYTES_A_PIXEL,
        new_worker,
        |painted| Ok(painted.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?),
    )?;
    Ok(encoder.into_inner()?.flush()?)
}
