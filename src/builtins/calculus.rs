//! Integrals, expectations and extreme values of functions, and the recurrence of a measure.

use crate::data::{Column, Table};
use crate::interpreter::setup::{MeasureValue, Nodes};
use crate::interpreter::{
    Answer, Argument, Builtin, Call, Diagnostic, Kind, Parameter, Result, StoredFormula, Value,
    Vector,
};
use crate::number::{counted, exact, rounded};
use crate::numerics::{self, Extremum, Function, Interval, Measure};
use crate::output::{Block, Figure, Math, Panel, Report, Series};

const F: Parameter =
    Parameter::required("f", "a function, or a formula in `x`").of_kind(Kind::Function);
const ON: Parameter = Parameter::named(
    "on",
    "an interval, whose ends may be infinite; the default is the domain, or a fit's range",
);
const THREE_TERMS: [&str; 2] = [
    r"x\,q_k = \beta_{k-1} q_{k-1} + \alpha_k q_k + \beta_k q_{k+1}",
    "x q_k = β_{k−1} q_{k−1} + α_k q_k + β_k q_{k+1}",
];

/// Longer tables are shown by their two ends.
const MOST_ROWS: usize = 40;

pub const BUILTINS: &[Builtin] = &[
    Builtin::question("integrate", "The integral of a function, or a rule's sum.", integrate)
        .takes(&[F, ON, Parameter::named("nodes", "a quadrature rule, whose sum is wanted")])
        .details(
            "The function is bounded on each part of the interval, so no peak or jump is missed. An \
             integral that diverges, or that converges only by oscillating, is an error. \
             With `nodes=` it is Σ w_i f(x_i), which includes the rule's weight function.",
        )
        .example("integrate exp(-x^2) on=[-inf, inf]\nintegrate x^6 nodes=gauss(3)")
        .see(&["expect", "gauss"]),
    Builtin::question("expect", "The mean of f(X) under the measure.", expect)
        .takes(&[F])
        .formula(r"\mathrm{E}[f(X)]", "E[f(X)]")
        .example("measure normal\nexpect x^4")
        .see(&["measure", "integrate", "project"]),
    Builtin::question("maximum", "The largest value of a function.", maximum)
        .takes(&[F, ON])
        .details("The search is global. `.at` is a place where the value is taken or approached.")
        .example("m = maximum x*exp(-x) on=[0, 5]\nprint m, m.at")
        .see(&["minimum", "max"]),
    Builtin::question("minimum", "The smallest value of a function.", minimum)
        .takes(&[F, ON])
        .details("The search is global. `.at` is a place where the value is taken or approached.")
        .example("minimum x^3 - x")
        .see(&["maximum", "min"]),
    Builtin::question("recurrence", "The Lanczos table of a measure.", recurrence)
        .takes(&[
            Parameter::required("n", "the number of rows"),
            Parameter::named("of", "a measure; the default is the setting"),
        ])
        .formula(THREE_TERMS[0], THREE_TERMS[1])
        .details(
            "`.alpha` and `.beta` hold α_k and β_k for k = 0, …, n − 1, where the q_k are \
             orthonormal for the law of X. The β of the monic recurrence is their square.",
        )
        .example("recurrence 4\nrecurrence(3, of=density(-log(x), on=[0, 1])).alpha")
        .see(&["orthonormal", "gauss"]),
];

