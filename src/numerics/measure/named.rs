//! The named laws: their constructors, densities and draws.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use rand::RngExt;
use rand_distr::{Beta, Exp1, StandardNormal};

use super::density::Density;
use super::{Form, Law, Measure};
use crate::number;
use crate::numerics::formula::{Formula, Step, Term};
use crate::numerics::random::Stream;
use crate::numerics::{Basis, Elementary, Error, Family, Interval, Map, Operator, Result};

/// Below this, a − 1 keeps too few of the digits of a.
const LEAST_SHAPE: f64 = 1e-5;

/// Shapes that add up to less than this give a density within a factor of 1e30 of 1.
const MILD_SHAPES: f64 = 100.0;

impl Measure {
    /// The uniform law on a finite interval.
    pub fn uniform(on: Interval) -> Result<Self> {
        let map = Map::onto(on.finite("the uniform law")?);
        Ok(Self::named(Law::Uniform, on, Family::Legendre, map))
    }

    /// The arcsine law on a finite interval.
    pub fn arcsine(on: Interval) -> Result<Self> {
        let map = Map::onto(on.finite("the arcsine law")?);
        Ok(Self::named(Law::Arcsine, on, Family::Chebyshev, map))
    }

    /// The law with a density proportional to (x − lower)^(a−1) (upper − x)^(b−1).
    pub fn beta(a: f64, b: f64, on: Interval) -> Result<Self> {
        for (name, shape) in [("a", a), ("b", b)] {
            if !(LEAST_SHAPE..=1e12).contains(&positive(name, shape)?) {
                let shape = number::exact(shape);
                return Err(Error::Limit(format!(
                    "{name} = {shape} is past the limits of the beta law, 1e-5 and 1e12"
                )));
            }
        }
        let map = Map::onto(on.finite("the beta law")?);
        Ok(Self::named(Law::Beta { a, b }, on, Family::jacobi(b - 1.0, a - 1.0)?, map))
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
        Ok(Self::named(Law::Normal { mean, sd }, Interval::LINE, Family::Hermite, map))
    }

    /// The normal law, given that X is `on` an interval.
    pub fn truncated_normal(mean: f64, sd: f64, on: Interval) -> Result<Self> {
        let whole = Self::normal(mean, sd)?;
        if on == Interval::LINE {
            return Ok(whole);
        }
        let law = Law::TruncatedNormal { mean, sd };
        Ok(Self { law, ..Self::density(Arc::new(shape(law, on)), on)? })
    }

    /// The law of e^Y, for a normal Y with this mean and standard deviation.
    pub fn lognormal(mean: f64, sd: f64) -> Result<Self> {
        let (law, on) =
            (Self::normal(mean, sd).map(|_| Law::Lognormal { mean, sd })?, Interval::HALF_LINE);
        Ok(Self { law, ..Self::density(Arc::new(shape(law, on)), on)? })
    }

    /// The exponential law on [0, ∞).
    pub fn exponential(rate: f64) -> Result<Self> {
        let (map, family) =
            (Map::new(0.0, positive("the rate", rate)?.recip()), Family::Laguerre { alpha: 0.0 });
        Ok(Self::named(Law::Exponential { rate }, Interval::HALF_LINE, family, map))
    }

    /// Polynomials that are orthogonal for the law in exact arithmetic, if none of its parameters
    /// is rounded in their recurrence.
    pub(super) fn exact_basis(&self, degree: usize) -> Result<Option<Basis>> {
        let Form::Continuous(_, Some((_, map))) = self.form else { return Ok(None) };
        let is_mapped = (map.origin() + map.scale) == self.support.upper().into();
        let is_exact = match self.law {
            Law::Normal { mean, sd } => return Ok(Some(Basis::monic_hermite(degree, mean, sd))),
            Law::Exponential { rate } => rate.mul_add(map.scale, -1.0) == 0.0,
            Law::Beta { a, b } => {
                is_mapped && [a, b].iter().all(|&shape| shape - 1.0 + 1.0 == shape)
            }
            _ => is_mapped,
        };
        is_exact.then(|| Basis::orthonormal(self, degree)).transpose()
    }

