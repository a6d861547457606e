//! What a built-in's body is given: its arguments, and the session around it.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use rand::Rng;

use super::{Arity, Builtin, Form, Kind};
use crate::interpreter::formula::TwoReadings;
use crate::interpreter::setup::Setup;
use crate::interpreter::{Diagnostic, FromValue, Interpreter, Result, Value};
use crate::output::Output;
use crate::syntax::Span;
use crate::syntax::tree::{ArgumentNode, CallNode};

/// An evaluated argument.
#[derive(Clone)]
pub struct Argument {
    /// The name of its parameter.
    pub name: &'static str,
    pub value: Value,
    /// Its source, for labels and for errors to point at.
    pub span: Span,
    /// It came straight from a built-in, not through a variable, so it may follow the domain.
    pub is_direct: bool,
}

impl Argument {
    pub fn new(name: &'static str, value: Value, span: &Span) -> Self {
        Self { name, value, span: span.clone(), is_direct: false }
    }

    pub fn to<T: FromValue>(&self) -> Result<T> {
        let converted = self.blame(T::from_value(&self.value))?;
        converted.ok_or_else(|| self.mismatch(T::EXPECTED))
    }

    /// The error for an argument that should have been what `expected` says.
    pub fn mismatch(&self, expected: &str) -> Diagnostic {
        self.value.mismatch(&format!("`{}`", self.name), expected).at(&self.span)
    }

    /// This argument of kind `PerPoint`, once it is known which `points` it is for.
    pub fn for_points(&self, points: &[f64]) -> Result<Self> {
        let settled = self.value.downcast::<TwoReadings>().map(|both| both.settle(points));
        Ok(Self { value: settled.unwrap_or_else(|| Ok(self.value.clone()))?, ..self.clone() })
    }

    /// Makes a failure point at this argument.
    pub fn blame<T>(&self, outcome: std::result::Result<T, impl Into<Diagnostic>>) -> Result<T> {
        outcome.map_err(|error| error.into().at(&self.span))
    }
}

/// One call of a built-in. An error that points nowhere is made to point at the whole call.
pub struct Call<'c, 'a> {
    pub interpreter: &'c mut Interpreter<'a>,
    pub builtin: &'static Builtin,
    pub span: &'c Span,
    /// In the order written, without the overrides.
    pub arguments: Vec<Argument>,
    pub(super) deferred: Vec<&'c ArgumentNode>,
    pub(super) node: Option<&'c CallNode>,
    /// A bit for each parameter that the body has asked for.
    asked: Cell<u64>,
}

impl<'c, 'a> Call<'c, 'a> {
    pub(super) fn new(
        interpreter: &'c mut Interpreter<'a>,
        builtin: &'static Builtin,
        span: &'c Span,
        node: Option<&'c CallNode>,
    ) -> Self {
        let (arguments, deferred) = (Vec::new(), Vec::new());
        Self { interpreter, builtin, span, arguments, deferred, node, asked: Cell::new(0) }
    }

    /// The argument for a parameter, if it was given.
    pub fn argument(&self, name: &str) -> Option<&Argument> {
        let index = self.builtin.parameters.iter().position(|parameter| parameter.name == name);
        debug_assert!(index.is_some(), "no parameter {name}");
        self.asked.set(self.asked.get() | 1 << index?);
        self.arguments.iter().find(|argument| argument.name == name)
    }

    /// An option that was given, and that the body never asked for. A flag may well be idle, and a
    /// setting takes all its arguments in turn.
    pub(super) fn unread(&self) -> Option<&Argument> {
        let parameters = self.builtin.parameters.iter().enumerate();
        let mut unread = parameters.filter(|(index, parameter)| {
            matches!(parameter.arity, Arity::Optional | Arity::Named)
                && (parameter.kind != Kind::Flag && self.builtin.form != Form::Setting)
                && self.asked.get() & 1 << index == 0
        });
        unread.find_map(|(_, parameter)| self.arguments.iter().find(|a| a.name == parameter.name))
    }

    /// The argument for a parameter, or the error that asks for it.
    pub fn required(&self, name: &str) -> Result<&Argument> {
        self.argument(name).ok_or_else(|| {
            let parameter = self.builtin.parameters.iter().find(|parameter| parameter.name == name);
            self.builtin.missing(parameter.expect("a body asks only for its own parameters"))
        })
    }

    pub fn get<T: FromValue>(&self, name: &str) -> Result<T> {
        self.required(name)?.to()
    }

    pub fn option<T: FromValue>(&self, name: &str) -> Result<Option<T>> {
        self.argument(name).map(Argument::to).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.option(name)?.unwrap_or(false))
    }

    /// The set-up, with this call's overrides.
    pub fn setup(&self) -> &Setup {
        &self.interpreter.state.setup
    }

    /// The first setting that this call overrides.
    pub fn overridden(&self) -> Option<&'c str> {
        let names = self.node?.arguments.iter().filter_map(|argument| argument.name.as_ref());
        names.map(Span::text).find(|name| self.builtin.parameters.iter().all(|p| p.name != *name))
    }

    pub fn digits(&self) -> usize {
        self.interpreter.state.digits
    }

    /// The option `seed`, or else the next seed from the session's stream.
    pub fn seed(&mut self) -> Result<u64> {
        let given = self.option::<usize>("seed")?;
        if given.is_none() && self.interpreter.formulas > 0 {
            return Err(Diagnostic::new("a formula cannot draw random numbers: it must give one value for each x")
                .help("for noise on a target, set `noise sigma=0.1`; for a random constant, draw it into a variable first"));
        }
        Ok(given.map_or_else(|| self.interpreter.state.stream.next_u64(), |seed| seed as u64))
    }

    /// A file that the user names.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder(name).join(name)
    }

    /// What a path is relative to: the script that names it, or the shell's folder if it starts
    /// with a text from the command line, and is not written out in this call.
    pub fn folder(&self, name: &str) -> &Path {
        let is_given = |text: &str| {
            let is_whole =
                |rest: &str| text.ends_with('/') || !rest.starts_with(char::is_alphanumeric);
            !text.is_empty() && name.strip_prefix(text).is_some_and(is_whole)
        };
        let is_from_shell = self.interpreter.state.arguments.iter().any(|text| is_given(text))
            && !self.span.text().contains(&format!("\"{name}\""));
        let script = self.span.source.path.as_deref().filter(|_| !is_from_shell);
        script.and_then(Path::parent).unwrap_or(Path::new(""))
    }

    pub fn emit(&mut self, output: Output) -> Result<()> {
        self.interpreter.emit(output)
    }

    /// A warning that a loop does not repeat.
    pub fn warn_once(&mut self, warning: &'static str) -> Result<()> {
        if self.interpreter.warned.contains(&warning) {
            return Ok(());
        }
        self.interpreter.warned.push(warning);
        self.warn(warning)
    }

    pub fn warn(&mut self, warning: impl Into<String>) -> Result<()> {
        self.emit(Output::Warning(warning.into()))
    }
}
