//! What the user may say about a file. Whatever is left unsaid is worked out from its contents.

use crate::data::cell::Style;
use crate::data::{DateOrder, DecimalMark};

/// How to read a file. The default works everything out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The ASCII character between cells. A space stands for any run of blanks.
    pub separator: Option<u8>,
    /// The decimal mark, which decides what `1,234` and `1.234` are.
    pub decimal: Option<DecimalMark>,
    /// What `01/02/2024` is.
    pub dates: Option<DateOrder>,
    /// Where the names of the columns are.
    pub header: Header,
    /// How many lines to pass over at the top.
    pub skip: usize,
    /// The most rows to read.
    pub rows: Option<usize>,
    /// Further marks for a missing value, such as `-999`.
    pub missing: Vec<String>,
    /// Columns to keep as words, by name or by index.
    pub text: Vec<String>,
    /// Whether lines that start with `#`, `%` or `//` are rows like any other.
    pub no_comments: bool,
    /// The sheet of a workbook, by name or by index.
    pub sheet: Option<String>,
    /// The encoding of a file that has no byte order mark, if it is not UTF-8.
    pub encoding: Option<String>,
}

/// Where the names of the columns are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// Above the data, if a row there looks like names.
    #[default]
    Detect,
    /// Nowhere: the first row is data.
    Absent,
    /// In the first row.
    First,
    /// On this line, counted from 1.
    Line(usize),
}

impl Options {
    pub(super) fn style(&self) -> Style<'_> {
        Style { decimal: self.decimal, dates: self.dates, missing: &self.missing }
    }

    /// The lines at the top that play no part.
    pub(super) fn lines_to_skip(&self) -> usize {
        match self.header {
            Header::Line(line) => line.saturating_sub(1),
            _ => self.skip,
        }
    }
}
