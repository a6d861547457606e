//! What a name means, and what a call takes. Nothing here evaluates.

use super::Session;
use super::context::{OpenCall, is_name_before, owner};
use crate::builtins::help::page;
use crate::interpreter::{Builtin, Form, Value};
use crate::output::{Block, Report};
use crate::syntax::{TokenKind, tokens};

impl Session {
    /// Help on the name at the byte `cursor` of `code`, or else on the call around it.
    ///
    /// ```
    /// let help = orthofit::Session::new().inspect("linspace(0, ", 12).unwrap();
    /// assert!(help.to_text().starts_with("linspace("));
    /// ```
    pub fn inspect(&self, code: &str, cursor: usize) -> Option<Report> {
        let (tokens, cursor) = (tokens(code), cursor.min(code.len()));
        let touches = |index: &usize| {
            let token = tokens[*index];
            token.kind == TokenKind::Name && (token.start..=token.bytes().end).contains(&cursor)
        };
        let Some(index) = (0..tokens.len()).find(touches) else {
            let before = tokens.partition_point(|token| token.start < cursor);
            return self.about_call(OpenCall::after(&tokens[..before], &self.state)?);
        };
        let (before, name, next) = (&tokens[..index], tokens[index], tokens.get(index + 1));
        let call = OpenCall::after(before, &self.state);
        let is_followed_by = |mark| next.is_some_and(|next| next.text == mark);
        let value = self.state.variable_named(name.text);
        let is_called = is_followed_by("(") && is_name_before(&name, next?);
        match (owner(before, ".", &self.state), value) {
            (Some(owner), _) => Some(self.about_value(before[index - 2].text, &owner)),
            _ if is_followed_by("=") && call.is_some() => self.about_call(call?),
            (_, Some(value)) if value.is_callable() || !is_called => {
                Some(self.about_value(name.text, value))
            }
            _ => page(name.text).or_else(|| self.about_call(call?)),
        }
    }

    /// One line on what the call that is open at the end of `code` takes.
    ///
    /// ```
    /// let hint = orthofit::Session::new().hint("nodes gauss ");
    /// assert_eq!(hint.unwrap(), "gauss n [of=] [on=]");
    /// ```
    pub fn hint(&self, code: &str) -> Option<String> {
        let tokens = tokens(code);
        if tokens.last().is_some_and(|token| token.kind == TokenKind::Comment) {
            return None;
        }
        let call = OpenCall::after(&tokens, &self.state)?;
        let Some(builtin) = call.builtin else {
            let Value::Function(closure) = self.state.variable_named(call.name)? else {
                return None;
            };
            return Some(closure.head());
        };
        let awaited = call.option_awaiting_value();
        if let Some(option) = builtin.options().find(|option| Some(option.name) == awaited) {
            return Some(option.description.replace('`', ""));
        }
        if call.arguments.is_empty()
            && let Some(choices) = self.choices(builtin)
        {
            return Some(choices);
        }
        Some(builtin.signature() + if builtin.overrides { " [setting=…]" } else { "" })
    }

    /// Whether `name` stands for a built-in, which no variable hides.
    pub fn is_builtin(&self, name: &str) -> bool {
        self.state.variable_named(name).is_none() && self.state.builtin_named(name).is_some()
    }

    /// A setting's families, with those that chiefly serve it in front, and then its options.
    fn choices(&self, setting: &Builtin) -> Option<String> {
        let mut families: Vec<_> =
            self.state.builtins().filter(|family| family.is_family_of(setting.name)).collect();
        families.sort_by_key(
            |family| !matches!(family.form, Form::Family([first, ..]) if *first == setting.name),
        );
        let names = families.iter().map(|family| family.name.to_owned());
        let options = setting.parameters.iter().skip(1).map(|option| format!("{}=", option.name));
        (!families.is_empty()).then(|| names.chain(options).collect::<Vec<_>>().join(" | "))
    }

    fn about_call(&self, call: OpenCall) -> Option<Report> {
        match call.builtin {
            Some(builtin) => page(builtin.name),
            None => Some(self.about_value(call.name, self.state.variable_named(call.name)?)),
        }
    }

    fn about_value(&self, name: &str, value: &Value) -> Report {
        let (description, brief) = (value.describe(), value.brief(self.state.digits));
        let report = Report::new(format!("{name} is {}", description.replace('`', "")));
        match value {
            Value::Function(closure) => report.with(Block::Code(closure.source().into())),
            Value::Builtin(builtin) => builtin.help(&[]),
            Value::Array(_) | Value::List(_) | Value::Object(_) => {
                let fields =
                    value.object().map(|object| object.fields().join(" ")).unwrap_or_default();
                let facts = [("value", brief), ("fields", fields)].into_iter();
                let new = facts.filter(|(_, text)| !text.is_empty() && *text != description);
                new.fold(report, |report, (label, text)| report.fact(label, text))
            }
            _ => report,
        }
    }
}
