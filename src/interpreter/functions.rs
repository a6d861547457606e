//! Calls: finding the callee, and running users' own functions.

use std::sync::Arc;

use super::execute::{Flow, Tail};
use super::{
    Builtin, Closure, Diagnostic, Form, Interpreter, Pointwise, Result, Value, with_stack,
};
use crate::number::counted;
use crate::syntax::tree::*;
use crate::syntax::{self, Span};

/// How deep users' functions may call each other.
const MAX_RECURSION: usize = 2000;

impl Interpreter<'_> {
    /// What a call means: a callable variable first, else the built-in.
    #[inline]
    pub(super) fn callee(&mut self, node: &CallNode, is_statement: bool) -> Result<Value> {
        let Some(name) = node.callee.name() else { return self.operand(&node.callee) };
        let (variable, builtin) = (self.variable(name), self.state.builtin(name.global));
        // No variable has a command form, but `a -b` after one is a subtraction gone wrong.
        let yields = |value: &Value| match node.is_command {
            true => !node.arguments.first().is_some_and(ArgumentNode::is_signed),
            false => !value.is_callable(),
        };
        match (variable, builtin) {
            (Some(value), Some(builtin)) if yields(value) => Ok(Value::Builtin(builtin)),
            (Some(value), _) => Ok(value.clone()),
            // `target(t)` in an expression evaluates the target that is set.
            (None, Some(builtin))
                if builtin.form == Form::Setting && !is_statement && !node.is_command =>
            {
                let current = self.bare(builtin, &name.span).ok().filter(Value::is_callable);
                Ok(current.unwrap_or(Value::Builtin(builtin)))
            }
            (None, Some(builtin)) => Ok(Value::Builtin(builtin)),
            (None, None) => Err(self.unknown(name)),
        }
    }

    pub(super) fn call(
        &mut self,
        node: &CallNode,
        span: &Span,
        is_statement: bool,
    ) -> Result<Value> {
        let callee = self.callee(node, is_statement)?;
        let has_command_form = matches!(callee, Value::Builtin(b) if b.form != Form::Function);
        if node.is_command && !has_command_form {
            return Err(no_command_form(&callee, node, span));
        }
        let outcome = match callee {
            Value::Builtin(builtin) => self.call_builtin(builtin, node, span),
            Value::Function(closure) => self.call_closure(&closure, node, span),
            other => self.call_object(&other, node, span),
        };
        outcome.map_err(|error| error.at(span))
    }

    #[inline]
    fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        node: &CallNode,
        span: &Span,
    ) -> Result<Value> {
        // Loops call these so often that the binder's work would show.
        match (builtin.pointwise, plain_arguments(node)) {
            (Some(Pointwise::Unary(function)), Some([x])) => self.unary(function, &x.value),
            (Some(Pointwise::Binary(operator) | Pointwise::Extreme(operator)), Some([a, b])) => {
                self.binary(operator, &a.value, &b.value)
            }
            _ => self.bind_and_run(builtin, node, span, None),
        }
    }

    fn call_closure(
        &mut self,
        closure: &Arc<Closure>,
        node: &CallNode,
        span: &Span,
    ) -> Result<Value> {
        let parameters = closure.definition.parameters.len();
        if node.arguments.len() != parameters || node.arguments.iter().any(|a| a.name.is_some()) {
            return Err(wrong_arguments(closure, node.arguments.len()));
        }
        let frame = self.open_frame(closure);
        for argument in &node.arguments {
            let value = match node.clauses.is_empty() {
                true => self.operand(&argument.value),
                false => self.generator(node).and_then(|items| items.packed()),
            };
            let value = value.inspect_err(|_| self.stack.truncate(frame))?;
            self.stack.push(value);
        }
        self.run_frame(closure, frame).map_err(|error| error.called_from(span))
    }

    /// Calls a user's function on values.
    pub fn apply(&mut self, closure: &Arc<Closure>, arguments: &[f64]) -> Result<Value> {
        if arguments.len() != closure.definition.parameters.len() {
            return Err(wrong_arguments(closure, arguments.len()));
        }
        let frame = self.open_frame(closure);
        self.stack.extend(arguments.iter().copied().map(Value::Number));
        self.run_frame(closure, frame)
    }

    /// Starts a frame with what the function captured. Its arguments are pushed next.
    pub(super) fn open_frame(&mut self, closure: &Arc<Closure>) -> usize {
        let frame = self.stack.len();
        self.stack.extend_from_slice(&closure.captured);
        if let Some(slot) = closure.definition.own_slot {
            self.stack[frame + slot] = Value::Function(closure.clone());
        }
        frame
    }

    fn run_frame(&mut self, closure: &Closure, frame: usize) -> Result<Value> {
        self.in_frame(closure, frame, |this| {
            match this.block(&closure.definition.body, Tail::Wanted)? {
                Flow::Yield(value) | Flow::Return(value) => Ok(value),
                _ => Ok(Value::Nothing),
            }
        })
    }

    /// Runs `work` in the frame that holds a function's arguments, and then drops the frame.
    #[inline(always)]
    pub(super) fn in_frame<T>(
        &mut self,
        closure: &Closure,
        frame: usize,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.stack.resize(frame + closure.definition.frame_size, Value::Nothing);
        let outer = std::mem::replace(&mut self.base, frame);
        self.depth += 1;
        let outcome = match self.monitor.check() {
            Err(interrupted) => Err(interrupted.into()),
            Ok(()) if self.depth > MAX_RECURSION => {
                self.has_run_away = true;
                Err(too_deep(closure))
            }
            Ok(()) => with_stack(|| work(self)),
        };
        self.depth -= 1;
        self.base = outer;
        self.stack.truncate(frame);
        outcome
    }

    fn call_object(&mut self, callee: &Value, node: &CallNode, span: &Span) -> Result<Value> {
        let Some(function) = callee.object().and_then(|object| object.function()) else {
            return Err(not_callable(callee, node, span));
        };
        let Some([argument]) = plain_arguments(node) else {
            let name = node.callee.span.text();
            return Err(Diagnostic::new(format!(
                "`{name}` takes one argument: a point or a vector"
            )));
        };
        match self.operand(&argument.value)?.plain()? {
            Value::Array(array) => Ok(array.with_numbers(function.sample(array.numbers())?).into()),
            other => Ok(function.at(other.to("the point")?)?.into()),
        }
    }
}

