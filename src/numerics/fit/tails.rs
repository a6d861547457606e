//! Tail probabilities of the F and t distributions, right in the relative sense however small.
//!
//! Both are the incomplete beta function I_x(a, b), from its continued fraction (DLMF 8.17.22).
//! That cancels to a part in a + b, so it runs in double-double. The factor before it is written
//! with the remainders of Stirling's series, so that no large logarithms cancel.

use std::f64::consts::TAU;

use crate::numerics::family::stirling_remainder;
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Result};

/// Degrees of freedom that `f64` cannot tell from infinitely many.
const ENDLESS: f64 = 1e18;

/// The fraction needs about √min(a, b) terms.
const MAX_TERMS: usize = 200_000;

/// P(F > `f`), with these degrees of freedom. The second may be infinite.
pub fn fisher(f: f64, numerator: f64, denominator: f64) -> Result<f64> {
    let (a, b) = (denominator.min(ENDLESS) / 2.0, numerator / 2.0);
    if f.is_nan() || f == 0.0 || f > 1e290 {
        return Ok(if f.is_nan() { f } else { f64::from(f == 0.0) });
    }
    let (left, right) = (Double::from(a), Double::product(b, f));
    let (x, y) = (left / (left + right), right / (left + right));
    if x * (Double::sum(a, b) + 2.0) < Double::sum(a, 1.0) {
        incomplete_beta(a, b, x, y)
    } else {
        Ok(1.0 - incomplete_beta(b, a, y, x)?)
    }
}

/// P(|T| > |`t`|).
pub fn student(t: f64, freedom: f64) -> Result<f64> {
    fisher(t * t, 1.0, freedom)
}

/// The t with P(|T| ≤ t) = `level`, by bisection on its bits.
pub fn student_quantile(level: f64, freedom: f64) -> Result<f64> {
    let (mut low, mut high) = (0, 1e140f64.to_bits());
    while high - low > 1 {
        let middle = low.midpoint(high);
        let is_short = student(f64::from_bits(middle), freedom)? > 1.0 - level;
        (low, high) = if is_short { (middle, high) } else { (low, middle) };
    }
    Ok(f64::from_bits(high))
}

/// I_x(a, b) with y = 1 − x, for x below the mean. Lentz's method sums the fraction.
fn incomplete_beta(a: f64, b: f64, x: Double, y: Double) -> Result<f64> {
    let total = Double::sum(a, b);
    let power = |count: f64, share: Double| match share * total / count.into() {
        ratio if ratio.high > 0.0 => ratio.ln() * count,
        _ => Double::from(-1e300),
    };
    let logarithm = power(a, x)
        + power(b, y)
        + (stirling_remainder(a + b) - stirling_remainder(a) - stirling_remainder(b));
    let factor = (b / (a * (a + b) * TAU)).sqrt() * logarithm.high.exp() * (1.0 + logarithm.low);
    let (mut fraction, mut c, mut d) = (Double::ONE, Double::ONE, Double::ZERO);
    let mut was_settled = false;
    for term in 1..MAX_TERMS {
        let (m, k) = ((term / 2) as f64, term as f64);
        let above =
            if term % 2 == 0 { Double::sum(b, -m) * m } else { -Double::sum(a, m) * (total + m) };
        let coefficient = above * x / (Double::sum(a, k - 1.0) * Double::sum(a, k));
        (c, d) = (coefficient / c + 1.0, (coefficient * d + 1.0).recip());
        fraction *= c * d;
        let is_settled = (c * d + -1.0).high.abs() < 1e-17;
        if is_settled && was_settled {
            return Ok(factor / fraction.high);
        }
        was_settled = is_settled;
    }
    Err(Error::Inaccurate("a p-value did not converge".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(found: Result<f64>, expected: f64) {
        let found = found.unwrap();
        assert!((found / expected - 1.0).abs() < 1e-12, "{found:e} is not {expected:e}");
    }

    #[test]
    fn tails_match_closed_forms() {
        for t in [1e-3, 0.7, 1.8, 3.0, 25.0] {
            assert_close(student(t, f64::INFINITY), libm::erfc(t / 2f64.sqrt()));
            assert_close(fisher(t, 2.0, f64::INFINITY), (-t).exp());
            for n in [3.0, 1e3, 1e8] {
                assert_close(fisher(t, 2.0, n), (-n / 2.0 * (2.0 * t / n).ln_1p()).exp());
                assert_close(fisher(1.0, n, n), 0.5);
            }
        }
        for t in [0.1_f64, 2.0, 1e30] {
            assert_close(student(t, 1.0), t.recip().atan() * 4.0 / TAU);
        }
    }

    #[test]
    fn quantiles_match_closed_forms() {
        assert_close(student_quantile(0.95, 1.0), (0.95 * TAU / 4.0).tan());
        assert_close(student_quantile(libm::erf(2f64.sqrt()), f64::INFINITY), 2.0);
    }
}
