//! The error of real fits to real noise, beside the prediction.

use crate::builtins::nodes::SEED;
use crate::builtins::questions::{Posed, if_known};
use crate::data::{Column, Table};
use crate::interpreter::setup::Uses;
use crate::interpreter::{Builtin, Call, Parameter, Result, Value, Vector};
use crate::number::rounded;
use crate::numerics::{Experiment, Simulation, SquaredNormals};
use crate::output::figure::Shape;
use crate::output::{Figure, Panel, Report, Series};

const TRIALS: usize = 10_000;

pub const BUILTINS: &[Builtin] = &[Builtin::question(
    "simulate",
    "Draws noise, fits, and measures the error, many times over.",
    simulate,
)
.takes(&[Parameter::optional("trials", "the number of fits; the default is 10000"), SEED])
.details(
    "Each trial adds a draw of the noise to the samples, applies the fit, and averages its \
     squared error over X exactly. That checks `error` without using its formula. Fields: \
     `.mean`, its `.stderr`, the `.predicted` error, and the `.samples`. Its plot sets their \
     histogram against the counts that the predicted law gives its bars.",
)
.example("nodes equispaced 20\nbasis 5\nsimulate sigma=0.1 trials=2000")
.see(&["error", "explain", "seed"])];

fn simulate(call: &mut Call) -> Result<Value> {
    let (trials, posed) = (call.option("trials")?.unwrap_or(TRIALS), Posed::new(call, Uses::ALL)?);
    let predicted = posed.experiment.error()?;
    let Simulation { samples, mean, standard_error } =
        posed.experiment.simulate(trials, call.seed()?)?;
    let report = move |_: &Experiment, digits| {
        let headline =
            format!("simulated error {} ± {}", rounded(mean, digits), rounded(standard_error, 2));
        let mut prediction = rounded(predicted, digits);
        if standard_error > 1e-13 * predicted {
            let distance = (mean - predicted).abs() / standard_error;
            prediction += &format!(", which is {distance:.1} standard errors away");
        }
        Ok(Report::new(headline).fact("predicted", prediction).fact("trials", trials.to_string()))
    };
    let samples = Vector::new(samples);
    let (saved, drawn) = (samples.clone(), samples.clone());
    Ok(posed
        .answer("a simulation", report)
        .with_value(mean)
        .with_field("mean", mean)
        .with_field("stderr", standard_error)
        .with_field("predicted", predicted)
        .with_field("samples", samples)
        .with_table(move || Ok(Table::new(vec![Column::numbers("error", saved.clone())])?))
        .with_plot(move |_| figure(&posed.experiment, &drawn, predicted))
        .into())
}

fn figure(experiment: &Experiment, samples: &[f64], predicted: f64) -> Result<Figure> {
    let histogram = Series::histogram(samples);
    let Shape::Bars { edges, .. } = histogram.shape.clone() else {
        unreachable!("a histogram has bars")
    };
    let mut panel =
        Panel::new("mean square error of one fit", "trials").with(histogram.label("simulated"));
    // The law's share of each bar compares with its height even where the density has a pole.
    let below = |law: SquaredNormals| edges.iter().map(|&edge| law.probability(edge)).collect();
    if let Some(below) = if_known::<Vec<f64>>(experiment.error_law().and_then(below))? {
        let centres: Vec<f64> = edges.windows(2).map(|bar| bar[0].midpoint(bar[1])).collect();
        let counts = below.windows(2).map(|bar| (bar[1] - bar[0]) * samples.len() as f64);
        panel = panel.with(Series::marked(centres, counts.collect::<Vec<_>>()).label("predicted"));
    }
    Ok(panel.with(Series::vertical(predicted).dashed().label("expected error")).into())
}
