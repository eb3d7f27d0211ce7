//! Frames as programs for the real machines. A small loader replays what our machine's memory and registers held, and
//! knows nothing of the effects that wrote them.

mod amiga;
mod atari_st;
mod m6502;
mod pool;
mod vic20;

use std::io::Write;

use anyhow::{Result, bail};

pub use self::amiga::Disk;
pub use self::atari_st::Tos;
use super::Export;
use crate::effect::Trick;
use crate::machine::{Breach, Machine, Model, Rack};
use crate::math::Time;
use crate::show::Show;

/// The frames a second of a PAL machine, which is the rate that a program's [`Export`] must have.
pub const PAL_RATE: u32 = 50;

/// A machine that we can write a program for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A disk that boots.
    Amiga,
    /// A TOS program.
    AtariSt,
    /// A program that starts from BASIC. It holds one frame.
    Vic20,
}

impl Target {
    /// The machine.
    pub const fn model(self) -> Model {
        match self {
            Self::Amiga => Model::Amiga,
            Self::AtariSt => Model::AtariSt,
            Self::Vic20 => Model::Vic20,
        }
    }

    /// Leaves the machine in `rack` as it is at `time`. It may be one of several that a part shows.
    pub fn run(self, show: &Show, time: Time, rack: &mut Rack) -> Result<(), Cause> {
        let (part, wanted) = (show.part_at(time), self.model());
        let (moment, shown) = (show.moment(part, time), part.machine());
        if shown != Some(wanted) && part.screens_at(&moment).all(|(model, _)| model != wanted) {
            return Err(Cause::OtherMachine { part: part.name().into(), shown, wanted });
        }
        part.run(wanted, &moment, Trick::On, rack);
        Ok(rack.check(wanted)?)
    }
}

/// A frame that a program cannot hold.
#[derive(Debug, thiserror::Error)]
#[error("at {time}, {cause}")]
pub struct Misfit {
    /// When it is taken.
    pub time: Time,
    /// How many frames before it did fit.
    pub fitted: i64,
    /// Why not.
    pub cause: Cause,
}

/// Why a program cannot hold a frame.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// The part shows no screen of this machine.
    #[error("`{part}` is on {}, not the {}",
            .shown.map_or("other machines".into(), |model| format!("the {}", model.description().title)),
            .wanted.description().title)]
    OtherMachine {
        /// Its name.
        part: String,
        /// Its machine, unless it has several.
        shown: Option<Model>,
        /// The machine that the program is for.
        wanted: Model,
    },
    /// The machine could not show it.
    #[error("the frame breaks a limit of the machine: {0}")]
    Breach(#[from] Breach),
    /// Its bitmap is not that of the frames before.
    #[error("{} changes the bitmap, and a disk loops only copper lists over one bitmap",
            .layer.map_or("the show".into(), |name| format!("`{name}`")))]
    SecondBitmap {
        /// The effect that has changed it.
        layer: Option<&'static str>,
    },
    /// There is no memory left for it.
    #[error("the frames outgrow the {} kB of memory that there are for them", .room / 1024)]
    Full {
        /// The bytes that there were.
        room: usize,
    },
    /// Our 6502 code has no way to make a store in time.
    #[error("there is no time to prepare the store in line {line}, cycle {cycle}")]
    HurriedStore {
        /// Its beam line.
        line: usize,
        /// Its last cycle.
        cycle: usize,
    },
}

/// Writes the export's frames as a program, and says what it takes to run that.
pub(super) fn write(export: &Export, target: Target, mut output: impl Write) -> Result<String> {
    let (bytes, runs_on) = match target {
        Target::Amiga => {
            let mut disk = Disk::default();
            let first = export.time_of(export.frames().start);
            each_frame(export, target, |rack, time| {
                if !disk.suits(&rack.amiga) {
                    return Err(Cause::SecondBitmap { layer: redrawing_layer(export.show, [time, first]) });
                }
                disk.add(&rack.amiga)
            })?;
            (disk.finish(), "a PAL Amiga 500".into())
        }
        Target::AtariSt => {
            let mut program = Tos::default();
            each_frame(export, target, |rack, _| program.add(&rack.atari_st))?;
            let runs_on = format!("an Atari ST with {} and a color screen", program.memory());
            (program.finish(), runs_on)
        }
        Target::Vic20 => {
            let mut file = Vec::new();
            each_frame(export, target, |rack, _| vic20::program(&rack.vic20).map(|program| file = program))?;
            let runs_on = format!("a PAL VIC-20 with a +{}K memory expansion", vic20::expansion_kilobytes(file.len()));
            (file, runs_on)
        }
    };
    output.write_all(&bytes)?;
    Ok(runs_on)
}

/// Runs the machine for each of the export's frames, and hands it to `take`.
fn each_frame(export: &Export, target: Target, mut take: impl FnMut(&Rack, Time) -> Result<(), Cause>) -> Result<()> {
    let (mut rack, frames) = (Rack::default(), export.frames());
    export.progress.set_length((frames.end - frames.start) as u64);
    for (fitted, frame) in (0..).zip(frames) {
        export.carry_on()?;
        let time = export.time_of(frame);
        if let Err(cause) = target.run(export.show, time, &mut rack).and_then(|()| take(&rack, time)) {
            bail!(Misfit { time, fitted, cause });
        }
        export.progress.inc(1);
    }
    Ok(())
}

/// The lowest layer that leaves a bitmap at one of these times which it does not leave at the other.
fn redrawing_layer(show: &Show, times: [Time; 2]) -> Option<&'static str> {
    let mut rack = Rack::default();
    let [one, other] = times.map(|time| {
        let part = show.part_at(time);
        let (moment, mut drawn) = (show.moment(part, time), Vec::new());
        rack.amiga.reset();
        for layer in part.layers_at(Model::Amiga, &moment) {
            let before = rack.amiga.chip_memory().to_vec();
            layer.draw(&moment, Trick::On, &mut rack);
            if rack.amiga.chip_memory() != before {
                drawn.push((layer.name(), rack.amiga.chip_memory().to_vec()));
            }
        }
        drawn
    });
    one.iter().chain(&other).find(|drawn| one.contains(drawn) != other.contains(drawn)).map(|&(name, _)| name)
}

/// 16-bit numbers as a 68000 reads them.
fn words(words: impl IntoIterator<Item = u16>) -> impl Iterator<Item = u8> {
    words.into_iter().flat_map(u16::to_be_bytes)
}

/// The same for 32 bits.
fn longs(longs: impl IntoIterator<Item = usize>) -> impl Iterator<Item = u8> {
    longs.into_iter().flat_map(|long| (long as u32).to_be_bytes())
}
