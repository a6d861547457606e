//! Reading the names of the columns from a row or a comment.

use super::pattern::{Pattern, is_mistyped};
use super::sheet::{Row, Sheet, is_empty};
use super::split::{self, BLANKS};
use crate::data::cell::{self, Cell};

pub fn names<'a>(cells: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let name = |cell: &str| match cell::words(cell) {
        marked if cell.trim_start_matches('"').starts_with('\'') => marked.into(),
        words => words.trim().into(),
    };
    cells.into_iter().map(name).collect()
}

/// The names in row `index`, if they can head the data that starts in row `start`.
pub fn in_row(sheet: &Sheet, index: usize, start: usize, pattern: &Pattern) -> Option<Vec<String>> {
    let (row, width) = (sheet.row(index), pattern.numeric.len());
    if row.len() + 1 == width
        && has_row_names(sheet, start, pattern)
        && (row.len() > 1 || row.cell(0).starts_with('"'))
    {
        return Some(names([""].into_iter().chain(row.cells())));
    }
    if sheet.separator == Some(BLANKS) {
        return in_line(row.source(), BLANKS, width);
    }
    let named = row.cells().filter(|cell| !is_empty(cell)).count();
    let in_use = pattern.numeric.iter().filter(|&&numeric| numeric).count();
    // A lone cell over several columns is a title, unless it names all but an index.
    let is_title =
        named == 1 && width > 1 && !is_empty(row.cell(0)) && (in_use > 1 || row.len() == 1);
    if is_title {
        return in_line(row.source(), BLANKS, width)
            .filter(|_| sheet.separator == Some(b'\t') && row.len() == 1);
    }
    Some(names(row.cells()))
}

/// Whether the first column labels the rows as R does, which gives it no name.
fn has_row_names(sheet: &Sheet, start: usize, pattern: &Pattern) -> bool {
    let is_label = |(row, number): (Row, usize)| {
        let label = row.cell(0);
        let is_count = sheet.separator != Some(b',') && label == number.to_string();
        label.starts_with('"') || !pattern.numeric[0] || is_count
    };
    sheet.separator.is_some() && sheet.rows(start..sheet.len()).zip(1..20).all(is_label)
}

/// The names in the comments just above row `start`, passing over rules and units.
pub fn in_comments(sheet: &Sheet, start: usize, pattern: &Pattern) -> Option<Vec<String>> {
    let first_line = sheet.row(start).line;
    let has_words = |text: &str| text.contains(char::is_alphabetic) && !text.starts_with("```");
    let above =
        sheet.comments.iter().rev().filter(|(line, text)| *line < first_line && has_words(text));
    let mut candidates =
        above.map(|(_, text)| in_comment(text, sheet.separator, pattern.numeric.len()));
    let nearest = candidates.next()??;
    let are_units = nearest.iter().all(|name| is_unit(name));
    Some(candidates.next().flatten().filter(|_| are_units).unwrap_or(nearest))
}

/// The `width` names in a comment. Its `#` may itself head a column that counts the rows.
pub fn in_comment(comment: &str, separator: Option<u8>, width: usize) -> Option<Vec<String>> {
    let line = comment.trim_start_matches(['#', '%', '/']).trim_matches(' ');
    let separator = separator.unwrap_or(BLANKS);
    [separator, BLANKS, b','].into_iter().find_map(|separator| in_line(line, separator, width))
}

/// The `width` names in a line, which may have a label such as "Data:", and blanks within names.
fn in_line(line: &str, separator: u8, width: usize) -> Option<Vec<String>> {
    let is_labelled = split::cells(line, separator)[0].ends_with(':');
    let line =
        if is_labelled { line.split_once(':').filter(|_| width > 1)?.1.trim_start() } else { line };
    let cells = split::cells(line, separator);
    if separator != BLANKS {
        return (cells.len() == width).then(|| names(cells));
    }
    let spaced = line
        .split('\t')
        .flat_map(|part| part.split("  "))
        .map(str::trim)
        .filter(|part| !part.is_empty());
    let ways = [
        with_units_joined(&cells),
        names(spaced),
        names(cells.iter().map(|cell| cell.trim_end_matches(','))),
    ];
    let way = ways.into_iter().find(|names| names.len() == width)?;
    Some(way.iter().map(|name| name.trim_end_matches(',').into()).collect())
}

