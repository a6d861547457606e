//! Any text as a flat list of tokens, for colour, completion, hints and unfinished input.

use std::ops::Range;

use pest::Parser;

use super::grammar::{Grammar, Rule, position};

/// A word, number, string, comment or mark. Spaces are left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// Its text.
    pub text: &'a str,
    /// The byte at which it starts.
    pub start: usize,
}

/// The kinds of [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum TokenKind {
    Name,
    Keyword,
    Number,
    /// With its quotes, of which the closing one may be missing.
    String,
    Comment,
    LineEnd,
    /// An operator, a bracket or any other character.
    Symbol,
}

impl Token<'_> {
    /// Where it lies in the text.
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether something must follow it, if need be on the next line.
    pub(crate) fn wants_more(&self) -> bool {
        const JOINERS: [&str; 22] = [
            "+", "-", "*", "/", "\\", "^", ".*", "./", ".^", "==", "!=", "<", "<=", ">", ">=",
            "..", "=", ",", "and", "or", "not", "else",
        ];
        JOINERS.contains(&self.text)
    }

    pub(super) fn starts_value(&self) -> bool {
        self.is_value() || matches!(self.text, "(" | "[")
    }

    pub(super) fn ends_value(&self) -> bool {
        self.is_value() || matches!(self.text, ")" | "]" | "'")
    }

    fn is_value(&self) -> bool {
        matches!(self.kind, TokenKind::Name | TokenKind::Number | TokenKind::String)
    }

    /// 1 for a bracket or brace that opens, and −1 for one that closes.
    pub(super) fn nesting(&self) -> i32 {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    /// Whether a string has its closing quote.
    pub(super) fn is_closed(&self) -> bool {
        self.text.matches('"').count() == 2
    }

    pub(super) fn is_blank(&self) -> bool {
        matches!(self.kind, TokenKind::Comment | TokenKind::LineEnd)
    }
}

/// Cuts any text, valid or not, into tokens.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let pairs = Grammar::parse(Rule::tokens, text).into_iter().flatten();
    let token = |pair: super::grammar::Pair<'_>| {
        let kind = match pair.as_rule() {
            Rule::word => TokenKind::Name,
            Rule::keyword => TokenKind::Keyword,
            Rule::number => TokenKind::Number,
            Rule::open_string => TokenKind::String,
            Rule::comment => TokenKind::Comment,
            Rule::line_end => TokenKind::LineEnd,
            _ => TokenKind::Symbol,
        };
        let span = pair.as_span();
        Token { kind, text: &text[span.start()..span.end()], start: span.start() }
    };
    pairs.flat_map(|all| all.into_inner()).map(token).collect()
}

/// The brackets and braces that these tokens leave open, outermost first.
pub fn open_brackets<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut open = Vec::new();
    for token in tokens {
        match token.nesting() {
            1 => open.push(*token),
            -1 => drop(open.pop()),
            _ => {}
        }
    }
    open
}

/// Whether `text` is ready to run, or to be refused: more lines could not mend it.
///
/// ```
/// use orthofit::syntax::is_complete;
/// assert!(is_complete("x = 1") && is_complete("x = (2x"));
/// assert!(!is_complete("for k in 1..3 {") && !is_complete("x = 1 +"));
/// ```
pub fn is_complete(text: &str) -> bool {
    let Err(error) = Grammar::parse(Rule::program, text) else { return true };
    let tokens = tokens(text);
    let Some(last) = tokens.iter().rfind(|token| !token.is_blank()) else { return true };
    let fails_at_the_end = position(&error) >= last.bytes().end;
    let in_string = last.kind == TokenKind::String && !last.is_closed();
    !fails_at_the_end || in_string || (open_brackets(&tokens).is_empty() && !last.wants_more())
}
