//! The change of variable that keeps computations near the origin and at unit size.

use super::Interval;

/// The increasing map x = `centre` + `scale`·t between the user's x and a working variable t.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Map {
    /// The x at which t is 0.
    pub centre: f64,
    /// The length in x of one unit of t.
    pub scale: f64,
}

impl Map {
    /// t = x.
    pub const IDENTITY: Self = Self { centre: 0.0, scale: 1.0 };

    /// The map from [−1, 1] onto a finite interval.
    pub fn onto(interval: Interval) -> Self {
        Self { centre: interval.centre(), scale: interval.radius() }
    }

    /// The t that belongs to `x`.
    #[inline(always)]
    pub fn to_t(self, x: f64) -> f64 {
        (x - self.centre) / self.scale
    }

    /// The x that belongs to `t`.
    #[inline(always)]
    pub fn to_x(self, t: f64) -> f64 {
        self.centre + self.scale * t
    }

    /// The map from this map's t to the t of `other`. It never forms x, which would round.
    pub fn relative_to(self, other: Self) -> Self {
        Self { centre: other.to_t(self.centre), scale: self.scale / other.scale }
    }
}
