//! Statements.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::iteration::{Items, Pace};
use super::{Closure, Diagnostic, Interpreter, Result, Value, indexing, resolve::resolve};
use crate::number;
use crate::output::Output;
use crate::syntax::tree::*;
use crate::syntax::{self, Source};

/// How a statement ended.
pub enum Flow {
    Next,
    /// It was the last of a block whose value is wanted.
    Yield(Value),
    Break,
    Continue,
    Return(Value),
}

/// What becomes of the value of a block's last expression.
#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    Shown,
    Silenced,
    Wanted,
}

impl Interpreter<'_> {
    /// Runs one statement at the top level, in a frame of its own. With `for_good`, nothing can
    /// fail after it, so its assignment need not be recorded.
    pub fn top_level(&mut self, mut statement: Statement, for_good: bool) -> Result<()> {
        let frame_size = resolve(self.state, &mut statement)?;
        let frame = self.stack.len();
        self.stack.resize(frame + frame_size, Value::Nothing);
        let outer = std::mem::replace(&mut self.base, frame);
        let outcome = match &statement.kind {
            StatementKind::Assign { name, subscripts, value } if !subscripts.is_empty() => {
                self.assign_part(name, subscripts, value, for_good)
            }
            _ => self.execute(&statement, Tail::Shown).map(drop),
        };
        self.stack.truncate(frame);
        self.base = outer;
        outcome.map_err(|error| error.at(&statement.span))
    }

    /// Notes that a script has started, and refuses one that is running already.
    pub fn enter(&mut self, source: &Source) -> Result<()> {
        let identity = source.path.as_deref().and_then(|path| path.canonicalize().ok());
        if identity.is_some() && self.scripts.contains(&identity) {
            return Err(Diagnostic::new(format!("{} runs itself, without end", source.name)));
        }
        self.scripts.push(identity);
        Ok(())
    }

    /// Runs another script as a part of the current statement.
    pub fn run_script(&mut self, path: &Path) -> Result<()> {
        let unreadable =
            |error| Diagnostic::new(format!("cannot read {}: {error}", path.display()));
        let source = Arc::new(Source::open(path).map_err(unreadable)?);
        let program = syntax::parse(&source)?;
        self.enter(&source)?;
        let outcome = program.into_iter().try_for_each(|part| self.top_level(part, false));
        self.scripts.pop();
        outcome
    }

    #[inline(always)]
    pub(super) fn block(&mut self, block: &[Statement], tail: Tail) -> Result<Flow> {
        let Some((last, body)) = block.split_last() else { return Ok(Flow::Next) };
        for statement in body {
            match self.execute(statement, Tail::Shown)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        self.execute(last, tail)
    }

    #[inline(always)]
    fn execute(&mut self, statement: &Statement, tail: Tail) -> Result<Flow> {
        if let StatementKind::Assign { name, subscripts, value } = &statement.kind
            && subscripts.is_empty()
            && let Some(number) = self.scalar(value)
        {
            self.place(name).set_number(number);
            return Ok(Flow::Next);
        }
        self.execute_any(statement, tail)
    }

    #[inline(never)]
    fn execute_any(&mut self, statement: &Statement, tail: Tail) -> Result<Flow> {
        use StatementKind::*;
        match &statement.kind {
            Assign { name, subscripts, value } if subscripts.is_empty() => {
                let value = self.successor(name, value)?;
                self.assign(name, value);
            }
            Assign { name, subscripts, value } => {
                self.assign_part(name, subscripts, value, false)?
            }
            Show { value, silent } => {
                let silenced = *silent && tail == Tail::Shown;
                return self.show_statement(value, if silenced { Tail::Silenced } else { tail });
            }
            Define { name, definition } => self.define(name, definition),
            For { variable, source, body } => return self.for_loop(variable, source, body),
            While { condition, body } => return self.while_loop(condition, body),
            Time(inner) => return self.timed(inner, tail),
            Break => return Ok(Flow::Break),
            Continue => return Ok(Flow::Continue),
            Return(None) => return Ok(Flow::Return(Value::Nothing)),
            Return(Some(value)) => return Ok(Flow::Return(self.evaluate(value)?)),
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn place(&mut self, name: &Name) -> &mut Value {
        match name.local {
            Some(slot) => self.local_mut(slot),
            None => self.state.global_mut(name.global),
        }
    }

    pub(super) fn assign(&mut self, name: &Name, value: Value) {
        *self.place(name) = value;
    }

    /// Sets a loop's variable.
    #[inline(always)]
    pub(super) fn assign_item(&mut self, name: &Name, items: &Items, index: usize) {
        match items {
            Items::Steps(steps) => self.place(name).set_number(steps.get(index)),
            _ => self.assign(name, items.get(index)),
        }
    }

    pub(super) fn define(&mut self, name: &Name, definition: &Arc<Definition>) {
        let captured = self.stack[self.base..][..definition.captured].to_vec();
        self.assign(name, Closure::new(definition.clone(), captured).into());
    }

    fn assign_part(
        &mut self,
        name: &Name,
        subscripts: &[Subscript],
        value: &Expr,
        for_good: bool,
    ) -> Result<()> {
        let new = self.operand(value)?.plain()?;
        let keys = self.keys(subscripts)?;
        let Some(current) = self.variable(name) else {
            let error = Diagnostic::new(format!("`{}` has no elements yet", name.text()));
            return Err(error
                .at(&name.span)
                .help(format!("start with `{} = zeros(n)`", name.text())));
        };
        // A function changes its own copy of a global.
        let is_global = |slot: &usize| !self.stack[self.base + slot].is_set();
        if let Some(slot) = name.local.filter(is_global) {
            *self.local_mut(slot) = current.clone();
        }
        let place = match name.local {
            Some(slot) => self.local_mut(slot),
            None if for_good => self.state.global_mut_for_good(name.global),
            None => self.state.global_mut(name.global),
        };
        indexing::assign(place, &keys, new).map_err(|error| error.at(&name.span.to(&value.span)))
    }

    fn show_statement(&mut self, expression: &Expr, tail: Tail) -> Result<Flow> {
        let value = match &expression.kind {
            ExprKind::If(node) => return self.conditional(node, tail),
            _ if tail == Tail::Wanted => return Ok(Flow::Yield(self.evaluate(expression)?)),
            ExprKind::Call(node) => self.call(node, &expression.span, true)?,
            _ => self.evaluate(expression)?,
        };
        // A function shows the plots, tables and results that it does not return, but no numbers.
        let is_visible = self.depth == 0 || matches!(value, Value::Object(_));
        if tail == Tail::Shown && value.is_set() && is_visible {
            self.show(value).map_err(|error| error.at(&expression.span))?;
        }
        Ok(Flow::Next)
    }

    fn show(&mut self, value: Value) -> Result<()> {
        for output in value.show(self.state.digits)? {
            self.emit(output)?;
        }
        let slot = self.state.slot("ans");
        *self.state.global_mut(slot) = value;
        Ok(())
    }

    pub(super) fn conditional(&mut self, node: &Conditional, tail: Tail) -> Result<Flow> {
        let branch = if self.condition(&node.condition)? { &node.then } else { &node.otherwise };
        self.block(branch, tail)
    }

    fn for_loop(&mut self, variable: &Name, source: &Expr, body: &Block) -> Result<Flow> {
        let items = self.items(source)?;
        self.paced(items.len(), |this, pace: &mut Pace| {
            for index in 0..items.len() {
                pace.step()?;
                this.assign_item(variable, &items, index);
                match this.block(body, Tail::Shown).map_err(|e| items.blame(index, variable, e))? {
                    Flow::Break => break,
                    Flow::Return(value) => return Ok(Flow::Return(value)),
                    _ => {}
                }
            }
            Ok(Flow::Next)
        })
    }

    fn while_loop(&mut self, condition: &Expr, body: &Block) -> Result<Flow> {
        while self.condition(condition)? {
            self.monitor.check()?;
            match self.block(body, Tail::Shown)? {
                Flow::Break => break,
                Flow::Return(value) => return Ok(Flow::Return(value)),
                _ => {}
            }
        }
        Ok(Flow::Next)
    }

    fn timed(&mut self, statement: &Statement, tail: Tail) -> Result<Flow> {
        let start = Instant::now();
        let flow = self.block(std::slice::from_ref(statement), tail)?;
        let (amount, unit) = match start.elapsed().as_secs_f64() {
            seconds @ 1.0.. => (seconds, "s"),
            seconds => (seconds * 1e3, "ms"),
        };
        self.emit(Output::Note(format!("time: {} {unit}", number::rounded(amount, 3))))?;
        Ok(flow)
    }
}
