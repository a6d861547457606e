//! From text to a syntax tree. Parsing never looks up a name.

mod diagnostic;
mod grammar;
mod habits;
mod hints;
mod mending;
mod parser;
mod precedence;
mod source;
mod tokens;
pub(crate) mod tree;

pub use diagnostic::{Diagnostic, DiagnosticKind};
pub(crate) use hints::{ambiguous_item, ambiguous_sign, missing_times};
pub(crate) use parser::parse;
pub use source::{Source, Span};
pub use tokens::{Token, TokenKind, is_complete, open_brackets, tokens};

/// How deep brackets, blocks and lists may nest.
pub const MAX_NESTING: usize = 256;
