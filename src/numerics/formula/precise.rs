//! A formula in any precision. Its constants are taken as exact.

use super::{Formula, Step, Term};
use crate::numerics::real::Real;
use crate::numerics::{Elementary, Function, Operator};

impl Formula {
    /// The values at the points, or `None` if some step is known only in `f64`. `apply` evaluates
    /// the functions that the formula calls.
    pub(crate) fn values_in<T: Real>(
        &self,
        points: &[T],
        apply: impl Fn(&dyn Function, &[T]) -> Option<Vec<T>>,
    ) -> Option<Vec<T>> {
        let mut steps: Vec<Vec<T>> = Vec::with_capacity(self.steps.len());
        let read = |steps: &[Vec<T>], term| match term {
            Term::Constant(value) => vec![T::from(value); points.len()],
            Term::Variable => points.to_vec(),
            Term::Step(index) => steps[index].clone(),
        };
        for step in &self.steps {
            let read = |term| read(&steps, term).into_iter();
            steps.push(match *step {
                Step::Unary(function, a) => {
                    read(a).map(|a| unary(function, a)).collect::<Option<_>>()?
                }
                Step::Binary(operator, a, b) => {
                    read(a).zip(read(b)).map(|(a, b)| binary(operator, a, b)).collect()
                }
                Step::Select(test, a, b) => {
                    let choose = |(test, (a, b))| if test != T::ZERO { a } else { b };
                    read(test).zip(read(a).zip(read(b))).map(choose).collect()
                }
                Step::Apply(ref function, a) => apply(&**function, read(a).as_slice())?,
            });
        }
        Some(read(&steps, self.result))
    }

    /// A bound on the degree, if the formula is plainly a polynomial.
    pub(crate) fn degree(&self) -> Option<f64> {
        let mut degrees: Vec<f64> = Vec::with_capacity(self.steps.len());
        let read = |degrees: &[f64], term| match term {
            Term::Constant(_) => 0.0,
            Term::Variable => 1.0,
            Term::Step(index) => degrees[index],
        };
        for step in &self.steps {
            let degree = |term| read(&degrees, term);
            degrees.push(match *step {
                Step::Unary(Elementary::Negate, a) => degree(a),
                Step::Binary(Operator::Add | Operator::Subtract, a, b) => degree(a).max(degree(b)),
                Step::Binary(Operator::Multiply, a, b) => degree(a) + degree(b),
                Step::Binary(Operator::Divide, a, Term::Constant(_)) => degree(a),
                Step::Binary(Operator::Power, a, Term::Constant(k)) if k == k.abs().floor() => {
                    degree(a) * k
                }
                Step::Apply(ref function, a) => {
                    function.as_polynomial()?.degree() as f64 * degree(a)
                }
                _ => return None,
            });
        }
        Some(read(&degrees, self.result))
    }
}

/// Jumps fall where they do in `f64`, and `f64` also stands in at poles and past its own range.
#[inline(always)]
pub(super) fn unary<T: Real>(function: Elementary, x: T) -> Option<T> {
    use Elementary::*;
    let rough = function.apply(x.to_f64());
    let cosine = || ((T::ONE - x) * (T::ONE + x)).sqrt();
    let value = match function {
        Gamma | Factorial => return None,
        Erf => x.erf(),
        Not | Sign | Floor | Ceil | Round => rough.into(),
        Exp | Sinh | Cosh | Tanh if x.abs() > 700.0.into() => rough.into(),
        Negate => -x,
        Abs => x.abs(),
        Sqrt => x.sqrt(),
        Exp => x.exp(),
        Log => x.ln(),
        Log2 => x.ln() / T::from(2.0).ln(),
        Log10 => x.ln() / T::from(10.0).ln(),
        Sin => x.sin_cos().0,
        Cos => x.sin_cos().1,
        Tan => x.sin_cos().0 / x.sin_cos().1,
        Asin => x.atan2(cosine()),
        Acos => cosine().atan2(x),
        Atan => x.atan2(T::ONE),
        Sinh => (x.exp() - (-x).exp()).scaled(-1),
        Cosh => (x.exp() + (-x).exp()).scaled(-1),
        Tanh => T::ONE - T::from(2.0) / (x.exp() * x.exp() + T::ONE),
    };
    Some(or_rough(value, rough))
}

fn binary<T: Real>(operator: Operator, a: T, b: T) -> T {
    let rough = operator.apply(a.to_f64(), b.to_f64());
    let value = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::Power if rough.is_normal() => a.pow(b),
        Operator::Modulo => a - b * ((a.to_f64() - rough) / b.to_f64()).round().into(),
        Operator::Min => -(-a).larger(-b),
        Operator::Max => a.larger(b),
        _ => rough.into(),
    };
    or_rough(value, rough)
}

fn or_rough<T: Real>(value: T, rough: f64) -> T {
    if value.to_f64().is_finite() { value } else { rough.into() }
}
