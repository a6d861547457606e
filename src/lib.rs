//! A small language for polynomial least squares under noise.

pub mod data;
pub mod files;
pub mod number;
pub mod numerics;
pub mod output;
pub mod syntax;
