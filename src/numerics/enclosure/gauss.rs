//! The points at which a span is sampled, and what their values tell of the function between them.

use std::any::Any;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use crate::numerics::real::{Double, Real};
use crate::numerics::{Family, Interval, Result, Scheme};

/// Gauss points in a span. They resolve a power of x over a ratio of 4.
pub const ORDER: usize = 32;

/// The Gauss points, with the two ends first and last.
pub const POINTS: usize = ORDER + 2;

/// The divided differences of neighbours are trusted to bound a curvature to within this factor.
const CURVATURE_MARGIN: f64 = 2.0;

/// The Gauss–Legendre rule on [−1, 1], with what is needed to judge and interpolate values.
pub struct Reference {
    /// −1, the Gauss points and 1.
    pub points: [Double; POINTS],
    /// The ends have none.
    pub weights: [Double; POINTS],
    barycentric: [f64; POINTS],
    /// Rows that give 0 for a polynomial of low degree: the last four Legendre coefficients, and
    /// how far the interpolant misses each end.
    residuals: [[f64; POINTS]; 6],
    inverse_gaps: [f64; POINTS - 1],
}

pub static REFERENCE: LazyLock<Reference> = LazyLock::new(|| {
    let rule = rule::<Double>(ORDER).expect("a small rule is within every limit");
    let inner = |i: usize| rule.get(i.wrapping_sub(1)).copied();
    let points =
        std::array::from_fn(|i| inner(i).map_or((2.0 * f64::from(i > 0) - 1.0).into(), |n| n.0));
    let weights: [Double; POINTS] = std::array::from_fn(|i| inner(i).map_or(Double::ZERO, |n| n.1));
    let barycentric: [f64; POINTS] = std::array::from_fn(|i| {
        inner(i).map_or(0.0, |(t, _): (Double, _)| legendre(t, ORDER).1.recip().high)
    });
    let points: [Double; POINTS] = points;
    let coefficient = |k: usize| {
        let term = |(t, w): (Double, Double)| (legendre(t, k).0 * w).high * (k as f64 + 0.5);
        std::array::from_fn(|i| inner(i).map_or(0.0, term))
    };
    let miss = |end: usize| {
        let term =
            |i: usize| inner(i).map_or(0.0, |_| barycentric[i] / (points[end] - points[i]).high);
        let total: f64 = (0..POINTS).map(term).sum();
        // An end's error is several times that of the coefficients.
        std::array::from_fn(|i| (term(i) / total - f64::from(i == end)) / 8.0)
    };
    let [a, b, c, d] = [1, 2, 3, 4].map(|back| coefficient(ORDER - back));
    Reference {
        points,
        weights,
        barycentric,
        residuals: [a, b, c, d, miss(0), miss(POINTS - 1)],
        inverse_gaps: std::array::from_fn(|i| (points[i + 1] - points[i]).high.recip()),
    }
});

/// The nodes and weights of the `n`-point rule, to all the digits of `T`. The last few are kept.
pub fn rule<T: Real>(n: usize) -> Result<Arc<Vec<(T, T)>>> {
    const KEPT: usize = 24;
    static RULES: Mutex<Vec<(usize, Arc<dyn Any + Send + Sync>)>> = Mutex::new(Vec::new());
    let rules = || RULES.lock().unwrap_or_else(PoisonError::into_inner);
    let known =
        rules().iter().filter(|rule| rule.0 == n).find_map(|rule| rule.1.clone().downcast().ok());
    if let Some(rule) = known {
        return Ok(rule);
    }
    let (rule, mut rules) = (Arc::new(polished(n)?), rules());
    rules.insert(0, (n, rule.clone()));
    rules.truncate(KEPT);
    Ok(rule)
}

/// The rule in `f64`, improved by Newton's method.
fn polished<T: Real>(n: usize) -> Result<Vec<(T, T)>> {
    let guesses = Scheme::Gauss(Family::Legendre).points(n, Interval::STANDARD)?;
    let steps = (f64::from(T::BITS) / 50.0).log2().ceil() as usize;
    let node = |&guess: &f64| {
        let t = (0..steps).fold(T::from(guess), |t, _| {
            let (value, slope) = legendre(t, n);
            t - value / slope
        });
        let slope = legendre(t, n).1;
        (t, ((T::ONE - t * t) * slope * slope).recip().scaled(1))
    };
    let mut nodes: Vec<(T, T)> = guesses[..n.div_ceil(2)].iter().map(node).collect();
    nodes.extend((0..n / 2).rev().map(|i| (-nodes[i].0, nodes[i].1)).collect::<Vec<_>>());
    Ok(nodes)
}

