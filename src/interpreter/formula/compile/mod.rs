//! Compiles a formula by partial evaluation: what does not depend on `x` is computed now, users'
//! functions are inlined, and loops and vectors of known length are unrolled.

mod calls;
mod paths;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::paths::Exits;
use crate::interpreter::{Closure, Diagnostic, Interpreter, Kind, Value, indexing};
use crate::numerics::formula::{Formula, Step, Term};
use crate::numerics::{Elementary, Operator};
use crate::syntax::DiagnosticKind;
use crate::syntax::tree::*;

/// Past this many steps, statements and calls, a formula is left to the interpreter.
const FUEL: usize = 50_000;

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
        compiler.dependents.insert(x_slot, Partial::Term(Term::Variable));
        compiler.partial(body)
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
    Compiler::run(interpreter, |compiler| compiler.inline(closure, Dependents::new(), arguments))
}

/// What is known of a value before `x` is.
#[derive(Clone)]
enum Partial {
    Known(Value),
    Term(Term),
    Vector(Vec<Term>),
    /// A function that was defined inside another, with what it captured that depends on `x`.
    Function(Arc<Closure>, Dependents),
    /// It is of one kind or another, by the path taken, and cannot be used.
    Mixed,
}

/// The slots of a frame whose values depend on `x`.
type Dependents = BTreeMap<usize, Partial>;

impl Partial {
    /// Its numbers, and whether they are a vector.
    fn terms(&self) -> Compiled<(Vec<Term>, bool)> {
        match self {
            Self::Term(term) => Ok((vec![*term], false)),
            Self::Vector(terms) => Ok((terms.clone(), true)),
            Self::Known(value) => match value.clone().plain()? {
                Value::Array(array) if array.is_vector() && array.len() < FUEL => Ok((
                    array.numbers().iter().map(|&number| Term::Constant(number)).collect(),
                    true,
                )),
                other => {
                    Ok((vec![Term::Constant(other.as_number().ok_or(Stop::Unsupported)?)], false))
                }
            },
            Self::Function(..) | Self::Mixed => Err(Stop::Unsupported),
        }
    }

    fn term(&self) -> Compiled<Term> {
        match self.terms()? {
            (terms, false) => Ok(terms[0]),
            _ => Err(Stop::Unsupported),
        }
    }
}

struct Compiler<'i, 'a> {
    interpreter: &'i mut Interpreter<'a>,
    program: Program,
    dependents: Dependents,
    /// Where the code that is being compiled is reached, or `None` if that is everywhere.
    guard: Option<Term>,
    exits: Exits,
}

#[derive(Default)]
struct Program {
    steps: Vec<Step>,
    spent: usize,
    inlining: usize,
    /// Whether the code so far could be passed over for some `x`.
    has_branched: bool,
}

impl<'i, 'a> Compiler<'i, 'a> {
    fn new(interpreter: &'i mut Interpreter<'a>, program: Program, dependents: Dependents) -> Self {
        Self { interpreter, program, dependents, guard: None, exits: Exits::default() }
    }
}

impl Compiler<'_, '_> {
    fn run(
        interpreter: &mut Interpreter,
        compile: impl FnOnce(&mut Compiler) -> Compiled<Partial>,
    ) -> Result<Option<Formula>, Diagnostic> {
        // The variables of loops are set on the way.
        let frame = interpreter.stack[interpreter.base..].to_vec();
        interpreter.formulas += 1;
        let mut compiler = Compiler::new(interpreter, Program::default(), Dependents::new());
        let (result, program) =
            (compile(&mut compiler).and_then(|value| value.term()), compiler.program);
        interpreter.formulas -= 1;
        interpreter.stack.splice(interpreter.base.., frame);
        match result {
            Ok(result) => Ok(Some(Formula::new(program.steps, result))),
            Err(Stop::Unsupported) => Ok(None),
            // An error on a path that may never be taken must wait until it is.
            Err(Stop::Failed(error))
                if program.has_branched && error.kind() == DiagnosticKind::Error =>
            {
                Ok(None)
            }
            Err(Stop::Failed(error)) => Err(error),
        }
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
        let is_dependent = |slot| self.dependents.contains_key(&slot);
        self.interpreter.reads(expression, &is_dependent, &[Kind::Function])
    }

    /// A step on each element of some operands. A number goes with every element of a vector.
    fn each<const N: usize>(
        &mut self,
        operands: [Partial; N],
        step: impl Fn([Term; N]) -> Step,
    ) -> Compiled<Partial> {
        let operands = operands.iter().map(Partial::terms).collect::<Compiled<Vec<_>>>()?;
        let mut lengths =
            operands.iter().filter(|operand| operand.1).map(|operand| operand.0.len());
        let length = lengths.next();
        if lengths.any(|other| Some(other) != length) {
            return Err(Stop::Unsupported);
        }
        let mut at = |i: usize| {
            self.push(step(std::array::from_fn(|k| operands[k].0[i * usize::from(operands[k].1)])))
        };
        match length {
            Some(length) => (0..length).map(at).collect::<Compiled<_>>().map(Partial::Vector),
            None => at(0).map(Partial::Term),
        }
    }

    fn unary(&mut self, function: Elementary, a: Partial) -> Compiled<Partial> {
        self.each([a], |[a]| Step::Unary(function, a))
    }

