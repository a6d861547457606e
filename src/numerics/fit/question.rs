//! The numbers that come from a solution, each with the size below which it counts as 0.
//!
//! Answers are for x and y divided by their powers of 2, and for noise of covariance W⁻¹.

use std::ops::Range;

use super::solution::{Problem, Solution};
use super::trend::Trend;
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::{Matrix, dot};
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Answer, Computation, Stir, settle};
use crate::numerics::real::Real;
use crate::numerics::{Basis, Error, Result};

/// Points evaluated at a time.
const BLOCK: usize = 496;

/// Up to this many entries in P, even 75 digits take no noticeable time.
const SMALL: usize = 1 << 11;

#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// The coefficients of the powers of x.
    Coefficients,
    /// Their standard deviations.
    Deviations,
    /// Their correlations, row by row.
    Correlations,
    /// The coefficients in a basis.
    Expansion(&'a Basis),
    /// The fit at some points.
    Values(&'a [f64]),
    /// Its standard deviation there.
    Spreads(&'a [f64]),
    /// y less the fit, for pairs (x, y).
    Residuals(&'a [f64], &'a [f64]),
    /// The weighted norm of the residuals.
    ResidualNorm,
    /// The weighted norms of what the fit explains, and of y.
    Norms,
    /// The trace of the hat matrix.
    Leverage,
    /// The weighted root mean square of the leave-one-out residuals.
    LeaveOneOut,
    /// The weighted norm of the difference from another fit to the same data.
    Distance(&'a Problem),
}

impl Question<'_> {
    pub fn settle(self, problem: &Problem) -> Result<Vec<f64>> {
        let (what, points) = match self {
            Self::Values([]) | Self::Spreads([]) => return Ok(vec![]),
            Self::Coefficients | Self::Expansion(_) => ("a coefficient of the fit", 0),
            Self::Deviations | Self::Correlations => ("a standard error", 0),
            Self::Values(points) => ("a value of the fit", points.len()),
            Self::Spreads(points) => ("a standard error", points.len()),
            Self::Residuals(..) | Self::ResidualNorm | Self::Norms | Self::Distance(_) => {
                ("a residual", 0)
            }
            Self::Leverage | Self::LeaveOneOut => ("the leave-one-out error", 0),
        };
        let size = problem.data.count().max(points).saturating_mul(problem.model.highest() + 1);
        match settle(&Asked { problem, question: self, size }, what, size) {
            Err(Error::Inaccurate(_)) if !problem.model.is_complete() => Err(Error::Inaccurate(
                "these powers are not independent at these values of x, or too nearly so; \
                     leave one out"
                    .into(),
            )),
            settled => settled.map(|(values, ())| values),
        }
    }
}

struct Asked<'a> {
    problem: &'a Problem,
    question: Question<'a>,
    size: usize,
}

impl Computation for Asked<'_> {
    type Extra = ();

    fn run<T: Real>(&self, stir: Stir) -> Result<(Answer<T>, ())> {
        use Question::{Coefficients, Deviations, LeaveOneOut, ResidualNorm};
        let is_served =
            matches!(self.question, Coefficients | Deviations | ResidualNorm | LeaveOneOut);
        // What a trend leaves is rounded to f64, so more digits need the data itself.
        let trend =
            if is_served && T::BITS == f64::MANTISSA_DIGITS { self.problem.trend()? } else { None };
        let problem = trend.map_or(self.problem, |trend| &trend.rest);
        let solution = problem.solution::<T>(stir)?;
        let run = Run { problem, trend, solution: &solution, stir, is_small: self.size <= SMALL };
        let answer = match self.question {
            Question::Coefficients => run.coefficients()?,
            Question::Deviations => run.deviations()?,
            Question::Correlations => run.correlations()?,
            Question::Expansion(basis) => run.expansion(basis)?,
            Question::Values(points) => run.values(points)?,
            Question::Spreads(points) => run.spreads(points)?,
            Question::Residuals(x, y) => run.residuals(x, y)?,
            Question::ResidualNorm => run.residual_norm()?,
            Question::Norms => run.norms(vec![solution.explained.sqrt(), solution.energy.sqrt()]),
            Question::Leverage => run.leverage()?,
            Question::LeaveOneOut => run.leave_one_out()?,
            Question::Distance(other) => run.distance(&*other.solution(stir)?)?,
        };
        Ok((answer, ()))
    }
}

