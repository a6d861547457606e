//! Reading a table from JSON or JSON Lines, in the forms that `save`, pandas and R write.

use std::collections::{BTreeMap, HashMap};

use serde_json::value::RawValue;

use super::sheet::{Sheet, excerpt};
use super::{Layout, Options, Reading};
use crate::data::cell::{self, Cell, Style};
use crate::data::{Error, Result};
use crate::numerics::limits::check_size;

/// The members of an object in the order written, or the items of an array with no names.
type Parts<'a> = Vec<(String, &'a str)>;

/// Cells as JSON, by the labels of their column and row. Labels keep the order of first appearance.
struct Grid<'a> {
    names: Vec<String>,
    rows: Vec<String>,
    columns: Vec<Vec<&'a str>>,
}

pub fn read<'a>(text: &str, options: &'a Options) -> Result<Reading<'a>> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let values: Parts = values
        .map(|value| Ok((String::new(), value?.get())))
        .collect::<serde_json::Result<_>>()
        .map_err(|error| no_table(format!("it is not valid JSON: {error}")))?;
    let Grid { mut names, rows, columns } = match values[..] {
        [] => return Err(no_table("it is empty".into())),
        [(_, whole)] => grid(whole)?,
        _ => Grid::of(values, true)?,
    };
    let nested = names.iter().zip(&columns).filter(|(_, cells)| cells.iter().any(|c| is_nested(c)));
    let note = |(name, _): (&String, _)| {
        format!("{} holds arrays or objects, which are kept as words", excerpt(name))
    };
    let notes = nested.map(note).collect();
    let mut columns: Vec<_> = columns.iter().map(|column| spelt(column)).collect();
    let mut sheet = Sheet::default();
    let length = rows.len().min(options.rows.unwrap_or(usize::MAX));
    if rows.iter().zip(0..).any(|(row, index)| !row.is_empty() && *row != index.to_string()) {
        names.insert(0, String::new());
        columns.insert(0, rows.iter().map(|label| cell::quoted(label)).collect());
    }
    for row in 0..length {
        columns.iter().try_for_each(|column| sheet.push(&column[row]))?;
        sheet.end_row(row + 1)?;
    }
    let layout = Layout { width: names.len(), names, body: (0..sheet.len()).collect(), notes };
    Reading::laid_out(&sheet, layout, options)
}

fn grid(whole: &str) -> Result<Grid<'_>> {
    let outer = parts(whole);
    let member = |name| outer.iter().find(|part| part.0 == name).map(|part| parts(part.1));
    let is_rows = |value: &str| value.starts_with('[') && is_nested(value[1..].trim_start());
    let are_labels =
        |parts: &Parts| parts.iter().all(|part| Style::default().kind(&part.0).is_value());
    let tables: Vec<_> = outer.iter().filter(|part| is_rows(part.1)).collect();
    let is_columns = |value: &str| {
        let first = value.strip_prefix('{').and_then(|members| members.split_once("\":"));
        first.is_some_and(|(_, rest)| rest.trim_start().starts_with('['))
    };
    let blocks: Vec<_> = outer.iter().filter(|part| is_columns(part.1)).collect();
    match (&tables[..], &blocks[..]) {
        _ if !whole.starts_with('{') => Grid::of(outer, true),
        // Numbered members are the cells of one column, even if they are arrays.
        ([], [(_, columns)]) if !are_labels(&parts(columns)) => Grid::of(parts(columns), false),
        // The rows stand beside a description, as in the "split" and "table" forms of pandas.
        ([(name, rows)], _) if name == "data" || rows[1..].trim_start().starts_with('{') => {
            let mut grid = grid(rows)?;
            for (own, given) in [(&mut grid.names, "columns"), (&mut grid.rows, "index")] {
                let labels = member(given).filter(|labels| labels.len() == own.len());
                let label =
                    |(_, json): (_, &str)| serde_json::from_str(json).unwrap_or(json.to_owned());
                own.iter_mut()
                    .zip(labels.unwrap_or_default())
                    .for_each(|(own, new)| *own = label(new));
            }
            Ok(grid)
        }
        // Members that are numbered or dated are rows, unless their own members are too, or they
        // are years, which more often name columns.
        _ => {
            let has_names = |part: &(_, &str)| {
                !is_nested(part.1) || (part.1.starts_with('{') && !are_labels(&parts(part.1)))
            };
            let is_year = |part: &(String, &str)| part.0.len() == 4 && is_nested(part.1);
            let is_by_rows = are_labels(&outer)
                && outer.first().is_some_and(|first| has_names(first) && !is_year(first));
            Grid::of(outer, is_by_rows)
        }
    }
}

