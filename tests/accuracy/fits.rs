//! Data fits on seeded random problems, against the normal equations in high precision.

use std::collections::BTreeMap;

use nalgebra::DMatrix;
use orthofit::numerics::random::stream;
use orthofit::numerics::{
    Error, Fit, Function, Model, Observations, PerNode, Result, Scatter, Weights,
};
use rand::RngExt;
use rayon::prelude::*;

use crate::big::{Big, Rows, big, dot, powers, small};
use crate::problems::{Dependence, Problem};

struct Case {
    x: Vec<f64>,
    y: Vec<f64>,
    scatter: Scatter,
    model: Model,
    point: f64,
}

impl Case {
    fn random(seed: u64, highest_degree: usize) -> Self {
        let Problem { nodes, degree, domain, sigma, dependence, weights, points, .. } =
            Problem::random(seed, highest_degree);
        let mut dice = stream(seed, 1);
        let mut pick = |choices: &[f64]| choices[dice.random_range(0..choices.len())];
        let (unit, stretch) = (pick(&[1.0, 1.0, 1e-7, 1e200, 1e-200]), pick(&[1.0, 1.0, 1e-6]));
        let (offset, noise) = (pick(&[0.0, 0.0, 1e9]), pick(&[0.0, 1e-12, 1e-5, 0.1, 10.0]));
        let (ridge, gaps) = (pick(&[0.0, 0.0, 0.0, 0.0, 1e-9, 2.0]), pick(&[0.0, 0.0, 0.0, 0.5]));
        let curve = |x: &f64| (2.0 * (x - domain.centre()) / domain.radius()).cos();
        let y = nodes
            .iter()
            .map(|x| unit * (offset + curve(x) + noise * dice.random_range(-1.0..1.0)))
            .collect();
        let kept =
            (0..=degree).filter(|&power| power == degree || !dice.random_bool(gaps)).collect();
        let scatter = match (weights, dependence) {
            (_, Dependence::Full(covariance)) => Scatter::Covariance(covariance),
            (Weights::PerNode(weights), _) => Scatter::Weights(weights),
            (Weights::Gls, _) => Scatter::Sigma(PerNode::Each(
                sigma.iter().map(|s| s * unit).collect::<Vec<_>>().into(),
            )),
            _ => Scatter::Unknown,
        };
        let model = Model::with_powers(kept).unwrap().with_ridge(ridge).unwrap();
        Self {
            x: nodes.iter().map(|x| x * stretch).collect(),
            y,
            scatter,
            model,
            point: points[0] * stretch,
        }
    }

    /// W times each column.
    fn weighted(&self, columns: &Rows) -> Rows {
        let weight = |i: usize| match &self.scatter {
            Scatter::Weights(weights) => big(weights[i]),
            Scatter::Sigma(sigma) => big(1.0) / big(sigma.at(i)).sqr(),
            _ => big(1.0),
        };
        match &self.scatter {
            Scatter::Covariance(matrix) => {
                Rows::from_fn(matrix.nrows(), matrix.ncols(), |i, j| big(matrix[(i, j)]))
                    .solve(columns)
            }
            _ => {
                Rows::from_fn(self.x.len(), columns.0[0].len(), |i, j| weight(i) * &columns.0[i][j])
            }
        }
    }

    fn row(&self, x: f64) -> Vec<Big> {
        let all = powers(&big(x), self.model.highest() + 1);
        self.model.powers().iter().map(|&power| all[power].clone()).collect()
    }

    fn square(&self, vector: &[Big]) -> Big {
        dot(vector, &self.weighted(&Rows(vec![vector.to_vec()]).transpose()).transpose().0[0])
    }
}

