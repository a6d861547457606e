//! Least-squares fits of a polynomial to measured data, with the statistics of linear regression.
//!
//! The fit is solved in the polynomials that are orthonormal on the data, in O(nd) time and O(n)
//! memory. Each quantity is found when it is first asked for, with as many digits as it needs:
//! coefficients of powers of a timestamp may take 75, where the curve itself takes 16. Chosen
//! powers, a ridge and correlated noise go through a Gram matrix instead, in O(nd²).
//!
//! Conventions are those of R's `lm`: sums of squares are weighted, and a σ that is estimated
//! counts as a parameter in AIC and BIC.

mod comparison;
mod model;
mod observations;
mod prediction;
mod question;
mod solution;
mod statistics;
mod tails;
mod trend;

use std::sync::{Arc, OnceLock};

pub use comparison::FTest;
pub use model::Model;
use nalgebra::DMatrix;
pub use observations::{Observations, Origin, Scatter};
pub use prediction::Prediction;
use question::Question;
use solution::Problem;

use super::{Basis, Error, Family, Function, Interval, Landmarks, Polynomial, Result, cached};

/// Coefficients of powers span more than the range of `f64` well before this degree.
const MAX_DEGREE_IN_POWERS: usize = 1000;

/// A polynomial fitted to data. Clones share what has been computed.
///
/// ```
/// use orthofit::numerics::{Fit, Function, Model, Observations};
///
/// let data = Observations::new(vec![0.0, 1.0, 2.0, 3.0, 4.0], vec![0.0, 1.0, 1.0, 3.0, 4.0])?;
/// let line = Fit::new(&data, Model::degree(1)?)?;
/// assert_eq!(line.coefficients()?, [-0.2, 1.0]);
/// assert_eq!(line.at(10.0)?, 9.8);
/// assert!(line.p_values()?[1] < 0.01);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone)]
pub struct Fit(Arc<State>);

struct State {
    problem: Problem,
    /// The answers to the questions of the same names, in the problem's own units.
    coefficients: OnceLock<Vec<f64>>,
    deviations: OnceLock<Vec<f64>>,
    residual_norm: OnceLock<Vec<f64>>,
    norms: OnceLock<Vec<f64>>,
    leverage: OnceLock<Vec<f64>>,
    polynomial: OnceLock<Polynomial>,
}

impl Fit {
    /// Fits a model, or fails if the data cannot determine it.
    pub fn new(data: &Observations, model: Model) -> Result<Self> {
        model.check_determined(data.weighted_x())?;
        Ok(Self(Arc::new(State {
            problem: Problem::new(data.clone(), model),
            coefficients: OnceLock::new(),
            deviations: OnceLock::new(),
            residual_norm: OnceLock::new(),
            norms: OnceLock::new(),
            leverage: OnceLock::new(),
            polynomial: OnceLock::new(),
        })))
    }

    /// What was fitted to.
    pub fn data(&self) -> &Observations {
        &self.0.problem.data
    }

    /// What was fitted.
    pub fn model(&self) -> &Model {
        &self.0.problem.model
    }

    /// The coefficients of 1, x, x², …, with 0 for a power that is left out.
    pub fn coefficients(&self) -> Result<Vec<f64>> {
        self.per_power(self.scaled_coefficients()?, self.data().y_exponent, "a coefficient")
    }

    /// The standard errors of the coefficients.
    pub fn standard_errors(&self) -> Result<Vec<f64>> {
        let (scale, exponent) = self.noise_scale()?;
        let errors: Vec<f64> =
            self.deviations()?.iter().map(|deviation| deviation * scale).collect();
        self.per_power(&errors, exponent, "a standard error")
    }

    /// The covariance of the coefficients.
    pub fn covariance(&self) -> Result<DMatrix<f64>> {
        let errors = self.standard_errors()?;
        errors.iter().try_for_each(|&error| square(error, "a variance").map(drop))?;
        let (order, correlations) = (errors.len(), self.ask(Question::Correlations)?);
        Ok(DMatrix::from_fn(order, order, |i, j| {
            correlations[i * order + j] * (errors[i] * errors[j])
        }))
    }

    /// Each coefficient over its standard error, or NaN for a power that is left out.
    pub fn t_values(&self) -> Result<Vec<f64>> {
        if self.model().ridge() > 0.0 {
            return Err(Error::Invalid("a ridge fit is biased, so it has no t or p values".into()));
        }
        let (scale, exponent) = self.noise_scale()?;
        if scale == 0.0 {
            return Err(Error::Invalid("the fit is exact, so it has no t or p values".into()));
        }
        let t = |(coefficient, deviation): (&f64, &f64)| {
            libm::scalbn(coefficient / (deviation * scale), self.data().y_exponent - exponent)
        };
        Ok(self.scaled_coefficients()?.iter().zip(self.deviations()?).map(t).collect())
    }

