//! Formulas in `x`, and users' functions, as functions that the numerical core can call.
//!
//! A formula is compiled to a straight-line program where it can be, and is otherwise interpreted
//! over a frozen copy of the variables that it reads. Either way it keeps the values they had.

mod compile;
mod frozen;
mod whose_x;

use std::sync::Arc;

pub use frozen::Frozen;
pub use whose_x::TwoReadings;

use super::{Arity, Closure, Form, FromValue, Interpreter, Kind, Object, Pointwise, Result, Value};
use crate::numerics::Function;
use crate::numerics::formula::{Formula, Step, Term};
use crate::output::Output;
use crate::syntax::Span;
use crate::syntax::tree::{ArgumentNode, CallNode, Expr, ExprKind};

/// A function of one number, with the text that it was written as.
#[derive(Clone)]
pub struct StoredFormula {
    pub function: Arc<dyn Function>,
    pub text: Arc<str>,
}

impl Object for StoredFormula {
    fn describe(&self) -> String {
        format!("the formula `{}`", self.text)
    }

    fn show(&self, _digits: usize) -> Result<Vec<Output>> {
        Ok(vec![Output::Value(self.text.to_string())])
    }

    fn function(&self) -> Option<Arc<dyn Function>> {
        Some(self.function.clone())
    }
}

impl FromValue for StoredFormula {
    const EXPECTED: &'static str = "a function, or a formula in x such as `1 - x^2`";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        let Some(object) = value.object() else { return Ok(None) };
        let described =
            || Some(Self { function: object.function()?, text: object.describe().into() });
        Ok(value.downcast().cloned().or_else(described))
    }
}

impl Interpreter<'_> {
    fn formula(&mut self, expression: &Expr, x_slot: usize) -> Result<Value> {
        let function: Arc<dyn Function> = match compile::expression(self, expression, x_slot)? {
            Some(formula) => Arc::new(formula),
            None => Arc::new(frozen::Interpreted::expression(self, expression, x_slot, false)),
        };
        Ok(stored(function, &expression.span))
    }

    /// A named function as a stored formula, and anything else as it is.
    pub fn as_formula(&mut self, value: Value, source: &Span) -> Result<Value> {
        let function: Arc<dyn Function> = match &value {
            Value::Function(closure) => match compile::closure(self, closure, &[])? {
                Some(formula) => Arc::new(formula),
                None => Arc::new(frozen::Interpreted::closure(self, closure)?),
            },
            Value::Builtin(builtin) if let Some(Pointwise::Unary(function)) = builtin.pointwise => {
                Arc::new(Formula::new(vec![Step::Unary(function, Term::Variable)], Term::Step(0)))
            }
            _ => return Ok(value),
        };
        Ok(stored(function, source))
    }

    /// k(s, t) for each s of `points`.
    pub(super) fn column(&mut self, k: &Arc<Closure>, points: &[f64], t: f64) -> Result<Vec<f64>> {
        match compile::closure(self, k, &[t])? {
            Some(formula) => Ok(formula.sample(points)?),
            None => points.iter().map(|&s| self.apply(k, &[s, t])?.to("a covariance")).collect(),
        }
    }

    /// Whether `expression` uses `x` outside the formulas that it holds itself.
    fn has_free_x(&self, expression: &Expr, x_slot: usize) -> bool {
        self.reads(
            expression,
            &|slot| slot == x_slot,
            &[
                Kind::Function,
                Kind::Polynomial,
                Kind::DataOrFunction,
                Kind::PerPoint,
                Kind::Deferred,
            ],
        )
    }

    /// Whether `expression` reads a chosen local slot. In arguments of the kinds `with_own_x`, `x`
    /// is another formula's variable, and does not count.
    fn reads(
        &self,
        expression: &Expr,
        is_chosen: &dyn Fn(usize) -> bool,
        with_own_x: &[Kind],
    ) -> bool {
        let reads = |inner: &Expr| self.reads(inner, is_chosen, with_own_x);
        match &expression.kind {
            ExprKind::Name(name) => name.local.is_some_and(is_chosen),
            ExprKind::Call(node) => {
                let but_x = |slot| slot != node.x_slot && is_chosen(slot);
                let argument_reads = |(index, argument): (usize, &ArgumentNode)| match self
                    .kind_of(node, index)
                    .is_some_and(|kind| with_own_x.contains(&kind))
                {
                    true => self.reads(&argument.value, &but_x, with_own_x),
                    false => reads(&argument.value),
                };
                node.arguments.iter().enumerate().any(argument_reads)
                    || node.clauses.iter().any(|clause| reads(clause.expression()))
                    || reads(&node.callee)
            }
            _ => expression.children().into_iter().any(reads),
        }
    }

    /// The kind of parameter that an argument is for.
    fn kind_of(&self, node: &CallNode, index: usize) -> Option<Kind> {
        let name = node.callee.name()?;
        let builtin =
            self.state.builtin(name.global).filter(|builtin| builtin.form != Form::Setting)?;
        if self.variable(name).is_some_and(Value::is_callable) {
            return None;
        }
        let parameter = match &node.arguments[index].name {
            Some(option) => builtin.options().find(|parameter| parameter.name == option.text()),
            None => {
                builtin.parameters.first().filter(|first| first.kind == Kind::Deferred).or(builtin
                    .parameters
                    .get(index)
                    .filter(|parameter| parameter.arity != Arity::Named))
            }
        };
        parameter.map(|parameter| parameter.kind)
    }
}

fn stored(function: Arc<dyn Function>, source: &Span) -> Value {
    StoredFormula { function, text: source.text().into() }.into()
}
