//! Singular values, each right in the relative sense.
//!
//! Householder reflections make the matrix bidiagonal in O(mn²), with errors of one rounding of
//! the largest singular value, so this step takes as many digits as the condition number asks. The
//! entries of a bidiagonal matrix fix all its singular values to full relative accuracy, so `f64`
//! serves for the bisection that finds them: Demmel and Kahan, SIAM J. Sci. Stat. Comput. 11 (1990).

use nalgebra::DMatrix;
use rand::RngExt;

use super::{Matrix, PANEL, add_multiple, dot};
use crate::numerics::blocks::Blocks;
use crate::numerics::monitor::checkpoint;
use crate::numerics::precision::{Answer, Computation, Stir, afford, is_widest, resolved, settle};
use crate::numerics::real::{Real, Wide, largest};
use crate::numerics::{Error, Result, random};

/// Singular values that are sought side by side.
const SEARCHES: usize = 32;

/// The bits by which a singular value must stand clear of a rounding of the largest: 10 digits.
const MARGIN: i64 = 33;

/// The singular values of a matrix, descending, each to 10 digits or more however small it is.
///
/// ```
/// use nalgebra::dmatrix;
/// use orthofit::numerics::singular_values;
///
/// let values = singular_values(&dmatrix![1.0, 1.0; 1e-30, -1e-30])?;
/// assert!((values[1] / 1e-30 - 2f64.sqrt()).abs() < 1e-14);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
pub fn singular_values(matrix: &DMatrix<f64>) -> Result<Vec<f64>> {
    struct Values<'a>(&'a DMatrix<f64>);
    impl Computation for Values<'_> {
        type Extra = ();
        fn run<T: Real>(&self, stir: Stir) -> Result<(Answer<T>, ())> {
            let values = Matrix::<T>::from_columns(self.0, stir.stretch)?.singular_values()?;
            Ok((
                Answer::each(values.into_iter().map(|value| value / stir.stretch.into()).collect()),
                (),
            ))
        }
    }
    if matrix.is_empty() || matrix.iter().any(|entry| !entry.is_finite()) {
        let message = "singular values need a matrix of finite numbers that is not empty";
        return Err(Error::Invalid(message.into()));
    }
    Ok(settle(
        &Values(matrix),
        "a singular value",
        matrix.len() * (1 + matrix.nrows().min(matrix.ncols()) / 8),
    )?
    .0)
}

/// The ratio of a matrix's largest singular value to its smallest, which is infinite if that is 0.
pub fn condition_number(matrix: &DMatrix<f64>) -> Result<f64> {
    let values = singular_values(matrix)?;
    match (values[0], values[values.len() - 1]) {
        (_, 0.0) => Ok(f64::INFINITY),
        (largest, smallest) if (largest / smallest).is_finite() => Ok(largest / smallest),
        _ => Err(Error::Overflow("the condition number".into())),
    }
}

impl<T: Real> Matrix<T> {
    /// All singular values, descending. Those below the range of `f64` are 0.
    pub fn singular_values(self) -> Result<Vec<T>> {
        let values = self.rough_singular_values()?;
        check_resolved(&values).map(|()| values)
    }

    /// The same for a square matrix whose `inverse` is known too. That gives the small values, so
    /// half the digits serve.
    pub fn singular_values_given(self, inverse: Self) -> Result<Vec<T>> {
        if is_widest::<T>() || largest(&inverse.entries) > 1e290.into() {
            return self.singular_values();
        }
        let reach = T::ONE.scaled(i64::from(T::BITS) - MARGIN);
        resolved(largest(&self.entries) * largest(&inverse.entries) < reach * reach)?;
        let mut values = self.rough_singular_values()?;
        if values[0] < values[values.len() - 1] * reach.scaled(-12) {
            return Ok(values);
        }
        let inverses = inverse.rough_singular_values()?;
        let middle = (values[0] / inverses[0]).sqrt();
        check_resolved(&[values[0], middle])?;
        for (value, inverse) in
            values.iter_mut().zip(inverses.into_iter().rev()).filter(|(value, _)| **value < middle)
        {
            *value = inverse.recip();
        }
        Ok(values)
    }

