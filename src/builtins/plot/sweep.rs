//! Evaluating the items of `plot`, under its `for` and its `each`.

use super::layer::{Layer, pair_vectors, read_families_as_nodes};
use super::mistakes::mistaken_option;
use crate::interpreter::{Call, Diagnostic, FromValue, Item, Loop, Result, Value};
use crate::numerics::monitor::checkpoint;
use crate::output::figure::Points;
use crate::syntax::tokens;

/// Everything that the call draws.
pub fn layers(call: &mut Call) -> Result<Vec<Layer>> {
    let (along, each) = call.loops()?;
    let one_case = |call: &mut Call| match along {
        Some(along) => swept(call, along),
        None => {
            let layers =
                call.items().into_iter().map(|item| Ok(layer(item, evaluate(call, item, false)?)));
            layers.collect::<Result<_>>().and_then(|layers| arranged(call, layers))
        }
    };
    let Some(each) = each else { return one_case(call) };
    let mut cases = Cases::new(call, each);
    call.sweep(each, |call, value| cases.add(one_case(call)?, &value))?;
    Ok(cases.layers)
}

/// The layers for the values of a loop's variable so far.
struct Cases<'c> {
    variable: &'c str,
    digits: usize,
    /// Whether some item names the variable. Those that do not are then drawn only once.
    is_used: bool,
    layers: Vec<Layer>,
}

impl<'c> Cases<'c> {
    fn new(call: &Call, along: Loop<'c>) -> Self {
        let variable = along.variable();
        let is_used = call.items().iter().any(|item| mentions(item.span().text(), variable));
        Self { variable, digits: call.digits(), is_used, layers: Vec::new() }
    }

    fn varies(&self, layer: &Layer) -> bool {
        let against = layer.against.as_ref().map_or("", |(_, name)| name);
        !self.is_used
            || mentions(layer.span.text(), self.variable)
            || mentions(against, self.variable)
    }

    fn add(&mut self, layers: Vec<Layer>, value: &Value) -> Result<()> {
        let case = match value {
            Value::Text(text) => text.to_string(),
            _ => format!("{} = {}", self.variable, value.brief(self.digits)),
        };
        let is_first = self.layers.is_empty();
        for mut layer in layers {
            layer.check_count(self.layers.len() + 1)?;
            if self.varies(&layer) {
                let separator = if layer.case.is_empty() { "" } else { ", " };
                layer.case = format!("{case}{separator}{}", layer.case);
            } else if !is_first {
                continue;
            }
            self.layers.push(layer);
        }
        Ok(())
    }
}

/// Whether `source` has `name` in it, other than as a field or an option.
fn mentions(source: &str, name: &str) -> bool {
    let words: Vec<_> = tokens(source).iter().map(|token| token.text).collect();
    let is_variable = |k: usize| (k == 0 || words[k - 1] != ".") && words.get(k + 1) != Some(&"=");
    (0..words.len()).any(|k| words[k] == name && is_variable(k))
}

fn layer(item: Item, value: Value) -> Layer {
    Layer {
        name: item.label().into(),
        is_named: item.given_label().is_some(),
        ..Layer::new(value, item.span())
    }
}

/// The value of an item, with the loop variables as they are now. `sweeps` says if it is under a `for`.
fn evaluate(call: &mut Call, item: Item, sweeps: bool) -> Result<Value> {
    let outcome = call.data_or_function(item);
    checkpoint()?;
    mistaken_option(call, item, outcome.as_ref().ok(), sweeps).map_or(outcome, Err)
}

/// The layers of whole items, with lists taken apart and vectors set against each other.
fn arranged(call: &mut Call, items: Vec<Layer>) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    for item in items {
        layers.extend(item.spread(call)?);
    }
    read_families_as_nodes(&mut layers)?;
    let mut layers = pair_vectors(layers)?;
    // Where `x` is the user's vector, a formula in it is still drawn against it.
    if let Some(Value::Array(xs)) = call.interpreter.state.variable_named("x") {
        for layer in layers.iter_mut().filter(|layer| layer.against.is_none()) {
            let fits = matches!(&layer.value, Value::Array(ys) if ys.size() == xs.size());
            if fits && layer.span.text() != "x" && mentions(layer.span.text(), "x") {
                layer.against = Some((xs.numbers().clone(), "x".into()));
            }
        }
    }
    Ok(layers)
}

/// The layers of a `for`: numbers are drawn against its variable, and anything else as under `each`.
fn swept(call: &mut Call, along: Loop) -> Result<Vec<Layer>> {
    let items = call.items();
    let (mut columns, mut cases) = (vec![Points::default(); items.len()], Cases::new(call, along));
    let steps = call.sweep(along, |call, at| {
        let mut others = Vec::new();
        for (&item, points) in items.iter().zip(&mut columns) {
            let value = evaluate(call, item, true)?;
            match number(&value) {
                Some(number) => points.push([position(along, &at)?, number]),
                None => others.push(layer(item, value)),
            }
        }
        if others.is_empty() { Ok(()) } else { cases.add(arranged(call, others)?, &at) }
    })?;
    if steps.is_empty() {
        let message = format!("there is nothing to draw: `{}` takes no values", along.variable());
        return Err(Diagnostic::new(message));
    }
    let columns = items.into_iter().zip(columns).filter(|(_, points)| !points.x.is_empty());
    let mut layers: Vec<_> = columns.map(|(item, points)| column(item, points, &cases)).collect();
    layers.append(&mut cases.layers);
    Ok(layers)
}

/// An item's numbers against the loop's variable, or a level line if they have nothing to do with it.
fn column(item: Item, Points { x, y }: Points, cases: &Cases) -> Layer {
    let level = layer(item, y[0].into());
    if !cases.varies(&level) && y.iter().all(|&height| height == y[0]) {
        return level;
    }
    Layer { value: y.into(), against: Some((x.into(), cases.variable.into())), ..level }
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
