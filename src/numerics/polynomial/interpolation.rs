//! The polynomial through given points, in Newton's form with the points in Leja's order.
//!
//! That order is Gaussian elimination with partial pivoting, so the coefficients stay as small as
//! the data allow, for any points and at any degree. O(n²). Reichel, BIT 30 (1990).

use super::recipe::{Recipe, Shaken};
use super::{Basis, Polynomial};
use crate::number;
use crate::numerics::enclosure::{Ball, Extended, Program};
use crate::numerics::formula::Formula;
use crate::numerics::monitor::Task;
use crate::numerics::precision::afford;
use crate::numerics::real::{Double, Real, lifted};
use crate::numerics::{Error, Function, Interval, Map, Result, limits};

/// The points of an interpolant, in the order of its basis.
pub struct Data {
    x: Vec<f64>,
    values: Values,
}

enum Values {
    Given(Vec<f64>),
    Sampled(Vec<Ball>),
    Of(Formula),
}

impl Polynomial {
    /// The polynomial of degree n − 1 through n points with distinct `x`.
    pub fn interpolate(x: &[f64], y: &[f64]) -> Result<Self> {
        check(x, y)?;
        Self::through(x, |order| Ok(Values::Given(order.iter().map(|&i| y[i]).collect())))
    }

    /// The polynomial that agrees with a function at the points `x`, to all the digits it has.
    pub fn interpolate_function(x: &[f64], function: &dyn Function) -> Result<Self> {
        check(x, &function.sample(x)?)?;
        let interpolant = Self::through(x, |order| {
            let points: Vec<Double> = order.iter().map(|&i| x[i].into()).collect();
            Ok(match Formula::of(function) {
                Some(formula) => Values::Of(formula),
                None => Values::Sampled(Program::of(function).as_called(&points)?),
            })
        })?;
        let degree = Program::of(function).degree().unwrap_or(f64::INFINITY);
        Ok(interpolant.cut_to(degree as usize)?.over(function.own_interval()))
    }

    /// `values` is given the indices of the points in Leja's order.
    fn through(x: &[f64], values: impl FnOnce(&[usize]) -> Result<Values>) -> Result<Self> {
        let span = Interval::spanning(x);
        let map = exact_map(span);
        let capacity = span.radius() / map.scale / 2.0;
        let task = Task::start("interpolating", x.len());
        // Each point that has yet to be matched, with the next polynomial of the basis there.
        let mut rows: Vec<_> =
            x.iter().enumerate().map(|(i, &x)| (i, map.to_t(x), 1.0_f64)).collect();
        let mut order = Vec::with_capacity(x.len());
        let size = |row: &(usize, f64, f64)| (row.2.abs(), x[row.0].abs());
        while let Some(best) =
            (0..rows.len()).reduce(|i, j| if size(&rows[j]) > size(&rows[i]) { j } else { i })
        {
            task.advance(1)?;
            let (index, pivot, product) = rows.swap_remove(best);
            rows.iter_mut()
                .for_each(|row| row.2 *= (row.1 - pivot) / product.abs().max(f64::MIN_POSITIVE));
            order.push(index);
        }
        let data = Data { x: order.iter().map(|&i| x[i]).collect(), values: values(&order)? };
        let nodes: Vec<f64> = data.x[..x.len() - 1].iter().map(|&x| map.to_t(x)).collect();
        Self::made(Basis::newton(&nodes, capacity, map, span), Recipe::Interpolant(data), &[])
    }
}

impl Data {
    /// The coefficients in Newton's `basis`.
    pub fn coefficients<T: Real>(&self, basis: &Basis, shaken: Shaken) -> Result<Vec<T>> {
        afford::<T>(4.0 * (self.x.len() as f64).powi(2))?;
        let mut residuals = match &self.values {
            Values::Given(y) => {
                let unit = Extended::power_of_two(4 - i64::from(T::BITS));
                let ball = |&y: &f64| Ball { mid: shaken.given::<T>(y), radius: unit * y.abs() };
                shaken.within(y.iter().map(ball))
            }
            Values::Sampled(balls) => shaken.within(balls.iter().map(|ball| ball.converted())),
            Values::Of(formula) => shaken.within(Program::of(formula).as_called(&lifted(&self.x))?),
        };
        let t: Vec<T> = self.x.iter().map(|&x| basis.map().to_t(x).into()).collect();
        let mut products = vec![T::ONE; t.len()];
        let task = Task::start("interpolating", t.len());
        for (k, row) in basis.terms().iter().enumerate() {
            task.advance(1)?;
            let coefficient =
                if residuals[k] == T::ZERO { T::ZERO } else { residuals[k] / products[k] };
            let (inverse, trace) = (T::from(row.a).recip(), 1.0.scaled(1 - i64::from(T::BITS)));
            T::vectorised(
                #[inline(always)]
                || {
                    for i in k + 1..t.len() {
                        let part = coefficient * products[i];
                        let rest = residuals[i] - part;
                        // Data from a polynomial of lower degree must leave no trace.
                        let is_trace = !T::UNBOUNDED
                            && shaken == Shaken::Not
                            && rest.to_f64().abs() <= 32.0 * trace * part.to_f64().abs();
                        residuals[i] = if is_trace { T::ZERO } else { rest };
                        products[i] *= (t[i] - t[k]) * inverse;
                    }
                },
            );
            residuals[k] = coefficient;
        }
        let last = t.len() - 1;
        if residuals[last] != T::ZERO {
            residuals[last] = residuals[last] / products[last];
        }
        Ok(residuals)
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
