//! Running users' code later, on any thread, over the values that its names have now.

use std::collections::HashSet;
use std::sync::Arc;

use crate::interpreter::{
    Closure, Diagnostic, Form, Interpreter, Result, State, Value, Vector, with_stack,
};
use crate::numerics::monitor::Monitor;
use crate::numerics::{self, Function, Interval, Landmarks};
use crate::output::{Output, Sink};
use crate::syntax::Span;
use crate::syntax::tree::{Expr, expressions};

/// The built-ins that evaluate a function thousands of times.
const COSTLY: [&str; 4] = ["integrate", "expect", "maximum", "minimum"];

/// Each level of formulas inside formulas multiplies the work by tens, so no deeper one would end.
const MAX_NESTING: usize = 32;

/// A copy of as much of a session as some code can reach.
pub struct Frozen {
    state: Option<State>,
    frame: Vec<Value>,
    monitor: Monitor,
    is_costly: bool,
    /// How many formulas it is made inside of.
    nesting: usize,
}

/// A formula is evaluated wherever a method pleases, so what it prints means nothing.
struct Silence;

impl Sink for Silence {
    fn emit(&mut self, _output: Output) -> std::io::Result<()> {
        Ok(())
    }
}

/// The globals that some code reads, directly or through the functions that it calls.
struct Reach<'s> {
    state: &'s State,
    globals: HashSet<usize>,
    setup: bool,
}

impl Reach<'_> {
    fn expression(&mut self, expression: &Expr) {
        if let Some(name) = expression.name()
            && self.globals.insert(name.global)
        {
            self.setup |= self.state.builtin(name.global).is_some_and(|b| b.form != Form::Function);
            self.state.global(name.global).into_iter().for_each(|value| self.value(value));
        }
        expression.children().into_iter().for_each(|inner| self.expression(inner));
    }

    fn value(&mut self, value: &Value) {
        with_stack(|| match value {
            Value::Function(closure) => {
                expressions(&closure.definition.body).for_each(|inner| self.expression(inner));
                closure.captured.iter().for_each(|captured| self.value(captured));
            }
            Value::List(list) => list.items().iter().for_each(|item| self.value(item)),
            Value::Builtin(builtin) => self.setup |= builtin.form != Form::Function,
            _ => {}
        });
    }
}

impl Frozen {
    fn new(interpreter: &Interpreter, expression: Option<&Expr>, frame: Vec<Value>) -> Self {
        let state = &*interpreter.state;
        let mut reach = Reach { state, globals: HashSet::new(), setup: false };
        expression.into_iter().for_each(|expression| reach.expression(expression));
        frame.iter().for_each(|value| reach.value(value));
        let mut builtins = reach.globals.iter().filter_map(|&slot| state.builtin(slot));
        let is_costly = builtins.any(|builtin| COSTLY.contains(&builtin.name));
        let state = state.excerpt(|slot| reach.globals.contains(&slot), reach.setup);
        Self {
            state: Some(state),
            frame,
            monitor: interpreter.monitor.clone(),
            is_costly,
            nesting: interpreter.formulas,
        }
    }

    /// What a user's function needs.
    pub fn for_closure(interpreter: &Interpreter, closure: &Arc<Closure>) -> Self {
        Self::new(interpreter, None, vec![Value::Function(closure.clone())])
    }

    /// Runs `work` on a copy, so that nothing it does is kept.
    pub fn thaw<T>(&self, work: impl FnOnce(&mut Interpreter) -> Result<T>) -> Result<T> {
        if self.nesting >= MAX_NESTING {
            return Err(Diagnostic::new(format!(
                "the recursion through formulas is too deep: the limit is {MAX_NESTING}"
            ))
            .help("check that the function has a case in which it does not use itself"));
        }
        let frozen = self.state.as_ref().expect("the state is taken only on drop");
        let (mut state, mut silence) = (frozen.excerpt(|_| true, true), Silence);
        self.monitor.watch(|| {
            let mut interpreter = Interpreter::new(&mut state, &mut silence);
            interpreter.formulas = self.nesting + 1;
            interpreter.stack.clone_from(&self.frame);
            with_stack(|| work(&mut interpreter))
        })
    }
}

impl Drop for Frozen {
    /// A loop can chain formulas without limit, each holding the set-up that held the last.
    fn drop(&mut self) {
        with_stack(|| drop(self.state.take()));
    }
}

/// A function that the interpreter evaluates.
pub struct Interpreted {
    frozen: Frozen,
    code: Code,
    span: Span,
}

enum Code {
    /// `slot` is given each point in turn or, if `takes_vectors`, all at once.
    Expression {
        body: Expr,
        slot: usize,
        takes_vectors: bool,
    },
    Closure(Arc<Closure>),
}

impl Interpreted {
    pub fn expression(
        interpreter: &Interpreter,
        body: &Expr,
        slot: usize,
        takes_vectors: bool,
    ) -> Self {
        let frame = interpreter.stack[interpreter.base..].to_vec();
        let code = Code::Expression { body: body.clone(), slot, takes_vectors };
        Self { frozen: Frozen::new(interpreter, Some(body), frame), code, span: body.span.clone() }
    }

    pub fn closure(interpreter: &Interpreter, closure: &Arc<Closure>) -> Result<Self> {
        if closure.definition.parameters.len() != 1 {
            let (head, name) = (closure.head(), closure.definition.name.text());
            return Err(Diagnostic::new(format!(
                "a function of one number is wanted, not `{head}`"
            ))
            .help(format!("fix the others in a formula, as in `{name}(x, 1)`")));
        }
        let (frozen, span) =
            (Frozen::for_closure(interpreter, closure), closure.definition.span.clone());
        Ok(Self { frozen, code: Code::Closure(closure.clone()), span })
    }

    fn fill(
        &self,
        interpreter: &mut Interpreter,
        points: &[f64],
        values: &mut [f64],
    ) -> Result<()> {
        if let Code::Expression { body, slot, takes_vectors: true } = &self.code {
            *interpreter.local_mut(*slot) = points.to_vec().into();
            let results: Vector = interpreter.operand(body)?.to("the formula's value")?;
            values.iter_mut().zip(results.iter()).for_each(|(value, result)| *value = *result);
            return Ok(());
        }
        for (value, &point) in values.iter_mut().zip(points) {
            interpreter.monitor.check()?;
            let result = match &self.code {
                Code::Closure(closure) => interpreter.apply(closure, &[point])?,
                Code::Expression { body, slot, .. } => {
                    *interpreter.local_mut(*slot) = point.into();
                    interpreter.operand(body)?
                }
            };
            *value = result.to("a formula's value at one point")?;
        }
        Ok(())
    }
}

impl Function for Interpreted {
    fn is_costly(&self) -> bool {
        self.frozen.is_costly
    }

    /// A question at a point is smooth, but for what its target brings.
    fn landmarks(&self, on: Interval) -> numerics::Result<Option<Landmarks>> {
        let Code::Expression { takes_vectors: true, .. } = self.code else { return Ok(None) };
        match self.frozen.state.as_ref().and_then(|state| state.setup.target().ok()) {
            Some(target) => target.function.landmarks(on),
            None => Ok(Some(Landmarks::default())),
        }
    }

    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> numerics::Result<()> {
        let outcome = self.frozen.thaw(|interpreter| self.fill(interpreter, points, values));
        Ok(outcome.map_err(|error| error.at(&self.span))?)
    }
}
