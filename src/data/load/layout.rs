//! Finding the table among titles, prose, units and footers.
//!
//! The most telling pattern of values and words shows which columns hold values. The data is the
//! run of rows around that pattern. A row that might be mistyped data counts as data, so that it
//! leads to an error, and is never passed over.

use std::collections::BTreeMap;
use std::ops::Range;

use super::header::{self, is_units};
use super::sheet::{Row, Sheet, excerpt, is_empty};
use super::split::BLANKS;
use super::{Header, Options, SAMPLE_CELLS};
use crate::data::cell::{self, Cell, Style};
use crate::data::{Error, Result};
use crate::number::{counted, listed};

/// Where the table is in its sheet.
pub struct Layout {
    /// One name for each column, or none at all.
    pub names: Vec<String>,
    pub width: usize,
    pub body: Range<usize>,
    /// What the user should know of rows that were left out or filled in.
    pub notes: Vec<String>,
}

/// The typical row of data.
pub struct Pattern<'a> {
    /// For each column, whether it holds values.
    pub numeric: Vec<bool>,
    /// The first row that is typical.
    first: usize,
    /// How many rows of the sample are typical.
    pub rows: usize,
    pub style: Style<'a>,
}

/// What a row has in the columns that hold values.
#[derive(Default)]
pub struct Census {
    pub values: usize,
    near_numbers: usize,
    pub words: usize,
}

impl<'a> Pattern<'a> {
    /// The pattern of a sheet, unless it holds no value at all.
    pub fn of(sheet: &Sheet, style: Style<'a>) -> Option<Self> {
        let mut groups: BTreeMap<Vec<bool>, (f64, Self)> = BTreeMap::new();
        let mut budget = SAMPLE_CELLS;
        for (index, row) in sheet.rows(0..sheet.len()).enumerate() {
            let cells: Vec<Cell> = row.cells().map(|cell| style.kind(cell)).collect();
            let words: Vec<bool> = cells.iter().map(|&cell| cell == Cell::Word).collect();
            let values = cells.iter().filter(|cell| cell.is_value()).count() as f64;
            if values > 0.0 {
                let share = values / (values + words.iter().filter(|&&word| word).count() as f64);
                let new = || {
                    (0.0, Self { numeric: vec![false; row.len()], first: index, rows: 0, style })
                };
                let (score, pattern) = groups.entry(words).or_insert_with(new);
                *score += values * share;
                pattern.rows += 1;
                pattern
                    .numeric
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(any, cell)| *any |= cell.is_value());
                budget = budget.saturating_sub(row.len());
            }
            if budget == 0 {
                break;
            }
        }
        groups.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pattern)| pattern)
    }

    pub fn census(&self, row: Row) -> Census {
        let mut census = Census::default();
        for (text, _) in row.cells().zip(&self.numeric).filter(|(_, numeric)| **numeric) {
            match self.style.kind(text) {
                Cell::Missing => {}
                Cell::Word
                    if cell::is_near_number(&cell::words(text))
                        && !text.starts_with("'")
                        && !text.starts_with("\"'") =>
                {
                    census.near_numbers += 1;
                }
                Cell::Word => census.words += 1,
                _ => census.values += 1,
            }
        }
        census
    }

    /// Whether a row above the typical ones may be data, if mistyped.
    fn may_be_data(&self, row: Row) -> bool {
        let Census { values, near_numbers, words } = self.census(row);
        match values + near_numbers {
            0 => words == 0 && row.len() >= self.numeric.len(),
            _ => values >= words,
        }
    }

    /// Whether a last row is a remark or a total, and not mistyped data.
    fn is_footer(&self, row: Row, above: Row) -> bool {
        let Census { values, near_numbers, words } = self.census(row);
        let Some(column) = row.cells().position(|cell| !is_empty(cell)) else { return true };
        let label = row.cell(column).trim_matches('"');
        let is_rule = label.len() >= 3 && label.chars().all(|c| "-=_*".contains(c));
        let is_short = row.len() != self.numeric.len()
            || (row.filled() == column + 1
                && self.numeric.get(column) == Some(&true)
                && self.numeric.len() > 1);
        let is_apart = row.line > above.line + 1 + count_quoted_lines(above);
        let is_phrase = label.contains([' ', ':']) && self.numeric.get(column) == Some(&true);
        cell::is_summary(label)
            || (is_rule && row.len() < self.numeric.len())
            || (self.style.kind(label) == Cell::Word
                && !cell::is_near_number(label)
                && near_numbers == 0
                && match values {
                    0 => is_short || is_phrase || (is_apart && row.filled() == column + 1),
                    _ => {
                        label.contains(':') && is_phrase
                            || (words > 0 && row.len() != self.numeric.len() && is_apart)
                    }
                })
    }
}

