//! A fit in one precision.
//!
//! P holds the values at the data of a sequence of polynomials: those orthonormal on the data, or
//! else the powers of x. The coefficients solve H c = PᵀW y, where H = PᵀWP + the ridge. H is the
//! identity in the first case, unless W is a full matrix. P is only formed a block at a time.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::trend::Trend;
use super::{Model, Observations};
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::{Matrix, add_multiple, dot};
use crate::numerics::experiment::{Atoms, Weighting};
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Stir, resolved, unresolved};
use crate::numerics::real::Real;
use crate::numerics::{Basis, Error, Map, PerNode, Result, cached};

/// What is to be fitted, and the solutions that have been found so far.
pub struct Problem {
    pub data: Observations,
    pub model: Model,
    /// An `Option<Arc<Solution<T>>>` for each stretch and precision that was tried.
    solutions: Mutex<Vec<(f64, Box<dyn Any + Send>)>>,
    trend: OnceLock<Option<Box<Trend>>>,
}

impl Problem {
    pub fn new(data: Observations, model: Model) -> Self {
        Self { data, model, solutions: Mutex::default(), trend: OnceLock::new() }
    }

    pub fn trend(&self) -> Result<Option<&Trend>> {
        Ok(cached(&self.trend, || Trend::of(self).map(|trend| trend.map(Box::new)))?.as_deref())
    }

    pub fn solution<T: Real>(&self, stir: Stir) -> Result<Arc<Solution<T>>> {
        let lock = || self.solutions.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock()
            .iter()
            .filter(|entry| entry.0 == stir.stretch)
            .find_map(|entry| entry.1.downcast_ref().cloned());
        let solution: Option<Arc<Solution<T>>> = match known {
            Some(known) => known,
            None => {
                let solution = match Solution::new(&self.data, &self.model, stir) {
                    Err(Error::Inaccurate(_)) => None,
                    solved => Some(Arc::new(solved?)),
                };
                lock().push((stir.stretch, Box::new(solution.clone())));
                solution
            }
        };
        solution.ok_or_else(unresolved)
    }

    /// The powers of x/2^`x_exponent`.
    pub fn powers<T: Real>(&self) -> Result<Sequence<T>> {
        powers(&self.data, &self.model, 1.0)
    }
}

/// Everything is for y/2^`y_exponent`.
pub struct Solution<T> {
    pub weighting: Weighting<T>,
    pub sequence: Sequence<T>,
    /// The coefficient of each polynomial of the sequence.
    pub coefficients: Vec<T>,
    system: Option<System<T>>,
    /// What y is multiplied by, and a stir of it, so that no two runs add the same numbers.
    unit: f64,
    stretch: T,
    /// yᵀWy, and the sum of the weights.
    pub energy: T,
    pub mass: T,
    /// How much less the sum of squares is than that about the mean, or about 0 with no constant.
    pub explained: T,
}

/// H, where it is not the identity.
struct System<T> {
    /// The polynomials of the sequence that are in the model.
    terms: Vec<usize>,
    /// L, with H = LLᵀ.
    factor: Matrix<T>,
    /// The diagonal that a ridge adds.
    penalties: Vec<T>,
    /// H without them, if there is a ridge.
    gram: Option<Matrix<T>>,
}

impl<T: Real> Solution<T> {
    fn new(data: &Observations, model: &Model, stir: Stir) -> Result<Self> {
        let (x, weighting) = (data.weighted_x(), Weighting::new(&data.experiment, stir)?);
        let is_plain = model.is_complete() && model.ridge() == 0.0;
        let sequence = match is_plain {
            true => Atoms { points: x, weights: &weighting.diagonal }
                .orthonormal(model.highest(), stir)?,
            false => powers(data, model, stir.stretch)?,
        };
        resolved(sequence.constant > T::ZERO && sequence.degree() == model.highest())?;
        let mass = match &weighting.diagonal {
            PerNode::Same(weight) => *weight * T::from(x.len() as f64),
            PerNode::Each(weights) => weights.iter().fold(T::ZERO, |sum, &weight| sum + weight),
        };
        let mut solution = Self {
            coefficients: vec![T::ZERO; model.highest() + 1],
            system: None,
            unit: libm::scalbn(1.0, -data.y_exponent),
            stretch: stir.stretch.into(),
            energy: T::ZERO,
            explained: T::ZERO,
            mass,
            weighting,
            sequence,
        };
        if !is_plain || !solution.weighting.is_diagonal() {
            solution.system = Some(solution.system(data, model)?);
        }
        solution.solve(data, model)?;
        Ok(solution)
    }

    fn system(&self, data: &Observations, model: &Model) -> Result<System<T>> {
        let (terms, order) = (model.powers().to_vec(), model.powers().len());
        let entries = self.blocks(data, order / 2)?.sum(|block| {
            let values =
                |run: Range<usize>| rows(self.sequence.values(&data.weighted_x()[run])?, &terms);
            Ok(self.weighting.apply(values, data.count(), block, false)?.gram()?.entries)
        })?;
        let mut matrix = Matrix { rows: order, columns: order, entries };
        let gram = (model.ridge() > 0.0).then(|| matrix.clone());
        // The coefficient of x^k is that of the k-th polynomial over scale^k.
        let inverse = (self.stretch * self.stretch).recip().scaled(-2 * i64::from(data.x_exponent));
        let by_power =
            std::iter::successors(Some(T::from(model.ridge())), |&penalty| Some(penalty * inverse));
        let by_power: Vec<T> = by_power.take(model.highest() + 1).collect();
        let penalty =
            |&power: &usize| if power > 0 && gram.is_some() { by_power[power] } else { T::ZERO };
        let penalties: Vec<T> = terms.iter().map(penalty).collect();
        (0..order).for_each(|k| matrix[k][k] += penalties[k]);
        Ok(System { terms, factor: resolved_factor(matrix)?, penalties, gram })
    }

