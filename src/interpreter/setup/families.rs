//! Node families: ways to place any number of nodes.

use rayon::slice::ParallelSliceMut;

use super::MeasureValue;
use super::basis::family_name;
use crate::interpreter::Result;
use crate::numerics::{Error, Family, Interval, Law, Rule, Scheme, random};

/// Points, ascending, with their quadrature weights where those come at no extra cost.
pub struct Placed {
    pub points: Vec<f64>,
    pub weights: Option<Vec<f64>>,
}

impl From<Vec<f64>> for Placed {
    fn from(points: Vec<f64>) -> Self {
        Self { points, weights: None }
    }
}

impl From<Rule> for Placed {
    fn from(rule: Rule) -> Self {
        Self { points: rule.x, weights: Some(rule.w) }
    }
}

pub trait NodeFamily: Send + Sync + 'static {
    /// What goes before "nodes": "equispaced", "Gauss–Legendre".
    fn name(&self) -> String;

    fn place(&self, count: usize, on: Interval) -> Result<Placed>;

    /// The quadrature weights that [`Self::place`] left out, if there are any.
    fn weights(&self, _count: usize, _on: Interval) -> Option<Result<Vec<f64>>> {
        None
    }

    /// For a random family, the `sorted` points that it placed, in the order drawn.
    fn as_drawn(&self, _sorted: &[f64]) -> Option<Result<Vec<f64>>> {
        None
    }

    /// The interval that the nodes belong to, when they are asked for `on` one.
    fn support(&self, on: Interval) -> Interval {
        on
    }

    /// The weight function of the quadrature rule, in words or as a formula.
    fn weight_function(&self, _on: Interval) -> Option<String> {
        None
    }
}

impl NodeFamily for Scheme {
    fn name(&self) -> String {
        match self {
            Self::Gauss(Family::Chebyshev) => "Chebyshev".into(),
            Self::Gauss(family) => format!("Gauss–{}", family_name(*family)),
            Self::Lobatto => "Gauss–Lobatto".into(),
            Self::Radau => "Gauss–Radau".into(),
            Self::ClenshawCurtis => "Clenshaw–Curtis".into(),
            Self::Equispaced => "equispaced".into(),
        }
    }

    fn place(&self, count: usize, on: Interval) -> Result<Placed> {
        match self.finds_weights_anyway(count).then(|| self.rule(count, on)) {
            // The points exist even where the weights overflow.
            None | Some(Err(Error::Overflow(_))) => Ok(self.points(count, on)?.into()),
            Some(rule) => Ok(rule?.into()),
        }
    }

    fn weights(&self, count: usize, on: Interval) -> Option<Result<Vec<f64>>> {
        Some(Scheme::weights(*self, count, on).map_err(Into::into))
    }

    fn support(&self, on: Interval) -> Interval {
        if let Self::Gauss(family) = self { family.own_interval().unwrap_or(on) } else { on }
    }

    fn weight_function(&self, on: Interval) -> Option<String> {
        let family = if let Self::Gauss(family) = self { *family } else { Family::Legendre };
        let is_mapped =
            on != Interval::STANDARD && self.support(on) == on && family != Family::Legendre;
        Some(match is_mapped {
            true => format!("{}, with t mapped from {on} to [-1, 1]", family.weight_function("t")),
            false => family.weight_function("x"),
        })
    }
}

/// The Gauss rule of a measure.
pub struct GaussOf(pub MeasureValue);

impl NodeFamily for GaussOf {
    fn name(&self) -> String {
        format!("Gauss ({})", self.0.name())
    }

    fn place(&self, count: usize, _on: Interval) -> Result<Placed> {
        Ok(self.0.measure().gauss(count)?.into())
    }

    fn weight_function(&self, _on: Interval) -> Option<String> {
        Some(self.0.summary())
    }
}

/// Independent draws, uniform on the interval unless they are `of` a measure.
pub struct Random {
    pub of: Option<MeasureValue>,
    pub seed: u64,
}

impl Random {
    fn uneven_law(&self) -> Option<&MeasureValue> {
        self.of.as_ref().filter(|of| of.measure().law() != Law::Uniform)
    }
}

impl NodeFamily for Random {
    fn name(&self) -> String {
        self.of.as_ref().map_or("random".into(), |of| format!("random ({})", of.name()))
    }

    fn place(&self, count: usize, on: Interval) -> Result<Placed> {
        let Some(of) = self.uneven_law() else {
            return Ok(random::sorted_uniform(count, on, self.seed)?.into());
        };
        let mut points = of.measure().sample(count, self.seed)?;
        points.par_sort_unstable_by(f64::total_cmp);
        Ok(points.into())
    }

    fn as_drawn(&self, sorted: &[f64]) -> Option<Result<Vec<f64>>> {
        let points = match self.uneven_law() {
            Some(of) => of.measure().sample(sorted.len(), self.seed),
            None => random::unsorted(sorted, self.seed),
        };
        Some(points.map_err(Into::into))
    }
}
