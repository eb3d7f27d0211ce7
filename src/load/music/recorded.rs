//! Recorded music, in every format that Symphonia has. A file may hold several streams end to end.

use std::io::ErrorKind;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow, bail, ensure};
use symphonia::core::audio::GenericAudioBufferRef;
use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::default::{get_codecs, get_probe};

use super::{CONVERT, ensure_fits, frames_wanted};
use crate::math::Time;
use crate::sound::Recording;

const RATES: RangeInclusive<u32> = 1000..=384_000;
const NO_MUSIC: &str = "it is not WAV, AIFF, FLAC, Ogg, MP3, M4A, MOD, XM, S3M or IT";

/// `is_known` says that the file begins as a recording does.
pub fn decode(file: Box<dyn MediaSource>, is_known: bool, length: Time) -> Result<Recording> {
    let source = MediaSourceStream::new(file, Default::default());
    let mut reader = probe(source).map_err(|error| if is_known { explain(error) } else { anyhow!(NO_MUSIC) })?;
    let mut sound = Sound { streams: Vec::new(), left: length, samples: Vec::new() };
    loop {
        reader = match sound.add_stream(&mut *reader)? {
            End::OfFile => break,
            End::OfLink => reader,
            End::OfMp3 => match probe(reader.into_inner()) {
                Ok(next) => next,
                Err(_) => break,
            },
        };
    }
    Recording::joined(sound.streams).with_context(|| match is_known {
        true => format!("it is cut short, or its header gives its length as zero; if it plays elsewhere, {CONVERT}"),
        false => NO_MUSIC.into(),
    })
}

fn probe(source: MediaSourceStream<'static>) -> Result<Box<dyn FormatReader>, Error> {
    get_probe().probe(&Hint::new(), source, Default::default(), Default::default())
}

fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => anyhow!("it is cut short"),
        Error::IoError(error) => error.into(),
        Error::DecodeError(cause) => anyhow!("its header is faulty ({cause}); if it plays elsewhere, {CONVERT}"),
        error => anyhow!("it is cut short, or of a rare kind ({error}); if it plays elsewhere, {CONVERT}"),
    }
}

/// Where a stream stopped.
enum End {
    /// There is no more, or no more is needed.
    OfFile,
    /// The reader has gone on to the next link of an Ogg chain.
    OfLink,
    /// Another MP3 may have been joined on, with its own tags and rate.
    OfMp3,
}

/// What has been decoded so far.
struct Sound {
    streams: Vec<(NonZeroU32, Vec<[i16; 2]>)>,
    /// How much was still wanted when the last stream began.
    left: Time,
    samples: Vec<f32>,
}

impl Sound {
    fn add_stream(&mut self, reader: &mut dyn FormatReader) -> Result<End> {
        let is_mp3 = [FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3].contains(&reader.format_info().format);
        let track = reader.default_track(TrackType::Audio).context("it has no sound track")?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).context("it has no sound track")?;
        ensure!(codec.codec != CODEC_ID_OPUS, "it is Opus, which rasterline cannot decode; {CONVERT}");
        // Only an encoder's own tag gives an MP3's true end. Without one, the reader guesses from the bit rate.
        let (id, padding) = (track.id, track.padding.filter(|_| is_mp3));
        let options = AudioDecoderOptions::default().gapless(!is_mp3 || padding.is_some());
        let mut decoder = get_codecs().make_audio_decoder(codec, &options).map_err(explain)?;
        loop {
            let packet = match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != id => continue,
                Ok(Some(packet)) => packet,
                Err(Error::ResetRequired) => return Ok(End::OfLink),
                Err(Error::IoError(error)) if error.kind() != ErrorKind::UnexpectedEof => bail!(error),
                Err(error) if self.streams.is_empty() => return Err(explain(error)),
                // A download that broke off plays as far as it goes.
                Ok(None) | Err(_) => return Ok(End::OfFile),
            };
            match decoder.decode(&packet) {
                Ok(decoded) if self.add(&decoded)? => return Ok(End::OfFile),
                Ok(_) => {}
                Err(_) if is_mp3 => return Ok(End::OfMp3),
                Err(Error::DecodeError(_) | Error::IoError(_)) => {}
                Err(error) => return Err(explain(error)),
            }
            if padding.is_some_and(|padding| packet.trim_end.get() >= padding.max(1).into()) {
                return Ok(End::OfMp3);
            }
        }
    }

    /// Returns whether there is enough now.
    fn add(&mut self, decoded: &GenericAudioBufferRef) -> Result<bool> {
        let rate = decoded.spec().rate();
        let rate = NonZeroU32::new(rate)
            .filter(|rate| RATES.contains(&rate.get()))
            .with_context(|| format!("its sample rate of {rate} Hz is not from 1 to 384 kHz"))?;
        if self.streams.last().is_none_or(|(last_rate, _)| *last_rate != rate) {
            if let Some((rate, frames)) = self.streams.last() {
                self.left = self.left - Time::of_frame(frames.len() as i64, rate.get()).min(self.left);
            }
            self.streams.push((rate, Vec::new()));
        }
        let shares = downmix(decoded.num_planes());
        decoded.copy_to_vec_interleaved(&mut self.samples);
        let stereo = self.samples.chunks_exact(shares.len()).map(|samples| {
            let mixed = |side: usize| samples.iter().zip(&shares).map(|(sample, share)| sample * share[side]).sum();
            [0, 1].map(mixed).map(Recording::quantize)
        });
        let wanted = frames_wanted(rate, self.left);
        let (_, frames) = self.streams.last_mut().expect("there is a stream of this rate by now");
        frames.extend(stereo.take(wanted - frames.len()));
        let is_enough = frames.len() == wanted;
        // All streams will be brought to the rate of the first.
        let first_rate = self.streams[0].0;
        let converted = |(rate, frames): &(NonZeroU32, Vec<_>)| {
            frames.len() as u64 * u64::from(first_rate.get()) / u64::from(rate.get())
        };
        ensure_fits(self.streams.iter().map(converted).sum::<u64>() as usize, first_rate)?;
        Ok(is_enough)
    }
}

/// Each channel's share of left and right, for channels in WAV's order.
fn downmix(channels: usize) -> Vec<[f32; 2]> {
    let shares = (0..channels).map(|channel| match (channels, channel) {
        (1, _) => [1.0, 1.0],
        (3 | 5.., 2) => [0.7, 0.7],
        (6.., 3) => [0.0, 0.0],
        (5, 3..) => [[0.0, 1.0], [1.0, 0.0]][channel % 2],
        _ => [[1.0, 0.0], [0.0, 1.0]][channel % 2],
    });
    let total: f32 = shares.clone().map(|[left, _]| left).sum();
    shares.map(|share| share.map(|gain| gain / total)).collect()
}
