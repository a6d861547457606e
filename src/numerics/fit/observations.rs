//! Measured pairs, and what is known of their noise.

use std::sync::Arc;

use nalgebra::DMatrix;

use crate::number::{counted, exact};
use crate::numerics::real::vectorised;
use crate::numerics::{Error, Experiment, Noise, PerNode, Result, Weights, extent};

/// What is known of the noise in y.
#[derive(Clone, Debug, Default)]
pub enum Scatter {
    /// It is the same for every pair, and its size is estimated from the residuals.
    #[default]
    Unknown,
    /// Its variances are inversely proportional to these weights, with a factor that is estimated.
    Weights(Arc<Vec<f64>>),
    /// It is independent, with these standard deviations.
    Sigma(PerNode),
    /// It has this covariance.
    Covariance(DMatrix<f64>),
    /// It is this noise. No pair may then be missing.
    Noise(Noise),
}

/// Where pairs come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// They are data, whose range is the interval of their fit.
    Measured,
    /// They sample a target.
    Sampled,
    /// They sample a target with known noise, but have other weights than that calls for. The
    /// standard errors of a regression do not hold for them.
    Misweighted,
}

/// Pairs (x, y) that are ready to be fitted. Clones share their vectors.
#[derive(Clone)]
pub struct Observations {
    x: Arc<Vec<f64>>,
    y: Arc<Vec<f64>>,
    missing: Arc<Vec<usize>>,
    /// The x of positive weight, with their weights and noise.
    pub(super) experiment: Experiment,
    /// The y that belong to those.
    pub(super) values: Arc<Vec<f64>>,
    /// The powers of 2 by which x and y are divided, to bring them near 1 without rounding.
    pub(super) x_exponent: i32,
    pub(super) y_exponent: i32,
    pub(super) origin: Origin,
}

impl Observations {
    /// Pairs with equal noise of unknown size. Those that hold a NaN are left out.
    pub fn new(x: impl Into<Arc<Vec<f64>>>, y: impl Into<Arc<Vec<f64>>>) -> Result<Self> {
        Self::with_scatter(x, y, Scatter::Unknown)
    }

    /// Pairs with this noise. Those whose x, y, weight or deviation is NaN are left out.
    pub fn with_scatter(
        x: impl Into<Arc<Vec<f64>>>,
        y: impl Into<Arc<Vec<f64>>>,
        scatter: Scatter,
    ) -> Result<Self> {
        let (x, y) = (x.into(), y.into());
        let mut columns = vec![("x", &x), ("y", &y)];
        columns.extend(scatter.column());
        let sizes: Vec<f64> = columns.iter().map(|(_, values)| largest(values)).collect();
        for (&(name, values), size) in columns.iter().zip(&sizes) {
            check_column(name, values, x.len(), size.is_finite())?;
        }
        scatter.check(x.len())?;
        let is_missing = |&row: &usize| columns.iter().any(|(_, values)| values[row].is_nan());
        let is_whole = sizes.iter().all(|size| size.is_finite());
        let missing: Vec<usize> =
            if is_whole { vec![] } else { (0..x.len()).filter(is_missing).collect() };
        let unused: Vec<usize> = match &scatter {
            Scatter::Weights(w) => {
                (0..x.len()).filter(|row| w[*row] == 0.0 || is_missing(row)).collect()
            }
            _ => missing.clone(),
        };
        if unused.len() == x.len() {
            let reason = if x.is_empty() {
                "x and y are empty"
            } else {
                "every row is missing a value, or has weight 0"
            };
            return Err(Error::Invalid(format!("there is nothing to fit: {reason}")));
        }
        let (nodes, values) = (without(&x, &unused), without(&y, &unused));
        let exponent = |values: &[f64], size: f64| {
            libm::frexp(if unused.is_empty() { size } else { largest(values) }).1.clamp(-1000, 1000)
        };
        let (x_exponent, y_exponent) = (exponent(&nodes, sizes[0]), exponent(&values, sizes[1]));
        let (x, y) = match unused.len() == missing.len() {
            true => (nodes.clone(), values.clone()),
            false => (without(&x, &missing), without(&y, &missing)),
        };
        let experiment = scatter.experiment(nodes, &unused)?;
        Ok(Self {
            x,
            y,
            missing: missing.into(),
            experiment,
            values,
            x_exponent,
            y_exponent,
            origin: Origin::Measured,
        })
    }

    /// The same pairs, which unless this is called count as measured.
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// The x of the pairs that are not missing.
    pub fn x(&self) -> &Arc<Vec<f64>> {
        &self.x
    }

    /// The y of the pairs that are not missing.
    pub fn y(&self) -> &Arc<Vec<f64>> {
        &self.y
    }

    /// The indices of the pairs that were left out for a missing value.
    pub fn missing(&self) -> &[usize] {
        &self.missing
    }

