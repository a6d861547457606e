//! The typical row of a sheet, and what it says of the others.
//!
//! The most telling pattern of values and words shows which columns hold values. The data is the
//! run of rows around that pattern. A row that might be mistyped data counts as data, so that it
//! leads to an error, and is never passed over.

use std::collections::BTreeMap;

use super::SAMPLE_CELLS;
use super::sheet::{Row, Sheet, is_empty};
use crate::data::cell::{self, Cell, Style};

/// The typical row of data.
pub struct Pattern<'a> {
    /// For each column, whether it holds values.
    pub numeric: Vec<bool>,
    /// The first row that is typical.
    pub first: usize,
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
        for (first, row) in sheet.rows(0..sheet.len()).enumerate() {
            let cells: Vec<Cell> = row.cells().map(|cell| style.kind(cell)).collect();
            let words: Vec<bool> = cells.iter().map(|&cell| cell == Cell::Word).collect();
            let values = cells.iter().filter(|cell| cell.is_value()).count() as f64;
            if values == 0.0 {
                continue;
            }
            // Prose and settings are mostly words, and must not outvote a short table.
            let share = values / (values + words.iter().filter(|&&word| word).count() as f64);
            let new = || (0.0, Self { numeric: vec![false; row.len()], first, rows: 0, style });
            let (score, pattern) = groups.entry(words).or_insert_with(new);
            *score += values * share * share;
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

    pub fn census(&self, row: Row) -> Census {
        let mut census = Census::default();
        for (text, _) in row.cells().zip(&self.numeric).filter(|(_, numeric)| **numeric) {
            match self.style.kind(text) {
                Cell::Missing => {}
                Cell::Word if is_mistyped(text) => census.near_numbers += 1,
                Cell::Word => census.words += 1,
                _ => census.values += 1,
            }
        }
        census
    }

    /// The top of the data. A row of words does not end it if data stands right above that too.
    pub fn first_data_row(&self, sheet: &Sheet) -> usize {
        let is_sound = |row: Row| {
            let Census { values, words, .. } = self.census(row);
            row.len() == self.width() && values > 0 && words == 0
        };
        let mut start = self.after_settings(sheet);
        while let Some(above) = sheet.rows(0..start).next_back() {
            let is_setting =
                above.is_labelled() && (self.numeric[0] || above.len() != self.width());
            let is_title =
                above.len() != self.width() || (start == 1 && self.census(above).words > 0);
            let is_interruption =
                start >= 2 && is_sound(sheet.row(start - 2)) && sheet.row(start - 2).adjoins(above);
            if is_setting
                || (is_title && !above.adjoins(sheet.row(start)))
                || !(self.may_be_data(above) || is_interruption && start == self.first)
            {
                break;
            }
            start -= 1;
        }
        start
    }

    /// The first typical row, not counting settings such as "gain,10" in a block above the header.
    fn after_settings(&self, sheet: &Sheet) -> usize {
        let is_setting =
            |row: &Row| !self.numeric[0] && row.filled() == 2 && self.census(*row).values == 1;
        let header =
            self.first + sheet.rows(self.first..sheet.len()).take_while(is_setting).count();
        let has_own_header = self.first > 0 && self.census(sheet.row(self.first - 1)).words > 0;
        let is_block = (self.first + 1..sheet.len() - 1).contains(&header)
            && !has_own_header
            && !sheet.row(header - 1).adjoins(sheet.row(header))
            && !self.may_be_data(sheet.row(header));
        if is_block { header + 1 } else { self.first }
    }

    /// Whether a row above the typical ones may be data, if mistyped.
    fn may_be_data(&self, row: Row) -> bool {
        let Census { values, near_numbers, words } = self.census(row);
        match values + near_numbers {
            0 => words == 0 && row.len() >= self.width(),
            _ => values >= words,
        }
    }

    /// Whether a last row is a remark or a total, and not mistyped data.
    pub fn is_footer(&self, row: Row, above: Row) -> bool {
        const STATISTICS: [&str; 9] =
            ["min", "max", "median", "sd", "std", "stdev", "n", "count", "variance"];
        let Some(column) = row.cells().position(|cell| !is_empty(cell)) else { return true };
        let (label, census) = (row.cell(column).trim_matches('"'), self.census(row));
        let is_misplaced = self.numeric.get(column) == Some(&true);
        let (is_apart, is_ragged) = (!above.adjoins(row), row.len() != self.width());
        let is_statistic = is_misplaced && STATISTICS.contains(&&*label.to_lowercase());
        if cell::is_summary(label) || is_statistic || (is_ragged && row.is_rule()) {
            return true;
        }
        if self.style.kind(label) != Cell::Word || is_mistyped(label) {
            return false;
        }
        let is_phrase = is_misplaced && label.contains([' ', ':']);
        let is_alone = row.filled() == column + 1;
        match census.values + census.near_numbers {
            0 => {
                is_ragged
                    || is_phrase
                    || (is_alone && (is_apart || is_misplaced && self.width() > 1))
            }
            _ if is_apart => is_phrase || (census.words > 0 && is_ragged),
            _ => is_phrase && label.contains(':'),
        }
    }
}

/// Whether a word is more likely a mistyped number than a name. An apostrophe marks it as meant.
pub fn is_mistyped(cell: &str) -> bool {
    let word = cell.trim_matches('"');
    !word.starts_with('\'') && cell::is_near_number(word)
}
