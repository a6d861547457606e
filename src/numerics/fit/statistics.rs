//! How well a fit fits.

use std::collections::HashMap;
use std::f64::consts::{LN_2, TAU};

use super::question::Question;
use super::{Fit, Origin, square, tails, unscaled};
use crate::numerics::experiment::Weighting;
use crate::numerics::precision::Stir;
use crate::numerics::real::Wide;
use crate::numerics::{Error, Result, cached};

impl Fit {
    /// y less the fit, for every pair that is not missing. They are not weighted.
    pub fn residuals(&self) -> Result<Vec<f64>> {
        self.in_y(self.ask(Question::Residuals(self.data().x(), self.data().y()))?)
    }

    /// The weighted sum of the squares of the residuals. With known noise it is χ².
    pub fn residual_sum_of_squares(&self) -> Result<f64> {
        let what = "the residual sum of squares";
        square(unscaled(self.residual_norm()?, self.data().y_exponent, what)?, what)
    }

    /// The number of parameters, which with a ridge is the trace of the hat matrix.
    pub fn parameters(&self) -> Result<f64> {
        if self.model().ridge() == 0.0 {
            return Ok(self.model().powers().len() as f64);
        }
        Ok(cached(&self.0.leverage, || self.ask(Question::Leverage))?[0])
    }

    /// The residual degrees of freedom: the pairs less the parameters.
    pub fn degrees_of_freedom(&self) -> Result<f64> {
        let count = self.data().count() as f64;
        // Less than this is lost in the rounding of a ridge's trace.
        Ok(Some(count - self.parameters()?).filter(|&left| left > 1e-6).unwrap_or(0.0))
    }

    /// The root of the residual sum of squares for each degree of freedom.
    pub fn residual_deviation(&self) -> Result<f64> {
        unscaled(self.scaled_deviation()?, self.data().y_exponent, "the residual deviation")
    }

    /// The share of the weighted variation that the fit explains: about the mean, or about 0 if
    /// the model has no constant.
    pub fn r_squared(&self) -> Result<f64> {
        let (residual, explained) = (self.residual_norm()?, self.norms()?[0]);
        if residual == 0.0 && explained == 0.0 {
            return Err(Error::Invalid("R² has no value, because y does not vary".into()));
        }
        Ok((explained / explained.hypot(residual)).powi(2))
    }

    /// Whether the residuals are no larger than the rounding of y would make them.
    pub fn is_exact(&self) -> Result<bool> {
        Ok(self.residual_norm()? <= 2.0 * f64::EPSILON * self.norms()?[1])
    }

    /// The weighted mean square of the errors in predicting each y from all the other pairs.
    pub fn leave_one_out_error(&self) -> Result<f64> {
        let what = "the leave-one-out error";
        square(unscaled(self.leave_one_out_root()?, self.data().y_exponent, what)?, what)
    }

    /// Akaike's criterion, −2 ln L + 2k, for Gaussian noise. An estimated σ counts in k.
    pub fn aic(&self) -> Result<f64> {
        self.criterion(2.0)
    }

    /// The Bayesian criterion, −2 ln L + k ln n.
    pub fn bic(&self) -> Result<f64> {
        self.criterion((self.data().count() as f64).ln())
    }

    /// With known noise, the chance of a χ² as large as this fit's if the model is right.
    pub fn chi_squared_p_value(&self) -> Result<Option<f64>> {
        let freedom = self.degrees_of_freedom()?;
        if self.data().noise().is_none() || freedom == 0.0 || self.model().ridge() > 0.0 {
            return Ok(None);
        }
        tails::fisher(self.residual_sum_of_squares()? / freedom, freedom, f64::INFINITY).map(Some)
    }

    fn criterion(&self, price: f64) -> Result<f64> {
        let (data, n) = (self.data(), self.data().count() as f64);
        let logarithm = |weighting: Weighting<f64>| weighting.log_determinant(data.count());
        // Weights may pass the range of f64, and a covariance may be nearly singular.
        let weights = match Weighting::new(&data.experiment, Stir::FIRST).map(logarithm) {
            Ok(logarithm) if logarithm.is_finite() && !data.is_correlated() => logarithm,
            _ => Weighting::<Wide<2>>::new(&data.experiment, Stir::FIRST)?
                .log_determinant(data.count()),
        };
        let common = n * TAU.ln() - weights + price * self.parameters()?;
        if data.noise().is_some() {
            return Ok(common + self.residual_sum_of_squares()?);
        }
        let norm = Some(self.residual_norm()?).filter(|&norm| norm > 0.0).ok_or_else(|| {
            Error::Invalid(
                "the fit is exact, so its likelihood is infinite and it has no AIC or BIC".into(),
            )
        })?;
        let log_variance = 2.0 * (norm.ln() + f64::from(data.y_exponent) * LN_2) - n.ln();
        Ok(common + n * (log_variance + 1.0) + price)
    }

    pub(super) fn leave_one_out_root(&self) -> Result<f64> {
        if self.data().is_correlated() {
            return Err(Error::Invalid(
                "a leave-one-out error needs independent noise; with correlated noise, \
                     compare fits by AIC"
                    .into(),
            ));
        }
        if !self.can_spare_any_pair() {
            return Err(Error::Invalid(
                "there is no leave-one-out error: without one of its points the fit would \
                     be undetermined"
                    .into(),
            ));
        }
        Ok(self.ask(Question::LeaveOneOut)?[0])
    }

    pub(super) fn can_spare_any_pair(&self) -> bool {
        let (model, x) = (self.model(), self.data().weighted_x());
        let needed = model.powers().len();
        if model.ridge() > 0.0 || model.distinct(x, needed + 1) > needed {
            return x.len() > 1;
        }
        let mut counts: HashMap<u64, usize> = HashMap::new();
        x.iter().filter_map(|&x| model.key(x)).for_each(|key| *counts.entry(key).or_default() += 1);
        counts.values().all(|&count| count > 1)
    }

    /// The factor by which the noise exceeds W⁻¹'s, as a number and a power of 2.
    pub(super) fn noise_scale(&self) -> Result<(f64, i32)> {
        match self.data().noise() {
            _ if self.data().origin == Origin::Misweighted => Err(Error::Invalid(
                "this fit is not weighted by its noise, so the usual standard errors do not hold; \
                 `covariance` and `variance at=` give its exact spread, or set `weights gls`"
                    .into(),
            )),
            Some(_) => Ok((1.0, 0)),
            None => Ok((self.scaled_deviation()?, self.data().y_exponent)),
        }
    }

    /// The degrees of freedom of that factor.
    pub(super) fn noise_freedom(&self) -> Result<f64> {
        self.data().noise().map_or_else(|| self.degrees_of_freedom(), |_| Ok(f64::INFINITY))
    }

    pub(super) fn scaled_deviation(&self) -> Result<f64> {
        let freedom = self.degrees_of_freedom()?;
        if freedom == 0.0 {
            return Err(Error::Invalid(
                "the fit is exact: it has as many coefficients as points, so no degrees of freedom \
                 are left to estimate the noise and standard errors; lower the degree, or give `sigma=`"
                    .into(),
            ));
        }
        Ok(self.residual_norm()? / freedom.sqrt())
    }

    pub(super) fn residual_norm(&self) -> Result<f64> {
        Ok(cached(&self.0.residual_norm, || self.ask(Question::ResidualNorm))?[0])
    }

    fn norms(&self) -> Result<&Vec<f64>> {
        cached(&self.0.norms, || self.ask(Question::Norms))
    }
}
