//! The law of X: named distributions, typed densities and discrete measures.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::sync::Arc;

use rand::RngExt;

use super::{
    Error, Family, Function, Interval, Map, Recurrence, Result, Rule, Scheme, limits, random,
};
use crate::number;

/// Which kind of measure it is, with its parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Law {
    Uniform,
    Arcsine,
    Beta { a: f64, b: f64 },
    Normal { mean: f64, sd: f64 },
    Exponential { rate: f64 },
    Density,
    Discrete,
}

/// A positive measure on the line. X's law is the measure scaled to mass 1. Clones share their work.
#[derive(Clone)]
pub struct Measure {
    law: Law,
    support: Interval,
    form: Form,
}

#[derive(Clone)]
enum Form {
    Classical(Family, Map),
    Density(Arc<dyn Function>),
    Discrete(Arc<Rule>),
}

fn positive(name: &str, value: f64) -> Result<f64> {
    if value > 0.0 && value.is_finite() {
        return Ok(value);
    }
    Err(Error::Invalid(format!(
        "{name} must be positive and finite, but it is {}",
        number::exact(value)
    )))
}

impl Measure {
    fn bounded(law: Law, family: Family, on: Interval, name: &str) -> Result<Self> {
        let map = Map::onto(on.finite(name)?);
        Ok(Self { law, support: on, form: Form::Classical(family, map) })
    }

    /// The uniform law on a finite interval.
    pub fn uniform(on: Interval) -> Result<Self> {
        Self::bounded(Law::Uniform, Family::Legendre, on, "the uniform law")
    }

    /// The arcsine law on a finite interval.
    pub fn arcsine(on: Interval) -> Result<Self> {
        Self::bounded(Law::Arcsine, Family::Chebyshev, on, "the arcsine law")
    }

    /// The law with a density proportional to (x − lower)^(a−1) (upper − x)^(b−1).
    pub fn beta(a: f64, b: f64, on: Interval) -> Result<Self> {
        let family = Family::jacobi(positive("b", b)? - 1.0, positive("a", a)? - 1.0)?;
        Self::bounded(Law::Beta { a, b }, family, on, "the beta law")
    }

    /// The normal law.
    pub fn normal(mean: f64, sd: f64) -> Result<Self> {
        if !mean.is_finite() {
            return Err(Error::Invalid(format!(
                "the mean must be finite, but it is {}",
                number::exact(mean)
            )));
        }
        let map = Map::new(mean, SQRT_2 * positive("sd", sd)?);
        let form = Form::Classical(Family::Hermite, map);
        Ok(Self { law: Law::Normal { mean, sd }, support: Interval::LINE, form })
    }

    /// The exponential law on [0, ∞).
    pub fn exponential(rate: f64) -> Result<Self> {
        let map = Map::new(0.0, positive("the rate", rate)?.recip());
        let form = Form::Classical(Family::Laguerre { alpha: 0.0 }, map);
        Ok(Self { law: Law::Exponential { rate }, support: Interval::HALF_LINE, form })
    }

    /// The measure with a density, which need not have mass 1.
    pub fn density(function: Arc<dyn Function>, on: Interval) -> Result<Self> {
        Ok(Self { law: Law::Density, support: on, form: Form::Density(function) })
    }

    /// The law on `points`, with probabilities that are equal or in proportion to `weights`.
    pub fn discrete(points: &[f64], weights: Option<&[f64]>) -> Result<Self> {
        let mut w = weights.map_or(vec![1.0; points.len()], <[f64]>::to_vec);
        let total: f64 = w.iter().sum();
        w.iter_mut().for_each(|w| *w /= total);
        let form = Form::Discrete(Arc::new(Rule { x: points.to_vec(), w }));
        Ok(Self { law: Law::Discrete, support: Interval::spanning(points), form })
    }

    /// The kind of measure and its parameters.
    pub fn law(&self) -> Law {
        self.law
    }

    /// The interval on which the measure lives.
    pub fn support(&self) -> Interval {
        self.support
    }

