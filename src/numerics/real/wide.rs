//! Floating-point numbers with any fixed count of 64-bit limbs, and a range without practical end.
//!
//! They live on the stack, so that generic code treats them as it treats `f64`. Results are cut
//! short, not rounded, and there is no infinity: a division by 0 is not a number.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg};

use super::{Double, Real, derive_operators};

const EXPONENT_OF_ZERO: i64 = i64::MIN / 4;
const EXPONENT_OF_NAN: i64 = i64::MAX / 4;

/// ±0.`limbs` × 2^`exponent`, with about 19 digits for each of its `N` ≥ 2 limbs.
#[derive(Clone, Copy, Debug)]
pub struct Wide<const N: usize> {
    negative: bool,
    exponent: i64,
    /// Most significant first. The leading bit is set, except in 0 and in not-a-number.
    limbs: [u64; N],
}

impl<const N: usize> Wide<N> {
    const NAN: Self = Self { negative: false, exponent: EXPONENT_OF_NAN, limbs: [0; N] };

    fn is_nan(&self) -> bool {
        self.exponent == EXPONENT_OF_NAN
    }

    /// Whether this is 0 or not a number.
    fn is_special(&self) -> bool {
        self.limbs[0] == 0
    }

    fn compare_magnitudes(&self, other: &Self) -> Ordering {
        (self.exponent, &self.limbs).cmp(&(other.exponent, &other.limbs))
    }

    /// The leading 106 bits, between ½ and 1.
    fn fraction(&self) -> Double {
        let (high, low) = (self.limbs[0] >> 11, self.limbs[0] << 53 | self.limbs[1] >> 11);
        Double::sum(high as f64 * 0.5f64.powi(53), low as f64 * 0.5f64.powi(117))
    }

    /// Newton's iteration from a `guess` at the fraction that has the digits of a [`Double`].
    fn refine(guess: Double, exponent: i64, step: impl Fn(Self) -> Self) -> Self {
        let mut value = Self::from_double(guess).scaled(exponent);
        let mut bits = 100;
        while bits < Self::BITS {
            value += step(value);
            bits *= 2;
        }
        value
    }

    #[inline(always)]
    fn normalised(mut self) -> Self {
        while self.limbs[0] == 0 {
            if self.limbs == [0; N] {
                return Self::ZERO;
            }
            self.limbs = std::array::from_fn(|i| if i + 1 < N { self.limbs[i + 1] } else { 0 });
            self.exponent -= 64;
        }
        let shift = self.limbs[0].leading_zeros();
        for i in 0..N {
            let below = if i + 1 < N { self.limbs[i + 1] } else { 0 };
            self.limbs[i] = self.limbs[i] << shift | (below >> 1) >> (63 - shift);
        }
        Self { exponent: self.exponent - i64::from(shift), ..self }
    }
}

#[inline(always)]
fn shifted_right<const N: usize>(mut limbs: [u64; N], bits: usize) -> [u64; N] {
    for _ in 0..bits / 64 {
        limbs = std::array::from_fn(|i| if i > 0 { limbs[i - 1] } else { 0 });
    }
    let shift = bits % 64;
    std::array::from_fn(|i| {
        let above = if i > 0 { limbs[i - 1] } else { 0 };
        limbs[i] >> shift | (above << 1) << (63 - shift)
    })
}

impl<const N: usize> Real for Wide<N> {
    const ZERO: Self = Self { negative: false, exponent: EXPONENT_OF_ZERO, limbs: [0; N] };
    const ONE: Self = {
        let mut limbs = [0; N];
        limbs[0] = 1 << 63;
        Self { negative: false, exponent: 1, limbs }
    };
    const BITS: u32 = 64 * N as u32 - 8;
    const COST: f64 = (300 + 25 * N * N) as f64;
    const UNBOUNDED: bool = true;

    fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    fn to_f64(self) -> f64 {
        if self.is_nan() {
            return f64::NAN;
        }
        let magnitude = self.fraction().high.scaled(self.exponent);
        if self.negative { -magnitude } else { magnitude }
    }

    fn scaled(self, power: i64) -> Self {
        if self.is_special() { self } else { Self { exponent: self.exponent + power, ..self } }
    }

    fn exponent(self) -> i64 {
        if self.is_special() { 0 } else { self.exponent }
    }

    fn sqrt(self) -> Self {
        if self.is_special() || self.negative {
            return if self.negative { Self::NAN } else { self };
        }
        let guess = self.fraction().scaled(self.exponent & 1).sqrt().recip();
        let step = |r: Self| (r * (Self::ONE - self * r * r)).scaled(-1);
        self * Self::refine(guess, -(self.exponent >> 1), step)
    }