    /// For each coefficient, the two-sided p-value of the hypothesis that it is 0.
    pub fn p_values(&self) -> Result<Vec<f64>> {
        let freedom = self.noise_freedom()?;
        self.t_values()?.into_iter().map(|t| tails::student(t, freedom)).collect()
    }

    /// The fit in Chebyshev polynomials on the data's range, for algebra and calculus.
    pub fn polynomial(&self) -> Result<&Polynomial> {
        cached(&self.0.polynomial, || {
            let on = Interval::spanning(self.data().weighted_x());
            let basis = Basis::family(Family::Chebyshev, self.model().highest(), on, false)?;
            let coefficients = self.in_y(self.ask(Question::Expansion(&basis))?)?;
            Ok(Polynomial::new(&basis, coefficients)?.fitted_over(self.own_interval()))
        })
    }

    /// The values of the fitted curve.
    fn values(&self, points: &[f64]) -> Result<Vec<f64>> {
        self.in_y(self.at_finite(points, |points| self.ask(Question::Values(points)))?)
    }

    /// An answer at each point, with NaN where the point is not finite.
    fn at_finite(
        &self,
        points: &[f64],
        ask: impl Fn(&[f64]) -> Result<Vec<f64>>,
    ) -> Result<Vec<f64>> {
        if points.iter().all(|x| x.is_finite()) {
            return ask(points);
        }
        let finite: Vec<f64> = points.iter().copied().filter(|x| x.is_finite()).collect();
        let mut answers = ask(&finite)?.into_iter();
        Ok(points
            .iter()
            .map(|x| x.is_finite().then(|| answers.next()).flatten().unwrap_or(f64::NAN))
            .collect())
    }

    fn ask(&self, question: Question) -> Result<Vec<f64>> {
        question.settle(&self.0.problem)
    }

    fn scaled_coefficients(&self) -> Result<&Vec<f64>> {
        self.check_powers()?;
        cached(&self.0.coefficients, || self.ask(Question::Coefficients))
    }

    fn deviations(&self) -> Result<&Vec<f64>> {
        self.check_powers()?;
        let deviations = cached(&self.0.deviations, || self.ask(Question::Deviations))?;
        if self.model().powers().iter().all(|&power| deviations[power].is_normal()) {
            return Ok(deviations);
        }
        Err(Error::Inaccurate(
            "a standard error is too small beside the data to be found; use other units for x"
                .into(),
        ))
    }

    fn check_powers(&self) -> Result<()> {
        if self.model().highest() <= MAX_DEGREE_IN_POWERS {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "the limit for coefficients of powers is degree {MAX_DEGREE_IN_POWERS}; the fit \
                 can still be evaluated"
        )))
    }

    /// Numbers that belong to each power of the scaled x, and are in units of 2^`exponent`.
    fn per_power(&self, values: &[f64], exponent: i32, what: &str) -> Result<Vec<f64>> {
        let unscale =
            |(&value, power)| unscaled(value, exponent - power * self.data().x_exponent, what);
        values.iter().zip(0..).map(unscale).collect()
    }

    /// Values in the units of the user's y.
    fn in_y(&self, mut values: Vec<f64>) -> Result<Vec<f64>> {
        let unit = libm::scalbn(1.0, self.data().y_exponent);
        values.iter_mut().for_each(|value| *value *= unit);
        if values.iter().any(|value| value.is_infinite()) {
            return Err(Error::Overflow("a value of the fit".into()));
        }
        Ok(values)
    }
}

impl Function for Fit {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        values.copy_from_slice(&self.values(points)?);
        Ok(())
    }

    fn sample(&self, points: &[f64]) -> Result<Vec<f64>> {
        self.values(points)
    }

    fn as_polynomial(&self) -> Option<&Polynomial> {
        self.polynomial().ok()
    }

    fn own_interval(&self) -> Option<Interval> {
        let is_measured = self.data().origin == Origin::Measured;
        is_measured.then(|| Interval::spanning(self.data().weighted_x()))
    }

    fn landmarks(&self, on: Interval) -> Result<Option<Landmarks>> {
        self.polynomial()?.landmarks(on)
    }
}

/// `value`·2^`exponent`, unless that leaves the range in which `f64` keeps its digits.
fn unscaled(value: f64, exponent: i32, what: &str) -> Result<f64> {
    in_range(libm::scalbn(value, exponent), value, what)
}

fn square(value: f64, what: &str) -> Result<f64> {
    in_range(value * value, value, what)
}

fn in_range(result: f64, source: f64, what: &str) -> Result<f64> {
    if result.is_infinite() {
        return Err(Error::Overflow(what.into()));
    }
    if source != 0.0 && result.abs() < f64::MIN_POSITIVE {
        return Err(Error::Inaccurate(format!(
            "{what} is too small: it is below 2.2e-308, the end of the range of numbers; \
                 use other units"
        )));
    }
    Ok(result)
}
