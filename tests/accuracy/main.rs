//! The questions about an experiment, against closed forms, invariants and high-precision arithmetic.

mod big;
mod fits;
mod known;
mod language;
mod problems;
mod properties;
mod reference;
#[path = "../support/mod.rs"]
mod support;
mod sweep;
