//! Bases, and the algebra of polynomials.

use std::f64::consts::PI;

use orthofit::numerics::{Basis, Family, Function, Interval, Polynomial, Scheme};

use crate::{assert_close, on};

fn textbook(family: Family, k: usize) -> Polynomial {
    Basis::family(family, k, Interval::STANDARD, false).unwrap().polynomial(k).unwrap()
}

fn powers(p: &Polynomial) -> Vec<f64> {
    p.coefficients_in(&Basis::monomial(p.degree()).unwrap()).unwrap()
}

fn with_roots(roots: &[f64]) -> Polynomial {
    let factors = roots.iter().map(|root| Polynomial::from_powers(vec![-root, 1.0]).unwrap());
    factors.reduce(|p, q| p.multiply(&q).unwrap()).unwrap()
}

#[track_caller]
fn assert_all_close(values: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(values.len(), expected.len(), "{values:?}");
    values.iter().zip(expected).for_each(|(&a, &b)| assert_close(a, b, tolerance));
}

#[test]
fn textbook_polynomials_have_the_textbook_coefficients() {
    let cases = [
        (Family::Legendre, [0.0, -1.5, 0.0, 2.5]),
        (Family::Chebyshev, [0.0, -3.0, 0.0, 4.0]),
        (Family::Hermite, [0.0, -12.0, 0.0, 8.0]),
        (Family::Laguerre { alpha: 1.0 }, [4.0, -6.0, 2.0, -1.0 / 6.0]),
        (Family::Jacobi { alpha: 1.0, beta: 0.0 }, [-0.375, -1.875, 1.875, 4.375]),
    ];
    for (family, expected) in cases {
        assert_all_close(&powers(&textbook(family, 3)), &expected, 1e-15);
    }
}

#[test]
fn products_and_derivatives_are_stable_at_high_degree() {
    let [t100, t300] = [100, 300].map(|k| textbook(Family::Chebyshev, k));
    let product = t100.multiply(&t300).unwrap();
    let expected: Vec<f64> =
        (0..=400).map(|k| if k == 200 || k == 400 { 0.5 } else { 0.0 }).collect();
    assert_eq!(product.coefficients(), expected);
    assert_close(t300.derivative().unwrap().at(1.0).unwrap(), 9e4, 1e-13);
    let mixed = textbook(Family::Legendre, 200).power(2).unwrap().subtract(&t100).unwrap();
    let legendre = textbook(Family::Legendre, 200).at(0.3).unwrap();
    assert_close(
        mixed.at(0.3).unwrap(),
        legendre * legendre - (100.0 * 0.3f64.acos()).cos(),
        1e-12,
    );
}

#[test]
fn roots_of_high_degree_are_the_gauss_nodes() {
    for family in [Family::Legendre, Family::Hermite, Family::Laguerre { alpha: 0.5 }] {
        let p = Basis::family(family, 201, on(2.0, 3.0), true).unwrap().polynomial(201).unwrap();
        let nodes = Scheme::Gauss(family).points(201, on(2.0, 3.0)).unwrap();
        assert_all_close(&p.roots().unwrap(), &nodes, 1e-12);
    }
}

#[test]
fn roots_may_be_multiple_ill_conditioned_or_of_any_size() {
    let wilkinson: Vec<f64> = (1..=22).map(f64::from).collect();
    let lists: [&[f64]; 6] = [
        &wilkinson,
        &[-2.0, 0.0, 0.0, 1.0, 1.0, 1.0],
        &[1e-30, 1.0, 1e30],
        &[0.7; 12],
        &[1.0, 1.0001],
        &[-3.0, -3.0, 5.0, 5.0],
    ];
    for roots in lists {
        assert_all_close(&with_roots(roots).roots().unwrap(), roots, 1e-14);
    }
    let roots = |c: &[f64]| Polynomial::from_powers(c.to_vec()).unwrap().roots().unwrap();
    assert_all_close(&roots(&[0.01, -0.2, 1.0]), &[0.1, 0.1], 1e-15);
    assert_all_close(&roots(&[-0.001, 0.03, -0.3, 1.0]), &[0.1; 3], 1e-15);
    assert!(roots(&[1.0 + 1e-12, -2.0, 1.0]).is_empty() && roots(&[3.0]).is_empty());
}

#[test]
fn roots_outside_the_interval_are_found() {
    let p = textbook(Family::Chebyshev, 100).multiply(&with_roots(&[-50.0, 3.0])).unwrap();
    let roots = p.roots().unwrap();
    assert_all_close(&[roots[0], roots[100], roots[101]], &[-50.0, (PI / 200.0).cos(), 3.0], 1e-15);
}

#[test]
fn interpolation_is_stable_for_any_points() {
    let x = Scheme::ClenshawCurtis.points(801, on(1e6, 1e6 + 2.0)).unwrap();
    let wave = |x: f64| (100.0 * (x - 1e6) + 1.0).sin();
    let p = Polynomial::interpolate(&x, &wave.sample(&x).unwrap()).unwrap();
    assert_close(p.at(1e6 + 0.123).unwrap(), wave(1e6 + 0.123), 1e-13);
    assert_eq!(p.roots().unwrap().iter().filter(|&&x| on(1e6, 1e6 + 2.0).contains(x)).count(), 63);

    let x = Scheme::Equispaced.points(80, Interval::STANDARD).unwrap();
    let y: Vec<f64> = x.iter().map(|x| 1.0 / (1.0 + 25.0 * x * x)).collect();
    assert_all_close(&Polynomial::interpolate(&x, &y).unwrap().sample(&x).unwrap(), &y, 1e-14);
    let parabola = Polynomial::interpolate(&[3.0, 0.0, 1.0, 7.0], &[10.0, 1.0, 2.0, 50.0]).unwrap();
    assert_eq!(powers(&parabola), [1.0, 0.0, 1.0, 0.0]);
    assert!(Polynomial::interpolate(&[1.0, 1.0], &[2.0, 3.0]).is_err());
}
