//! Reports as Markdown, with pipe tables and `$…$` mathematics.

use unicode_width::UnicodeWidthStr;

use super::{Block, Grid, Inline, Report};
use crate::output::escape::{self, markdown as escape};

impl Report {
    /// Markdown, ending in a newline.
    pub fn to_markdown(&self) -> String {
        self.blocks.iter().map(block).collect::<Vec<_>>().join("\n")
    }
}

impl Grid {
    /// A Markdown table, ending in a newline. A matrix gets an empty header, since one is required.
    pub fn to_markdown(&self) -> String {
        // The rule under the header needs room for a colon and a dash.
        let mut rows = self.aligned(|cell| format!(" {} ", escape(cell)));
        let widths: Vec<_> = rows.first().into_iter().flatten().map(|cell| cell.width()).collect();
        if self.header.is_empty() {
            rows.insert(0, widths.iter().map(|&width| " ".repeat(width)).collect());
        }
        let rule = |(column, width): (usize, &usize)| match "-".repeat(width.max(&2) - 1) {
            dashes if self.is_text(column) => format!(":{dashes}"),
            dashes => format!("{dashes}:"),
        };
        rows.insert(1, widths.iter().enumerate().map(rule).collect());
        rows.iter().map(|row| format!("|{}|\n", row.join("|"))).collect()
    }
}

fn block(block: &Block) -> String {
    let fact = |(label, value): &(String, String)| {
        format!("- *{}*: {}\n", escape(label), paragraph(&Inline::split(value)))
    };
    match block {
        Block::Headline(text) => format!("**{}**\n", escape(text.trim())),
        Block::Heading(text) => format!("### {}\n", escape(text)),
        Block::Paragraph(pieces) => paragraph(pieces) + "\n",
        Block::Equation(math) => format!("$$\n{}\n$$\n", math.latex),
        Block::Facts(facts) => facts.iter().map(fact).collect(),
        Block::Grid(grid) => grid.to_markdown(),
        Block::Code(code) => format!("{0}\n{1}\n{0}\n", fence(code, 3), code.trim_end()),
        Block::Note(note) => format!("> {}\n", paragraph(&Inline::split(note))),
    }
}

fn paragraph(pieces: &[Inline]) -> String {
    let inline = |piece: &Inline| match piece {
        Inline::Text(text) => escape(text),
        Inline::Math(math) => format!("${}$", math.latex),
        Inline::Code(code) if code.contains('`') => {
            format!("{0} {1} {0}", fence(code, 1), escape::line(code))
        }
        Inline::Code(code) => format!("`{}`", escape::line(code)),
    };
    pieces.iter().map(inline).collect()
}

/// At least `least` backticks, and more than any run of them in `code`.
fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
