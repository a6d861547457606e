//! Reading the JSON that `save` writes: an object of columns, an array of rows, or one of numbers.

use std::collections::{BTreeMap, HashSet};

use serde_json::value::RawValue;

use super::sheet::Sheet;
use super::{Header, Options, Reading};
use crate::data::cell::{self, Cell, Style};
use crate::data::{Error, Result};
use crate::numerics::limits::check_size;

pub fn read<'a>(text: &str, options: &'a Options) -> Result<Reading<'a>> {
    let whole: &RawValue = serde_json::from_str(text).map_err(malformed)?;
    let mut sheet = Sheet::default();
    let header = if let Some(fields) = fields(whole) {
        let columns: Vec<Vec<&RawValue>> = fields.iter().map(|field| items(field.1)).collect();
        push_names(&mut sheet, &fields)?;
        for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            push_row(&mut sheet, columns.iter().map(|column| column.get(row).copied()), row)?;
        }
        Header::First
    } else {
        let rows = items(whole);
        let names = every_field(&rows);
        check_size(rows.len() as f64 * names.len() as f64, "this table")?;
        push_names(&mut sheet, &names)?;
        for (index, &row) in rows.iter().enumerate() {
            match fields(row) {
                Some(record) => {
                    let record: BTreeMap<_, _> = record.into_iter().collect();
                    push_row(
                        &mut sheet,
                        names.iter().map(|name| record.get(&name.0).copied()),
                        index,
                    )?;
                }
                None => push_row(&mut sheet, items(row).into_iter().map(Some), index)?,
            }
        }
        if names.is_empty() { Header::Absent } else { Header::First }
    };
    let layout = Options { header, rows: options.rows.or(Some(usize::MAX)), ..options.clone() };
    Reading::laid_out(&sheet, super::Layout::of(&sheet, &layout)?, options)
}

/// The fields of an object, in the order in which they are written.
fn fields(value: &RawValue) -> Option<Vec<(String, &RawValue)>> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(value.get()).ok()?;
    let mut fields: Vec<_> = fields.into_iter().collect();
    fields.sort_by_key(|(_, value)| value.get().as_ptr());
    Some(fields)
}

/// Each field of the leading objects, where it first appears. A row may leave out what it lacks.
fn every_field<'a>(rows: &[&'a RawValue]) -> Vec<(String, &'a RawValue)> {
    let mut seen = HashSet::new();
    let all = rows.iter().map_while(|&row| fields(row)).flatten();
    all.filter(|(name, _)| seen.insert(name.clone())).collect()
}

/// The items of an array, or else the value alone.
fn items(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value])
}

fn push_names(sheet: &mut Sheet, fields: &[(String, &RawValue)]) -> Result<()> {
    fields.iter().try_for_each(|(name, _)| sheet.push(&cell::spelling(name)))?;
    sheet.end_row(0)
}

fn push_row<'a>(
    sheet: &mut Sheet,
    row: impl Iterator<Item = Option<&'a RawValue>>,
    index: usize,
) -> Result<()> {
    for value in row {
        let text = value.map_or("null", RawValue::get);
        sheet.push(&match serde_json::from_str::<String>(text) {
            // JSON has no other way to write a date or an infinity.
            Ok(words) if matches!(Style::default().kind(&words), Cell::Time(..)) => words,
            Ok(words) if words == "inf" || words == "-inf" => words,
            Ok(words) => cell::spelling(&words),
            Err(_) => text.parse().map_or(text.into(), cell::unmistakable),
        })?;
    }
    sheet.end_row(index + 1)
}

fn malformed(error: serde_json::Error) -> Error {
    Error::content(
        format!("it is not valid JSON: {error}"),
        "a table is an object of columns, or an array of rows",
    )
}
