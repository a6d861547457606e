//! The classical rules, against Newton's method on the three-term recurrence in double-double.

use std::f64::consts::PI;

use orthofit::numerics::real::{Double, Real};
use orthofit::numerics::{Family, Interval, Rule, Scheme};

use crate::{assert_close, on};

fn rule(scheme: Scheme, n: usize) -> Rule {
    scheme.rule(n, Interval::STANDARD).unwrap()
}

/// α_k and β_k of DLMF §18.9.
fn row(family: Family, k: usize) -> (Double, Double) {
    let j = Double::from(k as f64 + 1.0);
    let (a, b) = match family {
        Family::Hermite => return (Double::ZERO, (j * 0.5).sqrt()),
        Family::Laguerre { alpha } => return (j * 2.0 + -1.0 + alpha, (j * (j + alpha)).sqrt()),
        Family::Legendre => (0.0, 0.0),
        Family::Chebyshev => (-0.5, -0.5),
        Family::Jacobi { alpha, beta } => (alpha, beta),
    };
    let (sum, s) = (Double::sum(a, b), j * 2.0 + a + b);
    let [first, second] =
        if k == 0 { [Double::ONE; 2] } else { [sum / (s + -2.0), (j + sum) / (s + -1.0)] };
    (Double::sum(b, -a) / s * first, (j * (j + a) * (j + b) * second / (s + 1.0)).sqrt() * 2.0 / s)
}

/// The zero of q_n next to `x`, and its weight for a mass of 1.
fn polished(rows: &[(Double, Double)], x: f64) -> (f64, f64) {
    let (mut x, mut sum) = (Double::from(x), Double::ZERO);
    for _ in 0..3 {
        let [mut q, mut slope, mut below, mut slope_below] = [1.0, 0.0, 0.0, 0.0].map(Double::from);
        sum = Double::ZERO;
        for &(alpha, beta) in rows {
            sum += q * q;
            (slope, slope_below) = (((x - alpha) * slope + q - slope_below) / beta, slope * beta);
            (q, below) = (((x - alpha) * q - below) / beta, q * beta);
        }
        x -= q / slope;
    }
    (x.high, sum.recip().high)
}

fn check_gauss(family: Family, n: usize) {
    let Rule { x, w } = rule(Scheme::Gauss(family), n);
    assert!(x.windows(2).all(|pair| pair[0] < pair[1]), "{family:?} {n}");
    let rows: Vec<_> = (0..n).map(|k| row(family, k)).collect();
    let checked = (0..n).filter(|&i| i.min(n - 1 - i) < 30 || i % (n / 40 + 1) == 0);
    for i in checked.filter(|&i| w[i] / family.mass() > 1e-280) {
        let (node, weight) = polished(&rows, x[i]);
        assert_close(x[i], node, if family == Family::Legendre { 1.2e-16 } else { 0.0 });
        assert!(
            (w[i] / family.mass() / weight - 1.0).abs() < 7e-16,
            "{family:?}, weight {i} of {n}"
        );
    }
}

#[test]
fn legendre_rules_are_right_on_both_sides_of_each_threshold() {
    (1..=60).chain([255, 1024, 1027, 5000]).for_each(|n| check_gauss(Family::Legendre, n));
}

#[test]
fn nodes_are_correctly_rounded_and_weights_right_for_extreme_parameters() {
    let jacobi =
        [(-0.5, -0.5), (-0.7, 1.3), (249.0, 169.0), (-0.999999, 40.0), (1e9, 1e9), (0.0, 900.0)];
    let jacobi = jacobi.map(|(alpha, beta)| Family::Jacobi { alpha, beta });
    let laguerre = [0.0, -0.9999, 44.8, 160.0].map(|alpha| Family::Laguerre { alpha });
    for family in [Family::Hermite, Family::Chebyshev].into_iter().chain(jacobi).chain(laguerre) {
        [1, 2, 3, 4, 7, 16, 17, 40, 251, 1000].into_iter().for_each(|n| check_gauss(family, n));
    }
}

