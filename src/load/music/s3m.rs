//! Scream Tracker's modules, with the level and the panning that depend on the sound card that they were made for.
//! xmrs leaves those out. The rules are the ones that OpenMPT follows.

use xmrs::prelude::{Module, Panning, Volume};
use xmrs::tracker::import::s3m::s3m_module::S3mModule;

use super::trackers::{tune_by_rates, word};

/// Places in the header.
const ORDER_COUNT: usize = 0x20;
const SAMPLE_COUNT: usize = 0x22;
const PATTERN_COUNT: usize = 0x24;
const TRACKER: usize = 0x28;
const GLOBAL_VOLUME: usize = 0x30;
const MASTER_VOLUME: usize = 0x33;
const PAN_TABLE_MARK: usize = 0x35;
const ORDERS: usize = 0x60;
/// The place in a sample's header of its address on the sound card. A Sound Blaster has none, and leaves 0 or 1 there.
const CARD_ADDRESS: usize = 0x28;

const SCREAM_TRACKER_3: std::ops::Range<usize> = 0x1300..0x1400;
/// Before this version, a global volume of 0 meant full.
const VERSION_3_20: usize = 0x1320;
const FULL_GLOBAL_VOLUME: u8 = 64;
const STEREO: u8 = 0x80;
const HAS_PAN_TABLE: u8 = 252;
const HAS_PAN: u8 = 0x20;
/// Master volumes, of 128.
const USUAL_VOLUME: i32 = 48;
const LEAST_VOLUME: i32 = 16;
/// The rate at which xmrs plays middle C on a sample that is not tuned.
const UNTUNED_RATE: f64 = 8372.0;

pub fn load(bytes: &mut [u8]) -> Option<Module> {
    if word(bytes, TRACKER)? < VERSION_3_20 && *bytes.get(GLOBAL_VOLUME)? == 0 {
        bytes[GLOBAL_VOLUME] = FULL_GLOBAL_VOLUME;
    }
    let file = S3mModule::load(bytes).ok()?;
    let mut module = file.to_module();
    tune_by_rates(&mut module, &file, UNTUNED_RATE, |instrument, _| instrument);
    let is_stereo = bytes.get(MASTER_VOLUME)? & STEREO != 0;
    let samples_at = ORDERS + word(bytes, ORDER_COUNT)?;
    let patterns_at = samples_at + 2 * word(bytes, SAMPLE_COUNT)?;
    let pans_at = patterns_at + 2 * word(bytes, PATTERN_COUNT)?;

    let card_address = |pointer_at| word(bytes, 16 * word(bytes, pointer_at)? + CARD_ADDRESS);
    let is_for_ultrasound = SCREAM_TRACKER_3.contains(&word(bytes, TRACKER)?)
        && (samples_at..patterns_at).step_by(2).any(|pointer_at| card_address(pointer_at) > Some(1));
    let written = Some(i32::from(bytes[MASTER_VOLUME] & !STEREO)).filter(|&volume| volume != 0);
    let volume = written.unwrap_or(USUAL_VOLUME).max(LEAST_VOLUME);
    let volume = match (is_for_ultrasound, is_stereo) {
        // That card mixes by itself, and ignores the master volume.
        (true, _) => USUAL_VOLUME,
        (false, true) => volume,
        // Scream Tracker turns stereo up by 11/8.
        (false, false) => (volume * 8 + 11 / 2) / 11,
    };
    module.mix_volume = Volume::from_ratio(volume, 128);

    let pans = bytes.get(pans_at..).filter(|_| bytes.get(PAN_TABLE_MARK) == Some(&HAS_PAN_TABLE)).unwrap_or_default();
    for (number, channel) in module.channel_defaults.iter_mut().enumerate() {
        let listed = pans.get(number).filter(|&pan| pan & HAS_PAN != 0);
        let usual = channel.panning.filter(|_| is_stereo);
        // A pan runs from 0 to 15.
        channel.panning = listed.map(|pan| Panning::from_byte_255(pan % 16 * 17)).or(usual);
    }
    Some(module)
}
