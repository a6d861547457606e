//! Where the table is among titles, prose, units and footers, and what is said of the rest.

use std::ops::Range;

use super::body::{self, Run};
use super::columns::value_in;
use super::pattern::{Census, Pattern, year};
use super::sheet::{Row, Sheet, excerpt};
use super::split::BLANKS;
use super::{Header, Options, header};
use crate::data::{Error, Result};
use crate::number::{counted, listed};

/// Where the table is in its sheet.
#[derive(Default)]
pub struct Layout {
    /// One name for each column, or none at all.
    pub names: Vec<String>,
    pub width: usize,
    /// The rows of data.
    pub body: Vec<usize>,
    /// What the user should know of rows that were left out or filled in.
    pub notes: Vec<String>,
}

impl Layout {
    pub fn of(sheet: &Sheet, options: &Options) -> Result<Self> {
        let mut layout = Self::default();
        let comment = sheet.comments.first().filter(|line| options.header == Header::Line(line.0));
        let is_named_by_row = options.header != Header::Absent && comment.is_none();
        if let Some((_, comment)) = comment {
            let width = sheet.row(0).filled();
            layout.names = header::in_comment(comment, sheet.separator, width).unwrap_or_default();
        } else if is_named_by_row {
            layout.names = header::names(sheet.row(0).cells());
        }
        let (mut rows, mut messages) = (usize::from(is_named_by_row)..sheet.len(), Vec::new());
        let given = (options.header != Header::Detect).then_some(rows.start);
        if let Some((pattern, run)) = body::find(sheet, given, options.style())? {
            if is_named_by_row {
                rows.start = layout.find_names(&pattern, &run, given.is_some())?;
            }
            rows.end = options.rows.map_or_else(|| pattern.bottom(&run), |_| sheet.len());
            messages = run.messages;
        }
        layout.body = rows.clone().collect();
        if !messages.is_empty() {
            layout.body.retain(|index| messages.binary_search(index).is_err());
        }
        layout.body.truncate(options.rows.unwrap_or(usize::MAX));
        messages.retain(|index| Some(index) < layout.body.last());
        layout.note(sheet, messages, "left out, as a message among the rows");
        let footer = "left out, as a footer; `rows=` says how many rows to read";
        layout.note(sheet, rows.end..sheet.len(), footer);
        layout.note_comments(sheet, sheet.row(rows.start.saturating_sub(1)).line);
        layout.check_lengths(sheet)?;
        Ok(layout)
    }

    /// Takes the names, says what else stands above the body, and gives the body's first row.
    fn find_names(&mut self, pattern: &Pattern, run: &Run, is_given: bool) -> Result<usize> {
        let (sheet, top) = (pattern.sheet, pattern.top(run.rows.start));
        let given = || (0, pattern.names_in(0, top).unwrap_or_else(|| self.names.clone()));
        let found = is_given.then(given).or_else(|| pattern.header(top));
        let index = found.as_ref().map_or(top, |found| found.0);
        let above = (0..index).filter(|&above| pattern.is_rival(above, index));
        self.note(sheet, above, "left out, above the table; `header=` picks other names");
        let Some((_, names)) = found else {
            self.names = pattern.header_in_comments(top).unwrap_or_default();
            return self.check_untitled(pattern, top..run.rows.end).map(|()| top);
        };
        self.names = names;
        let between = (index + 1..top).filter(|&index| !sheet.row(index).is_rule());
        self.note(sheet, between, "left out, as units or remarks; `header=` picks other names");
        let Census { values, words, .. } = pattern.census(sheet.row(index));
        if !is_given && values >= words.max(1) && !pattern.has_values_for_names(index) {
            self.note(sheet, [index], "taken for the names; if it is data, add `header=false`");
        }
        Ok(top.max(1))
    }

