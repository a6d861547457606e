//! Groups the flat terms and operators of an expression into a tree.

use std::iter::Peekable;

use super::grammar::{Pair, Rule};
use super::parser::{Builder, Result, parts, required, show};
use super::tree::*;
use super::{Diagnostic, Span, hints};
use crate::numerics::{Elementary, Operator};

/// Binding strengths, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    Not,
    Comparison,
    Step,
    Range,
    Sum,
    Product,
    Sign,
    Power,
}

#[derive(Clone, Copy)]
enum Infix {
    Operator(Operator),
    Dotted(Operator),
    Solve,
    Range,
    Step,
}

/// An operator, its strength, and the loosest strength allowed in its right operand.
fn infix(text: &str) -> (Infix, Level, Level) {
    let comparison = |operator| (Infix::Operator(operator), Level::Comparison, Level::Step);
    match text {
        "or" => (Infix::Operator(Operator::Or), Level::Or, Level::And),
        "and" => (Infix::Operator(Operator::And), Level::And, Level::Not),
        "==" => comparison(Operator::Equal),
        "!=" => comparison(Operator::NotEqual),
        "<" => comparison(Operator::Less),
        "<=" => comparison(Operator::LessOrEqual),
        ">" => comparison(Operator::Greater),
        ">=" => comparison(Operator::GreaterOrEqual),
        ".." => (Infix::Range, Level::Range, Level::Sum),
        "+" => (Infix::Operator(Operator::Add), Level::Sum, Level::Product),
        "-" => (Infix::Operator(Operator::Subtract), Level::Sum, Level::Product),
        "*" => (Infix::Operator(Operator::Multiply), Level::Product, Level::Sign),
        "/" => (Infix::Operator(Operator::Divide), Level::Product, Level::Sign),
        ".*" => (Infix::Dotted(Operator::Multiply), Level::Product, Level::Sign),
        "./" => (Infix::Dotted(Operator::Divide), Level::Product, Level::Sign),
        ".^" => (Infix::Dotted(Operator::Power), Level::Power, Level::Power),
        "\\" => (Infix::Solve, Level::Product, Level::Sign),
        "^" => (Infix::Operator(Operator::Power), Level::Power, Level::Power),
        _ => (Infix::Step, Level::Step, Level::Sum),
    }
}

type Pairs<'a> = Peekable<std::vec::IntoIter<Pair<'a>>>;

/// Whether `pairs[index]` is a sign with a space before it and none after, between two terms.
fn is_tight_sign(pairs: &[Pair], index: usize) -> bool {
    let sign = &pairs[index];
    sign.as_rule() == Rule::infix
        && matches!(sign.as_str(), "+" | "-")
        && pairs[index - 1].as_span().end() < sign.as_span().start()
        && pairs[index + 1].as_span().start() == sign.as_span().end()
}

