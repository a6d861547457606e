//! Polynomials as coefficients in a three-term basis.
//!
//! A polynomial stays in the basis that it was made in, which suits its interval, and is turned
//! into powers of x only when those are asked for. It also keeps the recipe by which it was made.
//! A value, a coefficient or a root that cancels makes it run that recipe again with more digits.

mod algebra;
mod basis;
mod interpolation;
mod recipe;
mod roots;
mod sequence;
mod values;
mod zeros;

use std::fmt;
use std::sync::Arc;

pub use basis::{Basis, BasisKind, Terms};
pub(super) use recipe::Source;
pub(super) use sequence::Sequence;

use self::recipe::{LONGEST_CHAIN, Origin, Recipe, Shaken};
use super::enclosure::{Ball, Extended, Precision, in_precision};
use super::real::{Double, Real};
use super::{Error, Function, Interval, Landmarks, Recurrence, Result};

/// The relative error at which a coefficient or a root is taken.
const ACCURATE: f64 = 1e-13;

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
#[derive(Clone)]
pub struct Polynomial {
    basis: Basis,
    rounded: Arc<[f64]>,
    origin: Arc<Origin>,
    /// The range of the data that it comes from.
    range: Option<Interval>,
    /// Whether it comes from numbers that were computed in `f64`, and so stand for others nearby.
    is_rounded: bool,
}

impl Polynomial {
    /// The polynomial with these coefficients of p_0, p_1, ….
    pub fn new(basis: &Basis, coefficients: Vec<f64>) -> Result<Self> {
        if let Some(k) = coefficients.iter().position(|c| c.is_nan()) {
            return Err(Error::Invalid(format!("coefficient {k} of the polynomial is nan")));
        }
        let Some(degree) = coefficients.len().checked_sub(1) else {
            return Err(Error::Invalid("a polynomial needs at least one coefficient".into()));
        };
        basis.check_reaches(degree)?;
        let given = Self::made(basis.with_degree(degree)?, Recipe::Given(coefficients), &[])?;
        Ok(Self { is_rounded: basis.kind() == BasisKind::Orthonormal, ..given })
    }

    /// The polynomial that a recipe gives. It inherits from its `parts`.
    fn made(basis: Basis, recipe: Recipe, parts: &[&Self]) -> Result<Self> {
        let origin = Arc::new(Origin::new(recipe));
        let rounded = origin.run::<Double>(&basis, Shaken::Not)?.iter().map(|c| c.high).collect();
        let range = Interval::hull(parts.iter().filter_map(|part| part.range));
        let is_rounded = parts.iter().any(|part| part.is_rounded);
        let mut made = Self { basis, rounded, origin, range, is_rounded };
        if made.rounded.iter().any(|c| !c.is_finite()) {
            return Err(Error::Overflow("a coefficient of the polynomial".into()));
        }
        if made.origin.chain > LONGEST_CHAIN {
            let known = Arc::new(made.balls_of_coefficients::<Double>()?);
            made.origin = Arc::new(Origin::new(Recipe::Computed(known)));
        }
        Ok(made)
    }

