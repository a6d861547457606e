//! Runs syntax trees: values, scopes, the set-up, and the binding of arguments.

mod arithmetic;
mod binding;
mod errors;
mod evaluate;
mod execute;
mod formula;
mod functions;
mod growth;
mod indexing;
mod iteration;
mod resolve;
mod scalar;
pub mod setup;
mod state;
pub mod suggest;
mod value;

pub use arithmetic::{binary, unary};
pub use binding::*;
pub use formula::StoredFormula;
pub use state::{State, Use};
pub use value::*;

use crate::numerics::monitor::Monitor;
use crate::output::{Output, Sink};
pub use crate::syntax::Diagnostic;
use crate::syntax::tree::Name;

/// The result of running anything.
pub type Result<T> = std::result::Result<T, Diagnostic>;

/// One run of a program over a session's state.
pub struct Interpreter<'a> {
    pub state: &'a mut State,
    sink: &'a mut dyn Sink,
    monitor: Monitor,
    /// The frames of all running functions. An unset slot holds [`Value::Nothing`].
    stack: Vec<Value>,
    /// Where the running frame starts in `stack`.
    base: usize,
    /// How many user functions are running.
    depth: usize,
    /// How many formulas are being compiled or evaluated, one inside another.
    formulas: usize,
    /// Whether a recursion has reached its limit.
    has_run_away: bool,
    /// The warnings that are given only once, and have been.
    warned: Vec<&'static str>,
    /// Whether an enclosing loop already reports progress.
    in_loop: bool,
    /// The scripts that are running, outermost first.
    scripts: Vec<Option<std::path::PathBuf>>,
}

impl<'a> Interpreter<'a> {
    pub fn new(state: &'a mut State, sink: &'a mut dyn Sink) -> Self {
        let (monitor, stack, scripts) = (Monitor::current(), Vec::new(), Vec::new());
        Self {
            state,
            sink,
            monitor,
            stack,
            base: 0,
            depth: 0,
            formulas: 0,
            has_run_away: false,
            warned: Vec::new(),
            in_loop: false,
            scripts,
        }
    }

    pub fn emit(&mut self, output: Output) -> Result<()> {
        self.sink.emit(output).map_err(errors::output_failed)
    }

    /// The variable that `name` means here, if it is set.
    #[inline(always)]
    fn variable(&self, name: &Name) -> Option<&Value> {
        let local = name.local.map(|slot| &self.stack[self.base + slot]);
        local.filter(|value| value.is_set()).or_else(|| self.state.global(name.global))
    }

    /// The built-in that `name` means here, unless a variable hides it.
    fn bare_builtin(&self, name: &Name) -> Option<&'static Builtin> {
        self.state.builtin(name.global).filter(|_| self.variable(name).is_none())
    }

    #[inline(always)]
    fn local_mut(&mut self, slot: usize) -> &mut Value {
        &mut self.stack[self.base + slot]
    }
}

/// Runs `work` with enough stack for the deepest tree that the parser allows.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(6 << 20, 32 << 20, work)
}