impl Builder<'_> {
    pub fn expression(&self, pair: Pair) -> Result<Expr> {
        self.group(pair.into_inner().collect())
    }

    /// In a command, `a -b` is two arguments; the binder decides whether it may be.
    pub fn split_at_signs(&self, pair: Pair) -> Result<Vec<Expr>> {
        let pairs: Vec<_> = pair.into_inner().collect();
        let cuts = (1..pairs.len()).filter(|&index| is_tight_sign(&pairs, index));
        let bounds: Vec<_> = [0].into_iter().chain(cuts).chain([pairs.len()]).collect();
        bounds.windows(2).map(|ends| self.group(pairs[ends[0]..ends[1]].to_vec())).collect()
    }

    pub fn forbid_tight_sign(&self, pair: &Pair) -> Result<()> {
        let pairs: Vec<_> = pair.clone().into_inner().collect();
        let Some(cut) = (1..pairs.len()).find(|&index| is_tight_sign(&pairs, index)) else {
            return Ok(());
        };
        let stretch =
            |first: usize, last: usize| self.span(&pairs[first]).to(&self.span(&pairs[last]));
        Err(hints::ambiguous_item(&stretch(0, cut - 1), &stretch(cut, pairs.len() - 1)))
    }

    fn group(&self, pairs: Vec<Pair>) -> Result<Expr> {
        self.climb(&mut pairs.into_iter().peekable(), Level::Or)
    }

    fn climb(&self, pairs: &mut Pairs, loosest: Level) -> Result<Expr> {
        let first = required(pairs);
        self.nested(&first.clone(), || {
            let mut left = self.term(first, pairs)?;
            let mut compared: Option<Span> = None;
            while let Some(pair) = pairs.next_if(|pair| infix(pair.as_str()).1 >= loosest) {
                self.deepen(&pair)?;
                let (operator, level, right_level) = infix(pair.as_str());
                let right = self.climb(pairs, right_level)?;
                if let (Some(middle), Level::Comparison) = (&compared, level) {
                    return Err(hints::chained_comparison(middle));
                }
                compared = (level == Level::Comparison).then(|| right.span.clone());
                left = join(operator, left, right)?;
            }
            Ok(left)
        })
    }

    fn term(&self, first: Pair, pairs: &mut Pairs) -> Result<Expr> {
        if matches!(first.as_rule(), Rule::prefix | Rule::infix) {
            return self.prefixed(&first, pairs);
        }
        let mut term = self.primary(first)?;
        while let Some(pair) = pairs.next_if(|pair| pair.as_rule() != Rule::infix) {
            self.deepen(&pair)?;
            term = self.postfixed(term, pair)?;
        }
        Ok(term)
    }

    fn prefixed(&self, prefix: &Pair, pairs: &mut Pairs) -> Result<Expr> {
        let level = if prefix.as_str() == "not" { Level::Not } else { Level::Sign };
        let operand = self.climb(pairs, level)?;
        let span = self.span(prefix).to(&operand.span);
        let kind = match (prefix.as_str(), &operand.kind) {
            ("+", _) => operand.kind,
            ("-", ExprKind::Number(value)) => ExprKind::Number(-value),
            ("-", _) => ExprKind::Unary(Elementary::Negate, Box::new(operand)),
            _ => ExprKind::Unary(Elementary::Not, Box::new(operand)),
        };
        Ok(Expr { kind, span })
    }

    fn postfixed(&self, term: Expr, pair: Pair) -> Result<Expr> {
        let span = term.span.to(&self.span(&pair));
        let kind = match pair.as_rule() {
            Rule::arguments if matches!(term.kind, ExprKind::Number(_)) => {
                return Err(hints::missing_times(&term.span, &self.span(&pair)));
            }
            Rule::arguments => self.call(term, parts(pair), false)?,
            Rule::subscripts => {
                let subscripts = parts(pair).filter(|part| part.as_rule() == Rule::subscript);
                let subscripts = subscripts.map(|part| self.subscript(part));
                ExprKind::Index(Box::new(term), subscripts.collect::<Result<_>>()?)
            }
            Rule::field => ExprKind::Field(Box::new(term), self.span(&required(&mut parts(pair)))),
            _ => ExprKind::Transpose(Box::new(term)),
        };
        Ok(Expr { kind, span })
    }

    fn subscript(&self, pair: Pair) -> Result<Subscript> {
        let (mut is_open, mut first, mut last, mut step) = (false, None, None, None);
        for part in parts(pair) {
            match part.as_rule() {
                Rule::open_end => is_open = true,
                Rule::stride => step = Some(self.expression(required(&mut parts(part)))?),
                _ if is_open => last = Some(self.expression(part)?),
                _ => first = Some(self.expression(part)?),
            }
        }
        Ok(match first {
            Some(Expr { kind: ExprKind::Range(range), .. }) if !is_open => {
                let Range { first, last, step } = *range;
                Subscript::Slice { first: Some(first), last: Some(last), step }
            }
            Some(value) if !is_open => Subscript::Value(value),
            first => Subscript::Slice { first, last, step },
        })
    }

    fn primary(&self, pair: Pair) -> Result<Expr> {
        let (span, text) = (self.span(&pair), pair.as_str());
        let kind = match pair.as_rule() {
            Rule::number => ExprKind::Number(number(&span)?),
            Rule::string => ExprKind::Text(text[1..text.len() - 1].to_owned().into()),
            Rule::r#true | Rule::r#false => ExprKind::Bool(text == "true"),
            Rule::name => ExprKind::Name(self.name(&pair)),
            Rule::group => self.expression(required(&mut parts(pair)))?.kind,
            Rule::format => {
                ExprKind::Format(parts(pair).map(|part| self.piece(part)).collect::<Result<_>>()?)
            }
            Rule::list => self.list(pair)?,
            _ => self.conditional(pair)?,
        };
        Ok(Expr { kind, span })
    }

    fn piece(&self, pair: Pair) -> Result<Piece> {
        if pair.as_rule() == Rule::format_text {
            return Ok(Piece::Text(pair.as_str().replace("{{", "{").replace("}}", "}")));
        }
        let mut parts = parts(pair);
        let value = self.expression(required(&mut parts))?;
        Ok(Piece::Hole { value, specification: parts.next().map(|part| self.span(&part)) })
    }

    fn list(&self, pair: Pair) -> Result<ExprKind> {
        let parts = parts(pair).filter(|part| part.as_rule() != Rule::comma);
        let (items, clauses): (Vec<_>, Vec<_>) = parts.partition(|p| p.as_rule() == Rule::inner);
        if clauses.is_empty() {
            // MATLAB reads `[1 -2]` as two numbers, so it must not pass for one.
            let item = |item| self.forbid_tight_sign(&item).and_then(|()| self.expression(item));
            return Ok(ExprKind::List(items.into_iter().map(item).collect::<Result<_>>()?));
        }
        let item = self.expression(required(&mut items.into_iter()))?;
        let clauses = clauses.into_iter().map(|pair| self.deepen(&pair).and(self.clause(pair)));
        Ok(ExprKind::Comprehension(Box::new(item), clauses.collect::<Result<_>>()?))
    }

    fn conditional(&self, pair: Pair) -> Result<ExprKind> {
        self.deepen(&pair)?;
        let mut parts = parts(pair);
        let condition = self.expression(required(&mut parts))?;
        let then = self.block(required(&mut parts))?;
        let otherwise = match parts.next() {
            Some(part) if part.as_rule() == Rule::block => self.block(part)?,
            Some(part) => vec![show(self.primary(part)?)],
            None => Block::new(),
        };
        Ok(ExprKind::If(Box::new(Conditional { condition, then, otherwise })))
    }
}

