//! Syntax errors that come from the habits of other languages, and from word processors.

use super::hints::Site;
use super::{Diagnostic, Span, Token, TokenKind};

/// Marks from other languages and from word processors, with their spelling here.
const SPELLINGS: [(&str, &str, &str); 21] = [
    ("&&", "and", "`&&` is written `and`"),
    ("&", "and", "`&` is written `and`"),
    ("||", "or", "`||` is written `or`"),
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

impl Site<'_> {
    pub(super) fn foreign_mark(&self) -> Option<Diagnostic> {
        let token = self.after.first()?;
        let span = self.span(token);
        let rest = self.stretch(self.line().1)?;
        let with_quotes = |quotes: &[char]| rest.text().replace(quotes, "\"");
        let follows_value = self.previous().is_some_and(Token::ends_value);
        let is_attached = self.previous().is_some_and(|t| t.bytes().end == token.start);
        let comment = |other: &str| {
            Diagnostic::new(format!("comments start with `#`, not `{}`", token.text))
                .correct_as("for a comment", &span, "#")
                .help(other)
        };
        Some(match token.text {
            "“" | "”" | "„" => {
                Diagnostic::new("these are curly quotes; a string needs straight ones")
                    .at(&span)
                    .correct(&rest, &with_quotes(&['“', '”', '„']))
            }
            "'" | "‘" | "’" if !(follows_value && is_attached) => {
                Diagnostic::new("a string needs straight double quotes")
                    .at(&span)
                    .correct(&rest, &with_quotes(&['\'', '‘', '’']))
            }
            "’" | "′" => {
                Diagnostic::new("a transpose needs a straight quote").correct(&span, "'")
            }
            "**" => Diagnostic::new("powers are written with `^`")
                .correct_as("for a number or a vector", &span, "^")
                .correct_as("for each element of a matrix", &span, ".^"),
            "@" if rest.text().starts_with("@(") || !follows_value => {
                Diagnostic::new("a function needs no `@`")
                    .at(&span)
                    .help("define one as `f(t) = t^2`, and pass it by its name")
            }
            "@" | "%*%" => Diagnostic::new("the matrix product is written `*`")
                .correct_as("with a matrix", &span, "*")
                .help("for two vectors, write `dot(u, v)`"),
            "%" => comment("for a remainder, write `mod(a, b)`"),
            "//" => comment("to divide to a whole number, write `floor(a/b)`"),
            "!" if follows_value && is_attached => {
                Diagnostic::new("n! is written `factorial(n)`").at(&span)
            }
            "!" => Diagnostic::new("`!` is written `not`").correct(&span, &apart(&span, "not")),
            "|" => Diagnostic::new("`|` is not an operator")
                .at(&span)
                .help("write `a or b`, or `abs(a)` for an absolute value"),
            text => {
                let (_, spelling, message) = SPELLINGS.iter().find(|(mark, ..)| *mark == text)?;
                Diagnostic::new(*message).correct(&span, &apart(&span, spelling))
            }
        })
    }

    pub(super) fn foreign_habit(&self) -> Option<Diagnostic> {
        let (before, rest) = self.line();
        let token = rest.first()?;
        let span = self.span(token);
        let head = before.first().map_or("", |token| token.text);
        let bracket = self.innermost_bracket().map_or("", |token| token.text);
        let is_spaced = rest.get(1).is_none_or(|next| next.start > token.bytes().end);
        let opens_body = matches!(head, "for" | "if" | "while" | "else")
            && (is_spaced && before.last().is_some_and(|last| last.bytes().end == token.start));
        Some(match token.text {
            _ if before.iter().chain(rest).next()?.text == "help" => {
                Diagnostic::new("`help` takes the name of a built-in")
                    .at(&span)
                    .help("`help syntax` shows loops, functions and operators")
            }
            "+=" | "-=" | "*=" | "/=" if !before.is_empty() => self.update(before, rest)?,
            ":" if !matches!(bracket, "(" | "[") && (rest.len() == 1 || opens_body) => {
                Diagnostic::new("a body goes in braces, not after a colon")
                    .at(&span)
                    .help("for example `for k in 1..3 { print k }`")
            }
            ":" => self.colon(before, rest),
            "=" if head == "for" => {
                Diagnostic::new("a loop is written with `in`").correct(&span, &apart(&span, "in"))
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

    fn stretch(&self, tokens: &[Token]) -> Option<Span> {
        Some(self.span(tokens.first()?).to(&self.span(tokens.last()?)))
    }

    fn text(&self, tokens: &[Token]) -> String {
        self.stretch(tokens).map_or(String::new(), |span| span.text().into())
    }

    /// `s -= a + b`, whose right side must stay together.
    fn update(&self, before: &[Token], rest: &[Token]) -> Option<Diagnostic> {
        let target = self.text(before.rsplit(|t| matches!(t.text, "{" | ";")).next()?);
        let (sign, right) = (&rest[0].text[..1], outside(&rest[1..], |t| t.text == ";"));
        let is_loose = |token: &Token| match token.text {
            "^" | ".^" | "." | "'" => false,
            "*" | "/" => !matches!(sign, "+" | "-"),
            "+" | "-" => sign != "+",
            _ => matches!(token.kind, TokenKind::Symbol | TokenKind::Keyword),
        };
        let value = match outside(right, is_loose).len() < right.len() {
            true => format!("({})", self.text(right)),
            false => self.text(right),
        };
        let error = Diagnostic::new(format!("there is no `{}`", rest[0].text));
        let whole = self.stretch(&rest[..=right.len()])?;
        Some(error.at(&self.span(&rest[0])).correct(&whole, &format!("= {target} {sign} {value}")))
    }

    /// `a:b` and `a:b:c`.
    fn colon(&self, before: &[Token], rest: &[Token]) -> Diagnostic {
        let error = Diagnostic::new("a range is written with `..`, and includes both ends")
            .at(&self.span(&rest[0]));
        let second = operand(&rest[1..]);
        let after = &rest[1 + second.len()..];
        let third = after.first().filter(|next| next.text == ":").map(|_| operand(&after[1..]));
        let used = &rest[..1 + second.len() + third.map_or(0, |third| 1 + third.len())];
        let span = self.span(&used[0]).to(&self.span(&used[used.len() - 1]));
        let (second, third) = (self.text(second), third.map(|third| self.text(third)));
        let opening = self.innermost_bracket().filter(|bracket| bracket.text == "[");
        let is_indexed = |open: Token| {
            before.iter().any(|token| token.ends_value() && token.bytes().end == open.start)
        };
        match (opening.map(is_indexed), third) {
            (Some(true), third) => {
                let first = self.stretch(last_item(before));
                slice(error, first, &span, &second, &third.unwrap_or_default())
            }
            (Some(false), _) => error.help("it is a vector with no brackets: `0..1 step 0.1`"),
            _ if second.is_empty() => error.help("the first column of a matrix is `A[.., 0]`"),
            (None, Some(last)) => error.correct(&span, &format!("..{last} step {second}")),
            (None, None) => error.correct(&span, &format!("..{second}")),
        }
    }
}

/// `v[first:last:step]`, where `colons` spans all but `first`. Python leaves out the last index, and R
/// counts from 1.
fn slice(
    mut error: Diagnostic,
    first: Option<Span>,
    colons: &Span,
    last: &str,
    step: &str,
) -> Diagnostic {
    let less_one = |end: &str| match end.parse::<i32>() {
        _ if end.is_empty() => String::new(),
        // A written minus would count from the back.
        Ok(number) if number != 0 => (i64::from(number) - 1).to_string(),
        _ => format!("{end} - 1"),
    };
    if first.is_none() && last.is_empty() && step.is_empty() {
        return error.correct(colons, "..");
    }
    if last.is_empty() || !step.starts_with('-') {
        let step = if step.is_empty() { String::new() } else { format!(" step {step}") };
        error = error.correct_as("as in Python", colons, &format!("..{}{step}", less_one(last)));
    }
    let counts_from_one = |end: &str| !end.is_empty() && !end.starts_with(['-', '0']);
    match first.filter(|first| counts_from_one(first.text()) && counts_from_one(last)) {
        Some(first) if step.is_empty() => {
            let spelled = format!("{}..{}", less_one(first.text()), less_one(last));
            error.correct_as("as in R, which counts from 1", &first.to(colons), &spelled)
        }
        _ => error,
    }
}

/// The tokens up to one outside their brackets that `stops` them, or to a bracket that closes.
fn outside<'t>(tokens: &'t [Token<'t>], mut stops: impl FnMut(&Token) -> bool) -> &'t [Token<'t>] {
    let mut depth = 0;
    let is_inside = |token: &&Token| {
        let is_outermost = depth == 0 && token.nesting() == 0;
        depth += token.nesting();
        depth >= 0 && !(is_outermost && stops(token))
    };
    &tokens[..tokens.iter().take_while(is_inside).count()]
}

/// The arithmetic that `tokens` start with.
fn operand<'t>(tokens: &'t [Token<'t>]) -> &'t [Token<'t>] {
    let is_arithmetic = |token: &Token| {
        token.starts_value() || matches!(token.text, "+" | "-" | "*" | "/" | "^" | "." | "'")
    };
    let is_gap = |pair: &[Token]| {
        let is_new = pair[1].starts_value() || pair[1].text == "{";
        pair[0].ends_value()
            && is_new
            && (pair[0].bytes().end < pair[1].start || pair[1].text == "{")
    };
    let count = tokens.windows(2).position(is_gap).map_or(tokens.len(), |index| index + 1);
    outside(&tokens[..count], |token| !is_arithmetic(token))
}

/// The tokens since the last comma or open bracket.
fn last_item<'t>(tokens: &'t [Token<'t>]) -> &'t [Token<'t>] {
    let mut depth = 0;
    let is_inside = |token: &&Token| {
        depth -= token.nesting();
        depth > 0 || depth == 0 && token.text != ","
    };
    &tokens[tokens.len() - tokens.iter().rev().take_while(is_inside).count()..]
}

/// `spelling` in place of `span`, with the spaces that a word needs there.
fn apart(span: &Span, spelling: &str) -> String {
    let (text, bytes) = (&span.source.text, span.bytes());
    let space = |next: Option<char>| match next {
        Some(' ' | '\n') | None => "",
        _ if matches!(spelling, "and" | "or" | "not" | "in") => " ",
        _ => "",
    };
    let (before, after) =
        (text[..bytes.start].chars().next_back(), text[bytes.end..].chars().next());
    format!("{}{spelling}{}", space(before.filter(|c| *c != '(')), space(after))
}

fn reserved(word: &Span) -> Diagnostic {
    Diagnostic::new(format!("`{}` is a keyword, and cannot be a name", word.text())).at(word)
}
