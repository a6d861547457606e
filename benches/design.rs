//! Choosing points, quantiles and simulation, at textbook sizes and at large ones.
#![allow(missing_docs)]

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use orthofit::numerics::{DesignProblem, Experiment, Interval, Noise, Scheme, Sites, leja};

fn equispaced(count: usize) -> Vec<f64> {
    Scheme::Equispaced.points(count, Interval::STANDARD).unwrap()
}

fn optimal(criterion: &mut Criterion) {
    let plain = |degree| DesignProblem::new(degree).unwrap();
    let unequal = DesignProblem { sigma: Some(Arc::new(|x: f64| 0.1 + x * x)), ..plain(10) };
    let on_grid = DesignProblem { sites: Sites::Grid(equispaced(1001).into()), ..plain(10) };
    let cases = [
        ("7 points, degree 4", plain(4), 7),
        ("100 points, degree 30", plain(30), 100),
        ("1e6 points, degree 30", plain(30), 1_000_000),
        ("25 points, degree 10, unequal noise", unequal, 25),
        ("25 points, degree 10, from a grid", on_grid, 25),
    ];
    let mut group = criterion.benchmark_group("optimal");
    group.sample_size(10);
    for (name, problem, count) in cases {
        group.bench_function(name, |b| b.iter(|| problem.optimal(black_box(count)).unwrap()));
    }
}

fn others(criterion: &mut Criterion) {
    let experiment =
        Experiment::new(equispaced(1000), 30).unwrap().with_noise(Noise::equal(1.0).unwrap());
    let mut group = criterion.benchmark_group("1000 nodes");
    group.sample_size(10);
    group.bench_function("simulate 1e5 trials, degree 30", |b| {
        b.iter(|| experiment.simulate(100_000, 1).unwrap())
    });
    group.bench_function("quantile, degree 30", |b| {
        b.iter(|| experiment.error_quantile(black_box(0.95)).unwrap())
    });
    group.bench_function("leja", |b| b.iter(|| leja(black_box(1000), Interval::STANDARD).unwrap()));
}

criterion_group!(benches, optimal, others);
criterion_main!(benches);
