//! No part of the API, and free to change in any release. Cargo builds our benches, `tests/machines` and
//! `examples/atelier` as crates of their own, so the private things that they use have to pass through here.

use crate::Show;
pub use crate::art::{AmigaPicture, Bitmap, CycleRange, logo};
use crate::effect::Trick;
pub use crate::effect::sphere::{Options as SphereOptions, Sphere};
pub use crate::effect::tunnel::{Options as TunnelOptions, Tunnel};
pub use crate::export::programs::{Cause, Disk, Target, Tos};
pub use crate::export::{Export, Footage, FrameRate, Yuv420};
pub use crate::load::picture::decode;
use crate::machine::{Mounted, Rack};
use crate::math::Time;
pub use crate::monitor::{Align, Caption, CaptionPlacement, Cutout, Monitor, Placement, Scene, Screen};
pub use crate::sound::{PartMusic, Recording, Scopes, Score, Song, Soundtrack};

/// Draws a machine's layers at `time`, or only those of one effect, and merges their work. Nothing is scanned out.
pub fn draw_layers<M: Mounted>(show: &Show, time: Time, only: Option<&str>, rack: &mut Rack) {
    let part = show.part_at(time);
    let moment = show.moment(part, time);
    M::in_rack(rack).reset();
    for layer in part.layers_at(M::MODEL, &moment).filter(|layer| only.is_none_or(|name| layer.name() == name)) {
        layer.draw(&moment, Trick::On, rack);
    }
    M::in_rack(rack).finish();
}
