//! What a session remembers between statements, and how a failed statement is undone.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::setup::Setup;
use super::{Builtin, Topic, Value};
use crate::files;
use crate::numerics::random::{self, Stream};

/// Every session starts from this seed, so that a script always prints the same digits.
pub const FIRST_SEED: u64 = 0;

pub struct State {
    pub setup: Setup,
    pub stream: Stream,
    /// Significant digits in everything but `print`.
    pub digits: usize,
    pub topics: &'static [Topic],
    /// Whether someone watches each statement, as in the REPL or a notebook.
    pub is_interactive: bool,
    /// The texts from the command line, which as paths are relative to the shell's folder.
    pub arguments: Vec<Arc<str>>,
    pub files: Arc<Files>,
    slots: HashMap<Arc<str>, usize>,
    variables: Vec<Variable>,
    /// The values that the running statement has replaced.
    journal: Vec<(usize, Value)>,
}

/// A name that has been seen, with the variable and the built-in that it may stand for.
#[derive(Clone)]
pub struct Variable {
    pub name: Arc<str>,
    pub value: Value,
    builtin: Option<&'static Builtin>,
    is_journalled: bool,
}

/// How the session has used each file. A failed statement does not undo that.
#[derive(Default)]
pub struct Files(Mutex<HashMap<PathBuf, Use>>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    None,
    Loaded,
    Written,
}

impl Files {
    /// Records a use of a file, and gives the greatest so far.
    pub fn record(&self, path: &Path, now: Use) -> Use {
        let Ok(path) = path.canonicalize() else { return Use::None };
        let mut uses = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let path = files::linked(uses.keys(), &path).cloned().unwrap_or(path);
        *uses.entry(path).and_modify(|known| *known = now.max(*known)).or_insert(now)
    }
}

/// The state before a statement, but for the variables, which the journal holds.
pub struct Checkpoint(Setup, Stream, usize);

impl State {
    pub fn new(topics: &'static [Topic]) -> Self {
        Self {
            setup: Setup::default(),
            stream: random::stream(FIRST_SEED, 0),
            digits: 6,
            topics,
            is_interactive: false,
            arguments: Vec::new(),
            files: Arc::default(),
            slots: HashMap::new(),
            variables: Vec::new(),
            journal: Vec::new(),
        }
    }

    pub fn builtins(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        self.topics.iter().flat_map(Topic::builtins)
    }

    pub fn builtin_named(&self, name: &str) -> Option<&'static Builtin> {
        self.builtins().find(|builtin| builtin.name == name)
    }

    /// The variables that are set, in the order in which their names first came up.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| variable.value.is_set())
    }

    pub fn variable_named(&self, name: &str) -> Option<&Value> {
        self.global(*self.slots.get(name)?)
    }

    pub fn slot(&mut self, name: &str) -> usize {
        if let Some(&slot) = self.slots.get(name) {
            return slot;
        }
        let (name, builtin): (Arc<str>, _) = (name.into(), self.builtin_named(name));
        self.slots.insert(name.clone(), self.variables.len());
        let value = Value::Nothing;
        self.variables.push(Variable { name, value, builtin, is_journalled: false });
        self.variables.len() - 1
    }

    #[inline(always)]
    pub(super) fn builtin(&self, slot: usize) -> Option<&'static Builtin> {
        self.variables[slot].builtin
    }

    #[inline(always)]
    pub(super) fn global(&self, slot: usize) -> Option<&Value> {
        Some(&self.variables[slot].value).filter(|value| value.is_set())
    }

    /// A global to change. Its first change in a statement is recorded, to be undone on failure.
    #[inline(always)]
    pub(super) fn global_mut(&mut self, slot: usize) -> &mut Value {
        let variable = &mut self.variables[slot];
        if !variable.is_journalled {
            variable.is_journalled = true;
            self.journal.push((slot, variable.value.clone()));
        }
        &mut variable.value
    }

    /// A global to change as a statement's last act. No record is kept, so no vector is copied.
    pub fn global_mut_for_good(&mut self, slot: usize) -> &mut Value {
        &mut self.variables[slot].value
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.setup.clone(), self.stream.clone(), self.digits)
    }

    pub fn commit(&mut self) {
        for (slot, _) in self.journal.drain(..) {
            self.variables[slot].is_journalled = false;
        }
    }

    pub fn roll_back(&mut self, Checkpoint(setup, stream, digits): Checkpoint) {
        (self.setup, self.stream, self.digits) = (setup, stream, digits);
        for (slot, value) in &mut self.journal {
            self.variables[*slot].value = std::mem::take(value);
        }
        self.commit();
    }

    /// A copy with only the variables that `keep` accepts, and the set-up only if it is wanted.
    pub(super) fn excerpt(&self, keep: impl Fn(usize) -> bool, with_setup: bool) -> Self {
        let copy = |(slot, variable): (usize, &Variable)| Variable {
            value: if keep(slot) { variable.value.clone() } else { Value::Nothing },
            name: variable.name.clone(),
            is_journalled: false,
            ..*variable
        };
        Self {
            setup: if with_setup { self.setup.clone() } else { Setup::default() },
            stream: self.stream.clone(),
            arguments: self.arguments.clone(),
            files: self.files.clone(),
            slots: self.slots.clone(),
            variables: self.variables.iter().enumerate().map(copy).collect(),
            journal: Vec::new(),
            ..*self
        }
    }
}
