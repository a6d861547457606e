//! Quadrature rules and the node families that come from them.
//!
//! | Rule | Method | Cost |
//! |---|---|---|
//! | Legendre from 50 nodes | an asymptotic series | O(n), threaded |
//! | Chebyshev, Clenshaw–Curtis, equispaced | closed forms | O(n), threaded |
//! | other classical rules, Lobatto, Radau | a march along the differential equation | O(n) |
//! | any other measure | eigenvalues of the Jacobi matrix | O(n²) |
//!
//! All but the last work in double-double and round each node once, in x.

mod clenshaw_curtis;
mod golub_welsch;
mod legendre;
mod march;
mod placement;

pub(super) use golub_welsch::{check_gauss_size, gauss};
use legendre::Legendre;
use placement::{Fan, Placement, mirrored};

use super::real::{Double, Real, vectorised};
use super::sums::sum_of;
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
        weighted_sum(function, &self.x, &self.w)
    }

    /// The rule with its points carried from t to x, and the same weights.
    pub fn mapped(mut self, map: Map) -> Self {
        self.x.iter_mut().for_each(|t| *t = map.to_x(*t));
        self
    }
}

/// Σ w_i f(x_i). A point of weight 0 counts for nothing, whatever f is there.
pub fn weighted_sum(function: &dyn Function, points: &[f64], weights: &[f64]) -> Result<f64> {
    let values = function.sample(points)?;
    let sum = sum_of(&values, weights, |value, w| if w == 0.0 { 0.0 } else { w * value });
    if sum.is_finite() {
        return Ok(sum);
    }
    for i in (0..points.len()).filter(|&i| weights[i] != 0.0) {
        Error::unless_finite(values[i], "the function", points[i])?;
    }
    Err(Error::Overflow("this sum".into()))
}

/// A way to place any number of nodes on an interval, with their quadrature weights.
///
/// ```
/// use orthofit::numerics::{Interval, Scheme};
///
/// let simpson = Scheme::Lobatto.rule(3, Interval::new(0.0, 6.0)?)?;
/// assert_eq!((simpson.x, simpson.w), (vec![0.0, 3.0, 6.0], vec![1.0, 4.0, 1.0]));
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scheme {
    /// The zeros of a family's polynomial. Hermite and Laguerre nodes ignore the interval.
    Gauss(Family),
    /// Gauss–Lobatto: both ends are nodes.
    Lobatto,
    /// Gauss–Radau: the left end is a node.
    Radau,
    /// The extrema of a Chebyshev polynomial. A single node lies in the middle.
    ClenshawCurtis,
    /// Equal steps from end to end, with trapezoid weights. A single node lies in the middle.
    Equispaced,
}

impl Scheme {
    /// The `n` points, ascending.
    pub fn points(self, n: usize, on: Interval) -> Result<Vec<f64>> {
        Request::new(self, n, on)?.points()
    }

    /// The `n` weights.
    pub fn weights(self, n: usize, on: Interval) -> Result<Vec<f64>> {
        Request::new(self, n, on)?.with_finite_mass()?.weights()
    }

    /// The `n` points and their weights.
    pub fn rule(self, n: usize, on: Interval) -> Result<Rule> {
        Request::new(self, n, on)?.with_finite_mass()?.rule()
    }

    /// Whether the weights come with the points at no cost, so that [`Self::rule`] is the better
    /// call.
    pub fn finds_weights_anyway(self, n: usize) -> bool {
        match self {
            Self::Gauss(Family::Legendre) => n < legendre::FROM,
            Self::Gauss(Family::Chebyshev) | Self::ClenshawCurtis | Self::Equispaced => false,
            _ => true,
        }
    }
}

/// A family's Gauss rule under `map`, with weights that sum to `mass`.
pub(super) fn classical(family: Family, n: usize, map: Map, mass: f64) -> Result<Rule> {
    let request = Request::new(Scheme::Gauss(family), n, Interval::STANDARD)?;
    Request { placement: map.into(), mass, ..request }.with_finite_mass()?.rule()
}

#[derive(Clone, Copy)]
struct Request {
    scheme: Scheme,
    n: usize,
    placement: Placement,
    mass: f64,
}

