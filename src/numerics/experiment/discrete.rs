//! The polynomials that are orthonormal on weighted points, by the cheapest method that holds.
//!
//! The measure of difficulty is the mean square of their coefficients in Chebyshev polynomials on
//! the points' range, which is the trace of the inverse Gram matrix over its order.
//!
//! 1. Where it is small, Chebyshev moments serve.
//! 2. Where it is below 1/ε, the ghost that a Givens update makes of a repeated point, of weight
//!    ε², does no harm, and many points need no sorting.
//! 3. Otherwise equal points are merged first, and the rest must be distinct at this precision.

use std::ops::Range;

use rayon::slice::ParallelSliceMut;

use super::{PerNode, moments};
use crate::numerics::blocks::Blocks;
use crate::numerics::givens::JacobiMatrix;
use crate::numerics::monitor::checkpoint;
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Stir, resolved};
use crate::numerics::real::{Real, lifted, vectorised};
use crate::numerics::{Basis, Map, Measure, Result, Rule, limits};

/// Fewer points than this are sorted in no time.
const MANY: usize = 1 << 13;

/// Multiplications that take as long as one Givens rotation.
const ROTATION: usize = 20;

/// The measure Σ w_i δ(x_i), in which some weight is positive.
pub(crate) struct Atoms<'a, T> {
    pub points: &'a [f64],
    pub weights: &'a PerNode<T>,
}

impl<T: Real> Atoms<'_, T> {
    /// φ_0, …, φ_`degree`, or as many as there are distinct points.
    pub fn orthonormal(&self, degree: usize, stir: Stir) -> Result<Sequence<T>> {
        let map = self.frame(stir.stretch)?;
        if self.points.len() > degree
            && let Some(matrix) = moments::jacobi_matrix(self.points, self.weights, map, degree)?
            && let (sequence, true) = conditioned(matrix, map, T::BITS / 4)?
        {
            return Ok(sequence);
        }
        let (centre, inverse) = (T::from(map.centre), T::from(map.scale).recip());
        let in_t = |(x, w): (f64, T)| ((T::from(x) - centre) * inverse, w);
        let (n, order) = (self.points.len(), degree + 1);
        let blocks = Blocks::new::<T>(n, 4 * MANY.max(64 * order), ROTATION * order.min(n))?;
        if n > MANY.max(4 * order) {
            let parts = blocks.concat(|block| {
                Ok(vec![JacobiMatrix::of(self.positive(block).map(in_t), order)?])
            })?;
            let whole = parts[1..]
                .iter()
                .try_fold(parts[0].clone(), |sum, part| checkpoint().map(|()| sum.merged(part)))?;
            let matrix = nudged(whole, stir);
            if let (sequence, true) = conditioned(matrix, map, T::BITS)? {
                return Ok(sequence);
            }
        }
        drop(blocks);
        let merged = self.merged()?;
        let matrix = nudged(
            JacobiMatrix::of(merged.iter().copied().map(in_t), merged.len().min(degree + 1))?,
            stir,
        );
        let least_gap = T::from(map.scale).scaled(4 - i64::from(T::BITS));
        if merged.windows(2).all(|pair| T::from(pair[1].0 - pair[0].0) > least_gap) {
            return Ok(Sequence::orthonormal(matrix, map));
        }
        let (sequence, harmless) = conditioned(matrix, map, T::BITS)?;
        resolved(harmless).map(|()| sequence)
    }

    /// The distinct points of positive weight, ascending, with their total weights.
    fn merged(&self) -> Result<Vec<(f64, T)>> {
        let mut atoms = limits::reserve(self.points.len(), "sorting the nodes")?;
        let sorted = ascending(self.points)?.into_iter().map(|(x, i)| (x, self.weights.at(i)));
        atoms.extend(sorted.filter(|&(_, w)| w != T::ZERO));
        atoms.dedup_by(|(x, w), (kept, total)| (x == kept).then(|| *total += *w).is_some());
        Ok(atoms)
    }

    fn positive(&self, block: Range<usize>) -> impl Iterator<Item = (f64, T)> {
        let atoms = block.map(|i| (self.points[i], self.weights.at(i)));
        atoms.filter(|&(_, w)| w != T::ZERO)
    }

    /// The map from [−1, 1] onto the range of the points of positive weight, stretched.
    fn frame(&self, stretch: f64) -> Result<Map> {
        let ends = Blocks::new::<f64>(self.points.len(), 1 << 16, 2)?.concat(|block| {
            Ok(match self.weights {
                PerNode::Same(_) => range(self.points[block].iter().copied()),
                PerNode::Each(w) => {
                    let atoms = self.points[block.clone()].iter().zip(&w[block]);
                    range(atoms.map(|(&x, &w)| if w != T::ZERO { x } else { f64::NAN }))
                }
            }
            .into_iter()
            .filter(|end| end.is_finite())
            .collect())
        })?;
        let [lower, upper] = range(ends.into_iter());
        let centre = lower.midpoint(upper);
        let radius = (upper - centre).max(centre - lower);
        let scale = if radius > 0.0 { (radius * stretch).min(f64::MAX) } else { stretch };
        Ok(Map::new(centre, scale))
    }
}

