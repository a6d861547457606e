//! A function as a list of the few operations that can be bounded. The others are spelled in those.

use std::collections::HashMap;

use crate::numerics::formula::{Step, Term};
use crate::numerics::{Elementary, Function, Operator, Polynomial};

/// The index of an operation, standing for its result.
pub type Slot = usize;

/// An operation on up to three earlier results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Variable,
    Constant(f64),
    Negate,
    Add,
    Multiply,
    Divide,
    Power(f64),
    Abs,
    Exp,
    Log,
    Sin,
    Cos,
    Atan,
    Tanh,
    Erf,
    Erfc,
    Gamma,
    Floor,
    /// A comparison with 0.
    Test(Operator),
    /// The second where the first, a test, holds, and the third elsewhere.
    Select,
    /// The program's polynomial with this index.
    Polynomial(usize),
    /// The program's function with this index, of which only values can be had.
    Sampled(usize),
}

impl Op {
    /// Whether it has a pole, or an edge of its domain, where its last argument is 0.
    pub fn may_be_singular(self) -> bool {
        matches!(self, Self::Power(k) if k < 0.0 || k.fract() != 0.0)
            || matches!(self, Self::Divide | Self::Log)
    }
}

/// An operation with the slots of its arguments. Those that it does not have are 0.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub slots: [Slot; 3],
}

impl Instruction {
    pub fn arguments(&self) -> &[Slot] {
        let count = match self.op {
            Op::Variable | Op::Constant(_) => 0,
            Op::Add | Op::Multiply | Op::Divide => 2,
            Op::Select => 3,
            _ => 1,
        };
        &self.slots[..count]
    }
}

/// A straight-line program in one variable, which has each operation once.
#[derive(Clone)]
pub struct Program<'a> {
    pub(super) instructions: Vec<Instruction>,
    pub(super) polynomials: Vec<&'a Polynomial>,
    pub(super) sampled: Vec<&'a dyn Function>,
    pub result: Slot,
    /// The function that it spells, unless it was put together from several.
    pub(super) function: Option<&'a dyn Function>,
    known: HashMap<(std::mem::Discriminant<Op>, u64, [Slot; 3]), Slot>,
}

impl<'a> Program<'a> {
    pub(super) const X: Slot = 0;

    pub fn of(function: &'a dyn Function) -> Self {
        let mut program = Self {
            instructions: vec![Instruction { op: Op::Variable, slots: [0; 3] }],
            polynomials: Vec::new(),
            sampled: Vec::new(),
            result: Self::X,
            function: Some(function),
            known: HashMap::new(),
        };
        program.result = program.call(function, Self::X);
        program
    }

    /// The `operator` on this function and another.
    pub fn with(mut self, operator: Operator, other: &'a dyn Function) -> Self {
        let second = self.call(other, Self::X);
        self.result = self.binary(operator, self.result, second);
        Self { function: None, ..self }
    }

    pub fn squared(mut self) -> Self {
        self.result = self.push(Op::Power(2.0), &[self.result]);
        Self { function: None, ..self }
    }

    /// Leaves out a last `abs`, and tells whether there was one.
    pub fn strip_abs(&mut self) -> bool {
        let Instruction { op: Op::Abs, slots } = self.instructions[self.result] else {
            return false;
        };
        self.result = slots[0];
        true
    }

    /// The functions in it that can only be sampled.
    pub fn sampled(&self) -> &[&'a dyn Function] {
        &self.sampled
    }

    /// Whether it has any such function.
    pub fn is_sampled(&self) -> bool {
        !self.sampled.is_empty()
    }

    /// Whether each value of one of them is itself an integral, or the like.
    pub fn is_costly(&self) -> bool {
        self.sampled.iter().any(|function| function.is_costly())
    }

    fn push(&mut self, op: Op, arguments: &[Slot]) -> Slot {
        let slots = std::array::from_fn(|i| arguments.get(i).copied().unwrap_or(0));
        let detail = match op {
            Op::Constant(value) | Op::Power(value) => value.to_bits(),
            Op::Test(operator) => operator as u64,
            Op::Polynomial(index) | Op::Sampled(index) => index as u64,
            _ => 0,
        };
        *self.known.entry((std::mem::discriminant(&op), detail, slots)).or_insert_with(|| {
            self.instructions.push(Instruction { op, slots });
            self.instructions.len() - 1
        })
    }

    fn constant(&mut self, value: f64) -> Slot {
        self.push(Op::Constant(value), &[])
    }

    pub(super) fn constant_in(&self, slot: Slot) -> Option<f64> {
        if let Op::Constant(value) = self.instructions[slot].op { Some(value) } else { None }
    }

