//! Singular vectors, by one-sided Jacobi rotations in the precision that the singular values need.
//!
//! O(mn²) for each of about ten sweeps. Demmel and Veselić, SIAM J. Matrix Anal. Appl. 13 (1992).

use nalgebra::DMatrix;

use super::singular::{check_resolved, orthonormalise};
use super::{Matrix, dot, singular_values};
use crate::numerics::Result;
use crate::numerics::monitor::checkpoint;
use crate::numerics::precision::{Answer, Computation, Stir, afford, resolved, settle};
use crate::numerics::real::{Real, largest};

const MAX_SWEEPS: usize = 100;

/// The factors of A = U diag(S) Vᵀ, with a column for each singular value, in descending order.
#[derive(Clone, Debug, PartialEq)]
pub struct SingularVectors {
    /// The left singular vectors.
    pub u: DMatrix<f64>,
    /// The right singular vectors.
    pub v: DMatrix<f64>,
}

/// The singular vectors of a matrix, in the order of its [`singular_values`].
pub fn singular_vectors(matrix: &DMatrix<f64>) -> Result<SingularVectors> {
    struct Given<'a>(&'a DMatrix<f64>);
    impl Computation for Given<'_> {
        type Extra = SingularVectors;
        fn run<T: Real>(&self, stir: Stir) -> Result<(Answer<T>, SingularVectors)> {
            let mut columns = Matrix::<T>::from_columns(self.0, stir.stretch)?;
            let (values, right) = columns.orthogonalise_rows()?;
            let values = values.into_iter().map(|value| value / stir.stretch.into()).collect();
            Ok((Answer::each(values), SingularVectors::new(&columns, &right)))
        }
    }
    if matrix.nrows() < matrix.ncols() {
        let SingularVectors { u, v } = singular_vectors(&matrix.transpose())?;
        return Ok(SingularVectors { u: v, v: u });
    }
    let rank = singular_values(matrix)?.iter().filter(|&&value| value > 0.0).count();
    let mut vectors = settle(&Given(matrix), "a singular vector", matrix.len())?.1;
    complete(&mut vectors.u, rank);
    Ok(vectors)
}

/// Fills the columns from `rank` on, which a singular value of 0 leaves free, with orthonormal ones.
fn complete(u: &mut DMatrix<f64>, rank: usize) {
    let mut found =
        u.column_iter().take(rank).map(|column| column.iter().copied().collect()).collect();
    for j in rank..u.ncols() {
        let covered = |i: usize| u.view((i, 0), (1, j)).norm_squared();
        let freest = (0..u.nrows()).min_by(|&a, &b| covered(a).total_cmp(&covered(b)));
        let mut axis: Vec<f64> = (0..u.nrows()).map(|i| f64::from(Some(i) == freest)).collect();
        orthonormalise(&mut axis, &mut found);
        u.column_mut(j).copy_from_slice(&axis);
    }
}

impl SingularVectors {
    /// From the vectors as rows, with the signs that make the largest entry of each right one positive.
    pub(crate) fn new<T: Real>(left: &Matrix<T>, right: &Matrix<T>) -> Self {
        let columns = |m: &Matrix<T>| DMatrix::from_fn(m.columns, m.rows, |i, j| m[j][i].to_f64());
        let (mut u, mut v) = (columns(left), columns(right));
        for (mut u, mut v) in u.column_iter_mut().zip(v.column_iter_mut()) {
            if v[v.iamax()] < 0.0 {
                u.neg_mut();
                v.neg_mut();
            }
        }
        Self { u, v }
    }
}

impl<T: Real> Matrix<T> {
    /// Turns the rows, no more than their length, from the columns of A into those of U. Returns
    /// the singular values, and the columns of V as rows.
    pub(crate) fn orthogonalise_rows(&mut self) -> Result<(Vec<T>, Self)> {
        let n = self.rows;
        afford::<T>(50.0 * self.entries.len() as f64 * n as f64)?;
        let mut right = Self::identity(n)?;
        let mut sweeps = 0;
        while self.sweep(&mut right)? {
            sweeps += 1;
            resolved(sweeps < MAX_SWEEPS)?;
        }
        let normalise = |row: &mut [T]| {
            let length = dot(row, row).sqrt();
            let inverse = length.recip();
            row.iter_mut().for_each(|entry| *entry *= inverse);
            length
        };
        let values: Vec<T> = self.rows_mut().map(normalise).collect();
        check_resolved(&values).map(|()| (values, right))
    }

    /// Rotates every pair of rows once, longest first, and tells whether any was not yet orthogonal.
    fn sweep(&mut self, right: &mut Self) -> Result<bool> {
        let bits = i64::from(T::BITS).min(70);
        let tolerance = T::from(16.0 * self.columns as f64).scaled(-2 * bits);
        let mut squares: Vec<T> = (0..self.rows).map(|i| dot(&self[i], &self[i])).collect();
        // Rows that are all rounding error would never become orthogonal.
        let noise = largest(&squares).scaled(-4 * i64::from(T::BITS));
        let mut turned = false;
        for i in 0..self.rows {
            let longest =
                (i..self.rows).fold(i, |best, j| if squares[j] > squares[best] { j } else { best });
            if longest != i {
                squares.swap(i, longest);
                [&mut *self, right].into_iter().for_each(|m| m.rotate(i, longest, T::ZERO, T::ONE));
            }
            for j in i + 1..self.rows {
                checkpoint()?;
                let product = dot(&self[i], &self[j]);
                if product * product > tolerance * squares[i] * squares[j] && squares[j] > noise {
                    let (cosine, sine) = rotation(squares[i], squares[j], product);
                    [&mut *self, right].into_iter().for_each(|m| m.rotate(i, j, cosine, sine));
                    [squares[i], squares[j]] = [i, j].map(|k| dot(&self[k], &self[k]));
                    turned = true;
                }
            }
        }
        Ok(turned)
    }

    fn rotate(&mut self, i: usize, j: usize, cosine: T, sine: T) {
        let (above, below) = self.entries.split_at_mut(j * self.columns);
        let first = &mut above[i * self.columns..][..self.columns];
        T::vectorised(
            #[inline(always)]
            || {
                for (a, b) in first.iter_mut().zip(below) {
                    (*a, *b) = (cosine * *a - sine * *b, sine * *a + cosine * *b);
                }
            },
        );
    }
}

/// The cosine and sine that make two vectors orthogonal, from their squares and their product.
fn rotation<T: Real>(first: T, second: T, product: T) -> (T, T) {
    let half = (second - first).scaled(-1);
    let radius = (half * half + product * product).sqrt();
    let tangent = product / if half < T::ZERO { half - radius } else { half + radius };
    let cosine = (T::ONE + tangent * tangent).sqrt().recip();
    (cosine, cosine * tangent)
}
