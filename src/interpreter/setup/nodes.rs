//! The setting `nodes`: where the samples are taken.

use std::sync::{Arc, OnceLock};

use super::{BasisValue, NodeFamily};
use crate::data::{Column, Table};
use crate::interpreter::{
    Answer, Argument, Diagnostic, FromValue, Object, Result, Value, Vector, shortened,
};
use crate::number::{self, counted, rounded};
use crate::numerics::{Interval, cached, limits};
use crate::output::{Figure, Output, Report, View};

/// Points, with the family that they came from unless they were listed.
#[derive(Clone)]
pub struct Nodes {
    points: Vector,
    weights: Arc<OnceLock<Vector>>,
    family: Option<(Arc<dyn NodeFamily>, Interval)>,
    follows: bool,
    /// The points as a value gives them, found at first use.
    as_value: Arc<OnceLock<Vector>>,
    /// They are the nodes of a set-up, which gives a family's points sorted.
    is_setting: bool,
    /// The report and further fields of a computed design.
    details: Option<Arc<Answer>>,
}

impl Nodes {
    /// `count` nodes of a family. With `follows`, `on` is the domain and not an interval of their own.
    pub fn new(family: impl NodeFamily, count: usize, on: Interval, follows: bool) -> Result<Self> {
        let nodes = Self::place(Arc::new(family), count, on, follows)?;
        Ok(Self { is_setting: false, ..nodes })
    }

    fn place(
        family: Arc<dyn NodeFamily>,
        count: usize,
        on: Interval,
        follows: bool,
    ) -> Result<Self> {
        limits::check_size(count as f64, "this set of nodes")?;
        if count == 0 {
            return Err(Diagnostic::new("there must be at least 1 node"));
        }
        let placed = family.place(count, on)?;
        let weights = placed.weights.map(Arc::new).map_or_else(OnceLock::new, OnceLock::from);
        let (points, follows) = (placed.points.into(), follows && family.support(on) == on);
        let (weights, family) = (Arc::new(weights), Some((family, on)));
        Ok(Self { weights, family, follows, ..Self::listed(points) })
    }

    pub fn listed(points: Vector) -> Self {
        let (weights, as_value) = Default::default();
        Self {
            points,
            weights,
            family: None,
            follows: false,
            as_value,
            is_setting: true,
            details: None,
        }
    }

    /// The same nodes, with the report and fields of `details`.
    pub fn with_details(self, details: Answer) -> Self {
        Self { details: Some(Arc::new(details)), ..self }
    }

    /// Another number of nodes of the same family, if they have one.
    pub fn resized(&self, count: usize) -> Option<Result<Self>> {
        let (family, on) = self.family.clone()?;
        Some(Self::place(family, count, on, self.follows))
    }

    pub(super) fn setting(argument: &Argument) -> Result<Self> {
        if let Value::Number(count) = argument.value {
            let count = number::exact(count);
            return Err(Diagnostic::new("`nodes` needs a family or a vector, not only a number")
                .at(&argument.span)
                .help(format!("for {count} nodes, name a family: `equispaced({count})`; for one node there, `[{count}]`")));
        }
        let nodes: Self = argument.to()?;
        if !argument.is_direct {
            // The variable keeps the order drawn, which `check_one_order` must know of.
            nodes.vector()?;
        }
        Ok(Self { follows: nodes.follows && argument.is_direct, is_setting: true, ..nodes })
    }

    pub(super) fn follow(&mut self, domain: Interval) -> Result<()> {
        if let Some((family, _)) =
            self.family.clone().filter(|(_, on)| self.follows && *on != domain)
        {
            *self = Self::place(family, self.points.len(), domain, true)?;
        }
        Ok(())
    }

    pub(super) fn follows_domain(&self) -> bool {
        self.follows
    }

    pub fn points(&self) -> &Vector {
        &self.points
    }

    /// The vector that they stand for: random points come in the order drawn.
    fn vector(&self) -> Result<&Vector> {
        let Some((family, _)) = self.family.as_ref().filter(|_| !self.is_setting) else {
            return Ok(&self.points);
        };
        cached(&self.as_value, || {
            let drawn = family.as_drawn(&self.points).transpose()?;
            Ok(drawn.map_or_else(|| self.points.clone(), Arc::new))
        })
    }

    /// Refuses to pair random nodes with a vector, if a variable holds them in another order.
    pub fn check_one_order(&self) -> Result<()> {
        if self.as_value.get().is_none_or(|drawn| *drawn == self.points) {
            return Ok(());
        }
        Err(Diagnostic::new(
            "a variable has these random points in the order drawn, but nodes are sorted",
        )
        .help("so that vectors line up with them, sort them from the start: `r = sort(random(9))`")
        .help("or keep the order drawn: `nodes r.x`"))
    }

