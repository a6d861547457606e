//! Whether Enter should run the input or go on to another line.

use std::sync::Arc;

use crate::interpreter::with_stack;
use crate::syntax::{self, Source, is_complete, open_brackets, tokens};

/// How far some input is from running.
#[derive(Clone, Debug, PartialEq)]
pub enum Readiness {
    /// It parses.
    Complete,
    /// More lines may finish it.
    Incomplete {
        /// The spaces that the next line starts with.
        indent: String,
        /// The bracket or brace that is due, if one is open.
        closer: Option<char>,
    },
    /// It has a syntax error that no further line can mend.
    Invalid,
}

impl Readiness {
    /// One level of indentation.
    pub const INDENT: &str = "    ";

    /// Judges `code` by its syntax alone.
    ///
    /// ```
    /// use orthofit::session::Readiness;
    /// assert_eq!(Readiness::of("v = [1, 2]"), Readiness::Complete);
    /// assert_eq!(Readiness::of("v = 2x"), Readiness::Invalid);
    /// assert!(matches!(Readiness::of("v = [1,"), Readiness::Incomplete { closer: Some(']'), .. }));
    /// ```
    pub fn of(code: &str) -> Self {
        let source = Arc::new(Source::new("input", code));
        with_stack(|| match is_complete(source.text()) {
            true if syntax::parse(&source).is_ok() => Self::Complete,
            true => Self::Invalid,
            false => Self::incomplete(source.text()),
        })
    }

    fn incomplete(code: &str) -> Self {
        let open = open_brackets(&tokens(code));
        let closer = open.last().map(|bracket| match bracket.text {
            "(" => ')',
            "[" => ']',
            _ => '}',
        });
        Self::Incomplete { indent: Self::INDENT.repeat(open.len().max(1)), closer }
    }
}