/// The points with their indices, sorted.
fn ascending(points: &[f64]) -> Result<Vec<(f64, usize)>> {
    let mut sorted = limits::reserve(points.len(), "sorting the nodes")?;
    sorted.extend(points.iter().copied().zip(0..));
    let order = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    match points.len() > MANY {
        true => sorted.par_sort_unstable_by(order),
        false => sorted.sort_unstable_by(order),
    }
    Ok(sorted)
}

/// The least and greatest of the values that are numbers.
#[inline(always)]
fn range(values: impl Iterator<Item = f64>) -> [f64; 2] {
    // Integers that are ordered as the values are, because a search among integers vectorises.
    let key = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
    let (mut lower, mut upper) = (i64::MAX, i64::MIN);
    vectorised(
        #[inline(always)]
        || {
            (lower, upper) = values.fold((lower, upper), |(lower, upper), x| {
                let rank = key(x.to_bits() as i64);
                let (low, high) = if x.is_nan() { (i64::MAX, i64::MIN) } else { (rank, rank) };
                (lower.min(low), upper.max(high))
            });
        },
    );
    [lower, upper].map(|rank| f64::from_bits(key(rank) as u64))
}

/// Where one weight is far above the rest, an α rounds to that very point in every run. Moving each
/// α by a rounding or so brings out what that loses.
fn nudged<T: Real>(mut matrix: JacobiMatrix<T>, stir: Stir) -> JacobiMatrix<T> {
    let step = stir.step::<T>();
    for (k, alpha) in matrix.alpha.iter_mut().enumerate() {
        *alpha += if k.count_ones() % 2 == 0 { step } else { -step };
    }
    matrix
}

/// The matrix's polynomials, and whether their difficulty is below 2^`bits`.
fn conditioned<T: Real>(
    matrix: JacobiMatrix<T>,
    map: Map,
    bits: u32,
) -> Result<(Sequence<T>, bool)> {
    let mut sequence = Sequence::orthonormal(matrix, map);
    let constant = std::mem::replace(&mut sequence.constant, T::ONE);
    let most = T::from((sequence.degree() + 1) as f64).scaled(bits.into());
    let holds = sequence.squares_in(&sequence.chebyshev(), most)? <= most;
    sequence.constant = constant;
    Ok((sequence, holds))
}

/// The basis in which coefficients are wanted.
pub(super) enum Coordinates<'a> {
    Basis(Basis),
    /// Those orthonormal for a discrete law, which are as sensitive to rounding as any on nodes.
    Atoms(&'a Rule),
}

impl<'a> Coordinates<'a> {
    /// The polynomials that are orthonormal for a measure's law.
    pub fn of_law(measure: &'a Measure, degree: usize) -> Result<Self> {
        Ok(match measure.atoms() {
            Some(atoms) => Self::Atoms(atoms),
            None => Self::Basis(Basis::orthonormal(measure, degree)?),
        })
    }

    pub fn sequence<T: Real>(&self, degree: usize, stir: Stir) -> Result<Sequence<T>> {
        match self {
            Self::Basis(basis) => Ok(Sequence::of_basis(basis)),
            Self::Atoms(Rule { x, w }) => {
                let weights = PerNode::Each(lifted::<T>(w).into());
                Atoms { points: x, weights: &weights }.orthonormal(degree, stir.other())
            }
        }
    }
}
