//! Reading and writing tables, and fitting data.

mod batches;
mod code;
mod fitting;
mod formats;
mod fuzz;
mod language;
mod layouts;
mod reading;
#[cfg(unix)]
mod replacing;
mod saving;
#[path = "../support/mod.rs"]
mod support;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run: `factor` times as many as `PROPTEST_CASES` asks for.
fn seeded(factor: u32) -> Config {
    let cases = Config::default().cases * factor;
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}
