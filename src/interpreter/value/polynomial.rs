//! Polynomials as values, and arithmetic on them.

use std::sync::Arc;

use super::{Object, Value};
use crate::interpreter::{Diagnostic, Result};
use crate::numerics::{Function, Operator, Polynomial};

pub struct PolynomialValue(Arc<Polynomial>);

impl PolynomialValue {
    pub fn new(polynomial: Polynomial) -> Self {
        Self(Arc::new(polynomial))
    }
}

impl Object for PolynomialValue {
    fn describe(&self) -> String {
        format!("a polynomial of degree {}", self.0.degree())
    }

    fn polynomial(&self) -> Option<&Polynomial> {
        Some(&self.0)
    }

    fn function(&self) -> Option<Arc<dyn Function>> {
        Some(self.0.clone())
    }
}

/// An operation in which one side or both are polynomials.
pub fn combine(_operator: Operator, a: &Value, b: &Value) -> Result<Value> {
    Err(Diagnostic::new(format!("cannot combine {} with {}", a.describe(), b.describe())))
}
