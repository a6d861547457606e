//! Choosing where to sample, and how often.

mod leja;

pub use leja::leja;