    /// The polynomial whose coefficients in all of `basis` come from a `source`.
    pub(super) fn computed(basis: Basis, source: impl Source + 'static) -> Result<Self> {
        Self::made(basis, Recipe::Computed(Arc::new(source)), &[])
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

    /// The same polynomial, as a fit whose coefficients were rounded, to data over a `range`.
    pub(super) fn fitted_over(self, range: Option<Interval>) -> Self {
        Self { range, is_rounded: true, ..self }
    }

    /// The same polynomial, with a `range` that it takes over from a function.
    pub(super) fn over(self, range: Option<Interval>) -> Self {
        Self { range, ..self }
    }

    /// The basis in which the polynomial is kept.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The coefficients in [`Self::basis`], to within the rounding of the largest.
    /// [`Self::coefficients_in`] has the digits of each.
    pub fn coefficients(&self) -> &[f64] {
        &self.rounded
    }

    /// One less than the number of coefficients. The last of them may be 0.
    pub fn degree(&self) -> usize {
        self.basis.degree()
    }

    fn run<T: Real>(&self, shaken: Shaken) -> Result<Arc<Vec<T>>> {
        self.origin.run(&self.basis, shaken)
    }

    fn balls_of_coefficients<T: Real>(&self) -> Result<Vec<Ball<T>>> {
        let errors = self.origin.shifts::<T>(&self.basis, Shaken::ByRounding)?;
        let mids = self.run::<T>(Shaken::Not)?;
        Ok(mids.iter().zip(errors).map(|(&mid, radius)| Ball { mid, radius }).collect())
    }

    /// The coefficients, in the first precision that is `enough`, or else the last that can be had.
    fn settled_coefficients(&self, enough: impl Fn(&[Ball]) -> bool) -> Result<Vec<Ball>> {
        let mut best = Vec::new();
        for precision in Precision::ALL {
            match in_precision!(precision, self.narrowed_coefficients()) {
                Ok(balls) => best = balls,
                Err(Error::Limit(_) | Error::Inaccurate(_)) if !best.is_empty() => break,
                Err(error) => return Err(error),
            }
            if enough(&best) {
                break;
            }
        }
        Ok(best)
    }

    fn narrowed_coefficients<T: Real>(&self) -> Result<Vec<Ball>> {
        Ok(self.balls_of_coefficients::<T>()?.into_iter().map(Ball::narrowed).collect())
    }

    /// The coefficients in another basis, which must reach the polynomial's degree. There is one
    /// for each polynomial of that basis. One of which no digit can be found is an error.
    pub fn coefficients_in(&self, basis: &Basis) -> Result<Vec<f64>> {
        let polynomial =
            if self.degree() > basis.degree() { self.trimmed()? } else { self.clone() };
        if polynomial.degree() > basis.degree() {
            return Err(Error::Invalid(format!(
                "the polynomial has degree {}, but the basis only reaches degree {}",
                polynomial.degree(),
                basis.degree()
            )));
        }
        let expressed = polynomial.expressed_in(basis.with_degree(polynomial.degree())?)?;
        let floors = match self.is_rounded && !self.basis.agrees_with(basis) {
            true => polynomial.rounding_in(&expressed.basis)?,
            false => vec![0.0; expressed.degree() + 1],
        };
        let is_lost = |ball: &Ball, floor: f64| ball.range().most() < floor.into();
        let is_known =
            |(ball, &floor): (&Ball, &f64)| ball.is_within(ACCURATE) || is_lost(ball, floor);
        let balls =
            expressed.settled_coefficients(|balls| balls.iter().zip(&floors).all(is_known))?;
        let shown = |(k, (ball, &floor)): (usize, (&Ball, &f64))| match is_lost(ball, floor) {
            true => Ok(0.0),
            false => Ball { radius: ball.radius + (floor / 2.0).into(), ..*ball }
                .justified(&format!("coefficient {k} of the polynomial"))
                .or_else(|error| {
                    if floor > 0.0 && ball.is_within(ACCURATE) { Ok(0.0) } else { Err(error) }
                }),
        };
        let mut coefficients =
            balls.iter().zip(&floors).enumerate().map(shown).collect::<Result<Vec<_>>>()?;
        coefficients.resize(basis.degree() + 1, 0.0);
        Ok(coefficients)
    }

    /// The polynomial without its leading zeros.
    pub fn trimmed(&self) -> Result<Self> {
        let degree = |balls: &[Ball]| balls.iter().rposition(|ball| !ball.is_zero()).unwrap_or(0);
        let is_decided = |balls: &[Ball]| degree(balls) == 0 || balls[degree(balls)].is_within(0.1);
        self.cut_to(degree(&self.settled_coefficients(is_decided)?))
    }

    /// The same polynomial, once its coefficients are known to this share of the largest.
    pub(super) fn sharpened(self, share: f64) -> Result<Self> {
        let is_sharp = |balls: &[Ball]| {
            let most = balls.iter().map(|ball| ball.size()).fold(Extended::ZERO, Extended::max);
            balls.iter().all(|ball| ball.radius <= most * share + f64::MIN_POSITIVE.into())
        };
        let balls = self.settled_coefficients(is_sharp)?;
        match is_sharp(&balls) {
            true => Ok(Self { rounded: balls.iter().map(|ball| ball.mid.high).collect(), ..self }),
            false => Err(Error::Inaccurate(
                "the polynomial's coefficients are lost in rounding errors".into(),
            )),
        }
    }

    /// The terms up to a degree.
    pub(super) fn cut_to(&self, degree: usize) -> Result<Self> {
        self.expressed_in(self.basis.with_degree(degree.min(self.degree()))?)
    }

    /// The same polynomial in another basis, less the terms that this basis does not reach. Unless
    /// the two bases agree, it must reach them all.
    pub(super) fn expressed_in(&self, basis: Basis) -> Result<Self> {
        match basis == self.basis {
            true => Ok(self.clone()),
            false => Self::made(basis, Recipe::Expressed(self.clone()), &[self]),
        }
    }

    /// Whether the polynomial is plainly odd about `centre`, or plainly even, if it is either.
    pub(super) fn is_odd_about(&self, centre: f64) -> Option<bool> {
        let balls = self.balls_of_coefficients::<Double>().ok()?;
        let lacks =
            |first: usize| balls.iter().skip(first).step_by(2).all(|ball| *ball == Ball::default());
        [false, true]
            .into_iter()
            .find(|&is_odd| self.basis.is_symmetric_about(centre) && lacks(usize::from(!is_odd)))
    }
}

impl Function for Polynomial {
    fn as_polynomial(&self) -> Option<&Polynomial> {
        Some(self)
    }

    fn own_interval(&self) -> Option<Interval> {
        self.range
    }

    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        self.fill(points, values)
    }

    fn landmarks(&self, _on: Interval) -> Result<Option<Landmarks>> {
        Ok(Some(Landmarks::default()))
    }
}

impl PartialEq for Polynomial {
    fn eq(&self, other: &Self) -> bool {
        (&self.basis, &self.rounded) == (&other.basis, &other.rounded)
    }
}

impl fmt::Debug for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} in {:?}", self.rounded, self.basis.kind())
    }
}
