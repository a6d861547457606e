//! The parser that pest derives from the grammar.

use pest::error::{Error, InputLocation};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/orthofit.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The furthest byte that the grammar reached.
pub fn position(error: &Error<Rule>) -> usize {
    let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
    start
}
