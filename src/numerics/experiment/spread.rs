//! The covariance S = G⁻¹ ΦᵀWΣWΦ G⁻¹ of the fit's coefficients in the φ_k.
//!
//! | Weights and noise | S | Time |
//! |---|---|---|
//! | W a multiple of Σ⁻¹ | a multiple of G⁻¹ | none beyond G |
//! | both diagonal | the Gram matrix of the φ_k for the weights w²σ² | O(nd + d³) |
//! | AR(1) noise | by one backward pass over the nodes | O(nd²) |
//! | a full covariance | as written | O(n²d) |

use super::discrete::Atoms;
use super::noise::{Correlation, innovation};
use super::solver::Solver;
use super::weights::BLOCK;
use super::{Noise, PerNode, Weights};
use crate::numerics::Result;
use crate::numerics::dense::{Matrix, add_multiple};
use crate::numerics::monitor::Task;
use crate::numerics::precision::{NEAR_UNDERFLOW, afford};
use crate::numerics::real::Real;

/// S.
pub(super) enum Spread<T> {
    /// The coefficients are independent, and each has this deviation.
    Independent(T),
    /// S times the run's stretch, so that sums in which it cancels round differently in each run.
    Full(Matrix<T>),
}

impl<T: Real> Solver<'_, T> {
    /// S for some `other` noise, or else for the experiment's own.
    pub fn spread(&self, other: Option<&Noise>) -> Result<Spread<T>> {
        match (other, &self.experiment.weights, &self.factor) {
            (Some(noise), ..) => self.spread_for(noise),
            (_, Weights::Gls, None) => Ok(Spread::Independent(T::ONE)),
            (_, Weights::Gls, _) => {
                let mut stretch = Matrix::identity(self.order())?;
                stretch.scale(self.stretch());
                Ok(Spread::Full(self.solve(stretch)?))
            }
            _ => self.spread_for(self.experiment.checked_noise()?),
        }
    }

    fn spread_for(&self, noise: &Noise) -> Result<Spread<T>> {
        let sigma = noise.deviations();
        if self.weighting.is_diagonal() && !noise.is_correlated() {
            if let (PerNode::Same(w), &PerNode::Same(sigma)) = (&self.weighting.diagonal, sigma) {
                return Ok(Spread::Independent(w.sqrt() * sigma.into()));
            }
            if let Some(spread) = self.diagonal_spread(sigma)? {
                return Ok(spread);
            }
        }
        let middle = match &noise.correlation {
            Correlation::None => self.markov_products(sigma, 0.0)?,
            Correlation::Markov(rho) => self.markov_products(sigma, *rho)?,
            Correlation::Dense(covariance) => {
                let weighted = self.weighted(0..self.nodes.len())?;
                let stretched = Matrix::from_columns(&covariance.matrix, self.stir.stretch)?;
                weighted.times_transposed(&stretched)?.times_transposed(&weighted)?
            }
        };
        Ok(Spread::Full(self.solve(self.solve(middle)?.transpose()?)?))
    }

    /// Expands the φ_k in the polynomials that are orthonormal for w²σ², unless that underflows.
    fn diagonal_spread(&self, sigma: &PerNode) -> Result<Option<Spread<T>>> {
        let (w, indices) = (&self.weighting.diagonal, 0..self.nodes.len());
        let square =
            |i| w.at(i) * sigma.at(i).into() * (w.at(i) * sigma.at(i).into()) * self.stretch();
        let squares: Vec<T> = indices.clone().map(square).collect();
        let lost = |i: usize| {
            squares[i] < NEAR_UNDERFLOW.into() && w.at(i) != T::ZERO && sigma.at(i) != 0.0
        };
        if !T::UNBOUNDED && indices.into_iter().any(lost) {
            return Ok(None);
        }
        if squares.iter().all(|&square| square == T::ZERO) {
            return Ok(Some(Spread::Independent(T::ZERO)));
        }
        let atoms = Atoms { points: self.nodes, weights: &PerNode::Each(squares.into()) };
        let psi = atoms.orthonormal(self.phi.degree(), self.stir.other())?;
        Ok(Some(Spread::Full(self.phi.expanded_in(&psi)?.gram()?)))
    }

    /// The stretch times ΦᵀWΣWΦ. That is ZᵀZ for AR(1) noise, where z_i = σ_i (WΦ)_i + ρ z_{i+1}, and then every z_i but the
    /// first is scaled by √(1 − ρ²).
    fn markov_products(&self, sigma: &PerNode, rho: f64) -> Result<Matrix<T>> {
        let (n, order) = (self.nodes.len(), self.order());
        afford::<T>(n as f64 * (order * (16 + order / 2)) as f64)?;
        let task = Task::start("computing", n);
        let length = if self.weighting.is_dense() { n } else { BLOCK };
        let (mut sum, mut z) = (Matrix::zeros(order, order)?, vec![T::ZERO; order]);
        for start in (0..n).step_by(length).rev() {
            let block = start..n.min(start + length);
            task.advance(block.len())?;
            let mut rows = self.weighted(block.clone())?;
            let stretched = |i| T::from(sigma.at(i)) * self.stretch();
            rows.scale_columns(&block.map(stretched).collect::<Vec<T>>());
            accumulate_backwards(&mut rows, rho.into(), &mut z);
            add_multiple(&mut sum.entries, T::ONE, &rows.gram()?.entries);
        }
        sum.scale(innovation::<T>(rho) * innovation(rho));
        for (row, &first) in sum.rows_mut().zip(&z) {
            add_multiple(row, T::from(rho) * rho.into() * first, &z);
        }
        sum.scale(self.stretch().recip());
        Ok(sum)
    }
}

/// From the last column to the first, z ← column + ρz, and the column becomes z.
fn accumulate_backwards<T: Real>(rows: &mut Matrix<T>, rho: T, z: &mut [T]) {
    T::vectorised(
        #[inline(always)]
        || {
            for i in (0..rows.columns).rev() {
                for (row, z) in rows.rows_mut().zip(&mut *z) {
                    *z = rho.mul_add(*z, row[i]);
                    row[i] = *z;
                }
            }
        },
    );
}
