//! A GIF within a budget. Its size depends wholly on what moves, so each choice is sampled before one is written.

use std::io::{self, Seek};

use anyhow::Result;

use super::painter::FramePainter;
use super::{GROUP, WORKER_BYTES_A_PIXEL};
use crate::export::budget::Rung;
use crate::export::camera::Camera;
use crate::export::{Budget, Draft, Export, FrameRate, pipeline};

/// Each step saves a fifth to a third. Jerky motion is worse than a small picture, so the rate gives way late.
const LADDER: [Rung; 10] = [
    (560, FrameRate::whole(25)),
    (480, FrameRate::whole(25)),
    (480, FrameRate::whole(20)),
    (400, FrameRate::whole(20)),
    (320, FrameRate::whole(20)),
    (320, FrameRate::ratio(50, 3)),
    (320, FrameRate::ratio(25, 2)),
    (240, FrameRate::ratio(25, 2)),
    (192, FrameRate::ratio(25, 2)),
    (160, FrameRate::whole(10)),
];
/// A sample is a whole frame and the next one. There is one for so many frames, up to a limit that keeps it quick.
const FRAMES_A_SAMPLE: i64 = 40;
const MOST_SAMPLES: i64 = 12;
/// The share by which an estimate is apt to be off.
const MARGIN: f64 = 0.08;
/// A frame's header and palette.
const FRAME_OVERHEAD: usize = 200;

/// Writes the best choice that fits, and returns it.
pub fn write_within<'a>(export: &Export<'a>, budget: Budget, draft: &mut Draft) -> Result<Export<'a>> {
    let (choices, most) = (budget.choices(export, &LADDER), budget.most.0 as f64);
    let least = choices.last().unwrap_or(export);
    let least_estimate = estimate(least)?;
    if least_estimate > most * (1.0 + 2.0 * MARGIN) {
        return budget.refuse(least, least_estimate);
    }
    // A try that turns out too large tells how far off the estimates are.
    let (mut correction, mut size) = (1.0, 0.0);
    for choice in &choices {
        let estimate = estimate(choice)?;
        if estimate * correction > most * (1.0 - MARGIN) && !std::ptr::eq(choice, least) {
            continue;
        }
        let mut file = tempfile::tempfile()?;
        choice.progress.reset();
        super::write(choice, &mut file)?;
        size = file.stream_position()? as f64;
        if size <= most {
            file.rewind()?;
            io::copy(&mut file, draft)?;
            return Ok(choice.clone());
        }
        correction = size / estimate;
    }
    budget.refuse(least, size)
}

/// About how many bytes an export takes.
fn estimate(export: &Export) -> Result<f64> {
    let frames = export.frames();
    let count = frames.end - frames.start;
    let samples = (count / FRAMES_A_SAMPLE).clamp(1, MOST_SAMPLES);
    let new_worker = || {
        let mut camera = Camera::new(export.show, export.footage);
        move |sample: i64, sizes: &mut [usize; 2]| {
            let first = frames.start + count * (2 * sample + 1) / (2 * samples);
            let mut painter = FramePainter::new(export.footage);
            for (frame, size) in (first..).zip(sizes) {
                let pixels = camera.shoot(export.time_of(frame.min(frames.end - 1)))?;
                *size = FRAME_OVERHEAD + painter.paint(pixels).buffer.len();
            }
            export.carry_on()
        }
    };
    let (wholes, mut bytes) = ((count + GROUP - 1) / GROUP, 0);
    pipeline::run(0..samples, export.footage.area() * WORKER_BYTES_A_PIXEL, new_worker, |&[whole, next]| {
        bytes += whole as i64 * wholes + next as i64 * (count - wholes);
        Ok(())
    })?;
    Ok((bytes / samples) as f64)
}