    fn solve(&mut self, data: &Observations, model: &Model) -> Result<()> {
        let mut sums = self.blocks(data, 1)?.sum(|block| {
            let y =
                |run: Range<usize>| Ok(Matrix::row(self.scaled(&data.values[run], self.stretch)));
            let weighted = self.weighting.apply(y, data.count(), block.clone(), true)?.entries;
            let (p, y) = (self.sequence.values(&data.weighted_x()[block.clone()])?, y(block)?);
            Ok(model
                .powers()
                .iter()
                .map(|&k| &p[k])
                .chain([&y[0]])
                .map(|row| dot(&weighted, row))
                .collect())
        })?;
        sums.iter_mut().for_each(|sum| *sum = *sum / self.stretch);
        self.energy = sums.pop().unwrap_or(T::ZERO) / self.stretch;
        let mut c = Matrix::row(sums);
        if let Some(system) = &self.system {
            system.factor.solve_lower(&mut c)?;
        }
        let beyond_mean = &c[0][usize::from(model.has(0))..];
        self.explained = dot(beyond_mean, beyond_mean);
        if let Some(system) = &self.system {
            system.factor.solve_upper(&mut c)?;
            c[0].iter()
                .zip(&system.penalties)
                .for_each(|(&c, &penalty)| self.explained += penalty * c * c);
        }
        model.powers().iter().zip(c.entries).for_each(|(&k, c)| self.coefficients[k] = c);
        Ok(())
    }

    /// Blocks of the data, for work of about `passes` multiplications on each entry of P.
    pub fn blocks(&self, data: &Observations, passes: usize) -> Result<Blocks> {
        self.weighting.blocks(data.weighted_x(), self.coefficients.len() * (8 + passes))
    }

    fn scaled(&self, y: &[f64], factor: T) -> Vec<T> {
        let mut scaled = vec![T::ZERO; y.len()];
        T::vectorised(
            #[inline(always)]
            || {
                scaled
                    .iter_mut()
                    .zip(y)
                    .for_each(|(scaled, y)| *scaled = T::from(y * self.unit) * factor)
            },
        );
        scaled
    }

    /// What each column of `functionals`, given by its values on the sequence, makes of the fit.
    pub fn apply(&self, functionals: &Matrix<T>) -> Vec<T> {
        let mut sums = vec![T::ZERO; functionals.columns];
        (0..functionals.rows)
            .for_each(|k| add_multiple(&mut sums, self.coefficients[k], &functionals[k]));
        sums
    }

    /// y less the fit, where the sequence has the values `p`.
    pub fn residuals(&self, p: &Matrix<T>, y: &[f64]) -> Vec<T> {
        let mut residuals = self.scaled(y, T::ONE);
        add_multiple(&mut residuals, -T::ONE, &self.apply(p));
        residuals
    }

    /// A and B, for which AᵀB is VᵀH⁻¹V. With `of_noise` it is the covariance of the
    /// functionals V under noise of covariance W⁻¹, which differs only with a ridge. B is `None`
    /// if it equals A.
    pub fn halves(&self, v: Matrix<T>, of_noise: bool) -> Result<(Matrix<T>, Option<Matrix<T>>)> {
        let Some(system) = &self.system else { return Ok((v, None)) };
        let mut a = rows(v, &system.terms)?.transpose()?;
        system.factor.solve_lower(&mut a)?;
        let Some(gram) = system.gram.as_ref().filter(|_| of_noise) else {
            return Ok((a.transpose()?, None));
        };
        system.factor.solve_upper(&mut a)?;
        Ok((a.transpose()?, Some(gram.times_transposed(&a)?)))
    }

    /// The diagonal of the product of [`Self::halves`].
    pub fn squares(&self, v: Matrix<T>, of_noise: bool) -> Result<Vec<T>> {
        let (a, b) = self.halves(v, of_noise)?;
        Ok(a.column_products(b.as_ref().unwrap_or(&a)))
    }
}

/// Cholesky's factor, unless the matrix is singular to within rounding. Runs in two precisions
/// could then agree, on a solution that leaves out the direction which neither resolves.
fn resolved_factor<T: Real>(matrix: Matrix<T>) -> Result<Matrix<T>> {
    let root = |i: usize, j: usize| if i == j { matrix[i][i].sqrt() } else { T::ZERO };
    let mut inverse = Matrix::from_fn(matrix.rows, matrix.rows, root)?;
    let factor = matrix.cholesky()?.ok_or_else(unresolved)?;
    factor.solve_lower(&mut inverse)?;
    let condition = dot(&inverse.entries, &inverse.entries);
    resolved(condition < T::ONE.scaled(i64::from(T::BITS) - 12)).map(|()| factor)
}

fn powers<T: Real>(data: &Observations, model: &Model, stretch: f64) -> Result<Sequence<T>> {
    let map = Map::new(0.0, libm::scalbn(stretch, data.x_exponent));
    Ok(Sequence::of_basis(&Basis::powers(model.highest(), map)?))
}

fn rows<T: Real>(matrix: Matrix<T>, kept: &[usize]) -> Result<Matrix<T>> {
    if kept.len() == matrix.rows {
        return Ok(matrix);
    }
    Matrix::from_fn(kept.len(), matrix.columns, |i, j| matrix[kept[i]][j])
}
