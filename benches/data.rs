//! Reading, writing and fitting data, at a textbook size and a large one.

use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use orthofit::data::{Column, Options, Table, load};
use orthofit::numerics::random::stream;
use orthofit::numerics::{Fit, Model, Observations};
use rand::RngExt;

const SIZES: [usize; 2] = [50, 1_000_000];

/// Noisy samples of eˣ at random points.
fn samples(count: usize) -> [Arc<Vec<f64>>; 2] {
    let mut dice = stream(1, 0);
    let x: Vec<f64> = (0..count).map(|_| dice.random_range(-1.0..1.0)).collect();
    let y: Vec<f64> = x.iter().map(|x| x.exp() + dice.random_range(-0.1..0.1)).collect();
    [x.into(), y.into()]
}

fn files(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("samples.csv");
    for count in SIZES {
        let [x, y] = samples(count);
        let table = Table::new(vec![Column::numbers("x", x), Column::numbers("y", y)]).unwrap();
        table.save(&path, 6).unwrap();
        criterion.bench_function(&format!("save/{count}"), |b| b.iter(|| table.save(&path, 6)));
        criterion.bench_function(&format!("load/{count}"), |b| {
            b.iter(|| load(&path, &Options::default()))
        });
    }
}

fn fits(criterion: &mut Criterion) {
    for count in SIZES {
        let [x, y] = samples(count);
        let data = || Observations::new(x.clone(), y.clone());
        let fit = || Fit::new(&data()?, Model::degree(10)?);
        criterion.bench_function(&format!("fit with standard errors/{count}"), |b| {
            b.iter(|| fit().map(|fit| (fit.coefficients(), fit.standard_errors())))
        });
        criterion.bench_function(&format!("best degree/{count}"), |b| {
            b.iter(|| Fit::with_best_degree(&data()?, 0.0))
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = files, fits
}
criterion_main!(benches);