impl<'a> Grid<'a> {
    /// The table whose rows, or else columns, are `lines`. A line may leave out what it lacks.
    fn of(lines: Parts<'a>, is_by_rows: bool) -> Result<Self> {
        let (mut places, mut across, mut cells) = (HashMap::new(), Vec::new(), Vec::new());
        for (line, (_, json)) in lines.iter().enumerate() {
            for (index, (label, cell)) in parts(json).into_iter().enumerate() {
                let place = match label.is_empty() && !json.starts_with('{') {
                    true => index,
                    false => *places.entry(label.clone()).or_insert(across.len()),
                };
                across.extend((place == across.len()).then_some(label));
                cells.push((if is_by_rows { (place, line) } else { (line, place) }, cell));
            }
        }
        let along = lines.into_iter().map(|line| line.0).collect();
        let (names, rows): (Vec<_>, Vec<_>) =
            if is_by_rows { (across, along) } else { (along, across) };
        check_size(names.len() as f64 * rows.len() as f64, "this table")?;
        let mut columns = vec![vec!["null"; rows.len()]; names.len()];
        cells.into_iter().for_each(|((column, row), cell)| columns[column][row] = cell);
        Ok(Self { names, rows, columns })
    }
}

/// The members of an object, the items of an array, or else the value alone.
fn parts(json: &str) -> Parts<'_> {
    if let Ok(members) = serde_json::from_str::<BTreeMap<String, &RawValue>>(json) {
        let mut members: Parts = members.into_iter().map(|(name, raw)| (name, raw.get())).collect();
        members.sort_by_key(|(_, value)| value.as_ptr());
        return members;
    }
    match serde_json::from_str::<Vec<&RawValue>>(json) {
        Ok(items) => items.into_iter().map(|item| (String::new(), item.get())).collect(),
        Err(_) => vec![(String::new(), json)],
    }
}

fn is_nested(json: &str) -> bool {
    json.starts_with(['[', '{'])
}

/// The cells of a column, spelt as in a CSV file.
fn spelt(column: &[&str]) -> Vec<String> {
    let has_numbers = column.iter().any(|json| json.parse::<f64>().is_ok());
    let spell =
        |json: &&str| match json.starts_with('"').then(|| serde_json::from_str::<String>(json)) {
            // JSON has no other way to write a date, an infinity, or R's NA among numbers.
            Some(Ok(words)) => match Style::default().kind(&words) {
                Cell::Time(..) => words,
                _ if words == "inf" || words == "-inf" => words,
                _ if has_numbers && ["NA", "NaN", "Inf", "-Inf"].contains(&&*words) => words,
                _ => cell::marked(&words),
            },
            _ => json.parse().map_or(json.to_string(), cell::unmistakable),
        };
    let mut cells: Vec<String> = column.iter().map(spell).collect();
    if !has_numbers && cells.iter().any(|cell| Style::default().kind(cell) == Cell::Word) {
        cells.iter_mut().filter(|cell| *cell == "null").for_each(|cell| *cell = cell::marked(""));
    }
    cells
}

fn no_table(message: String) -> Error {
    Error::content(
        message,
        "a table is an object of columns, an array of rows, or a row on each line",
    )
}
