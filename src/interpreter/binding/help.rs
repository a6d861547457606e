//! A built-in's record as a call form and a help page.

use super::{Arity, Builtin, Form, Kind, Parameter};
use crate::output::{Block, Math, Report};

impl Parameter {
    /// As a call form shows it: `n`, `[seed=]`, `[logy]`.
    pub fn usage(&self) -> String {
        match (self.arity, self.kind) {
            (Arity::Required, _) => self.name.into(),
            (Arity::Many, _) => format!("{}…", self.name),
            (Arity::Optional, _) | (_, Kind::Flag) => format!("[{}]", self.name),
            (Arity::Named, _) => format!("[{}=]", self.name),
        }
    }
}

impl Builtin {
    /// How it is called: `linspace(a, b, n)`, `gauss n [of=] [on=]`.
    pub fn signature(&self) -> String {
        let usages: Vec<_> = self.parameters.iter().map(Parameter::usage).collect();
        match self.form {
            _ if usages.is_empty() => self.name.into(),
            Form::Function => format!("{}({})", self.name, usages.join(", ")),
            _ => format!("{} {}", self.name, usages.join(" ")),
        }
    }

    /// Its help page, with the families that it may be followed by.
    pub fn help(&self, choices: &[&str]) -> Report {
        let mut report = Report::new(self.signature()).text(self.summary);
        if let Some((latex, plain)) = self.formula {
            report = report.with(Block::Equation(Math::new(latex, plain)));
        }
        for parameter in self.parameters {
            report = report.fact(parameter.usage().trim_matches(['[', ']']), parameter.description);
        }
        if !choices.is_empty() {
            report = report.fact("choices", choices.join(" "));
        }
        report = self.details.split_terminator("\n\n").fold(report, Report::text);
        if self.overrides {
            report = report.text(
                "An option named after a setting, such as `nodes=` or `degree=`, overrides it \
                 for this call, which must use it (see `help setup`).",
            );
        }
        report = report.with(Block::Code(self.example.into()));
        if !self.see_also.is_empty() {
            report = report.text(&format!("See also `{}`.", self.see_also.join("`, `")));
        }
        report
    }
}
