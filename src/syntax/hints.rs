//! Syntax errors in the user's terms, each with the corrected input where one can be guessed.

use std::sync::Arc;

use pest::error::{Error, ErrorVariant};

use super::grammar::{Rule, position};
use super::tree::{ArgumentNode, Expr, ExprKind, Name};
use super::{Diagnostic, Source, Span, Token, TokenKind, open_brackets, tokens};

pub fn explain(source: &Arc<Source>, error: &Error<Rule>) -> Diagnostic {
    let position = position(error);
    if let ErrorVariant::CustomError { .. } = error.variant {
        let message = "this nests too deep: it is past the limit";
        return Diagnostic::new(message).at(&Span::new(source, position..position));
    }
    let tokens = tokens(&source.text);
    let index = tokens.partition_point(|token| token.bytes().end <= position);
    let (before, after) = tokens.split_at(index);
    let site = Site { source, position, before, after };
    site.foreign_mark()
        .or_else(|| site.broken_string())
        .or_else(|| site.foreign_habit())
        .or_else(|| site.missing_operator())
        .unwrap_or_else(|| site.expectation())
}

/// The tokens on each side of the place where parsing failed.
pub(super) struct Site<'a> {
    source: &'a Arc<Source>,
    position: usize,
    pub before: &'a [Token<'a>],
    pub after: &'a [Token<'a>],
}

impl<'a> Site<'a> {
    pub fn span(&self, token: &Token) -> Span {
        Span::new(self.source, token.bytes())
    }

    pub fn previous(&self) -> Option<&'a Token<'a>> {
        self.before.iter().rfind(|token| !token.is_blank())
    }

    /// The tokens of the failing line: those before the failure, and the rest.
    pub fn line(&self) -> (&'a [Token<'a>], &'a [Token<'a>]) {
        let before = self.before.rsplit(Token::is_blank).next().unwrap_or_default();
        (before, self.after.split(Token::is_blank).next().unwrap_or_default())
    }

    pub fn innermost_bracket(&self) -> Option<Token<'a>> {
        open_brackets(self.before).pop()
    }

    fn broken_string(&self) -> Option<Diagnostic> {
        let (before, rest) = self.line();
        let is_string = |token: &&Token| token.kind == TokenKind::String;
        if let Some(open) = before.iter().chain(rest).filter(is_string).find(|t| !t.is_closed()) {
            let closed = format!("{}\"", open.text.trim_end_matches(['”', '“']));
            let error = Diagnostic::new("this string has no closing quote");
            return Some(error.correct(&self.span(open), &closed));
        }
        let string = rest.first().filter(is_string).filter(|token| token.start < self.position)?;
        let error = Diagnostic::new("in an `f` string, braces must hold an expression");
        Some(error.at(&self.span(string)).help("for example `f\"{e:.3e}\"`; `{{` gives a brace"))
    }

    /// Two values side by side: `2x`, or `[1 2 3]`.
    fn missing_operator(&self) -> Option<Diagnostic> {
        let (left, right) = (self.previous()?, self.after.first()?);
        if !left.ends_value()
            || !right.starts_value()
            || matches!(self.line().0.first()?.text, "for" | "if" | "while")
                && left.bytes().end < right.start
        {
            return None;
        }
        let (left_span, right_span) = (self.span(left), self.span(right));
        let both = left_span.to(&right_span);
        let joined = |glue: &str| format!("{}{glue}{}", left.text, right.text);
        let bracket = self.innermost_bracket().filter(|bracket| bracket.text != "{");
        if left.bytes().end == right.start && right.text.starts_with(['.', '_']) {
            let error = Diagnostic::new(format!("`{}` is not a number", both.text())).at(&both);
            return Some(error.help("numbers are written like `1500`, `0.25` or `1.5e-3`"));
        }
        if left.bytes().end == right.start {
            return Some(missing_times(&left_span, &right_span));
        }
        if bracket.is_some_and(|bracket| bracket.text == "[") {
            return Some(self.missing_comma(left, right));
        }
        Some(if left.kind == TokenKind::Name && matches!(right.text, "(" | "[") {
            Diagnostic::new("there must be no space before this bracket")
                .correct(&both, &joined(""))
        } else if bracket.is_some() {
            Diagnostic::new("expected a comma or an operator here")
                .at(&right_span)
                .correct(&both, &joined(", "))
                .help("inside an expression, a command is written as a call: `gauss(5)`")
        } else if right.kind == TokenKind::Number && left.kind == TokenKind::Number {
            Diagnostic::new("expected an operator between these numbers")
                .at(&both)
                .help("a number has no spaces in it, and a vector is written `[1, 2, 3]`")
        } else if [left, right].iter().any(|token| token.kind == TokenKind::String) {
            Diagnostic::new("expected an operator here").at(&right_span).help("`+` joins strings")
        } else {
            Diagnostic::new("expected an operator here")
                .at(&right_span)
                .correct(&both, &joined("*"))
        })
    }

    fn missing_comma(&self, left: &Token, right: &Token) -> Diagnostic {
        let error = Diagnostic::new("the items of a vector need commas between them")
            .at(&self.span(left).to(&self.span(right)));
        let mut rest = self.after.iter().take_while(|token| token.text != "]");
        if rest.any(|token| token.text == ";" || token.is_blank()) {
            return error.help("a matrix is a list of rows: `[[1, 2], [3, 4]]`");
        }
        let error = error.correct(&self.span(left), &format!("{},", left.text));
        match (left.kind, right.kind) {
            (TokenKind::Number | TokenKind::String, TokenKind::Number | TokenKind::String) => error,
            _ => error.help("vectors are joined end to end with `concat(u, v)`"),
        }
    }

    /// What could have come next, where no particular mistake is recognised.
    fn expectation(&self) -> Diagnostic {
        let bracket = self.innermost_bracket();
        let next = self.after.first().filter(|token| !token.is_blank());
        let found = next.map_or("the line ends".into(), |token| format!("found `{}`", token.text));
        let here = next.or(self.previous()).map(|token| self.span(token));
        let here = here.unwrap_or_else(|| Span::new(self.source, 0..0));
        // A body may open on the line after its `for`.
        let mut last_line = self.before.rsplit(Token::is_blank).filter(|line| !line.is_empty());
        let last_line = last_line.next().unwrap_or_default();
        let head = last_line.iter().rfind(|t| matches!(t.text, "for" | "while" | "if" | "{" | "]"));
        if let Some(previous) = self.previous().filter(|token| token.wants_more()) {
            let wanted = if previous.text == "else" { "`{` or `if`" } else { "a value" };
            return Diagnostic::new(format!(
                "expected {wanted} after `{}`, but {found}",
                previous.text
            ))
            .at(&here);
        }
        match (bracket, next.map(|token| token.text), head.map(|token| token.text)) {
            (Some(open), None | Some(")" | "]" | "}"), _)
                if next.is_none_or(|t| t.text != closer(&open)) =>
            {
                let message = format!("this `{}` is never closed", open.text);
                Diagnostic::new(message)
                    .at(&self.span(&open))
                    .help(format!("add the missing `{}`", closer(&open)))
            }
            (None, Some(close @ (")" | "]" | "}")), _) => {
                Diagnostic::new(format!("this `{close}` closes nothing")).correct(&here, "")
            }
            (_, _, Some(keyword @ ("for" | "while" | "if"))) => {
                let form = if keyword == "for" { "k in 1..10" } else { "k < 10" };
                Diagnostic::new(format!("this `{keyword}` is not complete: {found}"))
                    .at(&here)
                    .help(format!("the form is `{keyword} {form} {{ … }}`"))
            }
            _ if self.line().0.is_empty() && bracket.is_none_or(|open| open.text == "{") => {
                Diagnostic::new(format!("expected a command or a value, but {found}")).at(&here)
            }
            (Some(open), ..) if open.text != "{" => {
                let wanted = format!("a value, a comma or `{}`", closer(&open));
                Diagnostic::new(format!("expected {wanted}, but {found}")).at(&here)
            }
            _ => {
                Diagnostic::new(format!("expected an operator or the end of the line, but {found}"))
                    .at(&here)
            }
        }
    }
}

