//! The diagonal of the hat matrix, which is w_i Σ φ_k(x_i)² for diagonal weights.
//!
//! Near interpolation, φ_k(x_i) decays with k while the recurrence's other solution grows, by up
//! to 2ⁿ. The values are an eigenvector of the whole Jacobi matrix, so the decaying part can be had
//! by running the recurrence backwards: Parlett and Dhillon, Linear Algebra Appl. 267 (1997).

use super::Experiment;
use super::discrete::Atoms;
use super::solver::{Question, Solver};
use crate::numerics::Result;
use crate::numerics::blocks::Blocks;
use crate::numerics::precision::{Answer, NEAR_UNDERFLOW};
use crate::numerics::real::Real;

impl Experiment {
    /// The diagonal of the hat matrix A(AᵀWA)⁻¹AᵀW: how far the fit at each node follows its sample.
    pub fn leverage(&self) -> Result<Vec<f64>> {
        Ok(self.ask("the leverage", Leverage)?.0)
    }
}

struct Leverage;

impl Question for Leverage {
    type Extra = ();
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, ())> {
        let (n, order) = (solver.nodes.len(), solver.order());
        if n == order {
            return Ok((Answer::each(vec![T::ONE; n]), ()));
        }
        if T::UNBOUNDED && solver.factor.is_none() && n <= 4 * order {
            return Ok((
                Answer::above(solver.twisted_leverages()?, vec![NEAR_UNDERFLOW.into()]),
                (),
            ));
        }
        let passes = if solver.factor.is_some() { order } else { 8 };
        let leverages = solver.blocks(passes)?.concat(|block| {
            let mut values = solver.phi.values(&solver.nodes[block.clone()])?;
            if solver.factor.is_some() {
                values = solver.solve(values.transpose()?)?.transpose()?;
            }
            Ok(values.column_products(&solver.weighted(block)?))
        })?;
        Ok((Answer::above(leverages, vec![NEAR_UNDERFLOW.into()]), ()))
    }
}

impl<T: Real> Solver<'_, T> {
    /// Joins the forward and the backward solution where their product is largest, in O(n²).
    fn twisted_leverages(&self) -> Result<Vec<T>> {
        let (n, weights) = (self.nodes.len(), &self.weighting.diagonal);
        let forward = Atoms { points: self.nodes, weights }.orthonormal(n, self.stir)?;
        let (backward, last) = (forward.reversed(), forward.degree());
        Blocks::new::<T>(n, 64, 10 * n)?.concat(|block| {
            let points = &self.nodes[block.clone()];
            let (p, q) = (forward.values(points)?, backward.values(points)?);
            let leverage = |(column, node): (usize, usize)| {
                let (p, q) = (|k: usize| p[k][column], |k: usize| q[last - k][column]);
                let sizes = (0..=last).map(|k| ((p(k) * q(k)).abs(), k));
                let twist =
                    sizes.fold((T::ZERO, 0), |best, new| if new.0 > best.0 { new } else { best }).1;
                let ratio = p(twist) / q(twist);
                let values =
                    (0..self.order()).map(|k| if k <= twist { p(k) } else { ratio * q(k) });
                weights.at(node) * values.fold(T::ZERO, |sum, value| sum + value * value)
            };
            Ok(block.enumerate().map(leverage).collect())
        })
    }
}
