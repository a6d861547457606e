//! Loops whose time must grow in proportion to their length.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use orthofit::{Session, Source};

const LOOPS: [(&str, &str); 5] = [
    ("scalar", "s = 0; for k in 1..n { s = s + k*k }"),
    ("vector", "v = []; for k in 1..n { v = concat(v, k) }"),
    ("list", r#"l = ["a"]; for k in 1..n { l = concat(l, ["b"]) }"#),
    ("text", r#"s = ""; for k in 1..n { s = f"{s}x" }"#),
    ("rows", "A = ones(2, n); s = 0; for k in 0..n - 1 { s = s + A[1][k] }"),
];

fn loops(criterion: &mut Criterion) {
    for (name, code) in LOOPS {
        for count in [10_000, 1_000_000] {
            let source = Source::new(name, &format!("n = {count}; {code}"));
            criterion.bench_function(&format!("{name}/{count}"), |b| {
                b.iter(|| Session::new().run(source.clone(), &mut Vec::new()).unwrap())
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = loops
}
criterion_main!(benches);
