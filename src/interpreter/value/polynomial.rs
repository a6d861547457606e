//! Polynomials as values, and arithmetic on them.

use std::sync::Arc;

use super::{Object, Value, shortened};
use crate::data::{Column, Table};
use crate::interpreter::{Diagnostic, Result};
use crate::number::{exact, rounded};
use crate::numerics::{self, Basis, Function, Map, Operator, Polynomial};
use crate::output::{Output, Report};

/// Up to this degree a polynomial is shown as a formula.
const WRITTEN_OUT: usize = 12;

pub struct PolynomialValue(Arc<Polynomial>);

impl PolynomialValue {
    pub fn new(polynomial: Polynomial) -> Self {
        Self(Arc::new(polynomial))
    }

    /// The formula in x, or in x − centre where rounded powers of x would cancel to nothing.
    fn formula(&self, digits: usize) -> numerics::Result<String> {
        let Map { centre, scale, .. } = self.0.basis().map();
        if centre.abs() <= 4.0 * scale {
            return Ok(written(&powers(&self.0)?, "x", digits));
        }
        let basis = Basis::powers(self.0.degree(), Map::new(centre, 1.0))?;
        let variable =
            format!("(x {} {})", if centre < 0.0 { '+' } else { '-' }, exact(centre.abs()));
        Ok(written(&self.0.coefficients_in(&basis)?, &variable, digits))
    }

    /// The degree of the last coefficient that is not 0.
    fn degree(&self) -> usize {
        // Further up, deciding whether a coefficient of 1e-100 is 0 would take seconds.
        let trimmed = (self.0.degree() <= 2 * WRITTEN_OUT).then(|| self.0.trimmed().ok()).flatten();
        trimmed.map_or_else(
            || self.0.coefficients().iter().rposition(|&c| c != 0.0).unwrap_or(0),
            |p| p.degree(),
        )
    }
}

/// A polynomial can be shown without coefficients that cannot be had.
fn if_accurate<T>(outcome: numerics::Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(numerics::Error::Overflow(_) | numerics::Error::Inaccurate(_)) => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}

/// The coefficients of 1, x, x², ….
pub fn powers(polynomial: &Polynomial) -> numerics::Result<Vec<f64>> {
    polynomial.coefficients_in(&Basis::monomial(polynomial.degree())?)
}

/// The formula, which can be typed back in: `-2 + 0.5*x - x^2`.
fn written(powers: &[f64], variable: &str, digits: usize) -> String {
    let mut text = String::new();
    for (k, &c) in powers.iter().enumerate().filter(|(_, c)| **c != 0.0) {
        let signs = if text.is_empty() { ["", "-"] } else { [" + ", " - "] };
        let size = rounded(c.abs(), digits);
        let power = if k == 1 { variable.into() } else { format!("{variable}^{k}") };
        text += signs[usize::from(c < 0.0)];
        text += &match (k, size.as_str()) {
            (0, _) => size,
            (_, "1") => power,
            _ => format!("{size}*{power}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

impl Object for PolynomialValue {
    fn describe(&self) -> String {
        format!("a polynomial of degree {}", self.degree())
    }

    fn show(&self, digits: usize) -> Result<Vec<Output>> {
        if self.degree() <= WRITTEN_OUT
            && let Some(formula) = if_accurate(self.formula(digits))?
        {
            // `chebyshev(5)[0]` must not pass for a node.
            let mark = if self.degree() == 0 { " (a constant polynomial)" } else { "" };
            return Ok(vec![Output::Value(formula + mark)]);
        }
        let report = Report::new(&self.describe()[2..]);
        Ok(match if_accurate(powers(&self.0))? {
            Some(powers) => report.fact(".coeffs", shortened(&powers, digits)).into(),
            None => report.into(),
        })
    }

    fn fields(&self) -> Vec<String> {
        vec!["coeffs".into(), "degree".into()]
    }

    fn field(&self, name: &str) -> Option<Result<Value>> {
        match name {
            "coeffs" => Some(powers(&self.0).map(Into::into).map_err(Into::into)),
            "degree" => Some(Ok(self.degree().into())),
            _ => None,
        }
    }

    fn polynomial(&self) -> Option<&Polynomial> {
        Some(&self.0)
    }

    fn function(&self) -> Option<Arc<dyn Function>> {
        Some(self.0.clone())
    }

    fn table(&self) -> Option<Result<Table>> {
        Some(powers(&self.0).map_err(Into::into).and_then(|powers| {
            let k: Vec<f64> = (0..powers.len()).map(|k| k as f64).collect();
            Ok(Table::new(vec![
                Column::numbers("power", k),
                Column::numbers("coefficient", powers),
            ])?)
        }))
    }
}

/// An operation in which one side or both are polynomials.
pub fn combine(operator: Operator, a: &Value, b: &Value) -> Result<Value> {
    let operand = |value: &Value| match (
        value.polynomial(),
        value.as_number().or_else(|| value.object()?.number()),
    ) {
        (Some(polynomial), _) => Ok(polynomial.clone()),
        (None, Some(number)) => Ok(Polynomial::from_powers(vec![number])?),
        (None, None) => {
            Err(Diagnostic::new(format!("cannot combine {} with {}", a.describe(), b.describe()))
                .help("to work with a polynomial's values, call it: `p(t)`"))
        }
    };
    let q = operand(b)?;
    match operand(a)?.combine(operator, &q)? {
        Some(result) => Ok(PolynomialValue::new(result).into()),
        None => Err(Diagnostic::new(match (operator, b.as_number()) {
            (Operator::Power, Some(k)) => format!(
                "a polynomial's power must be a whole number, not negative, but it is {}",
                exact(k)
            ),
            (Operator::Divide, _) => "a quotient of polynomials is not a polynomial".into(),
            _ => {
                "polynomials take only `+`, `-`, `*`, division by a number and whole powers".into()
            }
        })
        .help("for anything else, write a function of its values, such as `f(t) = 1/p(t)`")),
    }
}
