//! Commands about the session itself.

use crate::interpreter::{Builtin, Call, Diagnostic, Kind, Parameter, Result, Value};
use crate::number;
use crate::numerics::random;
use crate::output::{Block, Grid, Output, Report};
use crate::syntax::DiagnosticKind;

pub const BUILTINS: &[Builtin] = &[
    Builtin::command(
        "print",
        "Writes values on one line, with every digit needed to read them back.",
        print,
    )
    .takes(&[Parameter::many("values", "anything; a result is written as its plain number")])
    .details("To round, use an `f` string with a format as in Python: `f\"{e:.3e}\"`.")
    .example("print \"a third is\", 1/3, [1, 2.5]\nprint f\"pi is about {pi:.3f}\"")
    .see(&["digits", "table", "save"]),
    Builtin::command(
        "digits",
        "Sets how many significant digits everything but `print` shows.",
        digits,
    )
    .takes(&[Parameter::optional("n", "from 1 to 17; at first it is 6")])
    .example("digits 12\npi"),
    Builtin::command("assert", "Stops with an error unless a condition holds.", assert)
        .takes(&[
            Parameter::required("condition", "true or false, or a vector that must be all true"),
            Parameter::optional("message", "a string to show if it fails"),
        ])
        .example("assert abs(sum(gauss(5).w) - 2) < 1e-14"),
    Builtin::command("seed", "Restarts the session's random stream.", seed)
        .takes(&[Parameter::required("n", "a whole number; a session starts from 0")])
        .details("The same script prints the same digits on any number of threads.")
        .example("seed 7\nrandn(2)"),
    Builtin::command("vars", "Lists the variables.", vars)
        .example("n = 20; f(t) = t^2\nvars")
        .see(&["setup"]),
    Builtin::command("run", "Runs another script in this session.", run)
        .takes(&[Parameter::required("file", "a path, relative to the script that names it")])
        .example("run \"examples/regression_puzzle.ofit\""),
    Builtin::command(
        "time",
        "Runs the statement that follows, and reports how long it took.",
        time,
    )
    .takes(&[Parameter::many("statement", "any statement").of_kind(Kind::Deferred)])
    .example("time r = gauss(100000)"),
    Builtin::command("quit", "Ends the script or the REPL.", |_| {
        Err(Diagnostic::of_kind(DiagnosticKind::Quit, "quit"))
    })
    .example("if 1 > 2 { quit }"),
];

fn print(call: &mut Call) -> Result<Value> {
    let texts = call
        .arguments
        .iter()
        .map(|argument| argument.blame(argument.value.printed(&number::exact)));
    let line = texts.collect::<Result<Vec<_>>>()?.join(" ");
    call.emit(Output::Text(line)).map(|()| Value::Nothing)
}

fn digits(call: &mut Call) -> Result<Value> {
    let Some(argument) = call.argument("n") else { return Ok(call.digits().into()) };
    let digits = argument.to().ok().filter(|digits| (1..=17).contains(digits));
    call.interpreter.state.digits =
        digits.ok_or_else(|| argument.mismatch("a whole number from 1 to 17"))?;
    Ok(Value::Nothing)
}

fn assert(call: &mut Call) -> Result<Value> {
    let (condition, message) = (call.required("condition")?, call.option::<String>("message")?);
    let place = match &condition.value {
        Value::Bool(holds) => (!holds).then(String::new),
        Value::Array(mask) if mask.holds_conditions() => mask
            .numbers()
            .iter()
            .position(|&truth| truth == 0.0)
            .map(|index| format!(" at index {index}")),
        _ => return Err(condition.mismatch("true or false")),
    };
    let Some(place) = place else { return Ok(Value::Nothing) };
    let reason = message.unwrap_or_else(|| format!("`{}` is false", condition.span.text()));
    Err(Diagnostic::new(format!("assertion failed{place}: {reason}")).at(&condition.span))
}

fn seed(call: &mut Call) -> Result<Value> {
    call.interpreter.state.stream = random::stream(call.get::<usize>("n")? as u64, 0);
    Ok(Value::Nothing)
}

fn vars(call: &mut Call) -> Result<Value> {
    let row = |name: &str, value: &Value| {
        let brief = match value {
            Value::Function(closure) if !closure.source().contains('\n') => closure.source().into(),
            _ => value.brief(call.digits()),
        };
        vec![name.to_string(), if brief.len() <= 60 { brief } else { value.describe() }]
    };
    let mut rows: Vec<_> =
        call.interpreter.state.variables().map(|v| row(&v.name, &v.value)).collect();
    rows.sort();
    let report = match rows.is_empty() {
        true => Report::default().text("There are no variables yet. Make one with `a = 1`."),
        false => Block::Grid(Grid {
            header: vec!["name".into(), "value".into()],
            rows,
            text_columns: vec![0, 1],
        })
        .into(),
    };
    call.emit(Output::Report(report)).map(|()| Value::Nothing)
}

fn run(call: &mut Call) -> Result<Value> {
    let path = call.path(&call.get::<String>("file")?);
    call.interpreter.run_script(&path).map_err(|error| error.called_from(call.span))?;
    Ok(Value::Nothing)
}

/// The grammar takes `time` before a statement, so only a misplaced one comes here.
fn time(_call: &mut Call) -> Result<Value> {
    Err(Diagnostic::new("`time` is no variable here, and as a command it needs a statement")
        .help("for example `time r = gauss(100000)`"))
}
