//! A short cut for arithmetic on plain numbers, which is where loops spend their time.
//!
//! It has no side effects and makes no errors. Whatever it declines goes the general way.

use super::functions::plain_arguments;
use super::indexing::from_start;
use super::{Interpreter, Pointwise, Shape, Value};
use crate::numerics::{Elementary, Operator};
use crate::syntax::tree::{CallNode, Expr, ExprKind, Subscript};

impl Interpreter<'_> {
    #[inline(always)]
    pub(super) fn scalar(&self, expression: &Expr) -> Option<f64> {
        match &expression.kind {
            ExprKind::Number(value) => Some(*value),
            ExprKind::Name(name) => match self.variable(name) {
                Some(&Value::Number(value)) => Some(value),
                _ => None,
            },
            ExprKind::Binary(operator, a, b) => self.scalar_operation(*operator, a, b),
            _ => self.scalar_term(expression),
        }
    }

    /// The result of comparing two numbers.
    #[inline(always)]
    pub(super) fn scalar_comparison(&self, expression: &Expr) -> Option<bool> {
        match &expression.kind {
            ExprKind::Binary(Operator::And | Operator::Or, ..) => None,
            ExprKind::Binary(operator, a, b) if operator.is_logical() => {
                Some(operator.apply(self.scalar(a)?, self.scalar(b)?) != 0.0)
            }
            _ => None,
        }
    }

    fn scalar_operation(&self, operator: Operator, a: &Expr, b: &Expr) -> Option<f64> {
        if operator.is_logical() {
            return None;
        }
        Some(operator.apply(self.scalar(a)?, self.scalar(b)?))
    }

    #[inline(never)]
    fn scalar_term(&self, expression: &Expr) -> Option<f64> {
        match &expression.kind {
            ExprKind::Unary(Elementary::Negate, operand) => Some(-self.scalar(operand)?),
            ExprKind::Dotted(operator, a, b) => self.scalar_operation(*operator, a, b),
            ExprKind::Call(node) if !node.is_command => self.scalar_call(node),
            ExprKind::Index(base, subscripts) => self.scalar_element(base, subscripts),
            _ => None,
        }
    }

    fn scalar_call(&self, node: &CallNode) -> Option<f64> {
        match (self.bare_builtin(node.callee.name()?)?.pointwise?, plain_arguments(node)?) {
            (Pointwise::Unary(function), [x]) => Some(function.apply(self.scalar(&x.value)?)),
            (Pointwise::Binary(operator) | Pointwise::Extreme(operator), [a, b]) => {
                self.scalar_operation(operator, &a.value, &b.value)
            }
            _ => None,
        }
    }

    fn scalar_element(&self, base: &Expr, subscripts: &[Subscript]) -> Option<f64> {
        let (base, first, second) = match (&base.kind, subscripts) {
            (ExprKind::Index(whole, row), [j]) if let [i] = &row[..] => (&**whole, i, Some(j)),
            (_, [i]) => (base, i, None),
            (_, [i, j]) => (base, i, Some(j)),
            _ => return None,
        };
        let Value::Array(array) = self.variable(base.name()?)? else { return None };
        let (rows, columns) = array.size();
        let index = |index: &Expr, len: usize| from_start(self.scalar(index)?, len);
        let position = match (array.shape(), first, second) {
            (Shape::Vector, Subscript::Value(i), None) => index(i, rows)?,
            (Shape::Matrix { .. }, Subscript::Value(i), Some(Subscript::Value(j))) => {
                index(i, rows)? + rows * index(j, columns)?
            }
            _ => return None,
        };
        Some(array.numbers()[position])
    }
}
