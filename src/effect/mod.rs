//! The effects, one a file. Each writes its machine's memory and registers, and keeps nothing between frames.
//!
//! Most re-create an original, which the head of the file names and `docs/tricks.md` introduces. What a show adds to
//! that original is off until a setting turns it on.
#![deny(clippy::float_arithmetic)]

pub mod ball;
pub(crate) mod boards;
pub(crate) mod bob;
pub(crate) mod boing;
pub(crate) mod bounce;
pub(crate) mod chessboard;
pub(crate) mod color_cycle;
mod crossfade;
pub(crate) mod dots;
pub(crate) mod dycp;
pub(crate) mod hills;
pub(crate) mod logo;
pub(crate) mod marquee;
pub(crate) mod picture;
pub(crate) mod picture_st;
pub(crate) mod plasma;
mod ribbon;
pub(crate) mod scroller;
pub(crate) mod shallows;
pub(crate) mod sky;
pub(crate) mod sphere;
pub(crate) mod splits;
pub(crate) mod starfield;
mod teaching;
pub(crate) mod tube;
pub(crate) mod tunnel;
pub(crate) mod tunnel_pico8;
mod vic_ball;
pub(crate) mod world;

pub use self::teaching::{Dial, Exhibit, Extent, Formula, Line, Step};
use crate::machine::Machine;
use crate::math::{Fixed, Time};
pub use crate::settings::{Knob, Settings};

/// Fixed tables, and a way to draw any frame from them.
pub trait Effect: Send + Sync + 'static {
    /// The machine that it runs on.
    type Machine: Machine;
    /// What a show can turn. Declare them with [`settings!`](crate::settings).
    type Settings: Settings;

    /// What the X-ray says about it.
    const LESSON: Lesson;

    /// Whether it only draws shapes on the Amiga's color 0, so that another machine can show through around them.
    const IS_OVERLAY: bool = false;

    /// The settings at `time` when the effect is left alone, which follow its original.
    fn settings_at(&self, time: Time) -> Self::Settings;

    /// For a scroller, the value of its `travel` setting at which all of its text has passed.
    fn text_run(&self) -> Option<Fixed> {
        None
    }

    /// For an effect in which one setting drives several motions at rates of their own: a copy in which they all come
    /// around in `lap`, a whole number of seconds. `--loop` fits all other motion without help.
    fn repeating(&self, _lap: Time) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }

    /// What the X-ray should know of a frame, and cannot read from the machine.
    fn insight(&self, _settings: &Self::Settings, _trick: Trick) -> Insight {
        Insight::default()
    }

    /// Draws one frame, over whatever earlier layers have drawn.
    fn draw(&self, settings: &Self::Settings, trick: Trick, machine: &mut Self::Machine);

    /// The settings that a drag across and down the picture steers, with their values at its edges.
    const STEERING: Option<[Dial; 2]> = None;

    /// A time at which the effect, left alone, shows all of its trick. Its X-ray opens there.
    const TELLING_TIME: Time = Time::ZERO;

    /// Its trick in three to five steps, or none.
    fn steps(&self) -> &'static [Step] {
        &[]
    }

    /// The settings that one of the [`steps`](Self::steps) is shown with. The viewer can turn them, but a show's keys
    /// do not, so that a step teaches the same in any show.
    fn step_settings(&self, _step: usize, time: Time) -> Self::Settings {
        self.settings_at(time)
    }

    /// Draws what the steps have built up to that one, on a machine that holds nothing else.
    fn draw_step(&self, _step: usize, settings: &Self::Settings, machine: &mut Self::Machine) {
        self.draw(settings, Trick::On, machine);
    }

    /// Writes out how the pixel at `[column, row]` of the machine's frame comes about, without allocating, and returns
    /// its color index. There is none if the effect has nothing to say about that pixel.
    fn explain(
        &self,
        _settings: &Self::Settings,
        _extent: Extent,
        _pixel: [usize; 2],
        _formula: &mut Formula,
    ) -> Option<u8> {
        None
    }
}

/// The X-ray's switch, which shows what is left of an effect without its trick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trick {
    /// The effect as it is meant.
    #[default]
    On,
    /// What the machine really holds.
    Off,
}

/// What an effect tells the X-ray about one frame. A machine holds only bytes, and does not know what they are for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Insight {
    /// The color indices that are kept for a top layer: bit n for index n.
    pub top_layer: u16,
    /// What is being copied to the screen from pictures in memory.
    pub excerpt: Option<Excerpt>,
}

/// A place in the banks of pictures that a machine holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// The bank's number.
    pub bank: usize,
    /// The picture's number in it.
    pub frame: usize,
    /// The first of its rows that is copied.
    pub top: usize,
}

/// An effect's few sentences for the X-ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lesson {
    /// A heading of two or three words.
    pub title: &'static str,
    /// The trick, in three or four plain sentences.
    pub trick: &'static str,
    /// Who thought of it.
    pub credit: &'static str,
    /// What is seen with the trick off, in a few words.
    pub without: &'static str,
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/adding-an-effect.md")]
struct AddingAnEffect;

#[cfg(doctest)]
#[doc = include_str!("../../docs/tricks.md")]
struct Tricks;
