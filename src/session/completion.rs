//! What may be typed at the cursor.

use std::ops::Range;
use std::path::{Path, is_separator};

use super::Session;
use super::context::{OpenCall, owner};
use crate::interpreter::{Arity, Builtin, Form, Kind, Parameter, Value};
use crate::syntax::{Token, TokenKind, tokens};

const KEYWORDS: [&str; 15] = [
    "and", "break", "continue", "each", "else", "false", "for", "if", "in", "not", "or", "return",
    "step", "true", "while",
];

/// The ways to finish what is being typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Completions {
    /// The bytes that a candidate replaces. They end at the cursor.
    pub replaced: Range<usize>,
    /// In alphabetical order.
    pub candidates: Vec<Candidate>,
}

/// One way to finish what is being typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// What to write. An option ends in `=`, and a folder in `/`.
    pub text: String,
    /// What it is.
    pub kind: CandidateKind,
}

/// The kinds of [`Candidate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CandidateKind {
    Builtin,
    Variable,
    Option,
    Field,
    Keyword,
    File,
}

impl CandidateKind {
    fn of(self, text: impl Into<String>) -> Candidate {
        Candidate { text: text.into(), kind: self }
    }
}

impl Session {
    /// What fits at the byte `cursor` of `code`. Nothing is evaluated.
    ///
    /// ```
    /// let found = orthofit::Session::new().complete("nodes ga", 8);
    /// assert_eq!((found.replaced, found.candidates[0].text.as_str()), (6..8, "gauss"));
    /// ```
    pub fn complete(&self, code: &str, cursor: usize) -> Completions {
        let cursor = code.floor_char_boundary(cursor);
        let tokens = tokens(&code[..cursor]);
        let (typed, mut candidates) = match tokens.split_last() {
            Some((last, before)) if last.bytes().end == cursor => match last.kind {
                TokenKind::Name | TokenKind::Keyword => (last.text, self.words(before, last.text)),
                TokenKind::String => self.in_string(before, last.text),
                TokenKind::Number | TokenKind::Comment => ("", Vec::new()),
                _ if matches!(last.text, ")" | "]" | "'") => ("", Vec::new()),
                _ => ("", self.words(&tokens, "")),
            },
            _ => ("", self.words(&tokens, "")),
        };
        candidates.retain(|candidate| candidate.text.starts_with(typed));
        candidates.sort_by(|a, b| a.text.cmp(&b.text));
        candidates.dedup_by(|a, b| a.text == b.text);
        Completions { replaced: cursor - typed.len()..cursor, candidates }
    }

    /// What the context calls for, or else any name, if none of that starts with `typed`.
    fn words(&self, before: &[Token], typed: &str) -> Vec<Candidate> {
        if before.last().is_some_and(|token| token.text == ".") {
            let names = fields(owner(before, ".", &self.state));
            return names.filter(|field| is_word(&field.text)).collect();
        }
        let call = OpenCall::after(before, &self.state).filter(|call| !call.is_nested);
        if call.as_ref().is_some_and(|call| call.name == "help") {
            return self.builtins(|_| true).chain([CandidateKind::Keyword.of("syntax")]).collect();
        }
        let (mut words, takes_values) =
            call.map_or((Vec::new(), true), |call| self.called_for(&call));
        let is_found = words.iter().any(|word| word.text.starts_with(typed));
        if takes_values || !is_found {
            words.extend(self.builtins(|_| true));
            words.extend(KEYWORDS.map(|keyword| CandidateKind::Keyword.of(keyword)));
        }
        if takes_values || !typed.is_empty() || !is_found {
            let variables = self.state.variables().map(|variable| &*variable.name);
            words.extend(
                variables.chain(declared(before)).map(|name| CandidateKind::Variable.of(name)),
            );
        }
        words
    }

