//! Elementary functions in double-double, to about 30 digits.
//!
//! The exponential and the sine are Taylor series after a reduction of the argument. Each inverse
//! is one Newton step from its value in `f64`. Out of range, results are not finite.

use super::{Double, Real};

const LN_2: Double = Double { high: std::f64::consts::LN_2, low: 2.319_046_813_846_299_6e-17 };

/// 1/k! for k = 0, 1, ….
const INVERSE_FACTORIALS: [Double; 18] = {
    let mut table = [Double::ONE; 18];
    let (mut k, mut factorial) = (1, 1.0_f64);
    while k < table.len() {
        factorial *= k as f64;
        let high = 1.0 / factorial;
        table[k] = Double { high, low: (-high).mul_add(factorial, 1.0) / factorial };
        k += 1;
    }
    table
};

impl Double {
    /// π.
    pub const PI: Self = Self { high: std::f64::consts::PI, low: 1.224_646_799_147_353_2e-16 };

    /// This number times `power`, a power of 2.
    #[inline(always)]
    pub fn times(self, power: f64) -> Self {
        Self { high: self.high * power, low: self.low * power }
    }

    /// The largest whole number that is not above this one.
    #[inline(always)]
    pub fn floor(self) -> Self {
        let high = self.high.floor();
        Self::sum(high, if high == self.high { self.low.floor() } else { 0.0 })
    }

    /// k and e^r − 1, where this number is k log 2 + r.
    #[inline(always)]
    fn reduced_exp(self) -> (f64, Self) {
        let k = (self.high / LN_2.high).round();
        let r = (self - LN_2 * k).times(1.0 / 32.0);
        let mut grown = Self::ZERO;
        for &coefficient in INVERSE_FACTORIALS[1..13].iter().rev() {
            grown = (grown + coefficient) * r;
        }
        for _ in 0..5 {
            grown = grown * (grown + 2.0);
        }
        (k, grown)
    }

    /// e to this power.
    #[inline(always)]
    pub fn exp(self) -> Self {
        if self.high.abs() > 708.0 {
            return Self::from(self.high.exp() * (1.0 + self.low.clamp(-0.5, 0.5)));
        }
        let (k, grown) = self.reduced_exp();
        (grown + 1.0).times(libm::scalbn(1.0, k as i32))
    }

    /// e to this power, less 1.
    #[inline(always)]
    fn exp_m1(self) -> Self {
        if self.high.abs() < 0.3 { self.reduced_exp().1 } else { self.exp() + -1.0 }
    }

    /// The natural logarithm.
    #[inline(always)]
    pub fn ln(self) -> Self {
        let k = self.high.log2().round().clamp(-1022.0, 1022.0);
        let near_one = self.times(libm::scalbn(1.0, -k as i32));
        let guess = near_one.high.ln();
        let step = near_one * Self::from(-guess).exp_m1() + (near_one + -1.0);
        LN_2 * k + (step + guess + -0.5 * step.high * step.high)
    }

    /// This number to any power. Whole powers up to 1024 are products.
    #[inline(always)]
    pub fn pow(self, exponent: Self) -> Self {
        let halves = 2.0 * exponent.high.abs();
        if exponent.low != 0.0 || halves.fract() != 0.0 || halves > 2048.0 {
            let sign = if self.high < 0.0 { (-1.0_f64).powf(exponent.high) } else { 1.0 };
            return (self.abs().ln() * exponent).exp().times(sign);
        }
        let mut power = if halves % 2.0 == 1.0 { self.sqrt() } else { Self::ONE };
        let (mut square, mut bits) = (self, halves as u32 / 2);
        while bits > 0 {
            if bits % 2 == 1 {
                power *= square;
            }
            (square, bits) = (square * square, bits / 2);
        }
        if exponent.high < 0.0 { power.recip() } else { power }
    }

    /// The sine and the cosine, for arguments below 1e15.
    #[inline(always)]
    pub fn sin_cos(self) -> (Self, Self) {
        let quarters = (self.high * std::f64::consts::FRAC_2_PI).round();
        let r = (self - Self::PI.times(0.5) * quarters).times(0.125);
        let (square, mut series) = (-(r * r), Self::ZERO);
        for &coefficient in INVERSE_FACTORIALS[1..].iter().step_by(2).rev() {
            series = series * square + coefficient;
        }
        let mut sin = series * r;
        let mut cos = (-(sin * sin) + 1.0).sqrt();
        for _ in 0..3 {
            (sin, cos) = ((sin * cos).times(2.0), (sin * sin).times(-2.0) + 1.0);
        }
        match quarters as i64 & 3 {
            0 => (sin, cos),
            1 => (cos, -sin),
            2 => (-sin, -cos),
            _ => (-cos, sin),
        }
    }

    /// The angle of the point (`x`, `self`).
    #[inline(always)]
    pub fn atan2(self, x: Self) -> Self {
        let guess = self.high.atan2(x.high);
        let (sin, cos) = Self::from(guess).sin_cos();
        (self * cos - x * sin) / (x * cos + self * sin) + guess
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(value: Double, high: f64, low: f64) {
        let error = ((value - Double { high, low }).high / high).abs();
        assert!(error < 2e-30, "{value:?} is off by {error:e}");
    }

    /// The expected values are from 50-digit arithmetic.
    #[test]
    fn functions_have_thirty_digits() {
        let x = Double::from;
        assert_close(x(-7.25).exp(), 0.000710174388842549, 3.546078199295509e-20);
        assert_close(x(1e-5).exp_m1(), 1.0000050000166668e-05, -3.111926571619883e-22);
        assert_close(x(1e-200).ln(), -460.51701859880916, 2.2080942657241066e-14);
        assert_close((x(1.0) + 1e-20).ln(), 1e-20, -5e-41);
        assert_close(x(0.3).pow(x(-0.9)), 2.9552271685507114, -1.4378385165991097e-16);
        assert_close(x(0.3).pow(x(-2.5)), 20.286020648339488, -3.2722671382730357e-17);
        assert_close(x(7.0).sin_cos().0, 0.6569865987187891, 2.937261786543214e-17);
        assert_close(x(-2.0).sin_cos().1, -0.4161468365471424, 1.990596398957495e-17);
        assert_close(x(-3.5).erf(), -0.9999992569016276, -4.9647279187212204e-17);
        assert_close(x(3.0).atan2(x(-1.0)), 1.892546881191539, -9.738372121068368e-17);
    }
}