/// For each quantity, its worst error beside the truth or its floor; NaN if it was refused.
fn errors(case: &Case) -> Result<Vec<(&'static str, f64)>> {
    let data = Observations::with_scatter(case.x.clone(), case.y.clone(), case.scatter.clone())?;
    let fit = Fit::new(&data, case.model.clone())?;
    let (terms, n) = (case.model.powers(), case.x.len());
    let (a, y) = (
        Rows(case.x.iter().map(|&x| case.row(x)).collect()),
        case.y.iter().map(|&y| big(y)).collect::<Vec<_>>(),
    );
    let weighted = case.weighted(&a).transpose();
    let gram = weighted.times(&a);
    let diagonal = |value: &dyn Fn(usize) -> f64| {
        Rows::from_fn(terms.len(), terms.len(), |i, j| big(if i == j { value(i) } else { 0.0 }))
    };
    let ridge = diagonal(&|i| if terms[i] > 0 { case.model.ridge() } else { 0.0 });
    let inverse = Rows::from_fn(terms.len(), terms.len(), |i, j| &gram.0[i][j] + &ridge.0[i][j])
        .solve(&diagonal(&|_| 1.0));
    // Even the reference has too few digits for the worst of these matrices.
    let condition =
        (0..terms.len()).fold(big(0.0), |sum, k| sum + &gram.0[k][k] * &inverse.0[k][k]);
    if condition.sqr() > big(1e300).powi(2.into()) {
        return Ok(vec![]);
    }
    let c = inverse.apply(&weighted.apply(&y));
    let residuals: Vec<Big> = y.iter().zip(a.apply(&c)).map(|(y, fitted)| y - fitted).collect();
    let (mass, energy) = (case.square(&vec![big(1.0); n]), case.square(&y));
    let typical = (&energy / &mass).sqrt();
    let freedom = big(data.count() as f64) - inverse.inner(&gram);
    let covariance = inverse.times(&gram).times(&inverse);

    let mut found = Vec::new();
    let mut compare = |name, values: Result<Vec<f64>>, truths: Vec<(Big, Big)>| {
        let error = |(value, (truth, floor)): (&f64, &(Big, Big))| {
            let error = small(
                &((big(*value) - truth).sqr()
                    / (truth.sqr() + floor.sqr() + big(1e-300).powi(4.into()))),
            );
            error.sqrt()
        };
        let is_beyond = |(truth, _): &(Big, Big)| !small(truth).is_normal();
        found.push((
            name,
            match values {
                Ok(values) => values.iter().zip(&truths).map(error).fold(0.0, f64::max),
                Err(Error::Overflow(_) | Error::Inaccurate(_)) if truths.iter().any(is_beyond) => {
                    0.0
                }
                // A ridge that outweighs the data by 1e300 shrinks a standard error out of reach.
                Err(Error::Inaccurate(_))
                    if name == "standard errors" && case.model.ridge() > 0.0 =>
                {
                    0.0
                }
                Err(_) => f64::NAN,
            },
        ));
    };
    let used = |values: Vec<f64>| terms.iter().map(|&power| values[power]).collect::<Vec<f64>>();
    let one = |value: Result<f64>| value.map(|value| vec![value]);
    let reach = case.row(case.x.iter().fold(1e-300, |most, x| x.abs().max(most)));
    let least = &typical * big(1e-11);
    compare(
        "coefficients",
        fit.coefficients().map(used),
        c.iter().zip(&reach).map(|(c, reach)| (c.clone(), &least / reach)).collect(),
    );
    compare(
        "value",
        one(fit.at(case.point)),
        vec![(dot(&c, &case.row(case.point)), &typical * big(1e-3))],
    );
    let spread = (dot(&residuals, &residuals) / big(n as f64)).sqrt() * big(1e-2) + &least;
    compare(
        "residuals",
        fit.residuals(),
        residuals.iter().map(|r| (r.clone(), spread.clone())).collect(),
    );
    let rss = case.square(&residuals);
    if small(&freedom) < 1e-3 || rss < &energy * big(1e-40) {
        return Ok(found);
    }
    let variance = &rss / &freedom;
    compare("deviation", one(fit.residual_deviation()), vec![(variance.sqrt(), big(0.0))]);
    let scale = if data.noise().is_some() { big(1.0) } else { variance };
    let root = |square: &Big| ((square * &scale).sqrt(), big(0.0));
    compare(
        "standard errors",
        fit.standard_errors().map(used),
        (0..terms.len()).map(|k| root(&covariance.0[k][k])).collect(),
    );
    let band = fit.predict(&[case.point], 0.9).map(|band| band.standard_errors);
    compare("band", band, vec![root(&covariance.form(&case.row(case.point)))]);
    let last = terms.len() - 1;
    let corner = |matrix: DMatrix<f64>| vec![matrix[(terms[0], terms[last])]];
    if let Ok(matrix) = fit.covariance() {
        let floor = root(&covariance.0[0][0]).0 * root(&covariance.0[last][last]).0 * big(1e-3);
        compare("covariance", Ok(corner(matrix)), vec![(&covariance.0[0][last] * &scale, floor)]);
    }
    let left_out = fit.leave_one_out_error();
    if !matches!(left_out, Err(Error::Invalid(_))) {
        let leverage = |i: usize| {
            dot(
                &a.0[i],
                &inverse.apply(&weighted.0.iter().map(|row| row[i].clone()).collect::<Vec<_>>()),
            )
        };
        let errors: Vec<Big> = (0..n).map(|i| &residuals[i] / (big(1.0) - leverage(i))).collect();
        compare("leave-one-out", one(left_out), vec![(case.square(&errors) / &mass, big(0.0))]);
    }
    Ok(found)
}

fn sweep(count: u64, highest_degree: usize) {
    let run = |seed| match errors(&Case::random(seed, highest_degree)) {
        Ok(errors) => errors.into_iter().map(|(name, error)| (name, error, seed)).collect(),
        Err(Error::Invalid(_)) => vec![],
        Err(error) => panic!("seed {seed}: {error}"),
    };
    let outcomes: Vec<(&str, f64, u64)> = (0..count).into_par_iter().flat_map_iter(run).collect();
    let mut worst: BTreeMap<&str, (usize, f64)> = BTreeMap::new();
    for &(name, error, _) in &outcomes {
        let (count, most) = worst.entry(name).or_default();
        (*count, *most) = (*count + 1, most.max(error));
    }
    worst.iter().for_each(|(name, (count, most))| {
        println!("{name}: {count} answers, worst error {most:.1e}")
    });
    let faults: Vec<_> =
        outcomes.iter().filter(|(_, error, _)| error.is_nan() || *error > 1e-9).collect();
    assert!(faults.is_empty() && worst["coefficients"].0 as u64 > count / 2, "{faults:?}");
}

#[test]
fn random_fits_have_nine_digits() {
    sweep(60, 8);
}

#[test]
#[ignore = "takes minutes"]
fn thousands_of_random_fits_have_nine_digits() {
    sweep(2000, 24);
}
