//! Carrying nodes from t to x with a single rounding, and filling long symmetric vectors.

use rayon::prelude::*;

use crate::numerics::monitor::Task;
use crate::numerics::real::{Double, Real, vectorised};
use crate::numerics::{Interval, Map, Result, limits};

/// The most nodes that share one exact sine and cosine.
const BLOCK: usize = 512;

/// Fewer nodes than this are not worth waking the threads for.
const PARALLEL_FROM: usize = 1 << 16;

/// A [`Map`] in double-double, so that a node is rounded once, in x.
#[derive(Clone, Copy)]
pub struct Placement {
    centre: Double,
    scale: Double,
}

impl Placement {
    /// From [−1, 1] onto a finite interval.
    pub fn onto(on: Interval) -> Self {
        Self {
            centre: Map::onto(on).origin(),
            scale: Double::sum(on.upper() / 2.0, -on.lower() / 2.0),
        }
    }

    /// The x of −1 and of 1.
    pub fn ends(self) -> [f64; 2] {
        [-self.scale, self.scale].map(|offset| (self.centre + offset).high)
    }

    /// The x of t.
    #[inline(always)]
    pub fn x(self, t: Double) -> f64 {
        self.shifted(self.scale * t)
    }

    /// The x of −t and of t.
    #[inline(always)]
    pub fn pair(self, t: Double) -> [f64; 2] {
        let offset = self.scale * t;
        [self.shifted(-offset), self.shifted(offset)]
    }

    #[inline(always)]
    fn shifted(self, offset: Double) -> f64 {
        let x = (self.centre + offset).high;
        // What is left when the two cancel is the error in t.
        if x.abs() <= 1e-29 * self.centre.high.abs() { 0.0 } else { x }
    }
}

impl From<Map> for Placement {
    fn from(map: Map) -> Self {
        Self { centre: map.origin(), scale: map.scale.into() }
    }
}

/// A vector of length `n`, filled outwards from its middle in blocks. `block(m, left, right)`
/// writes the entries that lie m, m + 2, … half steps to either side of the middle.
pub fn mirrored(
    n: usize,
    block: impl Fn(usize, &mut [f64], &mut [f64]) + Sync,
) -> Result<Vec<f64>> {
    let mut values = limits::zeros(n, "this set of nodes")?;
    let (lower, rest) = values.split_at_mut(n / 2);
    let (middle, upper) = rest.split_at_mut(n % 2);
    if !middle.is_empty() {
        block(0, &mut [0.0], middle);
    }
    let task = Task::start("placing nodes", n / 2);
    let job = |(index, (lower, upper)): (usize, (&mut [f64], &mut [f64]))| {
        let blocks = lower.rchunks_mut(BLOCK).zip(upper.chunks_mut(BLOCK));
        for (offset, (left, right)) in blocks.enumerate() {
            block(1 + n % 2 + 2 * (index * PARALLEL_FROM + offset * BLOCK), left, right);
            left.reverse();
        }
        task.advance(upper.len())
    };
    if n / 2 <= PARALLEL_FROM {
        job((0, (lower, upper)))?;
    } else {
        let jobs = lower.par_rchunks_mut(PARALLEL_FROM).zip(upper.par_chunks_mut(PARALLEL_FROM));
        jobs.enumerate().try_for_each(job)?;
    }
    Ok(values)
}

/// The `n` angles φ = πm/`divisor` for m = 1 − n, 3 − n, …, n − 1.
pub struct Fan {
    n: usize,
    half_step: Double,
    /// The sines and cosines of whole steps, by their high and low parts, for vector loads.
    steps: [Vec<f64>; 4],
}

impl Fan {
    pub fn new(n: usize, divisor: usize) -> Self {
        let half_step = Double::PI / Double::from(divisor as f64);
        let mut steps = [0.0, 0.0, 1.0, 0.0].map(|first| vec![first]);
        // Doubling the table by one exact rotation keeps its errors from piling up.
        while steps[0].len() < BLOCK.min(n / 2) {
            let known = steps[0].len();
            let turn = (half_step * (2 * known) as f64).sin_cos();
            for i in 0..known {
                let (sin, cos) = rotated(turn, steps.each_ref().map(|part| part[i]));
                let parts = [sin.high, sin.low, cos.high, cos.low];
                steps.iter_mut().zip(parts).for_each(|(steps, part)| steps.push(part));
            }
        }
        Self { n, half_step, steps }
    }

    /// sin φ and cos φ for one m.
    pub fn sin_cos(&self, m: usize) -> (Double, Double) {
        (self.half_step * m as f64).sin_cos()
    }

    /// The vector whose entries at −φ and φ are `entry(m, sin φ, cos φ)`, which must be inlined.
    #[inline(always)]
    pub fn map(
        &self,
        entry: impl Fn(usize, Double, Double) -> [f64; 2] + Sync,
    ) -> Result<Vec<f64>> {
        mirrored(self.n, |first, left, right| {
            vectorised(
                #[inline(always)]
                || {
                    let turn =
                        if first == 0 { (Double::ZERO, Double::ONE) } else { self.sin_cos(first) };
                    let [a, b, c, d] = &self.steps;
                    fill(
                        left,
                        right,
                        [a, b, c, d],
                        #[inline(always)]
                        |i, step| {
                            let (sin, cos) = rotated(turn, step);
                            entry(first + 2 * i, sin, cos)
                        },
                    );
                },
            );
        })
    }
}

/// The outputs are separate arguments so that they are known to overlap nothing.
#[inline(always)]
fn fill(
    left: &mut [f64],
    right: &mut [f64],
    [a, b, c, d]: [&[f64]; 4],
    entry: impl Fn(usize, [f64; 4]) -> [f64; 2],
) {
    let n = right.len();
    let (left, a, b, c, d) = (&mut left[..n], &a[..n], &b[..n], &c[..n], &d[..n]);
    for i in 0..n {
        [left[i], right[i]] = entry(i, [a[i], b[i], c[i], d[i]]);
    }
}

#[inline(always)]
fn rotated((sin, cos): (Double, Double), step: [f64; 4]) -> (Double, Double) {
    let (s, c) = (Double { high: step[0], low: step[1] }, Double { high: step[2], low: step[3] });
    (sin * c + cos * s, cos * c - sin * s)
}
