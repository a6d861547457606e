//! The fitted curve with its uncertainty.

use super::question::Question;
use super::{Fit, tails, unscaled};
use crate::number::{counted, exact};
use crate::numerics::{Error, PerNode, Result};

/// Values of a fit, each with its own interval.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The fitted curve.
    pub values: Vec<f64>,
    /// The standard errors of the curve, or of a new measurement.
    pub standard_errors: Vec<f64>,
    /// The lower ends of the intervals.
    pub lower: Vec<f64>,
    /// Their upper ends.
    pub upper: Vec<f64>,
}

impl Fit {
    /// The curve at some points, with confidence intervals at a `level` such as 0.95.
    pub fn predict(&self, points: &[f64], level: f64) -> Result<Prediction> {
        self.predict_observation(points, level, Some(PerNode::Same(0.0)))
    }

    /// The same for a new measurement at each point, whose noise has the deviation `sigma`.
    /// Without that, it is the fit's own: the known one, or the one estimated for a weight of 1.
    pub fn predict_observation(
        &self,
        points: &[f64],
        level: f64,
        sigma: Option<PerNode>,
    ) -> Result<Prediction> {
        if !(level > 0.0 && level < 1.0) {
            let hint = if level > 1.0 && level < 100.0 {
                format!("; for {level}%, write {}", crate::number::rounded(level / 100.0, 12))
            } else {
                String::new()
            };
            return Err(Error::Invalid(format!(
                "the level must lie between 0 and 1, but it is {}{hint}",
                exact(level)
            )));
        }
        let sigma = sigma.map_or_else(|| self.own_deviation().map(PerNode::Same), Ok)?;
        check_deviations(&sigma, points.len())?;
        let (scale, exponent) = self.noise_scale()?;
        let spreads = self.at_finite(points, |points| self.ask(Question::Spreads(points)))?;
        let error = |(i, spread): (usize, f64)| {
            Ok(unscaled(spread * scale, exponent, "a standard error")?.hypot(sigma.at(i)))
        };
        let standard_errors =
            spreads.into_iter().enumerate().map(error).collect::<Result<Vec<f64>>>()?;
        let (values, quantile) =
            (self.values(points)?, tails::student_quantile(level, self.noise_freedom()?)?);
        let end = |factor: f64| {
            values
                .iter()
                .zip(&standard_errors)
                .map(|(value, error)| value + factor * error)
                .collect()
        };
        Ok(Prediction { lower: end(-quantile), upper: end(quantile), values, standard_errors })
    }

    fn own_deviation(&self) -> Result<f64> {
        match self.data().noise() {
            None => self.residual_deviation(),
            Some(noise) if noise.is_white() => Ok(noise.deviations().at(0)),
            Some(_) => Err(Error::Invalid(
                "the noise differs from point to point, so give that of the new observation \
                     with `sigma=`"
                    .into(),
            )),
        }
    }
}

fn check_deviations(sigma: &PerNode, count: usize) -> Result<()> {
    if let PerNode::Each(each) = sigma
        && each.len() != count
    {
        let (given, points) = (counted(each.len(), "value"), counted(count, "point"));
        return Err(Error::Invalid(format!("sigma has {given}, but there are {points}")));
    }
    match (0..count).map(|i| sigma.at(i)).find(|sigma| !(0.0..f64::INFINITY).contains(sigma)) {
        Some(bad) => Err(Error::Invalid(format!(
            "sigma must be finite and not negative, but it is {}",
            exact(bad)
        ))),
        None => Ok(()),
    }
}
