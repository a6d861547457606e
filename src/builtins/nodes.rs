//! Node families. The zeros of orthogonal polynomials are in `bases`.

use super::settings::{ON, interval, refuse_on_with_of};
use crate::interpreter::setup::{GaussOf, MeasureValue, NodeFamily, Nodes, Random};
use crate::interpreter::{Builtin, Call, Form, Parameter, Result, Value};
use crate::numerics::{Family, Scheme};

pub const NODES: Form = Form::Family(&["nodes"]);
pub const COUNT: Parameter = Parameter::required("n", "the number of nodes");
pub const SEED: Parameter =
    Parameter::named("seed", "a whole number; without it, the session's stream is used");

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("equispaced", NODES, "Equal steps from end to end, with trapezoid weights.", |call| place(call, Scheme::Equispaced))
        .takes(&[COUNT, ON])
        .example("nodes equispaced 5\nnodes.w")
        .see(&["linspace", "lebesgue"]),
    Builtin::new("gauss", NODES, "Gauss–Legendre nodes, or the Gauss rule of a measure.", gauss)
        .takes(&[COUNT, Parameter::named("of", "a measure, taken as it is now"), ON])
        .details(
            "The rule is exact up to degree 2n − 1. Its weights sum to the length of the interval; with \
             `of=`, to a density's mass, or to 1 for a named law. With d + 1 Gauss nodes of the law of \
             X, the expected error at degree d is exactly σ².",
        )
        .example("nodes gauss 31\ngauss(3, of=normal).x")
        .see(&["lobatto", "radau", "integrate"]),
    Builtin::new("lobatto", NODES, "Gauss–Lobatto nodes, which include both ends.", |call| place(call, Scheme::Lobatto))
        .takes(&[COUNT, ON])
        .details("The rule is exact up to degree 2n − 3.")
        .example("lobatto 4")
        .see(&["gauss", "radau"]),
    Builtin::new("radau", NODES, "Gauss–Radau nodes, which include the left end.", |call| place(call, Scheme::Radau))
        .takes(&[COUNT, ON])
        .details("The rule is exact up to degree 2n − 2.")
        .example("radau 3")
        .see(&["gauss", "lobatto"]),
    Builtin::new("clenshaw_curtis", NODES, "The extrema of a Chebyshev polynomial, with Clenshaw–Curtis weights.", |call| place(call, Scheme::ClenshawCurtis))
        .takes(&[COUNT, ON])
        .example("clenshaw_curtis 5")
        .see(&["chebyshev", "interpolate"]),
    Builtin::new("random", NODES, "Independent random points, drawn once.", random)
        .takes(&[COUNT, Parameter::named("of", "the measure to draw from; the default is uniform on the domain"), SEED, ON])
        .details("As a value they come in the order drawn. As the nodes of a set-up they are sorted; `nodes r.x` keeps the order of a variable `r`.")
        .example("nodes random 50 seed=1\nrandom(3, of=normal).x")
        .see(&["christoffel", "rand", "seed"]),
];

/// `n` nodes of a family, `on` their own interval or the domain.
pub fn place(call: &Call, family: impl NodeFamily) -> Result<Value> {
    let (on, follows) = interval(call)?;
    Ok(Nodes::new(family, call.get("n")?, on, follows)?.into())
}

fn place_for(call: &Call, measure: &MeasureValue, family: impl NodeFamily) -> Result<Value> {
    refuse_on_with_of(call)?;
    Ok(Nodes::new(family, call.get("n")?, measure.measure().support(), false)?.into())
}

fn gauss(call: &mut Call) -> Result<Value> {
    match call.option::<MeasureValue>("of")? {
        Some(of) => place_for(call, &of, GaussOf(of.clone())),
        None => place(call, Scheme::Gauss(Family::Legendre)),
    }
}

fn random(call: &mut Call) -> Result<Value> {
    let family = Random { of: call.option("of")?, seed: call.seed()? };
    match family.of.clone() {
        Some(of) => place_for(call, &of, family),
        None => place(call, family),
    }
}
