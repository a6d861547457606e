//! How noise reaches the fit: variance, amplification and covariance.
//!
//! Let row k of C hold the coefficients of φ_k in some basis, and let S be the covariance of the
//! fit's coefficients in the φ_k. Then CᵀSC is their covariance in that basis. Its trace is the
//! amplification for unit noise, and the average variance if the basis is orthonormal for X.

use nalgebra::DMatrix;

use super::discrete::Coordinates;
use super::solver::{Question, Solver};
use super::spread::Spread;
use super::weights::BLOCK;
use super::{Experiment, Noise, check_finite};
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::{Matrix, dot};
use crate::numerics::precision::{Answer, NEAR_UNDERFLOW};
use crate::numerics::real::{Real, largest};
use crate::numerics::{Result, limits};

/// Sums of squares are kept in units of 2^200, so that an overflow can be told from a breakdown.
const UNIT: i64 = 200;

impl Experiment {
    /// The variance of p̂(X), averaged over X. It takes O(nd + d²) time and no matrix, if the noise
    /// is equal and so are the weights, or if it is independent and they are [`Weights::Gls`](super::Weights::Gls).
    pub fn variance(&self) -> Result<f64> {
        if self.is_noiseless()? {
            return Ok(0.0);
        }
        self.variance_under(None)
    }

    /// The variance of p̂(t) at each point t.
    pub fn variance_at(&self, points: &[f64]) -> Result<Vec<f64>> {
        check_finite(points, "point")?;
        if self.is_noiseless()? {
            return Ok(vec![0.0; points.len()]);
        }
        self.variance_at_under(points, None)
    }

    /// The variance of this same fit, weights and all, under another `noise`.
    pub(super) fn variance_under(&self, noise: Option<&Noise>) -> Result<f64> {
        Ok(self.ask("the variance", Trace { basis: self.law()?, noise })?.0[0])
    }

    pub(super) fn variance_at_under(
        &self,
        points: &[f64],
        noise: Option<&Noise>,
    ) -> Result<Vec<f64>> {
        Ok(self.ask("the variance", VarianceAt { points, noise })?.0)
    }

    /// The squared Frobenius norm of the map from data to coefficients: ‖A†‖²_F for equal weights.
    pub fn amplification(&self) -> Result<f64> {
        let trace = Trace { basis: self.own_basis(), noise: Some(&Noise::equal(1.0)?) };
        Ok(self.ask("the amplification", trace)?.0[0])
    }

    /// The covariance of the fitted coefficients in the basis. Entry (i, j) is right to 10 digits
    /// of √(C_ii C_jj).
    pub fn covariance(&self) -> Result<DMatrix<f64>> {
        self.covariance_in(self.own_basis())
    }

    /// The covariance of the fit's coefficients in the polynomials that are orthonormal for X. A
    /// discrete law on fewer than d + 1 points has only as many of them.
    pub fn covariance_in_law(&self) -> Result<DMatrix<f64>> {
        self.covariance_in(self.law()?)
    }

    fn covariance_in(&self, basis: Coordinates) -> Result<DMatrix<f64>> {
        self.checked_noise()?;
        let (entries, order) = self.ask("the covariance", Covariance(basis))?;
        Ok(DMatrix::from_vec(order, order, entries))
    }

    /// The matrix, with a column for each node, that maps data to the coefficients of
    /// [`Self::covariance_in_law`].
    pub fn data_to_law(&self) -> Result<DMatrix<f64>> {
        limits::check_size(self.size() as f64, "the map from data to coefficients")?;
        let (entries, order) =
            self.ask("the map from data to coefficients", DataMap(self.law()?))?;
        Ok(DMatrix::from_vec(order, self.nodes.len(), entries))
    }

    pub(super) fn law(&self) -> Result<Coordinates<'_>> {
        Coordinates::of_law(&self.measure, self.degree())
    }

    fn own_basis(&self) -> Coordinates<'_> {
        Coordinates::Basis(self.basis.clone())
    }

    /// Whether there is no noise, in an experiment that is otherwise sound.
    fn is_noiseless(&self) -> Result<bool> {
        let noiseless = self.checked_noise()?.is_zero();
        if noiseless {
            self.check_solvable()?;
        }
        Ok(noiseless)
    }
}

