//! The named choices for `noise` and `weights`.

use crate::interpreter::setup::{NoiseValue, WeightRule, WeightsValue};
use crate::interpreter::{Builtin, Call, Form, Kind, Parameter, Result, Value};

const WEIGHTS: Form = Form::Family(&["weights"]);

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ar1",
        Form::Family(&["noise"]),
        "Noise that is correlated from each node to the next.",
        ar1,
    )
    .takes(&[
        Parameter::required("rho", "the correlation of neighbours, between −1 and 1"),
        Parameter::optional("sigma", "standard deviations, as for `noise`; the default is 1")
            .of_kind(Kind::PerPoint),
    ])
    .formula(r"\Sigma_{ij} = \sigma_i \sigma_j \rho^{|i-j|}", "Σ_ij = σ_i σ_j ρ^|i−j|")
    .details("Nodes count in their own order. Memory is linear in their number.")
    .example("noise ar1 0.9 sigma=0.2")
    .see(&["noise", "gls"]),
    Builtin::new("equal", WEIGHTS, "The same weight for every node.", |call| {
        weights(call, WeightRule::Equal)
    })
    .example("weights equal")
    .see(&["weights"]),
    Builtin::new("quadrature", WEIGHTS, "The nodes' own quadrature weights.", |call| {
        weights(call, WeightRule::Quadrature)
    })
    .example("nodes gauss 20\nbasis 9\ncond weights=quadrature")
    .see(&["weights", "bounds"]),
    Builtin::new(
        "gls",
        WEIGHTS,
        "Generalised least squares: the weights that give the least variance.",
        |call| weights(call, WeightRule::Gls),
    )
    .formula(r"W = \Sigma^{-1}", "W = Σ⁻¹")
    .example("nodes equispaced 40\nbasis 9\nerror sigma=0.1 + x^2 weights=gls")
    .see(&["weights", "noise"]),
];

fn ar1(call: &mut Call) -> Result<Value> {
    let noise = NoiseValue::ar1(call.get("rho")?)?;
    Ok(call.argument("sigma").into_iter().try_fold(noise, NoiseValue::with_sigma)?.into())
}

pub fn weights(call: &Call, rule: WeightRule) -> Result<Value> {
    Ok(WeightsValue::new(rule, call.setup()).into())
}
