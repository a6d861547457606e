//! A number with a bound on its error, and the precisions in which one is computed.

use super::Extended;
use super::range::Range;
use crate::number;
use crate::numerics::real::{Double, Real, Wide};
use crate::numerics::{Error, Result};

/// Outside these sizes, double-double has lost digits to its range.
pub(super) const DOUBLE_RANGE: [f64; 2] = [1e-290, 1e300];

/// The precisions through which a program steps up: 31, 94 and 344 digits. The last can show that
/// terms of ordinary size cancel to less than the smallest `f64`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Precision {
    Double,
    Wide,
    Widest,
}

pub type Middle = Wide<5>;
pub type Widest = Wide<18>;

/// Calls a function that is generic over [`Real`] in the type of a [`Precision`].
macro_rules! in_precision {
    ($precision:expr, $($path:ident).+($($argument:expr),*)) => {{
        use $crate::numerics::{enclosure as e, real::Double};
        match $precision {
            e::Precision::Double => $($path).+::<Double>($($argument),*),
            e::Precision::Wide => $($path).+::<e::Middle>($($argument),*),
            e::Precision::Widest => $($path).+::<e::Widest>($($argument),*),
        }
    }};
}
pub(in crate::numerics) use in_precision;

impl Precision {
    pub const ALL: [Self; 3] = [Self::Double, Self::Wide, Self::Widest];

    /// The first that has the digits of `T`.
    pub fn of<T: Real>() -> Self {
        Self::ALL[usize::from(T::BITS > Double::BITS) + usize::from(T::BITS > Middle::BITS)]
    }

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }
}

/// A number within `radius` of `mid`. One that is not defined has a NaN for `mid`, and one of which
/// nothing is known has an infinite radius.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ball<T = Double> {
    pub mid: T,
    pub radius: Extended,
}

impl<T: Real> Ball<T> {
    pub(super) const UNKNOWN: Self = Self { mid: T::ZERO, radius: Extended::INFINITY };

    #[inline]
    pub fn exact(mid: T) -> Self {
        Self { mid, radius: Extended::ZERO }
    }

    pub(super) fn number(value: f64) -> Self {
        if value.is_infinite() { Self::UNKNOWN } else { Self::exact(value.into()) }
    }

    /// The ball that holds a range.
    pub(super) fn over(range: Range) -> Self {
        match (range.low + range.high).to_f64() / 2.0 {
            mid if mid.is_finite() => Self::exact(mid.into()).reaching(range),
            _ => Self { mid: T::ZERO, radius: range.most() },
        }
    }

    fn reaching(self, range: Range) -> Self {
        let mid = Extended::of(self.mid);
        Self { radius: (range.high - mid).max(mid - range.low), ..self }
    }

    #[inline]
    pub fn is_undefined(self) -> bool {
        self.mid.partial_cmp(&self.mid).is_none()
    }

    #[inline]
    pub fn size(self) -> Extended {
        Extended::of(self.mid).abs()
    }

    #[inline]
    pub fn range(self) -> Range {
        Range::around(Extended::of(self.mid), self.radius)
    }

    /// Whether rounding leaves no doubt of the sign.
    #[inline]
    pub fn has_sign(self) -> bool {
        self.radius.is_zero() || self.size() > self.radius
    }

    /// Whether the error is at most this share of the value, or both are below the range of `f64`.
    pub fn is_within(self, share: f64) -> bool {
        self.radius <= self.size() * share || self.is_zero()
    }

    /// Whether it is 0, or below the range of `f64`.
    pub fn is_zero(self) -> bool {
        self.range().most() < f64::MIN_POSITIVE.into()
    }

    /// The same ball in double-double. A value out of its range goes into the radius.
    pub fn narrowed(self) -> Ball {
        let (high, size) = (self.mid.to_f64(), self.size());
        if !T::UNBOUNDED || self.is_undefined() {
            return Ball { mid: self.mid.to_double(), radius: self.radius };
        }
        if !high.is_normal() {
            return Ball { mid: Double::ZERO, radius: self.radius + size };
        }
        let mid = self.mid.to_double();
        Ball { mid, radius: self.radius + Extended::of(self.mid - T::from_double(mid)).abs() }
    }

    /// The same ball in another precision.
    pub fn converted<U: Real>(self) -> Ball<U> {
        let (mut rest, mut mid) = (self.mid, U::ZERO);
        for _ in 0..=T::BITS.min(U::BITS) / 48 {
            let part = Extended::of(rest);
            (rest, mid) = (rest - part.to_real(), mid + part.to_real());
        }
        let rounding = if U::BITS < T::BITS {
            self.size() * Extended::power_of_two(-i64::from(U::BITS))
        } else {
            Extended::ZERO
        };
        let lost = if !U::UNBOUNDED && self.size() < DOUBLE_RANGE[0].into() {
            self.size().min(1e-320.into())
        } else {
            Extended::ZERO
        };
        Ball { mid, radius: self.radius + Extended::of(rest).abs() + rounding + lost }
    }

    #[inline]
    pub(super) fn as_f64(self) -> Option<f64> {
        self.radius.is_zero().then(|| self.mid.to_f64()).filter(|&near| T::from(near) == self.mid)
    }

    /// Whether the ball is the best that will be had, and below the range of `f64`. Then two sides
    /// that it cannot tell apart are equal.
    pub(super) fn is_final(self) -> bool {
        T::BITS >= Widest::BITS && self.radius < f64::MIN_POSITIVE.into()
    }
}

impl Ball {
    /// The value, cut to the digits that are right if those are fewer than 11. It is 0 only if it is
    /// below the range of numbers. `name` says what it is, if no digit is known.
    pub fn justified(self, name: &str) -> Result<f64> {
        let digits = (self.size() / self.radius).ln() / std::f64::consts::LN_10;
        if self.is_zero() || digits >= 11.0 {
            return Ok(if self.mid.high.is_normal() { self.mid.high } else { 0.0 });
        }
        let cut = (digits >= 1.0).then(|| number::rounded(self.mid.high, digits as usize));
        cut.and_then(|text| text.parse().ok()).ok_or_else(|| {
            let bound = number::rounded(self.range().most().to_f64(), 1);
            Error::Inaccurate(format!(
                "no digit of {name} is left after rounding: it is within {bound} of 0"
            ))
        })
    }
}

/// Leaves out the rounding of the sum, for which a caller allows in the terms.
impl<T: Real> std::ops::AddAssign for Ball<T> {
    fn add_assign(&mut self, other: Self) {
        *self = Self { mid: self.mid + other.mid, radius: self.radius + other.radius };
    }
}
