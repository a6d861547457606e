//! `table`: a sweep, or some vectors, as columns.

use std::collections::HashSet;

use super::data::TableValue;
use crate::data::{Column, Table};
use crate::interpreter::{
    Builtin, Call, Diagnostic, Item, Kind, Loop, Parameter, Result, Shape, Value, Vector,
};

pub const BUILTINS: &[Builtin] = &[Builtin::command(
    "table",
    "Tabulates expressions against a variable, or sets vectors side by side.",
    table,
)
.takes(&[Parameter::many("columns", "expressions, each with an optional `label=` in front")
    .of_kind(Kind::Deferred)])
.details(
    "End with `for d in S` for a row for each d, and with `each m in S` for a column for each m.",
)
.example("table n^2, cube=n^3 for n in 1..4\ntable a=[1, 2], b=[3, 4]")
.see(&["plot", "save"])];

fn table(call: &mut Call) -> Result<Value> {
    if call.items().is_empty() {
        return Err(call.builtin.missing(&call.builtin.parameters[0]));
    }
    let (rows, each) = call.loops()?;
    let mut groups = match each {
        Some(each) => call.sweep(each, |call, value| {
            columns(call, rows, &format!("{} = {}", each.variable(), value.brief(call.digits())))
        })?,
        None => vec![columns(call, rows, "")?],
    };
    if rows.is_some() && !groups.is_empty() {
        let variable = groups[0][0].clone();
        if groups.iter_mut().skip(1).any(|group| group.remove(0) != variable) {
            return Err(Diagnostic::new(
                "in a table, the `for` must be the same for every value of the `each`",
            ));
        }
    }
    let (columns, mut names) = (groups.concat(), HashSet::new());
    if let Some(twin) = columns.iter().find(|column| !names.insert(&column.name)) {
        return Err(Diagnostic::new(format!("two columns are called `{}`", twin.name))
            .help("give one a label of its own, as in `b=…`"));
    }
    Ok(TableValue::built(Table::new(columns)?).into())
}

/// The loop's variable, if there is a loop, and a column for each item. `case` tells which `each`.
fn columns(call: &mut Call, rows: Option<Loop>, case: &str) -> Result<Vec<Column>> {
    let mut items = call.items();
    // The loop's variable has the first column already.
    let is_variable = |text: &str| rows.is_some_and(|rows| rows.variable() == text);
    items.retain(|item| !(is_variable(item.label()) && is_variable(item.span().text())));
    let label = |item: Item| match case {
        "" => item.label().into(),
        _ if items.len() == 1 => case.into(),
        _ => format!("{}, {case}", item.label()),
    };
    let Some(rows) = rows else {
        let whole =
            |&item: &Item| column(label(item), call.evaluate(item)?).map_err(|e| e.at(item.span()));
        return items.iter().map(whole).collect();
    };
    let cells = call.sweep(rows, |call, value| {
        [Ok(value)]
            .into_iter()
            .chain(items.iter().map(|&item| cell(call, item)))
            .collect::<Result<Vec<_>>>()
    })?;
    let labels = [rows.variable().into()].into_iter().chain(items.iter().copied().map(label));
    let swept = |(index, label): (usize, String)| {
        column(label, Value::pack(cells.iter().map(|row| as_cell(&row[index])).collect())?)
    };
    labels.enumerate().map(swept).collect()
}

fn cell(call: &mut Call, item: Item) -> Result<Value> {
    match call.evaluate(item)?.plain()? {
        value @ (Value::Number(_) | Value::Bool(_) | Value::Text(_)) => Ok(value),
        other => Err(other.mismatch("a table's cell", "one number or a string").at(item.span())),
    }
}

/// A loop may run over measures or functions, which a cell names.
fn as_cell(value: &Value) -> Value {
    match value {
        Value::Number(_) | Value::Bool(_) | Value::Text(_) => value.clone(),
        other => Value::Text(other.brief(6).into()),
    }
}

fn column(label: String, cells: Value) -> Result<Column> {
    let word =
        |cell: Value| if let Value::Text(text) = &cell { text.to_string() } else { cell.brief(17) };
    Ok(match cells.plain()? {
        Value::List(list) => Column::text(label, list.items().iter().cloned().map(word).collect()),
        text @ Value::Text(_) => Column::text(label, vec![word(text)]),
        Value::Array(mask) if mask.shape() == Shape::Mask => {
            Column::text(label, (0..mask.len()).map(|index| word(mask.element(index))).collect())
        }
        numbers => Column::numbers(label, numbers.to::<Vector>("a column")?),
    })
}
