//! Bases of the polynomials up to a degree, each given by a three-term recurrence.

use std::sync::Arc;

use nalgebra::DMatrix;

use super::Polynomial;
use crate::numerics::monitor::checkpoint;
use crate::numerics::{Error, Family, Interval, Map, Measure, Recurrence, Result, limits};

/// One row of t·p_k = a·p_{k+1} + b·p_k + c·p_{k−1}.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Terms {
    pub a: f64,
    pub b: f64,
    pub c: f64,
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
            return Err(Error::TooFewNodes { degree, distinct: highest + 1 });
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

    /// The same polynomials up to another degree. Those of a measure cannot be extended.
    pub fn with_degree(&self, degree: usize) -> Result<Self> {
        let row = |k: usize| match self.kind {
            BasisKind::Monomial => Some(Terms { a: 1.0, b: 0.0, c: 0.0 }),
            BasisKind::Family { family, normalized: true } => Some(orthonormal_terms(family, k)),
            BasisKind::Family { family, normalized: false } => Some(textbook_terms(family, k)),
            BasisKind::Orthonormal => self.terms.get(k).copied(),
        };
        let terms = (0..limits::check_degree(degree)?).map(row).collect::<Option<_>>();
        Ok(Self { terms: terms.ok_or_else(|| self.lacks(degree))?, ..*self })
    }

    fn lacks(&self, degree: usize) -> Error {
        Error::Invalid(format!(
            "the basis has degree {}, so it has no polynomial of degree {degree}",
            self.degree()
        ))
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
        if k > self.degree() {
            return Err(self.lacks(k));
        }
        Polynomial::new(self, (0..=k).map(|j| f64::from(j == k)).collect())
    }
}

fn orthonormal_terms(family: Family, k: usize) -> Terms {
    let (b, a) = family.coefficients(k);
    Terms { a, b, c: if k == 0 { 0.0 } else { family.coefficients(k - 1).1 } }
}

fn textbook_terms(family: Family, row: usize) -> Terms {
    let (k, b) = (row as f64, family.coefficients(row).0);
    let (a, c) = match family {
        Family::Legendre => ((k + 1.0) / (2.0 * k + 1.0), k / (2.0 * k + 1.0)),
        Family::Chebyshev if row == 0 => (1.0, 0.0),
        Family::Chebyshev => (0.5, 0.5),
        Family::Hermite => (0.5, k),
        Family::Laguerre { alpha } => (-(k + 1.0), if row == 0 { 0.0 } else { -(k + alpha) }),
        Family::Jacobi { alpha, beta } if row == 0 => (2.0 / (alpha + beta + 2.0), 0.0),
        Family::Jacobi { alpha, beta } => {
            let s = 2.0 * k + alpha + beta;
            let a = 2.0 * (k + 1.0) * (k + alpha + beta + 1.0) / ((s + 1.0) * (s + 2.0));
            (a, 2.0 * (k + alpha) * (k + beta) / (s * (s + 1.0)))
        }
    };
    Terms { a, b, c }
}
