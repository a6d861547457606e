//! Averages under a measure: expectations and mean-square distances.

use super::{Form, Measure};
use crate::numerics::adaptive::{Names, Partition, parity};
use crate::numerics::enclosure::{Ball, Precision, Program};
use crate::numerics::real::{Double, Real, lifted};
use crate::numerics::{Function, Operator, Result, Rule};

const NAMES: Names =
    Names { function: "the function times the density", integral: "the expectation" };

impl Measure {
    /// E[f(X)].
    pub fn expect(&self, function: &dyn Function) -> Result<f64> {
        if let Some(atoms) = self.atoms() {
            return atoms.sum(function);
        }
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
            Form::Discrete(discrete) => {
                let Rule { x, w } = &discrete.atoms;
                let values = program.values(&lifted(x), Precision::Double)?.into_iter().zip(w);
                return Ok(Ball::exact(
                    values.fold(Double::ZERO, |sum, (value, &w)| sum + value.mid * w),
                ));
            }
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
