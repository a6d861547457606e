//! The matrix of the fit and its singular values.

use std::sync::{Arc, OnceLock};

use nalgebra::DMatrix;

use super::{Posed, indices};
use crate::interpreter::setup::Uses;
use crate::interpreter::{
    Answer, Argument, Builtin, Call, Diagnostic, Parameter, Result, Value, Vector, shortened,
};
use crate::number::rounded;
use crate::numerics::{self, Bounds, Experiment, PerNode, SingularVectors, Weights, cached};
use crate::output::{Block, Grid, Panel, Report, Series};

const MATRIX: &[Parameter] =
    &[Parameter::optional("matrix", "any matrix, in place of the set-up's")];

/// The most singular values that a report lists one to a line.
const MOST_LINES: usize = 24;

pub const BUILTINS: &[Builtin] = &[
    Builtin::question("matrix", "The matrix A of the basis's values at the nodes.", |call| {
        call.setup().nodes()?.check_one_order()?;
        Ok(call.setup().unweighted().experiment(Uses::MATRIX)?.matrix()?.into())
    })
    .formula("A_{ij} = q_j(x_i)", "A[i, j] = q_j(x_i)")
    .details(
        "It has a row for each node and a column for each degree. The weights are not in \
         it.",
    )
    .example("nodes [-1, 0.5, 1]\nbasis monomial 2\nmatrix")
    .see(&["gram", "svd", "basis"]),
    Builtin::question("gram", "The matrix of the normal equations.", |call| {
        Ok(call.setup().experiment(Uses::MATRIX)?.gram()?.into())
    })
    .formula(r"A^\mathsf{T} W A", "AᵀWA")
    .details(
        "An entry below 1e-15 of the diagonal entries in its row and column is given as \
         0.",
    )
    .example("nodes gauss 4\nbasis legendre 3\ngram weights=quadrature")
    .see(&["matrix", "bounds", "weights"]),
    Builtin::question("svd", "The singular values of the weighted matrix, descending.", svd)
        .takes(MATRIX)
        .formula(r"W^{1/2} A = U \operatorname{diag}(S)\, V^\mathsf{T}", "W^½ A = U diag(S) Vᵀ")
        .details(
            "Every singular value is right, however small beside the largest. Fields: the \
         vector `.S`, and `.U` and `.V`, which have a column for each value and are found \
         on demand.",
        )
        .example("nodes equispaced 12\nbasis legendre 8\nsvd\nsvd([[3, 0], [4, 5]]).V")
        .see(&["cond", "interlace", "bounds", "matrix"]),
    Builtin::question("cond", "The condition number of the weighted matrix.", cond)
        .takes(MATRIX)
        .formula(r"\sigma_{\max} / \sigma_{\min}", "σ_max / σ_min")
        .details("It is right far beyond 1/`eps`, where a plain factorisation gives only noise.")
        .example("nodes equispaced 81\nbasis legendre 80\ncond")
        .see(&["svd", "amplification"]),
    Builtin::question("bounds", "Bounds on singular values from quadrature weights.", bounds)
        .formula(
            r"\lambda_{\min} \min_i w_i/d_i \le \sigma^2 \le \lambda_{\max} \max_i w_i/d_i",
            "λ_min min(w_i/d_i) ≤ σ² ≤ λ_max max(w_i/d_i)",
        )
        .details(
            "d_i are the quadrature weights, and λ the eigenvalues of G = AᵀDA. Fields: \
         `.lower`, `.smallest`, `.largest`, `.upper`, and `.exact`, which is true when G \
         is the identity, as it is for Gauss nodes and their own basis.",
        )
        .example("nodes gauss 9\nbasis legendre 4\nbounds")
        .see(&["svd", "gram", "gauss"]),
    Builtin::question(
        "interlace",
        "Singular values before and after adding a node or a degree.",
        interlace,
    )
    .takes(&[Parameter::optional(
        "add",
        "where to add a node of weight 1; else the degree rises by 1",
    )])
    .details(
        "By Cauchy's theorem the new values lie between the old. A new node can only \
         raise each of them, and a new degree lowers the smallest. Fields: `.before` and \
         `.after`.",
    )
    .example("nodes equispaced 9\nbasis legendre 4\ninterlace add=0.3")
    .see(&["svd", "amplification"]),
];

/// The singular values against their rank, on a log axis if they span decades.
fn spectrum(values: &[f64]) -> Panel {
    let mut panel =
        Panel::new("k", "singular value").with(Series::marked(indices(values.len()), values));
    panel.y.log = values[0] > 100.0 * values[values.len() - 1];
    panel
}

fn svd(call: &mut Call) -> Result<Value> {
    let report = |values: &[f64], digits| {
        Report::new(format!("singular values {}", shortened(values, digits)))
    };
    if let Some(given) = call.argument("matrix") {
        let matrix: DMatrix<f64> = given.to()?;
        let values = Vector::new(given.blame(numerics::singular_values(&matrix))?);
        let shown = values.clone();
        let answer = Answer::new("singular values", move |digits| Ok(report(&shown, digits)));
        return Ok(factors(answer, values, move || numerics::singular_vectors(&matrix)));
    }
    let posed = Posed::new(call, Uses::MATRIX)?;
    let values = Vector::new(posed.experiment.singular_values()?);
    let shown = values.clone();
    let answer = posed.answer("singular values", move |_, digits| Ok(report(&shown, digits)));
    Ok(factors(answer, values, move || posed.experiment.singular_vectors()))
}

