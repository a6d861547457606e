//! The polynomial through given points, in Newton's form with the points in Leja's order.
//!
//! That order is Gaussian elimination with partial pivoting, so the coefficients stay as small as
//! the data allow, for any points and at any degree. O(n²), in double-double.
//! Reichel, BIT 30 (1990).

use super::{Basis, Polynomial};
use crate::number;
use crate::numerics::monitor::Task;
use crate::numerics::real::{Double, Real, vectorised};
use crate::numerics::{Error, Interval, Map, Result, limits};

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
        let span = Interval::spanning(x);
        let map = exact_map(span);
        let capacity = span.radius() / map.scale / 2.0;
        let row = |(&x, &y): (&f64, &f64)| Row {
            t: map.to_t(x),
            residual: y.into(),
            product: Double::ONE,
        };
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
