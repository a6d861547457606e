//! The change of variable that keeps computations near the origin and at unit size.

use super::Interval;
use super::real::Double;

/// The increasing map x = `centre` + `residue` + `scale`·t between the user's x and a working
/// variable t.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Map {
    /// The x at which t is 0, rounded.
    pub centre: f64,
    /// What that rounding left out. It matters on a short interval far from 0.
    pub residue: f64,
    /// The length in x of one unit of t.
    pub scale: f64,
}

impl Map {
    /// t = x.
    pub const IDENTITY: Self = Self::new(0.0, 1.0);

    /// x = `centre` + `scale`·t.
    pub const fn new(centre: f64, scale: f64) -> Self {
        Self { centre, residue: 0.0, scale }
    }

    /// The map from [−1, 1] onto a finite interval.
    pub fn onto(interval: Interval) -> Self {
        let centre = Double::sum(interval.lower() / 2.0, interval.upper() / 2.0);
        Self { centre: centre.high, residue: centre.low, scale: interval.radius() }
    }

    /// The t that belongs to `x`.
    #[inline(always)]
    pub fn to_t(self, x: f64) -> f64 {
        ((x - self.centre) - self.residue) / self.scale
    }

    /// The x that belongs to `t`.
    #[inline(always)]
    pub fn to_x(self, t: f64) -> f64 {
        self.centre + (self.residue + self.scale * t)
    }

    /// The x at which t is 0, in full.
    #[inline(always)]
    pub fn origin(self) -> Double {
        Double { high: self.centre, low: self.residue }
    }

    /// [`Self::to_t`] in double-double.
    #[inline(always)]
    pub fn to_precise_t(self, x: Double) -> Double {
        (x - self.origin()) / Double::from(self.scale)
    }
}