impl<T: Real> Solver<'_, T> {
    /// C.
    pub(super) fn connection(&self, basis: &Coordinates) -> Result<Matrix<T>> {
        self.phi.expanded_in(&basis.sequence(self.phi.degree(), self.stir)?)
    }

    /// CᵀSC.
    pub(super) fn covariance(&self, basis: &Coordinates) -> Result<Matrix<T>> {
        let mut transposed = self.connection(basis)?.transpose()?;
        Ok(match self.spread(None)? {
            Spread::Independent(deviation) => {
                transposed.scale(deviation);
                transposed.gram()?
            }
            Spread::Full(s) => {
                let mut product = transposed.times_transposed(&s)?.times_transposed(&transposed)?;
                product.scale(self.stretch().recip());
                product.mirrored()
            }
        })
    }
}

/// The trace of CᵀSC, for this noise or else the experiment's.
struct Trace<'a> {
    basis: Coordinates<'a>,
    noise: Option<&'a Noise>,
}

impl Question for Trace<'_> {
    type Extra = ();
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, ())> {
        let answer = match solver.spread(self.noise)? {
            Spread::Independent(deviation) => {
                let basis = self.basis.sequence(solver.phi.degree(), solver.stir)?;
                let mut phi = solver.phi.clone();
                phi.constant *= deviation.scaled(-UNIT / 2);
                let overflow = T::from(f64::MAX).scaled(-UNIT);
                Answer::each(vec![phi.squares_in(&basis, overflow)?]).in_units(UNIT)
            }
            Spread::Full(s) => {
                let products = solver.connection(&self.basis)?.gram()?;
                let trace = (0..s.rows).fold(T::ZERO, |sum, k| sum + dot(&s[k], &products[k]));
                Answer::each(vec![trace / solver.stretch()])
            }
        };
        Ok((answer, ()))
    }
}

struct VarianceAt<'a> {
    points: &'a [f64],
    noise: Option<&'a Noise>,
}

impl Question for VarianceAt<'_> {
    type Extra = ();
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, ())> {
        let (spread, order) = (solver.spread(self.noise)?, solver.order());
        let passes = if let Spread::Full(_) = spread { 8 + order } else { 8 };
        let variances =
            Blocks::new::<T>(self.points.len(), BLOCK, passes * order)?.concat(|block| {
                let mut values = solver.phi.values(&self.points[block])?;
                Ok(match &spread {
                    Spread::Independent(deviation) => {
                        values.scale(*deviation);
                        values.column_products(&values)
                    }
                    Spread::Full(s) => {
                        let forms = s.times(&values)?.column_products(&values);
                        forms.into_iter().map(|form| form / solver.stretch()).collect()
                    }
                })
            })?;
        Ok((Answer::each(variances), ()))
    }
}

struct Covariance<'a>(Coordinates<'a>);

impl Question for Covariance<'_> {
    type Extra = usize;
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, usize)> {
        let covariance = solver.covariance(&self.0)?;
        let order = covariance.rows;
        Ok((covariance.into_symmetric_answer()?, order))
    }
}

impl<T: Real> Matrix<T> {
    /// The entries of a positive semi-definite matrix, each to be right beside √(M_ii M_jj).
    pub(super) fn into_symmetric_answer(self) -> Result<Answer<T>> {
        let roots: Vec<T> = (0..self.rows).map(|i| self[i][i].abs().sqrt()).collect();
        let floors = Self::from_fn(self.rows, self.rows, |i, j| roots[i] * roots[j])?;
        Ok(Answer::above(self.entries, floors.entries))
    }
}

struct DataMap<'a>(Coordinates<'a>);

impl Question for DataMap<'_> {
    type Extra = usize;
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, usize)> {
        let to_basis = solver.solve(solver.connection(&self.0)?.transpose()?)?;
        let entries = solver.blocks(solver.order())?.concat(|block| {
            Ok(solver.weighted(block)?.transpose()?.times_transposed(&to_basis)?.entries)
        })?;
        // Each column stands alone, because the noise may be far larger at one node than another.
        let mut floors = Vec::with_capacity(entries.len());
        for column in entries.chunks(to_basis.rows) {
            let size = largest(column).larger(NEAR_UNDERFLOW.into());
            floors.extend(column.iter().map(|_| size));
        }
        Ok((Answer::above(entries, floors), to_basis.rows))
    }
}
