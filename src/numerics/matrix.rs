//! Linear algebra on users' own matrices, in ordinary `f64`.
//!
//! Unlike the questions of an experiment, these lose digits in step with the condition number.

use nalgebra::{DMatrix, DMatrixView, DVector};

use super::monitor::detached;
use super::{Error, Result, limits};

type View<'a> = DMatrixView<'a, f64>;

/// The most arithmetic that one operation may take: several minutes of it.
const MAX_OPERATIONS: f64 = 2e12;

/// Operations that are over before an interrupt would be noticed.
const QUICK: f64 = 2e7;

/// Sweeps of an eigenvalue iteration, for each row.
const SWEEPS: usize = 100;

/// The solution of a linear system.
pub struct Solution {
    /// The unknowns, a column for each right side.
    pub x: DMatrix<f64>,
    /// An estimate of the condition number, with the columns scaled alike.
    pub condition: f64,
}

/// Runs about `operations` of work that cannot poll for an interrupt.
fn run<T: Send + 'static>(operations: f64, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    if operations > MAX_OPERATIONS {
        return Err(Error::Limit(format!(
            "this matrix is too large: it needs {operations:.0e} operations, and the limit is {MAX_OPERATIONS:.0e}"
        )));
    }
    if operations < QUICK { Ok(work()) } else { detached(work) }
}

/// A copy to factorise, and the cost of doing so.
fn factorable(a: View, action: &str) -> Result<(DMatrix<f64>, f64)> {
    if a.is_empty() {
        return Err(Error::Invalid(format!("cannot {action} an empty matrix")));
    }
    if a.iter().any(|entry| !entry.is_finite()) {
        return Err(Error::Invalid(format!("cannot {action} a matrix that holds nan or inf")));
    }
    Ok((a.into_owned(), a.len() as f64 * a.nrows().min(a.ncols()) as f64))
}

/// The order of a matrix that must be square.
pub fn order(a: View, action: &str) -> Result<usize> {
    match a.shape() {
        (rows, columns) if rows == columns => Ok(rows),
        (rows, columns) => Err(Error::Invalid(format!(
            "cannot {action} a {rows}×{columns} matrix: it must be square"
        ))),
    }
}

fn symmetric(a: View, action: &str) -> Result<(DMatrix<f64>, f64)> {
    let (n, slack) = (order(a, action)?, 1e-10 * a.amax());
    let mut pairs = (0..n).flat_map(|j| (0..j).map(move |i| (i, j)));
    match pairs.find(|&(i, j)| (a[(i, j)] - a[(j, i)]).abs() > slack) {
        Some((i, j)) => Err(Error::Invalid(format!(
            "the matrix must be symmetric, but its entries [{i}, {j}] and [{j}, {i}] differ"
        ))),
        None => factorable(a, action),
    }
}

fn unconverged() -> Error {
    Error::Inaccurate("the iteration for this matrix did not converge".into())
}

/// AB, for sizes that match.
pub fn product(a: View, b: View) -> Result<DMatrix<f64>> {
    limits::check_size(a.nrows() as f64 * b.ncols() as f64, "this product")?;
    let operations = a.len() as f64 * b.ncols() as f64 / 8.0;
    if operations < QUICK || b.ncols() == 1 {
        return Ok(a * b);
    }
    let (a, b) = (a.into_owned(), b.into_owned());
    run(operations, move || a * b)
}

/// A to a whole power, by repeated squaring.
pub fn power(a: View, exponent: i32) -> Result<DMatrix<f64>> {
    let n = order(a, "take a power of")?;
    let base = if exponent < 0 { inverse(a)?.x } else { a.into_owned() };
    let mut result = if exponent == 0 { DMatrix::identity(n, n) } else { base.clone() };
    let exponent = exponent.unsigned_abs();
    for bit in (0..exponent.checked_ilog2().unwrap_or(0)).rev() {
        result = product(result.as_view(), result.as_view())?;
        if exponent >> bit & 1 == 1 {
            result = product(result.as_view(), base.as_view())?;
        }
    }
    Ok(result)
}