    /// Each is right to a few roundings of the largest.
    fn rough_singular_values(self) -> Result<Vec<T>> {
        let tall = if self.rows < self.columns { self.transpose()? } else { self };
        let count = tall.columns;
        let entries = tall.bidiagonalise()?;
        // Only this many digits can resolve values so unequal that the pivots pass the range of `f64`.
        match T::BITS > 500 {
            true => bidiagonal_values::<T, Wide<2>>(&entries, count, 0),
            false => bidiagonal_values::<T, f64>(&entries, count, largest(&entries).exponent()),
        }
    }

    /// The diagonal and the entries above it, interleaved, for a matrix that is not wide.
    fn bidiagonalise(mut self) -> Result<Vec<T>> {
        let (m, n) = (self.rows, self.columns);
        // These loops wait on memory, where those of a matrix product do not.
        afford::<T>(8.0 * m as f64 * n as f64 * n as f64)?;
        let mut entries = Vec::with_capacity(2 * n);
        for k in 0..n {
            let mut left: Vec<T> = (k..m).map(|i| self[i][k]).collect();
            entries.push(reflector(&mut left));
            let width = n - k - 1;
            if width == 0 {
                break;
            }
            let combined = Blocks::new::<T>(m - k, 4 * PANEL, 8 * width)?.sum(|rows| {
                let mut sum = vec![T::ZERO; width];
                rows.for_each(|i| add_multiple(&mut sum, left[i], &self[k + i][k + 1..]));
                Ok(sum)
            })?;
            let mut right = self[k][k + 1..].to_vec();
            add_multiple(&mut right, -left[0], &combined);
            entries.push(reflector(&mut right));
            let blocks = Blocks::new::<T>(m - k - 1, PANEL, 16 * width)?;
            blocks.update(&mut self.entries[(k + 1) * n..], n, |rows, entries| {
                for (i, row) in rows.zip(entries.chunks_mut(n)) {
                    let row = &mut row[k + 1..];
                    add_multiple(row, -left[i + 1], &combined);
                    add_multiple(row, -dot(row, &right), &right);
                }
                Ok(())
            })?;
        }
        Ok(entries)
    }
}

impl Matrix<f64> {
    /// The largest singular value of a matrix whose largest entry is near 1. The Lanczos iteration
    /// of Golub and Kahan finds it in a few steps, unless others crowd it.
    pub fn norm(self) -> Result<f64> {
        let mut stream = random::stream(0, 0);
        let mut vector: Vec<f64> = (0..self.rows).map(|_| stream.random::<f64>() - 0.5).collect();
        let (mut found, mut entries) = ([vec![], vec![]], vec![]);
        orthonormalise(&mut vector, &mut found[1]);
        let (steps, sides) = (16 + self.rows / 8, [self.transpose()?, self]);
        for step in 0..steps {
            checkpoint()?;
            let side = &sides[step % 2];
            vector = (0..side.rows).map(|i| dot(&side[i], &vector)).collect();
            let next = orthonormalise(&mut vector, &mut found[step % 2]);
            if next < 1e-15 || step % 16 == 15 && next * last_component(&entries) < 1e-13 {
                return Ok(bisect::<f64, 1>(&entries, 0)[0]);
            }
            entries.push(next);
        }
        let [_, matrix] = sides;
        Ok(bisect::<f64, 1>(&matrix.bidiagonalise()?, 0)[0])
    }
}

