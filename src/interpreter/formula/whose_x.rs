//! Whose `x` an argument means: the user's own variable, or that of a formula.
//!
//! Where only one reading makes sense, or both give the same, there is nothing to choose. Otherwise
//! the one that is plainly meant is taken, or the call is refused with a spelling for each.

use std::sync::Arc;

use super::{StoredFormula, stored};
use crate::interpreter::{Diagnostic, FromValue, Interpreter, Kind, Object, Result, Value, Vector};
use crate::numerics::Function;
use crate::numerics::formula::{Formula, Term};
use crate::syntax::Span;
use crate::syntax::tree::{ArgumentNode, CallNode, Expr};

/// Two ways of evaluating one expression differ by rounding, and two meanings by far more.
const ROUNDING: f64 = 1e-9;

impl Interpreter<'_> {
    /// An argument of `node` that may be a formula. The `kind` of a plot's items is `Deferred`.
    pub(in crate::interpreter) fn formula_or_value(
        &mut self,
        expression: &Expr,
        kind: Kind,
        node: &CallNode,
    ) -> Result<Value> {
        let value = match self.has_free_x(expression, node.x_slot) {
            true => self.reading(expression, kind, node)?,
            false => self.operand(expression)?,
        };
        match number(&value).filter(|_| kind == Kind::Function) {
            Some(number) => {
                let constant = Formula::new(Vec::new(), Term::Constant(number));
                Ok(stored(Arc::new(constant), &expression.span))
            }
            None => self.as_formula(value, &expression.span),
        }
    }

    fn reading(&mut self, expression: &Expr, kind: Kind, node: &CallNode) -> Result<Value> {
        let local = Some(&self.stack[self.base + node.x_slot]).filter(|x| x.is_set());
        let (is_local, is_bare) = (local.is_some(), expression.name().is_some());
        let formula = |this: &mut Self| this.formula(expression, node.x_slot);
        let x = local.or(self.state.variable_named("x")).cloned();
        let Some(x) = x.filter(|x| kind != Kind::Function || x.is_callable()) else {
            return formula(self);
        };
        let own = match self.operand(expression) {
            Ok(own) => own,
            Err(error) => return self.formula_instead(error, expression, &x, node),
        };
        let (is_number, points) = (number(&x).is_some(), Vector::from_value(&x).ok().flatten());
        let is_read = |other: &ArgumentNode| {
            other.name.is_none()
                && !std::ptr::eq(&other.value, expression)
                && self.has_free_x(&other.value, node.x_slot)
        };
        let is_in_data = node.arguments.iter().any(is_read);
        let formula = match points {
            // The user's `x` is a table, say, or a function.
            None if is_bare || !own.is_callable() => return Ok(own),
            None if is_identity(&x) => return formula(self),
            None => return Err(ambiguity(&expression.span)),
            Some(_) if kind == Kind::Polynomial && !own.is_callable() && !is_bare => {
                return formula(self);
            }
            Some(_) if is_number => {
                if number(&own).is_none() || is_local && (is_bare || kind == Kind::Deferred) {
                    return Ok(own);
                }
                formula(self)?
            }
            // A plot draws the same curve either way, and `weights=x` alone names the vector.
            Some(_) if kind == Kind::Deferred || is_bare && !is_in_data => return Ok(own),
            // `x - mean(x)` needs the whole vector.
            Some(points) => match formula(self).ok().filter(|f| agree(&own, sample(f, &points))) {
                Some(formula) => formula,
                None => return Ok(self.monitor.check().map(|()| own)?),
            },
        };
        match kind {
            Kind::PerPoint => {
                let (formula, span) = (formula.to("a formula")?, expression.span.clone());
                let x = if is_number { None } else { Some(x.to("x")?) };
                Ok(TwoReadings { formula, own, x, is_in_data, span }.into())
            }
            _ if is_number => Ok(formula),
            _ => Err(ambiguity(&expression.span)),
        }
    }

    /// The formula, where the user's `x` gave an `error`. If neither works, that error stands.
    fn formula_instead(
        &mut self,
        error: Diagnostic,
        expression: &Expr,
        x: &Value,
        node: &CallNode,
    ) -> Result<Value> {
        self.monitor.check()?;
        // Trying both readings at each level of a runaway recursion would never end.
        if self.has_run_away {
            return Err(error);
        }
        let points = Vector::from_value(x).ok().flatten();
        let probe = points.and_then(|points| points.first().copied()).unwrap_or(1.0);
        let is_unrelated = number(x).is_some() || x.is_callable();
        let formula = self.formula(expression, node.x_slot).ok();
        formula.filter(|formula| is_unrelated || sample(formula, &[probe]).is_some()).ok_or(error)
    }
}

/// An expression that works as a formula and with the user's `x`, until the points are known.
#[derive(Clone)]
pub struct TwoReadings {
    pub formula: StoredFormula,
    own: Value,
    /// The user's vector, or `None` for a number.
    x: Option<Vector>,
    /// Whether the call makes its data from that vector, as `fit(log(x), y, weights=1/x)` does.
    is_in_data: bool,
    span: Span,
}

impl TwoReadings {
    /// The reading that is meant at these points, where a value is wanted for each.
    pub fn settle(&self, points: &[f64]) -> Result<Value> {
        let bits = |numbers: &[f64]| numbers.iter().map(|x| x.to_bits()).collect::<Vec<_>>();
        let rival = self.x.as_ref().filter(|x| bits(x) != bits(points));
        match rival.map(|x| (x.len() == points.len(), self.is_in_data)) {
            None | Some((false, false)) => Ok(self.formula.clone().into()),
            Some((true, true)) => Ok(self.own.clone()),
            Some(_) => Err(ambiguity(&self.span)),
        }
    }

    /// Refuses a user's number, where one number would do for all the points.
    pub fn unless_number(&self) -> Result<Self> {
        self.x.as_ref().map(|_| self.clone()).ok_or_else(|| ambiguity(&self.span))
    }
}

impl Object for TwoReadings {
    fn describe(&self) -> String {
        self.formula.describe()
    }
}

fn ambiguity(span: &Span) -> Diagnostic {
    let text = span.text();
    Diagnostic::new("`x` could be your own variable here, or the variable of a formula")
        .correct_as(&format!("for yours, after `my_values = {text}`"), span, "my_values")
        .correct_as(&format!("for a formula, after `my_formula(x) = {text}`"), span, "my_formula")
}

fn number(value: &Value) -> Option<f64> {
    value.as_number().or_else(|| value.object()?.number())
}

fn sample(formula: &Value, points: &[f64]) -> Option<Vec<f64>> {
    let function: Arc<dyn Function> = formula.object()?.function()?;
    function.sample(points).ok()
}

fn agree(own: &Value, sampled: Option<Vec<f64>>) -> bool {
    let is_near = |(a, b): (&f64, &f64)| !a.is_finite() || (a - b).abs() <= ROUNDING * a.abs();
    let both = Vector::from_value(own).ok().flatten().zip(sampled);
    both.is_some_and(|(own, other)| own.len() == other.len() && own.iter().zip(&other).all(is_near))
}

/// Whether a user's function is the polynomial x itself.
fn is_identity(x: &Value) -> bool {
    x.polynomial().is_some_and(|p| p.degree() == 1)
        && sample(x, &[0.0, 1.0]) == Some(vec![0.0, 1.0])
}
