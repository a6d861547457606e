//! What surrounds the cursor in unfinished code. It is read from tokens, since it will not parse.

use crate::interpreter::{Builtin, Form, State, Value};
use crate::syntax::{Token, TokenKind, open_brackets};

/// The call whose arguments are being typed.
pub struct OpenCall<'a> {
    /// The name of what is called.
    pub name: &'a str,
    /// The built-in of that name, unless a function of the user's hides it.
    pub builtin: Option<&'static Builtin>,
    /// The arguments so far, without what lies inside their brackets.
    pub arguments: Vec<Token<'a>>,
    /// Whether the cursor is inside a list or a group within an argument.
    pub is_nested: bool,
}

impl<'a> OpenCall<'a> {
    /// The innermost call that is open after these tokens.
    pub fn after(tokens: &[Token<'a>], state: &State) -> Option<Self> {
        let mut before = tokens;
        for (depth, bracket) in
            open_brackets(tokens).iter().rev().map(Some).chain([None]).enumerate()
        {
            let split = bracket.map_or(0, |b| before.partition_point(|t| t.start <= b.start));
            let inside = outermost(&before[split..]);
            before = &before[..split.saturating_sub(1)];
            let call = match (bracket, before.last()) {
                (None | Some(Token { text: "{", .. }), _) => command(last_phrase(&inside), state)?,
                (Some(open @ Token { text: "(", .. }), Some(name))
                    if is_name_before(name, open) =>
                {
                    Self::new(name, &inside, state)
                }
                _ => continue,
            };
            return Some(Self { is_nested: depth > 0, ..call });
        }
        None
    }

    fn new(name: &Token<'a>, arguments: &[Token<'a>], state: &State) -> Self {
        let is_hidden = state.variable_named(name.text).is_some_and(Value::is_callable);
        let builtin = state.builtin_named(name.text).filter(|_| !is_hidden);
        let is_code =
            |token: &Token| !matches!(token.kind, TokenKind::LineEnd | TokenKind::Comment);
        let arguments = arguments.iter().copied().filter(is_code).collect();
        Self { name: name.text, builtin, arguments, is_nested: false }
    }

    /// The option whose `=` was typed last, with nothing after it.
    pub fn option_awaiting_value(&self) -> Option<&'a str> {
        match self.arguments[..] {
            [.., name, Token { text: "=", .. }] => Some(name.text),
            _ => None,
        }
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.arguments.windows(2).any(|pair| pair[0].text == name && pair[1].text == "=")
    }
}

/// Whether `name` is a name that touches `next`, as in `f(`, `v[` and `r.`.
pub fn is_name_before(name: &Token, next: &Token) -> bool {
    name.kind == TokenKind::Name && name.bytes().end == next.start
}

/// The variable or setting that these tokens end in, before `mark`. A field or a call gives none,
/// since it would have to be evaluated.
pub fn owner(tokens: &[Token], mark: &str, state: &State) -> Option<Value> {
    let [rest @ .., name, last] = tokens else { return None };
    let is_field = rest.last().is_some_and(|token| token.text == ".");
    if last.text != mark || !is_name_before(name, last) || is_field {
        return None;
    }
    let setting = || state.builtin_named(name.text).filter(|builtin| builtin.form == Form::Setting);
    state.variable_named(name.text).cloned().or_else(|| Some(state.setup.read(setting()?.name)))
}

/// The tokens without those inside brackets.
fn outermost<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut depth = 0_usize;
    let is_outside = |token: &Token| {
        depth = depth.saturating_sub(matches!(token.text, ")" | "]" | "}").into());
        let was_outside = depth == 0;
        depth += usize::from(matches!(token.text, "(" | "[" | "{"));
        was_outside
    };
    tokens.iter().copied().filter(is_outside).collect()
}

/// The last statement, without a leading `time` or the left side of an assignment.
fn last_phrase<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let (mut start, mut continues) = (0, false);
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::LineEnd if !continues => start = index + 1,
            TokenKind::LineEnd | TokenKind::Comment => {}
            _ if token.text == ";" => (start, continues) = (index + 1, false),
            _ => continues = token.wants_more(),
        }
    }
    let statement = match &tokens[start..] {
        [Token { text: "time", .. }] => &[],
        [Token { text: "time", .. }, next, ..] if next.kind != TokenKind::Symbol => {
            &tokens[start + 1..]
        }
        statement => statement,
    };
    match statement {
        [_, Token { text: "=", .. }, right @ ..] => right,
        [name, open, _, Token { text: "=", .. }, right @ ..] if is_name_before(name, open) => right,
        _ => statement,
    }
}

/// The command that `phrase` is, or the family that follows its setting.
fn command<'a>(phrase: &[Token<'a>], state: &State) -> Option<OpenCall<'a>> {
    let spaced = |phrase: &[Token<'a>]| {
        let (head, arguments) = phrase.split_first()?;
        let is_touched = arguments.first().is_some_and(|next| is_name_before(head, next));
        let call = OpenCall::new(head, arguments, state);
        (call.builtin?.form != Form::Function && !is_touched).then_some(call)
    };
    let call = spaced(phrase)?;
    let is_family = |inner: &OpenCall| inner.builtin.is_some_and(|b| b.is_family_of(call.name));
    Some(spaced(&call.arguments).filter(is_family).unwrap_or(call))
}
