use std::io::{BufWriter, Seek, Write};
use std::ops::Range;

use anyhow::Result;

use super::{Export, FrameRate};
use crate::math::Time;

const SAMPLE_RATE: u32 = 48_000;
const BLOCK: usize = 4800;

/// The soundtrack as 16-bit stereo.
pub fn write(export: &Export, range: Range<Time>, output: impl Write + Seek) -> Result<()> {
    let rate = FrameRate::whole(SAMPLE_RATE);
    let first = rate.first_frame_from(range.start);
    let length = (rate.first_frame_from(range.end) - first) as usize;
    let mut stream = export.show.soundtrack().stream(SAMPLE_RATE);
    stream.seek(rate.time_of(first));

    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 2, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format };
    let mut writer = hound::WavWriter::new(BufWriter::with_capacity(1 << 18, output), spec)?;
    let mut block = vec![[0.0; 2]; BLOCK];
    export.progress.set_length(length as u64);
    for done in (0..length).step_by(BLOCK) {
        export.carry_on()?;
        let block = &mut block[..BLOCK.min(length - done)];
        stream.fill(block);
        let mut samples = writer.get_i16_writer(2 * block.len() as u32);
        block.as_flattened().iter().for_each(|sample| samples.write_sample((sample * 32768.0).round() as i16));
        samples.flush()?;
        export.progress.inc(block.len() as u64);
    }
    Ok(writer.finalize()?)
}
