//! Assignments that extend their own variable: `v = concat(v, k)`, `s = s + t` and `s = f"{s}…"`.
//!
//! Once the operands are known, the variable lets go of its value, which can then grow in place. If
//! that fails, the journal restores a global, and a local ends with its frame.

use super::{Form, Interpreter, Pointwise, Result, Value, arithmetic};
use crate::numerics::Operator;
use crate::syntax::tree::{Expr, ExprKind, Name, Piece};

impl Interpreter<'_> {
    /// The value of `expression`, which is about to replace that of `name`.
    #[inline]
    pub(super) fn successor(&mut self, name: &Name, expression: &Expr) -> Result<Value> {
        let outcome = match (self.variable(name), &expression.kind) {
            (Some(Value::Text(head)), _) if starts_with(expression, name) => {
                let head = head.clone();
                let tail: String = self.without_head(expression)?.to("the text")?;
                self.assign(name, Value::Nothing);
                Value::joined_text(head, &tail)
            }
            (Some(Value::Array(_) | Value::List(_)), ExprKind::Call(node))
                if let Some(builtin) = node.callee.name().and_then(|f| self.bare_builtin(f))
                    && builtin.form == Form::Function
                    && matches!(builtin.pointwise, None | Some(Pointwise::Vector(_)))
                    && !node.is_command =>
            {
                self.bind_and_run(builtin, node, &expression.span, Some(name))
            }
            _ => return self.operand(expression),
        };
        outcome.map_err(|error| error.at(&expression.span))
    }

    /// The text of an expression that [`starts_with`] a variable, after that variable.
    fn without_head(&mut self, expression: &Expr) -> Result<Value> {
        let outcome = match &expression.kind {
            ExprKind::Binary(operator, left, right) => {
                arithmetic::binary(*operator, self.without_head(left)?, self.operand(right)?)
            }
            ExprKind::Format(pieces) => self.interpolate(&pieces[1..]),
            _ => Value::text(""),
        };
        outcome.map_err(|error| error.at(&expression.span))
    }
}

/// Whether `expression` is the text in `name` with more joined to it.
fn starts_with(expression: &Expr, name: &Name) -> bool {
    let is_name = |value: &Expr| {
        value.name().is_some_and(|read| (read.global, read.local) == (name.global, name.local))
    };
    match &expression.kind {
        ExprKind::Binary(Operator::Add, left, _) => is_name(left) || starts_with(left, name),
        ExprKind::Format(pieces) => {
            matches!(pieces.first(), Some(Piece::Hole { value, specification: None }) if is_name(value))
        }
        _ => false,
    }
}
