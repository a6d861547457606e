//! Built-ins that measure and rearrange vectors.

use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use rayon::slice::ParallelSliceMut;

use super::nodes::SEED;
use crate::interpreter::{
    Array, Builtin, Call, OfVector, Parameter, Pointwise, Result, Shape, Value, Vector,
};
use crate::numerics::monitor::detached;
use crate::numerics::{limits, random};

pub const VECTOR: &[Parameter] = &[Parameter::required("v", "a vector")];

/// Work on more numbers than this can outlast a user's patience with an interrupt.
const LONG: usize = 1 << 20;

pub const BUILTINS: &[Builtin] = &[
    Builtin::function("length", "How many elements, rows, items or characters there are.", length)
        .takes(&[Parameter::required("v", "a vector, matrix, list, table or string")])
        .pointwise(Pointwise::Vector(OfVector::Length))
        .example("length(1..10)")
        .see(&["size"]),
    Builtin::function("size", "The length of a vector, or the rows and columns of a matrix.", size)
        .takes(&[Parameter::required("A", "a vector or a matrix")])
        .example("size(zeros(2, 3))"),
    Builtin::function("sort", "The numbers in ascending order, with any `nan` last.", |call| {
        Ok(sorted(call.get("v")?)?.into())
    })
    .takes(VECTOR)
    .example("sort([3, 1, 2])")
    .see(&["unique", "argsort"]),
    Builtin::function("argsort", "The indices that put a vector in ascending order.", argsort)
        .takes(VECTOR)
        .example("t = [3, 1, 2]; y = [30, 10, 20]\ny[argsort(t)]"),
    Builtin::function("unique", "The distinct numbers or strings, ascending.", unique)
        .takes(&[Parameter::required("v", "a vector, or a list of strings such as a text column")])
        .example("unique([2, 1, 2]); unique([\"b\", \"a\", \"b\"])"),
    Builtin::function("reverse", "The elements from last to first.", |call| {
        Ok(rearranged(call.get("v")?, |v| v.reverse())?.into())
    })
    .takes(VECTOR)
    .example("reverse(1..3)"),
    Builtin::function("shuffle", "The elements in a random order.", shuffle)
        .takes(&[Parameter::required("v", "a vector"), SEED])
        .example("shuffle(0..9, seed=1)"),
    Builtin::function("cumsum", "The running sums.", cumsum).takes(VECTOR).example("cumsum(1..4)"),
    Builtin::function("diff", "The differences between neighbours.", diff)
        .takes(VECTOR)
        .example("diff([1, 4, 9])"),
];

fn length(call: &mut Call) -> Result<Value> {
    let argument = call.required("v")?;
    if let Some(length) = argument.value.object().and_then(|object| object.length()) {
        return Ok(length.into());
    }
    Ok(match argument.value.clone().plain()? {
        Value::List(list) => list.items().len(),
        Value::Text(text) => text.chars().count(),
        _ => argument.to::<Array>()?.len(),
    }
    .into())
}

fn size(call: &mut Call) -> Result<Value> {
    let table = call.required("A")?.value.downcast::<super::data::TableValue>();
    let (rows, columns) = match table {
        Some(value) => (value.table.rows(), value.table.columns().len()),
        None => match call.get::<Array>("A")? {
            vector if vector.is_vector() => return Ok(vec![vector.len() as f64].into()),
            matrix => matrix.size(),
        },
    };
    Ok(vec![rows as f64, columns as f64].into())
}

/// A changed copy of a vector.
pub fn rearranged(
    vector: Vector,
    change: impl FnOnce(&mut Vec<f64>) + Send + 'static,
) -> Result<Vec<f64>> {
    let mut numbers = limits::copy(&vector, "this vector")?;
    let work = move || {
        change(&mut numbers);
        numbers
    };
    Ok(if vector.len() < LONG { work() } else { detached(work)? })
}

/// An order in which every `nan` comes last, whatever its sign.
pub fn ascending(a: &f64, b: &f64) -> std::cmp::Ordering {
    // Whole numbers in the same order compare without a branch. Adding 0 turns −0 into 0.
    let key = |x: &f64| match (x + 0.0).to_bits().cast_signed() {
        _ if x.is_nan() => i64::MAX,
        bits => bits ^ ((bits >> 63) & i64::MAX),
    };
    key(a).cmp(&key(b))
}

fn sorted(vector: Vector) -> Result<Vec<f64>> {
    rearranged(vector, |numbers| match numbers.len() < LONG / 8 {
        true => numbers.sort_unstable_by(ascending),
        false => numbers.par_sort_unstable_by(ascending),
    })
}

fn argsort(call: &mut Call) -> Result<Value> {
    let keys: Vector = call.get("v")?;
    let ranks = rearranged(keys.clone(), move |ranks| {
        (0..).zip(ranks.iter_mut()).for_each(|(index, rank)| *rank = f64::from(index));
        ranks.sort_by(|&i, &j| ascending(&keys[i as usize], &keys[j as usize]));
    });
    Ok(ranks?.into())
}

fn unique(call: &mut Call) -> Result<Value> {
    let argument = call.required("v")?;
    if let Value::List(list) = &argument.value
        && list.items().iter().any(|item| matches!(item, Value::Text(_)))
    {
        let words = list.items().iter().map(|item| item.to("each item of a list with text"));
        let words: BTreeSet<String> = argument.blame(words.collect::<Result<_>>())?;
        return Value::pack(words.into_iter().map(|word| Value::Text(word.into())).collect());
    }
    let mut numbers = sorted(argument.to()?)?;
    numbers.dedup_by(|a, b| ascending(a, b).is_eq());
    Ok(numbers.into())
}

fn shuffle(call: &mut Call) -> Result<Value> {
    let (array, mut stream) = (call.get::<Array>("v")?, random::stream(call.seed()?, 0));
    let shape = if array.shape() == Shape::Mask { Shape::Mask } else { Shape::Vector };
    Ok(Array::new(shape, rearranged(call.get("v")?, move |numbers| numbers.shuffle(&mut stream))?)
        .into())
}

fn cumsum(call: &mut Call) -> Result<Value> {
    Ok(rearranged(call.get("v")?, |v| (1..v.len()).for_each(|i| v[i] += v[i - 1]))?.into())
}

fn diff(call: &mut Call) -> Result<Value> {
    let differences = rearranged(call.get("v")?, |v| {
        (1..v.len()).for_each(|i| v[i - 1] = v[i] - v[i - 1]);
        v.pop();
    });
    Ok(differences?.into())
}
