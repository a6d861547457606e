//! Where the table is among titles, prose, units and footers.

use std::ops::Range;

use super::pattern::Pattern;
use super::sheet::{Row, Sheet, excerpt};
use super::split::BLANKS;
use super::{Header, Options};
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
