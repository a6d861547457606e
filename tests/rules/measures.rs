//! Recurrences, Gauss rules, projections and draws of measures.

use std::f64::consts::PI;
use std::sync::Arc;

use orthofit::numerics::{Family, Function, Interval, Measure, Recurrence};

use crate::{Closure, assert_close, on};

fn density(function: Closure, on: Interval) -> Measure {
    Measure::density(Arc::new(function), on).unwrap()
}

#[track_caller]
fn assert_same(found: &Recurrence, expected: &Recurrence, tolerance: f64) {
    assert_eq!(found.rows(), expected.rows());
    let rows = |r: &Recurrence| r.alpha_in_x().into_iter().zip(r.beta_in_x());
    for ((alpha, beta), (true_alpha, true_beta)) in rows(found).zip(rows(expected)) {
        assert_close(beta, true_beta, tolerance);
        assert!((alpha - true_alpha).abs() <= tolerance * beta, "{alpha} is not {true_alpha}");
    }
}

#[test]
fn typed_densities_give_the_classical_recurrences() {
    let cases: [(Closure, Family); 5] = [
        (|x| (1.0 - x * x).sqrt().recip(), Family::Chebyshev),
        (|x| (1.0 - x).powf(-0.9), Family::Jacobi { alpha: -0.9, beta: 0.0 }),
        (|x| (1.0 + x).powi(50), Family::Jacobi { alpha: 0.0, beta: 50.0 }),
        (|x| (-x * x).exp(), Family::Hermite),
        (|x| (-x).exp() / x.sqrt(), Family::Laguerre { alpha: -0.5 }),
    ];
    for (function, family) in cases {
        let on = family.own_interval().unwrap_or(Interval::STANDARD);
        let measure = density(function, on);
        assert_same(&measure.recurrence(60).unwrap(), &family.recurrence(60, on).unwrap(), 1e-11);
        assert_close(measure.mass().unwrap(), family.mass(), 1e-11);
    }
}

#[test]
fn a_narrow_peak_far_out_is_a_normal_law() {
    let typed = density(|x| (-(x - 300.0).powi(2) * 2.0).exp(), Interval::LINE);
    let named = Measure::normal(300.0, 0.5).unwrap();
    assert_same(&typed.recurrence(30).unwrap(), &named.recurrence(30).unwrap(), 1e-12);
}

#[test]
fn small_gauss_weights_are_right_in_the_relative_sense() {
    let typed = density(|x| (-x).exp(), Interval::HALF_LINE).gauss(80).unwrap();
    let named = Measure::exponential(1.0).unwrap().gauss(80).unwrap();
    assert!(named.w[79] < 1e-120);
    typed.w.iter().zip(named.w).for_each(|(&a, b)| assert_close(a, b, 1e-11));
}

#[test]
fn a_heavy_tail_serves_just_the_degrees_that_it_has_moments_for() {
    // Student's t with 5 degrees of freedom, over √5, has E[X²] = 1/3 and E[X⁴] = 1.
    let student = density(|x| (1.0 + x * x).powi(-3), Interval::LINE);
    let beta = student.recurrence_to_degree(2).unwrap().beta_in_x();
    assert_close(beta[0].powi(2), 1.0 / 3.0, 1e-13);
    assert_close(beta[1].powi(2), 8.0 / 3.0, 1e-13);
    let message = student.recurrence_to_degree(3).unwrap_err().to_string();
    assert!(message.contains("moments end at order 4"), "{message}");
}

#[test]
fn bad_densities_say_what_is_wrong() {
    let refusal = |measure: Measure, n| measure.recurrence(n).unwrap_err().to_string();
    assert!(refusal(density(|x| x, Interval::STANDARD), 2).contains("negative"));
    assert!(refusal(density(f64::sqrt, Interval::STANDARD), 2).contains("not defined"));
    assert!(refusal(density(|_| 0.0, Interval::STANDARD), 2).contains("no mass"));
    assert!(refusal(density(|_| 1.0, Interval::LINE), 2).contains("diverges"));
    assert!(refusal(density(|x| (-x).exp(), Interval::HALF_LINE), 200).contains("underflows"));
}

#[test]
fn a_discrete_measure_has_as_many_rows_as_points() {
    let points: Vec<f64> = (0..40).map(|i| 1e9 + f64::from(i % 20)).collect();
    let measure = Measure::discrete(&points, None).unwrap();
    let recurrence = measure.recurrence(30).unwrap();
    assert_eq!((recurrence.rows(), recurrence.beta()[19]), (20, 0.0));
    for (k, beta) in (1..20).map(|k| f64::from(k * k)).zip(recurrence.beta_in_x()) {
        assert_close(beta, (k * (400.0 - k) / (16.0 * k - 4.0)).sqrt(), 1e-15);
    }
    assert!(measure.gauss(21).is_err());
    let pairs = Measure::discrete(&[0.0, 1e-12, 2e-12, 1.0, 1.0 + 1e-12], None).unwrap();
    assert!(pairs.gauss(2).is_ok() && pairs.gauss(4).is_err());
}

#[test]
fn the_projection_of_a_kink_has_the_known_coefficients() {
    let arcsine = Measure::arcsine(Interval::STANDARD).unwrap();
    let p = arcsine.project(&f64::abs, 200).unwrap();
    for (k, &c) in p.coefficients().iter().enumerate().skip(1) {
        let sign = [-1.0, 0.0, 1.0, 0.0][k % 4];
        let expected = sign * 8f64.sqrt() / PI / ((k * k) as f64 - 1.0).max(1.0);
        assert!((c - expected).abs() < 1e-14, "coefficient {k} is {c}");
    }
    let normal = Measure::normal(0.0, 1.0).unwrap();
    let p = normal.project(&f64::cos, 8).unwrap();
    assert_close(normal.squared_distance(&f64::cos, &p).unwrap(), 1.0214996242425283e-7, 1e-11);
    assert_close(normal.project(&|x: f64| x.powi(3), 5).unwrap().at(2.0).unwrap(), 8.0, 1e-14);
}

#[test]
fn draws_have_the_mean_and_the_spread_of_their_law() {
    let laws = [
        Measure::uniform(on(2.0, 5.0)).unwrap(),
        Measure::arcsine(on(2.0, 5.0)).unwrap(),
        Measure::beta(2.0, 5.0, on(0.0, 1.0)).unwrap(),
        Measure::normal(3.0, 0.1).unwrap(),
        Measure::exponential(4.0).unwrap(),
        Measure::discrete(&[1.0, 4.0], Some(&[3.0, 1.0])).unwrap(),
        density(|x| (1.0 - x).powf(-0.9), on(0.0, 1.0)),
        density(|x| (-x.abs()).exp(), Interval::LINE),
    ];
    for law in laws {
        let (draws, recurrence) = (law.sample(100_000, 1).unwrap(), law.recurrence(1).unwrap());
        let (mean, sd) = (recurrence.alpha_in_x()[0], recurrence.beta_in_x()[0]);
        let moment = |k| draws.iter().map(|x| ((x - mean) / sd).powi(k)).sum::<f64>() / 1e5;
        assert!(moment(1).abs() < 0.015 && (moment(2) - 1.0).abs() < 0.045, "{law:?}");
    }
}
