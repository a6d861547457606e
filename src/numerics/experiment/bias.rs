//! Fitting given values, and the bias: what the fit misses of a target even without noise.
//!
//! A target's values are rounded, and the fit treats that as it treats noise. Where the bias is not
//! far above the effect of that noise, only the digits that it leaves are returned.

use super::solver::{Question, Solver};
use super::{Experiment, Noise, check_count, check_finite};
use crate::number;
use crate::numerics::dense::Matrix;
use crate::numerics::precision::Answer;
use crate::numerics::real::Real;
use crate::numerics::{Error, Function, Polynomial, Recurrence, Result};

/// The relative error that is assumed of a target's values.
const ROUNDING: f64 = 2.0 * f64::EPSILON;

/// The bias in two orthogonal parts: `bias2` is the sum of the squared `coefficients`, plus the `remainder`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bias {
    /// The noiseless fit minus the best approximation, in the basis of [`Experiment::covariance_in_law`].
    pub coefficients: Vec<f64>,
    /// The mean square error of the best approximation, which no choice of nodes can remove.
    pub remainder: f64,
}

impl Experiment {
    /// The weighted least-squares polynomial for these `values` at the nodes.
    pub fn fit(&self, values: &[f64]) -> Result<Polynomial> {
        check_count(values.len(), self.nodes.len(), "value")?;
        check_finite(values, "value")?;
        let (coefficients, recurrence) = self.ask("the fit", Fit(values))?;
        Polynomial::from_recurrence(&recurrence, coefficients)
    }

    /// The target's values at the nodes, which are 0 if there is no target.
    pub fn samples(&self) -> Result<Vec<f64>> {
        check_finite(&self.nodes, "node")?;
        match &self.target {
            Some(target) => sample(&**target, &self.nodes),
            None => Ok(vec![0.0; self.nodes.len()]),
        }
    }

    /// E[(p(X) − p̂(X))²] for the fit to noiseless samples of the target.
    pub fn bias2(&self) -> Result<f64> {
        self.check_solvable()?;
        self.bias2_beside(0.0)
    }

    /// (p(t) − p̂(t))² at each point t, for the fit to noiseless samples of the target.
    pub fn bias2_at(&self, points: &[f64]) -> Result<Vec<f64>> {
        check_finite(points, "point")?;
        self.check_solvable()?;
        self.bias2_at_beside(points, &vec![0.0; points.len()])
    }

    /// The parts of [`Self::bias2`], each right to the rounding of the target's values.
    pub fn bias(&self) -> Result<Bias> {
        let samples = self.samples()?;
        let mut coefficients = self.ask("the bias", InLaw(&samples, self.law()?))?.0;
        let Some(target) = &self.target else { return Ok(Bias { coefficients, remainder: 0.0 }) };
        let best = self.measure.project(&**target, coefficients.len() - 1)?;
        coefficients.iter_mut().zip(best.coefficients()).for_each(|(fit, best)| *fit -= best);
        Ok(Bias { coefficients, remainder: self.measure.squared_distance(&**target, &best)? })
    }

    /// The squared bias, to the digits of its sum with `variance`.
    pub(super) fn bias2_beside(&self, variance: f64) -> Result<f64> {
        let Some(target) = &self.target else { return Ok(0.0) };
        if let Some(atoms) = self.measure.atoms() {
            let squares = self.bias2_at_beside(&atoms.x, &vec![variance; atoms.x.len()])?;
            return Ok(squares.iter().zip(&atoms.w).map(|(square, w)| square * w).sum());
        }
        let samples = self.samples()?;
        let bias2 = self.measure.squared_distance(&**target, &self.fit(&samples)?)?;
        let scale = mean_square(&samples);
        let noise = self.rounding(&samples)?.variance()? + ROUNDING.powi(2) * scale;
        Estimate { bias2, noise, variance }.justified(scale)
    }

    pub(super) fn bias2_at_beside(&self, points: &[f64], variances: &[f64]) -> Result<Vec<f64>> {
        let Some(target) = &self.target else { return Ok(vec![0.0; points.len()]) };
        let (samples, truth) = (self.samples()?, sample(&**target, points)?);
        let (fitted, scale) = (self.fit(&samples)?.sample(points)?, mean_square(&samples));
        let noises = self.rounding(&samples)?.variance_at(points)?;
        let estimate = |i: usize| Estimate {
            bias2: (truth[i] - fitted[i]).powi(2),
            noise: noises[i] + (ROUNDING * truth[i]).powi(2),
            variance: variances[i],
        };
        (0..points.len()).map(|i| estimate(i).justified(scale)).collect()
    }

    fn rounding(&self, samples: &[f64]) -> Result<Self> {
        let sigma: Vec<f64> = samples.iter().map(|y| ROUNDING * y.abs()).collect();
        Ok(self.clone().with_noise(Noise::per_node(sigma)?))
    }
}

fn sample(target: &dyn Function, points: &[f64]) -> Result<Vec<f64>> {
    let values = target.sample(points)?;
    let Some(i) = values.iter().position(|value| !value.is_finite()) else { return Ok(values) };
    let [x, value] = [points[i], values[i]].map(number::exact);
    Err(Error::Invalid(format!("the target must be finite, but at x = {x} it is {value}")))
}

fn mean_square(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64
}

/// A squared bias found from rounded values.
struct Estimate {
    bias2: f64,
    /// The variance that their rounding gives the bias.
    noise: f64,
    /// What the squared bias is to be added to.
    variance: f64,
}

impl Estimate {
    fn uncertainty(&self) -> f64 {
        2.0 * self.bias2.sqrt() * self.noise.sqrt() + self.noise
    }

    /// The digits that are right, if the rest are negligible beside the target's mean square.
    fn justified(&self, scale: f64) -> Result<f64> {
        let uncertainty = self.uncertainty();
        if uncertainty <= 1e-10 * (self.bias2 + self.variance) {
            return Ok(self.bias2);
        }
        if uncertainty <= 1e-12 * scale {
            let unit = 10f64.powf((10.0 * uncertainty).log10().ceil());
            return Ok((self.bias2 / unit).round() * unit);
        }
        Err(Error::Inaccurate(
            "the fit magnifies the rounding of the target's values until the bias has too few \
             correct digits; lower the degree, or spread the nodes"
                .into(),
        ))
    }
}

fn coefficients<T: Real>(solver: &Solver<T>, values: &[f64]) -> Result<Vec<T>> {
    solver.fit(|block| Ok(values[block].iter().map(|&value| value.into()).collect()))
}

struct Fit<'a>(&'a [f64]);

impl Question for Fit<'_> {
    type Extra = Recurrence;
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, Recurrence)> {
        let mut fit = Matrix::row(coefficients(solver, self.0)?);
        fit.scale(solver.phi.constant);
        Ok((Answer::together(fit.entries), solver.phi.to_recurrence()))
    }
}

struct InLaw<'a>(&'a [f64], super::discrete::Coordinates<'a>);

impl Question for InLaw<'_> {
    type Extra = ();
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, ())> {
        let fit = Matrix::row(coefficients(solver, self.0)?);
        Ok((Answer::together(fit.times(&solver.connection(&self.1)?)?.entries), ()))
    }
}
