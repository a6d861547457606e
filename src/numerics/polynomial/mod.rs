//! Polynomials as coefficients in a three-term basis, evaluated by Clenshaw's recurrence.
//!
//! A polynomial stays in the basis that it was made in, which suits its interval, and is turned
//! into powers of x only when those are asked for. Its coefficients are double-double, so that
//! sums, products and derivatives lose nothing that a later cancellation would need.

mod algebra;
mod basis;
mod doubt;
mod interpolation;
mod roots;
mod sequence;
mod zeros;

use std::sync::Arc;

pub use basis::{Basis, BasisKind, Terms};
pub(super) use sequence::Sequence;

use super::monitor::checkpoint;
use super::real::{Double, Real, vectorised};
use super::{Error, Function, Interval, Landmarks, Precise, Recurrence, Result};

/// Points evaluated side by side: enough to hide the latency of the recurrence.
const LANES: usize = 32;

/// Σ c_k p_k(x), for the p_k of a [`Basis`].
///
/// ```
/// use orthofit::numerics::{Function, Polynomial};
///
/// let p = Polynomial::from_powers(vec![-4.0, 0.0, 1.0])?;
/// assert_eq!(p.roots()?, [-2.0, 2.0]);
/// assert_eq!(p.multiply(&p)?.derivative()?.at(1.0)?, -12.0);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial {
    basis: Basis,
    precise: Vec<Double>,
    rounded: Vec<f64>,
    /// The possible errors of the coefficients, where they come from a function.
    doubt: Option<Arc<Self>>,
}

impl Polynomial {
    /// The polynomial with these coefficients of p_0, p_1, ….
    pub fn new(basis: &Basis, coefficients: Vec<f64>) -> Result<Self> {
        if let Some(k) = coefficients.iter().position(|c| c.is_nan()) {
            return Err(Error::Invalid(format!("coefficient {k} of the polynomial is nan")));
        }
        basis.check_reaches(coefficients.len().saturating_sub(1))?;
        Self::from_precise(basis, coefficients.into_iter().map(Double::from).collect())
    }

    /// [`Self::new`] with more digits, in a basis that is continued as far as they need.
    pub(super) fn from_precise(basis: &Basis, precise: Vec<Double>) -> Result<Self> {
        let Some(degree) = precise.len().checked_sub(1) else {
            return Err(Error::Invalid("a polynomial needs at least one coefficient".into()));
        };
        let rounded: Vec<f64> = precise.iter().map(|c| c.high).collect();
        if rounded.iter().any(|c| !c.is_finite()) {
            return Err(Error::Overflow("a coefficient of the polynomial".into()));
        }
        Ok(Self { basis: basis.with_degree(degree)?, precise, rounded, doubt: None })
    }

    /// The polynomial with these coefficients of a recurrence's q_0, q_1, ….
    pub fn from_recurrence(recurrence: &Recurrence, coefficients: Vec<f64>) -> Result<Self> {
        let degree = coefficients.len().saturating_sub(1);
        Self::new(&Basis::from_recurrence(recurrence, degree)?, coefficients)
    }

    /// The polynomial with these coefficients of 1, x, x², ….
    pub fn from_powers(coefficients: Vec<f64>) -> Result<Self> {
        Self::new(&Basis::monomial(coefficients.len().saturating_sub(1))?, coefficients)
    }

    /// The basis in which the polynomial is kept.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The coefficients in [`Self::basis`].
    pub fn coefficients(&self) -> &[f64] {
        &self.rounded
    }

    /// One less than the number of coefficients. The last of them may be 0.
    pub fn degree(&self) -> usize {
        self.basis.degree()
    }

