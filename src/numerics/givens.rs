//! The Jacobi matrix of a discrete measure Σ w_i δ(x_i), by Givens rotations.
//!
//! Each point borders the matrix, and a chain of rotations, free of square roots, makes it
//! tridiagonal again. Rows past the order wanted never affect those before, so they are dropped:
//! O(n·order) time and O(order) memory. One point's chain is serial, but point i can rotate row k
//! while point i + 1 rotates row k − 1, and that wavefront fills the vector lanes.
//!
//! The result is exact for points moved by a few roundings of the largest. So centre them, and
//! merge equal ones, which would otherwise count as distinct and very close.
//!
//! Gragg and Harrod, Numer. Math. 44 (1984).

use super::Result;
use super::monitor::Task;
use super::real::Real;

/// Points in one wavefront: enough to hide its ramps, and few enough to stay in cache.
const BATCH: usize = 1024;

/// The recurrence x φ_k = β_{k−1} φ_{k−1} + α_k φ_k + β_k φ_{k+1} of a measure's orthonormal
/// polynomials, with φ_0 = 1/√mass.
#[derive(Clone, Debug, PartialEq)]
pub struct JacobiMatrix<T> {
    /// The sum of the weights.
    pub mass: T,
    /// The diagonal: α_k for k < order.
    pub alpha: Vec<T>,
    /// Beside the diagonal: β_k for k < order − 1. With m points, β_k = 0 from k = m − 1 on.
    pub beta: Vec<T>,
}

impl<T: Real> JacobiMatrix<T> {
    /// The leading `order` ≥ 1 rows for these pairs of a point and its weight, which is not negative.
    ///
    /// ```
    /// use orthofit::numerics::givens::JacobiMatrix;
    ///
    /// let matrix = JacobiMatrix::of([(-1.0, 1.0), (0.0, 2.0), (1.0, 1.0)], 3)?;
    /// assert!((matrix.beta[1] - 0.5_f64.sqrt()).abs() < 1e-15);
    /// # Ok::<(), orthofit::numerics::Error>(())
    /// ```
    pub fn of(atoms: impl IntoIterator<Item = (T, T)>, order: usize) -> Result<Self> {
        let mut atoms = atoms.into_iter();
        let task = Task::start("orthogonalising", atoms.size_hint().0);
        // The mass, then each β².
        let mut squares = vec![T::ZERO; order];
        let mut alpha = vec![T::ZERO; order];
        let mut count = 0;
        while let Some(mut front) = Wavefront::next(&mut atoms) {
            count += front.point.len();
            let rows = order.min(count);
            front.sweep(&mut alpha[..rows], &mut squares[..rows], &task)?;
            task.advance(front.point.len())?;
        }
        let beta = squares[1..].iter().map(|square| square.sqrt()).collect();
        Ok(Self { mass: squares[0], alpha, beta })
    }

    /// The matrix of the sum of two measures, from theirs of the same order, in O(order²).
    ///
    /// With the rows of the two interleaved, and the roots of the masses as a border, the matrix has a
    /// second diagonal on each side. Rotations chase its entries off the end.
    pub fn merged(&self, other: &Self) -> Self {
        let order = self.alpha.len();
        // Row i holds the entries (i, i) to (i, i + 3), the last being the bulge.
        let mut band = vec![[T::ZERO; 4]; 2 * order + 3];
        for (side, matrix) in [(1, self), (2, other)] {
            band[0][side] = matrix.mass.sqrt();
            (0..order).for_each(|k| band[2 * k + side][0] = matrix.alpha[k]);
            (0..order - 1).for_each(|k| band[2 * k + side][2] = matrix.beta[k]);
        }
        for row in 0..order {
            annihilate(&mut band, row, row + 1);
            (row + 3..2 * order)
                .step_by(2)
                .for_each(|plane| annihilate(&mut band, plane - 2, plane));
        }
        let alpha = band[1..=order].iter().map(|row| row[0]).collect();
        let beta = band[1..order].iter().map(|row| row[1].abs()).collect();
        Self { mass: self.mass + other.mass, alpha, beta }
    }
}

/// Rotates rows and columns p and p + 1 of a symmetric band, to make its entry (`row`, p + 1) zero.
fn annihilate<T: Real>(band: &mut [[T; 4]], row: usize, p: usize) {
    let (x, y) = (band[row][p - row], band[row][p + 1 - row]);
    let radius = (x * x + y * y).sqrt();
    if radius == T::ZERO {
        return;
    }
    let (c, s) = (x / radius, y / radius);
    let turn = |u: T, v: T| (c * u + s * v, c * v - s * u);
    for (above, entries) in band.iter_mut().enumerate().take(p).skip(row) {
        (entries[p - above], entries[p + 1 - above]) =
            turn(entries[p - above], entries[p + 1 - above]);
    }
    band[row][p + 1 - row] = T::ZERO;
    let (upper, lower) = (turn(band[p][0], band[p][1]), turn(band[p][1], band[p + 1][0]));
    (band[p][0], band[p][1]) = turn(upper.0, lower.0);
    band[p + 1][0] = turn(upper.1, lower.1).1;
    for k in 1..3 {
        (band[p][k + 1], band[p + 1][k]) = turn(band[p][k + 1], band[p + 1][k]);
    }
}

