//! Reading the LaTeX that a label can show: symbols, scripts, fractions, roots and accents.

use pulldown_latex::event::{
    Content, DimensionUnit, Event, Font, Grouping, ScriptPosition, ScriptType, StateChange, Visual,
};
use pulldown_latex::{Parser, Storage};

use super::Node;

/// Macros can make a short formula long; reading stops after this many events.
const MOST_EVENTS: usize = 600;

/// The formula, unless it is wrong or needs more than a label can show.
pub fn parse(latex: &str) -> Option<Node> {
    let storage = Storage::new();
    let events: Result<Vec<_>, _> = Parser::new(latex, &storage).take(MOST_EVENTS).collect();
    let mut events = events.ok().filter(|events| events.len() < MOST_EVENTS)?;
    events.push(Event::End);
    Reader { events: events.into_iter(), font: None, after_operand: false }.row()
}

struct Reader<'a> {
    events: std::vec::IntoIter<Event<'a>>,
    font: Option<Font>,
    /// Whether a sign here would be an operator between two terms, which gets space around it.
    after_operand: bool,
}

impl Reader<'_> {
    /// The elements up to the end of a group.
    fn row(&mut self) -> Option<Node> {
        let outer_font = self.font;
        self.after_operand = false;
        let mut nodes = Vec::new();
        loop {
            match self.events.next()? {
                Event::End => break,
                event => nodes.push(self.element(event)?),
            }
        }
        (self.font, self.after_operand) = (outer_font, true);
        Some(Node::Row(nodes))
    }

    fn argument(&mut self) -> Option<Box<Node>> {
        self.after_operand = false;
        let event = self.events.next()?;
        let node = self.element(event)?;
        self.after_operand = true;
        Some(Box::new(node))
    }

    fn element(&mut self, event: Event) -> Option<Node> {
        Some(match event {
            Event::Content(content) => self.content(content),
            Event::Begin(Grouping::Normal) => self.row()?,
            Event::Begin(Grouping::LeftRight(open, close)) => {
                let fence = |fence: Option<char>| fence.map_or(Node::EMPTY, symbol);
                Node::Row(vec![fence(open), self.row()?, fence(close)])
            }
            Event::Visual(Visual::Fraction(None)) => {
                Node::Fraction(self.argument()?, self.argument()?)
            }
            Event::Visual(Visual::SquareRoot) => Node::Root(self.argument()?),
            Event::Script { ty, position } => self.scripts(ty, position)?,
            Event::Space { width, .. } => Node::Space(match width {
                Some(width) if width.unit == DimensionUnit::Em => {
                    f64::from(width.value).clamp(-1.0, 4.0)
                }
                _ => 0.2,
            }),
            Event::StateChange(change) => {
                if let StateChange::Font(font) = change {
                    self.font = font;
                }
                Node::EMPTY
            }
            _ => return None,
        })
    }

    fn scripts(&mut self, kind: ScriptType, position: ScriptPosition) -> Option<Node> {
        let (base, first) = (self.argument()?, self.argument()?);
        let (below, above) = match kind {
            ScriptType::Subscript => (first, Box::new(Node::EMPTY)),
            ScriptType::Superscript => (Box::new(Node::EMPTY), first),
            ScriptType::SubSuperscript => (first, self.argument()?),
        };
        let accent = match above.plain().as_str() {
            "^" | "ˆ" => Some(['ˆ', '\u{302}']),
            "~" | "˜" => Some(['˜', '\u{303}']),
            "‾" | "¯" => Some(['¯', '\u{304}']),
            "˙" => Some(['˙', '\u{307}']),
            "¨" => Some(['¨', '\u{308}']),
            _ => None,
        };
        Some(match accent.filter(|_| position == ScriptPosition::AboveBelow) {
            Some(accent) => Node::Accent(base, accent),
            None => Node::Scripts { base, below, above },
        })
    }

    fn content(&mut self, content: Content) -> Node {
        let spaced =
            |space: f64, node| Node::Row(vec![Node::Space(space), node, Node::Space(space)]);
        let after_operand = std::mem::replace(&mut self.after_operand, false);
        let operand = match content {
            Content::BinaryOp { content, .. } if after_operand && content != '/' => {
                return spaced(0.16, symbol(content));
            }
            Content::BinaryOp { content, .. } => return symbol(content),
            Content::Relation { content, .. } => {
                let text = String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])).into();
                return spaced(0.22, Node::Upright(text));
            }
            Content::Punctuation(mark) => return Node::Row(vec![symbol(mark), Node::Space(0.2)]),
            Content::Delimiter { content: open @ ('(' | '[' | '{'), .. } => return symbol(open),
            Content::Delimiter { content, .. } | Content::LargeOp { content, .. } => {
                symbol(content)
            }
            Content::Function(name) => {
                let before = Node::Space(if after_operand { 0.16 } else { 0.0 });
                Node::Row(vec![before, Node::Upright(name.into()), Node::Space(0.1)])
            }
            Content::Text(text) | Content::Number(text) => Node::Upright(text.into()),
            Content::Ordinary { content, .. } => self.letter(content),
        };
        self.after_operand = true;
        operand
    }

    fn letter(&self, letter: char) -> Node {
        let slants = letter.is_ascii_alphabetic() || letter.is_lowercase();
        match self.font {
            None | Some(Font::Italic) if slants => Node::Italic(letter.into()),
            Some(Font::DoubleStruck) => {
                let known = "CENPQRZ".find(letter).and_then(|at| "ℂ𝔼ℕℙℚℝℤ".chars().nth(at));
                symbol(known.unwrap_or(letter))
            }
            _ => symbol(letter),
        }
    }
}

fn symbol(character: char) -> Node {
    // The parser gives the sign for "parallel" for the bars of a norm.
    Node::Upright(if character == '∥' { '‖' } else { character }.into())
}
