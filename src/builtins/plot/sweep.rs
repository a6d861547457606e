//! Evaluating the items of `plot`, under its `for` and its `each`.

use super::layer::{Layer, pair_vectors, read_families_as_nodes};
use crate::interpreter::{Call, Diagnostic, FromValue, Item, Loop, Result, Value, Vector, suggest};
use crate::syntax::tokens;

/// Everything that the call draws.
pub fn layers(call: &mut Call) -> Result<Vec<Layer>> {
    let (along, each) = call.loops()?;
    let one_case = |call: &mut Call| match along {
        Some(along) => swept(call, along),
        None => evaluated(call).and_then(|values| drawn(call, values)),
    };
    let Some(each) = each else { return one_case(call) };
    let mut layers = Vec::new();
    call.sweep(each, |call, value| {
        add_case(&mut layers, one_case(call)?, case(call, each, &value))
    })?;
    Ok(layers)
}

fn case(call: &Call, along: Loop, value: &Value) -> String {
    match value {
        Value::Text(text) => text.to_string(),
        _ => format!("{} = {}", along.variable(), value.brief(call.digits())),
    }
}

fn add_case(layers: &mut Vec<Layer>, more: Vec<Layer>, case: String) -> Result<()> {
    for mut layer in more {
        layer.check_count(layers.len() + 1)?;
        layer.case =
            if layer.case.is_empty() { case.clone() } else { format!("{case}, {}", layer.case) };
        layers.push(layer);
    }
    Ok(())
}

fn layer(item: Item, value: Value) -> Layer {
    Layer {
        name: item.label().into(),
        is_named: item.given_label().is_some(),
        ..Layer::new(value, item.span())
    }
}

/// The value of each item, with the loop variables as they are now.
fn evaluated(call: &mut Call) -> Result<Vec<Value>> {
    let items = call.items();
    let value = |item| {
        call.data_or_function(item).map_err(|error| misspelt_flag(call, item).unwrap_or(error))
    };
    items.into_iter().map(value).collect()
}

/// The error for an item that has no value because it was meant for `logx` or `logy`.
fn misspelt_flag(call: &Call, item: Item) -> Option<Diagnostic> {
    let word = item.label();
    let flag = match word {
        _ if item.given_label().is_some()
            || call.interpreter.state.variable_named(word).is_some() =>
        {
            return None;
        }
        "loglog" | "logxy" => "logx logy",
        "semilogx" | "xlog" => "logx",
        "semilogy" | "ylog" => "logy",
        _ if word.chars().all(char::is_alphabetic) => suggest::nearest(word, ["logx", "logy"])?,
        _ => return None,
    };
    Some(Diagnostic::new(format!("unknown option `{word}`")).correct(item.span(), flag))
}

/// The layers for one value of each item.
fn drawn(call: &mut Call, values: Vec<Value>) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    for (item, value) in call.items().into_iter().zip(values) {
        layers.extend(layer(item, value).spread(call)?);
    }
    read_families_as_nodes(&mut layers)?;
    let mut layers = pair_vectors(layers)?;
    // Where `x` is the user's vector, a formula in it is still drawn against it.
    if let Some(Value::Array(xs)) = call.interpreter.state.variable_named("x") {
        for layer in layers.iter_mut().filter(|layer| layer.against.is_none()) {
            let fits = matches!(&layer.value, Value::Array(ys) if ys.size() == xs.size());
            if fits && is_formula_in_x(layer.span.text()) {
                layer.against = Some((xs.numbers().clone(), "x".into()));
            }
        }
    }
    Ok(layers)
}

fn is_formula_in_x(source: &str) -> bool {
    let words: Vec<_> = tokens(source).iter().map(|token| token.text).collect();
    let is_variable = |k: usize| words[k] == "x" && (k == 0 || words[k - 1] != ".");
    words.len() > 1 && (0..words.len()).any(is_variable)
}

/// The layers of a `for`: numbers are drawn against its variable, and anything else once for each
/// value, as under `each`.
fn swept(call: &mut Call, along: Loop) -> Result<Vec<Layer>> {
    let items = call.items();
    let (mut xs, mut columns, mut layers) = (Vec::new(), vec![Vec::new(); items.len()], Vec::new());
    call.sweep(along, |call, at| {
        let values = evaluated(call)?;
        let numbers: Option<Vec<f64>> = values.iter().map(number).collect();
        let Some(numbers) = numbers else {
            return add_case(&mut layers, drawn(call, values)?, case(call, along, &at));
        };
        xs.push(position(along, &at)?);
        columns.iter_mut().zip(numbers).for_each(|(column, number)| column.push(number));
        Ok(())
    })?;
    if xs.is_empty() && layers.is_empty() {
        return Err(Diagnostic::new(format!(
            "there is nothing to draw: `{}` takes no values",
            along.variable()
        )));
    }
    let against =
        Some((Vector::new(xs), along.variable().to_owned())).filter(|(xs, _)| !xs.is_empty());
    for (&item, ys) in items.iter().zip(columns).filter(|_| against.is_some()) {
        layers.push(Layer { against: against.clone(), ..layer(item, ys.into()) });
    }
    Ok(layers)
}

fn number(value: &Value) -> Option<f64> {
    value.as_number().or_else(|| value.object()?.number())
}

fn position(along: Loop, value: &Value) -> Result<f64> {
    f64::from_value(value)?.ok_or_else(|| {
        let message = format!(
            "`{}` must be a number to be drawn against, but it is {}",
            along.variable(),
            value.describe()
        );
        Diagnostic::new(message).help("`table` lists the results for values of any kind")
    })
}
