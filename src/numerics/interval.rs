//! Intervals of the real line.

use std::fmt;

use super::{Error, Result};

/// An interval with `lower < upper`. Either end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    lower: f64,
    upper: f64,
}

impl Interval {
    /// [−1, 1], where the classical families live.
    pub const STANDARD: Self = Self { lower: -1.0, upper: 1.0 };

    /// The whole real line.
    pub const LINE: Self = Self { lower: f64::NEG_INFINITY, upper: f64::INFINITY };

    /// [0, ∞).
    pub const HALF_LINE: Self = Self { lower: 0.0, upper: f64::INFINITY };

    /// The interval from `lower` to `upper`, which must not be empty.
    pub fn new(lower: f64, upper: f64) -> Result<Self> {
        let interval = Self { lower, upper };
        if lower < upper {
            return Ok(interval);
        }
        Err(Error::Invalid(format!(
            "the interval {interval} is empty: its first end must be less than its second"
        )))
    }

    /// The left end.
    pub fn lower(self) -> f64 {
        self.lower
    }

    /// The right end.
    pub fn upper(self) -> f64 {
        self.upper
    }

    /// Whether both ends are finite.
    pub fn is_finite(self) -> bool {
        self.lower.is_finite() && self.upper.is_finite()
    }

    /// The interval itself if it is finite, or else an error that says `what` needs it to be.
    pub fn finite(self, what: &str) -> Result<Self> {
        if self.is_finite() {
            return Ok(self);
        }
        Err(Error::Invalid(format!("{what} needs a finite interval, but this one is {self}")))
    }

    /// The smallest interval that holds all of the finite `points`. Around a single value it has
    /// a radius of 1, or of that value if this is larger.
    pub fn spanning(points: &[f64]) -> Self {
        let finite = || points.iter().copied().filter(|x| x.is_finite());
        let lower = finite().reduce(f64::min).unwrap_or(0.0);
        let upper = finite().reduce(f64::max).unwrap_or(0.0);
        let margin = if lower < upper { 0.0 } else { lower.abs().max(1.0) };
        Self { lower: lower - margin, upper: upper + margin }
    }

    /// The smallest interval that holds all of some others, if there are any.
    pub fn hull(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        parts
            .into_iter()
            .reduce(|a, b| Self { lower: a.lower.min(b.lower), upper: a.upper.max(b.upper) })
    }

    /// Whether `x` lies in the interval, ends included.
    pub fn contains(self, x: f64) -> bool {
        self.lower <= x && x <= self.upper
    }

    /// The midpoint of a finite interval.
    pub fn centre(self) -> f64 {
        self.lower.midpoint(self.upper)
    }

    /// Half the length of a finite interval.
    pub fn radius(self) -> f64 {
        self.upper.midpoint(-self.lower)
    }
}

/// The least and the greatest of the `values` that are not NaN, or [∞, −∞] if there is none.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[least, most]: [f64; 2], value: f64| [least.min(value), most.max(value)];
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lower, upper] = [self.lower, self.upper].map(crate::number::exact);
        write!(f, "[{lower}, {upper}]")
    }
}
