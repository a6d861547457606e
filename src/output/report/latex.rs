//! Tables as LaTeX.

use super::Grid;
use crate::number;
use crate::output::escape;

impl Grid {
    /// A `tabular` environment that needs no package, ending in a newline.
    pub fn to_latex(&self) -> String {
        let side = |column| if self.is_text(column) { 'l' } else { 'r' };
        let sides: String = (0..self.columns()).map(side).collect();
        let row = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
        let mut latex = format!("\\begin{{tabular}}{{{sides}}}\n\\hline\n");
        if !self.header.is_empty() {
            latex += &row(self.header.iter().map(|name| escape::latex(name)).collect());
            latex += "\\hline\n";
        }
        for cells in &self.rows {
            latex += &row(cells.iter().enumerate().map(|(j, text)| self.cell(j, text)).collect());
        }
        latex + "\\hline\n\\end{tabular}\n"
    }

    fn cell(&self, column: usize, text: &str) -> String {
        match text.parse() {
            Ok(value) if !self.is_text(column) => format!("${}$", number::latex(value, 17)),
            _ => escape::latex(text),
        }
    }
}
