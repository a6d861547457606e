//! Fitting given values, and the bias: what the fit misses of a target even without noise.
//!
//! A target's values are rounded, and the fit treats that as it treats noise. Where the bias is not
//! far above the effect of that noise, a formula or a polynomial is evaluated again with more
//! digits. For any other function, only the digits that the rounding leaves are returned.

use std::sync::Arc;

use super::discrete::Coordinates;
use super::residual::{Accuracy, FORMULA, Residuals, Target};
use super::solver::{Question, Solver};
use super::weights::BLOCK;
use super::{Experiment, Noise, check_count, check_finite, total};
use crate::number;
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::{Matrix, dot};
use crate::numerics::enclosure::{Ball, Program};
use crate::numerics::precision::Answer;
use crate::numerics::real::{Double, Real, lifted};
use crate::numerics::{Basis, Error, Function, Polynomial, Recurrence, Result, Rule};

/// The least relative error that is assumed of a target's values.
const ROUNDING: f64 = 2.0 * f64::EPSILON;

/// A residual whose square is near the bottom of the range of `f64`.
const SQUARES_TO_ZERO: f64 = 1e-155;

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
        let Some(target) = self.missed_target() else { return Ok(0.0) };
        if let Some(atoms) = self.measure.atoms() {
            let squares = self.bias2_at_beside(&atoms.x, &vec![variance; atoms.x.len()])?;
            return Ok(squares.iter().zip(&atoms.w).map(|(square, w)| square * w).sum());
        }
        let samples = self.samples()?;
        let estimate = self.rounded_bias2(target, &samples, variance);
        refined(estimate, &samples, Target::precise(target), |target| {
            Ok(vec![self.precise_bias2(target)?])
        })
        .map(|one| one[0])
    }

    fn rounded_bias2(
        &self,
        target: &Arc<dyn Function>,
        samples: &[f64],
        variance: f64,
    ) -> Result<Vec<Estimate>> {
        let coefficients = self.ask("the bias", InLaw(samples, self.law()?))?.0;
        let own_noise = (8.0 * ROUNDING).powi(2) * dot(&coefficients, &coefficients);
        let rounding = Noise::per_node(rounding_errors(target, &self.nodes, samples)?)?;
        let noise = self.variance_under(Some(&rounding))? + own_noise;
        let fit =
            Polynomial::new(&Basis::orthonormal(&self.measure, self.degree())?, coefficients)?;
        Ok(vec![Estimate {
            bias2: self.measure.squared_distance(&**target, &fit)?,
            noise,
            variance,
        }])
    }

    /// The fit's error is a polynomial, which the law's Gauss rule measures exactly. A few draws of X
    /// show the size of the residual even if it vanishes at that rule's points.
    fn precise_bias2(&self, target: Target) -> Result<f64> {
        const DRAWS: usize = 32;
        let Rule { mut x, mut w } = self.measure.recurrence_to_degree(self.degree())?.gauss()?;
        x.extend(self.measure.sample(DRAWS, 0)?);
        w.extend([1.0 / DRAWS as f64; DRAWS]);
        let basis = Basis::orthonormal(&self.measure, self.degree())?;
        let (function, accuracy) = (target.function.clone(), Accuracy::Weighted(&w));
        let question = Residuals { target, points: &x, accuracy, basis: Some(&basis) };
        let coefficients = self.ask("the bias", question)?.1;
        self.measure.squared_distance(&*function, &Polynomial::computed(basis, coefficients)?)
    }

    pub(super) fn bias2_at_beside(&self, points: &[f64], variances: &[f64]) -> Result<Vec<f64>> {
        let Some(target) = self.missed_target() else { return Ok(vec![0.0; points.len()]) };
        let squares = |target, floors: &[f64]| -> Result<Vec<f64>> {
            let question =
                Residuals { target, points, accuracy: Accuracy::Above(floors), basis: None };
            self.ask("the bias", question)?.0.into_iter().map(|r| total(r * r, 0.0)).collect()
        };
        let (samples, truth) = (self.samples()?, sample(&**target, points)?);
        let estimate = || {
            let rounding = Noise::per_node(rounding_errors(target, &self.nodes, &samples)?)?;
            let mut noises = self.variance_at_under(points, Some(&rounding))?;
            let own = rounding_errors(target, points, &truth)?;
            noises.iter_mut().zip(own).for_each(|(noise, error)| *noise += error * error);
            let floors: Vec<f64> = noises.iter().map(|noise| 1e11 * noise.sqrt()).collect();
            let parts =
                squares(Target::rounded(target), &floors)?.into_iter().zip(noises).zip(variances);
            Ok(parts
                .map(|((bias2, noise), &variance)| Estimate { bias2, noise, variance })
                .collect())
        };
        refined(estimate(), &samples, Target::precise(target), |target| {
            squares(target, &[SQUARES_TO_ZERO])
        })
    }

    /// The target, unless it is a polynomial that the fit reproduces.
    pub(super) fn missed_target(&self) -> Option<&Arc<dyn Function>> {
        let degree = |target: &dyn Function| Program::of(target).degree();
        self.target
            .as_ref()
            .filter(|&target| degree(&**target).is_none_or(|d| d > self.degree() as f64))
    }
}

