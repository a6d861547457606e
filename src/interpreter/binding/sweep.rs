//! Arguments that a built-in evaluates itself, again and again: those of `table` and `plot`.

use super::{Call, Kind};
use crate::interpreter::{Diagnostic, Result, Value};
use crate::numerics::limits;
use crate::numerics::monitor::Task;
use crate::syntax::Span;
use crate::syntax::tree::{ArgumentNode, Clause, Expr, ExprKind, Name};

/// An argument that has not been evaluated.
#[derive(Clone, Copy)]
pub struct Item<'c>(&'c ArgumentNode);

impl<'c> Item<'c> {
    /// The `name` of `name=expr`.
    pub fn given_label(self) -> Option<&'c str> {
        self.0.name.as_ref().map(Span::text)
    }

    /// The label that was given, or else the source text.
    pub fn label(self) -> &'c str {
        self.given_label().unwrap_or(self.span().text())
    }

    /// The `name` of `name=expr`, where it stands.
    pub fn label_span(self) -> Option<&'c Span> {
        self.0.name.as_ref()
    }

    /// Whether it is a number, truth value or string as written, or a list of them.
    pub fn is_literal(self) -> bool {
        let is_simple = |value: &Expr| {
            matches!(value.kind, ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Text(_))
        };
        match &self.0.value.kind {
            ExprKind::List(items) => items.iter().all(is_simple),
            _ => is_simple(&self.0.value),
        }
    }

    pub fn span(self) -> &'c Span {
        &self.0.value.span
    }
}

/// A `for v in S` or an `each v in S`.
#[derive(Clone, Copy)]
pub struct Loop<'c> {
    variable: &'c Name,
    source: &'c Expr,
}

impl<'c> Loop<'c> {
    pub fn variable(self) -> &'c str {
        self.variable.text()
    }
}

impl<'c> Call<'c, '_> {
    /// The arguments of the parameter of kind `Deferred`.
    pub fn items(&self) -> Vec<Item<'c>> {
        self.deferred.iter().copied().map(Item).collect()
    }

    /// The call's `for` and its `each`.
    pub fn loops(&self) -> Result<(Option<Loop<'c>>, Option<Loop<'c>>)> {
        let mut found = [None, None];
        for clause in self.node.iter().flat_map(|node| &node.clauses) {
            match clause {
                Clause::Loop { is_each, variable, source }
                    if found[usize::from(*is_each)].is_none() =>
                {
                    found[usize::from(*is_each)] = Some(Loop { variable, source });
                }
                _ => {
                    let message = format!("`{}` takes one `for` and one `each`", self.builtin.name);
                    return Err(Diagnostic::new(message).at(&clause.expression().span));
                }
            }
        }
        Ok(found.into())
    }

    /// An item's value, with the loop variables as they are now.
    pub fn evaluate(&mut self, item: Item) -> Result<Value> {
        self.interpreter.operand(&item.0.value)
    }

    /// As [`Self::evaluate`], but a function or a formula in `x` becomes a `StoredFormula`.
    pub fn data_or_function(&mut self, item: Item) -> Result<Value> {
        let node = self.node.expect("an item is an argument of the call");
        self.interpreter.formula_or_value(&item.0.value, Kind::Deferred, node)
    }

    /// Sets the loop's variable to each of its values in turn, and collects what `visit` gives.
    pub fn sweep<T>(
        &mut self,
        Loop { variable, source }: Loop,
        mut visit: impl FnMut(&mut Self, Value) -> Result<T>,
    ) -> Result<Vec<T>> {
        let items = self.interpreter.items(source)?;
        limits::check_size((items.len() * size_of::<T>().max(64) / 8) as f64, "this sweep")?;
        let task = Task::start("sweeping", items.len());
        let mut results = Vec::new();
        for index in 0..items.len() {
            self.interpreter.assign_item(variable, &items, index);
            let result = visit(self, items.get(index));
            results.push(result.map_err(|error| items.blame(index, variable, error))?);
            task.advance(1)?;
        }
        self.interpreter.assign(variable, Value::Nothing);
        Ok(results)
    }
}
