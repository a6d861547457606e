//! Averages under a measure: expectations and mean-square distances.

use super::{Form, Measure};
use crate::numerics::adaptive::{Factors, Names, Partition, parity};
use crate::numerics::enclosure::{Ball, Precision, Program, in_precision};
use crate::numerics::precision::afford;
use crate::numerics::real::{Double, Real};
use crate::numerics::{Function, Operator, Result, Rule};

const NAMES: Names =
    Names { function: "the function times the density", integral: "the expectation" };

/// The relative error at which a sum over atoms is taken.
const ACCURATE: f64 = 1e-13;

impl Measure {
    /// E[f(X)].
    pub fn expect(&self, function: &dyn Function) -> Result<f64> {
        // A call says where the function is not finite.
        self.atoms().map(|atoms| atoms.sum(function)).transpose()?;
        let program = Program::of(function);
        let centre = self.recurrence_to_degree(0).map_or(0.0, |recurrence| recurrence.map().centre);
        // A mean of exactly 0 is slow to confirm by digits.
        let vanishes = || -> Result<bool> {
            let is_odd = self.is_symmetric_about(centre)?
                && parity(&program, self.bulk()?, centre)? == Some(true);
            let mean = self.project_polynomial(function, 0).ok().flatten();
            Ok(is_odd || mean.is_some_and(|mean| mean.at(0.0).is_ok_and(|mean| mean == 0.0)))
        };
        self.average(program.clone(), vanishes)?.justified(NAMES.integral)
    }

    /// E[(f(X) − p(X))²], to full accuracy as far as the rounding of a sampled f allows.
    pub fn squared_distance(&self, f: &dyn Function, p: &dyn Function) -> Result<f64> {
        let square = Program::of(f).with(Operator::Subtract, p).squared();
        Ok(self.average(square, || Ok(false))?.mid.high)
    }

    fn average<'a>(
        &'a self,
        program: Program<'a>,
        vanishes: impl FnOnce() -> Result<bool>,
    ) -> Result<Ball> {
        let density = match &self.form {
            Form::Continuous(density, _) => density,
            Form::Discrete(discrete) => return sum(&discrete.atoms, &program, vanishes),
        };
        let (mass, weighted) =
            (density.mass()?, program.with(Operator::Multiply, &*density.function));
        let total =
            Partition::new(&weighted, self.support, NAMES)?.integral(&weighted, vanishes)?;
        Ok(Ball { mid: total.mid / mass, radius: total.radius / mass.high.into() })
    }

    /// Whether the law is plainly its own mirror image in `centre`.
    pub(super) fn is_symmetric_about(&self, centre: f64) -> Result<bool> {
        let mirrors = |a: f64, b: f64| a == -b && centre == 0.0 || a - centre == centre - b;
        Ok(match &self.form {
            Form::Continuous(_, Some((family, map))) => {
                family.is_symmetric() && map.origin() == centre.into()
            }
            Form::Continuous(density, None) => {
                mirrors(self.support.lower(), self.support.upper())
                    && parity(&Program::of(&*density.function), self.bulk()?, centre)?
                        == Some(false)
            }
            Form::Discrete(discrete) => {
                let Rule { x, w } = &discrete.atoms;
                x.iter().zip(x.iter().rev()).all(|(&a, &b)| mirrors(a, b))
                    && w.iter().eq(w.iter().rev())
            }
        })
    }
}

/// Σ w f(x) over some atoms, with as many digits as it needs.
fn sum(atoms: &Rule, program: &Program, vanishes: impl FnOnce() -> Result<bool>) -> Result<Ball> {
    let mut total = total_in::<Double>(atoms, program)?;
    if !total.is_within(ACCURATE) && vanishes()? {
        return Ok(Ball::default());
    }
    let mut precision = Precision::Double;
    while let Some(higher) = program.more_than(precision).filter(|_| !total.is_within(ACCURATE)) {
        (precision, total) = (higher, in_precision!(higher, total_in(atoms, program))?);
    }
    Ok(total)
}

fn total_in<T: Real>(atoms: &Rule, program: &Program) -> Result<Ball> {
    afford::<T>(atoms.x.len() as f64 * program.operations::<T>())?;
    Ok(Factors::<T>::one().over_atoms(atoms, Some(program))?[0].narrowed())
}
