//! Expressions.

use super::execute::{Flow, Tail};
use super::indexing::{self, End, Key, Keys, Slice};
use super::{Diagnostic, Interpreter, Result, Value, arithmetic, format, suggest};
use crate::numerics::{Elementary, Operator};
use crate::output::Output;
use crate::syntax::Span;
use crate::syntax::tree::*;

impl Interpreter<'_> {
    /// The value of an expression, which is [`Value::Nothing`] for `print` and its like.
    pub(super) fn evaluate(&mut self, expression: &Expr) -> Result<Value> {
        use ExprKind::*;
        let outcome = match &expression.kind {
            _ if let Some(number) = self.scalar(expression) => return Ok(Value::Number(number)),
            Binary(operator, left, right) => self.binary(*operator, left, right),
            Name(name) => self.name(name),
            Call(node) => self.call(node, &expression.span, false),
            Index(base, subscripts) => self.index(base, subscripts),
            Unary(function, operand) => self.unary(*function, operand),
            _ => self.compound(expression),
        };
        outcome.map_err(|error| error.at(&expression.span))
    }

    /// The forms that hot loops do not spend their time in, kept out of their stack frames.
    #[inline(never)]
    fn compound(&mut self, expression: &Expr) -> Result<Value> {
        use ExprKind::*;
        match &expression.kind {
            Number(value) => Ok(Value::Number(*value)),
            Bool(value) => Ok(Value::Bool(*value)),
            Text(text) => Ok(Value::Text(text.clone())),
            Format(pieces) => self.interpolate(pieces),
            Dotted(operator, left, right) => {
                arithmetic::dotted(*operator, self.operand(left)?, self.operand(right)?)
            }
            Transpose(inner) => arithmetic::transpose(self.operand(inner)?),
            Solve(left, right) => {
                let (solution, condition) =
                    arithmetic::solve(self.operand(left)?, self.operand(right)?)?;
                self.warn_of_condition(condition).map(|()| solution)
            }
            Range(range) => self.steps(range)?.into_value(),
            List(items) => {
                Value::pack(items.iter().map(|i| self.operand(i)).collect::<Result<_>>()?)
            }
            Comprehension(item, clauses) => self.comprehension(item, clauses)?.packed(),
            Field(base, field) => self.operand(base)?.field(field),
            If(node) => match self.conditional(node, Tail::Wanted)? {
                Flow::Yield(value) => Ok(value),
                _ => Ok(Value::Nothing),
            },
            Binary(..) | Name(_) | Call(_) | Index(..) | Unary(..) => self.evaluate(expression),
        }
    }

    /// The value of an expression that must have one.
    #[inline(always)]
    pub(super) fn operand(&mut self, expression: &Expr) -> Result<Value> {
        if let Some(number) = self.scalar(expression) {
            return Ok(Value::Number(number));
        }
        match self.evaluate(expression)? {
            Value::Nothing => Err(no_value(expression)),
            value => Ok(value),
        }
    }

    pub(super) fn number(&mut self, expression: &Expr, role: &str) -> Result<f64> {
        self.operand(expression)?.to(role).map_err(|error| error.at(&expression.span))
    }

    #[inline]
    pub(super) fn condition(&mut self, expression: &Expr) -> Result<bool> {
        if let Some(truth) = self.scalar_comparison(expression) {
            return Ok(truth);
        }
        match self.operand(expression)? {
            Value::Bool(truth) => Ok(truth),
            other => Err(not_a_condition(&other, &expression.span)),
        }
    }

    fn name(&mut self, name: &Name) -> Result<Value> {
        if let Some(value) = self.variable(name) {
            return Ok(value.clone());
        }
        match self.state.builtin(name.global) {
            Some(builtin) => self.bare(builtin, &name.span),
            None => Err(self.unknown(name)),
        }
    }

    pub(super) fn unknown(&self, name: &Name) -> Diagnostic {
        suggest::unknown_name(&name.span, self.state)
    }

    pub(super) fn unary(&mut self, function: Elementary, operand: &Expr) -> Result<Value> {
        arithmetic::unary(function, self.operand(operand)?)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
    ) -> Result<Value> {
        let a = self.operand(left)?;
        if let (Operator::And, Value::Bool(false)) | (Operator::Or, Value::Bool(true)) =
            (operator, &a)
        {
            return Ok(a);
        }
        arithmetic::binary(operator, a, self.operand(right)?)
    }

    /// Users' own matrices get ordinary arithmetic, so they are told when it cannot be trusted.
    pub fn warn_of_condition(&mut self, condition: f64) -> Result<()> {
        let lost = condition.log10().round().min(16.0);
        if lost < 10.0 {
            return Ok(());
        }
        self.emit(Output::Warning(format!(
            "the matrix is ill-conditioned: the result may have lost {lost} of its 16 digits"
        )))
    }

    fn index(&mut self, base: &Expr, subscripts: &[Subscript]) -> Result<Value> {
        let keys = self.keys(subscripts)?;
        if let (ExprKind::Index(whole, first), Keys(second, None)) = (&base.kind, &keys) {
            let (first, whole) = (self.keys(first)?, self.operand(whole)?);
            return match (&whole, first) {
                // `A[i][j]` is `A[i, j]`, which copies no row.
                (Value::Array(matrix), Keys(row @ Key::Value(Value::Number(_)), None))
                    if matrix.is_matrix() =>
                {
                    indexing::read(&whole, &Keys(row, Some(second.clone())))
                }
                (_, first) => {
                    let part = indexing::read(&whole, &first).map_err(|e| e.at(&base.span))?;
                    indexing::read(&part, &keys)
                }
            };
        }
        match base.name().and_then(|name| self.variable(name)) {
            Some(value) => indexing::read(value, &keys),
            None => indexing::read(&self.operand(base)?, &keys),
        }
    }

    pub(super) fn keys(&mut self, subscripts: &[Subscript]) -> Result<Keys> {
        match subscripts {
            [only] => Ok(Keys(self.key(only)?, None)),
            [row, column] => Ok(Keys(self.key(row)?, Some(self.key(column)?))),
            _ => Err(Diagnostic::new("a vector takes one index and a matrix two, not more")),
        }
    }

    #[inline(always)]
    fn key(&mut self, subscript: &Subscript) -> Result<Key> {
        match subscript {
            Subscript::Value(value) => self.operand(value).map(Key::Value),
            Subscript::Slice { first, last, step } => {
                let mut end = |end: &Option<Expr>| {
                    let read = |end: &Expr| {
                        self.number(end, "an index").map(|at| End::new(at, end.begins_with_minus()))
                    };
                    end.as_ref().map(read).transpose()
                };
                let (first, last) = (end(first)?, end(last)?);
                let step = step.as_ref().map_or(Ok(1.0), |step| self.number(step, "a step"))?;
                Ok(Key::Slice(Box::new(Slice { first, last, step })))
            }
        }
    }

    pub(super) fn interpolate(&mut self, pieces: &[Piece]) -> Result<Value> {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(words) => text += words,
                Piece::Hole { value, specification } => {
                    text += &format::hole(&self.operand(value)?, specification.as_ref())?;
                }
            }
        }
        Value::text(&text)
    }
}

#[cold]
fn no_value(expression: &Expr) -> Diagnostic {
    let error = Diagnostic::new("this gives no value").at(&expression.span);
    match &expression.kind {
        ExprKind::If(_) => {
            error.help("each branch must end in a value, and there must be an `else`")
        }
        _ => error.help("a function gives the value of its last line, which must be an expression"),
    }
}

#[cold]
fn not_a_condition(value: &Value, span: &Span) -> Diagnostic {
    let message = format!("a condition must be true or false, but this is {}", value.describe());
    let error = Diagnostic::new(message).at(span);
    match value {
        Value::Number(_) => error.correct(span, &format!("{} != 0", span.text())),
        Value::Array(_) => error.help(
            "`where(c, a, b)` chooses element by element; `all(c)` and `any(c)` give one answer",
        ),
        _ => error,
    }
}
