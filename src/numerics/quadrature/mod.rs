//! Quadrature rules and the node families that come from them.

mod golub_welsch;

use std::f64::consts::PI;

pub(super) use golub_welsch::gauss;

use super::{Error, Family, Function, Interval, Map, Result, limits};

/// Points, ascending, and their weights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// The points.
    pub x: Vec<f64>,
    /// The weights. One below the range of `f64` is 0.
    pub w: Vec<f64>,
}

impl Rule {
    /// Σ w_i f(x_i).
    pub fn sum(&self, function: &dyn Function) -> Result<f64> {
        Ok(function.sample(&self.x)?.iter().zip(&self.w).map(|(f, w)| f * w).sum())
    }

    /// The rule with its points carried from t to x, and the same weights.
    pub fn mapped(mut self, map: Map) -> Self {
        self.x.iter_mut().for_each(|t| *t = map.to_x(*t));
        self
    }
}

/// A way to place any number of nodes on an interval, with their quadrature weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scheme {
    /// The zeros of a family's polynomial. Hermite and Laguerre nodes ignore the interval.
    Gauss(Family),
    /// Gauss–Lobatto: both ends are nodes.
    Lobatto,
    /// Gauss–Radau: the left end is a node.
    Radau,
    /// The extrema of a Chebyshev polynomial.
    ClenshawCurtis,
    /// Equal steps from end to end, with trapezoid weights.
    Equispaced,
}

impl Scheme {
    /// The `n` points, ascending.
    pub fn points(self, n: usize, on: Interval) -> Result<Vec<f64>> {
        Ok(self.rule(n, on)?.x)
    }

    /// The `n` points and their weights.
    pub fn rule(self, n: usize, on: Interval) -> Result<Rule> {
        limits::check_size(n as f64, "this set of nodes")?;
        if n == 0 {
            return Err(Error::Invalid("there must be at least 1 node".into()));
        }
        let family = if let Self::Gauss(family) = self { family } else { Family::Legendre };
        let map = family.checked()?.map(on)?;
        let (mut alpha, mut beta): (Vec<_>, Vec<_>) =
            (0..n).map(|k| family.coefficients(k)).unzip();
        let (m, mass) = ((n - 1) as f64, family.mass() * map.scale);
        let each = |f: &dyn Fn(f64) -> f64| (0..n).map(|i| f(i as f64)).collect::<Vec<_>>();
        let halved = |i: f64| if i == 0.0 || i == m { 0.5 } else { 1.0 };
        let rule = match self {
            Self::Gauss(_) => classical(family, n, mass)?,
            Self::Radau => {
                alpha[n - 1] = -(m + 1.0) / (2.0 * m + 1.0);
                gauss(&alpha, &beta, mass)?
            }
            _ if n == 1 => Rule { x: vec![0.0], w: vec![mass] },
            Self::Lobatto => {
                beta[n - 2] = (m / (2.0 * m - 1.0)).sqrt();
                gauss(&alpha, &beta, mass)?
            }
            Self::ClenshawCurtis => Rule {
                x: each(&|i| (PI * (2.0 * i - m) / (2.0 * m)).sin()),
                w: each(&|i| {
                    let term = |j: f64| {
                        halved(2.0 * j) * (2.0 * PI * j * i / m).cos() / (1.0 - 4.0 * j * j)
                    };
                    2.0 * mass * halved(i) / m
                        * (0..=(n - 1) / 2).map(|j| term(j as f64)).sum::<f64>()
                }),
            },
            Self::Equispaced => {
                Rule { x: each(&|i| (2.0 * i - m) / m), w: each(&|i| halved(i) * mass / m) }
            }
        };
        Ok(rule.mapped(map))
    }
}

/// A family's Gauss rule in t, with weights that sum to `mass`.
pub(super) fn classical(family: Family, n: usize, mass: f64) -> Result<Rule> {
    let (alpha, beta): (Vec<_>, Vec<_>) = (0..n).map(|k| family.coefficients(k)).unzip();
    let _ = family.is_symmetric();
    gauss(&alpha, &beta, mass)
}

/// Makes the upper half the mirror image of the lower, times `sign`.
fn mirror(values: &mut [f64], sign: f64) {
    let (lower, upper) = values.split_at_mut(values.len() / 2);
    if upper.len() > lower.len() && sign < 0.0 {
        upper[0] = 0.0;
    }
    upper.iter_mut().rev().zip(lower).for_each(|(upper, lower)| *upper = sign * *lower);
}
