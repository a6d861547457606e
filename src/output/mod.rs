//! What a session shows, as data, and the renderers that every front end shares.

pub mod escape;
pub mod figure;
pub mod report;

pub use figure::{Axis, Figure, Panel, Series, View};
pub use report::{Block, Grid, Inline, Math, Report};
