//! Placing the glyphs of a label.

use super::{Label, Node, font};
use crate::output::figure::axes::Point;

/// The size of scripts and of the parts of a fraction, relative to the text around them.
const SMALL: f64 = 0.74;

/// Characters in one face and size, from a point on their baseline.
#[derive(Clone, Debug)]
pub struct Glyphs {
    pub text: String,
    pub italic: bool,
    pub size: f64,
    pub at: Point,
}

/// Text ready to draw, with the origin at the left end of its first baseline.
#[derive(Clone, Debug, Default)]
pub struct Typeset {
    pub glyphs: Vec<Glyphs>,
    /// The lines of fractions and roots.
    pub rules: Vec<Vec<Point>>,
    pub width: f64,
    pub ascent: f64,
    pub descent: f64,
}

impl Label {
    /// The label on one line, in type of this `size`.
    pub fn line(&self, size: f64) -> Typeset {
        line(&self.words, size)
    }

    /// The label within `width`, on at most `most` lines. `align` is 0 for flush left and ½ for
    /// centred. What does not fit is first set smaller, and then cut short.
    pub fn wrapped(&self, size: f64, width: f64, most: usize, align: f64) -> Typeset {
        let mut size = size;
        let mut lines = self.break_lines(size, width);
        if lines.len() > most {
            size *= 0.85;
            lines = self.break_lines(size, width);
        }
        if lines.len() > most {
            lines.truncate(most);
            lines[most - 1].push(Node::Upright("…".into()));
        }
        let fit = |words: &Vec<Node>| match line(words, size) {
            whole if whole.width > width => line(words, size * (width / whole.width).max(0.1)),
            whole => whole,
        };
        let lines: Vec<_> = lines.iter().map(fit).collect();
        let widest = lines.iter().map(|line| line.width).fold(0.0, f64::max);
        let mut block = Typeset::default();
        for (index, line) in lines.into_iter().enumerate() {
            let baseline = if index == 0 { 0.0 } else { block.descent + 0.2 * size + line.ascent };
            let indent = align * (widest - line.width);
            block.place(line, [indent, baseline]);
        }
        block
    }

    fn break_lines(&self, size: f64, width: f64) -> Vec<Vec<Node>> {
        let mut lines: Vec<Vec<Node>> = Vec::new();
        let mut used = 0.0;
        for word in &self.words {
            let length = word.typeset(size).width;
            match lines.last_mut() {
                Some(line) if used + length <= width + 1.0 => line.push(word.clone()),
                _ => {
                    lines.push(vec![word.clone()]);
                    used = 0.0;
                }
            }
            used += length;
        }
        lines
    }
}

/// One line, as tall as any line of its size, so that labels share a baseline.
fn line(words: &[Node], size: f64) -> Typeset {
    let mut line = row(words, size);
    if !words.is_empty() {
        line.ascent = line.ascent.max(0.76 * size);
        line.descent = line.descent.max(0.24 * size);
    }
    line
}

fn row(nodes: &[Node], size: f64) -> Typeset {
    let mut row = Typeset::default();
    let mut rest = nodes;
    while let [first, others @ ..] = rest {
        // Words are set as one piece, so that a reader of the PDF can search for the phrase.
        let count = rest.iter().take_while(|node| matches!(node, Node::Upright(_))).count();
        let (next, after) = match count {
            0 => (first.typeset(size), others),
            _ => {
                let phrase: String = rest[..count].iter().map(Node::plain).collect();
                (Typeset::text(&phrase, false, size), &rest[count..])
            }
        };
        let end = row.width + next.width;
        row.place(next, [row.width, 0.0]);
        (row.width, rest) = (end, after);
    }
    row
}