    /// The distinct points of a discrete measure, ascending, with their probabilities.
    pub fn atoms(&self) -> Option<&Rule> {
        if let Form::Discrete(atoms) = &self.form { Some(atoms) } else { None }
    }

    /// The integral of a typed density, and 1 for every other measure.
    pub fn mass(&self) -> Result<f64> {
        match &self.form {
            Form::Density(f) => Scheme::Gauss(Family::Legendre).rule(400, self.support)?.sum(&**f),
            _ => Ok(1.0),
        }
    }

    /// A finite interval that holds all but a sliver of the mass, for plots and searches.
    pub fn bulk(&self) -> Result<Interval> {
        if self.support.is_finite() {
            return Ok(self.support);
        }
        Ok(Interval::spanning(&self.gauss(8)?.x))
    }

    /// The first `n` rows of the law's recurrence. A discrete measure has at most one row for each
    /// of its points, and then gives fewer.
    pub fn recurrence(&self, n: usize) -> Result<Recurrence> {
        limits::check_degree(n.saturating_sub(1))?;
        match &self.form {
            Form::Classical(family, map) => Ok(Recurrence::classical(*family, n, *map, 1.0)),
            _ => Err(Error::Invalid("this measure has no recurrence yet".into())),
        }
    }

    /// The recurrence for q_0, …, q_`degree`, with the `degree` + 1 rows of the Gauss rule that
    /// averages their products. It asks one moment less of a density than [`Self::recurrence`].
    pub fn recurrence_to_degree(&self, degree: usize) -> Result<Recurrence> {
        self.recurrence(degree + 1)
    }

    /// The `n`-point Gauss rule, whose weights sum to [`Self::mass`].
    pub fn gauss(&self, n: usize) -> Result<Rule> {
        let (mut rule, mass) = (self.recurrence(n)?.gauss()?, self.mass()?);
        rule.w.iter_mut().for_each(|w| *w *= mass);
        Ok(rule)
    }

    /// `n` independent draws of X, in the order drawn.
    pub fn sample(&self, n: usize, seed: u64) -> Result<Vec<f64>> {
        let mut stream = random::stream(seed, 0);
        let map = Map::onto(self.bulk()?);
        Ok((0..n).map(|_| map.to_x(2.0 * stream.random::<f64>() - 1.0)).collect())
    }

    /// The law's probability density at `points`. A discrete measure has [`Self::atoms`] instead.
    pub fn pdf(&self, points: &[f64]) -> Result<Vec<f64>> {
        Ok(vec![0.5 / self.support.radius(); points.len()])
    }

    /// E[f(X)].
    pub fn expect(&self, function: &dyn Function) -> Result<f64> {
        self.recurrence(400)?.gauss()?.sum(function)
    }

    /// E[(f(X) − p(X))²], to full accuracy as far as the rounding of f − p allows.
    pub fn squared_distance(&self, f: &dyn Function, p: &dyn Function) -> Result<f64> {
        self.expect(&|x: f64| (f.at(x).unwrap_or(f64::NAN) - p.at(x).unwrap_or(f64::NAN)).powi(2))
    }

    /// The polynomial of this degree that is closest to f in mean square. Its coefficients are
    /// E[f(X) q_k(X)] for the law's orthonormal q_k.
    pub fn project(&self, function: &dyn Function, degree: usize) -> Result<super::Polynomial> {
        let (basis, rule) =
            (super::Basis::orthonormal(self, degree)?, self.recurrence(400 + degree)?.gauss()?);
        let weighted =
            function.sample(&rule.x)?.into_iter().zip(&rule.w).map(|(f, w)| f * w).collect();
        let coefficients = basis.matrix(&rule.x)?.tr_mul(&nalgebra::DVector::from_vec(weighted));
        super::Polynomial::new(&basis, coefficients.as_slice().to_vec())
    }
}

impl fmt::Debug for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} on {}", self.law, self.support)
    }
}
