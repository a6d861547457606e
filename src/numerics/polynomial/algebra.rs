//! Sums, products, derivatives and changes of basis, in O(d²) and in double-double.
//!
//! Multiplying by t is a tridiagonal map on coefficients, so running one polynomial's recurrence on
//! the coefficients of another gives their product, and running it on those of 1 changes the basis.

use super::{Basis, BasisKind, Polynomial, Sequence, Terms};
use crate::number;
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::{Double, Real, vectorised};
use crate::numerics::{Error, Map, Operator, Precise, Result, limits};

impl Polynomial {
    /// The coefficients in another basis, which must reach the polynomial's degree. There is one
    /// for each polynomial of that basis. One that is only what rounding left of a cancellation is
    /// 0, and one with fewer than 11 digits that are right is cut to those.
    pub fn coefficients_in(&self, basis: &Basis) -> Result<Vec<f64>> {
        let polynomial = self.trimmed()?;
        if polynomial.degree() > basis.degree() {
            return Err(Error::Invalid(format!(
                "the polynomial has degree {}, but the basis only reaches degree {}",
                polynomial.degree(),
                basis.degree()
            )));
        }
        // Powers of x that the user gave are exact, and so are their sums and products.
        let rounding = if self.basis.kind() == BasisKind::Monomial { 1e-30 } else { f64::EPSILON };
        let mut coefficients =
            Self::from_precise(basis, polynomial.expressed_in(basis, rounding)?)?.rounded;
        coefficients.resize(basis.degree() + 1, 0.0);
        for (c, error) in coefficients.iter_mut().zip(polynomial.errors_in(basis)?) {
            *c = Precise { value: (*c).into(), error }.justified();
        }
        Ok(coefficients)
    }

    /// The sum.
    pub fn add(&self, other: &Self) -> Result<Self> {
        let (main, minor) = self.ranked(other);
        let basis = main.basis.with_degree(main.degree().max(minor.degree()))?;
        let mut sum = minor.expressed_in(&basis, 0.0)?;
        sum.resize(basis.degree() + 1, Double::ZERO);
        sum.iter_mut().zip(&main.precise).for_each(|(sum, &c)| *sum += c);
        let doubts = [self, other].map(|term| term.doubt_under(|doubt| Ok(doubt.clone())));
        Self::from_precise(&basis, sum)?.trimmed()?.with_doubts(doubts)
    }

    /// The difference.
    pub fn subtract(&self, other: &Self) -> Result<Self> {
        self.add(&other.scaled(-1.0)?)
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
        Self::from_precise(
            &self.basis,
            self.precise.iter().map(|&c| c / Double::from(divisor)).collect(),
        )?
        .with_doubts([self.doubt_under(|doubt| doubt.divided(divisor))])
    }

    /// The product.
    pub fn multiply(&self, other: &Self) -> Result<Self> {
        let (main, minor) = self.ranked(other);
        let basis = main.basis.with_degree(main.degree() + minor.degree())?;
        let doubts = [(self, other), (other, self)]
            .map(|(p, q)| p.doubt_under(|doubt| doubt.multiply(&q.undoubted())));
        Self::from_precise(&basis, minor.times(&main.precise, &basis, 0.0)?)?
            .trimmed()?
            .with_doubts(doubts)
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
        let constant = (other.degree() == 0).then(|| other.rounded[0] * other.basis.constant());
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
        limits::check_degree(self.degree().saturating_mul(inner.degree()))?;
        let constant = |value: Double| Self::from_precise(&Basis::monomial(0)?, vec![value]);
        let t = inner
            .subtract(&constant(self.basis.map().origin())?)?
            .divided(self.basis.map().scale)?;
        let (mut current, mut carried) =
            (constant(self.precise[self.degree()])?, constant(Double::ZERO)?);
        for (&Terms { a, b, c }, &coefficient) in self.basis.terms().iter().zip(&self.precise).rev()
        {
            let scaled = current.divided(a)?;
            let product = t.subtract(&constant(b.into())?)?.multiply(&scaled)?;
            current = product.subtract(&carried)?.add(&constant(coefficient)?)?;
            carried = scaled.scaled(c)?;
        }
        let result = current.scaled(self.basis.constant())?;
        let inherited = result.doubt_under(|doubt| Ok(doubt.clone()));
        result.with_doubts([inherited, self.doubt_under(|doubt| doubt.of(&inner.undoubted()))])
    }

