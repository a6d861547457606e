//! Choosing points, and checking a design by simulation and derivation.

pub mod explain;
pub mod families;
pub mod optimal;
pub mod sample_size;
pub mod simulate;
