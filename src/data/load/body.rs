//! The body of a table: the longest run of rows with one count of cells.
//!
//! A run goes on over blank lines, messages and odd rows. An end marker or a new heading ends it.

use std::cmp::Reverse;
use std::ops::Range;

use super::SAMPLE_CELLS;
use super::pattern::{Census, Pattern};
use super::sheet::Sheet;
use crate::data::Result;
use crate::data::cell::{Cell, Style};
use crate::numerics::monitor::Monitor;

/// The most lines that the names, units and remarks of one header are taken to fill.
pub const HEADER_LINES: usize = 8;

/// Rows that belong together.
pub struct Run {
    pub rows: Range<usize>,
    /// Those among them that are left out.
    pub messages: Vec<usize>,
}

/// The pattern of a sheet and its longest run, or the first run under a header that is `given` to
/// end before that row.
pub fn find<'a>(
    sheet: &'a Sheet,
    given: Option<usize>,
    style: Style<'a>,
) -> Result<Option<(Pattern<'a>, Run)>> {
    let has_values = |&index: &usize| sheet.row(index).cells().any(|c| style.kind(c).is_value());
    let first_block = |first| {
        let block =
            (first..sheet.len()).skip_while(|index| !has_values(index)).take_while(has_values);
        first..block.take(SAMPLE_CELLS).last().map_or(first, |last| last + 1)
    };
    let sample = given.map_or(0..sheet.len(), first_block);
    let Some(pattern) = Pattern::of(sheet, sample, style) else { return Ok(None) };
    let runs = pattern.runs(given.unwrap_or(0))?.into_iter();
    let run = runs.take(given.map_or(usize::MAX, |_| 1)).min_by_key(|run| {
        // Rows of labels with no heading are settings, if another run has one.
        let is_headed = run.rows.start > 0 && pattern.is_heading(run.rows.start - 1, 2);
        Reverse((pattern.numeric[0] || is_headed, run.rows.len() - run.messages.len()))
    });
    Ok(run.map(|run| (pattern, run)))
}

impl Pattern<'_> {
    /// Every run from row `first` on, each from its first row of plain data to its last.
    fn runs(&self, first: usize) -> Result<Vec<Run>> {
        let column = self.numeric.iter().position(|&numeric| numeric).unwrap_or(0);
        let (mut runs, monitor) = (Vec::<Run>::new(), Monitor::current());
        let (mut line, mut step) = (0, 1);
        for (index, row) in (first..).zip(self.sheet.rows(first..self.sheet.len())) {
            monitor.check()?;
            let is_even =
                row.line - line == step && runs.last().is_some_and(|run| run.rows.len() > 1);
            (line, step) = (row.line, row.line - line);
            // Most rows just follow another, and must not cost the reading of their cells.
            if let Some(run) = runs.last_mut()
                && (run.rows.end, row.len(), is_even) == (index, self.width(), true)
                && let cell = row.cell(column)
                && (matches!(cell.as_bytes(), [b'0'..=b'9', ..] | [b'-' | b'"', b'0'..=b'9', ..])
                    || self.style.kind(cell) != Cell::Word)
            {
                run.rows.end += 1;
                continue;
            } else if !self.is_data(index) {
                continue;
            }
            match runs.last_mut() {
                Some(run) if !(run.rows.end..index).any(|gap| self.ends(run, gap, index)) => {
                    let is_left_out = |&gap: &usize| {
                        self.is_message(self.sheet.row(gap)) || self.repeats_header(run, gap)
                    };
                    let messages: Vec<usize> = (run.rows.end..index).filter(is_left_out).collect();
                    run.messages.extend(messages);
                    run.rows.end = index + 1;
                }
                _ => runs.push(Run { rows: index..index + 1, messages: vec![] }),
            }
        }
        Ok(runs)
    }

    /// Whether row `gap`, which lies between a run and the `next` row of data, parts them.
    fn ends(&self, run: &Run, gap: usize, next: usize) -> bool {
        let (sheet, row) = (self.sheet, self.sheet.row(gap));
        let count = sheet.row(next).filled().min(sheet.row(gap + 1).filled().max(2));
        let stands_out =
            gap > run.rows.end || sheet.is_apart(gap) || count > sheet.row(gap - 1).filled();
        let is_full = count > 1 && row.filled() <= sheet.row(gap + 1).len();
        let is_new = stands_out && is_full && self.is_heading(gap, count);
        (is_new && !self.repeats_header(run, gap)) || (row.is_end() && self.is_message(row))
    }

    fn repeats_header(&self, run: &Run, index: usize) -> bool {
        let mut above = self.sheet.rows(0..run.rows.start).rev().take(HEADER_LINES);
        self.census(self.sheet.row(index)).words > 0
            && above.any(|row| row.source() == self.sheet.row(index).source())
    }

    /// The top of the body whose plain data starts in row `start`. Odd rows belong to it if they
    /// stand right under a heading, or have its count of cells and open as its rows do.
    pub fn top(&self, start: usize) -> usize {
        let sheet = self.sheet;
        let may_be_data = |&index: &usize| {
            let row = sheet.row(index);
            let Census { values, near_numbers, words, opens_with_word } = self.census(row);
            let is_drawn = row.filled() > 0
                && row.cells().all(|cell| cell.chars().all(|c| "-=:\"".contains(c)));
            match values {
                0 if index == 0 && self.is_heading(0, 1) => false,
                0 => words == 0 && near_numbers < 2 && self.fits(row) && !is_drawn,
                _ if sheet.is_apart(index) && self.has_values_for_names(index) => false,
                _ if opens_with_word => values >= words && !self.is_message(row),
                _ => values >= words || self.style.kind(row.label().1).is_value(),
            }
        };
        let top = (0..start).rev().take_while(may_be_data).last().unwrap_or(start);
        // In a block of settings, any line of words would pass for a heading.
        let is_setting = self.width() == 2 && top > 1 && sheet.row(top - 2).filled() == 2;
        // With commas, R leaves an empty cell for the name of its labels.
        let is_close = top > 0 && !sheet.is_apart(top) && sheet.separator != Some(b',');
        let lacks_one = is_close && self.lacks_label_name(top - 1, top);
        let count = sheet.row(start).filled() - usize::from(lacks_one);
        let is_headed = top > 0 && self.is_heading(top - 1, count);
        if is_headed && !(is_setting && self.census(sheet.row(top)).opens_with_word) {
            return top;
        }
        let is_like = |&index: &usize| {
            let row = sheet.row(index);
            let is_title = self.census(row).opens_with_word || sheet.is_apart(index + 1);
            self.fits(row) && !is_title && !self.has_values_for_names(index)
        };
        (top..start).rev().take_while(is_like).last().unwrap_or(start)
    }

    /// The end of the body of a run: odd rows that follow closely belong to it, and totals do not.
    pub fn bottom(&self, run: &Run) -> usize {
        let is_footer = |&index: &usize| {
            let row = self.sheet.row(index);
            let is_odd = self.census(row).words > 0 || !self.fits(row) || row.filled() == 1;
            let is_remark = self.is_message(row) || self.repeats_header(run, index);
            is_remark || (is_odd && self.width() > 1 && self.sheet.is_apart(index))
        };
        let end = (run.rows.end..self.sheet.len()).find(is_footer).unwrap_or(self.sheet.len());
        let totals = (run.rows.start + 1..end).rev().take_while(|&index| self.is_summary(index));
        totals.last().unwrap_or(end)
    }
}
