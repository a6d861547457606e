//! Sums that lose nothing to their length or to cancellation.

use super::real::{Double, vectorised};

/// Running sums kept side by side, so that the loop vectorises.
const LANES: usize = 16;

/// Σ term(a_i, b_i), with the rounding errors of the additions summed apart (Neumaier's method).
/// It is infinite only if a term or the sum itself is.
pub fn sum_of(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let room = 2f64.powi(usize::BITS as i32);
    match compensated(a, b, &term) {
        sum if sum.is_finite() => sum,
        _ => compensated(a, b, |a, b| term(a, b) / room) * room,
    }
}

fn compensated(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let (mut sums, mut errors) = ([0.0; LANES], [0.0; LANES]);
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    vectorised(
        #[inline(always)]
        || {
            for (a, b) in a_blocks.iter().zip(b_blocks) {
                for lane in 0..LANES {
                    let Double { high, low } = Double::sum(sums[lane], term(a[lane], b[lane]));
                    (sums[lane], errors[lane]) = (high, errors[lane] + low);
                }
            }
        },
    );
    let lanes = if a_blocks.is_empty() { 0 } else { LANES };
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b));
    let add = |(sum, error): (f64, f64), next: f64| {
        let Double { high, low } = Double::sum(sum, next);
        (high, error + low)
    };
    let start = (0.0, errors[..lanes].iter().sum());
    let (sum, error) = sums[..lanes].iter().copied().chain(rest).fold(start, add);
    if sum.is_finite() { sum + error } else { sum }
}

/// √Σ (v_i − `centre`)², without overflow or underflow on the way.
pub fn length(v: &[f64], centre: f64) -> f64 {
    let squares = |scale: f64| sum_of(v, v, |v, _| ((v - centre) * scale).powi(2));
    let (large, small) = (2f64.powi(600), 2f64.powi(-600));
    match squares(1.0) {
        sum if sum < 1e-280 => squares(large).sqrt() * small,
        f64::INFINITY => squares(small).sqrt() * large,
        sum => sum.sqrt(),
    }
}

/// Π v_i, without overflow or underflow on the way.
pub fn product(v: &[f64]) -> f64 {
    let times = |(product, exponent): (f64, i64), &factor: &f64| {
        if (product * factor).is_normal() {
            return (product * factor, exponent);
        }
        let [(a, above), (b, beside)] = [product, factor].map(libm::frexp);
        (a * b, exponent + i64::from(above + beside))
    };
    let (product, exponent) = v.iter().fold((1.0, 0), times);
    libm::scalbn(product, exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}
