//! The nodes that give the least expected error.

use std::sync::Arc;

use crate::builtins::nodes::NODES;
use crate::builtins::questions::if_known;
use crate::data::{Column, Table};
use crate::interpreter::setup::{NodeFamily, Nodes, PerPoint, Placed, Setup, WeightRule};
use crate::interpreter::{Answer, Builtin, Call, Diagnostic, Parameter, Result, Value, Vector};
use crate::number::{counted, rounded};
use crate::numerics::{self, Design, DesignProblem, Interval, Scheme, Sites};
use crate::output::{Figure, Panel, Report, Series};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "optimal",
    NODES,
    "The n nodes, repeats allowed, that give the least expected error.",
    optimal,
)
.with_overrides()
.takes(&[
    Parameter::required("n", "the number of new nodes"),
    Parameter::named("given", "points that are sampled already"),
    Parameter::named("from", "the only points allowed; the default is all of the domain"),
])
.details(
    "It takes the measure, degree and noise as they are then, and minimises the variance of \
     the `gls` fit, which statistics calls the I-criterion. The noise must be independent: a \
     number or a formula in `x`, and equal if none is set. The search always gives the same \
     result. Fields: the distinct `.points` and their `.counts`; `.error`, with the given \
     points; `.gain`, the error with equispaced new nodes over this one; and `.efficiency`, a \
     proven lower bound on the least possible error over this one.",
)
.example("basis 3\noptimal 12\noptimal 4 given=[-0.1, 0, 0.1] from=-1..1 step 0.25")
.see(&["error", "samples_needed", "christoffel"])];

fn optimal(call: &mut Call) -> Result<Value> {
    let setup = call.setup().clone();
    let (given, grid) = (points(call, "given")?.unwrap_or_default(), points(call, "from")?);
    check_intervals(&setup, &given, grid.as_ref())?;
    let deviations = deviations(&setup)?;
    let problem = DesignProblem {
        degree: setup.basis()?.basis()?.degree(),
        measure: setup.measure().measure().clone(),
        sites: grid.clone().map_or(Sites::Interval(setup.domain()), Sites::Grid),
        sigma: deviations.formula().map(|sigma| sigma.function.clone()),
        given,
    };
    let count = call.get("n")?;
    let design = problem.optimal(count)?;
    for warning in departures(&setup, &problem) {
        call.warn(warning)?;
    }
    let on = grid.map_or(setup.domain(), |grid| Interval::spanning(&grid));
    let sigma = if let PerPoint::Same(sigma) = deviations { sigma } else { 1.0 };
    let found = Arc::new(Found { problem, design, count, on, sigma, setup });
    Ok(Nodes::new(found.clone(), count, on, false)?.with_details(details(&found)).into())
}

/// An option that holds nodes or any vector, which may be empty.
fn points(call: &Call, name: &str) -> Result<Option<Vector>> {
    let listed = call.option::<Vector>(name).ok().flatten().filter(|points| points.is_empty());
    listed.map_or_else(
        || Ok(call.option::<Nodes>(name)?.map(|nodes| nodes.points().clone())),
        |empty| Ok(Some(empty)),
    )
}

/// Refuses at once what `error` would refuse of the result: a domain that seems forgotten.
fn check_intervals(setup: &Setup, given: &[f64], grid: Option<&Vector>) -> Result<()> {
    let ends = Nodes::new(Scheme::Equispaced, 2, setup.domain(), true)?;
    let all = [given, grid.unwrap_or(ends.points())].concat();
    if !all.is_empty() {
        setup.with_nodes(Nodes::listed(all.into())).check_intervals()?;
    }
    grid.map_or_else(|| setup.with_nodes(ends).check_intervals(), |_| Ok(()))
}

/// The deviation at any point, if the noise has one.
fn deviations(setup: &Setup) -> Result<PerPoint> {
    let Ok(noise) = setup.noise() else { return Ok(PerPoint::Same(1.0)) };
    match noise.independent() {
        None => Err(Diagnostic::new(format!(
            "`optimal` needs independent noise, but this noise is correlated: {}",
            noise.summary()
        ))
        .help("to design as if it were not, give the deviations alone: `optimal(n, noise=0.1)`")),
        Some(PerPoint::Listed(_)) => Err(Diagnostic::new(
            "`optimal` needs the noise at any point, but `sigma` is a vector for particular nodes",
        )
        .help("give it as a number or a formula in x, such as `noise sigma=0.1 + x^2`")),
        Some(deviations) => Ok(deviations.clone()),
    }
}

