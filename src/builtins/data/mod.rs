//! Tables and fits: reading, fitting, predicting and saving.

pub mod fit;
mod fit_report;
mod fit_value;
pub mod inference;
mod labels;
pub mod load;
pub mod save;
mod table_value;

use std::path::Path;

pub use fit_value::FitValue;
pub use table_value::TableValue;

use crate::data::Error;
use crate::interpreter::Diagnostic;

/// Why a file could not be used. `verb` is "load" or "save".
fn file_failure(verb: &str, path: &Path, error: Error) -> Diagnostic {
    let message = format!("cannot {verb} \"{}\": {error}", path.display());
    match error {
        Error::Content { help, .. } => Diagnostic::new(message).help(help),
        Error::Numerics(error @ crate::numerics::Error::Interrupted) => error.into(),
        _ => Diagnostic::new(message),
    }
}