    /// Checks that a body with no names has none, and that what stands over it is only a title.
    fn check_untitled(&mut self, pattern: &Pattern, body: Range<usize>) -> Result<()> {
        let (sheet, first) = (pattern.sheet, pattern.sheet.row(body.start));
        // Over labelled rows, numbers in order may be wavelengths or doses. Two are often so by chance.
        let is_scale = !pattern.numeric[0] && pattern.ordered(first, |c| value_in(c, None)) > 2;
        if self.names.is_empty() && (is_scale || pattern.ordered(first, year) > 1) {
            self.note(sheet, [body.start], "read as data; `header=` takes these numbers for names");
        }
        if !self.names.is_empty() || body.start == 0 || sheet.is_apart(body.start) {
            return Ok(());
        }
        let title = sheet.row(body.start - 1);
        self.note(sheet, [body.start - 1], "left out, as a title: it does not name each column");
        let may_be_cut = sheet.separator == Some(b',')
            && (title.len() + 1..=2 * title.len()).contains(&first.len())
            && sheet.rows(body).all(|row| !row.source().contains(['.', ' ']));
        let advice = "if its commas are decimal marks, add `decimal=\",\"` for one column, and \
            quote the numbers of several; if not, pass over the title with `skip=`";
        if may_be_cut { Err(wrong_length(sheet, first, title.len(), advice)) } else { Ok(()) }
    }

    /// Says what was done with some rows, if there are any, and quotes the first.
    fn note(&mut self, sheet: &Sheet, rows: impl IntoIterator<Item = usize>, done: &str) {
        let mut rows = rows.into_iter().map(|index| sheet.row(index)).peekable();
        let Some(first) = rows.peek().map(Row::excerpt) else { return };
        let lines = listed(&rows.map(|row| row.line).collect::<Vec<_>>(), sheet.line_noun());
        self.notes.push(format!("{lines} ({first}): {done}"));
    }

    /// A comment below line `top` may be a row that someone has switched off.
    fn note_comments(&mut self, sheet: &Sheet, top: usize) {
        let is_row = |(line, text): &&(usize, &str)| *line > top && text.contains(char::is_numeric);
        let lines: Vec<usize> = sheet.comments.iter().filter(is_row).map(|line| line.0).collect();
        if !lines.is_empty() {
            let done = "left out, as comments; `comments=false` reads them as rows";
            self.notes.push(format!("{}: {done}", listed(&lines, "line")));
        }
    }

    /// Settles the width. A long row is an error, and so is a short one if its gap could be anywhere.
    fn check_lengths(&mut self, sheet: &Sheet) -> Result<()> {
        self.width = self.names.len();
        let mut rows = self.body.iter().map(|&index| (index, sheet.row(index))).peekable();
        let Some(&(_, first)) = rows.peek() else { return Ok(()) };
        if sheet.separator.is_none() {
            self.width = rows.map(|(_, row)| row.len()).fold(self.width, usize::max);
            return Ok(());
        } else if self.width == 0 {
            self.width = first.len();
        }
        let last_name = self.names.iter().rposition(|name| !name.is_empty());
        let needed = last_name.map_or(first.filled(), |last| last + 1);
        // Past the last name, a cell is at home only if rows of that length are the rule.
        let allowed = if first.len() >= self.width { self.width } else { needed.max(first.len()) };
        let (mut short, mut long) = (Vec::new(), Vec::new());
        for (index, row) in rows.filter(|(_, row)| row.len() < needed || row.len() > allowed) {
            if !row.ends_by(allowed) || sheet.separator == Some(BLANKS) {
                let advice = match row.filled() < allowed {
                    true => "between blanks, a missing cell needs a mark such as NA",
                    false => "a cell that holds the separator, as `1,5` may, needs quotes",
                };
                return Err(wrong_length(sheet, row, allowed, advice));
            }
            short.extend((row.len() < needed).then_some(index));
            long.extend((row.filled() > allowed).then_some(index));
        }
        self.note(sheet, long, "the cells beside the table are left out");
        self.note(sheet, short, "too few cells, so those at the end are taken to be missing");
        Ok(())
    }
}

fn wrong_length(sheet: &Sheet, row: Row, width: usize, advice: &str) -> Error {
    let message = format!(
        "{} has {}, but the table has {}: {}",
        sheet.place(row.line),
        counted(row.filled(), "cell"),
        counted(width, "column"),
        excerpt(row.source())
    );
    let options = "`separator=`, `header=` and `rows=` say where the table is";
    Error::content(message, format!("{advice}; {options}"))
}
