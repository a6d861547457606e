//! The matrix A, its Gram matrix and its singular values.
//!
//! W^½A = QR, where the columns of Q are orthonormal, and column k of R holds the coefficients of
//! the basis's q_k in the polynomials that are orthonormal for W. So the singular values are those
//! of R. R⁻¹ comes from the reverse expansion, not by inverting, so the condition number ‖R‖‖R⁻¹‖
//! needs no more digits however large it is.

use nalgebra::DMatrix;

use super::solver::{Question, Solver};
use super::weights::Weighting;
use super::{Experiment, Weights, check_finite};
use crate::numerics::dense::Matrix;
use crate::numerics::polynomial::Sequence;
use crate::numerics::precision::{Answer, Computation, Stir, resolved, settle};
use crate::numerics::real::{Real, Wide, largest};
use crate::numerics::{Error, Result, SingularVectors, limits};

/// How far the singular values of D^½A may be from 1 in a rule that counts as exact, beyond the
/// d²ε that rounding its nodes accounts for.
const EXACT: f64 = 1e-11;

/// What quadrature weights D tell of the singular values σ of W^½A. With G = AᵀDA,
/// λ_min(G)·min(w_i/d_i) ≤ σ² ≤ λ_max(G)·max(w_i/d_i).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The bound from below.
    pub lower: f64,
    /// The smallest singular value.
    pub smallest: f64,
    /// The largest singular value.
    pub largest: f64,
    /// The bound from above.
    pub upper: f64,
    /// Whether G is the identity: the rule integrates every product of two basis polynomials.
    pub exact: bool,
}

impl Experiment {
    /// A, with A_ij = q_j(x_i).
    pub fn matrix(&self) -> Result<DMatrix<f64>> {
        check_finite(&self.nodes, "node")?;
        self.basis.matrix(&self.nodes)
    }

    /// AᵀWA. Entry (i, j) is right to 10 digits of √(G_ii G_jj).
    pub fn gram(&self) -> Result<DMatrix<f64>> {
        self.check()?;
        let (entries, ()) = settle(&Gram(self), "the Gram matrix", self.size())?;
        Ok(DMatrix::from_vec(self.degree() + 1, self.degree() + 1, entries))
    }

    /// The singular values of W^½A, descending, each right however small it is.
    pub fn singular_values(&self) -> Result<Vec<f64>> {
        Ok(self.ask("a singular value", SingularValues { added: &[] })?.0)
    }

    /// The singular values after adding a node of weight 1 at `x`. They interlace those before.
    pub fn singular_values_adding(&self, x: f64) -> Result<Vec<f64>> {
        check_finite(&[x], "node")?;
        Ok(self.ask("a singular value", SingularValues { added: &[x] })?.0)
    }

    /// U and V in W^½A = U diag(S) Vᵀ. For correlated noise and `gls`, W^½ is the inverse of the
    /// covariance's Cholesky factor.
    pub fn singular_vectors(&self) -> Result<SingularVectors> {
        limits::check_size(self.size() as f64, "the matrix U")?;
        Ok(self.ask("a singular vector", Vectors)?.1)
    }

    /// The largest and the smallest singular value, in far less time than all of them.
    pub fn extreme_singular_values(&self) -> Result<(f64, f64)> {
        let [norm, inverse_norm] = self.norms("a singular value")?;
        Ok((in_range(norm, "the largest singular value")?, inverse_norm.recip().to_f64()))
    }

    /// The ratio of the largest singular value to the smallest.
    pub fn condition_number(&self) -> Result<f64> {
        let [norm, inverse_norm] = self.norms("the condition number")?;
        in_range(norm * inverse_norm, "the condition number").map(|ratio| ratio.max(1.0))
    }

    /// ‖R‖ and ‖R⁻¹‖. Rounding a matrix hardly moves its norm, so that is found in `f64`.
    fn norms(&self, what: &str) -> Result<[Wide<2>; 2]> {
        let ((mut first, powers), order) = (self.ask(what, Triangles)?, self.degree() + 1);
        let second = first.split_off(order * order);
        let norm = |entries, power| -> Result<Wide<2>> {
            Ok(Wide::from(Matrix { rows: order, columns: order, entries }.norm()?).scaled(power))
        };
        Ok([norm(first, powers[0])?, norm(second, powers[1])?])
    }

