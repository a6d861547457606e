//! Errors as the user reads them: what went wrong, where, and what to write instead.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Span;

/// Why a program stopped.
#[derive(Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Debug)]
struct Parts {
    kind: DiagnosticKind,
    message: String,
    span: Option<Span>,
    /// The outermost call, where `span` lies in a function or another script.
    caller: Option<Span>,
    corrections: Vec<Correction>,
    help: Vec<String>,
}

/// The user's line, as it would be with `replacement` in place of `span`.
#[derive(Clone, Debug)]
pub(super) struct Correction {
    /// Which of several readings it spells, such as "to subtract", or nothing if there is only one.
    pub reading: String,
    pub span: Span,
    pub replacement: String,
}

impl Correction {
    fn advice(&self) -> String {
        let comma = if self.reading.is_empty() { "" } else { ", " };
        format!("{}{comma}write `{}`", self.reading, self.span.line_with(&self.replacement))
    }
}

/// What a front end should do about a [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    /// A mistake in the program or its data: show it.
    Error,
    /// The user asked to stop.
    Interrupted,
    /// Nobody reads the output any more: end quietly.
    OutputClosed,
    /// The program said `quit`: end, with success.
    Quit,
}

impl Diagnostic {
    /// An error with this message, a lower-case clause.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(DiagnosticKind::Error, message)
    }

    pub(crate) fn of_kind(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        let (message, corrections, help) = (message.into(), Vec::new(), Vec::new());
        Self(Box::new(Parts { kind, message, span: None, caller: None, corrections, help }))
    }

    /// Points at `span`, unless the error already points somewhere more exact.
    pub fn at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }

    /// Adds a line of advice.
    pub fn help(mut self, advice: impl Into<String>) -> Self {
        self.0.help.push(advice.into());
        self
    }

    /// Points at `span`, and shows its line with `replacement` there.
    pub(crate) fn correct(self, span: &Span, replacement: &str) -> Self {
        self.correct_as("", span, replacement)
    }

    /// As [`Self::correct`], for one `reading` of input that has several.
    pub(crate) fn correct_as(mut self, reading: &str, span: &Span, replacement: &str) -> Self {
        let (reading, replacement) = (reading.into(), replacement.into());
        self.0.corrections.push(Correction { reading, span: span.clone(), replacement });
        self.at(span)
    }

    pub(super) fn corrections(&mut self) -> &mut Vec<Correction> {
        &mut self.0.corrections
    }

    pub(super) fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    pub(crate) fn called_from(mut self, call: &Span) -> Self {
        if self.0.span.is_some() {
            self.0.caller = Some(call.clone());
        }
        self.at(call)
    }

    /// What kind of stop this is.
    pub fn kind(&self) -> DiagnosticKind {
        self.0.kind
    }

    /// The first line, without source or advice.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The whole message, quoting the source, with terminal colours if `colour`.
    pub fn render(&self, colour: bool) -> String {
        let Parts { message, span, caller, corrections, help, .. } = &*self.0;
        let help = corrections.iter().map(Correction::advice).chain(help.iter().cloned());
        let primary = span.iter().map(|span| quote(span, AnnotationKind::Primary, None));
        let caller = caller.iter().map(|s| quote(s, AnnotationKind::Context, Some("called here")));
        let group = Level::ERROR
            .primary_title(message)
            .elements(primary.chain(caller))
            .elements(help.map(|advice| Level::HELP.message(advice)));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

fn quote<'a>(
    span: &'a Span,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let source = &span.source;
    Snippet::source(&source.text)
        .path(&source.name)
        .line_start(source.first_line)
        .annotation(kind.span(span.bytes()).label(label))
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}
