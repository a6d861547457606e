//! The top of a table: which row names the columns, and what else stands above the data.

use super::header::{self, is_units};
use super::layout::Layout;
use super::pattern::Pattern;
use super::sheet::{Row, Sheet, excerpt};
use super::{Header, Options};
use crate::data::cell::Cell;
use crate::data::{Error, Result};
use crate::number::{counted, listed};

impl Layout {
    /// Takes the names from the first line, or from the one that the user gave.
    pub(super) fn take_header(
        &mut self,
        sheet: &Sheet,
        options: &Options,
        pattern: Option<&Pattern>,
    ) -> Result<()> {
        let first = sheet.rows(0..sheet.len()).next();
        let comment =
            sheet.comments.first().filter(|(line, _)| options.header == Header::Line(*line));
        if let Some((_, comment)) = comment {
            let width = first.map_or(0, |row| row.filled());
            self.names = header::in_comment(comment, sheet.separator, width).unwrap_or_default();
        } else if let Some(row) = first {
            self.body.start = 1;
            let fitted = pattern.and_then(|pattern| header::in_row(sheet, 0, 1, pattern));
            self.names = fitted.unwrap_or_else(|| header::names(row.cells()));
        }
        if let Some(pattern) = pattern
            && !self.body.is_empty()
            && is_units(sheet.row(self.body.start), pattern)
        {
            self.note_units(sheet, self.body.start);
            self.body.start += 1;
        }
        Ok(())
    }

    pub(super) fn find_header(&mut self, sheet: &Sheet, pattern: &Pattern) -> Result<()> {
        let mut start = pattern.first_data_row(sheet);
        self.note_numbers_above(sheet, pattern, start);
        // Rows that precede the data may pass for it: ",-,-" for units, or ",0,1" from pandas.
        if start + 1 < sheet.len()
            && ((start > 0 && is_units(sheet.row(start), pattern))
                || header::is_numbering(sheet.row(start)))
        {
            start += 1;
        } else if header::has_numbers_for_names(sheet, start, pattern) {
            self.note_numbers_as_names(sheet, start);
            start += 1;
        }
        self.body.start = start;
        let is_title = |row: Row| pattern.census(row).values > 0 && !row.adjoins(sheet.row(start));
        let names_in = |above: usize| {
            let index = start.checked_sub(above).filter(|&index| !is_title(sheet.row(index)))?;
            header::in_row(sheet, index, start, pattern)
        };
        let is_complete = |names: &Vec<String>| {
            pattern
                .numeric
                .iter()
                .zip(names)
                .skip(1)
                .all(|(numeric, name)| !numeric || !name.is_empty())
        };
        let upper = names_in(2)
            .filter(|names| is_complete(names) && pattern.census(sheet.row(start - 2)).values == 0);
        match (names_in(1), upper) {
            (_, Some(names)) if is_units(sheet.row(start - 1), pattern) => {
                self.names = names;
                self.note_units(sheet, start - 1);
            }
            (Some(_), Some(names)) if pattern.census(sheet.row(start - 1)).values > 0 => {
                (self.names, self.body.start) = (names, start - 1);
            }
            (Some(names), upper) => {
                self.names = names;
                self.note_rival(sheet, pattern, upper.is_some());
            }
            (None, _) => {
                self.names = header::in_comments(sheet, start, pattern).unwrap_or_default();
                self.check_untitled(sheet, pattern)?;
            }
        }
        Ok(())
    }

    /// Speaks up if the lines above the header may hold the true header, or data.
    fn note_rival(&mut self, sheet: &Sheet, pattern: &Pattern, has_rival: bool) {
        let header = sheet.row(self.body.start - 1);
        let Some(above) = sheet.rows(0..self.body.start - 1).next_back() else { return };
        let is_data = pattern.census(above).values > 0 && above.len() == header.len();
        if !above.is_labelled() && (is_data || has_rival && above.adjoins(header)) {
            self.notes.push(format!(
                "the names of the columns are taken from {}, and {} ({}) is left out; \
                 `header=` chooses another",
                sheet.place(header.line),
                sheet.place(above.line),
                above.excerpt()
            ));
        }
    }

    /// Rows of numbers alone, above the header, are most likely another table.
    fn note_numbers_above(&mut self, sheet: &Sheet, pattern: &Pattern, start: usize) {
        let is_numbers = |row: &Row| {
            let mut cells = row.cells().map(|cell| pattern.style.kind(cell));
            cells.clone().filter(|cell| cell.is_value()).count() > 1
                && cells.all(|cell| cell != Cell::Word)
        };
        let lines: Vec<usize> =
            sheet.rows(0..start).filter(is_numbers).map(|row| row.line).collect();
        if !lines.is_empty() {
            let lines = listed(&lines, sheet.line_noun());
            self.notes.push(format!(
                "numbers above the table are left out, on {lines}; `header=` and `rows=` pick \
                 another table"
            ));
        }
    }

    /// Checks that what stands over a table with no header is only a title.
    fn check_untitled(&mut self, sheet: &Sheet, pattern: &Pattern) -> Result<()> {
        let Some(title) = sheet.rows(0..self.body.start).next_back() else { return Ok(()) };
        let first = sheet.row(self.body.start);
        if !self.names.is_empty() || !title.adjoins(first) {
            return Ok(());
        }
        let has_decimal_comma = |row: Row| {
            !row.source().contains(['.', ' '])
                && matches!(pattern.style.kind(row.source()), Cell::Number(_))
        };
        if sheet.separator == Some(b',') && sheet.rows(self.body.clone()).all(has_decimal_comma) {
            return Err(Error::content(
                format!(
                    "{}: {} may be one number or two",
                    sheet.place(first.line),
                    excerpt(first.source())
                ),
                format!("for one, add `decimal=\",\"`; for two, add `skip={}`", title.line),
            ));
        }
        self.notes.push(format!(
            "{} ({}) is taken for a title, since it does not name {}",
            sheet.place(title.line),
            title.excerpt(),
            counted(first.len(), "column")
        ));
        Ok(())
    }

    /// Years are plainly names, but other numbers may be data with a word among them.
    fn note_numbers_as_names(&mut self, sheet: &Sheet, index: usize) {
        let row = sheet.row(index);
        if !header::ends_in_years(row) {
            self.notes.push(format!(
                "{} ({}) is taken for the names of the columns; if it is data, add `header=false`",
                sheet.place(row.line),
                row.excerpt()
            ));
        }
    }

    fn note_units(&mut self, sheet: &Sheet, index: usize) {
        let row = sheet.row(index);
        if !row.is_rule() {
            self.notes.push(format!(
                "{} ({}) is taken for units, not data",
                sheet.place(row.line),
                row.excerpt()
            ));
        }
    }
}
