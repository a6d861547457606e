//! A table as a value: its columns are fields, and its rows can be picked.

use super::labels::axis_label;
use crate::data::{Cells, Column, Table};
use crate::interpreter::{Diagnostic, Key, Keys, List, Object, Result, Value, suggest};
use crate::number::counted;
use crate::output::{Figure, Output, Panel, Series, View};

/// A longer table shows only its ends.
const MOST_LOADED_ROWS: usize = 20;
const MOST_BUILT_ROWS: usize = 100;
const MOST_PRINTED_ROWS: usize = 100_000;

pub struct TableValue {
    pub table: Table,
    is_data: bool,
}

impl TableValue {
    /// A table that a program has computed.
    pub fn built(table: Table) -> Self {
        Self { table, is_data: false }
    }

    pub(super) fn loaded(table: Table) -> Self {
        Self { table, is_data: true }
    }

    /// The names of the columns of numbers, and their values, in one row under years or the like.
    pub(super) fn row_against_names(&self) -> Option<[Vec<f64>; 2]> {
        let columns = self.table.columns().iter().filter(|column| column.values().is_some());
        let row = self.numbers()?;
        Some([columns.map(|column| column.name.parse().ok()).collect::<Option<_>>()?, row])
    }

    fn named(&self, name: &str) -> Result<&Column> {
        self.table.find(name).ok_or_else(|| {
            let error = Diagnostic::new(format!("the table has no column \"{name}\""));
            let names = self.fields();
            error.help(match suggest::nearest(name, &names) {
                Some(meant) => format!("did you mean `{}`?", access(meant)),
                None if names.is_empty() => {
                    "its columns have no names: pick them as `[0]`, `[1]`, …".into()
                }
                None => {
                    let shown: Vec<String> =
                        names.iter().take(30).map(|name| format!("`{}`", access(name))).collect();
                    format!("its columns are {}", shown.join(", "))
                }
            })
        })
    }

    /// The columns that a name, an index, or several of either pick, and whether it was just one.
    fn columns(&self, key: &Key) -> Result<(Vec<Column>, bool)> {
        let all = self.table.columns();
        Ok(match key {
            Key::Value(Value::Text(name)) => (vec![self.named(name)?.clone()], true),
            Key::Value(Value::List(names)) => {
                let column =
                    |name: &Value| self.named(&name.to::<String>("a column's name")?).cloned();
                (names.items().iter().map(column).collect::<Result<_>>()?, false)
            }
            _ => {
                let picked = key.select(all.len(), "column")?;
                (picked.positions().map(|index| all[index].clone()).collect(), picked.is_one())
            }
        })
    }

    /// `t[column]`, `t[rows]` or `t[rows, columns]`.
    fn pick(&self, Keys(first, second): &Keys) -> Result<Value> {
        let is_column =
            matches!(first, Key::Value(Value::Text(_) | Value::Number(_) | Value::List(_)));
        let (rows, columns) = if is_column && second.is_none() {
            (None, Some(first))
        } else {
            (Some(first), second.as_ref())
        };
        let (mut table, mut is_one) = (self.table.clone(), false);
        if let Some(key) = columns {
            let (columns, is_single) = self.columns(key)?;
            (table, is_one) = (Table::new(columns)?, is_single);
        }
        if let Some(key) = rows {
            let rows = key.select(self.table.rows(), "row")?;
            table = table.select(&rows.positions().collect::<Vec<_>>());
            if is_one && rows.is_one() {
                return match &table.columns()[0].cells {
                    Cells::Numbers(values) | Cells::Times(values, _) => Ok(values[0].into()),
                    Cells::Text(words) => Value::text(&words[0]),
                };
            }
        }
        if is_one { column_value(&table.columns()[0]) } else { Ok(Self { table, ..*self }.into()) }
    }

    /// Each column of numbers against the first.
    fn figure(&self) -> Result<Figure> {
        // R and pandas put the numbers of the rows first.
        let is_index = matches!(self.table.columns(), [first, second, _, ..]
            if ["", "rownames"].contains(&&*first.name) && !second.name.is_empty());
        let mut columns = self.table.columns().iter().zip(0..).skip(is_index.into()).filter_map(
            |(column, index)| {
                let name = if column.name.is_empty() {
                    format!("column {index}")
                } else {
                    column.name.clone()
                };
                Some((axis_label(&name, column.unit()), column.values()?.to_vec()))
            },
        );
        let (mut across, mut rest) = (columns.next(), columns.collect::<Vec<_>>());
        if rest.is_empty() {
            rest.extend(
                across.replace((
                    "row".into(),
                    (0..self.table.rows()).map(|row| row as f64).collect(),
                )),
            );
        }
        let Some((x_label, x)) = across.filter(|_| !rest.is_empty()) else {
            return Err(Diagnostic::new("this table has no column of numbers to plot"));
        };
        let is_path = x.is_sorted_by(|a, b| a < b) || x.is_sorted_by(|a, b| a > b);
        let is_alone = rest.len() == 1;
        let mut panel =
            Panel::new(x_label, if is_alone { rest[0].0.clone() } else { String::new() });
        for (label, y) in rest {
            let series =
                if is_path { Series::marked(x.clone(), y) } else { Series::scatter(x.clone(), y) };
            panel = panel.with(if is_alone { series } else { series.label(label) });
        }
        Ok(panel.into())
    }
}

impl Object for TableValue {
    fn describe(&self) -> String {
        let (rows, columns) = (self.table.rows(), self.table.columns().len());
        format!("a table of {} and {}", counted(rows, "row"), counted(columns, "column"))
    }

    fn show(&self, digits: usize) -> Result<Vec<Output>> {
        // `print` asks for every digit, and means every row.
        let most = match (digits, self.is_data) {
            (17.., _) => MOST_PRINTED_ROWS,
            (_, true) => MOST_LOADED_ROWS,
            (_, false) => MOST_BUILT_ROWS,
        };
        Ok(self.table.preview(digits, most).into())
    }

    /// The numbers of a single row, without its labels.
    fn numbers(&self) -> Option<Vec<f64>> {
        let columns = self.table.columns().iter().filter_map(Column::values);
        let row = (self.table.rows() == 1).then(|| columns.map(|values| values[0]).collect());
        row.filter(|row: &Vec<f64>| !row.is_empty())
    }

    fn fields(&self) -> Vec<String> {
        let names = self.table.columns().iter().map(|column| column.name.clone());
        names.filter(|name| !name.is_empty()).collect()
    }

    fn field(&self, name: &str) -> Option<Result<Value>> {
        Some(self.named(name).and_then(column_value))
    }

    fn index(&self, keys: &Keys) -> Option<Result<Value>> {
        Some(self.pick(keys))
    }

    fn length(&self) -> Option<usize> {
        Some(self.table.rows())
    }

    fn plot(&self, _view: &View) -> Option<Result<Figure>> {
        Some(self.figure())
    }

    fn table(&self) -> Option<Result<Table>> {
        Some(Ok(self.table.clone()))
    }
}

fn column_value(column: &Column) -> Result<Value> {
    Ok(match &column.cells {
        Cells::Numbers(values) | Cells::Times(values, _) => values.clone().into(),
        Cells::Text(words) => Value::List(List::new(
            words.iter().map(|word| Value::text(word)).collect::<Result<_>>()?,
        )?),
    })
}

/// What follows a table's name to pick this column.
fn access(name: &str) -> String {
    if super::labels::is_name(name) { format!(".{name}") } else { format!("[\"{name}\"]") }
}
