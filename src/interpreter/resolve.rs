//! Gives every name its slots before a statement runs, so that running looks nothing up.

use std::sync::Arc;

use super::{Diagnostic, Form, Result, State};
use crate::syntax::Span;
use crate::syntax::tree::*;

/// Fills the slots of a top-level statement, and gives the size of its frame.
pub fn resolve(state: &mut State, statement: &mut Statement) -> Result<usize> {
    let mut resolver = Resolver { state, scope: Scope::default(), jumps: Jumps::default() };
    resolver.scope.declare("x");
    resolver.statement(statement)?;
    Ok(resolver.scope.frame_size)
}

/// The local names in sight. Every frame has a slot for `x`, in which formulas put their variable.
#[derive(Clone, Default)]
struct Scope {
    names: Vec<(String, usize)>,
    frame_size: usize,
    in_function: bool,
}

impl Scope {
    fn declare(&mut self, name: &str) -> usize {
        self.names.push((name.into(), self.frame_size));
        self.frame_size += 1;
        self.frame_size - 1
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().rfind(|(known, _)| known == name).map(|&(_, slot)| slot)
    }

    fn ensure(&mut self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| self.declare(name))
    }
}

/// Which jumps have somewhere to go.
#[derive(Clone, Copy, Default)]
struct Jumps {
    out_of_loop: bool,
    out_of_function: bool,
}

struct Resolver<'a> {
    state: &'a mut State,
    scope: Scope,
    jumps: Jumps,
}

