//! Linear algebra on users' own matrices, in ordinary `f64`.
//!
//! Unlike the questions of an experiment, these lose digits in step with the condition number. This
//! is the only user of faer, whose blocked factorisations work on nalgebra's storage. Each runs on
//! one thread, so that its digits do not depend on how many there are.

use faer::linalg::solvers::{Solve, SolveLstsq};
use faer::{Accum, MatMut, MatRef, Par, Side};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::monitor::{Task, checkpoint, detached};
use super::{Error, Result, limits};

/// A borrowed matrix.
pub type View<'a> = MatRef<'a, f64>;

/// The most multiplications that one operation may take: a few minutes of them.
const MAX_OPERATIONS: f64 = 2e12;

/// Multiplications that are over before an interrupt would be noticed.
const QUICK: f64 = 5e7;

/// Multiplications in one thread's share of a product, between checks for an interrupt.
const SHARE: usize = 1 << 29;

/// The solution of a linear system.
pub struct Solution {
    /// The unknowns, a column for each right side.
    pub x: DMatrix<f64>,
    /// An estimate of the condition number, with the columns scaled alike.
    pub condition: f64,
}

/// A view of entries that are stored column after column.
pub fn view(entries: &[f64], rows: usize, columns: usize) -> View<'_> {
    MatRef::from_column_major_slice(entries, rows, columns)
}

/// A view of a whole matrix.
pub fn borrowed(a: &DMatrix<f64>) -> View<'_> {
    view(a.as_slice(), a.nrows(), a.ncols())
}

/// A copy, or an error where there is no memory for one.
pub fn copy(a: View) -> Result<DMatrix<f64>> {
    let (rows, columns) = a.shape();
    let mut entries = limits::zeros(rows * columns, "this matrix")?;
    let width = ((1 << 20) / rows.max(1)).max(1);
    for (index, panel) in entries.chunks_mut(width * rows.max(1)).enumerate() {
        checkpoint()?;
        let part = a.subcols(index * width, panel.len() / rows);
        MatMut::from_column_major_slice_mut(panel, rows, part.ncols()).copy_from(part);
    }
    Ok(DMatrix::from_vec(rows, columns, entries))
}

/// The matrix of order `n` with these entries on its diagonal.
pub fn diagonal(n: usize, entry: impl Fn(usize) -> f64) -> Result<DMatrix<f64>> {
    let count = limits::check_size(n as f64 * n as f64, "this matrix")?;
    let mut entries = limits::zeros(count, "this matrix")?;
    for i in 0..n {
        checkpoint()?;
        entries[i * (n + 1)] = entry(i);
    }
    Ok(DMatrix::from_vec(n, n, entries))
}

/// Aᵀ.
pub fn transpose(a: View) -> Result<DMatrix<f64>> {
    copy(a.transpose())
}

fn size(a: View) -> usize {
    a.nrows() * a.ncols()
}

fn afford(operations: f64) -> Result<()> {
    if operations <= MAX_OPERATIONS {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "this matrix is too large: it needs {operations:.0e} operations, and the limit is \
         {MAX_OPERATIONS:.0e}"
    )))
}

/// Runs a factorisation that takes `effort` times as long as LU, so that it can be interrupted.
fn factorise<T: Send + 'static>(
    a: View,
    effort: f64,
    work: impl FnOnce(View) -> Result<T> + Send + 'static,
) -> Result<T> {
    if size(a) == 0 {
        return Err(Error::Invalid("the matrix is empty".into()));
    }
    if !a.is_all_finite() {
        return Err(Error::Invalid("the matrix holds nan or inf".into()));
    }
    let operations = effort * size(a) as f64 * a.nrows().min(a.ncols()) as f64;
    if operations < QUICK {
        return work(a);
    }
    afford(operations)?;
    limits::check_room(4 * size(a), "this factorisation")?;
    let a = copy(a)?;
    detached(move || work(borrowed(&a)))?
}

