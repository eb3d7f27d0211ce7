//! Loading each tracker's modules at the pitch and level that they have there, where xmrs has others. The rules are the
//! ones that OpenMPT follows. Scream Tracker has a [file of its own](super::s3m).

use anyhow::{Context, Result, ensure};
use xmrs::prelude::{Finetune, Instrument, InstrumentType, Module, Sample, Volume};
use xmrs::tracker::import::it::it_module::ItModule;
use xmrs::tracker::import::raw::RawModule;
use xmrs::tracker::import::xm::xmmodule::XmModule;

use super::{CONVERT, unroll};

/// Tunings count in these parts of a semitone.
const SEMITONE: i32 = 256;
/// xmrs tunes a MOD's lowest C to period 6,779, for concert pitch, where ProTracker has 6,848.
const MOD_SHARPNESS: i32 = 45;
/// The rate at which xmrs plays an IT's middle C on a sample that is not tuned.
const IT_RATE: f64 = 16_744.0;

const TOO_MANY_ROWS: &str = "its loops repeat more than 32,768 rows";

/// What is said of a module of some `kind` that does not load.
pub fn unreadable(kind: &str) -> String {
    format!("it is cut short, or a kind of {kind} that rasterline cannot read; if it plays elsewhere, {CONVERT}")
}

pub fn protracker(bytes: &mut [u8]) -> Result<Module> {
    unroll::limit_mod(bytes);
    let mut module = Module::load_mod(bytes).ok().with_context(|| unreadable("MOD"))?;
    for (_, sample) in module.instrument.iter_mut().flat_map(samples) {
        let tuning = i32::from(sample.relative_pitch) * SEMITONE + i32::from(sample.finetune.into_q15().raw() >> 7);
        tune(sample, tuning - MOD_SHARPNESS);
    }
    // More channels share the same range.
    module.mix_volume = Volume::from_ratio(2, module.channel_defaults.len().clamp(2, 8) as i32);
    Ok(module)
}

/// FastTracker and its clones play a centered voice 3 dB louder than other trackers do, and xmrs splits the difference.
pub fn fasttracker(bytes: &mut [u8]) -> Result<Module> {
    const TRACKER_NAME: usize = 38;
    const USUAL_VOLUME: i32 = 48;
    let file =
        drop_missing_patterns(bytes).and_then(|()| XmModule::load(bytes).ok()).with_context(|| unreadable("XM"))?;
    ensure!(unroll::is_within_limit(&file, unroll::E6X), TOO_MANY_ROWS);
    let module = file.to_module();
    let is_from = |tracker: &str| bytes.get(TRACKER_NAME..).is_some_and(|name| name.starts_with(tracker.as_bytes()));
    let mix_volume = if is_from("FastTracker v2") || is_from("MilkyTracker") {
        Volume::from_ratio(68, 128)
    } else if is_from("FastTracker v 2") {
        // That space gives ModPlug away.
        as_in_modplug(USUAL_VOLUME, &module)
    } else {
        Volume::from_ratio(USUAL_VOLUME, 128)
    };
    Ok(Module { mix_volume, ..module })
}

/// Some trackers end an XM's order list with a pattern that is not there, which would play as silence.
fn drop_missing_patterns(xm: &mut [u8]) -> Option<()> {
    const ORDER_COUNT: usize = 64;
    const PATTERN_COUNT: usize = 70;
    const ORDERS: usize = 80;
    let (orders, patterns) = (xm.get(ORDERS..)?.get(..word(xm, ORDER_COUNT)?)?, word(xm, PATTERN_COUNT)?);
    let count =
        orders.iter().rposition(|&pattern| usize::from(pattern) < patterns).map_or(orders.len(), |last| last + 1);
    xm[ORDER_COUNT..][..2].copy_from_slice(&(count as u16).to_le_bytes());
    Some(())
}

/// The 16-bit number at a place in a file from a PC.
pub fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

pub fn impulse_tracker(bytes: &[u8]) -> Result<Module> {
    const FLAGS: usize = 0x2c;
    const HAS_INSTRUMENTS: u8 = 4;
    const MIX_VOLUME: usize = 0x31;
    /// Impulse Tracker notes here for how long it has run.
    const STOPWATCH: std::ops::Range<usize> = 0x3c..0x40;
    /// The versions of Impulse Tracker that ModPlug says that it is, and is compatible with.
    const MODPLUG: [(u16, u16); 2] = [(0x217, 0x200), (0x214, 0x202)];

    let file = ItModule::load(bytes).ok().with_context(|| unreadable("IT"))?;
    ensure!(unroll::is_within_limit(&file, unroll::SBX), TOO_MANY_ROWS);
    let (mut module, has_instruments) = (file.to_module(), bytes[FLAGS] & HAS_INSTRUMENTS != 0);
    tune_by_rates(&mut module, &file, IT_RATE, |instrument, slot| if has_instruments { slot } else { instrument });
    let tracker = file.raw_tracker();
    if MODPLUG.contains(&tracker.version.zip(tracker.compatible_with).unwrap_or_default()) && bytes[STOPWATCH] == [0; 4]
    {
        module.mix_volume = as_in_modplug(bytes[MIX_VOLUME].min(128).into(), &module);
    }
    Ok(module)
}

/// Tunes each sample anew by its rate in the `file`, since xmrs is off by up to half a semitone. It plays middle C at the
/// `untuned` rate. `sample_of` gives the file's number for a sample from its instrument and its slot in that.
pub fn tune_by_rates(
    module: &mut Module,
    file: &impl RawModule,
    untuned: f64,
    sample_of: impl Fn(usize, usize) -> usize,
) {
    for (number, instrument) in module.instrument.iter_mut().enumerate() {
        for (slot, sample) in samples(instrument) {
            let rate = file.raw_sample(sample_of(number, slot)).and_then(|raw| raw.sample_rate);
            if let Some(rate) = rate.filter(|&rate| rate > 0) {
                tune(sample, ((f64::from(rate) / untuned).log2() * f64::from(12 * SEMITONE)).round() as i32);
            }
        }
    }
}

/// ModPlug is quieter than other trackers at the same `volume`, of 128, and more so with each pair of channels.
fn as_in_modplug(volume: i32, module: &Module) -> Volume {
    const DIVISORS: [i32; 16] = [96, 96, 96, 112, 128, 136, 144, 152, 160, 164, 168, 172, 176, 180, 184, 188];
    Volume::from_ratio(volume, 2 * DIVISORS[(module.get_num_channels() / 2).min(DIVISORS.len() - 1)])
}

/// An instrument's samples, each with its place among them.
fn samples(instrument: &mut Instrument) -> impl Iterator<Item = (usize, &mut Sample)> {
    let slots = match &mut instrument.instr_type {
        InstrumentType::Default(instrument) => &mut instrument.sample[..],
        _ => &mut [],
    };
    slots.iter_mut().enumerate().filter_map(|(slot, sample)| Some((slot, sample.as_mut()?)))
}

fn tune(sample: &mut Sample, tuning: i32) {
    sample.relative_pitch = (tuning / SEMITONE).clamp(i8::MIN.into(), i8::MAX.into()) as i8;
    sample.finetune = Finetune::from_ratio(tuning % SEMITONE, SEMITONE);
}
