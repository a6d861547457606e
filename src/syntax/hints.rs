//! Syntax errors in the user's terms, each with the corrected input where one can be guessed.

use std::sync::Arc;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::grammar::Rule;
use super::tree::{ArgumentNode, Expr, ExprKind, Name};
use super::{Diagnostic, Source, Span, Token, TokenKind, open_brackets, tokens};

/// Marks from other languages and from word processors, with their spelling here.
const SPELLINGS: [(&str, &str, &str); 25] = [
    ("**", "^", "powers are written with `^`"),
    ("@", "*", "the matrix product is written `*`"),
    ("//", "#", "comments start with `#`"),
    ("&&", "and", "`&&` is written `and`"),
    ("&", "and", "`&` is written `and`"),
    ("||", "or", "`||` is written `or`"),
    ("!", "not ", "`!` is written `not`, and n! is `factorial(n)`"),
    ("~=", "!=", "\"not equal\" is written `!=`"),
    ("$", ".", "a column or field is reached with a dot"),
    ("−", "-", "this is a typographic minus sign (U+2212), not the keyboard's `-`"),
    ("–", "-", "this is a dash (U+2013), not the keyboard's minus `-`"),
    ("—", "-", "this is a dash (U+2014), not the keyboard's minus `-`"),
    ("×", "*", "multiplication is written `*`"),
    ("·", "*", "multiplication is written `*`"),
    ("⋅", "*", "multiplication is written `*`"),
    ("÷", "/", "division is written `/`"),
    ("≤", "<=", "`≤` is written `<=`"),
    ("≥", ">=", "`≥` is written `>=`"),
    ("≠", "!=", "`≠` is written `!=`"),
    ("²", "^2", "powers are written with `^`"),
    ("³", "^3", "powers are written with `^`"),
    ("∞", "inf", "infinity is written `inf`"),
    ("…", "..", "a range is written with two dots"),
    ("\u{200b}", "", "there is an invisible character (U+200B) here"),
    ("\u{feff}", "", "there is an invisible character (U+FEFF) here"),
];

/// The furthest byte that the grammar reached.
pub fn position(error: &Error<Rule>) -> usize {
    let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
    start
}

pub fn is_closed(string: &str) -> bool {
    string.matches('"').count() == 2
}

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
struct Site<'a> {
    source: &'a Arc<Source>,
    position: usize,
    before: &'a [Token<'a>],
    after: &'a [Token<'a>],
}

impl<'a> Site<'a> {
    fn span(&self, token: &Token) -> Span {
        Span::new(self.source, token.bytes())
    }

    fn previous(&self) -> Option<&'a Token<'a>> {
        self.before.iter().rfind(|token| !token.is_blank())
    }

