use orthofit::numerics::SquaredNormals;

use crate::support::assert_prints;
use crate::{assert_close, assert_refused};

const PROBABILITIES: [f64; 7] = [1e-100, 1e-9, 0.2, 0.5, 0.51, 0.95, 1.0 - 1e-15];

#[test]
fn two_equal_squares_are_exponential() {
    let law = SquaredNormals::new([(3.0, 0.0); 2], 0.0);
    for p in PROBABILITIES {
        assert_close(law.quantile(p).unwrap(), -6.0 * (-p).ln_1p(), 1e-11);
    }
}

#[test]
fn pairs_of_very_different_sizes_are_a_sum_of_exponentials() {
    for small in [0.3, 1e-5, 1e-14] {
        let law = SquaredNormals::new([0.5, 0.5, small / 2.0, small / 2.0].map(|v| (v, 0.0)), 0.0);
        for p in &PROBABILITIES[2..] {
            let x = law.quantile(*p).unwrap();
            assert_close(((-x).exp() - small * (-x / small).exp()) / (1.0 - small), 1.0 - p, 1e-10);
        }
    }
}

#[test]
fn one_shifted_square_is_a_folded_normal() {
    for offset in [0.0, 0.7, 2.0, 12.0, 1e4] {
        for p in (1..50).map(|k| f64::from(k) / 50.0).chain([0.85, 0.851, 1.0 - 1e-15]) {
            let root = SquaredNormals::new([(1.0, offset)], 0.0).quantile(p).unwrap().sqrt();
            let beyond = |z: f64| libm::erfc(z / std::f64::consts::SQRT_2) / 2.0;
            assert_close(beyond(root - offset) + beyond(root + offset), 1.0 - p, 1e-10);
        }
    }
}

/// The values come from a numerical inversion of the Laplace transform in 90 digits.
#[test]
fn set_ups_match_a_reference_in_high_precision() {
    let cases = [
        ("14; basis 8; noise sigma=1", [5.732_948_640_466_495e-8, 1.263_101_754_875_617]),
        ("25; basis 24; noise sigma=1", [0.011_379_328_062_341_81, 257_558_295.867_718]),
        (
            "5; basis 4; noise sigma=10^(-4*(x+1))",
            [4.456_020_676_634_817e-21, 0.197_878_403_575_005_2],
        ),
        (
            "5; basis 3; noise sigma=[1, 0, 0, 0, 2]",
            [2.691_943_693_051_704e-31, 1.138_458_995_359_016],
        ),
        (
            "21; basis 20; noise sigma=0.5; target 1/(1 + 25*x^2)",
            [6.632_877_567_998_88e-4, 548_380.768_420_636],
        ),
    ];
    for (setup, quantiles) in cases {
        let code =
            format!("nodes equispaced {setup}; print error(quantile=1e-30), error(quantile=0.95)");
        assert_prints(&code, &quantiles, 1e-11);
    }
}

#[test]
fn the_density_is_that_of_a_chi_square() {
    let (points, densities) = SquaredNormals::new([(1.0, 0.0)], 0.0).density(1e-3).unwrap();
    assert!(points[0] < 1e-5 && points[points.len() - 1] > 10.0);
    for (x, density) in points.into_iter().zip(densities) {
        assert_close(density, (-x / 2.0).exp() / (std::f64::consts::TAU * x).sqrt(), 1e-8);
    }
}

#[test]
fn at_a_point_it_is_one_square() {
    let code = "nodes [-1, 1]; basis 1; print error(sigma=2, quantile=0.95, at=[0, 1])";
    assert_prints(code, &[2.0, 4.0].map(|variance| variance * 3.841_458_820_694_124), 1e-11);
}

#[test]
fn without_noise_every_quantile_is_the_bias() {
    let code = "nodes [-1, 1]; basis 1; noise sigma=0; print error(quantile=0.1)\n\
                target x^2; print error(quantile=0.9), error(quantile=0.9, at=0.5)";
    assert_prints(code, &[0.0, 8.0 / 15.0, 0.5625], 1e-13);
}

#[test]
fn a_percentage_is_refused() {
    assert_refused("nodes gauss 2; basis 1; error sigma=1 quantile=95", "such as 0.95");
}
