//! Named columns of equal length.

use super::Column;
use crate::number::counted;
use crate::numerics::{Error, Result};
use crate::output::{Block, Grid, Report};

/// Named columns of equal length. Clones share their cells.
///
/// ```
/// use orthofit::data::{Column, Table};
///
/// let table = Table::new(vec![
///     Column::numbers("speed", vec![4.0, 7.0, 12.0]),
///     Column::numbers("dist", vec![2.0, 22.0, 28.0]),
/// ])?;
/// assert_eq!(table.select(&[0, 2]).numbers("dist"), Some(&[2.0, 28.0][..]));
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    columns: Vec<Column>,
}

impl Table {
    /// A table of these columns, which must be equally long.
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        let Some(odd) = columns.iter().find(|column| column.rows() != columns[0].rows()) else {
            return Ok(Self { columns });
        };
        Err(Error::Invalid(format!(
            "a table's columns must have the same length, but `{}` has {} and `{}` has {}",
            columns[0].name,
            counted(columns[0].rows(), "value"),
            odd.name,
            odd.rows()
        )))
    }

    /// The columns, from left to right.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::rows)
    }

    /// Whether any column has a name.
    pub fn has_names(&self) -> bool {
        self.columns.iter().any(|column| !column.name.is_empty())
    }

    /// The first column of this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The column of this name, or else the only one that has it but for case and a unit in brackets.
    pub fn find(&self, name: &str) -> Option<&Column> {
        let is_like = |column: &&Column| {
            let bare = column.name.split(['(', '[']).next().unwrap_or_default().trim();
            [bare, &column.name].iter().any(|own| own.to_lowercase() == name.to_lowercase())
        };
        let mut alike = self.columns.iter().filter(is_like);
        self.column(name).or_else(|| alike.next().filter(|_| alike.next().is_none()))
    }

    /// The numbers in the column of this name.
    pub fn numbers(&self, name: &str) -> Option<&[f64]> {
        Some(self.column(name)?.values()?)
    }

    /// The table of these rows, in this order.
    ///
    /// # Panics
    /// If a row is past the end.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self { columns: self.columns.iter().map(|column| column.select(rows)).collect() }
    }

    /// The whole table as text, with numbers rounded to `digits`.
    pub fn grid(&self, digits: usize) -> Grid {
        let texts: Vec<_> = self.columns.iter().map(|column| column.texts(digits)).collect();
        let rows =
            (0..self.rows()).map(|row| texts.iter().map(|text| text(row)).collect()).collect();
        let is_text = |&index: &usize| self.columns[index].values().is_none();

        Grid {
            header: (0..self.columns.len()).map(|index| self.heading(index)).collect(),
            rows,
            text_columns: (0..self.columns.len()).filter(is_text).collect(),
        }
    }

    /// The table for display: whole up to `most_rows`, and otherwise its two ends and its size.
    pub fn preview(&self, digits: usize, most_rows: usize) -> Report {
        let rows = self.rows();
        let mut report = if rows <= most_rows.max(Self::HEAD + Self::TAIL) {
            Report::from(Block::Grid(self.grid(digits)))
        } else {
            let ends: Vec<usize> = (0..Self::HEAD).chain(rows - Self::TAIL..rows).collect();
            let mut grid = self.select(&ends).grid(digits);
            grid.rows.insert(Self::HEAD, vec!["⋮".into(); self.columns.len()]);
            let size = format!("{rows} rows, {}", counted(self.columns.len(), "column"));
            Report::from(Block::Grid(grid)).text(&size)
        };
        for (index, column) in self.columns.iter().enumerate() {
            if let Some(unit) = column.unit() {
                report =
                    report.note(format!("`{}` counts {}", self.heading(index), unit.description()));
            }
        }
        report
    }

    /// Shows the table in Jupyter's Rust kernel, evcxr.
    pub fn evcxr_display(&self) {
        self.preview(6, 20).evcxr_display();
    }

    const HEAD: usize = 8;
    const TAIL: usize = 2;

    fn heading(&self, column: usize) -> String {
        match self.columns[column].name.as_str() {
            "" => format!("[{column}]"),
            name => name.into(),
        }
    }
}
