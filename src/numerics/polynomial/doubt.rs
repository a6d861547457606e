//! How far the coefficients of an approximation may be from the true ones.
//!
//! A change of basis can magnify an error by 2.4^d, so an error that no value shows may be all there
//! is of a coefficient of a high power. The errors are kept as a polynomial of their own, and follow
//! the arithmetic to first order. They are estimates, not bounds.

use std::sync::Arc;

use super::{Basis, BasisKind, Polynomial};
use crate::numerics::real::{Double, Real};
use crate::numerics::{Family, Result};

impl Polynomial {
    /// The same polynomial, with the possible error of each coefficient. A series that has sunk
    /// below its errors is taken to go on falling, so only its first two zeros are in doubt.
    pub(in crate::numerics) fn with_errors(self, mut errors: Vec<f64>) -> Result<Self> {
        errors.truncate(self.trimmed()?.degree() + 3);
        let doubt = Self::new(&self.basis, errors)?;
        self.with_doubts([Some(Ok(doubt))])
    }

    /// The result of a linear operation on the errors, if there are any.
    pub(super) fn doubt_under(
        &self,
        operation: impl FnOnce(&Self) -> Result<Self>,
    ) -> Option<Result<Self>> {
        self.doubt.as_deref().map(operation)
    }

    /// The same polynomial, with the sum of the sizes of these errors as its own.
    pub(super) fn with_doubts<const N: usize>(
        self,
        parts: [Option<Result<Self>>; N],
    ) -> Result<Self> {
        let sizes = |part: Self| {
            Self::from_precise(&part.basis, part.precise.iter().map(|c| c.abs()).collect())
        };
        let parts = parts.into_iter().flatten().map(|part| sizes(part?));
        let sum = parts.reduce(|a, b| a?.add(&b?)).transpose()?;
        Ok(Self { doubt: sum.map(Arc::new), ..self })
    }

    /// The same polynomial, taken as exact.
    pub(super) fn undoubted(&self) -> Self {
        Self { doubt: None, ..self.clone() }
    }

    /// The possible errors of the first coefficients in `basis`. The others have none.
    pub(super) fn errors_in(&self, basis: &Basis) -> Result<Vec<f64>> {
        let (source, share) = match &self.doubt {
            Some(doubt) => (&**doubt, 1.0),
            None if has_rounded_terms(&self.basis) && !self.basis.agrees_with(basis) => {
                (self, f64::EPSILON)
            }
            None => return Ok(Vec::new()),
        };
        let basis = basis.with_degree(basis.degree().max(source.degree()))?;
        let sums = source.sums(&[Double::from(basis.constant()).recip()], &basis)?;
        Ok(sums.into_iter().map(|(_, size)| share * size).collect())
    }
}

fn has_rounded_terms(basis: &Basis) -> bool {
    match basis.kind() {
        BasisKind::Family { family, normalized: false } => {
            matches!(family, Family::Legendre | Family::Jacobi { .. })
        }
        _ => basis.is_orthogonal(),
    }
}