/// The state of each point's chain of rotations, last point first.
struct Wavefront<T> {
    point: Vec<T>,
    /// The square of the entry to be rotated away.
    bulge: Vec<T>,
    /// The squared cosine of the last rotation.
    cosine: Vec<T>,
    /// Its squared sine.
    sine: Vec<T>,
    /// What it moved along the diagonal.
    shift: Vec<T>,
}

impl<T: Real> Wavefront<T> {
    fn next(atoms: &mut impl Iterator<Item = (T, T)>) -> Option<Self> {
        let (mut point, mut bulge): (Vec<T>, Vec<T>) = atoms.take(BATCH).unzip();
        point.reverse();
        bulge.reverse();
        let count = point.len();
        let [cosine, sine, shift] = [T::ONE, T::ZERO, T::ZERO].map(|start| vec![start; count]);
        (count > 0).then_some(Self { point, bulge, cosine, sine, shift })
    }

    fn sweep(&mut self, alpha: &mut [T], squares: &mut [T], task: &Task) -> Result<()> {
        let count = self.point.len();
        for step in 0..count + alpha.len() - 1 {
            let rows = (step + 1).saturating_sub(count)..alpha.len().min(step + 1);
            let first = count + rows.start - 1 - step;
            T::vectorised(
                #[inline(always)]
                || {
                    let chains =
                        [&mut self.bulge, &mut self.cosine, &mut self.sine, &mut self.shift];
                    let [bulge, cosine, sine, shift] = chains.map(|state| &mut state[first..]);
                    let (alpha, squares) = (&mut alpha[rows.clone()], &mut squares[rows]);
                    rotate(alpha, squares, &self.point[first..], bulge, cosine, sine, shift);
                },
            );
            if step % 64 == 63 {
                task.advance(0)?;
            }
        }
        Ok(())
    }
}

/// One rotation in each row. The slices are separate arguments so that they are known not to overlap.
#[inline(always)]
fn rotate<T: Real>(
    alpha: &mut [T],
    squares: &mut [T],
    point: &[T],
    bulge: &mut [T],
    cosine: &mut [T],
    sine: &mut [T],
    shift: &mut [T],
) {
    let n = alpha.len();
    let (squares, point, bulge) = (&mut squares[..n], &point[..n], &mut bulge[..n]);
    let (cosine, sine, shift) = (&mut cosine[..n], &mut sine[..n], &mut shift[..n]);
    for k in 0..n {
        let total = squares[k] + bulge[k];
        let (c, s) = (squares[k] / total, bulge[k] / total);
        let (c, s) = if total > T::ZERO { (c, s) } else { (T::ONE, T::ZERO) };
        let t = s * (alpha[k] - point[k]) - c * shift[k];
        alpha[k] -= t - shift[k];
        // t·t would underflow for tiny weights.
        let (turned, passed) = (t * (t / s), sine[k] * squares[k]);
        bulge[k] = if s > T::ZERO { turned } else { passed };
        squares[k] = cosine[k] * total;
        (cosine[k], sine[k], shift[k]) = (c, s, t);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::real::Double;

    /// The points 0..n have α = (n − 1)/2 and β²_{k−1} = k²(n² − k²) / (4(4k² − 1)).
    fn error_for_gram_polynomials<T: Real>(n: usize, order: usize) -> f64 {
        let atoms = (0..n).map(|i| (T::from(i as f64), T::ONE));
        let matrix = JacobiMatrix::of(atoms, order).unwrap();
        let n = n as f64;
        let errors = (1..order).map(|k| {
            let k2 = (k * k) as f64;
            let beta = (T::from(k2 * (n * n - k2)) / T::from(16.0 * k2 - 4.0)).sqrt();
            (matrix.beta[k - 1] - beta).abs() + (matrix.alpha[k] - T::from((n - 1.0) / 2.0)).abs()
        });
        errors.map(|error| error.to_f64() / n).sum::<f64>() / order as f64
    }

    #[test]
    fn merging_halves_gives_the_matrix_of_the_whole() {
        let part = |points: std::ops::Range<i32>| {
            JacobiMatrix::of(points.map(|i| (f64::from(i), 1.0)), 12).unwrap()
        };
        for split in [0, 3, 20] {
            let (merged, whole) = (part(0..split).merged(&part(split..40)), part(0..40));
            let pairs =
                merged.alpha.iter().zip(&whole.alpha).chain(merged.beta.iter().zip(&whole.beta));
            assert!(merged.mass == 40.0 && pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-12));
        }
    }

    #[test]
    fn equispaced_points_give_gram_polynomials() {
        for (n, order) in [(2, 2), (101, 101), (2500, 40)] {
            assert!(error_for_gram_polynomials::<f64>(n, order) < 1e-14);
            assert!(error_for_gram_polynomials::<Double>(n, order) < 1e-29);
        }
    }
}
