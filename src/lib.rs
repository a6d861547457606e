//! A small language for polynomial least squares under noise.
//!
//! A [`Session`] runs the language, and [`numerics`] is the typed core beneath it.

mod builtins;
pub mod data;
pub mod files;
mod interpreter;
pub mod number;
pub mod numerics;
pub mod output;
pub mod session;
pub mod syntax;

pub use builtins::help::reference;
pub use session::Session;
pub use syntax::{Diagnostic, DiagnosticKind, Source};
