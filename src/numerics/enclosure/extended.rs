//! Numbers with the digits of `f64` and a range that holds e^(±1e300), for bounds.

use std::cmp::Ordering;
use std::f64::consts::LN_2;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::numerics::real::Real;

/// The bits by which one block moves the point. Two fractions multiply without overflow.
const BLOCK: i64 = 256;
const LARGEST_FRACTION: f64 = f64::from_bits((1023 + BLOCK as u64) << 52);
const LEAST_FRACTION: f64 = 1.0 / LARGEST_FRACTION;
const LOG_OF_BLOCK: f64 = BLOCK as f64 * LN_2;

/// `fraction`·2^(256·`blocks`). Numbers of ordinary size have no blocks, and cost little.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extended {
    fraction: f64,
    blocks: f64,
}

impl Extended {
    pub const ZERO: Self = Self { fraction: 0.0, blocks: 0.0 };
    pub const ONE: Self = Self { fraction: 1.0, blocks: 0.0 };
    pub const INFINITY: Self = Self { fraction: f64::INFINITY, blocks: 0.0 };

    #[inline]
    fn new(fraction: f64, blocks: f64) -> Self {
        match fraction.abs() {
            LEAST_FRACTION..LARGEST_FRACTION => Self { fraction, blocks },
            0.0 => Self::ZERO,
            _ => Self::renormalised(fraction, blocks),
        }
    }

    #[cold]
    fn renormalised(fraction: f64, blocks: f64) -> Self {
        if !fraction.is_finite() {
            return Self { fraction, blocks: 0.0 };
        }
        let shift = (fraction.exponent() + BLOCK / 2).div_euclid(BLOCK);
        Self { fraction: fraction.scaled(-BLOCK * shift), blocks: blocks + shift as f64 }
    }

    /// The leading digits of a number of any precision.
    #[inline]
    pub fn of<T: Real>(value: T) -> Self {
        let shift = if T::UNBOUNDED { value.exponent() / BLOCK } else { 0 };
        let fraction = if shift == 0 { value } else { value.scaled(-BLOCK * shift) };
        Self::new(fraction.to_f64(), shift as f64)
    }

    /// 2^`power`.
    #[inline]
    pub fn power_of_two(power: i64) -> Self {
        let fraction = f64::from_bits(((1023 + power % BLOCK) as u64) << 52);
        Self { fraction, blocks: (power / BLOCK) as f64 }
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.blocks {
            0.0 => self.fraction,
            blocks => self.fraction.scaled((blocks * BLOCK as f64) as i64),
        }
    }

    /// The same number in any precision. One that is not finite becomes the largest `f64`.
    pub fn to_real<T: Real>(self) -> T {
        const FURTHEST: f64 = 1e15;
        let power = (self.blocks * BLOCK as f64).clamp(-FURTHEST, FURTHEST) as i64;
        T::from(self.fraction.clamp(f64::MIN, f64::MAX)).scaled(power)
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.fraction == 0.0
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.fraction < 0.0
    }

    #[inline]
    pub fn is_finite(self) -> bool {
        self.fraction.is_finite()
    }

    /// The number, or `otherwise` in place of a NaN.
    #[inline]
    pub fn or(self, otherwise: Self) -> Self {
        if self.fraction.is_nan() { otherwise } else { self }
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self { fraction: self.fraction.abs(), ..self }
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    /// e to this power. It is 0 only for −∞.
    pub fn exp(self) -> Self {
        // Past this, a sum of blocks could overflow.
        const LARGEST_POWER: f64 = 1e300;
        let power = self.to_f64();
        if power.abs() < LOG_OF_BLOCK || !self.is_finite() {
            return power.exp().into();
        }
        if power > LARGEST_POWER {
            return Self::INFINITY;
        }
        let blocks = power.max(-LARGEST_POWER) / LOG_OF_BLOCK;
        Self::new((blocks.fract() * LOG_OF_BLOCK).exp(), blocks.trunc())
    }

    pub fn ln(self) -> f64 {
        self.fraction.ln() + self.blocks * LOG_OF_BLOCK
    }

    /// A power of a number that is not negative.
    pub fn pow(self, exponent: f64) -> Self {
        match (exponent, self.to_f64()) {
            (1.0, _) => self,
            (2.0, _) => self * self,
            (_, base) if base.is_normal() && base.powf(exponent).is_normal() => {
                base.powf(exponent).into()
            }
            _ => (Self::from(self.ln()) * exponent).exp(),
        }
    }
}

impl From<f64> for Extended {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, 0.0)
    }
}

impl Neg for Extended {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self { fraction: -self.fraction, ..self }
    }
}

impl Add for Extended {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        if self.blocks == other.blocks {
            return Self::new(self.fraction + other.fraction, self.blocks);
        }
        let (high, low) = if self.blocks > other.blocks { (self, other) } else { (other, self) };
        if high.is_zero() {
            return low;
        }
        let shrink = [LEAST_FRACTION, LEAST_FRACTION * LEAST_FRACTION];
        let factor = shrink.get((high.blocks - low.blocks) as usize - 1);
        let part =
            if low.is_finite() { low.fraction * factor.unwrap_or(&0.0) } else { low.fraction };
        Self::new(high.fraction + part, high.blocks)
    }
}

impl Sub for Extended {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

/// 0 times anything is 0: an infinity here stands for a number too large to be known.
impl Mul for Extended {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::ZERO;
        }
        Self::new(self.fraction * other.fraction, self.blocks + other.blocks)
    }
}

impl Mul<f64> for Extended {
    type Output = Self;
    #[inline]
    fn mul(self, other: f64) -> Self {
        self * Self::from(other)
    }
}

impl Div for Extended {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        if self.is_zero() {
            return Self::ZERO;
        }
        Self::new(self.fraction / other.fraction, self.blocks - other.blocks)
    }
}

impl PartialEq for Extended {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Extended {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if self.blocks == other.blocks {
            return self.fraction.partial_cmp(&other.fraction);
        }
        (*self - *other).fraction.partial_cmp(&0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_goes_on_past_the_range_of_f64() {
        let [huge, tiny] = [2500.0, -2501.0].map(|power| Extended::from(power).exp());
        assert!(((huge * tiny).to_f64() - (-1.0_f64).exp()).abs() < 1e-12);
        assert!(
            Extended::ZERO < tiny && tiny < Extended::from(1e-320) && huge < Extended::INFINITY
        );
        assert_eq!((huge + tiny - huge, (tiny + Extended::ONE).to_f64()), (Extended::ZERO, 1.0));
        assert!((Extended::from(1e300).pow(10.0).ln() - 3000.0 * 10f64.ln()).abs() < 1e-9);
        assert_eq!((Extended::from(3e-200) + Extended::from(1e-200)).to_f64(), 3e-200 + 1e-200);
        assert_eq!(Extended::power_of_two(-1000).to_f64(), 0.5f64.powi(1000));
    }
}
