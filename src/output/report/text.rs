//! Reports as text for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{Block, Grid, Inline, Report};
use crate::output::escape;

/// Prose is wrapped to this many columns.
const WIDTH: usize = 80;

/// ANSI select-graphic-rendition codes.
const BOLD: &str = "1";
const FAINT: &str = "2";
const CYAN: &str = "36";

impl Report {
    /// Plain text, without a final newline.
    pub fn to_text(&self) -> String {
        self.to_terminal(false)
    }

    /// Text for a terminal, with or without ANSI styles, and without a final newline.
    pub fn to_terminal(&self, colour: bool) -> String {
        let pen = Pen { colour };
        let mut lines = Vec::new();
        // What follows a headline hangs under it; a table on its own does not.
        let indent =
            if matches!(self.blocks.first(), Some(Block::Headline(_))) { "  " } else { "" };
        for (index, block) in self.blocks.iter().enumerate() {
            if index > 0 && stand_apart(&self.blocks[index - 1], block) {
                lines.push(String::new());
            }
            let is_title = matches!(block, Block::Headline(_) | Block::Heading(_));
            let indent = if is_title { "" } else { indent };
            let indented = |line: String| format!("{indent}{line}").trim_end().to_owned();
            lines.extend(pen.block(block).into_iter().map(indented));
        }
        lines.join("\n")
    }
}

/// Whether a blank line goes between two blocks.
fn stand_apart(above: &Block, below: &Block) -> bool {
    use Block::*;
    match (above, below) {
        (_, Headline(_) | Heading(_)) => true,
        (Headline(_) | Heading(_), _) => false,
        (Grid(_), Note(_)) => false,
        (Grid(_), _) | (_, Grid(_)) => true,
        (Paragraph(_) | Code(_) | Facts(_), Paragraph(_)) => true,
        (Paragraph(_) | Code(_), Facts(_)) => true,
        _ => false,
    }
}

struct Pen {
    colour: bool,
}

impl Pen {
    fn paint(&self, code: &str, text: &str) -> String {
        if self.colour && !text.is_empty() {
            return format!("\x1b[{code}m{text}\x1b[0m");
        }
        text.into()
    }

    fn lines(&self, code: &str, text: &str) -> Vec<String> {
        text.lines().map(|line| self.paint(code, &escape::line(line))).collect()
    }

    fn block(&self, block: &Block) -> Vec<String> {
        match block {
            Block::Headline(text) | Block::Heading(text) => self.lines(BOLD, text),
            Block::Paragraph(pieces) => self.paragraph(pieces),
            Block::Equation(math) => {
                math.plain.lines().map(|line| format!("  {}", escape::line(line))).collect()
            }
            Block::Facts(facts) => self.facts(facts),
            Block::Grid(grid) => self.grid(grid),
            Block::Code(code) => {
                self.lines(CYAN, code).iter().map(|line| format!("  {line}")).collect()
            }
            Block::Note(note) => hang(&self.paint(FAINT, "note: "), 6, note),
        }
    }

    fn paragraph(&self, pieces: &[Inline]) -> Vec<String> {
        let plain = |piece: &Inline| match piece {
            Inline::Text(text) => text.clone(),
            Inline::Math(math) => math.plain.clone(),
            Inline::Code(code) => format!("`{code}`"),
        };
        hang("", 0, &pieces.iter().map(plain).collect::<String>())
    }

    fn facts(&self, facts: &[(String, String)]) -> Vec<String> {
        let labels: Vec<_> = facts.iter().map(|(label, _)| escape::line(label)).collect();
        let width = labels.iter().map(|label| label.width()).max().unwrap_or(0) + 2;
        let lines = labels.iter().zip(facts).map(|(label, (_, value))| {
            hang(&(self.paint(FAINT, label) + &" ".repeat(width - label.width())), width, value)
        });
        lines.flatten().collect()
    }

    fn grid(&self, grid: &Grid) -> Vec<String> {
        let mut rows = grid.aligned(escape::line).into_iter();
        let mut lines = Vec::new();
        if !grid.header.is_empty() {
            let header = rows.next().unwrap_or_default();
            let rules: Vec<_> = header.iter().map(|cell| "─".repeat(cell.width())).collect();
            lines.push(self.paint(BOLD, header.join("  ").trim_end()));
            lines.push(self.paint(FAINT, &rules.join("  ")));
        }
        lines.extend(rows.map(|row| row.join("  ")));
        lines
    }
}

/// `text` wrapped beside a `lead` that is `width` columns wide. Code in backticks is not broken.
fn hang(lead: &str, width: usize, text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.split('\n') {
        let mut in_code = false;
        let paragraph = escape::line(paragraph);
        let words = paragraph.split_inclusive(|character| {
            in_code ^= character == '`';
            character == ' ' && !in_code
        });
        let (mut line, mut used) = (String::new(), width);
        for word in words {
            if !line.is_empty() && used + word.trim_end().width() > WIDTH {
                lines.push(std::mem::take(&mut line));
                used = width;
            }
            line += word;
            used += word.width();
        }
        lines.push(line);
    }
    let margin = " ".repeat(width);
    let leads = std::iter::once(lead).chain(std::iter::repeat(margin.as_str()));
    leads.zip(lines).map(|(lead, line)| format!("{lead}{line}")).collect()
}
