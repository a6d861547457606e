//! Finding what divides the cells of a text.
//!
//! Each candidate splits the start of the text, and the one that lays bare the most values wins.
//! Later rows count for more, since prose comes first.

use std::collections::HashMap;

use super::sheet::{Row, Sheet};
use super::split::{self, BLANKS};
use super::{Options, SAMPLE_CELLS};
use crate::data::cell::{Cell, Style};
use crate::data::{DecimalMark, Result};

/// Of those that do equally well, the last is taken.
const CANDIDATES: [u8; 5] = [BLANKS, b'|', b',', b';', b'\t'];

/// For a text with only one column: a vertical tab, which no file has.
const NONE: u8 = b'\x0b';

/// The rows at the end of the sample that are scored, and the weight of each beside the next.
const SCORED_ROWS: usize = 40;
const DECAY: f64 = 0.9;

pub fn detect(text: &str, options: &Options) -> Result<u8> {
    if let Some(separator) = options.separator.or_else(|| declared(text)) {
        return Ok(separator);
    }
    let style = options.style();
    let mut best = (0.0, NONE);
    for separator in [NONE].into_iter().chain(CANDIDATES) {
        let sheet = Sheet::split(text, separator, options, SAMPLE_CELLS)?;
        let score = score(&sheet, separator, &style);
        if score > 0.0 && score >= best.0 && !(separator == b'\t' && tabs_only_align(&sheet)) {
            best = (score, separator);
        }
    }
    Ok(best.1)
}

/// The separator in Excel's first line `sep=;`.
fn declared(text: &str) -> Option<u8> {
    match text.strip_prefix("sep=")?.as_bytes() {
        [separator, b'\r' | b'\n', ..] if separator.is_ascii() => Some(*separator),
        _ => None,
    }
}

fn score(sheet: &Sheet, separator: u8, style: &Style) -> f64 {
    let rows = sheet.rows(0..end_of_figures(sheet)).rev().take(SCORED_ROWS);
    let mut by_length = HashMap::new();
    let mut seen = 0;
    for (row, age) in rows.zip(0..) {
        let has_values = row.cells().any(|cell| style.kind(cell).is_value());
        // What stands above the header is not the table.
        if seen >= 2 && !has_values {
            break;
        }
        seen += usize::from(has_values && row.len() > 1);
        // Only among blanks does a row of another length speak against the separator.
        let length = if separator == BLANKS { row.len() } else { 0 };
        *by_length.entry(length).or_default() += merit(row, separator, style) * DECAY.powi(age);
    }
    // Blanks also divide the words of a cell, so they must do clearly better.
    by_length.into_values().fold(0.0, f64::max) * if separator == BLANKS { 0.6 } else { 1.0 }
}

/// Where the longest run of rows that open with a figure ends, since a footer may follow it.
fn end_of_figures(sheet: &Sheet) -> usize {
    let (mut length, mut longest) = (0, (2, 0));
    for (index, row) in sheet.rows(0..sheet.len()).enumerate() {
        let is_figure =
            row.source().trim_start_matches(['"', '-', '+']).starts_with(char::is_numeric);
        length = if is_figure { length + 1 } else { 0 };
        longest = longest.max((length, index + 1));
    }
    if longest.1 > 0 { longest.1 } else { sheet.len() }
}

/// From 0 to 1: how much a row looks like data that is rightly divided.
fn merit(row: Row, separator: u8, style: &Style) -> f64 {
    if separator == NONE {
        return match style.kind(row.cell(0)) {
            Cell::Time(..) => 1.0,
            Cell::Number(_) if row.cell(0).contains(' ') => 0.0,
            Cell::Number(_) if style.decimal == Some(DecimalMark::Comma) => 1.1,
            Cell::Number(_) => 0.5,
            _ => 0.0,
        };
    }
    // A quote that is left open, or follows a comma or tab, belongs to another separator's cell.
    let has_inner_quote =
        |cell: &str| !cell.starts_with('"') && (cell.contains(",\"") || cell.contains("\t\""));
    let is_cut = |cell: &str| {
        cell.starts_with('"') && (!cell[1..].ends_with('"') || cell.matches('"').count() % 2 == 1)
    };
    if row.len() < 2 || row.cells().any(|cell| has_inner_quote(cell) || is_cut(cell)) {
        return 0.0;
    }
    let (mut values, mut words, mut is_undivided) = (0.0_f64, 0.0, false);
    for cell in row.cells() {
        let kind = style.kind(cell);
        values += f64::from(kind.is_value());
        words += f64::from(kind == Cell::Word);
        is_undivided |= kind == Cell::Word && is_several_cells(cell, separator, style);
    }
    // A table of words alone has a little merit, but prose has none.
    let least = if separator == BLANKS { 0.0 } else { 0.01 };
    let merit = (values / (values + words).max(1.0)).sqrt().max(least);
    if is_undivided { merit / 10.0 } else { merit }
}

/// Whether a word is more likely a run of cells that another separator would divide.
fn is_several_cells(word: &str, separator: u8, style: &Style) -> bool {
    let is_value = |part| style.kind(part).is_value();
    let is_quoted = word.starts_with('"') && word.ends_with('"');
    !is_quoted
        && (word.contains(['"', '\t', ';'])
            || (separator == BLANKS && word.contains(','))
            || word.split(' ').filter(|&part| is_value(part)).count() * 2
                > word.split_whitespace().count() + 1)
}

/// Whether tabs come in runs that line up the columns, and so mark no empty cells.
fn tabs_only_align(sheet: &Sheet) -> bool {
    let mut rows = sheet.rows(0..sheet.len()).filter(|row| row.len() > 1);
    let Some(first) = rows.next() else { return false };
    let words = |row: Row| split::cells(row.source(), BLANKS).len();
    rows.clone().any(|row| row.filled() != first.filled())
        && rows.all(|row| words(row) == words(first))
}
