//! The Lebesgue function Λ(t) = Σ |ℓ_i(t)|, where ℓ_i is the fit to data that are 1 at node i and 0
//! elsewhere, and its maximum, the Lebesgue constant.
//!
//! At its maximum Λ touches a polynomial of degree d that it bounds. So with t = cos θ, Bernstein's
//! inequality gives Λ(θ) ≥ Λ_max·cos(d(θ − θ_max)), and a search that keeps every cell passing this
//! test cannot miss the peak. A value costs O(nd), and O(n) for interpolation, by the first
//! barycentric formula: Higham, IMA J. Numer. Anal. 24 (2004).

use std::cmp::Ordering;
use std::f64::consts::PI;

use super::solver::{Question, Solver};
use super::{Experiment, check_finite};
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::{LANES, finish};
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Answer, afford, resolved};
use crate::numerics::real::{Real, Wide, largest, vectorised};
use crate::numerics::{Error, Interval, Result};

/// The search ends when d(θ − θ_max) is below this, which leaves a relative error of half its square.
const RESOLUTION: f64 = 1e-7;

impl Experiment {
    /// The Lebesgue constant `on` an interval: the most by which the fit can magnify errors in the data.
    pub fn lebesgue(&self, on: Interval) -> Result<f64> {
        let on = on.finite("the Lebesgue constant")?;
        if self.nodes.len() != self.degree() + 1 {
            return Ok(self.ask("the Lebesgue constant", Constant(on))?.0[0]);
        }
        let interpolation = Interpolation::new(self)?;
        highest(on, self.degree(), |offsets| interpolation.values(on.lower(), offsets))
    }

    /// The Lebesgue function at each point.
    pub fn lebesgue_at(&self, points: &[f64]) -> Result<Vec<f64>> {
        check_finite(points, "point")?;
        if self.nodes.len() != self.degree() + 1 {
            return Ok(self.ask("the Lebesgue function", Values(points))?.0);
        }
        Interpolation::new(self)?.values(0.0, points)
    }
}

/// The maximum of Λ, which `values` gives at offsets from the interval's lower end.
fn highest<T: Real>(
    on: Interval,
    degree: usize,
    values: impl Fn(&[f64]) -> Result<Vec<T>>,
) -> Result<T> {
    let cells = 2 * degree + 2;
    let mut reach = PI / (2 * cells) as f64;
    let mut angles: Vec<f64> = (0..=cells).map(|cell| 2.0 * reach * cell as f64).collect();
    let mut candidates: Vec<(f64, T)> = Vec::new();
    loop {
        let offsets: Vec<f64> =
            angles.iter().map(|angle| on.radius() * (1.0 - angle.cos())).collect();
        candidates.extend(angles.into_iter().zip(values(&offsets)?));
        resolved(candidates.iter().all(|&(_, value)| value > T::ZERO))?;
        candidates.sort_by(|a, b| b.1.partial_cmp(&a.1).unwrap_or(Ordering::Equal));
        let (best, slack) = (candidates[0].1, degree as f64 * reach);
        if slack < RESOLUTION {
            return Ok(best);
        }
        candidates.retain(|&(_, value)| value >= best * slack.cos().into());
        // More cells than this pass only where Λ is flat.
        candidates.truncate(4 * cells + 64);
        reach /= 3.0;
        let thirds =
            candidates.iter().flat_map(|(angle, _)| [angle - 2.0 * reach, angle + 2.0 * reach]);
        angles = thirds.filter(|angle| (0.0..PI).contains(angle)).collect();
    }
}

impl<T: Real> Solver<'_, T> {
    /// Λ at the points where `phi`, which is this solver's in some variable, is evaluated.
    fn lebesgue(&self, phi: &Sequence<T>, points: &[f64]) -> Result<Vec<T>> {
        afford::<T>(points.len() as f64 * self.experiment.size() as f64)?;
        let mut values = Vec::with_capacity(points.len());
        for points in points.chunks(1024) {
            let kernels = self.solve(phi.values(points)?.transpose()?)?;
            values.extend(self.blocks(points.len())?.sum(|block| {
                let cardinals = self.weighted(block)?.transpose()?.times_transposed(&kernels)?;
                let mut sums = vec![T::ZERO; points.len()];
                for row in cardinals.entries.chunks(points.len()) {
                    sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value.abs());
                }
                Ok(sums)
            })?);
        }
        Ok(values)
    }
}

