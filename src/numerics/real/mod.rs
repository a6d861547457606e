//! Floating-point numbers of several precisions behind one trait, so that an algorithm is written
//! once and run with as many digits as its input needs.

mod double;

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

pub use double::Double;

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

    /// The nearest `f64`.
    fn to_f64(self) -> f64;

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
