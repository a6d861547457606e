//! Every question on seeded random problems: each answer has 9 correct digits, or is refused.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use nalgebra::DMatrix;
use orthofit::numerics::{Error, Experiment, Result, Weights};
use rayon::prelude::*;

use crate::big::{Big, Rows, big, small};
use crate::problems::{Law, Problem};
use crate::reference::Reference;

/// The relative error of an answer, or why there was none.
type Outcome = std::result::Result<f64, String>;

/// The largest error of the `found` values, each relative to its `(truth, scale)`. An overflow is
/// right if, and only if, some true value is beyond the range of `f64`.
fn compare(found: Result<Vec<f64>>, truths: Vec<(f64, f64)>) -> Outcome {
    let error = |(found, &(truth, scale)): (f64, &(f64, f64))| {
        let error = (found - truth).abs() / scale.abs().max(1e-290);
        if error.is_nan() { f64::INFINITY } else { error }
    };
    match found {
        Ok(found) => Ok(found.into_iter().zip(&truths).map(error).fold(0.0, f64::max)),
        Err(Error::Overflow(_)) if truths.iter().any(|(truth, _)| truth.is_infinite()) => Ok(0.0),
        Err(error) => Err(error.to_string()),
    }
}

fn scalar(found: Result<f64>, truth: f64) -> Outcome {
    each(found.map(|value| vec![value]), vec![truth])
}

fn each(found: Result<Vec<f64>>, truths: Vec<f64>) -> Outcome {
    compare(found, truths.into_iter().map(|truth| (truth, truth)).collect())
}

fn symmetric(found: Result<DMatrix<f64>>, Rows(truth): &Rows) -> Outcome {
    let roots: Vec<_> =
        (0..truth.len()).map(|i| truth[i][i].clone().with_precision(64).value().sqrt()).collect();
    let entries = (0..truth.len()).flat_map(|i| (0..truth.len()).map(move |j| (i, j)));
    let truths = entries.map(|(i, j)| (small(&truth[i][j]), small(&(&roots[i] * &roots[j]))));
    compare(found.map(|matrix| matrix.as_slice().to_vec()), truths.collect())
}

/// The first of 1e-13, 1e-12, … within which `value`² is the Gram matrix's eigenvalue of this rank.
fn enclosure(gram: &Rows, rank: usize, value: f64) -> f64 {
    let above = |factor: f64| {
        gram.eigenvalues_above(&(big(value) * big(factor) + big(factor - 1.0) * big(1e-290)).sqr())
    };
    let encloses =
        |&width: &f64| (value < 1e-290 || above(1.0 - width) > rank) && above(1.0 + width) <= rank;
    (-13..0).map(|power| 10f64.powi(power)).find(encloses).unwrap_or(1.0)
}

/// The largest value of the Lebesgue function, from its polynomials' values at Chebyshev points.
fn lebesgue_constant(problem: &Problem, reference: &Reference) -> f64 {
    let (order, on) = (problem.degree + 1, problem.domain);
    let place = |angle: f64| on.centre() + on.radius() * angle.cos();
    let knots: Vec<f64> = (0..order).map(|j| place(PI * (j as f64 + 0.5) / order as f64)).collect();
    let values = reference.cardinal_functions(&knots);
    let lebesgue = |angle: f64| {
        let distance = |k: usize| (on.lower() - knots[k]) + on.radius() * (1.0 + angle.cos());
        let lagrange = |j: usize| {
            (0..order).filter(|&k| k != j).map(|k| distance(k) / (knots[j] - knots[k])).product()
        };
        let lagrange: Vec<f64> = (0..order).map(lagrange).collect();
        let cardinal =
            |i: usize| lagrange.iter().zip(&values).map(|(l, row)| l * row[i]).sum::<f64>().abs();
        (0..problem.nodes.len()).map(cardinal).sum::<f64>()
    };
    let step = PI / (200 * order) as f64;
    let mut grid: Vec<(f64, f64)> =
        (0..=200 * order).map(|k| (lebesgue(k as f64 * step), k as f64 * step)).collect();
    grid.sort_by(|a, b| b.0.total_cmp(&a.0));
    let climb = |&start: &(f64, f64)| {
        (1..25).fold(start, |(value, angle), level| {
            let trials = [-1.0, 1.0].map(|side| angle + side * step * 0.5f64.powi(level));
            trials.into_iter().fold((value, angle), |best, angle| {
                if lebesgue(angle) > best.0 { (lebesgue(angle), angle) } else { best }
            })
        })
    };
    grid[..30].iter().map(|start| climb(start).0).fold(0.0, f64::max)
}

fn distinct(points: impl Iterator<Item = f64>) -> usize {
    points.map(|x| (x + 0.0).to_bits()).collect::<std::collections::HashSet<u64>>().len()
}

fn is_well_posed(problem: &Problem) -> bool {
    let counts = |i: &usize| !matches!(&problem.weights, Weights::PerNode(w) if w[*i] == 0.0);
    let enough_atoms = match (&problem.weights, &problem.law) {
        (Weights::Christoffel, Law::Discrete(points)) => {
            distinct(points.iter().copied()) > problem.degree
        }
        _ => true,
    };
    enough_atoms
        && distinct((0..problem.nodes.len()).filter(counts).map(|i| problem.nodes[i]))
            > problem.degree
}

