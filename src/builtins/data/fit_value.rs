//! A fit as a value: its fields, its plot, and what is saved of it.

use std::sync::Arc;

use super::labels::Label;
use crate::builtins::questions::if_known;
use crate::data::{Column, Table};
use crate::interpreter::setup::PerPoint;
use crate::interpreter::{Diagnostic, FromValue, Object, Result, Value};
use crate::number::{counted, exact};
use crate::numerics::{self, Fit, Function, Interval, PerNode, Polynomial, cached};
use crate::output::{Figure, Output, Panel, Series, View};

pub(super) const DEFAULT_LEVEL: f64 = 0.95;

type Field = fn(&Fit) -> numerics::Result<Value>;

const FIELDS: [(&str, Field); 16] = [
    ("coeffs", |fit| Ok(fit.coefficients()?.into())),
    ("stderr", |fit| Ok(fit.standard_errors()?.into())),
    ("cov", |fit| Ok(fit.covariance()?.into())),
    ("pvalues", |fit| Ok(fit.p_values()?.into())),
    ("sigma", |fit| Ok(fit.residual_deviation()?.into())),
    ("rss", |fit| Ok(fit.residual_sum_of_squares()?.into())),
    ("r2", |fit| Ok(fit.r_squared()?.into())),
    ("residuals", |fit| Ok(fit.residuals()?.into())),
    ("fitted", |fit| Ok(fit.sample(fit.data().x())?.into())),
    ("x", |fit| Ok(fit.data().x().clone().into())),
    ("y", |fit| Ok(fit.data().y().clone().into())),
    ("loocv", |fit| Ok(fit.leave_one_out_error()?.into())),
    ("aic", |fit| Ok(fit.aic()?.into())),
    ("bic", |fit| Ok(fit.bic()?.into())),
    ("degree", |fit| Ok(fit.model().highest().into())),
    ("n", |fit| Ok(fit.data().count().into())),
];

/// What the noise or the weights of a fit were given as, which a new observation follows.
#[derive(Clone)]
pub(super) enum NoiseRule {
    Sigma(PerPoint),
    Weights(PerPoint),
}

impl NoiseRule {
    /// The rule, if it holds at any point, and is not a list for the data alone.
    pub(super) fn if_general(mut self) -> Option<Self> {
        let (Self::Sigma(given) | Self::Weights(given)) = &mut self;
        match given {
            PerPoint::Listed(_) => return None,
            PerPoint::Same(_) => {}
            _ => *given = PerPoint::Formula(given.formula()?.clone()),
        }
        Some(self)
    }

    /// The deviation of a new observation at each point.
    pub(super) fn deviations(&self, fit: &Fit, points: &[f64]) -> Result<PerNode> {
        let weights = match self {
            Self::Sigma(sigma) => return sigma.per_node(points),
            Self::Weights(weights) => weights.at(points)?,
        };
        let scale = fit.residual_deviation()?;
        let deviation = |(&weight, &x): (&f64, &f64)| match weight > 0.0 || x.is_nan() {
            true => Ok(if x.is_nan() { scale } else { scale / weight.sqrt() }),
            false => Err(Diagnostic::new(format!(
                "a new observation needs a positive weight, but at x = {} the fit's is {}",
                exact(x),
                exact(weight)
            ))
            .help("give its deviation with `sigma=`")),
        };
        let each = weights.iter().zip(points).map(deviation);
        Ok(PerNode::Each(Arc::new(each.collect::<Result<_>>()?)))
    }
}

#[derive(Clone)]
pub struct FitValue {
    pub fit: Fit,
    /// For x and for y.
    pub(super) labels: [Label; 2],
    /// Remarks for the report.
    pub(super) notes: Vec<String>,
    pub(super) rule: Option<NoiseRule>,
    /// Each field that has been read, so that `f.residuals[i]` in a loop costs nothing.
    read: Arc<[std::sync::OnceLock<Value>; FIELDS.len()]>,
}