struct Run<'a, T> {
    problem: &'a Problem,
    /// What has been taken off the data of the problem.
    trend: Option<&'a Trend>,
    solution: &'a Solution<T>,
    stir: Stir,
    is_small: bool,
}

impl<T: Real> Run<'_, T> {
    fn coefficients(&self) -> Result<Answer<T>> {
        let mut coefficients = self.solution.apply(&self.in_powers()?);
        for (c, trend) in
            coefficients.iter_mut().zip(self.trend.map_or(&[][..], |trend| &trend.coefficients))
        {
            *c = *c + trend.high.into() + trend.low.into();
        }
        Ok(self.cleaned(coefficients, self.typical() * self.negligible()))
    }

    fn deviations(&self) -> Result<Answer<T>> {
        let squares = self.solution.squares(self.in_powers()?, true)?;

        let floors =
            (0..squares.len()).map(|power| T::from(f64::from(!self.problem.model.has(power))));
        Ok(Answer::above(
            squares.iter().map(|square| square.abs().sqrt()).collect(),
            floors.collect(),
        ))
    }

    fn correlations(&self) -> Result<Answer<T>> {
        let (a, b) = self.solution.halves(self.in_powers()?, true)?;
        let products = a.transpose()?.times(b.as_ref().unwrap_or(&a))?.mirrored();
        let inverse = |k: usize| {
            if self.problem.model.has(k) { products[k][k].sqrt().recip() } else { T::ZERO }
        };
        let inverses: Vec<T> = (0..products.rows).map(inverse).collect();
        let correlations = Matrix::from_fn(products.rows, products.rows, |i, j| {
            products[i][j] * (inverses[i] * inverses[j])
        })?;
        Ok(Answer::above(correlations.entries, vec![1e-3.into()]))
    }

    fn expansion(&self, basis: &Basis) -> Result<Answer<T>> {
        let coefficients =
            self.solution.apply(&self.solution.sequence.expanded_in(&Sequence::of_basis(basis))?);
        let largest =
            coefficients.iter().fold(self.typical(), |largest, c| largest.larger(c.abs()));
        Ok(Answer::above(coefficients, vec![largest * self.pointwise()]))
    }

    fn values(&self, points: &[f64]) -> Result<Answer<T>> {
        let values = self.at(points, |p, _| Ok(self.solution.apply(&p)))?;
        Ok(Answer::above(values, vec![self.typical() * self.pointwise()]))
    }

    fn spreads(&self, points: &[f64]) -> Result<Answer<T>> {
        let squares = self.at(points, |p, _| self.solution.squares(p, true))?;
        // Without a constant, the fit is 0 at 0 whatever the noise.
        let floor = |&x: &f64| T::from(f64::from(x == 0.0 && !self.problem.model.has(0)));
        Ok(Answer::above(
            squares.iter().map(|square| square.abs().sqrt()).collect(),
            points.iter().map(floor).collect(),
        ))
    }

    fn residuals(&self, x: &[f64], y: &[f64]) -> Result<Answer<T>> {
        let residuals = self.at(x, |p, block| Ok(self.solution.residuals(&p, &y[block])))?;
        let typical = (dot(&residuals, &residuals) / T::from(x.len() as f64)).sqrt();
        let least = self.typical() * self.negligible();
        Ok(match typical * self.pointwise() {
            floor if floor > least => Answer::above(residuals, vec![floor]),
            _ => self.cleaned(residuals, least),
        })
    }

    fn residual_norm(&self) -> Result<Answer<T>> {
        let (data, solution) = (&self.problem.data, self.solution);
        let residual = self.norm(|p, run| Ok(solution.residuals(&p, &data.values[run])))?;
        Ok(self.norms(vec![residual]))
    }

    fn norms(&self, norms: Vec<T>) -> Answer<T> {
        self.cleaned(norms, self.typical() * self.solution.mass.sqrt() * self.negligible())
    }

    fn distance(&self, other: &Solution<T>) -> Result<Answer<T>> {
        let distance = self.norm(|p, run| {
            let others = other.apply(&other.sequence.values(&self.problem.data.weighted_x()[run])?);
            Ok(self
                .solution
                .apply(&p)
                .into_iter()
                .zip(others)
                .map(|(own, other)| own - other)
                .collect())
        })?;
        Ok(self.norms(vec![distance]))
    }

    fn leverage(&self) -> Result<Answer<T>> {
        let (data, solution) = (&self.problem.data, self.solution);
        let trace = solution.blocks(data, solution.coefficients.len())?.sum(|block| {
            let whitened =
                solution.weighting.whitened(&solution.sequence, data.weighted_x(), block)?;
            Ok(vec![solution.squares(whitened, false)?.into_iter().fold(T::ZERO, |sum, h| sum + h)])
        })?;
        Ok(Answer::above(trace, vec![T::ONE]))
    }

    /// Leaving out a pair divides its residual by 1 less its leverage.
    fn leave_one_out(&self) -> Result<Answer<T>> {
        let (data, solution) = (&self.problem.data, self.solution);
        let norm = self.norm(|p, run| {
            let mut residuals = solution.residuals(&p, &data.values[run.clone()]);
            for ((residual, square), i) in
                residuals.iter_mut().zip(solution.squares(p, false)?).zip(run)
            {
                *residual = *residual / (T::ONE - solution.weighting.diagonal.at(i) * square);
            }
            Ok(residuals)
        })?;
        Ok(self.cleaned(vec![norm / solution.mass.sqrt()], self.typical() * self.negligible()))
    }

    /// Column j is the functional that gives the coefficient of the power j.
    fn in_powers(&self) -> Result<Matrix<T>> {
        self.solution.sequence.expanded_in(&self.problem.powers()?)
    }

    /// Something at each point, from the values of the sequence at a block of them.
    fn at(
        &self,
        points: &[f64],
        work: impl Fn(Matrix<T>, Range<usize>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        Blocks::new::<T>(points.len(), BLOCK, 8 * self.solution.coefficients.len())?
            .concat(|block| work(self.solution.sequence.values(&points[block.clone()])?, block))
    }

    /// The weighted norm of differences at the data, found from the values of the sequence.
    fn norm(
        &self,
        differences: impl Fn(Matrix<T>, Range<usize>) -> Result<Vec<T>> + Sync,
    ) -> Result<T> {
        let (data, solution) = (&self.problem.data, self.solution);
        let row = |run: Range<usize>| {
            Ok(Matrix::row(differences(
                solution.sequence.values(&data.weighted_x()[run.clone()])?,
                run,
            )?))
        };
        let square = solution.blocks(data, 1)?.sum(|block| {
            let whitened = solution.weighting.apply(row, data.count(), block, false)?.entries;
            Ok(vec![dot(&whitened, &whitened)])
        })?[0];
        // Rounding errors add about the same to the norm in every run, so that must be made to show.
        let rounding = self.stir.step::<T>();
        Ok((square + solution.energy * rounding * rounding).sqrt())
    }

    /// The size of a typical y.
    fn typical(&self) -> T {
        let Solution { energy, mass, .. } = *self.solution;
        match self.trend {
            Some(trend) => trend.typical.into(),
            None if energy == T::ZERO => T::ONE,
            None => (energy / mass).sqrt(),
        }
    }

    /// The share of a typical y below which a coefficient or a residual need not be right in the
    /// relative sense. One that is exactly 0 costs that many more digits.
    fn negligible(&self) -> T {
        T::from(if self.is_small { 1e-23 } else { 1e-9 })
    }

    /// The same for a value of a curve, which may cross 0 anywhere.
    fn pointwise(&self) -> T {
        T::from(if self.is_small { 1e-9 } else { 1e-1 })
    }

    /// Numbers above a floor, with 0 for those so far below it that they may be rounding error.
    fn cleaned(&self, mut values: Vec<T>, floor: T) -> Answer<T> {
        let noise = floor * T::from(if self.is_small { 1e-6 } else { 1e-12 });
        values.iter_mut().filter(|value| value.abs() < noise).for_each(|value| *value = T::ZERO);
        Answer::above(values, vec![floor])
    }
}