/// A number whose report is its `title` and some labelled lines.
fn number(
    description: &'static str,
    title: &'static str,
    value: f64,
    facts: Vec<(&'static str, String)>,
) -> Answer {
    let report = move |digits| {
        let headline = Report::new(format!("{title} = {}", rounded(value, digits)));
        Ok(facts.iter().fold(headline, |report, (label, fact)| report.fact(*label, fact)))
    };
    Answer::new(description, report).with_value(value)
}

fn integrate(call: &mut Call) -> Result<Value> {
    let StoredFormula { function, text } = call.get("f")?;
    let mut facts = vec![("of", text.to_string())];
    let (title, value) = if call.argument("nodes").is_some() {
        let nodes = rule(call)?;
        let sum = numerics::weighted_sum(&*function, nodes.points(), nodes.weights()?)?;
        facts.push(("nodes", nodes.summary()));
        ("weighted sum", sum)
    } else {
        let [from, to] = limits(call, &*function)?;
        facts.push(("on", format!("[{}, {}]", exact(from), exact(to))));
        facts.extend(sampling(call, &*function, (to - from).is_finite())?);
        let value = match from == to {
            true => 0.0,
            false if from > to => 0.0 - numerics::integrate(&*function, Interval::new(to, from)?)?,
            false => numerics::integrate(&*function, Interval::new(from, to)?)?,
        };
        ("integral", value)
    };
    Ok(number("an integral", title, value, facts).into())
}

/// Says that a function can only be sampled, if so, and gives the line for its report. No samples
/// cover an interval unless it `is_finite`.
pub(super) fn sampling(
    call: &mut Call,
    function: &dyn Function,
    is_finite: bool,
) -> Result<Option<(&'static str, String)>> {
    const REMARK: &str = "this function can only be sampled, so a narrow peak may go unseen";
    if !numerics::is_sampled(function)? {
        return Ok(None);
    }
    if !is_finite {
        return Err(Diagnostic::new("this function can only be sampled, and no samples cover an infinite interval")
            .help("give a finite interval, or write it without `while` loops on x, matrices, or calls such as `integrate`"));
    }
    call.warn_once(REMARK)?;
    Ok(Some(("note", REMARK.into())))
}

/// [`sampling`], for an average under a measure. A discrete one needs only its atoms.
pub(super) fn sampling_under(
    call: &mut Call,
    function: &dyn Function,
    measure: &Measure,
) -> Result<Option<(&'static str, String)>> {
    match measure.atoms() {
        Some(_) => Ok(None),
        None => sampling(call, function, measure.support().is_finite()),
    }
}

/// The option `on`, or else the function's own interval, or else the domain.
fn interval(call: &Call, function: &dyn Function) -> Result<Interval> {
    Ok(call.option("on")?.or(function.own_interval()).unwrap_or_else(|| call.setup().domain()))
}

/// The limits of an integral, which unlike the ends of an interval may be equal or reversed.
fn limits(call: &Call, function: &dyn Function) -> Result<[f64; 2]> {
    match call.option::<Vector>("on").ok().flatten().as_deref().map(Vec::as_slice) {
        Some(&[from, to]) => Ok([from, to]),
        _ => interval(call, function).map(|on| [on.lower(), on.upper()]),
    }
}

/// The option `nodes`, moved to the interval `on` if there is one.
fn rule(call: &Call) -> Result<Nodes> {
    let Some(on) = call.argument("on") else { return call.get("nodes") };
    let mut setup = call.setup().clone();
    setup.set(call.required("nodes")?)?;
    let is_there = |nodes: &Nodes| Ok::<_, Diagnostic>(nodes.support() == Some(on.to()?));
    if on.to::<Interval>()?.is_finite() {
        setup.set(&Argument { name: "domain", ..on.clone() })?;
    }
    let nodes = setup.nodes()?;
    if is_there(nodes)? {
        return Ok(nodes.clone());
    }
    Err(Diagnostic::new(format!("`on=` cannot move {}", nodes.summary()))
        .at(&on.span)
        .help("give the interval to the rule, as in `nodes=gauss(10, on=[0, 1])`"))
}

fn expect(call: &mut Call) -> Result<Value> {
    let (StoredFormula { function, text }, measure) =
        (call.get("f")?, call.setup().measure().clone());
    let mut facts = vec![("of", text.to_string()), ("measure", measure.summary())];
    facts.extend(sampling_under(call, &*function, measure.measure())?);
    let value = measure.measure().expect(&*function)?;
    Ok(number("an expectation", "expectation", value, facts).into())
}

fn maximum(call: &mut Call) -> Result<Value> {
    extremum(call, "a maximum", numerics::maximum)
}

fn minimum(call: &mut Call) -> Result<Value> {
    extremum(call, "a minimum", numerics::minimum)
}

fn extremum(
    call: &mut Call,
    description: &'static str,
    search: fn(&dyn Function, Interval) -> numerics::Result<Extremum>,
) -> Result<Value> {
    let name = call.builtin.name;
    let advice = |error: Diagnostic| error.help(format!("for a vector, use `{}`", &name[..3]));
    let StoredFormula { function, text } = call.get("f").map_err(advice)?;
    let on = interval(call, &*function)?;
    let remark = sampling(call, &*function, on.is_finite())?;
    let Extremum { value, at } = search(&*function, on)?;
    let mut facts = vec![
        ("of", text.to_string()),
        ("on", on.to_string()),
        ("at", format!("x = {}", rounded(at, call.digits()))),
    ];
    facts.extend(remark);
    Ok(number(description, name, value, facts).with_field("at", at).into())
}

fn recurrence(call: &mut Call) -> Result<Value> {
    let of = call.option::<MeasureValue>("of")?.unwrap_or_else(|| call.setup().measure().clone());
    let n: usize = call.get("n")?;
    if n == 0 {
        return Err(call.required("n")?.mismatch("at least 1"));
    }
    let recurrence = of.measure().recurrence(n)?;
    if recurrence.rows() < n {
        let [points, rows] = ["distinct point", "row"].map(|noun| counted(recurrence.rows(), noun));
        return Err(Diagnostic::new(format!(
            "the measure has only {points}, so its recurrence has only {rows}"
        )));
    }
    let [k, alpha, beta] =
        [(0..n).map(|k| k as f64).collect(), recurrence.alpha_in_x(), recurrence.beta_in_x()];
    let curves = [("α", &alpha), ("β", &beta)]
        .map(|(name, y)| Series::marked(k.clone(), y.clone()).label(name));
    let columns = [("k", k), ("alpha", alpha.clone()), ("beta", beta.clone())];
    let table = Table::new(columns.map(|(name, values)| Column::numbers(name, values)).into())?;
    let saved = table.clone();
    let report = move |digits| {
        let mut report = Report::new(format!("recurrence for {}", of.summary()))
            .with(Block::Equation(Math::new(THREE_TERMS[0], THREE_TERMS[1])));
        report.blocks.extend(table.preview(digits, MOST_ROWS).blocks);
        Ok(report)
    };
    Ok(Answer::new("a recurrence", report)
        .with_field("alpha", alpha)
        .with_field("beta", beta)
        .with_table(move || Ok(saved.clone()))
        .with_plot(move |_| {
            Ok(Figure::from(
                curves.iter().cloned().fold(Panel::new("k", "coefficient"), Panel::with),
            ))
        })
        .into())
}
