//! Elementary functions in any precision, with an absolute error of a few roundings of their value
//! or of 1. Each is a Taylor series at a halved argument, or Newton's method from the `f64` value.

use super::Real;

/// Arguments are halved until they are below 2^−this.
const SMALLNESS: i64 = 8;

/// The number of halvings, and the terms h^k/k!, k ≥ 1, for the halved argument h.
fn taylor_terms<T: Real>(x: T) -> (i64, impl Iterator<Item = T>) {
    let halvings = (x.exponent() + SMALLNESS).max(0);
    let h = x.scaled(-halvings);
    let count = i64::from(T::BITS) / SMALLNESS + 1;
    // One division serves for all the factorials.
    let mut inverses =
        vec![(1..=count).fold(T::ONE, |product, k| product * T::from(k as f64)).recip()];
    (2..=count).rev().for_each(|k| inverses.push(inverses[inverses.len() - 1] * T::from(k as f64)));
    let terms = inverses.into_iter().rev().scan(T::ONE, move |power, inverse| {
        *power *= h;
        Some(*power * inverse)
    });
    (halvings, terms)
}

fn newton<T: Real>(guess: f64, step: impl Fn(T) -> T) -> T {
    let steps = (f64::from(T::BITS) / 53.0).log2().ceil() as usize;
    (0..steps).fold(T::from(guess), |y, _| y + step(y))
}

/// eˣ, for |x| below 1e9.
pub fn exp<T: Real>(x: T) -> T {
    let (halvings, terms) = taylor_terms(x.abs());
    let less_one = terms.fold(T::ZERO, |sum, term| sum + term);
    let power = (0..halvings).fold(less_one, |e, _| e * (e + 2.0.into())) + T::ONE;
    if x < T::ZERO { power.recip() } else { power }
}

/// The natural logarithm.
pub fn ln<T: Real>(x: T) -> T {
    newton(x.to_f64().ln(), |y: T| x * exp(-y) - T::ONE)
}

/// The sine and the cosine.
pub fn sin_cos<T: Real>(x: T) -> (T, T) {
    let (halvings, terms) = taylor_terms(x);
    let mut sums = [T::ZERO; 4];
    terms.enumerate().for_each(|(k, term)| sums[k % 4] += term);
    let (mut sine, mut versine) = (sums[0] - sums[2], sums[1] - sums[3]);
    for _ in 0..halvings {
        (sine, versine) =
            ((sine * (T::ONE - versine)).scaled(1), (versine * (T::from(2.0) - versine)).scaled(1));
    }
    (sine, T::ONE - versine)
}

/// The angle of the point (`x`, `y`).
pub fn atan2<T: Real>(y: T, x: T) -> T {
    newton(y.to_f64().atan2(x.to_f64()), |guess| {
        let (sine, cosine) = sin_cos(guess);
        (y * cosine - x * sine) / (x * cosine + y * sine)
    })
}

/// The error function, by the series whose terms are all of one sign.
pub fn erf<T: Real>(x: T) -> T {
    if x.to_f64().is_nan() || x * x > (0.7 * f64::from(T::BITS)).into() {
        return x.to_f64().signum().into();
    }
    let (mut term, mut sum) = (x, x);
    for k in 1..10_000 {
        term = term * (x * x).scaled(1) / T::from(f64::from(2 * k + 1));
        sum += term;
        if term.abs() <= sum.abs().scaled(-i64::from(T::BITS)) {
            break;
        }
    }
    sum * (-x * x).exp() / T::ONE.atan2(T::ONE).sqrt()
}

/// `base` to a power.
pub fn pow<T: Real>(base: T, exponent: T) -> T {
    let whole = exponent.to_f64() as i32;
    if T::from(whole.into()) != exponent {
        return exp(exponent * ln(base));
    }
    let bits = (0..u32::BITS - whole.unsigned_abs().leading_zeros()).rev();
    let power =
        bits.fold(
            T::ONE,
            |p, bit| if whole.unsigned_abs() >> bit & 1 == 1 { p * p * base } else { p * p },
        );
    if whole < 0 { power.recip() } else { power }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::real::{Double, Wide};

    fn identities_hold<T: Real>() {
        let close = |a: T, b: T| (a - b).abs() < T::ONE.scaled(12 - i64::from(T::BITS));
        let [half, three] = [0.5, 3.0].map(T::from);
        assert!(close(exp(ln(three) + ln(half)), 1.5.into()));
        assert!(close(pow(three, half), three.sqrt()));
        assert!(close(pow(three, (-5.0).into()), T::from(243.0).recip()));
        assert!((erf(half).to_f64() - 0.520_499_877_813_046_5).abs() < 2e-16);
        let pi = atan2(T::ONE, T::ONE).scaled(2);
        assert!(close(sin_cos(pi / 6.0.into()).0, half) && close(sin_cos(pi * three).1, -T::ONE));
        assert_eq!(
            (pi.to_f64(), exp(T::ONE).to_f64()),
            (std::f64::consts::PI, std::f64::consts::E)
        );
    }

    #[test]
    fn identities_hold_to_the_last_digits() {
        identities_hold::<Double>();
        identities_hold::<Wide<10>>();
    }
}