/// How far the target's `values` may be from the truth. A formula may cancel, as `1 - cos(x)` does.
fn rounding_errors(target: &Arc<dyn Function>, points: &[f64], values: &[f64]) -> Result<Vec<f64>> {
    let target = Target::precise(target).unwrap_or_else(|| Target::rounded(target));
    Blocks::new::<f64>(points.len(), BLOCK, FORMULA)?.concat(|block| {
        let precise: Vec<Double> = target.values(&lifted(&points[block.clone()]))?;
        let error = |(precise, &value): (Double, &f64)| {
            (precise + -value).high.abs().max(ROUNDING * value.abs())
        };
        Ok(precise.into_iter().zip(&values[block]).map(error).collect())
    })
}

/// The `estimates` if they are sharp, else what `refine` makes of the `precise` target, else the
/// digits of the estimates that are right.
fn refined(
    estimates: Result<Vec<Estimate>>,
    samples: &[f64],
    precise: Option<Target>,
    refine: impl FnOnce(Target) -> Result<Vec<f64>>,
) -> Result<Vec<f64>> {
    let blunt = match &estimates {
        Ok(estimates) => !estimates.iter().all(Estimate::is_sharp),
        // The rounding alone can make the fit overflow.
        Err(error) => matches!(error, Error::Overflow(_) | Error::Inaccurate(_)),
    };
    match precise.filter(|_| blunt).map(refine) {
        None | Some(Err(Error::Inaccurate(_) | Error::Limit(_))) => {
            let scale = dot(samples, samples) / samples.len() as f64;
            estimates?.iter().map(|estimate| estimate.justified(scale)).collect()
        }
        Some(outcome) => outcome,
    }
}

fn sample(target: &dyn Function, points: &[f64]) -> Result<Vec<f64>> {
    let values = target.sample(points)?;
    let Some(i) = values.iter().position(|value| !value.is_finite()) else { return Ok(values) };
    let [x, value] = [points[i], values[i]].map(number::exact);
    Err(Error::Invalid(format!("the target must be finite, but at x = {x} it is {value}")))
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

    fn is_sharp(&self) -> bool {
        self.bias2.is_finite() && self.uncertainty() <= 2e-11 * (self.bias2 + self.variance)
    }

    /// The digits that are right, if the rest are negligible beside the target's mean square.
    fn justified(&self, scale: f64) -> Result<f64> {
        let uncertainty = self.uncertainty();
        if uncertainty <= 1e-9 * (self.bias2 + self.variance) {
            return total(self.bias2, 0.0);
        }
        if uncertainty <= 1e-12 * scale {
            return Ball { mid: self.bias2.into(), radius: uncertainty.into() }
                .justified("the squared bias");
        }
        Err(Error::Inaccurate(
            "the fit magnifies the rounding of the target's values until the bias has too few \
             correct digits; lower the degree, or spread the nodes"
                .into(),
        ))
    }
}

pub(super) fn coefficients<T: Real>(solver: &Solver<T>, values: &[f64]) -> Result<Vec<T>> {
    solver.fit(|block| Ok(lifted(&values[block])))
}

/// Coefficients that are 0 would take every precision to confirm, unless the `values` are 0 too.
fn answer<T: Real>(coefficients: Vec<T>, values: &[f64]) -> Answer<T> {
    match values.iter().all(|&value| value == 0.0) {
        true => Answer::above(coefficients, vec![T::ONE]),
        false => Answer::together(coefficients),
    }
}

struct Fit<'a>(&'a [f64]);

impl Question for Fit<'_> {
    type Extra = Recurrence;
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, Recurrence)> {
        let mut fit = Matrix::row(coefficients(solver, self.0)?);
        fit.scale(solver.phi.constant);
        Ok((answer(fit.entries, self.0), solver.phi.to_recurrence()))
    }
}

struct InLaw<'a>(&'a [f64], Coordinates<'a>);

impl Question for InLaw<'_> {
    type Extra = ();
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, ())> {
        let fit = Matrix::row(coefficients(solver, self.0)?);
        Ok((answer(fit.times(&solver.connection(&self.1)?)?.entries, self.0), ()))
    }
}
