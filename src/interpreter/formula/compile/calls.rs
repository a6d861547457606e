//! Compiles calls of built-ins, of users' functions and of values such as polynomials.

use std::sync::Arc;

use super::super::frozen::Interpreted;
use super::{Compiled, Compiler, Dependents, Partial, Stop};
use crate::interpreter::functions::plain_arguments;
use crate::interpreter::{Builtin, Closure, OfVector, Pointwise, Value};
use crate::numerics::formula::{Step, Term};
use crate::numerics::{Elementary, Operator};
use crate::syntax::tree::*;

/// A recursion that goes deeper is left to the interpreter.
const MAX_INLINING: usize = 64;

fn number(value: f64) -> Partial {
    Partial::Term(Term::Constant(value))
}

impl Compiler<'_, '_> {
    pub(super) fn call(&mut self, node: &CallNode, call: &Expr) -> Compiled<Partial> {
        let callee = match self.depends(&node.callee) {
            _ if node.is_command => return Err(Stop::Unsupported),
            true => self.partial(&node.callee)?,
            false => Partial::Known(self.interpreter.callee(node, false)?),
        };
        if let Partial::Known(Value::Builtin(builtin)) = callee {
            return self.builtin(builtin, node, call);
        }
        match (callee, &self.arguments(node)?[..]) {
            (Partial::Known(Value::Function(closure)), all) => {
                self.inline(&closure, Dependents::new(), all.to_vec())
            }
            (Partial::Function(closure, captured), all) => {
                self.inline(&closure, captured, all.to_vec())
            }
            (Partial::Known(Value::Object(object)), [argument]) => {
                let function = object.function().ok_or(Stop::Unsupported)?;
                self.each([argument.clone()], |[u]| Step::Apply(function.clone(), u))
            }
            _ => Err(Stop::Unsupported),
        }
    }

    /// The arguments of a call that has no options. A `for` makes a vector.
    fn arguments(&mut self, node: &CallNode) -> Compiled<Vec<Partial>> {
        match (plain_arguments(node), &node.arguments[..]) {
            (Some(all), _) => all.iter().map(|argument| self.partial(&argument.value)).collect(),
            (None, [item]) if item.name.is_none() => {
                Ok(vec![Partial::Vector(self.comprehension(&item.value, &node.clauses)?)])
            }
            _ => Err(Stop::Unsupported),
        }
    }

    fn builtin(&mut self, builtin: &Builtin, node: &CallNode, call: &Expr) -> Compiled<Partial> {
        use Pointwise::*;
        let Some(pointwise) = builtin.pointwise else {
            return self
                .question_at(node, call)
                .and_then(|step| self.push(step))
                .map(Partial::Term);
        };
        match (pointwise, &self.arguments(node)?[..]) {
            (Unary(function), [a]) => self.unary(function, a.clone()),
            (Unary(Elementary::Round), [a, places @ Partial::Known(count)])
                if count.to::<usize>("places").is_ok() =>
            {
                self.binary(Operator::RoundTo, a.clone(), places.clone())
            }
            (Binary(operator), [a, b]) => self.binary(operator, a.clone(), b.clone()),
            (Select, [condition, a, b]) => self.select(condition.clone(), a.clone(), b.clone()),
            (Fold(operator) | Extreme(operator), [vector]) => self.fold(operator, vector),
            (Extreme(operator), [first, rest @ ..]) => rest
                .iter()
                .try_fold(first.clone(), |best, next| self.binary(operator, best, next.clone())),
            (Vector(function), all) => self.of_vectors(function, all),
            _ => Err(Stop::Unsupported),
        }
    }

    fn fold(&mut self, operator: Operator, vector: &Partial) -> Compiled<Partial> {
        let mut terms = vector.terms()?.0.into_iter();
        let first = terms.next().or((operator == Operator::Add).then_some(Term::Constant(0.0)));
        let total = terms.try_fold(first.ok_or(Stop::Unsupported)?, |a, b| {
            self.push(Step::Binary(operator, a, b))
        });
        total.map(Partial::Term)
    }

    fn of_vectors(&mut self, function: OfVector, arguments: &[Partial]) -> Compiled<Partial> {
        let parts = arguments.iter().map(Partial::terms).collect::<Compiled<Vec<_>>>()?;
        match (function, arguments, &parts[..]) {
            (OfVector::Concat, ..) => {
                Ok(Partial::Vector(parts.into_iter().flat_map(|part| part.0).collect()))
            }
            (OfVector::Length, _, [(terms, true)]) => Ok(Partial::Known(terms.len().into())),
            (OfVector::All, [v], _) => self.fold(Operator::And, v),
            (OfVector::Any, [v], _) => self.fold(Operator::Or, v),
            (OfVector::Mean, [v], [(terms, _)]) => {
                let sum = self.fold(Operator::Add, v)?;
                self.binary(Operator::Divide, sum, number(terms.len() as f64))
            }
            (OfVector::Dot, [u, v], [(_, true), (_, true)]) => {
                let products = self.binary(Operator::Multiply, u.clone(), v.clone())?;
                self.fold(Operator::Add, &products)
            }
            (OfVector::Norm, [v], _) => {
                let square = self.of_vectors(OfVector::Dot, &[v.clone(), v.clone()])?;
                self.unary(Elementary::Sqrt, square)
            }
            _ => Err(Stop::Unsupported),
        }
    }

    /// `variance(at=x)` and its like, which answer for a whole vector of points at little more cost.
    fn question_at(&mut self, node: &CallNode, call: &Expr) -> Compiled<Step> {
        let mut dependent = node.arguments.iter().filter(|argument| self.depends(&argument.value));
        let (Some(only), None, []) = (dependent.next(), dependent.next(), &node.clauses[..]) else {
            return Err(Stop::Unsupported);
        };
        let is_at = only.name.as_ref().is_some_and(|name| name.text() == "at");
        let slot = only.value.name().and_then(|name| name.local).filter(|_| is_at);
        let slot = slot.ok_or(Stop::Unsupported)?;
        let function = Interpreted::expression(self.interpreter, call, slot, true);
        Ok(Step::Apply(Arc::new(function), self.dependents[&slot].term()?))
    }

    /// A call of a user's function, which has `captured` some values that depend on `x`.
    pub(super) fn inline(
        &mut self,
        closure: &Arc<Closure>,
        captured: Dependents,
        arguments: Vec<Partial>,
    ) -> Compiled<Partial> {
        let definition = &closure.definition;
        self.spend()?;
        if arguments.len() != definition.parameters.len() || self.program.inlining == MAX_INLINING {
            return Err(Stop::Unsupported);
        }
        let (frame, program) = (self.interpreter.open_frame(closure), &mut self.program);
        self.interpreter.in_frame(closure, frame, |interpreter| {
            let mut inner = Compiler::new(interpreter, std::mem::take(program), captured.clone());
            inner.program.inlining += 1;
            if let Some(slot) = definition.own_slot.filter(|_| !captured.is_empty()) {
                inner.set(slot, Partial::Function(closure.clone(), captured));
            }
            for (index, argument) in arguments.into_iter().enumerate() {
                inner.set(definition.captured + index, argument);
            }
            let result = inner.body(&definition.body);
            *program = super::Program { inlining: inner.program.inlining - 1, ..inner.program };
            Ok(result)
        })?
    }
}