impl Resolver<'_> {
    fn name(&mut self, name: &mut Name) {
        name.global = self.state.slot(name.text());
        name.local = self.scope.find(name.text());
    }

    /// Refuses a variable that would hide a setting. `value` is what it would be given.
    fn check_target(&self, name: &Name, value: Option<&Span>) -> Result<()> {
        let is_setting = self.state.builtin(name.global).is_some_and(|b| b.form == Form::Setting);
        let is_parameter = name.local.is_some();
        if !is_setting || is_parameter {
            return Ok(());
        }
        let text = name.text();
        let mut error =
            Diagnostic::new(format!("`{text}` is a setting, not a variable")).at(&name.span);
        if let Some(value) = value {
            error = error.help(format!("to set it, write `{text} {}`", value.text()));
        }
        Err(error.help(format!("for a variable, choose another name, such as `my_{text}`")))
    }

    fn block(&mut self, block: &mut Block) -> Result<()> {
        block.iter_mut().try_for_each(|statement| self.statement(statement))
    }

    fn with_jumps(
        &mut self,
        jumps: Jumps,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = std::mem::replace(&mut self.jumps, jumps);
        let outcome = work(self);
        self.jumps = outer;
        outcome
    }

    fn loop_body(&mut self, body: &mut Block) -> Result<()> {
        self.with_jumps(Jumps { out_of_loop: true, ..self.jumps }, |this| this.block(body))
    }

    /// Resolves a name that is about to be given a value.
    fn assigned(&mut self, name: &mut Name, value: Option<&Span>) -> Result<()> {
        self.name(name);
        self.check_target(name, value)?;
        name.local = self.scope.in_function.then(|| self.scope.ensure(name.text()));
        Ok(())
    }

    fn statement(&mut self, statement: &mut Statement) -> Result<()> {
        use StatementKind::*;
        let stray = |place: &str| {
            let word = statement.span.text().split_whitespace().next().unwrap_or_default();
            Diagnostic::new(format!("`{word}` must be a statement in {place}")).at(&statement.span)
        };
        match &mut statement.kind {
            Show { value: Expr { kind: ExprKind::If(node), .. }, .. } => self.conditional(node),
            Show { value, .. } => self.expression(value),
            Assign { name, subscripts, value } => {
                self.expression(value)?;
                self.subscripts(subscripts)?;
                self.assigned(name, subscripts.is_empty().then_some(&value.span))
            }
            Define { name, definition } => {
                let is_in_x = definition.parameters.iter().all(|name| name.text() == "x");
                let formula = definition.body.first().filter(|_| is_in_x).map(|f| f.span.clone());
                self.assigned(name, formula.as_ref())?;
                self.definition(Arc::make_mut(definition), name.local)
            }
            For { variable, source, body } => {
                self.expression(source)?;
                self.assigned(variable, None)?;
                self.predeclare(body);
                self.loop_body(body)
            }
            While { condition, body } => {
                self.predeclare(body);
                self.expression(condition)?;
                self.loop_body(body)
            }
            Time(inner) => self.statement(inner),
            Break | Continue if !self.jumps.out_of_loop => Err(stray("a loop")),
            Return(_) if !self.jumps.out_of_function => Err(stray("a function")),
            Return(Some(value)) => self.expression(value),
            Break | Continue | Return(None) => Ok(()),
        }
    }

    /// Declares the locals that a loop assigns: a later pass may read one above its assignment.
    fn predeclare(&mut self, block: &Block) {
        use StatementKind::*;
        if !self.scope.in_function {
            return;
        }
        for statement in block {
            match &statement.kind {
                Assign { name, .. } | Define { name, .. } => {
                    let builtin = self.state.builtin_named(name.text());
                    if builtin.is_none_or(|builtin| builtin.form != Form::Setting) {
                        self.scope.ensure(name.text());
                    }
                }
                For { body, .. } | While { body, .. } => self.predeclare(body),
                Show { value: Expr { kind: ExprKind::If(node), .. }, .. } => {
                    self.predeclare(&node.then);
                    self.predeclare(&node.otherwise);
                }
                _ => {}
            }
        }
    }

    fn definition(&mut self, definition: &mut Definition, own_slot: Option<usize>) -> Result<()> {
        let mut inner = if self.scope.in_function { self.scope.clone() } else { Scope::default() };
        inner.in_function = true;
        (definition.captured, definition.own_slot) = (inner.frame_size, own_slot);
        for parameter in &definition.parameters {
            inner.declare(parameter.text());
        }
        inner.ensure("x");
        let outer = std::mem::replace(&mut self.scope, inner);
        let jumps = Jumps { out_of_loop: false, out_of_function: true };
        self.with_jumps(jumps, |this| this.block(&mut definition.body))?;
        definition.frame_size = std::mem::replace(&mut self.scope, outer).frame_size;
        Ok(())
    }

    fn conditional(&mut self, node: &mut Conditional) -> Result<()> {
        self.expression(&mut node.condition)?;
        self.block(&mut node.then)?;
        self.block(&mut node.otherwise)
    }

    fn expressions<'e>(&mut self, all: impl IntoIterator<Item = &'e mut Expr>) -> Result<()> {
        all.into_iter().try_for_each(|expression| self.expression(expression))
    }

    fn subscripts(&mut self, subscripts: &mut [Subscript]) -> Result<()> {
        subscripts.iter_mut().try_for_each(|subscript| match subscript {
            Subscript::Value(value) => self.expression(value),
            Subscript::Slice { first, last, step } => {
                self.expressions([first, last, step].into_iter().flatten())
            }
        })
    }

    /// Resolves `inside` with the variables of `clauses` in sight. They hide, and do not outlive it.
    fn within(
        &mut self,
        clauses: &mut [Clause],
        inside: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut slots = Vec::new();
        // `each m` encloses the `for`, which is written first and may depend on m.
        let is_each = |clause: &Clause| matches!(clause, Clause::Loop { is_each: true, .. });
        clauses.sort_by_key(|clause| !is_each(clause));
        for clause in clauses {
            match clause {
                Clause::Filter(condition) => self.expression(condition)?,
                Clause::Loop { variable, source, .. } => {
                    self.expression(source)?;
                    slots.push(self.scope.declare(variable.text()));
                    self.name(variable);
                }
            }
        }
        inside(self)?;
        self.scope.names.retain(|(_, slot)| !slots.contains(slot));
        Ok(())
    }

    fn expression(&mut self, expression: &mut Expr) -> Result<()> {
        use ExprKind::*;
        match &mut expression.kind {
            Number(_) | Bool(_) | Text(_) => Ok(()),
            Name(name) => {
                self.name(name);
                Ok(())
            }
            Format(pieces) => self.expressions(pieces.iter_mut().filter_map(|piece| match piece {
                Piece::Hole { value, .. } => Some(value),
                Piece::Text(_) => None,
            })),
            Unary(_, inner) | Transpose(inner) | Field(inner, _) => self.expression(inner),
            Binary(_, left, right) | Dotted(_, left, right) | Solve(left, right) => {
                self.expression(left)?;
                self.expression(right)
            }
            Range(range) => self.expressions(
                [&mut range.first, &mut range.last].into_iter().chain(&mut range.step),
            ),
            List(items) => self.expressions(items),
            Comprehension(item, clauses) => self.within(clauses, |this| this.expression(item)),
            Call(call) => {
                let CallNode { callee, arguments, clauses, x_slot, .. } = &mut **call;
                self.expression(callee)?;
                self.within(clauses, |this| {
                    *x_slot = this.scope.ensure("x");
                    this.expressions(arguments.iter_mut().map(|argument| &mut argument.value))
                })
            }
            Index(base, subscripts) => self.expression(base).and(self.subscripts(subscripts)),
            If(node) => self.with_jumps(Jumps::default(), |this| this.conditional(node)),
        }
    }
}
