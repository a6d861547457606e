//! `save`: a value to a file, in the format of its ending.

use std::path::Path;

use super::{FitValue, file_failure};
use crate::data::{Column, Format, Language, Table};
use crate::interpreter::{
    Argument, Array, Builtin, Call, Diagnostic, FromValue, Object, Parameter, Result, Value, Vector,
};
use crate::numerics::{Interval, Polynomial};
use crate::output::Figure;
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
        ])
        .details(
            "`.csv`, `.tsv` and `.json` keep every digit, and `load` reads them back exactly. \
         `.md` and `.tex` are tables for a document, rounded as `digits` says. `.png`, \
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
    let path = call.path(&file.to::<String>()?);
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let write = |text: String| files::replace(&path, |file| Ok(file.write_all(text.as_bytes())?));
    let written = match (Language::of(&path), Format::of(&path), argument.value.clone().plain()) {
        (Some(language), ..) => write(code(call, &argument, language, &path)?),
        (None, _, _) if call.argument("on").is_some() => {
            return Err(Diagnostic::new("`on=` is for code, in a .c or .py file")
                .help("to save part of a plot, give `on=` to `plot`"));
        }
        (_, Some(Format::Json), Ok(Value::Number(value))) if value.is_finite() => {
            write(number::exact(value) + "\n")
        }
        (_, Some(_), _) => argument.blame(table(&argument.value))?.save(&path, call.digits()),
        _ if Figure::ENDINGS.contains(&ending.as_str()) => {
            return crate::builtins::plot::save(call, &argument, &path).map(|()| Value::Nothing);
        }
        _ => {
            return Err(Diagnostic::new(
                "`save` goes by the file's ending, and does not know this one",
            )
            .at(&file.span)
            .help(
                "use .csv, .tsv, .json, .md or .tex for data, .png, .svg or .pdf for a \
                     plot, .c or .py for a polynomial",
            ));
        }
    };
    file.blame(written.map_err(|error| file_failure("save", &path, error)))?;
    Ok(Value::Nothing)
}

fn code(call: &Call, argument: &Argument, language: Language, path: &Path) -> Result<String> {
    let (polynomial, own, remark) = match argument.value.downcast::<FitValue>() {
        Some(value) => (
            value.fit.polynomial()?.clone(),
            value.fit.polynomial()?.basis().interval(),
            value.provenance(),
        ),
        None => {
            let polynomial: Polynomial = argument.to()?;
            let own = polynomial.basis().interval();
            (polynomial, own, String::new())
        }
    };
    let on: Interval =
        call.option("on")?.or(own.filter(|own| own.is_finite())).unwrap_or(call.setup().domain());
    Ok(language.function(
        &path.file_stem().unwrap_or_default().to_string_lossy(),
        &polynomial,
        on,
        &remark,
    )?)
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
