//! Running the language from Rust, and showing what came of it.

use std::fmt;

use super::Session;
use crate::output::{MimeBundle, Output, escape};
use crate::syntax::{Diagnostic, DiagnosticKind, Source};

/// What a piece of code showed, and the error that stopped it, if any did.
#[derive(Debug)]
#[must_use = "it may hold an error"]
pub struct Transcript {
    /// In the order in which they were shown.
    pub outputs: Vec<Output>,
    /// `None` if the code ran to its end, or to `quit`.
    pub error: Option<Diagnostic>,
}

impl Session {
    /// Runs `code` and collects what it shows. As the value of an evcxr cell, that appears inline.
    ///
    /// ```
    /// let mut session = orthofit::Session::new();
    /// assert_eq!(session.eval("v = 1..3; print sum(v); v[-1]").to_string(), "6\n3\n");
    /// assert!(session.eval("v[3]").into_result().is_err());
    /// ```
    pub fn eval(&mut self, code: &str) -> Transcript {
        let mut outputs = Vec::new();
        let error = self.run(Source::new("code", code), &mut outputs).err();
        Transcript { outputs, error: error.filter(|error| error.kind() != DiagnosticKind::Quit) }
    }
}

impl Transcript {
    /// The outputs, or the error, for use with `?`.
    pub fn into_result(self) -> Result<Vec<Output>, Diagnostic> {
        self.error.map_or(Ok(self.outputs), Err)
    }

    /// Shows it in evcxr, the Jupyter kernel for Rust, which reads it from standard output.
    pub fn evcxr_display(&self) {
        print!("{}", self.to_evcxr());
    }

    /// What [`Self::evcxr_display`] prints. evcxr keeps one content of each type, so all is joined.
    pub fn to_evcxr(&self) -> String {
        let verbatim =
            |style: &str, text: &str| format!("<pre{style}>{}</pre>", escape::html(text));
        let flagged = |text: &str| {
            verbatim(r#" style="border-left:3px solid #d55e00;padding-left:0.6em""#, text)
        };
        let html = |output: &Output| match output {
            Output::Report(report) => report.to_html(),
            Output::Figure(figure) => {
                figure.to_html().unwrap_or_else(|error| flagged(&error.to_string()))
            }
            Output::Warning(_) => flagged(&output.to_text()),
            _ => verbatim("", &output.to_text()),
        };
        let error = self.error.iter().map(|error| flagged(&error.to_string()));
        let parts: Vec<_> = self.outputs.iter().map(html).chain(error).collect();
        if parts.is_empty() {
            return String::new();
        }
        MimeBundle::text(self.to_string().trim_end()).with("text/html", parts.join("\n")).to_evcxr()
    }
}

impl fmt::Display for Transcript {
    /// Each output as plain text on lines of its own, and then the error.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outputs.iter().try_for_each(|output| writeln!(f, "{}", output.to_text()))?;
        self.error.iter().try_for_each(|error| writeln!(f, "{error}"))
    }
}
