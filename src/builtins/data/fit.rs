//! `fit`, of data or of the set-up's target.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::fit_value::NoiseRule;
use super::labels::Label;
use super::{FitValue, TableValue};
use crate::interpreter::setup::{Kernel, OVERRIDES, PerPoint, Uses, WeightRule, WeightsValue};
use crate::interpreter::{
    Argument, Builtin, Call, Diagnostic, FromValue, Kind, Parameter, Result, Value, Vector,
};
use crate::number::listed;
use crate::numerics::{
    Experiment, Fit, Model, Observations, Origin, PerNode, Scatter, Weights, random,
};

pub const BUILTINS: &[Builtin] = &[Builtin::question(
    "fit",
    "Fits a polynomial to data, or to the set-up's target, by least squares.",
    fit,
)
.takes(&[
    Parameter::optional(
        "x",
        "the inputs, or a table of two columns; with none, the set-up's nodes",
    ),
    Parameter::optional("y", "the measured values"),
    Parameter::named(
        "degree",
        "the degree, or `\"auto\"` for the one with the least leave-one-out error",
    ),
    Parameter::named("powers", "the powers of x to use, such as `[1, 3]`, in place of a degree"),
    Parameter::named(
        "sigma",
        "known deviations of the noise: a number, a vector or a formula in x",
    )
    .of_kind(Kind::PerPoint),
    Parameter::named("cov", "the known covariance of the noise: a matrix or a function `k(s, t)`")
        .of_kind(Kind::Kernel),
    Parameter::named("weights", "relative weights: a vector or a formula in x")
        .of_kind(Kind::PerPoint),
    Parameter::named("ridge", "the weight λ of a penalty on the coefficients of x, x², …; 0"),
    Parameter::flag("noisy", "add one draw of the set-up's noise to its target"),
    Parameter::named("seed", "the seed of that draw"),
])
.formula(
    r"\min_c \sum_i w_i \Big(y_i - \sum_k c_k x_i^k\Big)^2 + \lambda \sum_{k \ge 1} c_k^2",
    "min Σ w_i (y_i − Σ c_k x_i^k)² + λ Σ_{k≥1} c_k²",
)
.details(
    "A fit of data takes nothing from the set-up. With `sigma=` or `cov=` it is \
         weighted by that noise, and standard errors are not rescaled; otherwise the \
         noise is estimated from the residuals. Rows with a missing value are left out, \
         with a warning. The fields are `.coeffs` (of powers of x, constant first), \
         `.stderr`, `.cov`, `.pvalues`, `.sigma`, `.rss`, `.r2`, `.residuals`, `.fitted`, \
         `.x`, `.y`, `.loocv`, `.aic`, `.bic`, `.degree` and `.n`. `f(t)` evaluates the \
         fit, and it acts as a polynomial.",
)
.example(
    "f = fit [0, 1, 2, 3, 4] [0.1, 0.9, 4.2, 8.8, 16.1] degree=2\n\
         f\n\
         f(2.5)",
)
.see(&["predict", "anova", "residuals", "load", "save"])];

/// What is to be fitted, wherever it came from.
struct Sample {
    data: Observations,
    labels: [Label; 2],
    /// The set-up's degree.
    degree: Option<usize>,
    rule: Option<NoiseRule>,
    notes: Vec<String>,
}

fn fit(call: &mut Call) -> Result<Value> {
    let Sample { data, labels, degree, rule, mut notes } =
        match call.argument("x").or(call.argument("y")) {
            Some(_) => measured(call)?,
            None => simulated(call)?,
        };
    let ridge = call.option("ridge")?.unwrap_or(0.0);
    let fit = match model(call, degree)? {
        Some(model) => Fit::new(&data, model.with_ridge(ridge)?)?,
        None => {
            notes.push(
                "the degree was chosen from these data, so standard errors and p-values are \
                 optimistic"
                    .into(),
            );
            Fit::with_best_degree(&data, ridge)?
        }
    };
    if !data.missing().is_empty() {
        call.warn(format!(
            "left out for a missing value: {}, counting from 0",
            listed(data.missing(), "row")
        ))?;
    }
    Ok(FitValue::new(fit, labels, notes).with_rule(rule).into())
}