fn join(infix: Infix, left: Expr, right: Expr) -> Result<Expr> {
    let span = left.span.to(&right.span);
    let kind = match infix {
        Infix::Operator(operator) => ExprKind::Binary(operator, Box::new(left), Box::new(right)),
        Infix::Dotted(operator) => ExprKind::Dotted(operator, Box::new(left), Box::new(right)),
        Infix::Solve => ExprKind::Solve(Box::new(left), Box::new(right)),
        Infix::Range if matches!(left.kind, ExprKind::Range(_)) => {
            return Err(Diagnostic::new("a range has two ends")
                .at(&span)
                .help("give the spacing with `step`: `0..1 step 0.1`"));
        }
        Infix::Range => ExprKind::Range(Box::new(Range { first: left, last: right, step: None })),
        Infix::Step => match left.kind {
            ExprKind::Range(range) if range.step.is_none() => {
                ExprKind::Range(Box::new(Range { step: Some(right), ..*range }))
            }
            _ => {
                let error = Diagnostic::new("`step` must follow a range").at(&span);
                return Err(error.help("for example `0..1 step 0.1`"));
            }
        },
    };
    Ok(Expr { kind, span })
}

fn number(span: &Span) -> Result<f64> {
    let value = span.text().parse().ok().filter(|value: &f64| value.is_finite());
    value.ok_or_else(|| {
        let error = Diagnostic::new("this number is too large: the limit is 1.8e308");
        error.at(span).help("infinity is written `inf`")
    })
}
