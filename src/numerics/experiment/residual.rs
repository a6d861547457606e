//! What the noiseless fit misses of a target, with the target's values in the precision of the run.

use std::sync::Arc;

use super::solver::{Question, Solver};
use super::weights::BLOCK;
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::Matrix;
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Answer, afford, resolved, unresolved};
use crate::numerics::real::Real;
use crate::numerics::{Function, Result};

/// Multiplications that take as long as a typical formula.
const FORMULA: usize = 2000;

/// A target, and how its values are found.
#[derive(Clone)]
pub(super) struct Target {
    pub function: Arc<dyn Function>,
    /// Whether to evaluate it in the precision of the run, which [`Self::precise`] knows it can be.
    precise: bool,
}

impl Target {
    /// The function as it is evaluated in `f64`.
    pub fn rounded(function: &Arc<dyn Function>) -> Self {
        Self { function: function.clone(), precise: false }
    }

    /// The function in any precision, if it is a formula or a polynomial.
    pub fn precise(function: &Arc<dyn Function>) -> Option<Self> {
        precise_values(&**function, &[0.0])
            .map(|_| Self { function: function.clone(), precise: true })
    }

    fn values<T: Real>(&self, points: &[f64]) -> Result<Vec<T>> {
        let rounded = self.function.sample(points)?;
        if !self.precise {
            return Ok(rounded.into_iter().map(T::from).collect());
        }
        let points: Vec<T> = points.iter().map(|&x| x.into()).collect();
        let precise = precise_values(&*self.function, &points).ok_or_else(unresolved)?;
        // Only `f64` can pass through an infinity to a finite value.
        let either = |(precise, rounded): (T, f64)| {
            if precise.to_f64().is_nan() { rounded.into() } else { precise }
        };
        Ok(precise.into_iter().zip(rounded).map(either).collect())
    }
}

fn precise_values<T: Real>(function: &dyn Function, points: &[T]) -> Option<Vec<T>> {
    match function.as_polynomial() {
        Some(p) => {
            let coefficients = p.coefficients().iter().map(|&c| c.into()).collect();
            let values = Sequence::of_basis(p.basis()).values_at(points).ok()?;
            Some(Matrix::row(coefficients).times(&values).ok()?.entries)
        }
        None => function.as_formula()?.values_in(points, precise_values),
    }
}

/// p − p̂.
struct Residual<T> {
    target: Target,
    phi: Sequence<T>,
    /// Those of p̂, times the stretch.
    coefficients: Matrix<T>,
    /// Without it, p and p̂ could cancel to the same rounding error in every run.
    stretch: T,
}

impl<T: Real> Residual<T> {
    fn values(&self, points: &[f64]) -> Result<Vec<T>> {
        Blocks::new::<T>(points.len(), BLOCK, FORMULA + 8 * self.phi.degree())?.concat(|block| {
            let truth = self.target.values::<T>(&points[block.clone()])?;
            let fitted = self.coefficients.times(&self.phi.values(&points[block])?)?;
            Ok(truth
                .into_iter()
                .zip(fitted.entries)
                .map(|(p, fitted)| (p * self.stretch - fitted) / self.stretch)
                .collect())
        })
    }
}

impl<T: Real> Function for Residual<T> {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        values.iter_mut().zip(self.values(points)?).for_each(|(value, r)| *value = r.to_f64());
        Ok(())
    }
}

/// The residual at some points, which comes with the function that gives it anywhere.
pub(super) struct Residuals<'a> {
    pub target: Target,
    pub points: &'a [f64],
    pub accuracy: Accuracy<'a>,
}

/// How right the residuals must be.
pub(super) enum Accuracy<'a> {
    /// Each relative to itself or to its floor. The floors repeat.
    Above(&'a [f64]),
    /// In the mean square with these weights.
    Weighted(&'a [f64]),
}

impl Question for Residuals<'_> {
    type Extra = Box<dyn Function>;
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, Self::Extra)> {
        if self.target.precise {
            resolved(T::BITS > f64::MANTISSA_DIGITS)?;
            afford::<T>((solver.nodes.len() * FORMULA) as f64)?;
        }
        let mut coefficients =
            Matrix::row(solver.fit(|block| self.target.values(&solver.nodes[block]))?);
        let stretch = solver.stretch();
        coefficients.scale(stretch);
        let residual = Residual {
            target: self.target.clone(),
            phi: solver.phi.clone(),
            coefficients,
            stretch,
        };
        let values = residual.values(self.points)?;
        let answer = match self.accuracy {
            Accuracy::Above(floors) => {
                Answer::above(values, floors.iter().map(|&f| f.into()).collect())
            }
            Accuracy::Weighted(weights) => Answer::together(
                values.into_iter().zip(weights).map(|(r, w)| r * w.sqrt().into()).collect(),
            ),
        };
        Ok((answer, Box::new(residual)))
    }
}
