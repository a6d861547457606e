//! Tables, and the files that they are read from and written to.

mod column;
mod date;
mod table;

pub use column::{Cells, Column};
pub use date::TimeUnit;
pub use table::Table;
