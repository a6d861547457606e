//! Polynomials given by a three-term recurrence, in any precision.
//!
//! t p_k = a_k p_{k+1} + b_k p_k + c_k p_{k−1}, where t = (x − centre)/scale. The same recurrence
//! gives their values at points and, run on vectors, their coefficients in another sequence:
//! Salzer, Comm. ACM 16 (1973).

use crate::numerics::dense::{Matrix, dot};
use crate::numerics::givens::JacobiMatrix;
use crate::numerics::monitor::checkpoint;
use crate::numerics::precision::afford;
use crate::numerics::real::{Double, Real, lifted};
use crate::numerics::{Basis, Map, Recurrence, Result};

/// p_0, …, p_d.
#[derive(Clone)]
pub(crate) struct Sequence<T> {
    centre: Double,
    scale: f64,
    /// p_0.
    pub constant: T,
    a: Vec<T>,
    /// b_d is there too if p_{d+1} is 0, as it is on d + 1 points.
    b: Vec<T>,
    c: Vec<T>,
}

impl<T: Real> Sequence<T> {
    pub fn of_basis(basis: &Basis) -> Self {
        let terms = basis.terms_in::<T>();
        Self {
            centre: basis.map().origin(),
            scale: basis.map().scale,
            constant: basis.constant().into(),
            a: terms.iter().map(|row| row.a).collect(),
            b: terms.iter().map(|row| row.b).collect(),
            c: terms.iter().map(|row| row.c).collect(),
        }
    }

    /// The orthonormal polynomials of a measure in the t of `map`.
    pub fn orthonormal(JacobiMatrix { mass, alpha, beta }: JacobiMatrix<T>, map: Map) -> Self {
        let c = [&[T::ZERO], &beta[..]].concat();
        let constant = mass.sqrt().recip();
        Self { centre: map.centre.into(), scale: map.scale, constant, a: beta, b: alpha, c }
    }

    /// T_0, …, T_`degree` in the t of this sequence, which they must share.
    pub fn chebyshev(&self) -> Self {
        let half =
            |first: T| (0..self.degree()).map(move |k| if k == 0 { first } else { 0.5.into() });
        let (a, c) = (half(T::ONE).collect(), half(T::ZERO).collect());
        Self { constant: T::ONE, a, b: vec![T::ZERO; self.degree()], c, ..*self }
    }

    /// An orthonormal sequence, rounded to `f64`.
    pub fn to_recurrence(&self) -> Recurrence {
        let rounded =
            |terms: &[T]| terms[..self.degree()].iter().map(|term| term.to_f64()).collect();
        let map = Map::new(self.centre.high, self.scale);
        Recurrence::new(map, rounded(&self.b), rounded(&self.a), 1.0)
    }

    pub fn degree(&self) -> usize {
        self.a.len()
    }

    /// For the d + 1 polynomials that are orthonormal on d + 1 points, the recurrence read from its end.
    pub fn reversed(&self) -> Self {
        let [a, b] =
            [&self.a, &self.b].map(|terms| terms.iter().rev().copied().collect::<Vec<T>>());
        Self { c: [&[T::ZERO], &a[..]].concat(), a, b, ..*self }
    }

    /// The same polynomials, as functions of x − `origin`.
    pub fn measured_from(&self, origin: f64) -> Self {
        Self { centre: self.centre + -origin, ..self.clone() }
    }

    /// The matrix with p_k(`points[i]`) in row k and column i.
    pub fn values(&self, points: &[f64]) -> Result<Matrix<T>> {
        self.values_at(&lifted(points))
    }