    fn call(&mut self, function: &'a dyn Function, argument: Slot) -> Slot {
        if let Some(polynomial) = function.as_polynomial() {
            let known = self.polynomials.iter().position(|&other| std::ptr::eq(other, polynomial));
            let index = known.unwrap_or(self.polynomials.len());
            self.polynomials.extend(known.is_none().then_some(polynomial));
            return self.push(Op::Polynomial(index), &[argument]);
        }
        let Some(formula) = function.as_formula() else {
            self.sampled.push(function);
            return self.push(Op::Sampled(self.sampled.len() - 1), &[argument]);
        };
        let mut results = Vec::new();
        let read = |this: &mut Self, results: &[Slot], term| match term {
            Term::Constant(value) => this.constant(value),
            Term::Variable => argument,
            Term::Step(index) => results[index],
        };
        for step in formula.steps() {
            let [a, b, c] = step.terms().map(|term| read(self, &results, term));
            results.push(match step {
                Step::Unary(function, _) => self.unary(*function, a),
                Step::Binary(operator, ..) => self.binary(*operator, a, b),
                Step::Select(..) => self.select(a, b, c),
                Step::Apply(inner, _) => self.call(&**inner, a),
            });
        }
        read(self, &results, formula.result())
    }

    fn test(&mut self, operator: Operator, u: Slot) -> Slot {
        match self.instructions[u].op {
            Op::Constant(value) => self.constant(operator.apply(value, 0.0)),
            Op::Test(_) if operator == Operator::NotEqual => u,
            _ => self.push(Op::Test(operator), &[u]),
        }
    }

    fn select(&mut self, condition: Slot, then: Slot, otherwise: Slot) -> Slot {
        let test = self.test(Operator::NotEqual, condition);
        match self.constant_in(test) {
            Some(0.0) => otherwise,
            Some(_) => then,
            None => self.push(Op::Select, &[test, then, otherwise]),
        }
    }

    /// The `operator` on a result and a number.
    fn by(&mut self, u: Slot, operator: Operator, number: f64) -> Slot {
        let number = self.constant(number);
        self.binary(operator, u, number)
    }

    fn unary(&mut self, function: Elementary, u: Slot) -> Slot {
        use {Elementary::*, Operator::*};
        let op = match (function, self.constant_in(u)) {
            (Negate | Abs, Some(value)) => return self.constant(function.apply(value)),
            (Negate, _) => Op::Negate,
            (Abs, _) => Op::Abs,
            (Sqrt, _) => Op::Power(0.5),
            (Exp, _) => Op::Exp,
            (Log, _) => Op::Log,
            (Sin, _) => Op::Sin,
            (Cos, _) => Op::Cos,
            (Atan, _) => Op::Atan,
            (Tanh, _) => Op::Tanh,
            (Erf, _) => Op::Erf,
            (Erfc, _) => Op::Erfc,
            (Gamma, _) => Op::Gamma,
            (Floor, _) => Op::Floor,
            (Not, _) => return self.test(Equal, u),
            (Sign, _) => {
                let [above, below] = [Greater, Less].map(|test| self.test(test, u));
                return self.binary(Subtract, above, below);
            }
            _ => return self.spelled_out(function, u),
        };
        self.push(op, &[u])
    }

    /// The digits that these identities lose to cancellation are regained by more precision.
    fn spelled_out(&mut self, function: Elementary, u: Slot) -> Slot {
        use {Elementary::*, Operator::*};
        let opposite = |this: &mut Self| this.unary(Negate, u);
        let (operator, [a, b]) = match function {
            Tan => (Divide, [Sin, Cos].map(|part| self.unary(part, u))),
            Log2 | Log10 => {
                let base = self.constant(if function == Log2 { 2.0 } else { 10.0 });
                (Divide, [u, base].map(|part| self.unary(Log, part)))
            }
            Expm1 => (Subtract, [self.unary(Exp, u), self.constant(1.0)]),
            Log1p | Factorial => {
                let next = self.by(u, Add, 1.0);
                return self.unary(if function == Log1p { Log } else { Gamma }, next);
            }
            Sinh | Cosh => {
                let [rising, falling] = [u, opposite(self)].map(|part| self.unary(Exp, part));
                let twice =
                    self.binary(if function == Sinh { Subtract } else { Add }, rising, falling);
                (Multiply, [twice, self.constant(0.5)])
            }
            // asin u = 2 atan(u/(1 + √(1 − u²))).
            Asin => {
                let square = self.by(u, Power, 2.0);
                let one = self.constant(1.0);
                let rest = self.binary(Subtract, one, square);
                let cosine = self.unary(Sqrt, rest);
                let divisor = self.by(cosine, Add, 1.0);
                let tangent = self.binary(Divide, u, divisor);
                (Multiply, [self.unary(Atan, tangent), self.constant(2.0)])
            }
            // acos u = 2 asin √((1 − u)/2).
            Acos => {
                let below = self.by(u, Subtract, 1.0);
                let square = self.by(below, Multiply, -0.5);
                let sine = self.unary(Sqrt, square);
                (Multiply, [self.unary(Asin, sine), self.constant(2.0)])
            }
            Ceil => {
                let opposite = opposite(self);
                (Multiply, [self.unary(Floor, opposite), self.constant(-1.0)])
            }
            Round => {
                let size = self.unary(Abs, u);
                let raised = self.by(size, Add, 0.5);
                (Multiply, [self.unary(Floor, raised), self.unary(Sign, u)])
            }
            _ => unreachable!("the other functions are operations"),
        };
        self.binary(operator, a, b)
    }

