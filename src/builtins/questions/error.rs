//! The expected error of the fit, and its two parts.

use super::quantile::{self, QUANTILE};
use super::{AT, At, AtPoints, Posed, curve, if_known, with_table};
use crate::interpreter::setup::Uses;
use crate::interpreter::{Answer, Builtin, Call, Result, Value, Vector};
use crate::number::rounded;
use crate::numerics::{self, Experiment, Weights};
use crate::output::{Figure, Panel, Report, Series, View};

pub const BUILTINS: &[Builtin] = &[
    Builtin::question(
        "error",
        "The expected squared error of the fit, over X and the noise.",
        error,
    )
    .takes(&[AT, QUANTILE])
    .formula(
        r"\mathbb{E}\big[(p(X) - \hat p(X))^2\big] = \text{variance} + \text{bias}^2",
        "E[(p(X) - p̂(X))²] = variance + bias²",
    )
    .details(
        "p is the `target`, p̂ the weighted least-squares fit to its noisy samples, and X \
         is drawn from the `measure`. Only the degree of the basis matters. Fields: \
         `.root`, `.variance` and `.bias2`. Its plot is the error at each point. With \
         `quantile=0.95` it gives what the error of one fit stays below for 95% of all \
         draws of the noise; that is computed, not sampled.",
    )
    .example(
        "nodes gauss 31\n\
         basis legendre 30\n\
         error sigma=0.1\n\
         error sigma=0.1 nodes=equispaced(31)",
    )
    .see(&["variance", "bias2", "amplification", "noise", "measure"]),
    Builtin::question("variance", "The part of the error that noise causes.", |call| {
        ask(call, &VARIANCE)
    })
    .takes(&[AT])
    .formula(r"\mathbb{E}_X\big[\operatorname{Var}\hat p(X)\big]", "E[Var p̂(X)]")
    .details(
        "With equal noise and weights it is σ² times the average of Σ φ_k(X)², for the \
         φ_k that are orthonormal on the nodes. It takes time in proportion to nodes \
         times degree, and forms no matrix. For the spread of a vector, see `std`.",
    )
    .example("nodes equispaced 40\nbasis 9\nvariance sigma=2 at=[0, 1, 1.5]")
    .see(&["error", "bias2", "covariance"]),
    Builtin::question("bias2", "The part of the error that remains without noise.", |call| {
        ask(call, &BIAS2)
    })
    .takes(&[AT])
    .formula(r"\mathbb{E}_X\big[(p(X) - \mathbb{E}\,\hat p(X))^2\big]", "E[(p(X) - E p̂(X))²]")
    .details(
        "It is 0 without a `target`. Where the bias nears the rounding of the target's \
         values, a formula is evaluated with more digits.",
    )
    .example(
        "nodes equispaced 40\n\
         target 1/(1 + 25*x^2)\n\
         table bias2(degree=d) for d in [4, 8, 16, 32]",
    )
    .see(&["error", "variance", "target", "project"]),
];

/// The error, or a part of it.
struct Quantity {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    uses: Uses,
    average: fn(&Experiment) -> numerics::Result<f64>,
    at: AtPoints,
}

const ERROR: Quantity = Quantity {
    name: "error",
    title: "expected error",
    description: "an expected error",
    uses: Uses::ALL,
    average: Experiment::error,
    at: Experiment::error_at,
};

const VARIANCE: Quantity = Quantity {
    name: "variance",
    title: "variance",
    description: "a variance",
    uses: Uses { target: false, ..Uses::ALL },
    average: Experiment::variance,
    at: Experiment::variance_at,
};

const BIAS2: Quantity = Quantity {
    name: "bias2",
    title: "squared bias",
    description: "a squared bias",
    uses: Uses { noise: false, ..Uses::ALL },
    average: Experiment::bias2,
    at: Experiment::bias2_at,
};

impl Quantity {
    fn is_sum(&self) -> bool {
        self.uses.noise && self.uses.target
    }

    fn value(&self, experiment: &Experiment, at: Option<&At>) -> numerics::Result<Value> {
        Ok(match at {
            Some(at) => at.shaped((self.at)(experiment, &at.points)?),
            None => (self.average)(experiment)?.into(),
        })
    }

