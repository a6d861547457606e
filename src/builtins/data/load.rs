//! `load` and `date`.

use std::io::ErrorKind;
use std::path::Path;

use super::{TableValue, file_failure};
use crate::data::{self, DateOrder, DecimalMark, Header, Options, TimeUnit};
use crate::interpreter::{
    Argument, Builtin, Call, Diagnostic, FromValue, Parameter, Result, Use, Value, Vector, suggest,
};
use crate::number;

pub const BUILTINS: &[Builtin] = &[
    Builtin::command(
        "load",
        "Reads a CSV, TSV, blank-separated, JSON, xlsx, xls or ods file into a table.",
        load,
    )
    .takes(&[
        Parameter::required("file", "the path, relative to the script"),
        Parameter::named("sheet", "a workbook's sheet, by name or index; the first with a table"),
        Parameter::named(
            "separator",
            "the character between cells, `\"tab\"`, or `\" \"` for any blanks",
        ),
        Parameter::named("decimal", "the decimal mark, `\".\"` or `\",\"`"),
        Parameter::named("dates", "the order in 01/02/2024: `\"dmy\"` or `\"mdy\"`"),
        Parameter::named(
            "header",
            "the line that names the columns, counted from 1; `true` for the first, `false` \
                 for none",
        ),
        Parameter::named("skip", "how many lines to pass over at the top"),
        Parameter::named("rows", "how many rows of data to read"),
        Parameter::named(
            "missing",
            "further marks for a missing value, such as `-999` or `[\"bad\", \"off\"]`",
        ),
        Parameter::named("text", "columns to keep as words, by name or index"),
        Parameter::named("comments", "`false` to read lines that start with #, % or // as rows"),
        Parameter::named(
            "encoding",
            "that of a file with no byte order mark, such as `\"windows-1252\"`; UTF-8",
        ),
    ])
    .details(
        "The separator, decimal mark, header and each column's kind are worked out from \
         the file; the options are for when an error asks for one. `t.speed`, \
         `t[\"J-D\"]` and `t[0]` are columns, `t[t.speed > 10]` and `t[0..4]` are rows, \
         and `t[rows, columns]` picks both. An empty or marked cell is `nan`. Dates count \
         days since 1970-01-01, and times of day count seconds.",
    )
    .example(
        "save table(a=[1, 2, 3], b=[2, 4, 7]) \"pairs.csv\"\n\
         t = load \"pairs.csv\"\n\
         t[t.b > 2]",
    )
    .see(&["fit", "save", "date", "files"]),
    Builtin::function("date", "The number that `load` gives for a date or a time of day.", date)
        .takes(&[Parameter::required(
            "text",
            "a date such as `\"2024-01-31 18:00\"`, or a time such as `\"18:00\"`",
        )])
        .details("A date counts days since 1970-01-01, and a time alone counts seconds.")
        .example("date(\"2024-03-01\") - date(\"2024-02-01\")")
        .see(&["load"]),
];

fn load(call: &mut Call) -> Result<Value> {
    let name: String = call.get("file")?;
    let path = call.path(&name);
    let loaded = data::load(&path, &options(call)?).map_err(|error| match error {
        data::Error::Io(error) if error.kind() == ErrorKind::NotFound => not_found(&path),
        other => file_failure("load", &path, other),
    });
    let loaded = call.required("file")?.blame(loaded)?;
    call.interpreter.state.files.record(&path, Use::Loaded);
    for note in loaded.notes {
        call.warn(format!("{name}: {note}"))?;
    }
    Ok(TableValue::loaded(loaded.table).into())
}

fn not_found(path: &Path) -> Diagnostic {
    let error = Diagnostic::new(format!("there is no file \"{}\"", path.display()));
    let whole = std::path::absolute(path).unwrap_or_default();
    let folder = whole.parent().unwrap_or(&whole);
    let entries = folder.read_dir().into_iter().flatten().flatten().take(10_000);
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    match suggest::nearest(&whole.file_name().unwrap_or_default().to_string_lossy(), names) {
        Some(meant) => error.help(format!("did you mean \"{meant}\"?")),
        None => error.help(format!("it was looked for in {}", folder.display())),
    }
}

fn options(call: &Call) -> Result<Options> {
    let words = |name| call.argument(name).map_or(Ok(vec![]), texts);
    Ok(Options {
        separator: call.argument("separator").map(separator).transpose()?,
        decimal: choice(call, "decimal", [(".", DecimalMark::Point), (",", DecimalMark::Comma)])?,
        dates: choice(
            call,
            "dates",
            [("dmy", DateOrder::DayFirst), ("mdy", DateOrder::MonthFirst)],
        )?,
        header: call.argument("header").map_or(Ok(Header::Detect), header)?,
        skip: call.option("skip")?.unwrap_or(0),
        rows: call.option("rows")?,
        missing: words("missing")?,
        text: words("text")?,
        no_comments: call.option("comments")? == Some(false),
        sheet: call.argument("sheet").map(|sheet| text(sheet, &sheet.value)).transpose()?,
        encoding: call.option("encoding")?,
    })
}

fn choice<T: Copy>(call: &Call, name: &str, choices: [(&str, T); 2]) -> Result<Option<T>> {
    let Some(argument) = call.argument(name) else { return Ok(None) };
    let given = String::from_value(&argument.value)?;
    match choices.iter().find(|choice| Some(choice.0) == given.as_deref()) {
        Some(choice) => Ok(Some(choice.1)),
        None => Err(argument.mismatch(&format!("\"{}\" or \"{}\"", choices[0].0, choices[1].0))),
    }
}

fn separator(argument: &Argument) -> Result<u8> {
    match argument.to::<String>()?.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[character] if !character.is_ascii_alphanumeric() && character != b'"' => Ok(character),
        _ => Err(argument.mismatch("one punctuation mark, \" \" or \"tab\"")),
    }
}

fn header(argument: &Argument) -> Result<Header> {
    match (&argument.value, usize::from_value(&argument.value)?) {
        (Value::Bool(true), _) => Ok(Header::First),
        (Value::Bool(false), _) => Ok(Header::Absent),
        (_, Some(line @ 1..)) => Ok(Header::Line(line)),
        _ => Err(argument.mismatch("true, false, or the number of a line, counted from 1")),
    }
}

/// A string or a number, or several of them.
fn texts(argument: &Argument) -> Result<Vec<String>> {
    match &argument.value {
        Value::List(list) => list.items().iter().map(|item| text(argument, item)).collect(),
        Value::Array(_) => {
            Ok(argument.to::<Vector>()?.iter().map(|&value| number::exact(value)).collect())
        }
        value => Ok(vec![text(argument, value)?]),
    }
}

fn text(argument: &Argument, value: &Value) -> Result<String> {
    match value {
        Value::Text(text) => Ok(text.to_string()),
        Value::Number(value) => Ok(number::exact(*value)),
        _ => Err(argument.mismatch("a string or a number")),
    }
}

fn date(call: &mut Call) -> Result<Value> {
    let text: String = call.get("text")?;
    match TimeUnit::Days.parse(text.trim()).or_else(|| TimeUnit::Seconds.parse(text.trim())) {
        Some(value) => Ok(value.into()),
        None => Err(call
            .required("text")?
            .mismatch("a date such as \"2024-01-31\", or a time such as \"18:00\"")),
    }
}
