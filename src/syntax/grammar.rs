//! The parser that pest derives from the grammar.

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/orthofit.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
