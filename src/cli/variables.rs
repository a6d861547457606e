//! `NAME=VALUE` on the command line.

use orthofit::{Diagnostic, Session};

/// A variable to set before the script runs.
#[derive(Clone)]
pub struct Variable {
    name: String,
    value: String,
}

impl Variable {
    /// Reads an argument. A name that no session would take is a wrong command line.
    pub fn parse(argument: &str) -> Result<Self, String> {
        let (name, value) = argument.split_once('=').ok_or("write NAME=VALUE, as in n=7")?;
        Session::new().set_argument(name, value).map_err(|error| error.message().to_owned())?;
        Ok(Self { name: name.into(), value: value.into() })
    }
}

/// The session with these variables set.
pub fn set(mut session: Session, variables: &[Variable]) -> Result<Session, Diagnostic> {
    variables.iter().try_for_each(|Variable { name, value }| session.set_argument(name, value))?;
    Ok(session)
}
