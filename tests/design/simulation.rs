use orthofit::numerics::{Experiment, Noise, random};
use rand::seq::IndexedRandom;

use crate::support::{assert_prints, numbers};
use crate::{assert_close, assert_refused};

const CHOICES: [&[&str]; 6] = [
    &["basis 0", "basis 2", "basis chebyshev 4", "basis monomial 5"],
    &["nodes equispaced 9", "nodes gauss 6", "nodes random 14", "nodes leja 8"],
    &[
        "",
        "measure arcsine",
        "measure normal 0 0.4",
        "measure density(1 + x)",
        "measure discrete(linspace(-1, 1, 7))",
    ],
    &[
        "noise sigma=0.2",
        "noise sigma=0.1 + x^2",
        "noise ar1 -0.6 sigma=0.3",
        "k(s, t) = exp(-abs(s - t)); noise cov=k",
    ],
    &["", "weights gls", "weights christoffel", "weights 2 + x"],
    &["", "target abs(x)", "target exp(2*x)"],
];

#[test]
fn the_formulas_agree_with_real_fits() {
    for seed in 0..40 {
        let mut stream = random::stream(seed, 0);
        let setup = CHOICES.map(|choices| *choices.choose(&mut stream).unwrap()).join("\n");
        let found = numbers(&format!(
            "seed {seed}\n{setup}\ns = simulate trials=4000\n\
             print (s.mean - error)/s.stderr, mean(s.samples <= error(quantile=0.8))"
        ));
        let share_deviation = (0.8 * 0.2 / 4000.0_f64).sqrt();
        assert!(found[0].abs() < 4.5, "{setup}: the mean is off by {found:?}");
        assert!((found[1] - 0.8).abs() < 4.5 * share_deviation, "{setup}: {found:?}");
    }
}

#[test]
fn the_digits_do_not_depend_on_the_threads() {
    let nodes: Vec<f64> = (0..100).map(|i| f64::from(i) / 50.0 - 1.0).collect();
    let experiment = Experiment::new(nodes, 5).unwrap().with_noise(Noise::equal(1.0).unwrap());
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| experiment.simulate(3000, 7).unwrap())
    });
    assert_eq!(one, three);
    assert_ne!(one.mean, experiment.simulate(3000, 8).unwrap().mean);
}

#[test]
fn one_sample_gives_a_chi_square() {
    let found = numbers(
        "s = simulate(nodes=gauss(1), degree=0, sigma=1, trials=40000)\nprint std(s.samples), median(s.samples), s.stderr*200",
    );
    for (found, expected) in found.into_iter().zip([2f64.sqrt(), 0.454_936, 2f64.sqrt()]) {
        assert_close(found, expected, 0.05);
    }
}

#[test]
fn without_noise_every_trial_gives_the_bias() {
    let code = "nodes [-1, 1]; basis 1; target x^2; s = simulate sigma=0; print s.mean, s.stderr";
    assert_prints(code, &[8.0 / 15.0, 0.0], 1e-13);
}

#[test]
fn unreasonable_numbers_of_trials_are_refused() {
    assert_refused("nodes gauss 3; basis 1; simulate sigma=1 trials=1", "at least 2 trials");
    assert_refused("nodes gauss 3; basis 1; simulate sigma=1 trials=1e12", "too large");
}
