//! Clenshaw–Curtis weights in O(n).
//!
//! With m = n − 1 and θ = kπ/m, an inner weight on [−1, 1] is 2/m times a partial sum of the
//! Fourier series of (π/2) sin θ. What the partial sum leaves out is a Laplace integral,
//!
//! (−1)^k ∫ e^(−mu) g sinh²u / (sinh²u + sin²θ) du, with g = cosh u for even m and cos θ for odd m,
//!
//! which a Gauss–Laguerre rule gives: a long one near the ends, where its poles come close.

use std::f64::consts::FRAC_PI_2;

use super::placement::Fan;
use crate::numerics::{Family, Interval, Result, Scheme};

/// How many weights at each end take the long rule.
const OUTER: usize = 32;
const LONG_RULE: usize = 80;
const SHORT_RULE: usize = 4;

/// The `n` ≥ 2 weights, which sum to `mass`.
pub fn weights(n: usize, mass: f64) -> Result<Vec<f64>> {
    let m = n - 1;
    let fan = Fan::new(n, 2 * m);
    let (short, long) = (Remainder::<SHORT_RULE>::new(m)?, Remainder::<LONG_RULE>::new(m)?);
    let factor = mass / m as f64;
    let mut weights = fan.map(
        #[inline(always)]
        |j, cos, sin| [factor * short.partial_sum((m - j) / 2, sin.high, cos.high); 2],
    )?;
    for k in 1..=OUTER.min(m / 2) {
        let (cos, sin) = fan.sin_cos(m - 2 * k);
        [weights[k], weights[m - k]] = [factor * long.partial_sum(k, sin.high, cos.high); 2];
    }
    [weights[0], weights[m]] = [mass / 2.0 / (m * m + m % 2 - 1) as f64; 2];
    Ok(weights)
}

/// The numerators and the sinh²u of the integral's terms.
struct Remainder<const N: usize> {
    terms: [(f64, f64); N],
    odd: bool,
}

impl<const N: usize> Remainder<N> {
    fn new(m: usize) -> Result<Self> {
        let rule = Scheme::Gauss(Family::Laguerre { alpha: 0.0 }).rule(N, Interval::HALF_LINE)?;
        let (odd, m) = (m % 2 == 1, m as f64);
        let terms = std::array::from_fn(|i| {
            let u = rule.x[i] / m;
            let square = u.sinh().powi(2);
            (rule.w[i] / m * square * if odd { 1.0 } else { u.cosh() }, square)
        });
        Ok(Self { terms, odd })
    }

    #[inline(always)]
    fn partial_sum(&self, k: usize, sin: f64, cos: f64) -> f64 {
        let mut integral = 0.0;
        for (numerator, square) in self.terms {
            integral += numerator / (square + sin * sin);
        }
        let sign = if k.is_multiple_of(2) { 1.0 } else { -1.0 };
        FRAC_PI_2 * sin + sign * integral * if self.odd { cos } else { 1.0 }
    }
}
