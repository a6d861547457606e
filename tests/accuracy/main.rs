//! The questions about an experiment, against closed forms, invariants and high-precision arithmetic.

mod big;
mod fits;
mod known;
mod problems;
mod properties;
mod reference;
mod sweep;
