//! Compiles a formula by partial evaluation: what does not depend on `x` is computed now, users'
//! functions are inlined, and loops of known length are unrolled.

use std::collections::HashMap;
use std::sync::Arc;

use super::frozen::Interpreted;
use crate::interpreter::functions::plain_arguments;
use crate::interpreter::{Builtin, Closure, Diagnostic, Interpreter, Kind, Pointwise, Value};
use crate::numerics::Operator;
use crate::numerics::formula::{Formula, Step, Term};
use crate::syntax::DiagnosticKind;
use crate::syntax::tree::*;

/// Past this many steps, statements and calls, a formula is left to the interpreter.
const FUEL: usize = 20_000;
const MAX_INLINING: usize = 64;

enum Stop {
    /// The formula is fine, but is not a straight line of arithmetic on numbers.
    Unsupported,
    Failed(Diagnostic),
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error)
    }
}

type Compiled<T> = Result<T, Stop>;

pub fn expression(
    interpreter: &mut Interpreter,
    body: &Expr,
    x_slot: usize,
) -> Result<Option<Formula>, Diagnostic> {
    Compiler::run(interpreter, |compiler| {
        compiler.bind(x_slot, Term::Variable);
        compiler.term(body)
    })
}

/// A function in its first argument, with the numbers `rest` for the others.
pub fn closure(
    interpreter: &mut Interpreter,
    closure: &Arc<Closure>,
    rest: &[f64],
) -> Result<Option<Formula>, Diagnostic> {
    let rest = rest.iter().map(|&number| Partial::Known(number.into()));
    let arguments = [Partial::Term(Term::Variable)].into_iter().chain(rest).collect();
    Compiler::run(interpreter, |compiler| compiler.inline(closure, arguments))
}

enum Partial {
    Known(Value),
    Term(Term),
}

struct Compiler<'i, 'a> {
    interpreter: &'i mut Interpreter<'a>,
    program: Program,
    /// The slots of the running frame whose values depend on `x`.
    terms: HashMap<usize, Term>,
}

#[derive(Default)]
struct Program {
    steps: Vec<Step>,
    spent: usize,
    inlining: usize,
}