/// The model asked for, or `None` if the degree is to be chosen.
fn model(call: &Call, default: Option<usize>) -> Result<Option<Model>> {
    match (call.argument("degree"), call.argument("powers")) {
        (Some(_), Some(powers)) => {
            Err(Diagnostic::new("give `degree=` or `powers=`, but not both").at(&powers.span))
        }
        (Some(Argument { value: Value::Text(text), .. }), _) if &**text == "auto" => Ok(None),
        (Some(degree), _) => match usize::from_value(&degree.value)? {
            Some(whole) => degree.blame(Model::degree(whole).map(Some)),
            None => Err(degree.mismatch("a whole number, not negative, or \"auto\"")),
        },
        (None, Some(powers)) => {
            let whole = |&power: &f64| Value::from(power).to("a power");
            let listed =
                powers.blame(powers.to::<Vector>()?.iter().map(whole).collect::<Result<_>>())?;
            powers.blame(Model::with_powers(listed).map(Some))
        }
        (None, None) => {
            let advice = "add `degree=1` for a line, `degree=\"auto\"` to let the data choose, or \
                 `powers=[1, 3]`";
            Ok(Some(Model::degree(
                default.ok_or_else(|| Diagnostic::new("`fit` needs a degree").help(advice))?,
            )?))
        }
    }
}

fn measured(call: &Call) -> Result<Sample> {
    let of_setup = ["noisy", "seed"].into_iter().find(|name| call.argument(name).is_some());
    if let Some(name) = of_setup.or(call.overridden()) {
        return Err(Diagnostic::new(format!(
            "a fit of data takes nothing from the set-up, so `{name}` does not apply"
        ))
        .help("its options are `degree`, `powers`, `sigma`, `cov`, `weights` and `ridge`"));
    }
    let [(x, x_label), (y, y_label)] = pairs(call)?;
    let (scatter, rule) = scatter(call, &x)?;
    let data = Observations::with_scatter(x, y, scatter)?;
    Ok(Sample { data, labels: [x_label, y_label], degree: None, rule, notes: vec![] })
}

fn pairs(call: &Call) -> Result<[(Vector, Label); 2]> {
    let first = call.required("x")?;
    let Some(value @ TableValue { table, .. }) =
        first.value.downcast().filter(|_| call.argument("y").is_none())
    else {
        return Ok([numbers(call, first)?, numbers(call, call.required("y")?)?]);
    };
    if let Some([x, y]) = value.row_against_names() {
        return Ok([(x.into(), Label::new("x")), (y.into(), Label::new("y"))]);
    }
    let numeric: Vec<_> =
        table.columns().iter().filter_map(|column| Some((column.values()?, column))).collect();
    let [(x, across), (y, up)] = numeric[..] else {
        let message = format!(
            "this table has {} columns of numbers, so say which are x and y",
            numeric.len()
        );
        return Err(Diagnostic::new(message).at(&first.span).help(format!(
            "write `fit {0}[0] {0}[1] degree=1`, or use their names",
            first.span.text()
        )));
    };
    Ok([(x.clone(), Label::of_column(across, "x")), (y.clone(), Label::of_column(up, "y"))])
}

fn numbers(call: &Call, argument: &Argument) -> Result<(Vector, Label)> {
    if let Value::List(list) = &argument.value
        && let Some(word) = list
            .items()
            .iter()
            .find(|item| matches!(item, Value::Text(text) if text.parse::<f64>().is_err()))
    {
        let message = format!(
            "`{}` holds words such as {}, not numbers",
            argument.span.text(),
            word.brief(6)
        );
        return Err(Diagnostic::new(message)
            .at(&argument.span)
            .help("if some word marks a missing value, give it to `load` as `missing=`"));
    }
    let values: Vector = argument.to()?;
    let label = Label::of(argument, &values, call.interpreter.state);
    Ok((values, label))
}

fn scatter(call: &Call, x: &[f64]) -> Result<(Scatter, Option<NoiseRule>)> {
    let mut given = ["sigma", "cov", "weights"].into_iter().filter_map(|name| call.argument(name));
    let Some(argument) = given.next() else { return Ok((Scatter::Unknown, None)) };
    if let Some(other) = given.next() {
        let message = format!("give `{}=` or `{}=`, but not both", argument.name, other.name);
        return Err(Diagnostic::new(message)
            .at(&other.span)
            .help("known noise decides the weights"));
    }
    let rule = argument.value.downcast::<WeightsValue>().map(|weights| &weights.rule);
    let weighted = |weights: PerPoint| {
        Ok((Scatter::Weights(weights.at(x)?), NoiseRule::Weights(weights).if_general()))
    };
    match (argument.name, argument.value.downcast::<Kernel>(), rule) {
        ("cov", Some(kernel), _) => Ok((Scatter::Covariance(kernel.matrix(x)?), None)),
        ("cov", None, _) => Ok((Scatter::Covariance(argument.to()?), None)),
        ("sigma", ..) => {
            let sigma = argument.to::<PerPoint>()?.settled(x)?;
            Ok((Scatter::Sigma(sigma.per_node(x)?), NoiseRule::Sigma(sigma).if_general()))
        }
        (.., None) => weighted(argument.to::<PerPoint>()?.settled(x)?),
        (.., Some(WeightRule::Given(weights))) => weighted(weights.clone().settled(x)?),
        (.., Some(WeightRule::Equal)) => Ok((Scatter::Unknown, None)),
        (.., Some(_)) => Err(argument
            .mismatch("`equal`, a vector or a formula in x")
            .help("`sigma=` and `cov=` give gls weights")),
    }
}

