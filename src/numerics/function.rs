//! Real functions of one variable, as the numerical routines see them.

use rayon::prelude::*;

use super::formula::Formula;
use super::monitor::Task;
use super::{Polynomial, Result, limits};

const POINTS_PER_JOB: usize = 1 << 14;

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

    /// The value at one point.
    fn at(&self, point: f64) -> Result<f64> {
        let mut value = [0.0];
        self.evaluate(&[point], &mut value)?;
        Ok(value[0])
    }

    /// The values at any number of points, on all threads if there are many.
    fn sample(&self, points: &[f64]) -> Result<Vec<f64>> {
        let mut values = limits::reserve(points.len(), "this vector")?;
        values.resize(points.len(), 0.0);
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
}

impl<F: Fn(f64) -> f64 + Send + Sync> Function for F {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        for (value, &point) in values.iter_mut().zip(points) {
            *value = self(point);
        }
        Ok(())
    }
}
