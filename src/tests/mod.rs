//! Tests that span several modules. Their data is in the top folder `tests`, beside the tests that run the program.

mod art;
mod consoles;
mod knobs;
mod monitor;
mod pictures;
mod reference;
mod show;
mod sound;
mod xray;

use proptest::test_runner::{Config, RngSeed};

/// For every property test: so many cases, and the same ones on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1987), failure_persistence: None, ..Config::default() }
}