/// P_n(t) and its derivative. The recurrence is that of n!·P_n, which needs no division.
fn legendre<T: Real>(t: T, n: usize) -> (T, T) {
    let (mut below, mut current, mut factorial) = (T::ZERO, T::ONE, T::ONE);
    for k in (0..n).map(|k| k as f64) {
        (below, current) = (current, t * current * (2.0 * k + 1.0).into() - below * (k * k).into());
        factorial *= (k + 1.0).into();
        if k % 16.0 == 15.0 {
            let power = -factorial.exponent();
            [below, current, factorial] =
                [below, current, factorial].map(|part| part.scaled(power));
        }
    }
    let n = T::from(n as f64);
    (current / factorial, (below * n - t * current) * n / ((T::ONE - t * t) * factorial))
}

impl Reference {
    /// How far the values are from those of a polynomial of low degree. An end counts if `known`.
    pub fn misfit(&self, values: &[f64; POINTS], known: [bool; 2]) -> f64 {
        let residual =
            |row: &[f64; POINTS]| row.iter().zip(values).map(|(a, b)| a * b).sum::<f64>();
        let counted = self.residuals.iter().zip([true; 4].into_iter().chain(known));
        counted.filter(|row| row.1).fold(0.0, |most, row| residual(row.0).abs().max(most))
    }

    /// Puts the interpolant in place of the value at each end that is not `known`.
    pub fn mend_ends(&self, values: &mut [f64; POINTS], known: [bool; 2]) {
        for (end, _) in [0, POINTS - 1].into_iter().zip(known).filter(|end| !end.1) {
            values[end] = self.interpolant(values, self.points[end].high);
        }
    }

    /// The polynomial through the values at the Gauss points, at a `t` that is none of them.
    pub fn interpolant(&self, values: &[f64; POINTS], t: f64) -> f64 {
        let (mut numerator, mut denominator) = (0.0, 0.0);
        for (i, value) in values.iter().enumerate().take(ORDER + 1).skip(1) {
            let term = self.barycentric[i] / (t - self.points[i].high);
            (numerator, denominator) = (numerator + term * value, denominator + term);
        }
        numerator / denominator
    }

    /// The place and the height of the interpolant's top in the gap after point `i`.
    pub fn top(&self, values: &[f64; POINTS], i: usize) -> (f64, f64) {
        /// Golden sections that leave 1e-7 of the gap, and so 1e-14 of the rise.
        const SECTIONS: usize = 34;
        let [mut far, mut near] = [i, i + 1].map(|i| self.points[i].high);
        let at = |t: f64| (t, self.interpolant(values, t));
        let mut best = at(near + 0.382 * (far - near));
        for _ in 0..SECTIONS {
            let trial = at(best.0 + 0.382 * (far - best.0));
            match trial.1 > best.1 {
                true => near = std::mem::replace(&mut best, trial).0,
                false => (far, near) = (near, trial.0),
            }
        }
        best
    }

    /// For each gap between two points, the least and the greatest value of a smooth function
    /// there: those of the parabolas through its ends that bend as sharply as the function does.
    pub fn gaps(&self, values: &[f64; POINTS]) -> [[f64; 2]; POINTS - 1] {
        let slope = |i: usize| (values[i + 1] - values[i]) * self.inverse_gaps[i];
        let bends: [f64; ORDER] = std::array::from_fn(|i| {
            (slope(i + 1) - slope(i)) / (self.points[i + 2].high - self.points[i].high)
        });
        std::array::from_fn(|i| {
            let (a, b) = (values[i], values[i + 1]);
            // At an end, the bend is carried on from the two that are nearest.
            let near = match i {
                0 => [bends[0], 2.0 * bends[0] - bends[1]],
                ORDER => [bends[i - 1], 2.0 * bends[i - 1] - bends[i - 2]],
                _ => [bends[i - 1], bends[i]],
            };
            let overshoot = |bend: f64| {
                let sag = CURVATURE_MARGIN * bend / self.inverse_gaps[i].powi(2);
                let excess = sag - (b - a).abs();
                if excess > 0.0 { excess * (excess / (4.0 * sag)) } else { 0.0 }
            };
            [
                a.min(b) - overshoot(near[0].max(near[1])),
                a.max(b) + overshoot(-near[0].min(near[1])),
            ]
        })
    }
}
