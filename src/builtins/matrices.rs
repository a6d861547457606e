//! Linear algebra on users' own matrices.

use crate::interpreter::{
    Answer, Array, Builtin, Call, OfVector, Parameter, Pointwise, Result, Value, matrix_grid,
    shortened,
};
use crate::numerics::{matrix, sums};
use crate::output::Report;

const MATRIX: &[Parameter] = &[Parameter::required("A", "a matrix")];
const SQUARE: &[Parameter] = &[Parameter::required("A", "a square matrix")];
const SYMMETRIC: &[Parameter] = &[Parameter::required("A", "a symmetric matrix")];

pub const BUILTINS: &[Builtin] = &[
    Builtin::function("identity", "The identity matrix.", |call| {
        Ok(matrix::diagonal(call.get("n")?, |_| 1.0)?.into())
    })
    .takes(&[Parameter::required("n", "the number of rows")])
    .example("identity(3)"),
    Builtin::function(
        "diag",
        "A diagonal matrix from a vector, or the diagonal of a matrix.",
        diag,
    )
    .takes(&[Parameter::required("A", "a vector or a matrix")])
    .example("D = diag([1, 2]); diag(D)"),
    Builtin::function("trace", "The sum of the diagonal.", trace)
        .takes(SQUARE)
        .example("trace([[1, 2], [3, 4]])"),
    Builtin::function("det", "The determinant.", |call| {
        Ok(matrix::determinant(array(call)?.view())?.into())
    })
    .takes(SQUARE)
    .example("det([[1, 2], [3, 4]])"),
    Builtin::function(
        "norm",
        "The 2-norm: a vector's length, or a matrix's largest singular value.",
        norm,
    )
    .takes(&[Parameter::required("A", "a vector or a matrix")])
    .details("For other norms of a vector, write `max(abs(v))` or `sum(abs(v))`.")
    .pointwise(Pointwise::Vector(OfVector::Norm))
    .example("norm([3, 4])")
    .see(&["frobenius", "cond"]),
    Builtin::function("frobenius", "The root of the sum of the squares of all entries.", frobenius)
        .takes(MATRIX)
        .example("frobenius([[1, 2], [2, 4]])"),
    Builtin::function("inv", "The inverse, by LU in ordinary arithmetic.", inverse)
        .takes(SQUARE)
        .details("Like `A \\ b`, it loses about log10(cond(A)) digits, and warns from 10 on.")
        .example("inv([[2, 1], [1, 3]])")
        .see(&["pinv", "cond"]),
    Builtin::function("pinv", "The pseudo-inverse, by an SVD in ordinary arithmetic.", |call| {
        Ok(matrix::pseudo_inverse(array(call)?.view())?.into())
    })
    .takes(MATRIX)
    .details("Singular values below `eps` times the largest, times the longer side, count as 0.")
    .example("pinv([[1, 0], [1, 1], [1, 2]])")
    .see(&["amplification", "svd"]),
    Builtin::function("qr", "The thin QR factorisation: `.Q` and `.R`.", qr)
        .takes(MATRIX)
        .example("f = qr([[1, 0], [1, 1], [1, 2]])\nf.Q*f.R"),
    Builtin::function("chol", "The lower Cholesky factor L, with L Lᵀ = A.", |call| {
        Ok(matrix::cholesky(array(call)?.view())?.into())
    })
    .takes(SYMMETRIC)
    .example("chol([[4, 2], [2, 5]])"),
    Builtin::function(
        "eig",
        "The eigenvalues, ascending: `.values`, and `.vectors` as columns.",
        eig,
    )
    .takes(SYMMETRIC)
    .example("eig([[2, 1], [1, 2]]).values"),
];

fn array(call: &Call) -> Result<Array> {
    call.get("A")
}

fn diag(call: &mut Call) -> Result<Value> {
    let a = array(call)?;
    if !a.is_matrix() {
        return Ok(matrix::diagonal(a.len(), |i| a.numbers()[i])?.into());
    }
    let (rows, columns) = a.size();
    Ok((0..rows.min(columns)).map(|i| a.view()[(i, i)]).collect::<Vec<_>>().into())
}

fn trace(call: &mut Call) -> Result<Value> {
    let a = array(call)?;
    Ok((0..matrix::order(a.view())?).map(|i| a.view()[(i, i)]).sum::<f64>().into())
}

fn norm(call: &mut Call) -> Result<Value> {
    match array(call)? {
        a if a.is_matrix() => Ok(matrix::norm(a.view())?.into()),
        _ => frobenius(call),
    }
}

fn frobenius(call: &mut Call) -> Result<Value> {
    Ok(sums::length(array(call)?.numbers(), 0.0).into())
}

fn inverse(call: &mut Call) -> Result<Value> {
    let matrix::Solution { x, condition } = matrix::inverse(array(call)?.view())?;
    call.interpreter.warn_of_condition(condition)?;
    Ok(x.into())
}

/// Adds a matrix to a report, under its field's name.
fn with_matrix(report: Report, field: &str, matrix: &Array, digits: usize) -> Report {
    report.heading(format!("{field}, {}", matrix.describe())).with(matrix_grid(matrix, digits))
}

fn qr(call: &mut Call) -> Result<Value> {
    let (q, r) = matrix::qr(array(call)?.view())?;
    let factors = [q, r].map(Array::from);
    let [q, r] = factors.clone();
    let report = move |digits| {
        let report = with_matrix(Report::new("A = QR"), ".Q", &factors[0], digits);
        Ok(with_matrix(report, ".R", &factors[1], digits))
    };
    Ok(Answer::new("a QR factorisation", report).with_field("Q", q).with_field("R", r).into())
}

fn eig(call: &mut Call) -> Result<Value> {
    let (values, vectors) = matrix::eigen(array(call)?.view())?;
    let (vectors, listed) = (Array::from(vectors), Value::from(values.clone()));
    let shown = vectors.clone();
    let report = move |digits| {
        let report = Report::new(format!("eigenvalues {}", shortened(&values, digits)));
        Ok(with_matrix(report, ".vectors", &shown, digits))
    };
    let answer = Answer::new("eigenvalues and eigenvectors", report).with_value(listed.clone());
    Ok(answer.with_field("values", listed).with_field("vectors", vectors).into())
}
