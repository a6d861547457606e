//! The values that programs compute with.

mod answer;
mod array;
mod convert;
mod display;
pub(super) mod format;
mod list;
mod object;
pub mod polynomial;

use std::any::Any;
use std::sync::Arc;

pub use answer::Answer;
pub use array::{Array, Shape};
pub use convert::{FromValue, Vector};
pub use display::{matrix_grid, shortened};
pub use list::List;
use nalgebra::DMatrix;
pub use object::Object;

pub use super::indexing::{Key, Keys};
use super::{Builtin, Diagnostic, Result, suggest};
use crate::numerics::{Polynomial, limits};
use crate::syntax::Span;
use crate::syntax::tree::Definition;

/// Anything that a variable can hold. Clones share their contents.
#[derive(Clone, Default)]
pub enum Value {
    /// What `print` gives, and what an unset variable holds.
    #[default]
    Nothing,
    Number(f64),
    Bool(bool),
    Builtin(&'static Builtin),
    Text(Arc<String>),
    Array(Array),
    List(List),
    Function(Arc<Closure>),
    /// A result, a setting's value, a polynomial, a table or a plot.
    Object(Arc<dyn Object>),
}

impl Value {
    /// Whether the two are one value, as far as can be told without looking inside them.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nothing, Self::Nothing) => true,
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits(),
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Builtin(a), Self::Builtin(b)) => std::ptr::eq(*a, *b),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => {
                Arc::ptr_eq(a.numbers(), b.numbers()) && a.size() == b.size()
            }
            (Self::List(a), Self::List(b)) => std::ptr::eq(a.items(), b.items()),
            (Self::Function(a), Self::Function(b)) => Arc::ptr_eq(a, b),
            (Self::Object(a), Self::Object(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// A user's function, with the locals of the function that it was defined in.
pub struct Closure {
    pub(super) definition: Arc<Definition>,
    pub(super) captured: Vec<Value>,
}

impl Closure {
    pub(super) fn new(definition: Arc<Definition>, captured: Vec<Value>) -> Self {
        Self { definition, captured }
    }

    /// Its name and parameters: `f(s, t)`.
    pub fn head(&self) -> String {
        let parameters: Vec<_> = self.definition.parameters.iter().map(Span::text).collect();
        format!("{}({})", self.definition.name.text(), parameters.join(", "))
    }

    /// The whole definition, as the user wrote it.
    pub fn source(&self) -> &str {
        self.definition.span.text()
    }
}

impl Drop for Closure {
    /// A loop can chain closures without limit, each capturing the last.
    fn drop(&mut self) {
        super::with_stack(|| self.captured.clear());
    }
}

impl Value {
    #[inline(always)]
    pub fn is_set(&self) -> bool {
        !matches!(self, Self::Nothing)
    }

    /// Assigns a number. Where it replaces one, no whole value is copied, which stalls a loop.
    #[inline(always)]
    pub(super) fn set_number(&mut self, number: f64) {
        match self {
            Self::Number(old) => *old = number,
            _ => *self = Self::Number(number),
        }
    }

    pub fn text(text: &str) -> Result<Self> {
        Self::joined_text(Arc::default(), text)
    }

    /// `head` and then `tail`. The head is not copied unless something else holds it.
    pub(super) fn joined_text(mut head: Arc<String>, tail: &str) -> Result<Self> {
        if head.len() + tail.len() > limits::MAX_NUMBERS {
            return Err(Diagnostic::new("this string is too large: the limit is 2^28 bytes"));
        }
        Arc::make_mut(&mut head).push_str(tail);
        Ok(Self::Text(head))
    }

    pub fn object(&self) -> Option<&dyn Object> {
        match self {
            Self::Object(object) => Some(&**object),
            _ => None,
        }
    }

    /// The object inside, if it is a `T`.
    pub fn downcast<T: Object>(&self) -> Option<&T> {
        (self.object()? as &dyn Any).downcast_ref()
    }

    pub fn polynomial(&self) -> Option<&Polynomial> {
        self.object()?.polynomial()
    }

    pub fn is_callable(&self) -> bool {
        match self {
            Self::Function(_) | Self::Builtin(_) => true,
            Self::Object(object) => object.function().is_some(),
            _ => false,
        }
    }

    /// A result as its plain number or vector, and anything else as it is.
    #[inline]
    pub fn plain(self) -> Result<Self> {
        self.object().and_then(Object::plain).unwrap_or(Ok(self))
    }

    /// Roughly how many numbers' worth of memory it takes.
    pub fn footprint(&self) -> usize {
        const OWN: usize = size_of::<Value>() / size_of::<f64>();
        OWN + match self {
            Self::Array(array) => array.numbers().len(),
            Self::List(list) => list.footprint(),
            Self::Text(text) => text.len() / size_of::<f64>(),
            _ => 0,
        }
    }

    pub(super) fn field(&self, name: &Span) -> Result<Self> {
        if let Some(value) = self.object().and_then(|object| object.field(name.text())) {
            return value;
        }
        let error =
            Diagnostic::new(format!("there is no `.{}` in {}", name.text(), self.describe()));
        Err(match (self, name.text()) {
            (Self::Object(object), _) => suggest::among(error, name, &object.fields(), "fields"),
            (Self::Array(_), "T") => error.at(name).help("the transpose is written `A'`"),
            (Self::Array(_), _) => error.at(name).help("functions go in front, as in `length(v)`"),
            _ => error.at(name),
        })
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Self::Array(array)
    }
}

impl From<Vec<f64>> for Value {
    fn from(numbers: Vec<f64>) -> Self {
        Array::new(Shape::Vector, numbers).into()
    }
}

impl From<Vector> for Value {
    fn from(numbers: Vector) -> Self {
        Array::new(Shape::Vector, numbers).into()
    }
}

impl From<DMatrix<f64>> for Value {
    fn from(matrix: DMatrix<f64>) -> Self {
        Array::from(matrix).into()
    }
}

impl From<Closure> for Value {
    fn from(closure: Closure) -> Self {
        Self::Function(Arc::new(closure))
    }
}

impl<T: Object> From<T> for Value {
    fn from(object: T) -> Self {
        Self::Object(Arc::new(object))
    }
}
