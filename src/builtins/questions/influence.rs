//! How strongly the samples act on the fit: amplification, covariance, leverage and Lebesgue's constant.

use super::{AT, At, Posed, curve, indices, with_table};
use crate::interpreter::setup::Uses;
use crate::interpreter::{Builtin, Call, Parameter, Result, Value, Vector, shortened};
use crate::number::rounded;
use crate::numerics::{Experiment, Interval};
use crate::output::{Block, Output, Panel, Report, Series};

pub const BUILTINS: &[Builtin] = &[
    Builtin::question(
        "amplification",
        "How much the fit magnifies noise on its way to the coefficients.",
        amplification,
    )
    .formula(r"\lVert A^\dagger \rVert_F^2 = \sum_k \sigma_k^{-2}", "‖A†‖²_F = Σ 1/σ_k²")
    .details(
        "With weights, it is the squared Frobenius norm of the map (AᵀWA)⁻¹AᵀW from data \
         to coefficients. It depends on the basis. In orthonormal Legendre polynomials on \
         [-1, 1], with uniform X and equal noise, `error` is σ²/2 times it.",
    )
    .example("table amplification(nodes=equispaced(d + 1), degree=d) for d in [5, 10, 20, 30]")
    .see(&["error", "svd", "cond"]),
    Builtin::question(
        "covariance",
        "The covariance matrix of the fitted coefficients.",
        covariance,
    )
    .formula(
        r"(A^\mathsf{T}WA)^{-1} A^\mathsf{T} W \Sigma W A\, (A^\mathsf{T}WA)^{-1}",
        "(AᵀWA)⁻¹ AᵀWΣWA (AᵀWA)⁻¹",
    )
    .details(
        "The coefficients are those of the basis. `.stderr` gives their standard \
         deviations, which its plot shows.",
    )
    .example("nodes equispaced 20\nbasis monomial 2\ncovariance sigma=0.5")
    .see(&["variance", "gram", "fit"]),
    Builtin::question(
        "leverage",
        "How far the fit at each node follows that node's sample.",
        leverage,
    )
    .formula(
        r"h_i = \big[A (A^\mathsf{T}WA)^{-1} A^\mathsf{T} W\big]_{ii}",
        "h_i = [A (AᵀWA)⁻¹ AᵀW]_ii",
    )
    .details(
        "The leverages add up to the degree plus 1. At a node of leverage 1, the fit \
         passes through the sample.",
    )
    .example("nodes equispaced 9\nbasis 4\nleverage")
    .see(&["variance", "lebesgue"]),
    Builtin::question(
        "lebesgue",
        "The Lebesgue constant: the most by which the fit can magnify errors.",
        lebesgue,
    )
    .takes(&[AT, Parameter::named("on", "the interval to search, which is the domain by default")])
    .formula(r"\max_t \sum_i \lvert \ell_i(t) \rvert", "max over t of Σ |ℓ_i(t)|")
    .details(
        "ℓ_i is the fit to data that are 1 at node i and 0 at the others, so least \
         squares has one as interpolation does. `at=` gives the function under the \
         maximum, which the plot shows.",
    )
    .example("basis 20\nlebesgue nodes=chebyshev(21)\nlebesgue nodes=equispaced(21)")
    .see(&["leverage", "interpolate", "leja"]),
];

fn amplification(call: &mut Call) -> Result<Value> {
    let posed = Posed::new(call, Uses::MATRIX)?;
    let value = posed.experiment.amplification()?;
    let report = move |_: &Experiment, digits| {
        Ok(Report::new(format!("amplification {}", rounded(value, digits))))
    };
    Ok(posed.answer("an amplification", report).with_value(value).into())
}

