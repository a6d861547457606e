//! A function of one variable as a straight-line program, evaluated a block of points at a time.

mod expansion;

use std::sync::Arc;

use super::enclosure::Program;
use super::{Elementary, Function, Interval, Landmarks, Operand, Operator, Result};

/// Short enough that a formula's intermediate values stay in the first-level cache.
const BLOCK: usize = 256;

/// A value in a [`Formula`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    /// A fixed number.
    Constant(f64),
    /// The formula's variable.
    Variable,
    /// The result of the step with this index.
    Step(usize),
}

/// One operation on earlier terms.
#[derive(Clone)]
pub enum Step {
    /// An elementary function of a term.
    Unary(Elementary, Term),
    /// An operator on two terms.
    Binary(Operator, Term, Term),
    /// The second term where the first is not 0, and the third elsewhere.
    Select(Term, Term, Term),
    /// Another function, such as a polynomial, of a term.
    Apply(Arc<dyn Function>, Term),
}

impl Step {
    /// Its arguments. Those that it does not have are the variable.
    pub(super) fn terms(&self) -> [Term; 3] {
        match *self {
            Self::Unary(_, a) | Self::Apply(_, a) => [a, Term::Variable, Term::Variable],
            Self::Binary(_, a, b) => [a, b, Term::Variable],
            Self::Select(test, a, b) => [test, a, b],
        }
    }
}

/// A list of steps and the term that is their result.
#[derive(Clone)]
pub struct Formula {
    steps: Vec<Step>,
    result: Term,
}

impl Formula {
    /// A formula from steps that each refer only to earlier ones.
    pub fn new(steps: Vec<Step>, result: Term) -> Self {
        Self { steps, result }
    }

    /// A copy of a function that can be evaluated with any number of digits.
    pub(super) fn of(function: &dyn Function) -> Option<Self> {
        let call = |p: &super::Polynomial| {
            Self::new(vec![Step::Apply(Arc::new(p.clone()), Term::Variable)], Term::Step(0))
        };
        let copy = function.as_polynomial().map(call).or_else(|| function.as_formula().cloned());
        copy.filter(|formula| !Program::of(formula).is_sampled())
    }

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(super) fn result(&self) -> Term {
        self.result
    }

    /// Appends a step, whose result becomes that of the formula.
    pub fn then(&mut self, step: Step) -> Term {
        self.steps.push(step);
        self.result = Term::Step(self.steps.len() - 1);
        self.result
    }
}

/// The values of the variable and of the steps so far, for one block.
struct Registers<'a> {
    points: &'a [f64],
    steps: &'a [f64],
}

impl<'a> Registers<'a> {
    fn read(&self, term: Term) -> Operand<'a> {
        let width = self.points.len();
        match term {
            Term::Constant(value) => Operand::Scalar(value),
            Term::Variable => Operand::Each(self.points),
            Term::Step(index) => Operand::Each(&self.steps[index * width..][..width]),
        }
    }

    fn copy(&self, term: Term, out: &mut [f64]) {
        match self.read(term) {
            Operand::Scalar(value) => out.fill(value),
            Operand::Each(values) => out.copy_from_slice(values),
        }
    }

    fn run(&self, step: &Step, out: &mut [f64]) -> Result<()> {
        match *step {
            Step::Unary(function, term) => {
                self.copy(term, out);
                function.apply_all(out);
            }
            Step::Binary(operator, a, b) => operator.apply_all(self.read(a), self.read(b), out),
            Step::Select(condition, then, otherwise) => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|t| self.read(t));
                for (i, value) in out.iter_mut().enumerate() {
                    *value = if condition.at(i) != 0.0 { then } else { otherwise }.at(i);
                }
            }
            Step::Apply(ref function, term) => match self.read(term) {
                Operand::Scalar(point) => out.fill(function.at(point)?),
                Operand::Each(points) => function.evaluate(points, out)?,
            },
        }
        Ok(())
    }
}

impl Function for Formula {
    fn as_formula(&self) -> Option<&Formula> {
        Some(self)
    }

    /// That of the functions that it calls at x itself.
    fn own_interval(&self) -> Option<Interval> {
        Interval::hull(self.steps.iter().filter_map(|step| match step {
            Step::Apply(function, Term::Variable) => function.own_interval(),
            _ => None,
        }))
    }

    fn is_costly(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Apply(inner, _) if inner.is_costly()))
    }

    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        let mut storage = vec![0.0; self.steps.len() * points.len().min(BLOCK)];
        for (points, values) in points.chunks(BLOCK).zip(values.chunks_mut(BLOCK)) {
            for (index, step) in self.steps.iter().enumerate() {
                let (steps, rest) = storage.split_at_mut(index * points.len());
                Registers { points, steps }.run(step, &mut rest[..points.len()])?;
            }
            let steps = &storage;
            Registers { points, steps }.copy(self.result, values);
        }
        Ok(())
    }

    fn landmarks(&self, on: Interval) -> Result<Option<Landmarks>> {
        Landmarks::survey(&Program::of(self), on).map(Some)
    }
}
