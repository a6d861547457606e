//! Built-ins that make vectors and matrices.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::nodes::SEED;
use crate::interpreter::{
    Array, Builtin, Call, Diagnostic, List, OfVector, Parameter, Pointwise, Result, Shape, Value,
    Vector, binary,
};
use crate::numerics::random::{self, Stream};
use crate::numerics::{self, Interval, Operator, Scheme, limits};

const ROWS: Parameter = Parameter::required("n", "the length, or the number of rows");
const COLUMNS: Parameter = Parameter::optional("columns", "for a matrix");
const DRAWS: &[Parameter] = &[
    Parameter::optional("n", "the length, or the number of rows; without it, one number"),
    COLUMNS,
    SEED,
];
const COUNT: Parameter = Parameter::required("n", "how many");

pub const BUILTINS: &[Builtin] = &[
    Builtin::function("linspace", "Equally spaced numbers, both ends included.", |call| {
        Ok(linspace(call)?.into())
    })
    .takes(&[Parameter::required("a", "the first"), Parameter::required("b", "the last"), COUNT])
    .example("linspace(0, 1, 5)")
    .see(&["logspace", "equispaced"]),
    Builtin::function("logspace", "Numbers from 10^a to 10^b, in equal ratios.", |call| {
        binary(Operator::Power, 10.0.into(), linspace(call)?.into())
    })
    .takes(&[
        Parameter::required("a", "the first exponent"),
        Parameter::required("b", "the last exponent"),
        COUNT,
    ])
    .example("logspace(-3, 0, 4)"),
    Builtin::function("zeros", "A vector or matrix of zeros.", zeros)
        .takes(&[ROWS, COLUMNS])
        .example("zeros(3); zeros(2, 3)"),
    Builtin::function("ones", "A vector or matrix of ones.", |call| {
        binary(Operator::Add, zeros(call)?, 1.0.into())
    })
    .takes(&[ROWS, COLUMNS])
    .example("ones(3)"),
    Builtin::function("rand", "Random numbers, uniform between 0 and 1.", |call| {
        draw(call, |stream| stream.random())
    })
    .takes(DRAWS)
    .example("rand(3, seed=1)")
    .see(&["randn", "random", "seed"]),
    Builtin::function("randn", "Random numbers from the standard normal law.", |call| {
        draw(call, |stream| stream.sample(StandardNormal))
    })
    .takes(DRAWS)
    .example("y = sin(linspace(0, 1, 5)) + 0.1*randn(5)")
    .see(&["rand", "seed"]),
    Builtin::function(
        "concat",
        "Joins numbers and vectors end to end, stacks matrices, or joins lists.",
        concat,
    )
    .takes(&[Parameter::many("parts", "what to join; with a matrix, a vector is a row")])
    .pointwise(Pointwise::Vector(OfVector::Concat))
    .example("concat(0, 1..3, [10, 20])"),
    Builtin::function("repeat", "A number or a whole vector, several times over.", repeat)
        .takes(&[
            Parameter::required("v", "a number or a vector"),
            Parameter::required("times", "how often"),
        ])
        .example("repeat([1, 2], 3)"),
];

fn linspace(call: &Call) -> Result<Vec<f64>> {
    let (a, b, count): (f64, f64, usize) = (call.get("a")?, call.get("b")?, call.get("n")?);
    if !a.is_finite() || !b.is_finite() {
        return Err(Diagnostic::new("the ends must be finite"));
    }
    if count < 2 || a == b {
        let mut numbers = limits::zeros(count, "this vector")?;
        numbers.fill(a);
        return Ok(numbers);
    }
    let mut numbers = Scheme::Equispaced.points(count, Interval::new(a.min(b), a.max(b))?)?;
    if a > b {
        numbers.reverse();
    }
    Ok(numbers)
}

