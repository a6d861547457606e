//! How many nodes an error takes.

use crate::interpreter::setup::{Nodes, Setup, Uses};
use crate::interpreter::{Answer, Builtin, Call, Diagnostic, Parameter, Result, Value};
use crate::number::{counted, rounded};
use crate::numerics::{self, Error, Experiment, limits};
use crate::output::{Figure, Panel, Report, Series};

/// How many counts the plot shows.
const PLOTTED: u32 = 24;

pub const BUILTINS: &[Builtin] = &[Builtin::question(
    "samples_needed",
    "How many nodes of the current family bring `error` down to a tolerance.",
    samples_needed,
)
.takes(&[Parameter::required("tol", "the expected squared error to reach")])
.details(
    "At the n that it gives the error is at most `tol`, and at n − 1 it is not. If bias or \
     correlated noise keeps the error above `tol` for any n, it says so. Fields: the `.error` \
     and the `.nodes` at that n. Its plot is the error against n.",
)
.example("nodes equispaced 11\nbasis 10\nsamples_needed 0.001 sigma=0.1")
.see(&["error", "optimal"])];

fn samples_needed(call: &mut Call) -> Result<Value> {
    let (tolerance, setup) = (call.get("tol")?, call.setup().clone());
    check_resizable(&setup)?;
    let least = least_count(&setup)?;
    let (count, error) = numerics::samples_needed(tolerance, least, |n| experiment(&setup, n))?;
    let [shown, placed, drawn] = std::array::from_fn(|_| setup.clone());
    let report = move |digits| {
        let headline =
            format!("{} for an error of {}", counted(count, "node"), rounded(tolerance, digits));
        let report = Report::new(headline).fact("error", rounded(error, digits));
        Ok(shown.with_nodes(resized(&shown, count)?).facts(report, Uses::ALL))
    };
    Ok(Answer::new("a number of samples", report)
        .with_value(count)
        .with_field("error", error)
        .with_lazy_field("nodes", move || Ok(resized(&placed, count)?.into()))
        .with_plot(move |_| figure(&drawn, least, count, tolerance))
        .into())
}

fn check_resizable(setup: &Setup) -> Result<()> {
    if setup.nodes()?.support().is_none() {
        return Err(Diagnostic::new(
            "`samples_needed` varies the number of nodes, but these are listed",
        )
        .help("choose a family, such as `nodes equispaced 10`; its count does not matter"));
    }
    let listed = [("noise", setup.noise()?.is_listed()), ("weights", setup.weights().is_listed())];
    match listed.into_iter().find(|setting| setting.1) {
        Some((setting, _)) => Err(Diagnostic::new(format!(
            "`samples_needed` varies the number of nodes, but `{setting}` has listed values for each node"
        ))
        .help("give a number, a formula in x, or for a covariance a function k(s, t)")),
        None => Ok(()),
    }
}

/// The fewest nodes that the fit needs and the family can place. Some families start at 2.
fn least_count(setup: &Setup) -> Result<usize> {
    let degree = limits::check_degree(setup.basis()?.basis()?.degree())?;
    Ok(if degree == 0 && resized(setup, 1).is_err() { 2 } else { degree + 1 })
}

fn resized(setup: &Setup, count: usize) -> Result<Nodes> {
    setup.nodes()?.resized(count).expect("the nodes have a family")
}

fn experiment(setup: &Setup, count: usize) -> numerics::Result<Experiment> {
    Ok(setup.with_nodes(resized(setup, count)?).experiment(Uses::ALL)?)
}

/// The error from an eighth of the `needed` count to twice it.
fn figure(setup: &Setup, least: usize, needed: usize, tolerance: f64) -> Result<Figure> {
    let count =
        |k: u32| (needed as f64 / 8.0 * 16f64.powf(f64::from(k) / f64::from(PLOTTED))).round();
    let mut counts: Vec<f64> = (0..=PLOTTED).map(|k| count(k).max(least as f64)).collect();
    counts.dedup();
    let error = |&count: &f64| match experiment(setup, count as usize).and_then(|e| e.error()) {
        Err(Error::Overflow(_) | Error::TooFewNodes { .. }) => Ok(f64::NAN),
        outcome => outcome,
    };
    let errors = counts.iter().map(error).collect::<numerics::Result<Vec<f64>>>()?;
    Ok(Panel::new("number of nodes", "expected error")
        .log_x()
        .log_y()
        .with(Series::marked(counts, errors).label("error"))
        .with(Series::horizontal(tolerance).dashed().label("tolerance"))
        .with(Series::vertical(needed as f64).dashed().label(format!("n = {needed}")))
        .into())
}
