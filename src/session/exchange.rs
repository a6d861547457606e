//! Passing numbers between Rust and a session's variables.

use super::Session;
use crate::interpreter::{Form, FromValue, Value, Vector, suggest};
use crate::numerics::{Polynomial, limits};
use crate::syntax::{Diagnostic, Token, TokenKind, tokens};

impl Session {
    /// The number in a variable. A result counts as its plain number.
    ///
    /// ```
    /// let mut session = orthofit::Session::new();
    /// session.set_vector("v", [3.0, 4.0])?;
    /// session.set_number("k", 2.0)?;
    /// session.eval("w = k*v; total = sum(w)").into_result()?;
    /// assert_eq!(session.number("total")?, 14.0);
    /// assert_eq!(session.vector("w")?, [6.0, 8.0]);
    /// # Ok::<(), orthofit::Diagnostic>(())
    /// ```
    pub fn number(&self, name: &str) -> Result<f64, Diagnostic> {
        self.get(name)
    }

    /// The vector in a variable. Nodes count as their points.
    pub fn vector(&self, name: &str) -> Result<Vec<f64>, Diagnostic> {
        self.get(name).map(Vector::unwrap_or_clone)
    }

    /// The polynomial or fit in a variable.
    pub fn polynomial(&self, name: &str) -> Result<Polynomial, Diagnostic> {
        self.get(name)
    }

    /// Assigns a number to a variable.
    pub fn set_number(&mut self, name: &str, number: f64) -> Result<(), Diagnostic> {
        self.set(name, number.into())
    }

    /// Assigns a vector to a variable.
    pub fn set_vector(
        &mut self,
        name: &str,
        vector: impl Into<Vec<f64>>,
    ) -> Result<(), Diagnostic> {
        let vector = vector.into();
        limits::check_size(vector.len() as f64, "this vector")?;
        self.set(name, vector.into())
    }

    /// Assigns a value as a command line gives it: a number, `true`, `false`, a vector such as
    /// `[1, 2]`, or else text, which may be in double quotes. As a path, that text is relative to
    /// the current folder, and not to the script.
    pub fn set_argument(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let numbers = || {
            let items = text.strip_prefix('[')?.strip_suffix(']')?.split(',');
            items.map(|item| item.trim().parse().ok()).collect::<Option<Vec<f64>>>()
        };
        let value = (text.parse().map(Value::Number).ok())
            .or_else(|| text.parse().map(Value::Bool).ok())
            .or_else(|| numbers().map(Value::from))
            .unwrap_or_else(|| {
                let bare = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
                Value::Text(bare.unwrap_or(text).to_string().into())
            });
        if let Value::Text(text) = &value {
            self.state.arguments.push(text.as_str().into());
        }
        self.set(name, value)
    }

    fn get<T: FromValue>(&self, name: &str) -> Result<T, Diagnostic> {
        let Some(value) = self.state.variable_named(name) else {
            let error = Diagnostic::new(format!("there is no variable `{name}`"));
            let names = self.state.variables().map(|variable| &variable.name);
            return Err(match suggest::nearest(name, names) {
                Some(meant) => error.help(format!("did you mean `{meant}`?")),
                None => error.help("assign it in the session first, as in `e = error`"),
            });
        };
        value.to(&format!("`{name}`"))
    }

    fn set(&mut self, name: &str, value: Value) -> Result<(), Diagnostic> {
        if !matches!(tokens(name)[..], [Token { kind: TokenKind::Name, text, .. }] if text == name)
        {
            return Err(Diagnostic::new(format!("`{name}` cannot be a variable's name")));
        }
        if self.state.builtin_named(name).is_some_and(|builtin| builtin.form == Form::Setting) {
            return Err(Diagnostic::new(format!("`{name}` is a setting, not a variable"))
                .help(format!("assign to another name, such as `v`, and then run `{name} v`")));
        }
        let slot = self.state.slot(name);
        *self.state.global_mut_for_good(slot) = value;
        Ok(())
    }
}
