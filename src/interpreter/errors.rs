//! Failures of the lower layers, as messages that say what to type.

use std::io;

use crate::numerics::Error;
use crate::syntax::{Diagnostic, DiagnosticKind};

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::Interrupted => Self::of_kind(DiagnosticKind::Interrupted, message),
            Error::Function(inner) => inner.downcast().map_or_else(|_| Self::new(message), |d| *d),
            Error::TooFewNodes { degree, distinct } if distinct > 0 => Self::new(message).help(
                format!("use degree {} or lower, or {} nodes or more", distinct - 1, degree + 1),
            ),
            _ => Self::new(message),
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Function(Box::new(diagnostic))
    }
}

pub fn output_failed(error: io::Error) -> Diagnostic {
    // Drawing a figure can be interrupted.
    let error = match error.downcast::<Error>() {
        Ok(inner) => return inner.into(),
        Err(error) => error,
    };
    let kind = match error.kind() {
        io::ErrorKind::BrokenPipe => DiagnosticKind::OutputClosed,
        _ => DiagnosticKind::Error,
    };
    Diagnostic::of_kind(kind, format!("cannot write the output: {error}"))
}
