//! The questions about the set-up: its error, its matrix, and the influence of each node.

pub mod error;
pub mod influence;
mod quantile;
pub mod spectrum;

use crate::data::{Column, Table};
use crate::interpreter::setup::{Setup, Uses};
use crate::interpreter::{Answer, Call, Parameter, Result, Value, Vector};
use crate::numerics::{self, Error, Experiment, Function, Interval};
use crate::output::{Report, Series, View};

const AT: Parameter = Parameter::named("at", "a point, or a vector of points, at which to ask");

/// The experiment of one call, with the settings that its report names.
#[derive(Clone)]
pub struct Posed {
    pub experiment: Experiment,
    setup: Setup,
    uses: Uses,
}

impl Posed {
    pub fn new(call: &mut Call, uses: Uses) -> Result<Self> {
        let experiment = call.setup().experiment(uses)?;
        if let Some(target) = experiment.target.as_ref().filter(|_| uses.measure) {
            super::calculus::sampling_under(call, &**target, &experiment.measure)?;
        }
        Ok(Self { experiment, setup: call.setup().clone(), uses })
    }

    /// A result whose `report` is followed by the settings.
    pub fn answer(
        &self,
        description: &'static str,
        report: impl Fn(&Experiment, usize) -> Result<Report> + Send + Sync + 'static,
    ) -> Answer {
        let Self { experiment, setup, uses } = self.clone();
        Answer::new(description, move |digits| Ok(setup.facts(report(&experiment, digits)?, uses)))
    }
}

/// A quantity that a report can do without: `None` on any failure but an interrupt.
pub fn if_known<T>(outcome: numerics::Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Interrupted) => Err(Error::Interrupted.into()),
        outcome => Ok(outcome.ok()),
    }
}

/// A question that has an answer at every point.
type AtPoints = fn(&Experiment, &[f64]) -> numerics::Result<Vec<f64>>;

/// The graph of such a question.
fn curve(view: &View, experiment: &Experiment, ask: AtPoints, on: Interval) -> Result<Series> {
    struct Graph<'a>(&'a Experiment, AtPoints);
    impl Function for Graph<'_> {
        fn evaluate(&self, points: &[f64], values: &mut [f64]) -> numerics::Result<()> {
            values.copy_from_slice(&self.1(self.0, points)?);
            Ok(())
        }
    }
    Ok(view.curve(&Graph(experiment, ask), on)?)
}

/// The option `at`. Answers take its shape: a number for a number, and a vector for a vector.
#[derive(Clone)]
struct At {
    points: Vector,
    is_single: bool,
}

impl At {
    fn of(call: &Call) -> Result<Option<Self>> {
        let read = |at: &crate::interpreter::Argument| {
            Ok(Self {
                points: at.to()?,
                is_single: at.value.clone().plain()?.as_number().is_some(),
            })
        };
        call.argument("at").map(read).transpose()
    }

    fn shaped(&self, values: impl Into<Vector>) -> Value {
        let values = values.into();
        if self.is_single { values[0].into() } else { values.into() }
    }

    /// "variance at x = 0.5: 0.02".
    fn headline(&self, name: &str, value: &Value, digits: usize) -> String {
        format!(
            "{name} at x = {}: {}",
            self.shaped(self.points.clone()).brief(digits),
            value.brief(digits)
        )
    }
}

/// Makes an answer save as a table of its `values` beside their points.
fn with_table(answer: Answer, points: &Vector, name: &'static str, values: &Vector) -> Answer {
    let columns = vec![Column::numbers("x", points.clone()), Column::numbers(name, values.clone())];
    answer.with_table(move || Ok(Table::new(columns.clone())?))
}

/// 0, 1, …, for the horizontal axis of a plot.
fn indices(count: usize) -> Vec<f64> {
    (0..count).map(|k| k as f64).collect()
}
