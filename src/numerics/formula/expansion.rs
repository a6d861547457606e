//! The polynomial that a formula spells out.

use super::{Formula, Step, Term};
use crate::numerics::{Elementary, Polynomial, Result};

impl Formula {
    /// The formula as a polynomial, if each of its steps keeps it one.
    pub fn to_polynomial(&self) -> Result<Option<Polynomial>> {
        let mut results: Vec<Polynomial> = Vec::new();
        let read = |results: &[Polynomial], term| match term {
            Term::Constant(value) => Polynomial::from_powers(vec![value]),
            Term::Variable => Polynomial::from_powers(vec![0.0, 1.0]),
            Term::Step(index) => Ok(results[index].clone()),
        };
        for step in &self.steps {
            let read = |term| read(&results, term);
            let result = match *step {
                Step::Unary(Elementary::Negate, a) => Some(read(a)?.scaled(-1.0)?),
                Step::Binary(operator, a, b) => read(a)?.combine(operator, &read(b)?)?,
                Step::Apply(ref function, a) => match function.as_polynomial() {
                    Some(polynomial) if a == Term::Variable => Some(polynomial.clone()),
                    Some(polynomial) => Some(polynomial.of(&read(a)?)?),
                    None => None,
                },
                _ => None,
            };
            let Some(result) = result else { return Ok(None) };
            results.push(result);
        }
        read(&results, self.result).map(Some)
    }
}
