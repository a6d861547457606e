//! Where a formula may do something that sampling would miss.
//!
//! Sums and products of smooth parts are smooth. A kink, a jump, a singularity or a narrow peak
//! comes from one step, at a place where its argument is 0 or has a peak: |u| and 1/u at u = 0,
//! exp(u) at the top of u. The argument is usually tame even where the formula is not, so a coarse
//! search finds those places. Steps are taken in order, and each search looks closely at the places
//! found before it.

use std::f64::consts::PI;

use super::{Formula, Step, Term};
use crate::numerics::{Elementary, Function, Interval, Landmarks, Operator, Result};

/// A whole power up to this makes no peak narrow enough to hide.
const MILD_POWER: f64 = 16.0;

impl Formula {
    pub(super) fn find_landmarks(&self, on: Interval) -> Result<Landmarks> {
        let mut found = Landmarks::default();
        for (index, step) in self.steps.iter().enumerate() {
            match *step {
                Step::Unary(function, u) => self.watch_unary(function, u, on, &mut found)?,
                Step::Binary(operator, a, b) => {
                    self.watch_binary(operator, [a, b], on, &mut found)?
                }
                Step::Select(..) | Step::Apply(_, Term::Constant(_)) => {}
                Step::Apply(ref inner, Term::Variable) => found.merge(Landmarks::of(&**inner, on)?),
                Step::Apply(ref inner, u) => self.watch_call(&**inner, u, index, on, &mut found)?,
            }
        }
        Ok(found)
    }

    fn watch_unary(
        &self,
        function: Elementary,
        u: Term,
        on: Interval,
        found: &mut Landmarks,
    ) -> Result<()> {
        use Elementary::*;
        let argument = || self.part(u);
        if function != Negate {
            self.watch_offsets(u, found);
        }
        match function {
            Negate | Not | Sin | Cos => Ok(()),
            Abs | Sign | Sqrt | Log | Log2 | Log10 | Atan | Sinh | Cosh | Tanh | Erf => {
                found.add_zeros(&argument(), on)
            }
            Exp => found.add_zeros(&argument(), on).and(found.add_peaks(&argument(), on)),
            Tan => found.add_zeros(&argument().of(Cos), on),
            Asin | Acos => found.add_zeros(&argument().of(Abs).with(Operator::Subtract, 1.0), on),
            Floor | Ceil | Gamma | Factorial => found.add_zeros(&argument().whole(), on),
            Round => found.add_zeros(&argument().with(Operator::Add, 0.5).whole(), on),
        }
    }

    fn watch_binary(
        &self,
        operator: Operator,
        [a, b]: [Term; 2],
        on: Interval,
        found: &mut Landmarks,
    ) -> Result<()> {
        use Operator::*;
        let combined = |operator| {
            let mut whole = self.clone();
            let result = whole.then(Step::Binary(operator, a, b));
            whole.part(result)
        };
        match operator {
            Divide => self.watch_offsets(b, found),
            Power => self.watch_offsets(a, found),
            _ => {}
        }
        match (operator, b) {
            (Add | Subtract | Multiply | And | Or, _) | (Divide, Term::Constant(_)) => Ok(()),
            (Divide, _) => found.add_zeros(&self.part(b), on),
            (Power, Term::Constant(k)) if k.fract() == 0.0 && (0.0..=MILD_POWER).contains(&k) => {
                Ok(())
            }
            (Power, _) => [a, b]
                .into_iter()
                .filter(|term| !matches!(term, Term::Constant(_)))
                .try_for_each(|term| {
                    found.add_zeros(&self.part(term), on)?;
                    found.add_peaks(&self.part(term).of(Elementary::Abs), on)
                }),
            (Modulo, _) => found.add_zeros(&combined(Divide).whole(), on),
            _ => found.add_zeros(&combined(Subtract), on),
        }
    }

    /// Notes the constants that are added up in the argument `u`.
    fn watch_offsets(&self, u: Term, found: &mut Landmarks) {
        for step in self.part(u).steps {
            if let Step::Binary(Operator::Add | Operator::Subtract, a, b) = step
                && let (Term::Constant(offset), _) | (_, Term::Constant(offset)) = (a, b)
            {
                found.add_offset(offset);
            }
        }
    }

    /// A call inner(u) has a landmark wherever u passes one of the inner function's.
    fn watch_call(
        &self,
        inner: &dyn Function,
        u: Term,
        index: usize,
        on: Interval,
        found: &mut Landmarks,
    ) -> Result<()> {
        match inner.landmarks(Interval::LINE)? {
            Some(known) if !known.is_scanned() => known.points().iter().try_for_each(|point| {
                found.add_zeros(&self.part(u).with(Operator::Subtract, point.high), on)
            }),
            _ => Landmarks::scan(&self.part(Term::Step(index)), on).map(|scan| found.merge(scan)),
        }
    }

    /// The formula for one term, without the steps that it does not need.
    fn part(&self, result: Term) -> Self {
        let mut needed = vec![false; self.steps.len()];
        let mark = |needed: &mut [bool], term: Term| {
            if let Term::Step(index) = term {
                needed[index] = true;
            }
            term
        };
        mark(&mut needed, result);
        for (index, step) in self.steps.iter().enumerate().rev() {
            if needed[index] {
                step.with_terms(|term| mark(&mut needed, term));
            }
        }
        let kept: Vec<usize> = (0..needed.len()).filter(|&index| needed[index]).collect();
        let renumber = |term| match term {
            Term::Step(index) => Term::Step(kept.partition_point(|&other| other < index)),
            _ => term,
        };
        Self::new(
            kept.iter().map(|&index| self.steps[index].with_terms(renumber)).collect(),
            renumber(result),
        )
    }

    fn of(mut self, function: Elementary) -> Self {
        self.then(Step::Unary(function, self.result));
        self
    }

    fn with(mut self, operator: Operator, constant: f64) -> Self {
        self.then(Step::Binary(operator, self.result, Term::Constant(constant)));
        self
    }

    /// A smooth formula that is 0 where this one is a whole number.
    fn whole(self) -> Self {
        self.with(Operator::Multiply, PI).of(Elementary::Sin)
    }
}

impl Step {
    fn with_terms(&self, mut change: impl FnMut(Term) -> Term) -> Self {
        match *self {
            Self::Unary(function, a) => Self::Unary(function, change(a)),
            Self::Binary(operator, a, b) => Self::Binary(operator, change(a), change(b)),
            Self::Select(test, a, b) => Self::Select(change(test), change(a), change(b)),
            Self::Apply(ref function, a) => Self::Apply(function.clone(), change(a)),
        }
    }
}