/// The arguments of a call that has no options and no `for`.
pub(super) fn plain_arguments(node: &CallNode) -> Option<&[ArgumentNode]> {
    let is_plain = node.clauses.is_empty() && node.arguments.iter().all(|a| a.name.is_none());
    is_plain.then_some(&node.arguments)
}

#[cold]
fn too_deep(closure: &Closure) -> Diagnostic {
    let name = closure.definition.name.text();
    Diagnostic::new(format!(
        "the recursion of `{name}` is too deep: the limit is {MAX_RECURSION} calls"
    ))
    .help("check that it has a case in which it does not call itself")
}

#[cold]
fn wrong_arguments(closure: &Closure, given: usize) -> Diagnostic {
    let (head, wanted) = (closure.head(), closure.definition.parameters.len());
    if given == wanted {
        return Diagnostic::new(format!("`{head}` takes its arguments in order, without names"));
    }
    Diagnostic::new(format!("`{head}` takes {}, but is given {given}", counted(wanted, "argument")))
}

#[cold]
fn not_callable(callee: &Value, node: &CallNode, span: &Span) -> Diagnostic {
    let name = node.callee.span.text();
    let error = Diagnostic::new(format!("`{name}` is {}, not a function", callee.describe()));
    let brackets = &span.text()[name.len()..];
    match callee {
        _ if callee.as_number().is_some() || name.starts_with('(') => {
            error.correct(span, &format!("{name}*{brackets}"))
        }
        // Whoever writes `v(1)` may count from 1, so no line is offered.
        _ => error
            .at(span)
            .help(format!("indices go in square brackets, and the first is `{name}[0]`")),
    }
}

/// The error for `name arg`, where `name` is a variable or a mathematical function.
#[cold]
fn no_command_form(callee: &Value, node: &CallNode, span: &Span) -> Diagnostic {
    let name = &node.callee.span;
    let Some(first) = node.arguments.first() else {
        return Diagnostic::new("this `for` needs brackets")
            .correct(span, &format!("[{}]", span.text()));
    };
    let first_span = first.span();
    let both = name.to(&first_span);
    let is_constant = matches!(callee, Value::Builtin(builtin) if builtin.parameters.is_empty());
    if callee.is_callable() && !is_constant {
        return needs_brackets(name, &node.arguments, false);
    }
    if first.is_signed() {
        return syntax::ambiguous_sign(name, &first_span);
    }
    if first_span.text().starts_with('[') {
        let error = Diagnostic::new("there must be no space before an index");
        return error.correct(&both, &format!("{}{}", name.text(), first_span.text()));
    }
    if first.name.is_some() || matches!(first.value.kind, ExprKind::Text(_)) {
        let message = format!("`{}` is {}, not a command", name.text(), callee.describe());
        return Diagnostic::new(message).at(name);
    }
    syntax::missing_times(name, &first_span)
}

/// The error for a function's name followed by a space and its arguments.
pub(super) fn needs_brackets(
    name: &Span,
    arguments: &[ArgumentNode],
    is_command: bool,
) -> Diagnostic {
    let spans: Vec<_> = arguments.iter().map(ArgumentNode::span).collect();
    let texts: Vec<_> = spans.iter().map(Span::text).collect();
    let listed = texts.join(", ");
    let call = match texts[..] {
        [only] if only.starts_with('(') => format!("{}{only}", name.text()),
        _ => format!("{}({listed})", name.text()),
    };
    let message =
        format!("`{}` needs its arguments in brackets, with no space before", name.text());
    let (error, whole) = (Diagnostic::new(message), name.to(spans.last().unwrap_or(name)));
    let is_open = |argument: &ArgumentNode| {
        matches!(argument.value.kind, ExprKind::Binary(..) | ExprKind::Dotted(..))
    };
    match !is_command && arguments.iter().any(is_open) && !listed.starts_with('(') {
        // `sin t + 1` could be `sin(t) + 1`.
        true => error.at(&whole).help(format!("`{}(…)` says how far they reach", name.text())),
        false => error.correct(&whole, &call),
    }
}
