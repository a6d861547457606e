//! Compiles statements. Where the way depends on `x`, each path is followed from the same values, and
//! the paths are then merged by a choice between their results.

use std::sync::Arc;

use super::{Compiled, Compiler, Dependents, Partial, Stop};
use crate::interpreter::{Closure, Value};
use crate::numerics::formula::{Step, Term};
use crate::numerics::{Elementary, Operator};
use crate::syntax::tree::*;

/// The running frame on one path, with the value that the path has yielded.
pub struct Path {
    guard: Option<Term>,
    frame: Vec<Value>,
    dependents: Dependents,
    value: Partial,
}

/// The paths that have left the running loop or function, and wait to be merged.
#[derive(Default)]
pub struct Exits {
    returns: Vec<Path>,
    breaks: Vec<Path>,
    continues: Vec<Path>,
}

/// The value of a block, or `None` if no path reaches its end.
type Reached = Option<Partial>;

const NOTHING: Partial = Partial::Known(Value::Nothing);

impl Partial {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Term(a), Self::Term(b)) => a == b,
            (Self::Vector(a), Self::Vector(b)) => a == b,
            (Self::Function(a, _), Self::Function(b, _)) => Arc::ptr_eq(a, b),
            (Self::Known(a), Self::Known(b)) => a.is_same(b),
            _ => false,
        }
    }
}

impl Path {
    fn slot(&self, slot: usize) -> Partial {
        self.dependents
            .get(&slot)
            .cloned()
            .unwrap_or_else(|| Partial::Known(self.frame[slot].clone()))
    }
}

impl Compiler<'_, '_> {
    fn here(&self, value: Partial) -> Path {
        let frame = self.interpreter.stack[self.interpreter.base..].to_vec();
        Path { guard: self.guard, frame, dependents: self.dependents.clone(), value }
    }

    fn resume(&mut self, path: Path) -> Partial {
        self.interpreter.stack.splice(self.interpreter.base.., path.frame);
        (self.guard, self.dependents) = (path.guard, path.dependents);
        path.value
    }

    /// `a` where a condition holds, and `b` elsewhere.
    fn either(&mut self, condition: Term, a: Partial, b: Partial) -> Compiled<Partial> {
        match (a.terms(), b.terms()) {
            _ if a.is_same(&b) => Ok(a),
            (Ok(p), Ok(q)) if (p.0.len(), p.1) == (q.0.len(), q.1) => {
                self.select(Partial::Term(condition), a, b)
            }
            _ => Ok(Partial::Mixed),
        }
    }

    /// One path in place of two. `condition` tells where the first is taken.
    fn joined(&mut self, condition: Term, a: Path, b: Path) -> Compiled<Path> {
        self.resume(Path {
            value: NOTHING,
            frame: b.frame.clone(),
            dependents: b.dependents.clone(),
            ..b
        });
        for slot in 0..a.frame.len() {
            let value = self.either(condition, a.slot(slot), b.slot(slot))?;
            self.set(slot, value);
        }
        let guards = a.guard.zip(b.guard).map(|(a, b)| self.push(Step::Binary(Operator::Or, a, b)));
        self.guard = guards.transpose()?;
        let value = self.either(condition, a.value, b.value)?;
        Ok(self.here(value))
    }

    /// Goes on along all of the `waiting` paths, and the present one if it has `reached` this place.
    fn gather(&mut self, mut waiting: Vec<Path>, reached: Reached) -> Compiled<Reached> {
        if waiting.is_empty() {
            return Ok(reached);
        }
        waiting.extend(reached.map(|value| self.here(value)));
        let mut merged = waiting.pop().ok_or(Stop::Unsupported)?;
        for path in waiting.into_iter().rev() {
            merged = self.joined(path.guard.ok_or(Stop::Unsupported)?, path, merged)?;
        }
        Ok(Some(self.resume(merged)))
    }

    /// The value of a function's body.
    pub(super) fn body(&mut self, block: &Block) -> Compiled<Partial> {
        let reached = self.block(block)?;
        // Only the values are merged, since the frame ends here.
        let mut returns = std::mem::take(&mut self.exits.returns).into_iter().rev();
        let last =
            reached.or_else(|| returns.next().map(|path| path.value)).ok_or(Stop::Unsupported)?;
        returns.try_fold(last, |later, path| {
            self.either(path.guard.ok_or(Stop::Unsupported)?, path.value, later)
        })
    }

    /// The value of an `if` inside an expression.
    pub(super) fn choice(&mut self, node: &Conditional) -> Compiled<Partial> {
        self.conditional(node)?.ok_or(Stop::Unsupported)
    }

