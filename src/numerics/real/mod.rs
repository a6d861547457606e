//! Floating-point numbers of several precisions behind one trait, so that an algorithm is written
//! once and run with as many digits as its input needs.

mod double;
pub(crate) mod series;
mod transcendental;
mod wide;

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

pub use double::Double;
pub use wide::Wide;

/// A floating-point number: [`f64`], or one with more digits.
pub trait Real:
    Copy
    + Debug
    + Send
    + Sync
    + 'static
    + PartialOrd
    + From<f64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// The length of the significand.
    const BITS: u32;
    /// Roughly how many times longer than in `f64` a vectorised loop takes.
    const COST: f64;
    /// Whether the range is so wide that nothing overflows or underflows.
    const UNBOUNDED: bool = false;

    /// [`vectorised`], for a loop over numbers of this type, if they gain by it.
    #[inline(always)]
    fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
        vectorised(kernel)
    }

    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The nearest number to a [`Double`].
    #[inline(always)]
    fn from_double(value: Double) -> Self {
        Self::from(value.high) + Self::from(value.low)
    }

    /// The nearest [`Double`].
    #[inline(always)]
    fn to_double(self) -> Double {
        let high = self.to_f64();
        Double { high, low: if high.is_finite() { (self - high.into()).to_f64() } else { 0.0 } }
    }

    /// This number times 2^`power`.
    fn scaled(self, power: i64) -> Self;

    /// The e with 2^(e−1) ≤ |self| < 2^e, or 0 if there is none.
    fn exponent(self) -> i64;

    /// The square root.
    fn sqrt(self) -> Self;

    /// `self * factor + term`. In `f64` it is rounded once, and fast only under [`vectorised`].
    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    /// The absolute value.
    #[inline(always)]
    fn abs(self) -> Self {
        if self < Self::ZERO { -self } else { self }
    }

    /// The larger of two numbers, or `self` if either is not a number.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// e to this power.
    fn exp(self) -> Self {
        series::exp(self)
    }

    /// The natural logarithm.
    fn ln(self) -> Self {
        series::ln(self)
    }

    /// The sine and the cosine.
    fn sin_cos(self) -> (Self, Self) {
        series::sin_cos(self)
    }

    /// The angle of the point (`x`, `self`).
    fn atan2(self, x: Self) -> Self {
        series::atan2(self, x)
    }

    /// This number to any power.
    fn pow(self, exponent: Self) -> Self {
        series::pow(self, exponent)
    }

    /// The error function.
    fn erf(self) -> Self {
        series::erf(self)
    }

    /// 1 over this number.
    #[inline(always)]
    fn recip(self) -> Self {
        Self::ONE / self
    }
}

impl Real for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const BITS: u32 = f64::MANTISSA_DIGITS;
    const COST: f64 = 1.0;

    fn scaled(self, power: i64) -> Self {
        libm::scalbn(self, power.clamp(-4096, 4096) as i32)
    }

    fn exponent(self) -> i64 {
        libm::frexp(self).1.into()
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        f64::mul_add(self, factor, term)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f64::abs(self)
    }
}

/// The same numbers in `T`.
pub(crate) fn lifted<T: Real>(values: &[f64]) -> Vec<T> {
    values.iter().map(|&value| value.into()).collect()
}

/// The largest absolute value, or 0 if there is none.
pub(crate) fn largest<T: Real>(values: &[T]) -> T {
    values.iter().fold(T::ZERO, |most, value| most.larger(value.abs()))
}

/// Runs `kernel` with the widest vector instructions that this processor has, and with its fused
/// multiply-add. The closure, and all that it calls, must be `#[inline(always)]`.
///
/// ```
/// use orthofit::numerics::real::vectorised;
///
/// let mut values = vec![2.0_f64; 100];
/// vectorised(
///     #[inline(always)]
///     || values.iter_mut().for_each(|x| *x = x.mul_add(3.0, 1.0)),
/// );
/// assert_eq!(values[99], 7.0);
/// ```
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512dq+avx512vl+avx2+fma",
    "x86_64+avx2+fma"
))]
pub fn vectorised<R, F: FnOnce() -> R>(kernel: F) -> R {
    kernel()
}

/// Derives `-`, `+=`, `-=` and `*=` from negation, `+` and `*`.
macro_rules! derive_operators {
    ([$($generics:tt)*] $number:ty) => {
        impl<$($generics)*> std::ops::Sub for $number {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                self + -other
            }
        }
        derive_operators!([$($generics)*] $number, AddAssign add_assign +);
        derive_operators!([$($generics)*] $number, SubAssign sub_assign -);
        derive_operators!([$($generics)*] $number, MulAssign mul_assign *);
    };
    ([$($generics:tt)*] $number:ty, $name:ident $method:ident $operator:tt) => {
        impl<$($generics)*> std::ops::$name for $number {
            #[inline(always)]
            fn $method(&mut self, other: Self) {
                *self = *self $operator other;
            }
        }
    };
}
use derive_operators;
