//! Which argument belongs to which parameter, and the errors where that cannot be said.

use super::{Argument, Arity, Builtin, Form, Kind, Parameter};
use crate::interpreter::functions::needs_brackets;
use crate::interpreter::setup::OVERRIDES;
use crate::interpreter::{Diagnostic, Interpreter, Result, Value, suggest};
use crate::number::counted;
use crate::syntax::tree::{ArgumentNode, CallNode, ExprKind};
use crate::syntax::{self, Span};

pub type Matches<'n> = Vec<(&'static Parameter, &'n ArgumentNode)>;

impl Interpreter<'_> {
    /// Pairs each argument, in the order written, with its parameter.
    pub(super) fn match_arguments<'n>(
        &self,
        builtin: &'static Builtin,
        node: &'n CallNode,
    ) -> Result<Matches<'n>> {
        self.check_spaces(builtin, node)?;
        let is_named = |name: &str| {
            node.arguments.iter().any(|a| a.name.as_ref().is_some_and(|n| n.text() == name))
        };
        let many = builtin.parameters.iter().find(|parameter| parameter.arity == Arity::Many);
        let mut positions = builtin.parameters.iter().filter(|parameter| {
            matches!(parameter.arity, Arity::Required | Arity::Optional)
                && !is_named(parameter.name)
        });
        let mut matches = Matches::with_capacity(node.arguments.len());
        for (index, argument) in node.arguments.iter().enumerate() {
            let parameter = match &argument.name {
                Some(name) => option(builtin, name, many, &node.arguments[..=index])?,
                None => {
                    let next = self.flag(builtin, argument).or_else(|| positions.next()).or(many);
                    if let Some(before) = node.arguments[..index].last() {
                        let is_optional = next.is_some_and(|next| next.arity == Arity::Optional);
                        check_comma(before, argument, node.is_command && is_optional)?;
                    }
                    next.ok_or_else(|| self.surplus(builtin, argument, &node.arguments))?
                }
            };
            if parameter.arity != Arity::Many
                && matches.iter().any(|(p, _)| p.name == parameter.name)
            {
                let message = format!("`{}` is given twice", parameter.name);
                return Err(Diagnostic::new(message).at(&argument.span()));
            }
            matches.push((parameter, argument));
        }
        match positions.find(|parameter| parameter.arity == Arity::Required) {
            Some(missing) => Err(builtin.missing(missing)),
            None => Ok(matches),
        }
    }

    /// The flag that a bare name sets. A variable of that name is data, unless it is a truth value.
    fn flag(&self, builtin: &Builtin, argument: &ArgumentNode) -> Option<&'static Parameter> {
        let name = argument.value.name()?;
        let flag =
            builtin.parameters.iter().find(|p| p.kind == Kind::Flag && p.name == name.text());
        flag.filter(|_| matches!(self.variable(name), None | Some(Value::Bool(_))))
    }

    /// Refuses the spaces that could have been meant as arithmetic: `a -b` and `sin (t)`.
    fn check_spaces(&self, builtin: &Builtin, node: &CallNode) -> Result<()> {
        for (index, pair) in node.arguments.windows(2).enumerate() {
            let (left, right) = (&pair[0], &pair[1]);
            if right.is_signed() {
                return Err(syntax::ambiguous_item(&left.value.span, &right.value.span));
            }
            let is_value =
                right.spaced && right.name.is_none() && self.flag(builtin, right).is_none();
            let is_bracketed = right.value.span.text().starts_with('(');
            let takes_any =
                builtin.parameters.iter().all(|parameter| parameter.kind != Kind::Function);
            if is_value
                && (takes_any || is_bracketed)
                && self.awaits_arguments(left)
                && !self.awaits_arguments(right)
            {
                let rest = &node.arguments[index + 1..];
                let count =
                    rest.iter().take_while(|next| next.spaced && next.name.is_none()).count();
                let callee = left.value.name().and_then(|name| self.bare_builtin(name));
                return Err(needs_brackets(
                    &left.value.span,
                    &rest[..if is_bracketed { 1 } else { count }],
                    callee.is_some_and(|callee| callee.form != Form::Function),
                ));
            }
        }
        Ok(())
    }

    fn awaits_arguments(&self, argument: &ArgumentNode) -> bool {
        argument.value.name().is_some_and(|name| match self.variable(name) {
            Some(value) => matches!(value, Value::Function(_) | Value::Builtin(_)),
            None => self.bare_builtin(name).is_some_and(Builtin::needs_arguments),
        })
    }

    /// The error for an argument that no parameter is left for.
    #[cold]
    fn surplus(&self, builtin: &Builtin, extra: &ArgumentNode, all: &[ArgumentNode]) -> Diagnostic {
        let flags = builtin.parameters.iter().filter(|p| p.kind == Kind::Flag).map(|p| p.name);
        let span = &extra.value.span;
        if let Some(flag) = suggest::misspelt(span.text(), flags) {
            return Diagnostic::new(format!("unknown option `{}`", span.text()))
                .correct(span, flag);
        }
        if builtin.options().any(|option| option.name == span.text()) {
            let error =
                Diagnostic::new(format!("the option `{}` needs `=` and a value", span.text()));
            return error.at(span).help(format!("write `{}=…`", span.text()));
        }
        let mut names = all.iter().filter_map(|argument| argument.value.name());
        if let Some(name) =
            names.find(|n| self.variable(n).is_none() && self.bare_builtin(n).is_none())
        {
            return self.unknown(name);
        }
        let is_positional = |p: &&Parameter| matches!(p.arity, Arity::Required | Arity::Optional);
        let most = match builtin.parameters.iter().filter(is_positional).count() {
            0 => "no arguments but named options".into(),
            count => counted(count, "argument"),
        };
        let error =
            Diagnostic::new(format!("one argument too many: `{}` takes {most}", builtin.name));
        let error = error.at(span).help(format!("the form is `{}`", builtin.signature()));
        match builtin.form {
            Form::Setting if matches!(extra.value.kind, ExprKind::Number(_)) => {
                error.help("a list of numbers goes in square brackets: `[0, 1]`")
            }
            _ => error,
        }
    }
}

