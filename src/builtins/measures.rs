//! Laws for the point X.

use super::calculus::sampling;
use super::settings::{ON, interval};
use crate::interpreter::setup::MeasureValue;
use crate::interpreter::{
    Builtin, Call, Form, Kind, Parameter, Result, StoredFormula, Value, Vector,
};
use crate::number::{counted, exact};
use crate::numerics::{self, Interval, Measure};

const MEASURE: Form = Form::Family(&["measure"]);

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("uniform", MEASURE, "The uniform law.", |call| {
        on_interval(call, "uniform", Measure::uniform)
    })
    .takes(&[ON])
    .example("domain [0, 1]\nmeasure uniform on=[0, 2]"),
    Builtin::new(
        "arcsine",
        MEASURE,
        "The arcsine law, with a density in proportion to (1 − t²)^−½.",
        |call| on_interval(call, "arcsine", Measure::arcsine),
    )
    .takes(&[ON])
    .example("measure arcsine")
    .see(&["chebyshev"]),
    Builtin::new("beta", MEASURE, "The beta law, stretched over the interval.", beta)
        .takes(&[
            Parameter::required("a", "the shape at the left end, above 0"),
            Parameter::required("b", "the shape at the right end, above 0"),
            ON,
        ])
        .formula(
            r"(x - \text{left})^{a-1}\,(\text{right} - x)^{b-1}",
            "(x − left)^(a−1)·(right − x)^(b−1)",
        )
        .example("domain [0, 1]\nmeasure beta 2 5")
        .see(&["jacobi"]),
    Builtin::new("normal", MEASURE, "The normal law.", normal)
        .takes(&[
            Parameter::optional("mean", "the default is 0"),
            Parameter::optional("sd", "the standard deviation; the default is 1"),
            Parameter::named("on", "an interval to which the law is cut; the default is all x"),
        ])
        .details("With `on=`, `mean` and `sd` are those of the law before it is cut.")
        .example("measure normal mean=0.1 sd=0.3\nmeasure normal on=[-2, 2]")
        .see(&["hermite", "randn", "lognormal"]),
    Builtin::new("lognormal", MEASURE, "The law of an X whose logarithm is normal.", lognormal)
        .takes(&[
            Parameter::optional("meanlog", "the mean of log X; the default is 0"),
            Parameter::optional("sdlog", "the standard deviation of log X; the default is 1"),
        ])
        .example("measure lognormal 1 0.4\nexpect x")
        .see(&["normal"]),
    Builtin::new("exponential", MEASURE, "The exponential law on [0, ∞).", exponential)
        .takes(&[Parameter::optional("rate", "one over the mean; the default is 1")])
        .example("measure exponential rate=2")
        .see(&["laguerre"]),
    Builtin::new(
        "density",
        MEASURE,
        "The law with a given density, which need not have mass 1.",
        density,
    )
    .takes(&[
        Parameter::required("f", "a function or a formula in `x`, not negative")
            .of_kind(Kind::Function),
        Parameter::named("on", "its own interval, whose ends may be infinite"),
    ])
    .details("It may have singular ends, kinks, jumps and narrow peaks. `.mass` is its integral.")
    .example("measure density(1 - x^2)\ndensity(exp(-x^4), on=[-inf, inf]).mass")
    .see(&["recurrence", "expect"]),
    Builtin::new("discrete", MEASURE, "The law on a few points.", discrete)
        .takes(&[
            Parameter::required("points", "a vector"),
            Parameter::optional(
                "weights",
                "in proportion to the probabilities; the default is equal",
            ),
        ])
        .example("measure discrete([-0.5, 0.3], [1, 3])"),
];

fn on_interval(
    call: &Call,
    name: &str,
    make: impl Fn(Interval) -> numerics::Result<Measure> + Send + Sync + 'static,
) -> Result<Value> {
    Ok(match interval(call)? {
        (domain, true) => MeasureValue::movable(name, domain, make)?,
        (own, false) => MeasureValue::fixed(name, make(own)?),
    }
    .into())
}

fn beta(call: &mut Call) -> Result<Value> {
    let (a, b) = (call.get("a")?, call.get("b")?);
    on_interval(call, &format!("beta({}, {})", exact(a), exact(b)), move |on| {
        Measure::beta(a, b, on)
    })
}

fn normal(call: &mut Call) -> Result<Value> {
    let (mean, sd) = (call.option("mean")?.unwrap_or(0.0), call.option("sd")?.unwrap_or(1.0));
    let name = format!("normal with mean {} and sd {}", exact(mean), exact(sd));
    let measure =
        Measure::truncated_normal(mean, sd, call.option("on")?.unwrap_or(Interval::LINE))?;
    Ok(MeasureValue::fixed(&name, measure).into())
}

fn lognormal(call: &mut Call) -> Result<Value> {
    let (mean, sd) = (call.option("meanlog")?.unwrap_or(0.0), call.option("sdlog")?.unwrap_or(1.0));
    let name = format!("lognormal with meanlog {} and sdlog {}", exact(mean), exact(sd));
    Ok(MeasureValue::fixed(&name, Measure::lognormal(mean, sd)?).into())
}

fn exponential(call: &mut Call) -> Result<Value> {
    let rate = call.option("rate")?.unwrap_or(1.0);
    let name = format!("exponential with rate {}", exact(rate));
    Ok(MeasureValue::fixed(&name, Measure::exponential(rate)?).into())
}

fn density(call: &mut Call) -> Result<Value> {
    let StoredFormula { function, text } = call.get("f")?;
    let is_finite = interval(call)?.0.is_finite();
    sampling(call, &*function, is_finite)?;
    on_interval(call, &format!("density {text}"), move |on| Measure::density(function.clone(), on))
}

fn discrete(call: &mut Call) -> Result<Value> {
    let (points, weights) = (call.get::<Vector>("points")?, call.option::<Vector>("weights")?);
    let measure = Measure::discrete(&points, weights.as_deref().map(Vec::as_slice))?;
    Ok(MeasureValue::fixed(&format!("discrete on {}", counted(points.len(), "point")), measure)
        .into())
}
