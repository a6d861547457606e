//! From data to the page: the ranges, ticks, clipping and thinning that all renderers share.

mod bitmap;
mod frame;
mod geometry;
mod scale;
mod ticks;
mod trace;

pub use bitmap::Bitmap;
pub use frame::Frame;
pub use geometry::Point;
pub use ticks::Ticks;
pub use trace::Trace;
