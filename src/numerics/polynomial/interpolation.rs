//! The polynomial through given points, in Newton's form with the points in Leja's order.
//!
//! That order is Gaussian elimination with partial pivoting, so the coefficients stay as small as
//! the data allow, for any points and at any degree. O(n²), in double-double.
//! Reichel, BIT 30 (1990).

use super::{Basis, Polynomial};
use crate::number;
use crate::numerics::monitor::Task;
use crate::numerics::real::{Double, Real, largest, lifted, vectorised};
use crate::numerics::{Error, Function, Interval, Map, Precise, Result, limits};

/// A point that has yet to be matched.
struct Row {
    t: f64,
    /// What the polynomial so far misses there.
    residual: Double,
    /// The next polynomial of the basis there.
    product: Double,
}

impl Polynomial {
    /// The polynomial of degree n − 1 through n points with distinct `x`.
    pub fn interpolate(x: &[f64], y: &[f64]) -> Result<Self> {
        check(x, y)?;
        Self::through(x, y.iter().map(|&y| y.into()))
    }

    /// The polynomial that agrees with a function at the points `x`, to all the digits it has.
    pub fn interpolate_function(x: &[f64], function: &dyn Function) -> Result<Self> {
        let samples = samples(x, function)?;
        // Errors that alternate in sign do the most harm.
        let mut order: Vec<usize> = (0..x.len()).collect();
        order.sort_by(|&i, &j| x[i].total_cmp(&x[j]));
        let mut errors: Vec<f64> = samples.iter().map(|sample| sample.error).collect();
        order.iter().step_by(2).for_each(|&i| errors[i] = -errors[i]);
        let doubt = Self::through(x, errors.into_iter().map(Double::from));
        Self::through(x, samples.iter().map(|sample| sample.value))?.with_doubts([Some(doubt)])
    }

    fn through(x: &[f64], y: impl Iterator<Item = Double>) -> Result<Self> {
        let span = Interval::spanning(x);
        let map = exact_map(span);
        let capacity = span.radius() / map.scale / 2.0;
        let row =
            |(&x, y): (&f64, Double)| Row { t: map.to_t(x), residual: y, product: Double::ONE };
        let mut rows: Vec<Row> = x.iter().zip(y).map(row).collect();
        let (mut nodes, mut coefficients) = (Vec::new(), Vec::new());
        let task = Task::start("interpolating", x.len());
        let size = |row: &Row| (row.product.high.abs(), map.to_x(row.t).abs());
        while let Some(best) =
            (0..rows.len()).reduce(|i, j| if size(&rows[j]) > size(&rows[i]) { j } else { i })
        {
            task.advance(1)?;
            let pivot = rows.swap_remove(best);
            let coefficient = if pivot.residual == Double::ZERO {
                Double::ZERO
            } else {
                pivot.residual / pivot.product
            };
            vectorised(
                #[inline(always)]
                || {
                    let inverse = Double::from(capacity).recip();
                    for row in &mut rows {
                        let (before, part) = (row.residual, coefficient * row.product);
                        let after = before - part;
                        // Data from a polynomial of lower degree must leave no trace.
                        row.residual = if after.high.abs() <= 1e-30 * part.high.abs() {
                            Double::ZERO
                        } else {
                            after
                        };
                        row.product *= Double::sum(row.t, -pivot.t) * inverse;
                    }
                },
            );
            nodes.push(pivot.t);
            coefficients.push(coefficient);
        }
        Self::from_precise(&Basis::newton(&nodes, capacity, map, span), coefficients)
    }
}

/// The function's values. Where a point is at a jump, it stays on the side that a call gives.
fn samples(x: &[f64], function: &dyn Function) -> Result<Vec<Precise>> {
    let plain = function.sample(x)?;
    check(x, &plain)?;
    let tolerance = 1e-10 * largest(&plain);
    let choose = |(precise, plain): (Precise, f64)| match (precise.value.high - plain).abs()
        + precise.error
        <= tolerance
    {
        true => precise,
        false => Precise { value: plain.into(), error: f64::EPSILON * plain.abs() },
    };
    Ok(function.precisely(&lifted(x))?.into_iter().zip(plain).map(choose).collect())
}

/// A map of the interval to about [−1, 1] that rounds none of its points.
fn exact_map(span: Interval) -> Map {
    let far = span.centre().abs() >= 3.0 * span.radius();
    Map::new(if far { span.centre() } else { 0.0 }, 1.0.scaled(span.radius().exponent() - 1))
}

fn check(x: &[f64], y: &[f64]) -> Result<()> {
    if x.len() != y.len() || x.is_empty() {
        let [points, values] =
            [number::counted(x.len(), "point"), number::counted(y.len(), "value")];
        return Err(Error::Invalid(format!(
            "interpolation needs at least one point and one value for each, but got {points} and \
             {values}"
        )));
    }
    limits::check_degree(x.len() - 1)?;
    if let Some(i) = (0..x.len()).find(|&i| !(x[i].is_finite() && y[i].is_finite())) {
        let [x, y] = [x[i], y[i]].map(number::exact);
        return Err(Error::Invalid(format!("point {i} must be finite, but it is ({x}, {y})")));
    }
    let mut sorted = x.to_vec();
    sorted.sort_by(f64::total_cmp);
    match sorted.array_windows().find(|[a, b]| a == b) {
        Some(&[repeated, _]) => Err(Error::Invalid(format!(
            "interpolation needs distinct points, but x = {} is repeated",
            number::exact(repeated)
        ))),
        None => Ok(()),
    }
}