impl FitValue {
    pub(super) fn new(fit: Fit, labels: [Label; 2], notes: Vec<String>) -> Self {
        Self { fit, labels, notes, rule: None, read: Arc::default() }
    }

    pub(super) fn with_rule(self, rule: Option<NoiseRule>) -> Self {
        Self { rule, ..self }
    }

    /// One sentence on what was fitted.
    pub(super) fn provenance(&self) -> String {
        let [x, y] = &self.labels;
        let unit = x.unit().map_or(String::new(), |unit| format!(" in {}", unit.description()));
        format!(
            "It gives {} for x = {}{unit}, fitted to {}.",
            y.name,
            x.name,
            counted(self.fit.data().count(), "point")
        )
    }

    /// The data, the curve, and its confidence band where there is one.
    pub(super) fn panel(&self, view: &View) -> Result<Panel> {
        let (fit, data) = (&self.fit, self.fit.data());
        let range = Interval::spanning(data.x());
        let mut panel = Panel::new(self.labels[0].for_axis(), self.labels[1].for_axis())
            .with(Series::scatter(data.x().to_vec(), data.y().to_vec()).label("data"))
            .with(
                view.curve(fit, range)?.label(format!("fit of degree {}", fit.model().highest())),
            );
        panel.x.limits = view.on;
        let grid = view.grid(range, (20 * fit.model().highest()).clamp(200, 2000));
        if let Some(band) =
            if_known(fit.predict(&grid, DEFAULT_LEVEL))?.filter(|_| fit.model().ridge() == 0.0)
        {
            panel = panel.with(Series::band(&grid, band.lower, band.upper).label("95% confidence"));
        }
        Ok(panel)
    }

    /// The coefficients of the powers in the fit, with whatever statistics they have.
    pub(super) fn coefficient_table(&self) -> Result<Table> {
        let (fit, powers) = (&self.fit, self.fit.model().powers());
        let columns = [
            ("power", Some((0..=fit.model().highest()).map(|power| power as f64).collect())),
            ("coefficient", Some(fit.coefficients()?)),
            ("stderr", if_known(fit.standard_errors())?),
            ("t", if_known(fit.t_values())?),
            ("p", if_known(fit.p_values())?),
        ];
        let column = |(name, values): (&str, Option<Vec<f64>>)| {
            let values = values?;
            Some(Column::numbers(
                name,
                powers.iter().map(|&power| values[power]).collect::<Vec<_>>(),
            ))
        };
        Ok(Table::new(columns.into_iter().filter_map(column).collect())?)
    }
}

impl FromValue for FitValue {
    const EXPECTED: &'static str = "a fit";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Ok(value.downcast().cloned())
    }
}

impl Object for FitValue {
    fn describe(&self) -> String {
        format!(
            "a fit of degree {} to {}",
            self.fit.model().highest(),
            counted(self.fit.data().count(), "point")
        )
    }

    fn show(&self, digits: usize) -> Result<Vec<Output>> {
        self.report(digits).map(Into::into)
    }

    fn fields(&self) -> Vec<String> {
        FIELDS.iter().map(|field| field.0.into()).collect()
    }

    fn field(&self, name: &str) -> Option<Result<Value>> {
        let ((_, field), read) =
            FIELDS.iter().zip(&*self.read).find(|(field, _)| field.0 == name)?;
        Some(cached(read, || field(&self.fit)).cloned().map_err(Into::into))
    }

    fn polynomial(&self) -> Option<&Polynomial> {
        self.fit.polynomial().ok()
    }

    fn function(&self) -> Option<Arc<dyn Function>> {
        Some(Arc::new(self.fit.clone()))
    }

    fn plot(&self, view: &View) -> Option<Result<Figure>> {
        Some(self.panel(view).map(Figure::from))
    }

    fn table(&self) -> Option<Result<Table>> {
        Some(self.coefficient_table())
    }
}
