//! Tables, and the files that they are read from and written to.

mod cell;
mod code;
mod column;
mod date;
mod error;
mod load;
mod numeral;
mod save;
mod table;

pub use code::Language;
pub use column::{Cells, Column};
pub use date::{DateOrder, TimeUnit};
pub use error::{Error, Result};
pub use load::{Header, Loaded, Options, load, parse};
pub use numeral::DecimalMark;
pub use save::Format;
pub use table::Table;
