//! Gaussian noise on the samples: independent, autoregressive, or with any covariance.

use std::sync::Arc;

use nalgebra::DMatrix;

use super::{check_count, check_each, check_finite};
use crate::number;
use crate::numerics::dense::{Matrix, dot};
use crate::numerics::real::Real;
use crate::numerics::{Error, Result};

/// A number for each node.
#[derive(Clone, Debug, PartialEq)]
pub enum PerNode<T = f64> {
    /// The same for all.
    Same(T),
    /// One each, in the order of the nodes.
    Each(Arc<Vec<T>>),
}

impl<T: Copy> PerNode<T> {
    /// The number for the node with this index.
    #[inline(always)]
    pub fn at(&self, index: usize) -> T {
        match self {
            Self::Same(value) => *value,
            Self::Each(values) => values[index],
        }
    }

    /// The numbers that are stored: one, or one for each node.
    pub(super) fn stored(&self) -> &[T] {
        match self {
            Self::Same(value) => std::slice::from_ref(value),
            Self::Each(values) => values,
        }
    }

    pub(super) fn map<U>(&self, function: impl Fn(T) -> U) -> PerNode<U> {
        match self {
            Self::Same(value) => PerNode::Same(function(*value)),
            Self::Each(values) => {
                PerNode::Each(Arc::new(values.iter().map(|&v| function(v)).collect()))
            }
        }
    }
}