    fn named(law: Law, support: Interval, family: Family, map: Map) -> Self {
        let density = Arc::new(Density::new(Arc::new(shape(law, support)), support));
        Self { law, support, form: Form::Continuous(density, Some((family, map))) }
    }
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

/// The law's density, scaled to be 1 near its middle, so that it stays in range for any parameters.
fn shape(law: Law, on: Interval) -> Formula {
    use Operator::{Add, Divide, Multiply, Power, Subtract};
    let mut formula = Formula::new(Vec::new(), Term::Constant(1.0));
    let from = |formula: &mut Formula, origin: f64, unit: f64| {
        let offset = formula.then(Step::Binary(Subtract, Term::Variable, Term::Constant(origin)));
        formula.then(Step::Binary(Divide, offset, Term::Constant(unit)))
    };
    let beta = |formula: &mut Formula, a: f64, b: f64| {
        let sides =
            [(on.lower(), a, 2.0), (on.upper(), b, -2.0)].into_iter().filter(|side| side.1 != 1.0);
        sides.fold(Term::Constant(0.0), |sum, (end, shape, length)| {
            let distance = from(formula, end, length * shape / (a + b) * on.radius());
            let log = formula.then(Step::Unary(Elementary::Log, distance));
            let term = formula.then(Step::Binary(Multiply, log, Term::Constant(shape - 1.0)));
            formula.then(Step::Binary(Add, sum, term))
        })
    };
    let half_square = |formula: &mut Formula, z: Term| {
        let square = formula.then(Step::Binary(Multiply, z, z));
        formula.then(Step::Binary(Multiply, square, Term::Constant(-0.5)))
    };
    let exponent = match law {
        Law::Arcsine => {
            let left = from(&mut formula, on.lower(), on.radius());
            let right = from(&mut formula, on.upper(), -on.radius());
            let product = formula.then(Step::Binary(Multiply, left, right));
            formula.then(Step::Binary(Power, product, Term::Constant(-0.5)));
            return formula;
        }
        // Powers keep a polynomial density a polynomial, but large ones overflow.
        Law::Beta { a, b } if a + b < MILD_SHAPES => {
            let [left, right] =
                [(on.lower(), a, 1.0), (on.upper(), b, -1.0)].map(|(end, shape, way)| {
                    let distance = from(&mut formula, end, way * on.radius());
                    formula.then(Step::Binary(Power, distance, Term::Constant(shape - 1.0)))
                });
            formula.then(Step::Binary(Multiply, left, right));
            return formula;
        }
        Law::Beta { a, b } => beta(&mut formula, a, b),
        Law::Exponential { rate } => {
            formula.then(Step::Binary(Multiply, Term::Variable, Term::Constant(-rate)))
        }
        Law::Normal { mean, sd } | Law::TruncatedNormal { mean, sd } => {
            let z = from(&mut formula, mean, sd);
            let nearest = (mean.clamp(on.lower(), on.upper()) - mean) / sd;
            let fall = half_square(&mut formula, z);
            formula.then(Step::Binary(Add, fall, Term::Constant(nearest * nearest / 2.0)))
        }
        Law::Lognormal { mean, sd } => {
            let log = formula.then(Step::Unary(Elementary::Log, Term::Variable));
            let offset = formula.then(Step::Binary(Subtract, log, Term::Constant(mean)));
            let z = formula.then(Step::Binary(Divide, offset, Term::Constant(sd)));
            let fall = half_square(&mut formula, z);
            formula.then(Step::Binary(Subtract, fall, offset))
        }
        _ => return formula,
    };
    formula.then(Step::Unary(Elementary::Exp, exponent));
    formula
}

/// Fills `draws` from a named law.
pub fn draw(law: Law, on: Interval, stream: &mut Stream, draws: &mut [f64]) -> Result<()> {
    let between = |share: f64| {
        (on.lower() * (1.0 - share) + on.upper() * share).clamp(on.lower(), on.upper())
    };
    match law {
        Law::Normal { mean, sd } => {
            draws.fill_with(|| mean + sd * stream.sample::<f64, _>(StandardNormal))
        }
        Law::Exponential { rate } => draws.fill_with(|| stream.sample::<f64, _>(Exp1) / rate),
        Law::Arcsine => draws.fill_with(|| {
            between((std::f64::consts::FRAC_PI_2 * stream.random::<f64>()).sin().powi(2))
        }),
        Law::Beta { a, b } => {
            let beta = Beta::new(a, b).map_err(|error| Error::Invalid(error.to_string()))?;
            draws.fill_with(|| between(stream.sample(beta)));
        }
        _ => draws.fill_with(|| between(stream.random())),
    }
    Ok(())
}
