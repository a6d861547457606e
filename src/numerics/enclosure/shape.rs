//! What can be read off a program without running it.

use super::program::{Op, Program};
use crate::numerics::Operator;
use crate::numerics::real::Real;

/// How a result changes when x is mirrored in a centre.
#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    Even,
    Odd,
    /// It is x itself, about a centre that is not 0.
    Variable,
    Neither,
}

impl Program<'_> {
    /// A bound on the degree, if the function is plainly a polynomial.
    pub fn degree(&self) -> Option<f64> {
        self.piecewise_degree().filter(|_| !self.has(|op| op == Op::Abs) && !self.may_jump())
    }

    /// A bound on the degree, if the function is plainly a polynomial between its jumps and kinks.
    pub fn piecewise_degree(&self) -> Option<f64> {
        let mut degrees = vec![Some(1.0_f64)];
        for instruction in &self.instructions[1..=self.result] {
            let [a, b, c] = instruction.slots.map(|slot| degrees[slot]);
            let is_constant =
                instruction.arguments().iter().all(|&slot| degrees[slot] == Some(0.0));
            degrees.push(match instruction.op {
                _ if is_constant => Some(0.0),
                Op::Negate | Op::Abs => a,
                Op::Test(_) | Op::Floor => Some(0.0),
                Op::Select => b.zip(c).map(|(b, c)| b.max(c)),
                Op::Add => a.zip(b).map(|(a, b)| a.max(b)),
                Op::Multiply => a.zip(b).map(|(a, b)| a + b),
                Op::Divide if b == Some(0.0) => a,
                Op::Power(k) if k == k.abs().floor() => a.map(|a| a * k),
                Op::Polynomial(index) => a.map(|a| a * self.polynomials[index].degree() as f64),
                _ => None,
            });
        }
        degrees[self.result]
    }

    /// Whether the function is plainly odd about `centre`, or plainly even, if it is either.
    pub fn is_odd_about(&self, centre: f64) -> Option<bool> {
        use Symmetry::*;
        let mut found = vec![if centre == 0.0 { Odd } else { Variable }];
        for instruction in &self.instructions[1..=self.result] {
            let [a, b, c] = instruction.slots.map(|slot| found[slot]);
            let signed = |is_odd: bool| if is_odd { Odd } else { Even };
            found.push(match (instruction.op, a, b) {
                _ if instruction.arguments().iter().all(|&slot| found[slot] == Even) => Even,
                (Op::Add, Variable, _)
                    if self.constant_in(instruction.slots[1]) == Some(-centre) =>
                {
                    Odd
                }
                (Op::Add, Odd, Odd) => Odd,
                (Op::Add, Odd, _) if self.constant_in(instruction.slots[1]) == Some(0.0) => Odd,
                (Op::Multiply | Op::Divide, Even | Odd, Even | Odd) => signed(a != b),
                (Op::Negate | Op::Sin | Op::Atan | Op::Tanh | Op::Erf, Odd, _) => Odd,
                (Op::Abs | Op::Cos | Op::Test(Operator::Equal | Operator::NotEqual), Odd, _) => {
                    Even
                }
                (Op::Power(k), Odd, _) if k.fract() == 0.0 => signed(k % 2.0 != 0.0),
                (Op::Select, Even, Odd) if c == Odd => Odd,
                (Op::Polynomial(index), Odd | Variable, _) => {
                    let about = if a == Odd { 0.0 } else { centre };
                    self.polynomials[index].is_odd_about(about).map_or(Neither, signed)
                }
                _ => Neither,
            });
        }
        matches!(found[self.result], Odd | Even).then(|| found[self.result] == Odd)
    }

    fn has(&self, kind: impl Fn(Op) -> bool) -> bool {
        self.instructions.iter().any(|instruction| kind(instruction.op))
    }

    pub fn may_jump(&self) -> bool {
        self.has(|op| matches!(op, Op::Test(_) | Op::Floor))
    }

    pub fn may_be_singular(&self) -> bool {
        self.has(Op::may_be_singular)
    }

    /// About as many multiplications in `T` as take as long as one value.
    pub fn operations<T: Real>(&self) -> f64 {
        let count = |op: Op| match op {
            Op::Polynomial(index) => 6.0 * self.polynomials[index].degree() as f64,
            Op::Divide | Op::Power(_) => 16.0,
            Op::Exp | Op::Sin | Op::Cos | Op::Tanh => f64::from(T::BITS) / 2.0,
            Op::Log | Op::Atan | Op::Erf | Op::Erfc | Op::Gamma => 4.0 * f64::from(T::BITS),
            _ => 1.0,
        };
        self.instructions.iter().map(|instruction| count(instruction.op)).sum()
    }

    /// The smallest size of a constant that is added to something.
    pub fn least_offset(&self) -> f64 {
        let sums = self.instructions.iter().filter(|instruction| instruction.op == Op::Add);
        let offsets =
            sums.flat_map(|sum| sum.arguments()).filter_map(|&slot| self.constant_in(slot));
        offsets.map(f64::abs).filter(|&size| size > 0.0).fold(f64::INFINITY, f64::min)
    }
}
