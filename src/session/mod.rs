//! One user's variables and settings, which every front end drives.

mod completion;
mod context;
mod exchange;
mod inspection;
mod meter;
mod readiness;
mod transcript;

pub use completion::{Candidate, CandidateKind, Completions};
pub use meter::{Meter, Reading};
pub use readiness::Readiness;
pub use transcript::Transcript;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::builtins::TOPICS;
use crate::interpreter::{Interpreter, State, with_stack};
use crate::numerics::monitor::Monitor;
use crate::output::Sink;
use crate::syntax::tree::Statement;
use crate::syntax::{self, Diagnostic, Source};

/// Runs programs, and keeps their variables, settings and random stream between runs.
///
/// ```
/// use orthofit::output::Output;
/// use orthofit::{Session, Source};
///
/// let mut shown = Vec::new();
/// Session::new().run(Source::new("example", "v = 1..3; print v*v"), &mut shown)?;
/// assert_eq!(shown, [Output::Text("[1, 4, 9]".into())]);
/// # Ok::<(), orthofit::Diagnostic>(())
/// ```
pub struct Session {
    state: State,
    monitor: Monitor,
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// A session with no variables and the default settings.
    pub fn new() -> Self {
        Self { state: State::new(TOPICS), monitor: Monitor::default() }
    }

    /// A new session for someone who watches each statement, so that `save` says what it wrote.
    pub fn interactive() -> Self {
        let mut session = Self::new();
        session.state.is_interactive = true;
        session
    }

    /// The handle through which another thread interrupts a run, or reads its progress.
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    /// Runs a program up to its first error, and sends what it shows to `sink`. Nothing runs if the
    /// syntax is wrong, and a statement that fails changes no variable, setting or random stream.
    pub fn run(&mut self, source: Source, sink: &mut dyn Sink) -> Result<(), Diagnostic> {
        let (source, monitor) = (Arc::new(source), self.monitor());
        monitor.resume();
        let run = || {
            let program = syntax::parse(&source)?;
            program.into_iter().try_for_each(|statement| self.transact(&source, statement, sink))
        };
        monitor.watch(|| with_stack(|| catching_bugs(run)))
    }

    /// Finds the first mistake in the syntax of a program, without running it.
    pub fn check(source: &Source) -> Result<(), Diagnostic> {
        with_stack(|| syntax::parse(&Arc::new(source.clone())).map(drop))
    }

    fn transact(
        &mut self,
        source: &Source,
        statement: Statement,
        sink: &mut dyn Sink,
    ) -> Result<(), Diagnostic> {
        let (checkpoint, span) = (self.state.checkpoint(), statement.span.clone());
        let outcome = catching_bugs(|| {
            self.monitor.check()?;
            let mut interpreter = Interpreter::new(&mut self.state, sink);
            interpreter.enter(source)?;
            interpreter.top_level(statement, true)
        });
        match outcome {
            Ok(()) => self.state.commit(),
            Err(_) => self.state.roll_back(checkpoint),
        }
        outcome.map_err(|error| error.at(&span))
    }
}

/// Turns a panic into an error, so that a bug does not cost the user the session.
pub fn catching_bugs<T>(work: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let reason = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
        Err(Diagnostic::new(format!("internal error: {reason}"))
            .help("this is a bug in orthofit; your variables and settings are as they were"))
    })
}
