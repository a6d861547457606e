//! The best approximation in mean square, to as many digits as are asked of it.
//!
//! Its coefficients are E[f(X) q_k(X)] if the q_k are orthonormal. A recurrence that was rounded
//! leaves them so to only some 14 digits, so the normal equations are then solved by iteration.

use std::sync::{Arc, OnceLock};

use super::density::Density;
use super::{Form, Measure};
use crate::number;
use crate::numerics::adaptive::{Factors, Names, Partition, parity};
use crate::numerics::dense::Matrix;
use crate::numerics::enclosure::{Ball, Extended, Precision, Program, Widest, in_precision};
use crate::numerics::formula::Formula;
use crate::numerics::polynomial::{Sequence, Source};
use crate::numerics::real::{Double, Real, largest};
use crate::numerics::{
    Basis, Error, Experiment, Function, Operator, Polynomial, Recurrence, Result, Rule, Weights,
    cached,
};

const NAMES: Names =
    Names { function: "the function times the density", integral: "the projection" };

/// A pass of the iteration that gains less than this factor ends it.
const LEAST_GAIN: f64 = 1e-3;

/// The coefficients must be known to this share of the largest.
const TOLERANCE: f64 = 1e-9;

impl Measure {
    /// The polynomial of this degree that is closest to f in mean square. Its coefficients are
    /// E[f(X) q_k(X)] for the law's orthonormal q_k.
    pub fn project(&self, function: &dyn Function, degree: usize) -> Result<Polynomial> {
        let degree = self.atoms().map_or(degree, |atoms| degree.min(atoms.x.len() - 1));
        let recurrence = self.recurrence_to_degree(degree)?;
        let basis = Basis::from_recurrence(&recurrence, degree)?;
        if let Some(exact) = self.project_polynomial(function, degree)? {
            return exact.expressed_in(basis);
        }
        let problem = Problem { measure: self.clone(), recurrence, basis: basis.clone() };
        let first = problem.solve::<Double>(function)?;
        let projection =
            Projection { problem, formula: Formula::of(function), levels: Default::default() };
        projection.levels[0].get_or_init(|| first);
        Ok(Polynomial::computed(basis, projection)?
            .sharpened(TOLERANCE)?
            .over(function.own_interval()))
    }

    /// The projection of a polynomial, if it can be had by algebra alone.
    pub(super) fn project_polynomial(
        &self,
        function: &dyn Function,
        degree: usize,
    ) -> Result<Option<Polynomial>> {
        let Some(formula) = Formula::of(function).filter(|f| Program::of(f).degree().is_some())
        else {
            return Ok(None);
        };
        let Some(polynomial) = formula.to_polynomial()? else { return Ok(None) };
        if polynomial.degree() <= degree {
            return Ok(Some(polynomial));
        }
        let Some(basis) = self.exact_basis(polynomial.degree())? else { return Ok(None) };
        polynomial.expressed_in(basis)?.cut_to(degree).map(Some)
    }
}

/// What a projection is onto.
struct Problem {
    measure: Measure,
    recurrence: Recurrence,
    basis: Basis,
}

/// A projection, with its coefficients in each precision so far.
struct Projection {
    problem: Problem,
    /// `None` for a function that can only be sampled.
    formula: Option<Formula>,
    levels: [OnceLock<Vec<Ball<Widest>>>; 3],
}

impl Source for Projection {
    fn coefficients(&self, precision: Precision) -> Result<Vec<Ball<Widest>>> {
        let level = cached(&self.levels[precision as usize], || {
            let below = || self.coefficients(Precision::ALL[precision as usize - 1]);
            let Some(formula) = &self.formula else { return below() };
            let problem = &self.problem;
            match in_precision!(precision, problem.solve(formula)) {
                Err(Error::Limit(_) | Error::Inaccurate(_)) => below(),
                solved => solved,
            }
        });
        level.cloned()
    }
}

/// The integrals against a measure: over its atoms, or over a partition.
enum Sums<'a> {
    Atoms(&'a Rule, Option<Program<'a>>),
    Panels(Partition, Program<'a>),
}

impl Sums<'_> {
    fn of<T: Real>(&mut self, factors: &Factors<T>) -> Result<Vec<Ball<T>>> {
        match self {
            Self::Panels(partition, program) => partition.moments(program, factors),
            Self::Atoms(atoms, program) => factors.over_atoms(atoms, program.as_ref()),
        }
    }
}

