//! Averages under a measure: expectations, mean-square distances and best approximations.

use std::sync::Arc;

use super::density::Density;
use super::{Form, Measure};
use crate::number;
use crate::numerics::adaptive::{Names, Panel, Partition};
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::{Double, Real, largest, vectorised};
use crate::numerics::{
    Basis, Error, Experiment, Function, Interval, Landmarks, Operator, Polynomial, Precise,
    Recurrence, Result, Rule, Weights,
};

const NAMES: Names =
    Names { function: "the function times the density", integral: "the expectation" };

/// Up to this degree, refining a projection takes no time that anyone would notice.
const ALWAYS_REFINED: usize = 64;

impl Measure {
    /// E[f(X)].
    pub fn expect(&self, function: &dyn Function) -> Result<f64> {
        self.average(function).map(Precise::justified)
    }

    /// E[(f(X) − p(X))²], to full accuracy as far as the rounding of f − p allows.
    pub fn squared_distance(&self, f: &dyn Function, p: &dyn Function) -> Result<f64> {
        self.average(&Pair { parts: [f, p], join: Join::SquaredDifference })
            .map(|mean| mean.value.high)
    }

    fn average(&self, function: &dyn Function) -> Result<Precise> {
        match &self.form {
            Form::Discrete(discrete) => {
                Ok(Precise { value: discrete.atoms.sum(function)?.into(), error: 0.0 })
            }
            Form::Continuous(density, _) => {
                let mass = density.mass()?;
                let partition = Partition::new(&weighted(function, density), self.support, NAMES)?;
                let Precise { value, error } = partition.integral()?;
                Ok(Precise { value: value / mass, error: error / mass.high })
            }
        }
    }

    /// The polynomial of this degree that is closest to f in mean square. Its coefficients are
    /// E[f(X) q_k(X)] for the law's orthonormal q_k.
    pub fn project(&self, function: &dyn Function, degree: usize) -> Result<Polynomial> {
        let density = match &self.form {
            Form::Discrete(discrete) => return project_on_atoms(&discrete.atoms, function, degree),
            Form::Continuous(density, _) => density,
        };
        let recurrence = self.recurrence_to_degree(degree)?;
        let basis = Basis::from_recurrence(&recurrence, degree)?;
        let (rough, errors) = self.coefficients(function, density, &recurrence, false)?;
        let rough = Polynomial::new(&basis, rough)?;
        let (size, last) = (
            largest(rough.coefficients()),
            largest(&rough.coefficients()[degree.saturating_sub(1)..]),
        );
        let is_precise = function.as_formula().is_some() || function.as_polynomial().is_some();
        if !is_precise || degree > ALWAYS_REFINED && last > 1e-6 * size {
            return rough.with_errors(errors);
        }
        // Projecting what is left gives a close approximation the digits that its error depends on.
        let residual = Pair { parts: [function, &rough], join: Join::Difference };
        let (corrections, errors) = self.coefficients(&residual, density, &recurrence, true)?;
        let sums = rough
            .coefficients()
            .iter()
            .zip(corrections)
            .map(|(&c, correction)| Double::sum(c, correction));
        let rounding = 1e-29 * size;
        Polynomial::from_precise(
            &basis,
            sums.map(|c| if c.high.abs() < rounding { Double::ZERO } else { c }).collect(),
        )?
        .with_errors(errors.into_iter().map(|error| error + rounding).collect())
    }

    /// E[f(X) q_k(X)] for each row k of the recurrence, and their possible errors. `noise` allows f
    /// to be mostly rounding error.
    fn coefficients(
        &self,
        function: &dyn Function,
        density: &Density,
        recurrence: &Recurrence,
        noise: bool,
    ) -> Result<(Vec<f64>, Vec<f64>)> {
        let (degree, weighted) = (recurrence.rows() - 1, weighted(function, density));
        let names = Names { integral: "the projection", ..NAMES };
        let mut partition = Partition::new(&weighted, self.support, names)?;
        let emphasis = |points: &[Double]| {
            points.iter().map(|&x| recurrence.log_kernel(x, degree) / 2.0).collect()
        };
        partition.refine(&weighted, Some(&emphasis))?;
        if !noise {
            partition.integral()?;
            if let Some(x) = partition.underflow(&emphasis) {
                return Err(Error::Inaccurate(format!(
                    "the projection does not converge: the function grows too fast for the \
                     density's tail, which underflows near x = {}",
                    number::rounded(x, 4)
                )));
            }
        }
        let atoms = partition.discretise(&weighted, degree, density.tiny()?)?;
        let mass = density.mass()?.high;
        let inherited = partition.panels().iter().map(Panel::error).sum::<f64>() / mass;
        let moments = moments(&atoms, mass, recurrence, degree)?.into_iter();
        Ok(moments.map(|(moment, rounding)| (moment, rounding + inherited)).unzip())
    }
}

