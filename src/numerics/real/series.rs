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
    let steps = (f64::from(T::BITS) / 40.0).log2().ceil() as usize;
    (0..steps).fold(T::from(guess), |y, _| y + step(y))
}

/// eˣ, for |x| below 1e15.
pub fn exp<T: Real>(x: T) -> T {
    let (halvings, terms) = taylor_terms(x.abs());
    let less_one = terms.fold(T::ZERO, |sum, term| sum + term);
    let power = (0..halvings).fold(less_one, |e, _| e * (e + 2.0.into())) + T::ONE;
    if x < T::ZERO { power.recip() } else { power }
}

/// The natural logarithm.
pub fn ln<T: Real>(x: T) -> T {
    let guess =
        x.scaled(-x.exponent()).to_f64().ln() + x.exponent() as f64 * std::f64::consts::LN_2;
    newton(guess, |y: T| x * exp(-y) - T::ONE)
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

/// Whether the continued fraction for erfc is quicker than the series for erf.
fn is_in_tail<T: Real>(x: T) -> bool {
    x * x > (f64::from(T::BITS) / 12.0).into()
}

/// The error function, by the series whose terms are all of one sign (DLMF 7.6.2).
pub fn erf<T: Real>(x: T) -> T {
    if is_in_tail(x) {
        let size = T::ONE - erfc(x.abs()).0;
        return if x < T::ZERO { -size } else { size };
    }
    let (mut term, mut sum) = (x, x);
    for k in 1..T::BITS {
        term = term * (x * x).scaled(1) / T::from(f64::from(2 * k + 1));
        sum += term;
        if term.abs() <= sum.abs().scaled(-i64::from(T::BITS)) {
            break;
        }
    }
    sum * (-x * x).exp() / T::ONE.atan2(T::ONE).sqrt()
}

/// 1 − erf(x), and the factor by which a subtraction has magnified its error. The tail is Laplace's
/// continued fraction (DLMF 7.9.1), whose n terms leave about e^(−2x√(2n)).
pub fn erfc<T: Real>(x: T) -> (T, f64) {
    if x < T::ZERO || !is_in_tail(x) {
        let value = T::ONE - erf(x);
        return (value, 1.0 + value.to_f64().recip());
    }
    let log = 0.7 * f64::from(T::BITS);
    let terms = (log * log / (8.0 * (x * x).to_f64()) + log / 2.0) as u32;
    let fraction = (1..=terms).rev().fold(x, |below, k| x + T::from(f64::from(k) / 2.0) / below);
    ((-x * x).exp() / (fraction * T::ONE.atan2(T::ONE).sqrt().scaled(1)), 1.0)
}

/// Γ(x), as the incomplete function γ(x, N) (DLMF 8.7.1) for an N that leaves out only rounding.
pub fn gamma<T: Real>(x: T) -> T {
    if x < T::ONE {
        let steps = (2.0 - x.to_f64()).ceil();
        let product = (0..steps as u32).fold(T::ONE, |p, k| p * (x + f64::from(k).into()));
        return gamma(x + steps.into()) / product;
    }
    let end = T::from((0.8 * f64::from(T::BITS) + 3.0 * x.to_f64()).ceil());
    let (mut term, mut divisor) = (x.recip(), x);
    let mut sum = term;
    while term > sum.scaled(-i64::from(T::BITS)) {
        divisor += T::ONE;
        term = term * end / divisor;
        sum += term;
    }
    sum * (x * end.ln() - end).exp()
}

/// The largest whole number that is not above `x`.
pub fn floor<T: Real>(x: T) -> T {
    let near = x.to_f64();
    if !near.is_finite() {
        return x;
    }
    let whole = T::from(near.floor());
    if near.floor() == near && whole != x && near != 0.0 {
        return whole + floor(x - whole);
    }
    if x < whole { whole - T::ONE } else { whole }
}

/// `base` to a power, which must be whole if the base is negative.
pub fn pow<T: Real>(base: T, exponent: T) -> T {
    let whole = exponent.to_f64() as i32;
    if T::from(whole.into()) != exponent {
        let is_odd = floor(exponent.scaled(-1)).scaled(1) != exponent;
        let power = exp(exponent * ln(base.abs()));
        return if base < T::ZERO && is_odd { -power } else { power };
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
        assert!(close(gamma(half), pi.sqrt()) && close(gamma(-half).scaled(-1), -pi.sqrt()));
        assert!((erfc(T::from(10.0)).0.to_f64() / 2.088_487_583_762_545e-45 - 1.0).abs() < 3e-16);
        assert!(floor(three - T::ONE.scaled(-90)) == 2.0.into() && floor(-half) == -T::ONE);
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
