//! An experiment made ready for questions, in one precision.
//!
//! Φ holds the values of the φ_k at the nodes, and is only ever formed a block of nodes at a time.
//! G = ΦᵀWΦ is the identity unless W is a full matrix. Then the φ_k belong to its diagonal
//! counterpart, and G is formed and factorised in O(nd²).

use std::collections::HashSet;
use std::ops::Range;

use super::discrete::Atoms;
use super::weights::{BLOCK, Weighting};
use super::{Experiment, Weights, check_finite};
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::{Matrix, dot};
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Answer, Computation, Stir, resolved, settle, unresolved};
use crate::numerics::real::Real;
use crate::numerics::{Error, Result};

/// Something that is computed from a [`Solver`].
pub(super) trait Question {
    /// What comes with the numbers.
    type Extra;

    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, Self::Extra)>;

    /// How many times the work is that of one pass over A, at this degree.
    fn passes(_degree: usize) -> usize {
        1
    }
}

impl Experiment {
    /// Checks the experiment, and answers a question with as many digits as it needs.
    pub(super) fn ask<Q: Question>(&self, what: &str, question: Q) -> Result<(Vec<f64>, Q::Extra)> {
        struct Asked<'a, Q>(&'a Experiment, Q);
        impl<Q: Question> Computation for Asked<'_, Q> {
            type Extra = Q::Extra;
            fn run<T: Real>(&self, stir: Stir) -> Result<(Answer<T>, Q::Extra)> {
                self.1.answer(&Solver::new(self.0, stir)?)
            }
        }
        self.check_solvable()?;
        settle(&Asked(self, question), what, self.size().saturating_mul(Q::passes(self.degree())))
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_finite(&self.nodes, "node")?;
        self.check_weights()
    }

    /// Fails unless the experiment is sound, and its nodes determine a fit.
    pub fn check_solvable(&self) -> Result<()> {
        self.check()?;
        let (degree, mut distinct) = (self.degree(), HashSet::new());
        let counts = |i: usize| !matches!(&self.weights, Weights::PerNode(w) if w[i] == 0.0);
        for i in (0..self.nodes.len()).filter(|&i| counts(i)) {
            // Adding 0 makes −0 the same as 0.
            if distinct.insert((self.nodes[i] + 0.0).to_bits()) && distinct.len() > degree {
                return Ok(());
            }
        }
        Err(Error::TooFewNodes { degree, distinct: distinct.len() })
    }

    /// The number of entries in A.
    pub(super) fn size(&self) -> usize {
        self.nodes.len().saturating_mul(self.degree() + 1)
    }
}

pub(super) struct Solver<'a, T> {
    pub experiment: &'a Experiment,
    pub nodes: &'a [f64],
    pub stir: Stir,
    pub weighting: Weighting<T>,
    pub phi: Sequence<T>,
    /// Cholesky's factor of G, unless G is the identity.
    pub factor: Option<Matrix<T>>,
}

impl<'a, T: Real> Solver<'a, T> {
    fn new(experiment: &'a Experiment, stir: Stir) -> Result<Self> {
        let (nodes, degree) = (&experiment.nodes[..], experiment.degree());
        let weighting = Weighting::new(experiment, stir)?;
        let atoms = Atoms { points: nodes, weights: &weighting.diagonal };
        let phi = atoms.orthonormal(degree, stir)?;
        resolved(phi.constant > T::ZERO)?;
        let mut factor = None;
        if !weighting.is_diagonal() {
            factor = Some(weighting.gram(&phi, nodes)?.cholesky()?.ok_or_else(unresolved)?);
        }
        Ok(Self { experiment, nodes, stir, weighting, phi, factor })
    }

    /// The stretch of this run.
    pub fn stretch(&self) -> T {
        self.stir.stretch.into()
    }

    /// d + 1.
    pub fn order(&self) -> usize {
        self.phi.degree() + 1
    }

    /// Blocks of nodes, for work of about `passes` multiplications on each entry of Φ.
    pub fn blocks(&self, passes: usize) -> Result<Blocks> {
        self.weighting.blocks(self.nodes, self.order() * (8 + passes))
    }

    /// (WΦ)ᵀ at a block of nodes.
    pub fn weighted(&self, block: Range<usize>) -> Result<Matrix<T>> {
        self.weighting.weighted(&self.phi, self.nodes, block)
    }

    /// `matrix`·G⁻¹.
    pub fn solve(&self, mut matrix: Matrix<T>) -> Result<Matrix<T>> {
        if let Some(lower) = &self.factor {
            lower.solve_lower(&mut matrix)?;
            lower.solve_upper(&mut matrix)?;
        }
        Ok(matrix)
    }

    /// The coefficients in the φ_k of the fit to the `values` at each block of nodes.
    pub fn fit(&self, values: impl Fn(Range<usize>) -> Result<Vec<T>> + Sync) -> Result<Vec<T>> {
        let products = self.blocks(1)?.sum(|block| {
            let (y, weighted) = (values(block.clone())?, self.weighted(block)?);
            Ok((0..self.order()).map(|k| dot(&y, &weighted[k])).collect())
        })?;
        Ok(self.solve(Matrix::row(products))?.entries)
    }
}

impl<T: Real> Weighting<T> {
    pub fn blocks(&self, nodes: &[f64], operations: usize) -> Result<Blocks> {
        Blocks::new::<T>(nodes.len(), if self.is_dense() { nodes.len() } else { BLOCK }, operations)
    }

    /// The products pᵀWq of the polynomials' values at the nodes.
    pub fn gram(&self, p: &Sequence<T>, nodes: &[f64]) -> Result<Matrix<T>> {
        let order = p.degree() + 1;
        let blocks = self.blocks(nodes, order * (8 + order / 2))?;
        let entries = blocks.sum(|block| Ok(self.whitened(p, nodes, block)?.gram()?.entries))?;
        Ok(Matrix { rows: order, columns: order, entries })
    }
}
