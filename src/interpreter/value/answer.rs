//! The result of a question: a plain value with fields, a report and a plot, each made on demand.

use std::sync::OnceLock;

use super::{Object, Value};
use crate::data::Table;
use crate::interpreter::Result;
use crate::numerics::cached;
use crate::output::{Figure, Output, Report, View};

type Lazy<T> = Box<dyn Fn() -> Result<T> + Send + Sync>;
type Reporter = Box<dyn Fn(usize) -> Result<Report> + Send + Sync>;
type Plotter = Box<dyn Fn(&View) -> Result<Figure> + Send + Sync>;

/// A built-in's result. A sweep reads only its number, so everything else waits until it is used.
pub struct Answer {
    description: &'static str,
    plain: Option<Value>,
    fields: Vec<Field>,
    report: Reporter,
    plot: Option<Plotter>,
    table: Option<Lazy<Table>>,
}

struct Field {
    name: &'static str,
    make: Lazy<Value>,
    value: OnceLock<Value>,
}

impl Answer {
    /// `description` is a noun phrase, and `report` is given the number of digits to show.
    pub fn new(
        description: &'static str,
        report: impl Fn(usize) -> Result<Report> + Send + Sync + 'static,
    ) -> Self {
        let report = Box::new(report);
        Self { description, plain: None, fields: Vec::new(), report, plot: None, table: None }
    }

    /// Sets what it stands for in an expression.
    pub fn with_value(self, plain: impl Into<Value>) -> Self {
        Self { plain: Some(plain.into()), ..self }
    }

    pub fn with_field(self, name: &'static str, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.with_lazy_field(name, move || Ok(value.clone()))
    }

    /// Adds a field that is computed once, when it is first read.
    pub fn with_lazy_field(
        mut self,
        name: &'static str,
        make: impl Fn() -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        self.fields.push(Field { name, make: Box::new(make), value: OnceLock::new() });
        self
    }

    pub fn with_plot(self, plot: impl Fn(&View) -> Result<Figure> + Send + Sync + 'static) -> Self {
        Self { plot: Some(Box::new(plot)), ..self }
    }

    /// Sets what `save` writes.
    pub fn with_table(self, table: impl Fn() -> Result<Table> + Send + Sync + 'static) -> Self {
        Self { table: Some(Box::new(table)), ..self }
    }
}

impl Object for Answer {
    fn describe(&self) -> String {
        self.description.into()
    }

    fn show(&self, digits: usize) -> Result<Vec<Output>> {
        (self.report)(digits).map(Into::into)
    }

    fn number(&self) -> Option<f64> {
        self.plain.as_ref()?.as_number()
    }

    fn plain(&self) -> Option<Result<Value>> {
        self.plain.clone().map(Ok)
    }

    fn fields(&self) -> Vec<String> {
        self.fields.iter().map(|field| field.name.into()).collect()
    }

    fn field(&self, name: &str) -> Option<Result<Value>> {
        let Field { make, value, .. } = self.fields.iter().find(|field| field.name == name)?;
        Some(cached(value, make).cloned())
    }

    fn plot(&self, view: &View) -> Option<Result<Figure>> {
        self.plot.as_ref().map(|plot| plot(view))
    }

    fn table(&self) -> Option<Result<Table>> {
        self.table.as_ref().map(|table| table())
    }
}
