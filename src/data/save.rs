//! Writing a table as CSV, TSV, JSON, Markdown or LaTeX.

use std::io::Write;
use std::path::Path;

use super::cell::{self, Cell, Style};
use super::{Cells, Column, Error, Result, Table};
use crate::numerics::monitor::Task;
use crate::output::Grid;
use crate::{files, number};

/// A kind of file for a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Cells with this character between them, and every digit of each number.
    Separated(char),
    /// An object of columns; with no names, an array of rows or of numbers.
    Json,
    /// A Markdown table, for reading.
    Markdown,
    /// A LaTeX `tabular`, for reading.
    Latex,
}

impl Format {
    /// The format that a file's ending stands for.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "csv" => Self::Separated(','),
            "tsv" | "txt" => Self::Separated('\t'),
            "json" => Self::Json,
            "md" => Self::Markdown,
            "tex" => Self::Latex,
            _ => return None,
        })
    }
}

impl Table {
    /// Writes a file in the format of its ending. Markdown and LaTeX show `digits` digits. The
    /// others keep every digit, and [`load`](super::load) reads them back exactly.
    pub fn save(&self, path: impl AsRef<Path>, digits: usize) -> Result<()> {
        let format = Format::of(path.as_ref()).ok_or_else(|| {
            Error::content(
                "its ending is not one for a table",
                "use .csv, .tsv, .json, .md or .tex",
            )
        })?;
        files::replace(path.as_ref(), |file| self.write(file, format, digits))
    }

    /// Writes the table in a format.
    ///
    /// ```
    /// use orthofit::data::{Column, Format, Table};
    ///
    /// let table = Table::new(vec![Column::text("cell", vec!["=1+1".into()])])?;
    /// let mut bytes = Vec::new();
    /// table.write(&mut bytes, Format::Separated(','), 6)?;
    /// assert_eq!(bytes, b"cell\n'=1+1\n");
    /// # Ok::<(), orthofit::data::Error>(())
    /// ```
    pub fn write(&self, file: &mut dyn Write, format: Format, digits: usize) -> Result<()> {
        let grid = || match self.has_names() {
            true => self.grid(digits),
            false => Grid { header: vec![], ..self.grid(digits) },
        };
        match format {
            Format::Separated(separator) => return self.write_separated(file, separator),
            Format::Json => return self.write_json(file),
            Format::Markdown => writeln!(file, "{}", grid().to_markdown().trim_end())?,
            Format::Latex => writeln!(file, "{}", grid().to_latex().trim_end())?,
        }
        Ok(())
    }

    fn write_separated(&self, file: &mut dyn Write, separator: char) -> Result<()> {
        let names = self.columns().iter().map(|column| &column.name);
        let words = self.columns().iter().filter_map(|column| match &column.cells {
            Cells::Text(words) => Some(words.iter()),
            _ => None,
        });
        // Excel takes a file for UTF-8 only if it has a byte order mark.
        if !names.clone().chain(words.flatten()).all(|text| text.is_ascii()) {
            file.write_all("\u{feff}".as_bytes())?;
        }
        let separator = separator.to_string();
        if self.has_names() {
            let name =
                |name: &String| if name.is_empty() { String::new() } else { cell::spelling(name) };
            writeln!(file, "{}", names.map(name).collect::<Vec<_>>().join(&separator))?;
        }
        let is_all_words = self.columns().iter().all(|column| column.values().is_none());
        let is_row_at_risk = is_all_words && self.columns().len() > 1;
        let cells: Vec<_> =
            self.columns().iter().map(|column| separated(column, is_row_at_risk)).collect();
        write_items(file, self.rows(), ["", "\n", "\n"], |row, text| {
            for (index, cell) in cells.iter().enumerate() {
                text.extend([if index > 0 { &separator } else { "" }, &cell(row)]);
            }
        })
    }

    fn write_json(&self, file: &mut dyn Write) -> Result<()> {
        let cells: Vec<_> = self.columns().iter().map(json).collect();
        if !self.has_names() {
            write_items(file, self.rows(), ["[", ",\n ", "]\n"], |row, text| {
                let row = cells.iter().map(|cell| cell(row)).collect::<Vec<_>>().join(", ");
                text.extend(if cells.len() == 1 { ["", &row, ""] } else { ["[", &row, "]"] });
            })?;
            return Ok(file.write_all(if self.rows() == 0 { b"[]\n" } else { b"" })?);
        }
        for (index, (column, cell)) in self.columns().iter().zip(cells).enumerate() {
            write!(file, "{}\n  {}: [", if index == 0 { "{" } else { "," }, quoted(&column.name))?;
            write_items(file, self.rows(), ["", ", ", ""], |row, text| *text += &cell(row))?;
            write!(file, "]")?;
        }
        Ok(writeln!(file, "\n}}")?)
    }
}

const EVERY_DIGIT: usize = 17;

/// Writes `count` items, if there are any, with these texts before, between and after them.
fn write_items(
    file: &mut dyn Write,
    count: usize,
    [before, between, after]: [&str; 3],
    spell: impl Fn(usize, &mut String) + Sync,
) -> Result<()> {
    use rayon::prelude::*;
    const PIECE: usize = 1 << 11;
    const BATCH: usize = 32 * PIECE;
    let piece = |first: usize| {
        let mut text = String::new();
        for index in first..count.min(first + PIECE) {
            text += if index == 0 { before } else { between };
            spell(index, &mut text);
            text += if index + 1 == count { after } else { "" };
        }
        text
    };
    let task = Task::start("saving", count);
    for first in (0..count).step_by(BATCH) {
        let batch = first..count.min(first + BATCH);
        task.advance(batch.len())?;
        let texts = if batch.len() > PIECE {
            batch.into_par_iter().step_by(PIECE).map(piece).collect()
        } else {
            vec![piece(first)]
        };
        texts.iter().try_for_each(|text| file.write_all(text.as_bytes()))?;
    }
    Ok(())
}

/// What spells the cells of a column for CSV. A row of empty words would be taken for a blank line.
fn separated(column: &Column, marks_gaps: bool) -> impl Fn(usize) -> String + Sync {
    let text = column.texts(EVERY_DIGIT);
    // Words such as "none" are missing values unless other words stand in their column.
    let is_word = |words: &String| Style::default().kind(&cell::spelling(words)) == Cell::Word;
    let has_words = matches!(&column.cells, Cells::Text(words) if words.iter().any(is_word));
    move |row| match &column.cells {
        Cells::Text(words) if !has_words || (marks_gaps && words[row].is_empty()) => {
            cell::marked(&words[row])
        }
        Cells::Text(words) => cell::spelling(&words[row]),
        // R takes `nan` for a number, and then fails on the dates.
        Cells::Times(values, _) if values[row].is_nan() => "NA".into(),
        _ => text(row),
    }
}

/// What spells the cells of a column for JSON, which has no missing or infinite number, and no date.
fn json(column: &Column) -> impl Fn(usize) -> String + Sync {
    let text = column.texts(EVERY_DIGIT);
    move |row| match (&column.cells, column.values().map(|values| values[row])) {
        (_, Some(value)) if value.is_nan() => "null".into(),
        (Cells::Numbers(_), Some(value)) if value.is_finite() => number::exact(value),
        _ => quoted(&text(row)),
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
