//! `save`: a value to a file, in the format of its ending.

use std::path::Path;

use super::fit_report::{CANCELLING, digits_to_reproduce};
use super::{FitValue, file_failure};
use crate::data::{Column, Format, Language, Table};
use crate::interpreter::polynomial::powers;
use crate::interpreter::{
    Argument, Array, Builtin, Call, Diagnostic, FromValue, Object, Parameter, Result, Use, Value,
    Vector,
};
use crate::numerics::{Function, Interval, Polynomial};
use crate::output::{Figure, Grid, Output};
use crate::{files, number};

pub const BUILTINS: &[Builtin] =
    &[Builtin::command("save", "Writes a value to a file, in the format of its ending.", save)
        .takes(&[
            Parameter::required(
                "value",
                "a number, vector, matrix, table, result, plot, polynomial or fit",
            ),
            Parameter::required("file", "the path, relative to the script"),
            Parameter::named(
                "on",
                "for code, the interval on which it is valid; that of the fit or polynomial",
            ),
            Parameter::flag("replace", "write over a file that this run has loaded"),
        ])
        .details(
            "`.csv`, `.tsv` and `.json` keep every digit, and `load` reads them back exactly. \
         `.md` and `.tex` are tables for a document, rounded as `digits` says, but for the \
         digits that a curve needs. `.png`, \
         `.svg` and `.pdf` are plots. `.c` and `.py` hold a polynomial or fit as a \
         function in a centred, scaled variable, named after the file. If writing fails, \
         an older file of that name stays as it was.",
        )
        .example(
            "f = fit [0, 1, 2, 3] [1, 3, 4, 8] degree=1\n\
         save f \"line.csv\"\n\
         save f \"line.c\"",
        )
        .see(&["load", "plot", "table"])];

fn save(call: &mut Call) -> Result<Value> {
    let (argument, file) = (call.required("value")?.clone(), call.required("file")?.clone());
    if matches!(argument.value, Value::Text(_)) && !matches!(file.value, Value::Text(_)) {
        let advice = format!("write `save {} {}`", file.span.text(), argument.span.text());
        return Err(Diagnostic::new("`save` takes the value first, and then the file").help(advice));
    }
    let (path, files) = (call.path(&file.to::<String>()?), call.interpreter.state.files.clone());
    if files.record(&path, Use::None) == Use::Loaded && !call.flag("replace")? {
        let message =
            format!("this would replace \"{}\", which was loaded as data", path.display());
        return Err(Diagnostic::new(message)
            .at(&file.span)
            .help("choose another name, or add `replace` to write over it"));
    }
    file.blame(write(call, &argument, &path))?;
    files.record(&path, Use::Written);
    if call.interpreter.state.is_interactive {
        let what = match &argument.value {
            Value::Number(_) => "a number".into(),
            value => value.describe(),
        };
        call.emit(Output::Note(format!("saved {what} as {}", path.display())))?;
    }
    Ok(Value::Nothing)
}

fn write(call: &mut Call, argument: &Argument, path: &Path) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let write = |text: String| files::replace(path, |file| Ok(file.write_all(text.as_bytes())?));
    let written = match (Language::of(path), Format::of(path), argument.value.clone().plain()) {
        (Some(language), ..) => write(code(call, argument, language, path)?),
        (None, _, _) if let Some(on) = call.argument("on") => {
            return Err(Diagnostic::new("`on=` is for code, in a .c or .py file")
                .at(&on.span)
                .help("to save part of a plot, give `on=` to `plot`"));
        }
        (_, Some(Format::Json), Ok(Value::Number(value))) if value.is_finite() => {
            write(number::exact(value) + "\n")
        }
        (_, Some(format @ (Format::Markdown | Format::Latex)), _)
            if let Some(polynomial) = argument.value.polynomial() =>
        {
            let grid = coefficients(call, &argument.blame(table(&argument.value))?, polynomial)?;
            write(if format == Format::Latex { grid.to_latex() } else { grid.to_markdown() })
        }
        (_, Some(_), _) => argument.blame(table(&argument.value))?.save(path, call.digits()),
        _ if Figure::ENDINGS.contains(&ending.as_str()) => {
            return crate::builtins::plot::save(call, argument, path);
        }
        _ => {
            return Err(Diagnostic::new(
                "`save` goes by the file's ending, and does not know this one",
            )
            .help(
                "use .csv, .tsv, .json, .md or .tex for data, .png, .svg or .pdf for a \
                     plot, .c or .py for a polynomial",
            ));
        }
    };
    written.map_err(|error| file_failure("save", path, error))
}

