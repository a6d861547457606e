//! Leja points: each is as far as can be from those before it, in the product of its distances.
//!
//! The logarithm of that product is concave in each gap between points. So its value and slope at
//! one probe bound it on the whole gap, and only gaps that could hold the next point are searched.
//! That takes about O(n²) time. Reference: Reichel, BIT 30 (1990).

use crate::numerics::monitor::Task;
use crate::numerics::{Error, Interval, Map, Result};

const MAX_POINTS: usize = 50_000;
const NEWTON_STEPS: usize = 100;

/// The first `count` Leja points of an interval, in the order in which they arise. They start at
/// the right end, and the one tie, for the fourth point, goes to the right.
///
/// ```
/// use orthofit::numerics::{Interval, leja};
///
/// assert_eq!(leja(3, Interval::new(0.0, 4.0)?)?, [4.0, 0.0, 2.0]);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
pub fn leja(count: usize, on: Interval) -> Result<Vec<f64>> {
    let map = Map::onto(on.finite("a Leja sequence")?);
    if count > MAX_POINTS {
        return Err(Error::Limit(format!(
            "{count} Leja points are too many: the limit is {MAX_POINTS}"
        )));
    }
    let mut points = vec![1.0, -1.0, 0.0, (1.0_f64 / 3.0).sqrt()];
    let ends = [(-1.0, 0.0), (0.0, points[3]), (points[3], 1.0)];
    let mut gaps = ends.map(|(left, right)| Gap::new(left, right, &points)).to_vec();
    let task = Task::start("placing nodes", count);
    while points.len() < count {
        task.advance(1)?;
        let Gap { left, right, probe, .. } = take_highest(&mut gaps, &points);
        points.push(probe);
        gaps.iter_mut().for_each(|gap| gap.include(probe));
        gaps.extend([Gap::new(left, probe, &points), Gap::new(probe, right, &points)]);
    }
    let inner = points[2..].iter().map(|&t| map.to_x(t));
    Ok([on.upper(), on.lower()].into_iter().chain(inner).take(count).collect())
}

/// Removes the gap in which the product is greatest, with its probe at that place.
fn take_highest(gaps: &mut Vec<Gap>, points: &[f64]) -> Gap {
    let mut best =
        (0..gaps.len()).fold(0, |a, b| if gaps[b].product > gaps[a].product { b } else { a });
    gaps[best].climb(points);
    for index in 0..gaps.len() {
        if index != best && gaps[index].may_exceed(gaps[best].product) {
            gaps[index].climb(points);
            if gaps[index].product > gaps[best].product {
                best = index;
            }
        }
    }
    gaps.swap_remove(best)
}

#[derive(Clone)]
struct Gap {
    left: f64,
    right: f64,
    probe: f64,
    /// Π 2|probe − x_i|, which the factor 2 keeps in range.
    product: f64,
    /// The derivative of its logarithm.
    slope: f64,
}

impl Gap {
    fn new(left: f64, right: f64, points: &[f64]) -> Self {
        let mut gap = Self { left, right, probe: left.midpoint(right), product: 1.0, slope: 0.0 };
        points.iter().for_each(|&point| gap.include(point));
        gap
    }

    fn include(&mut self, point: f64) {
        self.product *= 2.0 * (self.probe - point).abs();
        self.slope += (self.probe - point).recip();
    }

    /// The two ends alone give the logarithm a curvature of 8/width², and e^z ≤ 1/(1 − z).
    fn may_exceed(&self, product: f64) -> bool {
        let rise = (self.slope * (self.right - self.left)).powi(2) / 16.0;
        self.product >= product * (1.0 - rise)
    }

    /// Moves the probe to the summit by Newton's method, damped so that it cannot leave the gap.
    fn climb(&mut self, points: &[f64]) {
        for _ in 0..NEWTON_STEPS {
            let inverses = points.iter().map(|point| (self.probe - point).recip());
            let (slope, bend) = inverses.fold((0.0, 0.0), |(s, b), v| (s + v, b + v * v));
            let step = slope / (bend + slope.abs() * f64::sqrt(bend));
            self.probe += step;
            if step.abs() <= 1e-9 * (self.right - self.left) + f64::EPSILON {
                break;
            }
        }
        (self.product, self.slope) = (1.0, 0.0);
        points.iter().for_each(|&point| self.include(point));
    }
}
