//! Polynomials as coefficients in a three-term basis, evaluated by Clenshaw's recurrence.

mod basis;

pub use basis::{Basis, BasisKind, Terms};
use multiversion::multiversion;

use super::{Error, Function, Recurrence, Result};

/// Points evaluated side by side: enough to hide the latency of the recurrence.
const LANES: usize = 32;

/// Σ c_k p_k(x), for the p_k of a [`Basis`].
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial {
    basis: Basis,
    coefficients: Vec<f64>,
}

impl Polynomial {
    /// The polynomial with these coefficients of p_0, p_1, ….
    pub fn new(basis: &Basis, coefficients: Vec<f64>) -> Result<Self> {
        let Some(degree) = coefficients.len().checked_sub(1) else {
            return Err(Error::Invalid("a polynomial needs at least one coefficient".into()));
        };
        let basis =
            if degree == basis.degree() { basis.clone() } else { basis.with_degree(degree)? };
        Ok(Self { basis, coefficients })
    }

    /// The polynomial with these coefficients of a recurrence's q_0, q_1, ….
    pub fn from_recurrence(recurrence: &Recurrence, coefficients: Vec<f64>) -> Result<Self> {
        let degree = coefficients.len().saturating_sub(1);
        Self::new(&Basis::from_recurrence(recurrence, degree)?, coefficients)
    }

    /// The polynomial with these coefficients of 1, x, x², ….
    pub fn from_powers(coefficients: Vec<f64>) -> Result<Self> {
        Self::new(&Basis::monomial(0)?, coefficients)
    }

    /// The basis in which the polynomial is kept.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The coefficients in [`Self::basis`].
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    /// One less than the number of coefficients. The last of them may be 0.
    pub fn degree(&self) -> usize {
        self.basis.degree()
    }

    #[inline(always)]
    fn clenshaw<const N: usize>(&self, t: [f64; N]) -> [f64; N] {
        let mut current = [self.coefficients[self.degree()]; N];
        let mut carried = [0.0; N];
        for (&Terms { a, b, c }, coefficient) in
            self.basis.terms().iter().zip(&self.coefficients).rev()
        {
            let inverse = a.recip();
            for i in 0..N {
                let scaled = current[i] * inverse;
                current[i] = (coefficient - carried[i]) + (t[i] - b) * scaled;
                carried[i] = c * scaled;
            }
        }
        current.map(|sum| sum * self.basis.constant())
    }
}

#[multiversion(targets = "simd")]
fn evaluate(polynomial: &Polynomial, points: &[f64], values: &mut [f64]) {
    let map = polynomial.basis.map();
    for (points, values) in points.chunks(LANES).zip(values.chunks_mut(LANES)) {
        if let [x] = *points {
            values[0] = polynomial.clenshaw([map.to_t(x)])[0];
            continue;
        }
        let mut t = [0.0; LANES];
        t.iter_mut().zip(points).for_each(|(t, &x)| *t = map.to_t(x));
        values.copy_from_slice(&polynomial.clenshaw(t)[..points.len()]);
    }
}

impl Function for Polynomial {
    fn as_polynomial(&self) -> Option<&Polynomial> {
        Some(self)
    }

    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        evaluate(self, points, values);
        Ok(())
    }
}
