//! From a value to the Rust type that a built-in wants, or an error that says what was expected.

use std::sync::Arc;

use nalgebra::DMatrix;

use super::{Array, Shape, Value};
use crate::interpreter::{Diagnostic, Result};
use crate::numerics::{Interval, Polynomial, matrix};

/// The numbers of a vector, shared without a copy.
pub type Vector = Arc<Vec<f64>>;

/// A type that an argument can be read as.
pub trait FromValue: Sized {
    /// A noun phrase: "a whole number".
    const EXPECTED: &'static str;

    /// `None` where the value is of another kind.
    fn from_value(value: &Value) -> Result<Option<Self>>;
}

impl Value {
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    /// Reads the value as a `T`. `role` names it in the message: "the degree".
    #[inline]
    pub fn to<T: FromValue>(&self, role: &str) -> Result<T> {
        T::from_value(self)?.ok_or_else(|| self.mismatch(role, T::EXPECTED))
    }

    /// The error for a value that is not what its `role` needs.
    #[cold]
    pub fn mismatch(&self, role: &str, expected: &str) -> Diagnostic {
        let error =
            Diagnostic::new(format!("{role} must be {expected}, but it is {}", self.describe()));
        match self {
            Self::Builtin(builtin) => error.help(format!("call it: `{}`", builtin.signature())),
            _ => error,
        }
    }
}

impl FromValue for Value {
    const EXPECTED: &'static str = "a value";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Ok(Some(value.clone()))
    }
}

impl FromValue for f64 {
    const EXPECTED: &'static str = "a number";

    #[inline]
    fn from_value(value: &Value) -> Result<Option<Self>> {
        match value {
            Value::Object(_) => Ok(value.clone().plain()?.as_number()),
            _ => Ok(value.as_number()),
        }
    }
}

impl FromValue for usize {
    const EXPECTED: &'static str = "a whole number, not negative";

    /// Sizes beyond `usize` saturate, and then meet a limit.
    fn from_value(value: &Value) -> Result<Option<Self>> {
        let whole = f64::from_value(value)?.filter(|n| *n >= 0.0 && n.fract() == 0.0);
        Ok(whole.map(|number| (number as Self).min(Self::MAX / 4)))
    }
}

impl FromValue for bool {
    const EXPECTED: &'static str = "true or false";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Ok(if let Value::Bool(truth) = *value { Some(truth) } else { None })
    }
}

impl FromValue for String {
    const EXPECTED: &'static str = "a string in double quotes";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Ok(if let Value::Text(text) = value { Some(text.to_string()) } else { None })
    }
}

impl FromValue for Array {
    const EXPECTED: &'static str = "a vector or a matrix";

    /// A number counts as a vector of one.
    fn from_value(value: &Value) -> Result<Option<Self>> {
        let plain = match value.clone().plain()? {
            Value::List(list) => list.as_array()?.unwrap_or_default(),
            Value::Object(object) => object.numbers().map(Value::from).unwrap_or_default(),
            plain => plain,
        };
        Ok(match plain {
            Value::Array(array) => Some(array),
            other => other.as_number().map(|number| Self::new(Shape::Vector, vec![number])),
        })
    }
}

impl FromValue for Vector {
    const EXPECTED: &'static str = "a vector of numbers";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        let is_line = |array: &Array| array.size().0 == 1 || array.size().1 == 1;
        Ok(Array::from_value(value)?.filter(is_line).map(|array| array.numbers().clone()))
    }
}

impl FromValue for DMatrix<f64> {
    const EXPECTED: &'static str = "a matrix";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Ok(Array::from_value(value)?.map(|array| matrix::copy(array.view())).transpose()?)
    }
}

impl FromValue for Interval {
    const EXPECTED: &'static str = "an interval such as [0, 1]";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        match Vector::from_value(value)?.as_deref().map(Vec::as_slice) {
            Some(&[lower, upper]) => Ok(Some(Self::new(lower, upper)?)),
            _ => Ok(None),
        }
    }
}

impl FromValue for Polynomial {
    const EXPECTED: &'static str = "a polynomial or a fit";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Ok(value.polynomial().cloned())
    }
}
