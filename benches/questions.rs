//! The questions about an experiment, at textbook sizes and at large ones.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use orthofit::numerics::{Experiment, Family, Interval, Measure, Noise, Result, Scheme, Weights};

fn white(nodes: Vec<f64>, degree: usize) -> Experiment {
    Experiment::new(nodes, degree).unwrap().with_noise(Noise::equal(1.0).unwrap())
}

fn placed(scheme: Scheme, n: usize, degree: usize) -> Experiment {
    white(scheme.points(n, Interval::STANDARD).unwrap(), degree)
}

fn drawn(law: Result<Measure>, n: usize, degree: usize) -> Experiment {
    white(law.unwrap().sample(n, 1).unwrap(), degree)
}

fn error(criterion: &mut Criterion) {
    let random = |degree| drawn(Measure::uniform(Interval::STANDARD), 1_000_000, degree);
    let drift = || Noise::equal(1.0).unwrap().ar1(0.9).unwrap();
    let unequal = random(50).nodes.iter().map(|x| 0.1 + x * x).collect::<Vec<f64>>();
    let cases = [
        ("31 Gauss nodes, degree 30", placed(Scheme::Gauss(Family::Legendre), 31, 30)),
        ("101 equispaced nodes, degree 100", placed(Scheme::Equispaced, 101, 100)),
        ("3000 Chebyshev nodes, degree 2000", placed(Scheme::Gauss(Family::Chebyshev), 3000, 2000)),
        ("1e6 uniform nodes, degree 50", random(50)),
        ("1e6 normal nodes, degree 50", drawn(Measure::normal(0.0, 0.3), 1_000_000, 50)),
        (
            "1e6 nodes, unequal noise, degree 50",
            random(50).with_noise(Noise::per_node(unequal).unwrap()),
        ),
        ("1e6 nodes, AR(1), degree 20", random(20).with_noise(drift())),
        (
            "1e6 nodes, AR(1), gls, degree 20",
            random(20).with_noise(drift()).with_weights(Weights::Gls),
        ),
    ];
    let mut group = criterion.benchmark_group("error");
    for (name, experiment) in cases {
        group.bench_function(name, |bencher| bencher.iter(|| experiment.error().unwrap()));
    }
}

fn amplification(criterion: &mut Criterion) {
    let sweep: Vec<Experiment> = (31..=1000).map(|n| placed(Scheme::Equispaced, n, 30)).collect();
    criterion.bench_function("amplification/degree 30, every n to 1000", |bencher| {
        bencher.iter(|| {
            sweep.iter().map(|experiment| experiment.amplification().unwrap()).sum::<f64>()
        });
    });
}

fn analysis(criterion: &mut Criterion) {
    for (n, degree) in [(40, 9), (101, 80), (10_000, 100)] {
        let experiment = placed(Scheme::Equispaced, n, degree);
        let mut group = criterion.benchmark_group(format!("{n} equispaced nodes, degree {degree}"));
        let mut time = |name, question: fn(&Experiment) -> bool| {
            group.bench_function(name, |bencher| {
                bencher.iter(|| assert!(question(black_box(&experiment))))
            });
        };
        time("svd", |experiment| experiment.singular_values().is_ok());
        time("cond", |experiment| experiment.condition_number().is_ok());
        time("covariance", |experiment| experiment.covariance().is_ok());
        time("leverage", |experiment| experiment.leverage().is_ok());
        time("lebesgue", |experiment| experiment.lebesgue(Interval::STANDARD).is_ok());
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = error, amplification, analysis
}
criterion_main!(benches);
