//! One named column of a table.

use std::sync::Arc;

use super::TimeUnit;
use crate::number;

/// A named column. Clones share their cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The name; empty where a file has no header.
    pub name: String,
    /// The cells, from top to bottom.
    pub cells: Cells,
}

/// The contents of a column.
#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    /// Numbers, with NaN for a missing one.
    Numbers(Arc<Vec<f64>>),
    /// Dates or times as numbers of a unit, with NaN for a missing one.
    Times(Arc<Vec<f64>>, TimeUnit),
    /// Words.
    Text(Arc<Vec<String>>),
}

impl Column {
    /// A column of numbers.
    pub fn numbers(name: impl Into<String>, values: impl Into<Arc<Vec<f64>>>) -> Self {
        Self { name: name.into(), cells: Cells::Numbers(values.into()) }
    }

    /// A column of words.
    pub fn text(name: impl Into<String>, words: Vec<String>) -> Self {
        Self { name: name.into(), cells: Cells::Text(words.into()) }
    }

    /// The numbers, unless the column holds words.
    pub fn values(&self) -> Option<&Arc<Vec<f64>>> {
        match &self.cells {
            Cells::Numbers(values) | Cells::Times(values, _) => Some(values),
            Cells::Text(_) => None,
        }
    }

    /// What the numbers count, if the column holds dates or times.
    pub fn unit(&self) -> Option<TimeUnit> {
        match self.cells {
            Cells::Times(_, unit) => Some(unit),
            _ => None,
        }
    }

    pub(super) fn rows(&self) -> usize {
        match &self.cells {
            Cells::Numbers(values) | Cells::Times(values, _) => values.len(),
            Cells::Text(words) => words.len(),
        }
    }

    /// What gives the cell of a row as text, with numbers rounded to `digits`.
    pub(super) fn texts(&self, digits: usize) -> Box<dyn Fn(usize) -> String + Sync + '_> {
        match &self.cells {
            Cells::Numbers(values) => Box::new(move |row| number::rounded(values[row], digits)),
            Cells::Times(values, unit) => {
                let format = unit.formatter(values);
                Box::new(move |row| {
                    format(values[row]).unwrap_or_else(|| number::exact(values[row]))
                })
            }
            Cells::Text(words) => Box::new(|row| words[row].clone()),
        }
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        fn pick<T: Clone>(cells: &[T], rows: &[usize]) -> Arc<Vec<T>> {
            Arc::new(rows.iter().map(|&row| cells[row].clone()).collect())
        }
        let cells = match &self.cells {
            Cells::Numbers(values) => Cells::Numbers(pick(values, rows)),
            Cells::Times(values, unit) => Cells::Times(pick(values, rows), *unit),
            Cells::Text(words) => Cells::Text(pick(words, rows)),
        };
        Self { name: self.name.clone(), cells }
    }
}