    fn binary(&mut self, operator: Operator, a: Partial, b: Partial) -> Compiled<Partial> {
        self.each([a, b], |[a, b]| Step::Binary(operator, a, b))
    }

    fn select(&mut self, condition: Partial, a: Partial, b: Partial) -> Compiled<Partial> {
        self.each([condition, a, b], |[condition, a, b]| Step::Select(condition, a, b))
    }

    fn partial(&mut self, expression: &Expr) -> Compiled<Partial> {
        use ExprKind::*;
        if !self.depends(expression) {
            return Ok(Partial::Known(self.interpreter.operand(expression)?));
        }
        match &expression.kind {
            Name(name) => Ok(self.dependents[&name.local.unwrap_or_default()].clone()),
            If(node) => self.choice(node),
            Call(node) => self.call(node, expression),
            Unary(function, operand) => {
                self.partial(operand).and_then(|a| self.unary(*function, a))
            }
            Binary(operator, a, b) | Dotted(operator, a, b) => {
                let a = self.partial(a)?;
                self.program.has_branched |= matches!(operator, Operator::And | Operator::Or);
                self.partial(b).and_then(|b| self.binary(*operator, a, b))
            }
            List(items) => {
                let terms = items.iter().map(|item| self.partial(item)?.term());
                terms.collect::<Compiled<_>>().map(Partial::Vector)
            }
            Comprehension(item, clauses) => self.comprehension(item, clauses).map(Partial::Vector),
            Index(base, subscripts) => {
                self.partial(base).and_then(|base| self.index(base, subscripts))
            }
            _ => Err(Stop::Unsupported),
        }
    }

    /// The items that a loop goes through.
    fn items(&mut self, source: &Expr) -> Compiled<Vec<Partial>> {
        if self.depends(source) {
            let (terms, true) = self.partial(source)?.terms()? else {
                return Err(Stop::Unsupported);
            };
            return Ok(terms.into_iter().map(Partial::Term).collect());
        }
        let items = self.interpreter.items(source)?;
        let known =
            (0..items.len()).map(|index| self.spend().map(|()| Partial::Known(items.get(index))));
        known.collect()
    }

    fn comprehension(&mut self, item: &Expr, clauses: &[Clause]) -> Compiled<Vec<Term>> {
        match clauses.split_first() {
            None => Ok(vec![self.partial(item)?.term()?]),
            Some((Clause::Filter(condition), _)) if self.depends(condition) => {
                Err(Stop::Unsupported)
            }
            Some((Clause::Filter(condition), _)) if !self.interpreter.condition(condition)? => {
                Ok(Vec::new())
            }
            Some((Clause::Filter(_), rest)) => self.comprehension(item, rest),
            Some((Clause::Loop { variable, source, .. }, rest)) => {
                let mut terms = Vec::new();
                for value in self.items(source)? {
                    self.assign(variable, value)?;
                    terms.extend(self.comprehension(item, rest)?);
                }
                Ok(terms)
            }
        }
    }

    /// The positions that known subscripts pick from so many, and whether they are a vector.
    fn positions(
        &mut self,
        count: usize,
        subscripts: &[Subscript],
    ) -> Compiled<(Vec<usize>, bool)> {
        let all: Value = (0..count).map(|index| index as f64).collect::<Vec<_>>().into();
        let picked = indexing::read(&all, &self.interpreter.keys(subscripts)?)?;
        let (picked, is_vector) = Partial::Known(picked).terms()?;
        let position = |term| if let Term::Constant(index) = term { index as usize } else { 0 };
        Ok((picked.into_iter().map(position).collect(), is_vector))
    }

    fn index(&mut self, base: Partial, subscripts: &[Subscript]) -> Compiled<Partial> {
        let (terms, true) = base.terms()? else { return Err(Stop::Unsupported) };
        if !subscripts.iter().flat_map(Subscript::expressions).any(|key| self.depends(key)) {
            let (positions, is_vector) = self.positions(terms.len(), subscripts)?;
            let picked: Vec<Term> = positions.into_iter().map(|position| terms[position]).collect();
            return Ok(if is_vector { Partial::Vector(picked) } else { Partial::Term(picked[0]) });
        }
        // A table of values. It is not defined at an index that it does not have.
        let [Subscript::Value(index)] = subscripts else { return Err(Stop::Unsupported) };
        let (index, count) = (self.partial(index)?.term()?, terms.len() as f64);
        let is_from_back = self.push(Step::Binary(Operator::Less, index, Term::Constant(0.0)))?;
        let wrapped = self.push(Step::Binary(Operator::Add, index, Term::Constant(count)))?;
        let index = self.push(Step::Select(is_from_back, wrapped, index))?;
        let mut entry = Term::Constant(f64::NAN);
        for (position, term) in terms.into_iter().enumerate() {
            let is_here =
                self.push(Step::Binary(Operator::Equal, index, Term::Constant(position as f64)))?;
            entry = self.push(Step::Select(is_here, term, entry))?;
        }
        Ok(Partial::Term(entry))
    }

    fn assign(&mut self, name: &Name, value: Partial) -> Compiled<()> {
        self.set(name.local.ok_or(Stop::Unsupported)?, value);
        Ok(())
    }

    fn set(&mut self, slot: usize, value: Partial) {
        self.dependents.remove(&slot);
        match value {
            Partial::Known(value) => *self.interpreter.local_mut(slot) = value,
            dependent => drop(self.dependents.insert(slot, dependent)),
        }
    }
}
