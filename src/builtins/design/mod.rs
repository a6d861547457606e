//! Choosing points, and checking a design by simulation and derivation.

pub mod families;