    fn binary(&mut self, operator: Operator, a: Slot, b: Slot) -> Slot {
        use Operator::*;
        let is_infinite = |slot| self.constant_in(slot).is_some_and(f64::is_infinite);
        match operator {
            Add => self
                .tail(a, b)
                .or_else(|| self.tail(b, a))
                .unwrap_or_else(|| self.push(Op::Add, &[a.min(b), a.max(b)])),
            Subtract if a == b => self.by(a, Multiply, 0.0),
            Subtract => {
                let opposite = self.unary(Elementary::Negate, b);
                self.binary(Add, a, opposite)
            }
            Multiply if a == b => self.push(Op::Power(2.0), &[a]),
            // Bounds on e^(0.99x) and e^(−x) apart say nothing about their product.
            Multiply if [a, b].iter().all(|&slot| self.instructions[slot].op == Op::Exp) => {
                let [u, v] = [a, b].map(|slot| self.instructions[slot].slots[0]);
                let sum = self.binary(Add, u, v);
                self.push(Op::Exp, &[sum])
            }
            Multiply => self.push(Op::Multiply, &[a.min(b), a.max(b)]),
            Divide => self.push(Op::Divide, &[a, b]),
            Power => self.power(a, b),
            Modulo => {
                let quotient = self.binary(Divide, a, b);
                let count = self.unary(Elementary::Floor, quotient);
                let whole = self.binary(Multiply, count, b);
                self.binary(Subtract, a, whole)
            }
            RoundTo => {
                let ten = self.constant(10.0);
                let scale = self.power(ten, b);
                let scaled = self.binary(Multiply, a, scale);
                let whole = self.unary(Elementary::Round, scaled);
                self.binary(Divide, whole, scale)
            }
            Min | Max => {
                let takes_first = self.binary(if operator == Min { Less } else { Greater }, a, b);
                self.select(takes_first, a, b)
            }
            And | Or => {
                let [a, b] = [a, b].map(|part| self.test(NotEqual, part));
                if operator == And { self.select(a, b, a) } else { self.select(a, a, b) }
            }
            _ if is_infinite(a) || is_infinite(b) => {
                let [a, b] = [a, b].map(|side| self.constant_in(side).unwrap_or(0.0));
                self.constant(operator.apply(a, b))
            }
            _ if self.constant_in(b) == Some(0.0) => self.test(operator, a),
            _ => {
                let difference = self.binary(Subtract, a, b);
                self.test(operator, difference)
            }
        }
    }

    /// 1 ± erf u as erfc ∓u. The tail of the normal law would otherwise need u² digits.
    fn tail(&mut self, one: Slot, other: Slot) -> Option<Slot> {
        let Instruction { op, slots: [inner, ..] } = self.instructions[other];
        let u = match (self.constant_in(one)?, op, self.instructions[inner]) {
            (1.0, Op::Erf, _) => self.unary(Elementary::Negate, inner),
            (1.0, Op::Negate, Instruction { op: Op::Erf, slots }) => slots[0],
            _ => return None,
        };
        Some(self.push(Op::Erfc, &[u]))
    }

    fn power(&mut self, base: Slot, exponent: Slot) -> Slot {
        use {Elementary::*, Operator::*};
        match self.constant_in(exponent) {
            Some(0.0) => return self.constant(1.0),
            Some(k) if k.is_finite() => return self.push(Op::Power(k), &[base]),
            _ => {}
        }
        let size = self.unary(Abs, base);
        let log = self.unary(Log, size);
        let product = self.binary(Multiply, exponent, log);
        let power = self.unary(Exp, product);
        if self.constant_in(base).is_some_and(|base| base > 0.0) {
            return power;
        }
        // A negative base needs a whole exponent, and 0 one that is not negative.
        let parity = self.by(exponent, Modulo, 2.0);
        let [is_even, is_odd] = [0.0, 1.0].map(|rest| self.by(parity, Equal, rest));
        let [opposite, undefined] = [self.unary(Negate, power), self.constant(f64::NAN)];
        let unless_even = self.select(is_odd, opposite, undefined);
        let of_negative = self.select(is_even, power, unless_even);
        let [is_one, is_defined] = [Equal, GreaterOrEqual].map(|test| self.test(test, exponent));
        let of_zero = self.binary(Divide, is_one, is_defined);
        let [is_positive, is_zero] = [Greater, Equal].map(|test| self.test(test, base));
        let unless_positive = self.select(is_zero, of_zero, of_negative);
        self.select(is_positive, power, unless_positive)
    }
}
