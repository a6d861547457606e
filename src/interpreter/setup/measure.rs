//! The setting `measure`: the law of X.

use std::sync::Arc;

use crate::interpreter::{Argument, FromValue, Object, Result, Value};
use crate::number::rounded;
use crate::numerics::{self, Interval, Law, Measure};
use crate::output::{Figure, Output, Report, View};

type Maker = dyn Fn(Interval) -> numerics::Result<Measure> + Send + Sync;

/// A measure with its name. Clones share it, and with it any work that it has done.
#[derive(Clone)]
pub struct MeasureValue {
    measure: Arc<Measure>,
    name: Arc<str>,
    /// How to make it on another interval, if it follows the domain.
    maker: Option<Arc<Maker>>,
}

impl Default for MeasureValue {
    fn default() -> Self {
        let uniform = Self::movable("uniform", Interval::STANDARD, Measure::uniform);
        uniform.expect("the standard interval is finite")
    }
}

impl MeasureValue {
    /// A measure that stays where it is.
    pub fn fixed(name: &str, measure: Measure) -> Self {
        Self { measure: Arc::new(measure), name: name.into(), maker: None }
    }

    /// A measure on the domain, which will follow it if it becomes the setting.
    pub fn movable(
        name: &str,
        domain: Interval,
        maker: impl Fn(Interval) -> numerics::Result<Measure> + Send + Sync + 'static,
    ) -> Result<Self> {
        let fixed = Self::fixed(name, maker(domain)?);
        Ok(Self { maker: Some(Arc::new(maker)), ..fixed })
    }

    pub(super) fn setting(argument: &Argument) -> Result<Self> {
        let value: Self = argument.to()?;
        Ok(Self { maker: value.maker.clone().filter(|_| argument.is_direct), ..value })
    }

    pub fn measure(&self) -> &Measure {
        &self.measure
    }

    pub(super) fn follows_domain(&self) -> bool {
        self.maker.is_some()
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.measure, &other.measure)
    }

    pub(super) fn follow(&mut self, domain: Interval) -> Result<()> {
        if let Some(maker) = self.maker.as_ref().filter(|_| self.measure.support() != domain) {
            self.measure = Arc::new(maker(domain)?);
        }
        Ok(())
    }

    /// Its name, without its interval: "uniform", "density 1 - x^2".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// As a report names it: "uniform on [-1, 1]".
    pub fn summary(&self) -> String {
        match self.measure.law() {
            Law::Normal { .. }
            | Law::Lognormal { .. }
            | Law::Exponential { .. }
            | Law::Discrete => self.name.to_string(),
            _ => format!("{} on {}", self.name, self.measure.support()),
        }
    }
}

impl Object for MeasureValue {
    fn describe(&self) -> String {
        format!("the measure {}", self.summary())
    }

    fn show(&self, digits: usize) -> Result<Vec<Output>> {
        let mut report = Report::new(self.summary());
        if self.measure.law() == Law::Density {
            report = report.fact("mass", rounded(self.measure.mass()?, digits));
        }
        Ok(report.into())
    }

    fn plot(&self, view: &View) -> Option<Result<Figure>> {
        Some(self.figure(view))
    }

    fn fields(&self) -> Vec<String> {
        vec!["mass".into()]
    }

    fn field(&self, name: &str) -> Option<Result<Value>> {
        (name == "mass").then(|| Ok(self.measure.mass()?.into()))
    }
}

impl FromValue for MeasureValue {
    const EXPECTED: &'static str = "a measure, such as `normal` or `density(1 - x^2)`";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Ok(value.downcast().cloned())
    }
}
