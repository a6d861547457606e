//! What a session shows, as data, and the renderers that every front end shares.

pub mod report;

pub use report::{Block, Grid, Inline, Math, Report};
