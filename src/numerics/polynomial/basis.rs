//! Bases of the polynomials up to a degree, each given by a three-term recurrence.

use std::sync::Arc;

use nalgebra::DMatrix;

use super::Polynomial;
use crate::number;
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::Real;
use crate::numerics::{Error, Family, Interval, Map, Measure, Recurrence, Result, limits};

/// One row of t·p_k = a·p_{k+1} + b·p_k + c·p_{k−1}.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Terms<T = f64> {
    pub a: T,
    pub b: T,
    pub c: T,
}

/// Which polynomials a [`Basis`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BasisKind {
    /// Powers of t.
    Monomial,
    /// A classical family, orthonormal or else scaled as in textbooks.
    #[allow(missing_docs)]
    Family { family: Family, normalized: bool },
    /// The orthonormal polynomials of some other measure.
    Orthonormal,
    /// Newton's products (t − b_0) ⋯ (t − b_{k−1}), scaled, for nodes that span this interval.
    Newton(Interval),
}

/// Polynomials p_0, …, p_d of exact degrees 0, …, d. Clones share their coefficients.
///
/// ```
/// use orthofit::numerics::{Basis, Family, Function, Interval};
///
/// let textbook = Basis::family(Family::Legendre, 3, Interval::STANDARD, false)?;
/// assert_eq!(textbook.polynomial(2)?.at(0.5)?, -0.125);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    kind: BasisKind,
    map: Map,
    constant: f64,
    terms: Arc<[Terms]>,
}

impl Basis {
    /// A family `on` an interval: orthonormal for w(t(x)) dx if `normalized`, else the textbook
    /// P_k, T_k, H_k or L_k. Hermite and Laguerre polynomials ignore the interval.
    pub fn family(family: Family, degree: usize, on: Interval, normalized: bool) -> Result<Self> {
        let map = family.checked()?.map(on)?;
        let mut constant = 1.0;
        if normalized {
            constant = (family.mass() * map.scale).sqrt().recip();
        }
        if constant == 0.0 {
            return Err(Error::Overflow("the mass of this weight function".into()));
        }
        let kind = BasisKind::Family { family, normalized };
        Self { kind, map, constant, terms: Arc::new([]) }.with_degree(degree)
    }

    /// 1, x, …, x^`degree`.
    pub fn monomial(degree: usize) -> Result<Self> {
        Self::powers(degree, Map::IDENTITY)
    }

    /// 1, t, …, t^`degree`.
    pub fn powers(degree: usize, map: Map) -> Result<Self> {
        Self { kind: BasisKind::Monomial, map, constant: 1.0, terms: Arc::new([]) }
            .with_degree(degree)
    }

    /// The polynomials that are orthonormal for the law of a measure.
    pub fn orthonormal(measure: &Measure, degree: usize) -> Result<Self> {
        Self::from_recurrence(&measure.recurrence_to_degree(degree)?, degree)
    }

    /// q_0, …, q_`degree` of a recurrence with at least `degree` rows.
    pub fn from_recurrence(recurrence: &Recurrence, degree: usize) -> Result<Self> {
        let (alpha, beta) = (recurrence.alpha(), recurrence.beta());
        let highest = beta.iter().take_while(|&&beta| beta > 0.0).count();
        if degree > highest {
            return Err(Error::Invalid(format!(
                "the measure has only {}, so its orthonormal polynomials end at degree {highest}",
                number::counted(highest + 1, "distinct point")
            )));
        }
        let row =
            |k: usize| Terms { a: beta[k], b: alpha[k], c: if k == 0 { 0.0 } else { beta[k - 1] } };
        let classical = |family| BasisKind::Family { family, normalized: true };
        Ok(Self {
            kind: recurrence.family().map_or(BasisKind::Orthonormal, classical),
            map: recurrence.map(),
            constant: recurrence.mass().sqrt().recip(),
            terms: (0..degree).map(row).collect(),
        })
    }

    /// Newton's basis for these nodes in t. Each factor is divided by `capacity`.
    pub(super) fn newton(nodes: &[f64], capacity: f64, map: Map, span: Interval) -> Self {
        let terms = nodes.iter().map(|&b| Terms { a: capacity, b, c: 0.0 }).collect();
        Self { kind: BasisKind::Newton(span), map, constant: 1.0, terms }
    }

    /// The monic polynomials that are orthogonal for a normal law. Their recurrence is exact.
    pub(in crate::numerics) fn monic_hermite(degree: usize, mean: f64, sd: f64) -> Self {
        let terms = (0..degree).map(|k| Terms { a: 1.0, b: 0.0, c: k as f64 }).collect();
        Self { kind: BasisKind::Orthonormal, map: Map::new(mean, sd), constant: 1.0, terms }
    }

    /// The same polynomials up to another degree. Where the recurrence is not known that far, any
    /// continuation gives a basis: a measure's repeats its last row, and Newton's its nodes.
    pub fn with_degree(&self, degree: usize) -> Result<Self> {
        let known = self.degree();
        let row = |k: usize| match self.kind {
            _ if k < known => self.terms[k],
            BasisKind::Monomial => Terms { a: 1.0, b: 0.0, c: 0.0 },
            BasisKind::Family { family, normalized } => family_terms(family, normalized, k),
            _ if known == 0 => family_terms(Family::Chebyshev, false, k),
            BasisKind::Orthonormal => Terms { c: self.terms[known - 1].a, ..self.terms[known - 1] },
            BasisKind::Newton(_) => self.terms[k % known],
        };
        if degree == known {
            return Ok(self.clone());
        }
        Ok(Self { terms: (0..limits::check_degree(degree)?).map(row).collect(), ..*self })
    }

