use std::f64::consts::PI;

use nalgebra::{DMatrix, DVector};
use orthofit::{Session, Source};

use crate::assert_close;
use crate::support::{shown_in, transcript};

/// A session in which a script has run.
struct Solved(Session);

impl Solved {
    fn new(name: &str) -> Self {
        let path = format!("{}/examples/homework/{name}.ofit", env!("CARGO_MANIFEST_DIR"));
        let (mut session, code) = (Session::new(), std::fs::read_to_string(path).unwrap());
        transcript(&mut session, Source::new(name, &code))
            .unwrap_or_else(|error| panic!("{error}"));
        Self(session)
    }

    fn vector(&mut self, expression: &str) -> Vec<f64> {
        let text = shown_in(&mut self.0, &format!("print({expression})"));
        text.trim_matches(['[', ']']).split(", ").map(|word| word.parse().unwrap()).collect()
    }

    fn number(&mut self, expression: &str) -> f64 {
        self.vector(expression)[0]
    }
}

fn powers(points: &[f64], degree: usize) -> DMatrix<f64> {
    DMatrix::from_fn(points.len(), degree + 1, |i, j| points[i].powi(j as i32))
}

#[test]
fn the_best_approximation_leaves_the_tail_of_the_hermite_series() {
    let factorial = |k: u32| (1..=k).map(f64::from).product::<f64>();
    let tail: f64 = (10..40).step_by(2).map(|k| (-1.0_f64).exp() / factorial(k)).sum();
    assert_close(Solved::new("1_best_approximation").number("least"), tail, 1e-11);
}

#[test]
fn the_spread_and_the_condition_match_a_plain_svd() {
    let mut solved = Solved::new("2_powers_and_chebyshev");
    let (a, row) =
        (powers(&solved.vector("sort(random(6, seed=6))"), 4), solved.vector("r[0, ..]"));
    let map = powers(&[0.0, 1.0], 4) * a.clone().pseudo_inverse(0.0).unwrap();
    let noise = DVector::from_vec(solved.vector("0.1*randn(6, seed=106)"));
    for end in 0..2 {
        assert_close(row[end], (&map * &noise)[end].abs(), 1e-9);
        assert_close(row[2 + end], row[end], 1e-9);
        assert_close(row[4 + end], 0.1 * map.row(end).norm(), 1e-9);
    }
    assert_close(row[6], a.singular_values().max() / a.singular_values().min(), 1e-9);
    assert!(solved.number("r[-1, 6] / r[-1, 7]") > 1e6);
}

#[test]
fn lebesgue_constants_match_their_closed_forms() {
    let mut solved = Solved::new("3_lebesgue_constants");
    for (found, n) in solved.vector("t.Chebyshev").into_iter().zip((1..=8).map(|k| 1 << k)) {
        let cotangent = |k| (f64::from(2 * k - 1) * PI / f64::from(4 * n)).tan().recip();
        assert_close(found, (1..=n).map(cotangent).sum::<f64>() / f64::from(n), 1e-10);
    }
    assert_close(solved.number("t.Gauss[0]"), 3f64.sqrt(), 1e-12);
    assert_close(solved.number("t.Lobatto[1]"), 1.5, 1e-12);
}

#[test]
fn interpolation_converges_at_the_rate_of_the_smoothness() {
    let mut solved = Solved::new("4_smoothness");
    assert_close(solved.number("worst(1, 20)"), (20.0 * (PI / 40.0).cos()).recip(), 1e-11);
    for m in [1, 3, 5, 7] {
        assert_close(
            solved.number(&format!("log2(worst({m}, 30)/worst({m}, 60))")),
            m.into(),
            0.03,
        );
    }
}

/// The reference is the solution of the normal equations in 50 digits.
#[test]
fn only_the_stable_algorithms_keep_their_digits() {
    let mut solved = Solved::new("5_four_algorithms");
    assert_close(solved.number("cond + 0"), 117_177_656.202_86, 1e-10);
    assert_close(solved.number("exact[0]"), 1.000_000_000_996_606, 1e-14);
    assert_close(solved.number("exact[2]"), -7.999_981_235_683_346, 1e-11);
    let digits = solved.vector("[correct(c) for c in solutions]");
    assert!(digits[0] < 4.0 && digits[1] < 5.0 && digits[2] > 7.0 && digits[3] > 7.0, "{digits:?}");
}

#[test]
fn ridge_tames_the_fit_that_interpolates() {
    let mut solved = Solved::new("6_overfitting");
    let (a, ys) = (powers(&solved.vector("xs"), 9), DVector::from_vec(solved.vector("ys")));
    let (training, test) = (solved.vector("errors.training"), solved.vector("errors.test"));
    assert_close(training[0], ys.variance().sqrt(), 1e-12);
    assert!(training.is_sorted_by(|a, b| a >= b) && training[9] < 1e-9 && test[9] > 2.0 * test[3]);
    let mut penalty = DMatrix::identity(10, 10) * solved.number("best");
    penalty[(0, 0)] = 0.0;
    let ridge = (a.tr_mul(&a) + penalty).lu().solve(&a.tr_mul(&ys)).unwrap();
    assert_close(solved.number("ridged(best).coeffs[1]"), ridge[1], 1e-8);
    assert!(solved.number("test(ridged(best))") < test[9] / 2.0);
}

/// The variances are tr(B (AᵀA)⁻¹) σ² in 50 digits, with B the Hilbert matrix.
#[test]
fn twelve_settings_repair_the_calibration() {
    let mut solved = Solved::new("7_calibration_points");
    assert_close(solved.number("before"), 58.133_975_866_027_75, 1e-12);
    assert_close(solved.number("after"), 4.539_233_009_127_935e-4, 1e-12);
    assert_eq!(solved.vector("mod(new.x, 5)"), [0.0; 12]);
}
