//! The questions about an experiment, against closed forms, invariants and high-precision arithmetic.

mod known;
