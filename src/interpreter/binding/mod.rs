//! Built-ins as records, and how the arguments of a call reach them.

mod binder;
mod builtin;
mod call;
mod help;
mod matching;
mod sweep;

pub use builtin::{Arity, Builtin, Form, Kind, OfVector, Parameter, Pointwise, Topic};
pub use call::{Argument, Call};
pub use sweep::{Item, Loop};