impl Problem {
    /// The sums of f against the measure, and those of 1.
    fn sums<'a>(&'a self, function: &'a dyn Function) -> Result<[Sums<'a>; 2]> {
        let density: &Density = match &self.measure.form {
            Form::Continuous(density, _) => density,
            Form::Discrete(discrete) => {
                let atoms = &discrete.atoms;
                return Ok([Some(Program::of(function)), None].map(|f| Sums::Atoms(atoms, f)));
            }
        };
        let weighted = Program::of(function).with(Operator::Multiply, &*density.function);
        let mut partition = Partition::new(&weighted, self.measure.support, NAMES)?;
        let emphasis = |points: &[Double]| self.log_kernels(points, 0.5, 1.0);
        partition.refine(&weighted, Some(&emphasis))?;
        if let Some(x) = partition.underflow(&weighted, &emphasis) {
            return Err(Error::Inaccurate(format!(
                "the projection does not converge: the function grows too fast for the density's \
                 tail, which underflows near x = {}",
                number::rounded(x, 4)
            )));
        }
        let own = Sums::Panels(density.partition()?.clone(), Program::of(&*density.function));
        Ok([Sums::Panels(partition, weighted), own])
    }

    /// The logarithms of `scale`·(Σ q_k²)^`power`.
    fn log_kernels(&self, points: &[Double], power: f64, scale: f64) -> Vec<f64> {
        let log =
            |&x: &Double| power * self.recurrence.log_kernel(x, self.basis.degree()) + scale.ln();
        points.iter().map(log).collect()
    }

    fn solve<T: Real>(&self, function: &dyn Function) -> Result<Vec<Ball<Widest>>> {
        let (degree, map) = (self.basis.degree(), self.basis.map());
        let [mut of_function, mut of_law] = self.sums(function)?;
        let sequence = Sequence::<T>::of_basis(&self.basis);
        let factors = Factors {
            values: &|points| sequence.values_at(points),
            count: degree + 1,
            degree,
            roundings: (degree as f64 + 4.0) * (1.0 + map.centre.abs() / map.scale),
            emphasis: Some(&|points| self.log_kernels(points, 0.5, 1.0)),
            tiny: 1e-12 * map.scale,
        };
        let mass = of_law.of(&Factors::<T>::one())?[0];
        let mean = |sum: Ball<T>| {
            let mid = sum.mid / mass.mid;
            Ball { mid, radius: (sum.radius + Extended::of(mid).abs() * mass.radius) / mass.size() }
        };
        let moments: Vec<Ball<T>> = of_function.of(&factors)?.into_iter().map(mean).collect();
        let (mut coefficients, mut last) = (self.start(function, &moments)?, Extended::INFINITY);
        while self.measure.exact_basis(0)?.is_none_or(|exact| exact.map() != map) {
            let row = Matrix::row(coefficients.iter().map(|c| c.mid).collect());
            let size = largest(&row.entries).to_f64() * (degree as f64 + 1.0).sqrt();
            let times_polynomial = |points: &[T]| {
                let mut values = sequence.values_at(points)?;
                let fitted = row.times(&values)?.entries;
                values
                    .rows_mut()
                    .for_each(|q| q.iter_mut().zip(&fitted).for_each(|(q, &p)| *q *= p));
                Ok(values)
            };
            let emphasis =
                |points: &[Double]| self.log_kernels(points, 1.0, size.max(f64::MIN_POSITIVE));
            let factors = Factors {
                values: &times_polynomial,
                degree: 2 * degree,
                emphasis: Some(&emphasis),
                ..factors
            };
            let misses = of_law.of(&factors)?.into_iter().map(mean).zip(&moments);
            let misses: Vec<_> = misses
                .map(|(own, f)| Ball { mid: f.mid - own.mid, radius: f.radius + own.radius })
                .collect();
            let worst = misses.iter().map(|miss| miss.size()).fold(Extended::ZERO, Extended::max);
            let gains = worst < last * LEAST_GAIN;
            if !gains || !misses[0].radius.is_finite() {
                break;
            }
            let is_done = misses.iter().all(|miss| worst <= miss.radius * 1e6);
            let left = if is_done { Extended::ZERO } else { worst };
            for (c, miss) in coefficients.iter_mut().zip(misses) {
                *c = Ball { mid: c.mid + miss.mid, radius: miss.radius + left };
            }
            last = if is_done { break } else { worst };
        }
        if let Some(is_odd) = self.parity(function)? {
            coefficients
                .iter_mut()
                .skip(usize::from(!is_odd))
                .step_by(2)
                .for_each(|c| *c = Ball::exact(T::ZERO));
        }
        Ok(coefficients.into_iter().map(Ball::converted).collect())
    }

    /// The coefficients from which the iteration starts. Near interpolation, a rounded recurrence is
    /// far from orthonormal on its own atoms, so a fit takes the place of the `moments`.
    fn start<T: Real>(&self, function: &dyn Function, moments: &[Ball<T>]) -> Result<Vec<Ball<T>>> {
        let Some(atoms) = self.measure.atoms() else { return Ok(moments.to_vec()) };
        let finite = |(value, &x): (f64, &f64)| Error::unless_finite(value, "the function", x);
        let values = function.sample(&atoms.x)?.into_iter().zip(&atoms.x).map(finite);
        let weights = Weights::PerNode(Arc::new(atoms.w.clone()));
        let experiment =
            Experiment::new(atoms.x.clone(), self.basis.degree())?.with_weights(weights);
        let fit = experiment
            .fit(&values.collect::<Result<Vec<_>>>()?)?
            .expressed_in(self.basis.clone())?;
        let radius = Extended::from(4.0 * f64::EPSILON * largest(fit.coefficients()));
        Ok(fit.coefficients().iter().map(|&c| Ball { mid: c.into(), radius }).collect())
    }

    /// Whether f is odd, or even, about the centre of a symmetric law, if it is either.
    fn parity(&self, function: &dyn Function) -> Result<Option<bool>> {
        let centre = self.basis.map().centre;
        match self.measure.is_symmetric_about(centre)? && self.basis.is_symmetric_about(centre) {
            true => parity(&Program::of(function), self.measure.bulk()?, centre),
            false => Ok(None),
        }
    }
}
