//! WAV. Its length is known beforehand, so it is written straight through, as a pipe needs it.

use std::io::{BufWriter, Write};
use std::ops::Range;

use anyhow::Result;

use super::{Export, FrameRate};
use crate::math::Time;

const SAMPLE_RATE: u32 = 48_000;
const CHANNELS: u16 = 2;
const BITS: u16 = 16;
/// The bytes of one sample of each channel.
const FRAME_BYTES: u16 = CHANNELS * BITS / 8;
const BLOCK_FRAMES: usize = 4800;
/// A loop fades in and out over this many samples, which is too quick to hear, and leaves no click at its seam.
const SEAM_FRAMES: usize = 192;

/// The soundtrack as 16-bit stereo.
pub fn write(export: &Export, range: Range<Time>, output: impl Write) -> Result<()> {
    let rate = FrameRate::whole(SAMPLE_RATE);
    let first = rate.first_frame_from(range.start);
    let length = (rate.first_frame_from(range.end) - first) as usize;
    let mut stream = export.show.soundtrack().stream(SAMPLE_RATE);
    stream.seek(rate.time_of(first));

    let mut output = BufWriter::with_capacity(1 << 18, output);
    output.write_all(&header(u32::try_from(length * usize::from(FRAME_BYTES))?))?;
    let mut block = vec![[0.0; 2]; BLOCK_FRAMES];
    export.progress.set_length(length as u64);
    for done in (0..length).step_by(BLOCK_FRAMES) {
        export.carry_on()?;
        let block = &mut block[..BLOCK_FRAMES.min(length - done)];
        stream.fill(block);
        for (place, frame) in (done..).zip(&*block) {
            let from_seam = if export.show.is_loop() { place.min(length - 1 - place) } else { SEAM_FRAMES };
            let full_scale = 32768.0 * from_seam.min(SEAM_FRAMES) as f32 / SEAM_FRAMES as f32;
            for sample in frame {
                output.write_all(&((sample * full_scale).round() as i16).to_le_bytes())?;
            }
        }
        export.progress.inc(block.len() as u64);
    }
    Ok(output.flush()?)
}

/// All that comes before the samples.
fn header(sample_bytes: u32) -> Vec<u8> {
    const PCM: u16 = 1;
    let format: [&[u8]; 6] = [
        &PCM.to_le_bytes(),
        &CHANNELS.to_le_bytes(),
        &SAMPLE_RATE.to_le_bytes(),
        &(SAMPLE_RATE * u32::from(FRAME_BYTES)).to_le_bytes(),
        &FRAME_BYTES.to_le_bytes(),
        &BITS.to_le_bytes(),
    ];
    let format = format.concat();
    let chunk = |id: &[u8; 4], length: u32| [*id, length.to_le_bytes()].concat();
    let wave = [b"WAVE".into(), chunk(b"fmt ", format.len() as u32), format, chunk(b"data", sample_bytes)].concat();
    [chunk(b"RIFF", wave.len() as u32 + sample_bytes), wave].concat()
}