fn closer(open: &Token) -> &'static str {
    match open.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

pub fn missing_times(left: &Span, right: &Span) -> Diagnostic {
    let (error, both) = (Diagnostic::new("multiplication needs a `*`"), left.to(right));
    let sign = left.source.text[..left.bytes().start].chars().rfind(|c| !matches!(c, ' ' | '-'));
    match sign {
        // On paper, `1/2pi` and `e^2x` take both factors, and `x^2y` only the first.
        Some(sign @ ('/' | '^')) => error.at(&both).help(format!(
            "brackets say how far the `{sign}` reaches: `a{sign}(2*b)` or `(a{sign}2)*b`"
        )),
        _ => error.correct(&both, &format!("{}*{}", left.text(), right.text())),
    }
}

/// `signed` starts with a sign that has a space before it and none after.
pub fn ambiguous_sign(left: &Span, signed: &Span) -> Diagnostic {
    let (sign, right) = signed.text().split_at(1);
    let both = left.to(signed);
    let verb = if sign == "-" { "subtract" } else { "add" };
    Diagnostic::new(format!("this `{sign}` could {verb}, or start a new value"))
        .at(signed)
        .correct_as(&format!("to {verb}"), &both, &format!("{} {sign} {right}", left.text()))
}

/// As [`ambiguous_sign`], where a list of values could stand.
pub fn ambiguous_item(left: &Span, signed: &Span) -> Diagnostic {
    let parted = format!("{}, {}", left.text(), signed.text());
    ambiguous_sign(left, signed).correct_as("for two values", &left.to(signed), &parted)
}

pub fn chained_comparison(middle: &Span) -> Diagnostic {
    let twice = format!("{0} and {0}", middle.text());
    Diagnostic::new("comparisons do not chain").correct(middle, &twice)
}

pub fn bad_target(target: &Expr) -> Diagnostic {
    let error = Diagnostic::new("only a name, an element or a function can stand left of `=`");
    error.at(&target.span).help(match target.kind {
        ExprKind::Index(..) => "an element of a matrix is written `A[i, j]`",
        ExprKind::Field(..) => "fields cannot be changed; copy one to a variable first",
        ExprKind::List(_) => {
            "a call gives one result, whose parts are fields: `r = qr(A)`, then `r.Q`"
        }
        _ => "to compare, write `==`",
    })
}

pub fn bad_parameter(function: &Name, argument: &ArgumentNode) -> Diagnostic {
    let name = function.text();
    Diagnostic::new("a function's parameters must be plain names").at(&argument.span()).help(
        format!(
            "define a function as `{name}(t) = …`, or set the first element as `{name}[0] = …`"
        ),
    )
}
