//! What results, settings' values, polynomials, tables and plots have in common.

use std::any::Any;
use std::sync::Arc;

use super::{Keys, Value};
use crate::data::Table;
use crate::interpreter::Result;
use crate::numerics::{Function, Polynomial};
use crate::output::{Figure, Output, Report, View};

/// A value with behaviour of its own. A method that gives `None` says "not for this kind".
pub trait Object: Any + Send + Sync {
    /// A noun phrase for messages and `vars`: "a polynomial of degree 3".
    fn describe(&self) -> String;

    /// What it shows as a statement, to this many significant digits.
    fn show(&self, _digits: usize) -> Result<Vec<Output>> {
        Ok(Report::new(self.describe()).into())
    }

    /// The number that it is, where it is nothing more in a vector.
    fn number(&self) -> Option<f64> {
        None
    }

    /// What it stands for in an expression.
    fn plain(&self) -> Option<Result<Value>> {
        self.number().map(|number| Ok(number.into()))
    }

    /// The numbers that it gives where a vector is asked for, if it has no plain value.
    fn numbers(&self) -> Option<Vec<f64>> {
        None
    }

    /// The names of its fields.
    fn fields(&self) -> Vec<String> {
        Vec::new()
    }

    fn field(&self, _name: &str) -> Option<Result<Value>> {
        None
    }

    /// `object[keys]`, where that is not a part of its plain value.
    fn index(&self, _keys: &Keys) -> Option<Result<Value>> {
        None
    }

    /// What `length` gives, where that is not the length of its plain value.
    fn length(&self) -> Option<usize> {
        None
    }

    /// The polynomial that it acts as, in arithmetic too.
    fn polynomial(&self) -> Option<&Polynomial> {
        None
    }

    /// What a call of it evaluates.
    fn function(&self) -> Option<Arc<dyn Function>> {
        Some(Arc::new(self.polynomial()?.clone()))
    }

    /// Its default plot.
    fn plot(&self, _view: &View) -> Option<Result<Figure>> {
        None
    }

    /// What `save` writes, where that is not its plain value.
    fn table(&self) -> Option<Result<Table>> {
        None
    }
}

impl From<Report> for Vec<Output> {
    fn from(report: Report) -> Self {
        vec![Output::Report(report)]
    }
}