    fn recip(self) -> Self {
        if self.is_special() {
            return Self::NAN;
        }
        let guess = if self.negative { -self.fraction() } else { self.fraction() }.recip();
        Self::refine(guess, -self.exponent, |r| r * (Self::ONE - self * r))
    }
}

impl<const N: usize> From<f64> for Wide<N> {
    fn from(value: f64) -> Self {
        if value == 0.0 || !value.is_finite() {
            return if value == 0.0 { Self::ZERO } else { Self::NAN };
        }
        let (fraction, exponent) = libm::frexp(value.abs());
        let mut limbs = [0; N];
        limbs[0] = fraction.to_bits() << 11 | 1 << 63;
        Self { negative: value < 0.0, exponent: exponent.into(), limbs }
    }
}

impl<const N: usize> PartialEq for Wide<N> {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl<const N: usize> PartialOrd for Wide<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (!self.is_nan() && !other.is_nan()).then(|| match (self.negative, other.negative) {
            (false, false) => self.compare_magnitudes(other),
            (true, true) => other.compare_magnitudes(self),
            _ => other.negative.cmp(&self.negative),
        })
    }
}

impl<const N: usize> Neg for Wide<N> {
    type Output = Self;
    fn neg(self) -> Self {
        Self { negative: !self.negative && !self.is_special(), ..self }
    }
}

impl<const N: usize> Add for Wide<N> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let (mut sum, small) =
            if self.compare_magnitudes(&other).is_ge() { (self, other) } else { (other, self) };
        let gap = sum.exponent - small.exponent;
        if sum.is_special() || gap >= 64 * N as i64 {
            return sum;
        }
        let aligned = shifted_right(small.limbs, gap as usize);
        let mut carry = false;
        if sum.negative != small.negative {
            for i in (0..N).rev() {
                (sum.limbs[i], carry) = sum.limbs[i].borrowing_sub(aligned[i], carry);
            }
            return sum.normalised();
        }
        for i in (0..N).rev() {
            (sum.limbs[i], carry) = sum.limbs[i].carrying_add(aligned[i], carry);
        }
        if carry {
            sum.limbs = shifted_right(sum.limbs, 1);
            sum.limbs[0] |= 1 << 63;
            sum.exponent += 1;
        }
        sum
    }
}

impl<const N: usize> Mul for Wide<N> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        if self.is_special() || other.is_special() {
            return if self.is_nan() || other.is_nan() { Self::NAN } else { Self::ZERO };
        }
        // Limb i times limb j falls on places i + j and i + j + 1; places from N on are dropped.
        let mut limbs = [0; N];
        for i in (0..N).rev() {
            let (_, mut carry) = self.limbs[i].carrying_mul(other.limbs[N - 1 - i], 0);
            for j in (0..N - 1 - i).rev() {
                let place = &mut limbs[i + j + 1];
                (*place, carry) = self.limbs[i].carrying_mul_add(other.limbs[j], *place, carry);
            }
            limbs[i] = carry;
        }
        let negative = self.negative != other.negative;
        Self { negative, exponent: self.exponent + other.exponent, limbs }.normalised()
    }
}

impl<const N: usize> Div for Wide<N> {
    type Output = Self;
    #[expect(clippy::suspicious_arithmetic_impl)]
    fn div(self, other: Self) -> Self {
        self * other.recip()
    }
}

derive_operators!([const N: usize] Wide<N>);

#[cfg(test)]
mod tests {
    use super::*;

    fn identities_hold<const N: usize>() {
        for value in [3.0, 0.1, 7e-300, 1.5e300, 5e-324] {
            let x = Wide::<N>::from(value);
            assert_eq!((x.to_f64(), (-x).to_f64()), (value, -value));
            let y = x.sqrt() + Wide::ONE / Wide::from(-7.0);
            let ones = [x.sqrt() * x.sqrt() / x, y * y.recip(), (y * y * y * y).sqrt() / (y * y)];
            for one in ones {
                assert!((one - Wide::ONE).abs() < Wide::ONE.scaled(-i64::from(Wide::<N>::BITS)));
            }
        }
    }

    #[test]
    fn roots_and_quotients_keep_every_bit() {
        identities_hold::<4>();
        identities_hold::<10>();
        identities_hold::<35>();
    }

    #[test]
    fn small_terms_survive_and_order_is_kept() {
        let [one, tiny] = [1.0, 1e-50].map(Wide::<4>::from);
        assert_eq!((one + tiny - one).to_f64(), 1e-50);
        assert!(-one < -tiny && -tiny < Wide::ZERO && Wide::ZERO < tiny && one - one == Wide::ZERO);
        assert!((one / Wide::ZERO + one).to_f64().is_nan());
    }
}
