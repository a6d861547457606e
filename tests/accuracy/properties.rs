//! What must hold of any experiment, on seeded random ones.

use nalgebra::{DMatrix, DVector};
use orthofit::numerics::{
    Basis, Error, Experiment, Function, Noise, Scheme, SingularVectors, Weights, singular_values,
    singular_vectors,
};

use crate::known::{assert_close, white};
use crate::problems::Problem;

/// Room for the rounding of two answers that are equal in truth.
const SLACK: f64 = 1.0 + 1e-10;

fn experiments() -> impl Iterator<Item = Experiment> {
    let all = (5000..5150)
        .map(|seed| Experiment { target: None, ..Problem::random(seed, 10).experiment() });
    all.filter(|experiment| experiment.error().is_ok())
}

#[test]
fn gls_is_never_worse_than_other_weights() {
    for experiment in experiments() {
        let best = experiment.clone().with_weights(Weights::Gls).error().unwrap();
        assert!(best <= experiment.error().unwrap() * SLACK);
    }
}

#[test]
fn the_basis_does_not_change_the_error() {
    for experiment in experiments() {
        let powers = experiment.clone().with_basis(Basis::monomial(experiment.degree()).unwrap());
        assert_eq!(powers.error().unwrap(), experiment.error().unwrap());
    }
}

fn assert_interlaced(larger: &[f64], smaller: &[f64]) {
    let mut woven: Vec<f64> = larger.iter().zip(smaller).flat_map(|(&a, &b)| [a, b]).collect();
    woven.extend(larger.get(smaller.len()));
    assert!(woven.windows(2).all(|pair| pair[1] <= pair[0] * SLACK), "{woven:?}");
}

#[test]
fn singular_values_interlace() {
    for experiment in experiments().filter(|experiment| experiment.weights != Weights::Christoffel)
    {
        let before = experiment.singular_values().unwrap();
        assert_interlaced(
            &experiment.singular_values_adding(experiment.nodes[0] * 0.9).unwrap(),
            &before,
        );
        let degree = experiment.degree();
        match experiment.with_degree(degree + 1).unwrap().singular_values() {
            Err(Error::TooFewNodes { .. }) => {}
            after => assert_interlaced(&after.unwrap(), &before),
        }
    }
}

#[test]
fn the_map_from_data_gives_the_covariance_and_the_variance() {
    for experiment in
        experiments().filter(|experiment| !experiment.checked_noise().unwrap().is_correlated())
    {
        let (map, sigma) =
            (experiment.data_to_law().unwrap(), experiment.checked_noise().unwrap().deviations());
        let shares =
            map.column_iter().enumerate().map(|(i, column)| (column * sigma.at(i)).norm_squared());
        let variance = experiment.variance().unwrap();
        assert_close(shares.sum(), variance, 1e-10);
        assert_close(experiment.covariance_in_law().unwrap().trace(), variance, 1e-10);
    }
}

#[test]
fn a_fit_reproduces_a_polynomial_and_its_bias_splits_in_two() {
    let experiment =
        white(Scheme::Equispaced, 30, 6).with_noise(Noise::equal(1.0).unwrap().ar1(0.7).unwrap());
    let experiment = experiment.with_weights(Weights::Gls).with_target(|x: f64| 1.0 / (2.0 + x));
    let values: Vec<f64> = experiment.nodes.iter().map(|x| x.powi(6) - x).collect();
    assert_close(experiment.fit(&values).unwrap().at(2.0).unwrap(), 62.0, 1e-11);
    let bias = experiment.bias().unwrap();
    let parts = bias.remainder + bias.coefficients.iter().map(|c| c * c).sum::<f64>();
    assert_close(parts, experiment.bias2().unwrap(), 1e-9);
}

#[test]
fn colouring_gives_the_covariance() {
    let expected = DMatrix::from_fn(3, 3, |i, j| {
        ((i + 1) * (j + 1)) as f64 * 0.5f64.powi(i.abs_diff(j) as i32)
    });
    for noise in [
        Noise::per_node(vec![1.0, 2.0, 3.0]).unwrap().ar1(0.5),
        Noise::covariance(expected.clone()),
    ] {
        let (noise, mut root) = (noise.unwrap(), DMatrix::identity(3, 3));
        root.as_mut_slice().chunks_mut(3).for_each(|draws| noise.colour(draws).unwrap());
        assert!((&root * root.transpose() - &expected).norm() < 1e-12);
    }
}

fn assert_factors(
    matrix: &DMatrix<f64>,
    values: Vec<f64>,
    SingularVectors { u, v }: SingularVectors,
) {
    let identity = DMatrix::identity(values.len(), values.len());
    assert!((u.tr_mul(&u) - &identity).norm() + (v.tr_mul(&v) - &identity).norm() < 1e-12);
    let product = u * DMatrix::from_diagonal(&DVector::from_vec(values)) * v.transpose();
    assert!((product - matrix).norm() <= 1e-12 * matrix.norm());
}

#[test]
fn singular_vectors_are_orthonormal_and_rebuild_the_matrix() {
    let powers = white(Scheme::Equispaced, 50, 0).with_basis(Basis::monomial(40).unwrap());
    for experiment in [white(Scheme::Lobatto, 9, 8), white(Scheme::Equispaced, 61, 60), powers] {
        let (values, vectors) = (experiment.singular_values(), experiment.singular_vectors());
        assert_factors(&experiment.matrix().unwrap(), values.unwrap(), vectors.unwrap());
    }
    let rank_two = DMatrix::from_fn(4, 6, |i, j| (i + j) as f64);
    for matrix in [rank_two.transpose(), rank_two, DMatrix::zeros(2, 2), DMatrix::identity(3, 3)] {
        assert_factors(
            &matrix,
            singular_values(&matrix).unwrap(),
            singular_vectors(&matrix).unwrap(),
        );
    }
}

#[test]
fn the_digits_do_not_depend_on_the_number_of_threads() {
    let even = white(Scheme::Equispaced, 70_000, 12);
    let crowded =
        even.clone().with_nodes(even.nodes.iter().map(|x| x.powi(2001)).collect::<Vec<f64>>());
    let drifting = even.clone().with_noise(Noise::equal(1.0).unwrap().ar1(0.9).unwrap());
    let experiments = [even, crowded, drifting.clone().with_weights(Weights::Gls), drifting];
    let errors = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| experiments.each_ref().map(|experiment| experiment.error().unwrap()))
    };
    assert_eq!(errors(1), errors(5));
}
