//! Reading a sheet of an xlsx workbook. Its cells are spelt as in a CSV file, and then take the
//! same path as any other.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::pattern::Pattern;
use super::sheet::{Sheet, excerpt};
use super::{Options, Reading};
use crate::data::{Error, Result, TimeUnit, cell};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The sheet that the options name, or else the first visible one with two rows of values.
pub fn read<'a>(bytes: &[u8], options: &'a Options) -> Result<Reading<'a>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().to_vec();
    let sheets: Vec<_> = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).collect();
    let names: Vec<String> = sheets.iter().map(|sheet| excerpt(&sheet.name)).collect();
    if let Some(wanted) = &options.sheet {
        let by_name =
            sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        let Some(sheet) = by_name.or_else(|| sheets.get(wanted.parse::<usize>().ok()?)) else {
            let help = format!("its sheets, from index 0, are {}", names.join(", "));
            return Err(Error::content(format!("there is no sheet {}", excerpt(wanted)), help));
        };
        return Reading::of_sheet(&cells(&mut workbook, &sheet.name, options)?, options);
    }
    let mut chosen = (Sheet::default(), "");
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let cells = cells(&mut workbook, &sheet.name, options)?;
        let has_table =
            Pattern::of(&cells, options.style()).is_some_and(|pattern| pattern.rows > 1);
        if has_table || chosen.0.len() == 0 {
            chosen = (cells, &sheet.name);
        }
        if has_table {
            break;
        }
    }
    let mut reading = Reading::of_sheet(&chosen.0, options)?;
    if sheets.len() > 1 {
        let (name, names) = (excerpt(chosen.1), names.join(", "));
        reading.notes.insert(0, format!("read the sheet {name}; `sheet=` chooses among {names}"));
    }
    Ok(reading)
}

/// Cells are taken one by one: a stray one in a far corner must not make a vast, empty grid.
fn cells(workbook: &mut Workbook, name: &str, options: &Options) -> Result<Sheet<'static>> {
    const COLUMNS: u32 = 1 << 14;
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut sheet = Sheet::default();
    let (mut line, mut next_column) = (0, 0);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (row, column) = cell.get_position();
        if *cell.get_value() == DataRef::Empty
            || (row as usize) < options.lines_to_skip()
            || column >= COLUMNS
        {
            continue;
        }
        if row as usize + 1 != line {
            sheet.end_row(line)?;
            (line, next_column) = (row as usize + 1, 0);
        }
        (next_column..column).try_for_each(|_| sheet.push(""))?;
        sheet.push(&spelling(cell.get_value()))?;
        next_column = column + 1;
    }
    sheet.end_row(line)?;
    Ok(sheet)
}

fn spelling(value: &DataRef) -> String {
    match value {
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => cell::unmistakable(*value),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            cell::quoted(text.trim())
        }
        DataRef::SharedString(text) => cell::quoted(text.trim()),
        DataRef::Bool(value) => value.to_string(),
        DataRef::DateTime(moment) => {
            date(moment).unwrap_or_else(|| cell::unmistakable(moment.as_f64()))
        }
        DataRef::Error(_) | DataRef::Empty => "#N/A".into(),
    }
}

/// A date or a time, to the millisecond that spreadsheets keep.
fn date(moment: &ExcelDateTime) -> Option<String> {
    const YEAR_10000: f64 = 2_958_466.0;
    let days = Some(moment.as_f64()).filter(|days| (0.0..YEAR_10000).contains(days))?;
    if moment.is_duration() || days < 1.0 {
        return TimeUnit::Seconds.format((days * 86_400_000.0).round() / 1000.0);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    Some(format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}"))
}

fn damaged(error: XlsxError) -> Error {
    Error::content(
        format!("it is not an xlsx workbook that can be read ({error})"),
        "save it again from the spreadsheet, as xlsx or CSV",
    )
}