fn filled(call: &Call, fill: impl FnOnce(usize) -> numerics::Result<Vec<f64>>) -> Result<Value> {
    let (rows, columns) = (call.get::<usize>("n")?, call.option::<usize>("columns")?);
    // An empty matrix must keep to the limit in each direction too.
    limits::check_size(rows.max(1) as f64 * columns.unwrap_or(1).max(1) as f64, "this array")?;
    let shape = columns.map_or(Shape::Vector, |columns| Shape::matrix(rows, columns));
    Ok(Array::new(shape, fill(rows * columns.unwrap_or(1))?).into())
}

fn zeros(call: &mut Call) -> Result<Value> {
    filled(call, |count| limits::zeros(count, "this array"))
}

fn draw(call: &mut Call, one: impl Fn(&mut Stream) -> f64 + Sync) -> Result<Value> {
    let seed = call.seed()?;
    match call.argument("n") {
        Some(_) => filled(call, |count| random::draws(count, seed, one)),
        None => Ok(one(&mut random::stream(seed, 0)).into()),
    }
}

fn concat(call: &mut Call) -> Result<Value> {
    // The parts are taken from the call, so that the first can grow in place.
    let parts = call.arguments.drain(..).map(|part| part.value.plain());
    let parts = parts.collect::<Result<Vec<_>>>()?;
    if parts.iter().any(|part| !matches!(part, Value::Array(_)) && part.as_number().is_none()) {
        return joined_lists(parts);
    }
    let arrays = parts.into_iter().map(|part| part.to("a part"));
    let mut arrays = arrays.collect::<Result<Vec<Array>>>()?;
    if arrays.iter().any(Array::is_matrix) {
        return stacked(arrays);
    }
    let rest: Vec<Vector> = arrays.iter().skip(1).map(|part| part.numbers().clone()).collect();
    arrays.truncate(1);
    arrays.pop().map_or(Ok(Vec::new().into()), |first| Ok(first.extended(&rest)?.into()))
}

/// The rows of matrices, and vectors as rows. Empty parts add nothing.
fn stacked(mut parts: Vec<Array>) -> Result<Value> {
    parts.retain(|part| part.len() > 0);
    let size = |part: &Array| if part.is_matrix() { part.size() } else { (1, part.len()) };
    let Some((_, columns)) = parts.first().map(size) else { return Ok(Vec::new().into()) };
    if parts.iter().any(|part| size(part).1 != columns) {
        return Err(Diagnostic::new("the rows to stack must all have the same length"));
    }
    let rows: usize = parts.iter().map(|part| size(part).0).sum();
    limits::check_size(rows as f64 * columns.max(1) as f64, "this matrix")?;
    let mut numbers: Vec<f64> = limits::reserve(rows * columns, "this matrix")?;
    for column in 0..columns {
        for part in &parts {
            let height = size(part).0;
            numbers.extend_from_slice(&part.numbers()[column * height..][..height]);
        }
    }
    Ok(Array::new(Shape::matrix(rows, columns), numbers).into())
}

fn joined_lists(parts: Vec<Value>) -> Result<Value> {
    let mut joined = List::new(Vec::new())?;
    for part in parts {
        joined = match part {
            Value::List(list) if joined.items().is_empty() => list,
            Value::List(list) => joined.extended(list.items().to_vec())?,
            Value::Array(array) => {
                let footprint = array.len() * Value::Nothing.footprint() + array.numbers().len();
                limits::check_size(footprint as f64, "this list")?;
                joined.extended((0..array.len()).map(|index| array.item(index)).collect())?
            }
            single => joined.extended(vec![single])?,
        };
    }
    Ok(Value::List(joined))
}

fn repeat(call: &mut Call) -> Result<Value> {
    let (vector, times) = (call.get::<Vector>("v")?, call.get::<usize>("times")?);
    let count = limits::check_size(vector.len() as f64 * times as f64, "this vector")?;
    let mut numbers: Vec<f64> = limits::reserve(count, "this vector")?;
    numbers.extend(vector.iter().cycle().take(count));
    Ok(numbers.into())
}
