//! The three-term recurrence of the polynomials that are orthonormal for a measure.
//!
//! t q_k = β_{k−1} q_{k−1} + α_k q_k + β_k q_{k+1}, with q_0 = 1/√mass. The coefficients are kept
//! for a centred, scaled variable t, so that a narrow measure far from 0 loses no digits.
//! Reference: Gautschi, *Orthogonal Polynomials: Computation and Approximation* (2004), §1.3.

use super::quadrature::{self, Rule};
use super::real::Double;
use super::{Family, Map, Result};

/// The first n rows of a recurrence. They define q_0, …, q_n and the n-point Gauss rule.
///
/// ```
/// use orthofit::numerics::{Interval, Measure};
///
/// let rule = Measure::uniform(Interval::new(0.0, 2.0)?)?.recurrence(2)?.gauss()?;
/// assert!((rule.x[1] - (1.0 + 1.0 / 3f64.sqrt())).abs() < 1e-15);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Recurrence {
    map: Map,
    alpha: Vec<f64>,
    beta: Vec<f64>,
    mass: f64,
    family: Option<Family>,
}

impl Recurrence {
    /// A recurrence from its coefficients in t. A measure on just n points has no q_n: its last β
    /// is 0, and may be left out.
    pub fn new(map: Map, alpha: Vec<f64>, mut beta: Vec<f64>, mass: f64) -> Self {
        beta.resize(alpha.len(), 0.0);
        Self { map, alpha, beta, mass, family: None }
    }

    pub(super) fn classical(family: Family, n: usize, map: Map, mass: f64) -> Self {
        let (alpha, beta) = (0..n).map(|k| family.coefficients(k)).unzip();
        Self { map, alpha, beta, mass, family: Some(family) }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.alpha.len()
    }

    /// The map from t to x.
    pub fn map(&self) -> Map {
        self.map
    }

    /// The mass of the measure.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// The family, if the polynomials are classical in t.
    pub fn family(&self) -> Option<Family> {
        self.family
    }

    /// α_0, …, α_{n−1} for t.
    pub fn alpha(&self) -> &[f64] {
        &self.alpha
    }

    /// β_0, …, β_{n−1} for t.
    pub fn beta(&self) -> &[f64] {
        &self.beta
    }

    /// α_0, …, α_{n−1} for x.
    pub fn alpha_in_x(&self) -> Vec<f64> {
        self.alpha.iter().map(|&alpha| self.map.to_x(alpha)).collect()
    }

    /// β_0, …, β_{n−1} for x.
    pub fn beta_in_x(&self) -> Vec<f64> {
        self.beta.iter().map(|&beta| self.map.scale * beta).collect()
    }

    /// The first `n` rows, or all if there are fewer.
    pub fn truncated(&self, n: usize) -> Self {
        let n = n.min(self.rows());
        Self { alpha: self.alpha[..n].to_vec(), beta: self.beta[..n].to_vec(), ..*self }
    }

    /// Fills `q`, which has at most n + 1 places, with q_0(x), q_1(x), ….
    pub fn values(&self, x: f64, q: &mut [f64]) {
        self.values_in_t(self.map.to_t(x), q);
    }

    /// [`Self::values`] at a point given by its t.
    pub fn values_in_t(&self, t: f64, q: &mut [f64]) {
        let Some((first, rest)) = q.split_first_mut() else { return };
        *first = self.mass.sqrt().recip();
        let (mut below, mut current) = (0.0, *first);
        for ((next, alpha), beta) in rest.iter_mut().zip(&self.alpha).zip(&self.beta) {
            *next = ((t - alpha) * current - below) / beta;
            (below, current) = (beta * current, *next);
        }
    }

    /// log Σ q_k(x)² over k ≤ `degree`, which stays in range where the sum would not.
    pub(super) fn log_kernel(&self, x: Double, degree: usize) -> f64 {
        let t = self.map.to_precise_t(x).high.clamp(-1e250, 1e250);
        let (mut below, mut current, mut sum, mut log) = (0.0, 1.0_f64, 1.0, -self.mass.ln());
        for (alpha, beta) in self.alpha.iter().zip(&self.beta).take(degree) {
            (below, current) = (beta * current, ((t - alpha) * current - below) * beta.recip());
            let size = current.abs();
            if size > 1e20 {
                (below, current, sum) = (below / size, current / size, sum / size / size);
                log += 2.0 * size.ln();
            }
            sum += current * current;
        }
        log + sum.ln()
    }

    /// The n-point Gauss rule with its points in t. The weights sum to the mass.
    pub fn gauss_in_t(&self) -> Result<Rule> {
        self.gauss_under(Map::IDENTITY)
    }

    /// The n-point Gauss rule. The weights sum to the mass.
    pub fn gauss(&self) -> Result<Rule> {
        self.gauss_under(self.map)
    }

    fn gauss_under(&self, map: Map) -> Result<Rule> {
        match self.family {
            Some(family) => quadrature::classical(family, self.rows(), map, self.mass),
            None => Ok(quadrature::gauss(&self.alpha, &self.beta, self.mass)?.mapped(map)),
        }
    }
}
