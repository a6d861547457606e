//! Why a file could not be read or written.

use std::io;

use crate::numerics;

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read or written. Messages leave it to the caller to name the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The contents are mistaken or ambiguous, or do not suit the format.
    #[error("{message}")]
    Content {
        /// What is wrong, and where.
        message: String,
        /// What to do about it.
        help: String,
    },
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A limit was passed, or the work was interrupted.
    #[error(transparent)]
    Numerics(#[from] numerics::Error),
}

impl Error {
    pub(super) fn content(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Content { message: message.into(), help: help.into() }
    }
}
