//! A formula in double-double, with a running bound on its rounding error.
//!
//! This is what lets 1 − x² keep its digits at 1e-20 from x = 1, and f − p keep them when p agrees
//! with f to sixteen. The bound is first order: each step's slope times the error of its argument.

use super::{Formula, Step, Term, precise};
use crate::number;
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::{Double, Real, vectorised};
use crate::numerics::{Elementary, Operator, Result};

const ROUNDING: f64 = Precise::ROUNDING;

/// A value, with a bound on how far rounding has moved it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Precise {
    /// The value.
    pub value: Double,
    /// The bound.
    pub error: f64,
}

impl Precise {
    /// The relative error of one operation.
    pub const ROUNDING: f64 = 1e-31;

    /// The error of a result near the bottom of the range.
    pub const UNDERFLOW: f64 = 2e-323;

    /// The value, cut to the digits that its error leaves if those are fewer than 11.
    pub fn justified(self) -> f64 {
        let digits = (self.value.high.abs() / self.error).log10();
        if digits >= 11.0 || digits.is_nan() {
            return self.value.high;
        }
        let text = number::rounded(self.value.high, digits as usize);
        text.parse().ok().filter(|_| digits >= 1.0).unwrap_or(0.0)
    }

    fn exact(value: f64) -> Self {
        Self { value: value.into(), error: 0.0 }
    }

    /// `value` with one rounding more than the error that it `inherited`. Out of range,
    /// double-double gives NaN where `f64` gives ∞ or 0, so the `plain` result takes over.
    #[inline(always)]
    fn rounded(value: Double, inherited: f64, plain: impl FnOnce() -> f64) -> Self {
        if value.high.is_finite() {
            return Self {
                value,
                error: inherited + ROUNDING * value.high.abs() + Self::UNDERFLOW,
            };
        }
        let value = plain();
        let inherited = if inherited.is_finite() { inherited } else { 0.0 };
        Self {
            value: value.into(),
            error: inherited + f64::EPSILON * value.abs() + Self::UNDERFLOW,
        }
    }

    /// An elementary function of this value.
    #[inline(always)]
    fn unary(self, function: Elementary) -> Self {
        use Elementary::*;
        let (x, error) = (self.value, self.error + ROUNDING * self.value.high.abs());
        let plain = || function.apply(x.high);
        let value = match function {
            Negate => return Self { value: -x, ..self },
            Abs => return Self { value: x.abs(), ..self },
            Not | Sign => return Self::exact(plain()),
            Floor => return Self::exact(x.floor().high),
            Ceil => return Self::exact(-(-x).floor().high),
            Round => return Self::exact((x.abs() + 0.5).floor().high.copysign(x.high)),
            Sqrt if x.high.abs() <= self.error => {
                return Self { value: Double::ZERO, error: error.sqrt() };
            }
            Gamma => return Self::gamma(x, error),
            Factorial => return Self::gamma(x + 1.0, error),
            Sin | Cos | Tan if x.high.abs() > 1e15 => {
                return Self::rounded(plain().into(), 1.0, plain);
            }
            _ => precise::unary(function, x).unwrap_or_else(|| plain().into()),
        };
        let (u, y) = (x.high.abs(), value.high.abs());
        let inherited = match function {
            Exp | Sinh | Cosh if u > 700.0 => y * 1e3 * f64::EPSILON,
            Exp => y * error,
            Sinh | Cosh => (1.0 + y) * (error + ROUNDING),
            Tanh => (1.0 - y * y) * error + ROUNDING,
            Sqrt => error / (u.max(error) + f64::MIN_POSITIVE).sqrt(),
            Log | Log2 | Log10 => 1.5 * error / u,
            Tan => (1.0 + y * y) * error,
            Asin | Acos => error / ((-x.abs() + 1.0).high + ROUNDING).sqrt(),
            Atan => error / (1.0 + u * u),
            Erf => (-u * u).exp() * if u > 4.0 { error + f64::EPSILON } else { 2.0 * error },
            _ => error,
        };
        Self::rounded(value, inherited, plain)
    }

    /// Γ has only the digits of `f64`, but its pole at 0 is followed in full.
    fn gamma(x: Double, error: f64) -> Self {
        let above = x + 1.0;
        let digamma = (above.high.abs() + 0.5).ln();
        let value = Double::from(libm::tgamma(above.high)) * (1.0 + digamma * above.low) / x;
        let relative = 4.0 * f64::EPSILON + error / x.high.abs();
        Self::rounded(value, value.high.abs() * relative, || libm::tgamma(x.high))
    }

    /// The result of an operator on this value and another.
    #[inline(always)]
    pub fn binary(self, operator: Operator, other: Self) -> Self {
        use Operator::*;
        let (a, b) = (self.value, other.value);
        let plain = || operator.apply(a.high, b.high);
        let (value, inherited) = match operator {
            Add => (a + b, self.error + other.error),
            Subtract => (a - b, self.error + other.error),
            Multiply => {
                (a * b, self.error * (b.high.abs() + other.error) + other.error * a.high.abs())
            }
            Divide => {
                let quotient = a / b;
                (quotient, (self.error + other.error * quotient.high.abs()) / b.high.abs())
            }
            Power if b == Double::from(2.0) => {
                (a * a, self.error * (2.0 * a.high.abs() + self.error))
            }
            Power if a.high == 0.0 || a.high.abs() <= self.error && b.high > 0.0 => {
                return Self {
                    value: 0f64.powf(b.high).into(),
                    error: (2.0 * self.error).powf(b.high),
                };
            }
            Power => {
                let power = a.pow(b);
                let exponent_error =
                    (other.error + ROUNDING * b.high.abs()) * a.high.abs().ln().abs();
                (
                    power,
                    power.high.abs() * (self.error / a.high.abs() * b.high.abs() + exponent_error),
                )
            }
            Modulo => (a - b * (a / b).floor(), self.error + ROUNDING * a.high.abs()),
            Min | Max if !plain().is_nan() => {
                return if (a < b) == (operator == Min) { self } else { other };
            }
            Min | Max | And | Or => return Self::exact(plain()),
            _ if a.high == b.high => return Self::exact(operator.apply(a.low, b.low)),
            _ => return Self::exact(plain()),
        };
        Self::rounded(value, inherited, plain)
    }
}

impl Formula {
    pub(super) fn run_precisely(&self, points: &[Double]) -> Result<Vec<Precise>> {
        checkpoint()?;
        let n = points.len();
        let mut results = Vec::with_capacity(n * self.steps.len());
        let read = |results: &[Precise], term: Term, i: usize| match term {
            Term::Constant(value) => Precise::exact(value),
            Term::Variable => Precise { value: points[i], error: ROUNDING * points[i].high.abs() },
            Term::Step(index) => results[index * n + i],
        };
        for step in &self.steps {
            if let Step::Apply(function, term) = step {
                let arguments: Vec<_> = (0..n).map(|i| read(&results, *term, i).value).collect();
                results.extend(function.precisely(&arguments)?);
                continue;
            }
            vectorised(
                #[inline(always)]
                || {
                    for i in 0..n {
                        let at = |term| read(&results, term, i);
                        let result = match *step {
                            Step::Unary(function, a) => at(a).unary(function),
                            Step::Binary(operator, a, b) => at(a).binary(operator, at(b)),
                            Step::Select(test, a, _) if at(test).value.high != 0.0 => at(a),
                            Step::Select(_, _, b) | Step::Apply(_, b) => at(b),
                        };
                        results.push(result);
                    }
                },
            );
        }
        Ok((0..n).map(|i| read(&results, self.result, i)).collect())
    }
}
