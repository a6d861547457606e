//! Built-ins that reduce many numbers to one.

use super::vectors::{VECTOR, ascending, rearranged};
use crate::interpreter::{
    Array, Builtin, Call, Diagnostic, FromValue, OfVector, Parameter, Pointwise, Result, Shape,
    Value, Vector, binary,
};
use crate::number::counted;
use crate::numerics::sums::{length, product, sum_of};
use crate::numerics::{Operator, limits};

const TERMS: &[Parameter] = &[Parameter::required("v", "a vector or matrix, or `E for k in S`")];
const CANDIDATES: &[Parameter] =
    &[Parameter::many("values", "one vector, or several values to compare element by element")];
const PAIR: &[Parameter] = &[
    Parameter::required("u", "a vector"),
    Parameter::required("v", "a vector of the same length"),
];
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
        .pointwise(Pointwise::Vector(OfVector::Mean))
        .example("mean([1, 2, 6])")
        .see(&["expect", "isnan"]),
    Builtin::function("median", "The middle value.", median)
        .takes(VECTOR)
        .example("median([1, 2, 6])"),
    Builtin::function("std", "The sample standard deviation, with n − 1.", deviation)
        .takes(VECTOR)
        .example("std([1, 2, 6])"),
    Builtin::function("var", "The sample variance, with n − 1.", variance)
        .takes(VECTOR)
        .example("var([1, 2, 6])")
        .see(&["std", "variance"]),
    Builtin::function("quantile", "The value below which a share of a sample lies.", quantile)
        .takes(&[
            Parameter::required("v", "a vector"),
            Parameter::required("p", "a probability from 0 to 1, or a vector of them"),
        ])
        .details(
            "It interpolates linearly at the index p(n − 1) of the sorted values, as R and numpy \
             do by default.",
        )
        .example("quantile([1, 2, 6], [0.25, 0.5])")
        .see(&["median"]),
    Builtin::function("corr", "Pearson's correlation of two samples.", correlation)
        .takes(PAIR)
        .example("corr([1, 2, 3], [1, 2, 6])"),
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
    .pointwise(Pointwise::Vector(OfVector::All))
    .example("all([1, 2] > 0)"),
    Builtin::function("any", "Whether some condition holds.", |call| {
        Ok(conditions(call)?.contains(&1.0).into())
    })
    .takes(CONDITIONS)
    .pointwise(Pointwise::Vector(OfVector::Any))
    .example("any([1, 2] > 1)"),
    Builtin::function("dot", "The inner product of two vectors.", dot)
        .takes(PAIR)
        .pointwise(Pointwise::Vector(OfVector::Dot))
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
    let argument = call
        .arguments
        .iter()
        .find(|argument| argument.name != "p")
        .ok_or_else(|| Diagnostic::new(needs("is given none")))?;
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

/// The deviations from the mean, in a unit that keeps their squares in range, and that unit.
fn centred(numbers: &[f64]) -> Result<(Vec<f64>, f64)> {
    let mut deviations = limits::copy(numbers, "this vector")?;
    // The second pass removes what the rounding of the mean has left.
    for _ in 0..2 {
        let centre = mean(&deviations);
        deviations.iter_mut().for_each(|value| *value -= centre);
    }
    // A power of two divides without rounding.
    let unit = libm::scalbn(1.0, libm::ilogb(length(&deviations, 0.0).max(f64::MIN_POSITIVE)));
    deviations.iter_mut().for_each(|value| *value /= unit);
    Ok((deviations, unit))
}

fn inner(u: &[f64], v: &[f64]) -> f64 {
    sum_of(u, v, |a, b| a * b)
}

fn variance(call: &mut Call) -> Result<Value> {
    let (v, unit) = centred(&sample(call, 2)?)?;
    Ok((inner(&v, &v) / (v.len() as f64 - 1.0) * unit * unit).into())
}

fn correlation(call: &mut Call) -> Result<Value> {
    let ([u, v], _) = (pair(call)?, sample(call, 2)?);
    if let Some((name, _)) =
        [("u", &u), ("v", &v)].iter().find(|(_, w)| w.iter().all(|&x| x == w[0]))
    {
        let error = Diagnostic::new("these values are all the same, so they have no correlation");
        return Err(error.at(&call.required(name)?.span));
    }
    let (u, v) = (centred(&u)?.0, centred(&v)?.0);
    Ok((inner(&u, &v) / (inner(&u, &u) * inner(&v, &v)).sqrt()).clamp(-1.0, 1.0).into())
}

fn quantile(call: &mut Call) -> Result<Value> {
    let (argument, shares) = (call.required("p")?, call.get::<Vector>("p")?);
    if !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
        return Err(argument.mismatch("from 0 to 1").help("for the 95th percentile, write 0.95"));
    }
    let sorted = rearranged(sample(call, 1)?, |numbers| numbers.sort_unstable_by(ascending))?;
    let at = |share: &f64| {
        let index = share * (sorted.len() - 1) as f64;
        match (sorted[index as usize], sorted[index.ceil() as usize], index.fract()) {
            _ if sorted[sorted.len() - 1].is_nan() => f64::NAN,
            (below, above, _) if below == above => below,
            (below, above, part) if (above - below).is_finite() => {
                part.mul_add(above - below, below)
            }
            (below, above, part) => (1.0 - part) * below + part * above,
        }
    };
    Ok(match f64::from_value(&argument.value)? {
        Some(share) => at(&share).into(),
        None => shares.iter().map(at).collect::<Vec<_>>().into(),
    })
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

fn pair(call: &Call) -> Result<[Vector; 2]> {
    let pair = [call.get::<Vector>("u")?, call.get("v")?];
    let [u, v] = pair.clone().map(|numbers| Array::new(Shape::Vector, numbers));
    u.require_same_shape(&v).map(|()| pair)
}

fn dot(call: &mut Call) -> Result<Value> {
    pair(call).map(|[u, v]| inner(&u, &v).into())
}
