//! What the noiseless fit misses of a target, with the target's values in the precision of the run.

use std::sync::Arc;

use super::solver::{Question, Solver};
use super::weights::BLOCK;
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::{Matrix, dot};
use crate::numerics::enclosure::Program;
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Answer, afford, resolved};
use crate::numerics::real::{Double, Real, lifted};
use crate::numerics::{Function, Interval, Landmarks, Precise, Result};

/// Multiplications that take as long as a typical formula.
pub(super) const FORMULA: usize = 2000;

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
        Program::of(&**function)
            .sampled()
            .is_empty()
            .then(|| Self { function: function.clone(), precise: true })
    }

    pub fn values<T: Real>(&self, points: &[T]) -> Result<Vec<T>> {
        if self.precise {
            let values = Program::of(&*self.function).as_called(points)?;
            return Ok(values.into_iter().map(|value| value.mid).collect());
        }
        Ok(lifted(&self.function.sample(&points.iter().map(|x| x.to_f64()).collect::<Vec<f64>>())?))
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
    /// Each value, with a bound on the terms that cancel in it.
    fn values(&self, points: &[T]) -> Result<Vec<(T, T)>> {
        let length = dot(&self.coefficients[0], &self.coefficients[0]).sqrt();
        Blocks::new::<T>(points.len(), BLOCK, FORMULA + 8 * self.phi.degree())?.concat(|block| {
            let (truth, phi) =
                (self.target.values(&points[block.clone()])?, self.phi.values_at(&points[block])?);
            let fitted = self.coefficients.times(&phi)?.entries;
            let residuals = truth
                .into_iter()
                .zip(fitted)
                .map(|(p, fitted)| (p * self.stretch - fitted) / self.stretch);
            Ok(residuals
                .zip(phi.column_products(&phi).into_iter().map(|squares| length * squares.sqrt()))
                .collect())
        })
    }
}

impl<T: Real> Function for Residual<T> {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        values
            .iter_mut()
            .zip(self.values(&lifted(points))?)
            .for_each(|(value, (r, _))| *value = r.to_f64());
        Ok(())
    }

    fn precisely(&self, points: &[Double]) -> Result<Vec<Precise>> {
        let bounded = |(residual, terms): (T, T)| {
            let (value, cancelled) = (residual.to_f64(), terms.scaled(4 - i64::from(T::BITS)));
            Precise { value: value.into(), error: f64::EPSILON * value.abs() + cancelled.to_f64() }
        };
        let points: Vec<T> = points.iter().map(|&x| T::from_double(x)).collect();
        Ok(self.values(&points)?.into_iter().map(bounded).collect())
    }

    fn landmarks(&self, on: Interval) -> Result<Option<Landmarks>> {
        self.target.function.landmarks(on)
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
            Matrix::row(solver.fit(|block| self.target.values(&lifted(&solver.nodes[block])))?);
        let stretch = solver.stretch();
        coefficients.scale(stretch);
        let residual = Residual {
            target: self.target.clone(),
            phi: solver.phi.clone(),
            coefficients,
            stretch,
        };
        let values =
            residual.values(&lifted(self.points))?.into_iter().map(|(r, _)| r).collect::<Vec<T>>();
        let answer = match self.accuracy {
            Accuracy::Above(floors) => Answer::above(values, lifted(floors)),
            Accuracy::Weighted(weights) => Answer::together(
                values.into_iter().zip(weights).map(|(r, w)| r * w.sqrt().into()).collect(),
            ),
        };
        Ok((answer, Box::new(residual)))
    }
}
