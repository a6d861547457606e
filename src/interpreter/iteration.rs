//! Ranges, the items of a loop, and comprehensions.

use super::{Array, Diagnostic, Interpreter, List, Result, Shape, Value};
use crate::number;
use crate::numerics::limits;
use crate::numerics::monitor::{Monitor, Task};
use crate::syntax::tree::{CallNode, Clause, Expr, ExprKind, Name, Range};

/// The numbers (first + k·step)/scale of a range, for k below `count`.
pub struct Steps {
    first: f64,
    step: f64,
    /// A power of ten that makes decimal ends whole, so that `0..1 step 0.1` holds 0.3 itself.
    scale: f64,
    count: usize,
    /// The end as written, where the steps reach it but for rounding.
    last: Option<f64>,
}

impl Steps {
    fn new(first: f64, last: f64, step: f64) -> Result<Self> {
        if step == 0.0 {
            return Err(Diagnostic::new("the step of a range cannot be 0"));
        }
        if let Some(bad) = [first, last, step].into_iter().find(|value| !value.is_finite()) {
            let bad = number::exact(bad);
            return Err(Diagnostic::new(format!("a range needs finite ends and step, not {bad}")));
        }
        let intervals = (last - first) / step;
        let slack = (4.0 * f64::EPSILON * first.abs().max(last.abs()) / step.abs()).min(0.01);
        let count = ((intervals + slack).floor() + 1.0).max(0.0);
        if count > 2f64.powi(53) {
            return Err(Diagnostic::new("this range is too large: the limit is 2^53 steps"));
        }
        let reaches_last = (intervals - intervals.round()).abs() <= slack;
        let is_whole = |value: f64, scale: f64| (value * scale).round() / scale == value;
        let scale = (0..16).map(|power| 10f64.powi(power)).find(|&scale| {
            let largest = first.abs().max(last.abs()).max(step.abs());
            is_whole(first, scale) && is_whole(step, scale) && largest * scale < 1e15
        });
        let scaled = |value: f64| scale.map_or(value, |scale| (value * scale).round());
        Ok(Self {
            first: scaled(first),
            step: scaled(step),
            scale: scale.unwrap_or(1.0),
            count: count as usize,
            last: Some(last).filter(|_| reaches_last && scale.is_none()),
        })
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> f64 {
        match self.last {
            Some(last) if index + 1 == self.count => last,
            _ => (self.first + index as i64 as f64 * self.step) / self.scale,
        }
    }

    pub fn into_value(self) -> Result<Value> {
        let mut numbers = limits::reserve(self.count, "this range")?;
        numbers.extend((0..self.count).map(|index| self.get(index)));
        Ok(numbers.into())
    }
}

/// What a loop runs over. A range is never stored.
pub enum Items {
    Steps(Steps),
    Array(Array),
    List(List),
}

impl Items {
    pub fn len(&self) -> usize {
        match self {
            Self::Steps(steps) => steps.count,
            Self::Array(array) => array.len(),
            Self::List(list) => list.items().len(),
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        match self {
            Self::Steps(steps) => Value::Number(steps.get(index)),
            Self::Array(array) => array.item(index),
            Self::List(list) => list.items()[index].clone(),
        }
    }

    /// Says at which pass a loop failed. A failure at the first is not about the item.
    #[cold]
    pub fn blame(&self, index: usize, variable: &Name, error: Diagnostic) -> Diagnostic {
        match index {
            0 => error,
            _ => error.help(format!(
                "this happened at {} = {}",
                variable.text(),
                self.get(index).brief(6)
            )),
        }
    }
}

/// A loop's check for an interrupt and, in the outermost loop, its progress.
pub struct Pace {
    monitor: Monitor,
    task: Option<Task>,
    /// Steps between reports, which cost more than a step of a scalar loop.
    stride: usize,
    pending: usize,
}

impl Pace {
    #[inline(always)]
    pub fn step(&mut self) -> Result<()> {
        self.pending += 1;
        if self.pending > self.stride
            && let Some(task) = &self.task
        {
            task.advance(self.stride)?;
            self.pending -= self.stride;
        }
        Ok(self.monitor.check()?)
    }
}

/// The values of a comprehension. Numbers are kept as such, at a third of the memory.
pub enum Collected {
    Numbers(Vec<f64>),
    Values(Vec<Value>, usize),
}

impl Collected {
    fn push(&mut self, value: Value) -> Result<()> {
        let size = match (&mut *self, value) {
            (Self::Numbers(numbers), Value::Number(number)) => {
                limits::grow(numbers, "this vector")?;
                numbers.push(number);
                numbers.len()
            }
            (Self::Numbers(numbers), value) => {
                *self = Self::Values(numbers.iter().copied().map(Value::Number).collect(), 0);
                return self.push(value);
            }
            (Self::Values(values, size), value) => {
                *size += value.footprint();
                limits::grow(values, "this list")?;
                values.push(value);
                *size
            }
        };
        limits::check_size(size as f64, "this list")?;
        Ok(())
    }

