//! A derivation as it is written: numbered steps of prose, formulas and short tables.

use crate::number;
use crate::output::{Block, Grid, Inline, Math, Report};

/// The most rows or columns of a table that are shown in full.
const MOST: usize = 7;

pub struct Page {
    pub report: Report,
    digits: usize,
    steps: usize,
}

impl Page {
    pub fn new(report: Report, digits: usize) -> Self {
        Self { report, digits, steps: 0 }
    }

    pub fn step(&mut self, title: &str) {
        self.steps += 1;
        self.report.blocks.push(Block::Heading(format!("{}. {title}", self.steps)));
    }

    /// A paragraph with `$LaTeX$` and `` `code` ``. No text of the user's may be in it.
    pub fn prose(&mut self, text: &str) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let pieces = text.split('$').enumerate().flat_map(|(index, piece)| match index % 2 {
            0 => Inline::split(piece),
            _ => vec![Inline::Math(Math::from_latex(piece))],
        });
        self.report.blocks.push(Block::Paragraph(pieces.collect()));
    }

    pub fn formula(&mut self, latex: &str) {
        self.report.blocks.push(Block::Equation(Math::from_latex(latex)));
    }

    /// A table of `count` numbered rows, of which only the first few and the last may be shown.
    pub fn table(&mut self, header: Vec<String>, count: usize, row: impl Fn(usize) -> Vec<String>) {
        let gap = || vec!["⋮".to_string(); header.len()];
        let numbered = |index: usize| [vec![index.to_string()], row(index)].concat();
        let rows =
            abridged(count).into_iter().map(|index| index.map_or_else(gap, numbered)).collect();
        self.report.blocks.push(Block::Grid(Grid { header, rows, text_columns: Vec::new() }));
    }

    pub fn number(&self, value: f64) -> String {
        number::rounded(value, self.digits)
    }

    pub fn latex(&self, value: f64) -> String {
        number::latex(value, self.digits)
    }

    pub fn digits(&self) -> usize {
        self.digits
    }
}

/// The indices to show of `count`, with `None` where some are left out.
pub fn abridged(count: usize) -> Vec<Option<usize>> {
    match count <= MOST {
        true => (0..count).map(Some).collect(),
        false => vec![Some(0), Some(1), Some(2), None, Some(count - 2), Some(count - 1)],
    }
}

pub fn header<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(Into::into).into()
}