    /// The tokens of the failing line: those before the failure, and the rest.
    fn line(&self) -> (&'a [Token<'a>], &'a [Token<'a>]) {
        let before = self.before.rsplit(Token::is_blank).next().unwrap_or_default();
        (before, self.after.split(Token::is_blank).next().unwrap_or_default())
    }

    fn innermost_bracket(&self) -> Option<Token<'a>> {
        open_brackets(self.before).pop()
    }

    fn foreign_mark(&self) -> Option<Diagnostic> {
        let token = self.after.first()?;
        let span = self.span(token);
        let (_, rest) = self.line();
        let rest = span.to(&self.span(rest.last()?));
        let with_quotes = |quotes: &[char]| rest.text().replace(quotes, "\"");
        let wants_value = self.previous().is_none_or(|t| {
            t.wants_more() || t.start + t.text.len() < token.start || t.text == "(" || t.text == "["
        });
        Some(match token.text {
            "“" | "”" | "„" => {
                Diagnostic::new("these are curly quotes; a string needs straight ones")
                    .at(&span)
                    .correct(&rest, &with_quotes(&['“', '”', '„']))
            }
            "'" | "‘" | "’" if wants_value => {
                Diagnostic::new("a string needs straight double quotes")
                    .at(&span)
                    .correct(&rest, &with_quotes(&['\'', '‘', '’']))
            }
            "’" | "′" => {
                Diagnostic::new("a transpose needs a straight quote").correct(&span, "'")
            }
            "%" => Diagnostic::new("comments start with `#`, not `%`")
                .correct(&span, "#")
                .help("for a remainder, write `mod(a, b)`"),
            "|" => Diagnostic::new("`|` is not an operator")
                .at(&span)
                .help("write `a or b`, or `abs(a)` for an absolute value"),
            text => {
                let (_, spelling, message) = SPELLINGS.iter().find(|(mark, ..)| *mark == text)?;
                let line = span.line_with(spelling);
                let line =
                    if spelling.trim().is_empty() { line } else { line.replace(text, spelling) };
                Diagnostic::new(*message).at(&span).help(format!("write `{line}`"))
            }
        })
    }

    fn broken_string(&self) -> Option<Diagnostic> {
        let (before, rest) = self.line();
        let is_string = |token: &&Token| token.kind == TokenKind::String;
        if let Some(open) = before.iter().chain(rest).filter(is_string).find(|t| !is_closed(t.text))
        {
            let closed = format!("{}\"", open.text.trim_end_matches(['”', '“']));
            let error = Diagnostic::new("this string has no closing quote");
            return Some(error.correct(&self.span(open), &closed));
        }
        let string = rest.first().filter(is_string).filter(|token| token.start < self.position)?;
        let error = Diagnostic::new("in an `f` string, braces must hold an expression");
        Some(error.at(&self.span(string)).help("for example `f\"{e:.3e}\"`; `{{` gives a brace"))
    }

    fn foreign_habit(&self) -> Option<Diagnostic> {
        let (before, rest) = self.line();
        let token = rest.first()?;
        let span = self.span(token);
        let head = before.first().map_or("", |token| token.text);
        let bracket = self.innermost_bracket().map_or("", |token| token.text);
        Some(match token.text {
            _ if before.iter().chain(rest).next()?.text == "help" => {
                Diagnostic::new("`help` takes the name of a built-in")
                    .at(&span)
                    .help("`help syntax` shows loops, functions and operators")
            }
            "+=" | "-=" | "*=" | "/=" if !before.is_empty() => {
                let target = before.rsplit(|t| matches!(t.text, "{" | ";")).next()?;
                let target = self.span(target.first()?).to(&self.span(target.last()?));
                let spelled = format!("= {} {}", target.text(), &token.text[..1]);
                Diagnostic::new(format!("there is no `{}`", token.text)).correct(&span, &spelled)
            }
            ":" if rest.len() == 1 => {
                Diagnostic::new("a body goes in braces, not after a colon").correct(&span, " { … }")
            }
            ":" => self.colon_range(before, rest),
            "=" if head == "for" => {
                Diagnostic::new("a loop is written with `in`").correct(&span, "in")
            }
            "=" if before.last().is_some_and(|t| t.kind == TokenKind::Keyword) => {
                reserved(&self.span(before.last()?))
            }
            "=" if matches!(head, "if" | "while" | "assert") || matches!(bracket, "(" | "[") => {
                Diagnostic::new("`=` assigns; a comparison needs `==`").correct(&span, "==")
            }
            ";" if bracket == "[" => Diagnostic::new("a matrix is a list of rows")
                .at(&span)
                .help("write each row in its own brackets: `[[1, 2], [3, 4]]`"),
            _ if token.kind == TokenKind::Keyword && rest.get(1).is_some_and(|t| t.text == "=") => {
                reserved(&span)
            }
            "elif" | "elseif" => {
                Diagnostic::new("this is written `else if`").correct(&span, "else if")
            }
            "," if bracket == "{" => Diagnostic::new("braces hold statements, not values")
                .at(&span)
                .help("a vector has square brackets: `[1, 2, 3]`"),
            _ => return None,
        })
    }

    fn colon_range(&self, before: &[Token], rest: &[Token]) -> Diagnostic {
        let error = Diagnostic::new("a range is written with `..`, and includes both ends");
        let colon = self.span(&rest[0]);
        match (before.last(), rest) {
            (Some(_), [_, step, second, last, ..]) if second.text == ":" => {
                let spelled = format!("..{} step {}", last.text, step.text);
                error.correct(&colon.to(&self.span(last)), &spelled)
            }
            _ => error.correct(&colon, ".."),
        }
    }

    /// Two values side by side: `2x`, or `[1 2 3]`.
    fn missing_operator(&self) -> Option<Diagnostic> {
        let (left, right) = (self.previous()?, self.after.first()?);
        let is_word = |token: &Token| matches!(token.kind, TokenKind::Name | TokenKind::Number);
        let ends =
            is_word(left) || left.kind == TokenKind::String || matches!(left.text, ")" | "]" | "'");
        let starts =
            is_word(right) || right.kind == TokenKind::String || matches!(right.text, "(" | "[");
        if !ends
            || !starts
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
            return Some(self.missing_commas(left));
        }
        Some(if left.kind == TokenKind::Name && matches!(right.text, "(" | "[") {
            Diagnostic::new("there must be no space before this bracket")
                .correct(&both, &joined(""))
        } else if bracket.is_some() {
            Diagnostic::new("expected a comma or an operator here")
                .at(&right_span)
                .correct(&both, &joined(", "))
                .help("inside an expression, a command is written as a call: `gauss(5)`")
        } else {
            Diagnostic::new("expected an operator here")
                .at(&right_span)
                .correct(&both, &joined("*"))
        })
    }

    fn missing_commas(&self, left: &Token) -> Diagnostic {
        let error = Diagnostic::new("the items of a vector need commas between them");
        let items: Vec<_> =
            self.after.iter().take_while(|t| t.text != "]" && !t.is_blank()).collect();
        let opening = self.before.iter().rposition(|token| matches!(token.text, "[" | ","));
        let first = opening.and_then(|index| self.before.get(index + 1)).unwrap_or(left);
        let stretch = self.span(first).to(&self.span(items.last().unwrap_or(&left)));
        let words: Vec<_> =
            stretch.text().split([' ', ',', '\t']).filter(|w| !w.is_empty()).collect();
        if words.iter().any(|word| word.contains([';', '\n'])) {
            return error.at(&stretch).help("a matrix is a list of rows: `[[1, 2], [3, 4]]`");
        }
        if words.iter().any(|word| word.ends_with(['+', '-', '*', '/', '^'])) {
            return error.correct(&self.span(left), &format!("{},", left.text));
        }
        error.correct(&stretch, &words.join(", "))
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

fn reserved(word: &Span) -> Diagnostic {
    Diagnostic::new(format!("`{}` is a keyword, and cannot be a name", word.text())).at(word)
}

pub fn missing_times(left: &Span, right: &Span) -> Diagnostic {
    let product = format!("{}*{}", left.text(), right.text());
    Diagnostic::new("multiplication needs a `*`").correct(&left.to(right), &product)
}

/// `signed` starts with a sign that has a space before it and none after.
pub fn ambiguous_sign(left: &Span, signed: &Span) -> Diagnostic {
    let (sign, right) = signed.text().split_at(1);
    let both = left.to(signed);
    let line = |glue: &str| both.line_with(&format!("{}{glue}{right}", left.text()));
    let verb = if sign == "-" { "subtract" } else { "add" };
    Diagnostic::new(format!("this `{sign}` could {verb}, or start a new value"))
        .at(signed)
        .help(format!("to {verb}, write `{}`", line(&format!(" {sign} "))))
        .help(format!("separate values need a comma: `{}, {}`", left.text(), signed.text()))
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
    let (name, text) = (function.text(), argument.value.span.text());
    Diagnostic::new("a function's parameters must be plain names").at(&argument.span()).help(
        format!("define a function as `{name}(t) = …`, or set an element as `{name}[{text}] = …`"),
    )
}