    /// The interval of the family; listed nodes have none.
    pub fn support(&self) -> Option<Interval> {
        self.family.as_ref().map(|(family, on)| family.support(*on))
    }

    /// The quadrature weights, or the error that says which nodes have them.
    pub fn weights(&self) -> Result<&Vector> {
        cached(&self.weights, || {
            let weights = self
                .family
                .as_ref()
                .and_then(|(family, on)| family.weights(self.points.len(), *on));
            let none = || {
                Diagnostic::new(format!("{} have no quadrature weights", self.summary()))
                    .help("`gauss`, `lobatto`, `radau`, `clenshaw_curtis` and `equispaced` nodes have them")
            };
            Ok(Arc::new(weights.ok_or_else(none)??))
        })
    }

    /// As a report names them: "31 Gauss–Legendre nodes on [-1, 1]".
    pub fn summary(&self) -> String {
        let count = self.points.len();
        match &self.family {
            Some((family, on)) => {
                format!(
                    "{} on {}",
                    counted(count, &format!("{} node", family.name())),
                    family.support(*on)
                )
            }
            None => counted(count, "listed node"),
        }
    }

    pub(super) fn weight_function(&self) -> Option<String> {
        self.family.as_ref().and_then(|(family, on)| family.weight_function(*on))
    }

    /// Adds the points and, for a quadrature rule, its weights, weight function and mass.
    pub(super) fn add_facts(&self, report: Report, digits: usize) -> Result<Report> {
        let report = report.fact(".x", shortened(self.vector()?, digits));
        let Some(weight_function) = self.weight_function() else { return Ok(report) };
        let weights = self.weights()?;
        let report = report
            .fact(".w", shortened(weights, digits))
            .fact("weight function", weight_function)
            .fact("mass", rounded(weights.iter().sum(), digits.min(12)));
        Ok(match weights.iter().filter(|&&weight| weight == 0.0).count() {
            0 => report,
            zeros => report
                .note(format!("{zeros} of the weights are below the range of numbers, and are 0")),
        })
    }
}

impl Object for Nodes {
    fn describe(&self) -> String {
        self.summary()
    }

    fn show(&self, digits: usize) -> Result<Vec<Output>> {
        match &self.details {
            Some(details) => details.show(digits),
            None => Ok(self.add_facts(Report::new(self.summary()), digits)?.into()),
        }
    }

    fn plain(&self) -> Option<Result<Value>> {
        Some(self.vector().map(|points| points.clone().into()))
    }

    fn plot(&self, view: &View) -> Option<Result<Figure>> {
        self.details.as_ref().and_then(|details| details.plot(view)).or_else(|| Some(self.figure()))
    }

    fn fields(&self) -> Vec<String> {
        let further = self.details.iter().flat_map(|details| details.fields());
        ["x".into(), "w".into()].into_iter().chain(further).collect()
    }

    fn field(&self, name: &str) -> Option<Result<Value>> {
        match name {
            "x" => self.plain(),
            "w" => Some(self.weights().map(|weights| weights.clone().into())),
            _ => self.details.as_ref()?.field(name),
        }
    }

    fn table(&self) -> Option<Result<Table>> {
        let weights = self.weight_function().map(|_| self.weights().cloned()).transpose();
        Some(weights.and_then(|weights| {
            let weights = weights.map(|weights| Column::numbers("w", weights));
            Ok(Table::new(
                [Column::numbers("x", self.vector()?.clone())].into_iter().chain(weights).collect(),
            )?)
        }))
    }
}

impl FromValue for Nodes {
    const EXPECTED: &'static str = "a node family, such as `gauss(20)`, or a vector";

    fn from_value(value: &Value) -> Result<Option<Self>> {
        if let Some(family) = value.downcast::<BasisValue>() {
            return family.zeros().cloned().map(Some);
        }
        if let Some(nodes) = value.downcast::<Self>() {
            return Ok(Some(nodes.clone()));
        }
        let Some(points) = Vector::from_value(value)? else { return Ok(None) };
        if let Some(index) = points.iter().position(|point| !point.is_finite()) {
            let point = number::exact(points[index]);
            return Err(Diagnostic::new(format!(
                "nodes must be finite, but the one at index {index} is {point}"
            )));
        }
        if points.is_empty() {
            return Err(Diagnostic::new("there must be at least 1 node"));
        }
        Ok(Some(Self::listed(points)))
    }
}
