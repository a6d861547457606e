//! Sums, products, derivatives and changes of basis, in O(d²).
//!
//! Multiplying by t is a tridiagonal map on coefficients, so running one polynomial's recurrence on
//! the coefficients of another gives their product, and running it on those of 1 changes the basis.

use super::recipe::{Recipe, Shaken};
use super::{Basis, BasisKind, Polynomial, Sequence, Terms};
use crate::number;
use crate::numerics::monitor::checkpoint;
use crate::numerics::precision::afford;
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Function, Map, Operator, Result, limits};

/// A leading coefficient of a sum below this share of its terms may be 0.
const CANCELLED: f64 = 1e-10;

impl Polynomial {
    /// The sum.
    pub fn add(&self, other: &Self) -> Result<Self> {
        let (main, minor) = self.ranked(other);
        let basis = main.basis.with_degree(main.degree().max(minor.degree()))?;
        let sum = Self::made(basis, Recipe::Sum(main.clone(), minor.clone()), &[self, other])?;
        let leading = |p: &Self| p.rounded.get(sum.degree()).map_or(0.0, |c| c.abs());
        if leading(&sum) <= CANCELLED * leading(main) { sum.trimmed() } else { Ok(sum) }
    }

    /// The difference.
    pub fn subtract(&self, other: &Self) -> Result<Self> {
        self.add(&other.divided(-1.0)?)
    }

    /// The polynomial times a number.
    pub fn scaled(&self, factor: f64) -> Result<Self> {
        self.multiply(&Self::from_powers(vec![factor])?)
    }

    /// The polynomial divided by a number.
    pub fn divided(&self, divisor: f64) -> Result<Self> {
        if divisor == 0.0 || divisor.is_nan() {
            return Err(Error::Invalid(format!(
                "a polynomial cannot be divided by {}",
                number::exact(divisor)
            )));
        }
        Self::made(self.basis.clone(), Recipe::Quotient(self.clone(), divisor), &[self])
    }

    /// The product.
    pub fn multiply(&self, other: &Self) -> Result<Self> {
        let (main, minor) = self.ranked(other);
        let basis = main.basis.with_degree(main.degree() + minor.degree())?;
        let product =
            Self::made(basis, Recipe::Product(main.clone(), minor.clone()), &[self, other])?;
        if product.rounded[product.degree()] == 0.0 { product.trimmed() } else { Ok(product) }
    }

    /// The polynomial to a whole power.
    pub fn power(&self, exponent: usize) -> Result<Self> {
        limits::check_degree(self.degree().saturating_mul(exponent))?;
        match exponent {
            0 => Self::from_powers(vec![1.0]),
            1 => Ok(self.clone()),
            _ if exponent % 2 == 1 => self.power(exponent - 1)?.multiply(self),
            _ => self.multiply(self)?.power(exponent / 2),
        }
    }

    /// The result of an operator, if that is a polynomial: a sum, a difference, a product, a
    /// quotient by a constant or a whole power.
    pub fn combine(&self, operator: Operator, other: &Self) -> Result<Option<Self>> {
        let constant = (other.degree() == 0).then(|| other.at(0.0)).transpose()?;
        Ok(Some(match (operator, constant) {
            (Operator::Add, _) => self.add(other)?,
            (Operator::Subtract, _) => self.subtract(other)?,
            (Operator::Multiply, _) => self.multiply(other)?,
            (Operator::Divide, Some(divisor)) => self.divided(divisor)?,
            (Operator::Power, Some(k)) if k >= 0.0 && k.fract() == 0.0 => self.power(k as usize)?,
            _ => return Ok(None),
        }))
    }

    /// p(`inner`(x)), by Clenshaw's recurrence on polynomials.
    pub fn of(&self, inner: &Self) -> Result<Self> {
        let degree = limits::check_degree(self.degree().saturating_mul(inner.degree()))?;
        let recipe = Recipe::Composition(self.clone(), inner.clone());
        let composed = Self::made(inner.basis.with_degree(degree)?, recipe, &[self, inner])?;
        Ok(composed.over(inner.range))
    }

    /// The derivative, in the same basis.
    pub fn derivative(&self) -> Result<Self> {
        let basis = self.basis.with_degree(self.degree().saturating_sub(1))?;
        Self::made(basis, Recipe::Derivative(self.clone()), &[self])
    }