impl Request {
    fn new(scheme: Scheme, n: usize, on: Interval) -> Result<Self> {
        limits::check_size(n as f64, "this set of nodes")?;
        let scheme = match (scheme, n) {
            (_, 0) => return Err(Error::Invalid("there must be at least 1 node".into())),
            (Scheme::Lobatto, 1) => {
                let reason = "a Lobatto rule needs at least 2 nodes, because both ends are nodes";
                return Err(Error::Invalid(reason.into()));
            }
            (Scheme::ClenshawCurtis | Scheme::Equispaced, 1) => Scheme::Gauss(Family::Legendre),
            _ => scheme,
        };
        let family =
            if let Scheme::Gauss(family) = scheme { family.checked()? } else { Family::Legendre };
        if family.own_interval().is_some() {
            return Ok(Self { scheme, n, placement: Map::IDENTITY.into(), mass: family.mass() });
        }
        let on = on.finite("this family of nodes")?;
        Ok(Self { scheme, n, placement: Placement::onto(on), mass: family.mass() * on.radius() })
    }

    fn with_finite_mass(self) -> Result<Self> {
        if self.mass.is_finite() {
            return Ok(self);
        }
        Err(Error::Overflow("the sum of this rule's weights".into()))
    }

    fn rule(self) -> Result<Rule> {
        let Self { n, placement, mass, .. } = self;
        match self.scheme {
            Scheme::Gauss(family) if self.scheme.finds_weights_anyway(n) => {
                march::rule(family, n, placement, mass, |_| Double::ONE)
            }
            Scheme::Lobatto => self.with_ends(2, n * (n - 1), |t| (t + 1.0) * (-t + 1.0)),
            Scheme::Radau => self.with_ends(1, n * n, |t| t + 1.0),
            _ => Ok(Rule { x: self.points()?, w: self.weights()? }),
        }
    }

    /// The rule with the left end or both `ends` as nodes, each with 1/`share` of the mass. The
    /// rest is the Gauss rule for the weight function `vanishing`, which is 0 at those ends.
    fn with_ends(self, ends: usize, share: usize, vanishing: fn(Double) -> Double) -> Result<Rule> {
        let family = Family::Jacobi { alpha: (ends - 1) as f64, beta: 1.0 };
        let inner_mass = self.mass * (share - ends) as f64 / share as f64;
        let mut rule = Rule::default();
        if self.n > ends {
            rule = march::rule(family, self.n - ends, self.placement, inner_mass, vanishing)?;
        }
        for (place, x) in [0, self.n - 1].into_iter().zip(self.placement.ends()).take(ends) {
            rule.x.insert(place, x);
            rule.w.insert(place, self.mass / share as f64);
        }
        Ok(rule)
    }

    fn points(self) -> Result<Vec<f64>> {
        let Self { n, placement, .. } = self;
        let sines = |divisor| {
            Fan::new(n, divisor).map(
                #[inline(always)]
                |_, sin, _| placement.pair(sin),
            )
        };
        let mut points = match self.scheme {
            scheme if scheme.finds_weights_anyway(n) => {
                return Ok(Self { mass: 1.0, ..self }.rule()?.x);
            }
            Scheme::Gauss(Family::Chebyshev) => return sines(2 * n),
            Scheme::Gauss(_) => return Legendre::new(n)?.points(placement),
            Scheme::ClenshawCurtis => sines(2 * (n - 1))?,
            _ => equispaced(n, placement)?,
        };
        [points[0], points[n - 1]] = placement.ends();
        Ok(points)
    }

    fn weights(self) -> Result<Vec<f64>> {
        let Self { n, mass, .. } = self;
        let equal = |weight: f64| {
            mirrored(n, |_, left, right| {
                [left, right].into_iter().for_each(|side| side.fill(weight))
            })
        };
        match self.scheme {
            scheme if scheme.finds_weights_anyway(n) => Ok(self.rule()?.w),
            Scheme::Gauss(Family::Chebyshev) => equal(mass / n as f64),
            Scheme::Gauss(_) => Legendre::new(n)?.weights(mass),
            Scheme::ClenshawCurtis => clenshaw_curtis::weights(n, mass),
            _ => {
                let mut weights = equal(mass / (n - 1) as f64)?;
                [weights[0], weights[n - 1]] = [weights[0] / 2.0; 2];
                Ok(weights)
            }
        }
    }
}

fn equispaced(n: usize, placement: Placement) -> Result<Vec<f64>> {
    let half_step = Double::from((n - 1) as f64).recip();
    mirrored(n, |first, left, right| {
        vectorised(
            #[inline(always)]
            || {
                for (i, (left, right)) in left.iter_mut().zip(right).enumerate() {
                    [*left, *right] = placement.pair(half_step * f64::from((first + 2 * i) as i32));
                }
            },
        );
    })
}