/// Solves Ax = b by LU, or by QR in the sense of least squares if A is tall.
pub fn solve(a: View, b: View) -> Result<Solution> {
    let (rows, columns) = a.shape();
    if b.nrows() != rows {
        let found = b.nrows();
        return Err(Error::Invalid(format!(
            "the sizes do not match: the matrix has {rows} rows, and the right side {found}"
        )));
    }
    if rows < columns {
        return Err(Error::Invalid(format!(
            "{rows} equations do not determine {columns} unknowns; `pinv` gives the smallest solution"
        )));
    }
    let (a, operations) = factorable(a, "solve with")?;
    let scales = DVector::from_iterator(columns, a.column_iter().map(|column| column.amax()));
    // One more right side, with no pattern to its signs, shows how much the solve amplifies.
    let mut b = b.insert_column(b.ncols(), 0.0);
    let probe = DVector::from_fn(rows, |i, _| ((i * i + 1) as f64).sin());
    let last = b.ncols() - 1;
    b.set_column(last, &probe);
    let x = run(operations + a.len() as f64 * last as f64, move || {
        if a.is_square() {
            return a.lu().solve(&b);
        }
        let qr = a.qr();
        qr.q_tr_mul(&mut b);
        qr.r().solve_upper_triangular(&b.rows(0, columns))
    })?;
    let x = x.ok_or_else(|| {
        Error::Invalid("the matrix is singular: its columns are dependent".into())
    })?;
    let condition = x.column(last).component_mul(&scales).amax() / probe.amax();
    Ok(Solution { x: x.remove_column(last), condition })
}

/// A⁻¹.
pub fn inverse(a: View) -> Result<Solution> {
    let n = order(a, "invert")?;
    solve(a, DMatrix::identity(n, n).as_view())
}

/// The determinant, by LU.
pub fn determinant(a: View) -> Result<f64> {
    order(a, "take the determinant of")?;
    let (a, operations) = factorable(a, "take the determinant of")?;
    run(operations, move || a.lu().determinant())
}

/// The pseudo-inverse, in which singular values at the level of rounding count as 0.
pub fn pseudo_inverse(a: View) -> Result<DMatrix<f64>> {
    let (a, operations) = factorable(a, "invert")?;
    let size = a.nrows().max(a.ncols());
    let inverse = run(10.0 * operations, move || {
        let svd = a.try_svd(true, true, f64::EPSILON, SWEEPS * size)?;
        let threshold = svd.singular_values.max() * size as f64 * f64::EPSILON;
        svd.pseudo_inverse(threshold).ok()
    });
    inverse?.ok_or_else(unconverged)
}

/// The largest singular value.
pub fn norm(a: View) -> Result<f64> {
    let (a, operations) = factorable(a, "take the norm of")?;
    let sweeps = SWEEPS * a.nrows().max(a.ncols());
    let svd = run(4.0 * operations, move || a.try_svd(false, false, f64::EPSILON, sweeps))?;
    Ok(svd.ok_or_else(unconverged)?.singular_values.max())
}

/// Thin Q and R, by Householder reflections, with no negative number on the diagonal of R.
pub fn qr(a: View) -> Result<(DMatrix<f64>, DMatrix<f64>)> {
    let (a, operations) = factorable(a, "factorise")?;
    run(4.0 * operations, move || a.qr().unpack())
}

/// The lower triangular L with LLᵀ = A.
pub fn cholesky(a: View) -> Result<DMatrix<f64>> {
    let (a, operations) = symmetric(a, "factorise")?;
    let factor = run(operations, move || a.cholesky().map(|factor| factor.unpack()))?;
    factor.ok_or_else(|| Error::Invalid("the matrix is not positive definite".into()))
}

/// The eigenvalues of a symmetric matrix, ascending, and its eigenvectors as columns.
pub fn eigen(a: View) -> Result<(Vec<f64>, DMatrix<f64>)> {
    let (a, operations) = symmetric(a, "find the eigenvalues of")?;
    let n = a.nrows();
    let eigen = run(10.0 * operations, move || a.try_symmetric_eigen(f64::EPSILON, SWEEPS * n))?;
    let eigen = eigen.ok_or_else(unconverged)?;
    let mut ranks: Vec<_> = (0..n).collect();
    ranks.sort_by(|&i, &j| eigen.eigenvalues[i].total_cmp(&eigen.eigenvalues[j]));
    let values = ranks.iter().map(|&i| eigen.eigenvalues[i]).collect();
    Ok((values, eigen.eigenvectors.select_columns(&ranks)))
}