    /// The two, first the one whose basis their sum or product keeps: one made for an interval
    /// before powers of x, and then the one of higher degree.
    fn ranked<'a>(&'a self, other: &'a Self) -> (&'a Self, &'a Self) {
        let rank = |p: &Self| {
            let plain = p.basis.kind() == BasisKind::Monomial && p.basis.map() == Map::IDENTITY;
            (!plain && p.degree() > 0, p.degree())
        };
        if rank(other) > rank(self) { (other, self) } else { (self, other) }
    }

    /// For each coefficient in `basis`, what the rounding of this polynomial's own can make of 0.
    pub(super) fn rounding_in(&self, basis: &Basis) -> Result<Vec<f64>> {
        let mut sizes = vec![0.0; self.degree() + 1];
        let own = self.run::<Double>(Shaken::Not)?;
        let (mut coefficients, other) = (own.iter(), Sequence::<Double>::of_basis(basis));
        Sequence::of_basis(&self.basis).expand(&other, &[other.constant.recip()], |row| {
            let Some(c) = coefficients.next() else { return false };
            let terms = row.iter().map(|entry| 2.0 * f64::EPSILON * (c.high * entry.high).abs());
            sizes.iter_mut().zip(terms).for_each(|(size, term)| *size += term);
            true
        })?;
        Ok(sizes)
    }
}

/// The coefficients in `to` of the polynomial with these in `from`.
pub fn expressed<T: Real>(coefficients: &[T], from: &Basis, to: &Basis) -> Result<Vec<T>> {
    match from.agrees_with(to) {
        true => Ok(coefficients.to_vec()),
        false => product(coefficients, from, &[T::from(to.constant()).recip()], to),
    }
}

/// The coefficients in `to` of the polynomial with these in `from`, times a `factor` in `to`.
pub fn product<T: Real>(
    coefficients: &[T],
    from: &Basis,
    factor: &[T],
    to: &Basis,
) -> Result<Vec<T>> {
    let mut sums = vec![T::ZERO; coefficients.len() + factor.len() - 1];
    let mut coefficients = coefficients.iter();
    Sequence::of_basis(from).expand(&Sequence::of_basis(to), factor, |row: &[T]| {
        let Some(&c) = coefficients.next() else { return false };
        T::vectorised(
            #[inline(always)]
            || sums.iter_mut().zip(row).for_each(|(sum, &entry)| *sum += c * entry),
        );
        true
    })?;
    Ok(sums)
}

/// The coefficients in `basis` of the polynomial with these in `from`, of another with the
/// coefficients `inner` in `basis`.
pub fn composition<T: Real>(
    coefficients: &[T],
    from: &Basis,
    inner: &[T],
    basis: &Basis,
) -> Result<Vec<T>> {
    let (one, inner_basis) =
        (T::from(basis.constant()).recip(), basis.with_degree(inner.len() - 1)?);
    let mut t = inner.to_vec();
    t[0] -= T::from_double(from.map().origin()) * one;
    let inverse = T::from(from.map().scale).recip();
    t.iter_mut().for_each(|c| *c *= inverse);
    let (mut current, mut carried) = (vec![coefficients[from.degree()] * one], Vec::new());
    for (Terms { a, b, c }, &coefficient) in
        from.terms_in::<T>().into_iter().zip(coefficients).rev()
    {
        let inverse = a.recip();
        current.iter_mut().for_each(|entry| *entry *= inverse);
        let reach = basis.with_degree(current.len() + inner.len() - 2)?;
        let mut next = product(&t, &inner_basis, &current, &reach)?;
        next.iter_mut().zip(&current).for_each(|(next, &entry)| *next -= b * entry);
        next.iter_mut().zip(&carried).for_each(|(next, &entry)| *next -= entry);
        next[0] += coefficient * one;
        carried =
            std::mem::replace(&mut current, next).into_iter().map(|entry| entry * c).collect();
    }
    Ok(current.into_iter().map(|entry| entry * from.constant().into()).collect())
}

/// The coefficients of the derivative, in the same basis.
pub fn derivative<T: Real>(coefficients: &[T], basis: &Basis) -> Result<Vec<T>> {
    let (terms, degree) = (basis.terms_in::<T>(), basis.degree());
    afford::<T>(4.0 * (degree * degree) as f64)?;
    // The coefficients of p′_{k−1} and p′_k, with a 0 before and after.
    let [mut previous, mut current] = [(); 2].map(|()| vec![T::ZERO; degree + 2]);
    let mut sum = vec![T::ZERO; degree.max(1)];
    for (k, &Terms { a, b, c }) in terms.iter().enumerate() {
        checkpoint()?;
        T::vectorised(
            #[inline(always)]
            || {
                let inverse = a.recip();
                for j in 0..=k {
                    let (up, down) = (terms[j.saturating_sub(1)].a, terms[k.min(j + 1)].c);
                    let shifted =
                        current[j] * up + current[j + 1] * (terms[j].b - b) + current[j + 2] * down;
                    let own = T::from(f64::from(j == k));
                    previous[j + 1] = (shifted - previous[j + 1] * c + own) * inverse;
                    sum[j] += previous[j + 1] * coefficients[k + 1];
                }
            },
        );
        std::mem::swap(&mut previous, &mut current);
    }
    let scale = T::from(basis.map().scale);
    Ok(sum.into_iter().map(|c| c / scale).collect())
}