    /// [`Self::values`] at points that have more digits.
    pub fn values_at(&self, points: &[T]) -> Result<Matrix<T>> {
        let n = points.len();
        let mut values = Matrix::zeros(self.degree() + 1, n)?;
        let mut t = vec![T::ZERO; n];
        T::vectorised(
            #[inline(always)]
            || {
                let (high, low) = (T::from(self.centre.high), T::from(self.centre.low));
                let inverse = T::from(self.scale).recip();
                for (t, &x) in t.iter_mut().zip(points) {
                    *t = (x - high - low) * inverse;
                }
                values[0].fill(self.constant);
                for k in 0..self.degree() {
                    if k % 128 == 127 {
                        checkpoint()?;
                    }
                    let (known, next) = values.entries.split_at_mut((k + 1) * n);
                    let (previous, current) = (&known[k.saturating_sub(1) * n..], &known[k * n..]);
                    let (inverse, b, c) = (self.a[k].recip(), self.b[k], -self.c[k]);
                    for (((next, &t), &p), &q) in next.iter_mut().zip(&t).zip(current).zip(previous)
                    {
                        *next = (t - b).mul_add(p, c * q) * inverse;
                    }
                }
                Ok(values)
            },
        )
    }

    /// The matrix whose row k holds the coefficients of p_k in `other`.
    pub fn expanded_in(&self, other: &Self) -> Result<Matrix<T>> {
        let mut matrix = Matrix::zeros(self.degree() + 1, other.degree() + 1)?;
        let mut rows = matrix.rows_mut();
        self.expand(other, &[other.constant.recip()], |coefficients| {
            rows.next().map(|row| row[..coefficients.len()].copy_from_slice(coefficients)).is_some()
        })?;
        drop(rows);
        Ok(matrix)
    }

    /// The sum of the squares in [`Self::expanded_in`], in O(d) memory. It ends early past `enough`.
    pub fn squares_in(&self, other: &Self, enough: T) -> Result<T> {
        let mut sum = T::ZERO;
        self.expand(other, &[other.constant.recip()], |coefficients| {
            sum += dot(coefficients, coefficients);
            sum <= enough
        })?;
        Ok(sum)
    }

    /// Shows the coefficients in `other` of f·p_0, f·p_1, … to `visit`, for as long as it returns
    /// true. The `factor` f is given by its coefficients in `other`.
    pub(super) fn expand(
        &self,
        other: &Self,
        factor: &[T],
        mut visit: impl FnMut(&[T]) -> bool,
    ) -> Result<()> {
        let size = other.degree() + 1;
        afford::<T>(4.0 * size as f64 * self.degree() as f64)?;
        let [up, level, down] = self.times_t_in(other);
        // Each vector has a 0 before and after it.
        let [mut previous, mut current] = [(); 2].map(|()| vec![T::ZERO; size + 2]);
        current[1..].iter_mut().zip(factor).for_each(|(c, &f)| *c = self.constant * f);
        for k in 0.. {
            if !visit(&current[1..=size.min(k + factor.len())]) || k == self.degree() {
                break;
            }
            if k % 32 == 31 {
                checkpoint()?;
            }
            let n = size.min(k + 1 + factor.len());
            T::vectorised(
                #[inline(always)]
                || {
                    let (inverse, b, c) = (self.a[k].recip(), self.b[k], -self.c[k]);
                    let (next, v) = (&mut previous[1..=n], &current[..n + 2]);
                    let (up, level, down) = (&up[..n], &level[..n], &down[..n]);
                    for j in 0..n {
                        let sides = up[j].mul_add(v[j], down[j].mul_add(v[j + 2], c * next[j]));
                        next[j] = (level[j] - b).mul_add(v[j + 1], sides) * inverse;
                    }
                },
            );
            std::mem::swap(&mut previous, &mut current);
        }
        Ok(())
    }

    /// What coefficient j in `other` takes from j − 1, j and j + 1 on multiplying by this t.
    fn times_t_in(&self, other: &Self) -> [Vec<T>; 3] {
        let inverse = T::from(self.scale).recip();
        let [from, to] = [self.centre, other.centre];
        let shift = (T::from(to.high) - from.high.into()) + (T::from(to.low) - from.low.into());
        let (offset, ratio) = (shift * inverse, T::from(other.scale) * inverse);
        let term = |terms: &[T], j: usize| terms.get(j).map_or(T::ZERO, |&term| ratio * term);
        let places = 0..=other.degree();
        [
            places.clone().map(|j| term(&other.a, j.wrapping_sub(1))).collect(),
            places.clone().map(|j| term(&other.b, j) + offset).collect(),
            places.map(|j| term(&other.c, j + 1)).collect(),
        ]
    }
}
