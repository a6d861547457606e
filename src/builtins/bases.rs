//! Families of polynomials, as bases and, through their zeros, as nodes.

use super::settings::{ON, interval};
use crate::interpreter::setup::{BasisRecipe, BasisValue};
use crate::interpreter::{Builtin, Call, Form, Parameter, Result, Value};
use crate::numerics::{Family, Interval};

const ORTHOGONAL: Form = Form::Family(&["basis", "nodes"]);
const DEGREE: Parameter = Parameter::required("n", "the degree of a basis, or the number of nodes");
const NORMALIZED: Parameter = Parameter::flag(
    "normalized",
    "true for orthonormal polynomials (the default), false for the textbook ones",
);

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("legendre", ORTHOGONAL, "Legendre polynomials, orthogonal for the weight 1.", |call| on_interval(call, Family::Legendre))
        .takes(&[DEGREE, NORMALIZED, ON])
        .formula(r"q_k = \sqrt{k + \tfrac12}\,P_k \text{ on } [-1, 1]", "q_k = √(k + ½)·P_k on [-1, 1]")
        .example("basis legendre 5\nlegendre(2, normalized=false)[2](0.5)")
        .see(&["gauss", "orthonormal"]),
    Builtin::new("chebyshev", ORTHOGONAL, "Chebyshev polynomials T_k, orthogonal for the weight (1 − t²)^−½.", |call| on_interval(call, Family::Chebyshev))
        .takes(&[DEGREE, NORMALIZED, ON])
        .details("t maps the interval to [−1, 1]. As nodes these are the zeros; `clenshaw_curtis` gives the extrema.")
        .example("basis chebyshev 10\nnodes chebyshev 40")
        .see(&["clenshaw_curtis", "arcsine"]),
    Builtin::new("jacobi", ORTHOGONAL, "Jacobi polynomials, orthogonal for the weight (1 − t)^α (1 + t)^β.", jacobi)
        .takes(&[
            DEGREE,
            Parameter::required("alpha", "the exponent at the right end, above −1"),
            Parameter::required("beta", "the exponent at the left end, above −1"),
            NORMALIZED,
            ON,
        ])
        .example("basis jacobi 6 alpha=1 beta=2\njacobi(4, alpha=0.5, beta=0.5).x")
        .see(&["beta"]),
    Builtin::new("hermite", ORTHOGONAL, "Hermite polynomials H_k, orthogonal for exp(−x²) on the whole line.", |call| family(call, Family::Hermite, (Interval::STANDARD, false)))
        .takes(&[DEGREE, NORMALIZED])
        .details("For the standard normal law, use `orthonormal n of=normal` and `gauss n of=normal`.")
        .example("r = hermite(20)\nsum(r.w*r.x^2)")
        .see(&["normal"]),
    Builtin::new("laguerre", ORTHOGONAL, "Laguerre polynomials L_k, orthogonal for x^α exp(−x) on [0, ∞).", laguerre)
        .takes(&[DEGREE, Parameter::optional("alpha", "above −1; the default is 0"), NORMALIZED])
        .example("r = laguerre(20)\nsum(r.w*r.x^3)")
        .see(&["exponential"]),
    Builtin::new("orthonormal", ORTHOGONAL, "The polynomials that are orthonormal for the law of X, built by Lanczos.", orthonormal)
        .takes(&[DEGREE, Parameter::named("of", "a measure; without it, the basis follows the setting")])
        .example("measure density(1 - x^2)\nbasis orthonormal 4\nbasis[4](0.5)")
        .see(&["recurrence", "gauss"]),
    Builtin::new("monomial", Form::Family(&["basis"]), "The powers 1, x, x², … of x itself.", |call| Ok(BasisValue::new(BasisRecipe::Monomial, call.get("n")?, false).into()))
        .takes(&[Parameter::required("n", "the degree")])
        .example("basis monomial 3\nnodes [1, 2, 3, 4]\nmatrix")
        .see(&["cond"]),
];

fn family(call: &Call, family: Family, (on, follows): (Interval, bool)) -> Result<Value> {
    let normalized = call.option("normalized")?.unwrap_or(true);
    Ok(BasisValue::new(BasisRecipe::Family { family, normalized, on }, call.get("n")?, follows)
        .into())
}

fn on_interval(call: &Call, kind: Family) -> Result<Value> {
    family(call, kind, interval(call)?)
}

fn jacobi(call: &mut Call) -> Result<Value> {
    on_interval(call, Family::jacobi(call.get("alpha")?, call.get("beta")?)?)
}

fn laguerre(call: &mut Call) -> Result<Value> {
    family(
        call,
        Family::laguerre(call.option("alpha")?.unwrap_or(0.0))?,
        (Interval::STANDARD, false),
    )
}

fn orthonormal(call: &mut Call) -> Result<Value> {
    let of = call.option("of")?;
    let follows = of.is_none();
    let recipe = BasisRecipe::Orthonormal(of.unwrap_or_else(|| call.setup().measure().clone()));
    Ok(BasisValue::new(recipe, call.get("n")?, follows).into())
}
