//! The typical row of a sheet, and what it says of the others.
//!
//! A row that might be mistyped data counts as data, so that it leads to an error.

use std::collections::BTreeMap;
use std::ops::Range;

use super::sheet::{Row, Sheet, is_empty};
use super::split::BLANKS;
use super::{SAMPLE_CELLS, SAMPLE_ROWS};
use crate::data::cell::{self, Cell, Style};

/// The commonest count of cells, and the columns in which such rows hold values.
pub struct Pattern<'a> {
    pub sheet: &'a Sheet<'a>,
    pub numeric: Vec<bool>,
    /// How many rows of the sample are typical.
    pub rows: usize,
    pub style: Style<'a>,
}

/// What a row has in the columns that hold values.
#[derive(Default)]
pub struct Census {
    pub values: usize,
    pub near_numbers: usize,
    pub words: usize,
    /// Whether one of the words opens the row.
    pub opens_with_word: bool,
}

impl<'a> Pattern<'a> {
    /// The pattern of some rows, unless they hold no value at all.
    pub fn of(sheet: &'a Sheet, rows: Range<usize>, style: Style<'a>) -> Option<Self> {
        let mut groups: BTreeMap<Vec<bool>, (f64, Self)> = BTreeMap::new();
        let mut budget = SAMPLE_CELLS;
        for row in sheet.rows(rows) {
            let cells: Vec<Cell> = row.cells().map(|cell| style.kind(cell)).collect();
            let words: Vec<bool> = cells.iter().map(|&cell| cell == Cell::Word).collect();
            let values = cells.iter().filter(|cell| cell.is_value()).count() as f64;
            if values == 0.0 {
                continue;
            }
            // Prose and settings have one value among words, and must not outvote a short table.
            let share = values / (values + words.iter().filter(|&&word| word).count() as f64);
            let new = || (0.0, Self { sheet, numeric: vec![false; row.len()], rows: 0, style });
            let (votes, pattern) = groups.entry(words).or_insert_with(new);
            *votes += values.min(2.0) * share;
            pattern.rows += 1;
            pattern.numeric.iter_mut().zip(cells).for_each(|(any, cell)| *any |= cell.is_value());
            budget = budget.saturating_sub(row.len());
            if budget == 0 {
                break;
            }
        }
        groups.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pattern)| pattern)
    }

    pub fn width(&self) -> usize {
        self.numeric.len()
    }

    /// Whether a row has the count of cells. A workbook keeps no count.
    pub fn fits(&self, row: Row) -> bool {
        self.sheet.separator.is_none() || (row.len() >= self.width() && row.ends_by(self.width()))
    }

    pub fn census(&self, row: Row) -> Census {
        let (mut census, first) = (Census::default(), row.label().0);
        for (column, text) in row.cells().enumerate().take(self.width()) {
            match self.style.kind(text) {
                kind if kind == Cell::Missing || !self.numeric[column] => {}
                Cell::Word if is_mistyped(text) => census.near_numbers += 1,
                Cell::Word => {
                    census.words += 1;
                    census.opens_with_word |= column == first;
                }
                _ => census.values += 1,
            }
        }
        census
    }

    /// Whether row `index` is data, whatever stands around it.
    pub fn is_data(&self, index: usize) -> bool {
        let row = self.sheet.row(index);
        let Census { values, words, opens_with_word, .. } = self.census(row);
        self.fits(row)
            && values >= words.max(1)
            && !opens_with_word
            && !self.has_values_for_names(index)
    }

    /// Whether the values of a row tell columns apart, unlike those below it: they are years in
    /// order, dates above numbers, or the ",0,1,2" of pandas.
    pub fn has_values_for_names(&self, index: usize) -> bool {
        if index + 1 >= self.sheet.len() {
            return false;
        }
        let (row, next) = (self.sheet.row(index), self.sheet.row(index + 1));
        let kinds = |row: Row<'a>| row.cells().map(|cell| self.style.kind(cell));
        // A setting such as "Points,2048" may stand over two columns of numbers.
        let least = if self.numeric[0] { 2 } else { 1 };
        let is_dated = |pair: &_| matches!(pair, (Cell::Time(..), Cell::Number(_)));
        let are_dates = || kinds(row).zip(kinds(next)).filter(is_dated).count() > 1;
        let are_years = || self.ordered(row, year) >= least.max(self.ordered(next, year) + 1);
        let counts = || row.cells().skip(1).zip(0..).all(|(cell, index)| cell == index.to_string());
        match row.cell(0) {
            "" if row.len() > 1 && !next.cell(0).is_empty() && counts() => true,
            corner => {
                (is_empty(corner) || self.style.kind(corner) == Cell::Word)
                    && (are_years() || are_dates())
            }
        }
    }

    /// How many values a row has, if `read` takes them all, and they are in order.
    pub fn ordered(&self, row: Row, read: fn(Cell) -> Option<f64>) -> usize {
        let cells = row.cells().map(|cell| self.style.kind(cell)).filter(|cell| cell.is_value());
        let values: Vec<f64> = cells.map(read).collect::<Option<_>>().unwrap_or_default();
        let is_ordered = values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b);
        if is_ordered { values.len() } else { 0 }
    }

    /// Whether a row could give a name to each of `count` columns, and so is no data.
    pub fn is_heading(&self, index: usize, count: usize) -> bool {
        let row = self.sheet.row(index);
        let is_words = || row.cells().all(|cell| !self.style.kind(cell).is_value());
        // `save` quotes a name such as "missing" or "10a".
        let has_name = || self.census(row).words > 0 || (index == 0 && row.source().contains('"'));
        row.filled() >= count && (is_words() && has_name() || self.has_values_for_names(index))
    }

    /// Whether a row among or below the data is a remark, and not a row with a mistake in it.
    pub fn is_message(&self, row: Row) -> bool {
        let Census { values, near_numbers, words, opens_with_word } = self.census(row);
        let (column, label) = row.label();
        if !self.fits(row) {
            // A message may open with its time.
            let is_words = row.cells().skip(column + 1).all(|c| !self.style.kind(c).is_value());
            return opens_with_word || is_words && (words > 0 || values + near_numbers == 0);
        }
        let is_alone = row.filled() == column + 1;
        let is_prose = self.width() > 1 && (is_alone || self.sheet.separator == Some(BLANKS));
        let is_phrase = is_prose || label.contains([' ', '<', '[', '=']) || row.is_end();
        opens_with_word && (label.contains(':') || is_phrase && values + near_numbers < words)
    }

    /// Whether row `index` sums up those above it.
    pub fn is_summary(&self, index: usize) -> bool {
        const STATISTICS: [&str; 9] =
            ["min", "max", "median", "sd", "std", "stdev", "n", "count", "variance"];
        let row = self.sheet.row(index);
        let (column, label) = row.label();
        if self.census(row).opens_with_word {
            return cell::is_summary(label) || STATISTICS.contains(&&*label.to_lowercase());
        }
        // `save` puts such a word in quotes, and no plain one, to say that it is data.
        let is_as_saved =
            |row: Row| cell::spelling(&cell::words(row.cell(column))) == row.cell(column);
        let mut sample = self.sheet.rows(0..index.min(SAMPLE_ROWS)).chain([row]);
        cell::is_summary(label) && !sample.all(is_as_saved)
    }
}

pub fn year(cell: Cell) -> Option<f64> {
    match cell {
        Cell::Number(year @ 1800.0..=2200.0) if year.fract() == 0.0 => Some(year),
        _ => None,
    }
}

/// Whether a word is more likely a mistyped number than a name. An apostrophe marks it as meant.
fn is_mistyped(cell: &str) -> bool {
    let word = cell.trim_matches('"');
    !word.starts_with('\'') && cell::is_near_number(word)
}