/// Σ w q_k(x) over the atoms for each k ≤ `degree`, with its rounding error. A sum within that is 0.
fn moments(
    atoms: &[(Double, f64)],
    mass: f64,
    recurrence: &Recurrence,
    degree: usize,
) -> Result<Vec<(f64, f64)>> {
    let mut sums = vec![(Double::ZERO, 0.0); degree + 1];
    for block in atoms.chunks(256) {
        checkpoint()?;
        let t: Vec<Double> =
            block.iter().map(|atom| recurrence.map().to_precise_t(atom.0)).collect();
        // Starting from the weights keeps w·q_k in range where q_k alone is not.
        let mut current: Vec<Double> =
            block.iter().map(|atom| Double::from(atom.1 / mass)).collect();
        let mut below = vec![Double::ZERO; block.len()];
        vectorised(
            #[inline(always)]
            || {
                for (((sum, size), &alpha), &beta) in
                    sums.iter_mut().zip(recurrence.alpha()).zip(recurrence.beta())
                {
                    for term in &current {
                        (*sum, *size) = (*sum + term.high, *size + term.high.abs());
                    }
                    let inverse = Double::from(beta).recip();
                    for ((current, below), &t) in current.iter_mut().zip(&mut below).zip(&t) {
                        (*current, *below) =
                            (((t + -alpha) * *current - *below) * inverse, *current * beta);
                    }
                }
            },
        );
    }
    let cleaned = |(k, (sum, size)): (usize, (Double, f64))| {
        let rounding = (2.0 + (k as f64).sqrt()) * f64::EPSILON * size;
        (if sum.high.abs() <= rounding { 0.0 } else { sum.high }, rounding)
    };
    Ok(sums.into_iter().enumerate().map(cleaned).collect())
}

/// The weighted least-squares fit. Past the degree that interpolates, nothing is left to gain.
fn project_on_atoms(atoms: &Rule, function: &dyn Function, degree: usize) -> Result<Polynomial> {
    let finite = |(value, &x): (f64, &f64)| Error::unless_finite(value, "the function", x);
    let values = function
        .sample(&atoms.x)?
        .into_iter()
        .zip(&atoms.x)
        .map(finite)
        .collect::<Result<Vec<_>>>()?;
    let experiment = Experiment::new(atoms.x.clone(), degree.min(atoms.x.len() - 1))?;
    let weights = Weights::PerNode(Arc::new(atoms.w.clone()));
    let fit = Experiment { weights, ..experiment }.fit(&values)?;
    let errors = vec![4.0 * f64::EPSILON * largest(fit.coefficients()); fit.degree() + 1];
    fit.with_errors(errors)
}

fn weighted<'a>(function: &'a dyn Function, density: &'a Density) -> Pair<'a> {
    Pair { parts: [function, &*density.function], join: Join::Weighted }
}

/// A function made of two borrowed ones.
struct Pair<'a> {
    parts: [&'a dyn Function; 2],
    join: Join,
}

enum Join {
    /// The product, which is 0 wherever the second is, whatever the first may be there.
    Weighted,
    Difference,
    SquaredDifference,
}

impl Function for Pair<'_> {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        let samples = self.precisely(&points.iter().map(|&x| x.into()).collect::<Vec<_>>())?;
        values.iter_mut().zip(samples).for_each(|(value, sample)| *value = sample.value.high);
        Ok(())
    }

    fn precisely(&self, points: &[Double]) -> Result<Vec<Precise>> {
        let join = |(a, b): (Precise, Precise)| match self.join {
            Join::Weighted if b.value == Double::ZERO => Precise::default(),
            Join::Weighted => a.binary(Operator::Multiply, b),
            Join::Difference => a.binary(Operator::Subtract, b),
            Join::SquaredDifference => {
                let difference = a.binary(Operator::Subtract, b);
                difference.binary(Operator::Multiply, difference)
            }
        };
        let [first, second] = self.parts.map(|part| part.precisely(points));
        Ok(first?.into_iter().zip(second?).map(join).collect())
    }

    fn landmarks(&self, on: Interval) -> Result<Option<Landmarks>> {
        let [first, second] = self.parts.map(|part| Landmarks::of(part, on));
        let mut both = second?;
        both.merge(first?);
        Ok(Some(both))
    }
}
