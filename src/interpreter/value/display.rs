//! Values as text: exact for `print`, rounded and shortened for display.

use super::{Array, Shape, Value};
use crate::interpreter::{Diagnostic, Result};
use crate::number::{self, counted};
use crate::numerics::monitor::checkpoint;
use crate::output::{Block, Grid, Output, Report};

/// The longest vector or list that is shown whole, and the most rows and columns of a matrix.
const MOST_ITEMS: usize = 40;
const MOST_ROWS: usize = 16;
const MOST_COLUMNS: usize = 8;

/// The most numbers that `print` writes.
const MOST_PRINTED: usize = 1 << 24;

impl Value {
    /// A noun phrase for messages.
    pub fn describe(&self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Number(value) => number::exact(*value),
            Self::Bool(truth) => truth.to_string(),
            Self::Text(text) if text.len() <= 40 => format!("the string \"{text}\""),
            Self::Text(_) => "a string".into(),
            Self::Array(array) => array.describe(),
            Self::List(list) => format!("a list of {}", counted(list.items().len(), "item")),
            Self::Function(closure) => format!("the function `{}`", closure.head()),
            Self::Builtin(builtin) => format!("the built-in `{}`", builtin.name),
            Self::Object(object) => object.describe(),
        }
    }

    /// What a statement with this value shows.
    pub fn show(&self, digits: usize) -> Result<Vec<Output>> {
        Ok(match self {
            Self::Object(object) => object.show(digits)?,
            Self::Array(array) if array.is_matrix() => {
                Report::new(&array.describe()[2..]).with(matrix_grid(array, digits)).into()
            }
            Self::Builtin(builtin) => builtin.help(&[]).into(),
            Self::Function(closure) => vec![Output::Value(closure.source().into())],
            Self::Text(text) => vec![Output::Value(text.to_string())],
            _ => vec![Output::Value(self.brief(digits))],
        })
    }

    /// One short line, rounded to `digits`.
    pub fn brief(&self, digits: usize) -> String {
        match self {
            Self::Number(value) => number::rounded(*value, digits),
            Self::Text(text) => format!("\"{text}\""),
            Self::Array(array) if !array.is_matrix() => {
                let mark = if array.shape() == Shape::Row { "'" } else { "" };
                abridged(array.len(), |i| array.element(i).brief(digits), mark)
            }
            Self::List(list) => abridged(list.items().len(), |i| list.items()[i].brief(digits), ""),
            Self::Function(closure) => closure.head(),
            Self::Builtin(builtin) => builtin.name.into(),
            Self::Object(object) => {
                object.number().map_or_else(|| object.describe(), |n| number::rounded(n, digits))
            }
            _ => self.describe(),
        }
    }

    /// As `print` writes it, with each number given by `spell`.
    pub fn printed(&self, spell: &dyn Fn(f64) -> String) -> Result<String> {
        if self.footprint() > MOST_PRINTED {
            let message =
                format!("{} is too large to print: the limit is 2^24 numbers", self.describe());
            return Err(Diagnostic::new(message).help("write it to a file with `save`"));
        }
        let mut text = String::new();
        self.clone().print_to(&mut text, spell, false)?;
        Ok(text)
    }

    fn print_to(
        self,
        out: &mut String,
        spell: &dyn Fn(f64) -> String,
        is_item: bool,
    ) -> Result<()> {
        let mut bracketed = |count: usize, item: &dyn Fn(usize) -> Self| -> Result<()> {
            out.push('[');
            for index in 0..count {
                checkpoint()?;
                out.push_str(if index == 0 { "" } else { ", " });
                item(index).print_to(out, spell, true)?;
            }
            out.push(']');
            Ok(())
        };
        match self.plain()? {
            Self::Array(array) => bracketed(array.len(), &|i| array.item(i))?,
            Self::List(list) => bracketed(list.items().len(), &|i| list.items()[i].clone())?,
            Self::Number(value) => *out += &spell(value),
            Self::Text(text) if !is_item => *out += &text,
            Self::Object(object) if !is_item => {
                let reports = object.show(17)?.into_iter().filter_map(|output| match output {
                    Output::Report(report) => Some(report.to_text()),
                    Output::Value(text) => Some(text),
                    _ => None,
                });
                *out += &reports.reduce(|a, b| a + "\n" + &b).unwrap_or_else(|| object.describe());
            }
            other => *out += &other.brief(17),
        }
        Ok(())
    }
}

/// A vector as it is shown, with its middle left out if it is long.
pub fn shortened(numbers: &[f64], digits: usize) -> String {
    abridged(numbers.len(), |i| number::rounded(numbers[i], digits), "")
}

/// The positions to show of `count`, with `None` where some are left out.
fn shown(count: usize, most: usize, kept: usize) -> impl Iterator<Item = Option<usize>> + Clone {
    let (head, tail) = if count <= most { (count, count) } else { (kept, count - kept) };
    (0..head).map(Some).chain((head < count).then_some(None)).chain((tail..count).map(Some))
}

fn abridged(count: usize, item: impl Fn(usize) -> String, mark: &str) -> String {
    let items = shown(count, MOST_ITEMS, 4).map(|index| index.map_or("…".into(), &item));
    let size = if count > MOST_ITEMS { format!(" ({count} values)") } else { String::new() };
    format!("[{}]{mark}{size}", items.collect::<Vec<_>>().join(", "))
}

/// A matrix as it is shown, with its middle left out if it is large.
pub fn matrix_grid(array: &Array, digits: usize) -> Block {
    let (view, (rows, columns)) = (array.view(), array.size());
    let cell = |row, column| match (row, column) {
        (Some(i), Some(j)) => number::rounded(view[(i, j)], digits),
        (Some(_), None) => "…".into(),
        (None, Some(_)) => "⋮".into(),
        (None, None) => "⋱".into(),
    };
    let row = |i| shown(columns, MOST_COLUMNS, 3).map(|j| cell(i, j)).collect();
    let grid = Grid { rows: shown(rows, MOST_ROWS, 5).map(row).collect(), ..Grid::default() };
    Block::Grid(grid)
}