/// The singular values of a bidiagonal matrix, found in `S` and in units of 2^`unit`.
fn bidiagonal_values<T: Real, S: Real>(entries: &[T], count: usize, unit: i64) -> Result<Vec<T>> {
    let entries: Vec<f64> = entries.iter().map(|entry| entry.scaled(-unit).to_f64()).collect();
    if T::UNBOUNDED && entries.iter().any(|entry| entry.is_infinite()) {
        return Err(Error::Overflow("the largest singular value".into()));
    }
    resolved(entries.iter().all(|entry| entry.is_finite()))?;
    Blocks::new::<S>(count, SEARCHES, 64 * 20 * count)?.concat(|ranks| {
        let values = bisect::<S, SEARCHES>(&entries, ranks.start);
        Ok(values[..ranks.len()].iter().map(|&value| T::from(value).scaled(unit)).collect())
    })
}

/// Asks for more digits unless the smallest of these descending values stands well clear of a
/// rounding of the largest. Below that, a graded matrix can lose the same term in every run.
pub(super) fn check_resolved<T: Real>(values: &[T]) -> Result<()> {
    let rounding = values[0].scaled(-i64::from(T::BITS));
    resolved(is_widest::<T>() || values[values.len() - 1] > rounding.scaled(MARGIN))
}

/// Turns x into the v for which (I − vvᵀ)x lies along the first axis, and returns its length.
fn reflector<T: Real>(x: &mut [T]) -> T {
    let length = dot(x, x).sqrt();
    if length != T::ZERO {
        let factor = (length * (length + x[0].abs())).sqrt().recip();
        x[0] += if x[0] < T::ZERO { -length } else { length };
        x.iter_mut().for_each(|x| *x *= factor);
    }
    length
}

/// Adds to `found` the unit vector along the part of `vector` that is new, whose length it returns.
pub(super) fn orthonormalise(vector: &mut [f64], found: &mut Vec<Vec<f64>>) -> f64 {
    for known in found.iter().rev().chain(&*found) {
        add_multiple(vector, -dot(vector, known), known);
    }
    let length = dot(vector, vector).sqrt();
    vector.iter_mut().for_each(|entry| *entry /= length);
    found.push(vector.to_vec());
    length
}

/// The last entry of the leading unit eigenvector of the tridiagonal matrix with a zero diagonal
/// and these entries beside it. The recurrence runs the way in which the vector grows.
fn last_component(entries: &[f64]) -> f64 {
    let [value] = bisect::<f64, 1>(entries, 0);
    let (mut current, mut carried, mut squares) = (1.0_f64, 0.0, 1.0_f64);
    for &entry in entries.iter().rev() {
        (current, carried) = ((value * current - carried) / entry, entry * current);
        squares += current * current;
    }
    squares.sqrt().recip()
}

/// The singular values of ranks `first`, `first` + 1, … of a bidiagonal matrix with these
/// interleaved entries. They are eigenvalues of the matrix of [`last_component`], whose pivots
/// count those above a trial value. Halving the range of bit patterns reaches any size in 63 steps.
fn bisect<S: Real, const N: usize>(entries: &[f64], first: usize) -> [f64; N] {
    let mut bits = [0_u64; N];
    for place in (0..63).rev() {
        let above =
            count_above(entries, bits.map(|bits| S::from(f64::from_bits(bits | 1 << place))));
        for lane in 0..N {
            bits[lane] |= u64::from(above[lane] > first + lane) << place;
        }
    }
    // The search ends on the last number below the value.
    bits.map(|bits| if f64::from_bits(bits).is_normal() { f64::from_bits(bits + 1) } else { 0.0 })
}

fn count_above<S: Real, const N: usize>(entries: &[f64], trials: [S; N]) -> [usize; N] {
    let (mut pivots, mut above) = (trials, [0; N]);
    S::vectorised(
        #[inline(always)]
        || {
            for &entry in entries {
                let entry = S::from(entry);
                for lane in 0..N {
                    let term =
                        if entry == S::ZERO { entry } else { entry * (entry / pivots[lane]) };
                    let pivot = trials[lane] - term;
                    pivots[lane] =
                        if pivot == S::ZERO { trials[lane] * 1e-20.into() } else { pivot };
                    above[lane] += usize::from(pivot < S::ZERO);
                }
            }
        },
    );
    above
}
