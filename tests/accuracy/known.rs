//! Closed forms, and values found in exact or high-precision arithmetic.

use nalgebra::{DMatrix, dmatrix};
use orthofit::numerics::{
    Basis, Error, Experiment, Family, Interval, Measure, Noise, Scheme, Weights, singular_values,
};

pub fn white(scheme: Scheme, n: usize, degree: usize) -> Experiment {
    let nodes = scheme.points(n, Interval::STANDARD).unwrap();
    Experiment::new(nodes, degree).unwrap().with_noise(Noise::equal(1.0).unwrap())
}

fn equispaced(n: usize, degree: usize) -> Experiment {
    white(Scheme::Equispaced, n, degree)
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance * expected.abs(),
        "{found:e} is not {expected:e}"
    );
}

#[test]
fn gauss_and_lobatto_interpolation_have_closed_forms() {
    for d in [1, 2, 30, 400] {
        assert_close(white(Scheme::Gauss(Family::Legendre), d + 1, d).error().unwrap(), 1.0, 1e-12);
        let lobatto = (2 * d) as f64 / (2 * d + 1) as f64;
        assert_close(white(Scheme::Lobatto, d + 1, d).error().unwrap(), lobatto, 1e-12);
    }
}

#[test]
fn many_chebyshev_nodes_have_a_closed_form() {
    // E[T_k²] = 1 − 1/(4k² − 1), halved, and the sum telescopes.
    for (n, d) in [(30_000, 50), (900, 600)] {
        let expected = (d as f64 + 1.0 - d as f64 / (2 * d + 1) as f64) / n as f64;
        let experiment = white(Scheme::Gauss(Family::Chebyshev), n, d);
        assert_close(experiment.error().unwrap(), expected, 1e-11);
    }
}

#[test]
fn the_error_keeps_its_digits_where_a_dense_factorisation_keeps_none() {
    assert_close(equispaced(61, 60).error().unwrap(), 7.116926095375154e27, 1e-11);
    assert_close(equispaced(101, 100).error().unwrap(), 1.0848955509521384e51, 1e-11);
    assert_close(equispaced(300, 150).error().unwrap(), 6.688840807588268e25, 1e-11);
    let drifting = equispaced(81, 80).with_noise(Noise::equal(1.0).unwrap().ar1(0.5).unwrap());
    assert_close(drifting.error().unwrap(), 8.141900602359754e38, 1e-11);
    assert_close(equispaced(81, 80).condition_number().unwrap(), 4.005124320742352e21, 1e-11);
}

#[test]
fn repeating_every_node_divides_the_error() {
    for copies in [3, 1200] {
        let once = equispaced(61, 60);
        let repeated = once.clone().with_nodes(once.nodes.repeat(copies));
        assert_close(repeated.error().unwrap(), 7.116926095375154e27 / copies as f64, 1e-11);
    }
}

#[test]
fn close_pairs_of_nodes_take_more_digits() {
    let pairs = (-5..=5).flat_map(|k| [0.0, 0.5f64.powi(40)].map(|gap| f64::from(k) / 8.0 + gap));
    let experiment = equispaced(22, 15).with_nodes(pairs.collect::<Vec<f64>>());
    assert_close(experiment.error().unwrap(), 1.0689338367973239e32, 1e-11);
}

#[test]
fn values_at_the_nodes_survive_high_degrees() {
    let experiment = equispaced(101, 80);
    let leverage = experiment.leverage().unwrap();
    assert_close(leverage.iter().sum(), 81.0, 1e-12);
    assert_close(leverage[25], 0.759887197636005, 1e-11);
    assert_close(experiment.variance_at(&[1.0]).unwrap()[0], 1.0, 1e-11);
    let ends = experiment.nodes.iter().map(|x| if x.abs() > 0.95 { 1.0 } else { 1e-12 });
    let noise = Noise::per_node(ends.collect::<Vec<f64>>()).unwrap();
    assert_close(experiment.with_noise(noise).error().unwrap(), 51.27533116766002, 1e-6);
}

#[test]
fn one_spare_node_gives_binomial_leverages() {
    // The residuals are a multiple of the alternating binomial coefficients.
    let leverage = equispaced(301, 299).leverage().unwrap();
    let share = |k: i32| (f64::from(301 - k) / f64::from(k)).powi(2);
    let squares: Vec<f64> = (0..=300).map(|i| (1..=i).map(share).product()).collect();
    let total: f64 = squares.iter().sum();
    leverage
        .iter()
        .zip(&squares)
        .for_each(|(&h, square)| assert_close(h, 1.0 - square / total, 1e-12));
}

