//! Double-double numbers: 32 digits as the unevaluated sum of two `f64`, with the range of one.
//!
//! No operation branches, and all are inlined, so loops over them vectorise. The algorithms and
//! their error bounds are in Joldes, Muller and Popescu, ACM TOMS 44 (2017).

use std::ops::{Add, Div, Mul, Neg};

use super::{Real, derive_operators};

/// The number `high + low`, where `high` is the nearest `f64` to it.
///
/// ```
/// use orthofit::numerics::real::{Double, Real};
///
/// let sum = Double::from(1.0) + 1e-20;
/// assert_eq!((sum + -1.0).to_f64(), 1e-20);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Double {
    /// The leading part.
    pub high: f64,
    /// What the leading part leaves out.
    pub low: f64,
}

impl Double {
    /// `a + b`, exactly.
    #[inline(always)]
    pub fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let part = high - a;
        Self { high, low: (a - (high - part)) + (b - part) }
    }

    /// `a * b`, exactly.
    #[inline(always)]
    pub fn product(a: f64, b: f64) -> Self {
        let high = a * b;
        Self { high, low: a.mul_add(b, -high) }
    }

    /// `large + small`, exactly, where `small` is no larger in magnitude.
    #[inline(always)]
    fn ordered_sum(large: f64, small: f64) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }
}

impl Real for Double {
    const ZERO: Self = Self { high: 0.0, low: 0.0 };
    const ONE: Self = Self { high: 1.0, low: 0.0 };
    const BITS: u32 = 104;
    const COST: f64 = 25.0;

    #[inline(always)]
    fn from_double(value: Double) -> Self {
        value
    }

    #[inline(always)]
    fn to_double(self) -> Double {
        self
    }

    fn scaled(self, power: i64) -> Self {
        Self { high: self.high.scaled(power), low: self.low.scaled(power) }
    }

    #[inline(always)]
    fn exp(self) -> Self {
        Double::exp(self)
    }

    #[inline(always)]
    fn ln(self) -> Self {
        Double::ln(self)
    }

    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        Double::sin_cos(self)
    }

    #[inline(always)]
    fn atan2(self, x: Self) -> Self {
        Double::atan2(self, x)
    }

    #[inline(always)]
    fn pow(self, exponent: Self) -> Self {
        Double::pow(self, exponent)
    }

    fn exponent(self) -> i64 {
        self.high.exponent()
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.high
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        let root = self.high.sqrt();
        let step = ((-root).mul_add(root, self.high) + self.low) / (2.0 * root);
        Self::ordered_sum(root, if root == 0.0 { 0.0 } else { step })
    }
}

impl From<f64> for Double {
    #[inline(always)]
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Neg for Double {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl Add for Double {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (highs, lows) = (Self::sum(self.high, other.high), Self::sum(self.low, other.low));
        let rough = Self::ordered_sum(highs.high, highs.low + lows.high);
        Self::ordered_sum(rough.high, rough.low + lows.low)
    }
}

impl Add<f64> for Double {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: f64) -> Self {
        let highs = Self::sum(self.high, other);
        Self::ordered_sum(highs.high, highs.low + self.low)
    }
}

impl Mul for Double {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let highs = Self::product(self.high, other.high);
        let cross = self.low.mul_add(other.high, self.high * other.low);
        Self::ordered_sum(highs.high, highs.low + cross)
    }
}

impl Mul<f64> for Double {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: f64) -> Self {
        let highs = Self::product(self.high, other);
        Self::ordered_sum(highs.high, self.low.mul_add(other, highs.low))
    }
}

impl Div for Double {
    type Output = Self;
    #[inline(always)]
    fn div(self, other: Self) -> Self {
        let quotient = self.high / other.high;
        let near = other * quotient;
        let remainder = (self.high - near.high) + (self.low - near.low);
        Self::ordered_sum(quotient, remainder / other.high)
    }
}

derive_operators!([] Double);
