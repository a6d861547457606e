//! `json`: any value as text for another program.

use super::TableValue;
use crate::data::Format;
use crate::interpreter::{Builtin, Call, Diagnostic, Object, Parameter, Result, Value};
use crate::number;
use crate::numerics::monitor::checkpoint;
use crate::syntax::DiagnosticKind;

pub const BUILTINS: &[Builtin] = &[Builtin::function(
    "json",
    "A value as one line of JSON, with every digit.",
    |call: &mut Call| Value::text(&json(&call.get("value")?)?),
)
.takes(&[Parameter::required("value", "anything")])
.details(
    "A matrix is an array of rows, a table an object of columns, and a result an object of \
         its fields, with its plain value as `value`. `nan`, and a field that the result does not \
         have, are `null`. An infinity is the string `\"inf\"` or `\"-inf\"`.",
)
.example("print json([1, 0.1 + 0.2, nan])\nprint json(table(a=[1, 2], b=[\"u\", \"v\"]))")
.see(&["save", "print"])];

fn json(value: &Value) -> Result<String> {
    checkpoint()?;
    let array = |items: Result<Vec<String>>| Ok(format!("[{}]", items?.join(", ")));
    match value {
        Value::Nothing => Ok("null".into()),
        Value::Number(number) if number.is_nan() => Ok("null".into()),
        Value::Number(number) if number.is_finite() => Ok(number::exact(*number)),
        Value::Bool(truth) => Ok(truth.to_string()),
        Value::Text(text) => Ok(quoted(text)),
        Value::Array(numbers) => {
            array((0..numbers.len()).map(|i| json(&numbers.item(i))).collect())
        }
        Value::List(list) => array(list.items().iter().map(json).collect()),
        Value::Function(closure) => Ok(quoted(closure.source())),
        _ if let Some(TableValue { table, .. }) = value.downcast() => {
            let mut bytes = Vec::new();
            table
                .write(&mut bytes, Format::Json, 0)
                .map_err(|error| Diagnostic::new(error.to_string()))?;
            Ok(String::from_utf8_lossy(&bytes).lines().map(str::trim_start).collect())
        }
        Value::Object(object) if !object.fields().is_empty() => of_fields(&**object),
        Value::Object(object) if let Some(plain) = object.plain() => json(&plain?),
        _ => Ok(quoted(&value.brief(17))),
    }
}

fn of_fields(object: &dyn Object) -> Result<String> {
    let names = object.fields();
    let plain = object.plain().filter(|_| !names.iter().any(|name| name == "value"));
    let fields = names.iter().map(|name| (name.as_str(), object.field(name)));
    let member = |(name, value): (&str, Option<Result<Value>>)| {
        let value = match value.transpose() {
            // An exact fit has no standard errors, and the rest of it is still wanted.
            Err(error) if error.kind() == DiagnosticKind::Error => None,
            value => value?,
        };
        Ok(format!("{}: {}", quoted(name), json(&value.unwrap_or_default())?))
    };
    let members = plain.map(|plain| ("value", Some(plain))).into_iter().chain(fields).map(member);
    Ok(format!("{{{}}}", members.collect::<Result<Vec<_>>>()?.join(", ")))
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
