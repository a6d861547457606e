//! Titles and labels: plain text, in which `$…$` marks mathematics.

pub mod font;
mod math;
mod typeset;

pub use typeset::{Glyphs, Typeset};

use crate::output::escape;

/// The most characters of a label that are read. It also bounds the nesting of mathematics.
const LONGEST: usize = 400;

/// A longer word may be broken anywhere.
const LONGEST_WORD: usize = 28;

/// A parsed title or label.
#[derive(Clone, Debug, Default)]
pub struct Label {
    /// The pieces between which a line may break.
    words: Vec<Node>,
    /// The formulas that could not be parsed, and are shown as they were typed.
    pub faults: Vec<String>,
}

/// A piece of text or mathematics.
#[derive(Clone, Debug)]
enum Node {
    Upright(String),
    Italic(String),
    /// A space of this many ems.
    Space(f64),
    Row(Vec<Node>),
    Scripts {
        base: Box<Node>,
        below: Box<Node>,
        above: Box<Node>,
    },
    Fraction(Box<Node>, Box<Node>),
    Root(Box<Node>),
    /// An accent as a character of its own, and as one that combines.
    Accent(Box<Node>, [char; 2]),
}

impl Label {
    /// Parses `text`. As in Pandoc, a formula has no space just inside its dollar signs and no
    /// digit just after them, so prices stay text; `\$` is always a dollar sign.
    pub fn new(text: &str) -> Self {
        let mut text = escape::line(text).split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some((end, _)) = text.char_indices().nth(LONGEST) {
            text.replace_range(end.., "…");
        }
        let mut label = Self::default();
        let mut rest = text.as_str();
        while let Some((open, close)) = find_formula(rest) {
            label.push_words(&rest[..open]);
            match math::parse(&rest[open + 1..close]) {
                Some(formula) => label.words.push(formula),
                None => {
                    label.push_words(&rest[open..=close]);
                    label.faults.push(rest[open..=close].into());
                }
            }
            rest = &rest[close + 1..];
        }
        label.push_words(rest);
        label
    }

    fn push_words(&mut self, text: &str) {
        // Source text has few spaces, and breaks best after a bracket or an equals sign.
        for word in text.replace(r"\$", "$").split_inclusive([' ', '(', '=']) {
            let characters: Vec<_> = word.chars().collect();
            let pieces = characters.chunks(LONGEST_WORD);
            self.words.extend(pieces.map(|piece| self::word(piece.iter().collect())));
        }
    }

    /// The label as one line of Unicode, such as `‖A‖²` or `1/(n + 1)`.
    pub fn plain(&self) -> String {
        self.words.iter().map(Node::plain).collect()
    }
}

/// A formula as one line of Unicode, unless it needs more than a label can show.
pub fn plain_formula(latex: &str) -> Option<String> {
    math::parse(latex).as_ref().map(Node::plain)
}

/// A word of plain text. Unicode has no subscript capitals, so in a norm such as `‖A‖²_F` the
/// underscore stands for one.
fn word(text: String) -> Node {
    let norm = [("‖²_", "2"), ("‖_", "")]
        .into_iter()
        .find_map(|(end, power)| Some((text.split_once(end)?, power)));
    let Some(((inside, after), power)) = norm else { return Node::Upright(text) };
    let (kind, rest) = after.split_at(after.find([' ', ',', ')', '/', '=']).unwrap_or(after.len()));
    let [base, below, above] =
        [&format!("{inside}‖"), kind, power].map(|part| Box::new(Node::Upright(part.into())));
    Node::Row(vec![Node::Scripts { base, below, above }, Node::Upright(rest.into())])
}

/// The offsets of the dollar signs around the first formula.
fn find_formula(text: &str) -> Option<(usize, usize)> {
    let signs = text.match_indices('$').map(|sign| sign.0);
    let signs: Vec<_> = signs.filter(|&at| !text[..at].ends_with('\\')).collect();
    signs.windows(2).map(|pair| (pair[0], pair[1])).find(|&(open, close)| {
        let inside = &text[open + 1..close];
        let before_digit = text[close + 1..].starts_with(|next: char| next.is_ascii_digit());
        !inside.is_empty() && inside.trim() == inside && !before_digit
    })
}

impl Node {
    const EMPTY: Self = Self::Row(Vec::new());

    fn plain(&self) -> String {
        match self {
            Self::Upright(text) | Self::Italic(text) => text.clone(),
            Self::Space(width) => if *width > 0.15 { " " } else { "" }.into(),
            Self::Row(nodes) => nodes.iter().map(Self::plain).collect(),
            Self::Scripts { base, below, above } => {
                let above = above.script('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻†′*ᵀ");
                let below = below.script('_', "₀₁₂₃₄₅₆₇₈₉₊₋");
                // An indexed letter is raised to a power as a whole: s_j², but ‖A‖²_F.
                let is_letter = matches!(**base, Self::Italic(_));
                base.plain() + &if is_letter { below + &above } else { above + &below }
            }
            Self::Fraction(top, bottom) => format!("{}/{}", top.grouped(), bottom.grouped()),
            Self::Root(inside) => format!("√{}", inside.grouped()),
            Self::Accent(base, [_, combining]) => format!("{}{combining}", base.plain()),
        }
    }

    /// The plain form, in brackets unless it is one word.
    fn grouped(&self) -> String {
        let text = self.plain();
        if text.chars().all(char::is_alphanumeric) { text } else { format!("({text})") }
    }

    /// A script in Unicode's `small` characters where they suffice, and otherwise after `sign`.
    fn script(&self, sign: char, small: &str) -> String {
        let shrink =
            |c| small.chars().nth("0123456789+−†′∗T".chars().position(|known| known == c)?);
        let shrunk: Option<String> =
            self.plain().chars().filter(|&c| c != ' ').map(shrink).collect();
        shrunk.unwrap_or_else(|| format!("{sign}{}", self.grouped().replace(' ', "")))
    }
}
