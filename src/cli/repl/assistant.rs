//! Completion, hints and colour for the line that is being typed.

use std::borrow::Cow;

use console::{Style, Term, measure_text_width, truncate_str};
use orthofit::Session;
use orthofit::session::Readiness;
use orthofit::syntax::{Token, TokenKind, tokens};
use rustyline::completion::Completer;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper, Result};

use super::PROMPT;

pub struct Assistant {
    pub session: Session,
}

impl Helper for Assistant {}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> Result<(usize, Vec<String>)> {
        let found = self.session.complete(line, cursor);
        Ok((found.replaced.start, found.candidates.into_iter().map(|c| c.text).collect()))
    }
}

/// A hint that is only to be read: the right arrow does not insert it.
pub struct Remark(String);

impl Hint for Remark {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Remark;

    /// Written as a comment, so that it stands apart from the input even without colour.
    fn hint(&self, input: &str, cursor: usize, _: &Context) -> Option<Remark> {
        let line = input.rsplit('\n').next().filter(|_| cursor == input.len())?;
        let remark = match line.trim() {
            "" => unfinished(input)?,
            _ => self.session.hint(input)?,
        };
        let used = PROMPT.len() + measure_text_width(line);
        let room =
            usize::from(Term::stderr().size().1).checked_sub(used + 1).filter(|&room| room > 12)?;
        Some(Remark(truncate_str(&format!("  # {remark}"), room, "…").into()))
    }
}

/// Why Enter did not run the input.
fn unfinished(input: &str) -> Option<String> {
    let Readiness::Incomplete { closer, .. } = Readiness::of(input) else { return None };
    let due = closer.map_or("go on".into(), |closer| format!("waiting for {closer}"));
    Some(format!("{due}; Ctrl-C starts over"))
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, input: &'l str, _: usize) -> Cow<'l, str> {
        let (tokens, mut painted, mut end) = (tokens(input), String::new(), 0);
        for (index, token) in tokens.iter().enumerate() {
            let is_label = tokens.get(index + 1).is_some_and(|next| next.text == "=")
                || input[..token.start].ends_with('.') && !input[..token.start].ends_with("..");
            painted += &input[end..token.start];
            painted += &paint(self.style(token, is_label), token.text);
            end = token.bytes().end;
        }
        Cow::Owned(painted + &input[end..])
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        paint(Style::new().green().bold(), prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        paint(Style::new().dim(), hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Assistant {
    /// A label is the name of an option, a field or a new variable, even if a built-in has it too.
    fn style(&self, token: &Token, is_label: bool) -> Style {
        match token.kind {
            TokenKind::Name if !is_label && self.session.is_builtin(token.text) => {
                Style::new().cyan()
            }
            TokenKind::Keyword => Style::new().magenta().bold(),
            TokenKind::Number => Style::new().yellow(),
            TokenKind::String => Style::new().green(),
            TokenKind::Comment => Style::new().dim(),
            _ => Style::new(),
        }
    }
}

/// rustyline asks for colour only where it is wanted.
fn paint(style: Style, text: &str) -> String {
    style.force_styling(true).apply_to(text).to_string()
}

/// Continues input on terminals that have no key bindings.
impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> Result<ValidationResult> {
        Ok(match Readiness::of(context.input()) {
            Readiness::Incomplete { .. } => ValidationResult::Incomplete,
            _ => ValidationResult::Valid(None),
        })
    }
}
