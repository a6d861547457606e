//! The one record of a built-in, which the binder, help, completion and the reference all read.

use super::Call;
use crate::interpreter::{Result, Value, setup};
use crate::numerics::{Elementary, Operator};

type Body = fn(&mut Call) -> Result<Value>;

/// A group of built-ins, as `help` lists them.
pub struct Topic {
    pub title: &'static str,
    /// One table for each file.
    pub tables: &'static [&'static [Builtin]],
}

impl Topic {
    pub fn builtins(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        self.tables.iter().copied().flatten()
    }
}

/// In all prose here, `backticks` mark code.
pub struct Builtin {
    pub name: &'static str,
    pub form: Form,
    /// One sentence.
    pub summary: &'static str,
    pub parameters: &'static [Parameter],
    /// Conventions, method and limits.
    pub details: &'static str,
    /// In LaTeX, and in plain text.
    pub formula: Option<(&'static str, &'static str)>,
    /// A program that runs in a new session.
    pub example: &'static str,
    pub see_also: &'static [&'static str],
    /// Whether options named after the settings override them for one call.
    pub overrides: bool,
    pub pointwise: Option<Pointwise>,
    pub(super) body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Only `name(a, b)`: a space must never change arithmetic.
    Function,
    /// Also `name a b`.
    Command,
    /// A command that sets a part of the set-up, or gives it when called with no argument.
    Setting,
    /// A command that may follow the names of these settings, as in `nodes gauss 31`.
    Family(&'static [&'static str]),
}

/// How a built-in acts on a formula's variable, so that formulas with it can be compiled.
#[derive(Clone, Copy)]
pub enum Pointwise {
    Unary(Elementary),
    Binary(Operator),
    /// It joins its arguments, or the items of a `for`, with this operator.
    Extreme(Operator),
    /// It joins the items of a `for` with this operator.
    Fold(Operator),
    Select,
    Vector(OfVector),
}

/// A function of vectors that a formula can spell out element by element.
#[derive(Clone, Copy)]
pub enum OfVector {
    All,
    Any,
    Concat,
    Dot,
    Length,
    Mean,
    Norm,
}

pub struct Parameter {
    pub name: &'static str,
    pub arity: Arity,
    pub kind: Kind,
    /// A noun phrase, which gives the default too.
    pub description: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arity {
    /// By position or by name.
    Required,
    /// By position or by name, or left out.
    Optional,
    /// By name, or left out.
    Named,
    /// All remaining positions, of which there may be none.
    Many,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Value,
    /// True or false; its bare name means true.
    Flag,
    /// A function or a formula in `x`.
    Function,
    /// As `Function`, but it may be made from the user's own `x`, as in `roots(fit(x, y))`.
    Polynomial,
    /// As `Function`, but data will do.
    DataOrFunction,
    /// A value for each of some points, or a function that gives them. It is read as a `PerPoint`,
    /// or through `Argument::for_points`, because the points decide whose `x` is meant.
    PerPoint,
    /// A matrix, or a function of two points that is stored as a `Kernel`.
    Kernel,
    /// Not evaluated: the built-in gets the source, its label and the call's `for` and `each`.
    Deferred,
}

impl Parameter {
    const fn new(name: &'static str, arity: Arity, description: &'static str) -> Self {
        Self { name, arity, kind: Kind::Value, description }
    }

    pub const fn required(name: &'static str, description: &'static str) -> Self {
        Self::new(name, Arity::Required, description)
    }

    pub const fn optional(name: &'static str, description: &'static str) -> Self {
        Self::new(name, Arity::Optional, description)
    }

    pub const fn named(name: &'static str, description: &'static str) -> Self {
        Self::new(name, Arity::Named, description)
    }

    pub const fn many(name: &'static str, description: &'static str) -> Self {
        Self::new(name, Arity::Many, description)
    }

    pub const fn flag(name: &'static str, description: &'static str) -> Self {
        Self::named(name, description).of_kind(Kind::Flag)
    }

    pub const fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }
}

impl Builtin {
    pub const fn new(name: &'static str, form: Form, summary: &'static str, body: Body) -> Self {
        Self {
            name,
            form,
            summary,
            parameters: &[],
            details: "",
            formula: None,
            example: "",
            see_also: &[],
            overrides: false,
            pointwise: None,
            body,
        }
    }

    pub const fn function(name: &'static str, summary: &'static str, body: Body) -> Self {
        Self::new(name, Form::Function, summary, body)
    }

    pub const fn command(name: &'static str, summary: &'static str, body: Body) -> Self {
        Self::new(name, Form::Command, summary, body)
    }

    /// A command that reads the set-up, and so takes overrides.
    pub const fn question(name: &'static str, summary: &'static str, body: Body) -> Self {
        Self::command(name, summary, body).with_overrides()
    }

    pub const fn with_overrides(self) -> Self {
        Self { overrides: true, ..self }
    }

    pub const fn takes(self, parameters: &'static [Parameter]) -> Self {
        Self { parameters, ..self }
    }

    pub const fn details(self, details: &'static str) -> Self {
        Self { details, ..self }
    }

    pub const fn formula(self, latex: &'static str, plain: &'static str) -> Self {
        Self { formula: Some((latex, plain)), ..self }
    }

    pub const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    pub const fn see(self, see_also: &'static [&'static str]) -> Self {
        Self { see_also, ..self }
    }

    pub const fn pointwise(self, pointwise: Pointwise) -> Self {
        Self { pointwise: Some(pointwise), ..self }
    }

    /// Every parameter that can be given by name: its own, then the overrides that they leave.
    pub fn options(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        let own = self.parameters;
        let overrides = if self.overrides { setup::OVERRIDES } else { &[] };
        let overrides = overrides.iter().filter(|o| own.iter().all(|p| p.name != o.name));
        own.iter().filter(|parameter| parameter.arity != Arity::Many).chain(overrides)
    }

    /// Whether its bare name stands for itself, and not for a call.
    pub fn needs_arguments(&self) -> bool {
        let is_needed = |parameter: &Parameter| match parameter.arity {
            Arity::Many => self.form == Form::Function,
            arity => arity == Arity::Required,
        };
        self.parameters.iter().any(is_needed)
    }

    /// Whether it is one of the choices of this setting.
    pub fn is_family_of(&self, setting: &str) -> bool {
        matches!(self.form, Form::Family(settings) if settings.contains(&setting))
    }
}