fn count_quoted_lines(row: Row) -> usize {
    super::split::count_line_ends(row.source().as_bytes())
}

impl Layout {
    pub fn of(sheet: &Sheet, options: &Options) -> Result<Self> {
        let pattern = Pattern::of(sheet, options.style());
        let mut layout = Self { names: vec![], width: 0, body: 0..sheet.len(), notes: vec![] };
        match (options.header, &pattern) {
            (Header::Absent, _) => {}
            (Header::Detect, Some(pattern)) => layout.find_header(sheet, pattern)?,
            _ => layout.take_header(sheet, options, pattern.as_ref())?,
        }
        match (options.rows, &pattern) {
            (Some(rows), _) => layout.body.end = layout.body.start + rows.min(layout.body.len()),
            (None, Some(pattern)) => layout.drop_footer(sheet, pattern),
            (None, None) => {}
        }
        layout.note_comments(sheet);
        layout.check_lengths(sheet)?;
        Ok(layout)
    }

    /// Takes the names from the first line, or from the one that the user gave.
    fn take_header(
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

    fn find_header(&mut self, sheet: &Sheet, pattern: &Pattern) -> Result<()> {
        let mut start = first_data_row(sheet, pattern);
        // Rows that precede the data may pass for it: ",-,-" for units, or ",0,1" from pandas.
        if start + 1 < sheet.len()
            && ((start > 0 && is_units(sheet.row(start), pattern))
                || header::is_numbering(sheet.row(start)))
        {
            start += 1;
        }
        self.body.start = start;
        let names_in =
            |above: usize| header::in_row(sheet, start.checked_sub(above)?, start, pattern);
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
                self.check_preamble(sheet, pattern, upper.is_some())?;
            }
            (None, _) => {
                self.names = header::in_comments(sheet, start, pattern).unwrap_or_default();
                self.check_untitled(sheet, pattern)?;
            }
        }
        Ok(())
    }

    /// Speaks up if the lines above the header may hold the true header, or data.
    fn check_preamble(&mut self, sheet: &Sheet, pattern: &Pattern, has_rival: bool) -> Result<()> {
        let header = sheet.row(self.body.start - 1);
        let Some(above) = sheet.rows(0..self.body.start - 1).next_back() else { return Ok(()) };
        let is_data = pattern.census(above).values > 0 && above.len() == header.len();
        if is_data || (has_rival && above.line + 1 == header.line) {
            self.notes.push(format!(
                "the names of the columns are taken from {}, and {} ({}) is left out; `header=` chooses another",
                sheet.place(header.line),
                sheet.place(above.line),
                above.excerpt()
            ));
        }
        Ok(())
    }

    /// Checks that what stands over a table with no header is only a title.
    fn check_untitled(&mut self, sheet: &Sheet, pattern: &Pattern) -> Result<()> {
        let Some(title) = sheet.rows(0..self.body.start).next_back() else { return Ok(()) };
        let first = sheet.row(self.body.start);
        if !self.names.is_empty() || title.line + 1 < first.line {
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

    fn note_units(&mut self, sheet: &Sheet, index: usize) {
        let row = sheet.row(index);
        if !row.source().contains("---") {
            self.notes.push(format!(
                "{} ({}) is taken for units, not data",
                sheet.place(row.line),
                row.excerpt()
            ));
        }
    }

    fn drop_footer(&mut self, sheet: &Sheet, pattern: &Pattern) {
        let is_footer = |&index: &usize| pattern.is_footer(sheet.row(index), sheet.row(index - 1));
        let candidates = self.body.start.max(pattern.first) + 1..self.body.end;
        let Some(first) = candidates.rev().take_while(is_footer).last() else { return };
        let more = match self.body.end - first - 1 {
            0 => String::new(),
            count => format!(" with {} below it", counted(count, sheet.line_noun())),
        };
        let row = sheet.row(first);
        self.notes.push(format!(
            "{} ({}) is taken for a footer, and left out{more}; `rows=` says how many rows to read",
            sheet.place(row.line),
            row.excerpt()
        ));
        self.body.end = first;
    }

    /// A comment among the data may be a row that someone has switched off.
    fn note_comments(&mut self, sheet: &Sheet) {
        let Some(first) = sheet.rows(self.body.clone()).next() else { return };
        let top =
            if self.body.start > 0 { sheet.row(self.body.start - 1).line } else { first.line };
        let is_row = |(line, text): &&(usize, &str)| *line > top && text.contains(char::is_numeric);
        let lines: Vec<usize> =
            sheet.comments.iter().filter(is_row).map(|comment| comment.0).collect();
        if !lines.is_empty() {
            let lines = listed(&lines, "line");
            self.notes.push(format!(
                "left out as comments: {lines}; `comments=false` reads them as rows"
            ));
        }
    }

    /// Settles the width. A long row is an error, and so is a short one if its gap could be anywhere.
    fn check_lengths(&mut self, sheet: &Sheet) -> Result<()> {
        let rows = sheet.rows(self.body.clone());
        let Some(first) = rows.clone().next() else {
            self.width = self.names.len();
            return Ok(());
        };
        self.width = match (self.names.len(), sheet.separator) {
            (_, None) => rows.clone().map(|row| row.len()).fold(self.names.len(), usize::max),
            (0, _) => first.len(),
            (named, _) => named,
        };
        let needed = self
            .names
            .iter()
            .rposition(|name| !name.is_empty())
            .map_or(first.filled(), |last| last + 1);
        // Past the last name, a cell is at home only if rows of that length are the rule.
        let allowed = if first.len() >= self.width { self.width } else { needed.max(first.len()) };
        let mut short = Vec::new();
        for row in rows
            .filter(|row| sheet.separator.is_some() && (row.len() < needed || row.len() > allowed))
        {
            if row.filled() > allowed || sheet.separator == Some(BLANKS) {
                return Err(wrong_length(sheet, row, allowed));
            } else if row.len() < needed {
                short.push(row.line);
            }
        }
        if !short.is_empty() {
            let lines = listed(&short, "line");
            self.notes.push(format!(
                "too few cells on {lines}: those at the end are taken to be missing"
            ));
        }
        Ok(())
    }
}

/// The top of the data. A row of words does not end it if rows of data stand above that too.
fn first_data_row(sheet: &Sheet, pattern: &Pattern) -> usize {
    let mut start = after_settings(sheet, pattern);
    let is_sound = |row: Row| {
        let census = pattern.census(row);
        row.len() == pattern.numeric.len() && census.values > 0 && census.words == 0
    };
    while let Some(above) = sheet.rows(0..start).next_back() {
        let is_setting = above.cell(0).trim_matches('"').ends_with([':', '='])
            && (pattern.numeric[0] || above.len() != pattern.numeric.len());
        let is_alike =
            above.len() == pattern.numeric.len() || above.line + 1 == sheet.row(start).line;
        let is_interruption = start == pattern.first
            && start >= 2
            && is_sound(sheet.row(start - 2))
            && sheet.row(start - 2).line + 1 == above.line;
        if is_setting || !is_alike || !(pattern.may_be_data(above) || is_interruption) {
            break;
        }
        start -= 1;
    }
    start
}

/// The first typical row, not counting settings such as "gain,10" in a block above the header.
fn after_settings(sheet: &Sheet, pattern: &Pattern) -> usize {
    let is_setting = |row: Row| {
        let has_name = pattern.style.kind(row.cell(0)) == Cell::Word;
        has_name && !pattern.numeric[0] && row.filled() == 2 && pattern.census(row).values == 1
    };
    let count = sheet.rows(pattern.first..sheet.len()).take_while(|&row| is_setting(row)).count();
    let (header, below) = (pattern.first + count, pattern.first + count + 1);
    let has_header = pattern.first > 0 && pattern.census(sheet.row(pattern.first - 1)).words > 0;
    let is_block = count > 0
        && !has_header
        && below < sheet.len()
        && sheet.row(header).line > sheet.row(header - 1).line + 1
        && !pattern.may_be_data(sheet.row(header));
    if is_block { below } else { pattern.first }
}

fn wrong_length(sheet: &Sheet, row: Row, width: usize) -> Error {
    let message = format!(
        "{} has {}, but the table has {}: {}",
        sheet.place(row.line),
        counted(row.filled(), "cell"),
        counted(width, "column"),
        excerpt(row.source())
    );
    let help = match sheet.separator {
        _ if row.filled() < width => "between blanks, a missing cell needs a mark such as NA",
        Some(b',') => "a cell that holds a comma, as `1,5` does, needs quotes",
        _ => "a cell that holds the separator needs quotes",
    };
    Error::content(
        message,
        format!("{help}; `separator=`, `header=` and `rows=` say where the table is"),
    )
}