/// The order of a matrix that must be square.
pub fn order(a: View) -> Result<usize> {
    match a.shape() {
        (rows, columns) if rows == columns => Ok(rows),
        (rows, columns) => {
            Err(Error::Invalid(format!("the matrix must be square, but it is {rows}×{columns}")))
        }
    }
}

fn check_symmetric(a: View) -> Result<()> {
    let (n, slack) = (order(a)?, 1e-10 * a.norm_max());
    let mut pairs = (0..n).flat_map(|j| (0..j).map(move |i| (i, j)));
    match pairs.find(|&(i, j)| (a[(i, j)] - a[(j, i)]).abs() > slack) {
        Some((i, j)) => Err(Error::Invalid(format!(
            "the matrix must be symmetric, but its entries [{i}, {j}] and [{j}, {i}] differ"
        ))),
        None => Ok(()),
    }
}

fn unconverged<E>(_: E) -> Error {
    Error::Inaccurate("the iteration for this matrix did not converge".into())
}

/// AB, for sizes that match.
pub fn product(a: View, b: View) -> Result<DMatrix<f64>> {
    let (rows, columns) = (a.nrows(), b.ncols());
    let count = limits::check_size(rows as f64 * columns as f64, "this product")?;
    let operations = size(a) as f64 * columns as f64;
    afford(operations / 4.0)?;
    let mut result = limits::zeros(count, "this product")?;
    let width = (SHARE / size(a).max(1)).clamp(16, 256);
    let task = Task::start("multiplying", columns);
    let share = |(index, part): (usize, &mut [f64])| {
        let b = b.subcols(index * width, part.len() / rows);
        let part = MatMut::from_column_major_slice_mut(part, rows, b.ncols());
        faer::linalg::matmul::matmul(part, Accum::Replace, a, b, 1.0, Par::Seq);
        task.advance(b.ncols())
    };
    match operations < QUICK {
        true => result.chunks_mut(width * rows.max(1)).enumerate().try_for_each(share)?,
        false => result.par_chunks_mut(width * rows).enumerate().try_for_each(share)?,
    }
    Ok(DMatrix::from_vec(rows, columns, result))
}

/// A to a whole power, by repeated squaring.
pub fn power(a: View, exponent: i32) -> Result<DMatrix<f64>> {
    let n = order(a)?;
    let base = if exponent < 0 { inverse(a)?.x } else { copy(a)? };
    let mut result = if exponent == 0 { diagonal(n, |_| 1.0)? } else { copy(borrowed(&base))? };
    let exponent = exponent.unsigned_abs();
    for bit in (0..exponent.checked_ilog2().unwrap_or(0)).rev() {
        result = product(borrowed(&result), borrowed(&result))?;
        if exponent >> bit & 1 == 1 {
            result = product(borrowed(&result), borrowed(&base))?;
        }
    }
    Ok(result)
}

/// Solves Ax = b by LU, or by QR in the sense of least squares if A is tall.
pub fn solve(a: View, b: View) -> Result<Solution> {
    let ((rows, columns), (found, sides)) = (a.shape(), b.shape());
    if found != rows {
        return Err(Error::Invalid(format!(
            "the sizes do not match: the matrix has {rows} rows, and the right side {found}"
        )));
    }
    if rows < columns {
        return Err(Error::Invalid(format!(
            "{rows} equations do not determine {columns} unknowns; `pinv` gives the smallest solution"
        )));
    }
    // One more right side, with no pattern to its signs, shows how much the solve amplifies.
    let mut b = copy(b)?.insert_column(sides, 0.0);
    (0..rows).for_each(|i| b[(i, sides)] = ((i * 7919 + 1) % 10007) as f64 / 5003.0 - 1.0);
    let x = factorise(a, 1.0 + 3.0 * sides as f64 / columns.max(1) as f64, move |a| {
        let b = borrowed(&b);
        let x = if rows == columns { a.partial_piv_lu().solve(b) } else { a.qr().solve_lstsq(b) };
        copy(x.as_ref())
    })?;
    if x.column(sides).iter().any(|entry| !entry.is_finite()) {
        return Err(Error::Invalid("the matrix is singular: its columns are dependent".into()));
    }
    let scaled = (0..columns).map(|j| x[(j, sides)].abs() * a.col(j).norm_max());
    Ok(Solution { condition: scaled.fold(0.0, f64::max), x: x.remove_column(sides) })
}