impl Compiler<'_, '_> {
    fn run(
        interpreter: &mut Interpreter,
        compile: impl FnOnce(&mut Compiler) -> Compiled<Term>,
    ) -> Result<Option<Formula>, Diagnostic> {
        let mut compiler =
            Compiler { interpreter, program: Program::default(), terms: HashMap::new() };
        match compile(&mut compiler) {
            Ok(result) => Ok(Some(Formula::new(compiler.program.steps, result))),
            Err(Stop::Unsupported) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    fn bind(&mut self, slot: usize, term: Term) {
        self.terms.insert(slot, term);
    }

    fn spend(&mut self) -> Compiled<()> {
        self.program.spent += 1;
        if self.program.spent > FUEL { Err(Stop::Unsupported) } else { Ok(()) }
    }

    fn push(&mut self, step: Step) -> Compiled<Term> {
        self.spend()?;
        self.program.steps.push(step);
        Ok(Term::Step(self.program.steps.len() - 1))
    }

    fn depends(&self, expression: &Expr) -> bool {
        self.interpreter.reads(
            expression,
            &|slot| self.terms.contains_key(&slot),
            &[Kind::Function],
        )
    }

    fn partial(&mut self, expression: &Expr) -> Compiled<Partial> {
        use ExprKind::*;
        if !self.depends(expression) {
            return Ok(Partial::Known(self.interpreter.operand(expression)?));
        }
        let step = match &expression.kind {
            Name(name) => return Ok(Partial::Term(self.terms[&name.local.unwrap_or_default()])),
            If(node) => return self.conditional(node).map(Partial::Term),
            Call(node) => return self.call(node, expression).map(Partial::Term),
            Unary(function, operand) => Step::Unary(*function, self.term(operand)?),
            Binary(operator, a, b) | Dotted(operator, a, b) => {
                Step::Binary(*operator, self.term(a)?, self.term(b)?)
            }
            _ => return Err(Stop::Unsupported),
        };
        self.push(step).map(Partial::Term)
    }

    fn term(&mut self, expression: &Expr) -> Compiled<Term> {
        match self.partial(expression)? {
            Partial::Term(term) => Ok(term),
            Partial::Known(value) => {
                value.plain()?.as_number().map(Term::Constant).ok_or(Stop::Unsupported)
            }
        }
    }

    fn conditional(&mut self, node: &Conditional) -> Compiled<Term> {
        if !self.depends(&node.condition) {
            let holds = self.interpreter.condition(&node.condition)?;
            return self.block(if holds { &node.then } else { &node.otherwise });
        }
        let condition = self.term(&node.condition)?;
        let step = Step::Select(condition, self.branch(&node.then)?, self.branch(&node.otherwise)?);
        self.push(step)
    }

    /// A branch that may never be taken, so it must change nothing, and its errors must wait.
    fn branch(&mut self, block: &Block) -> Compiled<Term> {
        match (block.len(), block.last()) {
            (1, Some(last)) => self.result(last).map_err(|stop| match stop {
                Stop::Failed(error) if error.kind() != DiagnosticKind::Error => Stop::Failed(error),
                _ => Stop::Unsupported,
            }),
            _ => Err(Stop::Unsupported),
        }
    }

    fn block(&mut self, block: &Block) -> Compiled<Term> {
        let (last, body) = block.split_last().ok_or(Stop::Unsupported)?;
        body.iter().try_for_each(|statement| self.statement(statement))?;
        self.result(last)
    }

    fn result(&mut self, last: &Statement) -> Compiled<Term> {
        match &last.kind {
            StatementKind::Show { value, .. } | StatementKind::Return(Some(value)) => {
                self.term(value)
            }
            _ => Err(Stop::Unsupported),
        }
    }

    fn statement(&mut self, statement: &Statement) -> Compiled<()> {
        self.spend()?;
        // Outside an inlined function, an assignment would change the user's variables.
        if self.program.inlining == 0 {
            return Err(Stop::Unsupported);
        }
        match &statement.kind {
            StatementKind::Assign { name, subscripts, value } if subscripts.is_empty() => {
                let value = self.partial(value)?;
                self.assign(name.local.ok_or(Stop::Unsupported)?, value);
                Ok(())
            }
            StatementKind::For { variable, source, body } => {
                self.unroll(variable, source, |this| {
                    body.iter().try_for_each(|statement| this.statement(statement))
                })
            }
            _ => Err(Stop::Unsupported),
        }
    }

    fn assign(&mut self, slot: usize, value: Partial) {
        match value {
            Partial::Term(term) => self.bind(slot, term),
            Partial::Known(value) => {
                self.terms.remove(&slot);
                *self.interpreter.local_mut(slot) = value;
            }
        }
    }

    fn unroll(
        &mut self,
        variable: &Name,
        source: &Expr,
        mut pass: impl FnMut(&mut Self) -> Compiled<()>,
    ) -> Compiled<()> {
        let slot = variable.local.filter(|_| !self.depends(source)).ok_or(Stop::Unsupported)?;
        let items = self.interpreter.items(source)?;
        (0..items.len()).try_for_each(|index| {
            self.spend()?;
            self.assign(slot, Partial::Known(items.get(index)));
            pass(self)
        })
    }

    fn call(&mut self, node: &CallNode, call: &Expr) -> Compiled<Term> {
        if node.is_command || self.depends(&node.callee) {
            return Err(Stop::Unsupported);
        }
        match (self.interpreter.callee(node, false)?, plain_arguments(node)) {
            (Value::Builtin(builtin), _) => self.builtin(builtin, node, call),
            (Value::Function(closure), Some(arguments)) => {
                let arguments = arguments.iter().map(|argument| self.partial(&argument.value));
                let arguments = arguments.collect::<Compiled<_>>()?;
                self.inline(&closure, arguments)
            }
            (Value::Object(object), Some([argument])) => {
                let step = Step::Apply(
                    object.function().ok_or(Stop::Unsupported)?,
                    self.term(&argument.value)?,
                );
                self.push(step)
            }
            _ => Err(Stop::Unsupported),
        }
    }

    fn builtin(&mut self, builtin: &Builtin, node: &CallNode, call: &Expr) -> Compiled<Term> {
        let step = match (builtin.pointwise, plain_arguments(node)) {
            (Some(Pointwise::Unary(function)), Some([x])) => {
                Step::Unary(function, self.term(&x.value)?)
            }
            (Some(Pointwise::Binary(operator) | Pointwise::Extreme(operator)), Some([a, b])) => {
                Step::Binary(operator, self.term(&a.value)?, self.term(&b.value)?)
            }
            (Some(Pointwise::Select), Some([condition, a, b])) => Step::Select(
                self.term(&condition.value)?,
                self.term(&a.value)?,
                self.term(&b.value)?,
            ),
            (Some(Pointwise::Fold(operator) | Pointwise::Extreme(operator)), None) => {
                return self.fold(operator, node);
            }
            _ => self.question_at(node, call)?,
        };
        self.push(step)
    }

    fn fold(&mut self, operator: Operator, node: &CallNode) -> Compiled<Term> {
        let ([item], [Clause::Loop { variable, source, .. }]) =
            (&node.arguments[..], &node.clauses[..])
        else {
            return Err(Stop::Unsupported);
        };
        let mut total = None;
        self.unroll(variable, source, |this| {
            let term = this.term(&item.value)?;
            total = Some(
                total.map_or(Ok(term), |total| this.push(Step::Binary(operator, total, term)))?,
            );
            Ok(())
        })?;
        total.ok_or(Stop::Unsupported)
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
        Ok(Step::Apply(Arc::new(function), self.terms[&slot]))
    }

    fn inline(&mut self, closure: &Arc<Closure>, arguments: Vec<Partial>) -> Compiled<Term> {
        let definition = &closure.definition;
        self.spend()?;
        if arguments.len() != definition.parameters.len() || self.program.inlining == MAX_INLINING {
            return Err(Stop::Unsupported);
        }
        let (frame, program) = (self.interpreter.open_frame(closure), &mut self.program);
        self.interpreter.in_frame(closure, frame, |interpreter| {
            let mut inner =
                Compiler { interpreter, program: std::mem::take(program), terms: HashMap::new() };
            inner.program.inlining += 1;
            for (index, argument) in arguments.into_iter().enumerate() {
                inner.assign(definition.captured + index, argument);
            }
            let result = inner.block(&definition.body);
            *program = Program { inlining: inner.program.inlining - 1, ..inner.program };
            Ok(result)
        })?
    }
}