    fn conditional(&mut self, node: &Conditional) -> Compiled<Reached> {
        if !self.depends(&node.condition) {
            let holds = self.interpreter.condition(&node.condition)?;
            return self.block(if holds { &node.then } else { &node.otherwise });
        }
        let holds = self.partial(&node.condition)?.term()?;
        let fails = self.push(Step::Unary(Elementary::Not, holds))?;
        self.program.has_branched = true;
        let (guard, mut ends) = (self.guard, Vec::new());
        let mut is_whole = true;
        for (start, condition, block) in
            [(self.here(NOTHING), holds, &node.then), (self.here(NOTHING), fails, &node.otherwise)]
        {
            self.resume(start);
            let narrowed = guard.map_or(Ok(condition), |guard| {
                self.push(Step::Binary(Operator::And, guard, condition))
            })?;
            self.guard = Some(narrowed);
            let reached = self.block(block)?;
            is_whole &= reached.is_some() && self.guard == Some(narrowed);
            ends.extend(reached.map(|value| self.here(value)));
        }
        let path = match (ends.pop(), ends.pop()) {
            (Some(otherwise), Some(then)) => self.joined(holds, then, otherwise)?,
            (Some(only), None) => only,
            _ => return Ok(None),
        };
        Ok(Some(self.resume(Path { guard: if is_whole { guard } else { path.guard }, ..path })))
    }

    fn block(&mut self, block: &Block) -> Compiled<Reached> {
        let mut reached = Some(NOTHING);
        for (index, statement) in block.iter().enumerate() {
            reached = self.statement(statement, index + 1 == block.len())?;
            if reached.is_none() {
                break;
            }
        }
        Ok(reached)
    }

    fn statement(&mut self, statement: &Statement, is_last: bool) -> Compiled<Reached> {
        use StatementKind::*;
        self.spend()?;
        match &statement.kind {
            Show { value: Expr { kind: ExprKind::If(node), .. }, .. } => {
                return self.conditional(node);
            }
            // A command may change the set-up, which a formula must leave as it is.
            Show { value: Expr { kind: ExprKind::Call(node), .. }, .. } if node.is_command => {
                return Err(Stop::Unsupported);
            }
            Show { value, .. } if is_last => return self.partial(value).map(Some),
            // Outside an inlined function, an assignment would change the user's variables.
            _ if self.program.inlining == 0 => return Err(Stop::Unsupported),
            Assign { name, subscripts, value } => {
                let value = self.partial(value)?;
                let value = if subscripts.is_empty() {
                    value
                } else {
                    self.replaced(name, subscripts, value)?
                };
                self.assign(name, value)?;
            }
            Define { name, definition } => {
                let frame = &self.interpreter.stack[self.interpreter.base..];
                let closure = Arc::new(Closure::new(
                    definition.clone(),
                    frame[..definition.captured].to_vec(),
                ));
                let captured = self
                    .dependents
                    .range(..definition.captured)
                    .map(|(slot, value)| (*slot, value.clone()));
                self.assign(name, Partial::Function(closure, captured.collect()))?;
            }
            For { variable, source, body } => {
                let mut items = self.items(source)?.into_iter();
                return self.repeat(body, |this| {
                    items
                        .next()
                        .map_or(Ok(false), |item| this.assign(variable, item).map(|()| true))
                });
            }
            While { condition, body } => {
                return self.repeat(body, |this| match this.depends(condition) {
                    true => Err(Stop::Unsupported),
                    false => Ok(this.interpreter.condition(condition)?),
                });
            }
            Return(Some(value)) => {
                let value = self.partial(value)?;
                self.exits.returns.push(self.here(value));
                return Ok(None);
            }
            Break | Continue => {
                let (path, exits) = (self.here(NOTHING), &mut self.exits);
                if matches!(statement.kind, Break) {
                    &mut exits.breaks
                } else {
                    &mut exits.continues
                }
                .push(path);
                return Ok(None);
            }
            _ => return Err(Stop::Unsupported),
        }
        Ok(Some(NOTHING))
    }

    /// A loop that goes on for as long as `advance` says.
    fn repeat(
        &mut self,
        body: &Block,
        mut advance: impl FnMut(&mut Self) -> Compiled<bool>,
    ) -> Compiled<Reached> {
        let outer = [&mut self.exits.breaks, &mut self.exits.continues].map(std::mem::take);
        let mut reached = Some(NOTHING);
        while reached.is_some() && advance(self)? {
            self.spend()?;
            let ended = self.block(body)?.map(|_| NOTHING);
            let continues = std::mem::take(&mut self.exits.continues);
            reached = self.gather(continues, ended)?;
        }
        let breaks = std::mem::take(&mut self.exits.breaks);
        [self.exits.breaks, self.exits.continues] = outer;
        self.gather(breaks, reached)
    }

    /// The vector called `name`, with a new `value` at some known subscripts.
    fn replaced(
        &mut self,
        name: &Name,
        subscripts: &[Subscript],
        value: Partial,
    ) -> Compiled<Partial> {
        let dependent = name.local.and_then(|slot| self.dependents.get(&slot).cloned());
        let current =
            dependent.or_else(|| self.interpreter.variable(name).cloned().map(Partial::Known));
        let ((mut terms, true), (new, is_vector)) =
            (current.ok_or(Stop::Unsupported)?.terms()?, value.terms()?)
        else {
            return Err(Stop::Unsupported);
        };
        if subscripts.iter().flat_map(Subscript::expressions).any(|key| self.depends(key)) {
            return Err(Stop::Unsupported);
        }
        let positions = self.positions(terms.len(), subscripts)?.0;
        if is_vector && new.len() != positions.len() {
            return Err(Stop::Unsupported);
        }
        positions
            .into_iter()
            .zip(new.into_iter().cycle())
            .for_each(|(position, term)| terms[position] = term);
        Ok(Partial::Vector(terms))
    }
}
