//! Integrals and extreme values of closures, whose form is not known to the library.

use std::f64::consts::{E, PI};

use orthofit::numerics::{Interval, Measure, integrate, maximum, minimum};

use crate::{Closure, assert_close, on};

#[test]
fn hard_integrands_have_eleven_digits() {
    let unit = on(0.0, 1.0);
    let cases: [(Closure, Interval, f64); 12] = [
        (|x| x.exp(), unit, E - 1.0),
        (|x| x.ln() / x.sqrt(), unit, -4.0),
        (|x| x.powf(-0.99), unit, 100.0),
        (|x| (1.0 - x).powf(-0.9), unit, 10.0),
        (|x| (1.0 - x * x).sqrt().recip(), Interval::STANDARD, PI),
        (|x| (x - 0.3).abs().sqrt().recip(), unit, 2.0 * (0.3f64.sqrt() + 0.7f64.sqrt())),
        (|x| if x < 0.3 { 1.0 } else { 3.0 }, unit, 2.4),
        (|x| (-((x - 0.3) / 1e-4).powi(2)).exp(), unit, 1e-4 * PI.sqrt()),
        (|x| (-(x - 500.0).powi(2)).exp(), Interval::LINE, PI.sqrt()),
        (|x| (1.0 + x * x).recip(), Interval::LINE, PI),
        (|x| x.powf(-1.01), on(1.0, f64::INFINITY), 100.0),
        (|x| x.powi(20) * (-x).exp(), Interval::HALF_LINE, 2432902008176640000.0),
    ];
    for (i, (function, on, expected)) in cases.into_iter().enumerate() {
        let value = integrate(&function, on).unwrap_or_else(|error| panic!("case {i}: {error}"));
        assert_close(value, expected, 1e-11);
    }
}

#[test]
fn a_noisy_integrand_keeps_only_its_right_digits() {
    // The integrand is 1e-12·x², from terms that are rounded to 1e-16.
    let value =
        integrate(&|x: f64| x.exp().powi(2) - (2.0 * x).exp() + 1e-12 * x * x, on(0.0, 1.0))
            .unwrap();
    assert!([3e-13, 3.3e-13, 3.33e-13, 3.333e-13].contains(&value), "{value:e}");
}

#[test]
fn divergent_integrals_are_refused() {
    let cases: [(Closure, Interval); 5] = [
        (|x| x.recip(), Interval::STANDARD),
        (|x| (1.0 - x).recip(), on(0.0, 1.0)),
        (|x| x.powi(-3), on(0.0, 1.0)),
        (|x| x.recip(), on(1.0, f64::INFINITY)),
        (|x| x / (1.0 + x * x), Interval::LINE),
    ];
    for (function, on) in cases {
        let message = integrate(&function, on).unwrap_err().to_string();
        assert!(message.contains("diverges"), "{message}");
    }
}

#[test]
fn expectations_under_the_named_laws() {
    let beta = Measure::beta(1e4, 9e4, on(0.0, 1.0)).unwrap();
    assert_close(beta.expect(&|x| x).unwrap(), 0.1, 1e-15);
    let normal = Measure::normal(0.0, 2.0).unwrap();
    assert_close(normal.expect(&f64::exp).unwrap(), E * E, 1e-15);
    assert_eq!(normal.expect(&f64::sin).unwrap(), 0.0);
    let arcsine = Measure::arcsine(Interval::STANDARD).unwrap();
    assert_close(arcsine.expect(&f64::abs).unwrap(), 2.0 / PI, 1e-15);
    assert!(Measure::exponential(1.0).unwrap().expect(&f64::exp).is_err());
}

#[test]
fn extrema_are_global() {
    let wiggle = |x: f64| (2000.0 * x).sin() * (-(x - 0.5).powi(2)).exp();
    let nearest = ((1000.0 / PI - 0.5) / 2.0).round() * 2.0 * PI / 2000.0 + PI / 4000.0;
    assert_close(maximum(&wiggle, Interval::STANDARD).unwrap().at, nearest, 1e-8);
    assert_close(minimum(&|x: f64| x * x.ln(), on(0.0, 1.0)).unwrap().value, -1.0 / E, 1e-15);
    let limit = maximum(&f64::atan, Interval::LINE).unwrap();
    assert_eq!((limit.value, limit.at), (PI / 2.0, f64::INFINITY));
    assert!(
        maximum(&f64::tan, on(0.0, 2.0)).is_err()
            && maximum(&f64::ln, on(1.0, f64::INFINITY)).is_err()
    );
}
