use orthofit::numerics::{Interval, leja};

use crate::support::{assert_prints, numbers};

#[test]
fn each_leja_point_beats_a_fine_scan() {
    let points = leja(40, Interval::STANDARD).unwrap();
    for k in 1..points.len() {
        let product = |x: f64| points[..k].iter().map(|point| (x - point).abs()).product::<f64>();
        let scan = (0..=4000).map(|i| product(f64::from(i) / 2000.0 - 1.0)).fold(0.0, f64::max);
        assert!(product(points[k]) >= scan * (1.0 - 1e-12), "point {k}");
    }
}

#[test]
fn leja_nodes_are_nested_and_follow_the_domain() {
    assert_prints("print length(unique(concat(leja(10), leja(30))))", &[30.0], 0.0);
    assert_prints("nodes leja 3; domain [2, 6]; print nodes.x", &[2.0, 4.0, 6.0], 0.0);
}

#[test]
fn christoffel_samples_have_the_moments_of_their_law() {
    // E[X^k q_j(X)²], averaged over j, comes from the recurrence of each family.
    let cases = [
        ("uniform", 1, 2, 7.0 / 15.0),
        ("arcsine", 1, 2, 5.0 / 8.0),
        ("normal", 9, 2, 10.0),
        ("exponential", 9, 1, 10.0),
        ("density(exp(-x), on=[0, inf])", 4, 1, 5.0),
        ("discrete([1, 2, 6], [100, 1, 1])", 2, 1, 3.0),
    ];
    for (measure, degree, power, moment) in cases {
        let code =
            format!("measure {measure}; print mean(christoffel(20000, degree={degree})^{power})");
        assert_prints(&code, &[moment], 0.03);
    }
}

#[test]
fn christoffel_samples_and_weights_give_a_stable_fit() {
    let code = "measure normal; basis orthonormal 12; print cond(nodes=christoffel(400), weights=christoffel)";
    assert!(numbers(code)[0] < 2.5);
}
