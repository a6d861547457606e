//! Evaluates a call's arguments as their parameters ask, and runs the built-in.

use super::matching::Matches;
use super::{Argument, Arity, Builtin, Call, Form, Kind, Parameter, Pointwise};
use crate::interpreter::setup::{Kernel, OVERRIDES, Usage};
use crate::interpreter::{Diagnostic, Interpreter, Result, Value};
use crate::syntax::tree::{ArgumentNode, CallNode, Expr, ExprKind, Name};
use crate::syntax::{self, Span};

impl Interpreter<'_> {
    /// A built-in's bare name: a call, if it needs no argument.
    pub(in crate::interpreter) fn bare(
        &mut self,
        builtin: &'static Builtin,
        span: &Span,
    ) -> Result<Value> {
        if builtin.needs_arguments() {
            return Ok(Value::Builtin(builtin));
        }
        (builtin.body)(&mut Call::new(self, builtin, span, None))
    }

    /// A variable that the result will replace is `released` once the arguments are known.
    pub(in crate::interpreter) fn bind_and_run(
        &mut self,
        builtin: &'static Builtin,
        node: &CallNode,
        span: &Span,
        released: Option<&Name>,
    ) -> Result<Value> {
        if let Some(nested) = self.nest_family(builtin, node) {
            return self.bind_and_run(builtin, &nested, span, released);
        }
        if let Some(first) = node.arguments.first().filter(|first| first.is_signed())
            && builtin.parameters.iter().all(|parameter| parameter.arity == Arity::Named)
        {
            return Err(syntax::ambiguous_sign(&node.callee.span, &first.value.span));
        }
        let is_override = |p: &Parameter| builtin.parameters.iter().all(|own| own.name != p.name);
        let (overrides, own): (Matches, Matches) =
            self.match_arguments(builtin, node)?.into_iter().partition(|(p, _)| is_override(p));
        if overrides.is_empty() {
            return self.run(builtin, own, node, span, released);
        }
        let setup = self.state.setup.clone();
        let outcome = self.apply_overrides(&overrides, node).and_then(|usages| {
            let value = self.run(builtin, own, node, span, released)?;
            match usages.iter().find(|(usage, _)| !usage.is_read()) {
                Some((_, unused)) => Err(builtin.no_effect(unused)),
                None => Ok(value),
            }
        });
        self.state.setup = setup;
        outcome
    }

    /// `nodes gauss 31` as `nodes gauss(31)`, and `measure density(f) on=I` as `density(f, on=I)`.
    fn nest_family(&self, builtin: &Builtin, node: &CallNode) -> Option<CallNode> {
        let (head, rest) =
            node.arguments.split_first().filter(|_| builtin.form == Form::Setting)?;
        let family_of = |callee: &Expr| {
            let family = self.state.builtin(callee.name()?.global)?;
            (head.name.is_none() && matches!(family.form, Form::Family(_))).then_some(family)
        };
        let mut inner = match &head.value.kind {
            ExprKind::Call(inner) if !rest.is_empty() => {
                family_of(&inner.callee).map(|_| (**inner).clone())?
            }
            ExprKind::Name(name) => {
                let is_variable = rest.is_empty() && self.variable(name).is_some();
                family_of(&head.value).filter(|_| !is_variable)?;
                CallNode { callee: head.value.clone(), arguments: Vec::new(), ..node.clone() }
            }
            _ => return None,
        };
        inner.arguments.extend_from_slice(rest);
        let span = head.value.span.to(&rest.last().unwrap_or(head).value.span);
        let value = Expr { kind: ExprKind::Call(Box::new(inner)), span };
        let arguments = vec![ArgumentNode { name: None, value, spaced: false }];
        Some(CallNode { arguments, clauses: Vec::new(), callee: node.callee.clone(), ..*node })
    }

    /// Each override is evaluated under those that come before it in the table.
    fn apply_overrides(
        &mut self,
        overrides: &Matches,
        node: &CallNode,
    ) -> Result<Vec<(Usage, Argument)>> {
        let mut usages = Vec::new();
        for setting in OVERRIDES {
            if let Some((_, argument)) = overrides.iter().find(|(p, _)| p.name == setting.name) {
                let argument = self.argument(setting, argument, node)?;
                usages.push((self.state.setup.overriding(&argument)?, argument));
            }
        }
        Ok(usages)
    }

    fn run(
        &mut self,
        builtin: &'static Builtin,
        matches: Matches,
        node: &CallNode,
        span: &Span,
        released: Option<&Name>,
    ) -> Result<Value> {
        let mut call = Call::new(self, builtin, span, Some(node));
        let sweeps = builtin.parameters.iter().any(|parameter| parameter.kind == Kind::Deferred);
        for (parameter, argument) in matches {
            if parameter.kind == Kind::Deferred {
                call.deferred.push(argument);
            } else if node.clauses.is_empty() || sweeps || argument.name.is_some() {
                call.arguments.push(call.interpreter.argument(parameter, argument, node)?);
            } else {
                let items = call.interpreter.generator(node)?;
                let folds = matches!(builtin.pointwise, Some(Pointwise::Fold(_)));
                let value = if folds { items.separate() } else { items.packed() }?;
                call.arguments.push(Argument::new(parameter.name, value, &argument.value.span));
            }
        }
        if !node.clauses.is_empty() && !sweeps && node.arguments.iter().all(|a| a.name.is_some()) {
            let message = format!("`{}` does not take a `for`", builtin.name);
            let advice = format!(
                "repeat the whole call: `[{0}(…) for …]`, or `table {0}(…) for …`",
                builtin.name
            );
            return Err(Diagnostic::new(message).help(advice));
        }
        if let Some(name) = released {
            call.interpreter.assign(name, Value::Nothing);
        }
        let value = (builtin.body)(&mut call)?;
        call.unread().map_or(Ok(value), |unused| Err(builtin.no_effect(unused)))
    }

    fn argument(
        &mut self,
        parameter: &Parameter,
        argument: &ArgumentNode,
        node: &CallNode,
    ) -> Result<Argument> {
        let expression = &argument.value;
        let is_bare_flag = || expression.name().is_some_and(|name| self.variable(name).is_none());
        let value = match parameter.kind {
            Kind::Flag if argument.name.is_none() && is_bare_flag() => Value::Bool(true),
            Kind::Function | Kind::Polynomial | Kind::DataOrFunction | Kind::PerPoint => {
                self.formula_or_value(expression, parameter.kind, node)?
            }
            Kind::Kernel => match self.operand(expression)? {
                Value::Function(closure) => Kernel::new(self, closure).into(),
                other => other,
            },
            _ => self.operand(expression)?,
        };
        let head = match &expression.kind {
            ExprKind::Call(inner) => {
                inner.callee.name().and_then(|name| self.state.builtin(name.global))
            }
            _ => expression.name().and_then(|name| self.bare_builtin(name)),
        };
        Ok(Argument {
            is_direct: head.is_some(),
            ..Argument::new(parameter.name, value, &expression.span)
        })
    }
}
