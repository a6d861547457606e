//! Families, quadrature rules, measures, integrals and polynomials, against closed forms and
//! higher precision.

mod classical;
mod integrals;
mod language;
mod measures;
mod polynomials;
mod promise;
#[path = "../support/mod.rs"]
mod support;

use orthofit::numerics::Interval;

type Closure = fn(f64) -> f64;

fn on(lower: f64, upper: f64) -> Interval {
    Interval::new(lower, upper).unwrap()
}

#[track_caller]
fn assert_close(value: f64, expected: f64, tolerance: f64) {
    let error = (value - expected).abs();
    assert!(error <= tolerance * expected.abs(), "{value:e} is not {expected:e}: off by {error:e}");
}
