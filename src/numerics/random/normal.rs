//! Standard normal numbers by the billion, for `simulate`.
//!
//! A ziggurat draws one number at a time, and branches. Box and Muller's transform of two uniform
//! numbers, √(−2 ln u)·(cos θ, sin θ), does not, so its series run in vector lanes, twice as
//! fast. They use no fused multiplication, and so give the same digits on every processor.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2};

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::stream;
use crate::numerics::real::vectorised;

/// Pairs that are transformed together.
const PAIRS: usize = 128;

/// Fills `values` with independent standard normal numbers from block `block` of this seed.
pub fn fill_normal(values: &mut [f64], seed: u64, block: u64) {
    // Its state is a counter, so it vectorises too, which the session's generator does not.
    let mut generator = SplitMix64::seed_from_u64(stream(seed, block).next_u64());
    vectorised(
        #[inline(always)]
        || {
            for values in values.chunks_mut(2 * PAIRS) {
                let mut bits = [0; 2 * PAIRS];
                bits.fill_with(|| generator.next_u64());
                let mut pairs = [0.0; 2 * PAIRS];
                for i in 0..PAIRS {
                    let radius = (-2.0 * ln(2.0 - between_1_and_2(bits[i]))).sqrt();
                    let (cos, sin) = turn(between_1_and_2(bits[PAIRS + i]) - 1.5);
                    (pairs[i], pairs[PAIRS + i]) = (radius * cos, radius * sin);
                }
                values.copy_from_slice(&pairs[..values.len()]);
            }
        },
    );
}

#[inline(always)]
fn between_1_and_2(bits: u64) -> f64 {
    f64::from_bits(1f64.to_bits() | bits >> 12)
}

/// ln u for 0 < u ≤ 1, to 13 digits: u = 2^e·m with m near 1, and ln m = 2 atanh((m − 1)/(m + 1)).
#[inline(always)]
fn ln(u: f64) -> f64 {
    let exponent = u.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()).cast_signed() >> 52;
    let m = f64::from_bits(u.to_bits().wrapping_sub((exponent << 52).cast_unsigned()));
    let s = (m - 1.0) / (m + 1.0);
    let series = [13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0]
        .iter()
        .fold(2.0 / 15.0, |sum, odd| sum * (s * s) + 2.0 / odd);
    f64::from(exponent as i32) * LN_2 + s * series
}

/// The cosine and sine of `share` of a full turn, for |`share`| ≤ ½, from those of a quarter of it.
#[inline(always)]
fn turn(share: f64) -> (f64, f64) {
    let (angle, square) = (FRAC_PI_2 * share, -(FRAC_PI_2 * share).powi(2));
    let series = |factorials: [f64; 7]| {
        factorials[1..].iter().fold(1.0 / factorials[0], |sum, f| sum * square + 1.0 / f)
    };
    let cos = series([479001600.0, 3628800.0, 40320.0, 720.0, 24.0, 2.0, 1.0]);
    let sin = angle * series([6227020800.0, 39916800.0, 362880.0, 5040.0, 120.0, 6.0, 1.0]);
    let double = |(cos, sin): (f64, f64)| (cos * cos - sin * sin, 2.0 * cos * sin);
    double(double((cos, sin)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_match_the_library() {
        for k in 1..=1000 {
            let u = f64::from(k) / 1000.0;
            assert!((ln(u.powi(5)) - u.powi(5).ln()).abs() < 1e-13);
            let (found, (sin, cos)) =
                (turn(u - 0.5), (std::f64::consts::TAU * (u - 0.5)).sin_cos());
            assert!((found.0 - cos).abs().max((found.1 - sin).abs()) < 1e-11);
        }
    }

    #[test]
    fn the_moments_are_normal_and_the_draws_independent() {
        let mut z = vec![0.0; 1_000_003];
        fill_normal(&mut z, 1, 0);
        let mean = |term: &dyn Fn(usize) -> f64| (0..999_000).map(term).sum::<f64>() / 999_000.0;
        // Each bound is five standard errors.
        for (power, moment, bound) in
            [(1, 0.0, 0.005), (2, 1.0, 0.007), (3, 0.0, 0.02), (4, 3.0, 0.05)]
        {
            assert!((mean(&|i| z[i].powi(power)) - moment).abs() < bound);
        }
        for lag in [1, 8, PAIRS] {
            assert!(mean(&|i| z[i] * z[i + lag]).abs() < 0.005);
            assert!((mean(&|i| (z[i] * z[i + lag]).powi(2)) - 1.0).abs() < 0.018);
        }
    }
}
