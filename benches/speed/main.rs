//! All benches, in one program because each takes minutes to link. `docs/speed.md` has the figures.

mod baselines;
mod effects;
mod export;
mod frame;
mod monitor;
mod sound;

use criterion::Criterion;
use glam::UVec2;

const FULL_HD: UVec2 = UVec2::new(1920, 1080);

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for benches in [baselines::all, effects::all, monitor::all, frame::all, sound::all, export::all] {
        benches(&mut criterion);
    }
    criterion.final_summary();
}
