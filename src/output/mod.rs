//! What a session shows, as data, and the renderers that every front end shares.

pub mod escape;
pub mod figure;
mod jupyter;
pub mod report;
mod sink;

pub use figure::{Axis, Figure, Panel, Series, View};
pub use jupyter::MimeBundle;
pub use report::{Block, Grid, Inline, Math, Report};
pub use sink::{Output, Sink};
