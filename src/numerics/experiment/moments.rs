//! The Jacobi matrix of a discrete measure on [−1, 1], from its Chebyshev moments.
//!
//! The moments Σ w_i T_l(t_i), l ≤ 2d, cost two operations each per point and no division, and the
//! modified Chebyshev algorithm turns them into the recurrence in O(d²). Errors grow with the
//! condition number of the Gram matrix of the T_l, so the caller must check that it is small.
//!
//! Wheeler, Rocky Mountain J. Math. 4 (1974); Gautschi, *Orthogonal Polynomials* (2004), §2.1.7.

use std::ops::Range;

use super::PerNode;
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::{LANES, finish};
use crate::numerics::givens::JacobiMatrix;
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::Real;
use crate::numerics::{Map, Result};

/// The leading `degree` + 1 rows, but for the last α, or `None` if the algorithm breaks down.
pub(super) fn jacobi_matrix<T: Real>(
    points: &[f64],
    weights: &PerNode<T>,
    map: Map,
    degree: usize,
) -> Result<Option<JacobiMatrix<T>>> {
    let count = 2 * degree + 1;
    let length = ((1 << 20) / count).clamp(256, 1 << 14).next_multiple_of(64);
    let moments = Blocks::new::<T>(points.len(), length, 2 * count + 16)?.sum(|block| {
        // Enough points at once to hide the latency of the recurrence, and few enough for the registers.
        Ok(match T::COST > 1.0 {
            true => moments::<T, 2>(points, weights, block, map, count),
            false => moments::<T, 8>(points, weights, block, map, count),
        })
    })?;
    from_moments(moments)
}

fn moments<T: Real, const VECTORS: usize>(
    points: &[f64],
    weights: &PerNode<T>,
    block: Range<usize>,
    map: Map,
    count: usize,
) -> Vec<T> {
    let mut sums = vec![[T::ZERO; LANES]; count.next_multiple_of(2)];
    let (centre, inverse) = (T::from(map.centre), T::from(2.0) / map.scale.into());
    T::vectorised(
        #[inline(always)]
        || {
            for first in block.clone().step_by(VECTORS * LANES) {
                let group = first..block.end.min(first + VECTORS * LANES);
                let [mut twice_t, mut even, mut odd] = [[[T::ZERO; LANES]; VECTORS]; 3];
                match weights {
                    PerNode::Same(w) => even.as_flattened_mut()[..group.len()].fill(*w),
                    PerNode::Each(w) => {
                        even.as_flattened_mut()[..group.len()].copy_from_slice(&w[group.clone()]);
                    }
                }
                let places = twice_t.as_flattened_mut().iter_mut().zip(odd.as_flattened_mut());
                for (((twice_t, odd), &x), &w) in
                    places.zip(&points[group]).zip(even.as_flattened())
                {
                    *twice_t = (T::from(x) - centre) * inverse;
                    *odd = w * *twice_t * 0.5.into();
                }
                add_moments(&mut sums, twice_t, even, odd);
            }
        },
    );
    sums[..count].iter().map(|&lanes| finish(lanes, &[], &[])).collect()
}

/// Runs the recurrence on w·T_l, from `even` = w and `odd` = w·t, and adds each to its sum.
#[inline(always)]
fn add_moments<T: Real, const VECTORS: usize>(
    sums: &mut [[T; LANES]],
    twice_t: [[T; LANES]; VECTORS],
    mut even: [[T; LANES]; VECTORS],
    mut odd: [[T; LANES]; VECTORS],
) {
    for pair in sums.as_chunks_mut::<2>().0 {
        let [mut even_sum, mut odd_sum] = *pair;
        for v in 0..VECTORS {
            for lane in 0..LANES {
                even_sum[lane] += even[v][lane];
                odd_sum[lane] += odd[v][lane];
                even[v][lane] = twice_t[v][lane].mul_add(odd[v][lane], -even[v][lane]);
                odd[v][lane] = twice_t[v][lane].mul_add(even[v][lane], -odd[v][lane]);
            }
        }
        *pair = [even_sum, odd_sum];
    }
}

/// Row k of the table is ⟨φ_k, T_l⟩ for k ≤ l ≤ 2d − k, scaled as for a mass of 1.
fn from_moments<T: Real>(mut current: Vec<T>) -> Result<Option<JacobiMatrix<T>>> {
    let (mass, degree) = (current[0], current.len() / 2);
    current.iter_mut().for_each(|moment| *moment = *moment / mass);
    let mut previous = vec![T::ZERO; current.len()];
    let (mut alpha, mut beta) = (Vec::with_capacity(degree), Vec::with_capacity(degree));
    for k in 0..degree {
        if k % 32 == 31 {
            checkpoint()?;
        }
        // t·T_0 is T_1, and t·T_l is half of T_{l−1} + T_{l+1}.
        let (half, below) = (T::from(0.5), beta.last().copied().unwrap_or(T::ZERO));
        let leading = if k == 0 { T::ONE } else { half } / current[k];
        let a = current[k + 1] * leading - below * previous[k] / current[k];
        let first =
            next_entry([current[k], current[k + 1], current[k + 2]], previous[k + 1], a, below);
        let b = (first * leading).sqrt();
        if b.partial_cmp(&T::ZERO).is_none_or(|order| order.is_le()) {
            return Ok(None);
        }
        let (n, inverse) = (2 * (degree - k) - 1, b.recip());
        T::vectorised(
            #[inline(always)]
            || {
                let (next, v) = (&mut previous[k + 1..][..n], &current[k..][..n + 2]);
                for l in 0..n {
                    next[l] = next_entry([v[l], v[l + 1], v[l + 2]], next[l], a, below) * inverse;
                }
            },
        );
        std::mem::swap(&mut previous, &mut current);
        alpha.push(a);
        beta.push(b);
    }
    Ok(Some(JacobiMatrix { mass, alpha, beta }))
}

/// ⟨(t − α)φ_k − βφ_{k−1}, T_l⟩, from the entries around l in row k and the `older` one in row k − 1.
#[inline(always)]
fn next_entry<T: Real>(around: [T; 3], older: T, alpha: T, beta: T) -> T {
    (around[0] + around[2]).mul_add(0.5.into(), (-alpha).mul_add(around[1], -beta * older))
}
