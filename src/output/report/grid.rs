//! Tables of formatted cells.

use unicode_width::UnicodeWidthStr;

/// Rows of formatted cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    /// The column names; empty for a matrix.
    pub header: Vec<String>,
    /// The cells, row by row.
    pub rows: Vec<Vec<String>>,
    /// The columns that hold words, and are set flush left. Numbers are set flush right.
    pub text_columns: Vec<usize>,
}

impl Grid {
    pub(super) fn is_text(&self, column: usize) -> bool {
        self.text_columns.contains(&column)
    }

    pub(super) fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).fold(self.header.len(), usize::max)
    }

    /// The header, if there is one, and the rows, escaped and padded so that columns line up.
    pub(super) fn aligned(&self, escape: impl Fn(&str) -> String) -> Vec<Vec<String>> {
        let header = Some(&self.header).filter(|header| !header.is_empty());
        let columns = self.columns();
        let cells = |row: &Vec<String>| {
            (0..columns).map(|column| escape(row.get(column).map_or("", String::as_str))).collect()
        };
        let mut rows: Vec<Vec<String>> = header.into_iter().chain(&self.rows).map(cells).collect();
        for column in 0..columns {
            let width = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
            for cell in rows.iter_mut().map(|row| &mut row[column]) {
                let at = if self.is_text(column) { cell.len() } else { 0 };
                cell.insert_str(at, &" ".repeat(width - cell.width()));
            }
        }
        rows
    }
}
