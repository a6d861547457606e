//! Built-ins that reduce many numbers to one.

use super::vectors::{VECTOR, ascending, rearranged};
use crate::interpreter::{
    Array, Builtin, Call, Diagnostic, Parameter, Pointwise, Result, Shape, Value, Vector, binary,
};
use crate::number::counted;
use crate::numerics::Operator;
use crate::numerics::sums::{length, product, sum_of};

const TERMS: &[Parameter] = &[Parameter::required("v", "a vector or matrix, or `E for k in S`")];
const CANDIDATES: &[Parameter] =
    &[Parameter::many("values", "one vector, or several values to compare element by element")];
const CONDITIONS: &[Parameter] = &[Parameter::required("v", "a vector of conditions")];

pub const BUILTINS: &[Builtin] = &[
    Builtin::function("sum", "The sum, which keeps its digits where terms cancel.", |call| {
        fold(call, Operator::Add, |v| sum_of(v, v, |a, _| a))
    })
    .takes(TERMS)
    .pointwise(Pointwise::Fold(Operator::Add))
    .example("sum(k^2 for k in 1..10)"),
    Builtin::function("prod", "The product.", |call| fold(call, Operator::Multiply, product))
        .takes(TERMS)
        .pointwise(Pointwise::Fold(Operator::Multiply))
        .example("prod(1..5)"),
    Builtin::function("mean", "The average.", |call| Ok(mean(&sample(call, 1)?).into()))
        .takes(VECTOR)
        .example("mean([1, 2, 6])")
        .see(&["expect", "isnan"]),
    Builtin::function("median", "The middle value.", median)
        .takes(VECTOR)
        .example("median([1, 2, 6])"),
    Builtin::function("std", "The sample standard deviation, with n − 1.", deviation)
        .takes(VECTOR)
        .example("std([1, 2, 6])"),
    Builtin::function("min", "The smallest value.", |call| extreme(call, Operator::Min))
        .takes(CANDIDATES)
        .pointwise(Pointwise::Extreme(Operator::Min))
        .example("min([3, 1, 2]); min(-2..2, 0)")
        .see(&["argmin", "minimum"]),
    Builtin::function("max", "The largest value.", |call| extreme(call, Operator::Max))
        .takes(CANDIDATES)
        .pointwise(Pointwise::Extreme(Operator::Max))
        .example("max([3, 1, 2]); max(-2..2, 0)")
        .see(&["argmax", "maximum"]),
    Builtin::function("argmin", "The first index of the smallest value.", |call| {
        place_of(call, Operator::Min)
    })
    .takes(VECTOR)
    .example("argmin([3, 1, 2])"),
    Builtin::function("argmax", "The first index of the largest value.", |call| {
        place_of(call, Operator::Max)
    })
    .takes(VECTOR)
    .example("argmax([3, 1, 2])"),
    Builtin::function("all", "Whether every condition holds.", |call| {
        Ok((!conditions(call)?.contains(&0.0)).into())
    })
    .takes(CONDITIONS)
    .example("all([1, 2] > 0)"),
    Builtin::function("any", "Whether some condition holds.", |call| {
        Ok(conditions(call)?.contains(&1.0).into())
    })
    .takes(CONDITIONS)
    .example("any([1, 2] > 1)"),
    Builtin::function("dot", "The inner product of two vectors.", dot)
        .takes(&[
            Parameter::required("u", "a vector"),
            Parameter::required("v", "a vector of the same length"),
        ])
        .example("dot([1, 2], [3, 4])"),
];

/// Reduces the numbers of an array, or joins the vectors, matrices or polynomials of a list.
fn fold(call: &Call, operator: Operator, reduce: fn(&[f64]) -> f64) -> Result<Value> {
    match &call.required("v")?.value {
        Value::List(list) if let [first, rest @ ..] = list.items() => {
            rest.iter().try_fold(first.clone(), |total, item| binary(operator, total, item.clone()))
        }
        _ => Ok(reduce(call.get::<Array>("v")?.numbers()).into()),
    }
}

/// The numbers of the first argument, of which there must be `least`.
fn sample(call: &Call, least: usize) -> Result<Vector> {
    let needs = |found: &str| {
        format!("`{}` needs at least {}, but {found}", call.builtin.name, counted(least, "number"))
    };
    let argument = call.arguments.first().ok_or_else(|| Diagnostic::new(needs("is given none")))?;
    let array: Array = argument.to()?;
    match array.numbers().len() < least {
        true => {
            Err(Diagnostic::new(needs(&format!("this is {}", array.describe()))).at(&argument.span))
        }
        false => Ok(array.numbers().clone()),
    }
}

fn mean(numbers: &[f64]) -> f64 {
    let count = numbers.len() as f64;
    match sum_of(numbers, numbers, |a, _| a) {
        sum if sum.is_infinite() => sum_of(numbers, numbers, |a, _| a / count),
        sum => sum / count,
    }
}

fn median(call: &mut Call) -> Result<Value> {
    let middle = rearranged(sample(call, 1)?, |numbers| {
        let (count, has_nan) = (numbers.len(), numbers.iter().any(|number| number.is_nan()));
        let (lower, &mut upper, _) = numbers.select_nth_unstable_by(count / 2, ascending);
        let below = if count % 2 == 1 {
            upper
        } else {
            lower.iter().copied().fold(f64::NEG_INFINITY, f64::max)
        };
        *numbers = vec![if has_nan { f64::NAN } else { below.midpoint(upper) }];
    })?;
    Ok(middle[0].into())
}

fn deviation(call: &mut Call) -> Result<Value> {
    let numbers = sample(call, 2)?;
    Ok((length(&numbers, mean(&numbers)) / (numbers.len() as f64 - 1.0).sqrt()).into())
}

fn most(numbers: &[f64], operator: Operator) -> f64 {
    let pick = if operator == Operator::Min { f64::min } else { f64::max };
    let (best, has_nan) = numbers
        .iter()
        .fold((numbers[0], false), |(best, nan), &x| (pick(best, x), nan | x.is_nan()));
    if has_nan { f64::NAN } else { best }
}

fn extreme(call: &Call, operator: Operator) -> Result<Value> {
    match &call.arguments[..] {
        [first, rest @ ..] if !rest.is_empty() => rest
            .iter()
            .try_fold(first.value.clone(), |best, next| binary(operator, best, next.value.clone())),
        _ => Ok(most(&sample(call, 1)?, operator).into()),
    }
}

fn place_of(call: &Call, operator: Operator) -> Result<Value> {
    let numbers = call.get::<Vector>("v").and(sample(call, 1))?;
    let best = most(&numbers, operator);
    let place = numbers.iter().position(|&number| number == best).ok_or_else(|| {
        Diagnostic::new("the vector holds `nan`, which is neither large nor small")
            .help("replace it first, as in `where(isnan(v), inf, v)`")
    });
    Ok(place?.into())
}

fn conditions(call: &Call) -> Result<Vector> {
    let argument = call.required("v")?;
    match &argument.value {
        Value::Bool(_) => argument.to(),
        Value::Array(mask) if mask.holds_conditions() => Ok(mask.numbers().clone()),
        _ => Err(argument.mismatch("conditions, such as `v > 0`")),
    }
}

fn dot(call: &mut Call) -> Result<Value> {
    let [u, v] = [call.get::<Vector>("u")?, call.get("v")?]
        .map(|numbers| Array::new(Shape::Vector, numbers));
    u.require_same_shape(&v)?;
    Ok(sum_of(u.numbers(), v.numbers(), |a, b| a * b).into())
}