/// A⁻¹.
pub fn inverse(a: View) -> Result<Solution> {
    let n = order(a)?;
    afford(4.0 * (n as f64).powi(3))?;
    limits::check_room(3 * n * n, "this inverse")?;
    solve(a, borrowed(&diagonal(n, |_| 1.0)?))
}

/// The determinant, by LU.
pub fn determinant(a: View) -> Result<f64> {
    order(a)?;
    factorise(a, 1.0, |a| match a.determinant() {
        plain if plain.is_normal() => Ok(plain),
        // A product that left the range on its way still has its sign.
        signed => {
            let pivots: Vec<f64> =
                a.partial_piv_lu().U().diagonal().column_vector().iter().copied().collect();
            // After a pivot of 0, elimination goes on with 0/0.
            let is_singular = pivots.contains(&0.0) && a.is_all_finite();
            let size = if is_singular { 0.0 } else { super::sums::product(&pivots) };
            Ok(if size.is_nan() { signed } else { size.copysign(signed) })
        }
    })
}

/// The pseudo-inverse, in which singular values at the level of rounding count as 0.
pub fn pseudo_inverse(a: View) -> Result<DMatrix<f64>> {
    factorise(a, 20.0, |a| {
        let svd = a.thin_svd().map_err(unconverged)?;
        let values = svd.S().column_vector();
        let threshold = values[0] * a.nrows().max(a.ncols()) as f64 * f64::EPSILON;
        let rank = values.iter().take_while(|&&value| value > threshold).count();
        let v = faer::Mat::from_fn(a.ncols(), rank, |i, j| svd.V()[(i, j)] / values[j]);
        copy((v * svd.U().subcols(0, rank).transpose()).as_ref())
    })
}

/// The largest singular value.
pub fn norm(a: View) -> Result<f64> {
    factorise(a, 10.0, |a| Ok(a.singular_values().map_err(unconverged)?[0]))
}

/// Thin Q and R, by Householder reflections, with no negative number on the diagonal of R.
pub fn qr(a: View) -> Result<(DMatrix<f64>, DMatrix<f64>)> {
    factorise(a, 4.0, |a| {
        let factors = a.qr();
        let (mut q, mut r) = (copy(factors.compute_thin_Q().as_ref())?, copy(factors.thin_R())?);
        for k in (0..r.nrows()).filter(|&k| factors.thin_R()[(k, k)] < 0.0) {
            q.column_mut(k).neg_mut();
            r.row_mut(k).neg_mut();
        }
        Ok((q, r))
    })
}

/// The lower triangular L with LLᵀ = A.
pub fn cholesky(a: View) -> Result<DMatrix<f64>> {
    check_symmetric(a)?;
    let indefinite = |_| Error::Invalid("the matrix is not positive definite".into());
    factorise(a, 1.0, move |a| copy(a.llt(Side::Lower).map_err(indefinite)?.L()))
}

/// The eigenvalues of a symmetric matrix, ascending, and its eigenvectors as columns.
pub fn eigen(a: View) -> Result<(Vec<f64>, DMatrix<f64>)> {
    check_symmetric(a)?;
    factorise(a, 10.0, |a| {
        let eigen = a.self_adjoint_eigen(Side::Lower).map_err(unconverged)?;
        Ok((eigen.S().column_vector().iter().copied().collect(), copy(eigen.U())?))
    })
}
