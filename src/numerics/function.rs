//! Real functions of one variable, as the numerical routines see them.

use rayon::prelude::*;

use super::formula::Formula;
use super::monitor::Task;
use super::real::Double;
use super::{Interval, Landmarks, Polynomial, Result, limits};

const POINTS_PER_JOB: usize = 1 << 14;

/// The step, relative to x, over which a function of `f64` shows its slope and its rounding noise.
const STRIDE: f64 = 2.3e-13;

/// The error of an `f64` near the bottom of its range.
const UNDERFLOW: f64 = 2e-323;

/// A value, with a bound on how far rounding has moved it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Precise {
    /// The value.
    pub value: Double,
    /// The bound.
    pub error: f64,
}

/// A real function of one variable: a density, a target or an integrand.
///
/// Any `Fn(f64) -> f64` is one.
pub trait Function: Send + Sync {
    /// Writes f(`points[i]`) to `values[i]`. Callers pass many points at once where they can.
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()>;

    /// The function as a formula, if it is one. That can be evaluated with more digits.
    fn as_formula(&self) -> Option<&Formula> {
        None
    }

    /// The function as a polynomial, if it is one.
    fn as_polynomial(&self) -> Option<&Polynomial> {
        None
    }

    /// The interval that the function belongs to, as a fit does to the range of its data.
    fn own_interval(&self) -> Option<Interval> {
        None
    }

    /// Whether each value is itself an integral or a search, so that few can be afforded.
    fn is_costly(&self) -> bool {
        false
    }

    /// The value at one point.
    fn at(&self, point: f64) -> Result<f64> {
        let mut value = [0.0];
        self.evaluate(&[point], &mut value)?;
        Ok(value[0])
    }

    /// The values at any number of points, on all threads if there are many.
    fn sample(&self, points: &[f64]) -> Result<Vec<f64>> {
        let mut values = limits::zeros(points.len(), "this vector")?;
        if points.len() <= 2 * POINTS_PER_JOB {
            self.evaluate(points, &mut values)?;
            return Ok(values);
        }
        let task = Task::start("evaluating", points.len());
        let jobs = points.par_chunks(POINTS_PER_JOB);
        let failure =
            jobs.zip(values.par_chunks_mut(POINTS_PER_JOB)).find_map_first(|(points, values)| {
                let outcome = self.evaluate(points, values);
                outcome.and_then(|()| task.advance(points.len())).err()
            });
        failure.map_or(Ok(values), Err)
    }

    /// The values of a function that is neither a formula nor a polynomial, at points that may lie
    /// between two `f64`.
    ///
    /// By default a slope carries each value from the nearest `f64` to the point, and the rounding
    /// noise is judged from two neighbours.
    fn precisely(&self, points: &[Double]) -> Result<Vec<Precise>> {
        let around = |x: &Double| [1.0 - STRIDE, 1.0, 1.0 + STRIDE].map(|factor| x.high * factor);
        let stencils: Vec<[f64; 3]> = points.iter().map(around).collect();
        let values = self.sample(stencils.as_flattened())?;
        let samples = points.iter().zip(stencils).zip(values.as_chunks().0);
        let estimate =
            |((x, [a, b, c]), &[left, value, right]): ((&Double, [f64; 3]), &[f64; 3])| {
                let (rise, error) = (right - left, f64::EPSILON * value.abs() + UNDERFLOW);
                let bend = (right - value) - rise * ((c - b) / (c - a));
                if !bend.is_finite() {
                    return Precise { value: value.into(), error };
                }
                let error = error + bend.abs() + rise.abs() * (f64::EPSILON / STRIDE / 2.0);
                Precise { value: Double::sum(value, rise * (x.low / (c - a))), error }
            };
        Ok(samples.map(estimate).collect())
    }

    /// Where the function may have a kink, a jump, a singularity or a narrow peak. `None` means
    /// that it cannot tell, and has to be scanned.
    fn landmarks(&self, _on: Interval) -> Result<Option<Landmarks>> {
        Ok(None)
    }
}

impl<F: Fn(f64) -> f64 + Send + Sync> Function for F {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        for (value, &point) in values.iter_mut().zip(points) {
            *value = self(point);
        }
        Ok(())
    }
}