/// Refuses what may be a decimal comma: in `sigma=0,1`, or in `ar1 0,9`, which `could_be_one` value.
fn check_comma(left: &ArgumentNode, right: &ArgumentNode, could_be_one: bool) -> Result<()> {
    if left.name.is_none() && !could_be_one {
        return Ok(());
    }
    let (whole, fraction) = (&left.value.span, &right.value.span);
    let is_digit = |letter: char| letter.is_ascii_digit();
    let is_decimal = whole.bytes().end + 1 == fraction.bytes().start
        && !right.spaced
        && whole.text().trim_start_matches('-').chars().all(is_digit)
        && fraction.text().starts_with(is_digit)
        && !fraction.text().trim_start_matches(is_digit).starts_with('.');
    if !is_decimal {
        return Ok(());
    }
    let both = whole.to(fraction);
    let spelled = |mark: &str| format!("{}{mark}{}", whole.text(), fraction.text());
    let error = Diagnostic::new("this comma could be a decimal point, or part two arguments")
        .correct_as("for one number", &both, &spelled("."));
    Err(match left.name {
        Some(_) => error.help(format!("a list goes in square brackets: `[{}]`", spelled(", "))),
        None => error.correct_as("for two", &both, &spelled(", ")),
    })
}

/// The parameter for `name=…`, the last of `so_far`: an option, or else a label for `many`.
fn option(
    builtin: &Builtin,
    name: &Span,
    many: Option<&'static Parameter>,
    so_far: &[ArgumentNode],
) -> Result<&'static Parameter> {
    if let Some(option) = builtin.options().find(|option| option.name == name.text()) {
        return Ok(option);
    }
    let options: Vec<_> = builtin.options().map(|option| option.name).collect();
    let error = Diagnostic::new(format!("`{}` has no option `{}`", builtin.name, name.text()));
    let labelled = many.filter(|many| many.kind == Kind::Deferred);
    let (before, this) = match so_far {
        [.., before, this] if this.spaced => (before, this),
        _ => return labelled.ok_or_else(|| suggest::among(error, name, &options, "options")),
    };
    let error = match many.and(as_call(before, this)) {
        Some((span, call)) => error.at(name).correct(&span, &call),
        None => suggest::among(error, name, &options, "options"),
    };
    Err(if labelled.is_some() {
        error.help("a label must come first, or after a comma")
    } else {
        error
    })
}

/// `error degree=d` as a call, where the option is one of a question and follows it directly.
fn as_call(before: &ArgumentNode, option: &ArgumentNode) -> Option<(Span, String)> {
    let (head, name, option) = (&before.value.span, option.name.as_ref()?.text(), option.span());
    let mut of_questions = OVERRIDES.iter().map(|setting| setting.name).chain(["at", "quantile"]);
    let both = head.to(&option);
    if !of_questions.any(|known| known == name)
        || both.text().split_whitespace().any(|word| word == "for")
    {
        return None;
    }
    let opening = match &before.value.kind {
        ExprKind::Name(_) => format!("{}(", head.text()),
        ExprKind::Call(_) => format!("{}, ", head.text().strip_suffix(')')?),
        _ => return None,
    };
    Some((both, format!("{opening}{})", option.text())))
}

impl Builtin {
    /// The error for an option or an override that the call did not use.
    pub fn no_effect(&self, unused: &Argument) -> Diagnostic {
        Diagnostic::new(format!("`{}=` has no effect on this `{}`", unused.name, self.name))
            .at(&unused.span)
            .help(format!("leave it out; `help {}` says what the result depends on", self.name))
    }

    pub fn missing(&self, parameter: &Parameter) -> Diagnostic {
        let Parameter { name, description, .. } = parameter;
        let error = Diagnostic::new(format!("`{}` needs `{name}`: {description}", self.name));
        let mut lines = self.example.lines();
        match lines.find(|line| line.contains(self.name)) {
            Some(line) => error
                .help(format!("for example `{}`", line.split("  #").next().unwrap_or(line).trim())),
            None => error,
        }
    }
}