    fn report(
        &self,
        experiment: &Experiment,
        at: Option<&At>,
        value: &Value,
        digits: usize,
    ) -> Result<Report> {
        let mut headline = match at {
            Some(at) => at.headline(self.title, value, digits),
            None => format!("{} {}", self.title, value.brief(digits)),
        };
        if let Some(square) = value.as_number() {
            headline += &format!(" (root {})", rounded(square.sqrt(), digits));
        }
        let mut report = Report::new(headline);
        for part in
            [VARIANCE, BIAS2].iter().filter(|_| self.is_sum() && experiment.target.is_some())
        {
            if let Some(part_value) = if_known(part.value(experiment, at))? {
                report = report.fact(part.name, part_value.brief(digits));
            }
        }
        if !self.uses.noise && experiment.target.is_none() {
            report =
                report.fact("target", "none, so there is no bias; set one as in `target exp(x)`");
        }
        Ok(match self.with_gls(experiment, at)?.map(|gls| gls.brief(digits)) {
            Some(gls) if gls != value.brief(digits) => report.fact("with gls", gls),
            _ => report,
        })
    }

    /// What `weights gls` would give, where the noise is unequal or correlated.
    fn with_gls(&self, experiment: &Experiment, at: Option<&At>) -> Result<Option<Value>> {
        let is_white = experiment.noise.as_ref().is_none_or(numerics::Noise::is_white);
        if is_white || !self.uses.noise || experiment.weights == Weights::Gls {
            return Ok(None);
        }
        if_known(self.value(&experiment.clone().with_weights(Weights::Gls), at))
    }

    /// The quantity at each point where X may fall, beside its `average`.
    fn plot(&self, experiment: &Experiment, average: f64, view: &View) -> Result<Figure> {
        let on = experiment.measure.bulk()?;
        let mut panel = Panel::new("x", self.title)
            .with(curve(view, experiment, self.at, on)?.label(self.name));
        for part in
            [VARIANCE, BIAS2].iter().filter(|_| self.is_sum() && experiment.target.is_some())
        {
            panel = panel.with(curve(view, experiment, part.at, on)?.label(part.name));
        }
        let peak = panel.series[0]
            .shape
            .points()
            .map_or(0.0, |points| points.y.iter().copied().fold(0.0, f64::max));
        panel.y.log = peak > 20.0 * average && self.uses.noise;
        Ok(panel.with(Series::horizontal(average).dashed().label("average over X")).into())
    }
}

fn error(call: &mut Call) -> Result<Value> {
    let Some(probability) = call.option("quantile")? else { return ask(call, &ERROR) };
    let at = At::of(call)?;
    let posed = Posed::new(call, Uses { measure: at.is_none(), ..Uses::ALL })?;
    let (answer, value) = quantile::answer(&posed, probability, at.as_ref())?;
    let values: Vector = value.to("the quantile")?;
    let answer = answer.with_value(value);
    Ok(match at {
        Some(at) => {
            pointwise(answer, &Quantity { title: "quantile of the error", ..ERROR }, at, values)
        }
        None => answer
            .with_field("root", values[0].sqrt())
            .with_plot(move |_| Ok(quantile::figure(&posed.experiment, probability, values[0])?)),
    }
    .into())
}

fn ask(call: &mut Call, quantity: &'static Quantity) -> Result<Value> {
    let at = At::of(call)?;
    let posed = Posed::new(call, Uses { measure: at.is_none(), ..quantity.uses })?;
    let value = quantity.value(&posed.experiment, at.as_ref())?;
    let (shown, shown_at) = (value.clone(), at.clone());
    let report = move |experiment: &Experiment, digits| {
        quantity.report(experiment, shown_at.as_ref(), &shown, digits)
    };
    let mut answer = posed.answer(quantity.description, report).with_value(value.clone());
    for part in [&VARIANCE, &BIAS2].into_iter().filter(|_| quantity.is_sum()) {
        let (experiment, at) = (posed.experiment.clone(), at.clone());
        answer =
            answer.with_lazy_field(part.name, move || Ok(part.value(&experiment, at.as_ref())?));
    }
    let values: Vector = value.to(quantity.name)?;
    Ok(match at {
        Some(at) => pointwise(answer, quantity, at, values),
        None => answer
            .with_field("root", values[0].sqrt())
            .with_plot(move |view| quantity.plot(&posed.experiment, values[0], view)),
    }
    .into())
}

fn pointwise(answer: Answer, quantity: &'static Quantity, at: At, values: Vector) -> Answer {
    let series = {
        let (points, values) = (at.points.clone(), values.clone());
        move || Series::scatter(&points[..], &values[..])
    };
    with_table(answer, &at.points, quantity.name, &values)
        .with_lazy_field("root", move || {
            Ok(at.shaped(values.iter().map(|value| value.sqrt()).collect::<Vec<f64>>()))
        })
        .with_plot(move |_| Ok(Panel::new("x", quantity.title).with(series()).into()))
}