    /// The values at `t`, and the sizes of what was added up for them.
    #[inline(always)]
    fn clenshaw<T: Real, const N: usize>(&self, t: [T; N]) -> ([T; N], [f64; N]) {
        let mut current = [T::from_double(self.precise[self.degree()]); N];
        let (mut carried, mut size) = ([T::ZERO; N], [0.0; N]);
        let least_growth = f64::from(self.basis.is_orthogonal());
        for (&Terms { a, b, c }, &coefficient) in self.basis.terms().iter().zip(&self.precise).rev()
        {
            let (inverse, coefficient) = (T::from(a).recip(), T::from_double(coefficient));
            let (slope, recoil) = (inverse.to_f64().abs(), c.abs());
            for i in 0..N {
                let (scaled, shifted) = (current[i] * inverse, t[i] - b.into());
                let growth = ((shifted.to_f64().abs() - recoil) * slope).max(least_growth);
                size[i] = (size[i] + current[i].to_f64().abs()) * growth;
                current[i] = shifted.mul_add(scaled, coefficient - carried[i]);
                carried[i] = scaled * c.into();
            }
        }
        for i in 0..N {
            size[i] = (size[i] + current[i].to_f64().abs()) * self.basis.constant();
            current[i] *= self.basis.constant().into();
        }
        (current, size)
    }

    /// Passes the value and the size at each point to `store`, with the place for it in `out`.
    #[inline(always)]
    fn run<T: Real, P: Copy, V>(
        &self,
        points: &[P],
        out: &mut [V],
        to_t: impl Fn(P) -> T,
        store: impl Fn(T, f64) -> V,
    ) -> Result<()> {
        for (index, (points, out)) in points.chunks(LANES).zip(out.chunks_mut(LANES)).enumerate() {
            if index % 16 == 15 && self.degree() > 256 {
                checkpoint()?;
            }
            vectorised(
                #[inline(always)]
                || {
                    if points.len() <= 4 {
                        for (&x, out) in points.iter().zip(out) {
                            let ([value], [size]) = self.clenshaw([to_t(x)]);
                            *out = store(value, size);
                        }
                        return;
                    }
                    let mut t = [T::ZERO; LANES];
                    for (t, &x) in t.iter_mut().zip(points) {
                        *t = to_t(x);
                    }
                    let (values, sizes) = self.clenshaw(t);
                    for (i, out) in out.iter_mut().enumerate() {
                        *out = store(values[i], sizes[i]);
                    }
                },
            );
        }
        Ok(())
    }

    /// The value where the recurrence overflowed, and so gave ∞ − ∞.
    fn overflowed(&self, x: f64) -> f64 {
        let Some(degree) = self.rounded.iter().rposition(|&c| c != 0.0).filter(|&k| k > 0) else {
            return self.rounded[0] * self.basis.constant();
        };
        let t = self.basis.map().to_t(x);
        let signs = self.basis.terms()[..degree].iter().map(|row| ((t - row.b) / row.a).signum());
        signs.product::<f64>() * self.rounded[degree] * f64::INFINITY
    }
}

impl Function for Polynomial {
    fn as_polynomial(&self) -> Option<&Polynomial> {
        Some(self)
    }

    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        let map = self.basis.map();
        // Terms in powers or in Newton's products cancel, where those in an orthogonal basis do
        // not.
        if !self.basis.is_orthogonal() {
            self.run(
                points,
                values,
                #[inline(always)]
                |x| map.to_precise_t(x.into()),
                |value, _| value.high,
            )?;
        } else {
            self.run(
                points,
                values,
                #[inline(always)]
                |x| map.to_t(x),
                |value, _| value,
            )?;
        }
        for (value, &x) in
            values.iter_mut().zip(points).filter(|(value, x)| value.is_nan() && !x.is_nan())
        {
            *value = self.overflowed(x);
        }
        Ok(())
    }

    fn precisely(&self, points: &[Double]) -> Result<Vec<Precise>> {
        let (map, mut values) = (self.basis.map(), vec![Precise::default(); points.len()]);
        let bounded = |value, size: f64| Precise { value, error: Precise::ROUNDING * size };
        self.run(
            points,
            &mut values,
            #[inline(always)]
            |x| map.to_precise_t(x),
            bounded,
        )?;
        for (sample, x) in values
            .iter_mut()
            .zip(points)
            .filter(|(sample, x)| sample.value.high.is_nan() && !x.high.is_nan())
        {
            *sample = Precise { value: self.overflowed(x.high).into(), error: 0.0 };
        }
        Ok(values)
    }

    fn landmarks(&self, _on: Interval) -> Result<Option<Landmarks>> {
        Ok(Some(Landmarks::default()))
    }
}
