//! The weights of a fit, and how they act on values at a run of consecutive nodes.

use std::ops::Range;
use std::sync::Arc;

use super::discrete::Coordinates;
use super::noise::{Correlation, innovation};
use super::{Experiment, Noise, PerNode, check_count, check_each};
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::Matrix;
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Stir, resolved, unresolved};
use crate::numerics::real::Real;
use crate::numerics::{Basis, Error, Result, limits};

/// Points in a block of values: few enough for the cache, and no power of 2, whose rows would
/// compete for the same places in it.
pub(super) const BLOCK: usize = 496;

/// The W in min (y − Ac)ᵀ W (y − Ac).
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Weights {
    /// 1 for every node.
    #[default]
    Equal,
    /// One for each node. A node of weight 0 takes no part in the fit.
    PerNode(Arc<Vec<f64>>),
    /// The inverse of the noise's covariance, which gives the least variance of any weights.
    Gls,
    /// (d + 1) / Σ q_k(x)², for the q_k that are orthonormal for the law of X.
    Christoffel,
}

impl Experiment {
    pub(super) fn check_weights(&self) -> Result<()> {
        match &self.weights {
            Weights::Equal => Ok(()),
            Weights::PerNode(weights) => {
                check_count(weights.len(), self.nodes.len(), "weight")?;
                check_each(weights, 0.0, "weight")
            }
            Weights::Gls => self.checked_noise()?.check_invertible(),
            Weights::Christoffel => match Basis::orthonormal(&self.measure, self.degree()) {
                Err(Error::TooFewNodes { degree, distinct }) => Err(Error::Invalid(format!(
                    "christoffel weights of degree {degree} need a measure on more than {degree} \
                     points, but it has {distinct}"
                ))),
                other => other.map(drop),
            },
        }
    }

    /// The weight of each node, or `None` for the `gls` weights of correlated noise, which are a matrix.
    pub fn diagonal_weights(&self) -> Result<Option<PerNode>> {
        self.check_weights()?;
        let weighting = Weighting::<f64>::new(self, Stir::FIRST)?;
        Ok(weighting.is_diagonal().then_some(weighting.diagonal))
    }

    fn christoffel_weights<T: Real>(&self, stir: Stir) -> Result<PerNode<T>> {
        let (nodes, degree) = (&self.nodes, self.degree());
        let law = Coordinates::of_law(&self.measure, degree)?.sequence::<T>(degree, stir)?;
        let order = T::from((degree + 1) as f64);
        let weights = Blocks::new::<T>(nodes.len(), BLOCK, 8 * degree)?.concat(|block| {
            let q = law.values(&nodes[block])?;
            Ok(q.column_products(&q).into_iter().map(|sum| order / sum).collect())
        })?;
        Ok(PerNode::Each(weights.into()))
    }
}

/// W = BᵀB, in one precision.
pub(crate) struct Weighting<T> {
    /// W itself if it is diagonal, and else the inverses of the variances.
    pub diagonal: PerNode<T>,
    whitener: Whitener<T>,
}

enum Whitener<T> {
    Diagonal,
    /// B is bidiagonal: see [`differences`].
    Markov {
        inverses: PerNode<T>,
        rho: T,
        first: T,
        later: T,
    },
    /// B⁻¹, which is Cholesky's factor of Σ.
    Dense(Matrix<T>),
}

impl<T: Real> Weighting<T> {
    pub fn new(experiment: &Experiment, stir: Stir) -> Result<Self> {
        let is_unequal = |noise: &Noise| noise.deviations().stored().len() > 1;
        if !matches!(experiment.weights, Weights::Equal | Weights::Gls)
            || experiment.noise.as_ref().is_some_and(is_unequal)
        {
            // Weights, their roots and the variances, each in this precision.
            let count = 3 * experiment.nodes.len() * size_of::<T>().div_ceil(8);
            limits::check_room(count, "the weights of this problem")?;
        }
        let (diagonal, whitener) = match &experiment.weights {
            Weights::Equal => (PerNode::Same(T::ONE), Whitener::Diagonal),
            Weights::PerNode(w) => (PerNode::Each(w.clone()).map(T::from), Whitener::Diagonal),
            Weights::Christoffel => (experiment.christoffel_weights(stir)?, Whitener::Diagonal),
            Weights::Gls => {
                let noise = experiment.checked_noise()?;
                let precision = |sigma: f64| (T::from(sigma) * sigma.into()).recip();
                (noise.deviations().map(precision), Whitener::new(noise, stir)?)
            }
        };
        if matches!(experiment.weights, Weights::Gls | Weights::Christoffel) {
            // Only an overflow can have made one of these 0.
            resolved(diagonal.stored().iter().all(|&w| w > T::ZERO))?;
        }
        Ok(Self { diagonal, whitener })
    }

    pub fn is_diagonal(&self) -> bool {
        matches!(self.whitener, Whitener::Diagonal)
    }

    /// Whether W can act only on all nodes at once.
    pub fn is_dense(&self) -> bool {
        matches!(self.whitener, Whitener::Dense(_))
    }