    /// How many pairs have a positive weight.
    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// The least and the greatest x of positive weight.
    pub fn range(&self) -> [f64; 2] {
        extent(self.weighted_x().iter().copied())
    }

    /// The noise, if it is known and not estimated.
    pub fn noise(&self) -> Option<&Noise> {
        self.experiment.noise.as_ref()
    }

    /// Whether the pairs have relative weights.
    pub fn is_weighted(&self) -> bool {
        matches!(self.experiment.weights, Weights::PerNode(_))
    }

    pub(super) fn weighted_x(&self) -> &[f64] {
        &self.experiment.nodes
    }

    pub(super) fn is_correlated(&self) -> bool {
        self.noise().is_some_and(Noise::is_correlated)
    }

    /// Whether the pairs are the same, and weigh the same.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.weighted_x() == other.weighted_x()
            && self.values == other.values
            && self.experiment.weights == other.experiment.weights
            && self.noise() == other.noise()
    }
}

impl Scatter {
    fn column(&self) -> Option<(&'static str, &Arc<Vec<f64>>)> {
        match self {
            Self::Weights(weights) => Some(("weights", weights)),
            Self::Sigma(PerNode::Each(sigma)) => Some(("sigma", sigma)),
            _ => None,
        }
    }

    fn check(&self, count: usize) -> Result<()> {
        let first = |values: &[f64], is_bad: fn(f64) -> bool| {
            let index = values.iter().position(|&value| is_bad(value))?;
            Some(format!("the one at index {index} is {}", exact(values[index])))
        };
        let fault = match self {
            Self::Weights(w) => {
                first(w, |w| w < 0.0).map(|bad| format!("weights must not be negative, but {bad}"))
            }
            Self::Sigma(PerNode::Each(sigma)) => first(sigma, |sigma| sigma <= 0.0)
                .map(|bad| format!("sigma must be positive, but {bad}")),
            Self::Sigma(PerNode::Same(sigma)) if !(*sigma > 0.0 && sigma.is_finite()) => {
                Some(format!("sigma must be positive and finite, but it is {}", exact(*sigma)))
            }
            Self::Covariance(matrix) if matrix.shape() != (count, count) => Some(format!(
                "the covariance has the wrong size: it is {} by {}, but x has {}",
                matrix.nrows(),
                matrix.ncols(),
                counted(count, "value")
            )),
            _ => None,
        };
        fault.map_or(Ok(()), |fault| Err(Error::Invalid(fault)))
    }

    /// The weights and the noise at the `nodes` that are left without the `unused` rows.
    fn experiment(self, nodes: Arc<Vec<f64>>, unused: &[usize]) -> Result<Experiment> {
        let plain = Experiment::new(nodes, 0)?;
        let noise = match self {
            Self::Unknown => return Ok(plain),
            Self::Weights(w) => {
                return Ok(plain.with_weights(Weights::PerNode(without(&w, unused))));
            }
            Self::Sigma(PerNode::Same(sigma)) => Noise::equal(sigma)?,
            Self::Sigma(PerNode::Each(sigma)) => Noise::per_node(without(&sigma, unused))?,
            Self::Covariance(matrix) => {
                Noise::covariance(matrix.remove_rows_at(unused).remove_columns_at(unused))?
            }
            Self::Noise(noise) => noise,
        };
        let experiment = plain.with_noise(noise).with_weights(Weights::Gls);
        experiment.check().map(|()| experiment)
    }
}

fn check_column(name: &str, values: &[f64], count: usize, is_finite: bool) -> Result<()> {
    if values.len() != count {
        let (x, other) = (counted(count, "value"), values.len());
        return Err(Error::Invalid(format!(
            "x and {name} must have the same length, but x has {x} and {name} has {other}"
        )));
    }
    match (!is_finite).then(|| values.iter().position(|value| value.is_infinite())).flatten() {
        Some(index) => Err(Error::Invalid(format!(
            "{name} must be finite, but {name}[{index}] is {}",
            exact(values[index])
        ))),
        None => Ok(()),
    }
}

/// The greatest magnitude, or NaN if there is one. A search among the bits vectorises.
fn largest(values: &[f64]) -> f64 {
    f64::from_bits(vectorised(
        #[inline(always)]
        || values.iter().fold(0, |most, value| value.abs().to_bits().max(most)),
    ))
}

/// The values but for those at the ascending `rows`.
fn without(values: &Arc<Vec<f64>>, rows: &[usize]) -> Arc<Vec<f64>> {
    if rows.is_empty() {
        return values.clone();
    }
    let mut rows = rows.iter().copied().peekable();
    let kept = values.iter().enumerate().filter(|(row, _)| rows.next_if_eq(row).is_none());
    Arc::new(kept.map(|(_, &value)| value).collect())
}
