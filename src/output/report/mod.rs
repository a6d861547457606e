//! Reports: results, tables, help pages and derivations, before they are rendered.
//!
//! Every string here is plain text, which renderers escape, except the `latex` of mathematics.

mod grid;
mod html;
mod latex;
mod markdown;
mod text;

pub use grid::Grid;
pub use html::mathml;

/// A short document.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The parts, from top to bottom.
    pub blocks: Vec<Block>,
}

/// One part of a [`Report`].
#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// The answer or title, set to stand out: "expected error 0.01 (root 0.1)".
    Headline(String),
    /// The title of a section.
    Heading(String),
    /// Prose, which may hold mathematics and code.
    Paragraph(Vec<Inline>),
    /// Mathematics on a line of its own.
    Equation(Math),
    /// Labelled lines: "nodes", "31 Gauss–Legendre on [-1, 1]".
    Facts(Vec<(String, String)>),
    /// A table or a matrix.
    Grid(Grid),
    /// Source code, or other text whose spacing matters.
    Code(String),
    /// A remark that qualifies the answer.
    Note(String),
}

/// A piece of a paragraph.
#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    /// Plain words.
    Text(String),
    /// Mathematics within the line.
    Math(Math),
    /// Source code within the line.
    Code(String),
}

/// Mathematics in two forms. User text never goes into `latex` unescaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Math {
    /// For a notebook or a document, without dollar signs.
    pub latex: String,
    /// For a terminal.
    pub plain: String,
}

impl Inline {
    /// The pieces of plain words in which pairs of `backticks` mark code.
    pub fn split(text: &str) -> Vec<Self> {
        if text.matches('`').count() % 2 == 1 {
            return vec![Self::Text(text.into())];
        }
        let piece = |(index, piece): (usize, &str)| match index % 2 {
            0 => Self::Text(piece.into()),
            _ => Self::Code(piece.into()),
        };
        text.split('`').enumerate().map(piece).collect()
    }
}

impl Math {
    /// Mathematics from its two forms.
    pub fn new(latex: impl Into<String>, plain: impl Into<String>) -> Self {
        Self { latex: latex.into(), plain: plain.into() }
    }

    /// Mathematics whose plain form is read from its LaTeX.
    pub fn from_latex(latex: &str) -> Self {
        Self::new(latex, super::figure::plain_formula(latex).unwrap_or_else(|| latex.into()))
    }
}

impl Report {
    /// A report that opens with this headline.
    pub fn new(headline: impl Into<String>) -> Self {
        Block::Headline(headline.into()).into()
    }

    /// Adds a block.
    pub fn with(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    /// Adds a labelled line, beside any that came just before.
    pub fn fact(mut self, label: impl Into<String>, value: impl Into<String>) -> Self {
        let fact = (label.into(), value.into());
        match self.blocks.last_mut() {
            Some(Block::Facts(facts)) => facts.push(fact),
            _ => self.blocks.push(Block::Facts(vec![fact])),
        }
        self
    }

    /// Adds a section title.
    pub fn heading(self, title: impl Into<String>) -> Self {
        self.with(Block::Heading(title.into()))
    }

    /// Adds a paragraph of plain words, in which `backticks` mark code.
    pub fn text(self, text: &str) -> Self {
        self.with(Block::Paragraph(Inline::split(text)))
    }

    /// Adds a remark.
    pub fn note(self, note: impl Into<String>) -> Self {
        self.with(Block::Note(note.into()))
    }
}

impl From<Block> for Report {
    fn from(block: Block) -> Self {
        Self { blocks: vec![block] }
    }
}