    /// ln det W, for `count` nodes.
    pub fn log_determinant(&self, count: usize) -> f64 {
        let ln = |value: T| {
            let exponent = value.exponent();
            value.scaled(-exponent).to_f64().ln() + exponent as f64 * std::f64::consts::LN_2
        };
        let diagonal = || (0..count).map(|i| ln(self.diagonal.at(i))).sum::<f64>();
        match &self.whitener {
            Whitener::Diagonal => diagonal(),
            &Whitener::Markov { first, later, .. } => {
                diagonal() + 2.0 * (count - 1) as f64 * ln(later / first)
            }
            Whitener::Dense(lower) => -2.0 * (0..count).map(|i| ln(lower[i][i])).sum::<f64>(),
        }
    }

    /// B times the values of each polynomial, at a block of the nodes.
    pub fn whitened(
        &self,
        p: &Sequence<T>,
        nodes: &[f64],
        block: Range<usize>,
    ) -> Result<Matrix<T>> {
        self.apply(|run| p.values(&nodes[run]), nodes.len(), block, false)
    }

    /// W times the values of each polynomial, at a block of the nodes.
    pub fn weighted(
        &self,
        p: &Sequence<T>,
        nodes: &[f64],
        block: Range<usize>,
    ) -> Result<Matrix<T>> {
        self.apply(|run| p.values(&nodes[run]), nodes.len(), block, true)
    }

    /// B, or W if `twice`, times any `rows` of values at a block of `count` nodes.
    pub fn apply(
        &self,
        rows: impl FnOnce(Range<usize>) -> Result<Matrix<T>>,
        count: usize,
        block: Range<usize>,
        twice: bool,
    ) -> Result<Matrix<T>> {
        let halo = usize::from(matches!(self.whitener, Whitener::Markov { .. }));
        let wider = block.start.saturating_sub(halo)..count.min(block.end + halo);
        let kept = block.start - wider.start..block.end - wider.start;
        let mut values = rows(wider.clone())?;
        let factors = |factor: &dyn Fn(usize) -> T| wider.clone().map(factor).collect::<Vec<T>>();
        match &self.whitener {
            Whitener::Diagonal if self.diagonal == PerNode::Same(T::ONE) => {}
            Whitener::Diagonal if twice => values.scale_columns(&factors(&|i| self.diagonal.at(i))),
            Whitener::Diagonal => values.scale_columns(&factors(&|i| self.diagonal.at(i).sqrt())),
            &Whitener::Markov { ref inverses, rho, first, later } => {
                let inverses = factors(&|i| inverses.at(i));
                if !twice {
                    return Ok(differences(values, &inverses, rho, [first, later], kept));
                }
                values = differences(values, &inverses, rho, [first, later], 0..wider.len());
                difference_transposed(&mut values, rho, [first, later]);
                values.scale_columns(&inverses);
            }
            Whitener::Dense(lower) => {
                lower.solve_lower(&mut values)?;
                if twice {
                    lower.solve_upper(&mut values)?;
                }
            }
        }
        Ok(values.keep_columns(kept))
    }
}

impl<T: Real> Whitener<T> {
    fn new(noise: &Noise, stir: Stir) -> Result<Self> {
        Ok(match &noise.correlation {
            Correlation::None => Self::Diagonal,
            &Correlation::Markov(rho) => {
                let inverses = noise.deviations().map(|sigma| T::from(stir.stretch) / sigma.into());
                let first = T::from(stir.stretch).recip();
                Self::Markov { inverses, rho: rho.into(), first, later: first / innovation(rho) }
            }
            Correlation::Dense(covariance) => {
                let lower = Matrix::from_columns(&covariance.matrix, stir.stretch)?.cholesky()?;
                let mut lower = lower.ok_or_else(unresolved)?;
                lower.scale(T::from(stir.stretch).sqrt().recip());
                Self::Dense(lower)
            }
        })
    }
}

/// The `kept` entries of Bv for each row v, where u = `inverses`·v, and Bv is `first`·u_0 and then
/// `later`·(u_i − ρ u_{i−1}).
fn differences<T: Real>(
    mut values: Matrix<T>,
    inverses: &[T],
    rho: T,
    [first, later]: [T; 2],
    kept: Range<usize>,
) -> Matrix<T> {
    // u_{i−1} is in place i, after a 0.
    let (mut u, width) = (vec![T::ZERO; values.columns + 1], kept.len());
    T::vectorised(
        #[inline(always)]
        || {
            for k in 0..values.rows {
                for ((u, &v), &inverse) in u[1..].iter_mut().zip(&values[k]).zip(inverses) {
                    *u = v * inverse;
                }
                let row = &mut values.entries[k * width..][..width];
                for ((entry, &before), &u) in
                    row.iter_mut().zip(&u[kept.start..]).zip(&u[kept.start + 1..])
                {
                    *entry = (-rho).mul_add(before, u) * later;
                }
                if kept.start == 0 {
                    row[0] = first * u[1];
                }
            }
        },
    );
    values.entries.truncate(values.rows * width);
    Matrix { columns: width, ..values }
}

/// The transpose of the map from u to Bv in [`differences`].
fn difference_transposed<T: Real>(values: &mut Matrix<T>, rho: T, [first, later]: [T; 2]) {
    for u in values.rows_mut() {
        u[0] *= first;
        for i in 1..u.len() {
            u[i] *= later;
            u[i - 1] -= rho * u[i];
        }
    }
}
