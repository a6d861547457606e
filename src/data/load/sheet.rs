//! The cells of a file, as text, before any meaning is given to them.

use std::borrow::Cow;
use std::ops::Range;

use super::Options;
use super::split::{Cursor, count_line_ends};
use crate::data::{Result, cell};
use crate::numerics::limits::check_size;
use crate::numerics::monitor::checkpoint;

/// Rows of cells, without those that are blank. Comments are set aside.
#[derive(Default)]
pub struct Sheet<'a> {
    /// Shorter than 4 GiB, so that a place in it takes little memory.
    text: Cow<'a, str>,
    cells: Vec<Range<u32>>,
    rows: Vec<RowEnd>,
    /// Each comment, after the number of its line.
    pub comments: Vec<(usize, &'a str)>,
    /// What divided the cells, unless they come from a workbook.
    pub separator: Option<u8>,
}

#[derive(Clone, Copy)]
struct RowEnd {
    cell: u32,
    line: u32,
}

/// One row of a [`Sheet`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    text: &'a str,
    cells: &'a [Range<u32>],
    /// Where the row starts, counted from 1.
    pub line: usize,
}

impl<'a> Sheet<'a> {
    /// Splits `text`, until it ends or has given `most_cells`.
    pub fn split(
        text: &'a str,
        separator: u8,
        options: &Options,
        most_cells: usize,
    ) -> Result<Self> {
        let mut sheet = Self { text: text.into(), separator: Some(separator), ..Self::default() };
        let mut cursor = Cursor::new(text, separator);
        let mut line = 1;
        while !cursor.is_finished() && sheet.cells.len() < most_cells {
            cursor.skip_padding();
            let start = cursor.at;
            if line <= options.lines_to_skip() || (line == 1 && text.starts_with("sep=")) {
                cursor.rest_of_line();
            } else if !options.no_comments && cell::starts_comment(&text[start..]) {
                sheet.comments.push((line, cursor.rest_of_line()));
            } else {
                let mut quoted_lines = 0;
                cursor.row(|place| {
                    if text.as_bytes().get(place.start) == Some(&b'"') {
                        quoted_lines += count_line_ends(text[place.clone()].as_bytes());
                    }
                    sheet.cells.push(place.start as u32..place.end as u32);
                });
                sheet.end_row(line)?;
                line += quoted_lines;
            }
            cursor.line_end();
            line += 1;
        }
        Ok(sheet)
    }

    /// Adds a cell, spelt as in a CSV file, to the row that is being built.
    pub fn push(&mut self, cell: &str) -> Result<()> {
        let start = self.text.len();
        super::check_length((start + cell.len()) as u64)?;
        self.text.to_mut().push_str(cell);
        self.cells.push(start as u32..self.text.len() as u32);
        Ok(())
    }

    /// Ends the row that is being built, and forgets it if it is blank.
    pub fn end_row(&mut self, line: usize) -> Result<()> {
        let first = self.rows.last().map_or(0, |row| row.cell as usize);
        let row = Row { text: &self.text, cells: &self.cells[first..], line };
        // A lone column has no other way to write an empty cell.
        let is_gap =
            || row.source() == "\"\"" && self.len() > 0 && self.row(self.len() - 1).len() == 1;
        if row.filled() == 0 && !is_gap() {
            self.cells.truncate(first);
        } else {
            check_size(self.cells.len() as f64, "this table")?;
            self.rows.push(RowEnd { cell: self.cells.len() as u32, line: line as u32 });
        }
        if line.is_multiple_of(4096) {
            checkpoint()?;
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn row(&self, index: usize) -> Row<'_> {
        let first = index.checked_sub(1).map_or(0, |above| self.rows[above].cell as usize);
        let RowEnd { cell, line } = self.rows[index];
        Row { text: &self.text, cells: &self.cells[first..cell as usize], line: line as usize }
    }

    pub fn rows(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        range.map(|index| self.row(index))
    }

    /// Whether blank lines or comments set a row off from the one above, more than its neighbours.
    pub fn is_apart(&self, index: usize) -> bool {
        let gap = |index: usize| {
            let above = self.row(index.checked_sub(1).filter(|_| index < self.len())?);
            Some(
                self.row(index)
                    .line
                    .saturating_sub(above.line + count_line_ends(above.source().as_bytes())),
            )
        };
        let usual = [index.saturating_sub(1), index + 1].into_iter().filter_map(gap).min();
        gap(index) > usual.or(Some(1))
    }

    /// A place for a message: "line 7", or "row 7" in a workbook.
    pub fn place(&self, line: usize) -> String {
        format!("{} {line}", self.line_noun())
    }

    pub fn line_noun(&self) -> &'static str {
        if self.separator.is_some() { "line" } else { "row" }
    }
}

impl<'a> Row<'a> {
    /// A cell as it is written. Past the end of the row, it is empty.
    #[inline]
    pub fn cell(&self, column: usize) -> &'a str {
        self.cells
            .get(column)
            .map_or("", |place| &self.text[place.start as usize..place.end as usize])
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |column| self.cell(column))
    }

    /// How many cells are written, even if empty.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// How many cells there are up to the last that is not empty.
    pub fn filled(&self) -> usize {
        self.cells().rposition(|cell| !is_empty(cell)).map_or(0, |last| last + 1)
    }

    /// Whether the row has at most `width` cells, but for any that an empty one sets apart.
    pub fn ends_by(&self, width: usize) -> bool {
        is_empty(self.cell(width))
    }

    /// The column of the first cell that is not empty, and its text without quotes.
    pub fn label(&self) -> (usize, &'a str) {
        let column = self.cells().position(|cell| !is_empty(cell)).unwrap_or(0);
        (column, self.cell(column).trim_matches('"'))
    }

    /// Whether the row opens like a setting: "Gain:" or "gain =".
    pub fn is_labelled(&self) -> bool {
        self.label().1.ends_with([':', '='])
    }

    /// Whether the first word of the row says that something ends.
    pub fn is_end(&self) -> bool {
        let word = self.label().1.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
        word.is_some_and(|word| ["end", "eof"].contains(&&*word.to_lowercase()))
    }

    /// Whether the row is a line drawn with dashes or the like.
    pub fn is_rule(&self) -> bool {
        let is_drawn = |cell: &str| cell.chars().all(|c| "-=_*:+".contains(c));
        self.cells().all(is_drawn) && self.cells().any(|cell| cell.len() >= 3)
    }

    /// The row as it is written.
    pub fn source(&self) -> &'a str {
        let ends = self.cells.first().zip(self.cells.last());
        ends.map_or("", |(first, last)| &self.text[first.start as usize..last.end as usize])
    }

    /// The start of the row, for a message.
    pub fn excerpt(&self) -> String {
        let cells: Vec<_> =
            self.cells().filter(|cell| !is_empty(cell)).take(8).map(cell::words).collect();
        excerpt(&cells.join(" "))
    }
}

/// Whether a cell holds nothing, or only the padding of an old or fixed-width file.
pub fn is_empty(cell: &str) -> bool {
    cell.chars().all(|c| c.is_whitespace() || c == '\0' || c == '\u{1a}') || cell == "\"\""
}

/// Text from a file in quotes, made short and harmless for a message.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    let more = if start.len() < text.len() { "…" } else { "" };
    format!("\"{}{more}\"", crate::output::escape::line(&start))
}
