//! Constants, and functions that work element by element.

use crate::interpreter::{
    Array, Builtin, Call, Parameter, Pointwise, Result, Value, binary, unary,
};
use crate::numerics::Elementary::{self, *};
use crate::numerics::{Operand, Operator};

const ARGUMENT: &[Parameter] = &[Parameter::required("t", "a number, a vector or a matrix")];

const fn function(
    name: &'static str,
    function: Elementary,
    summary: &'static str,
    example: &'static str,
) -> Builtin {
    Builtin::function(name, summary, apply)
        .takes(ARGUMENT)
        .pointwise(Pointwise::Unary(function))
        .example(example)
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::function("pi", "The number π.", |_| Ok(std::f64::consts::PI.into()))
        .example("cos(pi)"),
    Builtin::function("inf", "Infinity.", |_| Ok(f64::INFINITY.into()))
        .example("integrate exp(-x) on=[0, inf]"),
    Builtin::function("eps", "The gap between 1 and the next number, 2^−52.", |_| {
        Ok(f64::EPSILON.into())
    })
    .example("1 + eps > 1"),
    Builtin::function("nan", "Not a number, which marks a missing value.", |_| Ok(f64::NAN.into()))
        .example("isnan([1, nan])"),
    function("abs", Abs, "The absolute value.", "abs([-2, 3])"),
    function("sqrt", Sqrt, "The square root.", "sqrt(2)"),
    function("exp", Exp, "The exponential function.", "exp(1)"),
    function("log", Log, "The natural logarithm.", "log(10)"),
    function("log2", Log2, "The logarithm to base 2.", "log2(1024)"),
    function("log10", Log10, "The logarithm to base 10.", "log10(1000)"),
    function("sin", Sin, "The sine of an angle in radians.", "sin(pi/6)"),
    function("cos", Cos, "The cosine of an angle in radians.", "cos(pi/3)"),
    function("tan", Tan, "The tangent of an angle in radians.", "tan(pi/4)"),
    function("asin", Asin, "The inverse sine, in radians.", "asin(1)"),
    function("acos", Acos, "The inverse cosine, in radians.", "acos(0)"),
    function("atan", Atan, "The inverse tangent, in radians.", "4*atan(1)"),
    function("sinh", Sinh, "The hyperbolic sine.", "sinh(1)"),
    function("cosh", Cosh, "The hyperbolic cosine.", "cosh(1)"),
    function("tanh", Tanh, "The hyperbolic tangent.", "tanh(1)"),
    function("erf", Erf, "The error function.", "erf(1/sqrt(2))"),
    function("erfc", Erfc, "1 − erf(t), with all its digits for a large t.", "erfc(10)"),
    function("expm1", Expm1, "exp(t) − 1, with all its digits for a small t.", "expm1(1e-20)"),
    function("log1p", Log1p, "log(1 + t), with all its digits for a small t.", "log1p(1e-20)"),
    function("gamma", Gamma, "The gamma function.", "gamma(0.5)^2"),
    function("factorial", Factorial, "The factorial, which is `gamma(t + 1)`.", "factorial(0..5)"),
    function("sign", Sign, "−1, 0 or 1, by the sign.", "sign([-2, 0, 3])"),
    function("floor", Floor, "The nearest whole number below or equal.", "floor(-1.5)"),
    function("ceil", Ceil, "The nearest whole number above or equal.", "ceil(1.2)"),
    Builtin::function("round", "The nearest whole number, with halves away from 0.", round)
        .takes(&[
            Parameter::required("t", "a number, a vector or a matrix"),
            Parameter::optional("places", "decimal places to keep; the default is 0"),
        ])
        .pointwise(Pointwise::Unary(Round))
        .example("round(2.5); round(pi, 2)"),
    Builtin::function("mod", "The remainder of a/b, with the sign of b.", |call| {
        binary(Operator::Modulo, call.get("a")?, call.get("b")?)
    })
    .takes(&[Parameter::required("a", "the dividend"), Parameter::required("b", "the divisor")])
    .pointwise(Pointwise::Binary(Operator::Modulo))
    .example("mod(-1..4, 3)"),
    Builtin::function("isnan", "Whether a value is missing.", |call| {
        binary(Operator::NotEqual, call.get("t")?, call.get("t")?)
    })
    .takes(ARGUMENT)
    .example("v = [1, nan, 3]\nmean(v[not isnan(v)])"),
    Builtin::function("where", "Chooses between two values, element by element.", choose)
        .takes(&[
            Parameter::required("condition", "true or false, or a vector of them"),
            Parameter::required("a", "the value where it holds"),
            Parameter::required("b", "the value elsewhere"),
        ])
        .pointwise(Pointwise::Select)
        .example("t = -2..2\nwhere(t > 0, t, 0)"),
];

fn apply(call: &mut Call) -> Result<Value> {
    let Some(Pointwise::Unary(function)) = call.builtin.pointwise else {
        unreachable!("only elementary functions have this body")
    };
    unary(function, call.get("t")?)
}

fn round(call: &mut Call) -> Result<Value> {
    let places = call.option("places")?.unwrap_or(0);
    let rounded = |t: f64| crate::number::to_places(t, places);
    Ok(match call.get::<Value>("t")?.numeric()? {
        Value::Array(t) => {
            t.map(|_, block| block.iter_mut().for_each(|t| *t = rounded(*t)))?.into()
        }
        t => rounded(t.to("`t`")?).into(),
    })
}

fn choose(call: &mut Call) -> Result<Value> {
    let condition = call.required("condition")?;
    let mask = match &condition.value {
        Value::Bool(holds) => return call.get(if *holds { "a" } else { "b" }),
        Value::Array(mask) if mask.holds_conditions() => mask.clone(),
        _ => return Err(condition.mismatch("true or false, such as `t > 0`")),
    };
    let choice = |name| -> Result<Array> {
        let (argument, choice) = (call.required(name)?, call.get::<Array>(name)?);
        if argument.to::<f64>().is_err() {
            argument.blame(mask.require_same_shape(&choice))?;
        }
        Ok(choice)
    };
    let (a, b) = (choice("a")?, choice("b")?);
    let [a, b] = [&a, &b].map(|choice| match choice.numbers()[..] {
        [only] => Operand::Scalar(only),
        _ => Operand::Each(choice.numbers()),
    });
    let chosen = mask.map(|start, block| {
        (start..)
            .zip(block)
            .for_each(|(i, value)| *value = if *value != 0.0 { a } else { b }.at(i));
    });
    Ok(chosen?.into())
}
