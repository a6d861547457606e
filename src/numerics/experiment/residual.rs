//! What the noiseless fit misses of a target, with the target's values in the precision of the run.

use std::sync::Arc;

use super::solver::{Question, Solver};
use super::weights::BLOCK;
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::Matrix;
use crate::numerics::enclosure::{Ball, Program, Widest};
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Answer, afford, resolved};
use crate::numerics::real::{Real, lifted};
use crate::numerics::{Basis, Function, Result};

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
        (!Program::of(&**function).is_sampled())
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

/// The residual at some points, which comes with the coefficients of the fit.
pub(super) struct Residuals<'a> {
    pub target: Target,
    pub points: &'a [f64],
    pub accuracy: Accuracy<'a>,
    /// The basis of the coefficients, unless it is the solver's own.
    pub basis: Option<&'a Basis>,
}

/// How right the residuals must be.
pub(super) enum Accuracy<'a> {
    /// Each relative to itself or to its floor. The floors repeat.
    Above(&'a [f64]),
    /// In the mean square with these weights.
    Weighted(&'a [f64]),
}

impl Question for Residuals<'_> {
    type Extra = Vec<Ball<Widest>>;
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, Self::Extra)> {
        if self.target.precise {
            resolved(T::BITS > f64::MANTISSA_DIGITS)?;
            afford::<T>((solver.nodes.len() * FORMULA) as f64)?;
        }
        let mut coefficients =
            Matrix::row(solver.fit(|block| self.target.values(&lifted(&solver.nodes[block])))?);
        // Without the stretch, p and p̂ could cancel to the same rounding error in every run.
        let stretch = solver.stretch();
        coefficients.scale(stretch);
        let other = self.basis.map(Sequence::of_basis);
        if let Some(other) = &other {
            coefficients = coefficients.times(&solver.phi.expanded_in(other)?)?;
        }
        let (phi, points) = (other.as_ref().unwrap_or(&solver.phi), lifted(self.points));
        let blocks = Blocks::new::<T>(points.len(), BLOCK, FORMULA + 8 * phi.degree())?;
        let values: Vec<T> = blocks.concat(|block| {
            let truth = self.target.values(&points[block.clone()])?;
            let fitted = coefficients.times(&phi.values_at(&points[block])?)?.entries;
            Ok(truth
                .into_iter()
                .zip(fitted)
                .map(|(p, fit)| (p * stretch - fit) / stretch)
                .collect())
        })?;
        let answer = match self.accuracy {
            Accuracy::Above(floors) => Answer::above(values, lifted(floors)),
            Accuracy::Weighted(weights) => Answer::together(
                values.into_iter().zip(weights).map(|(r, w)| r * w.sqrt().into()).collect(),
            ),
        };
        let exact = |&c: &T| Ball::exact(c / stretch).converted();
        Ok((answer, coefficients.entries.iter().map(exact).collect()))
    }
}