    /// As the items would be between square brackets.
    pub fn packed(self) -> Result<Value> {
        match self {
            Self::Numbers(numbers) => Ok(numbers.into()),
            Self::Values(values, _) => Value::pack(values),
        }
    }

    /// As `packed`, but vectors stay apart, so that `sum` adds them to each other.
    pub fn separate(self) -> Result<Value> {
        match self {
            Self::Values(values, _) if matches!(values[0], Value::Array(_)) => {
                Ok(Value::List(List::new(values)?))
            }
            other => other.packed(),
        }
    }
}

impl Interpreter<'_> {
    pub(super) fn steps(&mut self, range: &Range) -> Result<Steps> {
        let first = self.number(&range.first, "the start of a range")?;
        let last = self.number(&range.last, "the end of a range")?;
        let step = range.step.as_ref().map(|step| self.number(step, "the step of a range"));
        Steps::new(first, last, step.transpose()?.unwrap_or(1.0))
    }

    pub(super) fn items(&mut self, source: &Expr) -> Result<Items> {
        let items = match &source.kind {
            ExprKind::Range(range) => self.steps(range).map(Items::Steps),
            _ => match self.operand(source)?.plain()? {
                Value::Array(array) if array.shape() == Shape::Row => {
                    Ok(Items::Array(array.reshaped(Shape::Vector)))
                }
                Value::Array(array) => Ok(Items::Array(array)),
                Value::List(list) => Ok(Items::List(list)),
                other => {
                    let message =
                        format!("a loop runs over a vector or a list, not {}", other.describe());
                    Err(Diagnostic::new(message).help("for the numbers 1 to n, write `1..n`"))
                }
            },
        };
        items.map_err(|error| error.at(&source.span))
    }

    pub(super) fn paced<T>(
        &mut self,
        steps: usize,
        work: impl FnOnce(&mut Self, &mut Pace) -> Result<T>,
    ) -> Result<T> {
        let in_loop = std::mem::replace(&mut self.in_loop, true);
        let task = (!in_loop).then(|| Task::start("looping", steps));
        let stride = (steps / 1000).max(1);
        let outcome =
            work(self, &mut Pace { monitor: self.monitor.clone(), task, stride, pending: 0 });
        self.in_loop = in_loop;
        outcome
    }

    /// Runs `visit` for each setting of the variables of `clauses` that passes their filters.
    pub(super) fn for_each(
        &mut self,
        clauses: &[Clause],
        visit: &mut impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        match clauses {
            [] => visit(self),
            [Clause::Filter(condition), rest @ ..] => match self.condition(condition)? {
                true => self.for_each(rest, visit),
                false => Ok(()),
            },
            [Clause::Loop { variable, source, .. }, rest @ ..] => {
                let items = self.items(source)?;
                if rest.is_empty() {
                    limits::check_size(items.len() as f64, "this list")?;
                }
                self.paced(items.len(), |this, pace| {
                    for index in 0..items.len() {
                        pace.step()?;
                        this.assign_item(variable, &items, index);
                        let outcome =
                            if rest.is_empty() { visit(this) } else { this.for_each(rest, visit) };
                        outcome.map_err(|error| items.blame(index, variable, error))?;
                    }
                    this.assign(variable, Value::Nothing);
                    Ok(())
                })
            }
        }
    }

    pub(super) fn comprehension(&mut self, item: &Expr, clauses: &[Clause]) -> Result<Collected> {
        let mut collected = Collected::Numbers(Vec::new());
        self.for_each(clauses, &mut |this| collected.push(this.operand(item)?))?;
        Ok(collected)
    }

    /// The items of `f(E for v in S)`.
    pub(super) fn generator(&mut self, node: &CallNode) -> Result<Collected> {
        let mut positional = node.arguments.iter().filter(|argument| argument.name.is_none());
        match (positional.next(), positional.next()) {
            (Some(item), None) => self.comprehension(&item.value, &node.clauses),
            _ => Err(Diagnostic::new("this `for` must follow exactly one expression")
                .help("put square brackets round the part to repeat: `[E for k in 1..10]`")),
        }
    }
}