/// The target at the nodes, perhaps with noise.
fn simulated(call: &mut Call) -> Result<Sample> {
    let is_noisy = call.flag("noisy")?;
    let mut setup = call.setup().clone();
    if setup.nodes().is_err() && setup.target().is_err() {
        return Err(Diagnostic::new("`fit` needs data, or a set-up with nodes and a target").help(
            "for data, write `fit xs ys degree=2`; for a set-up, set `nodes`, `basis` and `target`",
        ));
    }
    let degree =
        setup.basis().ok().map(|basis| Ok::<_, Diagnostic>(basis.basis()?.degree())).transpose()?;
    let own = call.argument("degree").filter(|degree| degree.value.as_number().is_some());
    if own.is_some() || degree.is_none() {
        setup
            .set(&own.cloned().unwrap_or_else(|| Argument::new("degree", 0.0.into(), call.span)))?;
    }
    let mut usages = Vec::new();
    for setting in
        OVERRIDES.iter().filter(|setting| ["sigma", "cov", "weights"].contains(&setting.name))
    {
        if let Some(argument) = call.argument(setting.name) {
            usages.push((setup.overriding(argument)?, argument));
        }
    }
    let target = Label::new(&setup.target()?.text);
    let experiment = setup.experiment(Uses { measure: false, noise: is_noisy, target: true })?;
    if let Some((_, unused)) = usages.iter().find(|(usage, _)| !usage.is_read()) {
        let advice = "`noisy` adds a draw of the noise, and `weights=gls` weights the fit by it";
        return Err(call.builtin.no_effect(unused).help(advice));
    }
    let mut y = experiment.samples()?;
    if is_noisy {
        let mut draws: Vec<f64> =
            random::stream(call.seed()?, 0).sample_iter(StandardNormal).take(y.len()).collect();
        experiment.checked_noise()?.colour(&mut draws)?;
        y.iter_mut().zip(draws).for_each(|(y, draw)| *y += draw);
    }
    let (scatter, origin) = scatter_of(&experiment)?;
    let note = (origin == Origin::Misweighted).then_some(
        "the fit is not weighted by its noise, so it has no standard errors; `covariance` and \
         `variance at=` give its exact spread",
    );
    let rule = match (&scatter, setup.weights()) {
        (Scatter::Noise(_), _) => setup.noise()?.independent().cloned().map(NoiseRule::Sigma),
        (Scatter::Weights(_), WeightRule::Given(given)) => Some(NoiseRule::Weights(given.clone())),
        _ => None,
    };
    let data = Observations::with_scatter(experiment.nodes, y, scatter)?.with_origin(origin);
    Ok(Sample {
        data,
        labels: [Label::new("x"), target],
        degree,
        rule: rule.and_then(NoiseRule::if_general),
        notes: note.into_iter().map(String::from).collect(),
    })
}

/// The set-up's noise counts as known only where its weights are those that the noise calls for.
fn scatter_of(experiment: &Experiment) -> Result<(Scatter, Origin)> {
    let noise = experiment.noise.as_ref().filter(|noise| !noise.is_zero());
    let origin = if noise.is_some() { Origin::Misweighted } else { Origin::Sampled };
    Ok(match (&experiment.weights, noise) {
        (Weights::Gls, _) => (Scatter::Noise(experiment.checked_noise()?.clone()), Origin::Sampled),
        (Weights::Equal, Some(noise)) if noise.is_white() => {
            (Scatter::Noise(noise.clone()), Origin::Sampled)
        }
        _ => match experiment.diagonal_weights()? {
            Some(PerNode::Each(weights)) => (Scatter::Weights(weights), origin),
            _ => (Scatter::Unknown, origin),
        },
    })
}
