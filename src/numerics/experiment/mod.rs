//! A polynomial least-squares experiment, and the questions that can be asked of it.
//!
//! With A_ij = q_j(x_i), weights W and noise of covariance Σ, the fit is p̂ = Σ c_j q_j, where
//! c = (AᵀWA)⁻¹AᵀWy. A is never factorised. Every question is answered in the polynomials φ_k that
//! are orthonormal on the nodes, which take O(nd) time to find, and with as many digits as it needs.

mod bias;
mod discrete;
mod distribution;
mod lebesgue;
mod leverage;
mod moments;
mod noise;
mod residual;
mod simulation;
mod solver;
mod spectrum;
mod spread;
mod variance;
mod weights;

use std::sync::Arc;

pub use bias::Bias;
pub use noise::{Noise, PerNode};
pub use simulation::Simulation;
pub use spectrum::Bounds;
pub use weights::Weights;
pub(super) use {discrete::Atoms, weights::Weighting};

use super::{Basis, Error, Family, Function, Interval, Measure, Result};
use crate::number;

/// Where a function is sampled, how it is fitted, and where the fit will be used.
///
/// The parts are checked against each other when a question is asked. Clones share their vectors.
///
/// ```
/// use orthofit::numerics::{Experiment, Family, Interval, Noise, Scheme, Weights};
///
/// let nodes = Scheme::Gauss(Family::Legendre).points(31, Interval::STANDARD)?;
/// let white = Experiment::new(nodes, 30)?.with_noise(Noise::equal(0.1)?);
/// assert!((white.error()? - 0.01).abs() < 1e-15);
///
/// let drifting = white.with_degree(5)?.with_noise(Noise::equal(0.1)?.ar1(0.9)?);
/// assert!(drifting.clone().with_weights(Weights::Gls).error()? < drifting.error()?);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone)]
pub struct Experiment {
    /// The sample points, in any order, repeats allowed.
    pub nodes: Arc<Vec<f64>>,
    /// The basis. The error depends only on its degree.
    pub basis: Basis,
    /// The law of the point X at which the fit is used.
    pub measure: Measure,
    /// The noise on the samples, which only some questions need.
    pub noise: Option<Noise>,
    /// The weights of the fit.
    pub weights: Weights,
    /// The true function. Without one it is a polynomial of the basis's degree, and there is no bias.
    pub target: Option<Arc<dyn Function>>,
}

impl Experiment {
    /// An unweighted fit in orthonormal Legendre polynomials, with X uniform on [−1, 1].
    pub fn new(nodes: impl Into<Arc<Vec<f64>>>, degree: usize) -> Result<Self> {
        Ok(Self {
            nodes: nodes.into(),
            basis: Basis::family(Family::Legendre, degree, Interval::STANDARD, true)?,
            measure: Measure::uniform(Interval::STANDARD)?,
            noise: None,
            weights: Weights::Equal,
            target: None,
        })
    }

    /// The same experiment at other nodes.
    pub fn with_nodes(self, nodes: impl Into<Arc<Vec<f64>>>) -> Self {
        Self { nodes: nodes.into(), ..self }
    }

    /// The same experiment in another basis, and at its degree.
    pub fn with_basis(self, basis: Basis) -> Self {
        Self { basis, ..self }
    }

    /// The same experiment at another degree of its basis.
    pub fn with_degree(self, degree: usize) -> Result<Self> {
        Ok(Self { basis: self.basis.with_degree(degree)?, ..self })
    }

    /// The same experiment with another law of X.
    pub fn with_measure(self, measure: Measure) -> Self {
        Self { measure, ..self }
    }

    /// The same experiment with this noise.
    pub fn with_noise(self, noise: Noise) -> Self {
        Self { noise: Some(noise), ..self }
    }

    /// The same experiment with other weights.
    pub fn with_weights(self, weights: Weights) -> Self {
        Self { weights, ..self }
    }

    /// The same experiment with this true function.
    pub fn with_target(self, target: impl Function + 'static) -> Self {
        Self { target: Some(Arc::new(target)), ..self }
    }

    /// The degree of the fit.
    pub fn degree(&self) -> usize {
        self.basis.degree()
    }

    /// E[(p(X) − p̂(X))²], over X and the noise: [`Self::variance`] plus [`Self::bias2`].
    pub fn error(&self) -> Result<f64> {
        let variance = self.variance()?;
        total(variance, self.bias2_beside(variance)?)
    }

    /// E[(p(t) − p̂(t))²] at each point t.
    pub fn error_at(&self, points: &[f64]) -> Result<Vec<f64>> {
        let variances = self.variance_at(points)?;
        let biases = self.bias2_at_beside(points, &variances)?;
        variances.into_iter().zip(biases).map(|(variance, bias2)| total(variance, bias2)).collect()
    }

    /// The noise, once it is known to fit the nodes.
    pub fn checked_noise(&self) -> Result<&Noise> {
        let missing = || Error::Invalid("this needs the noise: give its deviation, sigma".into());
        let noise = self.noise.as_ref().ok_or_else(missing)?;
        noise.check_size(self.nodes.len())?;
        Ok(noise)
    }
}

fn total(variance: f64, bias2: f64) -> Result<f64> {
    Some(variance + bias2).filter(|sum| sum.is_finite()).ok_or(Error::Overflow("the error".into()))
}

/// Fails at the first value that is not finite, or is below `least`. `noun` is singular.
fn check_each(values: &[f64], least: f64, noun: &str) -> Result<()> {
    let allowed = |value: &f64| (least <= *value) & (*value <= f64::MAX);
    // With no early exit, the search through a block vectorises.
    let mut blocks = values.chunks(1024);
    if blocks.all(|block| block.iter().fold(true, |all, value| all & allowed(value))) {
        return Ok(());
    }
    let index = values.iter().take_while(|value| allowed(value)).count();
    let demand =
        if values[index] < least && least == 0.0 { "not be negative" } else { "be finite" };
    let which = if values.len() == 1 { "it".into() } else { format!("the one at index {index}") };
    let value = number::exact(values[index]);
    Err(Error::Invalid(format!("a {noun} must {demand}, but {which} is {value}")))
}

pub(super) fn check_finite(values: &[f64], noun: &str) -> Result<()> {
    check_each(values, f64::MIN, noun)
}

/// Fails unless there is one of the things named by `noun` for each node.
fn check_count(count: usize, nodes: usize, noun: &str) -> Result<()> {
    if count == nodes {
        return Ok(());
    }
    let (given, nodes) = (number::counted(count, noun), number::counted(nodes, "node"));
    Err(Error::Invalid(format!("each node needs one {noun}, but there are {given} for {nodes}")))
}
