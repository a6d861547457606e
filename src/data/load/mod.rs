//! Reading a table from a file as people save it.
//!
//! Text is decoded, split into a [`Sheet`] of cells by the separator that suits it best, and
//! searched for the [`Layout`] of the table: first its body, and then the names above that. Then
//! each column gets a kind and a style. Whatever is left out or filled in is noted, and whatever
//! has two readings is an error.

mod body;
mod bulk;
mod columns;
mod header;
mod json;
mod layout;
mod options;
mod pattern;
mod separator;
mod sheet;
mod split;
mod workbook;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use columns::Typed;
use encoding_rs::Encoding;
use layout::Layout;
pub use options::{Header, Options};
use pattern::Pattern;
use sheet::{Sheet, excerpt};

use super::{Column, Error, Result, Table};
use crate::numerics;

/// The cells at the start of a file from which its separator and its pattern are judged.
const SAMPLE_CELLS: usize = 4000;

/// The rows from which the spelling of a column is judged.
const SAMPLE_ROWS: usize = 20;

/// A table, with what the user should know of how it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    /// The table.
    pub table: Table,
    /// One remark for each kind of thing that was left out or filled in.
    pub notes: Vec<String>,
}

/// Reads a CSV, TSV, blank-separated, JSON, xlsx, xls or ods file.
///
/// ```no_run
/// use orthofit::data::{Options, load};
///
/// let cars = load("cars.csv", &Options::default())?.table;
/// let speed = cars.numbers("speed");
/// # Ok::<(), orthofit::data::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Loaded> {
    // A pipe or a device has no size, and may have no end.
    const MOST_FROM_STREAM: u64 = 1 << 28;
    let path = path.as_ref();
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_json = ["json", "jsonl", "ndjson"].iter().any(|json| ending == *json);
    let is_ordinary =
        !is_json && options.rows.is_none() && options.encoding.is_none() && options.sheet.is_none();
    if size >= bulk::LEAST_SIZE
        && is_ordinary
        && let Some(reading) = bulk::read(path, size, options)
    {
        return reading.finish();
    }
    numerics::monitor::checkpoint()?;
    check_length(size)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize).map_err(std::io::Error::from)?;
    let most = size.max(MOST_FROM_STREAM) + 1;
    if file.take(most).read_to_end(&mut bytes)? as u64 == most {
        return Err(too_large("the limit for a stream is 256 MiB"));
    }
    if is_json {
        json::read(&decode(&bytes, options)?.0, options)?.finish()
    } else {
        parse(&bytes, options)
    }
}

/// Reads the contents of a CSV, TSV, blank-separated, xlsx, xls or ods file.
///
/// ```
/// use orthofit::data::{Options, parse};
///
/// let table = parse(b"Run 7\n\nt;y\n0,5;1,25\n1,5;NA\n", &Options::default())?.table;
/// assert_eq!(table.numbers("t"), Some(&[0.5, 1.5][..]));
/// # Ok::<(), orthofit::data::Error>(())
/// ```
pub fn parse(bytes: &[u8], options: &Options) -> Result<Loaded> {
    // A zip archive holds xlsx or ods, and a compound file xls.
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return workbook::read(bytes, options)?.finish();
    }
    if options.sheet.is_some() {
        return Err(Error::content(
            "it is not a workbook, so it has no sheets",
            "leave out `sheet=`",
        ));
    }
    let (text, has_replacements) = decode(bytes, options)?;
    check_length(text.len() as u64)?;
    if text.bytes().take(64).filter(|byte| *byte < 9).count() > 3 {
        return Err(Error::content(
            "it holds binary data, not text",
            "save it as CSV or xlsx; for UTF-16 with no byte order mark, add \
                 `encoding=\"utf-16le\"`",
        ));
    }
    let mut reading = Reading::of_text(&text, options)?;
    if has_replacements {
        reading.notes.push(
            "bytes that are not UTF-8 are shown as �; `encoding=\"windows-1252\"` reads a \
             file from Excel on Windows"
                .into(),
        );
    }
    reading.finish()
}

/// The text, and whether some bytes had no meaning. A byte order mark overrides the options.
fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<(std::borrow::Cow<'a, str>, bool)> {
    let label = options.encoding.as_deref().unwrap_or("utf-8");
    let encoding = Encoding::for_label(label.as_bytes()).ok_or_else(|| {
        let help = "some that are known: \"utf-8\", \"windows-1252\", \"utf-16le\", \"shift_jis\"";
        Error::content(format!("there is no encoding {}", excerpt(label)), help)
    })?;
    let (text, _, has_replacements) = encoding.decode(bytes);
    Ok((text, has_replacements))
}