impl Node {
    fn typeset(&self, size: f64) -> Typeset {
        let small = |node: &Self| node.typeset(SMALL * size);
        match self {
            Self::Upright(text) => Typeset::text(text, false, size),
            Self::Italic(text) => Typeset::text(text, true, size),
            Self::Space(ems) => Typeset { width: ems * size, ..Typeset::default() },
            Self::Row(nodes) => row(nodes, size),
            Self::Scripts { base, below, above } => {
                base.typeset(size).with_scripts(small(below), small(above), size)
            }
            Self::Fraction(top, bottom) => Typeset::fraction(small(top), small(bottom), size),
            Self::Root(inside) => inside.typeset(size).under_root(size),
            Self::Accent(base, [accent, _]) => {
                let mut base = base.typeset(size);
                let accent = Typeset::text(&accent.to_string(), false, size);
                let raise = (base.ascent - font::X_HEIGHT * size).max(0.0);
                let at = [(base.width - accent.width) / 2.0 + 0.08 * size, -raise];
                base.place(accent, at);
                base
            }
        }
    }
}

impl Typeset {
    pub fn height(&self) -> f64 {
        self.ascent + self.descent
    }

    fn text(text: &str, italic: bool, size: f64) -> Self {
        let [width, ascent, descent] = font::measure(text, italic).map(|ems| ems * size);
        // SVG drops the spaces at the ends of a text.
        let spaces = &text[..text.len() - text.trim_start().len()];
        let at = [font::measure(spaces, italic)[0] * size, 0.0];
        let glyphs = vec![Glyphs { text: text.trim().into(), italic, size, at }];
        Self { glyphs, rules: Vec::new(), width, ascent, descent }
    }

    /// Adds `other` with its origin at `[x, y]`.
    fn place(&mut self, other: Self, [x, y]: Point) {
        let shift = |point: Point| [point[0] + x, point[1] + y];
        self.width = self.width.max(x + other.width);
        self.ascent = self.ascent.max(other.ascent - y);
        self.descent = self.descent.max(other.descent + y);
        self.glyphs.extend(other.glyphs.into_iter().map(|run| Glyphs { at: shift(run.at), ..run }));
        self.rules
            .extend(other.rules.into_iter().map(|rule| rule.into_iter().map(shift).collect()));
    }

    fn with_scripts(mut self, below: Self, above: Self, size: f64) -> Self {
        let slant = if self.glyphs.last().is_some_and(|run| run.italic) { 0.07 } else { 0.02 };
        let raise = (0.42 * size).max(self.ascent - 0.4 * size).max(above.descent + 0.2 * size);
        let drop = if above.width > 0.0 { 0.36 } else { 0.18 } * size;
        let (x, has_below, has_above) = (self.width, below.width > 0.0, above.width > 0.0);
        if has_below {
            self.place(below, [x, drop]);
        }
        if has_above {
            self.place(above, [x + slant * size, -raise]);
        }
        self.width += 0.03 * size;
        self
    }

    fn fraction(top: Self, bottom: Self, size: f64) -> Self {
        let width = top.width.max(bottom.width) + 0.3 * size;
        let (bar, gap) = (-0.31 * size, 0.14 * size);
        let rules = vec![vec![[0.1 * size, bar], [width - 0.1 * size, bar]]];
        let mut fraction = Self { rules, width, ..Self::default() };
        let above = [(width - top.width) / 2.0, bar - gap - top.descent];
        let below = [(width - bottom.width) / 2.0, bar + gap + bottom.ascent];
        fraction.place(top, above);
        fraction.place(bottom, below);
        fraction
    }

    fn under_root(self, size: f64) -> Self {
        let (top, bottom) = (-self.ascent.max(0.6 * size) - 0.16 * size, self.descent);
        let width = self.width + 0.7 * size;
        let hook =
            [[0.05, 0.35], [0.16, 0.42], [0.32, 0.0]].map(|[x, y]| [x * size, bottom - y * size]);
        let rules = vec![[&hook[..], &[[0.55 * size, top], [width, top]]].concat()];
        let mut root = Self { rules, width: width + 0.1 * size, ascent: -top, ..Self::default() };
        root.place(self, [0.62 * size, 0.0]);
        root
    }
}