/// The ways in which `error` will judge the design by something else than it was made for.
fn departures(setup: &Setup, problem: &DesignProblem) -> Vec<String> {
    let weights = match (setup.weights(), &problem.sigma) {
        (WeightRule::Gls, _) | (WeightRule::Equal, None) => None,
        (_, Some(_)) => {
            Some("the noise is unequal, so `optimal` assumes a gls fit; set `weights gls`")
        }
        (_, None) => Some(
            "`optimal` assumes equal weights, which are best for equal noise; set `weights equal`",
        ),
    };
    let target = setup.target().ok().map(
        |_| "`optimal` minimises the variance, and does not take the target's bias into account",
    );
    weights.into_iter().chain(target).map(Into::into).collect()
}

/// A design, with the problem that it solves.
struct Found {
    problem: DesignProblem,
    design: Design,
    count: usize,
    on: Interval,
    /// The deviation of equal noise, which the problem leaves out.
    sigma: f64,
    setup: Setup,
}

impl NodeFamily for Arc<Found> {
    fn name(&self) -> String {
        "optimal".into()
    }

    fn place(&self, count: usize, _on: Interval) -> Result<Placed> {
        let other = (count != self.count).then(|| self.problem.optimal(count)).transpose()?;
        Ok(other.as_ref().unwrap_or(&self.design).nodes()?.into())
    }
}

impl Found {
    fn variance(&self) -> numerics::Result<f64> {
        self.problem.experiment(&self.design.nodes()?)?.variance()
    }

    fn error(&self) -> numerics::Result<f64> {
        Ok(self.variance()? * self.sigma * self.sigma)
    }

    fn gain(&self) -> numerics::Result<f64> {
        let equispaced = Scheme::Equispaced.points(self.count, self.on)?;
        Ok(self.problem.experiment(&equispaced)?.variance()? / self.variance()?)
    }

    fn counts(&self) -> Vec<f64> {
        self.design.counts.iter().map(|&count| count as f64).collect()
    }

    fn table(&self) -> Result<Table> {
        let points = Column::numbers("x", self.design.points.clone());
        Ok(Table::new(vec![points, Column::numbers("count", self.counts())])?)
    }

    fn report(&self, digits: usize) -> Result<Report> {
        let (nodes, points) = (counted(self.count, "optimal node"), self.design.points.len());
        let mut report = Report::new(format!("{nodes} at {}", counted(points, "point")));
        report.blocks.extend(self.table()?.preview(digits, points).blocks.pop());
        let name = if self.setup.target().is_ok() { "variance" } else { "error" };
        if let Some(error) = if_known(self.error())? {
            report = report.fact(name, rounded(error, digits));
        }
        if let Some(gain) = if_known(self.gain())? {
            let gain = rounded(gain, digits);
            report = report.fact("gain", format!("equispaced nodes give {gain} times that {name}"));
        }
        // A lower bound is rounded down.
        let scale = 10f64.powi(digits.min(9) as i32);
        let efficiency = rounded((self.design.efficiency * scale + 1e-3).floor() / scale, digits);
        Ok(self.with_settings(report.fact("efficiency", format!("at least {efficiency}"))))
    }

    fn with_settings(&self, mut report: Report) -> Report {
        let DesignProblem { degree, sites, sigma, given, .. } = &self.problem;
        if !given.is_empty() {
            report = report.fact("given", counted(given.len(), "point"));
        }
        let from = match sites {
            Sites::Grid(grid) => format!("{} in {}", counted(grid.len(), "point"), self.on),
            Sites::Interval(domain) => format!("the domain {domain}"),
        };
        let noise = self.setup.noise().map(|noise| noise.summary());
        report
            .fact("chosen from", from)
            .fact("degree", degree.to_string())
            .fact("measure", self.setup.measure().summary())
            .fact(
                "noise",
                noise.unwrap_or("none is set, so equal noise is assumed, with sigma = 1".into()),
            )
            .fact("weights", if sigma.is_some() { "gls, as the noise is unequal" } else { "equal" })
    }

    fn figure(&self) -> Figure {
        let (given, new) =
            (&self.problem.given, Series::stems(&self.design.points[..], self.counts()));
        let panel = Panel::new("x", "samples").title(counted(self.count, "optimal node"));
        match given.is_empty() {
            true => panel.with(new),
            false => panel
                .with(new.label("new"))
                .with(Series::scatter(&given[..], vec![0.0; given.len()]).label("given")),
        }
        .into()
    }
}

fn details(found: &Arc<Found>) -> Answer {
    let [report, error, gain, plot] = std::array::from_fn(|_| found.clone());
    Answer::new("an optimal design", move |digits| report.report(digits))
        .with_field("points", found.design.points.clone())
        .with_field("counts", found.counts())
        .with_field("efficiency", found.design.efficiency)
        .with_lazy_field("error", move || Ok(error.error()?.into()))
        .with_lazy_field("gain", move || Ok(gain.gain()?.into()))
        .with_plot(move |_| Ok(plot.figure()))
}