    /// Fails unless the basis has a polynomial of this degree.
    pub(super) fn check_reaches(&self, degree: usize) -> Result<()> {
        if degree <= self.degree() {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the basis has degree {}, so it has no polynomial of degree {degree}",
            self.degree()
        )))
    }

    /// Whether the two hold the same polynomials as far as both go.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let is_exact = |basis: &Self| matches!(basis.kind, BasisKind::Family { .. });
        (self.map, self.constant, is_exact(self)) == (other.map, other.constant, is_exact(other))
            && self.terms.iter().zip(other.terms()).all(|(a, b)| a == b)
    }

    pub(super) fn is_orthogonal(&self) -> bool {
        matches!(self.kind, BasisKind::Family { .. } | BasisKind::Orthonormal)
    }

    /// The finite interval that the polynomials belong to, if they have one.
    pub fn interval(&self) -> Option<Interval> {
        match self.kind {
            BasisKind::Family { family, .. } if family.own_interval().is_none() => {
                Interval::new(self.map.to_x(-1.0), self.map.to_x(1.0)).ok()
            }
            BasisKind::Newton(span) => Some(span),
            _ => None,
        }
    }

    /// Which polynomials these are.
    pub fn kind(&self) -> BasisKind {
        self.kind
    }

    /// The highest degree, d.
    pub fn degree(&self) -> usize {
        self.terms.len()
    }

    /// The map from the recurrence's t to x.
    pub fn map(&self) -> Map {
        self.map
    }

    /// p_0.
    pub fn constant(&self) -> f64 {
        self.constant
    }

    /// Rows 0, …, d − 1 of the recurrence, in t.
    pub fn terms(&self) -> &[Terms] {
        &self.terms
    }

    /// [`Self::terms`] in any precision. Those of a family are then no longer rounded to `f64`.
    pub(super) fn terms_in<T: Real>(&self) -> Vec<Terms<T>> {
        let row = |(k, &Terms { a, b, c }): (usize, &Terms)| match self.kind {
            BasisKind::Family { family, normalized } if T::BITS > f64::MANTISSA_DIGITS => {
                family_terms(family, normalized, k)
            }
            _ => Terms { a: a.into(), b: b.into(), c: c.into() },
        };
        self.terms.iter().enumerate().map(row).collect()
    }

    /// Whether each p_k is even or odd about `centre`, as k is.
    pub(in crate::numerics) fn is_symmetric_about(&self, centre: f64) -> bool {
        self.map.origin() == centre.into() && self.terms.iter().all(|row| row.b == 0.0)
    }

    /// The matrix with the entries p_j(`points[i]`).
    pub fn matrix(&self, points: &[f64]) -> Result<DMatrix<f64>> {
        let (n, columns) = (points.len(), self.degree() + 1);
        let count = limits::check_size(n as f64 * columns as f64, "this matrix")?;
        let t: Vec<f64> = points.iter().map(|&x| self.map.to_t(x)).collect();
        let mut entries = limits::reserve(count, "this matrix")?;
        entries.resize(n, self.constant);
        for (k, &Terms { a, b, c }) in self.terms.iter().enumerate() {
            checkpoint()?;
            entries.resize((k + 2) * n, 0.0);
            let (known, next) = entries.split_at_mut((k + 1) * n);
            let (previous, current) = (&known[k.saturating_sub(1) * n..], &known[k * n..]);
            for (((next, t), current), previous) in
                next.iter_mut().zip(&t).zip(current).zip(previous)
            {
                *next = ((t - b) * current - c * previous) / a;
            }
        }
        if entries[count - n..].iter().zip(points).any(|(p, x)| x.is_finite() && !p.is_finite()) {
            return Err(Error::Overflow("a value of the basis at these points".into()));
        }
        Ok(DMatrix::from_vec(n, columns, entries))
    }

    /// p_k.
    pub fn polynomial(&self, k: usize) -> Result<Polynomial> {
        self.check_reaches(k)?;
        Polynomial::new(self, (0..=k).map(|j| f64::from(j == k)).collect())
    }
}

fn family_terms<T: Real>(family: Family, normalized: bool, row: usize) -> Terms<T> {
    let (b, beta) = family.coefficients_in::<T>(row);
    let (k, one, two) = (T::from(row as f64), T::ONE, T::from(2.0));
    let (a, c) = match family {
        _ if normalized => {
            (beta, row.checked_sub(1).map_or(T::ZERO, |k| family.coefficients_in(k).1))
        }
        Family::Legendre => ((k + one) / (two * k + one), k / (two * k + one)),
        Family::Chebyshev if row == 0 => (one, T::ZERO),
        Family::Chebyshev => (0.5.into(), 0.5.into()),
        Family::Hermite => (0.5.into(), k),
        Family::Laguerre { .. } if row == 0 => (-one, T::ZERO),
        Family::Laguerre { alpha } => (-(k + one), -(k + alpha.into())),
        Family::Jacobi { alpha, beta } => {
            let (alpha, beta) = (T::from(alpha), T::from(beta));
            let s = two * k + alpha + beta;
            match row {
                0 => (two / (s + two), T::ZERO),
                _ => (
                    two * (k + one) * (k + alpha + beta + one) / ((s + one) * (s + two)),
                    two * (k + alpha) * (k + beta) / (s * (s + one)),
                ),
            }
        }
    };
    Terms { a, b, c }
}