#[test]
fn a_long_march_ends_on_the_nodes_of_the_series() {
    let n = 140_001;
    let marched = rule(Scheme::Gauss(Family::Jacobi { alpha: 0.0, beta: 0.0 }), n);
    let series = rule(Scheme::Gauss(Family::Legendre), n);
    assert_eq!(marched.x, series.x);
    marched.w.iter().zip(series.w).for_each(|(&a, b)| assert_close(a, b, 5e-16));
}

#[test]
fn weights_below_the_range_are_zero() {
    for family in [Family::Hermite, Family::Laguerre { alpha: 0.0 }] {
        let Rule { x, w } = rule(Scheme::Gauss(family), 20_000);
        assert!(x.iter().chain(&w).all(|value| value.is_finite()) && w[19_999] == 0.0);
        assert_close(w.iter().sum(), family.mass(), 1e-13);
    }
}

#[test]
fn points_exist_where_the_weights_overflow() {
    let scheme = Scheme::Gauss(Family::Laguerre { alpha: 1e6 });
    let points = scheme.points(5, Interval::HALF_LINE).unwrap();
    assert_close(points.iter().sum(), 5.0 * (1e6 + 5.0), 1e-15);
    assert!(scheme.rule(5, Interval::HALF_LINE).is_err());
}

#[test]
fn masses_keep_their_digits() {
    assert_close(Family::Jacobi { alpha: 249.0, beta: 169.0 }.mass(), 266.0581807806251, 1e-14);
    assert_close(Family::Jacobi { alpha: 0.0, beta: 30.0 }.mass(), 2f64.powi(31) / 31.0, 1e-14);
    assert_close(Family::Jacobi { alpha: 1e12, beta: 1e12 }.mass(), (PI / 1e12).sqrt(), 1e-12);
}

#[test]
fn lobatto_and_radau_are_exact_to_their_degree() {
    for (scheme, fixed) in [(Scheme::Lobatto, 2), (Scheme::Radau, 1)] {
        for n in (fixed..12).chain([200]) {
            let rule = scheme.rule(n, on(0.0, 1.0)).unwrap();
            assert!(rule.x[0] == 0.0 && (rule.x[n - 1] == 1.0) == (fixed == 2));
            for k in 0..(2 * n - fixed) as i32 {
                assert_close(rule.sum(&|x: f64| x.powi(k)).unwrap(), 1.0 / f64::from(k + 1), 1e-13);
            }
        }
    }
}

#[test]
fn clenshaw_curtis_weights_match_the_cosine_sum() {
    for m in (1..12).chain([64, 65, 66, 67, 1500]) {
        let halved = |i: usize| if i == 0 || i == m { 0.5 } else { 1.0 };
        let weights = rule(Scheme::ClenshawCurtis, m + 1).w;
        for (k, &weight) in weights.iter().enumerate().take(80) {
            let term = |j: usize| {
                let angle = Double::PI * (2 * j * k) as f64 / Double::from(m as f64);
                angle.sin_cos().1 * halved(2 * j) / Double::from(1.0 - (4 * j * j) as f64)
            };
            let sum = (0..=m / 2).map(term).fold(Double::ZERO, |sum, term| sum + term);
            assert_close(weight, 4.0 * halved(k) / m as f64 * sum.high, 1e-15);
        }
    }
}

#[test]
fn nodes_are_rounded_once_on_any_interval() {
    let tenths: Vec<f64> = (0..=10).map(|i| f64::from(i) / 10.0).collect();
    assert_eq!(Scheme::Equispaced.points(11, on(0.0, 1.0)).unwrap(), tenths);
    assert_eq!(Scheme::Equispaced.points(4, on(-1.0, 2.0)).unwrap(), [-1.0, 0.0, 1.0, 2.0]);
    assert_eq!(Scheme::ClenshawCurtis.points(4, on(-1.0, 3.0)).unwrap(), [-1.0, 0.0, 2.0, 3.0]);
    let first = Scheme::Gauss(Family::Chebyshev).points(300_000, on(0.0, 1.0)).unwrap()[0];
    assert_close(first, (PI / 1.2e6).sin().powi(2), 1e-15);
}
