//! What a running program emits, and where it goes.

use std::io;

use super::{Figure, Report};

/// One thing that a program shows. Text has no final line end.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// A line written by `print`.
    Text(String),
    /// A number, vector or other plain value, as it is shown.
    Value(String),
    /// A result, table, matrix or help page.
    Report(Report),
    /// A plot.
    Figure(Figure),
    /// Something the user should know about a result.
    Warning(String),
    /// A remark that is no part of the results, such as a timing.
    Note(String),
}

impl Output {
    /// As plain text, in which a figure is described.
    pub fn to_text(&self) -> String {
        match self {
            Self::Text(text) | Self::Value(text) | Self::Note(text) => text.clone(),
            Self::Warning(warning) => format!("warning: {warning}"),
            Self::Report(report) => report.to_text(),
            Self::Figure(figure) => figure.description(),
        }
    }
}

/// A front end, as a session sees it.
pub trait Sink {
    /// Shows one output. A failure ends the statement; a broken pipe ends it quietly.
    fn emit(&mut self, output: Output) -> io::Result<()>;
}

impl Sink for Vec<Output> {
    fn emit(&mut self, output: Output) -> io::Result<()> {
        self.push(output);
        Ok(())
    }
}
