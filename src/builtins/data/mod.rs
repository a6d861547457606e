//! Tables and fits: reading, fitting, predicting and saving.

pub mod files;
pub mod fit;
mod fit_report;
mod fit_value;
pub mod inference;
pub mod json;
mod labels;
pub mod load;
pub mod save;
mod table_value;

use std::path::Path;

pub use fit_value::FitValue;
pub use table_value::TableValue;

use crate::data::Error;
use crate::interpreter::Diagnostic;
use crate::numerics::monitor::checkpoint;

/// Why a file could not be used. `verb` is "load" or "save".
fn file_failure(verb: &str, path: &Path, error: Error) -> Diagnostic {
    let message = format!("cannot {verb} \"{}\": {error}", path.display());
    match error {
        Error::Content { help, .. } => Diagnostic::new(message).help(help),
        _ => checkpoint().map_or_else(Into::into, |()| Diagnostic::new(message)),
    }
}