#[test]
fn every_singular_value_of_a_vandermonde_matrix_is_right() {
    let nodes = Scheme::Equispaced.points(120, Interval::new(1.0, 3.0).unwrap()).unwrap();
    let experiment = equispaced(2, 0).with_nodes(nodes).with_basis(Basis::monomial(24).unwrap());
    let values = experiment.singular_values().unwrap();
    assert_close(values[0], 612781264196.0077, 1e-11);
    assert_close(values[12], 0.015449957043655791, 1e-11);
    assert_close(values[24], 1.6580848625190884e-17, 1e-11);
}

#[test]
fn singular_values_of_a_given_matrix_are_right_down_to_zero() {
    let values = singular_values(&dmatrix![1.0, 1.0; 1e-100, -1e-100]).unwrap();
    assert_close(values[1], 2f64.sqrt() * 1e-100, 1e-12);
    let values = singular_values(&dmatrix![1.0, 2.0, 3.0; 2.0, 4.0, 6.0]).unwrap();
    assert_close(values[0], 70f64.sqrt(), 1e-12);
    assert_eq!(values[1..], [0.0]);
}

#[test]
fn an_autoregression_equals_its_covariance_matrix() {
    let matrix = DMatrix::from_fn(40, 40, |i, j| 0.04 * 0.9f64.powi(i.abs_diff(j) as i32));
    for noise in [Noise::equal(0.2).unwrap().ar1(0.9), Noise::covariance(matrix)] {
        let plain = equispaced(40, 9).with_noise(noise.unwrap());
        assert_close(plain.error().unwrap(), 0.035923999307782464, 1e-11);
        assert_close(
            plain.with_weights(Weights::Gls).error().unwrap(),
            0.035699440376778774,
            1e-11,
        );
    }
}

#[test]
fn the_mean_of_a_long_autoregression_has_a_closed_form() {
    let (n, rho) = (20_000.0, 0.5);
    let noise = Noise::equal(1.0).unwrap().ar1(rho).unwrap();
    let plain = equispaced(n as usize, 0).with_noise(noise);
    assert_close(plain.error().unwrap(), (3.0 * n - 4.0) / (n * n), 1e-12);
    let best = (1.0 + rho) / (n - (n - 2.0) * rho);
    assert_close(plain.with_weights(Weights::Gls).error().unwrap(), best, 1e-12);
}

#[test]
fn weights_do_not_change_an_interpolant_however_small_they_are() {
    let weights = Weights::PerNode(vec![1.0, 1e-200, 1e-300].into());
    assert_close(equispaced(3, 2).with_weights(weights).error().unwrap(), 0.8, 1e-12);
}

#[test]
fn lebesgue_constants_match_known_values() {
    let constant = |experiment: Experiment| experiment.lebesgue(Interval::STANDARD).unwrap();
    assert_close(constant(equispaced(3, 2)), 1.25, 1e-13);
    assert_close(constant(white(Scheme::Gauss(Family::Legendre), 3, 2)), 7.0 / 3.0, 1e-13);
    assert_close(constant(equispaced(9, 0)), 1.0, 1e-13);
    assert_close(constant(equispaced(50, 49)), 1865926066323.5996, 1e-8);
    assert_close(constant(equispaced(60, 20)), 6.545437672696252, 1e-8);
}

#[test]
fn a_discrete_law_on_the_nodes_gives_the_mean_leverage() {
    let experiment = equispaced(101, 90);
    let measure = Measure::discrete(&experiment.nodes, None).unwrap();
    assert_close(experiment.with_measure(measure).error().unwrap(), 91.0 / 101.0, 1e-12);
}

#[test]
fn impossible_questions_are_refused_with_the_reason() {
    assert!(matches!(equispaced(700, 699).error(), Err(Error::Overflow(_))));
    let pairs = equispaced(6, 3).with_nodes(vec![-1.0, -1.0, 0.0, -0.0, 1.0, 1.0]);
    assert!(matches!(pairs.error(), Err(Error::TooFewNodes { degree: 3, distinct: 3 })));
    let singular = Noise::covariance(DMatrix::from_element(3, 3, 1.0)).unwrap();
    let common = equispaced(3, 1).with_noise(singular);
    assert_close(common.error().unwrap(), 1.0, 1e-12);
    assert!(
        common.with_weights(Weights::Gls).error().unwrap_err().to_string().contains("singular")
    );
}