    /// The derivative, in the same basis.
    pub fn derivative(&self) -> Result<Self> {
        let (terms, degree) = (self.basis.terms(), self.degree());
        // The coefficients of p′_{k−1} and p′_k, with a 0 before and after.
        let [mut previous, mut current] = [(); 2].map(|()| vec![Double::ZERO; degree + 2]);
        let mut sum = vec![Double::ZERO; degree.max(1)];
        for (k, &Terms { a, b, c }) in terms.iter().enumerate() {
            checkpoint()?;
            vectorised(
                #[inline(always)]
                || {
                    let inverse = Double::from(a).recip();
                    for j in 0..=k {
                        let (up, down) = (terms[j.saturating_sub(1)].a, terms[k.min(j + 1)].c);
                        let shifted = current[j] * up
                            + current[j + 1] * Double::sum(terms[j].b, -b)
                            + current[j + 2] * down;
                        previous[j + 1] =
                            (shifted - previous[j + 1] * c + f64::from(j == k)) * inverse;
                        sum[j] += previous[j + 1] * self.precise[k + 1];
                    }
                },
            );
            std::mem::swap(&mut previous, &mut current);
        }
        Self::from_precise(&self.basis, sum)?
            .divided(self.basis.map().scale)?
            .with_doubts([self.doubt_under(Self::derivative)])
    }

    /// The polynomial without its leading zeros.
    pub(super) fn trimmed(&self) -> Result<Self> {
        let degree = self.rounded.iter().rposition(|&c| c != 0.0).unwrap_or(0);
        let trimmed = Self::from_precise(&self.basis, self.precise[..=degree].to_vec())?;
        Ok(Self { doubt: self.doubt.clone(), ..trimmed })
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

    fn expressed_in(&self, basis: &Basis, rounding: f64) -> Result<Vec<Double>> {
        if self.basis.agrees_with(basis) {
            return Ok(self.precise.clone());
        }
        self.times(&[Double::from(basis.constant()).recip()], basis, rounding)
    }

    /// The coefficients in `basis` of this polynomial times the one with the coefficients `factor`.
    /// A sum below the share `rounding` of its terms is 0.
    fn times(&self, factor: &[Double], basis: &Basis, rounding: f64) -> Result<Vec<Double>> {
        let cleaned = |(sum, size): (Double, f64)| {
            if sum.high.abs() < 2.0 * rounding * size { Double::ZERO } else { sum }
        };
        Ok(self.sums(factor, basis)?.into_iter().map(cleaned).collect())
    }

    /// The coefficients of [`Self::times`], each with the size of the terms that make it up.
    pub(super) fn sums(&self, factor: &[Double], basis: &Basis) -> Result<Vec<(Double, f64)>> {
        let mut sums = vec![(Double::ZERO, 0.0); self.degree() + factor.len()];
        let mut coefficients = self.precise.iter();
        Sequence::of_basis(&self.basis).expand(
            &Sequence::of_basis(basis),
            factor,
            |row: &[Double]| {
                let Some(&c) = coefficients.next() else { return false };
                vectorised(
                    #[inline(always)]
                    || {
                        for ((sum, size), &entry) in sums.iter_mut().zip(row) {
                            *sum += c * entry;
                            *size += (c.high * entry.high).abs();
                        }
                    },
                );
                true
            },
        )?;
        Ok(sums)
    }
}