struct Constant(Interval);

impl Question for Constant {
    type Extra = ();

    fn passes(degree: usize) -> usize {
        1 + 4 * degree
    }

    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, ())> {
        let phi = solver.phi.measured_from(self.0.lower());
        let constant = highest(self.0, phi.degree(), |offsets| solver.lebesgue(&phi, offsets))?;
        Ok((Answer::each(vec![constant]), ()))
    }
}

struct Values<'a>(&'a [f64]);

impl Question for Values<'_> {
    type Extra = ();
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, ())> {
        Ok((Answer::each(solver.lebesgue(&solver.phi, self.0)?), ()))
    }
}

/// Λ(t) = Π|t − x_j| · Σ λ_i/|t − x_i|, with 1/λ_i = Π_{j≠i} |x_i − x_j|. Nothing cancels, so `f64`
/// has the digits, but products need more than its range.
struct Interpolation<'a> {
    nodes: &'a [f64],
    weights: Vec<Wide<2>>,
    /// The weights over the `largest`, unless one of these underflows.
    shares: Option<Vec<f64>>,
    largest: Wide<2>,
}

impl<'a> Interpolation<'a> {
    fn new(experiment: &'a Experiment) -> Result<Self> {
        experiment.check_solvable()?;
        let nodes = &experiment.nodes[..];
        let weights = Blocks::new::<f64>(nodes.len(), 32, 20 * nodes.len())?.concat(|block| {
            let weight = |i: usize| {
                let mut distances: Vec<f64> = nodes.iter().map(|x| (nodes[i] - x).abs()).collect();
                distances[i] = 1.0;
                product(&distances).recip()
            };
            Ok(block.map(weight).collect())
        })?;
        let largest = largest(&weights);
        let share = |&weight: &Wide<2>| Some((weight / largest).to_f64()).filter(|&s| s > 1e-200);
        Ok(Self { nodes, shares: weights.iter().map(share).collect(), weights, largest })
    }

    fn values(&self, origin: f64, offsets: &[f64]) -> Result<Vec<f64>> {
        let values =
            Blocks::new::<f64>(offsets.len(), 32, 20 * self.nodes.len())?.concat(|block| {
                let mut distances = vec![0.0; self.nodes.len()];
                let value = |offset: &f64| {
                    for (distance, x) in distances.iter_mut().zip(self.nodes) {
                        *distance = ((origin - x) + offset).abs();
                    }
                    let product = product(&distances);
                    if product == Wide::ZERO {
                        1.0
                    } else {
                        (product * self.sum(&distances)).to_f64()
                    }
                };
                Ok(offsets[block].iter().map(value).collect())
            })?;
        match values.iter().all(|value: &f64| value.is_finite()) {
            true => Ok(values),
            false => Err(Error::Overflow("the Lebesgue function".into())),
        }
    }

    /// Σ λ_i / `distances[i]`.
    fn sum(&self, distances: &[f64]) -> Wide<2> {
        let quick = self.shares.as_ref().map(|shares| {
            let mut sums = [0.0; LANES];
            vectorised(
                #[inline(always)]
                || {
                    for (shares, distances) in shares.chunks(LANES).zip(distances.chunks(LANES)) {
                        let terms = shares.iter().zip(distances);
                        sums.iter_mut().zip(terms).for_each(|(sum, (share, d))| *sum += share / d);
                    }
                },
            );
            finish(sums, &[], &[])
        });
        match quick.filter(|sum| (1e-250..1e250).contains(sum)) {
            Some(sum) => self.largest * sum.into(),
            None => (self.weights.iter().zip(distances))
                .fold(Wide::ZERO, |sum, (&w, &d)| sum + w / d.into()),
        }
    }
}

/// The product of numbers that are not negative. Runs of moderate ones are multiplied in `f64`.
fn product(factors: &[f64]) -> Wide<2> {
    let run =
        |factors: &[f64]| match factors.iter().fold(true, |all, f| all & (1e-18..1e18).contains(f))
        {
            true => factors.iter().product::<f64>().into(),
            false => factors.iter().fold(Wide::ONE, |product, &factor| product * factor.into()),
        };
    factors.chunks(16).fold(Wide::ONE, |product, factors| product * run(factors))
}