fn check_length(bytes: u64) -> Result<()> {
    let limit = "the limit is 4 GiB, unless every row is regular";
    u32::try_from(bytes).map(drop).map_err(|_| too_large(limit))
}

fn too_large(limit: &str) -> Error {
    numerics::Error::Limit(format!("it is too large: {limit}")).into()
}

/// Every column of a file, even the empty ones, and what it takes to read more rows.
struct Reading<'a> {
    columns: Vec<Typed<'a>>,
    notes: Vec<String>,
    /// The separator, if the data runs to the end and shows what further rows would be like.
    open_separator: Option<u8>,
}

impl<'a> Reading<'a> {
    fn of_text(text: &str, options: &'a Options) -> Result<Self> {
        if text.starts_with("{\"") {
            return json::read(text, options);
        }
        let split = |options: &Options| {
            Sheet::split(text, separator::detect(text, options)?, options, usize::MAX)
        };
        let mut sheet = split(options)?;
        // Rows may be labelled "#1", "#2", and so on.
        let is_label = |(_, text): &(usize, &str)| text[1..].starts_with(char::is_alphanumeric);
        if sheet.comments.iter().any(is_label)
            && Pattern::of(&sheet, 0..sheet.len(), options.style()).is_none()
        {
            sheet = split(&Options { no_comments: true, ..options.clone() })?;
        }
        Self::of_sheet(&sheet, options)
    }

    fn of_sheet(sheet: &Sheet, options: &'a Options) -> Result<Self> {
        if sheet.len() == 0 {
            let help = if options.lines_to_skip() > 0 {
                "`skip=` or `header=` passes its end"
            } else {
                "save or export it again"
            };
            return Err(Error::content("it is empty: it has no rows", help));
        }
        Self::laid_out(sheet, Layout::of(sheet, options)?, options)
    }

    fn laid_out(sheet: &Sheet, mut layout: Layout, options: &'a Options) -> Result<Self> {
        let columns = columns::read(sheet, &mut layout, options)?;
        let is_open = layout.body.last().is_some_and(|last| last + 1 == sheet.len())
            && layout.body.len() > layout.body[0] + 1;
        Ok(Self {
            columns,
            notes: layout.notes,
            open_separator: sheet.separator.filter(|_| is_open),
        })
    }

    /// Drops the columns with neither a name nor a value, and tells repeated names apart.
    fn finish(self) -> Result<Loaded> {
        let Self { columns, mut notes, .. } = self;
        let mut columns: Vec<Column> = columns.into_iter().map(|typed| typed.column).collect();
        let is_void = |column: &Column| {
            column.name.is_empty()
                && column.values().is_some_and(|values| values.iter().all(|value| value.is_nan()))
        };
        // With no names to go by, a gap must not shift the columns to its right.
        let has_names = columns.iter().any(|column| !column.name.is_empty());
        columns.drain(..columns.iter().position(|column| !is_void(column)).unwrap_or(0));
        let last = columns.iter().rposition(|column| !is_void(column));
        columns.truncate(last.map_or(columns.len(), |last| last + 1));
        columns.retain(|column| !has_names || !is_void(column));
        notes.extend(rename_repeats(&mut columns));
        Ok(Loaded { table: Table::new(columns)?, notes })
    }
}

/// Numbers each repeat of a name, as `x_2`, passing over names that are taken. Gives a note for each.
fn rename_repeats(columns: &mut [Column]) -> Vec<String> {
    let taken: HashSet<String> = columns.iter().map(|column| column.name.clone()).collect();
    let (mut counts, mut notes) = (HashMap::new(), Vec::new());
    for column in columns.iter_mut().filter(|column| !column.name.is_empty()) {
        let count = counts.entry(column.name.clone()).or_insert(0_usize);
        *count += 1;
        if *count == 1 {
            continue;
        }
        let numbered = |count: usize| format!("{}_{count}", column.name);
        while taken.contains(&numbered(*count)) {
            *count += 1;
        }
        let name = numbered(*count);
        let (old, new) = (excerpt(&column.name), excerpt(&name));
        notes.push(format!("the name {old} is repeated, so one column is called {new}"));
        column.name = name;
    }
    notes
}
