//! Choosing among fits: F tests, and the degree of least leave-one-out error.

use rayon::slice::ParallelSliceMut;

use super::question::Question;
use super::{Fit, Model, Observations, tails};
use crate::numerics::{Error, Result, Weights};

/// The search for a degree goes at least this far, and this far past the best so far.
const LEAST_SEARCH: usize = 20;
const PATIENCE: usize = 10;
const MAX_SEARCH: usize = 300;

/// The outcome of an F test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FTest {
    /// The ratio of the two mean squares.
    pub f: f64,
    /// The degrees of freedom of the numerator and of the denominator. With known noise the second
    /// is infinite, and `f` times the first is χ².
    pub freedom: [f64; 2],
    /// The chance of so large a ratio if the simpler model is right.
    pub p_value: f64,
}

impl FTest {
    /// From the norms whose squares are the two sums of squares.
    fn new(norms: [f64; 2], freedom: [f64; 2]) -> Result<Self> {
        Self::of_ratio((norms[0] / norms[1]).powi(2) * freedom[1] / freedom[0], freedom)
    }

    fn of_ratio(f: f64, freedom: [f64; 2]) -> Result<Self> {
        Ok(Self { f, freedom, p_value: tails::fisher(f, freedom[0], freedom[1])? })
    }
}

impl Fit {
    /// The fit of the degree with the least leave-one-out error. The search runs to degree 20, or
    /// to 10 past the best, and ends at a fit that is exact but for rounding.
    pub fn with_best_degree(data: &Observations, ridge: f64) -> Result<Self> {
        let model = |degree| Model::degree(degree)?.with_ridge(ridge);
        let mut best = Self::new(data, model(0)?)?;
        let mut least = best.leave_one_out_root()?;
        for degree in 1..model(0)?.distinct(data.weighted_x(), MAX_SEARCH + 1) {
            let fit = Self::new(data, model(degree)?)?;
            let is_hopeless = degree > LEAST_SEARCH.max(best.model().highest() + PATIENCE);
            if is_hopeless || best.is_exact()? || !fit.can_spare_any_pair() {
                break;
            }
            let error = fit.leave_one_out_root()?;
            if error < least * (1.0 - 1e-10) {
                (best, least) = (fit, error);
            }
        }
        Ok(best)
    }

    /// The test of whether the powers that only one of two nested fits has are needed.
    pub fn anova(&self, other: &Self) -> Result<FTest> {
        let size = |fit: &Self| fit.model().powers().len();
        let (small, large) = if size(self) <= size(other) { (self, other) } else { (other, self) };
        let is_nested = small.model().powers().iter().all(|&power| large.model().has(power));
        let fault = if !small.data().is_same(large.data()) {
            "two fits of the same data, with the same weights and noise"
        } else if !is_nested || size(small) == size(large) {
            "nested fits: one must have all the powers of the other, and more"
        } else if small.model().ridge() > 0.0 || large.model().ridge() > 0.0 {
            "fits with no ridge"
        } else if large.data().noise().is_none()
            && (large.degrees_of_freedom()? == 0.0 || large.residual_norm()? == 0.0)
        {
            "some residual to compare with, but the larger fit is exact"
        } else {
            let (gain, (noise, exponent)) =
                (large.ask(Question::Distance(&small.0.problem))?[0], large.noise_scale()?);
            let ratio = libm::scalbn(gain / noise, large.data().y_exponent - exponent);
            let added = (size(large) - size(small)) as f64;
            return FTest::of_ratio(ratio * ratio / added, [added, large.noise_freedom()?]);
        };
        Err(Error::Invalid(format!("the test needs {fault}")))
    }

    /// The F test of the fit against the means at each x, if some x repeat and their y differ.
    pub fn lack_of_fit(&self) -> Result<Option<FTest>> {
        let (data, x) = (self.data(), self.data().weighted_x());
        let mut order: Vec<(f64, usize)> = x.iter().map(|x| x + 0.0).zip(0..).collect();
        let ascending =
            |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        if x.len() > 1 << 16 {
            order.par_sort_unstable_by(ascending)
        } else {
            order.sort_unstable_by(ascending)
        }
        let groups = || order.chunk_by(|a, b| a.0 == b.0);
        let (distinct, parameters) = (groups().count(), self.model().powers().len());
        if distinct == x.len()
            || distinct <= parameters
            || data.is_correlated()
            || self.model().ridge() > 0.0
        {
            return Ok(None);
        }
        let residuals = self.ask(Question::Residuals(x, &data.values))?;
        let unit = libm::scalbn(1.0, -data.y_exponent);
        let (mut misfit, mut pure) = (0.0, 0.0);
        for group in groups() {
            // Differences of y are exact, where those of residuals might not be.
            let offset = |i: usize| data.values[i] * unit - data.values[group[0].1] * unit;
            let sum = |term: &dyn Fn(usize) -> f64| {
                group.iter().map(|&(_, i)| relative_weight(data, i) * term(i)).sum::<f64>()
            };
            let mass = sum(&|_| 1.0);
            let mean = sum(&offset) / mass;
            misfit += mass * (sum(&|i| residuals[i]) / mass).powi(2);
            pure += sum(&|i| (offset(i) - mean).powi(2));
        }
        let freedom = [(distinct - parameters) as f64, (x.len() - distinct) as f64];
        (pure > 0.0).then(|| FTest::new([misfit.sqrt(), pure.sqrt()], freedom)).transpose()
    }
}

/// A pair's weight over that of the first.
fn relative_weight(data: &Observations, index: usize) -> f64 {
    match (&data.experiment.weights, data.noise()) {
        (Weights::PerNode(weights), _) => weights[index] / weights[0],
        (_, Some(noise)) => (noise.deviations().at(0) / noise.deviations().at(index)).powi(2),
        _ => 1.0,
    }
}