/// Gaussian noise of mean 0.
///
/// ```
/// use orthofit::numerics::Noise;
///
/// let noise = Noise::per_node(vec![0.1, 0.2, 0.4])?.ar1(0.5)?;
/// assert!(noise.is_correlated());
/// assert!(Noise::covariance(nalgebra::dmatrix![1.0, 2.0; 2.0, 1.0]).is_err());
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Noise {
    deviations: PerNode,
    pub(super) correlation: Correlation,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Correlation {
    None,
    /// ρ^|i−j|, with ρ ≠ 0.
    Markov(f64),
    Dense(Arc<Covariance>),
}

#[derive(Debug)]
pub(super) struct Covariance {
    pub matrix: DMatrix<f64>,
    /// Cholesky's factor of the correlations, with their diagonal raised by a few roundings.
    root: Matrix<f64>,
}

impl PartialEq for Covariance {
    fn eq(&self, other: &Self) -> bool {
        self.matrix == other.matrix
    }
}

impl Noise {
    /// Independent noise with one standard deviation for all nodes.
    pub fn equal(sigma: f64) -> Result<Self> {
        Self::independent(PerNode::Same(sigma))
    }

    /// Independent noise with a standard deviation for each node.
    pub fn per_node(sigma: impl Into<Arc<Vec<f64>>>) -> Result<Self> {
        Self::independent(PerNode::Each(sigma.into()))
    }

    fn independent(deviations: PerNode) -> Result<Self> {
        check_each(deviations.stored(), 0.0, "deviation sigma")?;
        Ok(Self { deviations, correlation: Correlation::None })
    }

    /// The same deviations, with the correlation `rho`^|i−j| between nodes i and j.
    pub fn ar1(self, rho: f64) -> Result<Self> {
        if rho.abs() < 1.0 {
            let correlation = if rho == 0.0 { Correlation::None } else { Correlation::Markov(rho) };
            return Ok(Self { correlation, ..self });
        }
        Err(Error::Invalid(format!(
            "the correlation rho must lie strictly between -1 and 1, but it is {}",
            number::exact(rho)
        )))
    }

    /// Noise with this covariance, which must be symmetric and positive semi-definite.
    pub fn covariance(matrix: DMatrix<f64>) -> Result<Self> {
        let matrix = symmetrised(matrix)?;
        let n = matrix.nrows();
        if let Some(i) = (0..n).find(|&i| matrix[(i, i)] < 0.0) {
            return Err(indefinite(&format!("its variance [{i}, {i}] is negative")));
        }
        let sigma: Vec<f64> = (0..n).map(|i| matrix[(i, i)].sqrt()).collect();
        if (0..n).all(|j| (0..j).all(|i| matrix[(i, j)] == 0.0)) {
            return Self::per_node(sigma);
        }
        let slack = 8.0 * n as f64 * f64::EPSILON;
        let correlations = Matrix::from_fn(n, n, |i, j| match matrix[(j, i)] {
            _ if i == j => 1.0 + slack,
            0.0 => 0.0,
            entry => entry / sigma[i] / sigma[j],
        })?;
        let negative =
            || indefinite("some combination of the samples would have a negative variance");
        let root = correlations.cholesky()?.ok_or_else(negative)?;
        let correlation = Correlation::Dense(Arc::new(Covariance { matrix, root }));
        Ok(Self { deviations: PerNode::Each(sigma.into()), correlation })
    }

    /// The standard deviations.
    pub fn deviations(&self) -> &PerNode {
        &self.deviations
    }

    /// Whether the noise at one node tells anything of that at another.
    pub fn is_correlated(&self) -> bool {
        !matches!(self.correlation, Correlation::None)
    }

    /// Whether the noise has a full covariance matrix.
    pub fn is_full(&self) -> bool {
        matches!(self.correlation, Correlation::Dense(_))
    }

    /// Whether the noise is independent, and the same at every node.
    pub fn is_white(&self) -> bool {
        let sigma = self.deviations.stored();
        !self.is_correlated() && sigma.iter().all(|&other| other == sigma[0])
    }

    /// Whether every deviation is 0.
    pub fn is_zero(&self) -> bool {
        self.deviations.stored().iter().all(|&sigma| sigma == 0.0)
    }

    /// Fails unless the noise is for this many nodes.
    pub fn check_size(&self, nodes: usize) -> Result<()> {
        match (&self.correlation, &self.deviations) {
            (Correlation::Dense(_), PerNode::Each(sigma)) if sigma.len() != nodes => {
                let (size, count) = (sigma.len(), number::counted(nodes, "node"));
                Err(Error::Invalid(format!(
                    "the covariance has the wrong size: it is {size} by {size}, but with {count} \
                     it must be {nodes} by {nodes}"
                )))
            }
            (_, PerNode::Each(sigma)) => check_count(sigma.len(), nodes, "deviation"),
            _ => Ok(()),
        }
    }

    /// Turns independent standard normal numbers, one for each node, into a draw of this noise.
    pub fn colour(&self, draws: &mut [f64]) -> Result<()> {
        self.check_size(draws.len())?;
        match &self.correlation {
            Correlation::None => {}
            Correlation::Markov(rho) => {
                let innovation: f64 = innovation(*rho);
                (1..draws.len())
                    .for_each(|i| draws[i] = rho * draws[i - 1] + innovation * draws[i]);
            }
            Correlation::Dense(covariance) => {
                (0..draws.len())
                    .rev()
                    .for_each(|i| draws[i] = dot(&draws[..=i], &covariance.root[i]));
            }
        }
        draws.iter_mut().enumerate().for_each(|(i, draw)| *draw *= self.deviations.at(i));
        Ok(())
    }

    /// Fails unless the covariance has an inverse that its entries determine.
    pub(super) fn check_invertible(&self) -> Result<()> {
        let needs = "gls weights are the inverse of the noise's covariance, but";
        if let Some(index) = self.deviations.stored().iter().position(|&sigma| sigma == 0.0) {
            return Err(Error::Invalid(format!(
                "{needs} sigma is 0 at node {index}; make every deviation positive"
            )));
        }
        let Correlation::Dense(covariance) = &self.correlation else { return Ok(()) };
        let (n, sigma) = (covariance.root.rows, self.deviations.stored());
        let lowered = Matrix::from_fn(n, n, |i, j| match i == j {
            true => 1.0 - 8.0 * n as f64 * f64::EPSILON,
            false => covariance.matrix[(j, i)] / sigma[i] / sigma[j],
        })?;
        lowered.cholesky()?.map(drop).ok_or_else(|| {
            Error::Invalid(format!(
                "{needs} it is singular to within rounding; add some independent noise to its \
                 diagonal to make it positive definite"
            ))
        })
    }
}

fn indefinite(reason: &str) -> Error {
    Error::Invalid(format!("the covariance is not positive semi-definite: {reason}"))
}

/// The matrix, with mirrored entries that differ only by rounding made equal.
fn symmetrised(mut matrix: DMatrix<f64>) -> Result<DMatrix<f64>> {
    let (n, columns) = matrix.shape();
    if n != columns {
        return Err(Error::Invalid(format!(
            "a covariance must be square, but its size is {n} by {columns}"
        )));
    }
    check_finite(matrix.as_slice(), "covariance")?;
    let sigma = matrix.diagonal().map(|variance| variance.abs().sqrt());
    for (i, j) in (0..n).flat_map(|j| (0..j).map(move |i| (i, j))) {
        if i == 0 {
            crate::numerics::monitor::checkpoint()?;
        }
        let (above, below) = (matrix[(i, j)], matrix[(j, i)]);
        if (above - below).abs() > 1e-12 * sigma[i] * sigma[j] {
            let [above, below] = [above, below].map(number::exact);
            return Err(Error::Invalid(format!(
                "the covariance is not symmetric: entry [{i}, {j}] is {above}, but entry \
                 [{j}, {i}] is {below}"
            )));
        }
        matrix[(i, j)] = above.midpoint(below);
        matrix[(j, i)] = matrix[(i, j)];
    }
    Ok(matrix)
}

/// √(1 − ρ²): the deviation of what is new at each step of an AR(1) process of variance 1.
pub(super) fn innovation<T: Real>(rho: f64) -> T {
    ((T::ONE - rho.into()) * (T::ONE + rho.into())).sqrt()
}