    /// The families or options that fit next in `call`, and whether any value fits as well.
    fn called_for(&self, call: &OpenCall) -> (Vec<Candidate>, bool) {
        let families = |setting| self.builtins(move |builtin| builtin.is_family_of(setting));
        if let Some(option) = call.option_awaiting_value() {
            return (families(if option == "of" { "measure" } else { option }).collect(), false);
        }
        let Some(builtin) = call.builtin else { return (Vec::new(), true) };
        let is_free =
            |option: &&Parameter| option.arity != Arity::Required && !call.has_option(option.name);
        let spell = |option: &Parameter| match option.kind {
            Kind::Flag => CandidateKind::Option.of(option.name),
            _ => CandidateKind::Option.of(format!("{}=", option.name)),
        };
        let options = builtin.options().filter(is_free);
        let takes_values = builtin.parameters.iter().any(|p| p.arity != Arity::Named);
        match call.arguments.last() {
            None if builtin.form == Form::Setting => {
                let options = options.filter(|option| option.arity == Arity::Named).map(spell);
                (families(builtin.name).chain(options).collect(), false)
            }
            None | Some(Token { text: ",", .. }) => (options.map(spell).collect(), takes_values),
            Some(last)
                if last.wants_more() || matches!(last.text, "for" | "each" | "in" | "step") =>
            {
                (Vec::new(), true)
            }
            Some(_) => {
                let clauses = builtin.parameters.iter().any(|p| p.kind == Kind::Deferred);
                let clauses = if clauses { &["each", "for"][..] } else { &[] };
                let clauses = clauses.iter().map(|&word| CandidateKind::Keyword.of(word));
                (options.map(spell).chain(clauses).collect(), false)
            }
        }
    }

    fn builtins(&self, keep: impl Fn(&Builtin) -> bool) -> impl Iterator<Item = Candidate> {
        let kept = self.state.builtins().filter(move |builtin| keep(builtin));
        kept.map(|builtin| CandidateKind::Builtin.of(builtin.name))
    }

    /// The columns of a table that is being indexed, or else files; and the part that they replace.
    fn in_string<'a>(&self, before: &[Token], string: &'a str) -> (&'a str, Vec<Candidate>) {
        let Some(content) = string.strip_prefix('"').filter(|rest| !rest.ends_with('"')) else {
            return ("", Vec::new());
        };
        if let table @ Some(_) = owner(before, "[", &self.state) {
            return (content, fields(table).collect());
        }
        let (folder, typed) = content.split_at(content.rfind(is_separator).map_or(0, |at| at + 1));
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        let file = |entry: std::fs::DirEntry| {
            let name =
                entry.file_name().into_string().ok().filter(|name| name.starts_with(typed))?;
            let is_hidden = name.starts_with('.') && typed.is_empty();
            let ending = if entry.path().is_dir() { "/" } else { "" };
            (!is_hidden).then(|| CandidateKind::File.of(name + ending))
        };
        (typed, entries.filter_map(file).filter(|file| fits_in_string(&file.text)).collect())
    }
}

fn fields(owner: Option<Value>) -> impl Iterator<Item = Candidate> {
    let names = owner.and_then(|value| Some(value.object()?.fields())).unwrap_or_default();
    names.into_iter().filter(|name| fits_in_string(name)).map(|name| CandidateKind::Field.of(name))
}

/// Strings have no escapes, and a terminal would obey control characters.
fn fits_in_string(text: &str) -> bool {
    !text.contains(|character: char| character == '"' || character.is_control())
}

fn is_word(text: &str) -> bool {
    matches!(tokens(text)[..], [Token { kind: TokenKind::Name | TokenKind::Keyword, text: word, .. }] if word == text)
}

/// The names that these tokens assign or loop over, which are no variables until they have run.
fn declared<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let text = |index: usize| tokens.get(index).map_or("\n", |token| token.text);
    let declares = move |index: usize| match text(index.wrapping_sub(1)) {
        "for" | "each" => true,
        "\n" | ";" | "{" => text(index + 1) == "=",
        _ => false,
    };
    let names = tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Name);
    names.filter(move |&(index, _)| declares(index)).map(|(_, token)| token.text)
}
