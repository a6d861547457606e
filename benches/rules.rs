//! Quadrature rules, densities, integrals and polynomial algebra, at a textbook size and a large
//! one.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use gauss_quad::GaussLegendre;
use orthofit::numerics::{
    Family, Function, Interval, Measure, Polynomial, Scheme, integrate, maximum,
};

fn rules(criterion: &mut Criterion) {
    let cases = [
        ("legendre", Scheme::Gauss(Family::Legendre), 1_000_000),
        ("hermite", Scheme::Gauss(Family::Hermite), 100_000),
        ("laguerre", Scheme::Gauss(Family::Laguerre { alpha: 0.0 }), 100_000),
        ("jacobi", Scheme::Gauss(Family::Jacobi { alpha: 0.3, beta: -0.4 }), 100_000),
        ("lobatto", Scheme::Lobatto, 100_000),
        ("clenshaw_curtis", Scheme::ClenshawCurtis, 1_000_000),
        ("equispaced", Scheme::Equispaced, 1_000_000),
    ];
    for (name, scheme, large) in cases {
        for n in [31, large] {
            criterion.bench_function(&format!("{name}/{n}"), |b| {
                b.iter(|| scheme.rule(black_box(n), Interval::STANDARD))
            });
        }
    }
    let n = NonZeroUsize::new(1_000_000).unwrap();
    criterion.bench_function("gauss-quad crate/1000000", |b| {
        b.iter(|| GaussLegendre::new(black_box(n)))
    });
}

fn densities(criterion: &mut Criterion) {
    let logarithm = || Measure::density(Arc::new(|x: f64| -x.ln()), Interval::new(0.0, 1.0)?);
    for n in [30, 500] {
        criterion.bench_function(&format!("gauss rule of -log x/{n}"), |b| {
            b.iter(|| logarithm()?.gauss(n))
        });
    }
    let singular = |x: f64| x.cos() / (1.0 - x * x).sqrt();
    criterion.bench_function("singular integral", |b| {
        b.iter(|| integrate(&singular, Interval::STANDARD))
    });
}

fn polynomials(criterion: &mut Criterion) {
    for n in [21, 501] {
        let x = Scheme::ClenshawCurtis.points(n, Interval::STANDARD).unwrap();
        let y = f64::abs.sample(&x).unwrap();
        let p = Polynomial::interpolate(&x, &y).unwrap();
        let uniform = Measure::uniform(Interval::STANDARD).unwrap();
        criterion.bench_function(&format!("interpolate/{n}"), |b| {
            b.iter(|| Polynomial::interpolate(&x, &y))
        });
        criterion
            .bench_function(&format!("project/{n}"), |b| b.iter(|| uniform.project(&f64::abs, n)));
        criterion.bench_function(&format!("multiply/{n}"), |b| b.iter(|| p.multiply(&p)));
        criterion.bench_function(&format!("roots/{n}"), |b| b.iter(|| p.roots()));
        criterion.bench_function(&format!("maximum/{n}"), |b| {
            b.iter(|| maximum(&p, Interval::STANDARD))
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = rules, densities, polynomials
}
criterion_main!(benches);
