//! The law of the error over the noise.
//!
//! Along the principal axes of the coefficients' covariance, E_X[(p − p̂)²] = r + Σ (b_j + s_j Z_j)²
//! for independent standard normal Z_j, where the b_j and r make up the bias. A lower tail depends on
//! the smallest s_j too, so they are found with as many digits as it needs, in O(nd + d³) time.

use super::bias::coefficients;
use super::discrete::Coordinates;
use super::solver::{Question, Solver};
use super::{Bias, Experiment};
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::{Matrix, add_multiple, dot};
use crate::numerics::precision::Answer;
use crate::numerics::real::{Real, lifted};
use crate::numerics::{Error, Result, SquaredNormals, matrix};

/// How far `f64` may leave an eigenvalue from the truth, relative to the largest.
const BLUR: f64 = 1e-13;

/// The relative error that is allowed in a quantile.
const TOLERANCE: f64 = 1e-10;

/// One quantile of one square costs about as much as this many multiplications.
const INVERSION: usize = 1_000_000;

impl Experiment {
    /// The value that E_X[(p − p̂)²] stays below with this `probability` over the noise.
    ///
    /// ```
    /// use orthofit::numerics::{Experiment, Noise};
    ///
    /// let node = (1.0_f64 / 3.0).sqrt();
    /// let line = Experiment::new(vec![-node, node], 1)?.with_noise(Noise::equal(1.0)?);
    /// assert!((line.error_quantile(0.95)? - 20.0_f64.ln()).abs() < 1e-12);
    /// # Ok::<(), orthofit::numerics::Error>(())
    /// ```
    pub fn error_quantile(&self, probability: f64) -> Result<f64> {
        SquaredNormals::check(probability)?;
        let law = self.error_law()?;
        let quantile = law.quantile(probability)?;
        if BLUR * law.mean() <= TOLERANCE * quantile {
            return Ok(quantile);
        }
        let (samples, best) = self.samples_and_best()?;
        let axes = Axes { law: self.law()?, samples: &samples, best: &best };
        let (variances, offsets) = self.ask("this quantile", axes)?;
        let remainder = self.consistent_bias()?.remainder;
        SquaredNormals::new(variances.into_iter().zip(offsets), remainder).quantile(probability)
    }

    /// The value that (p(t) − p̂(t))² stays below with this `probability`, at each point t.
    pub fn error_quantile_at(&self, probability: f64, points: &[f64]) -> Result<Vec<f64>> {
        SquaredNormals::check(probability)?;
        let variances = self.variance_at(points)?;
        let biases = self.bias2_at_beside(points, &variances)?;
        let quantile = |i: usize| {
            SquaredNormals::new([(variances[i], biases[i].sqrt())], 0.0).quantile(probability)
        };
        Blocks::new::<f64>(points.len(), 16, INVERSION)?
            .concat(|block| block.map(quantile).collect())
    }

    /// The law of E_X[(p − p̂)²], with every part right to about 13 digits of its mean.
    pub fn error_law(&self) -> Result<SquaredNormals> {
        let bias = self.consistent_bias()?;
        if self.checked_noise()?.is_zero() {
            return Ok(SquaredNormals::new([], self.error()?));
        }
        let covariance = self.covariance_in_law()?;
        let (variances, axes) = matrix::eigen(matrix::borrowed(&covariance))?;
        let offsets = axes.column_iter().map(|axis| dot(axis.as_slice(), &bias.coefficients));
        Ok(SquaredNormals::new(variances.into_iter().zip(offsets), bias.remainder))
    }

    /// [`Self::bias`], unless the rounding of the target's values shows beside the noise.
    pub(super) fn consistent_bias(&self) -> Result<Bias> {
        let atoms = self.measure.atoms().map_or(usize::MAX, |atoms| atoms.x.len());
        let none = Bias { coefficients: vec![0.0; atoms.min(self.degree() + 1)], remainder: 0.0 };
        if self.missed_target().is_none() {
            return Ok(none);
        }
        let variance = self.variance()?;
        let bias2 = self.bias2_beside(variance)?;
        if variance == 0.0 || bias2 <= 1e-20 * variance {
            return Ok(Bias { remainder: bias2, ..none });
        }
        let bias = self.bias()?;
        let sum = bias.remainder + dot(&bias.coefficients, &bias.coefficients);
        if (sum - bias2).abs() <= 10.0 * TOLERANCE * (variance + bias2) {
            return Ok(bias);
        }
        Err(Error::Inaccurate(
            "the noise is too near the rounding of the target's values to tell how the error is \
             spread; `error` still gives its mean"
                .into(),
        ))
    }

    /// The target at the nodes and the coefficients of its best approximation, if there is a bias.
    fn samples_and_best(&self) -> Result<(Vec<f64>, Vec<f64>)> {
        let Some(target) = self.missed_target() else { return Ok(Default::default()) };
        let degree = self.consistent_bias()?.coefficients.len() - 1;
        Ok((self.samples()?, self.measure.project(&**target, degree)?.coefficients().to_vec()))
    }
}

/// The variances s_j², each right in the relative sense, with the offsets b_j.
struct Axes<'a> {
    law: Coordinates<'a>,
    samples: &'a [f64],
    best: &'a [f64],
}

impl Question for Axes<'_> {
    type Extra = Vec<f64>;
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, Vec<f64>)> {
        let (variances, axes) = solver.covariance(&self.law)?.orthogonalise_rows()?;
        let mut bias = vec![T::ZERO; variances.len()];
        if !self.samples.is_empty() {
            let fit = Matrix::row(coefficients(solver, self.samples)?);
            bias = fit.times(&solver.connection(&self.law)?)?.entries;
            add_multiple(&mut bias, -T::ONE, &lifted(self.best));
        }
        let offsets = (0..axes.rows).map(|j| dot(&axes[j], &bias).to_f64()).collect();
        Ok((Answer::each(variances), offsets))
    }
}
