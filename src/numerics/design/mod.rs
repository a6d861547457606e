//! Choosing where to sample, and how often.
//!
//! With f(x) = q(x)/σ(x) for the q_k that are orthonormal for X, the `gls` fit has the variance
//! tr M⁻¹, where M = Σ f(x_i) f(x_i)ᵀ. Statistics calls that the I-criterion. With fractions of a
//! sample allowed it is convex, and its minimum bounds every real design ([`relaxed`]). That
//! minimum is rounded to whole samples and improved by local search ([`search`]).
//! Reference: Fedorov, *Theory of Optimal Experiments* (1972); Pukelsheim, *Optimal Design of
//! Experiments* (1993).

mod information;
mod lagrange;
mod leja;
mod newton;
mod region;
mod relaxed;
mod sample_size;
mod search;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use leja::leja;
pub use sample_size::samples_needed;

use self::information::Criterion;
use super::experiment::check_finite;
use super::{Error, Experiment, Function, Interval, Measure, Noise, Result, Weights, limits};

/// Each step of the search takes time in proportion to the cube of the degree.
const MAX_DEGREE: usize = 300;

/// Where samples may be taken.
#[derive(Clone, Debug)]
pub enum Sites {
    /// Anywhere in a finite interval.
    Interval(Interval),
    /// At these points, each any number of times.
    Grid(Arc<Vec<f64>>),
}

/// The question of where to sample for the least average variance.
///
/// ```
/// use orthofit::numerics::DesignProblem;
///
/// let design = DesignProblem::new(2)?.optimal(12)?;
/// assert_eq!((design.points, design.counts), (vec![-1.0, 0.0, 1.0], vec![3, 6, 3]));
/// assert!(design.efficiency > 0.999_999);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone)]
pub struct DesignProblem {
    /// The degree of the fit.
    pub degree: usize,
    /// The law of the point X at which the fit is used.
    pub measure: Measure,
    /// Where samples may be taken.
    pub sites: Sites,
    /// The deviation of the independent noise, by which the fit is weighted. Without it, 1.
    pub sigma: Option<Arc<dyn Function>>,
    /// Samples that are taken in any case.
    pub given: Arc<Vec<f64>>,
}

/// New samples, as distinct points with their numbers of repeats.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// The points, ascending.
    pub points: Vec<f64>,
    /// How many samples to take at each.
    pub counts: Vec<usize>,
    /// A lower bound on the least variance that so many samples can give, divided by this design's.
    pub efficiency: f64,
}

impl Design {
    /// Every sample, ascending.
    pub fn nodes(&self) -> Result<Vec<f64>> {
        let mut nodes = limits::reserve(self.counts.iter().sum(), "this set of nodes")?;
        for (&point, &count) in self.points.iter().zip(&self.counts) {
            nodes.resize(nodes.len() + count, point);
        }
        Ok(nodes)
    }
}

impl DesignProblem {
    /// The problem on [−1, 1], for uniform X and equal noise.
    pub fn new(degree: usize) -> Result<Self> {
        Ok(Self {
            degree,
            measure: Measure::uniform(Interval::STANDARD)?,
            sites: Sites::Interval(Interval::STANDARD),
            sigma: None,
            given: Arc::default(),
        })
    }

    /// The best `count` samples that the search finds to add. It always finds the same ones.
    pub fn optimal(&self, count: usize) -> Result<Design> {
        self.check(count)?;
        let criterion = Criterion::new(self)?;
        let (fractional, bound) = relaxed::optimum(&criterion, count)?;
        let best = search::optimum(&criterion, &fractional, bound, count)?;
        Ok(Design {
            points: best.atoms.iter().map(|atom| atom.x).collect(),
            counts: best.atoms.iter().map(|atom| atom.weight as usize).collect(),
            efficiency: (bound / best.variance).min(1.0),
        })
    }

    /// The experiment that takes the given samples and these `nodes`.
    pub fn experiment(&self, nodes: &[f64]) -> Result<Experiment> {
        let nodes = [&self.given, nodes].concat();
        let noise = match &self.sigma {
            Some(sigma) => Noise::per_node(sigma.sample(&nodes)?)?,
            None => Noise::equal(1.0)?,
        };
        let experiment = Experiment::new(nodes, self.degree)?.with_measure(self.measure.clone());
        Ok(experiment.with_noise(noise).with_weights(Weights::Gls))
    }

    fn check(&self, count: usize) -> Result<()> {
        let degree = self.degree;
        limits::check_size(count as f64, "this set of nodes")?;
        if degree > MAX_DEGREE {
            return Err(Error::Limit(format!(
                "degree {degree} is too high to search for a design: the limit is {MAX_DEGREE}"
            )));
        }
        check_finite(&self.given, "given point")?;
        if count == 0 {
            return Err(Error::Invalid("there must be at least 1 node".into()));
        }
        if let Sites::Grid(grid) = &self.sites {
            check_finite(grid, "point to choose from")?;
            if grid.is_empty() {
                return Err(Error::Invalid("there are no points to choose from".into()));
            }
            let available = distinct(self.given.iter().chain(grid.iter()), degree + 1);
            if available <= degree {
                return Err(Error::Invalid(format!(
                    "degree {degree} needs {} distinct nodes, but the points to choose from \
                     give only {available}",
                    degree + 1
                )));
            }
        }
        match distinct(self.given.iter(), degree + 1) + count {
            distinct if distinct <= degree => Err(Error::TooFewNodes { degree, distinct }),
            _ => Ok(()),
        }
    }
}

/// How many of the points differ, counting no further than `enough`.
fn distinct<'a>(mut points: impl Iterator<Item = &'a f64>, enough: usize) -> usize {
    let mut seen = BTreeSet::new();
    // Adding 0 makes −0 the same as 0.
    points.any(|point| seen.insert((point + 0.0).to_bits()) && seen.len() == enough);
    seen.len()
}

/// The points in order, each once.
fn ordered(mut points: Vec<f64>) -> Vec<f64> {
    points.sort_by(f64::total_cmp);
    points.dedup();
    points
}