/// Gives an answer its `values`, and the singular vectors, which `find` gives at their first use.
fn factors(
    answer: Answer,
    values: Vector,
    find: impl Fn() -> numerics::Result<SingularVectors> + Send + Sync + 'static,
) -> Value {
    let found = OnceLock::new();
    let left = Arc::new(move |side: usize| -> Result<Value> {
        let search = || find().map(|SingularVectors { u, v }| [u, v].map(Value::from));
        Ok(cached(&found, search)?[side].clone())
    });
    let right = left.clone();
    let answer = answer
        .with_value(values.clone())
        .with_lazy_field("U", move || left(0))
        .with_field("S", values.clone());
    answer
        .with_lazy_field("V", move || right(1))
        .with_plot(move |_| Ok(spectrum(&values).into()))
        .into()
}

fn cond(call: &mut Call) -> Result<Value> {
    if let Some(given) = call.argument("matrix") {
        return Ok(given.blame(numerics::condition_number(&given.to()?))?.into());
    }
    let posed = Posed::new(call, Uses::MATRIX)?;
    let ratio = posed.experiment.condition_number()?;
    let report = move |_: &Experiment, digits| {
        Ok(Report::new(format!("condition number {}", rounded(ratio, digits))))
    };
    let answer = posed.answer("a condition number", report).with_value(ratio);
    Ok(answer.with_plot(move |_| Ok(spectrum(&posed.experiment.singular_values()?).into())).into())
}

fn bounds(call: &mut Call) -> Result<Value> {
    let posed = Posed::new(call, Uses::MATRIX)?;
    call.setup().check_quadrature_weights(&posed.experiment)?;
    let Bounds { lower, smallest, largest, upper, exact } =
        posed.experiment.bounds(call.setup().nodes()?.weights()?)?;
    let report = move |_: &Experiment, digits| {
        let [lower, smallest, largest, upper] =
            [lower, smallest, largest, upper].map(|value| rounded(value, digits));
        let rule = if exact {
            "exact: AᵀDA is the identity"
        } else {
            "not exact: AᵀDA is not the identity"
        };
        Ok(Report::new(format!("{lower} ≤ singular values ≤ {upper}"))
            .fact("smallest", smallest)
            .fact("largest", largest)
            .fact("rule", rule))
    };
    let fields = [("lower", lower), ("smallest", smallest), ("largest", largest), ("upper", upper)];
    let answer = posed.answer("bounds on singular values", report);
    let answer =
        fields.into_iter().fold(answer, |answer, (name, value)| answer.with_field(name, value));
    let plot = move |_: &_| {
        let [upper, lower] = [upper, lower].map(|bound| Series::horizontal(bound).dashed());
        let panel = spectrum(&posed.experiment.singular_values()?);
        Ok(panel.with(upper.label("bounds")).with(lower.same_colour()).into())
    };
    Ok(answer.with_field("exact", exact).with_plot(plot).into())
}

fn interlace(call: &mut Call) -> Result<Value> {
    let (posed, added) = (Posed::new(call, Uses::MATRIX)?, call.option::<f64>("add")?);
    let before = Vector::new(posed.experiment.singular_values()?);
    let after = Vector::new(match added {
        Some(x) => posed.experiment.singular_values_adding(x)?,
        None => with_another_degree(call, &posed.experiment)?,
    });
    let (shown, drawn) = ([before.clone(), after.clone()], [before.clone(), after.clone()]);
    let report = move |experiment: &Experiment, digits| {
        let change = match added {
            Some(x) => format!("adding a node at {}", rounded(x, digits)),
            None => format!("raising the degree to {}", experiment.degree() + 1),
        };
        let headline = format!("singular values before and after {change}");
        Ok(Report::new(headline).with(Block::Grid(interlaced(&shown, digits))))
    };
    let answer = posed
        .answer("interlaced singular values", report)
        .with_field("before", before)
        .with_field("after", after);
    Ok(answer.with_plot(move |_| Ok(interlaced_panel(&drawn).into())).into())
}

/// The singular values at the next degree, with the weights as they are at this one.
fn with_another_degree(call: &Call, experiment: &Experiment) -> Result<Vec<f64>> {
    let mut setup = call.setup().clone();
    setup.set(&Argument::new("degree", (experiment.degree() + 1).into(), call.span))?;
    let mut next = experiment.clone().with_basis(setup.basis()?.basis()?.clone());
    if next.weights == Weights::Christoffel
        && let Some(PerNode::Each(weights)) = experiment.diagonal_weights()?
    {
        next.weights = Weights::PerNode(weights);
    }
    next.singular_values().map_err(|error| match error {
        numerics::Error::TooFewNodes { .. } => {
            Diagnostic::new(format!("the degree cannot rise: {error}"))
                .help("lower the degree, or add a node, as in `interlace add=0.3`")
        }
        other => other.into(),
    })
}

/// One value to a line, descending, so that the two columns take turns.
fn interlaced([before, after]: &[Vector; 2], digits: usize) -> Grid {
    let line = |place: usize| match place % 2 {
        0 => vec![String::new(), rounded(after[place / 2], digits)],
        _ => vec![rounded(before[place / 2], digits), String::new()],
    };
    let count = before.len() + after.len();
    let mut rows: Vec<Vec<String>> = (0..count).map(line).collect();
    if count > MOST_LINES {
        rows.splice(MOST_LINES / 4..count - MOST_LINES / 4, [vec!["⋮".into(); 2]]);
    }
    Grid { header: vec!["before".into(), "after".into()], rows, ..Grid::default() }
}

fn interlaced_panel([before, after]: &[Vector; 2]) -> Panel {
    let between: Vec<f64> = indices(before.len()).into_iter().map(|k| k + 0.5).collect();
    let mut panel = spectrum(after);
    panel.series[0].label = "after".into();
    panel.with(Series::scatter(between, &before[..]).label("before, half a step to the right"))
}