fn covariance(call: &mut Call) -> Result<Value> {
    let posed = Posed::new(call, Uses { noise: true, ..Uses::MATRIX })?;
    let matrix = posed.experiment.covariance()?;
    let stderr = Vector::new(matrix.diagonal().iter().map(|variance| variance.sqrt()).collect());
    let value = Value::from(matrix);
    let (shown, shown_stderr) = (value.clone(), stderr.clone());
    let report = move |_: &Experiment, digits| {
        let mut report = Report::new("covariance of the coefficients");
        for output in shown.show(digits)? {
            if let Output::Report(Report { blocks }) = output {
                report
                    .blocks
                    .extend(blocks.into_iter().filter(|block| matches!(block, Block::Grid(_))));
            }
        }
        Ok(report.fact("stderr", shortened(&shown_stderr, digits)))
    };
    let answer = posed
        .answer("a covariance matrix", report)
        .with_value(value)
        .with_field("stderr", stderr.clone());
    let plot = move |_: &_| {
        let series = Series::marked(indices(stderr.len()), &stderr[..]);
        let mut panel = Panel::new("degree", "standard error of the coefficient").with(series);
        panel.y.log =
            stderr.iter().any(|&other| other > 100.0 * stderr[0] || 100.0 * other < stderr[0]);
        Ok(panel.into())
    };
    Ok(answer.with_plot(plot).into())
}

fn leverage(call: &mut Call) -> Result<Value> {
    call.setup().nodes()?.check_one_order()?;
    let posed = Posed::new(call, Uses::MATRIX)?;
    let (nodes, values) =
        (posed.experiment.nodes.clone(), Vector::new(posed.experiment.leverage()?));
    let mean = (posed.experiment.degree() + 1) as f64 / nodes.len() as f64;
    let shown = values.clone();
    let report = move |experiment: &Experiment, digits| {
        let top = (0..shown.len()).fold(0, |top, i| if shown[i] > shown[top] { i } else { top });
        let [largest, x] = [shown[top], experiment.nodes[top]].map(|value| rounded(value, digits));
        Ok(Report::new(format!("leverage {}", shortened(&shown, digits)))
            .fact("largest", format!("{largest}, at x = {x}"))
            .fact("mean", rounded(mean, digits)))
    };
    let answer = with_table(posed.answer("leverages", report), &nodes, "leverage", &values)
        .with_value(values.clone());
    let plot = move |_: &_| {
        let panel = Panel::new("x", "leverage").with(Series::stems(&nodes[..], &values[..]));
        Ok(panel.with(Series::horizontal(mean).dashed().label("mean, (d + 1)/n")).into())
    };
    Ok(answer.with_plot(plot).into())
}

fn lebesgue(call: &mut Call) -> Result<Value> {
    let posed = Posed::new(call, Uses::MATRIX)?;
    if let Some(at) = At::of(call)? {
        return lebesgue_function(&posed, at);
    }
    let own = call.option::<Interval>("on")?;
    if own.is_none() {
        call.setup().check_nodes_suit_domain("the Lebesgue constant is taken over")?;
    }
    let on = own.unwrap_or_else(|| call.setup().domain());
    let constant = posed.experiment.lebesgue(on)?;
    let report = move |_: &Experiment, digits| {
        Ok(Report::new(format!("Lebesgue constant {} on {on}", rounded(constant, digits))))
    };
    let answer = posed.answer("a Lebesgue constant", report).with_value(constant);
    let plot = move |view: &_| {
        let function = curve(view, &posed.experiment, Experiment::lebesgue_at, on)?;
        let mut panel = Panel::new("x", "Lebesgue function").with(function);
        panel.y.log = constant > 100.0;
        Ok(panel.with(Series::horizontal(constant).dashed().label("Lebesgue constant")).into())
    };
    Ok(answer.with_plot(plot).into())
}

fn lebesgue_function(posed: &Posed, at: At) -> Result<Value> {
    let (points, values) =
        (at.points.clone(), Vector::new(posed.experiment.lebesgue_at(&at.points)?));
    let value = at.shaped(values.clone());
    let shown = value.clone();
    let report = move |_: &Experiment, digits| {
        Ok(Report::new(at.headline("Lebesgue function", &shown, digits)))
    };
    let answer = posed.answer("values of the Lebesgue function", report).with_value(value);
    Ok(with_table(answer, &points, "lebesgue", &values).into())
}
