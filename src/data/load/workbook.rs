//! Reading a sheet of an xlsx, xls or ods workbook. Its cells are spelt as in a CSV file, and then
//! take the same path as any other.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{CellType, Data, ExcelDateTime, Range, Reader, SheetType, SheetVisible, Sheets};

use super::pattern::Pattern;
use super::sheet::{Sheet, excerpt};
use super::{Options, Reading};
use crate::data::{Error, Result, TimeUnit, cell};
use crate::number::listed;
use crate::numerics::monitor::checkpoint;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// A row, a column, and what stands there. `Data::Empty` is a formula with no stored value.
type Placed = ((u32, u32), Data);

/// The sheet that the options name, or else the first visible one with two rows of values.
pub fn read<'a>(bytes: &[u8], options: &'a Options) -> Result<Reading<'a>> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names = sheets.iter().map(|sheet| excerpt(&sheet.name)).collect::<Vec<_>>().join(", ");
    let mut offered: Vec<_> =
        sheets.iter().filter(|s| s.visible == SheetVisible::Visible).collect();
    if let Some(wanted) = &options.sheet {
        let by_name =
            sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        let Some(sheet) = by_name.or_else(|| sheets.get(wanted.parse::<usize>().ok()?)) else {
            let help = format!("its sheets, from index 0, are {names}");
            return Err(Error::content(format!("there is no sheet {}", excerpt(wanted)), help));
        };
        offered = vec![sheet];
    }
    let (mut chosen, mut unstored, mut name) = (Sheet::default(), vec![], String::new());
    for sheet in offered {
        let (cells, rows) = spelt(&mut workbook, &sheet.name, options)?;
        let has_table = Pattern::of(&cells, 0..cells.len(), options.style())
            .is_some_and(|pattern| pattern.rows > 1);
        if has_table || chosen.len() == 0 {
            (chosen, unstored, name) = (cells, rows, excerpt(&sheet.name));
        }
        if has_table {
            break;
        }
    }
    let mut reading = Reading::of_sheet(&chosen, options)?;
    if sheets.len() > 1 && options.sheet.is_none() {
        reading.notes.insert(0, format!("read the sheet {name}; `sheet=` chooses among {names}"));
    }
    if !unstored.is_empty() {
        reading.notes.push(format!(
            "a formula has no stored value in {}, and is read as missing; open the file in a \
             spreadsheet and save it, which computes the values",
            listed(&unstored, "row")
        ));
    }
    Ok(reading)
}

/// The cells of a sheet, in the order of reading.
fn cells(workbook: &mut Workbook, name: &str) -> Result<Vec<Placed>> {
    let mut cells = Vec::new();
    if let Sheets::Xlsx(workbook) = workbook {
        // One by one: a stray cell in a far corner must not make a vast, empty grid.
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            checkpoint()?;
            let value = Data::from(cell.value);
            cells.extend(
                (value != Data::Empty || cell.formula.is_some()).then_some((cell.pos, value)),
            );
        }
        return Ok(cells);
    }
    let values = workbook.worksheet_range(name).map_err(damaged)?;
    cells.extend(placed(&values, Data::clone));
    let formulas = workbook.worksheet_formula(name).map_err(damaged)?;
    cells.extend(placed(&formulas, |_| Data::Empty));
    cells.sort_by_key(|cell| cell.0);
    cells.dedup_by_key(|cell| cell.0);
    Ok(cells)
}

fn placed<T: CellType>(range: &Range<T>, data: fn(&T) -> Data) -> impl Iterator<Item = Placed> {
    let (top, left) = range.start().unwrap_or_default();
    let place = move |row, column| (top + row as u32, left + column as u32);
    range.used_cells().map(move |(row, column, cell)| (place(row, column), data(cell)))
}

/// A sheet as text, and the rows that have a formula with no stored value.
fn spelt(
    workbook: &mut Workbook,
    name: &str,
    options: &Options,
) -> Result<(Sheet<'static>, Vec<usize>)> {
    const COLUMNS: u32 = 1 << 14;
    let mut cells = cells(workbook, name)?;
    cells.retain(|((row, column), value)| {
        *row as usize >= options.lines_to_skip() && *column < COLUMNS && *value != *""
    });
    // A time past 24 hours is stored as a date in 1900. True dates are whole, or reach a later year.
    let mut clocks: HashMap<u32, (bool, bool)> = HashMap::new();
    for ((_, column), value) in &cells {
        if let Data::DateTime(moment) = value {
            let (has_hours, is_late) = clocks.entry(*column).or_default();
            *has_hours |= moment.as_f64() < 1.0 || moment.as_f64().fract() != 0.0;
            *is_late |= moment.as_f64() > 366.0;
        }
    }
    let (mut sheet, mut unstored) = (Sheet::default(), Vec::new());
    let (mut line, mut next_column) = (0, 0);
    for ((row, column), value) in cells {
        if row as usize + 1 != line {
            sheet.end_row(line)?;
            (line, next_column) = (row as usize + 1, 0);
        }
        unstored.extend((value == Data::Empty && unstored.last() != Some(&line)).then_some(line));
        (next_column..column).try_for_each(|_| sheet.push(""))?;
        sheet.push(&match value {
            Data::Int(value) => value.to_string(),
            Data::Float(value) => cell::unmistakable(value),
            Data::String(text) | Data::DateTimeIso(text) => cell::quoted(text.trim()),
            // An ods file writes a time as PT25H30M00S.
            Data::DurationIso(text) => text.replace(['H', 'M'], ":").replace(['P', 'T', 'S'], ""),
            Data::Bool(value) => value.to_string(),
            Data::DateTime(moment) => date(&moment, clocks[&column] == (true, false))
                .unwrap_or_else(|| cell::unmistakable(moment.as_f64())),
            Data::Error(_) | Data::Empty => "#N/A".into(),
        })?;
        next_column = column + 1;
    }
    sheet.end_row(line)?;
    Ok((sheet, unstored))
}

/// A date or a time, to the millisecond that spreadsheets keep.
fn date(moment: &ExcelDateTime, is_clock: bool) -> Option<String> {
    const YEAR_10000: f64 = 2_958_466.0;
    let days = Some(moment.as_f64()).filter(|days| (0.0..YEAR_10000).contains(days))?;
    if is_clock || moment.is_duration() || days < 1.0 {
        return TimeUnit::Seconds.format((days * 86_400_000.0).round() / 1000.0);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    Some(format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}"))
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::content(
        format!("it is not a workbook that can be read ({error})"),
        "save it again from the spreadsheet, with no password, as xlsx or CSV",
    )
}