/// The table of a fit or polynomial, with as many digits of the coefficients as its curve needs.
fn coefficients(call: &mut Call, table: &Table, polynomial: &Polynomial) -> Result<Grid> {
    let mut grid = table.grid(call.digits());
    let (Some(values), on) = (table.numbers("coefficient"), interval(call, polynomial)) else {
        return Ok(grid);
    };
    let needed = match on.is_finite() {
        true => digits_to_reproduce(
            polynomial,
            [on.lower(), on.upper()],
            &powers(polynomial)?,
            call.digits(),
        )?,
        false => 17,
    };
    if needed > 17 {
        call.warn(CANCELLING)?;
    }
    grid.rows.iter_mut().zip(values).for_each(|(row, &c)| row[1] = number::rounded(c, needed));
    Ok(grid)
}

/// Where a polynomial is meant to hold: on its data or its own interval, or else on the domain.
fn interval(call: &Call, polynomial: &Polynomial) -> Interval {
    let own = polynomial.own_interval().or(polynomial.basis().interval());
    own.filter(|own| own.is_finite()).unwrap_or_else(|| call.setup().domain())
}

fn code(call: &mut Call, argument: &Argument, language: Language, path: &Path) -> Result<String> {
    let (polynomial, remark) = match argument.value.downcast::<FitValue>() {
        Some(value) => (value.fit.polynomial()?.clone(), value.provenance()),
        None => (argument.to()?, String::new()),
    };
    let on = call.option("on")?.unwrap_or(interval(call, &polynomial));
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    if language.reserves(&name) {
        call.warn(format!("the name `{name}` is taken, so the function is `polynomial_{name}`"))?;
    }
    Ok(language.function(&name, &polynomial, on, &remark)?)
}

fn table(value: &Value) -> Result<Table> {
    if let Some(table) = value.object().and_then(Object::table) {
        return table;
    }
    if let Some(array) = Array::from_value(value)? {
        let view = array.view();
        let column =
            |index| Column::numbers("", view.col(index).iter().copied().collect::<Vec<f64>>());
        return Ok(Table::new((0..view.ncols()).map(column).collect())?);
    }
    value.object().map(of_fields).transpose()?.flatten().ok_or_else(|| {
        Diagnostic::new(format!("{} cannot be saved as a table", value.describe())).help(
            "a table takes numbers, vectors, matrices and results; a plot goes to .png, \
                 .svg or .pdf",
        )
    })
}

/// A result's fields side by side, where the shorter ones end in missing values.
fn of_fields(object: &dyn Object) -> Result<Option<Table>> {
    let mut fields = Vec::new();
    for name in object.fields() {
        let value = object.field(&name).transpose()?.unwrap_or_default();
        fields.extend(Vector::from_value(&value)?.map(|values| (name, values)));
    }
    let Some(rows) = fields.iter().map(|(_, values)| values.len()).max() else { return Ok(None) };
    let column = |(name, values): (String, Vector)| {
        Column::numbers(
            name,
            (0..rows).map(|row| values.get(row).copied().unwrap_or(f64::NAN)).collect::<Vec<_>>(),
        )
    };
    Ok(Some(Table::new(fields.into_iter().map(column).collect())?))
}