type Outcomes = Vec<(&'static str, Outcome)>;

fn examine(seed: u64, highest_degree: usize) -> Outcomes {
    let problem = &Problem::random(seed, highest_degree);
    let experiment = &problem.experiment();
    if !is_well_posed(problem) {
        return vec![("ill-posed", Ok(f64::from(experiment.error().is_ok())))];
    }
    let reference = &Reference::new(problem);
    let groups = [errors, influence, matrices].map(|group| group(problem, experiment, reference));
    // Large problems take other paths, on which fewer digits are tried first.
    let size = if seed % 50 == 49 { 1 << 20 } else { 1 << 14 };
    [groups.concat(), repetition(problem, reference, size)].concat()
}

fn errors(problem: &Problem, experiment: &Experiment, reference: &Reference) -> Outcomes {
    let (points, variance) = (&problem.points, reference.variance());
    let at = |truth: &dyn Fn(f64) -> f64| points.iter().map(|&x| truth(x)).collect::<Vec<f64>>();
    let mut outcomes = vec![
        ("variance", scalar(experiment.variance(), variance)),
        ("variance at", each(experiment.variance_at(points), at(&|x| reference.variance_at(x)))),
        ("bias2 at", each(experiment.bias2_at(points), at(&|x| reference.bias2_at(x)))),
    ];
    if let Some(bias2) = reference.bias2() {
        outcomes.push(("bias2", scalar(experiment.bias2(), bias2)));
        outcomes.push(("error", scalar(experiment.error(), variance + bias2)));
    }
    outcomes
}

fn influence(problem: &Problem, experiment: &Experiment, reference: &Reference) -> Outcomes {
    let cardinals = reference.cardinal_functions(&problem.points);
    let lebesgue = cardinals.iter().map(|row| row.iter().map(|value| value.abs()).sum()).collect();
    let constant = lebesgue_constant(problem, reference);
    vec![
        ("amplification", scalar(experiment.amplification(), reference.amplification())),
        ("covariance", symmetric(experiment.covariance(), &reference.covariance())),
        ("leverage", each(experiment.leverage(), reference.leverage())),
        ("lebesgue at", each(experiment.lebesgue_at(&problem.points), lebesgue)),
        ("lebesgue", scalar(experiment.lebesgue(problem.domain), constant)),
    ]
}

fn matrices(problem: &Problem, experiment: &Experiment, reference: &Reference) -> Outcomes {
    let beside_largest = |row: &Vec<Big>| {
        let largest = row.iter().map(|entry| small(entry).abs()).fold(0.0, f64::max);
        row.iter().map(|entry| (small(entry), largest)).collect::<Vec<_>>()
    };
    let entries = reference.matrix().0.iter().flat_map(beside_largest).collect();
    let matrix = experiment.matrix().map(|matrix| matrix.transpose().as_slice().to_vec());
    let gram = reference.gram();
    let mut outcomes =
        vec![("matrix", compare(matrix, entries)), ("gram", symmetric(experiment.gram(), &gram))];
    let svd = match experiment.singular_values() {
        Ok(values) => {
            let (largest, smallest) = (values[0], values[problem.degree]);
            if smallest > 1e-290 {
                outcomes.push(("cond", scalar(experiment.condition_number(), largest / smallest)));
            }
            let ranks = [0, problem.nodes.len() % values.len(), problem.degree];
            Ok(ranks.map(|k| enclosure(&gram, k, values[k])).into_iter().fold(0.0, f64::max))
        }
        Err(Error::Overflow(_)) => Ok(f64::from(gram.eigenvalues_above(&big(f64::MAX).sqr()) == 0)),
        Err(error) => Err(error.to_string()),
    };
    outcomes.push(("svd", svd));
    outcomes
}

/// Sampling every node k times divides the variance by k, until A has about `size` entries.
fn repetition(problem: &Problem, reference: &Reference, size: usize) -> Outcomes {
    let copies = size.div_ceil(problem.nodes.len() * (problem.degree + 1));
    let Some(experiment) = problem.repeated(copies).map(|problem| problem.experiment()) else {
        return vec![];
    };
    let found =
        || Ok([vec![experiment.variance()?], experiment.variance_at(&problem.points)?].concat());
    let truths = [reference.variance(), reference.variance_at(problem.points[0])];
    vec![("many copies", each(found(), truths.map(|truth| truth / copies as f64).to_vec()))]
}

/// Prints a table of the outcomes, and fails on a wrong answer or on more than a few refusals.
fn sweep(seeds: std::ops::Range<u64>, highest_degree: usize) {
    let examine = |seed| (seed, examine(seed, highest_degree));
    let mut questions: BTreeMap<&str, Vec<(u64, Outcome)>> = BTreeMap::new();
    for (seed, outcomes) in seeds.into_par_iter().map(examine).collect::<Vec<_>>() {
        outcomes
            .into_iter()
            .for_each(|(name, outcome)| questions.entry(name).or_default().push((seed, outcome)));
    }
    println!("{:14}{:>8}{:>9}{:>13}", "question", "asked", "refused", "worst error");
    let mut sound = true;
    for (name, outcomes) in questions {
        let refused = outcomes.iter().filter(|(_, outcome)| outcome.is_err()).count();
        let worst = outcomes.iter().flat_map(|(_, outcome)| outcome).fold(0.0, |a, &b| b.max(a));
        println!("{name:14}{:>8}{refused:>9}{worst:>13.0e}", outcomes.len());
        for (seed, outcome) in
            outcomes.iter().filter(|(_, outcome)| !matches!(outcome, Ok(..=1e-10))).take(6)
        {
            println!("    seed {seed}: {outcome:?}");
        }
        sound &= worst <= 1e-9 && refused <= outcomes.len() / 100;
    }
    assert!(sound, "some answers are wrong, or too many are refused");
}

#[test]
fn quick_sweep() {
    sweep(0..80, 12);
}

#[test]
#[ignore = "takes minutes"]
fn whole_sweep() {
    sweep(1000..3200, 30);
}