/// The names, with a bracketed unit joined to the word before it: "time (s)".
fn with_units_joined(cells: &[&str]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for name in names(cells.iter().copied()) {
        match joined.last_mut() {
            Some(last) if name.starts_with(['(', '[']) => *last += &format!(" {name}"),
            _ => joined.push(name),
        }
    }
    joined
}

/// Whether a row is ",0,1,2", as pandas heads columns that have no names.
pub fn is_numbering(row: Row) -> bool {
    let mut numbers = row.cells().skip(1).zip(0..);
    row.len() > 1
        && row.cell(0).is_empty()
        && numbers.all(|(cell, index)| cell == index.to_string())
}

/// Whether row `index`, which passes for the first of the data, is a header such as "t,2019,2020".
pub fn has_numbers_for_names(sheet: &Sheet, index: usize, pattern: &Pattern) -> bool {
    let is_headed = index > 0 && sheet.row(index - 1).filled() + 1 >= pattern.width().max(3);
    if is_headed || index + 1 >= sheet.len() {
        return false;
    }
    let (row, next) = (sheet.row(index), sheet.row(index + 1));
    let has_name = pattern.style.kind(row.cell(0)) == Cell::Word && !is_mistyped(row.cell(0));
    let stands_out = match pattern.numeric[0] {
        true => pattern.census(row).values > 0 && pattern.census(next).words == 0,
        false => {
            row.len() > 2 && ends_in_years(row) && !next.cells().any(|cell| year(cell).is_some())
        }
    };
    has_name && row.len() == pattern.width() && stands_out
}

/// Whether the cells after the leading words of a row are years, in order.
pub fn ends_in_years(row: Row) -> bool {
    let cells = row.cells().skip_while(|cell| cell.contains(char::is_alphabetic));
    cells.map(year).collect::<Option<Vec<u16>>>().is_some_and(|years| {
        !years.is_empty() && (years.is_sorted_by(|a, b| a < b) || years.is_sorted_by(|a, b| a > b))
    })
}

fn year(cell: &str) -> Option<u16> {
    cell.trim_matches(['"', ' ']).parse().ok().filter(|year| (1800..=2200).contains(year))
}

/// Whether a row gives the units of the columns, or is a rule under their names.
pub fn is_units(row: Row, pattern: &Pattern) -> bool {
    let is_fit = |(text, &numeric): (&str, &bool)| {
        let is_dash = text.chars().all(|c| "-:=\"".contains(c));
        is_dash
            || (pattern.style.kind(text) == Cell::Word && (!numeric || is_unit(&cell::words(text))))
    };
    let is_shown = |(text, &numeric): (&str, &bool)| numeric && !is_empty(text);
    row.cells().zip(&pattern.numeric).all(is_fit) && row.cells().zip(&pattern.numeric).any(is_shown)
}

fn is_unit(text: &str) -> bool {
    const PREFIXED: &str =
        "m g s A K mol cd Hz N Pa J W C V F Ω S T H L l eV bar Wh Ah Ohm ohm rad M";
    const OTHERS: &str = "% ppm ppb deg degC degF dB dBm min h hr sec d day days yr year years in \
        ft mph rpm psi lb atm Torr mmHg au a.u. AU counts count volts volt amps \
        second seconds metres meters";
    let is_simple = |part: &str| {
        let part = part.trim_end_matches(|c: char| c.is_numeric() || "^-⁻".contains(c));
        let bare = part.strip_prefix(['p', 'n', 'u', 'µ', 'μ', 'm', 'c', 'h', 'k', 'M', 'G']);
        part.is_empty()
            || part.starts_with(['°', char::REPLACEMENT_CHARACTER])
            || OTHERS.split(' ').any(|unit| unit.eq_ignore_ascii_case(part))
            || PREFIXED.split(' ').any(|unit| unit == part || Some(unit) == bare)
    };
    (text.starts_with(['(', '[']) && text.ends_with([')', ']']))
        || text.split(['/', '*', '·', ' ']).all(is_simple)
}