    /// Bounds on the singular values from the nodes' `quadrature` weights.
    pub fn bounds(&self, quadrature: &[f64]) -> Result<Bounds> {
        let weights = self.diagonal_weights()?.ok_or_else(|| {
            let message = "these bounds compare weights node by node, but the gls weights of \
                           correlated noise are a full matrix; use other weights";
            Error::Invalid(message.into())
        })?;
        let (largest, smallest) = self.extreme_singular_values()?;
        let rule = self.clone().with_weights(Weights::PerNode(quadrature.to_vec().into()));
        let (high, low) = rule.extreme_singular_values()?;
        let ratios = quadrature.iter().enumerate().map(|(i, d)| weights.at(i).sqrt() / d.sqrt());
        let tolerance = EXACT + (self.degree() as f64).powi(2) * f64::EPSILON;
        Ok(Bounds {
            lower: low * ratios.clone().fold(f64::INFINITY, f64::min),
            smallest,
            largest,
            upper: high * ratios.fold(0.0, f64::max),
            exact: (high - 1.0).abs().max((low - 1.0).abs()) <= tolerance,
        })
    }
}

fn in_range(value: Wide<2>, what: &str) -> Result<f64> {
    Some(value.to_f64())
        .filter(|value| value.is_finite())
        .ok_or_else(|| Error::Overflow(what.into()))
}

struct Gram<'a>(&'a Experiment);

impl Computation for Gram<'_> {
    type Extra = ();
    fn run<T: Real>(&self, stir: Stir) -> Result<(Answer<T>, ())> {
        let mut basis = Sequence::<T>::of_basis(&self.0.basis);
        basis.constant *= stir.stretch.into();
        let mut gram = Weighting::new(self.0, stir)?.gram(&basis, &self.0.nodes)?;
        gram.scale((T::from(stir.stretch) * stir.stretch.into()).recip());
        Ok((gram.into_symmetric_answer()?, ()))
    }
}

impl<T: Real> Solver<'_, T> {
    fn basis(&self) -> Sequence<T> {
        Sequence::of_basis(&self.experiment.basis)
    }

    /// Rᵀ.
    fn triangle(&self) -> Result<Matrix<T>> {
        let expansion = self.basis().expanded_in(&self.phi)?;
        self.factor.iter().try_fold(expansion, |expansion, lower| expansion.times(lower))
    }

    /// R⁻¹.
    fn inverse_triangle(&self) -> Result<Matrix<T>> {
        let mut inverse = self.phi.expanded_in(&self.basis())?.transpose()?;
        self.factor.iter().try_for_each(|lower| lower.solve_lower(&mut inverse))?;
        Ok(inverse)
    }
}

struct SingularValues<'a> {
    added: &'a [f64],
}

impl Question for SingularValues<'_> {
    type Extra = ();

    fn passes(degree: usize) -> usize {
        1 + degree / 8
    }

    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, ())> {
        let mut r = solver.triangle()?.transpose()?;
        if self.added.is_empty() {
            return Ok((Answer::each(r.singular_values_given(solver.inverse_triangle()?)?), ()));
        }
        r.entries.extend(solver.basis().values(self.added)?.transpose()?.entries);
        r.rows += self.added.len();
        Ok((Answer::each(r.singular_values()?), ()))
    }
}

/// R and R⁻¹, each over a power of 2 that brings its largest entry near 1.
struct Triangles;

impl Question for Triangles {
    /// The exponents of those powers.
    type Extra = [i64; 2];
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, [i64; 2])> {
        let matrices = [solver.triangle()?.entries, solver.inverse_triangle()?.entries];
        // The factor keeps an entry that is a power of 2 from falling on both sides of it.
        let powers = matrices.each_ref().map(|entries| (largest(entries) * 0.77.into()).exponent());
        resolved(T::UNBOUNDED || powers.iter().all(|power| power.abs() < 800))?;
        let scaled = matrices.into_iter().zip(powers).flat_map(|(entries, power)| {
            let unit = T::ONE.scaled(-power);
            entries.into_iter().map(move |entry| entry * unit)
        });
        Ok((Answer::above(scaled.collect(), vec![T::ONE]), powers))
    }
}

struct Vectors;

impl Question for Vectors {
    type Extra = SingularVectors;
    fn answer<T: Real>(&self, solver: &Solver<T>) -> Result<(Answer<T>, SingularVectors)> {
        let mut left = solver.triangle()?;
        let (mut checked, right) = left.orthogonalise_rows()?;
        if let Some(lower) = &solver.factor {
            lower.solve_upper(&mut left)?;
        }
        let entries = solver.blocks(solver.order())?.concat(|block| {
            let whitened = solver.weighting.whitened(&solver.phi, solver.nodes, block)?;
            Ok(whitened.transpose()?.times_transposed(&left)?.entries)
        })?;
        let u =
            Matrix { rows: solver.nodes.len(), columns: solver.order(), entries }.transpose()?;
        // Equal singular values leave their vectors free, so runs are compared by what is fixed.
        checked.extend(u.column_products(&u).into_iter().map(|leverage| leverage + T::ONE));
        Ok((Answer::each(checked), SingularVectors::new(&u, &right)))
    }
}
